"""Simpler models with the same matrices, since the rule sees only likelihood ratios."""

import math
from fractions import Fraction
from itertools import pairwise

from numeric.families.base import Distribution
from numeric.families.beta import Beta
from numeric.families.categorical import Categorical
from numeric.families.exponential import Exponential
from numeric.families.uniform import Uniform
from numeric.model.model import Model
from numeric.recursion.memoryless import exponential_rates

_LARGEST_POWER = 100  # beyond which a threshold is too seldom rational to be worth trying


def reduced(model: Model) -> Model:
    """A finite model in place of uniform laws; exponential laws in place of their images."""
    laws = model.hypotheses
    if len(uniforms := [law for law in laws if isinstance(law, Uniform)]) == model.size:
        cells = list(pairwise(sorted({end for law in uniforms for end in (law.low, law.high)})))
        rows = [
            tuple((b - a) / (law.high - law.low) * (law.low <= a < law.high) for a, b in cells)
            for law in uniforms
        ]
        return _with(model, [Categorical(row) for row in rows])
    first, *others = map(exponential_rates, laws)
    for statistic in first:
        if all(statistic in forms for forms in others):
            return _with(model, [Exponential(forms[statistic]) for forms in (first, *others)])
    return model


def rational_form(model: Model) -> Model:
    """Exponential laws as laws of exp(-c x) with polynomial densities, which suit fractions."""
    if rates := _rates(model):
        numerators, denominators = zip(*(rate.as_integer_ratio() for rate in rates), strict=True)
        unit = Fraction(math.gcd(*numerators), math.lcm(*denominators))
        if max(rates) <= _LARGEST_POWER * unit:
            return _with(model, [Beta(rate / unit, Fraction(1)) for rate in rates])
    return model


def absorbing_decision(model: Model) -> int | None:
    """The smallest rate, if all the laws are exponential. It is never left: see `memoryless`."""
    rates = _rates(model)
    return rates.index(min(rates)) if rates else None


def _rates(model: Model) -> list[Fraction]:
    rates = [law.rate for law in model.hypotheses if isinstance(law, Exponential)]
    return rates if len(rates) == model.size else []


def _with(model: Model, laws: list[Distribution]) -> Model:
    return Model(laws, prior=model.priors, ties=model.ties)
