"""Where laws live, and where they all do."""

from collections.abc import Sequence
from fractions import Fraction
from itertools import groupby, pairwise
from typing import TypeAlias

from flint import arb

from numeric.calculus.forms.cell import Bound, over_cells
from numeric.calculus.forms.form import X
from numeric.core.arithmetic import Balls
from numeric.families.base import Continuous, Discrete, Distribution
from numeric.families.shift import Shift

Interval: TypeAlias = tuple[Bound, Bound]


def stretches(laws: Sequence[Continuous]) -> list[Interval]:
    """The line, cut at every end, kink and centre of the densities."""
    marks = {x for law in laws for x in (*law.support, *law.kinks) if x is not None}
    marks |= {centre for law in laws for centre, _ in law.bulks}
    points: list[Bound] = [*sorted(marks or {Fraction(0)})]
    return list(pairwise([None, *points, None]))


def common_intervals(laws: Sequence[Distribution]) -> list[Interval]:
    """The intervals, from left to right, on which every density is positive almost everywhere."""
    densities = [law for law in laws if isinstance(law, Continuous)]
    runs = groupby(
        stretches(densities), lambda cell: all(lives_on(law, *cell) for law in densities)
    )
    return [((joined := list(run))[0][0], joined[-1][1]) for live, run in runs if live]


def lives_on(law: Continuous, low: Bound, high: Bound) -> bool:
    """For an interval that holds none of the law's kinks or ends."""
    start, end = law.support
    if (start is not None and (low is None or low < start)) or (
        end is not None and (high is None or high > end)
    ):
        return False
    if isinstance(law, Shift) or not law.kinks:
        return True
    # A density can vanish between two of its kinks.
    return any(over_cells(lambda cell: bool(law.density(cell)(X)), low, high))


def probability(ops: Balls, law: Continuous, low: Bound, high: Bound) -> arb:
    """Of an interval within the support, from the tails that keep its digits."""
    start, end = law.support
    if high is None or high == end:
        return arb(1) if low is None or low == start else law.sf(ops)(ops.number(low))
    below = law.cdf(ops)(ops.number(high))
    if low is None or low == start:
        return below
    if below < 0.5:
        return below - law.cdf(ops)(ops.number(low))
    return law.sf(ops)(ops.number(low)) - law.sf(ops)(ops.number(high))


def count_ranges(laws: Sequence[Discrete]) -> list[tuple[int, int | None]]:
    """0, 1, 2, ... cut into ranges, first to last, of which each law gives all or nothing."""
    cuts = set(range(1 + max(law.irregular for law in laws)))
    for first, last in (law.support for law in laws):
        cuts |= {first} if last is None else {first, last + 1}
    starts = sorted(cuts)
    return [*((first, stop - 1) for first, stop in pairwise(starts)), (starts[-1], None)]


def spills(p: Distribution, q: Distribution) -> bool:
    """Whether p can give an observation that q cannot."""
    if isinstance(p, Discrete) and isinstance(q, Discrete):
        return any(p.gives(k) and not q.gives(k) for k, _ in count_ranges((p, q)))
    return common_intervals((p, q)) != common_intervals((p,))


def share_support(laws: Sequence[Distribution]) -> bool:
    return not any(spills(law, laws[0]) or spills(laws[0], law) for law in laws[1:])
