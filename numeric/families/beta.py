"""The beta law on (0, 1)."""

from dataclasses import dataclass
from fractions import Fraction
from typing import ClassVar

from numeric.calculus.forms.cell import Bound
from numeric.core import limits
from numeric.core.arithmetic import Arithmetic, Function, N
from numeric.families.base import Continuous, Distribution, Random, Samples, within
from numeric.families.natural import Natural, beta_partition
from numeric.families.uniform import Uniform


@dataclass(frozen=True)
class Beta(Continuous):
    a: Fraction
    b: Fraction
    name = "beta"
    scipy_names = "beta", "Beta"
    keywords: ClassVar = {"alpha": "a", "beta": "b", "shape1": "a", "shape2": "b"}
    domains = (within(limits.BETA_SHAPE), within(limits.BETA_SHAPE))

    def canonical(self) -> Distribution:
        return Uniform(*map(Fraction, (0, 1))) if self.a == self.b == 1 else self

    @property
    def support(self) -> tuple[Bound, Bound]:
        return Fraction(0), Fraction(1)

    @property
    def beta_shapes(self) -> tuple[Fraction, Fraction]:
        return self.a, self.b

    @property
    def natural(self) -> Natural:
        return Natural(beta_partition, (self.a - 1, self.b - 1))

    def is_swapped_with(self, other: Distribution) -> bool:
        return other == Beta(self.b, self.a)

    def log_density(self, ops: Arithmetic[N]) -> Function[N]:
        a, b = ops.number(self.a), ops.number(self.b)
        offset = ops.log_gamma(a + b) - ops.log_gamma(a) - ops.log_gamma(b)

        def at(x: N) -> N:
            # A shape of 1 adds nothing, even at the end where its logarithm is infinite.
            left = 0 if self.a == 1 else (a - 1) * ops.log(x)
            right = 0 if self.b == 1 else (b - 1) * ops.log1p(-x)
            return offset + left + right

        return at

    def cdf(self, ops: Arithmetic[N]) -> Function[N]:
        return lambda x: ops.beta_cdf(self.a, self.b, x)

    def sf(self, ops: Arithmetic[N]) -> Function[N]:
        return lambda x: ops.beta_cdf(self.b, self.a, 1 - x)

    def sample(self, rng: Random, size: int) -> Samples:
        return rng.beta(float(self.a), float(self.b), size)
