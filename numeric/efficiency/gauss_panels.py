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
from functools import cache, cached_property, lru_cache
from typing import TypeAlias

from flint import acb, arb

from numeric.calculus.forms.cell import Bound, Cell, between, over_cells
from numeric.calculus.forms.discs import Discs
from numeric.calculus.forms.form import X
from numeric.core import limits
from numeric.core.arithmetic import Balls, Function, working_precision
from numeric.families.base import Continuous
from numeric.model.supports import lives_on, probability, stretches

_RHO = 5  # of Bernstein's ellipse about a panel, in which the integrand must be analytic
_ELLIPSE = acb(arb(0, 2.61), arb(0, 2.41))  # a box about it, for the panel from -1 to 1
_BOUND_BITS = 96

Row: TypeAlias = tuple[arb, list[arb]]  # a node's weight, and t there


class _Ray:
    """x = anchor + unit y, for y from 0 to 1 or to infinity, where each density has one form."""

    def __init__(self, laws: Sequence[Continuous], cell: Cell, anchor: Fraction, unit: Fraction):
        self.laws, self.anchor, self.unit = laws, anchor, unit
        self.forms = [law.log_density(cell)(X) for law in laws]
        self.offset = max(math.frexp(abs(anchor / unit))[1], 0)
        self.logs, self.bounds = cache(self._logs), cache(self._bounds)

    def _logs(self, bits: int) -> tuple[arb, arb, list[Function[arb]]]:
        with working_precision(bits) as ops:
            functions = [form.function(ops) for form in self.forms]
            return ops.number(self.anchor), ops.number(self.unit), functions

    def _bounds(self, bits: int) -> list[tuple[Function[arb], Function[acb]]]:
        with working_precision(bits) as ops:
            pairs = zip(self.laws, self.forms, strict=True)
            return [(law.density(ops), form.function(Discs(ops))) for law, form in pairs]


@dataclass(eq=False)
class _Panel:
    """y runs from index 2^scale to (index + 1) 2^scale, or, without an index, on from 2^scale."""

    ray: _Ray
    scale: int
    index: int | None
    rows: Sequence[Row] = ()

    def halves(self) -> list["_Panel"]:
        if self.index is None:
            return [_Panel(self.ray, self.scale, 1), _Panel(self.ray, self.scale + 1, None)]
        return [_Panel(self.ray, self.scale - 1, 2 * self.index + k) for k in (0, 1)]

    def _bits(self, least: int) -> int:
        """Enough to tell the panel's points apart."""
        depth = self.ray.offset - self.scale if self.ray.anchor else 0
        return -(-(least + max(depth, (self.index or 0).bit_length())) // 32) * 32

    def _place(self, bits: int) -> tuple[arb, arb]:
        """The centre and the radius."""
        anchor, unit, _ = self.ray.logs(bits)
        half = unit * arb((1, self.scale - 1))
        return anchor + half * (2 * (self.index or 0) + 1), abs(half)

    @cached_property
    def log_masses(self) -> list[arb]:
        """Bounds on the logarithms of its probabilities."""
        ray, masses = self.ray, []
        with working_precision(bits := self._bits(_BOUND_BITS - 32)) as ops:
            centre, radius = self._place(bits)
            for law, (density, _) in zip(ray.laws, ray.bounds(bits), strict=True):
                mass = density(centre + arb(0, radius)) * 2 * radius
                if self.index is None or not mass < 1:
                    mass = probability(ops, law, *self._ends())
                masses.append(mass.abs_upper().log() if mass.is_finite() else arb(0))
        return masses

    def _ends(self) -> tuple[Bound, Bound]:
        step = self.ray.unit * Fraction(2) ** self.scale
        near = self.ray.anchor + step * (1 if self.index is None else self.index)
        far = None if self.index is None else near + step
        return (near, far) if step > 0 else (far, near)

    @cached_property
    def around(self) -> tuple[arb, list[acb], list[arb]] | None:
        """The radius, t on the ellipse, and t at the centre; None unless t is analytic there."""
        with working_precision(bits := self._bits(_BOUND_BITS - 32)):
            centre, radius = self._place(bits)
            t = [log(centre + radius * _ELLIPSE) for _, log in self.ray.bounds(bits)]
            if self.index is None or not all(z.is_finite() for z in t):
                return None
            return radius, t, [log(centre) for log in self.ray.logs(bits)[2]]

    def tabulate(self, count: int, least_bits: int) -> None:
        with working_precision(bits := self._bits(least_bits + 16)):
            (centre, radius), logs = self._place(bits), self.ray.logs(bits)[2]
            points = ((centre + radius * u, radius * w) for u, w in _nodes(count, least_bits + 32))
            self.rows = [(weight, [log(x) for log in logs]) for x, weight in points]


class GaussPanels:
    """For two laws, and the direction d = (-1, 1)."""

    def __init__(self, ops: Balls, laws: Sequence[Continuous]) -> None:
        self.bits, self.panels, self.work = ops.bits - 8, list[_Panel](), 0
        width = min((width for law in laws for _, width in law.bulks), default=Fraction(1))

        def add(cell: Cell) -> None:
            middle, panels = between(cell.low, cell.high), []
            for anchor, other, side in (cell.low, cell.high, 1), (cell.high, cell.low, -1):
                if anchor is not None:
                    unit = side * width if other is None else middle - anchor
                    ray = _Ray(laws, cell, anchor, unit)
                    panels += [_Panel(ray, 0, 0), *[_Panel(ray, 0, None)] * (other is None)]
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
            elif (work := self.work + 1) > limits.GAUSS_PANELS:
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
        # With n nodes the error is below 64/15 M rho^-2n / (1 - rho^-2), where M bounds the
        # integrand on the ellipse: see Trefethen (2008), SIAM Review 50, Theorem 4.5.
        height = ((1 - s) * p.real + s * q.real).upper().exp() * (1 + abs(q - p)).upper() ** (
            length - 1
        )
        error = 5 * radius * height
        size = total.max(radius * (at_p + s * (at_q - at_p)).exp())
        nodes = (float((error / size).mid().log()) + self.bits * math.log(2)) / (2 * math.log(_RHO))
        if not nodes <= self.bits // 3 + 2:
            return None
        if len(panel.rows) < max(nodes, 2):
            panel.tabulate(2 * math.ceil(max(nodes, 1) / 2 + 0.5), self.bits)
        sums = [arb(0, (error / _RHO ** (2 * len(panel.rows))).abs_upper())] * length
        for weight, (at_p, at_q) in panel.rows:
            score = at_q - at_p
            term = weight * (at_p + s * score).exp()
            for j in range(length):
                sums[j] += term
                term *= score
        return sums


@lru_cache(maxsize=256)
def _nodes(count: int, bits: int) -> list[tuple[arb, arb]]:
    with working_precision(bits):
        return [arb.legendre_p_root(count, k, weight=True) for k in range(count)]
