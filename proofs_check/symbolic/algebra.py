"""Identities and signs, by rewriting that always ends. `simplify` is slow, and fails in y."""

from fractions import Fraction
from functools import lru_cache

import sympy

from numeric.core.arithmetic import working_precision
from proofs_check.symbolic.evaluation import evaluate
from proofs_check.symbolic.functions import Expr

_HYPERBOLIC = (sympy.sinh, sympy.cosh)


def exponential_form(expr: Expr) -> Expr:
    """With exp and log in place of the hyperbolic functions."""
    return expr.rewrite(sympy.asinh, sympy.log).rewrite(_HYPERBOLIC, sympy.exp)


def vanishes(expr: Expr) -> bool:
    """Whether the expression is shown to be 0 for all values of its symbols."""
    expr = exponential_form(expr)
    for _ in range(3):  # expanding a root's square can uncover new denominators
        if expr == 0:
            break
        expr = sympy.expand(sympy.numer(sympy.together(expr)))
    return bool(expr == 0)


def shortest(*forms: Expr) -> Expr:
    """The briefest of some forms of one expression."""
    return min(forms, key=sympy.count_ops)


def tidy(expr: Expr) -> Expr:
    """A short form of a formula in the parameters of a family."""
    factored = sympy.factor(sympy.expand(exponential_form(expr)), deep=True)
    return shortest(expr, factored, sympy.factor_terms(sympy.cancel(factored)))


@lru_cache(maxsize=4096)
def sign(constant: Expr) -> int | None:
    """-1, 0 or 1, or None if it cannot be told. Only a proof gives 0.

    Symbols are taken at one point, so the sign must be known not to depend on them.
    """
    if constant.is_Rational:
        return int(sympy.sign(constant))
    symbols = sorted(constant.free_symbols, key=str)
    point = {symbol: Fraction(71, 101) + Fraction(59 * k, 97) for k, symbol in enumerate(symbols)}
    for bits in (128, 4096):
        with working_precision(bits) as balls:
            value = evaluate(constant, balls, point)
        if value > 0 or value < 0:
            return 1 if value > 0 else -1
    degree = sum(abs(p.exp) for p in constant.atoms(sympy.Pow) if p.exp.is_Rational)
    return 0 if degree <= 40 and vanishes(constant) else None
