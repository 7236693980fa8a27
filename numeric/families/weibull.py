"""The Weibull law."""

from dataclasses import dataclass
from fractions import Fraction

from numeric.calculus.forms.cell import Bound, Forms
from numeric.calculus.forms.form import Form
from numeric.core import limits
from numeric.core.arithmetic import Arithmetic, Function, N
from numeric.families.base import POSITIVE, Distribution, Random, Samples, within
from numeric.families.exponential import Exponential
from numeric.families.hazard import Hazard, exponential_family
from numeric.families.natural import Natural


@dataclass(frozen=True)
class Weibull(Hazard):
    shape: Fraction
    scale: Fraction = Fraction(1)
    name = "weibull"
    domains = (within(limits.WEIBULL_SHAPE), POSITIVE)
    scipy_names = "weibull_min", "Weibull"

    def canonical(self) -> Distribution:
        return Exponential(1 / self.scale) if self.shape == 1 else self

    def moved(self, loc: Fraction, scale: Fraction) -> Distribution | None:
        return None if loc else Weibull(self.shape, scale * self.scale)

    @property
    def support(self) -> tuple[Bound, Bound]:
        return Fraction(0), None

    @property
    def bulks(self) -> tuple[tuple[Fraction, Fraction], ...]:
        return ((self.scale, self.scale / self.shape),)

    @property
    def natural(self) -> Natural:
        rate = Forms().power(Form.of(self.scale), -self.shape)
        return exponential_family(rate, ("x^shape", self.shape))

    def hazard(self, ops: Arithmetic[N]) -> Function[N]:
        scale = ops.number(self.scale)
        return lambda x: ops.power(x / scale, self.shape)

    def log_density(self, ops: Arithmetic[N]) -> Function[N]:
        shape, scale, hazard = ops.number(self.shape), ops.number(self.scale), self.hazard(ops)
        offset = ops.log(shape / scale)
        return lambda x: offset + (shape - 1) * ops.log(x / scale) - hazard(x)

    def sample(self, rng: Random, size: int) -> Samples:
        return float(self.scale) * rng.weibull(float(self.shape), size)
