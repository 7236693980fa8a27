"""The lognormal law."""

from collections.abc import Hashable
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import ClassVar

from numeric.calculus.forms.cell import Bound, Forms
from numeric.calculus.forms.constant import constant, rounded
from numeric.calculus.forms.form import Form
from numeric.core import limits
from numeric.core.arithmetic import Arithmetic, Function, N
from numeric.families.base import (
    POSITIVE,
    Continuous,
    Distribution,
    Domain,
    Random,
    Samples,
)
from numeric.families.natural import Natural
from numeric.families.normal import Normal


@dataclass(frozen=True)
class Lognormal(Continuous):
    meanlog: Fraction
    sdlog: Fraction
    name = "lognormal"
    domains = (
        Domain(
            f"from -{limits.LOG_SCALE:,} to {limits.LOG_SCALE:,}",
            lambda x: abs(x) <= limits.LOG_SCALE,
        ),
        POSITIVE,
    )
    aliases = "lnorm", "log_normal"
    ambiguous_aliases = ("lognorm",)
    keywords: ClassVar = {"mu": "meanlog", "sigma": "sdlog"}
    scipy_names = "lognorm", "LogNormal"

    @classmethod
    def from_scipy(cls, *shapes: Fraction) -> Distribution:
        return cls(Fraction(0), *shapes)

    def moved(self, loc: Fraction, scale: Fraction) -> Distribution | None:
        meanlog = self.meanlog + constant(Forms().log(Form.of(scale)))
        return None if loc else Lognormal(meanlog, self.sdlog)

    @property
    def image(self) -> tuple[Hashable, Normal]:
        return "log x", Normal(self.meanlog, self.sdlog)

    @property
    def natural(self) -> Natural:
        return replace(self.image[1].natural, carrier="1/x")

    @property
    def support(self) -> tuple[Bound, Bound]:
        return Fraction(0), None

    @property
    def bulks(self) -> tuple[tuple[Fraction, Fraction], ...]:
        median = rounded(constant(Forms().exp(Form.of(self.meanlog))))
        return ((median, median * min(self.sdlog, Fraction(1))),)

    def log_density(self, ops: Arithmetic[N]) -> Function[N]:
        normal = self.image[1].log_density(ops)
        return lambda x: normal(log := ops.log(x)) - log

    def cdf(self, ops: Arithmetic[N]) -> Function[N]:
        normal = self.image[1].cdf(ops)
        return lambda x: normal(ops.log(x))

    def sf(self, ops: Arithmetic[N]) -> Function[N]:
        normal = self.image[1].sf(ops)
        return lambda x: normal(ops.log(x))

    def sample(self, rng: Random, size: int) -> Samples:
        return rng.lognormal(float(self.meanlog), float(self.sdlog), size)
