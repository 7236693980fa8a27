"""The point that an orbit tends to, and bounds on how fast it gets there.

Distance from it is measured by the depth t = -log |y - limit|, and speed by the pace
phi(y) / (y - limit), the share of the distance that one step covers.
"""

import math
from dataclasses import dataclass
from fractions import Fraction

from flint import arb

from numeric.core import limits
from numeric.core.arithmetic import Balls, Number, Series, working_precision
from numeric.core.errors import Undecided, Unverified
from numeric.core.value import dyadic
from numeric.scalar.maps import Psi, SymmetricPair
from numeric.scalar.stepping import Map

_CONCAVITY_PIECES = 400_000


def log2(x: Number) -> float:
    """The rough size of a ball, which may be far outside the range of doubles."""
    x = arb(x).abs_upper()
    if not x.is_finite():
        return math.inf
    mantissa, exponent = dyadic(x)
    return math.log2(mantissa) + max(min(exponent, 1 << 900), -1 << 900) if mantissa else -math.inf


@dataclass(frozen=True)
class Limit:
    """`side` is 1 if the orbit lies above the limit. `point` is None for a symmetric pair.

    For a user's map the point is a guess, and `fixed` says whether it is known to be a fixed
    point. Every bound below checks what it needs, so a wrong guess costs time, not digits.
    """

    scalar: Map
    point: Fraction | Number | None = None
    side: int = 1
    fixed: bool = True

    def value(self, ops: Balls) -> Number:
        if isinstance(self.scalar, SymmetricPair):
            floor = self.scalar.limit(ops)
            return arb(0) if floor is None else floor
        return ops.number(self.point) if isinstance(self.point, Fraction) else self.point

    @property
    def is_zero(self) -> bool:
        with working_precision(32) as ops:
            return bool(self.value(ops).is_zero())

    @property
    def is_rough_root(self) -> bool:
        """Whether the point is a zero of phi that Newton's method found but nothing confirms."""
        return not (self.fixed or isinstance(self.point, Fraction))

    @property
    def degree(self) -> int:
        """The d for which phi may be a power series in gap^(1/d), or 0 if there is none."""
        with working_precision(32) as ops:
            near = self.scalar.phi_near(Series(ops, 1), self.value(ops), self.side)
        return near[0] if near and self.fixed else 0

    def gap(self, ops: Balls, y: Number) -> Number:
        return self.side * (y - self.value(ops))

    def at(self, ops: Balls, depth: Number) -> Number:
        return self.value(ops) + self.side * (-depth).exp()

    def cancellation(self, depth: Number) -> int:
        """The bits that it takes to tell a point at this depth from the limit, and to step it."""
        return int(log2(1 + abs(depth))) if self.is_zero else int(2.2 * float(depth))

    def pace(self, depth: Number, accuracy: int = 24) -> Number:
        """The pace, to `accuracy` bits, or a ball that is not positive if that cannot be had."""
        bits = accuracy + 40 + max(self.cancellation(depth), 0)
        while True:
            with working_precision(bits) as ops:
                try:
                    pace = self.side * self.scalar.phi(ops)(self.at(ops, depth)) * depth.exp()
                except Undecided:
                    pace = arb.nan()
            if pace.rel_accuracy_bits() > accuracy or bits > limits.WORKING_BITS:
                return pace
            bits *= 3

    def depth_after(self, start: Number, steps: Number, deepest: float) -> Number | None:
        """A depth at which `steps` steps at its pace would just about lead there from `start`.

        The result errs on the shallow side. None means that the pace never falls so low.
        """

        if start > deepest:
            return start

        def excess(depth: Number) -> float:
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
        return low

    def steps_bound(self, ops: Balls, y: Number, depth: Number, rigorous: bool) -> int:
        """A bound on the steps, or the time of the flow, from y down to this depth.

        Where psi is concave, the pace falls as the orbit goes on, so it is least at the far end.
        """
        if rigorous and isinstance(self.scalar, Psi):
            self._require_falling_pace(ops, y, depth)
        steps = (depth + self.gap(ops, y).log()) / self.pace(depth)
        return int(steps.upper().ceil().mid().fmpz()) + 1

    def _require_falling_pace(self, ops: Balls, y: Number, depth: Number) -> None:
        far = self.at(ops, depth)
        slope = self.scalar.slope(ops)
        # phi - (y - limit) phi' has one sign at the far end, and keeps it if psi is concave.
        if not (1 - slope(far) > self.pace(depth) and slope(y) > 0):
            raise Unverified("the pace of psi cannot be shown to fall")
        with working_precision(64 + self.cancellation(depth)) as rough:
            series = Series(rough, 3)
            psi, origin = self.scalar.psi(series), self.value(rough)
            near, end = self.gap(rough, y).upper(), (-depth).exp().lower()
            reach = arb(1)  # the logarithm of the ratio of a piece's ends
            for _ in range(_CONCAVITY_PIECES):
                inner = (near * (-reach).exp()).mid().max(end).lower()
                if self.side * series.taylor(psi, origin + self.side * near.union(inner))[2] <= 0:
                    if inner <= end:
                        return
                    near, reach = inner, reach * 1.25
                elif (reach := reach / 2) < 1e-4:
                    break
        raise Unverified("psi cannot be shown to be concave along its orbit")

    def ratio(self, ops: Balls, y: Number, rigorous: bool) -> Number | None:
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


def contracted(gap: Number, ratio: Number, steps: int) -> Number:
    """The signed gap after so many steps, each of which multiplies it by a number in `ratio`."""
    if ratio.contains(0):
        return arb(0, (gap * ratio.abs_upper() ** min(steps, 1 << 62)).abs_upper())
    sign = -1 if ratio < 0 and steps % 2 else 1
    ends = [(end.log() * steps).exp() for end in (ratio.abs_lower(), ratio.abs_upper())]
    return sign * gap * ends[0].union(ends[1])
