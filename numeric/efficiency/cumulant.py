"""chi(theta), the logarithm of the integral of p_1^theta_1 ... p_m^theta_m, along a line.

The integral runs over the common support. With two laws and theta = (1 - s, s) it is Chernoff's
function of s; in general it is the cumulant function of Section 4's exponential family.
"""

import functools
import itertools
import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import TypeAlias

from flint import arb

from numeric.core import limits
from numeric.core.arithmetic import Arithmetic, Balls, Function, Number, Series
from numeric.core.errors import InputError
from numeric.efficiency.masses import common_atoms, log_mass
from numeric.efficiency.natural import natural_form
from numeric.efficiency.supports import Interval, common_intervals
from numeric.families.base import Continuous, Distribution
from numeric.families.uniform import Uniform

Vector: TypeAlias = Sequence[Number]
Theta: TypeAlias = Sequence[Fraction]
# theta, a direction d, a length -> so many numbers that describe the line theta + u d
AlongLine: TypeAlias = Callable[[Theta, Sequence[int], int], list[Number]]


@dataclass
class Cumulant:
    """`coefficients` gives those of chi(theta + u d) in u; they are not finite where it diverges.

    `rigorous` turns False once the far end of an integral could only be estimated.
    """

    coefficients: AlongLine
    rigorous: bool = True
    by_quadrature: bool = False


def cumulant(ops: Balls, laws: Sequence[Distribution]) -> Cumulant | None:
    """chi for these laws, or None if no observation is possible under all of them."""
    if form := natural_form(laws):
        return in_closed_form(ops, form.cumulant)
    if densities := [law for law in laws if isinstance(law, Continuous)]:
        intervals = common_intervals(laws)
        return _by_integrals(ops, densities, intervals) if intervals else None
    if (symbols := common_atoms(laws)) is None:
        return _from_moments(ops, _poisson_moments(ops, laws))
    masses = [log_mass(ops, law) for law in laws]
    return from_table(ops, [[mass(x) for mass in masses] for x in symbols]) if symbols else None


def from_table(ops: Balls, table: Sequence[Vector]) -> Cumulant:
    """For an alphabet, given t at each symbol."""

    def moments(theta: Theta, direction: Sequence[int], length: int) -> list[Number]:
        point = list(map(ops.number, theta))
        rows = (_integrands(ops, t, point, direction, length) for t in table)
        return [sum(column) for column in zip(*rows, strict=True)]

    return _from_moments(ops, moments)


def in_closed_form(ops: Balls, chi: Callable[[Series, Vector], Number]) -> Cumulant:
    def coefficients(theta: Theta, direction: Sequence[int], length: int) -> list[Number]:
        series = Series(ops, length)
        line = [series.of(ops.number(x), d) for x, d in zip(theta, direction, strict=True)]
        return series.taylor(lambda _: chi(series, line), arb(0))

    return Cumulant(coefficients)


def _from_moments(ops: Balls, moments: AlongLine) -> Cumulant:
    """From the integrals of <d, t>^j exp <theta, t>, for j below the length."""

    def coefficients(theta: Theta, direction: Sequence[int], length: int) -> list[Number]:
        series, sums = Series(ops, length), moments(theta, direction, length)
        total = series.of(*(x / math.factorial(j) for j, x in enumerate(sums)))
        return [sums[0].log(), *series.coefficients(series.log(total))[1:]]

    return Cumulant(coefficients)


def _integrands(
    ops: Arithmetic, t: Vector, theta: Vector, direction: Sequence[int], length: int
) -> list[Number]:
    """Those of the moments, at an observation whose statistic is t."""
    values = [ops.exp(sum(x * y for x, y in zip(theta, t, strict=True)))]
    score = sum(d * y for d, y in zip(direction, t, strict=True))
    while len(values) < length:
        values.append(values[-1] * score)
    return values


def _by_integrals(ops: Balls, laws: list[Continuous], intervals: list[Interval]) -> Cumulant:
    @functools.cache
    def moment(theta: Theta, direction: Sequence[int], order: int) -> Number:
        def formula(ops: Arithmetic) -> Function:
            logs, point = [law.log_density(ops) for law in laws], list(map(ops.number, theta))
            return lambda x: _integrands(ops, [f(x) for f in logs], point, direction, order + 1)[-1]

        if all(isinstance(law, Uniform) for law in laws):
            ((low, high),) = intervals
            return formula(ops)(arb(0)) * ops.number((high or 0) - (low or 0))
        from numeric.calculus.quadrature import integral, is_rigorous

        try:
            # The quadrature adds guard bits of its own.
            total = sum(integral(Balls(ops.bits - 16), formula, *ends) for ends in intervals)
        except InputError:
            if min(theta) > 0 and sum(theta) == 1:  # there it converges, by Hölder's inequality
                raise
            return arb.nan()
        chi.rigorous &= all(is_rigorous(formula, *interval) for interval in intervals)
        return total

    def moments(theta: Theta, direction: Sequence[int], length: int) -> list[Number]:
        lines = [(0,) * len(laws), *[tuple(direction)] * (length - 1)]  # the first needs none
        return [moment(tuple(theta), line, order) for order, line in enumerate(lines)]

    chi = _from_moments(ops, moments)
    chi.rigorous, chi.by_quadrature = all(law.rigorous for law in laws), True
    return chi


def _poisson_moments(ops: Balls, laws: Sequence[Distribution]) -> AlongLine:
    masses, means = [log_mass(ops, law) for law in laws], [law.parameters[0] for law in laws]
    log_means = [ops.log(ops.number(mean)) for mean in means]
    # |log P(X = x)| is at most `height` (x + 1)^2, for every law and every x.
    height = 1 + ops.number(max(means)) + sum(map(abs, log_means))

    def moments(exact: Theta, direction: Sequence[int], length: int) -> list[Number]:
        theta = list(map(ops.number, exact))
        power, log_rate = sum(theta), sum(x * y for x, y in zip(theta, log_means, strict=True))
        if not power > 0:
            return [arb.nan()] * length
        if not log_rate < power * math.log(limits.POISSON_TERMS):
            raise InputError("at this theta the series has too many terms")
        totals, reach = [arb(0)] * length, height * sum(map(abs, direction))
        for x in itertools.count():
            added = _integrands(ops, [mass(x) for mass in masses], theta, direction, length)
            totals = [total + term for total, term in zip(totals, added, strict=True)]
            # From here on the bounds on the terms fall at least by this ratio.
            ratio = (log_rate - power * arb(x + 1).log() + arb(2 * length) / (x + 1)).exp()
            if ratio < 1:
                rest = added[0] * ratio / (1 - ratio) * (1 + reach * (x + 1) ** 2) ** (length - 1)
                if rest.mid() * (1 << ops.bits) < totals[0].mid():
                    break
        return [ops.widen(total, rest) for total in totals]

    return moments
