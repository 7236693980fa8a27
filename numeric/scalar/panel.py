"""A clock for one stretch of an orbit: a polynomial that each step raises by 1, within `defect`.

How the polynomial is found does not matter to the certificate; only `_defect` does.
"""

from dataclasses import dataclass, replace
from functools import cached_property

from flint import arb, arb_poly

from numeric.calculus import taylor
from numeric.calculus.taylor import norm
from numeric.core.arithmetic import Balls, log2, working_precision
from numeric.core.arithmetic.roots import Inverse
from numeric.core.errors import Undecided
from numeric.scalar.charts import Chart, ChartSpan

_ATTEMPTS = 12


@dataclass(frozen=True)
class Panel:
    chart: Chart
    span: ChartSpan
    clock: arb_poly  # increasing on [-1, 1]
    rate: arb_poly  # its derivative
    defect: arb  # a ball around 0
    end: arb  # the clock at the last s from which a step stays inside

    def time(self, y: arb) -> arb | None:
        """The clock at y, or None if y is not inside."""
        s = (self.chart.enter(y) - self.span.centre) / self.span.h
        if not abs(s) <= 1:
            return None
        low, high = s.lower(), s.upper()
        with working_precision(self.span.working_bits):
            return self.clock(low).union(self.clock(high))

    def position(self, time: arb) -> arb:
        """The y at which the clock shows `time`, which must be below `end`."""
        with working_precision(self.span.working_bits):
            s = self._inverse(time)
        return self.chart.leave(self.span.centre + self.span.h * s)

    @cached_property
    def _inverse(self) -> Inverse[arb]:
        return Inverse(Balls(self.span.bits + 48), self.clock, arb(-1), arb(1))


def build_panel(chart: Chart, y: arb, steps: arb, budget: arb) -> Panel | None:
    """A panel that starts at y and errs by about `budget` steps at most, in at most `steps` steps.

    None means that the map is too fast or too rough here for one.
    """
    x = chart.enter(y)
    start, room = x.lower(), chart.room(x.mid())
    if not room > 0:
        return None
    for _ in range(_ATTEMPTS):
        h = (chart.share * room).mid()
        if not (h > 4 * x.rad() and chart.share > chart.least_share):
            break
        span = _span(chart, start, h, steps, budget)
        try:
            model = chart.model(span)
        except Undecided:
            model = arb_poly([arb.nan()])
        with working_precision(span.working_bits):
            stride = model * (1 / h)
            size = norm(stride)
            if not (size.is_finite() and stride[0] > 0):
                chart.share /= 4
                continue
            rate = taylor.reciprocal(stride, span.length)
            first = norm(rate * stride - 1)
            growth = _growth(span, stride, first, chart.flow)
            chart.share = (chart.share * growth).min(0.3).mid()
            if log2(first) > -span.bits - 4 or growth < 0.6:
                continue
            if chart.flow:
                defect, size = first, arb(0)
            elif size * span.length > 1:
                if growth > 1.2 and chart.share < 0.3:
                    continue
                return None
            else:
                rate = _improve(rate, stride, span)
                defect = _defect(taylor.midpoints(rate.integral()), stride, span)
            clock = taylor.midpoints(rate.integral())
            rate = clock.derivative()
            slip = norm(rate * stride - 1)
            if log2(defect) < -span.bits + 4 and slip < 0.5 and stride(arb(0)) > 0:
                end = clock((1 - size).lower()).lower()
                return Panel(chart, span, clock, rate, arb(0, slip if chart.flow else defect), end)
        chart.share /= 2
    return None


def _span(chart: Chart, start: arb, h: arb, steps: arb, budget: arb) -> ChartSpan:
    """The accuracy is set by the number of steps that the panel will carry."""
    limit, ops = chart.limit, chart.ops
    near, far = (-limit.gap(ops, chart.leave(x)).log().mid() for x in (start, start + 2 * h))
    carried = min(log2((far - near) / limit.pace(far)), log2(arb(steps)))
    bits = max(int(carried - log2(budget)) + 8, 20)
    return ChartSpan((start + h * 0.999).mid(), h, bits * 2 // 5 + 24, bits)


def _growth(span: ChartSpan, stride: arb_poly, error: arb, flow: bool) -> float:
    """The factor by which to change the width, so that the truncation is just small enough."""
    growth = 0.95 * 2 ** max(min((-span.bits - 12 - log2(error)) / span.length, 1), -3)
    variation = abs(stride[1] / stride[0])
    if flow or not variation > 0.1:
        return float(growth)
    # Correction k goes as the kth power of the stride, and must be resolved too.
    return float(min(growth, max(-0.2 * log2(variation * norm(stride)), 0.5) / float(variation)))


def _increase(clock: arb_poly, stride: arb_poly, span: ChartSpan, bits: float) -> arb_poly:
    """A model of clock(s + stride) - clock(s), by Taylor's formula, where s + stride <= 1."""
    size = norm(stride)
    terms, remainder = taylor.increase(clock, size, arb(2) ** -bits / size)
    total = taylor.horner([arb(0), *terms], stride, span.length, bits + 16)
    return taylor.with_error(total, remainder * size)


def _defect(clock: arb_poly, stride: arb_poly, span: ChartSpan) -> arb:
    return norm(_increase(clock, stride, span, span.bits + 4) - 1)


def _improve(rate: arb_poly, stride: arb_poly, span: ChartSpan) -> arb_poly:
    """Newton's method for the clock: each round squares the defect e.

    In the clock's own time a step is a shift by 1, so Euler and Maclaurin's formula sums e:
    the rate is to be multiplied by 1 - (e - e'/2 + e''/12 - ...).
    """
    stride = taylor.midpoints(stride)
    known = -log2(norm(rate.derivative() * stride * stride))
    while known < span.bits + 2:
        goal = min(2 * known + 8, span.bits + 8)
        length = min(span.length, int(span.length * goal / span.bits) + 24)
        error = taylor.midpoints(
            _increase(rate.integral(), stride, replace(span, length=length), goal) - 1
        )
        found = -log2(norm(error))
        if not found > known / 1.9:
            break
        # Only the bits by which the error exceeds the goal are needed of it.
        with working_precision(max(int(1.5 * (goal - found)), 0) + 96):
            speed, total = taylor.reciprocal(rate, length), error * 1
            for k in range(1, span.bits):
                error = (error.derivative() * speed).truncate(length)
                if k == 1 or k % 2 == 0:
                    term = error * (arb.bernoulli(k) / arb.fac_ui(k))
                    total += term
                    if log2(norm(term)) < -goal:
                        break
            total = taylor.midpoints((rate * total).truncate(length))
        rate = taylor.midpoints(rate - total)
        known = min(2 * found, goal)
    return rate
