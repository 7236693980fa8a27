"""The monotone stretches of log(p/q), found exactly and once, whatever the precision.

Only a ratio that oscillates without end depends on the precision: it is followed until what is
left of one law is negligible, and the results are estimates.
"""

from dataclasses import dataclass, replace
from fractions import Fraction
from functools import lru_cache, partial
from itertools import pairwise
from typing import Protocol, TypeAlias

from numeric.calculus.forms.cell import Bound, Forms, over_cells
from numeric.calculus.forms.form import Form, X
from numeric.calculus.forms.signs import Oscillating, Point, Root, inner_ends, sign_changes
from numeric.calculus.forms.tails import Approach, Tail
from numeric.core import limits
from numeric.core.arithmetic import Balls, Pointwise, R, working_precision
from numeric.core.errors import InputError, Undecided
from numeric.families.base import Continuous

_FIRST_DEPTH = 64


class Computed(Protocol):
    def __call__(self, ops: Pointwise[R], place: R | None, /) -> R: ...


# A limit of log(p/q): exact, or 1 or -1 if infinite, or computed from the arithmetic and the place.
End: TypeAlias = Form | int | Computed


@dataclass(frozen=True)
class Stretch:
    p: Continuous
    q: Continuous
    log_ratio: Form
    low: Point
    high: Point
    direction: int
    start: End
    end: End
    rigorous: bool = True
    neglected: bool = False  # an oscillating tail, in which the lighter law is taken to be 0

    @property
    def cell(self) -> Forms:
        return Forms(*inner_ends(self.low, self.high))

    def inverted(self) -> "Stretch":
        """That of log(q/p)."""
        start, end = _negated(self.start), _negated(self.end)
        turned = replace(self, direction=-self.direction, start=start, end=end)
        return replace(turned, p=self.q, q=self.p, log_ratio=-self.log_ratio)


def _negated(end: End) -> End:
    return -end if isinstance(end, Form | int) else lambda ops, place: -end(ops, place)


@dataclass(frozen=True)
class Layout:
    stretches: tuple[Stretch, ...]
    bits: int  # enough to tell the pair's features apart

    @property
    def rigorous(self) -> bool:
        return all(stretch.rigorous for stretch in self.stretches)


def layout(p: Continuous, q: Continuous, bits: int = 0) -> Layout:
    """A probability below 2^-bits may be neglected, if the ratio oscillates."""
    first = _layout(p, q, _FIRST_DEPTH)
    oscillates = any(stretch.neglected for stretch in first.stretches)
    return _layout(p, q, bits) if oscillates and bits > _FIRST_DEPTH else first


@lru_cache(maxsize=1 << 14)
def _layout(p: Continuous, q: Continuous, depth: int) -> Layout:
    if str(p) > str(q):
        mirror = _layout(q, p, depth)
        return Layout(tuple(stretch.inverted() for stretch in mirror.stretches), mirror.bits)
    (p_low, p_high), (q_low, q_high) = p.support, q.support
    low = max((end for end in (p_low, q_low) if end is not None), default=None)
    high = min((end for end in (p_high, q_high) if end is not None), default=None)
    bits = 192 + 4 * min(len(f"{p}{q}"), 2000)
    if low is not None and high is not None and low >= high:
        return Layout((), bits)
    with working_precision(bits) as balls:
        try:
            cells = over_cells(partial(_stretches, balls, p, q, depth), low, high)
        except Undecided:
            pair = f"{str(p)[:40]} and {str(q)[:40]}"
            raise InputError(f"the likelihood ratio of {pair} is too fine to resolve") from None
    return Layout(tuple(stretch for cell in cells for stretch in cell), bits)


@lru_cache(maxsize=1 << 10)
def _log_density(law: Continuous, low: Bound, high: Bound) -> Form | None:
    """None in a gap of the support."""
    try:
        form: Form = law.log_density(Forms(low, high))(X)
    except ZeroDivisionError:
        return None
    return form


def _stretches(
    balls: Balls, p: Continuous, q: Continuous, depth: int, cell: Forms
) -> list[Stretch]:
    top, bottom = (_log_density(law, cell.low, cell.high) for law in (p, q))
    if top is None or bottom is None:
        size = (bottom is None) - (top is None)
        return [Stretch(p, q, Form(), cell.low, cell.high, 0, size, size)] if size else []
    form = top - bottom
    try:
        found = sign_changes(balls, form.derivative(), cell)
    except Oscillating as oscillating:
        rest = _neglected(p, q, form, cell, oscillating.end, depth)
        ends = (rest.cell.high, cell.high) if rest.low == cell.low else (cell.low, rest.cell.low)
        cells = over_cells(partial(_stretches, balls, p, q, depth), *ends)
        kept = [stretch for part in cells for stretch in part]
        return [rest, *kept] if rest.low == cell.low else [*kept, rest]
    stretches = []
    for (low, high), direction in zip(pairwise(found.points), found.signs, strict=True):
        left, right = Approach.both(*inner_ends(low, high))
        start, start_proved = _limit(balls, form, low, left, -direction, found.rigorous)
        end, end_proved = _limit(balls, form, high, right, direction, found.rigorous)
        if direction and (start == direction or end == -direction):
            raise Undecided("a turn lies too near an end")
        rigorous = found.rigorous and start_proved and end_proved
        stretches.append(Stretch(p, q, form, low, high, direction, start, end, rigorous))
    return stretches


def _neglected(
    p: Continuous, q: Continuous, form: Form, cell: Forms, end: Approach, depth: int
) -> Stretch:
    """The part of the cell towards `end` in which one law has a probability below 2^-depth."""
    upward = end.at(2) > end.at(1)
    with working_precision(_FIRST_DEPTH) as balls:
        tails = [law.sf(balls) if upward else law.cdf(balls) for law in (p, q)]
        for k in range(limits.SIGN_CHANGES):
            x = end.at(Fraction(4 + k % 4, 4) * 2 ** (k // 4))
            of_p, of_q = (tail(balls.number(x)) for tail in tails)
            if of_p.min(of_q) * (1 << depth) < 1:
                low, high = (x, cell.high) if upward else (cell.low, x)
                size = 1 if of_p > of_q else -1
                return Stretch(p, q, form, low, high, 0, size, size, rigorous=False, neglected=True)
    raise InputError("a likelihood ratio oscillates without end, in tails too heavy to neglect")


def vanishes(stretch: Stretch, bits: int) -> bool:
    """Whether p/q tends to 0 at an end of the stretch. A neglected one is sampled."""
    if not stretch.neglected:
        return -1 in (stretch.start, stretch.end)
    with working_precision(bits) as balls:
        f = stretch.log_ratio.function(balls)
        for end in Approach.both(stretch.cell.low, stretch.cell.high):
            samples = [f(balls.number(end.at(3**k))) for k in range(10, 60)]
            if all(far < near - 1 for near in samples[:10] for far in samples[-10:]):
                return True
    return False


def _limit(
    balls: Balls, form: Form, point: Point, approach: Approach, outward: int, proved: bool
) -> tuple[End, bool]:
    """The limit at one end, and whether it is proved. The form moves `outward` as it nears it."""
    if form.is_constant:
        return form, True
    if isinstance(point, Root):
        if point.is_pole or not (proved or form.function(balls)(point.locate(balls)).is_finite()):
            return outward, point.is_pole
        return (lambda ops, place: form.function(ops)(place)), True
    if (limit := approach.standard.settle(balls, form, Tail.limit)) is not None:
        return limit, True

    def near_end(ops: Pointwise[R], depth: int) -> R:
        with ops.extra_bits(4 * depth):
            return form.function(ops)(ops.number(approach.at(1 << depth)))

    if outward and not abs(near_end(balls, 128) - near_end(balls, 64)) * (1 << 10) < 1:
        return outward, False
    return (lambda ops, _: near_end(ops, 2 * ops.bits)), False
