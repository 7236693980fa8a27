from fractions import Fraction

import mpmath
import pytest

from numeric.calculus.forms import signs
from numeric.core.arithmetic import Multiprecision
from numeric.scalar import envelopes as lemma
from numeric.scalar import shape
from numeric.scalar.maps import scalar_map
from proofs_check import Model, Psi, envelopes, iterate

NORMAL = Model("normal(-1,1)", "normal(1,1)")


def test_the_printed_lower_envelope_fails_at_the_third_step(cli):
    line = "envelopes --psi 'y - y^2' --y1 1/4 --n 3 --exact --format json"
    (row,) = cli(line).json["rows"]
    found = [row[key] for key in ("y", "v", "u", "lower_printed", "lower_corrected")]
    assert found == ["39/256", "1/6", "17/1200", "61/400", "487/3200"]


def test_against_the_definitions_in_plain_mpmath():
    with mpmath.workdps(25):

        def psi(y):
            x = mpmath.log((1 - y) / y) / 2
            return y * mpmath.ncdf(x - 1) + (1 - y) * mpmath.ncdf(-x - 1)

        v, u, corrected = mpmath.ncdf(-1), 0, 0
        for row in envelopes(NORMAL, "2..3", digits=18).rows:
            after = mpmath.findroot(
                lambda x, v=v: mpmath.quad(lambda t: 1 / (t - psi(t)), [x, v]) - 1, row.v.mpf()
            )
            u = u * mpmath.diff(psi, v) + after - psi(v)
            corrected = corrected * mpmath.diff(psi, v - corrected) + after - psi(v)
            v = after
            found = row.v, row.u, row.lower_printed, row.lower_corrected
            for value, expected in zip(found, (v, u, v - u, v - corrected), strict=True):
                assert abs(value.mpf() / expected - 1) < 1e-17


@pytest.mark.parametrize(
    "model",
    [
        NORMAL,
        Model("normal(-6,1)", "normal(6,1)"),
        Model("gennorm(-1/2,1,3/2)", "gennorm(1/2,1,3/2)"),
        Model("expcosh(-1/2,1,1)", "expcosh(1/2,1,1)"),
        Model("beta(2,7/2)", "beta(7/2,2)"),
        Psi("y - y^3/(2*abs(log(y)))", "1/4"),
    ],
    ids=str,
)
def test_the_corrected_envelopes_hold_to_1000(model):
    for row in envelopes(model, "3..1000", digits=8).rows:
        assert row.accuracy == "certified"
        assert row.lower_corrected.raw < row.y.ball() < row.lower_printed.raw < row.v.raw


def test_v_at_any_n():
    for row in envelopes(Psi("y - y^3", "1/2"), "2,1e9,1e300", digits=8).rows:
        low, high = row.v.interval()
        assert low**2 < Fraction(1, 2 * row.n + 2) < high**2


def test_v_of_a_geometric_orbit():
    near, far = envelopes(Psi("y/2", "1/2"), "1000,1e100").rows
    with mpmath.workdps(130):
        for row in (near, far):
            assert abs(row.v.mpf() * 2 * mpmath.exp(mpmath.mpf(row.n - 1) / 2) - 1) < 1e-15
        assert abs(near.lower_corrected.mpf() * 2**1000 - 1) < 1e-15
    assert far.u is None


@pytest.mark.parametrize(
    ("model", "kink"),
    [
        (Model("gennorm(-0.7,1,1.6)", "gennorm(0.7,1,1.6)"), "0.152670"),
        (Psi("y - y^2 - (y - 1/8 + abs(y - 1/8))/20", "1/4"), "1/8"),
    ],
    ids=str,
)
def test_v_crosses_a_kink_of_phi(model, kink):
    first, last = envelopes(model, "1,9", digits=8).rows
    phi = scalar_map(model).phi(ops := Multiprecision(53))
    cuts = [last.v.mpf(), float(Fraction(kink)), first.v.mpf()]
    assert cuts == sorted(cuts)
    assert ops.mp.quad(lambda y: 1 / phi(y), cuts, maxdegree=4) == pytest.approx(8, rel=1e-8)
    assert last.accuracy == "certified"


def test_summing_u_agrees_with_stepping(monkeypatch):
    (stepped,) = envelopes(NORMAL, 4000, digits=12).rows
    monkeypatch.setattr(lemma, "STEPPED_UP_TO", 100)
    (summed,) = envelopes(NORMAL, 4000, digits=12).rows
    assert (stepped.u.accuracy, summed.u.accuracy) == ("certified", "estimated")
    for name in ("u", "lower_printed", "lower_corrected"):
        assert str(getattr(summed, name)) == str(getattr(stepped, name))


def test_u_grows_like_the_logarithm_of_n():
    # For phi = y^2, u_n / v_n^2 = log n + const + O(1/n).
    first, second = envelopes(Psi("y - y^2", "1/4"), "1e12,1e200", digits=10).rows
    rise = second.u.mpf() / second.v.mpf() ** 2 - first.u.mpf() / first.v.mpf() ** 2
    assert float(rise) == pytest.approx(188 * float(mpmath.log(10)), rel=1e-10)


@pytest.mark.parametrize(
    ("model", "cause", "has_v"),
    [
        (Model("laplace(-1,1)", "laplace(1,1)"), "0 up to the limit 0.119203", False),
        (Psi("y/2 + 1/8", "1/2"), "phi is not positive", False),
        (Psi("y - y*(1-y)^2/2", "1/2"), "phi is not increasing", False),
        (Psi("y - y^2", "3/4"), "psi is not increasing", True),
        (Psi("y - y^2 - y^2*exp(-1e4*(y - 0.2)^2)/25", "1/4"), "psi is not concave", True),
        (Psi("y - y^2 - y^2*exp(-1e12*(y - 0.2001)^2)/10^10", "1/4"), "not concave", True),
        (Psi("y - y^2 + (y - 1/8 + abs(y - 1/8))/20", "1/4"), "not concave at y = 0.125", True),
        (Psi("y - 32*y^3", "1/4"), "psi is not positive", False),
        (Psi("y - y*(y - 1/7)^2", "1/4"), "phi is not positive at y = 0.142857", False),
        (Psi("y/2", "-1"), "y_1 is not positive", False),
        (Psi("y/2 + y^2/4", "1/2"), "psi is not concave", True),
    ],
    ids=str,
)
def test_a_failed_hypothesis_is_named(model, cause, has_v):
    result = envelopes(model, 3)
    (row,) = result.rows
    assert cause in result.failed_hypothesis
    assert cause in " ".join(result.render("text").split())
    assert (row.v is not None, row.lower_corrected) == (has_v, None)
    assert str(row.y) == str(iterate(model, 3).rows[0].y)


def test_envelopes_are_certified_only_if_their_hypotheses_are_proved(monkeypatch):
    user = Psi("y - y^2*exp(-y)", "1/4")
    assert envelopes(user, 5).rows[0].accuracy == "certified"
    shape.signs_of.cache_clear()
    monkeypatch.setattr(signs, "_INTERVALS", 0)  # so that the signs can only be sampled
    user = Psi("y - y^2*exp(-y)", "1/5")
    (row,) = envelopes(user, 5).rows
    shape.signs_of.cache_clear()
    assert (row.y.accuracy, row.lower_corrected.accuracy) == ("certified", "estimated")
