"""Many steps at once, at a cost that does not grow with their number.

The argument is in docs/internals/scalar.md.
"""

import math
from contextlib import AbstractContextManager
from typing import TypeAlias

from flint import arb

from numeric.core import limits
from numeric.core.arithmetic import Balls, ceiling, log2, working_precision
from numeric.core.errors import InputError, Undecided, Unverified
from numeric.core.progress import paced
from numeric.scalar.charts import Chart, DepthChart, LevelChart, PlainChart
from numeric.scalar.limit import OrbitLimit
from numeric.scalar.maps import SymmetricPair
from numeric.scalar.panel import Panel, build_panel

Time: TypeAlias = arb | int  # a whole number of steps, or any time for the flow
_DEEP = 300  # a depth; see `_by_power_law`


class ScalarJump:
    """Carries points of the orbit, or of the flow y' = -phi(y), towards `limit`.

    Results have about `bits` bits: relative to the gap to the limit if `of_gap`, else to y.
    Each method returns what it achieved, which is less than was asked where no panel fits.
    """

    def __init__(
        self, limit: OrbitLimit, bits: int, *, flow: bool, rigorous: bool, of_gap: bool = False
    ) -> None:
        self.limit, self.bits, self.flow, self.rigorous = limit, bits, flow, rigorous
        self.of_gap = of_gap or limit.is_zero
        self._is_pair = isinstance(limit.scalar, SymmetricPair)
        self.working_bits = 0
        self._charts: list[Chart] = []
        self._panel: Panel | None = None

    def advance(self, y: arb, steps: Time) -> tuple[arb, Time]:
        """The point so many steps after y, and the steps done. The flow takes any real time."""
        if self._panel and (found := self._within(self._panel, y, arb(steps))) is not None:
            return found, steps
        with self._precision(y) as ops:
            start = self._depth(ops, y)
            # Past `deepest`, y and its limit share all the digits. The orbit of a pair is known to
            # stay there; of a user's irrational root, not enough is known to go further.
            deepest = math.inf
            if not self.of_gap and (self._is_pair or self.limit.is_rough_root):
                deepest = 0.7 * (self.bits - log2(self.limit.value(ops)))
            depth = self.limit.depth_after(start, arb(steps), deepest)
        if depth is not None and depth > deepest:
            if self.rigorous and not self._is_pair:
                raise Unverified("the limit of psi is not a simple or rational fixed point")
            with self._precision(y, depth) as ops:
                if self.limit.steps_bound(ops, y, depth, self.rigorous) <= steps:
                    return self.limit.value(ops).union(self.limit.at(ops, depth)), steps
        if depth is not None and (found := self._by_power_law(y, depth, steps)) is not None:
            return found, steps
        after, done = self._travel(y, start if depth is None else depth, steps, None)
        assert after is not None
        return after, done

    def _by_power_law(self, y: arb, depth: arb, steps: Time) -> arb | None:
        """An estimate very deep inside a limit above 0, where panels would need huge precision.

        If the pace is proportional to gap^k there, the steps that lead to it are 1 / (k pace).
        """
        if self.limit.is_zero or depth < _DEEP or not self._is_pair or self.limit.degree:
            return None
        with self._precision(y, depth) as ops:
            pace, further, before = (
                self.limit.pace(depth + shift, self.bits + 16) for shift in (0, 1, -_DEEP // 2)
            )
            power = (pace / further).log()
            if log2((before / pace).log() / (_DEEP // 2) - power) > -self.bits:
                return None
            if self.rigorous:
                raise Unverified("the gap to the limit is too small to certify")
            return self.limit.at(ops, depth + (power * pace * steps).log() / power)

    def time_to(self, y: arb, target: arb) -> tuple[arb | None, Time]:
        """None and the time at which the orbit passes `target`, or else as `advance`."""
        with self._precision(y) as ops:
            depth = self._depth(ops, target)
        return self._travel(y, depth, None, target)

    def _depth(self, ops: Balls, y: arb) -> arb:
        gap = self.limit.gap(ops, y)
        if not gap > 0:
            raise Undecided("the orbit cannot be told from its limit")
        return -gap.mid().log().mid()

    def _precision(self, y: arb, depth: arb | None = None) -> AbstractContextManager[Balls]:
        """A context with the bits that points need, down to `depth`."""
        needed = max(self.bits + 64, y.mid().bits())
        if depth is not None:
            needed = self.bits + 96 + max(self.limit.cancellation(depth), 0)
            if not (self._is_pair and self.limit.is_zero):
                needed += self.bits - int(max(min(log2(self.limit.pace(depth)), 0), -1e6))
            if needed > limits.WORKING_BITS:
                raise InputError("the orbit is too close to its limit there to be followed")
            if needed > self.working_bits:
                self.working_bits, self._charts = needed, []
        return working_precision(max(self.working_bits, needed))

    def _travel(
        self, y: arb, depth: arb, steps: Time | None, target: arb | None
    ) -> tuple[arb | None, Time]:
        with self._precision(y, depth) as ops:
            start, pace = self._depth(ops, y), self.limit.pace(depth)
            if not pace > 0:
                return y, 0
            # An error of one step at the end moves the gap by the share `pace`.
            budget = 1 / (pace.mid() * 2**self.bits)
            if not self.of_gap:
                budget *= (abs(self.limit.at(ops, depth)) * depth.exp()).min(2 ** (self.bits - 16))
            horizon = (1 + depth - start) / pace + (0 if steps is None else steps)
            # The time gone by is `done` and up to `doubt` more.
            y, doubt = self._skip(ops, y, start, budget.min((steps or horizon) / arb(1 << 12)))
            done: Time = 0
            for _ in paced(None, force=False):
                panel = self._next_panel(ops, y, horizon, budget)
                now = None if panel is None else panel.time(y)
                if panel is None or now is None:
                    break
                gone = arb(done).union(arb(done + doubt))
                reach = ((panel.end - now) / (1 + panel.defect)).lower()
                if steps is not None:
                    if (found := self._within(panel, y, steps - gone)) is not None:
                        return found, steps
                    reach = reach.min(steps - gone).lower()
                elif target is not None and (then := panel.time(target)) is not None:
                    if then < panel.end:
                        return None, gone + (then - now) / (1 + panel.defect)
                    reach = reach.min((then - now) / 2).lower()
                reach = (reach * 0.9999).lower()
                count = reach if self.flow else -ceiling(-reach)
                if not count > 0 or (after := self._within(panel, y, arb(count))) is None:
                    break
                y, done = after, done + count
            if doubt:
                raise Unverified("psi cannot be enclosed tightly along its orbit")
            return y, done

    def _skip(self, ops: Balls, y: arb, start: arb, budget: arb) -> tuple[arb, int]:
        """Pass over the early part of the orbit, if all its steps together fit in the budget."""
        depth = self.limit.depth_after(start, budget / 4, math.inf) if budget > 1 << 32 else None
        if depth is None or not 0 < self.limit.pace(depth) < 2**-24:
            return y, 0
        if not self.limit.side * (y - (edge := self.limit.at(ops, depth))) > 0:
            return y, 0
        try:
            doubt = self.limit.steps_bound(ops, y, depth, self.rigorous)
        except Unverified:
            if depth - start > _DEEP / 3:
                raise
            return y, 0  # panels can cover so short a way
        # psi increases, so the first point past the edge lies no further than psi(edge).
        return edge if self.flow else edge.union(self.limit.scalar.psi(ops)(edge)), doubt

    def _next_panel(self, ops: Balls, y: arb, steps: arb, budget: arb) -> Panel | None:
        if not self._charts:
            outer = LevelChart if self._is_pair else PlainChart
            kinds = DepthChart, outer
            self._charts = [kind(self.limit, ops, self.flow, self.rigorous) for kind in kinds]
        inner = self._charts[0]
        if isinstance(inner, DepthChart) and len(self._charts) > 1 and inner.covers(y):
            del self._charts[1:]
        chart = self._charts[-1]
        if self.flow:  # it creeps across a kink, where panels would shrink without end
            chart.least_share = arb(2) ** -(self.bits // 2 + 12)
        self._panel = build_panel(chart, y, steps, budget)
        if self._panel is None:
            chart.share = chart.share.max(16 * chart.least_share if self.flow else 2**-10)
        return self._panel

    def _within(self, panel: Panel, y: arb, steps: arb) -> arb | None:
        """The point `steps` after y, if the orbit is sure to stay in the panel so long."""
        with working_precision(self.working_bits):
            now = panel.time(y)
            if now is None or not (then := now + steps * (1 + panel.defect)) < panel.end:
                return None
            return panel.position(then)
