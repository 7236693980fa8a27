"""The gamma law, and the chi-square law."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from fractions import Fraction

from numeric.calculus.forms.cell import Bound, parse_constant
from numeric.core import limits
from numeric.core.arithmetic import Arithmetic, Function, N
from numeric.families.base import (
    POSITIVE,
    Continuous,
    Distribution,
    Random,
    Reader,
    Samples,
    within,
)
from numeric.families.natural import Natural, gamma_partition
from numeric.families.sums import Sum, gamma_errors


class GammaLaw(Continuous):
    shape: Fraction
    rate: Fraction
    costly_tails = True

    def moved(self, loc: Fraction, scale: Fraction) -> Distribution | None:
        return None if loc else Gamma(self.shape, self.rate / scale)

    @property
    def support(self) -> tuple[Bound, Bound]:
        return Fraction(0), None

    @property
    def bulks(self) -> tuple[tuple[Fraction, Fraction], ...]:
        return ((self.shape / self.rate, math.isqrt(math.ceil(self.shape)) / self.rate),)

    @property
    def natural(self) -> Natural:
        return Natural(gamma_partition, (self.shape - 1, self.rate))

    @property
    def sums(self) -> Mapping[Sum, Fraction]:
        return {Sum(gamma_errors, self.shape): self.rate}

    def summed(self, n: int) -> Distribution:
        return Gamma(n * self.shape, self.rate)

    def log_density(self, ops: Arithmetic[N]) -> Function[N]:
        shape, rate = ops.number(self.shape), ops.number(self.rate)
        offset, power = shape * ops.log(rate) - ops.log_gamma(shape), shape - 1
        if self.shape == 1:
            return lambda x: offset - rate * x
        return lambda x: offset + power * ops.log(x) - rate * x

    def cdf(self, ops: Arithmetic[N]) -> Function[N]:
        shape, rate = self.shape, ops.number(self.rate)
        return lambda x: ops.gamma_cdf(shape, rate * x)

    def sf(self, ops: Arithmetic[N]) -> Function[N]:
        shape, rate = self.shape, ops.number(self.rate)
        return lambda x: ops.gamma_tail(shape, rate * x)

    def sample(self, rng: Random, size: int) -> Samples:
        return rng.gamma(float(self.shape), float(1 / self.rate), size)


@dataclass(frozen=True)
class Gamma(GammaLaw):
    shape: Fraction
    rate: Fraction = Fraction(1)
    name = "gamma"
    domains = (within(limits.GAMMA_SHAPE), POSITIVE)
    aliases = ("erlang",)
    scipy_names = "gamma", "Gamma", "erlang", "Erlang"

    @classmethod
    def parse(cls, arguments: list[str], read: Reader) -> Distribution:
        """`scale=` may be named in place of the rate."""

        def as_rate(argument: str) -> str:
            key, _, scale = argument.rpartition("=")
            if key.strip().lower() != "scale":
                return argument
            cls.require("scale", value := parse_constant(scale), POSITIVE)
            return f"rate={1 / value}"

        return super().parse(list(map(as_rate, arguments)), read)


@dataclass(frozen=True)
class ChiSquare(GammaLaw):
    df: Fraction
    name = "chisq"
    domains = (within(limits.GAMMA_SHAPE),)
    aliases = "chi2", "chisquare", "chisquared", "chi_square"
    scipy_names = "chi2", "ChiSquared"

    def __post_init__(self) -> None:
        super().__post_init__()
        object.__setattr__(self, "shape", self.df / 2)
        object.__setattr__(self, "rate", Fraction(1, 2))
