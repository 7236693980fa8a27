"""The point that an orbit tends to, and bounds on how fast it gets there.

Distance from it is measured by the depth t = -log |y - limit|, and speed by the pace
phi(y) / (y - limit), the share of the distance that one step covers.
"""

import math
from dataclasses import dataclass
from fractions import Fraction

from flint import arb

from numeric.core import limits
from numeric.core.arithmetic import Balls, Series, ceiling, log2, to_fmpq, working_precision
from numeric.core.errors import Undecided, Unverified
from numeric.scalar.maps import Psi, SymmetricPair
from numeric.scalar.shape import keeps_sign
from numeric.scalar.stepping import Map


def behind(y: arb, side: int) -> Fraction:
    """A short fraction just above y, or for side -1 just below it."""
    unit = Fraction(2) ** int(max(log2(y) - 16, -1024))
    return side * (ceiling(side * y / to_fmpq(unit)) + 1) * unit


@dataclass(frozen=True)
class OrbitLimit:
    """`side` is 1 if the orbit lies above the limit. `point` is None for a symmetric pair.

    For a user's map the point is a guess. It may be known to be `fixed`, and to be the `nearest`
    zero of phi. Every bound below checks what it needs, so a wrong guess costs time, not digits.
    """

    scalar: Map
    point: Fraction | arb | None = None
    side: int = 1
    fixed: bool = True
    nearest: bool = False

    def value(self, ops: Balls) -> arb:
        if isinstance(self.scalar, SymmetricPair):
            floor = self.scalar.limit(ops)
            return arb(0) if floor is None else floor
        assert self.point is not None
        return ops.number(self.point) if isinstance(self.point, Fraction) else self.point

    @property
    def is_zero(self) -> bool:
        with working_precision(32) as ops:
            return bool(self.value(ops).is_zero())

    @property
    def is_rough_root(self) -> bool:
        """Whether the point is a zero of phi that is suspected, but that nothing confirms."""
        return not (self.fixed or isinstance(self.point, Fraction))

    @property
    def degree(self) -> int:
        """The d for which phi may be a power series in gap^(1/d), or 0 if there is none."""
        with working_precision(32) as ops:
            near = self.scalar.phi_near(Series(ops, 1), self.value(ops), self.side)
        return near[0] if near and self.fixed else 0

    def gap(self, ops: Balls, y: arb) -> arb:
        return self.side * (y - self.value(ops))

    def at(self, ops: Balls, depth: arb) -> arb:
        return self.value(ops) + self.side * (-depth).exp()

    def stretch(self, y: arb) -> tuple[Fraction, Fraction]:
        """Fractions between which a user's limit and y lie. A rational limit is one of them."""
        assert self.point is not None
        end = self.point if isinstance(self.point, Fraction) else behind(self.point, -self.side)
        return end, behind(y, self.side)

    def cancellation(self, depth: arb) -> int:
        """The bits that it takes to tell a point at this depth from the limit, and to step it."""
        return int(log2(1 + abs(depth))) if self.is_zero else int(2.2 * float(depth))

    def pace(self, depth: arb, accuracy: int = 24) -> arb:
        """The pace, to `accuracy` bits, or a ball that is not positive if that cannot be had."""
        bits = accuracy + 40 + max(self.cancellation(depth), 0)
        most = limits.WORKING_BITS if self.fixed or self.is_rough_root else 8 * bits
        while True:
            with working_precision(bits) as ops:
                try:
                    pace = self.side * self.scalar.phi(ops)(self.at(ops, depth)) * depth.exp()
                except Undecided:
                    pace = arb.nan()
            if pace.rel_accuracy_bits() > accuracy or bits > most:
                return pace
            bits *= 3

    def depth_after(self, start: arb, steps: arb, deepest: float) -> arb | None:
        """A depth at which `steps` steps at its pace would just about lead there from `start`.

        The result errs on the shallow side. None means that the pace never falls so low.
        """

        if start > deepest:
            return start

        def excess(depth: arb) -> float:
            pace = self.pace(depth)
            return log2((depth - start) / (pace * steps)) if pace > 0 else math.inf

        low, width = start, arb(1)
        while excess(high := min((start + width).mid(), arb(deepest + 1))) < 0:
            if high > deepest:
                return high
            user = isinstance(self.scalar, Psi)
            if user and width > 64 and not self.pace(high) * 1.001 < self.pace(low):
                return None
            low, width = high, width * 2
        for _ in range(200):
            middle = ((low + high) / 2).mid()
            if -2 < (size := excess(middle)) < 0:
                return middle
            low, high = (middle, high) if size < 0 else (low, middle)
            if high - start < 2**-16:  # the steps lead next to nowhere
                break
        return low

    def steps_bound(self, ops: Balls, y: arb, depth: arb, rigorous: bool) -> int:
        """A bound on the steps, or the time of the flow, from y down to this depth.

        Where psi is concave, the pace falls as the orbit goes on, so it is least at the far end.
        """
        if rigorous and isinstance(user := self.scalar, Psi):
            slope = user.slope(ops)
            # phi - (y - limit) phi' has one sign at the far end, and keeps it if psi is concave.
            if not (1 - slope(self.at(ops, depth)) > self.pace(depth) and slope(y) > 0):
                raise Unverified("the pace of psi cannot be shown to fall")
            if not keeps_sign(user, "phi''", self.stretch(y), 0, self.side):
                raise Unverified("psi cannot be shown to be concave along its orbit")
        start, least = -self.gap(ops, y).log(), self.pace(depth)
        steps = (depth - start) / (least if rigorous else least.min(self.pace(start.mid())))
        return ceiling(steps) + 1

    def ratio(self, ops: Balls, y: arb, rigorous: bool) -> arb | None:
        """A ball inside (-1, 1) that holds psi' as near the limit as y is, if there is one."""
        limit, slope = self.value(ops), self.scalar.slope(ops)
        try:
            if isinstance(self.scalar, SymmetricPair):
                ratio = slope(limit.union(y))
            elif rigorous:
                ratio = slope(limit + arb(0, (y - limit).abs_upper())) if self.fixed else arb.nan()
            else:
                ratio = slope(y).union(slope(limit + (y - limit) / 2**ops.bits))
        except Undecided:
            return None
        return ratio if abs(ratio) < 1 else None


def contracted(gap: arb, ratio: arb, steps: int) -> arb:
    """The signed gap after so many steps, each of which multiplies it by a number in `ratio`."""
    if ratio.contains(0):
        return arb(0, (gap * ratio.abs_upper() ** min(steps, 1 << 62)).abs_upper())
    sign = -1 if ratio < 0 and steps % 2 else 1
    ends = [(end.log() * steps).exp() for end in (ratio.abs_lower(), ratio.abs_upper())]
    return sign * gap * ends[0].union(ends[1])
