"""The integrals of <d, t>^j exp <theta, t>, for theta inside the simplex, by Gauss's rule.

Here t holds the log-densities. Their values and bounds on a panel do not depend on theta, so a
search over theta pays for them once. Hölder's inequality bounds the panels that are left out by
their probabilities, so nothing need be known of a singular end or a tail but the laws' own tails.
"""

import heapq
import itertools
import math
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cache, cached_property
from typing import TypeAlias

from flint import acb, arb

from numeric.calculus.forms.cell import Forms, between, over_cells
from numeric.calculus.forms.discs import Discs
from numeric.calculus.forms.form import X
from numeric.calculus.forms.half_intervals import Dividing
from numeric.calculus.quadrature import gauss_error, gauss_rule
from numeric.core import limits
from numeric.core.arithmetic import Balls, Function, working_precision
from numeric.core.value import exact_ball
from numeric.families.base import Continuous
from numeric.model.supports import lives_on, stretches

_RHO = 5  # of Bernstein's ellipse about a panel, in which the integrand must be analytic
_ELLIPSE = acb(arb(0, 2.61), arb(0, 2.41))  # a box about it, for the panel from -1 to 1
_BOUND_BITS = 48
_DEEPEST = 2_000  # bits, that are spent on telling a point from an anchor
_INNER, _OUTER = -3, 5  # the scales at which an end is handed to a logarithmic ray

WeightedNode: TypeAlias = tuple[arb, list[arb]]  # a node's weight, and t there


class _Ray:
    """x = anchor + unit y, for y from 0 to 1 or to infinity, where each density has one form.

    With a `growth` of 1 or -1 it is anchor + unit exp(growth y) instead, so that few panels cover a
    heavy tail or a singular end. `forms` are the log-densities of y. In them, what cancels at the
    anchor has cancelled exactly.
    """

    def __init__(
        self, laws: Sequence[Continuous], cell: Forms, anchor: Fraction, unit: Fraction, growth: int
    ) -> None:
        self.laws, self.cell, self.anchor, self.unit, self.growth = laws, cell, anchor, unit, growth
        endless = growth or None in (cell.low, cell.high)
        along = Dividing(Fraction(0), None) if endless else Forms(Fraction(0), Fraction(1))
        self.path = (along.exp(X * growth) if growth else X) * unit + anchor
        in_x = (law.log_density(cell)(X).function(along) for law in laws)
        self.forms = [log(self.path) + along.log(self.path.derivative()) for log in in_x]
        self.offset = max(math.frexp(abs(anchor / unit))[1], 0)
        self.logs, self.on_discs = cache(self._logs), cache(self._on_discs)

    def _logs(self, bits: int) -> list[Function[arb]]:
        return [form.function(Balls(bits)) for form in self.forms]

    def _on_discs(self, bits: int) -> list[Function[acb]]:
        return [form.function(Discs(Balls(bits))) for form in self.forms]

    def beyond(self, law: Continuous, y: arb, bits: int) -> arb:
        """The probability from y on."""
        inward, upward = self.growth < 0, (self.unit > 0) != (self.growth < 0)
        inside = inward and self.anchor != law.support[upward]
        depth = min(1.5 * float(y), _DEEPEST) if inside or (inward and self.anchor) else 0
        with working_precision(bits + int(self.offset + depth) // 64 * 64) as ops:
            x, anchor = self.path.function(ops)(y), ops.number(self.anchor)
            if not inside:
                return law.sf(ops)(x) if upward else law.cdf(ops)(x)
            tail = law.cdf(ops) if law.cdf(ops)(anchor) < 0.5 else law.sf(ops)
            return tail(x) - tail(anchor)


@dataclass(eq=False)
class _Panel:
    """y runs from index 2^scale to (index + 1) 2^scale, or, without an index, on from 2^scale."""

    ray: _Ray
    scale: int
    index: int | None
    bits: int  # to which the whole integral is wanted
    most: Sequence[arb] = (arb(0), arb(0))  # the `log_masses` of its parent
    rows: Sequence[WeightedNode] = ()

    def halves(self) -> list["_Panel"]:
        ray, scale, index = self.ray, self.scale, self.index
        if not (ray.growth or index) and scale == (_OUTER if index is None else _INNER):
            unit, growth = ray.unit * Fraction(2) ** scale, 1 if index is None else -1
            ray, parts = _Ray(ray.laws, ray.cell, ray.anchor, unit, growth), [(0, 0), (0, None)]
        elif index is None:
            parts = [(scale, 1), (scale + 1, None)]
        else:
            parts = [(scale - 1, 2 * index), (scale - 1, 2 * index + 1)]
        return [_Panel(ray, *part, self.bits, self.log_masses) for part in parts]

    def _bits(self, least: int) -> int:
        """Enough to tell the panel's points apart, and for what cancels as 1 - cos y does."""
        depth = 2 * float(self._place[0]) + _OUTER if self.ray.growth else max(-self.scale, 0)
        cancelled = int(min(4 * depth, 2 * least)) + max(self.scale, 0)
        return -(-(least + self.ray.offset + (self.index or 0).bit_length() + cancelled) // 64) * 64

    @cached_property
    def _place(self) -> tuple[arb, arb]:
        """The centre and the radius."""
        radius = exact_ball((1, self.scale - 1))
        return exact_ball((2 * (self.index or 0) + 1, self.scale - 1)), radius

    @cached_property
    def log_masses(self) -> list[arb]:
        """Bounds on the logarithms of its probabilities."""
        (centre, radius), ray = self._place, self.ray
        with working_precision(bits := self._bits(_BOUND_BITS)):
            if self.index is None:
                masses = (ray.beyond(law, 2 * radius, self.bits + 16) for law in ray.laws)
                bounds = [mass.abs_upper().log() for mass in masses]
            else:
                whole = (centre + arb(0, radius)).nonnegative_part()
                bounds = [log(whole) + (2 * radius).log() for log in ray.logs(bits)]
            return [x.upper() if x < y else y for x, y in zip(bounds, self.most, strict=True)]

    @cached_property
    def around(self) -> tuple[arb, list[acb], list[arb]] | None:
        """The radius, t on the ellipse, and t at the centre; None unless t is analytic there."""
        centre, radius = self._place
        with working_precision(bits := self._bits(_BOUND_BITS)):
            t = [log(centre + radius * _ELLIPSE) for log in self.ray.on_discs(bits)]
            if self.index is None or not all(z.is_finite() for z in t):
                return None
            return radius, t, [log(centre) for log in self.ray.logs(bits)]

    def tabulate(self, count: float) -> None:
        centre, radius = self._place
        with working_precision(bits := self._bits(self.bits + 16)):
            logs = self.ray.logs(bits)
            rule = gauss_rule(count, self.bits + 32)
            self.rows = [(radius * w, [log(centre + radius * u) for log in logs]) for u, w in rule]


class GaussPanels:
    """For two laws, and the direction d = (-1, 1)."""

    def __init__(self, ops: Balls, laws: Sequence[Continuous]) -> None:
        self.bits, self.panels, self.work = ops.bits - 8, list[_Panel](), 0
        width = min((width for law in laws for _, width in law.bulks), default=Fraction(1))

        def add(cell: Forms) -> None:
            middle, panels = between(cell.low, cell.high), []
            for anchor, other, side in (cell.low, cell.high, 1), (cell.high, cell.low, -1):
                if anchor is not None:
                    unit = side * width if other is None else middle - anchor
                    ray, parts = _Ray(laws, cell, anchor, unit, 0), [0, *[None] * (other is None)]
                    panels += [_Panel(ray, 0, index, self.bits) for index in parts]
            self.panels += panels

        for ends in stretches(laws):
            if all(lives_on(law, *ends) for law in laws):
                over_cells(add, *ends)

    def moments(self, s: Fraction, length: int) -> list[arb] | None:
        """At theta = (1 - s, s), for j below `length`; None if that takes too many panels."""
        number = Balls(self.bits).number
        point, h = number(s), min(s, 1 - s) / 16 * (length > 1)
        # |u|^j <= j! (e^(h u) + e^(-h u)) / h^j, so Hölder's bound serves for every moment.
        sides = [number(s + sign * h) for sign in (1, -1)]
        factor = number(math.factorial(length - 1) / h ** (length - 1))

        order = itertools.count()

        def entry(panel: _Panel) -> tuple[float, int, arb, _Panel]:
            p, q = panel.log_masses
            log = (p + sides[0] * (q - p)).max(p + sides[1] * (q - p))
            return -float(log), next(order), 2 * factor * log.exp(), panel

        heap, done, sums = sorted(map(entry, self.panels)), [], [arb(0)] * length
        while heap and not heap[0][2] * len(heap) * (1 << self.bits) < sums[0]:
            panel = heapq.heappop(heap)[3]
            if found := self._gauss(panel, point, length, sums[0]):
                done.append(panel)
                sums = [total + x for total, x in zip(sums, found, strict=True)]
            elif (work := self.work + 1) > limits.GAUSS_PANELS or panel.scale > 2 * self.bits:
                return None
            else:
                self.work = work
                for half in panel.halves():
                    heapq.heappush(heap, entry(half))
        self.panels = done + [panel for *_, panel in heap]
        rest = arb(0, sum((bound for _, _, bound, _ in heap), arb(0)).abs_upper())
        return [total + rest for total in sums]

    def _gauss(self, panel: _Panel, s: arb, length: int, total: arb) -> list[arb] | None:
        """The panel's share, unless it would take too many nodes."""
        if not panel.around:
            return None
        radius, (p, q), (at_p, at_q) = panel.around
        height = ((1 - s) * p.real + s * q.real).upper().exp() * (1 + abs(q - p)).upper() ** (
            length - 1
        )
        error = radius * height
        size = total.max(radius * (at_p + s * (at_q - at_p)).exp())
        nodes = (float((5 * error / size).mid().log()) + self.bits * math.log(2)) / (
            2 * math.log(_RHO)
        )
        if not nodes <= self.bits // 3 + 2:
            return None
        if len(panel.rows) < max(nodes, 2):
            panel.tabulate(max(nodes, 1) + 1)
        sums = [arb(0, (error * gauss_error(len(panel.rows), arb(_RHO))).abs_upper())] * length
        for weight, (at_p, at_q) in panel.rows:
            score = at_q - at_p
            term = weight * (at_p + s * score).exp()
            for j in range(length):
                sums[j] += term
                term *= score
        return sums
