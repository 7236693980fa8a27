"""t(x) = (log p_1(x), ..., log p_m(x)) in doubles, for streams and simulation."""

import math
from collections.abc import Callable, Sequence
from typing import TypeAlias

import numpy as np

from numeric.core import limits
from numeric.core.arithmetic.doubles import Doubles
from numeric.core.errors import InputError
from numeric.families.base import Bound, Continuous, Distribution, Finite, Samples, Shift
from numeric.families.poisson import Poisson
from numeric.families.uniform import Uniform

Statistic: TypeAlias = Callable[[Samples], Samples]


def statistic(laws: Sequence[Distribution]) -> Statistic:
    """x -> t(x), along a new first axis. It is minus infinity outside a support."""
    parts = [_log_likelihood(law) for law in laws]

    def at(x: Samples) -> Samples:
        with np.errstate(all="ignore"):
            values = np.array([part(x) for part in parts])
        return np.asarray(np.fmax(values, -np.inf))  # an overflow far out in a tail gives NaN

    return at


def _log_likelihood(law: Distribution) -> Statistic:
    if isinstance(law, Finite):
        logs = [
            math.log(p.numerator) - math.log(p.denominator) if p else -np.inf
            for p in law.probabilities
        ]
        table = np.array([*logs, -np.inf])
        return lambda x: table[np.minimum(x, len(logs)).astype(np.intp)]
    _require_doubles(law)
    if isinstance(law, Poisson):
        return law.log_mass(Doubles())
    assert isinstance(law, Continuous)
    log_density = law.log_density(Doubles())
    if law.support == (None, None):
        return log_density
    low, high = interval_in_doubles(law.support)
    inner = np.nextafter(low, high), np.nextafter(high, low)  # a density may be infinite at an end
    return lambda x: np.where((low <= x) & (x <= high), log_density(np.clip(x, *inner)), -np.inf)


def interval_in_doubles(interval: tuple[Bound, Bound]) -> tuple[float, float]:
    low, high = interval
    return -np.inf if low is None else float(low), np.inf if high is None else float(high)


def _require_doubles(law: Distribution) -> None:
    numbers = [abs(x) for x in law.parameters if x and hasattr(x, "denominator")]
    fits = all(1 <= x * limits.DOUBLE_RANGE <= limits.DOUBLE_RANGE**2 for x in numbers)
    if isinstance(law, Shift):
        fits &= abs(law.loc) <= limits.DOUBLE_OFFSET * law.width
    if isinstance(law, Uniform):
        fits &= abs(law.low) <= limits.DOUBLE_OFFSET * (law.high - law.low)
    if not fits:
        raise InputError(f"doubles cannot resolve {str(law)[:60]}; shift or rescale the model")
