"""Each arithmetic against mpmath's own functions, quadrature and differentiation."""

import random
from fractions import Fraction

import mpmath
import numpy as np
import pytest
from flint import arb

from numeric.core.arithmetic import Multiprecision, Series, working_precision
from numeric.core.arithmetic.doubles import Doubles
from numeric.core.arithmetic.gamma_series import kummer
from numeric.core.value import dyadic, exact_ball

A, B = Fraction(3, 2), Fraction(17, 4)
FUNCTIONS = {
    "gamma_tail": (
        lambda ops: lambda x: ops.gamma_tail(A, x),
        lambda x: mpmath.gammainc(1.5, x, regularized=True),
    ),
    "beta_cdf": (
        lambda ops: lambda x: ops.beta_cdf(A, B, x),
        lambda x: mpmath.betainc(1.5, 4.25, 0, x, regularized=True),
    ),
    "cosh_tail": (
        lambda ops: lambda x: ops.cosh_tail(A, x),
        lambda x: mpmath.quad(lambda t: mpmath.exp(-1.5 * mpmath.cosh(t)), [x, 2, 6]),
    ),
    "power": (
        lambda ops: lambda x: ops.power(x, -B) + ops.power(x, -3),
        lambda x: x**-4.25 + x**-3,
    ),
    "abs": (lambda ops: lambda x: ops.abs(x - 1), lambda x: 1 - x),
    **{
        name: (lambda ops, name=name: getattr(ops, name), getattr(mpmath, name))
        for name in ("erfc", "expm1", "log1p", "sinh", "cosh", "asinh", "atan")
    },
}


def ball(x):
    return exact_ball(dyadic(x)) * (1 + arb(0, 1e-25))


@pytest.fixture(autouse=True)
def _thirty_digits():
    with mpmath.workdps(30):
        yield


@pytest.mark.parametrize("name", FUNCTIONS)
def test_values_and_derivatives(name):
    formula, reference = FUNCTIONS[name]
    x = mpmath.mpf(0.375)
    expected = [reference(x), mpmath.diff(reference, x, h=1e-14, addprec=60)]
    floats = Multiprecision(100)
    assert abs(formula(floats)(floats.number(Fraction(3, 8))) / expected[0] - 1) < 1e-25
    assert formula(Doubles())(np.array([0.375]))[0] == pytest.approx(float(expected[0]), rel=1e-11)
    with working_precision(100) as balls:
        series = Series(balls, 2)
        found = [formula(balls)(arb(0.375)), *series.taylor(formula(series), arb(0.375))]
        for value, wanted in zip(found, [expected[0], *expected], strict=True):
            assert value.overlaps(ball(wanted))
            assert value.rel_accuracy_bits() > 80


@pytest.mark.parametrize("radius", [2**-4, 2**-50])
@pytest.mark.parametrize("name", FUNCTIONS)
def test_a_ball_holds_the_values_at_its_ends(name, radius):
    formula, reference = FUNCTIONS[name]
    ends = [reference(mpmath.mpf(0.375) + sign * radius) for sign in (-1, 1)]
    with working_precision(100) as balls:
        found = formula(balls)(arb(0.375, radius))
        assert all(found.overlaps(ball(end)) for end in ends)
        assert found.rad() < 2 * float(abs(ends[1] - ends[0]))


@pytest.mark.parametrize(("low", "high"), [(None, None), (0, None), (None, 3), (-1, 3)])
def test_an_inverse_encloses_the_root_and_its_derivative(low, high):
    def cube(ops):
        return lambda x: x * x * x + x

    with working_precision(100) as balls:
        series = Series(balls, 2)
        root, slope = series.taylor(series.inverse(cube, low, high), arb(10))
        assert root.contains(2)
        assert root.rel_accuracy_bits() > 85
        assert (13 * slope).contains(1)
        wide = balls.inverse(cube, low, high)(arb(6, 4))
        assert wide.contains(1)
        assert wide.contains(2)


@pytest.mark.parametrize("shape", [Fraction(1, 100), Fraction(2, 3), Fraction(25, 2), Fraction(4)])
@pytest.mark.parametrize("x", [10, 15, 30, 110, 400])
def test_the_gamma_tail_in_every_range(shape, x):
    expected = mpmath.gammainc(mpmath.mpf(shape.numerator) / shape.denominator, x, regularized=True)
    with working_precision(100) as balls:
        found = balls.gamma_tail(shape, arb(x))
        assert found.overlaps(ball(expected))
        assert found.rel_accuracy_bits() > 90


@pytest.mark.parametrize("shape", [Fraction(1, 100), Fraction(9, 2), Fraction(500, 3)])
@pytest.mark.parametrize("x", [1e-9, 0.3, 2, 17])
def test_the_incomplete_gamma_function_holds_both_ends_of_a_ball(shape, x, monkeypatch):
    monkeypatch.setattr("numeric.core.arithmetic.gamma_series._NARROW_BITS", 4)
    s = mpmath.mpf(shape.numerator) / shape.denominator
    with working_precision(200) as balls:
        given = arb(x) * arb(1, 2.0**-10)
        found = balls.gamma_cdf(shape, given), balls.gamma_tail(shape, given)
    with working_precision(400), mpmath.workprec(400):
        for end in (mpmath.mpf(x) + side * float(given.rad()) for side in (-1, 1)):
            for y, span in zip(found, ((0, end), (end, mpmath.inf)), strict=True):
                assert y.overlaps(ball(mpmath.gammainc(s, *span, regularized=True)))
    assert found[0] > 0


def test_kummers_series_allows_for_its_rest():
    with working_precision(100):
        assert kummer(arb(1), arb(1), 4)(arb(1)).contains(arb(1).expm1())


@pytest.mark.parametrize("u", range(9))
def test_the_cosh_tail_keeps_its_digits_everywhere(u):
    height = mpmath.cosh(u)
    far = mpmath.acosh(height + 80)
    scaled = mpmath.quad(lambda t: mpmath.exp(height - mpmath.cosh(t)), mpmath.linspace(u, far, 5))
    with working_precision(700) as balls:
        found = balls.cosh_tail(Fraction(1), arb(u))
        assert found.overlaps(ball(scaled * mpmath.exp(-height)))
        assert found.rel_accuracy_bits() > 685


@pytest.mark.parametrize("bits", [64, 200, 700])
@pytest.mark.parametrize(
    ("steep", "low", "high", "root"),
    [
        (arb.exp, None, None, arb.log),
        (arb.sinh, 0, None, arb.asinh),
        (lambda x: x.exp().exp(), 0, None, lambda y: y.log().log()),
        (lambda x: (1 / (1 - x)).exp(), 0, 1, lambda y: 1 - 1 / y.log()),
        (lambda x: x**50, 0, None, lambda y: y.root(50)),
    ],
)
def test_an_inverse_is_tight_where_the_function_is_steep(steep, low, high, root, bits):
    with working_precision(bits) as balls:
        remembering = balls.inverse(lambda _: steep, low, high)
        # From a remembered root, some of the later levels send a step to where `steep` overflows.
        powers = 1, 9, 94, 3, 300, 19, 20, 60, *random.Random(1).choices(range(1, 300), k=100)
        for level in (arb(10) ** k for k in powers):
            for inverse in remembering, balls.inverse(lambda _: steep, low, high):
                found = inverse(level)
                assert found.overlaps(root(level))
                assert found.rel_accuracy_bits() > bits - 24
