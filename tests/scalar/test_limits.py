"""Where a user's orbit ends: only what is proved goes by the name of its limit."""

from fractions import Fraction

import mpmath
import pytest

from numeric.core.precision import Precision
from numeric.scalar.maps import scalar_map
from numeric.scalar.orbit import gaps
from numeric.scalar.until import limit_of
from proofs_check import InputError, Model, Psi, first_n, iterate


def test_iterated_sines_are_oeis_a092906():
    assert [first_n(Psi("sin(y)", 1), Fraction(1, k)).n for k in range(2, 6)] == [10, 24, 45, 71]


@pytest.mark.parametrize(
    ("psi", "y1", "expected"),
    [
        ("sqrt(1+y)-1", "0.6", "9.49439346969753e-301031"),
        ("log((exp(y)-1)/y)", "0.9", "2.11965972563855e-301030"),
    ],
)
def test_a_formula_that_cancels_at_its_limit(psi, y1, expected):
    (row,) = iterate(Psi(psi, y1), "1e6").rows
    assert (str(row.y), row.accuracy) == (expected, "certified")


def test_each_step_keeps_its_digits_where_the_formula_cancels():
    with mpmath.workdps(30):
        for row in iterate(Psi("sqrt(1+y)-1", "0.6"), "1,30,300,900").rows:
            expected = mpmath.expm1(mpmath.log(mpmath.mpf("1.6")) / 2 ** (row.n - 1))
            assert abs(row.y.mpf() / expected - 1) < 1e-15


def test_an_orbit_may_grow_without_bound():
    (row,) = iterate(Psi("sqrt(y^2 + 1)", 1), "1e12", digits=10).rows
    assert (str(row.y), row.accuracy) == ("1000000.000", "certified")


@pytest.mark.parametrize(
    ("psi", "y1", "limit"),
    [
        ("y - y*(y-1e-19)", "1/2", "1e-19"),
        ("y - y*(y-1e-300)^2", "1/2", "1e-300"),
        ("y - sin(y)*(y-1e-19)", "1/2", "1.00000000000000e-19"),
        ("y - y*(y-1/4)*(y-1/4-1e-40)", "1/2", "0.250000000000000"),
        ("y - (y^2 - 1/2)^2", "0.9", "0.707106781186548"),
        ("y + y*(1-y)^2", "1/2", "1"),
        ("sqrt(2+y)", "1/2", "2.00000000000000"),
        ("2.8*y*(1-y)", "1/4", "0.642857142857143"),
        ("log((exp(y)-1)/y)", "0.9", "0"),
        ("y - exp(-1/y)", "1/2", "0"),
        ("y - tan(sin(y)) + sin(tan(y)) - y^7", "1/2", "0"),
    ],
)
def test_the_limit_is_the_nearest_fixed_point(psi, y1, limit):
    user = Psi(psi, y1)
    assert Fraction(str(limit_of(user, Precision()))) == Fraction(limit)
    never = first_n(user, 0)
    assert (never.n, Fraction(str(never.limit))) == (None, Fraction(limit))


def test_the_gap_is_to_the_nearest_fixed_point():
    user = Psi("y - y*(y-1e-19)", "1/2")
    (gap,), (row,) = gaps(user, [10**19], Precision()), iterate(user, 10**19).rows
    # The flow gives 1e-19 / (e - 1), and the orbit follows it to 17 digits.
    assert float(gap) == pytest.approx(1e-19 / float(mpmath.e - 1), rel=1e-14, abs=0)
    assert float(row.y) == pytest.approx(1e-19 + float(gap), rel=1e-14, abs=0)


@pytest.mark.parametrize(
    ("psi", "y1"),
    [
        ("3.2*y*(1-y)", "1/4"),  # a fixed point lies ahead, and repels
        ("y + 1/y", "1"),
        ("y - y^2 - 1e-30*abs(y - 1e-9)/(y - 1e-9)", "1/2"),  # it jumps on the way
    ],
)
def test_no_limit_is_named_without_a_proof(psi, y1, monkeypatch):
    monkeypatch.setattr("numeric.scalar.until.PATIENCE", 500)
    with pytest.raises(InputError, match="cannot be shown to settle"):
        limit_of(Psi(psi, y1), Precision())


def test_the_limit_of_a_pair():
    found = limit_of(scalar_map(Model("logistic(-1,1)", "logistic(1,1)")), Precision())
    assert float(found) == pytest.approx(float(1 / (1 + mpmath.e**2)), rel=1e-15)
    assert limit_of(scalar_map(Model("normal(0,1)", "normal(1,1)")), Precision()) == 0


@pytest.mark.parametrize(
    ("psi", "phi"),
    [
        ("y - y/(y^2 - 2)/9000", lambda y: y / (y * y - 2) / 9000),
        ("y - log1p(cos(y))/3000", lambda y: mpmath.log1p(mpmath.cos(y)) / 3000),
    ],
)
def test_a_pole_is_not_taken_for_the_limit(psi, phi):
    with mpmath.workdps(300):  # next to a pole the orbit is chaotic
        y = mpmath.mpf(2)
        for _ in range(3999):
            y -= phi(y)
    assert float(iterate(Psi(psi, 2), 4000, digits=10).rows[0].y) == pytest.approx(float(y), 1e-10)
