"""Each bound on what a sum leaves out, at a precision so low that the bound matters.

`Balls(bits)` stops a sum at that many bits, while the rounding stays far smaller.
"""

from fractions import Fraction as F

import mpmath
import pytest
from flint import arb, fmpq

from numeric.bounds.programme import optimum
from numeric.core.arithmetic import Balls, working_precision
from numeric.efficiency.chernoff_function import curve
from numeric.efficiency.cumulant import cumulant
from numeric.efficiency.gauss_panels import GaussPanels
from numeric.experience.regret import least_regret
from numeric.families.tails import beta_below, binomial_below, gamma_above, gamma_below
from proofs_check import Model
from tests.models.test_new_families import Logarithmic

mp = mpmath.MPContext()
mp.dps = 50


@pytest.fixture(autouse=True)
def _fine_rounding():
    with working_precision(200):
        yield


def holds(ball, value):
    return ball.contains(arb(mp.nstr(value, 45))) and 1e-35 < ball.rad() < 0.1


def test_the_rest_of_a_tail():
    assert holds(gamma_below(Balls(6), F(50), arb(40)), mp.gammainc(50, 0, 40, regularized=True))
    assert holds(gamma_above(Balls(6), F(50), arb(60)), mp.gammainc(50, 60, regularized=True))
    below = mp.betainc(55, 46, 0, 0.5, regularized=True)
    assert holds(binomial_below(Balls(6), 100, F(1, 2), 45), below)


@pytest.mark.parametrize("theta", [(F(1, 3), F(2, 3)), (F(3, 2), F(-1, 2)), (F(1, 2), F(2, 5))])
def test_the_rest_of_a_series_over_counts(theta):
    def chi(u):
        first, second = (mp.mpf(x.numerator) / x.denominator for x in theta)
        chances = mp.mpf(9) / 10, mp.mpf(7) / 8
        logs = ([mp.log(p**k / k / -mp.log(1 - p)) for p in chances] for k in range(1, 1500))
        return mp.log(mp.fsum(mp.exp((first - u) * p + (second + u) * q) for p, q in logs))

    found = cumulant(Balls(5), [Logarithmic(F(9, 10)), Logarithmic(F(7, 8))])
    assert holds(found.coefficients(theta, [0, 0], 1)[0], chi(0))
    assert holds(found.coefficients(theta, [-1, 1], 2)[1], mp.diff(chi, 0))


@pytest.mark.parametrize("bits", [12, 20, 30])
@pytest.mark.parametrize("laws", ["beta(1/2,3) beta(2,2)", "normal(0,1) normal(1,3)"])
def test_the_errors_of_gauss_panels(laws, bits):
    hypotheses, s = Model(laws.split()).hypotheses, F(1, 3)
    value, slope = cumulant(Balls(200), hypotheses).coefficients([1 - s, s], [-1, 1], 2)
    total, moment = GaussPanels(Balls(bits), hypotheses).moments(s, 2)
    assert total.contains(value.exp())
    assert moment.contains(slope * value.exp())
    assert total.rad() < 2.0 ** (14 - bits)


def test_the_panels_that_are_left_out():
    panels = GaussPanels(Balls(100), Model("normal(0,1)", "normal(1,1)").hypotheses)
    panels.moments(F(1, 2), 1)
    panels.bits = 4  # the nodes stay, so that only what is left out matters
    assert holds(panels.moments(F(1, 2), 1)[0], mp.exp(-0.125))


def test_the_error_of_gauss_s_rule_alone():
    # Polynomials are analytic up to the ends, so that no panel is left out.
    laws = Model("density(1/2+x,0,1)", "uniform(0,1)").hypotheses
    (total,) = GaussPanels(Balls(14), laws).moments(F(1, 2), 1)
    assert holds(total, (mp.mpf(1.5) ** 1.5 - mp.mpf(0.5) ** 1.5) * 2 / 3)


def test_the_rest_of_a_beta_tail_that_alternates():
    found = beta_below(Balls(6), F(60), F(1, 2), F(1, 2))
    assert holds(found * 2**60, mp.betainc(60, 0.5, 0, 0.5, regularized=True) * 2**60)


def test_the_least_value_between_two_slopes():
    # For rates 1 and 2 the curve is s log 2 - log(1 + s).
    found = curve(Balls(200), *Model("exponential(1)", "exponential(2)").hypotheses)
    s, least = found._between(F(2, 5), F(1, 2))
    assert holds(s, 1 / mp.ln2 - 1)
    assert holds(least, 1 - mp.ln2 + mp.log(mp.ln2))
    rough = curve(Balls(8), found.p, found.q)
    assert holds(rough.minimum[1], 1 - mp.ln2 + mp.log(mp.ln2))


def test_the_counts_skipped_below_the_bulk(monkeypatch):
    monkeypatch.setattr("numeric.efficiency.cumulant._bulk_start", lambda *_: 2)
    laws = Model("shifted(poisson(10),1)", "shifted(poisson(11),1)").hypotheses
    (found,) = cumulant(Balls(10), laws, unit_sum=True).coefficients([F(1, 2)] * 2, [-1, 1], 1)
    assert holds(found, mp.sqrt(110) - 10.5)


@pytest.mark.parametrize("basis", [([0], [0]), ([1], [1]), ([1], [0]), ([0, 1], [0, 1])])
def test_a_wrong_vertex_still_encloses_the_programme(monkeypatch, basis):
    monkeypatch.setattr("numeric.bounds.programme._optimal_basis", lambda *_: basis)
    # Under z_1 + z_2 / 2 <= 1 and z_1 / 2 + z_2 <= 1, the most of 0.9 z_1 + 0.1 z_2 is 0.9.
    b = [[fmpq(1), fmpq(1, 2)], [fmpq(1, 2), fmpq(1)]]
    assert arb(optimum(b, [fmpq(9, 10), fmpq(1, 10)], 64, 1000)).contains(arb(fmpq(9, 10)))


@pytest.mark.parametrize(
    ("laws", "regret"),
    [
        (
            ("normal(0,1)", "normal(1,1)"),
            lambda: 2 * mp.ncdf(-0.5 - mp.ln2) + mp.ncdf(mp.ln2 - 0.5),
        ),
        (("poisson(1)", "poisson(2)"), lambda: 2 * (1 - 2.5 / mp.e) + 5 / mp.e**2),
    ],
)
def test_the_slack_of_a_bayes_loss(laws, regret):
    found = least_regret(Balls(12), Model(laws).hypotheses, [[F(0), F(1)], [F(2), F(0)]])
    assert holds(found, regret())
