"""No helper answers "true" without knowing."""

import pytest
import sympy
from hypothesis import given, settings
from hypothesis import strategies as st
from sympy import cos, exp, log, sin, sqrt

from proofs_check.symbolic.abstract import F
from proofs_check.symbolic.algebra import sign, vanishes
from proofs_check.symbolic.asymptotic_series import leading_term
from proofs_check.symbolic.evaluation import as_formula
from proofs_check.symbolic.pairs.base import vanishes_as_written
from proofs_check.symbolic.scales import POWER, NoExpansion, ScaleTerm

b, x = sympy.symbols("b x", positive=True)
ZERO = (x + 1) ** 2 - x**2 - 2 * x - 1
HIDDEN_ZEROS = [ZERO, sin(x) ** 2 + cos(x) ** 2 - 1, F(x * (x + 1)) - F(x**2 + x)]


@pytest.mark.parametrize(
    ("expr", "expected"),
    [
        (b - 1, None),
        (log(b), None),
        ((b - 1) ** 2, None),
        (exp(b) - 1000, None),
        (1 / (exp(2 * b) - 1) - 1, None),
        (2 * b - sqrt(1 + b**2), None),
        (b - x, None),
        (sympy.Symbol("t"), None),
        (exp(sympy.Symbol("t", real=True)) - 1, None),
        (b - sqrt(1 + b**2), -1),
        (b + 1 - sqrt(1 + b**2), 1),
        (sympy.sinh(b) / (1 - exp(b)), -1),
        (log(1 + b), 1),
        (ZERO, 0),
        (sympy.pi - sympy.Rational(355, 113), -1),
    ],
)
def test_a_sign_holds_for_all_values_or_is_undecided(expr, expected):
    assert sign(expr) == expected


PARTS = st.sampled_from([sympy.S.One, b, b**2, 1 / b, exp(b), exp(-2 * b), sqrt(1 + b**2)])


@settings(max_examples=60, deadline=None, derandomize=True)
@given(st.lists(st.tuples(st.integers(-3, 3), PARTS, PARTS), min_size=1, max_size=3))
def test_a_sign_that_is_given_is_the_one_at_every_point(terms):
    expr = sympy.Add(*(k * u * v for k, u, v in terms))
    if (found := sign(expr)) is not None:
        points = (sympy.Rational(3, 2) ** k for k in range(-16, 13, 2))
        assert {sympy.sign(expr.subs(b, at).n(60)) for at in points} == {found}


@pytest.mark.parametrize("expr", [x**b + x, (b - 1) * x + x**2])
def test_a_leading_term_that_depends_on_a_parameter_is_refused(expr):
    with pytest.raises(NoExpansion, match="cannot be told"):
        leading_term(as_formula(expr, x))


def test_a_later_term_of_either_sign_does_no_harm():
    assert leading_term(as_formula(b * x + (b - 1) * x**2, x)) == ScaleTerm(b, ((POWER, 1),))


def test_a_divergent_integral_has_no_leading_term():
    with pytest.raises(NoExpansion, match="diverges"):
        ScaleTerm(sympy.S.One, ((POWER, sympy.Integer(-2)),)).integral()


@pytest.mark.parametrize("zero", HIDDEN_ZEROS)
def test_nothing_equals_zero_over_zero(zero):
    undefined = (b * (x + 1) - b * x - b) / zero
    assert not vanishes(undefined)
    assert not vanishes_as_written(undefined)
    assert sign(undefined) is None
    assert vanishes((b * (x + 1) - b * x - b) / (zero + 1))
