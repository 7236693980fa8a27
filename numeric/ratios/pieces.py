"""log(p/q) on the common support, cut into pieces on which it is monotone or constant.

>>> from numeric.arithmetic import working_precision
>>> from numeric.families.notation import parse_distribution
>>> p, q = map(parse_distribution, ["normal(0,1)", "normal(0,2)"])
>>> with working_precision(53) as balls:
...     rising, falling = pieces(balls, p, q)
...     rising.end.ratio, falling.crossing(balls.number(0)).str(6, radius=False)
(2, '1.35956')
"""

from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property

from flint import fmpq

from numeric.arithmetic import Arithmetic, Function, Number, Pointwise, to_fmpq
from numeric.errors import NotRational, Undecided
from numeric.families.base import Continuous
from numeric.forms.cell import Cell
from numeric.forms.form import Form
from numeric.forms.signs import Point, Root
from numeric.ratios.crossings import crossing_function, rational_crossing
from numeric.ratios.layout import End, Stretch, layout

Interval = tuple[Number | None, Number | None]  # None is infinite


@dataclass(frozen=True)
class Limit:
    """What p/q tends to at one end of a piece."""

    infinite: int  # -1 if the ratio tends to 0, 1 if to infinity, and otherwise 0
    log: Number | None = None  # of the ratio; None if that is infinite, and on Rationals
    ratio: fmpq | None = None  # where it is known to be rational, 0 included
    exact_log: Form | None = None  # hashable; equal forms are equal numbers


class Piece:
    """An interval on which p/q rises strictly (`direction` 1), falls (-1) or is constant (0).

    `low` and `high` are numbers of the arithmetic, or None if infinite; `start` and `end` are the
    limits there. `stretch.low` and `stretch.high` name the same ends exactly, and are hashable.
    A constant piece has infinite limits only in a gap, where one density is 0 throughout.
    """

    def __init__(self, ops: Arithmetic, stretch: Stretch) -> None:
        self.ops, self.stretch, self.direction = ops, stretch, stretch.direction
        self.low, self.high = (self._place(point) for point in (stretch.low, stretch.high))
        self.start = self._limit(stretch.start, self.low)
        self.end = self._limit(stretch.end, self.high)

    @cached_property
    def crossing(self) -> Function:
        """level -> the x with log(p/q) = level, for a level strictly between the two limits.

        It needs balls or mpmath, and may raise `Undecided`.
        """
        assert isinstance(self.ops, Pointwise)
        return crossing_function(self.ops, self.stretch, self.low, self.high)

    def crossing_of_ratio(self, ratio: Number) -> Number:
        """The x with p/q = ratio, in any arithmetic. Rationals may raise `NotRational`."""
        if isinstance(self.ops, Pointwise):
            return self.crossing(self.ops.log(ratio))
        return rational_crossing(self.stretch, ratio)

    @cached_property
    def slope(self) -> Function:
        """The derivative of log(p/q)."""
        return self.stretch.log_ratio.derivative().function(self.ops)

    def above(self, level: Number) -> Interval | None:
        """The part on which log(p/q) > level, for any level; None if there is none.

        A ball that overlaps a limit gives an end that covers both cases. That is `Undecided` on
        a constant piece, where `start.ratio` may settle it, and at an infinite end.
        """
        least, most = (self.start, self.end) if self.direction >= 0 else (self.end, self.start)
        if most.infinite < 0 or (not most.infinite and level >= most.log):
            return None
        if least.infinite > 0 or (not least.infinite and level < least.log):
            return self.low, self.high
        if not self.direction:
            raise Undecided("a constant likelihood ratio ties with its threshold")
        x = self._cover(level, least, most)
        return (x, self.high) if self.direction > 0 else (self.low, x)

    def _cover(self, level: Number, least: Limit, most: Limit) -> Number:
        ops = self.ops
        assert isinstance(ops, Pointwise)
        bottom, top = (self.low, self.high)[:: self.direction]
        for limit, point, inward in (least, bottom, 1), (most, top, -1):
            if limit.infinite or inward * (level - limit.log) > 0:
                continue
            if point is None:
                raise Undecided("a threshold cannot be told from the limit of the ratio")
            if not ops.rigorous:
                return point
            rounding = (1 + abs(level)) / (1 << max(ops.bits - 16, 0))
            inner = ops.mid(level + 4 * inward * (ops.rad(level) + ops.rad(limit.log) + rounding))
            if not ((least.infinite or inner > least.log) and (most.infinite or inner < most.log)):
                raise Undecided("a threshold is wider than the range of the ratio")
            return ops.hull(point, self.crossing(inner))
        return self.crossing(level)

    def _place(self, point: Point) -> Number | None:
        if isinstance(point, Root):
            if not isinstance(self.ops, Pointwise):
                raise NotRational("the likelihood ratio turns at an irrational point")
            return point.locate(self.ops)
        return None if point is None else self.ops.number(point)

    def _limit(self, end: End, place: Number) -> Limit:
        ops = self.ops
        if isinstance(end, int):
            return Limit(end, ratio=fmpq(0) if end < 0 else None)
        if not isinstance(end, Form):
            if not isinstance(ops, Pointwise):
                raise NotRational("a limit of the likelihood ratio is not known exactly")
            return Limit(0, end(ops, place))
        ratio: Fraction | None = Cell().exp(end).rational
        exact = None if ratio is None else to_fmpq(ratio)
        if isinstance(ops, Pointwise):
            log = end.value(ops) if ratio is None else ops.log(ops.number(ratio))
            return Limit(0, log, exact, end)
        if exact is None:
            raise NotRational("a limit of the likelihood ratio is not a fraction")
        return Limit(0, None, exact, end)


def pieces(ops: Arithmetic, p: Continuous, q: Continuous) -> list[Piece]:
    """The pieces from left to right; none if the supports do not overlap. Keep the result.

    On Rationals it raises `NotRational` unless every end, and every finite limit, is a fraction.
    """
    return [Piece(ops, stretch) for stretch in layout(p, q).stretches]


def is_rigorous(p: Continuous, q: Continuous) -> bool:
    """Whether the pieces and both laws' tails are proved. If not, pass `rigorous=False` on."""
    return p.rigorous and q.rigorous and layout(p, q).rigorous
