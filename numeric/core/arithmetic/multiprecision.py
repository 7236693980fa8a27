"""mpmath's floats, in a context of their own. Results are estimates."""

from contextlib import AbstractContextManager
from fractions import Fraction

from numeric.core.arithmetic.base import Function, Number
from numeric.core.arithmetic.pointwise import Pointwise
from numeric.core.errors import Undecided

_LARGEST_EXPONENT_BITS = 1 << 16


class Multiprecision(Pointwise):
    """Floats of `bits` bits. The caller's `mpmath.mp` is never touched."""

    rigorous = False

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

    def _bounded(self, f: Function) -> Function:
        """f, except on arguments so large that mpmath would never return."""

        def guarded(x: Number) -> Number:
            if self.mp.mag(x) > _LARGEST_EXPONENT_BITS:
                raise Undecided("an intermediate value is astronomically large")
            return f(x)

        return guarded

    def _erfc(self, x: Number) -> Number:
        # mpmath's erfc overflows a double on the way for huge x; Q(1/2, x^2) is the same function.
        return self.gamma_tail(Fraction(1, 2), x * x) if x > 1e100 else self.mp.erfc(x)

    def number(self, exact: Fraction | int) -> Number:
        return self.mp.mpf(exact.numerator) / exact.denominator

    def pi(self) -> Number:
        return +self.mp.pi

    def power(self, x: Number, exponent: Fraction | int) -> Number:
        if exponent.denominator == 1:
            return x**exponent.numerator
        return x ** self.number(exponent) if x >= 0 else self.mp.nan

    def gamma_tail(self, shape: Fraction, x: Number) -> Number:
        return self.mp.gammainc(self.number(shape), x, regularized=True)

    def beta_cdf(self, a: Fraction, b: Fraction, x: Number) -> Number:
        return self.mp.betainc(self.number(a), self.number(b), 0, x, regularized=True)

    def expint(self, x: Number) -> Number:
        return self.mp.e1(x)

    def nonnegative(self, x: Number) -> Number:
        return self.mp.zero if x < 0 else x

    def is_finite(self, x: Number) -> bool:
        return bool(self.mp.isfinite(x))

    def widen(self, x: Number, error: Number) -> Number:
        return +x

    def hull(self, x: Number, y: Number) -> Number:
        return (x + y) / 2

    def extra_bits(self, bits: int) -> AbstractContextManager[object]:
        context: AbstractContextManager[object] = self.mp.extraprec(bits)
        return context
