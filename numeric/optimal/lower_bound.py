"""A lower bound on the cost of every rule with one bit, in doubles with their rounding allowed for.

V_t(odds) is the least cost after t steps. It is concave, rises and is 0 at 0, so it lies above the
chords through lower bounds at a grid of odds. Each chord is the cost of a made-up state, and every
true state is a garbling of a mixture of those. So V_(t+1) is at least the least cost of a Bayes
step from one of them. Any grids are valid: they affect only how close the bound is.
"""

import math
from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

from numeric.core.arithmetic.doubles import Array
from numeric.core.progress import paced
from numeric.optimal.ratio_tests import LARGEST_LEVEL, RatioTests
from numeric.optimal.sweeps import OddsPath, bayes_step

DOWN = 1 - 2.0**-48  # 32 roundings, where no formula here has more than 16
_UNDERFLOW = 2.0**-700  # above all that subnormal numbers can lose, times the largest odds
_CHECKED_EVERY = 4  # steps, on one grid
_MANY = 120  # states, from which blocks pay
_HARMLESS = 1 - 1e-13


class MadeUpStates:
    """Before any observation the decision is 0. `work` counts the costs that were evaluated."""

    def __init__(self, tests: RatioTests) -> None:
        self.tests, self.x, self.y = tests, np.zeros(1), np.ones(1)
        self.grid, self.values, self.work = np.zeros(0), np.zeros(0), 0
        self.has_settled = False  # so that steps were skipped
        self._history: list[tuple[Array, Array, NDArray[np.intp] | None]] = []
        self._probes: list[Array] = []

    def _costs(self, odds: Array, x: Array, y: Array) -> Array:
        """Of a Bayes step from each of these states, with the odds along a new last axis."""
        top, bottom = np.stack([x, 1 - x])[..., None], np.stack([1 - y, y])[..., None]
        parts = self.tests.least_risks(top / np.maximum(bottom, 1 / LARGEST_LEVEL) * odds)
        parts *= bottom
        total: Array = parts[0] + parts[1]
        self.work += total.size
        return total

    def _least(self, grid: Array) -> tuple[Array, NDArray[np.intp]]:
        costs = self._costs(grid, self.x, self.y)
        return costs.min(axis=0), costs.argmin(axis=0)

    def _least_by_blocks(self, grid: Array) -> tuple[Array, NDArray[np.intp]]:
        """In a block of nodes, only the states that do well at one of its ends are evaluated. The
        cost from any other is concave in the odds, and so is above the chord across the block."""
        width = math.isqrt(len(self.x) // 4)
        nodes = np.minimum(
            np.arange(0, len(grid), width)[:, None] + np.arange(width + 1), len(grid) - 1
        )
        odds, blocks = grid[nodes[:, :-1]], np.arange(len(nodes))
        low, high = odds[:, :1], grid[nodes[:, -1:]]
        ends = self._costs(np.append(low, grid[-1]), self.x, self.y)
        excess = ends - ends.min(axis=0)
        chosen = np.minimum(excess[:, :-1], excess[:, 1:]).argpartition(4 * width, axis=0)[
            : 4 * width
        ]
        costs = self._costs(odds, self.x[chosen], self.y[chosen])
        least, best = costs.min(axis=0), chosen[costs.argmin(axis=0), blocks[:, None]]
        left, right = ends[:, :-1].copy(), ends[:, 1:].copy()
        left[chosen, blocks] = right[chosen, blocks] = np.inf
        with np.errstate(invalid="ignore"):  # the last block may be one node
            shares = (high - odds) / (high - low), (odds - low) / (high - low)
        chords = left.min(axis=0)[:, None] * shares[0] + right.min(axis=0)[:, None] * shares[1]
        doubtful = np.flatnonzero(~(chords >= least * _HARMLESS).ravel()[: len(grid)])
        least, best = np.minimum(least, chords).ravel()[: len(grid)], best.ravel()[: len(grid)]
        if len(doubtful):
            least[doubtful], best[doubtful] = self._least(grid[doubtful])
        return least, best

    def probe(self, nodes: Array) -> tuple[Array, NDArray[np.intp]]:
        """Adds rising nodes to the next grid. About their values, and the states that give them."""
        few = min(len(self.x), 2 * len(nodes)) < _MANY
        least, best = (self._least if few else self._least_by_blocks)(nodes)
        self._probes.append(np.array([nodes, least]))
        return least, best

    def probed(self) -> Array:
        """The nodes in order, and their values."""
        found = np.concatenate(self._probes, axis=1)
        return found[:, found[0].argsort()] if self._probes[1:] else found

    def advance(self, parents: NDArray[np.intp] | None = None) -> None:
        """On to the nodes that were probed. A chain will go back from them only to `parents`."""
        (grid, least), self._probes = self.probed(), []
        self._history.append((self.x, self.y, parents))
        self.grid, self.values = grid, (c := np.maximum(least * DOWN**2 - _UNDERFLOW, 0))
        # The slopes need not be right: each line is then lowered until it is under both its ends.
        x = np.minimum(np.clip(np.diff(c) / np.diff(grid), 0, 1), (c / grid)[1:] * DOWN**2)
        x = np.minimum(x, (c / grid)[:-1] * DOWN**2)
        y = np.minimum(c[:-1] * DOWN - grid[:-1] * x, c[1:] * DOWN - grid[1:] * x)
        self.x = np.concatenate([[min(c[0] / grid[0] * DOWN, 1)], x, [0]])
        self.y = np.concatenate([[0], y, c[-1:]])

    def bound(self, odds: float, factor: float = 1) -> OddsPath:
        """The bound after one more step, and about the chain of states that gives it."""
        (least,), _ = self._least(np.array([odds]))
        path, steps = [odds], []
        for x, y, parents in reversed([*self._history, (self.x, self.y, None)]):
            if parents is None:
                near = self._costs(np.array(path[-1:]), x, y).argmin(axis=0)
            else:  # between the nodes of one grid, the best step would always be to do nothing
                index = int(self.grid.searchsorted(path[-1]))
                near = parents[max(index - 1, 0) : index + 1]
            tried = (bayes_step(self.tests, path[-1], x.item(i), y.item(i)) for i in near.tolist())
            steps.append(min(tried, key=lambda step: path[-1] * step.x + step.y))
            path.append(steps[-1].earlier(path[-1]))
        return OddsPath(
            path[-2::-1], max(float(least) * factor * DOWN - _UNDERFLOW, 0), steps[::-1]
        )

    def on_grids(self, grids: Iterable[Array], odds: float) -> OddsPath:
        """The bound for one step more than there are grids."""
        for grid in grids:
            self.probe(grid)
            self.advance()
        return self.bound(odds)

    def on_one_grid(self, grid: Array, n: int, odds: float, allowed: float) -> OddsPath:
        """If a step leaves each value at least theta times what it was, then by concavity so does
        every later step. The rest are skipped once that loses no more than the share `allowed`."""
        for step in paced(n - 1, self.tests.force):
            before = self.values
            self.advance(self.probe(grid)[1])
            if step % _CHECKED_EVERY == 0 and before.all():
                theta = min(float((self.values / before).min()), 1) * DOWN**4
                if (factor := theta ** (n - 1 - step) * DOWN) > 1 - allowed:
                    self.has_settled = True
                    self._history += self._history[-1:] * (n - 1 - step)
                    return self.bound(odds, factor)
        return self.bound(odds)
