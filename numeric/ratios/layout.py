"""The monotone stretches of log(p/q), found exactly and once, whatever the precision."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache, partial
from itertools import pairwise
from typing import TypeAlias

from numeric.arithmetic import Balls, Number, Pointwise, working_precision
from numeric.errors import InputError, Undecided
from numeric.families.base import Bound, Continuous
from numeric.forms.cell import Cell, over_cells
from numeric.forms.form import Form, X
from numeric.forms.signs import Oscillating, Point, Root, inner_ends, sign_changes
from numeric.forms.tails import Approach, Tail

# A limit of log(p/q): exact, or 1 or -1 if infinite, or computed from the arithmetic and the place.
End: TypeAlias = Form | int | Callable[[Pointwise, Number], Number]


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

    @property
    def cell(self) -> Cell:
        return Cell(*inner_ends(self.low, self.high))


@dataclass(frozen=True)
class Layout:
    stretches: tuple[Stretch, ...]
    bits: int  # enough to tell the pair's features apart

    @property
    def rigorous(self) -> bool:
        return all(stretch.rigorous for stretch in self.stretches)


@lru_cache(maxsize=1 << 14)
def layout(p: Continuous, q: Continuous) -> Layout:
    (p_low, p_high), (q_low, q_high) = p.support, q.support
    low = max((end for end in (p_low, q_low) if end is not None), default=None)
    high = min((end for end in (p_high, q_high) if end is not None), default=None)
    bits = 192 + 4 * min(len(f"{p}{q}"), 2000)
    if low is not None and high is not None and low >= high:
        return Layout((), bits)
    with working_precision(bits) as balls:
        try:
            cells = over_cells(partial(_stretches, balls, p, q), low, high)
        except Oscillating:
            cause = "oscillates without end, so the decision regions have infinitely many parts"
        except Undecided:
            cause = "has a feature that is too fine to resolve"
        else:
            return Layout(tuple(stretch for cell in cells for stretch in cell), bits)
    raise InputError(f"the likelihood ratio of {str(p)[:40]} and {str(q)[:40]} {cause}")


@lru_cache(maxsize=1 << 10)
def _log_density(law: Continuous, low: Bound, high: Bound) -> Form | None:
    """None in a gap of the support."""
    try:
        form: Form = law.log_density(Cell(low, high))(X)
    except ZeroDivisionError:
        return None
    return form


def _stretches(balls: Balls, p: Continuous, q: Continuous, cell: Cell) -> list[Stretch]:
    top, bottom = (_log_density(law, cell.low, cell.high) for law in (p, q))
    if top is None or bottom is None:
        size = (bottom is None) - (top is None)
        return [Stretch(p, q, Form(), cell.low, cell.high, 0, size, size)] if size else []
    form = top - bottom
    found = sign_changes(balls, form.derivative(), cell)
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
    if (limit := approach.settle(balls, form, Tail.limit)) is not None:
        return limit, True

    def near_end(ops: Pointwise, depth: int) -> Number:
        with ops.extra_bits(4 * depth):
            return form.function(ops)(ops.number(approach.at(1 << depth)))

    if outward and not abs(near_end(balls, 128) - near_end(balls, 64)) * (1 << 10) < 1:
        return outward, False
    return (lambda ops, _: near_end(ops, 2 * ops.bits)), False
