"""Simpler models with the same risks, since every rule here sees only likelihood ratios."""

import math
from collections import Counter
from fractions import Fraction
from itertools import combinations_with_replacement, pairwise

from numeric.calculus.forms.constant import constant
from numeric.core import limits
from numeric.core.errors import InputError
from numeric.families.base import Distribution
from numeric.families.categorical import Categorical
from numeric.families.exponential import Exponential
from numeric.model.model import Model
from numeric.model.ratios.hazards import exponential_rates


def reduced(model: Model) -> Model:
    """A finite model in place of flat laws; simpler laws in place of their images."""
    try:
        return _reduced(model) or model
    except InputError:  # the simpler family cannot hold such parameters
        return model


def _reduced(model: Model) -> Model | None:
    if supports := flat_supports(model):
        cells = list(pairwise(sorted({end for support in supports for end in support})))
        rows = [
            tuple((b - a) / (high - low) * (low <= a < high) for a, b in cells)
            for low, high in supports
        ]
        return model.of(map(Categorical, rows))
    images = [image for law in model.hypotheses if (image := law.image)]
    if len(images) == model.size and len({name for name, _ in images}) == 1:
        return model.of(law for _, law in images)
    rates = exponential_rates(model.hypotheses)
    return model.of(Exponential(constant(rate)) for rate in rates) if rates else None


def flat_supports(model: Model) -> list[tuple[Fraction, Fraction]] | None:
    """The intervals on which the laws are uniform, if all of them are."""
    ends = [law.support for law in model.densities if law.flat]
    supports = [(low, high) for low, high in ends if low is not None and high is not None]
    return supports if len(supports) == model.size else None


def pooled(model: Model, n: int, most_types: int = limits.ALPHABET) -> Model | None:
    """The model of a sufficient statistic of n observations, where its laws can be named.

    Its first step is the Bayes rule on all n. On an alphabet the statistic is the sample's type.
    """
    first, *others = laws = model.hypotheses
    rows = model.probabilities()
    if any(key.of_observations and all(key in law.sums for law in others) for key in first.sums):
        try:
            sums = [found for law in laws if (found := law.summed(n))]
        except InputError:  # past the family's limits
            return None
        if len(sums) == model.size:
            return model.of(sums)
    if rows and math.comb(n + len(rows[0]) - 1, n) <= most_types:
        types = [Counter(t) for t in combinations_with_replacement(range(len(rows[0])), n)]
        return model.of(_of_types(row, types) for row in rows)
    return None


def _of_types(masses: tuple[Fraction, ...], types: list[Counter[int]]) -> Distribution:
    def chance(counts: Counter[int]) -> Fraction:
        terms = (masses[x] ** count / math.factorial(count) for x, count in counts.items())
        return math.prod(terms, start=Fraction(math.factorial(counts.total())))

    return Categorical(tuple(map(chance, types)))
