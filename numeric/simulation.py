"""Rule (2.1) itself, applied to random samples."""

import math
from collections.abc import Sequence
from fractions import Fraction

import numpy as np

from numeric.calculus.counts import number_text
from numeric.core import limits
from numeric.core.arithmetic import working_precision
from numeric.core.errors import InputError
from numeric.core.matrices import Matrix
from numeric.core.progress import paced
from numeric.core.random_streams import CONFIDENCE
from numeric.core.value import Value
from numeric.decisions import Decider
from numeric.families.base import Distribution, Samples
from numeric.model.model import Model
from numeric.model.statistic import statistic

_BATCH = 1 << 13  # paths at a time; their arrays stay in the cache
_TIE_DIGITS = 30
_CROWDED = 1e-4  # probability within one double of an end
_END_BITS = 96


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
        for law in model.densities:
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
    return _TIE_DIGITS + min(model.detail // 3, 2_000)


def decision_counts(
    model: Model,
    matrices: Sequence[Matrix[Value]],
    ns: Sequence[int],
    samples: int,
    seed: int,
    force: bool,
) -> Samples:
    """At [i][k][j], how many paths had hypothesis k and decided j after `ns[i]` observations.

    `matrices` are those of (2.3) at n = 1, 2, ..., which the rule needs for its weights. Each path
    draws its hypothesis from the priors.
    """
    rng, size = np.random.default_rng(seed), model.size
    rule = Decider(model, digits_for_ties(model))
    steps = [rule.first, *map(rule.after, matrices)]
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
        decisions = rule.decide(steps[step], decisions, x, rng)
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
