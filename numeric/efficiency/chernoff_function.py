"""Chernoff's function of a pair, s -> log int p^(1-s) q^s, and its infimum over [0, 1].

The function is convex, so a change of sign in its slope encloses the infimum.
"""

import functools
from fractions import Fraction
from typing import TypeAlias

from flint import arb, fmpq

from numeric.core.arithmetic import Balls, midpoint
from numeric.core.arithmetic.roots import Inverse
from numeric.efficiency.cumulant import Cumulant, cumulant
from numeric.families.base import Distribution
from numeric.families.shift import Shift
from numeric.model.model import Model
from numeric.model.supports import spills

HALF = Fraction(1, 2)
Minimum: TypeAlias = tuple[arb | fmpq | None, arb]


class ChernoffFunction:
    """The integral runs over the common support."""

    def __init__(self, ops: Balls, p: Distribution, q: Distribution, chi: Cumulant) -> None:
        self.ops, self.p, self.q, self.chi = ops, p, q, chi
        self.is_symmetric = p.is_swapped_with(q)

    def at(self, s: Fraction, length: int = 1) -> list[arb]:
        """So many Taylor coefficients: the value, the slope, half the curvature."""
        return self.chi.coefficients([1 - s, s], [-1, 1], length)

    @functools.cached_property
    def middle(self) -> arb:
        value = self.p.log_affinity(self.ops, self.q)
        return self.at(HALF)[0] if value is None else value

    @functools.cached_property
    def floor(self) -> arb:
        """A ball whose lower end is below the whole curve: from the tangent at 1/2."""
        return self.middle - (0 if self.is_symmetric else abs(self.at(HALF, 2)[1]) / 2)

    @functools.cached_property
    def minimum(self) -> Minimum:
        """Where the curve is least, or None if it is flat to the working precision; its value."""
        if self.is_symmetric:
            return fmpq(1, 2), self.middle
        # Where one support lies inside the other, the curve starts at 0 and falls.
        for end, laws in enumerate([(self.p, self.q), (self.q, self.p)]):
            if spills(*laws) and (found := self._at_end(end)):
                return found
        # The zero of the slope is enclosed by a change of sign between two midpoints.
        root = Inverse(self.ops, lambda s: self.at(midpoint(s), 2)[1], arb(0), arb(1))(arb(0))
        value, slope = self.at(midpoint(root), 2)
        return root, self.ops.widen(value, slope * root.rad())

    def _between(self, low: Fraction, high: Fraction) -> Minimum | None:
        """The minimum, if it is shown to lie between two points."""
        (value, falling), (_, rising) = self.at(low, 2), self.at(high, 2)
        if not ((low == 0 or falling < 0) and (high == 1 or rising > 0)):
            return None
        number = self.ops.number
        return number(low).union(number(high)), self.ops.widen(value, falling * number(high - low))

    def _at_end(self, end: int) -> Minimum | None:
        """The minimum, if it lies at s = 0 or s = 1, or cannot be told from there."""
        inward, central = 1 - 2 * end, self.at(HALF, 2)[1]
        if central * inward < 0 or self.at(end + Fraction(inward, 32), 2)[1] * inward < 0:
            return None
        value, slope = self.at(Fraction(end), 2)
        if slope * inward > 0:
            return fmpq(end), value
        if not (slope.is_finite() and slope.contains(0)):
            return None
        if central.contains(0):
            return None, self.middle.union(self.floor)
        near = Fraction(1, 1 << (self.ops.bits - 16))
        return self._between(*sorted((Fraction(end), end + inward * near)))


def curve(ops: Balls, p: Distribution, q: Distribution) -> ChernoffFunction | None:
    """Chernoff's function of the pair, or None if their supports are disjoint."""
    chi = cumulant(ops, (p, q), unit_sum=True)
    return None if chi is None else ChernoffFunction(ops, p, q, chi)


def pair_curves(
    ops: Balls, model: Model, pairs: list[tuple[int, int]]
) -> dict[tuple[int, int], ChernoffFunction]:
    """The curves of the pairs that have one. Equal shifts of one law share theirs."""
    shared: dict[object, ChernoffFunction | None] = {}
    curves = {}
    for pair in pairs:
        p, q = (model.hypotheses[i] for i in pair)
        key = (p.standard, b) if isinstance(p, Shift) and (b := p.separation(q)) else pair
        if key not in shared:
            shared[key] = curve(ops, p, q)
        if found := shared[key]:
            curves[pair] = found
    return curves
