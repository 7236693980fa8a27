"""mpmath's floats, in a context of their own. Results are estimates."""

from contextlib import AbstractContextManager
from fractions import Fraction
from typing import TYPE_CHECKING

from numeric.core.arithmetic.base import Irrational
from numeric.core.arithmetic.number_types import Function
from numeric.core.arithmetic.pointwise import Pointwise
from numeric.core.arithmetic.roots import invert
from numeric.core.errors import InputError, Undecided

if TYPE_CHECKING:
    from mpmath import mpf

_LARGEST_EXPONENT_BITS = 1 << 16


class Multiprecision(Pointwise["mpf"]):
    """Floats of `bits` bits. The caller's `mpmath.mp` is never touched."""

    rigorous = False
    inverse = invert

    def __init__(self, bits: int) -> None:
        import mpmath  # most runs do without it, and start sooner

        self.bits = bits
        self.mp = mp = mpmath.MPContext()
        mp.prec = bits
        self.exp, self.expm1 = self._bounded(mp.exp), self._bounded(mp.expm1)
        self.sin, self.cos = self._bounded(mp.sin), self._bounded(mp.cos)
        self.atan, self.log_gamma = mp.atan, mp.loggamma
        self.erfc = self._bounded(self._erfc)
        self.log = lambda x: mp.ln(x) if x > 0 else mp.nan
        self.log1p = lambda x: mp.log1p(x) if x > -1 else mp.nan
        self.sqrt = lambda x: mp.sqrt(x) if x >= 0 else mp.nan
        self.mid, self.rad = lambda x: x, lambda _: mp.zero

    def _bounded(self, f: Function["mpf"]) -> Function["mpf"]:
        """f, except on arguments so large that mpmath would never return."""

        def guarded(x: "mpf") -> "mpf":
            if self.mp.mag(x) > _LARGEST_EXPONENT_BITS:
                raise Undecided("an intermediate value is astronomically large")
            return f(x)

        return guarded

    def _erfc(self, x: "mpf") -> "mpf":
        # mpmath's erfc overflows a double on the way for huge x; Q(1/2, x^2) is the same function.
        return self.gamma_tail(Fraction(1, 2), x * x) if x > 1e100 else self.mp.erfc(x)

    def number(self, exact: Fraction | int) -> "mpf":
        if isinstance(exact, Irrational):
            return exact.closed_form.value(self)
        return self.mp.mpf(exact.numerator) / exact.denominator

    def pi(self) -> "mpf":
        return +self.mp.pi

    def power(self, x: "mpf", exponent: Fraction | int) -> "mpf":
        if exponent.denominator == 1:
            return x**exponent.numerator
        return x ** self.number(exponent) if x >= 0 else self.mp.nan

    def gamma_tail(self, shape: Fraction, x: "mpf") -> "mpf":
        return self.mp.gammainc(self.number(shape), x, regularized=True)

    def gamma_cdf(self, shape: Fraction, x: "mpf") -> "mpf":
        return self.mp.gammainc(self.number(shape), 0, x, regularized=True)

    def beta_cdf(self, a: Fraction, b: Fraction, x: "mpf") -> "mpf":
        try:
            return self.mp.betainc(self.number(a), self.number(b), 0, x, regularized=True)
        except ValueError:
            raise InputError("mpmath cannot sum a beta tail with such large shapes") from None

    def expint(self, x: "mpf") -> "mpf":
        return self.mp.e1(x)

    def nonnegative(self, x: "mpf") -> "mpf":
        return self.mp.zero if x < 0 else x

    def is_finite(self, x: "mpf") -> bool:
        return bool(self.mp.isfinite(x))

    def widen(self, x: "mpf", error: "mpf") -> "mpf":
        return +x

    def hull(self, x: "mpf", y: "mpf") -> "mpf":
        return (x + y) / 2

    def extra_bits(self, bits: int) -> AbstractContextManager[object]:
        context: AbstractContextManager[object] = self.mp.extraprec(bits)
        return context
