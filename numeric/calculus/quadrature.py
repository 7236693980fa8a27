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
import math
from collections.abc import Callable, Iterable
from dataclasses import dataclass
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
        total = arb(0)
        # With these bits an exact x is told from every fraction that it does not equal.
        with working_precision(2 * self.bits + x.bits()) as balls:
            for part, mass in zip(self._parts, self._masses, strict=True):
                far, near = part.half.ends[::-direction]
                if far is not None and direction * (x - balls.number(far)) >= 0:
                    continue
                if near is None or direction * (x - balls.number(near)) > 0:
                    w = part.half.coordinate(balls, x)
                    with working_precision(self.bits):
                        outward, rest = part.half.side == direction, _spread(part.beyond(w.lower()))
                        known = total if outward else total + mass
                        # A light tail needs no digits of its own beside a heavy one.
                        negligible = rest.rad() * (1 << self.bits) < known.abs_lower()
                        total = known + rest if negligible else total + part.partial(w, outward)
                else:
                    total += mass
        return total


@dataclass(frozen=True)
class _Panel:
    """What is known of a node before its series is summed."""

    node: Node
    value: arb  # encloses the integral, roughly
    size: arb  # about the integral of the magnitude
    height: arb  # bounds the integrand on the disc; it is finite only if that is analytic
    bits: int  # that the integrand needs, if it cancels

    def __lt__(self, other: "_Panel") -> bool:
        return self.value.rad() > other.value.rad()  # the widest leaves a heap first


class _Sum(NamedTuple):
    value: arb
    primitive: Function[arb]  # from the centre of the panel; it errs by `error`
    error: arb


class _Panels:
    def __init__(self, half: Half, balls: Balls) -> None:
        self.half, self.bits = half, balls.bits
        self.beyond = half.beyond(balls)
        self._on_balls = _at_each_precision(lambda ops: half.integrands(Intervals(ops.bits)))
        self._on_discs = _at_each_precision(lambda ops: half.integrands(Discs(ops)))
        self._on_series = _at_each_precision(lambda ops, n: half.in_w.function(Series(ops, n)))
        self._panel, self._primitive, self._work = cache(self._survey), cache(self._expand), 0
        self._local = cache(lambda node: self._summed(p := self._panel(node), p.size))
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
            if (found := self._local(panel.node)) is not None:
                break
        upward = outward != smooth
        if (key := (panel.node, upward)) not in self._outside:
            nodes = self._beside(panel.node, upward)
            self._outside[key] = self.mass(nodes, panel.size.abs_lower() / (1 << self.bits))
        centre, radius = _centre_and_radius(panel.node)
        if found is None or not abs(w - centre) < _padded(radius):
            whole = self._on_balls(self.bits)[0](w.union(centre + arb(0, radius)))
            return self._outside[key] + _spread(whole * 4 * (radius + w.rad()))
        inside = found.primitive(w - centre) - found.primitive(radius if upward else -radius)
        return self._outside[key] + (-inside if upward else inside) + found.error

    def mass(self, nodes: list[Node], least: arb | int = 0) -> arb:
        """The integral over some nodes. The widest panel is summed or halved, until negligible."""
        heap = list(map(self._panel, nodes))
        heapq.heapify(heap)
        total, size = arb(0), arb(least)
        deepest = max((abs(scale) for scale, _ in nodes), default=0) + 2 * self.bits + 4_000
        allowed = self._work + limits.QUADRATURE_WORK * self.bits
        while self._work < allowed:
            if not heap or heap[0].value.rad() * (1 << self.bits) <= size:
                return sum((panel.value for panel in heap), total)
            panel = heapq.heappop(heap)
            scale, index = panel.node
            if (found := self._summed(panel, size.max(panel.size))) is not None:
                total += found.value
                size = size.max(found.value.abs_lower())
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

    def _survey(self, node: Node) -> _Panel:
        centre, radius = _centre_and_radius(node)
        if node[1] == 0 and not self.half.smooth:
            return _Panel(node, _spread(self.beyond(2 * radius)), arb(0), arb.nan(), self.bits)
        for bits in (self.bits << k for k in range(_DOUBLINGS + 1)):
            with working_precision(bits):
                f = self._on_balls(bits)[0]
                size = abs(f(centre)) + abs(f(centre + radius / 3))  # one point may be a zero
            if (accuracy := size.rel_accuracy_bits()) >= self.bits - _GUARD_BITS:
                break
        self._work += bits // self.bits
        lost = bits - min(max(accuracy, 0), bits)
        with working_precision(_BOUND_BITS + 2 * node[1].bit_length() + lost):
            reach = arb(0, _padded(radius) * _DISC)
            heights = (f(acb(centre + reach, reach)) for f in self._on_discs(bits))
            values = (f(centre + arb(0, radius)) * 2 * radius for f in self._on_balls(bits))
            value = min((x if x.is_finite() else _spread(x) for x in values), key=arb.rad)
            height = min(_spread(abs(z)).rad() for z in heights)
            return _Panel(node, value, (size * radius).abs_lower(), height, bits)

    def _summed(self, panel: _Panel, size: arb) -> _Sum | None:
        """The series, with terms enough for the digits of `size`, unless that takes too many."""
        excess = 0 if panel.height.is_zero() else log2(panel.height / size) + panel.node[0]
        if not excess < self.bits / 4:
            return None
        return self._primitive(panel.node, _series_length(self.bits + max(excess, -self.bits)))

    def _expand(self, node: Node, length: int) -> _Sum | None:
        panel, (centre, radius) = self._panel(node), _centre_and_radius(node)
        self._work += 4 * panel.bits // self.bits
        # By Cauchy's estimate the k-th term is at most height / _DISC^k on the panel.
        error = _spread(panel.height * radius * 4 / arb(_DISC) ** length)
        with working_precision(panel.bits) as balls:
            terms = Series(balls, length).taylor(self._on_series(panel.bits, length), centre)
            primitive = arb_poly(terms).integral()
        value = primitive(radius) - primitive(-radius)
        return _Sum(value + error, primitive, error) if value.is_finite() else None


def _at_each_precision(make: Callable[..., T]) -> Callable[..., T]:
    """A function of the bits, since constants are prepared at one precision."""

    @cache
    def made(bits: int, *others: int) -> T:
        with working_precision(bits) as balls:
            return make(balls, *others)

    return made


def _series_length(bits: float) -> int:
    """Each term gains the two bits of `_DISC`. Few lengths are used, so that sums are reused."""
    return 8 * math.ceil((bits + 4) / 16)


def _centre_and_radius(node: Node) -> tuple[arb, arb]:
    scale, index = node
    return exact_ball((2 * index + 1, scale - 1)), exact_ball((1, scale - 1))


def _padded(radius: arb) -> arb:
    """A little more, since a point is placed in its panel by its midpoint."""
    return radius * (1 + 2.0**-12)


def _spread(bound: arb) -> arb:
    return arb(0, bound.abs_upper() if bound.is_finite() else arb.pos_inf())
