"""Grids at the kinks of the least cost, for a lower bound. Nothing here bears on its validity.

Where the likelihood ratio has atoms, a host of rules tie or nearly tie, and the least cost is the
least of a few thousand lines. A grid at their kinks loses nothing; any other loses at every step.
"""

import math

import numpy as np
from numpy.typing import NDArray

from numeric.core.arithmetic.doubles import Array
from numeric.optimal.lower_bound import MadeUpStates
from numeric.optimal.sweeps import LARGEST_ODDS

_ASIDE = np.exp([[-0.3], [0.3]])  # from a state's own odds, where the search for its steps starts
_SLOPE, _FAR, _MOST_LOSS = 0.04, 2, 0.2  # how the tolerance grows outside the band
_THINNINGS, _INSERTIONS = 12, 40


class Kinks:
    """One step. Between the log odds `low` and `high` a chord may lose `goal` times what the step
    adds to the cost, or times `least_share` of the cost. Along a rule, the former add up to it."""

    def __init__(
        self, states: MadeUpStates, low: float, high: float, goal: float, least_share: float
    ) -> None:
        self.states, self.low, self.high = states, low, high
        self.goal, self.least_share = goal, least_share
        self.lines = np.zeros((3, 0))  # x, y, and the share of the cost that this step adds

    @np.errstate(all="ignore")
    def probe(self) -> None:
        """Likely steps suggest the kinks. A kink whose true value is lower reveals another line."""
        states = self.states
        found = [self._step(np.array([1 / LARGEST_ODDS, LARGEST_ODDS]), np.array([0, -1]))[0]]
        if len(grid := states.grid):
            own = np.stack([np.append(grid[0] / 2, grid), np.append(grid, grid[-1] * 2)])
            odds = own * _ASIDE
            for _ in range(3):
                lines, ratios = self._step(odds, slice(None))
                found.append(lines.reshape(3, -1))
                odds = own / ratios
        odds, costs, allowed = self._thinned(self._kinks(found))
        values, parents = states.probe(odds)
        missed = values < costs - allowed
        odds, parents = odds[missed], parents[missed]
        for _ in range(_INSERTIONS):
            if not len(odds):
                return
            odds, costs, shares = self._kinks([self._step(odds, parents)[0]])
            grid, values = states.probed()
            ends = np.concatenate([[0], grid, [np.inf]])
            cells = grid.searchsorted(odds)
            allowed = costs * self._tolerance(ends[cells], ends[cells + 1], shares)
            losses = costs - np.interp(odds, ends[:-1], np.append(0, values))
            odds = odds[(losses > 2 * allowed) & (odds < ends[cells + 1])]
            if len(odds):
                parents = states.probe(odds)[1]

    def _step(self, odds: Array, parents: NDArray[np.intp] | slice) -> tuple[Array, Array]:
        """The lines of Bayes steps, and the factors that take their odds one step back."""
        x, y, tests = self.states.x[parents], self.states.y[parents], self.states.tests
        u0, v0 = tests.chords(odds * ((1 - x) / np.maximum(y, 1e-100)))
        u1, v1 = tests.chords(odds * (x / np.maximum(1 - y, 1e-100)))
        of_x, of_y = u1 - u0, v0 - v1
        x, y = u0 + x * of_x, v1 + y * of_y
        lines = np.array([x, y, (odds * u0 + v1) / (odds * x + y)])
        return lines, np.where((of_x > 0) & (of_y > 0), of_x / of_y, 1)

    def _kinks(self, more: list[Array]) -> Array:
        """Rising odds, with the costs and the shares there, of the least of all lines so far."""
        from scipy.optimize import isotonic_regression  # slow to import, and seldom needed

        x, y, _ = lines = np.concatenate([self.lines, *more], axis=1)
        lowest = np.fmin.accumulate(y[order := x.argsort()])
        order = order[np.append(True, lowest[1:] < lowest[:-1])]
        lines = lines.take(order[np.append(np.diff(x[order]) > 0, True)], axis=1)
        if len(widths := np.diff(lines[0])):
            slopes = np.diff(lines[1]) / widths  # pooling those out of order leaves the convex hull
            lines = lines.take(isotonic_regression(slopes, weights=widths).blocks, axis=1)
        x, y, shares = self.lines = lines[:, ::-1]
        odds = -np.diff(y) / np.diff(x)
        kinks = np.array([odds, odds * x[1:] + y[1:], np.fmin(shares[1:], shares[:-1])])
        apart = np.append(True, odds[1:] > np.fmax.accumulate(odds)[:-1] * (1 + 1e-9))[: len(odds)]
        kinks = kinks.compress(apart & (odds > 1 / LARGEST_ODDS) & (odds < LARGEST_ODDS), axis=1)
        return kinks if kinks.size else np.array([[1], [(x + y).min()], [1]])

    def _tolerance(self, left: Array, right: Array, shares: Array) -> Array:
        """The share of the cost that a chord from `left` to `right` may lose."""
        away = np.maximum(np.maximum(np.log(left) - self.high, self.low - np.log(right)), 0)
        root = math.sqrt(self.goal) + _SLOPE * away * (1 + (away / _FAR) ** 2)
        found: Array = np.minimum(root**2 * np.fmax(shares, self.least_share), _MOST_LOSS)
        return found

    def _thinned(self, kinks: Array) -> tuple[Array, Array, Array]:
        """The odds that matter, with their costs and what a chord may lose of those."""
        for _ in range(_THINNINGS):
            odds, costs, shares = kinks
            ends, below = np.concatenate([[0], odds, [np.inf]]), np.append(0, costs)
            allowed = costs * self._tolerance(ends[:-2], ends[2:], shares)
            along = (odds - ends[:-2]) / (ends[2:] - ends[:-2])
            chords = below[:-1] + along * (np.append(costs[1:], 0) - below[:-1])
            losses = np.full(len(ends), np.inf)
            losses[1:-1] = np.maximum((costs - chords) / allowed, 1e-5)
            losses[::2] *= 2  # so that every other one goes, where they are all alike
            goes = losses[1:-1] < np.minimum(np.minimum(losses[:-2], losses[2:]), 1)
            if not goes.any():
                break
            kinks, allowed = kinks.compress(~goes, axis=1), allowed[~goes]
        return kinks[0], kinks[1], allowed
