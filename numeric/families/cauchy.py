"""The Cauchy law."""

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
class Cauchy(LocationScale):
    name = "cauchy"

    def energy(self, ops: Arithmetic) -> Function:
        return lambda u: ops.log1p(u * u)

    def normaliser(self, ops: Arithmetic) -> Number:
        return ops.pi()

    def tail(self, ops: Arithmetic) -> Function:
        # atan(1/u) by the half-angle formula: no cancellation for large u, and no pole at 0.
        scale, one = 2 / ops.pi(), ops.number(1)
        return lambda u: scale * ops.atan(one / (u + ops.sqrt(one + u * u)))

    def threshold(self, ops: Arithmetic, b: Fraction) -> Ends:
        product, shift = ops.number(1 + b * b), ops.number(b)

        def ends(level: Number) -> tuple[Number, ...]:
            # The roots of u^2 - 2 b coth(level / 2) u + 1 + b^2.
            centre = shift * (1 + 2 / ops.expm1(level))
            right = centre + ops.sqrt(centre * centre - product)
            return product / right, right

        return ends

    def peak(self, ops: Arithmetic, b: Fraction) -> Number:
        return 2 * ops.asinh(ops.number(b))

    def near_peak(self, ops: Arithmetic, b: Fraction, limit: Number) -> tuple[int, Ends]:
        product, square = ops.number(1 + b * b), ops.number(b * b)

        def masses(t: Number) -> tuple[Number, ...]:
            # The difference of two arctangents as one. The ends meet as t tends to 0.
            rest = 1 - 2 * limit - t * t
            top, bottom = 2 * t * ops.sqrt(product * rest), product * (rest - t * t)
            return tuple(ops.atan(top / (bottom + sign * square)) / ops.pi() for sign in (-1, 1))

        return 2, masses

    def sample_standard(self, rng: Random, size: int) -> Samples:
        return rng.standard_cauchy(size)
