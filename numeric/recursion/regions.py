"""(2.3) for continuous hypotheses and for counts, in fractions, balls or floats."""

import operator
from collections import deque
from collections.abc import Mapping, Sequence
from fractions import Fraction
from functools import partial
from typing import cast

from flint import arb, fmpq

from numeric.core import limits
from numeric.core.arithmetic import Arithmetic, Pointwise, Rationals, Real
from numeric.model.model import Model
from numeric.model.ratios.pieces import RatioLimit
from numeric.recursion.continuous_space import ContinuousSpace
from numeric.recursion.count_space import CountSpace
from numeric.recursion.known_ratios import KnownRatios
from numeric.recursion.memoryless import Memoryless
from numeric.recursion.partition import Edge, Order, Verdicts
from numeric.recursion.space import Space, Touches, Weights
from numeric.recursion.split import Split
from numeric.recursion.walk import REMEMBERED_STEPS, Columns, Moves, Walk, carry, is_below, is_zero


class RegionWalk(Walk):
    """Each column cuts the sample space into regions, and sends on their probabilities.

    With `assume`, and always in floats, numbers that cannot be told apart are taken as equal.
    """

    def __init__(
        self, model: Model, ops: Arithmetic[Real], start: Walk | None = None, assume: bool = False
    ) -> None:
        super().__init__(model, ops, start)
        self.zero = ops.number(0)
        self.earlier = self.columns  # one step before
        self.blurred = False  # at the last step
        self.history: deque[dict[int, Split]] = deque(maxlen=1)
        if not isinstance(ops, Pointwise):
            self.order = Order(operator.lt, lambda: None)
        elif ops.rigorous:
            self.order = Order(operator.lt, self.assume_equal if assume else None)
        else:
            self.order = Order(partial(is_below, ops), self.assume_equal)
        self.space: Space
        self.proofs: tuple[KnownRatios, Memoryless] | tuple[()] = ()
        if model.densities:
            self.space = ContinuousSpace(model, ops, self.order)
            if start:
                self.proofs = KnownRatios(self.space, start), Memoryless(self.space)
        else:
            self.space = CountSpace(model, ops, self.order)
            self.history = deque(maxlen=REMEMBERED_STEPS)
            if isinstance(ops, Pointwise) and self.order.identify is None:
                # Rows stay fractions while they can, so that ties between them are seen.
                self.zero = fmpq(0)
                origin = [[fmpq(j == 0)] * model.size for j in range(model.size)]
                self.columns = start.columns if start else origin

    def step(self) -> tuple[Columns | None, bool]:
        return self.follow(self.splits())

    def splits(self) -> dict[int, Split]:
        return {
            j: self.split(j, self.logs(column, live))
            for j, column in enumerate(self.columns)
            if (live := [k for k, y in enumerate(column) if not is_zero(y)])
        }

    def note(self, splits: dict[int, Split]) -> None:
        """Remember the splits of a step."""
        self.history.append(splits)
        self.blurred = any(split.unsure for split in splits.values())
        for proof in self.proofs:
            proof.advance(splits)

    def follow(self, splits: dict[int, Split]) -> tuple[Columns | None, bool]:
        """`step`, given its splits."""
        tied = any(split.tied for split in splits.values())
        if stays(splits):
            return None, tied
        self.note(splits)
        moves = {j: self.moves(split, split.edges) for j, split in splits.items()}
        columns: Columns = carry(self.columns, moves, self.zero)
        if isinstance(self.ops, Rationals):
            self.ops.bounded(_longest(columns))
            self.earlier = self.columns
        elif isinstance(self.zero, fmpq):
            columns = [[_shortened(y) for y in column] for column in columns]
        return columns, tied

    def resume(self, n: int, columns: Columns) -> None:
        super().resume(n, columns)
        if self.proofs:
            self.proofs[0].known = {}

    def foresee(self, n: int) -> None:
        before, now = map(_longest, (self.earlier, self.columns))
        # Rational thresholds usually multiply the digits at each step.
        growth = Fraction(int(now.height_bits()), int(before.height_bits()) + 1000)
        if isinstance(self.ops, Rationals) and growth > 1.5 and not self.frozen_at:
            self.ops.bounded(now, growth ** min(n - self.n, 64))

    def settle_risk(self, target: Fraction) -> bool:
        if self.order.identify is None:
            return super().settle_risk(target)
        self.order.identify()
        return True

    def logs(self, column: Sequence[Real], live: list[int]) -> Mapping[int, Real]:
        if isinstance(self.ops, Rationals):
            return dict.fromkeys(live, self.zero)  # they are not used
        return {k: self.ops.log(self.priors[k] * column[k]) for k in live}

    def split(self, j: int, logs: Mapping[int, Real]) -> Split:
        return self.cut(j, logs, partial(self.touches, j))

    def cut(self, j: int, logs: Mapping[int, Real], touches: Touches) -> Split:
        space = self.space
        space.slivers = 0
        duel = Verdicts(partial(space.duel, Weights(self.columns[j], logs, touches)))
        supports = [space.supports[k] for k in logs]
        split = Split.of(list(logs), supports, duel, self.order, j, self.model.ties)
        split.slivers = space.slivers
        return split

    def touches(self, j: int, a: int, b: int, limit: RatioLimit) -> bool:
        return any(proof.touches(j, a, b, limit) for proof in self.proofs)

    def moves(self, split: Split, edges: list[Edge]) -> Moves:
        """The probability of each decision, if the edges of the split are these."""
        below = [self.space.cumulative(edge, split.live) for edge in edges]
        return split.masses(below, self.model.size, self.zero)


def stays(splits: dict[int, Split]) -> bool:
    """Whether every decision is kept."""
    return all(split.decisions == [(j,)] for j, split in splits.items())


def _longest(columns: Columns) -> fmpq:
    return max((cast(fmpq, y) for column in columns for y in column), key=fmpq.height_bits)


def _shortened(y: Real) -> Real:
    return arb(y) if isinstance(y, fmpq) and y.height_bits() > limits.AUTO_EXACT_BITS else y
