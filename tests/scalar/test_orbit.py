import json
from decimal import Decimal
from fractions import Fraction
from pathlib import Path

import mpmath
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from numeric.calculus.counts import number_text, parse_count
from numeric.core.arithmetic import working_precision
from numeric.core.precision import Precision
from numeric.scalar.maps import scalar_map
from numeric.scalar.orbit import gaps
from numeric.scalar.stepping import stepper
from proofs_check import InputError, Model, Psi, first_n, iterate
from tests import oracle

REFERENCE = [
    pytest.param(case["model"], n, value, id=f"{case['model'][1]} {n}")
    for case in json.loads((Path(__file__).parents[1] / "data" / "scalar.json").read_text())
    for n, value in case["values"].items()
]
FAMILIES = [
    "normal({},1)",
    "laplace({},1)",
    "logistic({},1)",
    "cauchy({},1)",
    "gennorm({},1,3/2)",
    "gennorm({},1,1/2)",
    "gennorm({},2,4)",
    "gennorm({},4,11/10)",
    "expcosh({},2,1/2)",
]


def pair(family, b=1):
    return Model(family.format(-b), family.format(b))


def y_at(model, n, digits=20, **options):
    return iterate(model, n, digits=digits, **options).rows[-1].y


def stepped(model, n, bits=256):
    """A tight ball around y_n, by steps alone."""
    with working_precision(bits) as ops:
        scalar = scalar_map(model)
        y, step = scalar.start(ops), stepper(scalar, ops)
        for k in range(1, n):
            y = step(y, k)
    assert y.rel_accuracy_bits() > 150
    return y


@pytest.mark.parametrize(("model", "n", "expected"), REFERENCE)
def test_reference_values(cli, model, n, expected):
    labels = {"arb": "certified"} | ({"mpmath": "estimated"} if parse_count(n) <= 2000 else {})
    for arithmetic, label in labels.items():
        line = f"iterate --n {n} --digits 40 --arithmetic {arithmetic} --format json"
        (row,) = cli(line, *model).json["rows"]
        assert Decimal(row.get("risk") or row["y"]) == Decimal(expected)
        assert (int(row["n"]), row["accuracy"]) == (parse_count(n), label)


@pytest.mark.parametrize("arithmetic", ["arb", "mpmath"])
@pytest.mark.parametrize(
    "hypotheses",
    [*((f.format(2), f.format(0.5)) for f in FAMILIES), ("beta(5/2,1)", "beta(1,5/2)")],
)
def test_the_scalar_map_is_the_recursion(hypotheses, arithmetic):
    expected = list(oracle.run(hypotheses, 3, digits=30))[-1].risk
    assert abs(y_at(Model(*hypotheses), 3, arithmetic=arithmetic).mpf() / expected - 1) < 1e-19


def test_fractions_are_oeis_a076628():
    rows = iterate(Psi("y*(1-y)", "1/2"), "1..6", exact=True).rows
    assert [row.y.fraction().numerator for row in rows] == [1, 1, 3, 39, 8463, 483008799]
    assert y_at(Model("beta(2,1)", "beta(1,2)"), 3).fraction() == Fraction(39, 256)


@pytest.mark.parametrize(
    "model", [*map(pair, FAMILIES), Model("beta(1/2,3)", "beta(3,1/2)")], ids=str
)
def test_the_jump_agrees_with_stepping(model):
    jumped = y_at(model, 3000)
    assert jumped.accuracy == "certified"
    assert jumped.raw.contains(stepped(model, 3000))


@settings(max_examples=10)
@given(
    st.sampled_from(["normal({},1)", "logistic({},1)", "cauchy({},1)", "expcosh({},1,1/9)"]),
    st.fractions(Fraction(1, 200), 9, max_denominator=200),
    st.integers(1500, 4000),
)
def test_no_enclosure_misses(family, b, n):
    assert y_at(pair(family, b), n, digits=8).raw.contains(stepped(pair(family, b), n))


@pytest.mark.parametrize("n", [10**4, 10**9 + 7, 10**25, 10**400], ids=number_text)
@pytest.mark.parametrize(
    ("psi", "y1", "closed_form"),
    [
        ("y/(1+y)", "1/2", lambda n: 1 / (n + 1)),
        ("y/sqrt(1+y^2)", "1/2", lambda n: 1 / mpmath.sqrt(n + 3)),
        ("y/(1+sqrt(y))^2", "1/4", lambda n: 1 / (n + 1) ** 2),
        ("1/(2-y)", "1/2", lambda n: n / (n + 1)),
        ("1/4 + (y-1/4)/(3/4+y)", "3/4", lambda n: 0.25 + 1 / (n + 1)),
        ("y/(1-y)", "-1/2", lambda n: -1 / (n + 1)),
        ("y/2 + 5", "-10", lambda n: 10 - 40 * 2**-n),
        ("y/3", "1/3", lambda n: 3**-n),
        ("y/(2-y)", "1/3", lambda n: 1 / (2**n + 1)),
        ("y/(1+1e-7)", "1/2", lambda n: (1 + mpmath.mpf(10) ** -7) ** (1 - n) / 2),
        ("1/2 - y/2", "1/2", lambda n: (1 - mpmath.cospi(n) * 2**-n) / 3),
    ],
)
def test_jumps_of_maps_with_a_closed_form(psi, y1, closed_form, n):
    y = y_at(Psi(psi, y1), n, arithmetic="arb")
    assert y.accuracy == "certified"
    with mpmath.workdps(500):
        low, high = sorted(y.mpf() * (1 + sign * mpmath.mpf(10) ** -21) for sign in (-1, 1))
        assert low < closed_form(mpmath.mpf(n)) < high


@pytest.mark.parametrize("n", [10**5, 10**15, 10**60])
def test_a_jump_encloses_even_when_it_aims_low(n):
    for psi in ("y/(1+y)", "y/(1+y) + 0*sqrt(y)"):  # the second has no series at 0
        low, high = y_at(Psi(psi, "1/2"), n, digits=2).interval()
        assert low < Fraction(1, n + 1) < high


def test_a_limit_that_balls_cannot_confirm_is_estimated():
    y = y_at(Psi("y - (y - 1/pi)^2", "1/2"), 10**60, digits=8)
    assert (str(y), y.accuracy) == ("0.31830989", "estimated")


def test_many_far_values_share_one_orbit():
    ns = [10**9 + k * k for k in range(300)] + [10**k for k in range(10, 40)]
    for row in iterate(Psi("y/(1+y)", "1/2"), ns).rows:
        low, high = row.y.interval()
        assert low < Fraction(1, row.n + 1) < high


@pytest.mark.parametrize("n", [10**25, 10**1000], ids=number_text)
def test_gaps_follow_their_known_rates(n):
    with mpmath.workdps(30):
        rates = {
            "logistic({},1)": mpmath.sinh(1) / mpmath.cosh(1) ** 3 / n,
            "cauchy({},1)": 9 * mpmath.pi**2 / (16 * mpmath.sqrt(8)) / n**2,
        }
        for family, expected in rates.items():
            (gap,) = gaps(scalar_map(pair(family)), [n], Precision(10))
            assert gap.accuracy == "certified"
            assert abs(gap.mpf() / expected - 1) < 1e-10


def test_the_laplace_gap_shrinks_geometrically():
    first, second = gaps(scalar_map(pair("laplace({},1)")), [10**30, 10**30 + 1], Precision())
    assert float(second.mpf() / first.mpf()) == pytest.approx(-mpmath.expm1(-2) / 2, rel=1e-14)


@pytest.mark.parametrize(
    ("model", "risk"),
    [
        (pair("normal({},1)"), "1e-12"),
        (pair("normal({},1)"), "0.01"),
        (pair("logistic({},1)"), "0.1192029221"),
        (pair("laplace({},1)"), "0.1192029221"),
        (Psi("y - y^2", "1/4"), "1e-40"),
        (Psi("sin(y)/2", "1/4"), "1e-900"),
    ],
    ids=str,
)
def test_first_n_is_the_first(model, risk):
    n = first_n(model, risk).n
    before, at = iterate(model, [n - 1, n], digits=60).rows
    assert at.risk.interval()[1] <= Fraction(risk) < before.risk.interval()[0]


def test_first_n_at_an_exact_hit_and_far_out():
    assert first_n(Psi("y - y^2", "1/4"), "3/16").n == 2
    assert first_n(Psi("y/(1+y)", "1/2"), "1e-9").n == 10**9 - 1
    assert first_n(Psi("y/(1+y)", "1/2"), "1/(10^9 + 10^-60)").n == 10**9
    assert first_n(Psi("y/(1+3*y)", "1/4"), "1e-30").n == 10**30 // 3
    assert first_n(Psi("1/4 + (y-1/4)/(3/4+y)", "3/4"), "0.250001").n == 10**6 - 1
    with pytest.raises(InputError, match="may equal the target at n = 999997;"):
        first_n(Psi("y/sqrt(1+y^2)", "1/2"), "1/1000")
    far = first_n(Psi("y/(1+y)", "1/2"), "3e-500", digits=5)
    assert (far.n, far.rounded) == (33334 * 10**495, True)


@pytest.mark.parametrize(
    ("model", "risk", "limit"),
    [
        (pair("laplace({},1)"), "0.1", 1 / (1 + mpmath.e**2)),
        (pair("cauchy({},1)", Fraction(3, 4)), "1/5", 0.2),
        (pair("normal({},1)"), "0", 0),
        (Psi("y - (y - 1/4)^2", "1/2"), "1/4", 0.25),
        (Psi("cos(y)", "1/2"), "0.1", 0.7390851332151607),
    ],
    ids=str,
)
def test_never(model, risk, limit):
    result = first_n(model, risk)
    assert result.n is None
    assert float(result.limit) == pytest.approx(float(limit), rel=1e-14)


def test_the_orbit_halts_at_the_nearest_fixed_point():
    user = Psi("y - y*(y-1/20)*(y-1/10)*(y-3/20)*(y-1/5)", "1/4")
    assert str(y_at(user, "1e300", digits=5)) == "0.20000"
    first, second = gaps(user, [10**9, 10**9 + 1], Precision(8))
    assert float(second.mpf() / first.mpf()) == pytest.approx(1 - 0.2 * 0.15 * 0.1 * 0.05, rel=1e-8)


def test_a_removable_singularity_is_not_taken_for_a_flat_map():
    # sin(y)^2 / y = y - y^3/3 + ..., so y_n is about sqrt(3 / 2n).
    assert float(y_at(Psi("sin(y)^2 / y", "1/2"), "1.5e12", 8)) == pytest.approx(1e-6, rel=1e-8)


@pytest.mark.parametrize("b", [Fraction(1, 10**30), 1000])
def test_extreme_separations_jump(b):
    model = pair("normal({},1)", b)
    assert y_at(model, 6000, digits=8).raw.overlaps(stepped(model, 6000, 512))
    assert y_at(model, 10**30, digits=8).accuracy == "certified"
