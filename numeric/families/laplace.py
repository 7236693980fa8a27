"""The Laplace, or double exponential, law."""

from dataclasses import dataclass
from fractions import Fraction

from numeric.core.arithmetic import Arithmetic, Function, N
from numeric.families.base import Random, Samples
from numeric.families.shift import LocationScale, RegionEnds


@dataclass(frozen=True)
class Laplace(LocationScale):
    name = "laplace"
    scipy_names = "laplace", "Laplace"
    elementary_tail = True

    @property
    def kinks(self) -> tuple[Fraction, ...]:
        return (self.loc,)

    def energy(self, ops: Arithmetic[N]) -> Function[N]:
        return ops.abs

    def normaliser(self, ops: Arithmetic[N]) -> N:
        return ops.number(2)

    def tail(self, ops: Arithmetic[N]) -> Function[N]:
        exp, two = ops.exp, ops.number(2)
        return lambda u: exp(-u) / two

    def threshold(self, ops: Arithmetic[N], b: Fraction) -> RegionEnds[N]:
        return lambda level: (level / 2,)

    def peak(self, ops: Arithmetic[N], b: Fraction) -> N:
        return ops.number(2 * b)

    def sample_standard(self, rng: Random, size: int) -> Samples:
        return rng.laplace(size=size)
