"""The exponential law."""

from collections.abc import Mapping
from dataclasses import dataclass
from fractions import Fraction
from typing import ClassVar

from numeric.calculus.forms.cell import Bound
from numeric.core.arithmetic import Arithmetic, Function, N
from numeric.families.base import POSITIVE, Continuous, Distribution, Random, Samples
from numeric.families.natural import Natural, gamma_partition
from numeric.families.sums import Sum, gamma_errors


@dataclass(frozen=True)
class Exponential(Continuous):
    rate: Fraction
    name = "exponential"
    domains = (POSITIVE,)
    ambiguous_aliases = "exp", "expon"
    keywords: ClassVar = {"lambda": "rate"}
    scipy_names = "expon", "Exponential"

    @classmethod
    def from_scipy(cls, *shapes: Fraction) -> Distribution:
        return cls(Fraction(1))

    def moved(self, loc: Fraction, scale: Fraction) -> Distribution | None:
        return None if loc else Exponential(self.rate / scale)

    @property
    def natural(self) -> Natural:
        return Natural(gamma_partition, (Fraction(0), self.rate))

    @property
    def sums(self) -> Mapping[Sum, Fraction]:
        return {Sum(gamma_errors): self.rate}

    @property
    def support(self) -> tuple[Bound, Bound]:
        return Fraction(0), None

    def log_density(self, ops: Arithmetic[N]) -> Function[N]:
        rate = ops.number(self.rate)
        offset = ops.log(rate)
        return lambda x: offset - rate * x

    def cdf(self, ops: Arithmetic[N]) -> Function[N]:
        rate = ops.number(self.rate)
        return lambda x: -ops.expm1(-rate * x)

    def sf(self, ops: Arithmetic[N]) -> Function[N]:
        rate = ops.number(self.rate)
        return lambda x: ops.exp(-rate * x)

    def sample(self, rng: Random, size: int) -> Samples:
        return rng.exponential(float(1 / self.rate), size)
