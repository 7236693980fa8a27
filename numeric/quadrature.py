"""Integrals of a formula, enclosed: over kinks, up to singular ends, and to infinity.

The interval is cut at the kinks, and each part in two. A half is mapped onto 0 < u <= 1 with its
outer end at 0, and is covered by dyadic Taylor panels, which are kept for later calls. What lies
beyond the last panel is bounded through the expansion at that end.

>>> from numeric.expression import parse_expression
>>> with working_precision(64) as balls:
...     integral(balls, parse_expression("exp(-x)/sqrt(x)", "x"), Fraction(0), None).str(9, False)
'1.77245385'
"""

import heapq
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import lru_cache
from typing import TypeAlias

from flint import acb, arb, arb_poly

from numeric.arithmetic import (
    Arithmetic,
    Balls,
    Formula,
    Function,
    Multiprecision,
    Number,
    Pointwise,
    Series,
    working_precision,
)
from numeric.errors import InputError
from numeric.forms.cell import Bound, over_cells
from numeric.forms.discs import Discs
from numeric.forms.form import Form, X
from numeric.forms.halves import Half, halves
from numeric.value import dyadic, exact_ball

PANELS = 20_000  # LIMIT: for one integral

_GUARD_BITS = 24
_BOUND_BITS = 64
_DISC = 4  # radii of a panel, within which its integrand must be analytic

Node: TypeAlias = tuple[int, int]  # (j, i) is the interval from i / 2^j to (i + 1) / 2^j


def integral(ops: Pointwise, formula: Formula, low: Bound, high: Bound) -> Number:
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


def from_ball(ops: Arithmetic, x: Number) -> Number:
    return ops.mp.mpf(dyadic(x.mid())) if isinstance(ops, Multiprecision) else x


class Integral:
    """Integrals up to a point and from it. Each keeps its relative accuracy when it is small."""

    def __init__(self, parts: Iterable[Half], bits: int) -> None:
        self.bits = bits + bits // 8 + _GUARD_BITS  # an integrand varies by that much on a panel
        with working_precision(self.bits) as balls:
            self._parts = [_Panels(half, balls) for half in parts]
            self._masses = [part.mass([(0, 0)]) for part in self._parts]
            self.total: Number = sum(self._masses)

    def side(self, x: Number, direction: int) -> Number:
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
                    distance = part.half.distance(balls, x)
                    with working_precision(self.bits):
                        return total + part.partial(distance, part.half.side == direction)
                total += mass
        return total


@dataclass(frozen=True)
class _Panel:
    """`value` encloses the integral. With a `primitive`, halving the panel would gain nothing."""

    node: Node
    value: Number
    primitive: Callable[[Number], Number] | None = None  # from the centre; it errs by `error`
    error: Number = 0

    def __lt__(self, other: "_Panel") -> bool:
        return bool(self.value.rad() > other.value.rad())  # the widest leaves a heap first


class _Panels:
    def __init__(self, half: Half, balls: Balls) -> None:
        self.half, self.bits = half, balls.bits
        self._slack = balls.bits // 4  # bits by which the bound on a disc may exceed the integrand
        self._series = Series(balls, (balls.bits + self._slack) // 2 + 2)
        self._on_discs = half.integrand(Discs(balls))
        self._on_balls, self._on_series = half.integrand(balls), half.integrand(self._series)
        self._beyond: Function = half.beyond(balls)
        self._to_u: Function = half.to_u(balls)
        self._panels: dict[Node, _Panel] = {}
        self._outside: dict[tuple[Node, bool], Number] = {}

    def partial(self, distance: Number, outward: bool) -> Number:
        """The integral from the point at `distance` to the outer end, or to the inner one."""
        u = self._to_u(distance)
        mantissa, exponent = dyadic(u.mid().min(arb(1)))
        depth = first = max(1, 1 - exponent - mantissa.bit_length())
        while True:
            shift = exponent + depth
            index = mantissa << shift if shift >= 0 else mantissa >> -shift
            panel = self._panel((depth, min(index, (1 << depth) - 1) if first == 1 else index))
            if panel.primitive is not None or depth > first + 2 * self.bits:
                break
            depth += 1
        key = panel.node, outward
        if key not in self._outside:
            nodes = _siblings(panel.node, outward)
            self._outside[key] = self.mass(nodes, panel.value.abs_lower() / (1 << self.bits))
        centre, radius = _centre_and_radius(panel.node)
        if panel.primitive is None or not abs(u - centre) < _padded(radius):
            whole = self._on_balls(u.union(centre + arb(0, radius)))
            return self._outside[key] + arb(0, whole.abs_upper() * 4 * (radius + u.rad()))
        edge = -radius if outward else radius
        inside = panel.primitive(u - centre) - panel.primitive(edge)
        return self._outside[key] + (inside if outward else -inside) + panel.error

    def mass(self, nodes: list[Node], size: Number = 0) -> Number:
        """The integral over some nodes. The widest panel is halved until it is negligible."""
        heap: list[_Panel] = []
        total, size = arb(0), arb(size)
        deepest = max(nodes, default=(0, 0))[0] + 2 * self.bits + 2_000
        for _ in range(PANELS):
            for panel in map(self._panel, nodes):
                size = size.max(panel.value.abs_lower())
                if panel.primitive is not None:
                    total += panel.value
                else:
                    heapq.heappush(heap, panel)
            if not heap or heap[0].value.rad() * (1 << self.bits) < size:
                return sum((panel.value for panel in heap), total)
            depth, index = heapq.heappop(heap).node
            if depth > deepest:
                break
            nodes = [(depth + 1, 2 * index), (depth + 1, 2 * index + 1)]
        raise InputError("an integral does not settle: it may have a pole, or oscillate too much")

    def _panel(self, node: Node) -> _Panel:
        if node not in self._panels:
            self._panels[node] = self._expand(node)
        return self._panels[node]

    def _expand(self, node: Node) -> _Panel:
        centre, radius = _centre_and_radius(node)
        if node[1] == 0 and not self.half.smooth:
            return _Panel(node, _spread(self._beyond(2 * radius)))
        with working_precision(_BOUND_BITS + 2 * node[1].bit_length()):
            crude = self._on_balls(centre + arb(0, radius)) * 2 * radius
            rough = _Panel(node, crude if crude.is_finite() else _spread(crude))
            reach = arb(0, _padded(radius) * _DISC)
            height = self._on_discs(acb(centre + reach, reach)).abs_upper()
            size = sum(abs(self._on_balls(centre + k * radius / 3)) for k in (0, 1))
            if not height <= size.abs_upper() * (1 << self._slack) or not size.is_finite():
                return rough
        # By Cauchy's estimate the k-th term is at most height / _DISC^k on the panel.
        error = _spread(height * radius * 4 / arb(_DISC) ** self._series.length)
        primitive = arb_poly(self._series.taylor(self._on_series, centre)).integral()
        value = primitive(radius) - primitive(-radius)
        return _Panel(node, value + error, primitive, error) if value.is_finite() else rough


def _centre_and_radius(node: Node) -> tuple[Number, Number]:
    depth, index = node
    return exact_ball((2 * index + 1, -depth - 1)), exact_ball((1, -depth - 1))


def _padded(radius: Number) -> Number:
    """A little more, since a point is placed in its panel by its midpoint."""
    return radius * (1 + 2.0**-12)


def _spread(bound: Number) -> Number:
    return arb(0, bound.abs_upper() if bound.is_finite() else arb.pos_inf())


def _siblings(node: Node, outward: bool) -> list[Node]:
    """Nodes that cover everything below the node, or everything above it."""
    depth, index = node
    nodes = []
    while depth and (index or not outward):
        if index % 2 == outward:
            nodes.append((depth, index ^ 1))
        depth, index = depth - 1, index // 2
    return nodes
