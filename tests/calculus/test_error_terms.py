"""Each bound of the calculus, at an order so low that the enclosure would miss without it."""

from fractions import Fraction

import pytest
from flint import arb

from numeric.calculus import quadrature, taylor
from numeric.calculus.expression import parse_expression
from numeric.calculus.forms.cell import Forms
from numeric.calculus.forms.form import X
from numeric.calculus.forms.half_intervals import halves
from numeric.calculus.forms.signs import sign_changes
from numeric.calculus.forms.tails import Approach, Tail
from numeric.core.arithmetic import Balls, working_precision
from numeric.core.arithmetic.balls import _upper_gamma
from numeric.core.arithmetic.roots import Inverse

ZERO, ONE = Fraction(0), Fraction(1)


def form_of(text, low=ZERO, high=None):
    return parse_expression(text, "x")(Forms(low, high))(X)


def parts_of(text, low=ZERO, high=None):
    return halves(form_of(text, low, high), Forms(low, high))


@pytest.mark.parametrize("length", [2, 3, 6])
def test_taylor_models_enclose(length):
    with working_precision(128):
        growth = taylor.exp(taylor.arb_poly([-2, 0.75]), length)
        line = taylor.arb_poly([1, 0.25])
        cube = taylor.product(taylor.product(line, line, length), line, length)
        logarithm = taylor.log1p(line - 1, length, arb(0.1))
        for s in (arb(k) / 4 for k in range(-4, 5)):
            assert growth(s).contains((-2 + 0.75 * s).exp())
            assert cube(s).contains((1 + s / 4) ** 3)
            assert logarithm(s).contains((s / 4).log1p())
            assert logarithm(s).rad() < 0.1


def test_a_panel_holds_the_error_of_its_rule(monkeypatch):
    monkeypatch.setattr(quadrature, "gauss_rule", lambda _, bits: quadrature._gauss_rule(4, bits))
    total = quadrature.Integral(parts_of("exp(x)", ZERO, ONE), 64).total
    with working_precision(128):
        assert total.contains(arb(1).expm1())
        assert total.rad() < 0.01


def test_a_panel_holds_the_terms_that_its_series_drops(monkeypatch):
    monkeypatch.setattr(quadrature, "_series_length", lambda terms: 6)
    integral = quadrature.Integral(parts_of("exp(x)", ZERO, ONE), 64)
    with working_precision(128):
        assert integral.side(arb(0.4375), -1).contains(arb(0.4375).expm1())
        assert integral.side(arb(0.4375), -1).rad() < 0.01


@pytest.mark.parametrize(
    ("text", "tail"),
    [("exp(-x)", lambda x: (-x).exp()), ("x*exp(-x/8)", lambda x: 8 * (x + 8) * (-x / 8).exp())],
)
def test_what_lies_beyond_the_last_panel_is_bounded(text, tail):
    _, far = parts_of(text)
    with working_precision(64) as balls:
        # Everything is negligible beside so large a size, so no panel is halved.
        found = quadrature._Panels(far, balls).mass([(8, 0)], arb(10) ** 30)
        assert found.contains(tail(balls.number(far.approach.at(256))))
        assert abs(found) < 1000 * tail(balls.number(far.approach.at(256)))
        assert far.beyond(balls)(arb(start := far.decay.start)) > tail(
            balls.number(far.approach.at(start))
        )


def test_a_point_with_a_wide_ball_is_covered():
    near, _ = parts_of("exp(x)", ZERO, ONE)
    with working_precision(64) as balls:
        found = quadrature._Panels(near, balls).outward(arb(0.625, 0.25), arb(0))
        assert all(found.contains(arb(x).expm1()) for x in (0.19, 0.43))


@pytest.mark.parametrize("order", [1, 4])
@pytest.mark.parametrize(
    "text", ["x*log(1+1/x)", "x^4*(exp(1/x)-1-1/x-1/x^2/2-1/x^3/6)", "erfc(x)*exp(x^2)*x", "sin(x)"]
)
def test_an_expansion_holds_from_its_start(text, order):
    form = form_of(text, ONE)
    with working_precision(128) as balls:
        tail = Tail(balls, 4, order)
        scale, ball = tail.enclose(form.function(tail)(X))
        size = type(form)([(scale, 1)]).function(balls)
        for x in map(arb, (4, 5, 8, 100)):
            assert (ball * size(x)).contains(form.function(balls)(x))


def test_an_expansion_holds_its_smaller_terms():
    form = form_of("log(1 + 1/x + 40/x^2)", ONE)
    with working_precision(128) as balls:
        found = Approach(ZERO, ONE, finite=False).range(balls, form, 16)
        assert found.contains(form.function(balls)(arb(16)))
        tail = Tail(balls, 16, 1)
        assert tail.range(form_of("exp(1/x + 40/x^2)", ONE).function(tail)(X)) > 0.5
        assert tail.range(form_of("sin(1/x + 40/x^2)", ONE).function(tail)(X)).contains(0.21)


@pytest.mark.parametrize(
    ("text", "count"),
    [
        ("1 - 2*exp(-1e4*(x - 0.6)^2)", 2),  # a dip that the centre's series does not see
        ("sin(x)^3*(x - 1/100)", 1),  # a zero just beside the end's own
    ],
)
def test_no_change_of_sign_is_missed(text, count):
    with working_precision(128) as balls:
        found = sign_changes(balls, form_of(text, ZERO, ONE), Forms(ZERO, ONE))
    assert (len(found.points) - 2, found.rigorous) == (count, True)


@pytest.mark.parametrize(
    "function",
    [
        lambda ops, x: ops.gamma_tail(Fraction(3, 2), x),
        lambda ops, x: ops.gamma_cdf(Fraction(3, 2), x),
        lambda ops, x: ops.beta_cdf(Fraction(3, 2), Fraction(4), x),
        lambda ops, x: ops.cosh_tail(Fraction(2), x),
        lambda ops, x: ops.expint(x),
        lambda ops, x: ops.erfc(x * 2**16),
        lambda ops, x: Inverse(ops, arb.exp, None, None)(x),
    ],
)
@pytest.mark.parametrize("radius", [2**-20, 2**-70])
def test_a_function_of_a_ball_holds_its_values_at_both_ends(function, radius):
    with working_precision(128) as ops:
        found = function(ops, arb(0.375, radius))
        assert all(found.overlaps(function(ops, 0.375 + arb(x))) for x in (-radius, radius))


def test_the_cosh_tail_holds_the_terms_that_its_series_drops():
    with working_precision(128):
        found = Balls(4).cosh_tail(Fraction(2), arb(0))
        assert found.contains(arb(2).bessel_k(0))


def test_the_continued_fraction_holds_its_rest():
    with working_precision(128):
        exact = arb(3).gamma_upper(0.5)
        assert _upper_gamma(arb(0.5), arb(3), depth=3).contains(exact)
