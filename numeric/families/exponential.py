"""The exponential law."""

from dataclasses import dataclass
from fractions import Fraction

from numeric.core.arithmetic import Arithmetic, Function
from numeric.families.base import (
    POSITIVE,
    Bound,
    Continuous,
    Random,
    Samples,
)


@dataclass(frozen=True)
class Exponential(Continuous):
    rate: Fraction
    name = "exponential"
    domains = (POSITIVE,)

    @property
    def support(self) -> tuple[Bound, Bound]:
        return Fraction(0), None

    def log_density(self, ops: Arithmetic) -> Function:
        rate = ops.number(self.rate)
        offset = ops.log(rate)
        return lambda x: offset - rate * x

    def cdf(self, ops: Arithmetic) -> Function:
        rate = ops.number(self.rate)
        return lambda x: -ops.expm1(-rate * x)

    def sf(self, ops: Arithmetic) -> Function:
        rate = ops.number(self.rate)
        return lambda x: ops.exp(-rate * x)

    def sample(self, rng: Random, size: int) -> Samples:
        return rng.exponential(float(1 / self.rate), size)
