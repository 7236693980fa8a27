"""The scalar map y_(n+1) = psi(y_n), from a symmetric pair of hypotheses or from a formula."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import TypeAlias

from numeric.calculus.counts import number_text
from numeric.calculus.expression import Expression, parse_expression, parse_number
from numeric.core.arithmetic import Arithmetic, Balls, Function, Number, Series
from numeric.core.errors import InputError
from numeric.families.base import Shift
from numeric.families.beta import Beta
from numeric.model.model import Exact, Model

# y -> (F(z), 1 - F(z), H(z)) at the odds z = y / (1 - y)
Laws: TypeAlias = Callable[[Number], tuple[Number, Number, Number]]


class ScalarMap(ABC):
    """A map psi with a start y_1. `psi` and `phi` are formulas of an arithmetic."""

    @abstractmethod
    def start(self, ops: Arithmetic) -> Number: ...

    @abstractmethod
    def psi(self, ops: Arithmetic) -> Function: ...

    @abstractmethod
    def phi(self, ops: Arithmetic) -> Function:
        """y - psi(y), without that subtraction where it can be avoided."""

    def phi_near(self, ops: Series, limit: Number, side: int) -> tuple[int, Function] | None:
        """A degree d and t -> phi(limit + side t^d), if that may have a power series at 0."""
        return None


@dataclass(frozen=True, init=False, repr=False)
class Psi(ScalarMap):
    """A user's map of [0, 1], such as `Psi("y - y^2", y1="1/4")`."""

    expression: Expression
    y1: Fraction

    def __init__(self, psi: str, y1: Exact) -> None:
        object.__setattr__(self, "expression", parse_expression(psi, "y"))
        object.__setattr__(self, "y1", parse_number(y1))
        if not 0 < self.y1 < 1:
            raise InputError(
                "y1 is a probability of error, so it must lie strictly between 0 and 1"
            )

    def start(self, ops: Arithmetic) -> Number:
        return ops.number(self.y1)

    def psi(self, ops: Arithmetic) -> Function:
        return self.expression(ops)

    def phi(self, ops: Arithmetic) -> Function:
        psi = self.psi(ops)
        return lambda y: y - psi(y)

    def phi_near(self, ops: Series, limit: Number, side: int) -> tuple[int, Function]:
        phi = self.phi(ops)
        return 1, lambda t: phi(limit + side * t)

    def slope(self, ops: Balls) -> Function:
        series = Series(ops, 2)
        psi = self.psi(series)
        # At an exact 0, Arb's series take 0 / y for 0; on a ball they show the singularity.
        blur = ops.widen(ops.number(0), ops.number(2) ** -(ops.bits**2))
        return lambda y: series.taylor(psi, blur if y == 0 else y)[1]

    def arguments(self) -> list[str]:
        return ["--psi", str(self.expression), "--y1", number_text(self.y1)]

    def __str__(self) -> str:
        return f"psi(y) = {self.expression}; y1 = {number_text(self.y1)}"

    def __repr__(self) -> str:
        return f"Psi({str(self.expression)!r}, y1={number_text(self.y1)!r})"


def _net_gain(y: Number, put_right: Number, spoilt: Number) -> Number:
    """phi: the wrong decisions that are put right, less the right ones that are spoilt."""
    return y * put_right - (1 - y) * spoilt


class SymmetricPair(ScalarMap):
    """Two equally likely hypotheses that meet (2.4); y_n is the chance of error under either.

    F and H are the laws of the likelihood ratio p_2/p_1 under the first and the second. A wrong
    decision is put right with chance F(z), and a right one spoilt with chance H(z). The formulas
    hold for `limit` < y < 1/2, where the orbit lies.
    """

    @abstractmethod
    def laws(self, ops: Arithmetic) -> Laws: ...

    @abstractmethod
    def flux(self, ops: Series, level: Number) -> Number:
        """The derivative of F(e^-level) along the series `level`; it needs the density alone."""

    @abstractmethod
    def limit(self, ops: Arithmetic) -> Number | None:
        """c / (1 + c), with c the essential infimum of the likelihood ratio; None if c is 0."""

    def psi(self, ops: Arithmetic) -> Function:
        laws = self.laws(ops)

        def at(y: Number) -> Number:
            _, stays_wrong, spoilt = laws(y)
            return y * stays_wrong + (1 - y) * spoilt

        return at

    def phi(self, ops: Arithmetic) -> Function:
        laws = self.laws(ops)

        def at(y: Number) -> Number:
            put_right, _, spoilt = laws(y)
            return _net_gain(y, put_right, spoilt)

        return at

    def slope(self, ops: Arithmetic) -> Function:
        """psi', which lies in [0, 1]."""
        laws = self.laws(ops)

        def at(y: Number) -> Number:
            _, stays_wrong, spoilt = laws(y)
            return stays_wrong - spoilt

        return at


@dataclass(frozen=True)
class ShiftPair(SymmetricPair):
    """The standard variable U of `family`, shifted by -b and by b."""

    family: Shift
    b: Fraction

    def start(self, ops: Arithmetic) -> Number:
        return self.family.tail(ops)(ops.number(self.b))

    def laws(self, ops: Arithmetic) -> Laws:
        b, log = ops.number(self.b), ops.log
        ends, tail = self.family.threshold(ops, self.b), self.family.tail(ops)
        sf, one = self.family.standard_sf(ops), ops.number(1)

        def at(y: Number) -> tuple[Number, Number, Number]:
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

    def phi_near(self, ops: Series, limit: Number, side: int) -> tuple[int, Function] | None:
        if (found := self.family.near_peak(ops, self.b, ops.of(limit))) is None:
            return None
        degree, masses = found

        def at(t: Number) -> Number:
            return _net_gain(limit + ops.power(t, degree), *masses(t))

        return degree, at

    def flux(self, ops: Series, level: Number) -> Number:
        b, energy = ops.number(self.b), self.family.energy(ops)
        left, *right = (
            ops.exp(-energy(end - b)) * end.derivative()
            for end in self.family.threshold(ops, self.b)(level)
        )
        return (sum(right) - left) / self.family.normaliser(ops.balls)

    def limit(self, ops: Arithmetic) -> Number | None:
        peak = self.family.peak(ops, self.b)
        return None if peak is None else 1 / (1 + ops.exp(peak))


@dataclass(frozen=True)
class BetaPair(SymmetricPair):
    """beta(a, b) against beta(b, a), with a < b. The ratio is (x / (1 - x))^(b - a)."""

    a: Fraction
    b: Fraction

    def start(self, ops: Arithmetic) -> Number:
        return ops.beta_cdf(self.b, self.a, ops.number(Fraction(1, 2)))

    def laws(self, ops: Arithmetic) -> Laws:
        exponent, nearly_all = 1 / (self.b - self.a), ops.number(Fraction(255, 256))

        def at(y: Number) -> tuple[Number, Number, Number]:
            odds = ops.power(y / (1 - y), exponent)
            x = odds / (1 + odds)
            inside = ops.beta_cdf(self.a, self.b, x)
            near_one = ops.is_negative(nearly_all - inside)
            outside = ops.beta_cdf(self.b, self.a, 1 - x) if near_one else 1 - inside
            return inside, outside, ops.beta_cdf(self.b, self.a, x)

        return at

    def flux(self, ops: Series, level: Number) -> Number:
        a, b, both = map(ops.balls.number, (self.a, self.b, self.a + self.b))
        log_odds = -level / ops.balls.number(self.b - self.a)
        offset = both.lgamma() - a.lgamma() - b.lgamma()
        density = ops.exp(offset + a * log_odds - both * ops.log1p(ops.exp(log_odds)))
        return density * log_odds.derivative()

    def limit(self, ops: Arithmetic) -> None:
        return None


def scalar_map(model: Model | Psi) -> Psi | SymmetricPair | None:
    """The model's scalar map, if it has one: wherever the pair is centred, and in either order."""
    if isinstance(model, Psi):
        return model
    if model.size != 2 or not model.has_equal_priors:
        return None
    first, second = model.hypotheses
    if isinstance(first, Shift) and isinstance(second, Shift):
        family = replace(first, loc=Fraction(0))
        if family == replace(second, loc=Fraction(0)):
            return ShiftPair(family, abs(second.loc - first.loc) / (2 * family.width))
    if isinstance(first, Beta) and second == Beta(first.b, first.a):
        return BetaPair(*sorted((first.a, first.b)))
    return None


def require_scalar_map(model: Model | Psi) -> Psi | SymmetricPair:
    if (found := scalar_map(model)) is None:
        raise InputError(
            "this model has no scalar map psi: that takes equal priors and two shifts of one "
            "symmetric law, or beta(a,b) against beta(b,a)"
        )
    return found
