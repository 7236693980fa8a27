"""Continuous hypotheses: duels from the monotone pieces of their likelihood ratios."""

from collections.abc import Callable, Sequence
from fractions import Fraction
from functools import cache
from itertools import pairwise
from typing import TypeAlias, cast

from flint import arb

from numeric.calculus.forms.cell import Bound
from numeric.core.arithmetic import Arithmetic, Balls, Function, Pointwise, Real
from numeric.core.errors import Undecided
from numeric.families.base import Continuous
from numeric.families.shift import Shift
from numeric.model.model import Model
from numeric.model.ratios.layout import layout
from numeric.model.ratios.pieces import Piece, RatioLimit, pieces
from numeric.recursion.partition import Edge, Order, Owners, Partition, precedes
from numeric.recursion.space import Cumulative, Space, Weights
from numeric.recursion.tail_polynomials import tabulated

# From this edge on: these owners whatever the weights, or this piece of the likelihood ratio.
Segment: TypeAlias = tuple[Edge | None, Owners | Piece]


class ContinuousSpace(Space):
    def __init__(self, model: Model, ops: Arithmetic[Real], order: Order) -> None:
        self.ops, self.order, self.exact = ops, order, not isinstance(ops, Pointwise)
        self.laws = model.densities
        self.priors = [ops.number(w) for w in model.priors]
        self.segments, self._brinks = cache(self._segments), cache(self._brinks_of)
        self.supports = [self._support(k) for k in range(model.size)]
        self._tail = cache(self._tail_of)
        self.tails = list(map(self._tails_of, self.laws))  # the lower and the upper, in the support
        self._cumulative = list(map(self._cumulative_of, range(model.size)))

    def fixed(self, point: Fraction | None) -> Edge | None:
        return None if point is None else Edge(x := self.ops.number(point), x, point)

    def _support(self, k: int) -> Partition:
        law, support = self.laws[k], Partition([()])
        # A law can have a gap only between kinks. Its ratio to itself is defined everywhere else.
        spans = [(s.low, s.high) for s in layout(law, law).stretches] if law.kinks else []
        for low, high in cast(list[tuple[Bound, Bound]], spans or [law.support]):
            support.cut(self.fixed(low), (k,), self.order)
            if high is not None:
                support.cut(self.fixed(high), (), self.order)
        return support.simplified()

    def _segments(self, a: int, b: int) -> list[Segment]:
        supports = {k: self.laws[k].support for k in (a, b)}
        ends = sorted({end for support in supports.values() for end in support if end is not None})
        segments: list[Segment] = []
        for left, right in pairwise([None, *ends, None]):
            owners = tuple(
                k
                for k, (low, high) in supports.items()
                if (low is None or (left is not None and low <= left))
                and (high is None or (right is not None and right <= high))
            )
            if len(owners) < 2:
                segments.append((self.fixed(left), owners))
                continue
            # What no piece covers is a gap in both supports.
            reached, place = cast(object, left), self.fixed(left)
            for piece in pieces(self.ops, self.laws[a], self.laws[b]):
                if piece.stretch.low != reached:
                    segments.append((place, ()))
                start, reached = piece.stretch.low, piece.stretch.high
                segments.append(
                    (None if piece.low is None else Edge(piece.low, piece.low, start), piece)
                )
                place = None if piece.high is None else Edge(piece.high, piece.high, reached)
            if reached != right:
                segments.append((place, ()))
        return segments

    def duel(self, weights: Weights, a: int, b: int) -> Partition:
        if self.exact:
            level = self.priors[b] * weights.entries[b] / (self.priors[a] * weights.entries[a])
        else:
            level = weights.logs[b] - weights.logs[a]
        result, order, segments = Partition([()]), self.order, self.segments(a, b)
        for edge, piece in segments:
            if isinstance(piece, tuple):
                result.cut(edge, piece, order)
                continue
            start = self._side(piece.start, level, weights, a, b)
            end = self._side(piece.end, level, weights, a, b) if piece.direction else start
            if start is None or end is None:
                balls = cast("Piece[arb]", piece), cast(arb, level)
                self._blur(result, edge, *balls, (start, end), (a, b))
                continue
            # A monotone ratio that only touches the level at one end has no crossing.
            result.cut(edge, ((a, b), (a,), (b,))[start or end], order)
            if start * end < 0:
                result.cut(self._crossing(piece, level, (a, b)), (a,) if end > 0 else (b,), order)
        return result.simplified() if len(segments) > 1 else result

    def _side(self, limit: RatioLimit, level: Real, weights: Weights, a: int, b: int) -> int | None:
        """The sign of the limit less the level, or None if it is in doubt."""
        if limit.infinite:
            return limit.infinite
        if self.exact:
            ratio = cast(Real, limit.ratio)
            return int(ratio > level) - int(ratio < level)
        if sign := self.order.sign(cast(Real, limit.log) - level):
            return sign
        if weights.touches(a, b, limit):
            return 0
        if self.order.identify is None:
            return None
        self.order.identify()
        return 0

    def _crossing(self, piece: Piece, level: Real, pair: tuple[int, int]) -> Edge:
        below, low, high = self.order.below, piece.low, piece.high
        if self.exact:
            x = piece.crossing_of_ratio(level)
        elif self.order.identify:
            # The crossing is known to lie strictly inside, so it is not to be taken for an end.
            x = piece.crossing(level)
            if not ((low is None or below(low, x)) and (high is None or below(x, high))):
                raise Undecided("a threshold lies too near the end of its range")
        else:
            for end, inner, value, inward in self._brinks(piece):
                if inward * piece.direction * (value - cast(arb, level)) > 0:
                    self.slivers += 1
                    return Edge.zone((end, inner))
            x = piece.crossing(level)
        return Edge(x, x, None, piece, pair)

    def _brinks_of(self, piece: Piece[arb]) -> list[tuple[arb, arb, arb, int]]:
        """Where a density vanishes, thresholds come nearer than any precision can show.

        For each such end: the end, a point just inside, log(p/q) there, and the inward direction.
        """
        ops, brinks = cast(Balls, self.ops), []
        for end, limit, inward in (piece.low, piece.start, 1), (piece.high, piece.end, -1):
            if end is not None and limit.infinite and not end.is_zero():
                inner = (end + inward * (4 * end.rad() + abs(end) / (1 << ops.bits - 20))).mid()
                if (piece.low is None or piece.low < inner) and (
                    piece.high is None or inner < piece.high
                ):
                    brinks.append(
                        (end, inner, piece.stretch.log_ratio.function(ops)(inner), inward)
                    )
        return brinks

    def _blur(
        self,
        result: Partition,
        edge: Edge | None,
        piece: Piece[arb],
        level: arb,
        sides: tuple[int | None, int | None],
        pair: tuple[int, int],
    ) -> None:
        """Cut a piece at one end of which the level may or may not be reached."""
        low = arb.neg_inf() if piece.low is None else piece.low
        high = arb.pos_inf() if piece.high is None else piece.high
        if known := sides[0] or sides[1]:
            # Every possible crossing lies beyond that of a level moved towards the known end.
            doubtful, far = (piece.end, piece.start) if sides[0] else (piece.start, piece.end)
            unsure, other = cast(arb, doubtful.log), cast(arb, far.log)
            rounding = (1 + abs(level)) / (1 << cast(Pointwise, self.ops).bits - 16)
            inner = (level + known * 4 * (level.rad() + arb(unsure).rad() + rounding)).mid()
            if known * (inner - unsure) > 0 and (far.infinite or known * (other - inner) > 0):
                x = piece.crossing(inner)
                low, high = (x, high) if sides[0] else (low, x)
        owners = (pair[0] if not known or known > 0 else pair[1],)
        result.cut(edge, owners, self.order)
        result.cut(Edge.zone((low, high)), owners, self.order)

    def cumulative(self, edge: Edge, live: Sequence[int]) -> list[Cumulative]:
        return [self._cumulative[k](edge) for k in live]

    def _tail_of(self, law: Shift) -> Function[Real]:
        if isinstance(self.ops, Balls) and not law.elementary_tail:
            return cast(Function[Real], tabulated(law.tail, self.ops))
        return law.tail(self.ops)

    def is_inside(self, edge: Edge, k: int) -> bool:
        """Whether a sharp edge is in the support. Raises `Undecided` if it may be at an end."""
        support = self.supports[k]
        if at := support.between(edge, edge, self.order):
            raise Undecided("a threshold may lie at the end of a support")
        return bool(support.owners[at.start])

    def _tails_of(self, law: Continuous) -> tuple[Function[Real], Function[Real]]:
        ops = self.ops
        if not isinstance(law, Shift):
            return law.cdf(ops), law.sf(ops)
        loc, zero = ops.number(law.loc), ops.number(0)
        tail, sf = self._tail(law.standard), law.standard_sf(ops)

        def towards(scale: Real) -> Function[Real]:
            return lambda x: tail(u) if (u := (x - loc) * scale) > zero else sf(u)

        return towards(ops.number(-1 / law.width)), towards(ops.number(1 / law.width))

    def _cumulative_of(self, k: int) -> Callable[[Edge], Cumulative]:
        ops, order, zero = self.ops, self.order, self.ops.number(0)
        law, support, (cdf, survival) = self.laws[k], self.supports[k], self.tails[k]
        if isinstance(law, Shift):
            loc = ops.number(law.loc)
            return lambda edge: (1, -survival(x)) if (x := edge.low) > loc else (0, cdf(x))
        start, end = law.support
        low, high = (None if x is None else ops.number(x) for x in (start, end))

        def at_end(edge: Edge, point: Fraction | None, whole: int) -> Cumulative:
            if edge.point != point:
                if order.identify is None:  # the edge may be just inside
                    inner = (arb.lower if whole else arb.upper)(cast(arb, edge.low))
                    inside = -survival(inner) if whole else cdf(inner)
                    return whole, arb(0).union(cast(arb, inside))
                order.identify()
            return whole, zero

        def inside(x: Real) -> Cumulative:
            # Start from the nearer end: an integral from the farther one may converge slowly.
            from_high = not self.exact and high is not None and (low is None or 2 * x > low + high)
            if from_high and 16 * (above := survival(x)) < 15:
                return 1, -above
            below = cdf(x)
            return (0, below) if self.exact or from_high or 16 * below < 15 else (1, -survival(x))

        # The same object throughout a gap, so that a difference across it is known to be 0.
        cells = zip(pairwise(support.edges), support.owners[1:], strict=False)
        gaps = [(a, b, inside(a.low)) for (a, b), owners in cells if not owners]

        def bounded(edge: Edge) -> Cumulative:
            x = edge.low
            if low is not None and not order.below(low, x):
                return (0, zero) if x <= low else at_end(edge, start, 0)
            if high is not None and not order.below(x, high):
                return (1, zero) if x >= high else at_end(edge, end, 1)
            for left, right, value in gaps:
                if precedes(left, edge) and precedes(edge, right):
                    return value
            return inside(x)

        return bounded
