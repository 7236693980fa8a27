"""The scalar map y_(n+1) = psi(y_n), from a symmetric pair of hypotheses or from a formula."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction
from functools import cache, partial
from typing import TypeAlias

from flint import arb, arb_poly, arb_series

from numeric.calculus import taylor
from numeric.calculus.counts import number_text
from numeric.calculus.expression import Expression, parse_expression, parse_number
from numeric.calculus.forms.cell import Forms, Kink
from numeric.calculus.forms.form import Form, X
from numeric.calculus.forms.tails import Approach, Tail
from numeric.calculus.taylor_arithmetic import TaylorArithmetic
from numeric.core.arithmetic import (
    Arithmetic,
    Balls,
    Function,
    N,
    Series,
    ceiling,
    log2,
    working_precision,
)
from numeric.core.errors import InputError
from numeric.families.base import Continuous
from numeric.families.shift import Shift
from numeric.model.model import GivenNumber, Model
from numeric.scalar import mirror

# y -> (F(z), 1 - F(z), H(z)) at the odds z = y / (1 - y)
Laws: TypeAlias = Callable[[N], tuple[N, N, N]]


class ScalarMap(ABC):
    """A map psi with a start y_1. `psi` and `phi` are formulas of an arithmetic."""

    @abstractmethod
    def start(self, ops: Arithmetic[N]) -> N: ...

    @abstractmethod
    def psi(self, ops: Arithmetic[N]) -> Function[N]: ...

    @abstractmethod
    def phi(self, ops: Arithmetic[N]) -> Function[N]:
        """y - psi(y), without that subtraction where it can be avoided."""

    def phi_near(
        self, ops: Series, limit: arb, side: int
    ) -> tuple[int, Function[arb_series]] | None:
        """A degree d and t -> phi(limit + side t^d), if that may have a power series at 0."""
        return None


@dataclass(frozen=True, init=False, repr=False)
class Psi(ScalarMap):
    """A user's map, such as `Psi("y - y^2", y1="1/4")`."""

    expression: Expression
    y1: Fraction

    def __init__(self, psi: str, y1: GivenNumber) -> None:
        object.__setattr__(self, "expression", parse_expression(psi, "y"))
        object.__setattr__(self, "y1", parse_number(y1))

    def start(self, ops: Arithmetic[N]) -> N:
        return ops.number(self.y1)

    def psi(self, ops: Arithmetic[N]) -> Function[N]:
        return self.expression(ops)

    def phi(self, ops: Arithmetic[N]) -> Function[N]:
        psi = self.psi(ops)
        return lambda y: y - psi(y)

    def phi_near(self, ops: Series, limit: arb, side: int) -> tuple[int, Function[arb_series]]:
        phi = self.phi(ops)
        return 1, lambda t: phi(limit + side * t)

    def slope(self, ops: Balls) -> Function[arb]:
        """psi' on a ball. Near 0, a formula with no series, such as sin(y)^2 / y, is expanded."""
        series = Series(ops, 2)
        psi = self.psi(series)

        @cache
        def within(depth: int) -> arb:
            """psi' on both sides of a fixed point at 0, up to 2^-depth."""
            zero, found = Fraction(0), []
            with suppress(Kink, ZeroDivisionError, InputError):
                for side in (-1, 1):
                    if not self.tends_to(ops, zero, side):
                        return arb.nan()
                    form = self._form_beside(zero, side, depth)
                    end = Approach(zero, Fraction(side), finite=True)
                    found.append(end.range(ops, form.derivative(), 1 << depth))
                return arb.union(*found)
            return arb.nan()

        def at(y: arb) -> arb:
            # At an exact 0, Arb's series take 0 / y for 0; on a ball they show the singularity.
            y = arb(0, (1, -(ops.bits**2))) if y == 0 else y
            found = series.taylor(psi, y)[1]
            if found.rel_one_accuracy_bits() < 8 and abs(y) < 2**-16:
                depth = int(min(-log2(y) - 1, 4 * ops.bits))
                near = within(1 << depth.bit_length() - 1)
                return near if near.is_finite() else found
            return found

        return at

    def tends_to(self, ops: Balls, point: Fraction, side: int) -> bool:
        """Whether psi(y) tends to the point as y does, from that side."""
        with suppress(Kink, ZeroDivisionError, InputError):
            form = self._form_beside(point, side, ops.bits)
            end = Approach(point, Fraction(side), finite=True)
            return end.settle(ops, form, Tail.limit) == Form.of(point)
        return False

    def _form_beside(self, point: Fraction, side: int, depth: int) -> Form:
        return self.psi(Forms(*sorted((point, point + Fraction(side, 1 << depth)))))(X)

    def __str__(self) -> str:
        return f"psi(y) = {self.expression}; y1 = {number_text(self.y1)}"

    def __repr__(self) -> str:
        return f"Psi({str(self.expression)!r}, y1={number_text(self.y1)!r})"


def net_gain(y: N, put_right: N, spoilt: N) -> N:
    """phi: the wrong decisions that are put right, less the right ones that are spoilt."""
    return y * put_right - (1 - y) * spoilt


class SymmetricPair(ScalarMap):
    """Two equally likely hypotheses that meet (2.4); y_n is the chance of error under either.

    F and H are the laws of the likelihood ratio p_2/p_1 under the first and the second. A wrong
    decision is put right with chance F(z), and a right one spoilt with chance H(z). The formulas
    hold for `limit` < y < 1/2, where the orbit lies.
    """

    @abstractmethod
    def laws(self, ops: Arithmetic[N]) -> Laws[N]: ...

    @abstractmethod
    def rise(self, ops: Balls, centre: arb, h: arb, length: int, rough_bits: int) -> arb_poly:
        """A Taylor model of F(e^-level) at the level centre + h s, less its value at s = 0.

        It needs the density alone. A mere bound may be worked out with `rough_bits`.
        """

    @abstractmethod
    def limit(self, ops: Arithmetic[N]) -> N | None:
        """c / (1 + c), with c the essential infimum of the likelihood ratio; None if c is 0."""

    def lost_bits(self, level: arb) -> int:
        """The bits that its formulas cancel at this level."""
        return 0

    def psi(self, ops: Arithmetic[N]) -> Function[N]:
        laws = self.laws(ops)

        def at(y: N) -> N:
            _, stays_wrong, spoilt = laws(y)
            return y * stays_wrong + (1 - y) * spoilt

        return at

    def phi(self, ops: Arithmetic[N]) -> Function[N]:
        laws = self.laws(ops)

        def at(y: N) -> N:
            put_right, _, spoilt = laws(y)
            return net_gain(y, put_right, spoilt)

        return at

    def slope(self, ops: Arithmetic[N]) -> Function[N]:
        """psi', which lies in [0, 1]."""
        laws = self.laws(ops)

        def at(y: N) -> N:
            _, stays_wrong, spoilt = laws(y)
            return stays_wrong - spoilt

        return at


class ExplicitPair(SymmetricPair):
    """Its thresholds have formulas, whose series stay tight on a wide ball."""

    @abstractmethod
    def flux(self, ops: Series, level: arb_series) -> arb_series:
        """The derivative of F(e^-level) along the series `level`."""

    def rise(self, ops: Balls, centre: arb, h: arb, length: int, rough_bits: int) -> arb_poly:
        def terms(balls: Balls, level: arb, count: int) -> list[arb]:
            series = Series(balls, count + 1)
            return series.taylor(partial(self.flux, series), level)[:count]

        with working_precision(rough_bits) as rough:
            # Lagrange's remainder. On a narrower ball a series overestimates far less.
            count = 6 if self.limit(rough) is None else 1
            levels = (centre + h / count * arb(k, 1) for k in range(1 - count, count, 2))
            top = sum(terms(rough, x, length)[-1].abs_upper() for x in levels)
        if not (remainder := top * h**length / length).is_finite():
            return arb_poly([arb.nan()])
        slope = arb_poly(taylor.scaled(terms(ops, centre, length - 1), h)) * h
        return taylor.with_error(slope.integral(), remainder)


@dataclass(frozen=True)
class ShiftPair(ExplicitPair):
    """The standard variable U of `family`, shifted by -b and by b."""

    family: Shift
    b: Fraction

    def start(self, ops: Arithmetic[N]) -> N:
        return self.family.tail(ops)(ops.number(self.b))

    def laws(self, ops: Arithmetic[N]) -> Laws[N]:
        b, log = ops.number(self.b), ops.log
        ends, tail = self.family.threshold(ops, self.b), self.family.tail(ops)
        sf, one = self.family.standard_sf(ops), ops.number(1)

        def at(y: N) -> tuple[N, N, N]:
            left, *right = ends(log((one - y) / y))
            near, far = left - b, tail(left + b)
            # Whichever of F and 1 - F is the smaller is a tail, and keeps its digits.
            if ops.is_negative(near):
                outside = tail(-near)
                inside = one - outside
            else:
                inside = sf(near)
                outside = one - inside
            if not right:
                return inside, outside, far
            beyond = sf(right[0] - b)
            return inside - beyond, outside + beyond, far - tail(right[0] + b)

        return at

    def phi_near(
        self, ops: Series, limit: arb, side: int
    ) -> tuple[int, Function[arb_series]] | None:
        if (found := self.family.near_peak(ops, self.b, ops.of(limit))) is None:
            return None
        degree, masses = found

        def at(t: arb_series) -> arb_series:
            return net_gain(limit + ops.power(t, degree), *masses(t))

        return degree, at

    def flux(self, ops: Series, level: arb_series) -> arb_series:
        b, energy = ops.number(self.b), self.family.energy(ops)
        left, *right = (
            ops.exp(-energy(end - b)) * end.derivative()
            for end in self.family.threshold(ops, self.b)(level)
        )
        return (sum(right, -left)) / self.family.normaliser(ops.balls)

    def limit(self, ops: Arithmetic[N]) -> N | None:
        peak = self.family.peak(ops, self.b)
        return None if peak is None else 1 / (1 + ops.exp(peak))


@dataclass(frozen=True)
class BetaPair(ExplicitPair):
    """beta(a, b) against beta(b, a), with a < b. The ratio is (x / (1 - x))^(b - a)."""

    a: Fraction
    b: Fraction

    def start(self, ops: Arithmetic[N]) -> N:
        return ops.beta_cdf(self.b, self.a, ops.number(Fraction(1, 2)))

    def laws(self, ops: Arithmetic[N]) -> Laws[N]:
        exponent, nearly_all = 1 / (self.b - self.a), ops.number(Fraction(255, 256))

        def at(y: N) -> tuple[N, N, N]:
            odds = ops.power(y / (1 - y), exponent)
            x = odds / (1 + odds)
            inside = ops.beta_cdf(self.a, self.b, x)
            near_one = ops.is_negative(nearly_all - inside)
            outside = ops.beta_cdf(self.b, self.a, 1 - x) if near_one else 1 - inside
            return inside, outside, ops.beta_cdf(self.b, self.a, x)

        return at

    def flux(self, ops: Series, level: arb_series) -> arb_series:
        a, b, both = map(ops.balls.number, (self.a, self.b, self.a + self.b))
        log_odds = -level / ops.balls.number(self.b - self.a)
        offset = both.lgamma() - a.lgamma() - b.lgamma()
        density = ops.exp(offset + a * log_odds - both * ops.log1p(ops.exp(log_odds)))
        return density * log_odds.derivative()

    def limit(self, ops: Arithmetic[N]) -> None:
        return None


@dataclass(frozen=True)
class MirrorPair(SymmetricPair):
    """Any mirror images. A decision for q is reversed where p/q exceeds (1 - y) / y."""

    p: Continuous
    q: Continuous
    centre: Fraction

    def start(self, ops: Arithmetic[N]) -> N:
        return mirror.mass(ops, self.q)(mirror.region(ops, self.p, self.q)(ops.number(1)))

    def laws(self, ops: Arithmetic[N]) -> Laws[N]:
        region = mirror.region(ops, self.p, self.q)
        of_p, of_q = mirror.mass(ops, self.p), mirror.mass(ops, self.q)

        def at(y: N) -> tuple[N, N, N]:
            inside = of_p(found := region((1 - y) / y))
            near_one = ops.is_negative(255 - 256 * inside)
            return inside, of_p(mirror.complement(found)) if near_one else 1 - inside, of_q(found)

        return at

    def rise(self, ops: Balls, centre: arb, h: arb, length: int, rough_bits: int) -> arb_poly:
        return mirror.rise(TaylorArithmetic(ops, length, ops.bits), self.p, self.q, centre, h)

    def lost_bits(self, level: arb) -> int:
        """A threshold may near an end of the support as fast as y nears 0. An end at 0 is free."""
        return ceiling(3 * level) if any(self.p.support) else 0

    def limit(self, ops: Arithmetic[N]) -> N | None:
        greatest = mirror.greatest_ratio(ops, self.p, self.q)
        return None if greatest is None else 1 / (1 + greatest)


def scalar_map(model: Model | Psi) -> Psi | SymmetricPair | None:
    """The model's scalar map, if it has one: wherever the pair is centred, and in either order."""
    if isinstance(model, Psi):
        return model
    if model.size != 2 or not model.has_equal_priors:
        return None
    first, second = model.hypotheses
    if first.image and second.image and first.image[0] == second.image[0]:
        first, second = first.image[1], second.image[1]
    if isinstance(first, Shift) and (b := first.separation(second)) is not None:
        return ShiftPair(first.standard, b)
    if isinstance(first, Continuous) and isinstance(second, Continuous):
        shapes = first.beta_shapes
        if shapes and second.beta_shapes == shapes[::-1]:
            return BetaPair(*sorted(shapes))
        if (centre := mirror.centre(first, second)) is not None:
            return MirrorPair(first, second, centre)
    return None


def require_scalar_map(model: Model | Psi) -> Psi | SymmetricPair:
    if (found := scalar_map(model)) is None:
        raise InputError(
            "this model has no scalar map psi: that takes equal priors and two densities that "
            "are mirror images on one support, such as two shifts of a symmetric law"
        )
    return found
