"""What Arb's balls and mpmath's floats share: a precision, and the algorithms that use it."""

# mypy: disable-error-code="misc"

import math
from abc import abstractmethod
from contextlib import AbstractContextManager
from fractions import Fraction

from numeric.core.arithmetic.base import Arithmetic
from numeric.core.arithmetic.number_types import Function, R_co


class Pointwise(Arithmetic[R_co]):
    """Real numbers to `bits` bits. To mpmath a number is a ball of radius 0 that never grows."""

    bits: int
    rigorous: bool
    mid: Function[R_co]
    rad: Function[R_co]

    @abstractmethod
    def widen(self, x: R_co, error: R_co) -> R_co:
        """x, with |error| added to its radius."""

    @abstractmethod
    def hull(self, x: R_co, y: R_co) -> R_co:
        """A number that stands for everything between x and y."""

    @abstractmethod
    def extra_bits(self, bits: int) -> AbstractContextManager[object]:
        """A context in which operations carry so many more bits."""

    @abstractmethod
    def expint(self, x: R_co) -> R_co:
        """The exponential integral E_1(x), for x > 0."""

    def cosh_tail(self, alpha: Fraction, u: R_co) -> R_co:
        # Expand the factor exp(-alpha e^-t / 2): with x, z = alpha e^(-+u) / 2 the integral is
        # the sum of (-x)^k E_(k+1)(z) / k!, and the error is below the first term left out.
        # Signs and the recurrence for E_k cancel about e^(2 alpha).
        centre = self.mid(u)
        with self.extra_bits(math.ceil(3 * alpha) + 20):
            half = self.number(alpha / 2)
            x, z = half * self.exp(-centre), half * self.exp(centre)
            decay, expint, weight = self.exp(-z), self.expint(z), self.number(1)
            negligible = self.mid(expint * self.exp(-x)) / (1 << self.bits)
            total, term, k = self.number(0), expint, 0
            while abs(self.mid(term)) > negligible:
                total += term
                k += 1
                expint = (decay - z * expint) / k
                weight = -weight * x / k
                term = weight * expint
        height = self.exp(-2 * half * self.cosh(self.nonnegative(self.mid(u) - self.rad(u))))
        return self.widen(self.widen(total, term), height * self.rad(u))
