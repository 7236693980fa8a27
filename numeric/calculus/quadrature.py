"""Integrals of a formula, enclosed: over kinks, up to singular ends, and to infinity.

The interval is cut at the kinks, and each part in two. A half gets a coordinate that tames its
outer end, and is covered by dyadic panels, each summed by Gauss's rule and kept for later calls.
What lies beyond the last panel is bounded through the expansion at that end. A panel in which a
partial integral ends gets a Taylor series.

>>> from fractions import Fraction
>>> from numeric.calculus.expression import parse_expression
>>> with working_precision(64) as balls:
...     integral(balls, parse_expression("exp(-x)/sqrt(x)", "x"), Fraction(0), None).str(9, False)
'1.77245385'
"""

import heapq
import math
from collections.abc import Callable, Iterable
from functools import cache, lru_cache
from typing import NamedTuple, TypeAlias, TypeVar, cast

from flint import acb, arb, arb_poly

from numeric.calculus.forms.cell import Bound, over_cells
from numeric.calculus.forms.discs import Discs, Intervals
from numeric.calculus.forms.form import Form, X
from numeric.calculus.forms.half_intervals import Half, halves
from numeric.core import limits
from numeric.core.arithmetic import (
    Arithmetic,
    Balls,
    Formula,
    Function,
    Multiprecision,
    N,
    Pointwise,
    R,
    Series,
    log2,
    working_precision,
)
from numeric.core.errors import InputError
from numeric.core.value import dyadic, exact_ball

T = TypeVar("T")

_GUARD_BITS = 24
_BOUND_BITS = 64
_ELLIPSE = 0.875  # a disc of 2^k radii holds Bernstein's ellipse for rho = 2^(k + _ELLIPSE)
_SERIES_DISC, _SERIES_EXCESS = 3, 24  # long series lose digits, unless their panels are short
_FEW = 24  # nodes or terms, that cost no more than trying a wider disc
_DOUBLINGS = 4  # of the precision, where an integrand cancels

# (e, i) is the interval from i 2^e to (i + 1) 2^e. If w runs to infinity, (e, 0) is all beyond 2^e.
DyadicInterval: TypeAlias = tuple[int, int]


def integral(ops: Pointwise[R], formula: Formula, low: Bound, high: Bound) -> R:
    """The integral from `low` to `high`, of which None is infinite; see `is_rigorous`.

    The formula's constants must come from its arithmetic. Powers and logarithms must have no
    negative argument. An integral that diverges raises `InputError`.
    """
    return from_ball(ops, Integral(_halves(formula, low, high), ops.bits).total)


def is_rigorous(formula: Formula, low: Bound, high: Bound) -> bool:
    """Whether what `integral` leaves out at the ends is bounded, and not only estimated."""
    return all(half.rigorous for half in _halves(formula, low, high))


@lru_cache(maxsize=64)
def _halves(formula: Formula, low: Bound, high: Bound) -> list[Half]:
    cells = over_cells(lambda cell: halves(Form.of(formula(cell)(X)), cell), low, high)
    return [half for pair in cells for half in pair]


def from_ball(ops: Arithmetic[N], x: arb) -> N:
    return cast(N, ops.mp.mpf(dyadic(x.mid())) if isinstance(ops, Multiprecision) else x)


class Integral:
    """Integrals up to a point and from it. Each keeps its relative accuracy when it is small."""

    def __init__(self, parts: Iterable[Half], bits: int) -> None:
        self.bits = bits + bits // 16 + _GUARD_BITS  # an integrand varies by that much on a panel
        with working_precision(self.bits) as balls:
            self._parts = [_Panels(half, balls) for half in parts]
            self._masses = [part.mass([(0, 0)]) for part in self._parts]
            self.total = sum(self._masses, arb(0))

    def side(self, x: arb, direction: int) -> arb:
        """The integral below (-1) or above (1) an exact ball x."""
        total, cut = arb(0), []
        # With these bits an exact x is told from every fraction that it does not equal.
        with working_precision(bits := self.bits + (x.bits() | 63) + 1):
            for part, mass in zip(self._parts, self._masses, strict=True):
                ends, coordinate = part.placing(bits)
                far, near = ends[::-direction]
                if far is not None and direction * (x - far) >= 0:
                    continue
                if near is None or direction * (x - near) > 0:
                    cut.append((part, coordinate(x)))
                    if part.half.side == direction:
                        continue
                total += mass
        with working_precision(self.bits):
            for part, w in cut:
                # A light tail needs no digits of its own beside a heavy one.
                outer = part.outward(w, total.abs_lower())
                total += outer if part.half.side == direction else -outer
        return total


class _Panel(NamedTuple):
    """What is known of a node before its series is summed."""

    order: float  # the widest leaves a heap first
    node: DyadicInterval
    value: arb  # encloses the integral, roughly
    size: arb  # about the integral of the magnitude
    bits: int  # that the integrand needs, if it cancels
    lost: int  # of those


class _Panels:
    def __init__(self, half: Half, balls: Balls) -> None:
        self.half, self.bits = half, balls.bits
        self.beyond = half.beyond(balls)
        self.placing = _at_each_precision(half.placing)
        self._on_balls = _at_each_precision(lambda ops: half.integrands(Intervals(ops.bits)))
        self._on_discs = _at_each_precision(lambda ops: half.integrands(Discs(ops)))
        self._on_points = _at_each_precision(lambda ops: half.integrands(ops)[0])
        self._on_series = _at_each_precision(lambda ops, n: half.in_w.function(Series(ops, n)))
        self._panel, self._height, self._work = cache(self._survey), cache(self._on_disc), 0
        self._series = cache(self._expand)
        self._sums: dict[
            DyadicInterval, tuple[int, arb]
        ] = {}  # with the bits to which each was summed
        self._outside: dict[DyadicInterval, arb] = {}

    def outward(self, w: arb, beside: arb) -> arb:
        """The integral from the point w to the outer end, unless it is negligible `beside` that."""
        smooth, middle = self.half.smooth, w.mid()
        if not (smooth or beside.is_zero()):
            with working_precision(_BOUND_BITS):
                if (rest := _spread(self.beyond(w.lower()))).rad() * (1 << self.bits) < beside:
                    return rest
        if smooth and not middle < 1:
            middle = exact_ball(((1 << 2 * self.bits) - 1, -2 * self.bits))
        mantissa, exponent = dyadic(middle if smooth or middle > 1 else arb(1))
        octave = exponent + mantissa.bit_length() - 1
        for scale in range(octave, octave - 2 * self.bits - max(octave, 0), -1):
            shift = exponent - scale
            node = scale, mantissa << shift if shift >= 0 else mantissa >> -shift
            if (found := self._series(node)) is not None:
                break
        if node not in self._outside:
            least = self._panel(node).size / (1 << self.bits)
            self._outside[node] = self.mass(self._beside(node), least)
        centre, radius = _centre_and_radius(node)
        if found is None or not abs(offset := w - centre) < _padded(radius):
            whole = self._on_balls(self.bits)[0](w.union(centre + arb(0, radius)))
            return self._outside[node] + _spread(whole * 4 * (radius + w.rad()))
        return self._outside[node] + found(offset)

    def mass(self, nodes: list[DyadicInterval], least: arb | int = 0) -> arb:
        """The integral over some nodes. The widest panel is summed or halved, until negligible."""
        heap = sorted(map(self._panel, nodes))
        total, size = arb(0), arb(least)
        deepest = max((abs(scale) for scale, _ in nodes), default=0) + 2 * self.bits + 4_000
        allowed = self._work + limits.QUADRATURE_WORK * self.bits
        while self._work < allowed:
            if not heap or heap[0].value.rad() * (1 << self.bits) <= size:
                return sum((panel.value for panel in heap), total)
            panel = heapq.heappop(heap)
            scale, index = panel.node
            if (found := self._summed(panel, size.max(panel.size))) is not None:
                total += found
                size = size.max(found.abs_lower())
                continue
            if abs(scale) > deepest:
                break
            nodes = [(scale, 1), (scale + 1, 0)]
            if index or self.half.smooth:
                nodes = [(scale - 1, 2 * index), (scale - 1, 2 * index + 1)]
            for part in map(self._panel, nodes):
                size = size.max(part.value.abs_lower())
                heapq.heappush(heap, part)
        raise InputError("an integral does not settle: it may have a pole, or oscillate too much")

    def _beside(self, node: DyadicInterval) -> list[DyadicInterval]:
        """Nodes that cover all between this one and the outer end."""
        (scale, index), upward = node, not self.half.smooth
        nodes = []
        while index > 1:
            if index % 2 != upward:
                nodes.append((scale, index ^ 1))
            scale, index = scale + 1, index // 2
        return [*nodes, (scale + upward, 0)]

    def _survey(self, node: DyadicInterval) -> _Panel:
        centre, radius = _centre_and_radius(node)
        if node[1] == 0 and not self.half.smooth:
            value = _spread(self.beyond(2 * radius))
            return _Panel(-log2(value), node, value, arb(0), self.bits, 0)
        for bits in (self.bits << k for k in range(_DOUBLINGS + 1)):
            with working_precision(bits):
                f = self._on_balls(bits)[0]
                size = abs(f(centre)) + abs(f(centre + radius / 3))  # one point may be a zero
            if (accuracy := size.rel_accuracy_bits()) >= self.bits - _GUARD_BITS:
                break
        self._work += bits // self.bits
        lost = bits - min(max(accuracy, 0), bits)
        with working_precision(_BOUND_BITS + 2 * node[1].bit_length() + lost):
            values = (f(centre + arb(0, radius)) * 2 * radius for f in self._on_balls(bits))
            value = min((x if x.is_finite() else _spread(x) for x in values), key=arb.rad)
            return _Panel(-log2(value.rad()), node, value, (size * radius).abs_lower(), bits, lost)

    def _on_disc(self, node: DyadicInterval, octaves: int) -> arb:
        """A bound on the integrand within 2^octaves radii: finite only if it is analytic there."""
        panel, (centre, radius) = self._panel(node), _centre_and_radius(node)
        with working_precision(_BOUND_BITS + 2 * node[1].bit_length() + panel.lost):
            reach = arb(0, _padded(radius) * (1 << octaves))
            heights = (f(acb(centre + reach, reach)) for f in self._on_discs(panel.bits))
            return min(_spread(abs(z)).rad() for z in heights)

    def _best_disc(
        self, node: DyadicInterval, octaves: int, bits: float, size: arb, more: float
    ) -> tuple[int, float]:
        """The disc, from this one up, on which the fewest terms reach size / 2^bits; and how many.

        Each term gains the octaves of the disc, and `more`.
        """
        if self._height(node, octaves).is_zero():
            return octaves, 1
        terms = (bits + self._excess(node, octaves, size)) / (octaves + more)
        while terms > _FEW:
            wider = octaves + 1 + octaves // 3
            fewer = (bits + self._excess(node, wider, size)) / (wider + more)
            if not fewer < terms - 1:  # a polynomial gains ever less, without end
                break
            octaves, terms = wider, fewer
        return octaves, max(terms, 1)

    def _excess(self, node: DyadicInterval, octaves: int, size: arb) -> float:
        """The bits by which the bound from a disc exceeds `size`."""
        height = self._height(node, octaves)
        return 0 if height.is_zero() else log2(height / size) + node[0]

    def _summed(self, panel: _Panel, size: arb) -> arb | None:
        """By Gauss's rule, to the digits of `size`, unless that takes too many nodes."""
        node, index = panel.node, panel.node[1]
        if (
            not (index or self.half.smooth)
            or not (excess := self._excess(node, 1, size)) < self.bits
        ):
            return None
        # Far in a tail few digits are needed. They are rounded up, so that sums are reused.
        unit = 32 << max(self.bits.bit_length() - 9, 0)
        needed = self.bits - unit * int(min(max(-excess, 0), self.bits - 32) // unit)
        if self._sums.get(node, (0,))[0] < needed:
            self._work += 4 * panel.bits // self.bits
            octaves, terms = self._best_disc(node, 1, needed + 2 - min(excess, 0), size, _ELLIPSE)
            centre, radius = _centre_and_radius(node)
            rule = gauss_rule(terms / 2, self.bits)
            error = gauss_error(len(rule), arb(2) ** (octaves + _ELLIPSE))
            with working_precision(needed + panel.lost + index.bit_length()):
                f = self._on_points(panel.bits)
                total = sum((weight * f(centre + radius * u) for u, weight in rule), arb(0))
            total += _spread(error * self._height(node, octaves))
            self._sums[node] = needed, total * radius
        return found if (found := self._sums[node][1]).is_finite() else None

    def _expand(self, node: DyadicInterval) -> Function[arb] | None:
        """The integral to the panel's outer end, from its centre plus the argument."""
        panel, (centre, radius) = self._panel(node), _centre_and_radius(node)
        if not self._excess(node, _SERIES_DISC, panel.size) < _SERIES_EXCESS + self.bits / 32:
            return None
        octaves, terms = self._best_disc(node, _SERIES_DISC, self.bits, panel.size, 0)
        length = _series_length(terms)
        # By Cauchy's estimate the k-th term is at most height / 2^(k octaves) on the panel.
        error = _spread(self._height(node, octaves) * radius * 4 / (1 << octaves * length))
        with working_precision(panel.bits) as balls:
            series = Series(balls, length).taylor(self._on_series(panel.bits, length), centre)
            primitive = arb_poly(series).integral()
        inward = primitive + (error - primitive(-radius if self.half.smooth else radius))
        return (inward if self.half.smooth else -inward) if inward[0].is_finite() else None


def gauss_rule(least: float, bits: int) -> list[tuple[arb, arb]]:
    """At least so many nodes on [-1, 1], with their weights. Few counts are used, to share them."""
    step = 2 << max(int(least).bit_length() - 4, 0)
    return _gauss_rule(step * math.ceil(max(least, 1) / step), bits)


@lru_cache(maxsize=256)
def _gauss_rule(count: int, bits: int) -> list[tuple[arb, arb]]:
    with working_precision(bits):
        half = [arb.legendre_p_root(count, k, weight=True) for k in range(count // 2)]
        return half + [(-u, weight) for u, weight in half]


def gauss_error(count: int, rho: arb) -> arb:
    """The error of that rule, if the integrand is at most 1 on Bernstein's ellipse for rho >= 3.

    It is below 64/15 rho^-2n / (1 - rho^-2): see Trefethen (2008), SIAM Review 50, Theorem 4.5.
    """
    return 5 / rho ** (2 * count)


def _at_each_precision(make: Callable[..., T]) -> Callable[..., T]:
    """A function of the bits, since constants are prepared at one precision."""

    @cache
    def made(bits: int, *others: int) -> T:
        with working_precision(bits) as balls:
            return make(balls, *others)

    return made


def _series_length(terms: float) -> int:
    return 8 * math.ceil(terms / 8)


def _centre_and_radius(node: DyadicInterval) -> tuple[arb, arb]:
    scale, index = node
    return exact_ball((2 * index + 1, scale - 1)), exact_ball((1, scale - 1))


def _padded(radius: arb) -> arb:
    """A little more, since a point is placed in its panel by its midpoint."""
    return radius * (1 + 2.0**-12)


def _spread(bound: arb) -> arb:
    return arb(0, bound.abs_upper() if bound.is_finite() else arb.pos_inf())
