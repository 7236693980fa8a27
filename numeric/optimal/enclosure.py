"""The least risk with one bit, between that of an explicit rule and a bound for every rule."""

import math
from collections.abc import Iterator, Sequence
from itertools import pairwise

import numpy as np
from flint import arb

from numeric.core.arithmetic import to_fmpq, working_precision
from numeric.core.arithmetic.doubles import Array
from numeric.core.errors import InputError
from numeric.core.progress import paced
from numeric.model.model import Model
from numeric.optimal.kinks import Kinks
from numeric.optimal.lower_bound import MadeUpStates
from numeric.optimal.ratio_tests import RatioTests
from numeric.optimal.sweeps import (
    LARGEST_ODDS,
    Levels,
    OddsPath,
    certified,
    distance,
    followed,
    polished,
)

_FIRST_NODES, _GROWTH = 90, 2.4
_FIRST_GOAL, _GOAL_FALL = 1e-4, 30  # the gaps that grids at kinks aim at
_CORE = 0.02  # the scale, in log odds, within which a moving grid is even
_REACH = 12  # of a grid beyond the odds in use, in log odds
_MOST_NODES, _MOST_KEPT = 6_000, 3 * 10**7  # of one grid, and of all the steps together
_MOST_TRACKS, _APART = 3, 0.1
_WORK = 1_000_000  # costs that may be evaluated for each step, and for 500 more, at a gap of 1e-6
_STEP_WORK = 8_000  # what a step takes besides, with the sweeps that follow


class Enclosures:
    """For two hypotheses. `gap` is the relative width that is aimed at, within a limit on work."""

    def __init__(self, model: Model, gap: float, force: bool) -> None:
        self.priors, self.gap = model.priors, gap
        odds = model.priors[0] / model.priors[1]
        if not 1 / LARGEST_ODDS < odds < LARGEST_ODDS:
            raise InputError("the best rule needs priors whose ratio is within 1e57 of 1")
        self.odds = math.nextafter(float(odds), 0)  # V rises, so this errs on the safe side
        self.tests = RatioTests(model, force)

    def __call__(self, n: int) -> tuple[arb, arb, list[Levels]]:
        """A ball that is not above the optimum, the risk of a rule, and that rule."""
        search = _Search(self.tests, self.odds, n, self.gap)
        search.run()
        rule, x, y = certified(self.tests, search.best.odds)
        first, second = map(to_fmpq, self.priors)
        with working_precision(self.tests.bits):
            return (arb(search.lower) * second).lower(), first * x + second * y, rule


class _Search:
    """The two bounds lead each other: a grid crowds round the odds of good rules, and the odds
    that give the lower bound are the start of another rule.

    No one kind of grid suits all models. Each kind yields ever finer bounds, and the one that has
    come closest for its work goes on.
    """

    def __init__(self, tests: RatioTests, odds: float, n: int, gap: float) -> None:
        self.tests, self.odds, self.n, self.gap = tests, odds, n, gap
        self.lower, self.best = 0.0, followed(tests, [odds] * n)
        self.found = self.best  # the rule that the last bound led to
        self.left = _WORK * (n + 500) * max(1e-6 / gap, 1) * (10 if tests.force else 1)

    def _shortfall(self, lower: float) -> float:
        """The gap over the one that is wanted. The rule's cost is yet to be certified."""
        return (1 - lower / self.best.cost) / (0.8 * self.gap) if self.best.cost else 0

    def run(self) -> None:
        self._polish(self.best.odds)
        kinds = [self._crowded(), self._kinked()]
        if self.tests.seems_bounded():  # or else the cost never settles
            kinds.insert(0, self._halved())
        works, scores = dict.fromkeys(kinds, 0), dict.fromkeys(kinds, 0.0)
        # It waits until the others fall well short. Only atoms make its kinks few.
        scores[kinds[-1]] = _WORK * self.n / 4 if self.tests.has_atoms else math.inf
        while self._shortfall(self.lower) > 1:
            if not (kinds := [kind for kind in kinds if works[kind] < self.left]):
                return
            kind = min(kinds, key=scores.__getitem__)
            if (attempt := next(kind, None)) is None:
                kinds.remove(kind)
                continue
            states, bound = attempt
            works[kind] = states.work + _STEP_WORK * self.n
            self.left -= works[kind]
            self.lower = max(self.lower, bound.cost)
            if (shortfall := self._shortfall(self.lower)) > 1:
                allowed = bound.cost * self.gap * max(shortfall / 100, 1 / 2)
                self.tests.refine(*bound.uses(), allowed)
                self._polish(bound.odds)
            # A kind that can skip steps is cheap however large n is.
            is_cheap = states.has_settled or states.work < _STEP_WORK * self.n
            short = max(self._shortfall(bound.cost), 0)
            scores[kind] = 0 if is_cheap else math.sqrt(short) * works[kind]

    def _polish(self, odds: Sequence[float]) -> None:
        path = polished(self.tests, odds, self.gap)
        while path.cost < 1.01 * self.best.cost and self.tests.refine(
            *path.uses(), path.cost * self.gap / 3
        ):
            path = polished(self.tests, path.odds, self.gap)
        self.found = path
        self.best = min(followed(self.tests, self.best.odds), path, key=lambda path: path.cost)

    def _crowded(self) -> Iterator[tuple[MadeUpStates, OddsPath]]:
        """Grids that move with the odds of the best rules. They suit an optimum that stands out."""
        tracks, nodes = [self.best.odds], _FIRST_NODES
        while self._is_small(nodes * len(tracks)):
            states = MadeUpStates(self.tests)
            yield states, states.on_grids(self._round(tracks, nodes), self.odds)
            others = [x for x in tracks if distance(x, self.found.odds) > _APART]
            if len(others) == len(tracks) < _MOST_TRACKS:  # such as a mirror image
                tracks.append(self.found.odds)
            else:
                others = [
                    x for x in (*others, self.found.odds) if distance(x, self.best.odds) > _APART
                ]
                tracks = [self.best.odds, *others][:_MOST_TRACKS]
                # The gap falls as the square of the nodes.
                nodes = round(nodes * min(1.3 * math.sqrt(self._shortfall(self.lower)), _GROWTH))

    def _round(self, tracks: list[Sequence[float]], nodes: int) -> Iterator[Array]:
        reach = math.asinh(_REACH / _CORE)
        factors = np.exp(_CORE * np.sinh(np.linspace(-reach, reach, nodes | 1)))
        for step in paced(self.n - 1, self.tests.force):
            centres = sorted(track[step - 1] for track in tracks)
            # Rounding would blur the slope of a chord between two nodes that nearly meet.
            centres = [b for a, b in pairwise([0, *centres]) if b > a * (1 + 1e-6)]
            borders = [0, *(math.sqrt(a * b) for a, b in pairwise(centres)), math.inf]
            parts = zip((centre * factors for centre in centres), pairwise(borders), strict=True)
            yield np.concatenate(
                [x[(low * (1 + 1e-7) < x) & (x < high)] for x, (low, high) in parts]
            )

    def _halved(self) -> Iterator[tuple[MadeUpStates, OddsPath]]:
        """One grid, whose cells are halved where the bound uses them. It suits odds that cycle."""
        grid = self.odds * np.exp(3 * np.sinh(np.linspace(-2.2, 2.2, 41)))
        while len(grid) < _MOST_NODES:
            states = MadeUpStates(self.tests)
            yield states, (bound := states.on_one_grid(grid, self.n, self.odds, self.gap / 10))
            used = np.unique(grid.searchsorted(bound.odds))
            cells = np.unique(np.clip(np.add.outer(used, [-1, 0, 1]), 0, len(grid)))
            ends = np.concatenate([grid[:1] / 100, grid, grid[-1:] * 100])
            cells = cells[ends[cells + 1] > ends[cells] * (1 + 1e-8)]
            middles = np.sqrt(ends[cells] * ends[cells + 1])
            coarse, grid = grid, np.union1d(grid, middles[abs(np.log2(middles)) < 200])
            if len(grid) == len(coarse):
                return

    def _kinked(self) -> Iterator[tuple[MadeUpStates, OddsPath]]:
        """Grids at the kinks, finest in a band round all the odds that have done well. They suit
        a host of nearly optimal rules."""
        low = high = np.log(bound_odds := self.best.odds)
        goal = max(_FIRST_GOAL, self.gap)
        while goal > self.gap / 100:
            logs = np.log([self.best.odds, self.found.odds, bound_odds])
            low, high = np.minimum(low, logs.min(axis=0)), np.maximum(high, logs.max(axis=0))
            states = MadeUpStates(self.tests)
            for step in paced(self.n - 1, self.tests.force):
                Kinks(states, low[step - 1], high[step - 1], goal, 0.1 / self.n).probe()
                states.advance()
                if states.work > self.left or not self._is_small(len(states.grid)):
                    return
            yield states, (bound := states.bound(self.odds))
            bound_odds, goal = bound.odds, min(goal / 2, max(goal / _GOAL_FALL, self.gap))

    def _is_small(self, nodes: int) -> bool:
        return nodes < _MOST_NODES and nodes * self.n < _MOST_KEPT
