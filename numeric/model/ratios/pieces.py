"""log(p/q) on the common support, cut into pieces on which it is monotone or constant.

>>> from numeric.core.arithmetic import working_precision
>>> from numeric.families.notation import parse_distribution
>>> p, q = map(parse_distribution, ["normal(0,1)", "normal(0,2)"])
>>> with working_precision(53) as balls:
...     rising, falling = pieces(balls, p, q)
...     rising.end.ratio, falling.crossing(balls.number(0)).str(6, radius=False)
(2, '1.35956')
"""

# The types are covariant, so that a bare `Piece` is one of any arithmetic.
# mypy: disable-error-code="misc"
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from typing import Generic, cast

from flint import fmpq

from numeric.calculus.forms.cell import Forms
from numeric.calculus.forms.form import Form
from numeric.calculus.forms.signs import Point, Root
from numeric.core.arithmetic import Arithmetic, Function, Pointwise, R, to_fmpq
from numeric.core.arithmetic.number_types import R_co
from numeric.core.errors import NotRational
from numeric.families.base import Continuous
from numeric.model.ratios.crossings import crossing_function, rational_crossing
from numeric.model.ratios.layout import End, Stretch, layout


@dataclass(frozen=True)
class RatioLimit(Generic[R_co]):
    """What p/q tends to at one end of a piece."""

    infinite: int  # -1 if the ratio tends to 0, 1 if to infinity, and otherwise 0
    log: R_co | None = None  # of the ratio; None if that is infinite, and on Rationals
    ratio: fmpq | None = None  # where it is known to be rational, 0 included
    exact_log: Form | None = None  # hashable; equal forms are equal numbers


class Piece(Generic[R_co]):
    """An interval on which p/q rises strictly (`direction` 1), falls (-1) or is constant (0).

    `low` and `high` are numbers of the arithmetic, or None if infinite; `start` and `end` are the
    limits there. `stretch.low` and `stretch.high` name the same ends exactly, and are hashable.
    A constant piece has infinite limits only in a gap, where one density is 0 throughout.
    """

    def __init__(self, ops: Arithmetic[R_co], stretch: Stretch) -> None:
        self.ops, self.stretch, self.direction = ops, stretch, stretch.direction
        self.low, self.high = (self._place(point) for point in (stretch.low, stretch.high))
        self.start = self._limit(stretch.start, self.low)
        self.end = self._limit(stretch.end, self.high)

    @cached_property
    def crossing(self) -> Function[R_co]:
        """level -> the x with log(p/q) = level, for a level strictly between the two limits.

        It needs balls or mpmath, and may raise `Undecided`.
        """
        assert isinstance(self.ops, Pointwise)
        return crossing_function(self.ops, self.stretch, self.low, self.high)

    def crossing_of_ratio(self, ratio: R_co) -> R_co:
        """The x with p/q = ratio, in any arithmetic. Rationals may raise `NotRational`."""
        if isinstance(self.ops, Pointwise):
            return self.crossing(self.ops.log(ratio))
        return cast(R_co, rational_crossing(self.stretch, cast(fmpq, ratio)))

    @cached_property
    def slope(self) -> Function[R_co]:
        """The derivative of log(p/q)."""
        return self.stretch.log_ratio.derivative().function(self.ops)

    def _place(self, point: Point) -> R_co | None:
        if isinstance(point, Root):
            if not isinstance(self.ops, Pointwise):
                raise NotRational("the likelihood ratio turns at an irrational point")
            return cast(R_co, point.locate(self.ops))
        return None if point is None else self.ops.number(point)

    def _limit(self, end: End, place: R_co | None) -> RatioLimit[R_co]:
        ops = self.ops
        if isinstance(end, int):
            return RatioLimit(end, ratio=fmpq(0) if end < 0 else None)
        if not isinstance(end, Form):
            if not isinstance(ops, Pointwise):
                raise NotRational("a limit of the likelihood ratio is not known exactly")
            return RatioLimit(0, end(ops, place))
        ratio: Fraction | None = Forms().exp(end).rational
        exact = None if ratio is None else to_fmpq(ratio)
        if isinstance(ops, Pointwise):
            log = end.value(ops) if ratio is None else ops.log(ops.number(ratio))
            return RatioLimit(0, log, exact, end)
        if exact is None:
            raise NotRational("a limit of the likelihood ratio is not a fraction")
        return RatioLimit(0, None, exact, end)


def pieces(ops: Arithmetic[R], p: Continuous, q: Continuous) -> list[Piece[R]]:
    """The pieces from left to right; none if the supports do not overlap. Keep the result.

    On Rationals it raises `NotRational` unless every end, and every finite limit, is a fraction.
    """
    found = layout(p, q, ops.bits if isinstance(ops, Pointwise) else 0)
    if not (found.rigorous or isinstance(ops, Pointwise)):
        raise NotRational("the decision regions are not proved")
    return [Piece(ops, stretch) for stretch in found.stretches]


def is_rigorous(p: Continuous, q: Continuous) -> bool:
    """Whether the pieces and both laws' tails are proved. If not, pass `rigorous=False` on."""
    return p.rigorous and q.rigorous and layout(p, q).rigorous
