"""The law with density proportional to exp(-alpha cosh(beta u)), of Rukhin's item 2."""

from dataclasses import dataclass, replace
from fractions import Fraction
from typing import ClassVar, Self

from numeric.core import limits
from numeric.core.arithmetic import Arithmetic, Function, N
from numeric.families.base import POSITIVE, REAL, Random, Samples, within
from numeric.families.shift import RegionEnds, Shift


@dataclass(frozen=True)
class ExpCosh(Shift):
    alpha: Fraction
    beta: Fraction
    name = "expcosh"
    costly_tails = True
    symbolic_shapes = ("alpha",)
    keywords: ClassVar = dict.fromkeys(("mean", "mu", "location"), "loc")
    domains = (REAL, within(limits.EXPCOSH_ALPHA), POSITIVE)

    @property
    def width(self) -> Fraction:
        return 1 / self.beta

    @property
    def standard(self) -> Self:
        return replace(self, loc=Fraction(0), beta=Fraction(1))

    def energy(self, ops: Arithmetic[N]) -> Function[N]:
        alpha = ops.number(self.alpha)
        return lambda u: alpha * ops.cosh(u)

    def normaliser(self, ops: Arithmetic[N]) -> N:
        return 2 * ops.cosh_tail(self.alpha, ops.number(0))  # 2 K_0(alpha)

    def tail(self, ops: Arithmetic[N]) -> Function[N]:
        total = self.normaliser(ops)
        return lambda u: ops.cosh_tail(self.alpha, u) / total

    def threshold(self, ops: Arithmetic[N], b: Fraction) -> RegionEnds[N]:
        # cosh(u + b) - cosh(u - b) = 2 sinh b sinh u.
        slope = 2 * ops.number(self.alpha) * ops.sinh(ops.number(b))
        return lambda level: (ops.asinh(level / slope),)

    def sample_standard(self, rng: Random, size: int) -> Samples:
        import numpy as np
        from scipy.stats import geninvgauss

        # e^U is generalised inverse Gaussian of index 0.
        return np.asarray(
            np.log(geninvgauss.rvs(0, float(self.alpha), size=size, random_state=rng))
        )
