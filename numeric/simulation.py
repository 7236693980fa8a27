"""Rule (2.1) itself, applied to random samples.

Doubles make the decisions that are not close. The rest, which have positive probability on an
atom or where a likelihood ratio is constant, are made exactly or in balls, so ties stay ties.
"""

import math
from collections.abc import Sequence
from fractions import Fraction
from typing import TypeAlias

import numpy as np
from flint import arb, fmpq

from numeric.calculus.counts import number_text
from numeric.core import limits
from numeric.core.arithmetic import Balls, Rationals, to_fmpq, working_precision
from numeric.core.errors import InputError, NotRational
from numeric.core.progress import paced
from numeric.core.random_streams import CONFIDENCE
from numeric.core.value import Value, bits_for
from numeric.families.base import Continuous, Discrete, Distribution, Random, Samples
from numeric.model.model import Model
from numeric.model.statistic import statistic
from numeric.recursion.walk import recipients

_BATCH = 1 << 13  # paths at a time; their arrays stay in the cache
_CLOSE = 1e-9  # relative to a score; rounding is far below it
_TIE_DIGITS = 30
_CROWDED = 1e-4  # probability within one double of an end
_END_BITS = 96

Matrix: TypeAlias = Sequence[Sequence[Value]]


def require_within_limits(model: Model, last: int, samples: int) -> None:
    if samples > limits.SIMULATED_PATHS:
        raise InputError(f"samples is limited to {limits.SIMULATED_PATHS:,}")
    if last > (most := limits.SIMULATED_ENTRIES // model.size**2):
        raise InputError(f"a simulation of {model.size} hypotheses is limited to n = {most:,}")
    statistic(model.hypotheses)
    _require_resolved_ends(model)


def _require_resolved_ends(model: Model) -> None:
    """Samples that round to the end of a support cannot be told apart."""
    crowded: dict[tuple[Fraction, int], Distribution] = {}
    with working_precision(_END_BITS) as balls:
        for law in model.hypotheses:
            if not isinstance(law, Continuous):
                return
            for end, inward, side in zip(law.support, (1, -1), (law.cdf, law.sf), strict=True):
                if end is None:
                    continue
                inner = end + inward * Fraction(math.ulp(float(end)))
                if side(balls)(balls.number(inner)) > _CROWDED and (
                    (other := crowded.setdefault((end, inward), law)) is not law
                ):
                    raise InputError(
                        f"doubles cannot tell {str(other)[:40]} from {str(law)[:40]}: "
                        f"too many of their samples round to {number_text(end)[:20]}"
                    )


def digits_for_ties(model: Model) -> int:
    """Enough to tell a tie from a near miss that the priors or parameters were written to make."""
    priors = (w.denominator.bit_length() for w in model.priors)
    bits = max(*priors, *(law.detail for law in model.hypotheses))
    return _TIE_DIGITS + min(bits // 3, 2_000)


def decision_counts(
    model: Model,
    matrices: Sequence[Matrix],
    ns: Sequence[int],
    samples: int,
    seed: int,
    force: bool,
) -> Samples:
    """At [i][k][j], how many paths had hypothesis k and decided j after `ns[i]` observations.

    `matrices` are those of (2.3) at n = 1, 2, ..., which the rule needs for its weights. Each path
    draws its hypothesis from the priors.
    """
    rng, rule, size = np.random.default_rng(seed), _Rule(model, matrices), model.size
    counts = np.zeros((len(ns), size, size), dtype=np.int64)
    places, priors = {n: i for i, n in enumerate(ns)}, [float(w) for w in model.priors]
    for tick in paced(-(-samples // _BATCH) * ns[-1], force):
        batch, step = divmod(tick - 1, ns[-1])
        if step == 0:
            shares = rng.multinomial(min(_BATCH, samples - batch * _BATCH), priors)
            truths = np.repeat(np.arange(size), shares)
            decisions = np.zeros_like(truths)
        laws = zip(model.hypotheses, shares, strict=True)
        x = np.concatenate([law.sample(rng, share) for law, share in laws if share])
        decisions = rule.decide(step, decisions, x, rng)
        if step + 1 in places:
            pairs = np.bincount(truths * size + decisions, minlength=size * size)
            counts[places[step + 1]] += pairs.reshape(size, size)
    return counts


def confidence_interval(errors: int, samples: int) -> tuple[float, float]:
    """Clopper and Pearson's, which keeps its level for every risk and every count, 0 included."""
    from scipy.special import betainccinv, betaincinv

    tail, correct = (1 - CONFIDENCE) / 2, samples - errors
    low = betaincinv(errors, correct + 1, tail) if errors else 0
    high = betainccinv(errors + 1, correct, tail) if correct else 1
    return float(low), float(high)


class _Rule:
    """Before the first observation the decision is 0, so that the first step is Bayes' rule."""

    def __init__(self, model: Model, matrices: Sequence[Matrix]) -> None:
        self.model, self.statistic = model, statistic(model.hypotheses)
        start = [Value.exact(int(j == 0)) for j in range(model.size)]
        self.matrices = [[start] * model.size, *matrices]
        self.log_weights = np.empty((len(self.matrices), model.size, model.size))
        priors = np.array([[Value.exact(w).log10()] for w in model.priors])
        for logs, matrix in zip(self.log_weights, self.matrices, strict=True):
            logs[:] = (priors + [[y.log10() for y in row] for row in matrix]) * math.log(10)
        cuts = {
            float(x)
            for law in model.hypotheses
            if isinstance(law, Continuous)
            for x in (*law.kinks, *law.support)
            if x is not None
        }
        self.cuts = np.array(sorted(cuts)) if isinstance(model.hypotheses[0], Continuous) else None
        self.bits = bits_for(digits_for_ties(model))
        self.verdicts: dict[tuple[int, int, int, int], int] = {}

    def decide(self, step: int, previous: Samples, x: Samples, rng: Random) -> Samples:
        scores = self._log_likelihoods(x)
        for score, log_weights in zip(scores, self.log_weights[step], strict=True):
            score += log_weights.take(previous)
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
            winners = self._best(step, j, int(cells[group[0]]), x[paths[0]].item(), rivals)
            chosen = recipients(winners, j, self.model.ties)
            decisions[paths] = rng.choice(chosen, len(paths)) if chosen[1:] else chosen[0]
        return decisions

    def _log_likelihoods(self, x: Samples) -> Samples:
        if self.cuts is None and (top := x.max()) < len(x) // 4:
            return self.statistic(np.arange(top + 1)).take(x, axis=1)  # each symbol once
        return self.statistic(x)

    def _best(self, step: int, j: int, cell: int, x: float, rivals: list[int]) -> list[int]:
        laws, priors, matrix = self.model.hypotheses, self.model.priors, self.matrices[step]
        with working_precision(self.bits) as balls:
            scores = {
                k: to_fmpq(priors[k]) * matrix[k][j].raw * _likelihood(balls, laws[k], x)
                for k in rivals
            }
            best = rivals[:1]
            for k in rivals[1:]:
                sign = self._compare(scores[k], scores[best[0]], (j, cell, k, best[0]))
                best = [k] if sign > 0 else best if sign < 0 else [*best, k]
        return best

    def _compare(self, a: arb | fmpq, b: arb | fmpq, key: tuple[int, int, int, int]) -> int:
        """Balls that overlap are tied, unless they were last seen closing in from one side."""
        sign = bool(a > b) - bool(a < b)
        if sign or a == b:
            self.verdicts[key] = sign
        return self.verdicts.get(key, 0)


def _likelihood(balls: Balls, law: Distribution, x: float) -> arb | fmpq:
    if isinstance(law, Discrete):
        try:
            return law.mass(Rationals())(int(x))
        except NotRational:
            return law.mass(balls)(int(x))
    assert isinstance(law, Continuous)
    return balls.exp(law.log_density(balls)(arb(x)))
