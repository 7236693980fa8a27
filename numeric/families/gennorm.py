"""The generalised normal law, with density proportional to exp(-|u|^shape)."""

from dataclasses import dataclass
from fractions import Fraction
from functools import partial

from numeric.core import limits
from numeric.core.arithmetic import Arithmetic, Function, N, Series
from numeric.families.base import POSITIVE, REAL, Distribution, Random, Samples, within
from numeric.families.laplace import Laplace
from numeric.families.shift import LocationScale, RegionEnds


@dataclass(frozen=True)
class GeneralisedNormal(LocationScale):
    shape: Fraction
    name = "gennorm"
    scipy_names = "gennorm", "GeneralizedNormal"
    costly_tails = True
    domains = (REAL, POSITIVE, within(limits.GENNORM_SHAPE))

    def canonical(self) -> Distribution:
        return Laplace(self.loc, self.scale) if self.shape == 1 else self

    @property
    def kinks(self) -> tuple[Fraction, ...]:
        return () if self.shape % 2 == 0 else (self.loc,)

    @property
    def energy_power(self) -> Fraction:
        return self.shape

    @property
    def _bounded_ratio(self) -> bool:
        return isinstance(self.shape, Fraction) and self.shape <= 1

    def energy(self, ops: Arithmetic[N]) -> Function[N]:
        if self.shape % 2 == 0:
            return lambda u: ops.power(u, self.shape)
        return lambda u: ops.power(ops.abs(u), self.shape)

    def normaliser(self, ops: Arithmetic[N]) -> N:
        return 2 * ops.exp(ops.log_gamma(ops.number(1 + 1 / self.shape)))

    def tail(self, ops: Arithmetic[N]) -> Function[N]:
        order = 1 / self.shape
        return lambda u: ops.gamma_tail(order, ops.power(u, self.shape)) / 2

    def threshold(self, ops: Arithmetic[N], b: Fraction) -> RegionEnds[N]:
        if self.shape in (1, 2):
            slope = ops.number(2 if self.shape == 1 else 4 * b)
            return lambda level: (level / slope,)

        gain, loss = partial(self._gain, b, 1), partial(self._gain, b, -1)
        if not self._bounded_ratio:
            root = ops.inverse(gain, None, None)
            return lambda level: (root(level),)
        # Below shape 1 the ratio rises to a cusp at b, and falls back to 1.
        left, right = ops.inverse(gain, -b, b), ops.inverse(loss, b, None)
        return lambda level: (left(level), right(-level))

    def _gain(self, b: Fraction, sign: int, ops: Arithmetic[N]) -> Function[N]:
        energy, shift, on_series = self.energy(ops), ops.number(b), isinstance(ops, Series)

        def at(u: N) -> N:
            if on_series and ops.is_negative(2 * shift - u):
                # On a wide ball the difference of two like terms would be far too wide.
                excess = ops.number(self.shape) * ops.log1p(2 * shift / (u - shift))
                return energy(u - shift) * ops.expm1(excess)
            return energy(u + shift) - energy(u - shift)

        return at if sign > 0 else lambda u: -at(u)

    def peak(self, ops: Arithmetic[N], b: Fraction) -> N | None:
        return ops.power(ops.number(2 * b), self.shape) if self._bounded_ratio else None

    def sample_standard(self, rng: Random, size: int) -> Samples:
        # |U|^shape is gamma(1/shape): a gamma(1 + 1/shape) times a uniform to the power shape.
        order = float(1 / self.shape)
        return rng.uniform(-1, 1, size) * rng.standard_gamma(1 + order, size) ** order
