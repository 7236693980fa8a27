"""How a form behaves at an end of its interval: its limit, and its range near that end.

The end is moved to t = infinity. There a form is expanded in the scales
exp(g) t^a (log t)^b (log log t)^c, with a remainder that is enclosed for all t from some start,
so what is concluded is proved.
"""

from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction
from functools import cmp_to_key, lru_cache, wraps
from typing import ParamSpec, TypeVar, cast, overload

from flint import arb

from numeric.calculus.forms.cell import Bound, Forms, Kink, between
from numeric.calculus.forms.constant import constant_sign
from numeric.calculus.forms.form import VARIABLE, Atom, Exact, Form, Monomial, X, exponent_of
from numeric.core.arithmetic import Balls, ball_sign, working_precision

P = ParamSpec("P")
T = TypeVar("T")

_LOG = Atom("log", X)
_LOG_LOG = Atom("log", Form.atom("log", X))
_SLOW = (VARIABLE, _LOG, _LOG_LOG)  # each outgrows every power of the next
_ONE: Monomial = frozenset()
# The order of an expansion and the logarithm of its start, cheapest first.
_ATTEMPTS = (
    *((1, bits) for bits in (2, 4, 8)),
    *((4, bits) for bits in (2, 3, 4, 6, 8, 12, 16, 24, 32, 64, 128, 512, 4096)),
)


class Unsettled(Exception):
    """The expansion does not decide, at least from this start."""


@dataclass(frozen=True, eq=False)
class _Range:
    ball: arb


@dataclass(frozen=True)
class Approach:
    """x = `path`(t) runs from the middle of an interval at t = 1 to one end as t grows."""

    origin: Fraction
    step: Fraction
    finite: bool

    @staticmethod
    def both(low: Bound, high: Bound) -> tuple["Approach", "Approach"]:
        middle = between(low, high)
        left, right = (
            Approach(middle - side, Fraction(side), False)
            if end is None
            else Approach(end, middle - end, True)
            for end, side in ((low, -1), (high, 1))
        )
        return left, right

    @property
    def standard(self) -> "Approach":
        """The same end, by a path that other intervals share."""
        step = Fraction(1 if self.step > 0 else -1)
        return Approach(self.origin if self.finite else Fraction(0), step, self.finite)

    @overload
    def at(self, t: Form) -> Form: ...
    @overload
    def at(self, t: Exact) -> Fraction: ...
    def at(self, t: Form | Exact) -> Form | Fraction:
        return self.origin + (self.step / t if self.finite else self.step * t)

    def settle(self, balls: Balls, form: Form, ask: Callable[["Tail", Form], T]) -> T | None:
        """What `ask` makes of the expansion, from the first start at which it can tell."""
        for order, start_bits in _ATTEMPTS:
            tail = _tail(-(-balls.bits // 64) * 64, 1 << start_bits, order)
            try:
                with working_precision(tail.balls.bits):
                    return ask(tail, form.function(tail)(self.at(X)))
            except (Unsettled, ZeroDivisionError, Kink):
                continue
        return None

    def range(self, balls: Balls, form: Form, start: int) -> arb:
        """A ball that holds the form for every t from `start` on; it may not be finite."""
        tail = _tail(balls.bits, start, 4)
        with suppress(Unsettled, ZeroDivisionError, Kink):
            return tail.range(form.function(tail)(self.at(X)))
        return arb.nan()


def _remembered(method: Callable[P, T]) -> Callable[P, T]:
    """A law's terms recur in its ratio to every other law. Failures are remembered too."""

    @lru_cache(maxsize=1 << 13)
    def attempt(*args: P.args, **kwargs: P.kwargs) -> T | None:
        with suppress(Unsettled):
            return method(*args, **kwargs)
        return None

    @wraps(method)
    def recalled(*args: P.args, **kwargs: P.kwargs) -> T:
        if (result := cast(Callable[P, T | None], attempt)(*args, **kwargs)) is None:
            raise Unsettled
        return result

    return recalled


class Tail(Forms):
    """Expansions that hold for every t >= `start` >= 4. Use it through `Form.function`."""

    def __init__(self, balls: Balls, start: int, order: int) -> None:
        super().__init__(Fraction(start), None)
        self.order = order
        self.balls, self.start, self._exact = balls, start, Forms(Fraction(1), None)
        self._peaks: dict[Monomial, arb] = {}

    def limit(self, u: Form) -> Form | int:
        """A constant, or 1 or -1 for an infinite limit."""
        if not u or (size := _compare((lead := _groups(u)[0])[0], _ONE)) < 0:
            return Form()
        if size == 0 and lead[1].is_constant:
            return lead[1]
        if size > 0 and (sign := self._coefficient_sign(lead[1])):
            return sign
        raise Unsettled

    def enclose(self, u: Form) -> tuple[Monomial, arb]:
        """The leading scale, and a ball that holds u over that scale."""
        (scale, first), *others = _groups(u) or [(_ONE, u)]
        ball = first.value(self.balls)
        for smaller, coefficient in others:
            ball += coefficient.value(self.balls) * self._span(_over(smaller, scale))
        return scale, ball

    def range(self, u: Form) -> arb:
        """A ball that holds u, which must stay bounded."""
        scale, ball = self.enclose(u)
        if _compare(scale, _ONE) > 0:
            raise Unsettled
        return ball * self._span(scale)

    def sign(self, u: Form) -> int:
        if u and not (sign := ball_sign(self.enclose(u)[1])):
            raise Unsettled
        return sign if u else 0

    def _coefficient_sign(self, c: Form) -> int | None:
        return constant_sign(c) if c.is_constant else ball_sign(c.value(self.balls))

    def _span(self, scale: Monomial) -> arb:
        """The range of a scale that does not grow, once it is shown to fall from the start."""
        if not scale:
            return arb(1)
        if scale not in self._peaks:
            form = Form([(scale, 1)])
            if self.sign(form.derivative() / form) > 0:
                raise Unsettled
            self._peaks[scale] = arb(0).union(form.function(self.balls)(arb(self.start)))
        return self._peaks[scale]

    def _bounded(self, ball: arb, scale: Monomial = _ONE) -> Form:
        if not ball.is_finite():
            raise Unsettled
        return Form.atom("bounded", _Range(ball)) * Form([(scale, 1)])

    def _taylor(self, f: Form, centre: Form, small: Form) -> Form:
        """f(centre + small), with Lagrange's remainder."""
        if not centre.is_constant:
            return self._bounded(f.function(self.balls)(self.range(centre + small)))
        if not small:
            return f.function(self._exact)(centre)
        groups = _groups(small)
        if len(groups) > self.order:
            scale, ball = self.enclose(_joined(groups[self.order :]))
            small = _joined(groups[: self.order]) + self._bounded(ball, scale)
        total, power = Form(), Form.of(1)
        for k in range(1, self.order + 1):
            total += f.function(self._exact)(centre) * power
            f, power = f.derivative() / k, power * small if k < self.order else power
        scale, ball = self.enclose(small)
        reach = centre.value(self.balls) + arb(0).union(self.range(small))
        remainder = f.function(self.balls)(reach) * self.balls.power(ball, self.order)
        return total + self._bounded(remainder, frozenset((a, e * self.order) for a, e in scale))

    def _factored(self, u: Form, f: Form) -> tuple[Form, Form]:
        """u as scale * c * (1 + small): the scale times c, and f(1 + small)."""
        self.sign(u)
        (scale, first), *others = _groups(u)
        if not first.is_constant:
            return Form([(scale, 1)]), self._bounded(f.function(self.balls)(self.enclose(u)[1]))
        lead = Form([(scale, 1)]) * first
        small = _joined(others) * Form([(_over(_ONE, scale), 1)]) / first
        return lead, self._taylor(f, Form.of(1), small)

    @_remembered
    def power(self, x: Form, exponent: Fraction | int) -> Form:
        if x.is_constant or (exponent.denominator == 1 and 0 <= exponent * len(x.terms) <= 12):
            return self._exact.power(x, exponent)
        lead, rest = self._factored(x, Form.product({VARIABLE: exponent}))
        ((scale, c),) = _groups(lead)
        raised = Form.product({atom: e * exponent for atom, e in scale})
        return raised * self._exact.power(c, exponent) * rest

    @_remembered
    def _log(self, u: Form) -> Form:
        if u.is_constant:
            return self._exact._log(u)
        lead, rest = self._factored(u, Form.atom("log", X))
        ((scale, c),) = _groups(lead)
        if _LOG_LOG in dict(scale):
            raise Unsettled  # its logarithm is not among the scales
        return self._exact._log(Form([(scale, 1)])) + self._exact._log(c) + rest

    @_remembered
    def _exp(self, u: Form) -> Form:
        large, centre, small = _by_size(u)
        for index, (scale, c) in enumerate(groups := _groups(large)):
            excess = _compare(scale, frozenset({(_LOG, 1)}))
            if not c.is_constant or excess < 0 or (excess == 0 and c.rational is None):
                # The rest has no place among the scales, so it is only bounded from above.
                known = _joined(groups[:index])
                scale = scale if excess > 0 else frozenset({(_LOG, 1)})
                most = self.range((u - known) / Form([(scale, 1)])).upper()
                if not (1 < abs(most) * 2**900 < 2**1800):
                    raise Unsettled
                rate = Fraction(f"{float(most + abs(most) / 64):.2e}")  # short, and above it
                bound = self._exact._exp(known + Form([(scale, rate)]))
                return bound * self._bounded(arb(0.5, 0.5))
        if centre.is_constant:
            large, centre = large + centre, Form()
        return self._exact._exp(large) * self._taylor(Form.atom("exp", X), centre, small)

    def apply(self, head: str, u: Form) -> Form:
        large, centre, small = _by_size(u)
        if not large:
            return self._taylor(Form.atom(head, X), centre, small)
        if head in ("sin", "cos"):
            return self._bounded(arb(0, 1))
        sign, inverse = self.sign(u), Form.of(self.power(u, -1))
        if head == "atan":
            return Form.atom("pi") * Fraction(sign, 2) - self.apply(head, inverse)
        # For u > 0, erfc(u) u sqrt(pi) exp(u^2) is within 1 / (2 u^2) of 1.
        series = inverse + self._bounded(arb(0, 0.5)) * inverse * inverse * inverse
        return (1 - sign) + self._exp(-u * u) * Form.atom("pi", None, Fraction(-1, 2)) * series


@lru_cache(maxsize=256)
def _tail(bits: int, start: int, order: int) -> Tail:
    return Tail(Balls(bits), start, order)


def _over(first: Monomial, second: Monomial) -> Monomial:
    (ratio,) = (Form([(first, 1)]) / Form([(second, 1)])).terms
    return ratio


def _compare(first: Monomial, second: Monomial) -> int:
    """Which of two scales grows faster. Every exponent in them outgrows log t."""
    if first == second:
        return 0
    ratio = _over(first, second)
    if exponent := exponent_of(ratio):
        if not (sign := constant_sign(_groups(exponent)[0][1])):
            raise Unsettled
        return sign
    powers = dict(ratio)
    return 1 if [powers.get(atom, 0) for atom in _SLOW] > [0, 0, 0] else -1


def _groups(u: Form) -> list[tuple[Monomial, Form]]:
    """The scales in u from the largest down, each with its coefficient."""
    groups: dict[Monomial, Form] = {}
    for monomial, c in u.terms.items():
        scale = frozenset((a, e) for a, e in monomial if not (a.is_constant or a.head == "bounded"))
        if any(atom not in _SLOW and atom.head != "exp" for atom, _ in scale):
            raise Unsettled
        groups[scale] = groups.get(scale, Form()) + Form([(monomial - scale, c)])
    return [(s, groups[s]) for s in sorted(groups, key=cmp_to_key(_compare), reverse=True)]


def _joined(groups: list[tuple[Monomial, Form]]) -> Form:
    return sum((Form([(scale, 1)]) * c for scale, c in groups), Form())


def _by_size(u: Form) -> Iterator[Form]:
    """The parts of u that grow, that stay level, and that vanish."""
    groups = _groups(u)
    for size in 1, 0, -1:
        yield _joined([group for group in groups if _compare(group[0], _ONE) == size])
