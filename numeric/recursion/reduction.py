"""What the recursion gains when one statistic is exponential under every hypothesis."""

import math
from fractions import Fraction

from numeric.calculus.forms.constant import constant_sign
from numeric.families.beta import Beta
from numeric.model.model import Model
from numeric.model.ratios.hazards import exponential_rates

_LARGEST_POWER = 100  # beyond which a threshold is too seldom rational to be worth trying


def rational_form(model: Model) -> Model:
    """Exponential laws as laws of exp(-c x) with polynomial densities, which suit fractions."""
    rates = [x for rate in exponential_rates(model.hypotheses) or () if (x := rate.rational)]
    if len(rates) == model.size:
        numerators, denominators = zip(*(rate.as_integer_ratio() for rate in rates), strict=True)
        unit = Fraction(math.gcd(*numerators), math.lcm(*denominators))
        if max(rates) <= _LARGEST_POWER * unit:
            return model.of(Beta(rate / unit, Fraction(1)) for rate in rates)
    return model


def absorbing_decision(model: Model) -> int | None:
    """The smallest rate, if the laws are exponential. It is never left: see `memoryless`."""
    rates = exponential_rates(model.hypotheses) or []
    for k, rate in enumerate(rates):
        if all(constant_sign(other - rate) == 1 for i, other in enumerate(rates) if i != k):
            return k
    return None
