"""The process itself: each problem is solved with the prior estimated from the earlier ones.

The first observation of a problem is always taken, so when the rule stops cannot bias what is
learnt from it. If the prior takes more observations than one to identify, they are taken and paid
for in about n^(2/3) of the first n problems, fixed in advance, or in all of them if they are free.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from numeric.core.progress import paced
from numeric.experience.estimator import Estimator, project
from numeric.experience.induction import CONTINUE, TIE, Lattice, best_decisions
from numeric.experience.problem import Problem
from numeric.families.base import Random, Samples
from numeric.model.confidence import margin
from numeric.model.statistic import statistic

_BATCH = 1 << 14
_BLOCK = 1 << 19  # numbers held at once


@dataclass(frozen=True)
class Progress:
    """After n problems. `interval` is for the mean of L(delta_pi) over the estimates pi used."""

    n: int
    mean_loss: float
    interval: tuple[float, float]
    estimate: tuple[float, ...]  # pi_n, which was used on problem n


class Statistician:
    """Solves problems in order, and remembers only the sum and the number of their scores."""

    def __init__(self, problem: Problem) -> None:
        self.problem, model = problem, problem.model
        self._statistic = statistic(model.hypotheses)
        self.estimator = Estimator(problem)
        self._lattice = Lattice(problem, exact=False) if model.probabilities() else None
        self._solved, self._scored, self._total = 0, 0, np.zeros(model.size)

    def solve(self, observations: Samples) -> tuple[Samples, Samples, Samples]:
        """For the next problems: the estimates used, the decisions, and the observations taken.

        A row holds all that could be observed in one problem; only those taken have any effect.
        """
        learns = self._learns(len(observations))
        scores = self.estimator.scores(observations) * learns[:, None]
        totals = np.vstack([self._total, scores]).cumsum(axis=0)
        counts = np.append(self._scored, learns).cumsum()
        self._solved += len(observations)
        self._scored, self._total = int(counts[-1]), totals[-1]
        priors = project(totals[:-1] / np.maximum(counts[:-1, None], 1))  # equal, at first
        if self._lattice:
            decisions, taken = _play(self._lattice, priors, observations)
        else:
            decisions, taken = self._decide(priors, observations[:, 0]), np.ones(len(priors), int)
        return priors, decisions, np.maximum(taken, learns * self.estimator.depth)

    def _learns(self, count: int) -> Samples:
        if self.estimator.depth == 1 or not self.problem.cost:
            return np.ones(count, dtype=bool)
        n = np.arange(self._solved, self._solved + count + 1, dtype=float)
        return np.diff(np.floor(np.cbrt(n * n))) > 0

    def _decide(self, priors: Samples, x: Samples) -> Samples:
        with np.errstate(all="ignore"):
            logs = self._statistic(x) + np.log(priors.T)
            weights = np.nan_to_num(np.exp(logs - logs.max(axis=0)))
        return best_decisions(self.problem, weights.T @ np.array(self.problem.regrets, float), TIE)[
            0
        ]


def _play(lattice: Lattice, priors: Samples, observations: Samples) -> tuple[Samples, Samples]:
    """The decisions and the numbers of observations, each problem under its own prior."""
    count, size = priors.shape
    # The priors for which a policy is best form a convex set, so if one serves the corners of a
    # simplex around these priors it serves them all.
    lowest = priors.min(axis=0)
    corners = lowest + np.eye(size) * max(1 - lowest.sum(), 0)
    actions = lattice.policies(corners) if count > 4 * size else None
    if actions and all((action == action[:, :1]).all() for action in actions):
        column = np.zeros(count, dtype=np.intp)
    elif count > 4 * size and count * lattice.work > _BLOCK:
        halves = (slice(count // 2), slice(count // 2, None))
        parts = [_play(lattice, priors[half], observations[half]) for half in halves]
        decisions, taken = map(np.concatenate, zip(*parts, strict=True))
        return decisions, taken
    else:
        actions, column = lattice.policies(priors), np.arange(count)
    decisions, taken = np.full(count, CONTINUE), np.zeros(count, dtype=int)
    state = np.zeros(count, dtype=np.intp)
    for level, action, symbols in zip(lattice.levels, actions, observations.T, strict=True):
        if not (open_ := decisions == CONTINUE).any():
            break
        state = level.successors[state, symbols]
        decisions, taken = np.where(open_, action[state, column], decisions), taken + open_
    return decisions, taken


def draw_problems(problem: Problem, rng: Random, count: int) -> tuple[Samples, Samples]:
    """The true distributions, and all the observations that each problem could yield."""
    laws, depth = problem.model.hypotheses, problem.observations
    truth = np.cumsum(np.array(problem.model.priors[:-1], float)).searchsorted(rng.random(count))
    sizes = np.bincount(truth, minlength=len(laws))
    drawn = [law.sample(rng, int(size) * depth) for law, size in zip(laws, sizes, strict=True)]
    sorted_rows = np.concatenate(drawn).reshape(count, depth)
    observations = np.empty_like(sorted_rows)
    observations[truth.astype(np.int8).argsort(kind="stable")] = sorted_rows
    return truth, observations


def run_process(
    statistician: Statistician, ns: Sequence[int], seed: int = 0, force: bool = False
) -> Iterator[Progress]:
    """One run, seen at each of the increasing ns. A longer run with that seed extends it."""
    problem, rng = statistician.problem, np.random.default_rng(seed)
    least, most = map(float, problem.loss_range)
    excess = np.array(problem.loss, dtype=float) - least  # squares of it lose fewer digits
    batch = min(_BATCH, _BLOCK // max(problem.observations, problem.decisions, problem.model.size))
    wanted, before = np.array(ns), np.zeros((2, 1))
    for number in paced(-(-ns[-1] // batch), force):
        start = (number - 1) * batch
        truth, observations = (x[: ns[-1] - start] for x in draw_problems(problem, rng, batch))
        priors, decisions, taken = statistician.solve(observations)
        losses = excess[truth, decisions] + float(problem.cost) * taken
        sums = before + np.cumsum([losses, losses * losses], axis=1)
        before = sums[:, -1:]
        for n in wanted[slice(*wanted.searchsorted([start, start + batch], "right"))].tolist():
            mean, square = (sums[:, n - start - 1] / n).tolist()
            error = margin((square - mean * mean) / n, (most - least) / n)
            interval = max(least + mean - error, least), min(least + mean + error, most)
            yield Progress(n, least + mean, interval, tuple(priors[n - start - 1].tolist()))
