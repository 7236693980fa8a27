"""Rule (2.1) applied to observations, whether they are simulated or the user's.

Doubles make the decisions that are not close. The rest, which have positive probability on an
atom or where a likelihood ratio is constant, are made exactly or in balls, so ties stay ties.
"""

import math
from dataclasses import dataclass
from fractions import Fraction

import numpy as np
from flint import arb

from numeric.core.arithmetic import Balls, Rationals, known_sign, to_fmpq, working_precision
from numeric.core.errors import InputError, NotRational
from numeric.core.matrices import Matrix
from numeric.core.value import Raw, Value, bits_for
from numeric.families.base import (
    Continuous,
    Discrete,
    Distribution,
    Random,
    Samples,
    interval_in_doubles,
)
from numeric.model.model import Model, recipients
from numeric.model.statistic import statistic
from numeric.recursion.decision_regions import origin

_CLOSE = 1e-9  # relative to a score; rounding is far below it
_KEPT_BITS = 4  # a step is remembered if its n has no more significant bits


@dataclass(frozen=True, slots=True)
class StepWeights:
    """What a step weighs by: the matrix before it, and the logarithms of prior times entry."""

    matrix: Matrix[Value]
    log_weights: Samples
    remembered: int  # how many earlier steps are


class Decider:
    """Give `after` the matrices at n = 1, 2, ... in turn, each to `digits` digits."""

    def __init__(self, model: Model, digits: int) -> None:
        self.model, self.statistic = model, statistic(model.hypotheses)
        self.bits = bits_for(digits)
        self._log_priors = np.array([[Value.exact(w).log10()] for w in model.priors])
        cuts = {x for law in model.densities for x in (*law.kinks, *law.support) if x is not None}
        self.cuts = None if model.is_discrete else np.unique(list(map(float, cuts)))
        self._n = 0
        self._earlier: list[Matrix[Value]] = []
        self._approaches: dict[tuple[int, int, int, int], tuple[int, int]] = {}
        self.first = self.after(origin(model.size))

    def after(self, matrix: Matrix[Value]) -> StepWeights:
        logs = (self._log_priors + [[y.log10() for y in row] for row in matrix]) * math.log(10)
        step = StepWeights(matrix, logs, len(self._earlier))
        self._n += 1
        if not self._n % (1 << max(self._n.bit_length() - _KEPT_BITS, 0)):
            self._earlier.append(matrix)
        return step

    def decide(self, step: StepWeights, previous: Samples, x: Samples, rng: Random) -> Samples:
        """For each path, the decision after the observation x."""
        scores = self._log_likelihoods(x)
        for score, log_weights in zip(scores, step.log_weights, strict=True):
            score += log_weights.take(previous)
        return self._chosen(step, previous, x, scores, rng)

    def decide_one(self, step: StepWeights, previous: int, x: float, rng: Random) -> int:
        """The same for one observation, which is refused if it cannot have been made."""
        if self.cuts is None and (x < 0 or x % 1):
            raise InputError(f"{x!r} is not a count, so it is impossible under every hypothesis")
        logs = self.statistic(observed := np.array([x]))
        scores = logs + step.log_weights[:, previous, None]
        if not math.isfinite(scores.max()):
            laws = self.model.hypotheses
            weighed = zip(laws, step.log_weights[:, previous], strict=True)
            if any(weight > -math.inf and _surely_gives(law, x) for law, weight in weighed):
                raise InputError(f"{x:.17g} lies too far out for doubles to weigh it")
            which = " that the earlier observations leave" * math.isfinite(logs.max())
            raise InputError(f"{x:.15g} is impossible under every hypothesis{which}")
        return int(self._chosen(step, np.array([previous]), observed, scores, rng)[0])

    def _chosen(
        self, step: StepWeights, previous: Samples, x: Samples, scores: Samples, rng: Random
    ) -> Samples:
        best = scores.max(axis=0)
        near = scores >= best - _CLOSE * (1 + np.abs(best))
        # Where one score stands out, this sum is its index.
        indices = (near * np.arange(len(near), dtype=np.uint8)[:, None]).sum(0, dtype=np.uint8)
        decisions: Samples = indices.astype(np.intp)
        if np.count_nonzero(near) == len(x):
            return decisions
        close = np.flatnonzero(near.sum(axis=0, dtype=np.uint8) > 1)
        # A ratio that is close with positive probability is constant from one cut to the next.
        cells = x[close] if self.cuts is None else self.cuts.searchsorted(x[close])
        keys = (cells * len(near) + previous[close]) * len(near) + near[:, close].argmax(axis=0)
        order = keys.argsort(kind="stable")
        for group in np.split(order, np.flatnonzero(np.diff(keys[order])) + 1):
            paths = close[group]
            j, rivals = int(previous[paths[0]]), np.flatnonzero(near[:, paths[0]]).tolist()
            with working_precision(self.bits + max(math.frexp(best[paths[0]])[1], 0)) as balls:
                laws, at = self.model.hypotheses, x[paths[0]].item()
                heights = {
                    k: to_fmpq(self.model.priors[k]) * _likelihood(balls, laws[k], at)
                    for k in rivals
                }
                winners = self._best(step, j, int(cells[group[0]]), heights)
            chosen = recipients(winners, j, self.model.ties)
            decisions[paths] = rng.choice(chosen, len(paths)) if chosen[1:] else chosen[0]
        return decisions

    def _log_likelihoods(self, x: Samples) -> Samples:
        if self.cuts is None and (top := x.max()) < len(x) // 4:
            return self.statistic(np.arange(top + 1)).take(x, axis=1)  # each symbol once
        return self.statistic(x)

    def _best(self, step: StepWeights, j: int, cell: int, heights: dict[int, Raw]) -> list[int]:
        first, *others = heights
        best = [first]
        for k in others:
            a, b = (heights[i] * step.matrix[i][j].raw for i in (k, best[0]))
            if (sign := known_sign(a - b)) is None:
                sign = self._approach(step, (j, cell, k, best[0]), heights)
            best = [k] if sign > 0 else best if sign < 0 else [*best, k]
        return best

    def _approach(
        self, step: StepWeights, key: tuple[int, int, int, int], heights: dict[int, Raw]
    ) -> int:
        """Balls that overlap are tied, unless at earlier steps they closed in from one side."""
        j, _, *pair = key
        seen, found = self._approaches.get(key, (0, 0))
        if seen > step.remembered:  # the paths have started again
            seen = found = 0
        for matrix in reversed(self._earlier[seen : step.remembered]):
            a, b = (heights[i] * matrix[i][j].raw for i in pair)
            if (sign := known_sign(a - b)) is not None:
                found = sign * bool(abs(arb(a - b)) < arb(a) * _CLOSE)
                break
        self._approaches[key] = step.remembered, found
        return found


def _likelihood(balls: Balls, law: Distribution, x: float) -> Raw:
    """At the shortest decimal that rounds to x, which is what a user will have written."""
    if isinstance(law, Discrete):
        try:
            return law.mass(Rationals())(int(x))
        except NotRational:
            return law.mass(balls)(int(x))
    assert isinstance(law, Continuous)
    return balls.exp(law.log_density(balls)(balls.number(Fraction(repr(x)))))


def _surely_gives(law: Distribution, x: float) -> bool:
    if isinstance(law, Discrete):
        return law.gives(int(x))
    low, high = interval_in_doubles(law.support)
    kinks = list(map(float, law.kinks))  # a gap lies between two of them
    return low < x < high and not (kinks and min(kinks) <= x <= max(kinks))
