"""What becomes of one column: the line cut into cells, each with its decision."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from operator import add
from typing import cast

from flint import arb

from numeric.core.arithmetic import Real
from numeric.model.model import Ties, recipients
from numeric.recursion.partition import Edge, Order, Owners, Partition, Verdicts, envelope, rivals
from numeric.recursion.space import Cumulative
from numeric.recursion.walk import Moves

# The edge at which a cell starts, its owners, and whether it is sure that they all are best in it.
_Cell = tuple[Edge | None, Owners, bool]


@dataclass(slots=True)
class Split:
    """`decisions[i]` share the outcomes between the sharp edges i - 1 and i equally.

    If i is in `unsure`, they share them in proportions that are not known.
    """

    live: list[int]  # the hypotheses under which the column has positive probability
    decisions: list[Owners] = field(default_factory=list)
    edges: list[Edge] = field(default_factory=list)
    unsure: set[int] = field(default_factory=set)
    tied: bool = False
    slivers: int = 0  # regions that are known to exist, but are too thin for the precision

    @classmethod
    def of(
        cls,
        live: list[int],
        supports: list[Partition],
        duel: Verdicts,
        order: Order,
        previous: int,
        ties: Ties,
    ) -> "Split":
        split, settled = cls(live), False
        for edge, owners, sure in _cells(live, supports, duel, order):
            if not owners:  # it has probability 0, and may go with a neighbour
                continue
            if sure and len(owners) > 1:
                split.tied, owners = True, tuple(recipients(owners, previous, ties))
            if not sure:
                split.unsure.add(len(split.decisions))
            elif settled and owners == split.decisions[-1]:
                continue
            if edge and split.decisions:
                split.edges.append(edge)
            split.decisions.append(owners)
            settled = sure
        return split

    def at(self, logs: Mapping[int, Real]) -> "Split":
        """The same cells, with the edges of weights that lie among those it was found for."""
        edges = []
        for edge in self.edges:
            if piece := edge.piece:
                a, b = pair = edge.pair
                x = piece.crossing(logs[b] - logs[a])
                edge = Edge(x, x, None, piece, pair)
            edges.append(edge)
        return Split(self.live, self.decisions, edges, self.unsure, self.tied)

    def masses(self, below: Sequence[Sequence[Cumulative]], size: int, zero: Real) -> Moves:
        """The probability of each decision, from the live hypotheses' below each edge."""
        moves: dict[int, list[Real]] = {}
        live = self.live
        ends = pairwise([[(0, zero)] * len(live), *below, [(1, zero)] * len(live)])
        for index, (decisions, (left, right)) in enumerate(zip(self.decisions, ends, strict=True)):
            masses = [
                zero if a is b else b[1] - a[1] if a[0] == b[0] else b[1] - a[1] + (b[0] - a[0])
                for a, b in zip(left, right, strict=True)
            ]
            if index in self.unsure:
                masses = [arb(0).union(cast(arb, mass)) for mass in masses]
            elif len(decisions) > 1:
                masses = [mass / len(decisions) for mass in masses]
            if len(live) < size:
                of = dict(zip(live, masses, strict=True))
                masses = [of.get(k, zero) for k in range(size)]
            for i in decisions:
                moves[i] = list(map(add, moves[i], masses)) if i in moves else masses
        return moves

    def matches(self, other: "Split") -> bool:
        """Whether both are sure, and differ at most in where their moving edges are."""
        ours, theirs = (
            (
                x.live,
                x.decisions,
                x.tied,
                [(e.point, e.pair, e.piece and e.piece.stretch.low) for e in x.edges],
            )
            for x in (self, other)
        )
        return ours == theirs and not (self.unsure or other.unsure)

    def cells(self) -> Iterator[tuple[Edge | None, Edge | None, Owners, bool]]:
        """The two edges of each cell, its decisions, and whether they are sure."""
        for index, (left, right) in enumerate(pairwise([None, *self.edges, None])):
            yield left, right, self.decisions[index], index not in self.unsure


def _cells(
    live: list[int], supports: list[Partition], duel: Verdicts, order: Order
) -> Iterator[_Cell]:
    partition = envelope(supports, duel, order)
    if not any(
        edge.blurred and not cast(arb, edge.low).is_finite() for edge in partition.edges[:1]
    ):
        yield None, partition.owners[0], True
    for edge, owners in zip(partition.edges, partition.owners[1:], strict=True):
        if not edge.blurred:
            yield edge, owners, True
            continue
        # Cutting a zone where supports end keeps probabilities that are 0 out of it.
        low, high = (
            Edge(x, x) if cast(arb, x).is_finite() else None for x in (edge.low, edge.high)
        )
        cuts = [low]
        for end in sorted(
            (e for s in supports for e in s.edges), key=lambda e: cast(arb, e.low).mid()
        ):
            last = cuts[-1]
            if (last is None or last.high < end.low) and (high is None or end.high < high.low):
                cuts.append(end)
        for left, right in pairwise([*cuts, high]):
            possible = rivals(left, right, live, duel)
            yield left, possible, len(possible) == 1
        if high:
            yield high, owners, True
