"""Tails of the binomial, beta and gamma laws, to full relative accuracy for any size.

A tail is summed from its inner end. The ratios of its terms fall, so a geometric series bounds
what is left out, and far from the mean the cost does not depend on the size.
"""

from collections.abc import Callable
from fractions import Fraction
from typing import cast

from flint import fmpq

from numeric.core import limits
from numeric.core.arithmetic import Arithmetic, Pointwise, R, Rationals, to_fmpq
from numeric.core.errors import InputError, NotRational


def pointwise(ops: Arithmetic[R]) -> Pointwise[R]:
    if not isinstance(ops, Pointwise):
        raise NotRational("a probability is not a fraction")
    return ops


def binomial_below(ops: Arithmetic[R], trials: int, p: Fraction, cut: int) -> R:
    """P(X <= cut). The upper tail P(X > cut) is this at 1 - p and trials - cut - 1."""
    if cut < 0 or cut >= trials or p in (0, 1):
        return ops.number(int(cut >= trials * p and cut >= 0))
    # Of the two tails, fractions take the shorter sum, and floats the smaller one.
    if 2 * cut >= trials if isinstance(ops, Rationals) else cut > trials * p:
        return 1 - binomial_below(ops, trials, 1 - p, trials - cut - 1)
    if isinstance(ops, Rationals):
        success, failure = p.numerator, p.denominator - p.numerator
        ops.bounded(to_fmpq(p), trials)
        total = term = failure**trials
        for x in range(cut):
            term = term * ((trials - x) * success) // ((x + 1) * failure)
            total += term
        return cast(R, fmpq(total, p.denominator**trials))
    return beta_below(pointwise(ops), Fraction(trials - cut), Fraction(cut + 1), 1 - p)


def beta_below(ops: Pointwise[R], a: Fraction, b: Fraction, x: Fraction) -> R:
    """The incomplete beta function I_x(a, b) by repeated integration by parts, below its mean.

    Unless b is whole the series is only asymptotic, and a (1 - x) must be well above b + `bits`.
    Once its terms alternate, the rest is at most the next one.
    """
    first, second, odds = map(ops.number, (a + 1, b - 1, x / (1 - x)))
    choices = ops.log_gamma(first + second) - ops.log_gamma(first) - ops.log_gamma(second + 1)
    powers = ops.number(a) * ops.log(ops.number(x)) + second * ops.log(ops.number(1 - x))
    count = int(b - 1) if b.denominator == 1 else None
    series = _falling_sum(ops, lambda j: odds * (second - j) / (first + j), count)
    return ops.exp(choices + powers) * series


def gamma_below(ops: Arithmetic[R], shape: Fraction, x: R) -> R:
    """P(T <= x), for T of the gamma law with rate 1."""
    if x > (first := ops.number(shape + 1)):
        return 1 - gamma_above(ops, shape, x)
    series = _falling_sum(pointwise(ops), lambda j: x / (first + j), None)
    return _poisson_term(ops, shape, x) * series


def gamma_above(ops: Arithmetic[R], shape: Fraction, x: R) -> R:
    """P(T > x)."""
    if x < (first := pointwise(ops).number(shape - 1)):
        return 1 - gamma_below(ops, shape, x)
    # At 1/2 this is erfc(sqrt x), which Arb's own erfc blurs for a large inexact x.
    rest = ops.gamma_tail(shape % 1, x) if shape % 1 else ops.number(0)
    if shape < 1:
        return rest
    series = _falling_sum(pointwise(ops), lambda j: (first - j) / x, int(shape - 1))
    return rest + _poisson_term(ops, shape - 1, x) * series


def _poisson_term(ops: Arithmetic[R], count: Fraction, x: R) -> R:
    return ops.exp(ops.number(count) * ops.log(x) - x - ops.log_gamma(ops.number(count + 1)))


def _falling_sum(ops: Pointwise[R], ratio: Callable[[int], R], count: int | None) -> R:
    """1 + r_0 + r_0 r_1 + ..., for `count` ratios, or endless ones, that do not increase."""
    total = term = ops.number(1)
    negligible = total / (1 << ops.bits)
    for j in range(limits.TAIL_TERMS):
        if j == count:
            return total
        step = ratio(j)
        term = term * step
        if term < negligible and -term < negligible and ops.abs(step) < 1:
            return ops.widen(total, term / (1 - ops.abs(step)))
        total = total + term
    raise InputError(f"a tail probability would take more than {limits.TAIL_TERMS:,} terms")
