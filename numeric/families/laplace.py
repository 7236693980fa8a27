"""The Laplace, or double exponential, law."""

from dataclasses import dataclass
from fractions import Fraction

from numeric.core.arithmetic import Arithmetic, Function, Number
from numeric.families.base import (
    Ends,
    LocationScale,
    Random,
    Samples,
)


@dataclass(frozen=True)
class Laplace(LocationScale):
    name = "laplace"

    @property
    def kinks(self) -> tuple[Fraction, ...]:
        return (self.loc,)

    def energy(self, ops: Arithmetic) -> Function:
        return ops.abs

    def normaliser(self, ops: Arithmetic) -> Number:
        return ops.number(2)

    def tail(self, ops: Arithmetic) -> Function:
        return lambda u: ops.exp(-u) / 2

    def threshold(self, ops: Arithmetic, b: Fraction) -> Ends:
        return lambda level: (level / 2,)

    def peak(self, ops: Arithmetic, b: Fraction) -> Number:
        return ops.number(2 * b)

    def sample_standard(self, rng: Random, size: int) -> Samples:
        return rng.laplace(size=size)
