"""Expansions as x falls to 0, in powers of x and of L = |log x| and in exp(-L^p): an arithmetic.

Coefficients are SymPy's, and every expansion carries its O-term, so a leading term is never a
guess. SymPy's own `limit` and `series` may run without end on a user's formula; here the work is
counted, and what lies outside the scale raises `NoExpansion`.
"""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from fractions import Fraction
from itertools import count, groupby

import sympy

from numeric.core.arithmetic import Arithmetic, Formula, Function
from proofs_check.symbolic.algebra import is_zero, sign
from proofs_check.symbolic.arithmetic import SYMBOLIC, exact, power
from proofs_check.symbolic.evaluation import NotReal, substitute
from proofs_check.symbolic.functions import Expr, U
from proofs_check.symbolic.scales import (
    LARGEST_FIRST,
    LOG,
    LOG_LOG,
    POWER,
    NoExpansion,
    Scale,
    ScaleTerm,
    certain_sign,
    compare,
    product,
)

_FLAT: Scale = ((sympy.Integer(10**6), sympy.S.One),)  # a bound on exp(-1/x)

_DEPTHS = (2, 4, 8, 16, 32)
_WORK = 60_000  # operations on coefficients
_COEFFICIENT_PARTS = 400


class _Cancelled(NoExpansion):
    """Only an O-term is left; more terms may cure that."""


@dataclass(frozen=True, eq=False)
class Germ:
    """A sum of terms, the largest first, plus O(error). There may be no error."""

    ops: "Germs"
    terms: tuple[ScaleTerm, ...]
    error: Scale | None = None

    @property
    def leading(self) -> ScaleTerm:
        if self.terms:
            certain_sign(self.terms[0].coefficient)  # or it could be 0 for some parameters
            return self.terms[0]
        if self.error is None:
            raise NoExpansion("it vanishes there")
        raise _Cancelled("it oscillates, or is smaller than every term that was tried")

    @property
    def size(self) -> Scale | None:
        """The scale of which the germ is O, or None if it is 0."""
        return self.terms[0].scale if self.terms else self.error

    @property
    def rest(self) -> "Germ":
        """All but the leading term."""
        return Germ(self.ops, self.terms[1:], self.error)

    def __add__(self, other: "Germ | int") -> "Germ":
        other = self.ops.germ(other)
        return self.ops.collect(self.terms + other.terms, [self.error, other.error])

    def __mul__(self, other: "Germ | int") -> "Germ":
        other = self.ops.germ(other)
        terms = [ScaleTerm(a * b, product(s, t)) for a, s in self.terms for b, t in other.terms]
        pairs = (self.error, other.size), (other.error, self.size)
        errors = [product(s, t) for s, t in pairs if s is not None and t is not None]
        return self.ops.collect(terms, errors)

    __radd__, __rmul__ = __add__, __mul__

    def __neg__(self) -> "Germ":
        return self * -1

    def __sub__(self, other: "Germ | int") -> "Germ":
        return self + -other

    def __rsub__(self, other: int) -> "Germ":
        return -self + other

    def __truediv__(self, other: "Germ | int") -> "Germ":
        return self * self.ops.power(self.ops.germ(other), -1)

    def __rtruediv__(self, other: int) -> "Germ":
        return self.ops.germ(other) / self


class Germs(Arithmetic[Germ]):
    """Germs of at most `depth` terms. `x` is the variable."""

    def __init__(self, depth: int, work: Iterator[int]) -> None:
        self.depth, self._work = depth, work
        self.x = self._term(1, ((POWER, sympy.S.One),))
        self.exp, self.log, self.atan = self._exp, self._log, self._atan
        self.expm1, self.log1p = lambda x: self._exp(x) - 1, lambda x: self._log(1 + x)
        self.sqrt = lambda x: self.power(x, Fraction(1, 2))
        self.sin, self.cos = self._wave(sympy.sin), self._wave(sympy.cos)
        self.erfc = self._erfc
        self.log_gamma = lambda x: self._smooth(SYMBOLIC.log_gamma, x)

    def collect(self, terms: Iterable[ScaleTerm], errors: Iterable[Scale | None]) -> Germ:
        """Like terms are summed. Those past `depth`, or numbers of unknown sign, go in the O."""
        error = min((e for e in errors if e is not None), key=LARGEST_FIRST, default=None)
        kept: list[ScaleTerm] = []
        ordered = sorted(terms, key=lambda term: LARGEST_FIRST(term.scale))
        for _, group in groupby(ordered, key=lambda term: LARGEST_FIRST(term.scale)):
            coefficients, (scale, *_) = zip(*group, strict=True)
            if error is not None and compare(scale, error) >= 0:
                break
            total = self._sum(coefficients)
            if is_zero(total):
                continue
            if len(kept) == self.depth or not (total.free_symbols or sign(total)):
                return Germ(self, tuple(kept), scale)
            kept.append(ScaleTerm(total, scale))
        return Germ(self, tuple(kept), error)

    def _sum(self, coefficients: tuple[Expr, ...]) -> Expr:
        total = sympy.Add(*coefficients)
        if total.free_symbols:  # a family's formula, which is known to be short
            return total
        parts = 1 if total.is_Rational else sum(1 for _ in sympy.preorder_traversal(total))
        spent = max(next(self._work) for _ in range(len(coefficients) + parts))
        heights = (max(abs(r.p), r.q).bit_length() for r in total.atoms(sympy.Rational))
        if spent > _WORK or parts > _COEFFICIENT_PARTS or max(heights, default=0) > 10_000:
            raise NoExpansion("its expansion is too long")
        return total if total.is_Rational else sympy.expand_mul(total, deep=False)

    def _term(self, coefficient: Expr | Fraction | int, scale: Scale = ()) -> Germ:
        return self.collect([ScaleTerm(exact(coefficient), scale)], [])

    def germ(self, x: Germ | int) -> Germ:
        return x if isinstance(x, Germ) else self._term(x)

    def number(self, value: Fraction | int) -> Germ:
        return self._term(value)

    def pi(self) -> Germ:
        return self._term(sympy.pi)

    def _taylor(self, coefficient: Callable[[int], Expr], small: Germ) -> Germ:
        """The sum of coefficient(k) small^k, for a germ that tends to 0."""
        total, raised = self._term(coefficient(0)), small
        for k in range(1, self.depth + 1):
            if raised.size is None:
                return total
            total, raised = total + raised * self._term(coefficient(k)), raised * small
        return self.collect(total.terms, [total.error, raised.size])

    def _factored(self, x: Germ) -> tuple[Expr, Scale, Germ]:
        """c, s and e with x = c s (1 + e)."""
        c, scale = x.leading
        return c, scale, x.rest * self._term(1 / c, product((), scale, -1))

    def _split(self, x: Germ) -> tuple[list[ScaleTerm], Expr, Germ]:
        """The terms that grow, the constant, and the part that tends to 0."""
        if x.error is not None and compare(x.error) <= 0:
            raise _Cancelled("it oscillates, or holds a function that grows too fast")
        large = [term for term in x.terms if compare(term.scale) < 0]
        small = tuple(term for term in x.terms if compare(term.scale) > 0)
        constant = sympy.Add(*(c for c, scale in x.terms if not scale))
        return large, constant, Germ(self, small, x.error)

    def power(self, x: Germ, exponent: Fraction | int) -> Germ:
        e = exact(exponent)
        if e == 0:
            return self._term(1)
        if not x.terms and e > 0:
            return Germ(self, (), x.error and product((), x.error, e))
        if e.is_Integer and 0 < e <= self.depth:  # a polynomial stays exact
            return x * self.power(x, int(e) - 1)
        c, scale, small = self._factored(x)
        if not e.is_Integer and sign(c) != 1:
            raise NoExpansion("it takes a root of a negative number")
        rest = self._taylor(lambda k: sympy.ff(e, k) / sympy.factorial(k), small)
        size = power(c, e).replace(sympy.Abs, lambda u: certain_sign(u) * u)
        return self._term(size, product((), scale, e)) * rest

    def _log(self, x: Germ) -> Germ:
        c, scale, small = self._factored(x)
        if sign(c) != 1 or LOG_LOG in dict(scale):
            raise NoExpansion("it takes the logarithm of a negative number, or of log |log y|")
        terms = [
            ScaleTerm(-k, ((LOG, -p),) if p != LOG else ((LOG_LOG, LOG_LOG),)) for p, k in scale
        ]
        rest = self._taylor(lambda k: sympy.Rational(-((-1) ** k), k) if k else sympy.log(c), small)
        return self.collect(terms, []) + rest

    def _exp(self, x: Germ) -> Germ:
        if x.terms and _outgrows_logs(x.terms[0].scale) and sign(x.terms[0].coefficient) == -1:
            return Germ(self, (), _FLAT)
        large, constant, small = self._split(x)
        scale: Scale = ()
        for c, growth in large:
            if len(growth) == 1 and growth[0][0] == LOG:  # exp(c L^p)
                scale = product(scale, ((-growth[0][1], -c),))
            elif growth == ((LOG_LOG, LOG_LOG),):  # exp(c log L)
                scale = product(scale, ((LOG, -c),))
            else:
                raise NoExpansion("it holds an exponential that is not exp(c |log y|^p)")
        rest = self._taylor(lambda k: 1 / sympy.factorial(k), small)
        return self._term(SYMBOLIC.exp(constant), scale) * rest

    def _smooth(self, f: Function[Expr], x: Germ) -> Germ:
        large, constant, small = self._split(x)
        if large:
            raise NoExpansion("it holds a special function of an unbounded argument")
        derivatives = [f(U)]

        def coefficient(k: int) -> Expr:
            if k:
                derivatives.append(sympy.factor(derivatives[-1].diff(U) / k))
            return substitute(derivatives[k], {U: constant})

        return self._taylor(coefficient, small)

    def _is_large(self, x: Germ) -> bool:
        return x.size is not None and compare(x.size) < 0

    def _wave(self, f: Function[Expr]) -> Function[Germ]:
        return lambda x: Germ(self, (), ()) if self._is_large(x) else self._smooth(f, x)

    def _atan(self, x: Germ) -> Germ:
        if not self._is_large(x):
            return self._smooth(sympy.atan, x)
        return self._term(certain_sign(x.leading.coefficient) * sympy.pi / 2) - self._atan(1 / x)

    def _erfc(self, x: Germ) -> Germ:
        if not self._is_large(x):
            return self._smooth(SYMBOLIC.erfc, x)
        if self.is_negative(x):
            return 2 - self._erfc(-x)
        rest = self._taylor(lambda k: sympy.rf(sympy.S.Half, k), -1 / (x * x))
        return self._exp(-x * x) / (x * self._term(sympy.sqrt(sympy.pi))) * rest

    def gamma_tail(self, shape: Fraction, x: Germ) -> Germ:
        return self._smooth(lambda u: SYMBOLIC.gamma_tail(shape, u), x)

    def beta_cdf(self, a: Fraction, b: Fraction, x: Germ) -> Germ:
        return self._smooth(lambda u: SYMBOLIC.beta_cdf(a, b, u), x)

    def cosh_tail(self, alpha: Fraction, u: Germ) -> Germ:
        return self._smooth(lambda v: SYMBOLIC.cosh_tail(alpha, v), u)

    def inverse(
        self, formula: Formula, low: Fraction | None, high: Fraction | None
    ) -> Function[Germ]:
        raise NoExpansion("it holds an implicit function")

    def branch(self, x: Germ, negative: Function[Germ], positive: Function[Germ]) -> Germ:
        return negative(x) if x.size is not None and self.is_negative(x) else positive(x)

    def is_negative(self, x: Germ) -> bool:
        return certain_sign(x.leading.coefficient) == -1


def _outgrows_logs(scale: Scale) -> bool:
    return bool(scale and scale[0][0] > 0 and compare(scale) < 0)


def expanded(formula: Formula) -> Germ:
    """The formula as x falls to 0, with enough terms to have a leading one unless it is 0."""
    work = count()
    for depth in _DEPTHS:
        ops = Germs(depth, work)
        try:
            germ: Germ = formula(ops)(ops.x)
            if germ.size is None or germ.leading:
                return germ
        except _Cancelled as reason:
            failure = reason
        except NotReal as reason:
            raise NoExpansion(str(reason)) from None
    raise failure


def leading_term(formula: Formula) -> ScaleTerm | None:
    """The leading term of the formula as x falls to 0, or None if it is 0 there.

    >>> leading_term(lambda ops: lambda x: x - ops.sin(x))
    ScaleTerm(coefficient=1/6, scale=((1, 3),))
    """
    germ = expanded(formula)
    return germ.leading if germ.terms else None
