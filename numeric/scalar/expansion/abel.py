"""The expansion of y_n, and its constant, for psi(y) = y - a y^(p+1) + ... with a power series.

Abel's equation A(psi(y)) = A(y) + 1 has a formal solution

    A(y) = c_(-p) y^-p + ... + c_(-1) / y + beta log y + c_1 y + c_2 y^2 + ...

and A(y_n) + (beta / p) log(a p) - n tends to a constant C. Inverting A gives

    y_n = P_1(T) v + P_2(T) v^2 + ...,  with  v = (a p n)^(-1/p)  and  T = C + (beta / p) log n,

where the P_j are polynomials. For y - y^2 this says that 1 / y_n - n - log n tends to C.
"""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from typing import TypeAlias, cast

from flint import arb, arb_poly, arb_series, fmpq

from numeric.calculus.counts import integer_text
from numeric.core import limits
from numeric.core.arithmetic import Series, log2, working_precision
from numeric.core.arithmetic.base import integer_power
from numeric.core.arithmetic.rational_series import RationalSeries
from numeric.core.errors import InputError, NotRational
from numeric.core.precision import Precision, is_tight
from numeric.core.value import Accuracy, Value
from numeric.scalar.orbit import orbit
from numeric.scalar.stepping import Map

# Typed for balls; all but the remainder runs in fractions too, on a `RationalSeries`.
# (series arithmetic, centre) -> the Taylor coefficients of psi there; the first is not used
Taylor: TypeAlias = Callable[[Series, arb], list[arb]]

_SPARE_TERMS = 16  # that divisions such as sin(y) / y may lose
_MOST_ABEL_TERMS = 700
_FIRST_N, _ATTEMPTS, _BEFORE_ESTIMATING = 1000, 12, 3


@dataclass(frozen=True)
class SeriesMap:
    """A map whose phi starts with a positive multiple of y^(p+1)."""

    scalar: Map
    p: int
    taylor: Taylor

    def ratio(self, ops: Series, centre: arb) -> arb_series:
        """The series of psi(y) / y at 0, or an enclosure of it at every point of a ball [0, r].

        There each coefficient is a mean of the next one of psi, over a part of the ball.
        """
        longer = ops.length + 1 + _SPARE_TERMS
        wide = Series(ops.balls, longer) if isinstance(ops, Series) else _in_fractions(longer)
        return ops.of(*self.taylor(wide, centre)[1 : ops.length + 1])

    def is_analytic(self) -> bool:
        with working_precision(64) as balls:
            ops = Series(balls, self.p + 2)
            return ops.is_finite(self.ratio(ops, arb(0)))


def _in_fractions(length: int) -> Series:
    return cast(Series, RationalSeries(length))


def _moves(
    ops: Series, y: arb_series, ratio: arb_series, p: int, last: int
) -> Iterator[arb_series]:
    """y^p times what a step adds to y^k, for k from -p to `last`; to log y in place of k = 0."""
    psi, moved, unmoved = y * ratio, integer_power(ratio, -p), ops.of(1)
    for k in range(-p, last + 1):
        yield moved - unmoved if k else unmoved * ratio.log()
        moved, unmoved = moved * psi, unmoved * y


def _abel(ops: Series, ratio: arb_series, p: int) -> list[arb]:
    """c_(-p), ..., with beta in place of c_0: as many as the length of `ops` determines."""
    # A step adds y^k (ratio^k - 1) to y^k. Each round divides the defect by y, so both shorten.
    defect, raised, coefficients = -integer_power(ops.of(0, 1), p), integer_power(ratio, -p), []
    for k in range(-p, ops.length - 2 * p):
        move = raised - 1 if k else ratio.log()
        coefficients.append(-defect[p] / move[p])
        rest = (defect + move * coefficients[-1]).coeffs()[1:]
        defect, raised = (type(ratio)(x, prec=defect.prec - 1) for x in (rest, raised.coeffs()))
        raised *= ratio
    return coefficients


def _polynomials(ops: Series, ratio: arb_series, p: int, count: int) -> tuple[arb, list[list[arb]]]:
    """beta / p, and the coefficients of P_1, ..., P_count."""
    a, abel = -ratio[p], _abel(ops, ratio, p)
    beta = abel[p]
    laurent = ops.of(1, *(0 if k == p else c * a * p for k, c in enumerate(abel) if k))
    # At T = 0, w = y / v solves w^p = laurent(v w) / (1 - a p beta v^p log w).
    log_w = ops.of(0)
    for length in range(2, count + 1):
        v, log_w = (type(ratio)(x, prec=length) for x in ([0, 1], log_w.coeffs()))
        drift = integer_power(v, p) * log_w * (a * p * beta)
        log_w = (laurent(v * log_w.exp()).log() - (1 - drift).log()) / p
    w = log_w.exp()
    # y depends on n through n - (beta / p) log n + T alone, which gives the derivatives in T.
    found = [[w[j]] for j in range(count)]
    for j in range(1, count + 1 - p):
        earlier = [*found[j - 1], 0 * a]
        found[j + p - 1] += [
            a * (beta * earlier[k + 1] - earlier[k] * fmpq(j, k + 1))
            for k in range(len(earlier) - 1)
        ]
    return beta / p, found


def expansion(
    series_map: SeriesMap, count: int, precision: Precision
) -> tuple[Value, list[list[Value]]]:
    """The coefficient of log n in T, and those of P_1, ..., P_count; fractions if they are."""
    p = series_map.p
    length = max(count, p + 1) + p + 1

    def value(x: arb | fmpq) -> Value:
        accuracy = Accuracy.EXACT if isinstance(x, fmpq) else Accuracy.CERTIFIED
        return Value(x, accuracy, precision.digits)

    with working_precision(2 * precision.bits + 16 * count + 64) as balls:
        ops = _in_fractions(length)
        try:
            ratio = series_map.ratio(ops, cast(arb, fmpq(0)))
        except NotRational:
            ops = Series(balls, length)
            ratio = series_map.ratio(ops, arb(0))
        slope, polynomials = _polynomials(ops, ratio, p, count)
    return value(slope), [[value(x) for x in polynomial] for polynomial in polynomials]


def constant(series_map: SeriesMap, precision: Precision) -> Value:
    """C, from the truncated A at one y_N, with a bound on all that later steps add to it.

    Where psi cannot be enclosed near 0, two values of N are compared instead.
    """
    p, bits = series_map.p, precision.bits
    last = min(p * (bits // 8 + 4), max(2 * p, bits), _MOST_ABEL_TERMS)
    # The kth term of A is about (k / 17 n)^(k/p), so this n gains 8 bits or more for each p terms.
    n, spare, previous = max(_FIRST_N, 4 * bits), 8, None
    for attempt in range(_ATTEMPTS):
        digits = min(precision.digits + len(integer_text(n)) + spare, limits.DIGITS)
        wanted = replace(precision, digits=digits, arithmetic="arb", exact=False)
        (y,) = orbit(series_map.scalar, [n], wanted)
        with working_precision(wanted.bits + 4 * last) as balls:
            ops = Series(balls, last + 2 * p + 1)
            ratio = series_map.ratio(ops, arb(0))
            abel = _abel(ops, ratio, p)
            found = _at(abel, p, y.ball(), -ratio[p]) - n
            error, accuracy = _remainder(series_map, abel, y.ball()), y.accuracy
            if previous is not None and not error.is_finite() and attempt >= _BEFORE_ESTIMATING:
                error, accuracy = (found - previous).abs_upper(), Accuracy.ESTIMATED
            enclosure, previous = found + arb(0, error), found
        # A constant that is exactly 0 has no relative accuracy.
        if is_tight(enclosure, bits) or log2(enclosure) < -2 * bits:
            return Value(enclosure, accuracy, precision.digits)
        if error > found.rad():  # which falls as n^(-(K+1)/p)
            missing = log2(error) - max(log2(found), -2 * bits) + bits + 8
            growth = missing * p / (last + 1) if error.is_finite() else 10 + 2 * p
            n <<= math.ceil(min(max(growth, 1), bits * p))
        elif digits == limits.DIGITS:
            return Value(enclosure, accuracy, precision.digits)
        else:
            spare = 4 * spare + precision.digits // 2
    raise InputError("the constant of the expansion is out of reach")


def _at(abel: list[arb], p: int, y: arb, a: arb) -> arb:
    laurent = arb_poly([0 if k == p else c for k, c in enumerate(abel)])
    return laurent(y) / y**p + abel[p] * (y.log() + (a * p).log() / p)


def _remainder(series_map: SeriesMap, abel: list[arb], y: arb) -> arb:
    """A bound on the sum of the defects A(psi) - A - 1 along the orbit from y; or not finite.

    With A cut at y^K, y^p times the defect vanishes to order K + 2p at 0. So on [0, r] the defect
    is at most M y^(K+p+1), where M bounds the next Taylor coefficient there. If also
    phi(y) >= m y^(p+1), the sum is at most M r^K / m times that of the phi(y_n), which is below r.
    """
    p, last = series_map.p, len(abel) - series_map.p - 1
    with working_precision(96) as balls:
        ops, radius = Series(balls, last + 2 * p + 2), y.abs_upper()
        reach = radius.union(arb(0))
        ratio = series_map.ratio(ops, reach)
        if not (y > 0 and ops.is_finite(ratio) and ratio[0] > 0 and ratio[p] < 0):
            return arb.pos_inf()
        moves = _moves(ops, ops.of(reach, 1), ratio, p, last)
        terms = (c * move[ops.length - 1] for c, move in zip(abel, moves, strict=True))
        return (sum(terms, arb(0)) * radius ** (last + 1) / ratio[p]).abs_upper()
