"""Pairs with proportional hazards: log(p/q) is exponential under both, from its finite limit.

Exponential laws are such, and so are Gumbel shifts, Pareto laws of one scale, Laplace laws of one
centre and Weibull laws of one shape. They are found from their densities, however written.
"""

from collections.abc import Sequence
from functools import lru_cache

from numeric.calculus.forms.cell import Forms, between
from numeric.calculus.forms.denominators import over_one_denominator
from numeric.calculus.forms.form import Form, X
from numeric.core.arithmetic import working_precision
from numeric.core.errors import InputError
from numeric.families.base import Continuous, Distribution
from numeric.model.ratios.layout import Stretch, layout


@lru_cache(maxsize=1 << 14)
def rate_ratio(p: Continuous, q: Continuous) -> Form | None:
    """The rate of that statistic under q over its rate under p, if it is proved exponential."""
    if p.support != q.support:
        return None
    try:
        found = layout(p, q)
        ends = {frozenset((stretch.start, stretch.end)) for stretch in found.stretches}
        finite = [end for pair in ends for end in pair if isinstance(end, Form)]
        if not (len(ends) == len(finite) == 1 and found.rigorous and ends <= _half_lines(*finite)):
            return None
        ratio = Forms().exp(-finite[0])
        return ratio if all(_is_exponential(x, ratio) for x in found.stretches) else None
    except InputError:
        return None


def exponential_rates(laws: Sequence[Distribution]) -> list[Form] | None:
    """The rates, the first being 1, if one sufficient statistic is exponential under every law."""
    first, rates, statistics = laws[0], [Form.of(1)], set()
    for law in laws[1:]:
        if not (isinstance(first, Continuous) and isinstance(law, Continuous)):
            return None
        if (ratio := rate_ratio(first, law)) is None:
            return None
        rates.append(ratio)
        # Under the first law, the stretches and the ends at which it is 0 determine the statistic.
        stretches = layout(first, law).stretches
        statistics.add(tuple((x.low, x.high, isinstance(x.start, int)) for x in stretches))
    return rates if len(statistics) == 1 else None


def _half_lines(end: Form) -> set[frozenset[Form | int]]:
    return {frozenset((end, 1)), frozenset((end, -1))}


def _is_exponential(stretch: Stretch, ratio: Form) -> bool:
    """Whether p is a multiple of |L'| exp(-L / (ratio - 1)) there, with L = log(p/q)."""
    cell, slope = stretch.cell, stretch.log_ratio.derivative()
    score = stretch.p.log_density(cell)(X).derivative()
    excess = (ratio - 1) * (score * slope - slope.derivative()) + slope * slope
    with working_precision(64) as balls:
        x = balls.number(between(cell.low, between(cell.low, cell.high)))
        if abs(excess.function(balls)(x)) > 0:
            return False
    return not over_one_denominator(excess)[0]
