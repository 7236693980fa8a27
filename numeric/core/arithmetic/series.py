"""Truncated Taylor series with ball coefficients: derivatives, and bounds on them.

If the constant term of the argument is a wide ball, each coefficient of the result encloses that
Taylor coefficient at every point of the ball. Where a function is not smooth they are not finite.
"""

from fractions import Fraction

from flint import arb, arb_series

from numeric.core.arithmetic.balls import Balls
from numeric.core.arithmetic.base import Arithmetic, Formula, integer_power
from numeric.core.arithmetic.number_types import Function


class Series(Arithmetic[arb_series]):
    """Series of `length` terms over `balls`, for use inside their `working_precision`."""

    def __init__(self, balls: Balls, length: int) -> None:
        self.balls, self.length = balls, length
        self.exp, self.atan = arb_series.exp, arb_series.atan
        self.sin, self.cos = arb_series.sin, arb_series.cos
        self.log, self.sqrt = self._positive(arb_series.log), self._positive(arb_series.sqrt)
        self.log_gamma = self._positive(arb_series.lgamma)
        self.expm1 = lambda x: self._with_constant(x.exp(), x[0].expm1())
        self.log1p = lambda x: self._with_constant(self.log(1 + x), x[0].log1p())
        self.erfc = lambda x: self.lift(x, x[0].erfc(), (-x * x).exp() * (-2 / arb.const_sqrt_pi()))

    def of(self, *coefficients: arb | int) -> arb_series:
        """The series with these first coefficients: `of(x, 1)` is the variable at x."""
        return arb_series(list(coefficients), prec=self.length)

    def coefficients(self, x: arb_series) -> list[arb]:
        """All `length` coefficients. Those that a division lost are NaN, never 0."""
        return [x[k] if k < x.prec else arb.nan() for k in range(self.length)]

    def taylor(self, f: Function[arb_series], x: arb) -> list[arb]:
        """f^(k)(x) / k! for k below `length`, where f is built on this arithmetic."""
        try:
            return self.coefficients(f(self.of(x, 1)))
        except (ZeroDivisionError, ValueError):  # python-flint: a divisor that may be 0
            return self.coefficients(self._undefined())

    def lift(self, x: arb_series, value: arb, slope: arb_series) -> arb_series:
        """f(x), from the ball f(x[0]) and the series f'(x)."""
        return self._with_constant((slope * x.derivative()).integral(), value)

    def _with_constant(self, x: arb_series, constant: arb | int) -> arb_series:
        return self.of(constant, *self.coefficients(x)[1:])

    def _undefined(self) -> arb_series:
        return self.of(*[arb.nan()] * self.length)

    def _positive(self, f: Function[arb_series]) -> Function[arb_series]:
        return lambda x: f(x) if x[0] > 0 else self._undefined()

    def number(self, exact: Fraction | int) -> arb_series:
        return self.of(self.balls.number(exact))

    def pi(self) -> arb_series:
        return self.of(arb.pi())

    def power(self, x: arb_series, exponent: Fraction | int) -> arb_series:
        if exponent.denominator == 1:
            return integer_power(x, exponent.numerator)
        return x ** self.number(exponent) if x[0] > 0 else self._undefined()

    def gamma_tail(self, shape: Fraction, x: arb_series) -> arb_series:
        scale = self.balls.number(shape).rgamma()
        slope = self.power(x, shape - 1) * (-x).exp() * -scale
        return self.lift(x, self.balls.gamma_tail(shape, x[0]), slope)

    def gamma_cdf(self, shape: Fraction, x: arb_series) -> arb_series:
        return self._with_constant(-self.gamma_tail(shape, x), self.balls.gamma_cdf(shape, x[0]))

    def beta_cdf(self, a: Fraction, b: Fraction, x: arb_series) -> arb_series:
        first, second, both = (self.balls.number(shape).gamma() for shape in (a, b, a + b))
        slope = self.power(x, a - 1) * self.power(1 - x, b - 1) * (both / (first * second))
        return self.lift(x, self.balls.beta_cdf(a, b, x[0]), slope)

    def cosh_tail(self, alpha: Fraction, u: arb_series) -> arb_series:
        slope = -(self.cosh(u) * -self.balls.number(alpha)).exp()
        return self.lift(u, self.balls.cosh_tail(alpha, u[0]), slope)

    def inverse(
        self, formula: Formula, low: Fraction | None, high: Fraction | None
    ) -> Function[arb_series]:
        root, f = self.balls.inverse(formula, low, high), formula(self)
        return lambda level: self.reverted(f, root(level[0]), level)

    def reverted(self, f: Function[arb_series], root: arb, level: arb_series) -> arb_series:
        """The x with f(x) = level, for an increasing f, given its constant term."""
        if self.length == 1:
            return self.of(root)
        rise = self._with_constant(f(self.of(root, 1)), 0)
        if not rise[1] > 0:
            return self._undefined()
        return root + rise.reversion()(self._with_constant(level, 0))

    def branch(
        self, x: arb_series, negative: Function[arb_series], positive: Function[arb_series]
    ) -> arb_series:
        if x[0] > 0:
            return positive(x)
        return negative(x) if x[0] < 0 else self._undefined()

    def asinh(self, x: arb_series) -> arb_series:
        return self.lift(x, x[0].asinh(), self.power(1 + x * x, Fraction(-1, 2)))

    def is_negative(self, x: arb_series) -> bool:
        return bool(x[0] < 0)

    def is_finite(self, x: arb_series) -> bool:
        return all(c.is_finite() for c in self.coefficients(x))
