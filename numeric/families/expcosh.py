"""The law with density proportional to exp(-alpha cosh(beta u)), of Rukhin's item 2."""

from dataclasses import dataclass
from fractions import Fraction

from numeric.core import limits
from numeric.core.arithmetic import Arithmetic, Function, Number
from numeric.families.base import (
    POSITIVE,
    REAL,
    Ends,
    Random,
    Samples,
    Shift,
    within,
)


@dataclass(frozen=True)
class ExpCosh(Shift):
    alpha: Fraction
    beta: Fraction
    name = "expcosh"
    costly_tails = True
    domains = (REAL, within(limits.EXPCOSH_ALPHA), POSITIVE)

    @property
    def width(self) -> Fraction:
        return 1 / self.beta

    def energy(self, ops: Arithmetic) -> Function:
        alpha = ops.number(self.alpha)
        return lambda u: alpha * ops.cosh(u)

    def normaliser(self, ops: Arithmetic) -> Number:
        return 2 * ops.cosh_tail(self.alpha, ops.number(0))  # 2 K_0(alpha)

    def tail(self, ops: Arithmetic) -> Function:
        total = self.normaliser(ops)
        return lambda u: ops.cosh_tail(self.alpha, u) / total

    def threshold(self, ops: Arithmetic, b: Fraction) -> Ends:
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
