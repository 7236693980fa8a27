"""The normal law."""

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
class Normal(LocationScale):
    name = "normal"

    def energy(self, ops: Arithmetic) -> Function:
        return lambda u: u * u / 2

    def normaliser(self, ops: Arithmetic) -> Number:
        return ops.sqrt(2 * ops.pi())

    def tail(self, ops: Arithmetic) -> Function:
        erfc, two = ops.erfc, ops.number(2)
        root_half = 1 / ops.sqrt(two)
        return lambda u: erfc(u * root_half) / two

    def threshold(self, ops: Arithmetic, b: Fraction) -> Ends:
        distance = ops.number(2 * b)
        return lambda level: (level / distance,)

    def sample_standard(self, rng: Random, size: int) -> Samples:
        return rng.standard_normal(size)
