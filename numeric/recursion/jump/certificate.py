"""How far a fit is from following (2.3), at every step of its panel.

With t the count of steps and e the error of the polynomials, a step makes e into
e + (A e + d) / t. Here d and A are enclosed in Taylor models, A for all errors up to a `tube`.
How the polynomials were found plays no part.
"""

from dataclasses import dataclass
from functools import lru_cache

from flint import arb, arb_poly

from numeric.calculus import chebyshev, taylor
from numeric.calculus.forms.form import Form
from numeric.calculus.taylor import norm, with_error
from numeric.calculus.taylor_arithmetic import Enclosed, TaylorArithmetic
from numeric.core.errors import Undecided
from numeric.recursion.jump.collocation import Fit
from numeric.recursion.jump.flows import Flows, SmoothStep, TailIndex, Threshold


@dataclass
class Linearisation:
    """Row a of d and of A is exp(scales[a]) times that of `residuals` and of `jacobian`."""

    scales: list[arb_poly]
    residuals: list[arb_poly]
    jacobian: list[dict[int, arb_poly]]


class Certificate:
    """Raises `Undecided` if a threshold cannot be enclosed."""

    def __init__(self, flows: Flows, fit: Fit, tube: list[arb], ops: TaylorArithmetic) -> None:
        self.flows, self.fit, self.ops = flows, fit, ops
        # What a step needs, on the polynomials and anywhere in the tube.
        self.centre, self.tube = (
            flows.unknowns.point(ops, list(map(ops.of, unknowns)), ops.constant)
            for unknowns in (fit.unknowns, map(with_error, fit.unknowns, tube))
        )
        self.tails: tuple[dict[TailIndex, Enclosed], ...] = {}, {}
        self.fluxes: dict[TailIndex, Enclosed] = {}

    def linearisation(self) -> Linearisation:
        flows, fit, ops = self.flows, self.fit, self.ops
        self.log_densities = [law.log_density(ops) for law in flows.line.laws]
        for number, threshold in enumerate(flows.thresholds):
            self._enclose(number, threshold)
        time, scales = fit.span.time, [self._scale(a) for a in range(len(fit.unknowns))]
        weights = [ops.exp(ops.of(time - scale)) for scale in scales]
        shares = [1 / weight for weight in weights]

        def step(wide: bool) -> SmoothStep[Enclosed]:
            point, fluxes = (self.tube, self.fluxes) if wide else (self.centre, None)
            rows = [w / value for w, value in zip(weights, point.values, strict=True)]

            def weigh(a: int | None, term: Enclosed) -> Enclosed:
                return ops.of((term if a is None else term * rows[a]).model())

            return flows.step(point, self.tails[wide], fluxes, weigh, ops.constant)

        stride = ops.log1p(ops.exp(ops.of(-time))) / time[1]
        changes = step(wide=False).changes
        residuals = [
            (ops.log1p(change * share) * weight).model() - (self._rise(u, stride) * weight).model()
            for u, change, share, weight in zip(fit.unknowns, changes, shares, weights, strict=True)
        ]
        wide = step(wide=True)
        pairs = zip(wide.changes, shares, strict=True)
        rows = wide.jacobian([1 / ops.of((1 + change * share).model()) for change, share in pairs])
        return Linearisation(
            scales, residuals, [{b: x.model() for b, x in r.items()} for r in rows]
        )

    def _scale(self, a: int) -> arb_poly:
        """A line through the logarithm of a row's size at the two ends. Any would be valid."""
        first, last = (max(arb(1), abs(node.jacobian[a][a])).log() for node in self.fit.ends)
        return taylor.midpoints(arb_poly([(last + first) / 2, (last - first) / 2]))

    def _rise(self, u: arb_poly, stride: Enclosed) -> Enclosed:
        """u(s + stride) - u(s), by Taylor's formula, where s + stride <= 1."""
        terms, remainder = taylor.increase(u, stride.height(), self.ops.negligible)
        total = taylor.composed(terms, stride.model(), self.ops.length)
        return stride * self.ops.of(with_error(total, remainder))

    def _enclose(self, number: int, threshold: Threshold) -> None:
        """One step of Newton's method for intervals, from the polynomial to the true threshold."""
        ops, z, log_ratio = self.ops, self.fit.places[number], threshold.piece.stretch.log_ratio
        x, stretch = threshold.place(ops, ops.of(z), ops.constant)
        found = log_ratio.function(ops)(x)
        misses = [threshold.level(point) - found for point in (self.centre, self.tube)]
        leverage = threshold.leverage(self.tube)
        reach = (4 * (misses[1] / leverage).bound() * self.fit.speeds[number]).upper()
        near, near_stretch = threshold.place(
            ops, ops.of(around := with_error(z, reach)), ops.constant
        )
        speed = 1 / (
            slope_near(ops, log_ratio, x, near, near_stretch * arb(0, reach)) * near_stretch
        )
        moves = [miss * speed for miss in misses]
        inside = threshold.room is None or _most(around).exp() < threshold.room
        if not (inside and moves[1].bound() <= reach):
            raise Undecided("a threshold cannot be enclosed")
        for k, (_, sign) in threshold.sides.items():
            log_density = self.log_densities[k]
            rate = ops.exp(log_density(x)) * stretch * ops.of(z.derivative()) * sign
            tail = self._tail(number, threshold, k, rate)
            density = ops.exp(log_density(near)) * near_stretch
            hazard = density / tail * sign
            for tails, move in zip(self.tails, moves, strict=True):
                tails[number, k] = tail * ops.of((hazard * move).model() + 1)
            self.fluxes[number, k] = density * speed * leverage

    def _tail(self, number: int, threshold: Threshold, k: int, slope: Enclosed) -> Enclosed:
        """A tail along the polynomial, from its derivative by s and its value at one end.

        The guess e^L errs by what it does where it is least, plus the integral of e^L times the
        defect L' - slope e^-L. So no derivative of a special function is needed.
        """
        ops, log = self.ops, self.fit.log_tails[number, k]
        guess, end = ops.exp(ops.of(log)), arb(-1 if log(arb(1)).mid() > log(arb(-1)).mid() else 1)
        defect = chebyshev.bound(log.derivative() - (slope / guess).model())
        x, _ = threshold.place(ops.balls, self.fit.places[number](end), arb)
        miss = abs(threshold.tail(self.flows.line, k, x) / log(end).exp() - 1)
        # L rises away from that end at least at this rate, which may be negative.
        rate = -taylor.most(log.derivative() * end)
        error = miss + defect * (1 / rate if rate > 0.5 else 2)
        return guess * ops.of(with_error(arb_poly([1]), error * (-2 * rate.min(0)).exp()))


def slope_near(
    ops: TaylorArithmetic, form: Form, x: Enclosed, near: Enclosed, distance: Enclosed
) -> Enclosed:
    """The derivative near x, by the mean value: it is often a small difference of its terms."""
    slope, bend = _derivatives(form)
    return slope.function(ops)(x) + bend.function(ops)(near) * distance


@lru_cache(maxsize=1 << 10)
def _derivatives(form: Form) -> tuple[Form, Form]:
    return (first := form.derivative()), first.derivative()


def _most(p: arb_poly) -> arb:
    """An upper bound on a model, which is sharp if its middle is monotone."""
    middle = taylor.midpoints(p)
    if not any(taylor.most(middle.derivative() * sign) < 0 for sign in (1, -1)):
        return taylor.most(p)
    return middle(arb(-1)).max(middle(arb(1))) + norm(p - middle)
