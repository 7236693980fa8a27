"""Densities as a table of weighted points: quick, and good for guessing only.

The points are those of the double-exponential rule on each stretch between kinks and centres.
"""

import math
from collections.abc import Iterator, Sequence
from fractions import Fraction

from flint import arb

from numeric.calculus.forms.cell import Bound
from numeric.core.arithmetic import Balls
from numeric.families.base import Continuous
from numeric.model.supports import lives_on, stretches


def weighted_points(ops: Balls, laws: Sequence[Continuous], fineness: int) -> list[list[arb]]:
    """For each point, the logarithm of its weight times each density there."""
    scale = min((width for law in laws for _, width in law.bulks), default=Fraction(1))
    reach = math.ceil(fineness * math.asinh(ops.bits / 2))
    table = []
    with ops.extra_bits(3 * ops.bits):  # to tell the outer points from the ends
        logs = [law.log_density(ops) for law in laws]
        steps = [(arb(j) / fineness).sinh_cosh() for j in range(-reach, reach + 1)]
        nodes = [((3 * sinh).exp(), 3 * cosh / fineness) for sinh, cosh in steps]
        for cell in stretches(laws):
            if all(lives_on(law, *cell) for law in laws):
                for x, weight in _mapped(ops, nodes, *cell, scale):
                    table.append([log(x) + weight.log() for log in logs])
    # Points where a density is 0, or where both are far too small to matter, are left out.
    table = [[x.mid() for x in row] for row in table if all(x.rad() < 1 for x in row)]
    least = max((min(row) for row in table), default=0) - 2 * ops.bits
    return [row for row in table if max(row) > least]


def _mapped(
    ops: Balls, nodes: list[tuple[arb, arb]], low: Bound, high: Bound, scale: Fraction
) -> Iterator[tuple[arb, arb]]:
    """Points r of (0, infinity), each with its weight over r, moved onto a stretch."""
    if low is not None and high is not None:
        start, width = ops.number(low), ops.number(high - low)
        return ((start + width * r / (1 + r), width * w * r / (1 + r) ** 2) for r, w in nodes)
    start, unit = ops.number(low or high or 0), ops.number(scale if high is None else -scale)
    return ((start + unit * r, abs(unit) * w * r) for r, w in nodes)
