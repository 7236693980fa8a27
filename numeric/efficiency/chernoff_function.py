"""Chernoff's function of a pair, s -> log int p^(1-s) q^s, and its infimum over [0, 1].

The function is convex, so a change of sign in its slope encloses the infimum.
"""

import contextlib
import functools
from fractions import Fraction

from flint import arb, fmpq

from numeric.calculus.forms.cell import exact
from numeric.core.arithmetic import Balls, Number
from numeric.core.errors import Undecided
from numeric.efficiency.cumulant import Cumulant, cumulant, from_table, in_closed_form
from numeric.efficiency.supports import spills
from numeric.efficiency.tanh_sinh import weighted_points
from numeric.families.base import Continuous, Distribution
from numeric.families.binomial import Binomial
from numeric.families.cauchy import Cauchy
from numeric.families.expcosh import ExpCosh
from numeric.families.laplace import Laplace
from numeric.families.logistic import Logistic
from numeric.families.poisson import Poisson
from numeric.model.model import Model
from numeric.scalar.maps import ShiftPair, scalar_map

HALF = Fraction(1, 2)


class Curve:
    """The integral runs over the common support."""

    def __init__(self, ops: Balls, p: Distribution, q: Distribution, chi: Cumulant) -> None:
        self.ops, self.p, self.q, self.chi = ops, p, q, chi
        both_cauchy = isinstance(p, Cauchy) and isinstance(q, Cauchy)
        self.is_symmetric = both_cauchy or _symmetric_pair(p, q) is not None

    def at(self, s: Fraction, length: int = 1) -> list[Number]:
        """So many Taylor coefficients: the value, the slope, half the curvature."""
        return self.chi.coefficients([1 - s, s], [-1, 1], length)

    @functools.cached_property
    def middle(self) -> Number:
        value = _affinity(self.ops, self.p, self.q)
        return self.at(HALF)[0] if value is None else value

    @functools.cached_property
    def floor(self) -> Number:
        """A ball whose lower end is below the whole curve: from the tangent at 1/2."""
        return self.middle - (0 if self.is_symmetric else abs(self.at(HALF, 2)[1]) / 2)

    @functools.cached_property
    def minimum(self) -> tuple[Number | None, Number]:
        """Where the curve is least, or None if it is flat to the working precision; its value."""
        if self.is_symmetric:
            return fmpq(1, 2), self.middle
        # Where one support lies inside the other, the curve starts at 0 and falls.
        for end, laws in enumerate([(self.p, self.q), (self.q, self.p)]):
            if spills(*laws) and (found := self._at_end(end)):
                return found
        s, error = self._guess() if self.chi.by_quadrature else self._newton(HALF)
        for attempt in range(5):
            if found := self._between(max(s - error, s / 2), min(s + error, (1 + s) / 2)):
                return found
            s, error = (s, 256 * error) if attempt else self._newton(s)
        raise Undecided("the least value over s cannot be located")

    def _guess(self) -> tuple[Fraction, Fraction]:
        """What `_newton` would give, from ever finer tables and not from enclosed integrals."""
        laws: Number = self.p, self.q
        s, error, fineness = HALF, Fraction(1, 1 << self.ops.bits), self.ops.bits // 3
        for doubling in range(4):
            table = weighted_points(self.ops, laws, fineness << doubling)
            earlier = s
            with contextlib.suppress(Undecided):
                if table:
                    s, _ = Curve(self.ops, self.p, self.q, from_table(self.ops, table))._newton(s)
            if doubling and abs(s - earlier) ** 3 < error**2:  # a doubling doubles the digits
                break
        return s, 4096 * error * min(s, 1 - s)

    def _between(self, low: Fraction, high: Fraction) -> tuple[Number, Number] | None:
        """The minimum, if it is shown to lie between two points."""
        (value, falling), (_, rising) = self.at(low, 2), self.at(high, 2)
        if not ((low == 0 or falling < 0) and (high == 1 or rising > 0)):
            return None
        number = self.ops.number
        return number(low).union(number(high)), self.ops.widen(value, falling * number(high - low))

    def _at_end(self, end: int) -> tuple[Number | None, Number] | None:
        """The minimum, if it lies at s = 0 or s = 1, or cannot be told from there."""
        inward, central = 1 - 2 * end, self.at(HALF, 2)[1]
        if central * inward < 0:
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

    def _newton(self, s: Fraction) -> tuple[Fraction, Fraction]:
        """The zero of the slope, from a start, and a guess at its error."""
        low, high, bits = Fraction(0), Fraction(1), self.ops.bits
        for _ in range(2 * bits):
            _, slope, half_curvature = self.at(s, 3)
            if not (step := slope / (2 * half_curvature)).is_finite():
                break
            move, room = exact(step), min(s, 1 - s)
            noise = exact(step.rad()) + room / (1 << bits)
            if move * move < noise * room or slope.contains(0):
                if not abs(move) < room:
                    break
                return exact(self.ops.number(s - move)), exact(self.ops.number(16 * noise))
            low, high = (low, s) if slope > 0 else (s, high)
            s = exact(self.ops.number(s - move if low < s - move < high else (low + high) / 2))
            if not low < s < high:
                break
        raise Undecided("the least value over s cannot be located")


def curve(ops: Balls, p: Distribution, q: Distribution) -> Curve | None:
    """Chernoff's function of the pair, or None if their supports are disjoint."""
    chi = _discrete_form(ops, p, q) or cumulant(ops, (p, q))
    return None if chi is None else Curve(ops, p, q, chi)


def pair_curves(
    ops: Balls, model: Model, pairs: list[tuple[int, int]]
) -> dict[tuple[int, int], Curve]:
    """The curves of the pairs that have one. Equal shifts of one law share theirs."""
    shared: dict[object, Curve | None] = {}
    curves = {}
    for pair in pairs:
        p, q = (model.hypotheses[i] for i in pair)
        key = _symmetric_pair(p, q) or pair
        if key not in shared:
            shared[key] = curve(ops, p, q)
        if found := shared[key]:
            curves[pair] = found
    return curves


def _symmetric_pair(p: Distribution, q: Distribution) -> object:
    return scalar_map(Model(p, q)) if isinstance(p, Continuous) else None


def _discrete_form(ops: Balls, p: Distribution, q: Distribution) -> Cumulant | None:
    """Closed forms that hold where theta sums to 1, for two Poisson or two binomial laws."""

    def geometric_mean(series: Number, theta: Number, first: Fraction, second: Fraction) -> Number:
        logs = [series.log(series.number(x)) for x in (first, second)]
        return series.exp(theta[0] * logs[0] + theta[1] * logs[1])

    if isinstance(p, Poisson) and isinstance(q, Poisson):
        means = p.mean, q.mean
        return in_closed_form(
            ops,
            lambda series, theta: (
                geometric_mean(series, theta, *means)
                - sum(x * series.number(mean) for x, mean in zip(theta, means, strict=True))
            ),
        )
    if isinstance(p, Binomial) and isinstance(q, Binomial) and p.trials == q.trials:
        trials, outcomes = int(p.trials), [(p.p, q.p), (1 - p.p, 1 - q.p)]
        if all(map(all, outcomes)):
            return in_closed_form(
                ops,
                lambda series, theta: (
                    trials
                    * series.log(sum(geometric_mean(series, theta, *both) for both in outcomes))
                ),
            )
    return None


def _affinity(ops: Balls, p: Distribution, q: Distribution) -> Number | None:
    """log int sqrt(p q), where the curve is symmetric and this has a closed form."""
    if isinstance(p, Cauchy) and isinstance(q, Cauchy):
        # A Möbius map of the line takes any two Cauchy laws to unit ones at -b and b.
        square = ((p.loc - q.loc) ** 2 + (p.scale - q.scale) ** 2) / (4 * p.scale * q.scale)
        return -ops.log(arb(1).agm(ops.sqrt(ops.number(1 + square))))
    if not isinstance(pair := _symmetric_pair(p, q), ShiftPair):
        return None
    b = ops.number(pair.b)
    if isinstance(p, Laplace):
        return ops.log1p(b) - b
    if isinstance(p, Logistic):
        return ops.log(-2 * b / ops.expm1(-2 * b)) - b  # of b / sinh b
    if isinstance(p, ExpCosh):
        alpha = ops.number(p.alpha)
        far = alpha * ops.cosh(b)
        return ops.log(far.bessel_k(0, scaled=True) / alpha.bessel_k(0)) - far
    return None
