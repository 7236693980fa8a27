"""The Poisson law."""

from dataclasses import dataclass
from fractions import Fraction

from numeric import limits
from numeric.arithmetic import Arithmetic, Function
from numeric.families.base import (
    Discrete,
    Domain,
    Random,
    Samples,
)

_MEAN = Domain(
    f"positive and at most {limits.POISSON_MEAN:,}", lambda x: 0 < x <= limits.POISSON_MEAN
)


@dataclass(frozen=True)
class Poisson(Discrete):
    mean: Fraction
    name = "poisson"
    domains = (_MEAN,)

    def log_mass(self, ops: Arithmetic) -> Function:
        """k -> log P(X = k), for k a number of the arithmetic."""
        mean = ops.number(self.mean)
        log_mean = ops.log(mean)
        return lambda k: k * log_mean - mean - ops.log_gamma(k + 1)

    def sample(self, rng: Random, size: int) -> Samples:
        return rng.poisson(float(self.mean), size)
