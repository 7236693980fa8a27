"""The expansion of y_n to any order, for a map with a power series at 0."""

from dataclasses import dataclass
from functools import partial

import sympy
from flint import arb, arb_poly

from numeric.core import limits
from numeric.core.arithmetic import Series
from numeric.core.errors import InputError, option
from numeric.core.precision import Precision
from numeric.core.value import Value
from numeric.scalar.expansion import abel
from numeric.scalar.maps import BetaPair, Psi, SymmetricPair
from proofs_check.symbolic.abstract import Y
from proofs_check.symbolic.evaluation import as_formula
from proofs_check.symbolic.functions import Expr
from proofs_check.symbolic.pairs import BetaForms
from proofs_check.symbolic.rate_formulas import C, N, Rate

DEFAULT_ORDER = 3
T, V = sympy.Symbol("T", real=True), sympy.Symbol("v", positive=True)


@dataclass(frozen=True)
class Expansion:
    """y_n = P_1(T) v + P_2(T) v^2 + ..., with v = (a p n)^(-1/p) and T = C + `log_slope` log n.

    `polynomials[j - 1][k]` is the coefficient of T^k in P_j. The relative error is
    O((log n / n)^`order`).
    """

    order: int
    constant: Value
    log_slope: Value
    polynomials: tuple[tuple[Value, ...], ...]

    @property
    def shift(self) -> Expr:
        """T, in terms of n and C."""
        return C + _number(self.log_slope) * sympy.log(N)

    def polynomial(self, j: int) -> list[Expr]:
        """The terms of P_j(T), the highest first."""
        terms = enumerate(self.polynomials[j - 1])
        return [_number(x) * T**k for k, x in terms if not _may_vanish(x)][::-1]

    def rounded(self, digits: int) -> "Expansion":
        """The same, to be printed with fewer digits."""

        cut = partial(Value.with_digits, digits=digits)
        polynomials = tuple(tuple(map(cut, polynomial)) for polynomial in self.polynomials)
        return Expansion(self.order, cut(self.constant), cut(self.log_slope), polynomials)

    def at(self, n: int, v: arb) -> arb:
        """The sum at n, as a ball, given that of v."""
        shift = self.constant.ball() + self.log_slope.ball() * arb(n).log()
        values = (arb_poly([x.ball() for x in terms])(shift) for terms in self.polynomials)
        return arb_poly([0, *values])(v)


def _may_vanish(x: Value) -> bool:
    return bool(x.raw.contains(0)) if isinstance(x.raw, arb) else not x


def _number(x: Value) -> Expr:
    if x.is_exact:
        return sympy.Rational(x.fraction())
    if _may_vanish(x):
        return sympy.S.Zero
    known = len(str(abs(x.significand(x.digits)[0])))  # SymPy would pad the rest with zeros
    return sympy.Float(x.decimal(), known)


def _taylor(scalar: Psi | BetaPair) -> abel.Taylor:
    if isinstance(scalar, Psi):
        return lambda ops, centre: ops.taylor(scalar.psi(ops), centre)
    curvature = as_formula(BetaForms(scalar).curvature(), Y)

    def integrated(ops: Series, centre: arb) -> list[arb]:
        second = ops.taylor(curvature(ops), centre)
        slope = 1 + centre * second[0]  # psi'(0) = 1
        return [centre * slope, slope, *(x / ((k + 1) * (k + 2)) for k, x in enumerate(second))]

    return integrated


def expansion_of(
    scalar: Psi | SymmetricPair, rate: Rate, order: int | None, precision: Precision
) -> Expansion | None:
    """None if there is none, unless an order was asked for."""
    if order is not None and not (isinstance(order, int) and order >= 1):
        raise InputError("the order must be a whole number from 1 up")
    series_map = _series_map(scalar, rate)
    if series_map is None:
        if order is None:
            return None
        raise InputError(
            f"{option('order')} needs a map with a power series y - a y^(p+1) + ... at 0, "
            f"with p at most {limits.EXPANSION_TERMS}"
        )
    most = limits.EXPANSION_TERMS // series_map.p
    order = order or min(DEFAULT_ORDER, most)
    if order > most:
        raise InputError(f"the order is limited to {most} for this map")
    slope, polynomials = abel.expansion(series_map, order * series_map.p, precision)
    constant = abel.constant(series_map, precision)
    return Expansion(order, constant, slope, tuple(map(tuple, polynomials)))


def _series_map(scalar: Psi | SymmetricPair, rate: Rate) -> abel.SeriesMap | None:
    if not (isinstance(scalar, Psi | BetaPair) and rate.kind == "item 1" and rate.reaches_zero):
        return None
    p = rate.constant("p")
    if not p.is_Integer or p > limits.EXPANSION_TERMS:
        return None
    series_map = abel.SeriesMap(scalar, int(p), _taylor(scalar))
    return series_map if series_map.is_analytic() else None
