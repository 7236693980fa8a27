"""Integrals of a formula, enclosed: over kinks, up to singular ends, and to infinity.

The interval is cut at the kinks, and each part in two. A half gets a coordinate that tames its
outer end, and is covered by dyadic Taylor panels, which are kept for later calls. What lies beyond
the last panel is bounded through the expansion at that end.

>>> from fractions import Fraction
>>> from numeric.calculus.expression import parse_expression
>>> with working_precision(64) as balls:
...     integral(balls, parse_expression("exp(-x)/sqrt(x)", "x"), Fraction(0), None).str(9, False)
'1.77245385'
"""

import heapq
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache, lru_cache, partial
from typing import TypeAlias, cast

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
    working_precision,
)
from numeric.core.errors import InputError
from numeric.core.value import dyadic, exact_ball

_GUARD_BITS = 24
_BOUND_BITS = 64
_DISC = 4  # radii of a panel, within which its integrand must be analytic

_DOUBLINGS = 4  # of the precision, where an integrand cancels

# (e, i) is the interval from i 2^e to (i + 1) 2^e. If w runs to infinity, (e, 0) is all beyond 2^e.
Node: TypeAlias = tuple[int, int]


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
        self.bits = bits + bits // 8 + _GUARD_BITS  # an integrand varies by that much on a panel
        with working_precision(self.bits) as balls:
            self._parts = [_Panels(half, balls) for half in parts]
            self._masses = [part.mass([(0, 0)]) for part in self._parts]
            self.total = sum(self._masses, arb(0))

    def side(self, x: arb, direction: int) -> arb:
        """The integral below (-1) or above (1) an exact ball x."""
        parts, masses = self._parts[::-direction], self._masses[::-direction]
        total = arb(0)
        # With these bits an exact x is told from every fraction that it does not equal.
        with working_precision(2 * self.bits + x.bits()) as balls:
            for part, mass in zip(parts, masses, strict=True):
                far, near = part.half.ends[::-direction]
                if far is not None and direction * (x - balls.number(far)) >= 0:
                    break
                if near is None or direction * (x - balls.number(near)) > 0:
                    w = part.half.coordinate(balls, x)
                    with working_precision(self.bits):
                        return total + part.partial(w, part.half.side == direction)
                total += mass
        return total


@dataclass(frozen=True)
class _Panel:
    """`value` encloses the integral. With a `primitive`, halving the panel would gain nothing."""

    node: Node
    value: arb
    primitive: Function[arb] | None = None  # from the centre; it errs by `error`
    error: arb | int = 0

    def __lt__(self, other: "_Panel") -> bool:
        return bool(self.value.rad() > other.value.rad())  # the widest leaves a heap first


class _Integrand:
    """A half's integrand in the three arithmetics, with its constants at one precision."""

    def __init__(self, half: Half, terms: int, bits: int) -> None:
        self.bits = bits
        with working_precision(bits) as balls:
            self._series = Series(balls, terms)
            self._on_series = half.in_w.function(self._series)
            self.on_balls = half.integrands(Intervals(bits))
            self._on_discs = half.integrands(Discs(balls))

    def size(self, centre: arb, radius: arb) -> arb:
        """Its magnitude, from two points, since one may be a zero."""
        with working_precision(self.bits):
            f = self.on_balls[0]
            return abs(f(centre)) + abs(f(centre + radius / 3))

    def height(self, centre: arb, radius: arb, most: arb) -> arb | None:
        """A bound on the disc, if it is analytic there and the bound is small enough."""
        reach = arb(0, radius)
        heights = (f(acb(centre + reach, reach)).abs_upper() for f in self._on_discs)
        return next((height for height in heights if height <= most), None)

    def primitive(self, centre: arb) -> Function[arb]:
        with working_precision(self.bits):
            return arb_poly(self._series.taylor(self._on_series, centre)).integral()


class _Panels:
    def __init__(self, half: Half, balls: Balls) -> None:
        self.half, self.bits = half, balls.bits
        self._slack = balls.bits // 4  # bits by which the bound on a disc may exceed the integrand
        self._terms = _series_length(balls.bits + self._slack)
        self._integrand = cache(partial(_Integrand, half, self._terms))
        self._beyond: Function[arb] = half.beyond(balls)
        self._panel, self._work = cache(self._expand), 0
        self._outside: dict[tuple[Node, bool], arb] = {}

    def partial(self, w: arb, outward: bool) -> arb:
        """The integral from the point w to the outer end, or to the inner one."""
        smooth, middle = self.half.smooth, w.mid()
        if smooth and not middle < 1:
            middle = exact_ball(((1 << 2 * self.bits) - 1, -2 * self.bits))
        mantissa, exponent = dyadic(middle if smooth or middle > 1 else arb(1))
        octave = exponent + mantissa.bit_length() - 1
        for scale in range(octave, octave - 2 * self.bits - max(octave, 0), -1):
            shift = exponent - scale
            panel = self._panel((scale, mantissa << shift if shift >= 0 else mantissa >> -shift))
            if panel.primitive is not None:
                break
        upward = outward != smooth
        if (key := (panel.node, upward)) not in self._outside:
            nodes = self._beside(panel.node, upward)
            self._outside[key] = self.mass(nodes, panel.value.abs_lower() / (1 << self.bits))
        centre, radius = _centre_and_radius(panel.node)
        if panel.primitive is None or not abs(w - centre) < _padded(radius):
            whole = self._integrand(self.bits).on_balls[0](w.union(centre + arb(0, radius)))
            return self._outside[key] + _spread(whole * 4 * (radius + w.rad()))
        inside = panel.primitive(w - centre) - panel.primitive(radius if upward else -radius)
        return self._outside[key] + (-inside if upward else inside) + panel.error

    def mass(self, nodes: list[Node], least: arb | int = 0) -> arb:
        """The integral over some nodes. The widest panel is halved until it is negligible."""
        heap: list[_Panel] = []
        total, size = arb(0), arb(least)
        deepest = max((abs(scale) for scale, _ in nodes), default=0) + 2 * self.bits + 4_000
        allowed = self._work + limits.QUADRATURE_WORK * self.bits
        while self._work < allowed:
            for panel in map(self._panel, nodes):
                size = size.max(panel.value.abs_lower())
                if panel.primitive is not None:
                    total += panel.value
                else:
                    heapq.heappush(heap, panel)
            if not heap or heap[0].value.rad() * (1 << self.bits) < size:
                return sum((panel.value for panel in heap), total)
            scale, index = heapq.heappop(heap).node
            if abs(scale) > deepest:
                break
            if index or self.half.smooth:
                nodes = [(scale - 1, 2 * index), (scale - 1, 2 * index + 1)]
            else:
                nodes = [(scale, 1), (scale + 1, 0)]
        raise InputError("an integral does not settle: it may have a pole, or oscillate too much")

    def _beside(self, node: Node, upward: bool) -> list[Node]:
        """Nodes that cover every larger w, or every smaller one."""
        scale, index = node
        nodes = []
        while index > 1:
            if index % 2 != upward:
                nodes.append((scale, index ^ 1))
            scale, index = scale + 1, index // 2
        if upward != self.half.smooth:
            return [*nodes, (scale + upward, 0)]
        return nodes + [(k, 1) for k in (range(scale + 1, 0) if upward else range(scale))]

    def _expand(self, node: Node) -> _Panel:
        centre, radius = _centre_and_radius(node)
        if node[1] == 0 and not self.half.smooth:
            return _Panel(node, _spread(self._beyond(2 * radius)))
        for doublings in range(_DOUBLINGS + 1):
            f = self._integrand(self.bits << doublings)
            size = f.size(centre, radius)
            if (accuracy := size.rel_accuracy_bits()) >= self.bits - _GUARD_BITS:
                break
        self._work += 1 << doublings
        lost = f.bits - min(max(accuracy, 0), f.bits)
        with working_precision(_BOUND_BITS + 2 * node[1].bit_length() + lost):
            most = size.abs_upper() * (1 << self._slack)
            height = f.height(centre, _padded(radius) * _DISC, most) if size.is_finite() else None
            if height is not None:
                self._work += 4 << doublings
                # By Cauchy's estimate the k-th term is at most height / _DISC^k on the panel.
                error = _spread(height * radius * 4 / arb(_DISC) ** self._terms)
                with working_precision(self.bits):
                    primitive = f.primitive(centre)
                    if (value := primitive(radius) - primitive(-radius)).is_finite():
                        return _Panel(node, value + error, primitive, error)
            values = (g(centre + arb(0, radius)) * 2 * radius for g in f.on_balls)
            return min(
                (_Panel(node, x if x.is_finite() else _spread(x)) for x in values),
                key=lambda panel: panel.value.rad(),
            )


def _series_length(bits: int) -> int:
    return bits // 2 + 2  # each term gains the two bits of `_DISC`


def _centre_and_radius(node: Node) -> tuple[arb, arb]:
    scale, index = node
    return exact_ball((2 * index + 1, scale - 1)), exact_ball((1, scale - 1))


def _padded(radius: arb) -> arb:
    """A little more, since a point is placed in its panel by its midpoint."""
    return radius * (1 + 2.0**-12)


def _spread(bound: arb) -> arb:
    return arb(0, bound.abs_upper() if bound.is_finite() else arb.pos_inf())
