"""Laws of any shape that are mirror images, such as two shifts of a symmetric density.

So are two turns of one round a circle, two scales of a law whose logarithm is symmetric, and any
two that their family says are.
"""

from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache, partial, reduce
from typing import TypeAlias, cast

from flint import arb, arb_poly, arb_series

from numeric.calculus import taylor
from numeric.calculus.forms.cell import Bound, Forms, Kink, over_cells
from numeric.calculus.forms.constant import constant
from numeric.calculus.forms.form import Form, X
from numeric.calculus.taylor_arithmetic import TaylorArithmetic
from numeric.core.arithmetic import (
    Arithmetic,
    Balls,
    N,
    R,
    Real,
    Series,
    ball_sign,
    midpoint,
    working_precision,
)
from numeric.core.errors import InputError, NotRational, Undecided
from numeric.families.base import Continuous
from numeric.model.ratios.layout import layout
from numeric.model.ratios.pieces import Piece, RatioLimit, is_rigorous, pieces

RatioRegion: TypeAlias = list[tuple[N | None, N | None]]  # intervals; None is an end of the support

_DENOMINATOR = 10**18


@dataclass(frozen=True)
class _Mirror:
    """The reflection x -> 2 centre - x; or, with a `square`, the inversion about the centre."""

    centre: Fraction
    square: Fraction | None = None

    def __call__(self, x: Bound) -> Bound:
        if self.square is None:
            return None if x is None else 2 * self.centre - x
        if x is None or x == self.centre:
            return self.centre if x is None else None
        return self.centre + self.square / (x - self.centre)

    def swaps(self, p: Continuous, q: Continuous, cell: Forms) -> bool:
        """Whether, on the cell, q is exactly the density of the image of p."""
        try:
            form = p.log_density(Forms(self(cell.high), self(cell.low)))(X)
        except Kink as kink:
            raise Kink(cast(Fraction, self(kink.point))) from None
        distance = X - self.centre
        image = -distance if self.square is None else self.square / distance
        found = form.function(cell)(image + self.centre) + cell.log(-image.derivative())
        return found == q.log_density(cell)(X).function(cell)(X)


@lru_cache(maxsize=256)
def centre(p: Continuous, q: Continuous) -> Fraction | None:
    """That of a mirror which swaps two laws on one support, if their ratio is nowhere constant.

    A half-line is inverted about its end, and any other support reflected. The mirror is guessed,
    and the forms of the two densities are then compared exactly.
    """
    if p.support != q.support:
        return None
    with suppress(InputError, Undecided, NotRational, ZeroDivisionError):
        if all(s.direction for s in layout(p, q).stretches) and is_rigorous(p, q):
            for mirror in _guesses(p, q):
                if p.is_swapped_with(q) or all(over_cells(partial(mirror.swaps, p, q), *p.support)):
                    return mirror.centre
            for low, seam, high in _seams(p, q):
                arcs = [(_Mirror((a + b) / 2), a, b) for a, b in ((low, seam), (seam, high))]
                if all(all(over_cells(partial(m.swaps, p, q), a, b)) for m, a, b in arcs):
                    return arcs[1][0].centre
    return None


def _seams(p: Continuous, q: Continuous) -> Iterator[tuple[Fraction, Fraction, Fraction]]:
    """A bounded support may be a circle. Its mirror reflects each side of a seam onto itself."""
    low, high = p.support
    if low is None or high is None:
        return
    with working_precision(256) as ops:
        points = _even_points(ops, p, q)
        start, width = (midpoint(ops.number(x)) for x in (low, high - low))
    for x in points:
        turn = ((x - start) / width).limit_denominator(1000)
        for fixed in x.limit_denominator(_DENOMINATOR), low + turn * (high - low):
            seams = 2 * fixed - low, 2 * fixed - high
            yield from ((low, seam, high) for seam in seams if low < seam < high)


def _even_points(ops: Balls, p: Continuous, q: Continuous) -> list[Fraction]:
    """About where p/q passes 1."""
    return [
        midpoint(x) for interval in region(ops, p, q)(arb(1)) for x in interval if x is not None
    ]


def _guesses(p: Continuous, q: Continuous) -> list[_Mirror]:
    """Simple mirrors that leave in place a point where p/q passes 1."""
    ends = [end for end in p.support if end is not None]
    if len(ends) == 2:
        return [_Mirror(sum(ends, Fraction(0)) / 2)]
    with working_precision(256) as ops:
        points = _even_points(ops, p, q)
        if not ends:
            return [_Mirror(x.limit_denominator(_DENOMINATOR)) for x in points]
        squares = [(x - midpoint(ops.number(ends[0]))) ** 2 for x in points]
        logs = (midpoint(ops.number(x).log()).limit_denominator(_DENOMINATOR) for x in squares)
        simple = [x.limit_denominator(_DENOMINATOR) for x in squares]
        simple += (constant(Forms().exp(Form.of(x))) for x in logs)
        return [_Mirror(ends[0], square) for square in simple]


def _pieces(ops: Arithmetic[Real], p: Continuous, q: Continuous) -> list[Piece[Real]]:
    return _on_balls(p, q, -(-ops.bits // 64) * 64) if isinstance(ops, Balls) else pieces(ops, p, q)


@lru_cache(maxsize=64)
def _on_balls(p: Continuous, q: Continuous, bits: int) -> list[Piece[Real]]:
    """A jump asks for them at hundreds of precisions."""
    with working_precision(bits) as ops:
        return pieces(cast(Arithmetic[Real], ops), p, q)


def region(ops: Arithmetic[N], p: Continuous, q: Continuous) -> Callable[[N], RatioRegion[N]]:
    """ratio -> where p/q exceeds it. At a turn of p/q it may raise `Undecided`."""
    series = ops if isinstance(ops, Series) else None
    parts = _pieces(series.balls if series else cast(Arithmetic[Real], ops), p, q)

    def at(ratio: N) -> RatioRegion[N]:
        size = cast(arb_series, ratio)[0] if series else cast(Real, ratio)
        ends: list[Real | arb_series | None] = []
        for k, piece in enumerate(parts):
            start, end = (_compare(piece.ops, x, size) for x in (piece.start, piece.end))
            first, last = (start or end) > 0, (end or start) > 0
            if first != len(ends) % 2:  # the ratio jumps across it, or starts above it
                fixed = piece.low if k else None
                ends.append(series.of(cast(arb, fixed)) if series and k else fixed)
            if first != last:
                ends.append(root := piece.crossing_of_ratio(size))
                if series:
                    rising = (piece.stretch.log_ratio * piece.direction).function(series)
                    level = series.log(cast(arb_series, ratio)) * piece.direction
                    ends[-1] = series.reverted(rising, cast(arb, root), level)
        return cast(RatioRegion[N], list(zip(ends[::2], [*ends[1::2], None], strict=False)))

    return at


def rise(ops: TaylorArithmetic, p: Continuous, q: Continuous, centre: arb, h: arb) -> arb_poly:
    """A model of the mass under p where log(p/q) > centre + h s, less that at s = 0."""
    total, ratios = arb_poly(), [(centre + end).exp() for end in (-h, h)]
    for piece in cast(list[Piece[arb]], _pieces(cast(Arithmetic[Real], ops.balls), p, q)):
        start, end = (
            {_compare(piece.ops, x, ratio) for ratio in ratios} for x in (piece.start, piece.end)
        )
        if len(start) > 1 or len(end) > 1 or 0 in start | end:
            raise Undecided("the region changes its shape")
        if start != end:
            total -= _swept(ops, p, piece, arb_poly([centre, h])) * piece.direction
    return taylor.shortened(total, ops.length)


def _swept(ops: TaylorArithmetic, law: Continuous, piece: Piece[arb], level: arb_poly) -> arb_poly:
    """The mass from the threshold at s = 0 to that at s.

    A polynomial stands in for the threshold. If it misses the level by at most m, and the slope of
    the log ratio is at least m / reach within `reach` of it, the threshold is within that reach.
    """
    series, log_ratio = Series(ops.balls, ops.length), piece.stretch.log_ratio * piece.direction
    level *= piece.direction
    root = piece.crossing(level[0] * piece.direction).mid()
    terms = series.taylor(partial(series.reverted, log_ratio.function(series), root), level[0])
    guess = taylor.midpoints(arb_poly(taylor.scaled(terms, level[1])))
    x, slope = ops.of(guess), log_ratio.derivative().function(ops)
    miss = log_ratio.function(ops)(x) - ops.of(level)
    reach = 2 * (miss / slope(x)).bound()
    near = ops.of(tube := taylor.with_error(guess, reach))
    ends = (piece.low, -1), (piece.high, 1)
    inside = all(end is None or taylor.most((tube - end) * side) < 0 for end, side in ends)
    if not (inside and (miss / slope(near)).bound() <= reach):
        raise Undecided("a threshold cannot be enclosed")
    density = law.density(ops)
    rate = density(x) * ops.of(guess.derivative())
    return taylor.with_error(rate.model().integral(), 2 * reach * density(near).height())


def _compare(ops: Arithmetic[R], end: RatioLimit[R], ratio: R) -> int:
    if end.infinite:
        return end.infinite
    excess = cast(R, end.ratio) - ratio if end.log is None else end.log - ops.log(ratio)
    if not (excess >= 0 or excess <= 0):
        raise Undecided("a threshold lies too near a turn of the likelihood ratio")
    return ball_sign(excess)


def complement(intervals: RatioRegion[N]) -> RatioRegion[N]:
    ends = [None, *(end for interval in intervals for end in interval), None]
    return [(a, b) for a, b in zip(ends[::2], ends[1::2], strict=True) if not a is b is None]


def mass(ops: Arithmetic[N], law: Continuous) -> Callable[[RatioRegion[N]], N]:
    """The probability of a region that is not the whole support, from the nearer tails."""
    cdf, sf = law.cdf(ops), law.sf(ops)

    def of(low: N | None, high: N | None) -> N:
        if low is None or high is None:
            return cdf(cast(N, high)) if low is None else sf(low)
        above = sf(low)
        return above - sf(high) if ops.is_negative(2 * above - 1) else cdf(high) - cdf(low)

    return lambda intervals: sum((of(*interval) for interval in intervals), ops.number(0))


def greatest_ratio(ops: Arithmetic[N], p: Continuous, q: Continuous) -> N | None:
    """The supremum of p/q, or None if it is infinite."""
    parts = _pieces(cast(Arithmetic[Real], ops), p, q)
    tops = [piece.end if piece.direction > 0 else piece.start for piece in parts]
    if any(top.infinite > 0 for top in tops):
        return None
    ratios = (cast(N, top.ratio) if top.log is None else ops.exp(cast(N, top.log)) for top in tops)
    return reduce(lambda a, b: (a + b + ops.abs(a - b)) / 2, ratios)
