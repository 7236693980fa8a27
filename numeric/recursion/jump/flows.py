"""A step as a smooth formula, for as long as the regions keep their order.

It is summed from the flows between decisions, so nothing near 1 is ever subtracted.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import reduce
from typing import Generic, TypeAlias, cast

from flint import arb

from numeric.core.arithmetic import Arithmetic, Balls, N
from numeric.core.errors import Undecided
from numeric.model.ratios.pieces import Piece
from numeric.recursion.continuous_space import ContinuousSpace
from numeric.recursion.jump.unknowns import Entry, OrbitPoint, Unknowns, add
from numeric.recursion.partition import Edge
from numeric.recursion.space import Cumulative
from numeric.recursion.split import Split

TailIndex: TypeAlias = tuple[int, int]  # the number of a threshold, and the hypothesis k
_Row: TypeAlias = dict[Entry | int, N]  # derivatives by the logarithm of an entry, or by an unknown
_ZERO = arb(0)


@dataclass(frozen=True)
class Threshold:
    """An edge that moves, in a coordinate z that stays smooth as it runs towards an end.

    It is at x = origin + direction e^z, or sinh z if there is no origin. While e^z is below `room`,
    it stays on its piece and meets no kink. Under hypothesis k, unless it has no density there, the
    probability below it is a base plus or minus a *tail*, as `sides[k]` says. The tail is the least
    of the probabilities below it, above it, and between it and its origin.
    """

    column: int
    pair: tuple[int, int]
    piece: Piece[arb]
    gap: tuple[int, Entry] | None  # the unknown that is the gap between the two, and its entry
    decisions: tuple[int, int]  # to its left and right
    origin: arb | None
    direction: int
    room: arb | None
    sides: dict[int, tuple[Cumulative, int]]

    def level(self, point: OrbitPoint[N]) -> N:
        """What the log ratio is at the threshold."""
        a, b = self.pair
        return point.logs[self.column, b] - point.logs[self.column, a]

    def leverage(self, point: OrbitPoint[N]) -> N | int:
        """By how much the level follows the unknowns."""
        return point.values[self.gap[0]] / point.entries[self.gap[1]] if self.gap else 1

    def coordinate(self, x: arb) -> tuple[arb, arb]:
        """z, and the derivative of x by it."""
        if self.origin is None:
            return x.asinh(), (1 + x * x).sqrt()
        return ((x - self.origin) * self.direction).log(), x - self.origin

    def place(self, ops: Arithmetic[N], z: N, constant: Callable[[arb], N]) -> tuple[N, N]:
        """x, and its derivative by z."""
        if self.origin is None:
            up, down = ops.exp(z) / 2, ops.exp(-z) / 2
            return up - down, up + down
        distance = ops.exp(z) * self.direction
        return constant(self.origin) + distance, distance

    def tail(self, line: ContinuousSpace, k: int, x: arb) -> arb:
        return _tail(line.cumulative(Edge(x, x), [k])[0], *self.sides[k])


def _tail(below: Cumulative, base: Cumulative, sign: int) -> arb:
    return cast(arb, below[1] - base[1] + (below[0] - base[0])) * sign


@dataclass(frozen=True)
class _Flow:
    """Under k, column j goes to i with probability `fixed` plus or minus some tails."""

    j: int
    k: int
    i: int
    fixed: arb
    tails: tuple[tuple[TailIndex, int], ...]


@dataclass
class SmoothStep(Generic[N]):
    """The change of each unknown's value, and its derivatives by the unknowns, both weighed."""

    changes: list[N]
    slopes: list[dict[int, N]]

    def jacobian(self, factors: Sequence[N]) -> list[dict[int, N]]:
        """The derivatives of change / value, with each row times its factor."""
        rows = [dict(row) for row in self.slopes]
        for a, change in enumerate(self.changes):
            add(rows[a], a, -change)
        return [
            {b: x * factor for b, x in row.items()}
            for row, factor in zip(rows, factors, strict=True)
        ]


class Flows:
    """The flows of these splits. Raises `Undecided` if they would make an entry positive."""

    def __init__(self, line: ContinuousSpace, splits: dict[int, Split], unknowns: Unknowns) -> None:
        self.line, self.ops, self.unknowns = line, cast(Balls, line.ops), unknowns
        self.thresholds: list[Threshold] = []
        self.flows = [flow for j, split in splits.items() for flow in self._flows(j, split)]
        if any((flow.i, flow.k) not in unknowns.forms for flow in self.flows):
            raise Undecided("a decision is about to revive")

    def _flows(self, j: int, split: Split) -> list[_Flow]:
        decisions, zero = [only for (only,) in split.decisions], _ZERO
        # Below each edge: a whole part, a constant, and perhaps a tail with its sign.
        below: dict[int, list[tuple[int, arb, tuple[tuple[TailIndex, int], ...]]]]
        below = {k: [(0, zero, ())] for k in split.live}
        for index, edge in enumerate(split.edges):
            number, sides = len(self.thresholds), {}
            if edge.piece:
                between = decisions[index], decisions[index + 1]
                self.thresholds.append(self._threshold(j, edge, between, split.live))
                sides = self.thresholds[number].sides
            for k, (whole, rest) in zip(
                split.live, self.line.cumulative(edge, split.live), strict=True
            ):
                if k in sides:
                    (whole, rest), sign = sides[k]
                below[k].append(
                    (whole, cast(arb, rest), (((number, k), sign),) if k in sides else ())
                )
        flows = []
        for k, ends in below.items():
            for i, a, b in zip(decisions, ends, [*ends[1:], (1, zero, ())], strict=True):
                fixed = (zero if a[1] is b[1] else b[1] - a[1]) + (b[0] - a[0])
                tails = b[2] + tuple((tail, -sign) for tail, sign in a[2])
                if i != j and (tails or not fixed.is_zero()):
                    flows.append(_Flow(j, k, i, fixed, tails))
        return flows

    def _threshold(
        self, j: int, edge: Edge, decisions: tuple[int, int], live: list[int]
    ) -> Threshold:
        line, x, piece = self.line, cast(arb, edge.low), cast(Piece[arb], edge.piece)
        points = {p for k in live for p in (*line.laws[k].support, *line.laws[k].kinks)}
        ends = [self.ops.number(p) for p in points if p is not None]
        ends += [end for end in (piece.low, piece.high) if end is not None]
        ends += [cast(arb, end.low) for k in live for end in line.supports[k].edges]
        lower, upper = [end for end in ends if end < x], [end for end in ends if end > x]
        if len(lower) + len(upper) < len(ends):
            raise Undecided("a threshold lies on a kink")
        low = reduce(arb.max, lower) if lower else None
        high = reduce(arb.min, upper) if upper else None
        from_high = low is None or (high is not None and 2 * x > low + high)
        room = None if low is None or high is None else high - low
        origin, direction = (high, -1) if from_high else (low, 1)
        gap, unknowns = None, self.unknowns
        for k, anchor in edge.pair, edge.pair[::-1]:
            if (j, k) in unknowns.ties and unknowns.anchors[j] == anchor:
                gap = unknowns.index[j, k], (j, k)
        sides: dict[int, tuple[Cumulative, int]] = {}
        for k, below in zip(live, line.cumulative(edge, live), strict=True):
            support = line.supports[k]
            if support.owners[sum(end.low < x for end in support.edges)]:
                sides[k] = ((1, _ZERO), -1) if 2 * (below[0] + below[1]) > 1 else ((0, _ZERO), 1)
                if origin is not None and gap:
                    near = line.cumulative(Edge(origin, origin), [k])[0], direction
                    if 0 < 16 * _tail(below, *near) < _tail(below, *sides[k]):
                        sides[k] = near
        return Threshold(j, edge.pair, piece, gap, decisions, origin, direction, room, sides)

    def step(
        self,
        point: OrbitPoint[N],
        tails: Mapping[TailIndex, N],
        fluxes: Mapping[TailIndex, N] | None,
        weigh: Callable[[int | None, N], N],
        constant: Callable[[arb], N],
    ) -> SmoothStep[N]:
        """`weigh` scales a term of one unknown's row, or of none, and readies it to be summed.

        A flux is a density over the slope of the log ratio, at a threshold, times its leverage.
        Without the fluxes there are no derivatives.
        """
        changes, entries = [constant(arb(0))] * len(point.values), point.entries
        rows: list[_Row[N]] = [{} for _ in changes]

        def move(amount: N, k: int, ends: tuple[int, int], by: dict[Entry | int, int]) -> None:
            for column, gain in zip(ends, (-1, 1), strict=True):
                for a, part in self.unknowns.parts.get((column, k), ()):
                    term = weigh(a, amount) * constant(part * gain)
                    if len(by) == 1:
                        changes[a] += term
                    for key, sign in by.items() if fluxes is not None else ():
                        add(rows[a], key, term * sign)

        for flow in self.flows:
            mass = sum((tails[tail] * sign for tail, sign in flow.tails), constant(flow.fixed))
            source = flow.j, flow.k
            move(entries[source] * mass, flow.k, (flow.j, flow.i), {source: 1})
        for (number, k), flux in (fluxes or {}).items():
            # A rise of the level moves the threshold, which hands mass from its right to its left.
            threshold = self.thresholds[number]
            j, (a, b), (left, right) = threshold.column, threshold.pair, threshold.decisions
            by: dict[Entry | int, int] = {(j, b): 1, (j, a): -1}
            if threshold.gap:
                by[threshold.gap[0]] = by.pop(threshold.gap[1])
            move(entries[j, k] * flux, k, (right, left), by)
        return SmoothStep(
            changes, [] if fluxes is None else self._by_unknowns(rows, point, weigh, constant)
        )

    def _by_unknowns(
        self,
        rows: list[_Row[N]],
        point: OrbitPoint[N],
        weigh: Callable[[int | None, N], N],
        constant: Callable[[arb], N],
    ) -> list[dict[int, N]]:
        unknowns, shares = self.unknowns, dict[Entry, dict[int, N]]()
        for entry, form in unknowns.forms.items():
            if not unknowns.is_plain(entry):
                inverse = 1 / point.entries[entry]
                terms = (
                    (b, point.values[b] * constant(x)) for b, x in form.items() if b is not None
                )
                shares[entry] = {b: weigh(None, term * inverse) for b, term in terms}
        slopes: list[dict[int, N]] = [{} for _ in rows]
        for row, found in zip(rows, slopes, strict=True):
            for key, slope in row.items():
                if key in shares:
                    for b, share in shares[key].items():
                        add(found, b, slope * share)
                else:
                    add(found, key if isinstance(key, int) else unknowns.index[key], slope)
        return slopes
