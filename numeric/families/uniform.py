"""The uniform law on an interval."""

from dataclasses import dataclass
from fractions import Fraction

from numeric.core.arithmetic import Arithmetic, Function
from numeric.core.errors import InputError
from numeric.families.base import (
    REAL,
    Bound,
    Continuous,
    Random,
    Samples,
)


@dataclass(frozen=True)
class Uniform(Continuous):
    low: Fraction
    high: Fraction
    name = "uniform"
    domains = (REAL, REAL)

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.low >= self.high:
            raise InputError(f"{self}: low must be below high")

    @property
    def support(self) -> tuple[Bound, Bound]:
        return self.low, self.high

    def density(self, ops: Arithmetic) -> Function:
        height = ops.number(1 / (self.high - self.low))
        return lambda x: height + 0 * x

    def log_density(self, ops: Arithmetic) -> Function:
        density = self.density(ops)
        return lambda x: ops.log(density(x))

    def cdf(self, ops: Arithmetic) -> Function:
        low, width = ops.number(self.low), ops.number(self.high - self.low)
        return lambda x: (x - low) / width

    def sf(self, ops: Arithmetic) -> Function:
        high, width = ops.number(self.high), ops.number(self.high - self.low)
        return lambda x: (high - x) / width

    def sample(self, rng: Random, size: int) -> Samples:
        return rng.uniform(float(self.low), float(self.high), size)
