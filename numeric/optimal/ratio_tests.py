"""The likelihood ratio tests of two hypotheses, in a table that is refined where it is used.

With L = p_1/p_0, the test at the level t has the errors u = P_0(L > t) and v = P_1(L <= t). Then
r(t) = t u + v is the integral of min(t p_0, p_1). It is concave and rises, so it lies above the
chords through any lower bounds on it.
"""

import math
from bisect import bisect_right
from collections.abc import Iterable
from contextlib import suppress
from functools import cache, partial
from typing import TypeAlias

import numpy as np
from flint import arb, fmpq

from numeric.core.arithmetic import working_precision
from numeric.core.arithmetic.doubles import Array
from numeric.core.errors import InputError, Undecided
from numeric.core.precision import as_ball, is_tight
from numeric.core.progress import paced
from numeric.model.model import Model
from numeric.recursion.cutter import Cutter

ErrorPair: TypeAlias = tuple[float, float]

LARGEST_LEVEL = 2.0**300
_BITS, _KEPT_BITS = 80, 40
_TRIES = 14
_ROUNDS = 40


class RatioTests:
    def __init__(self, model: Model, force: bool) -> None:
        self.force = force
        self.has_atoms = model.is_discrete
        self.bits = _BITS + 2 * max(law.detail for law in model.hypotheses)
        self._cutter = cache(partial(Cutter, Model(*model.hypotheses, ties="lowest")))
        self._rows: dict[float, tuple[float, float, float]] = {0.0: (1.0, 0.0, 0.0)}
        reach = math.asinh(4 * math.log(LARGEST_LEVEL))
        self._add(np.exp(np.sinh(np.linspace(-reach, reach, 61)) / 4).tolist())

    def enclosed(self, level: float) -> tuple[float, arb, arb]:
        """A level and its errors. One whose thresholds lie too near an end gives way to another."""
        for attempt in range(_TRIES):
            bits = self.bits * (1 if attempt < 2 else 5)
            with working_precision(bits) as balls, suppress(Undecided):
                cutter = self._cutter(balls)
                split = cutter.divide(0, [fmpq(*level.as_integer_ratio()), fmpq(1)])
                moves = cutter.moves(split, split.edges)
                u, v = (arb(as_ball(moves[1 - k][k]) if 1 - k in moves else 0) for k in (0, 1))
                if not split.unsure and is_tight(level * u + v, _KEPT_BITS):
                    return level, u, v
            if attempt >= 2:
                level = level * (1 + 2.0**-30) if attempt == 2 else math.sqrt(level)
        raise InputError("the likelihood ratio tests cannot be resolved")

    def seems_bounded(self) -> bool:
        """Is the ratio bounded in both directions? This only steers a search."""
        with suppress(InputError):
            return self.enclosed(1e30)[1].is_zero() and self.enclosed(1e-30)[2].is_zero()
        return False

    def __call__(self, level: float) -> ErrorPair:
        """About the errors at that level. They are those of a test, which may be randomised."""
        index = bisect_right(self._knots, level)
        if index == len(self._knots):
            return self._errors[-1]
        (u, v), (next_u, next_v) = self._errors[index - 1 : index + 1]
        low, high = self._knots[index - 1 : index + 1]
        share = (level - low) / (high - low)
        return u + share * (next_u - u), v + share * (next_v - v)

    def least_risks(self, levels: Array) -> Array:
        """At most r at each level, but for a few roundings of positive numbers."""
        return np.interp(levels, self.levels, self._floors)

    def chords(self, levels: Array) -> tuple[Array, Array]:
        """About the slope and the intercept of that bound: the errors of a made-up test."""
        cells = self.levels[1:].searchsorted(levels)
        return self._slopes[cells], self._intercepts[cells]

    def refine(self, levels: Array, weights: Array, allowed: float) -> bool:
        """Until the chords at these levels, so weighted, lose at most `allowed`. Was it needed?"""
        before = len(self._rows)
        for _ in range(_ROUNDS):
            cells = np.minimum(self.levels.searchsorted(levels), len(self._sags)) - 1
            use = np.bincount(np.maximum(cells, 0), weights, len(self._sags))
            padded = np.pad(use, 1)  # another rule might use the next cell instead
            near = np.maximum.reduce([padded[:-2], use, padded[2:]])
            if (losses := near * self._sags).sum() <= allowed:
                break
            worst = losses > max(allowed / np.count_nonzero(losses), losses.max() / 1000)
            if not self._add(self._middles[worst].tolist()):
                break
        return len(self._rows) > before

    def _add(self, levels: Iterable[float]) -> bool:
        new = [level for level in levels if level not in self._rows]
        before = len(self._rows)
        with working_precision(self.bits):
            for index in paced(len(new), self.force):
                with suppress(InputError):
                    level, u, v = self.enclosed(new[index - 1])
                    floor = math.nextafter(float((level * u + v).lower()), 0)
                    self._rows[level] = float(u), float(v), max(floor, 0)
        self._tabulate()
        return len(self._rows) > before

    def _tabulate(self) -> None:
        self.levels = t = np.array(sorted(self._rows))
        u, v, floors = np.array([self._rows[level] for level in t.tolist()]).T
        self._floors = np.maximum.accumulate(floors)
        masses, widths = np.maximum(-np.diff(u), 0), np.diff(t)
        self._slopes = np.append(np.clip(np.diff(self._floors) / widths, u[1:], u[:-1]), 0)
        self._intercepts = np.maximum(self._floors - t * self._slopes, 0)
        with np.errstate(all="ignore"):
            # The mean of L in a cell is where its two tangents to r meet, and r sags most.
            means = np.clip(np.nan_to_num((np.diff(v) / masses - t[:-1]) / widths), 0, 1)
        self._sags = masses * widths * means * (1 - means)
        self._middles = t[:-1] + widths * means  # an atom that is alone in its cell is hit at once
        spread = np.column_stack([np.maximum(2 * means - 1, 0), np.minimum(2 * means, 1)])
        knots = np.minimum(t[:-1, None] + widths[:, None] * spread, t[1:, None])
        self._knots: list[float] = [0.0, *knots.ravel().tolist()]
        errors = list(zip(u.tolist(), v.tolist(), strict=True))
        self._errors = [pair for pair in errors for _ in range(2)][:-1]
