"""Arb's balls: every result contains the true value."""

import math
import threading
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from fractions import Fraction
from functools import cache, lru_cache, partial

from flint import acb, arb, ctx, fmpq

from numeric.core.arithmetic.base import Irrational, integer_power
from numeric.core.arithmetic.gamma_series import GammaSeries
from numeric.core.arithmetic.number_types import Function, Real
from numeric.core.arithmetic.pointwise import Pointwise
from numeric.core.arithmetic.rationals import to_fmpq, to_fraction
from numeric.core.arithmetic.roots import invert

_CONTEXT_LOCK = threading.RLock()
_HUGE = arb(10_000)
_SERIES_CAP = 1 << 20
_TABULATED_BITS = 1_000  # beyond which Arb's way of summing a series is quicker than a polynomial


@contextmanager
def working_precision(bits: int) -> Iterator["Balls"]:
    """Balls of `bits` bits. Arb's context is global, so it is locked, and restored on exit."""
    with _CONTEXT_LOCK:
        saved = ctx.prec, ctx.cap
        # A series is cut at ctx.cap whatever its own length, so lift the cap out of the way.
        ctx.prec, ctx.cap = bits, _SERIES_CAP
        try:
            yield _balls(bits)
        finally:
            ctx.prec, ctx.cap = saved


class Balls(Pointwise[arb]):
    """Made by `working_precision`. A comparison of balls is True only where it is certain."""

    rigorous = True
    inverse = invert

    def __init__(self, bits: int) -> None:
        self.bits = bits
        self.exp, self.expm1, self.log, self.log1p = arb.exp, arb.expm1, arb.log, arb.log1p
        self.sin, self.cos, self.atan, self.sqrt = arb.sin, arb.cos, arb.atan, arb.sqrt
        self.erfc, self.log_gamma = _erfc, arb.lgamma
        self.mid, self.rad = arb.mid, arb.rad

    def number(self, exact: Fraction | int) -> arb:
        if isinstance(exact, int):
            return arb(exact)
        return (
            exact.closed_form.value(self) if isinstance(exact, Irrational) else arb(to_fmpq(exact))
        )

    def pi(self) -> arb:
        return arb.pi()

    def power(self, x: arb, exponent: Fraction | int) -> arb:
        if exponent.denominator == 1:
            return integer_power(x, exponent.numerator)
        if x > 0:
            if exponent.denominator == 2:
                return x.sqrt() ** exponent.numerator
            return x ** self.number(exponent)
        if x >= 0 and exponent > 0:
            return arb(0).union(x.upper() ** self.number(exponent)).nonnegative_part()
        return arb.nan()

    def gamma_tail(self, shape: Fraction, x: arb) -> arb:
        if (quick := self._by_series(shape, x, True)) is not None:
            return quick

        def at(t: arb) -> arb:
            if _is_middling(t) and t > 2 * int(shape) and shape.denominator > 1:
                return _upper_gamma(s := self.number(shape), t) * s.rgamma()
            return t.gamma_upper(self.number(shape), regularized=1) if t > 0 else arb(1)

        return self._monotone(at, partial(self._gamma_density, shape), x)

    def gamma_cdf(self, shape: Fraction, x: arb) -> arb:
        if (quick := self._by_series(shape, x, False)) is not None:
            return quick

        def at(t: arb) -> arb:
            if not t > 0:
                return arb(0)
            if shape < 50:
                return t.gamma_lower(self.number(shape), regularized=1)
            # At large shapes Arb's own method can take seconds.
            first = self._gamma_density(shape + 1, t)
            if first > arb(2) ** -self.bits:
                with self.extra_bits(self.bits):
                    return 1 - t.gamma_upper(self.number(shape), regularized=1)
            # Kummer's series falls faster than the powers of t / shape. Arb bounds its rest.
            terms = 2 + int(ctx.prec / max(float((self.number(shape) / t).log()), 0.01))
            return first * acb(t).hypgeom([1], [self.number(shape + 1)], n=terms).real

        if x > self.number(shape):
            return 1 - self.gamma_tail(shape, x)
        return self._monotone(at, partial(self._gamma_density, shape), x)

    def _by_series(self, shape: Fraction, x: arb, upper: bool) -> arb | None:
        bits = max(self.bits, ctx.prec)
        return _gamma_series(shape, bits).at(x, upper) if bits <= _TABULATED_BITS else None

    def _gamma_density(self, shape: Fraction, t: arb) -> arb:
        s = self.number(shape)
        return ((s - 1) * t.log() - t - s.lgamma()).exp()

    def beta_cdf(self, a: Fraction, b: Fraction, x: arb) -> arb:
        return self._monotone(*_beta(a, b), x)

    def _monotone(self, f: Function[arb], slope: Function[arb], x: arb) -> arb:
        """f on x, given |f'|. Arb's hypergeometric series widen a ball far more than f does."""
        if not x.is_finite():
            return arb.nan()
        if x.is_exact():
            return self._at_point(f, x)
        if x.rel_accuracy_bits() > 40:
            middle, bound = self._at_point(f, x.mid()), slope(x)
            if bound.rel_accuracy_bits() > 8:
                return self.widen(middle, bound * x.rad())
        return self._at_point(f, x.lower()).union(self._at_point(f, x.upper()))

    def _at_point(self, f: Function[arb], x: arb) -> arb:
        extra, bits = 16, max(self.bits, ctx.prec)
        while True:
            ctx.prec += extra  # a context manager would cost as much as f
            try:
                value = f(x)
            finally:
                ctx.prec -= extra
            if value.rel_accuracy_bits() >= bits - 8 or extra > 64 * bits:
                return value
            extra *= 4

    def expint(self, x: arb) -> arb:
        def at(t: arb) -> arb:
            return _upper_gamma(arb(0), t) if _is_middling(t) else t.expint(1)

        return self._monotone(at, lambda t: (-t).exp() / t, x)

    def branch(self, x: arb, negative: Function[arb], positive: Function[arb]) -> arb:
        if x >= 0:
            return positive(x)
        if x <= 0:
            return negative(x)
        return negative(-(-x).nonnegative_part()).union(positive(x.nonnegative_part()))

    def abs(self, x: arb) -> arb:
        return abs(x).nonnegative_part()

    def nonnegative(self, x: arb) -> arb:
        return x.nonnegative_part()

    def is_finite(self, x: arb) -> bool:
        return bool(x.is_finite())

    def cosh(self, x: arb) -> arb:
        return x.cosh()

    def sinh(self, x: arb) -> arb:
        return x.sinh()

    def asinh(self, x: arb) -> arb:
        return x.asinh()

    def widen(self, x: arb, error: arb) -> arb:
        return x + arb(0, error.abs_upper())

    def hull(self, x: arb, y: arb) -> arb:
        return x.union(y)

    def extra_bits(self, bits: int) -> AbstractContextManager[object]:
        return working_precision(ctx.prec + bits)


_balls = lru_cache(maxsize=256)(Balls)


@lru_cache(maxsize=64)
def _gamma_series(shape: Fraction, bits: int) -> GammaSeries:
    with working_precision(2 * bits + 64) as ops:
        return GammaSeries(ops.number(shape), bits)


def _is_middling(x: arb) -> bool:
    """Whether Arb's series for a gamma tail cancels at x, and its asymptotic one does not reach."""
    return bool(ctx.prec // 8 < x < ctx.prec)


def _upper_gamma(s: arb, x: arb, depth: int = 0) -> arb:
    """The upper incomplete gamma function, by Legendre's continued fraction.

    From k >= s on, all its terms are positive, so its rest is in [x, x + k - s].
    """
    depth = depth or _depth(float(x), ctx.prec) + int(float(s)) + 1
    rest = x.union(x + depth - s)
    for k in range(depth - 1, 0, -1):
        rest = x + (k - s) / (1 + k / rest)
    return (s * x.log() - x).exp() / rest


def _depth(x: float, bits: int) -> int:
    """About how many terms give these bits. The k-th gains 4 asinh sqrt(x / 4k) nats."""
    k = 1.0
    for _ in range(5):  # Newton's method on the integral of that
        k = (0.7 * bits + x - math.sqrt(x * (x + 4 * k))) / (4 * math.asinh(math.sqrt(x / (4 * k))))
    return int(k) + 2


def _erfc(x: arb) -> arb:
    # Arb bounds the slope to 30 bits of x, which overstates it by about exp(x^2 / 2^29).
    return x.lower().erfc().union(x.upper().erfc()) if x > _HUGE else x.erfc()


@lru_cache(maxsize=256)
def _beta(a: Fraction, b: Fraction) -> tuple[Function[arb], Function[arb]]:
    """The beta distribution function at a point, and its density, roughly."""
    with working_precision(64) as ops:
        p, q = ops.number(a), ops.number(b)
        offset, p, q = (p + q).lgamma() - p.lgamma() - q.lgamma(), p - 1, q - 1

    @cache
    def shapes(bits: int) -> tuple[arb, arb]:
        # Arb is a hundred times slower on large shapes that it knows to be whole numbers.
        return ops.number(a) + arb(0, (int(a + b > 100), -2 * bits)), ops.number(b)

    def cdf(t: arb) -> arb:
        return t.beta_lower(*shapes(ctx.prec), regularized=1) if 0 < t < 1 else arb(int(t > 0))

    return cdf, lambda t: (p * t.log() + q * (-t).log1p() + offset).exp()


def log2(x: arb | int) -> float:
    """The rough size of a ball, which may be far outside the range of doubles."""
    if not (x := arb(x).abs_upper()).is_finite():
        return math.inf
    mantissa, exponent = map(int, x.man_exp())
    return math.log2(mantissa) + max(min(exponent, 1 << 900), -1 << 900) if mantissa else -math.inf


def ceiling(x: arb | int) -> int:
    """The least whole number that is certainly not below x."""
    return x if isinstance(x, int) else int(x.upper().ceil().mid().fmpz())


def ball_sign(x: Real) -> int:
    """0 if it is not certain."""
    return bool(x > 0) - bool(x < 0)


def known_sign(x: arb | fmpq) -> int | None:
    """-1, 0 or 1 where that is certain."""
    return 1 if x > 0 else -1 if x < 0 else 0 if x == 0 else None


def midpoint(x: arb) -> Fraction:
    return to_fraction(x.mid().fmpq())
