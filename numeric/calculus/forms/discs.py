"""Wide balls, to bound a function on an interval, or on a disc and so its Taylor coefficients."""

from fractions import Fraction
from typing import TypeVar

from flint import acb, arb

from numeric.calculus.forms.cell import Elementary
from numeric.core.arithmetic import Balls, ball_sign
from numeric.core.arithmetic.base import integer_power

_Ball = TypeVar("_Ball", arb, acb)
_BLURRED = arb(1 << 20)


def _wide_exp(z: _Ball) -> _Ball:
    """Arb rounds the ends of a wide argument to 30 bits, which at -1e15 is a factor of e^1e6."""
    if z.real.rad() > _BLURRED and z.real < 0:  # where Arb gives up, a bound is all that is left
        bound = arb(0, z.real.upper().exp().upper())
        return bound if isinstance(z, arb) else acb(bound, bound)
    middle = z.mid()
    return middle.exp() * (z - middle).exp()


def _wide_cos(z: _Ball) -> _Ball:
    """Near 0, Arb would take its slope for 1."""
    return 1 - 2 * (half := (z / 2).sin()) * half if abs(z) < 0.5 else z.cos()


class Intervals(Balls):
    def __init__(self, bits: int) -> None:
        super().__init__(bits)
        self.exp, self.cos = _wide_exp, _wide_cos

    def log_erfc(self, x: arb) -> arb:
        """From the ends: far in its tail, a ball round erfc itself would hold 0."""
        return x.lower().erfc().log().union(x.upper().erfc().log())


class Discs(Elementary[acb]):
    """A finite result proves that the function is analytic on the ball, and continues the real one.

    Use it inside the `working_precision` of `balls`.
    """

    def __init__(self, balls: Balls) -> None:
        self.balls = balls
        self.exp, self.sin, self.cos, self.erfc = _wide_exp, acb.sin, _wide_cos, acb.erfc
        self.log = lambda z: z.log() if z.real > 0 else self._undefined()
        self.atan = lambda z: (
            z.atan() if ball_sign(z.real) or abs(z.imag) < 1 else self._undefined()
        )
        self.log_gamma = lambda z: z.lgamma() if z.real > 0 else self._undefined()

    def _undefined(self) -> acb:
        return acb("nan", "nan")

    def number(self, exact: Fraction | int) -> acb:
        return acb(self.balls.number(exact))

    def log_erfc(self, x: acb) -> acb:
        """For |arg x| < pi/4, sqrt(pi) x exp(x^2) erfc x is within 1/|2x^2| of 1 (DLMF §7.12)."""
        if not (x.real > 2 and abs(x.imag) < x.real):
            return super().log_erfc(x)
        square, error = x * x, arb(0, (1 / x.abs_lower() ** 2 / 2).upper())
        return acb(1 + error, error).log() - square - (x * arb.pi().sqrt()).log()

    def pi(self) -> acb:
        return acb.pi()

    def abs(self, x: acb) -> acb:
        return x * sign if (sign := ball_sign(x.real)) else self._undefined()

    def power(self, x: acb, exponent: Fraction | int) -> acb:
        if exponent.denominator == 1 and (abs(exponent.numerator) < 3 or not x.real > 0):
            return integer_power(x, exponent.numerator)
        return self.exp(self.log(x) * self.number(exponent))

    def cosh_tail(self, alpha: Fraction, u: acb) -> acb:
        return acb(self.balls.cosh_tail(alpha, u.real)) if u == 0 else self._undefined()
