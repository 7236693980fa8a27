"""Explicit rules for two hypotheses: the myopic rule, under prior odds that vary with the step.

The state of a rule is x = P_0(decide 1) and y = P_1(decide 0), and its cost is odds x + y at the
last step. A step maps x and y affinely. So with the later steps fixed, the cost is a constant plus
a multiple of odds' x + y at any earlier step, and the best step there is the myopic one for odds'.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple, TypeAlias

import numpy as np
from flint import arb

from numeric.core.arithmetic import working_precision
from numeric.core.arithmetic.doubles import Array
from numeric.core.progress import paced
from numeric.optimal.ratio_tests import LARGEST_LEVEL, RatioTests

Levels: TypeAlias = tuple[float, float]  # after decision j, decide 1 if L is above the j-th

LARGEST_ODDS = 2.0**190
_SWEEPS = 100
_SETTLED = 1e-3  # of the gap: a gain that is not worth another sweep


@dataclass(frozen=True)
class OddsPath:
    """A rule in doubles, or a chain of the made-up states of a lower bound."""

    odds: Sequence[float]
    cost: float
    steps: Sequence["BayesStep"]

    def uses(self) -> tuple[Array, Array]:
        """Its levels, and how much the cost depends on r at each."""
        first, second, before, _, of_y, *_ = np.array(self.steps).T
        scales = np.cumprod([1, *np.maximum(of_y[:0:-1], 0)])[::-1]
        return np.concatenate([first, second]), np.concatenate([before, 1 - before]) * np.tile(
            scales, 2
        )


def _levels(odds: float, x: float, y: float) -> Levels:
    return _level(odds * (1 - x), y), _level(odds * x, 1 - y)


def _level(top: float, bottom: float) -> float:
    return LARGEST_LEVEL if top >= LARGEST_LEVEL * bottom else max(top / bottom, 1 / LARGEST_LEVEL)


class BayesStep(NamedTuple):
    """From a state with y = `before`, to (x, y). These depend on the old ones by two factors."""

    first: float
    second: float
    before: float
    of_x: float
    of_y: float
    x: float
    y: float

    def earlier(self, odds: float) -> float:
        """A step that forgets the past leaves any odds as good as any other."""
        changed = odds * self.of_x / self.of_y if self.of_x > 0 and self.of_y > 0 else odds
        return min(max(changed, 1 / LARGEST_ODDS), LARGEST_ODDS)


def bayes_step(tests: RatioTests, odds: float, x: float, y: float) -> BayesStep:
    first, second = _levels(odds, x, y)
    (u0, v0), (u1, v1) = tests(first), tests(second)
    return BayesStep(first, second, y, u1 - u0, v0 - v1, u0 + x * (u1 - u0), v1 + y * (v0 - v1))


def followed(tests: RatioTests, odds: Sequence[float]) -> OddsPath:
    x, y, steps = 0.0, 1.0, []
    for step_odds in odds:
        steps.append(step := bayes_step(tests, step_odds, x, y))
        x, y = step.x, step.y
    return OddsPath(odds, odds[-1] * x + y, steps)


def polished(tests: RatioTests, odds: Sequence[float], gap: float) -> OddsPath:
    """Sweeps back for the odds and forward for the levels. They near a local optimum."""
    path = followed(tests, odds)
    for _ in range(_SWEEPS):
        earlier = [odds[-1]]
        for step in path.steps[:0:-1]:
            earlier.append(step.earlier(earlier[-1]))
        better = followed(tests, earlier[::-1])
        if not better.cost < path.cost * (1 - gap * _SETTLED):
            return better if better.cost <= path.cost * (1 + gap * _SETTLED) else path
        path = better
    return path


def certified(tests: RatioTests, odds: Sequence[float]) -> tuple[list[Levels], arb, arb]:
    """The levels of a rule, and its final x and y. Whatever the levels are, these are its own."""
    rule = []
    with working_precision(tests.bits):
        x, y = arb(0), arb(1)
        for n in paced(len(odds), tests.force):
            levels = _levels(odds[n - 1], min(float(x), 1), min(float(y), 1))
            (first, u0, v0), (second, u1, v1) = map(tests.enclosed, levels)
            rule.append((first, second))
            x, y = u0 + x * (u1 - u0), v1 + y * (v0 - v1)
    return rule, x, y


def distance(first: Sequence[float], second: Sequence[float]) -> float:
    """Between two lists of odds: the largest logarithm of a ratio."""
    return max(abs(math.log(a / b)) for a, b in zip(first, second, strict=True))
