"""Coordinates x that grow along an orbit, with Taylor models of the map and the flow in them.

A model covers x = centre + h s for |s| <= 1. It is of the stride x(psi(y)) - x(y), or for the
flow y' = -phi(y) of the speed dx/dt.
"""

from abc import ABC, abstractmethod
from dataclasses import dataclass

from flint import arb, arb_poly

from numeric.calculus import taylor
from numeric.core.arithmetic import Balls, Series, log2, working_precision
from numeric.scalar.limit import OrbitLimit
from numeric.scalar.maps import SymmetricPair, net_gain

_ROUGH_BITS = 64  # a remainder needs its size only


@dataclass(frozen=True)
class ChartSpan:
    """Where a model is wanted, with how many terms, and to how many bits."""

    centre: arb
    h: arb
    length: int
    bits: int

    @property
    def working_bits(self) -> int:
        """The function's size varies over the span, and the small end needs its digits too."""
        return self.bits * 9 // 8 + 64

    def log1p(self, p: arb_poly, least: arb) -> arb_poly:
        return taylor.log1p(p, self.length, least.abs_upper() / 2 ** (self.bits + 24))


class Chart(ABC):
    def __init__(self, limit: OrbitLimit, ops: Balls, flow: bool, rigorous: bool) -> None:
        self.limit, self.ops, self.flow, self.rigorous = limit, ops, flow, rigorous
        self.origin = limit.value(ops)
        self.share = arb(1) / 8  # of `room`, for the half-width of the next panel
        self.least_share = arb(0)

    @abstractmethod
    def enter(self, y: arb) -> arb: ...

    @abstractmethod
    def leave(self, x: arb) -> arb: ...

    @abstractmethod
    def room(self, x: arb) -> arb:
        """About the distance to the nearest singularity."""

    @abstractmethod
    def model(self, span: ChartSpan) -> arb_poly: ...


class LevelChart(Chart):
    """x = log((1 - y) / y), for a symmetric pair.

    There u = phi / y solves u' = u - F, so a model of F gives one of u without the cancellation
    in phi's formula. The equation is stable backwards: an error in F is not magnified.
    """

    def __init__(self, limit: OrbitLimit, ops: Balls, flow: bool, rigorous: bool) -> None:
        super().__init__(limit, ops, flow, rigorous)
        assert isinstance(limit.scalar, SymmetricPair)
        self.pair = limit.scalar
        self.peak = None if limit.is_zero else self.enter(self.origin)

    def enter(self, y: arb) -> arb:
        return (1 / y - 1).log()

    def leave(self, x: arb) -> arb:
        return 1 / (1 + x.exp())

    def room(self, x: arb) -> arb:
        return x if self.peak is None else x.min(self.peak - x)

    def model(self, span: ChartSpan) -> arb_poly:
        h, length = span.h, span.length
        cancelled = int(max(log2(span.centre), -2 * log2(span.centre), -2 * log2(h)))
        cancelled += self.pair.lost_bits(span.centre + h)
        if self.peak is not None:
            # Next to a cusp of the density, the threshold needs the digits of phi itself.
            small = -log2(self._at(self.ops, span.centre)[1])
            cancelled += int(max(self.limit.cancellation(-self.room(span.centre).log()), small, 0))
        bits = span.working_bits + cancelled + (int(1.5 * float(h)) if h < length else 0)
        with working_precision(bits) as ops:
            rise = self.pair.rise(ops, span.centre, h, length, _ROUGH_BITS + cancelled)
        if not rise[0].is_finite():
            return rise
        with working_precision(bits if self.peak is None else bits + self.ops.bits) as ops:
            (law, u), (_, last) = (self._at(ops, span.centre + end) for end in (0, h))
        with working_precision(bits):
            middle = taylor.midpoints(rise)
            laws, remainder = middle + law, taylor.norm(rise - middle)
            # (k + 1) u_(k+1) = h (u_k - F_k). Upwards it loses a factor e^h, so for a long panel
            # it is run downwards from 0.
            coefficients = [u if h < length else arb(0)]
            for k in range(length) if h < length else reversed(range(length)):
                known, factor = coefficients[-1], h / (k + 1)
                coefficients.append(
                    (known - laws[k]) * factor if h < length else laws[k] + known / factor
                )
            coefficients = coefficients if h < length else coefficients[::-1]
            guess = arb_poly(coefficients)
            # The polynomial misses the equation by its top term and by the remainder of F.
            residual = abs(coefficients[-1]) + remainder
            error = abs(guess(arb(1)) - last) + residual * (2 * h).min(1)
        with working_precision(span.working_bits):
            pace = taylor.with_error(guess, error)
            odds = taylor.product(pace, taylor.exp(arb_poly([-span.centre, -h]), length), length)
            return pace + odds if self.flow else span.log1p(odds, last) - span.log1p(-pace, last)

    def _at(self, ops: Balls, x: arb) -> tuple[arb, arb]:
        """F and u at x."""
        y = self.leave(x)
        put_right, _, spoilt = self.pair.laws(ops)(y)
        return put_right, net_gain(y, put_right, spoilt) / y


class PlainChart(Chart):
    """x = -y or y, for any smooth map. A panel can cover only a share of the gap to the limit.

    The term y of psi has no second derivative, so a remainder does not suffer from y - psi(y).
    """

    def enter(self, y: arb) -> arb:
        return -self.limit.side * y

    def leave(self, x: arb) -> arb:
        return self.enter(x)

    def room(self, x: arb) -> arb:
        gap = self.enter(self.origin) - x
        return gap.min(abs(x)) if self.limit.side < 0 else gap

    def model(self, span: ChartSpan) -> arb_poly:
        side, y = self.limit.side, self.leave(span.centre)
        near = span.working_bits + max(self.limit.cancellation(-self.room(span.centre).log()), 0)
        # Mostly it is only the first two coefficients that cancel.
        for bits in (near, max(near, self.ops.bits)):
            terms = self._taylor(self.ops.bits, y, 2) + self._taylor(bits, y, span.length)[2:]
            terms = taylor.scaled(terms, -side * span.h)
            if sum(term.rad() for term in terms) * 2 ** (span.bits + 32) < abs(terms[0]):
                break
        remainder = abs(terms[-1]) + abs(terms[-2])
        if self.rigorous:
            ball = arb(y, span.h)
            remainder = self._taylor(near, ball, span.length + 1)[-1] * span.h**span.length
        with working_precision(span.working_bits):
            return taylor.with_error(arb_poly(terms) * side, remainder)

    def _taylor(self, bits: int, y: arb, length: int) -> list[arb]:
        with working_precision(bits) as ops:
            series = Series(ops, length)
            return series.taylor(self.limit.scalar.phi(series), y)


class DepthChart(Chart):
    """x = -log |y - limit|, where phi is a power series in a root t of the gap: panels are long."""

    _TRIAL_TERMS = 24

    def __init__(self, limit: OrbitLimit, ops: Balls, flow: bool, rigorous: bool) -> None:
        super().__init__(limit, ops, flow, rigorous)
        self.degree = limit.degree

    def enter(self, y: arb) -> arb:
        return -(self.limit.side * (y - self.origin)).log()

    def leave(self, x: arb) -> arb:
        return self.origin + self.limit.side * (-x).exp()

    def room(self, x: arb) -> arb:
        return x

    def covers(self, y: arb) -> bool:
        """Whether the series converges quickly as far out as y."""
        gap = self.limit.gap(self.ops, y)
        if not (self.degree and 0 < gap < 1 / 16):
            return False
        t = gap.root(self.degree)
        *terms, remainder = taylor.scaled(self._pace_series(t, self._TRIAL_TERMS), t)
        return log2(remainder) < log2(sum(terms)) - 3 * self._TRIAL_TERMS

    def _pace_series(self, t: arb, terms: int) -> list[arb]:
        """The coefficients of the pace in powers of t; the last one holds the remainder.

        Those of phi below t^degree are 0: the limit is fixed, and a pair has 0 <= phi' <= 1.
        """

        def of_phi(ops: Balls, at: arb) -> list[arb]:
            series = Series(ops, self.degree + terms)
            near = self.limit.scalar.phi_near(series, self.origin, self.limit.side)
            assert near is not None
            return [self.limit.side * c for c in series.taylor(near[1], at)[self.degree :]]

        with working_precision(2 * _ROUGH_BITS) as rough:
            remainder = of_phi(rough, t.union(0))[-1]
        return [*of_phi(self.ops, arb(0))[:-1], remainder]

    def model(self, span: ChartSpan) -> arb_poly:
        centre, h = span.centre / self.degree, span.h / self.degree
        widest, least = (h - centre).exp(), self.limit.pace(span.centre + span.h)
        terms = 4
        while True:
            coefficients = self._pace_series(widest, terms)
            remainder = coefficients[-1] * widest ** (terms - 1)
            if log2(remainder) < log2(least) - span.bits - 24 or terms > span.bits + 64:
                break
            terms += terms // 2
        with working_precision(span.working_bits + int(log2(span.centre))):
            t = taylor.exp(arb_poly([-centre, -h]), span.length)
            pace = taylor.horner(coefficients, t, span.length, span.bits + 24)
            return pace if self.flow else -span.log1p(-pace, least)
