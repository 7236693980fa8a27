"""The Pareto law, with density proportional to x^-(index + 1) above the scale."""

from dataclasses import dataclass
from fractions import Fraction
from typing import ClassVar

from numeric.calculus.forms.cell import Bound
from numeric.core import limits
from numeric.core.arithmetic import Arithmetic, Function, N
from numeric.families.base import POSITIVE, Distribution, Random, Samples, within
from numeric.families.hazard import Hazard, exponential_family
from numeric.families.natural import Natural


@dataclass(frozen=True)
class Pareto(Hazard):
    index: Fraction
    scale: Fraction = Fraction(1)
    name = "pareto"
    domains = (within(limits.PARETO_INDEX), POSITIVE)
    keywords: ClassVar = {"shape": "index", "alpha": "index", "xm": "scale"}
    scipy_names = "pareto", "Pareto"

    def moved(self, loc: Fraction, scale: Fraction) -> Distribution | None:
        return None if loc else Pareto(self.index, scale * self.scale)

    @property
    def support(self) -> tuple[Bound, Bound]:
        return self.scale, None

    @property
    def bulks(self) -> tuple[tuple[Fraction, Fraction], ...]:
        return ((self.scale, self.scale / self.index),)

    @property
    def natural(self) -> Natural:
        return exponential_family(self.index, ("log(x/scale)", self.scale))

    def hazard(self, ops: Arithmetic[N]) -> Function[N]:
        index, scale = ops.number(self.index), ops.number(self.scale)
        return lambda x: index * ops.log1p((x - scale) / scale)

    def log_density(self, ops: Arithmetic[N]) -> Function[N]:
        index, scale = ops.number(self.index), ops.number(self.scale)
        offset = ops.log(index / scale)
        return lambda x: offset - (index + 1) * ops.log(x / scale)

    def sample(self, rng: Random, size: int) -> Samples:
        return float(self.scale) * (1 + rng.pareto(float(self.index), size))
