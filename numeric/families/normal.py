"""The normal law."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import ClassVar

from numeric.calculus.forms.cell import Forms
from numeric.calculus.forms.constant import constant
from numeric.calculus.forms.form import Form
from numeric.core.arithmetic import Arithmetic, Function, N
from numeric.families.base import Distribution, Random, Samples
from numeric.families.natural import Natural
from numeric.families.shift import LocationScale, RegionEnds
from numeric.families.sums import Sum, gamma_errors, normal_errors


@dataclass(frozen=True)
class Normal(LocationScale):
    name = "normal"
    aliases = "norm", "gauss", "gaussian"
    ambiguous_aliases = ("n",)
    labels: ClassVar = {"loc": "mean", "scale": "sd"}
    keywords: ClassVar = {**LocationScale.keywords, "std": "scale"}
    scipy_names = "norm", "Normal", "StandardNormal"

    @property
    def natural(self) -> Natural:
        return Natural(_partition, (self.loc / self.scale**2, 1 / self.scale**2))

    @property
    def sums(self) -> Mapping[Sum, Fraction]:
        return {
            Sum(normal_errors, fixed=self.scale): self.loc / self.scale,
            Sum(gamma_errors, Fraction(1, 2), ("mean", self.loc), False): 1 / self.scale**2,
        }

    def summed(self, n: int) -> Distribution:
        return Normal(n * self.loc, self.scale * constant(Forms().sqrt(Form.of(n))))

    def energy(self, ops: Arithmetic[N]) -> Function[N]:
        return lambda u: u * u / 2

    def normaliser(self, ops: Arithmetic[N]) -> N:
        return ops.sqrt(2 * ops.pi())

    def tail(self, ops: Arithmetic[N]) -> Function[N]:
        erfc, two = ops.erfc, ops.number(2)
        root_half = 1 / ops.sqrt(two)
        return lambda u: erfc(u * root_half) / two

    def threshold(self, ops: Arithmetic[N], b: Fraction) -> RegionEnds[N]:
        distance = ops.number(2 * b)
        return lambda level: (level / distance,)

    def sample_standard(self, rng: Random, size: int) -> Samples:
        return rng.standard_normal(size)


def _partition(ops: Arithmetic[N], eta: Sequence[N]) -> N:
    """For T = (x, -x^2 / 2)."""
    pull, precision = eta
    return (pull * pull / precision + ops.log(2 * ops.pi() / precision)) / 2
