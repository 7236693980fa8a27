"""Arb's balls: every result contains the true value."""

import threading
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from fractions import Fraction
from typing import Any

from flint import arb, ctx

from numeric.arithmetic.base import Function, Number, integer_power
from numeric.arithmetic.pointwise import Pointwise
from numeric.arithmetic.rationals import to_fmpq

_CONTEXT_LOCK = threading.RLock()
_SERIES_CAP = 1 << 20
_context: Any = ctx


@contextmanager
def working_precision(bits: int) -> Iterator["Balls"]:
    """Balls of `bits` bits. Arb's context is global, so it is locked, and restored on exit."""
    with _CONTEXT_LOCK:
        saved = _context.prec, _context.cap
        # A series is cut at ctx.cap whatever its own length, so lift the cap out of the way.
        _context.prec, _context.cap = bits, _SERIES_CAP
        try:
            yield Balls(bits)
        finally:
            _context.prec, _context.cap = saved


class Balls(Pointwise):
    """Made by `working_precision`. A comparison of balls is True only where it is certain."""

    rigorous = True

    def __init__(self, bits: int) -> None:
        self.bits = bits
        self.exp, self.expm1, self.log, self.log1p = arb.exp, arb.expm1, arb.log, arb.log1p
        self.sin, self.cos, self.atan, self.sqrt = arb.sin, arb.cos, arb.atan, arb.sqrt
        self.erfc, self.log_gamma = arb.erfc, arb.lgamma
        self.mid, self.rad = arb.mid, arb.rad

    def number(self, exact: Fraction | int) -> Number:
        return arb(exact) if isinstance(exact, int) else arb(to_fmpq(exact))

    def pi(self) -> Number:
        return arb.pi()

    def power(self, x: Number, exponent: Fraction | int) -> Number:
        if exponent.denominator == 1:
            return integer_power(x, exponent.numerator)
        if x > 0:
            return x ** self.number(exponent)
        if x >= 0 and exponent > 0:
            return arb(0).union(x.upper() ** self.number(exponent)).nonnegative_part()
        return arb.nan()

    def gamma_tail(self, shape: Fraction, x: Number) -> Number:
        return self._monotone(
            lambda t: t.gamma_upper(self.number(shape), regularized=1) if t > 0 else arb(1), x
        )

    def beta_cdf(self, a: Fraction, b: Fraction, x: Number) -> Number:
        def at(t: Number) -> Number:
            if not 0 < t < 1:
                return arb(int(t > 0))
            return t.beta_lower(self.number(a), self.number(b), regularized=1)

        return self._monotone(at, x)

    def _monotone(self, f: Function, x: Number) -> Number:
        """f on x, from its ends. Arb's hypergeometric series widen a ball far more than f does."""
        if not x.is_finite():
            return arb.nan()
        if not x.is_exact():
            return self._monotone(f, x.lower()).union(self._monotone(f, x.upper()))
        extra = 16
        while True:
            with self.extra_bits(extra):
                value = f(x)
            if value.rel_accuracy_bits() >= self.bits - 8 or extra > 64 * self.bits:
                return value
            extra *= 4

    def expint(self, x: Number) -> Number:
        return x.expint(1)

    def branch(self, x: Number, negative: Function, positive: Function) -> Number:
        if x >= 0:
            return positive(x)
        if x <= 0:
            return negative(x)
        return negative(-(-x).nonnegative_part()).union(positive(x.nonnegative_part()))

    def abs(self, x: Number) -> Number:
        return abs(x).nonnegative_part()

    def nonnegative(self, x: Number) -> Number:
        return x.nonnegative_part()

    def is_finite(self, x: Number) -> bool:
        return bool(x.is_finite())

    def cosh(self, x: Number) -> Number:
        return x.cosh()

    def sinh(self, x: Number) -> Number:
        return x.sinh()

    def asinh(self, x: Number) -> Number:
        return x.asinh()

    def widen(self, x: Number, error: Number) -> Number:
        return x + arb(0, error.abs_upper())

    def hull(self, x: Number, y: Number) -> Number:
        return x.union(y)

    def extra_bits(self, bits: int) -> AbstractContextManager[object]:
        return working_precision(_context.prec + bits)
