"""Families with one parameter, where a sum T of n terms is sufficient.

Between two members, the more likely one is found by comparing T with a cut.
"""

import math
from collections.abc import Callable, Hashable
from dataclasses import dataclass
from fractions import Fraction
from typing import Protocol

from flint import arb

from numeric.core import limits
from numeric.core.arithmetic import Arithmetic, Balls, Irrational, R, working_precision
from numeric.core.errors import InputError
from numeric.families.tails import binomial_below, gamma_above, gamma_below, pointwise


class CutErrors(Protocol):
    def __call__(
        self, ops: Arithmetic[R], size: Fraction, low: Fraction, high: Fraction, share: Fraction, /
    ) -> tuple[R, R]:
        """Under each of two parameters, the chance that T falls on the other's side of the cut.

        `share` of a tie goes to the smaller.
        """


@dataclass(frozen=True)
class Sum:
    """Each observation adds `size` to the size of T. `fixed` is what else the members share."""

    errors: CutErrors
    size: Fraction = Fraction(1)
    fixed: Hashable = None
    of_observations: bool = True  # and not of some function of them


def normal_errors(
    ops: Arithmetic[R], size: Fraction, low: Fraction, high: Fraction, _: Fraction
) -> tuple[R, R]:
    """For means, in units of the standard deviation."""
    error = gamma_above(ops, Fraction(1, 2), ops.number(size * (high - low) ** 2 / 8)) / 2
    return error, error


def gamma_errors(
    ops: Arithmetic[R], shape: Fraction, low: Fraction, high: Fraction, _: Fraction
) -> tuple[R, R]:
    """For rates."""
    cut = pointwise(ops).number(shape) / _log_mean(ops, low, high)
    small, large = cut * ops.number(low), cut * ops.number(high)
    return gamma_below(ops, shape, small), gamma_above(ops, shape, large)


def poisson_errors(
    ops: Arithmetic[R], n: Fraction, low: Fraction, high: Fraction, _: Fraction
) -> tuple[R, R]:
    # The cut is transcendental, so there is no tie. T <= c when arrival c + 1 comes too late.
    small, large = pointwise(ops).number(n * low), ops.number(n * high)
    cut = _floor(lambda balls: _log_mean(balls, n * low, n * high), lambda _: False)
    return gamma_below(ops, Fraction(cut + 1), small), gamma_above(ops, Fraction(cut + 1), large)


def binomial_errors(
    ops: Arithmetic[R], size: Fraction, low: Fraction, high: Fraction, share: Fraction
) -> tuple[R, R]:
    trials, tied = int(size), False
    if low == 0 or high == 1:
        cut = 0 if low == 0 else trials - 1
    else:
        gain, loss = high / low, (1 - low) / (1 - high)

        def balance(balls: Balls) -> arb:
            up, down = (balls.log1p(balls.number(x - 1)) for x in (gain, loss))
            return trials * down / (up + down)

        def is_tie(count: int) -> bool:
            return _equal_powers(gain, count, loss, trials - count)

        cut = _floor(balance, is_tie)
        tied = is_tie(cut)
    # The smaller parameter wins up to the cut, or up to the count before if it loses the tie.
    first = second = ops.number(0)
    for at, weight in (cut, share), (cut - tied, 1 - share):
        if weight:
            first += ops.number(weight) * binomial_below(ops, trials, 1 - low, trials - at - 1)
            second += ops.number(weight) * binomial_below(ops, trials, high, at)
    return first, second


def _log_mean(ops: Arithmetic[R], low: Fraction, high: Fraction) -> R:
    return ops.number(high - low) / ops.log1p(ops.number((high - low) / low))


def _equal_powers(a: Fraction, u: int, b: Fraction, v: int) -> bool:
    """Whether a^u = b^v, for a and b above 1. With u and v coprime, a is then a v-th power."""
    common = math.gcd(u, v)
    u, v = u // common, v // common
    if isinstance(a, Irrational) or isinstance(b, Irrational):
        return u == v and a == b  # `_floor` refuses a tie that this misses
    return 0 < v <= a.numerator.bit_length() and 0 < u <= b.numerator.bit_length() and a**u == b**v


def _floor(number: Callable[[Balls], arb], equals: Callable[[int], bool]) -> int:
    """The whole part of a number, given a test of whether it is a certain whole number."""
    bits = 64
    while bits < limits.WORKING_BITS:
        with working_precision(bits) as balls:
            ball = number(balls)
            if (whole := ball.floor().unique_fmpz()) is not None:
                return int(whole)
            if (near := ball.unique_fmpz()) is not None and equals(int(near)):
                return int(near)
        bits *= 2
    raise InputError("a tie cannot be told from a near miss")
