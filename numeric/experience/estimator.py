"""A regular estimator of the prior: a mean of unbiased scores, projected onto the simplex.

Observations are sorted into cells, with chance P_ic of cell c under distribution i. Let u_ic be
P_ic over its mean in i, and G = P u'. The score of j observations is (G^j)^-1 times the product of
their u, with G^j taken entry by entry. Its mean under distribution i is e_i, so the mean score
tends to the prior. G^j is singular exactly when j observations cannot tell two priors apart.

For k = 2 there are two cells, E = {h_1 > h_2} and the rest, and this is the paper's estimator as
corrected: (frequency of E - nu_2(E)) / (nu_1(E) - nu_2(E)).
"""

from collections.abc import Callable
from fractions import Fraction

import numpy as np
from flint import arb

from numeric.core.arithmetic import Balls, working_precision
from numeric.core.errors import InputError
from numeric.experience.induction import TIE
from numeric.experience.problem import Problem
from numeric.families.base import Continuous, Discrete, Distribution, Samples, interval_in_doubles
from numeric.model.model import Model

_SINGULAR = 1e-12  # an eigenvalue of G this small leaves no digit of the estimate
_CUTS = 128


class Estimator:
    """It reads the first `depth` observations of a problem: as few as identify the prior."""

    def __init__(self, problem: Problem) -> None:
        self._cell, masses = _cells(problem.model)
        if len(masses) == 2:
            inside = masses[0] > masses[1]
            sums = np.array([masses @ inside, masses @ ~inside])
            masses, spread = sums.T, np.where(inside, 0, 1)
        else:
            spread = np.arange(masses.shape[1])
        means = masses.mean(axis=0)
        ratios = masses / np.where(means > 0, means, np.inf)
        self._ratios, gram = ratios.T[spread], masses @ ratios.T
        # k - 1 observations identify any mixture of k different laws on an alphabet.
        for depth in range(1, min(problem.observations, len(masses) - 1) + 1):
            values, vectors = np.linalg.eigh(gram**depth)
            if values[0] > _SINGULAR * values[-1]:
                self.depth, self._inverse = depth, np.linalg.inv(gram**depth)
                return
        raise _unidentifiable(vectors[:, 0], depth)

    def scores(self, observations: Samples) -> Samples:
        """[problem, observation] -> [problem, distribution]."""
        ratios = np.take(self._ratios, self._cell(observations[:, : self.depth]), axis=0)
        return np.asarray(ratios.prod(axis=1) @ self._inverse)


def project(points: Samples) -> Samples:
    """The nearest point of the simplex to each row."""
    # Michelot's iteration: shift the entries that are in play to sum to 1, and drop negative ones.
    columns, live = np.ascontiguousarray(points.T), np.ones(points.T.shape, dtype=bool)
    while True:
        shifted = (columns - ((columns * live).sum(axis=0) - 1) / live.sum(axis=0)) * live
        kept = shifted > TIE
        if np.array_equal(kept, live):
            return np.asarray(shifted.T + 0.0)  # no negative zeros
        live = kept


def _unidentifiable(null: Samples, depth: int) -> InputError:
    first, second = (
        ", ".join(f"{x:.4g}" for x in np.round(part / part.sum(), 8) + 0.0)
        for part in sorted((np.maximum(null, 0), np.maximum(-null, 0)), key=tuple, reverse=True)
    )
    seen = "one observation" if depth == 1 else f"{depth} observations"
    return InputError(
        f"the mixture is not identifiable: the priors ({first}) and ({second}) give {seen} "
        "the same law, or too nearly so to estimate"
    )


def _cells(model: Model) -> tuple[Callable[[Samples], Samples], Samples]:
    """Observations -> their cells, and P at [distribution, cell]."""
    if rows := model.probabilities():
        return lambda x: x, np.array(rows, dtype=float)
    cuts = _cuts(model)
    with working_precision(80) as ops:
        below = [[0, *map(_cdf(ops, law), cuts), 1] for law in model.hypotheses]
        masses = np.diff(np.array(below, dtype=object)).astype(float)
    return cuts.searchsorted, np.maximum(masses, 0)


def _cuts(model: Model) -> Samples:
    """The right ends of the cells: quantiles of each law, and the ends of the supports."""
    laws = model.hypotheses
    rng, count = np.random.default_rng(0), max(4, _CUTS // len(laws))
    cuts = [np.sort(law.sample(rng, 16 * count))[8::16] for law in laws]
    cuts += [np.arange(law.irregular) for law in laws if isinstance(law, Discrete)]
    points = np.concatenate(cuts).astype(float)
    if supports := [interval_in_doubles(law.support) for law in model.densities]:
        ends = np.unique(supports)
        # Doubles cannot sort what crowds against an end.
        crowded = np.isclose(points[:, None], ends, rtol=1e-12, atol=1e-300).any(axis=1)
        points = np.concatenate([points[~crowded], ends[1:-1]])
    return np.unique(points)


def _cdf(ops: Balls, law: Distribution) -> Callable[[float], arb | int]:
    if isinstance(law, Discrete):
        below = law.tail(ops, False)
        return lambda x: below(int(x))
    assert isinstance(law, Continuous)
    cdf, (low, high) = law.cdf(ops), interval_in_doubles(law.support)
    return lambda x: cdf(ops.number(Fraction(x))) if low < x < high else int(x >= high)
