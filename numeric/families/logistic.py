"""The logistic law."""

from dataclasses import dataclass
from fractions import Fraction

from numeric.core.arithmetic import Arithmetic, Function, N
from numeric.families.base import Random, Samples
from numeric.families.shift import LocationScale, RegionEnds


@dataclass(frozen=True)
class Logistic(LocationScale):
    name = "logistic"
    scipy_names = "logistic", "Logistic"
    elementary_tail = True

    def energy(self, ops: Arithmetic[N]) -> Function[N]:
        return lambda u: 2 * ops.log(2 * ops.cosh(u / 2))

    def normaliser(self, ops: Arithmetic[N]) -> N:
        return ops.number(1)

    def tail(self, ops: Arithmetic[N]) -> Function[N]:
        return lambda u: 1 / (1 + ops.exp(u))

    def standard_sf(self, ops: Arithmetic[N]) -> Function[N]:
        return self.tail(ops)

    def threshold(self, ops: Arithmetic[N], b: Fraction) -> RegionEnds[N]:
        edge = ops.exp(ops.number(b))

        def ends(level: N) -> tuple[N, ...]:
            # The root of the ratio, (1 + e^(u + b)) / (e^b + e^u), is a Möbius map of e^u.
            root = ops.exp(level / 2)
            return (ops.log((root * edge - 1) / (edge - root)),)

        return ends

    def peak(self, ops: Arithmetic[N], b: Fraction) -> N:
        return ops.number(2 * b)

    def near_peak(self, ops: Arithmetic[N], b: Fraction, limit: N) -> tuple[int, RegionEnds[N]]:
        edge = ops.exp(ops.number(b))

        def masses(t: N) -> tuple[N, ...]:
            root = ops.sqrt(1 / (limit + t) - 1)
            decay = (edge - root) / (root * edge - 1)  # e^-threshold
            return decay * edge / (1 + decay * edge), decay / (edge + decay)

        return 1, masses

    def sample_standard(self, rng: Random, size: int) -> Samples:
        return rng.logistic(size=size)
