"""The Cauchy law."""

from dataclasses import dataclass
from fractions import Fraction

from flint import arb

from numeric.core.arithmetic import Arithmetic, Balls, Function, N
from numeric.families.base import Distribution, Random, Samples
from numeric.families.shift import LocationScale, RegionEnds


@dataclass(frozen=True)
class Cauchy(LocationScale):
    name = "cauchy"
    scipy_names = "cauchy", "Cauchy"
    elementary_tail = True

    def energy(self, ops: Arithmetic[N]) -> Function[N]:
        return lambda u: ops.log1p(u * u)

    def normaliser(self, ops: Arithmetic[N]) -> N:
        return ops.pi()

    def tail(self, ops: Arithmetic[N]) -> Function[N]:
        # atan(1/u) by the half-angle formula: no cancellation for large u, and no pole at 0.
        scale, one = 2 / ops.pi(), ops.number(1)
        return lambda u: scale * ops.atan(one / (u + ops.sqrt(one + u * u)))

    def threshold(self, ops: Arithmetic[N], b: Fraction) -> RegionEnds[N]:
        return quadratic_threshold(ops, b, Fraction(1))

    def peak(self, ops: Arithmetic[N], b: Fraction) -> N:
        return 2 * ops.asinh(ops.number(b))

    def near_peak(self, ops: Arithmetic[N], b: Fraction, limit: N) -> tuple[int, RegionEnds[N]]:
        product, square = ops.number(1 + b * b), ops.number(b * b)

        def masses(t: N) -> tuple[N, ...]:
            # The difference of two arctangents as one. The ends meet as t tends to 0.
            rest = 1 - 2 * limit - t * t
            top, bottom = 2 * t * ops.sqrt(product * rest), product * (rest - t * t)
            return tuple(ops.atan(top / (bottom + sign * square)) / ops.pi() for sign in (-1, 1))

        return 2, masses

    def is_swapped_with(self, other: Distribution) -> bool:
        return isinstance(other, Cauchy)

    def log_affinity(self, ops: Balls, other: Distribution) -> arb | None:
        if not isinstance(other, Cauchy):
            return None
        # A Möbius map of the line takes any two Cauchy laws to unit ones at -b and b.
        distance = (self.loc - other.loc) ** 2 + (self.scale - other.scale) ** 2
        square = distance / (4 * self.scale * other.scale)
        return -ops.log(arb(1).agm(ops.sqrt(ops.number(1 + square))))

    def sample_standard(self, rng: Random, size: int) -> Samples:
        return rng.standard_cauchy(size)


def quadratic_threshold(ops: Arithmetic[N], b: Fraction, c: Fraction) -> RegionEnds[N]:
    """`threshold` for the energy log(c + u^2)."""
    product, shift = ops.number(c + b * b), ops.number(b)

    def ends(level: N) -> tuple[N, ...]:
        # The roots of u^2 - 2 b coth(level / 2) u + c + b^2.
        centre = shift * (1 + 2 / ops.expm1(level))
        right = centre + ops.sqrt(centre * centre - product)
        return product / right, right

    return ends
