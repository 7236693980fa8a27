"""The Gumbel law, of maxima."""

from dataclasses import dataclass
from fractions import Fraction
from typing import ClassVar

from numeric.calculus.forms.cell import Forms
from numeric.calculus.forms.form import Form
from numeric.core.arithmetic import Arithmetic, Function, N
from numeric.families.base import POSITIVE, REAL, Distribution, Random, Samples
from numeric.families.hazard import Hazard, exponential_family
from numeric.families.natural import Natural


@dataclass(frozen=True)
class Gumbel(Hazard):
    loc: Fraction
    scale: Fraction = Fraction(1)
    name = "gumbel"
    domains = (REAL, POSITIVE)
    aliases = ("gumbel_r",)
    keywords: ClassVar = {"mu": "loc", "location": "loc", "beta": "scale"}
    scipy_names = "gumbel_r", "Gumbel"
    rises = False

    @classmethod
    def from_scipy(cls, *shapes: Fraction) -> Distribution:
        return cls(Fraction(0))

    def moved(self, loc: Fraction, scale: Fraction) -> Distribution:
        return Gumbel(loc + scale * self.loc, scale * self.scale)

    @property
    def bulks(self) -> tuple[tuple[Fraction, Fraction], ...]:
        return ((self.loc, self.scale),)

    @property
    def natural(self) -> Natural:
        rate = Forms().exp(Form.of(self.loc / self.scale))
        return exponential_family(rate, ("exp(-x/scale)", self.scale))

    def hazard(self, ops: Arithmetic[N]) -> Function[N]:
        loc, scale = ops.number(self.loc), ops.number(self.scale)
        return lambda x: ops.exp((loc - x) / scale)

    def log_density(self, ops: Arithmetic[N]) -> Function[N]:
        loc, scale = ops.number(self.loc), ops.number(self.scale)
        offset = ops.log(scale)
        return lambda x: (u := (loc - x) / scale) - ops.exp(u) - offset

    def sample(self, rng: Random, size: int) -> Samples:
        return rng.gumbel(float(self.loc), float(self.scale), size)
