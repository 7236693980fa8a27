"""Laws of any shape that are mirror images, such as two shifts of a symmetric density."""

from collections.abc import Callable
from contextlib import suppress
from fractions import Fraction
from functools import lru_cache, partial, reduce
from typing import TypeAlias, cast

from flint import arb, arb_series

from numeric.calculus.forms.cell import Cell, Kink, ball_sign, exact, over_cells
from numeric.calculus.forms.form import X
from numeric.core.arithmetic import (
    Arithmetic,
    Balls,
    N,
    R,
    Real,
    Series,
    working_precision,
)
from numeric.core.errors import InputError, NotRational, Undecided
from numeric.families.base import Continuous
from numeric.model.ratios.layout import layout
from numeric.model.ratios.pieces import Limit, Piece, is_rigorous, pieces

Region: TypeAlias = list[tuple[N | None, N | None]]  # intervals; None is an end of the support

_CENTRE_DENOMINATOR = 10**18


@lru_cache(maxsize=256)
def centre(p: Continuous, q: Continuous) -> Fraction | None:
    """The c with q(x) = p(2c - x) on a common support, if the ratio is nowhere constant.

    It is guessed, and the forms of the two densities are then compared exactly.
    """
    low, high = p.support
    if p.support != q.support or (low is None) != (high is None):
        return None
    with suppress(InputError, Undecided, NotRational, ZeroDivisionError):
        if all(s.direction for s in layout(p, q).stretches) and is_rigorous(p, q):
            centres = _zeros(p, q) if low is None or high is None else [(low + high) / 2]
            for c in centres:
                if all(over_cells(partial(_agree, p, q, c), low, high)):
                    return c
    return None


def _agree(p: Continuous, q: Continuous, c: Fraction, cell: Cell) -> bool:
    image = Cell(*(None if x is None else 2 * c - x for x in (cell.high, cell.low)))
    try:
        form = p.log_density(image)(X)
    except Kink as kink:
        raise Kink(2 * c - kink.point) from None
    return form.function(cell)(2 * c - X) == q.log_density(cell)(X).function(cell)(X)


def _zeros(p: Continuous, q: Continuous) -> list[Fraction]:
    """Simple fractions at which p/q may pass 1, as it does at the centre."""
    with working_precision(256) as ops:
        ends = (end for interval in region(ops, p, q)(arb(1)) for end in interval)
        return [exact(x).limit_denominator(_CENTRE_DENOMINATOR) for x in ends if x is not None]


def _pieces(ops: Arithmetic[Real], p: Continuous, q: Continuous) -> list[Piece[Real]]:
    return _on_balls(p, q, -(-ops.bits // 64) * 64) if isinstance(ops, Balls) else pieces(ops, p, q)


@lru_cache(maxsize=64)
def _on_balls(p: Continuous, q: Continuous, bits: int) -> list[Piece[Real]]:
    """A jump asks for them at hundreds of precisions."""
    with working_precision(bits) as ops:
        return pieces(cast(Arithmetic[Real], ops), p, q)


def region(ops: Arithmetic[N], p: Continuous, q: Continuous) -> Callable[[N], Region[N]]:
    """ratio -> where p/q exceeds it. At a turn of p/q it may raise `Undecided`."""
    series = ops if isinstance(ops, Series) else None
    parts = _pieces(series.balls if series else cast(Arithmetic[Real], ops), p, q)

    def at(ratio: N) -> Region[N]:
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
        return cast(Region[N], list(zip(ends[::2], [*ends[1::2], None], strict=False)))

    return at


def _compare(ops: Arithmetic[R], end: Limit[R], ratio: R) -> int:
    if end.infinite:
        return end.infinite
    excess = cast(R, end.ratio) - ratio if end.log is None else end.log - ops.log(ratio)
    if not (excess >= 0 or excess <= 0):
        raise Undecided("a threshold lies too near a turn of the likelihood ratio")
    return ball_sign(excess)


def complement(intervals: Region[N]) -> Region[N]:
    ends = [None, *(end for interval in intervals for end in interval), None]
    return [(a, b) for a, b in zip(ends[::2], ends[1::2], strict=True) if not a is b is None]


def mass(ops: Arithmetic[N], law: Continuous) -> Callable[[Region[N]], N]:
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
