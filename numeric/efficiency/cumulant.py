"""chi(theta), the logarithm of the integral of p_1^theta_1 ... p_m^theta_m, along a line.

The integral runs over the common support. With two laws and theta = (1 - s, s) it is Chernoff's
function of s; in general it is the cumulant function of Section 4's exponential family.
"""

import itertools
import math
from collections.abc import Callable, Sequence
from fractions import Fraction
from typing import TypeAlias

from flint import arb

from numeric.arithmetic import Balls, Number, Series
from numeric.efficiency.masses import common_atoms, log_mass
from numeric.efficiency.natural import natural_form
from numeric.errors import InputError
from numeric.families.base import Bound, Continuous, Distribution
from numeric.families.uniform import Uniform

POISSON_TERMS = 5_000_000  # LIMIT

Vector: TypeAlias = Sequence[Number]
# theta, direction, length -> so many Taylor coefficients of chi(theta + u direction) in u
Cumulant: TypeAlias = Callable[[Vector, Sequence[int], int], list[Number]]
# The same arguments -> the integrals of <direction, t>^j exp <theta, t> for j below the length
Moments: TypeAlias = Cumulant


def common_interval(laws: Sequence[Continuous]) -> tuple[Bound, Bound] | None:
    """The interval on which all the densities live, or None if it has no length."""
    lows, highs = ([x for law in laws if (x := law.support[end]) is not None] for end in (0, 1))
    low, high = max(lows, default=None), min(highs, default=None)
    return None if low is not None and high is not None and low >= high else (low, high)


def cumulant(ops: Balls, laws: Sequence[Distribution]) -> Cumulant | None:
    """chi for these laws, or None if no observation is possible under all of them."""
    if form := natural_form(laws):
        return along_lines(ops, form.cumulant)
    if densities := [law for law in laws if isinstance(law, Continuous)]:
        if (interval := common_interval(densities)) is None:
            return None
        if all(isinstance(law, Uniform) for law in laws):
            return _logarithm(ops, _uniform_moments(ops, densities, interval))
        from numeric.efficiency.integrals import integral_moments

        return _logarithm(ops, integral_moments(ops, densities, interval))
    if (symbols := common_atoms(laws)) is None:
        return _logarithm(ops, _poisson_moments(ops, laws))
    masses = [log_mass(ops, law) for law in laws]
    table = [[mass(x) for mass in masses] for x in symbols]
    return _logarithm(ops, lambda *line: _sums(table, *line)) if table else None


def along_lines(ops: Balls, chi: Callable[[Series, Vector], Number]) -> Cumulant:
    """The cumulant function that has the closed form `chi`."""

    def coefficients(theta: Vector, direction: Sequence[int], length: int) -> list[Number]:
        series = Series(ops, length)
        line = [series.of(x, d) for x, d in zip(theta, direction, strict=True)]
        return series.taylor(lambda _: chi(series, line), arb(0))

    return coefficients


def _logarithm(ops: Balls, moments: Moments) -> Cumulant:
    def coefficients(theta: Vector, direction: Sequence[int], length: int) -> list[Number]:
        series, sums = Series(ops, length), moments(theta, direction, length)
        total = series.of(*(x / math.factorial(j) for j, x in enumerate(sums)))
        return series.coefficients(series.log(total))

    return coefficients


def terms(t: Vector, theta: Vector, direction: Sequence[int], length: int) -> list[Number]:
    """The integrands of the moments, at an observation whose statistic is t."""
    values = [sum(x * y for x, y in zip(theta, t, strict=True)).exp()]
    score = sum(d * y for d, y in zip(direction, t, strict=True) if d)
    while len(values) < length:
        values.append(values[-1] * score)
    return values


def _sums(table: Sequence[Vector], theta: Vector, direction: Sequence[int], length: int) -> Vector:
    rows = (terms(t, theta, direction, length) for t in table)
    return [sum(column) for column in zip(*rows, strict=True)]


def _uniform_moments(ops: Balls, laws: Sequence[Continuous], interval: Sequence[Bound]) -> Moments:
    low, high = (end or Fraction(0) for end in interval)
    t, width = [law.log_density(ops)(ops.number(low)) for law in laws], ops.number(high - low)
    return lambda *line: [width * x for x in terms(t, *line)]


def _poisson_moments(ops: Balls, laws: Sequence[Distribution]) -> Moments:
    masses, means = [log_mass(ops, law) for law in laws], [law.parameters[0] for law in laws]
    log_means = [ops.log(ops.number(mean)) for mean in means]
    # |log P(X = x)| is at most `height` (x + 1)^2, for every law and every x.
    height = 1 + ops.number(max(means)) + sum(map(abs, log_means))

    def moments(theta: Vector, direction: Sequence[int], length: int) -> list[Number]:
        power, log_rate = sum(theta), sum(x * y for x, y in zip(theta, log_means, strict=True))
        if not power > 0:
            return [arb.nan()] * length
        if not log_rate < power * math.log(POISSON_TERMS):
            raise InputError("at this theta the series has too many terms")
        totals, reach = [arb(0)] * length, height * sum(map(abs, direction))
        for x in itertools.count():
            added = terms([mass(x) for mass in masses], theta, direction, length)
            totals = [total + term for total, term in zip(totals, added, strict=True)]
            # From here on the bounds on the terms fall at least by this ratio.
            ratio = (log_rate - power * arb(x + 1).log() + arb(2 * length) / (x + 1)).exp()
            if ratio < 1:
                rest = added[0] * ratio / (1 - ratio) * (1 + reach * (x + 1) ** 2) ** (length - 1)
                if rest.mid() * (1 << ops.bits) < totals[0].mid():
                    break
        return [ops.widen(total, rest) for total in totals]

    return moments
