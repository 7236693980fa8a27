"""A step as a smooth formula, for as long as the regions keep their order.

The unknowns are the logarithms of the positive entries, less one in each row, which makes up its
sum. A step is summed from the flows between decisions, so nothing near 1 is ever subtracted.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import reduce
from typing import Generic, TypeAlias, TypeVar, cast

from flint import arb

from numeric.core.arithmetic import Arithmetic, Balls, N
from numeric.core.errors import Undecided
from numeric.model.ratios.pieces import Piece
from numeric.recursion.continuous_space import ContinuousSpace
from numeric.recursion.partition import Edge
from numeric.recursion.split import Split

K = TypeVar("K")
Entry: TypeAlias = tuple[int, int]  # the column j, and the hypothesis k
Tail: TypeAlias = tuple[int, int]  # the number of a threshold, and the hypothesis k


@dataclass(frozen=True)
class Threshold:
    """An edge that moves, in a coordinate z that stays smooth as it runs towards an end.

    It is at x = origin + direction e^z, or sinh z if there is no origin. While e^z is below `room`,
    it stays on its piece and meets no kink. `sides[k]` is 0 or 1 as the smaller tail of hypothesis
    k is the lower or the upper one; a hypothesis with no density there has none.
    """

    column: int
    pair: tuple[int, int]
    piece: Piece[arb]
    log_odds: arb  # of the pair's priors, second to first
    decisions: tuple[int, int]  # to its left and right
    origin: arb | None
    direction: int
    room: arb | None
    sides: dict[int, int]

    def difference(self, logs: Mapping[Entry, N]) -> N:
        """With `log_odds`, this makes the level that the log ratio meets at the threshold."""
        a, b = self.pair
        return logs[self.column, b] - logs[self.column, a]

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
        ((whole, signed),) = line.cumulative(Edge(x, x), [k])
        side = self.sides[k]
        return (cast(arb, signed) + (whole - side)) * (1 - 2 * side)


@dataclass(frozen=True)
class _Flow:
    """Under k, column j goes to i with probability `fixed` plus or minus some tails."""

    j: int
    k: int
    i: int
    fixed: arb
    tails: tuple[tuple[Tail, int], ...]


@dataclass
class Step(Generic[N]):
    """The change of each unknown's entry, and its derivatives by the unknowns, both weighed."""

    changes: list[N]
    slopes: list[dict[int, N]]

    def jacobian(self, factors: Sequence[N]) -> list[dict[int, N]]:
        """The derivatives of change / entry, with each row times its factor."""
        rows = [dict(row) for row in self.slopes]
        for a, change in enumerate(self.changes):
            _add(rows[a], a, -change)
        return [
            {b: x * factor for b, x in row.items()}
            for row, factor in zip(rows, factors, strict=True)
        ]


class Flows:
    """The flows of these splits. Raises `Undecided` if they would make an entry positive."""

    def __init__(
        self, line: ContinuousSpace, splits: dict[int, Split], unknowns: Sequence[Entry]
    ) -> None:
        self.line, self.ops, self.unknowns = line, cast(Balls, line.ops), unknowns
        self.index = {entry: a for a, entry in enumerate(unknowns)}
        live = {(j, k) for j, split in splits.items() for k in split.live}
        self.balancing = {k: j for j, k in live - self.index.keys()}
        self.thresholds: list[Threshold] = []
        self.flows = [flow for j, split in splits.items() for flow in self._flows(j, split)]
        if any((flow.i, flow.k) not in live for flow in self.flows):
            raise Undecided("a decision is about to revive")

    def _flows(self, j: int, split: Split) -> list[_Flow]:
        decisions, zero = [only for (only,) in split.decisions], arb(0)
        # Below each edge: a whole part, a constant, and perhaps a tail with its sign.
        below: dict[int, list[tuple[int, arb, tuple[tuple[Tail, int], ...]]]]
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
                    below[k].append((sides[k], zero, (((number, k), 1 - 2 * sides[k]),)))
                else:
                    below[k].append((whole, cast(arb, rest), ()))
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
        sides = {}
        for k, (whole, rest) in zip(live, line.cumulative(edge, live), strict=True):
            support = line.supports[k]
            if support.owners[sum(end.low < x for end in support.edges)]:
                sides[k] = int(2 * (whole + rest) > 1)
        room = None if low is None or high is None else high - low
        origin, direction = (high, -1) if from_high else (low, 1)
        a, b = edge.pair
        log_odds = cast(arb, line.priors[b] / line.priors[a]).log()
        return Threshold(j, edge.pair, piece, log_odds, decisions, origin, direction, room, sides)

    def entries(
        self, ops: Arithmetic[N], unknowns: Sequence[N]
    ) -> tuple[dict[Entry, N], dict[Entry, N]]:
        """All the positive entries, and their logarithms."""
        logs = dict(zip(self.unknowns, unknowns, strict=True))
        entries = {entry: ops.exp(log) for entry, log in logs.items()}
        for k, j in self.balancing.items():
            others = sum((entries[e] for e in self.unknowns if e[1] == k), ops.number(0))
            entries[j, k], logs[j, k] = 1 - others, ops.log1p(-others)
        return entries, logs

    def step(
        self,
        entries: Mapping[Entry, N],
        tails: Mapping[Tail, N],
        fluxes: Mapping[Tail, N] | None,
        weigh: Callable[[int | None, N], N],
        constant: Callable[[arb], N],
    ) -> Step[N]:
        """`weigh` scales a term of one unknown's row, or of none, and readies it to be summed.

        A flux is a density over the slope of the log ratio, at a threshold. Without the fluxes
        there are no derivatives.
        """
        changes = [constant(arb(0))] * len(self.unknowns)
        rows: list[dict[Entry, N]] = [{} for _ in changes]  # by the logarithms of all the entries

        def move(amount: N, k: int, ends: tuple[int, int], by: dict[Entry, int]) -> None:
            for column, gain in zip(ends, (-1, 1), strict=True):
                if (a := self.index.get((column, k))) is not None:
                    term = weigh(a, amount) * gain
                    if len(by) == 1:
                        changes[a] += term
                    for entry, sign in by.items() if fluxes is not None else ():
                        _add(rows[a], entry, term * sign)

        for flow in self.flows:
            mass = sum((tails[tail] * sign for tail, sign in flow.tails), constant(flow.fixed))
            source = flow.j, flow.k
            move(entries[source] * mass, flow.k, (flow.j, flow.i), {source: 1})
        for (number, k), flux in (fluxes or {}).items():
            # A rise of the level moves the threshold, which hands mass from its right to its left.
            threshold = self.thresholds[number]
            j, (a, b), (left, right) = threshold.column, threshold.pair, threshold.decisions
            move(entries[j, k] * flux, k, (right, left), {(j, b): 1, (j, a): -1})
        return Step(changes, [] if fluxes is None else self._by_unknowns(rows, entries, weigh))

    def _by_unknowns(
        self,
        rows: list[dict[Entry, N]],
        entries: Mapping[Entry, N],
        weigh: Callable[[int | None, N], N],
    ) -> list[dict[int, N]]:
        inverses = {k: -1 / entries[j, k] for k, j in self.balancing.items()}
        shares: dict[int, list[tuple[int, N]]] = {k: [] for k in inverses}
        for b, (j, k) in enumerate(self.unknowns):
            shares[k].append((b, weigh(None, entries[j, k] * inverses[k])))
        slopes: list[dict[int, N]] = [{} for _ in rows]
        for row, found in zip(rows, slopes, strict=True):
            for entry, slope in row.items():
                if entry in self.index:
                    _add(found, self.index[entry], slope)
                else:
                    for b, share in shares[entry[1]]:
                        _add(found, b, slope * share)
        return slopes


def _add(row: dict[K, N], key: K, term: N) -> None:
    row[key] = row[key] + term if key in row else term
