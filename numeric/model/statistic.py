"""t(x) = (log p_1(x), ..., log p_m(x)) in doubles, for streams and simulation."""

import math
from collections.abc import Callable, Sequence

import numpy as np

from numeric.core import limits
from numeric.core.errors import InputError
from numeric.families.base import Discrete, Distribution, Samples


def statistic(laws: Sequence[Distribution]) -> Callable[[Samples], Samples]:
    """x -> t(x), along a new first axis. It is minus infinity outside a support."""
    parts = [law.log_likelihood() for law in laws]

    def at(x: Samples) -> Samples:
        with np.errstate(all="ignore"):
            values = np.array([part(x) for part in parts])
        return np.asarray(np.fmax(values, -np.inf))  # an overflow far out in a tail gives NaN

    return at


def likely_counts(law: Discrete, bits: int) -> Samples:
    """The counts that seem to hold all but 2^-bits of the probability. It proves nothing."""
    size, t = max(64, law.irregular + 1), statistic([law])
    while size <= limits.COUNTS_IN_DOUBLES:
        (logs,), floor = t(np.arange(size)), -bits * math.log(2) - math.log(size)
        if np.exp(logs).sum() > 1 - 1e-6 and logs[-1] < floor:
            return np.flatnonzero(logs > floor)
        size *= 2
    raise InputError(f"{str(law)[:60]} is spread over too many counts")
