import math
from fractions import Fraction
from itertools import product

import mpmath
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

import proofs_check
from numeric.core.arithmetic import Rationals, to_fraction, working_precision
from numeric.core.errors import InputError
from numeric.core.precision import Precision
from numeric.efficiency.risk import Risks
from numeric.efficiency.sampling import Sampler
from numeric.efficiency.stream import SakrisonRule
from numeric.families.tails import binomial_below
from numeric.model.model import Model
from proofs_check.claims.framework.strategies import finite_models

TIES = ("keep", "lowest", "highest", "split")


def risk_by_paths(model, n):
    rows, risk = model.probabilities(), Fraction(0)
    for path in product(range(len(rows[0])), repeat=n):
        chances = [math.prod(row[x] for x in path) for row in rows]
        best = [k for k, chance in enumerate(chances) if chance == max(chances)]
        best = {"split": best, "highest": best[-1:]}.get(model.ties, best[:1])
        for k, chance in enumerate(chances):
            risk += model.priors[k] * chance * (1 - Fraction(k in best, len(best)))
    return risk


@given(finite_models((2, 4), (2, 4), weight=3, zeros=True, ties=TIES), st.integers(1, 4))
def test_finite_models_against_all_paths(model, n):
    assert Risks(model)(n).value == risk_by_paths(model, n)


@pytest.mark.parametrize("ties", TIES)
@pytest.mark.parametrize(
    "hypotheses",
    [
        ("bernoulli(3/4)", "bernoulli(1/4)", "bernoulli(1)"),
        ("bernoulli(0)", "bernoulli(1/7)", "bernoulli(4/7)"),
        ("binomial(2,1/3)", "binomial(2,2/3)", "binomial(2,9/10)"),
        ("categorical(.5,.3,.2)", "categorical(.3,.5,.2)", "categorical(.2,.3,.5)"),
    ],
)
def test_ties(hypotheses, ties):
    model = Model(*hypotheses, prior="1/2,1/3,1/6", ties=ties)
    for n in (2, 3, 4):
        expected = risk_by_paths(model, n)
        assert Risks(model)(n).value == expected
        low, high = Risks(model, Precision(arithmetic="arb"))(n).value.interval()
        assert low <= expected <= high


def _two_sided(low, high, cut):
    return (low.sf(cut) + high.cdf(cut)) / 2


@pytest.mark.parametrize("arithmetic", ["auto", "mpmath"])
@pytest.mark.parametrize("n", [1, 7, 300])
@pytest.mark.parametrize(
    ("hypotheses", "expected"),
    [
        (("normal(1,2)", "normal(0,2)"), lambda n: stats.norm.sf(n**0.5 / 4)),
        (
            ("normal(3,1)", "normal(3,2)"),
            lambda n: _two_sided(stats.chi2(n), stats.chi2(n, scale=4), n * math.log(4) * 4 / 3),
        ),
        (
            ("exponential(1)", "exponential(2)"),
            lambda n: _two_sided(stats.gamma(n, scale=0.5), stats.gamma(n), n * math.log(2)),
        ),
        (
            ("poisson(3)", "poisson(1)"),
            lambda n: _two_sided(stats.poisson(n), stats.poisson(3 * n), 2 * n / math.log(3)),
        ),
        (("uniform(0,1)", "uniform(0,2)"), lambda n: 0.5 ** (n + 1)),
        (("uniform(0,3)", "uniform(1,4)"), lambda n: (2 / 3) ** n / 2),
    ],
)
def test_closed_forms(hypotheses, expected, n, arithmetic):
    found = Risks(Model(*hypotheses), Precision(arithmetic=arithmetic))(n)
    assert found.method == "closed form"
    assert float(found.value) == pytest.approx(expected(n), rel=1e-10, abs=0)


def test_far_beyond_doubles():
    # For bernoulli(1/4), bernoulli(3/4) and odd n the risk is ~ (3/4)^(n/2) sqrt(3 / (2 pi n)).
    n = 10**30 + 1
    risk = Risks(Model("bernoulli(1/4)", "bernoulli(3/4)"))(n).value
    with mpmath.workdps(70):
        expected = mpmath.sqrt(3 / (2 * mpmath.pi * n)) * mpmath.mpf(0.75) ** (mpmath.mpf(n) / 2)
        assert abs(risk.mpf() / expected - 1) < 1e-15


@pytest.mark.parametrize(
    ("model", "n"),
    [
        (Model("normal(0,1)", "normal(1,1)", "normal(3,1)", prior="0.2,0.3,0.5"), 5),
        (Model("normal(0,1)", "normal(40,1)"), 4),
        (Model("exponential(1)", "exponential(3)"), 200),
        (Model("poisson(1)", "poisson(2)", "poisson(50)"), 1000),
        (Model("uniform(0,1)", "uniform(0,2)", "uniform(1/2,3/2)", prior="0.6,0.1,0.3"), 20),
        (Model("bernoulli(1/4)", "bernoulli(3/4)", prior="0.1,0.9", ties="highest"), 50),
        (Model("bernoulli(1/4)", "bernoulli(3/4)", ties="split"), 2),
        (Model("categorical(.5,.3,.2,0)", "categorical(.1,.2,.3,.4)", "bernoulli(.5)"), 30),
    ],
)
def test_importance_sampling_against_computed_risks(model, n):
    true = Risks(model)(n).value.log10()
    value, low, high = (x.log10() for x in Sampler(model).risk(n, 4000, seed=0))
    assert high - low < 0.35
    assert abs(value - true) < high - low  # four standard errors


def test_importance_sampling_against_plain_simulation():
    rng, laws = np.random.default_rng(1), [stats.cauchy(0, 1), stats.cauchy(2, 1)]
    x = laws[0].rvs((100_000, 4), random_state=rng)
    wrong = np.mean(laws[1].logpdf(x).sum(axis=1) > laws[0].logpdf(x).sum(axis=1))
    found = Risks(Model(*laws))(4)
    assert found.method == "importance sampling"
    assert float(found.interval[0]) - 0.002 < wrong < float(found.interval[1]) + 0.002


def test_intervals_cover():
    model = Model("bernoulli(0.3)", "bernoulli(0.6)")
    sampler, true = Sampler(model), float(Risks(model)(40).value)
    intervals = [sampler.risk(40, 300, seed)[1:] for seed in range(200)]
    assert 184 <= sum(float(low) <= true <= float(high) for low, high in intervals) < 200


def test_a_law_that_doubles_cannot_follow_is_refused():
    with pytest.raises(InputError, match="doubles"):
        Risks(Model("beta(1,1/100)", "beta(2,1/50)"))(10)


def test_the_stream_holds_the_mean_and_picks_the_likeliest():
    laws = [stats.norm(0, 1), stats.laplace(0, 1), stats.expon()]
    x = np.append(laws[2].rvs(30, random_state=0), [-0.5, 1.0])
    rule, totals = SakrisonRule(Model(*laws)), np.cumsum([law.logpdf(x) for law in laws], axis=1)
    assert list(rule.decisions(x)) == totals.argmax(axis=0).tolist()
    assert rule.mean == pytest.approx(totals[:, -1] / len(x))


@pytest.mark.parametrize(("ties", "winner"), [("keep", 0), ("highest", 1)])
def test_the_stream_breaks_ties_exactly(ties, winner):
    rule = SakrisonRule(Model("bernoulli(0.7)", "bernoulli(0.3)", ties=ties))
    assert set(list(rule.decisions([0, 0, 1, 0, 1, 1] * 50))[5::6]) == {winner}


@pytest.mark.parametrize("x", [2, -1, 0.5, math.nan])
def test_the_stream_refuses_what_cannot_be_observed(x):
    rule = SakrisonRule(Model("bernoulli(0.7)", "bernoulli(0.3)"))
    with pytest.raises(InputError):
        rule.update(x)
    assert rule.n == 0


def test_the_stream_refuses_an_observation_that_doubles_cannot_weigh():
    rule = proofs_check.SakrisonRule(Model("normal(0,1)", "normal(1,1)"))
    with pytest.raises(InputError, match="too far out"):
        rule.update(1e20)
    assert (rule.update(1e9), rule.n) == (1, 1)


def test_the_stream_settles_a_near_tie_exactly():
    # After 0 and 1 the likelihoods are p (1 - p), and the second is larger by 1e-15.
    rule = SakrisonRule(Model("bernoulli(0.7)", "bernoulli(0.3 + 25e-16)"))
    assert list(rule.decisions([0, 1])) == [1, 1]


@pytest.mark.parametrize("cut", range(-1, 13))
def test_a_binomial_tail_on_either_side_of_its_mean(cut):
    p = Fraction(3, 10)
    expected = sum(math.comb(12, x) * p**x * (1 - p) ** (12 - x) for x in range(cut + 1))
    assert to_fraction(binomial_below(Rationals(), 12, p, cut)) == expected
    with working_precision(64) as balls:
        assert float(binomial_below(balls, 12, p, cut)) == pytest.approx(expected, rel=1e-14)
