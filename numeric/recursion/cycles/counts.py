"""Cycles of a model of counts.

An entry that dies out quickly sends an edge off to ever larger counts, so the regions never quite
repeat. Once all that lies beyond it is negligible, it is left to the radii of the step.
"""

import copy
from dataclasses import replace
from functools import partial
from itertools import chain
from operator import le

from flint import arb

from numeric.core.errors import Undecided
from numeric.recursion.cycles.leap import CycleChecks, Cycles, Rows
from numeric.recursion.partition import Edge
from numeric.recursion.regions import RegionWalk
from numeric.recursion.split import Split
from numeric.recursion.walk import Moves, ball


class CountCycles(Cycles[Split]):
    walk: RegionWalk

    def __init__(self, walk: RegionWalk, spare: int) -> None:
        super().__init__(walk, walk.history, spare)
        self.negligible = arb(2) ** -(2 * spare + 128)

    def _beyond(self, edge: Edge, live: list[int]) -> list[arb]:
        return [ball(1 - whole - rest) for whole, rest in self.walk.space.cumulative(edge, live)]

    def _near(self, split: Split) -> Split:
        """Without its remote edges."""
        edges = list(split.edges)
        while edges and all(x < self.negligible for x in self._beyond(edges[-1], split.live)):
            edges.pop()
        return replace(split, decisions=split.decisions[: len(edges) + 1], edges=edges)

    def _same(self, first: Split, second: Split) -> bool:
        first, second = self._near(first), self._near(second)
        return first.matches(second)

    def _suits(self, rule: Split, live: list[int]) -> bool:
        return rule.live == live

    def _remote(self, split: Split, near: Split) -> tuple[set[int], list[arb]]:
        """The decisions that may share the remote counts, and the most that those may weigh."""
        if len(split.edges) == len(near.edges):
            return set(), []
        beyond = self._beyond(split.edges[len(near.edges)], split.live)
        most = [x if x.is_zero() else self.negligible for x in beyond]
        return set(chain(*split.decisions[len(near.edges) :])), most

    def _moves(self, rule: Split) -> Moves:
        near = self._near(rule)
        moves = {i: list(map(ball, x)) for i, x in self.walk.moves(near, near.edges).items()}
        sharing, most = self._remote(rule, near)
        for i in sharing:
            masses = moves.setdefault(i, [arb(0)] * len(self.indices))
            for k, x in zip(rule.live, most, strict=True):
                masses[k] += arb(0, x)
        return moves

    def _proof(self, cycle: list[dict[int, Split]], states: list[Rows]) -> CycleChecks:
        cutter = copy.copy(self.walk)
        cutter.columns = [list(map(ball, column)) for column in cutter.columns]  # no fractions
        priors = [ball(w).log() for w in cutter.priors]

        def holds(j: int, split: Split, near: Split, low: Rows, high: Rows) -> bool:
            owners = sorted(set(chain(*near.decisions)))
            least = {k: low[k][0, j].log() + priors[k] for k in owners}
            most = {k: high[k][0, j].log() + priors[k] for k in split.live}
            if split.tied or not all(x.is_finite() for x in (*least.values(), *most.values())):
                return False
            found = cutter.split(j, {k: least[k].union(most[k]) for k in owners})
            if not near.matches(replace(found, live=near.live)):
                return False
            # Each of the others, at its strongest, must win remote counts at the most.
            sharing, allowed = self._remote(split, near)
            for k in (k for k in split.live if k not in owners):
                found = cutter.split(j, dict(sorted({**least, k: most[k]}.items())))
                for left in (left for left, _, best, _ in found.cells() if k in best):
                    if left is None or k not in sharing:
                        return False
                    if not all(map(le, self._beyond(left, split.live), allowed)):
                        return False
            return True

        def check(splits: list[tuple[int, Split, Split]], low: Rows, high: Rows) -> bool:
            try:
                return all(holds(*split, low, high) for split in splits)
            except Undecided:
                return False

        phases = ([(j, x, self._near(x)) for j, x in splits.items()] for splits in cycle)
        return CycleChecks([partial(check, splits) for splits in phases])
