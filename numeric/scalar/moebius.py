"""Maps such as y / (1 + y), whose orbit is p + 1 / (a + c n): a short fraction at every n.

A target can equal such a y_n exactly, which no enclosure can decide.
"""

from collections.abc import Callable
from itertools import islice

from flint import fmpq

from numeric.calculus.expression import Node
from numeric.core.arithmetic import Rationals
from numeric.core.errors import NotRational
from numeric.scalar.maps import Psi
from numeric.scalar.stepping import Map, exact_orbit

_LARGEST_DEGREE = 64


def harmonic_orbit(scalar: Map) -> Callable[[int], fmpq] | None:
    """n -> y_n as a fraction, if psi is a Möbius map with a double fixed point."""
    if not isinstance(scalar, Psi) or (degree := _degree(scalar.expression.tree)) > _LARGEST_DEGREE:
        return None
    try:
        ys = list(islice(exact_orbit(scalar, Rationals()), degree + 4))
        first, second, third = ys[:3]
        # 1 / (y_n - p) is an arithmetic progression for this p alone.
        p = (second * (first + third) - 2 * first * third) / (2 * second - first - third)
        start = 1 / (first - p)
        stride = 1 / (second - p) - start

        def at(n: int) -> fmpq:
            return p + 1 / (start + (n - 1) * stride)

        # A rational function that agrees with a Möbius map at degree + 2 points is that map.
        return at if ys == [at(n) for n in range(1, degree + 5)] else None
    except (NotRational, ValueError, ZeroDivisionError):
        return None


def _degree(node: Node) -> int:
    """A bound on the degree of a rational function; above the largest if it is none."""
    if node.head in ("number", "variable"):
        return int(node.head == "variable")
    if node.head in ("+", "-", "*", "/"):
        return sum(map(_degree, node.arguments))
    if node.head == "^":
        base, exponent = node.arguments
        if exponent.head == "number" and exponent.value.denominator == 1:
            return _degree(base) * abs(exponent.value.numerator)
    return _LARGEST_DEGREE + 1
