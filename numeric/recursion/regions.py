"""(2.3) for continuous hypotheses and for counts, in fractions, balls or floats."""

import operator
from dataclasses import dataclass
from fractions import Fraction
from functools import partial

from flint import arb, fmpq

from numeric import limits
from numeric.arithmetic import Arithmetic, Number, Pointwise, Rationals
from numeric.families.base import Continuous
from numeric.model import Model
from numeric.recursion.known_ratios import KnownRatios, Source
from numeric.recursion.lattice import Lattice
from numeric.recursion.line import Line
from numeric.recursion.partition import Edge, Order, Verdicts, envelope, rivals
from numeric.recursion.reduction import absorbing_decision
from numeric.recursion.space import Cumulative, Space, Weights
from numeric.recursion.walk import Columns, Moves, Walk, carry, is_below, recipients

Decisions = tuple[int, ...]


@dataclass(slots=True)
class Split:
    """What becomes of a column: `decisions[i]` share the outcomes below `edges[i]`, and so on.

    Each blurred edge has the decisions that are possible inside it in `zones`.
    """

    live: list[int]  # the hypotheses under which the column has positive probability
    decisions: list[Decisions]
    edges: list[Edge]
    zones: dict[Edge, list[int]]
    tied: bool = False


class RegionWalk(Walk):
    """Each column cuts the sample space into regions, and sends on their probabilities.

    With `assume`, and always in floats, numbers that cannot be told apart are taken as equal.
    """

    def __init__(
        self, model: Model, ops: Arithmetic, start: Walk | None = None, assume: bool = False
    ) -> None:
        super().__init__(model, ops, start)
        self.zero, self.one = ops.number(0), ops.number(1)
        self.blurred = False  # at the last step
        if not isinstance(ops, Pointwise):
            self.order = Order(operator.lt, lambda: None)
        elif ops.rigorous:
            self.order = Order(operator.lt, self.assume_equal if assume else None)
        else:
            self.order = Order(partial(is_below, ops), self.assume_equal)
        self.space: Space
        self.ratios: KnownRatios | None = None
        self.absorbing = absorbing_decision(model)
        if isinstance(model.hypotheses[0], Continuous):
            self.space = Line(model, ops, self.order)
            self.ratios = start and KnownRatios(self.space, start)
        else:
            assert isinstance(ops, Pointwise)
            self.space = Lattice(model, ops, self.order)
            if self.order.identify is None:  # the rows of finite hypotheses stay fractions
                self.zero, self.one = fmpq(0), fmpq(1)
                self.columns = [[fmpq(j == 0)] * model.size for j in range(model.size)]

    def step(self) -> tuple[Columns | None, bool]:
        splits = {
            j: self._split(j, live)
            for j, column in enumerate(self.columns)
            if (live := [k for k, y in enumerate(column) if not bool(y == 0)])
        }
        tied = any(split.tied for split in splits.values())
        if all(split.decisions == [(j,)] for j, split in splits.items()):
            return None, tied
        self.blurred = any(split.zones for split in splits.values())
        columns = self.carried(splits)
        if self.ratios and self.ratios.known:
            self.ratios.advance(_sources(splits))
        if isinstance(self.ops, Rationals):
            for column in columns:
                for y in column:
                    self.ops.bounded(y)
        elif isinstance(self.zero, fmpq):
            columns = [[_shortened(y) for y in column] for column in columns]
        return columns, tied

    def settle_risk(self, target: Fraction) -> bool:
        if self.order.identify is None:
            return super().settle_risk(target)
        self.order.identify()
        return True

    def carried(self, splits: dict[int, Split]) -> Columns:
        moves = {j: self.moves(split, split.edges) for j, split in splits.items()}
        return carry(self.columns, moves, self.zero)

    def logs(self, column: list[Number], live: list[int]) -> dict[int, Number]:
        if isinstance(self.ops, Rationals):
            return {}
        return {k: self.ops.log(self.priors[k] * column[k]) for k in live}

    def _split(self, j: int, live: list[int]) -> Split:
        if j == self.absorbing and self.n:
            return Split(live, [(j,)], [], {})
        column, space, order = self.columns[j], self.space, self.order
        balanced = partial(self.ratios.balanced, j) if self.ratios else None
        weights = Weights(column, self.logs(column, live), balanced)
        duel = Verdicts(partial(space.duel, weights))
        partition = envelope([space.supports[k] for k in live], duel, order)
        split = Split(live, [], [], {}, any(len(owners) > 1 for owners in partition.owners))
        # What nobody owns has probability 0, and may go with what is before it.
        decisions = tuple(
            recipients(next(filter(None, partition.owners), live), j, self.model.ties)
        )
        for edge, owners in zip([None, *partition.edges], partition.owners, strict=True):
            earlier = decisions
            if len(owners) > 1:
                decisions = tuple(recipients(owners, j, self.model.ties))
            elif owners:
                decisions = owners
            if edge and edge.blurred:
                possible = rivals(edge, live, duel, order)
                if decisions == earlier and {*possible, *decisions} == {decisions[0]}:
                    continue
                split.zones[edge] = possible
            elif edge and decisions == earlier:
                continue
            split.decisions.append(decisions)
            if edge:
                split.edges.append(edge)
        return split

    def moves(self, split: Split, edges: list[Edge]) -> Moves:
        """The probability of each decision, if the edges of the split are these."""
        moves: Moves = {}
        live, size = split.live, self.model.size

        def send(
            left: list[Cumulative], right: list[Cumulative], to: Decisions, sure: bool
        ) -> None:
            masses = [
                high - low + 1 if upper > lower else high - low - (upper < lower)
                for (lower, low), (upper, high) in zip(left, right, strict=True)
            ]
            if not sure:
                masses = [arb(0).union(mass) for mass in masses]
            elif len(to) > 1:
                masses = [mass / len(to) for mass in masses]
            if len(live) < size:
                of = dict(zip(live, masses, strict=True))
                masses = [of.get(k, self.zero) for k in range(size)]
            for i in to:
                moves[i] = list(map(operator.add, moves[i], masses)) if i in moves else masses

        left = self._cumulative(None, live, 0)
        for edge, decisions in zip([*edges, None], split.decisions, strict=True):
            if edge and edge.blurred:
                right, beyond = (self._cumulative(x, live, 0) for x in (edge.low, edge.high))
                send(right, beyond, tuple(split.zones[edge]), False)
            else:
                right = (
                    self.space.cumulative(edge, live) if edge else self._cumulative(None, live, 1)
                )
                beyond = right
            send(left, right, decisions, True)
            left = beyond
        return moves

    def _cumulative(self, x: Number | None, live: list[int], whole: int) -> list[Cumulative]:
        """At the end of a zone, which may be infinite; or `whole` throughout, if there is none."""
        if x is not None and x.is_finite():
            return self.space.cumulative(Edge(x, x), live)
        return [(whole if x is None else int(x > 0), self.zero)] * len(live)


def _shortened(y: Number) -> Number:
    return arb(y) if isinstance(y, fmpq) and y.height_bits() > limits.AUTO_EXACT_BITS else y


def _sources(splits: dict[int, Split]) -> dict[int, list[Source]]:
    sources: dict[int, list[Source]] = {}
    for j, split in splits.items():
        cells = zip([None, *split.edges], [*split.edges, None], split.decisions, strict=True)
        for left, right, decisions in cells:
            for i in decisions:
                sources.setdefault(i, []).append((j, left, right))
        for zone, possible in split.zones.items():
            for i in possible:
                sources.setdefault(i, []).append((-1, zone, zone))  # of which nothing is known
    return sources
