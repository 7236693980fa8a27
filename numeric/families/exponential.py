"""The exponential law."""

from dataclasses import dataclass
from fractions import Fraction
from typing import ClassVar

from numeric.core.arithmetic import Arithmetic, Function, N
from numeric.families.base import POSITIVE, Distribution, Random, Samples
from numeric.families.gamma import GammaLaw


@dataclass(frozen=True)
class Exponential(GammaLaw):
    rate: Fraction
    name = "exponential"
    domains = (POSITIVE,)
    ambiguous_aliases = "exp", "expon"
    keywords: ClassVar = {"lambda": "rate"}
    scipy_names = "expon", "Exponential"
    costly_tails = False

    def __post_init__(self) -> None:
        super().__post_init__()
        object.__setattr__(self, "shape", Fraction(1))

    @classmethod
    def from_scipy(cls, *shapes: Fraction) -> Distribution:
        return cls(Fraction(1))

    def moved(self, loc: Fraction, scale: Fraction) -> Distribution | None:
        return None if loc else Exponential(self.rate / scale)

    def cdf(self, ops: Arithmetic[N]) -> Function[N]:
        rate = ops.number(self.rate)
        return lambda x: -ops.expm1(-rate * x)

    def sf(self, ops: Arithmetic[N]) -> Function[N]:
        rate = ops.number(self.rate)
        return lambda x: ops.exp(-rate * x)

    def sample(self, rng: Random, size: int) -> Samples:
        return rng.exponential(float(1 / self.rate), size)
