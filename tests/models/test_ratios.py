"""Forms, their signs and limits; and likelihood ratios against closed forms and SciPy."""

from fractions import Fraction as F
from itertools import combinations, pairwise

import numpy as np
import pytest
import sympy
from flint import fmpq
from scipy import stats

from numeric.calculus.expression import parse_expression
from numeric.calculus.forms.cell import Forms
from numeric.calculus.forms.form import Form, X
from numeric.calculus.forms.signs import Root, sign_changes
from numeric.calculus.forms.tails import Approach, Tail
from numeric.core.arithmetic import working_precision
from numeric.families.notation import parse_distribution
from numeric.model.ratios.infimum import ratio_infimum
from numeric.model.ratios.pieces import is_rigorous, pieces

BEYOND_TWO = Forms(F(2), None)
FORMULAS = [
    "(x-1)^3/(x+1)^2 + 2^x",
    "sqrt(8*x+8)*log(x^2-1)",
    "abs(1-x)*exp(-x^2/3)",
    "sin(3*x+pi/2)*cos(x-pi)+atan(x^2)",
    "erfc(5-2*x)+erf(x)",
    "x^x/cosh(x)^1.5",
]


def form_of(text, cell=BEYOND_TWO):
    return parse_expression(text, "x")(cell)(X)


@pytest.fixture
def balls():
    with working_precision(200) as balls:
        yield balls


@pytest.mark.parametrize("text", FORMULAS)
def test_a_form_and_its_derivative_agree_with_sympy(text, balls):
    form, formula = form_of(text), sympy.sympify(text, {"x": (x := sympy.Symbol("x", real=True))})
    for ours, theirs in (form, formula), (form.derivative(), formula.diff(x)):
        found = ours.function(balls)(balls.number(F(7, 3)))
        assert float(found) == pytest.approx(float(theirs.subs(x, 7 / 3)), rel=1e-12)


@pytest.mark.parametrize(
    ("left", "right"),
    [
        ("log(12*x^2-12)", "2*log(2)+log(3)+log(x-1)+log(x+1)"),
        ("exp(x+log(x))*sqrt(8)", "2*sqrt(2)*x*e^x"),
        ("1+erf(x)", "erfc(-x)"),
        ("sqrt((2-x)^2)", "x-2"),
    ],
)
def test_equal_functions_cancel(left, right):
    assert not form_of(left) - form_of(right)


@pytest.mark.parametrize(
    ("text", "limit"),
    [
        ("(1+1/x)^x", "e"),
        ("sqrt(x^2+3*x)-x", "3/2"),
        ("x^2*(log(1+1/x)-1/x)", "-1/2"),
        ("x^3*(sin(1/x)-1/x)", "-1/6"),
        ("x*(atan(x)-pi/2)", "-1"),
        ("x*exp(x^2)*erfc(x)", "1/sqrt(pi)"),
        ("log(cosh(x))-x", "-log(2)"),
        ("sin(x)/x", "0"),
        ("log(x)^9/x^0.01", "0"),
        ("x^99-exp(sqrt(x))", -1),
        ("log(log(x))-1e9", 1),
        ("sin(x)", None),
    ],
)
def test_limits_at_infinity(text, limit, balls):
    found = Approach.both(F(2), None)[1].settle(balls, form_of(text), Tail.limit)
    assert found == (Form.of(form_of(limit)) if isinstance(limit, str) else limit)


@pytest.mark.parametrize("text", ["(1+3/x)^x", "x*exp(x^2)*erfc(x)", "x*log(1+7/x)", "2+sin(x)/x"])
@pytest.mark.parametrize("order", [1, 4])
def test_the_range_of_a_tail_holds_its_values(text, order, balls):
    tail = Tail(balls, 64, order)
    ball = tail.range(form_of(text).function(tail)(X))
    values = [parse_expression(text, "x")(balls)(balls.number(t)) for t in (64, 99, 10**3, 10**9)]
    assert all(map(ball.contains, values))
    assert ball.rad() < (0.2 if order > 1 else 1) * abs(ball.mid())


@pytest.mark.parametrize(
    ("text", "roots", "first"),
    [
        ("(x^2-7)*(x-3)", [7**0.5, 3], 1),
        ("exp(x/1000)-x", [9118.006470402739], -1),
        ("(log(x)-1)^2-1e-12", [np.exp(1 - 1e-6), np.exp(1 + 1e-6)], 1),
        ("1-2*exp(-1e8*(x-500)^2)", 500 + np.log(2) ** 0.5 * np.array([-1e-4, 1e-4]), 1),
        ("exp(x)-1-x", [], 1),
    ],
)
def test_every_change_of_sign_is_found(text, roots, first, balls):
    found = sign_changes(balls, form_of(text), BEYOND_TWO)
    places = [float(x.locate(balls) if isinstance(x, Root) else x) for x in found.points[1:-1]]
    assert places == pytest.approx(list(roots), rel=1e-13)
    assert (found.rigorous, found.signs) == (
        True,
        [first * (-1) ** k for k in range(len(roots) + 1)],
    )


LAWS = {
    "normal(0,1)": stats.norm(),
    "normal(1,2)": stats.norm(1, 2),
    "laplace(1/2,1)": stats.laplace(0.5),
    "logistic(0,1)": stats.logistic(),
    "logistic(2,1)": stats.logistic(2),
    "cauchy(0,1)": stats.cauchy(),
    "cauchy(1,3)": stats.cauchy(1, 3),
    "gennorm(0,2,3/2)": stats.gennorm(1.5, 0, 2),
    "beta(2,3)": stats.beta(2, 3),
    "beta(5/2,3/2)": stats.beta(2.5, 1.5),
    "uniform(-1,2)": stats.uniform(-1, 3),
    "exponential(2)": stats.expon(scale=0.5),
}


@pytest.mark.parametrize(("first", "second"), list(combinations(LAWS, 2)))
def test_pieces_are_monotone_and_their_crossings_right(first, second, balls):
    def log_ratio(x):
        return LAWS[first].logpdf(x) - LAWS[second].logpdf(x)

    p, q = map(parse_distribution, (first, second))
    found = pieces(balls, p, q)
    assert is_rigorous(p, q)
    assert all(a.stretch.high == b.stretch.low for a, b in pairwise(found))
    for piece in found:
        low = float(piece.high or 0) - 20 if piece.low is None else float(piece.low)
        high = max(low, 0) + 20 if piece.high is None else float(piece.high)
        xs = np.linspace(low, high, 200)[1:-1]
        values = log_ratio(xs)
        assert set(np.sign(np.diff(values))) == {piece.direction}
        for k in 9, 50:
            assert float(piece.crossing(balls.number(F(values[k])))) == pytest.approx(xs[k], 1e-6)
        for limit, x in (piece.start, piece.low), (piece.end, piece.high):
            if x is not None and not limit.infinite:
                assert float(limit.log) == pytest.approx(log_ratio(float(x)))


@pytest.mark.parametrize(
    ("p", "q", "expected"),
    [
        ("normal(0,2)", "normal(0,1)", F(1, 2)),
        ("normal(1,2)", "normal(0,1)", np.exp(-1 / 6) / 2),
        ("normal(0,1)", "normal(0,2)", F(0)),
        ("cauchy(0,1)", "normal(0,1)", np.sqrt(np.e / 2 / np.pi)),
        ("cauchy(0,1)", "cauchy(0,3)", F(1, 3)),
        ("laplace(0,1)", "logistic(0,1)", F(1, 2)),
        ("logistic(0,1)", "laplace(0,1)", F(1, 2)),
        ("uniform(0,1)", "beta(2,2)", F(2, 3)),
        ("uniform(0,1)", "uniform(0,2)", F(0)),
        ("exponential(1)", "uniform(0,2)", 2 * np.exp(-2)),
        ("density(abs(x)+x,-1,1)", "uniform(1/2,1)", F(1, 2)),
        ("density((abs(x-1)+abs(x-2)-1)/2,0,3)", "uniform(1/2,5/2)", F(0)),
        ("poisson(3)", "poisson(1)", np.exp(-2)),
        ("poisson(1)", "poisson(3)", F(0)),
        ("poisson(2)", "binomial(2,1/2)", 4 * np.exp(-2)),
        ("binomial(2,1/2)", "poisson(2)", F(0)),
        ("binomial(3,1/2)", "binomial(3,1/4)", F(8, 27)),
        ("binomial(3,1/2)", "binomial(3,1)", F(1, 8)),
        ("binomial(3,1/2)", "binomial(2,1/2)", F(1, 2)),
    ],
)
def test_the_infimum_of_a_ratio(p, q, expected, balls):
    found = ratio_infimum(balls, parse_distribution(p), parse_distribution(q))
    assert isinstance(found, fmpq) == isinstance(expected, F)
    assert float(found) == pytest.approx(float(expected), rel=1e-14, abs=0)
