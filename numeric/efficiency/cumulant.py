"""chi(theta), the logarithm of the integral of p_1^theta_1 ... p_m^theta_m, along a line.

The integral runs over the common support. With two laws and theta = (1 - s, s) it is Chernoff's
function of s; in general it is the cumulant function of Section 4's exponential family.
"""

import functools
import math
import operator
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import TypeAlias, cast

from flint import arb

from numeric.calculus.forms.cell import Forms
from numeric.calculus.forms.form import Form
from numeric.calculus.forms.tails import Tail, Unsettled
from numeric.calculus.quadrature import integral, is_rigorous
from numeric.core import limits
from numeric.core.arithmetic import Arithmetic, Balls, Function, N, Series
from numeric.core.errors import InputError
from numeric.efficiency.gauss_panels import GaussPanels
from numeric.families.base import Continuous, Discrete, Distribution
from numeric.families.countable import Countable
from numeric.families.natural import Natural
from numeric.model.ratios.counts import UPWARD
from numeric.model.supports import Interval, common_intervals, count_ranges

_TOO_LONG = "the laws are spread over too many counts to sum for the exponent"
_SHORT = 1_000  # counts, that are summed without a thought

Theta: TypeAlias = Sequence[Fraction]
# theta, a direction d, a length -> so many numbers that describe the line theta + u d
AlongLine: TypeAlias = Callable[[Theta, Sequence[int], int], list[arb]]


@dataclass
class Cumulant:
    """`coefficients` gives those of chi(theta + u d) in u; they are not finite where it diverges.

    `rigorous` turns False once the far end of an integral could only be estimated.
    """

    coefficients: AlongLine
    rigorous: bool = True


def cumulant(ops: Balls, laws: Sequence[Distribution], unit_sum: bool = False) -> Cumulant | None:
    """chi for these laws, or None if no observation is possible under all of them.

    With `unit_sum` it serves only where theta sums to 1, and is more often in closed form.
    """
    naturals = [natural for law in laws if (natural := law.natural) and natural == laws[0].natural]
    if len(naturals) == len(laws) and (unit_sum or naturals[0].carrier is None):
        return _in_closed_form(ops, naturals, 2 * max(law.detail for law in laws))
    if densities := [law for law in laws if isinstance(law, Continuous)]:
        intervals = common_intervals(laws)
        return _by_integrals(ops, densities, intervals) if intervals else None
    discrete = [law for law in laws if isinstance(law, Discrete)]
    ranges = [ends for ends in count_ranges(discrete) if all(x.gives(ends[0]) for x in discrete)]
    return _by_series(ops, discrete, ranges, unit_sum) if ranges else None


def from_table(ops: Balls, table: Sequence[Sequence[arb]]) -> Cumulant:
    """For an alphabet, given t at each symbol."""
    return _from_moments(ops, functools.partial(_table_moments, ops, table))


def _table_moments(
    ops: Balls, table: Sequence[Sequence[arb]], theta: Theta, direction: Sequence[int], length: int
) -> list[arb]:
    point = list(map(ops.number, theta))
    rows = (_integrands(ops, t, point, direction, length) for t in table)
    return [sum(column, arb(0)) for column in zip(*rows, strict=True)]


def _in_closed_form(ops: Balls, naturals: list[Natural], guard: int) -> Cumulant:
    """The integral is exp(A(sum theta_i eta_i) - sum theta_i A(eta_i)). Those terms may cancel."""
    partition, size = naturals[0].partition, naturals[0].size
    with ops.extra_bits(guard):
        etas = [[Form.of(x).value(ops) for x in natural.eta] for natural in naturals]
        columns = list(zip(*([partition(ops, eta), *eta] for eta in etas), strict=True))

    def coefficients(theta: Theta, direction: Sequence[int], length: int) -> list[arb]:
        series = Series(ops, length)
        with ops.extra_bits(guard):
            point = list(map(ops.number, theta))
            own, *mixed = (series.of(_dot(xs, point), _dot(xs, direction)) for xs in columns)
            chi = series.taylor(lambda _: partition(series, mixed) - own, arb(0))
            return [x * ops.number(size) for x in chi]

    return Cumulant(coefficients)


def _dot(first: Sequence[N], second: Sequence[N | int]) -> N:
    return cast(N, sum(map(operator.mul, first, second)))


def _from_moments(ops: Balls, moments: AlongLine) -> Cumulant:
    """From the integrals of <d, t>^j exp <theta, t>, for j below the length."""

    def coefficients(theta: Theta, direction: Sequence[int], length: int) -> list[arb]:
        series, sums = Series(ops, length), moments(theta, direction, length)
        total = series.of(*(x / math.factorial(j) for j, x in enumerate(sums)))
        return [sums[0].log(), *series.coefficients(series.log(total))[1:]]

    return Cumulant(coefficients)


def _integrands(
    ops: Arithmetic[N], t: Sequence[N], theta: Sequence[N], direction: Sequence[int], length: int
) -> list[N]:
    """Those of the moments, at an observation whose statistic is t."""
    values, score = [ops.exp(_dot(t, theta))], _dot(t, direction)
    while len(values) < length:
        values.append(values[-1] * score)
    return values


def _by_integrals(ops: Balls, laws: list[Continuous], intervals: list[Interval]) -> Cumulant:
    """Chernoff's function by Gauss's rule; the rest from the expansions of each integrand."""
    panels = functools.cache(lambda: GaussPanels(ops, laws))

    @functools.cache
    def moment(theta: Theta, direction: Sequence[int], order: int) -> arb:
        def formula(ops: Arithmetic[N]) -> Function[N]:
            logs, point = [law.log_density(ops) for law in laws], list(map(ops.number, theta))
            return lambda x: _integrands(ops, [f(x) for f in logs], point, direction, order + 1)[-1]

        try:
            # The quadrature adds guard bits of its own.
            total = sum((integral(Balls(ops.bits - 16), formula, *x) for x in intervals), arb(0))
        except InputError:
            if min(theta) > 0 and sum(theta) == 1:  # there it converges, by Hölder's inequality
                raise
            return arb.nan()
        chi.rigorous &= all(is_rigorous(formula, *interval) for interval in intervals)
        return total

    def moments(theta: Theta, direction: Sequence[int], length: int) -> list[arb]:
        inside = min(theta) > 0 and sum(theta) == 1 and list(direction) == [-1, 1]
        if inside and (found := panels().moments(theta[1], length)):
            return found
        lines = [(0,) * len(laws), *[tuple(direction)] * (length - 1)]  # the first needs none
        return [moment(tuple(theta), line, order) for order, line in enumerate(lines)]

    chi = _from_moments(ops, moments)
    chi.rigorous = all(law.rigorous for law in laws)
    return chi


def _by_series(
    ops: Balls, laws: list[Discrete], ranges: list[tuple[int, int | None]], unit_sum: bool
) -> Cumulant:
    """Counts are added to a table until what is left out is shown to be negligible."""
    logs, (start, end) = [law.log_mass_at(ops) for law in laws], ranges[-1]
    if end is not None and (end - start < _SHORT or not unit_sum):
        counts = [k for first, last in ranges for k in range(first, (last or 0) + 1)]
        return from_table(ops, [[log(k) for log in logs] for k in counts])
    # A geometric mean of the laws has its mass between theirs, so the table need not start at 0.
    skipped = min(_bulk_start(ops, law) for law in laws) if unit_sum and start < _SHORT else 0
    listed = [k for first, last in ranges[:-1] for k in range(first, (last or 0) + 1)]
    table = [[log(k) for log in logs] for k in listed if k >= skipped]
    lower = [law.tail(ops, False)(skipped - 1) for law in laws]
    upper = [functools.cache(law.tail(ops, True)) for law in laws]
    reached = max(start, skipped) - 1

    def extend(more: int) -> None:
        nonlocal reached
        if len(table) > limits.SERIES_TERMS or reached == end:
            raise InputError(_TOO_LONG)
        counts = range(
            reached + 1, 1 + (reached + more if end is None else min(reached + more, end))
        )
        table.extend([log(k) for log in logs] for k in counts)
        reached = counts[-1]

    def rest(theta: Theta) -> arb | None:
        """A bound on the sum outside the table; None if the series is not shown to converge."""
        if min(theta) >= 0 and sum(theta) >= 1:
            return holder(ops, lower, theta) + holder(ops, [f(reached) for f in upper], theta)
        if skipped or end is not None or not (found := _decay(ops, laws, theta, start)):
            return None
        last = _dot(table[-1], list(map(ops.number, theta))).exp()
        return last / (1 - found[1]) if reached >= found[0] else arb.pos_inf()

    def moments(theta: Theta, direction: Sequence[int], length: int) -> list[arb]:
        # |u|^j <= j! (e^(h u) + e^(-h u)) / h^j, which bounds the rest of every moment.
        h = min([Fraction(1, 64), *(x / 2 for x in theta if x > 0)]) * (length > 1)
        sides = [[x + s * h * d for x, d in zip(theta, direction, strict=True)] for s in (1, -1)]
        factor = ops.number(math.factorial(length - 1) / h ** (length - 1))
        while True:
            sums = _table_moments(ops, table, theta, direction, length)
            left, right = map(rest, sides)
            if left is None or right is None:
                return [arb.nan()] * length
            if (error := factor * (left + right)) * (1 << ops.bits) < sums[0]:
                return [ops.widen(total, error) for total in sums]
            if len(table) > _SHORT and min(theta) > 0 and sum(theta) == 1:  # the sum is below 1
                last = [f(max(start, skipped) + limits.SERIES_TERMS) for f in upper]
                if holder(ops, last, theta) * (1 << ops.bits) > 1:
                    raise InputError(_TOO_LONG)
            extend(len(table) // 2)

    extend(32)
    return _from_moments(ops, moments)


def holder(ops: Balls, masses: Sequence[arb], theta: Theta) -> arb:
    """Hölder's bound on the integral over a set with these probabilities, if theta sums to 1."""
    powers = (ops.power(mass.abs_upper(), x) for mass, x in zip(masses, theta, strict=True))
    return math.prod(powers, start=arb(1))


def _bulk_start(ops: Balls, law: Discrete) -> int:
    """A count below which the law is negligible: where its mass is tiny, and still rising."""
    (k, last), log, floor = law.support, law.log_mass_at(ops), -2 * ops.bits
    if not isinstance(law, Countable):
        return 0
    for step in (1 << j for j in range(40, 5, -1)):
        if (last is None or k + step < last) and log(k + step) < log(k + step + 1) < floor:
            k += step
    return k if k > _SHORT else 0


def _decay(ops: Balls, laws: list[Discrete], theta: Theta, first: int) -> tuple[int, arb] | None:
    """A count from which the terms fall by a certain ratio, and that ratio."""

    def ratio(tail: Tail, u: Form) -> tuple[int, arb]:
        if not (most := tail.range(u).upper()) < 1:
            raise Unsettled
        return max(tail.start, first + 1), most

    cell = Forms(Fraction(first), None)
    steps = [law.step(cell) for law in laws if isinstance(law, Countable)]
    if len(steps) < len(laws):
        return None
    return UPWARD.settle(ops, cell.exp(_dot(steps, list(map(Form.of, theta)))), ratio)
