"""What a formula may ask of its numbers, beyond + - * /."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from fractions import Fraction
from typing import Any, TypeAlias

Number: TypeAlias = Any
Function: TypeAlias = Callable[[Number], Number]
# A formula prepares its constants in an arithmetic once, and returns the function.
Formula: TypeAlias = Callable[["Arithmetic"], Function]


class Arithmetic(ABC):
    """A number system. Its numbers mix with `int` under + - * /, and with nothing else.

    Outside a function's domain the result is not finite (see `is_finite`); nothing is raised,
    except `ZeroDivisionError` for an exact zero divisor.
    """

    exp: Function
    expm1: Function
    log: Function
    log1p: Function
    sqrt: Function
    sin: Function
    cos: Function
    atan: Function
    erfc: Function
    log_gamma: Function

    @abstractmethod
    def number(self, exact: Fraction | int) -> Number:
        """An exact parameter as a number of this arithmetic."""

    @abstractmethod
    def pi(self) -> Number: ...

    @abstractmethod
    def power(self, x: Number, exponent: Fraction | int) -> Number:
        """x to an exact power; x must not be negative unless the power is an integer."""

    @abstractmethod
    def gamma_tail(self, shape: Fraction, x: Number) -> Number:
        """The regularised upper incomplete gamma function Q(shape, x)."""

    @abstractmethod
    def beta_cdf(self, a: Fraction, b: Fraction, x: Number) -> Number:
        """The regularised incomplete beta function I_x(a, b)."""

    @abstractmethod
    def cosh_tail(self, alpha: Fraction, u: Number) -> Number:
        """The integral of exp(-alpha cosh t) from u >= 0 to infinity."""

    @abstractmethod
    def inverse(self, formula: Formula, low: Fraction | None, high: Fraction | None) -> Function:
        """The inverse of a function that increases strictly on (low, high); None is infinite."""

    def branch(self, x: Number, negative: Function, positive: Function) -> Number:
        """`negative(x)` where x < 0 and `positive(x)` elsewhere. They must agree at 0."""
        return negative(x) if x < 0 else positive(x)

    def is_negative(self, x: Number) -> bool:
        """Whether x is certainly negative: for choosing between two forms that are both right."""
        return bool(x < 0)

    def abs(self, x: Number) -> Number:
        return self.branch(x, lambda u: -u, lambda u: u)

    def nonnegative(self, x: Number) -> Number:
        """x, which is known not to be negative, less any negative part that rounding gave it."""
        return x

    def is_finite(self, x: Number) -> bool:
        return True

    def cosh(self, x: Number) -> Number:
        return (self.exp(x) + self.exp(-x)) / 2

    def sinh(self, x: Number) -> Number:
        return (self.expm1(x) - self.expm1(-x)) / 2

    def asinh(self, x: Number) -> Number:
        """For x >= 0; the form keeps the digits of a small x."""
        return self.log1p(x + x * x / (1 + self.sqrt(1 + x * x)))


def integer_power(x: Number, exponent: int) -> Number:
    """x^exponent by repeated squaring. Arb's own power of a ball around 0 is NaN."""
    if exponent < 0:
        return 1 / integer_power(x, -exponent)
    if exponent <= 1:
        return x if exponent else x * 0 + 1
    result = x
    for bit in bin(exponent)[3:]:
        result = result * result * x if bit == "1" else result * result
    return result
