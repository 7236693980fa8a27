"""SymPy's expressions as an arithmetic: what is differentiated is what is iterated."""

from fractions import Fraction
from typing import cast

import sympy

from numeric.core import limits
from numeric.core.arithmetic import Arithmetic, Formula, Function, Irrational
from numeric.core.errors import InputError
from proofs_check.symbolic import functions
from proofs_check.symbolic.functions import Expr, Power, U

_LARGEST = 10**limits.SYMBOLIC_DIGITS
_TAME_ROOT, _TAME_POWER = 12, 64


def exact(x: Fraction | int | Expr) -> Expr:
    """An exact number as SymPy's. An expression stands for itself."""
    if not isinstance(x, Fraction | int):
        return x
    if isinstance(x, Irrational):
        return x.closed_form.value(SYMBOLIC)
    if max(abs(x.numerator), x.denominator) > _LARGEST:
        raise InputError(
            f"numbers in symbolic formulas are limited to {limits.SYMBOLIC_DIGITS} digits"
        )
    return sympy.Rational(x.numerator, x.denominator)


def as_parameter(x: Expr) -> Fraction:
    """An expression where a family takes a fraction: its formulas do only arithmetic on it."""
    return cast(Fraction, x)


def power(x: Expr, exponent: Fraction | int | Expr) -> Expr:
    """x^exponent. Its numerical factor is left unevaluated if that would be costly."""
    exponent = exact(exponent)
    if not exponent.is_Rational:
        return x**exponent
    number, rest = x.as_independent(*x.free_symbols, as_Add=False)
    bits = max((max(abs(r.p), r.q).bit_length() for r in number.atoms(sympy.Rational)), default=1)
    size = abs(exponent)
    tame = (
        exponent.q <= _TAME_ROOT
        and size <= _TAME_POWER
        and bits * size <= 3 * limits.SYMBOLIC_DIGITS
    )
    if tame or size == 1 or number in (0, 1, -1):
        return x**exponent
    return Power(number, exponent) * rest**exponent if number.is_positive else Power(x, exponent)


def _exp(x: Expr) -> Expr:
    """SymPy turns exp(r log u) into u^r by itself; `power` does so safely."""
    factors, rest = [], []
    for term in sympy.Add.make_args(x):
        logs = [part for part in sympy.Mul.make_args(term) if isinstance(part, sympy.log)]
        if len(logs) == 1 and not (multiple := term / logs[0]).has(sympy.log):
            factors.append(power(logs[0].args[0], multiple))
        else:
            rest.append(term)
    return sympy.Mul(*factors, sympy.exp(sympy.Add(*rest)))


class Symbolic(Arithmetic[Expr]):
    """Exact expressions, in which a parameter may be a symbol.

    Where a formula has two forms that are both right, `negative_form` picks the one that is meant
    for negative arguments.

    >>> from numeric.scalar.maps import Psi
    >>> Psi("y - y^2", y1="1/4").phi(Symbolic())(sympy.Symbol("y"))
    y**2
    """

    def __init__(self, negative_form: bool = False) -> None:
        self.negative_form = negative_form
        self.exp, self.log = _exp, sympy.log
        self.sin, self.cos, self.atan, self.erfc = sympy.sin, sympy.cos, sympy.atan, functions.Erfc
        self.sqrt = lambda x: power(x, sympy.S.Half)
        self.expm1, self.log1p = lambda x: _exp(x) - 1, lambda x: sympy.log(1 + x)
        self.log_gamma = lambda x: sympy.log(functions.Gamma(x))

    def number(self, value: Fraction | int) -> Expr:
        return exact(value)

    def pi(self) -> Expr:
        return sympy.pi

    def power(self, x: Expr, exponent: Fraction | int) -> Expr:
        return power(x, exponent)

    def gamma_tail(self, shape: Fraction, x: Expr) -> Expr:
        return functions.GammaTail(exact(shape), x)

    def beta_cdf(self, a: Fraction, b: Fraction, x: Expr) -> Expr:
        return functions.BetaCdf(exact(a), exact(b), x)

    def cosh_tail(self, alpha: Fraction, u: Expr) -> Expr:
        return functions.CoshTail(exact(alpha), u)

    def inverse(
        self, formula: Formula, low: Fraction | None, high: Fraction | None
    ) -> Function[Expr]:
        ends = -sympy.oo if low is None else exact(low), sympy.oo if high is None else exact(high)
        return lambda level: functions.Root(formula(self)(U), level, *ends)

    def branch(self, x: Expr, negative: Function[Expr], positive: Function[Expr]) -> Expr:
        return functions.Branch(x, negative(x), positive(x))

    def is_negative(self, x: Expr) -> bool:
        return self.negative_form

    def abs(self, x: Expr) -> Expr:
        return functions.Magnitude(x)

    def cosh(self, x: Expr) -> Expr:
        return sympy.cosh(x)

    def sinh(self, x: Expr) -> Expr:
        return sympy.sinh(x)

    def asinh(self, x: Expr) -> Expr:
        return sympy.asinh(x)


SYMBOLIC = Symbolic()
