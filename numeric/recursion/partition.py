"""Cutting the line by which hypothesis has the largest weighted density.

This is an upper envelope, built by merging halves from the verdicts of duels between two.
"""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from typing import TypeAlias, cast

from flint import arb

from numeric.core.arithmetic import Real
from numeric.model.ratios.pieces import Piece

Owners: TypeAlias = tuple[int, ...]  # the best hypotheses; none where every density is 0


@dataclass(slots=True, eq=False)
class Edge:
    """Where the owners may change.

    A sharp edge is one point, enclosed by `low`, which is `high`. It is either fixed, at `point`,
    or moves with the weights, as the crossing on `piece` of the two hypotheses in `pair`.
    A blurred edge is the zone between two exact numbers, inside which nothing is claimed.
    """

    low: Real
    high: Real
    point: object = None
    piece: Piece | None = None
    pair: tuple[int, int] = (0, 0)
    blurred: bool = False

    @classmethod
    def zone(cls, ends: Iterable[Real]) -> "Edge":
        balls = cast(list[arb], list(ends))
        return cls(min(x.lower() for x in balls), max(x.upper() for x in balls), blurred=True)


@dataclass(frozen=True)
class Order:
    """How numbers are compared.

    Those that `below` cannot separate are blurred if `identify` is None. Otherwise they are taken
    as equal, after a call to it.
    """

    below: Callable[[Real, Real], bool]
    identify: Callable[[], None] | None

    def sign(self, logarithm: Real) -> int:
        """0 if it is in doubt. Floats are compared relative to their size, but a small logarithm's
        error is not small."""
        one, shifted = cast(Real, 1), 1 + logarithm
        return self.below(one, shifted) - self.below(shifted, one)


@dataclass(slots=True)
class Partition:
    """`owners[i]` holds between `edges[i - 1]` and `edges[i]`, which are certainly in order."""

    owners: list[Owners]
    edges: list[Edge] = field(default_factory=list)

    def cut(self, edge: Edge | None, owners: Owners, order: Order) -> None:
        """Hand all that lies beyond `edge` to `owners`. None is the far left."""
        edges = self.edges
        while edge and edges and not order.below(edges[-1].high, edge.low):
            last = edges.pop()
            self.owners.pop()
            if last is edge or (last.point is not None and last.point == edge.point):
                continue
            if order.identify:
                order.identify()
                edge = last if edge.point is None else edge
            else:
                edge = Edge.zone((last.low, last.high, edge.low, edge.high))
        if edge:
            edges.append(edge)
            self.owners.append(owners)
        else:
            self.owners[-1] = owners

    def simplified(self) -> "Partition":
        """Without the sharp edges at which nothing changes."""
        result = Partition(self.owners[:1])
        for edge, owners in zip(self.edges, self.owners[1:], strict=True):
            if edge.blurred or owners != result.owners[-1]:
                result.edges.append(edge)
                result.owners.append(owners)
        return result

    def between(self, left: Edge | None, right: Edge | None, order: Order) -> range:
        """The indices of the edges that are not certainly outside left to right."""
        edges, below = self.edges, order.below
        first, stop = 0, len(edges)
        while left and first < stop and below(edges[first].high, left.low):
            first += 1
        while right and first < stop and below(right.high, edges[stop - 1].low):
            stop -= 1
        return range(first, stop)


class Verdicts(dict[tuple[int, int], Partition]):
    """The partitions between two hypotheses a < b, each found when it is first wanted."""

    def __init__(self, duel: Callable[[int, int], Partition]) -> None:
        self.duel = duel

    def __missing__(self, pair: tuple[int, int]) -> Partition:
        self[pair] = verdict = self.duel(*pair)
        return verdict


def envelope(supports: Sequence[Partition], duel: Verdicts, order: Order) -> Partition:
    """The partition among several hypotheses, from that of each alone."""
    if len(supports) == 1:
        return supports[0]
    half = len(supports) // 2
    halves = envelope(supports[:half], duel, order), envelope(supports[half:], duel, order)
    return _merged(*halves, duel, order)


def _merged(first: Partition, second: Partition, duel: Verdicts, order: Order) -> Partition:
    if not first.edges and not second.edges and len(first.owners[0] + second.owners[0]) == 2:
        return duel[first.owners[0][0], second.owners[0][0]]
    result, left, i, k = Partition([()]), None, 0, 0
    ours, theirs = [*first.edges, None], [*second.edges, None]
    while True:
        a, b, own, other = first.owners[i], second.owners[k], ours[i], theirs[k]
        if own is None or (other is not None and other.low < own.low):
            right, k = other, k + 1
        else:
            right, i = own, i + 1
        if a and b:
            # Hypotheses that tie are equal here, so the first of each side speaks for the rest.
            verdict = duel[a[0], b[0]]
            winners = {(): (), a[:1]: a, b[:1]: b, (a[0], b[0]): a + b}
            inside = verdict.between(left, right, order)
            result.cut(left, winners[verdict.owners[inside.start]], order)
            for index in inside:
                result.cut(verdict.edges[index], winners[verdict.owners[index + 1]], order)
        else:
            result.cut(left, a or b, order)
        if right is None:
            return result.simplified()
        left = right


def precedes(left: Edge | None, right: Edge | None) -> bool:
    """Whether one edge is certainly not beyond another. Nothing is certain of None."""
    if left is None or right is None:
        return False
    return bool(left.high <= right.low) or (left.point is not None and left.point == right.point)


def rivals(left: Edge | None, right: Edge | None, live: Sequence[int], duel: Verdicts) -> Owners:
    """The hypotheses that no single other one beats everywhere between two edges."""

    def may_win(i: int, k: int) -> bool:
        verdict = duel[min(i, k), max(i, k)]
        ends = [None, *verdict.edges, None]
        cells = zip(ends[:-1], ends[1:], verdict.owners, strict=True)
        if any(e.blurred and not (precedes(e, left) or precedes(right, e)) for e in verdict.edges):
            return True
        return any(
            i in owners and not (precedes(end, left) or precedes(right, start))
            for start, end, owners in cells
        )

    return tuple(i for i in live if all(may_win(i, k) for k in live if k != i))
