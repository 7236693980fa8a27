"""Whether the chance of a large likelihood ratio is no more than the gain that it brings.

Under q let w = log(p/q) have the density e^g. The pair is tame if P(w > t) is at most a constant
times P(w > t + d), for some d > 0 and all large t. That holds if, wherever w tends to infinity, its
decay -dg/dw = w''/w'^2 - (log q)'/w' has a finite limit. A test that fails proves nothing.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache

from numeric.calculus.forms.cell import Bound, over_cells
from numeric.calculus.forms.constant import constant_sign
from numeric.calculus.forms.form import Form, X
from numeric.calculus.forms.signs import Root, inner_ends
from numeric.calculus.forms.tails import Approach, Tail
from numeric.core.arithmetic import working_precision
from numeric.families.base import Continuous
from numeric.model.ratios.layout import layout


@dataclass(frozen=True)
class _End:
    """One end, 0 or 1, of an interval in which w rises towards that end without bound."""

    interval: tuple[Bound, Bound]
    side: int
    slope: Form  # of w
    bits: int

    def log_density(self, law: Continuous) -> Form:
        forms: list[Form] = over_cells(lambda cell: law.log_density(cell)(X), *self.interval)
        return forms[-self.side]

    def decay(self, q: Continuous) -> Form:
        curvature = self.slope.derivative() / self.slope
        return (curvature - self.log_density(q).derivative()) / self.slope

    def limit(self, form: Form) -> Form | int | None:
        """A constant, or 1 or -1 if it is infinite, or None if it is not found."""
        if form.is_constant:
            return form
        with working_precision(self.bits) as balls:
            return Approach.both(*self.interval)[self.side].standard.settle(balls, form, Tail.limit)


def _ends(p: Continuous, q: Continuous) -> Iterator[_End | None]:
    """Where p/q tends to infinity. None stands for a place that cannot be examined."""
    found = layout(p, q)
    for stretch in found.stretches:
        for side, (point, limit) in enumerate(
            [(stretch.low, stretch.start), (stretch.high, stretch.end)]
        ):
            if not stretch.rigorous:
                yield None
            elif isinstance(limit, int) and limit > 0:
                interval = inner_ends(stretch.low, stretch.high)
                is_plain = stretch.direction and not isinstance(point, Root)
                yield (
                    _End(interval, side, stretch.log_ratio.derivative(), found.bits)
                    if is_plain
                    else None
                )


@lru_cache(maxsize=1 << 14)
def _wild_ends(p: Continuous, q: Continuous) -> list[_End | None]:
    return [end for end in _ends(p, q) if not (end and isinstance(end.limit(end.decay(q)), Form))]


def is_tame(p: Continuous, q: Continuous) -> bool:
    """Whether p/q is proved to be tame under q."""
    return not _wild_ends(p, q)


def is_tame_for(p: Continuous, q: Continuous, lighter: Continuous) -> bool:
    """Whether P(w > t) under a law that is at most a multiple of q is proved to be at most a
    constant times P(w > t + d) under q.

    Moving w by d costs a factor of about exp(d decay), if the decay grows no faster than an
    exponential of w. So it is enough that log(q/lighter) is at least a multiple of the decay.
    """

    def is_covered(end: _End) -> bool:
        decay = end.decay(q)
        if end.limit(decay) != 1 or not isinstance(
            end.limit(decay.derivative() / decay / end.slope), Form
        ):
            return False
        margin = end.limit((end.log_density(q) - end.log_density(lighter)) / decay)
        return (constant_sign(margin) if isinstance(margin, Form) else margin) == 1

    return all(end and is_covered(end) for end in _wild_ends(p, q))
