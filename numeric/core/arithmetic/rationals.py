"""Exact fractions. Whatever would leave them raises `NotRational`."""

from fractions import Fraction
from math import comb
from typing import NoReturn

from flint import fmpq

from numeric.core import limits
from numeric.core.arithmetic.base import Arithmetic, Formula
from numeric.core.arithmetic.number_types import Function
from numeric.core.errors import NotRational


def to_fmpq(x: Fraction | int) -> fmpq:
    return fmpq(x.numerator, x.denominator)


def to_fraction(x: fmpq) -> Fraction:
    return Fraction(int(x.p), int(x.q))


def _irrational() -> NoReturn:
    raise NotRational("the value is not a fraction")


def _only_at(point: int, value: int) -> Function[fmpq]:
    """A transcendental function, which is rational at one rational point."""
    return lambda x: fmpq(value) if x == point else _irrational()


class Rationals(Arithmetic[fmpq]):
    """Fractions (`fmpq`) of at most `max_bits` bits."""

    def __init__(self, max_bits: int = limits.AUTO_EXACT_BITS) -> None:
        self.max_bits = max_bits
        self.exp = self.cos = self.erfc = _only_at(0, 1)
        self.expm1 = self.log1p = self.sin = self.atan = _only_at(0, 0)
        self.log = self.log_gamma = _only_at(1, 0)
        self.sqrt = lambda x: self.power(x, Fraction(1, 2))

    def bounded(self, x: fmpq, exponent: Fraction | int = 1) -> fmpq:
        """x itself, provided that x^exponent fits in `max_bits`."""
        if (int(x.height_bits()) - 1) * abs(Fraction(exponent)) > self.max_bits:
            digits = self.max_bits * 3 // 10
            raise NotRational(f"the fractions grow past {digits:,} digits")
        return x

    def number(self, exact: Fraction | int) -> fmpq:
        return to_fmpq(exact)

    def pi(self) -> fmpq:
        _irrational()

    def power(self, x: fmpq, exponent: Fraction | int) -> fmpq:
        self.bounded(x, exponent)
        if (degree := exponent.denominator) > 1 and x not in (0, 1):
            if x < 0 or degree > x.height_bits():
                _irrational()
            root = fmpq(x.p.root(degree), x.q.root(degree))
            x = root if root**degree == x else _irrational()
        return x**exponent.numerator

    def gamma_tail(self, shape: Fraction, x: fmpq) -> fmpq:
        return _only_at(0, 1)(x)

    def beta_cdf(self, a: Fraction, b: Fraction, x: fmpq) -> fmpq:
        if a.denominator > 1 or b.denominator > 1:
            _irrational()
        # With integer shapes it is the chance of at least a successes in a + b - 1 trials.
        trials = int(a + b) - 1
        self.bounded(x, trials)
        terms = (
            comb(trials, k) * x**k * (1 - x) ** (trials - k) for k in range(int(a), trials + 1)
        )
        return sum(terms, fmpq(0))

    def cosh_tail(self, alpha: Fraction, u: fmpq) -> fmpq:
        _irrational()

    def inverse(
        self, formula: Formula, low: Fraction | None, high: Fraction | None
    ) -> Function[fmpq]:
        _irrational()
