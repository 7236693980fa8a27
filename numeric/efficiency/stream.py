"""Sakrison's recursion (4.2) and the rule of Theorem 4.1, on a stream of observations."""

import math
from collections import Counter
from collections.abc import Iterable, Iterator
from fractions import Fraction

import numpy as np

from numeric.core.arithmetic import N
from numeric.core.errors import InputError
from numeric.model.model import Model, recipients
from numeric.model.statistic import statistic

_CLOSE = 1e-9  # on a finite alphabet, means this close are compared exactly
_FAR, _RESOLUTION = 1e9, 1e-13  # log-densities that large and that close may be in either order


def sakrison_step(mean: N, t: N, n: int) -> N:
    """(4.2): delta_n from delta_(n-1) and t(x_n)."""
    return mean + (t - mean) / n


class SakrisonRule:
    """Holds `n` and `mean`, which is delta_n, in memory that does not grow with n.

    K(P_delta, P_i) is a constant less delta_i, so the rule decides for the largest entry of
    `mean`. It ignores the priors. Hypotheses count from 0.

    >>> rule = SakrisonRule(Model("normal(0,1)", "normal(1,1)", "normal(3,1)"))
    >>> list(rule.decisions([0.1, 1.9, 5.0])), rule.n
    ([0, 1, 2], 3)
    """

    def __init__(self, model: Model, seed: int = 0) -> None:
        self.model, self.n, self.mean = model, 0, np.zeros(model.size)
        self._statistic, self._rows = statistic(model.hypotheses), model.probabilities()
        self._counts: Counter[int] = Counter()
        self._rng = np.random.default_rng(seed)  # for split ties

    def update(self, x: float) -> int:
        """Take one observation, and return the decision. A refused one changes nothing."""
        x, discrete = float(x), self.model.is_discrete
        if not math.isfinite(x) or (discrete and (x < 0 or x % 1)):
            raise InputError(f"the observation {x:g} is not a {'count' if discrete else 'number'}")
        t = self._statistic(np.array([x]))[:, 0]
        possible = np.isfinite(t) & np.isfinite(self.mean)
        if not possible.any():
            raise InputError(f"with the observation {x:g} no hypothesis is possible")
        *_, second, first = np.sort(t)
        if first < -_FAR and first - second < -first * _RESOLUTION:
            raise InputError(f"the observation {x:g} lies too far out for doubles to weigh it")
        self.n += 1
        self.mean[possible] = sakrison_step(self.mean[possible], t[possible], self.n)
        self.mean[~possible] = -np.inf
        if self._rows:
            self._counts[int(x)] += 1
        winners = recipients(self._best(), None, self.model.ties)
        return winners[0] if len(winners) == 1 else int(self._rng.choice(winners))

    def decisions(self, observations: Iterable[float]) -> Iterator[int]:
        """The decision after each observation."""
        return map(self.update, observations)

    def _best(self) -> list[int]:
        most = self.mean.max()
        tolerance = _CLOSE * (1 + abs(most)) if self._rows else 0
        close = [int(i) for i in np.flatnonzero(self.mean >= most - tolerance)]
        if len(close) == 1 or not (rows := self._rows):
            return close
        # Equal ratios are gathered first, so that the usual ties cancel before any power is taken.
        ratios = []
        for i in close:
            powers: Counter[Fraction] = Counter()
            for x, count in self._counts.items():
                ratio = rows[i][x] / rows[close[0]][x]
                powers[max(ratio, 1 / ratio)] += count if ratio > 1 else -count
            ratios.append(math.prod(ratio**power for ratio, power in powers.items()))
        return [i for i, ratio in zip(close, ratios, strict=True) if ratio == max(ratios)]
