"""An arithmetic of functions of s on [-1, 1], each enclosed as offset + exp(P(s)) Q(s).

P and Q are Taylor models. Keeping the exponent apart lets a function vary by hundreds of orders of
magnitude, and lets those orders cancel exactly in a product or a logarithm.

>>> from numeric.core.arithmetic import working_precision
>>> with working_precision(80) as balls:
...     ops = TaylorArithmetic(balls, 12, 60)
...     x = ops.of(arb_poly([2000, 500]))
...     (ops.log(1 + ops.exp(x)) - x).bound() < 1e-20
True
"""

from collections.abc import Callable
from fractions import Fraction
from typing import TypeAlias

from flint import arb, arb_poly

from numeric.calculus import chebyshev, taylor
from numeric.calculus.forms.cell import Elementary
from numeric.calculus.taylor import norm, with_error
from numeric.core.arithmetic import Balls, Function
from numeric.core.arithmetic.base import integer_power

_Term: TypeAlias = tuple[arb_poly | None, arb_poly]  # P, unless it is 0, and Q
_ZERO, _ONE = arb(0), arb_poly([1])
_SMALL = 2.0**-5  # below which a function near 0 is summed as a series, to keep its exponent


class Enclosed:
    """A constant has no `term`. Where a function may be undefined, its model is not finite."""

    __slots__ = ("length", "offset", "term")

    def __init__(self, length: int, term: _Term | None, offset: arb = _ZERO) -> None:
        self.length, self.term, self.offset = length, term, offset

    def parts(self) -> _Term:
        """The function as one term."""
        if self.term and self.offset.is_zero():
            return self.term
        constant = None, arb_poly([self.offset])
        return self._sum(self.term, constant) if self.term else constant

    def small_term(self, scale: arb | None = None) -> "Enclosed | None":
        """The term alone, if it is small beside the offset, or beside `scale`.

        Operations keep such a term apart, so that it has all its digits when the offset cancels.
        """
        if self.term is None or self.term[0] is None or (scale is None and self.offset.is_zero()):
            return None
        term = Enclosed(self.length, self.term)
        return (
            term if term.height() < abs(self.offset if scale is None else scale) * _SMALL else None
        )

    def folded(self) -> "Enclosed":
        return Enclosed(self.length, self.parts())

    def model(self) -> arb_poly:
        """The function as a plain Taylor model."""
        return self._plain(*self.term) + self.offset if self.term else arb_poly([self.offset])

    def bound(self) -> arb:
        return chebyshev.bound(self.model())

    def height(self) -> arb:
        """A quick bound."""
        exponent, factor = self.parts()
        return norm(factor) * (1 if exponent is None else taylor.most(exponent).exp())

    def _plain(self, exponent: arb_poly | None, factor: arb_poly) -> arb_poly:
        if exponent is None:
            return factor
        return taylor.product(taylor.exp(exponent, self.length), factor, self.length)

    def _sum(self, first: _Term, second: _Term) -> _Term:
        """It takes the exponent of the larger."""
        if first[0] is None and second[0] is None:
            return None, first[1] + second[1]
        (p, small), (q, large) = sorted((first, second), key=_size)
        return q, large + self._plain(_added(p, None if q is None else -q), small)

    def __add__(self, other: "Enclosed | arb | int", /) -> "Enclosed":
        if not isinstance(other, Enclosed):
            return Enclosed(self.length, self.term, self.offset + other)
        term = self._sum(self.term, other.term) if self.term and other.term else None
        return Enclosed(self.length, term or self.term or other.term, self.offset + other.offset)

    def __mul__(self, other: "Enclosed | arb | int", /) -> "Enclosed":
        if not isinstance(other, Enclosed):
            term = self.term and (self.term[0], self.term[1] * other)
            return Enclosed(self.length, term, self.offset * other)
        if not (self.term and other.term):
            return self * other.offset if self.term else other * self.offset
        if not self.offset.is_zero() and (theirs := other.small_term()) and self.small_term():
            return self * other.offset + theirs * self.folded()
        (p, first), (q, second) = self.parts(), other.parts()
        return Enclosed(self.length, (_added(p, q), taylor.product(first, second, self.length)))

    def __rtruediv__(self, other: arb | int, /) -> "Enclosed":
        if not self.term:
            return Enclosed(self.length, None, other / self.offset)
        if term := self.small_term():
            return (1 - term / self.folded()) * (other / self.offset)
        exponent, factor = self.parts()
        inverse = taylor.inverse(factor, self.length) * other
        return Enclosed(self.length, (None if exponent is None else -exponent, inverse))

    def __neg__(self) -> "Enclosed":
        return self * -1

    def __sub__(self, other: "Enclosed | arb | int", /) -> "Enclosed":
        return self + -other

    def __rsub__(self, other: arb | int, /) -> "Enclosed":
        return -self + other

    def __truediv__(self, other: "Enclosed | arb | int", /) -> "Enclosed":
        return self * (arb(1) / other if isinstance(other, arb | int) else 1 / other)

    __radd__, __rmul__ = __add__, __mul__


def _added(p: arb_poly | None, q: arb_poly | None) -> arb_poly | None:
    return q if p is None else p if q is None else p + q


def _size(term: _Term) -> arb:
    exponent, factor = term
    return (norm(factor) * (1 if exponent is None else exponent[0].mid().exp())).mid()


class TaylorArithmetic(Elementary[Enclosed]):
    """Models of `length` terms, whose inner series are summed to `bits` bits.

    `log_gamma` and `cosh_tail` take constants only.
    """

    def __init__(self, balls: Balls, length: int, bits: int) -> None:
        self.balls, self.length, self.negligible = balls, length, arb(2) ** -bits
        self.exp = self._extended(balls.exp, self._exp)
        self.expm1 = self._extended(balls.expm1, self._expm1)
        self.log = self._extended(balls.log, self._log)
        self.log1p = self._extended(balls.log1p, self._log1p)
        self.sqrt = lambda x: self.power(x, Fraction(1, 2))
        self.sin = self._extended(balls.sin, lambda x: self._wave(x, 0))
        self.cos = self._extended(balls.cos, lambda x: self._wave(x, 1))
        self.atan = self._primitive(balls.atan, lambda x: 1 / (1 + x * x))
        self.erfc = self._primitive(balls.erfc, lambda x: -2 * self.exp(-x * x) / arb.pi().sqrt())
        self.log_gamma = self._extended(balls.log_gamma)

    def of(self, model: arb_poly) -> Enclosed:
        return Enclosed(self.length, (None, model))

    def constant(self, x: arb) -> Enclosed:
        return Enclosed(self.length, None, x)

    def _extended(
        self, on_balls: Function[arb], on_models: Function[Enclosed] | None = None
    ) -> Function[Enclosed]:
        def at(x: Enclosed) -> Enclosed:
            if not x.term:
                return self.constant(on_balls(x.offset))
            return on_models(x) if on_models else self.constant(arb.nan())

        return at

    def _primitive(self, on_balls: Function[arb], slope: Function[Enclosed]) -> Function[Enclosed]:
        """A function from its derivative: integrated along the middle of a model, and across it."""

        def at(x: Enclosed) -> Enclosed:
            middle = taylor.midpoints(model := x.model())
            rate = slope(self.of(model)).model()
            rise = taylor.product(rate, middle.derivative(), self.length - 1).integral()
            across = norm(rate) * norm(model - middle)
            return self.of(with_error(rise + on_balls(middle[0]), across))

        return self._extended(on_balls, at)

    def _exp(self, x: Enclosed) -> Enclosed:
        if term := x.small_term(arb(1)):
            return (self._expm1(term) + 1) * x.offset.exp()
        return Enclosed(self.length, (x.model(), _ONE))

    def _log(self, x: Enclosed) -> Enclosed:
        if (term := x.small_term()) and (log := self._log1p_series(term / x.offset)):
            return log + x.offset.log()
        exponent, factor = x.parts()
        log = self._primitive(arb.log, lambda q: 1 / q)(self.of(factor))
        return log if exponent is None else log + self.of(exponent)

    def _expm1(self, x: Enclosed) -> Enclosed:
        return self._near_zero(x, lambda k: 1 / arb.fac_ui(k + 1)) or self.exp(x) - 1

    def _log1p(self, x: Enclosed) -> Enclosed:
        return self._log1p_series(x) or self.log(1 + x)

    def _log1p_series(self, x: Enclosed) -> Enclosed | None:
        return self._near_zero(x, lambda k: arb((-1) ** k) / (k + 1))

    def _near_zero(self, x: Enclosed, coefficient: Callable[[int], arb]) -> Enclosed | None:
        """x times a power series whose coefficients are at most 1, if x is small."""
        if not (size := x.height()) < _SMALL:
            return None
        terms, power = 1, size
        while power > self.negligible:
            terms, power = terms + 1, power * size
        total = taylor.composed(list(map(coefficient, range(terms))), x.model(), self.length)
        return x * self.of(with_error(total, power / (1 - size)))

    def _wave(self, x: Enclosed, quarters: int) -> Enclosed:
        """sin(x + quarters pi / 2), by Taylor's formula about the middle."""
        centre = (model := x.model())[0].mid()
        sine, cosine = centre.sin_cos()
        derivatives, model = (sine, cosine, -sine, -cosine), model - centre
        terms = [derivatives[(k + quarters) % 4] / arb.fac_ui(k) for k in range(self.length)]
        total = taylor.composed(terms, model, self.length)
        return self.of(with_error(total, norm(model) ** self.length / arb.fac_ui(self.length)))

    def number(self, exact: Fraction | int) -> Enclosed:
        return self.constant(self.balls.number(exact))

    def pi(self) -> Enclosed:
        return self.constant(arb.pi())

    def power(self, x: Enclosed, exponent: Fraction | int) -> Enclosed:
        if exponent.denominator == 1:
            return integer_power(x, exponent.numerator)
        raised = self._extended(
            lambda u: self.balls.power(u, exponent),
            lambda u: self.exp(self.log(u) * self.number(exponent)),
        )
        return raised(x)

    def cosh_tail(self, alpha: Fraction, u: Enclosed) -> Enclosed:
        return self._extended(lambda x: self.balls.cosh_tail(alpha, x))(u)

    def _sign(self, x: Enclosed) -> int:
        """0 if it is in doubt. A function that has a reciprocal keeps its sign at s = 0."""
        _, factor = x.parts()
        if not taylor.inverse(factor, self.length)[0].is_finite():
            return 0
        return (factor[0] > 0) - (factor[0] < 0)

    def branch(
        self, x: Enclosed, negative: Function[Enclosed], positive: Function[Enclosed]
    ) -> Enclosed:
        sign = self._sign(x)
        return (positive if sign > 0 else negative)(x) if sign else self.constant(arb.nan())

    def is_negative(self, x: Enclosed) -> bool:
        return self._sign(x) < 0

    def is_finite(self, x: Enclosed) -> bool:
        return x.height().is_finite()
