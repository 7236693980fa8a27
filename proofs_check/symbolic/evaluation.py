"""A SymPy expression in any arithmetic. `lambdify` would round 1/3 and pi to doubles."""

import operator
from collections import defaultdict
from collections.abc import Mapping
from fractions import Fraction
from functools import reduce
from typing import Generic, TypeAlias, cast

import sympy
from sympy.core.function import AppliedUndef

from numeric.calculus.forms.cell import Forms
from numeric.calculus.forms.constant import constant
from numeric.core.arithmetic import Arithmetic, Formula, Function, Multiprecision, N
from proofs_check.symbolic import functions
from proofs_check.symbolic.arithmetic import SYMBOLIC, as_parameter, exact
from proofs_check.symbolic.functions import Expr, U

# A symbol's value: a `Fraction`, or a number of the arithmetic.
SymbolValues: TypeAlias = Mapping[Expr, N | Fraction]

_ELEMENTARY = {
    **{getattr(sympy, name): name for name in ("exp", "log", "sin", "cos", "atan")},
    **{getattr(sympy, name): name for name in ("sinh", "cosh", "asinh")},
    functions.Erfc: "erfc",
    functions.Magnitude: "abs",
}
_SHAPED = {
    functions.GammaTail: "gamma_tail",
    functions.BetaCdf: "beta_cdf",
    functions.CoshTail: "cosh_tail",
}


def evaluate(expr: Expr | int, ops: Arithmetic[N], values: SymbolValues[N] | None = None) -> N:
    """The expression's value. A symbol without one is handed to `ops.number`.

    >>> from numeric.core.arithmetic import Rationals
    >>> y = sympy.Symbol("y")
    >>> evaluate(sympy.sqrt(y) / 3, Rationals(), {y: Fraction(1, 4)})
    1/6
    """
    return _Evaluation(ops, values or {}).of(exact(expr))


def substitute(expr: Expr, values: SymbolValues[Expr]) -> Expr:
    """The expression with values for some symbols, and no costly power worked out."""
    return evaluate(expr, SYMBOLIC, values)


def as_formula(
    expr: Expr, variable: Expr, values: Mapping[Expr, Fraction] | None = None
) -> Formula:
    """The expression as a function of `variable`, with fractions for its other symbols."""

    def formula(ops: Arithmetic[N]) -> Function[N]:
        return lambda x: evaluate(expr, ops, {**(values or {}), variable: x})

    return formula


def with_unknowns(expr: Expr) -> Expr:
    """With a symbol for each value of an unspecified function, such as F(z) or psi'(y)."""
    unknowns: dict[Expr, Expr] = defaultdict(lambda: sympy.Dummy(real=True))
    known = (*_ELEMENTARY, *_SHAPED, functions.Gamma, functions.Power, functions.Branch)

    def is_unspecified(part: Expr) -> bool:
        kinds = AppliedUndef, functions.Real, sympy.Derivative
        return isinstance(part, kinds) and not isinstance(part, (*known, functions.Root))

    parts = filter(is_unspecified, sympy.preorder_traversal(expr))
    return expr.xreplace({part: unknowns[sympy.expand(part)] for part in parts})


def _as_float(value: Expr, bits: int) -> Expr | None:
    if value.free_symbols:
        return None
    return sympy.Float(evaluate(value, Multiprecision(bits + 20))._mpf_, precision=bits)


# SymPy's `evalf` asks for this. It is set here, since `functions` lies below this module.
functions.Real._eval_evalf = _as_float  # type: ignore[attr-defined]


class _Evaluation(Generic[N]):
    def __init__(self, ops: Arithmetic[N], values: SymbolValues[N]) -> None:
        self.ops = ops
        self.fractions = {key: x for key, x in values.items() if isinstance(x, Fraction)}
        self.known = {key: x for key, x in values.items() if not isinstance(x, Fraction)}

    def of(self, expr: Expr) -> N:
        if expr not in self.known:
            self.known[expr] = self._compute(expr)
        return self.known[expr]

    def _parameter(self, expr: Expr) -> Fraction:
        """A rational function of the exact values, as a fraction if it is one."""
        if expr.free_symbols and expr.is_rational_function():
            expr = expr.xreplace({key: exact(x) for key, x in self.fractions.items()})
        return Fraction(expr.p, expr.q) if expr.is_Rational else as_parameter(expr)

    def _shape(self, expr: Expr) -> Fraction:
        """A parameter of a distribution function, which may be a constant such as sqrt(2)."""
        found = self._parameter(expr)
        if isinstance(found, sympy.Expr) and not found.free_symbols:
            return constant(_Evaluation(Forms(), {}).of(found))
        return found

    def _compute(self, expr: Expr) -> N:
        ops, kind, arguments = self.ops, expr.func, expr.args
        if expr.is_Rational or expr.is_Symbol:
            return ops.number(self.fractions.get(expr, self._parameter(expr)))
        if expr.is_Add or expr.is_Mul:
            return reduce(operator.add if expr.is_Add else operator.mul, map(self.of, arguments))
        if expr.is_Pow or kind is functions.Power:
            base, exponent = self.of(arguments[0]), self._parameter(arguments[1])
            if isinstance(exponent, Fraction):
                return ops.power(base, exponent)
            return ops.exp(self.of(arguments[1]) * ops.log(base))
        if kind in _ELEMENTARY:
            return cast(N, getattr(ops, _ELEMENTARY[kind])(self.of(arguments[0])))
        if kind in _SHAPED:
            shapes = map(self._shape, arguments[:-1])
            return cast(N, getattr(ops, _SHAPED[kind])(*shapes, self.of(arguments[-1])))
        if kind is functions.Gamma:
            return ops.exp(ops.log_gamma(self.of(arguments[0])))
        if kind is functions.Branch:
            x, negative, positive = arguments
            return ops.branch(self.of(x), lambda _: self.of(negative), lambda _: self.of(positive))
        if kind is functions.Root:
            f, level, *ends = arguments
            low, high = (None if end.is_infinite else self._shape(end) for end in ends)
            return ops.inverse(as_formula(f, U, self.fractions), low, high)(self.of(level))
        if kind in (sympy.tan, sympy.cot):  # SymPy writes sin(atan x) and the like by itself
            sine, cosine = ops.sin(self.of(arguments[0])), ops.cos(self.of(arguments[0]))
            return sine / cosine if kind is sympy.tan else cosine / sine
        if kind is sympy.Abs:
            return ops.abs(self.of(arguments[0]))
        if expr in (sympy.pi, sympy.E):
            return ops.pi() if expr == sympy.pi else ops.exp(ops.number(1))
        raise NotReal(f"{expr.func.__name__} has no real value")


class NotReal(ArithmeticError):
    """The expression holds something that no arithmetic has, such as i or infinity."""
