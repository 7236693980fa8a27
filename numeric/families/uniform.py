"""The uniform law on an interval."""

from dataclasses import dataclass
from fractions import Fraction
from typing import ClassVar

from numeric.calculus.forms.cell import Bound
from numeric.core.arithmetic import Arithmetic, Function, N
from numeric.core.errors import InputError
from numeric.families.base import REAL, Continuous, Distribution, Random, Samples
from numeric.families.natural import Natural, beta_partition


@dataclass(frozen=True)
class Uniform(Continuous):
    low: Fraction
    high: Fraction
    name = "uniform"
    scipy_names = "uniform", "Uniform"
    aliases = ("unif",)
    ambiguous_aliases = ("u",)
    keywords: ClassVar = {"min": "low", "max": "high"}
    flat = True
    domains = (REAL, REAL)

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.low >= self.high:
            raise InputError(f"{self}: low must be below high")

    @property
    def support(self) -> tuple[Bound, Bound]:
        return self.low, self.high

    @classmethod
    def from_scipy(cls, *shapes: Fraction) -> Distribution:
        return cls(Fraction(0), Fraction(1))

    def moved(self, loc: Fraction, scale: Fraction) -> Distribution:
        return Uniform(loc + scale * self.low, loc + scale * self.high)

    @property
    def bulks(self) -> tuple[tuple[Fraction, Fraction], ...]:
        return ((self.low, self.high - self.low),)

    @property
    def natural(self) -> Natural | None:
        return (
            Natural(beta_partition, (Fraction(0),) * 2)
            if self.low == 0 and self.high == 1
            else None
        )

    def density(self, ops: Arithmetic[N]) -> Function[N]:
        height = ops.number(1 / (self.high - self.low))
        return lambda x: height + 0 * x

    def log_density(self, ops: Arithmetic[N]) -> Function[N]:
        density = self.density(ops)
        return lambda x: ops.log(density(x))

    def cdf(self, ops: Arithmetic[N]) -> Function[N]:
        low, width = ops.number(self.low), ops.number(self.high - self.low)
        return lambda x: (x - low) / width

    def sf(self, ops: Arithmetic[N]) -> Function[N]:
        high, width = ops.number(self.high), ops.number(self.high - self.low)
        return lambda x: (high - x) / width

    def sample(self, rng: Random, size: int) -> Samples:
        return rng.uniform(float(self.low), float(self.high), size)
