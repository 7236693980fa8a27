"""Student's t law."""

from dataclasses import dataclass, field
from fractions import Fraction
from typing import ClassVar

from numeric.core import limits
from numeric.core.arithmetic import Arithmetic, Function, N
from numeric.families.base import POSITIVE, REAL, Distribution, Random, Samples, within
from numeric.families.cauchy import Cauchy, quadratic_threshold
from numeric.families.shift import LocationScale, RegionEnds


@dataclass(frozen=True)
class Student(LocationScale):
    loc: Fraction = Fraction(0)
    scale: Fraction = Fraction(1)
    df: Fraction = field(kw_only=True)
    name = "t"
    domains = (REAL, POSITIVE, within(limits.STUDENT_DF))
    aliases = "student", "student_t", "studentt"
    keywords: ClassVar = {**LocationScale.keywords, "nu": "df"}
    scipy_names = "t", "StudentT"
    costly_tails = True

    @classmethod
    def from_scipy(cls, *shapes: Fraction) -> Distribution:
        return cls(df=shapes[0])

    def canonical(self) -> Distribution:
        return Cauchy(self.loc, self.scale) if self.df == 1 else self

    def energy(self, ops: Arithmetic[N]) -> Function[N]:
        df, power = ops.number(self.df), ops.number((self.df + 1) / 2)
        return lambda u: power * ops.log1p(u * u / df)

    def normaliser(self, ops: Arithmetic[N]) -> N:
        above, below = (ops.log_gamma(ops.number((self.df + k) / 2)) for k in (0, 1))
        return ops.sqrt(ops.pi() * ops.number(self.df)) * ops.exp(above - below)

    def tail(self, ops: Arithmetic[N]) -> Function[N]:
        # (1 - U / sqrt(df + U^2)) / 2 is beta(df/2, df/2). Unlike the usual form, this one is
        # analytic at 0.
        df, half = ops.number(self.df), self.df / 2

        def at(u: N) -> N:
            root = ops.sqrt(df + u * u)
            return ops.beta_cdf(half, half, df / (2 * root * (root + u)))

        return at

    def threshold(self, ops: Arithmetic[N], b: Fraction) -> RegionEnds[N]:
        ends, power = quadratic_threshold(ops, b, self.df), ops.number((self.df + 1) / 2)
        return lambda level: ends(level / power)

    def peak(self, ops: Arithmetic[N], b: Fraction) -> N:
        df = ops.number(self.df)
        return (df + 1) * ops.asinh(ops.number(b) / ops.sqrt(df))

    def sample_standard(self, rng: Random, size: int) -> Samples:
        return rng.standard_t(float(self.df), size)
