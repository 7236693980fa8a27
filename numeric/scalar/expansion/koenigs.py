"""The constant C of a geometric approach: the gap x_n to the limit has size C |r|^n (1 + o(1)).

A step multiplies x_n / r^n by 1 + e_n, with |e_n| <= M |x_n| / |r| if M bounds |psi''| / 2. Where
also |psi'| <= k < 1, the e_n from N on sum to at most M |x_N| / (|r| (1 - k)).
"""

from typing import NamedTuple

from flint import arb

from numeric.core.arithmetic import Balls, Formula, Series, working_precision
from numeric.core.errors import InputError
from numeric.core.precision import Precision, is_tight
from numeric.core.value import Accuracy, Value
from numeric.scalar.expansion.gap import ExactPoint, gaps_to
from numeric.scalar.orbit import PATIENCE, orbit
from numeric.scalar.stepping import Map

_ATTEMPTS, _GROWTH = 6, 4


class GeometricApproach(NamedTuple):
    """`constant` holds C, and also the size of the gap over |r|^n at every n from `settled` on."""

    constant: Value
    settled: int


def approach(
    scalar: Map, psi: Formula, limit: ExactPoint, ratio: ExactPoint, precision: Precision
) -> GeometricApproach | None:
    """`psi` agrees with the map along its orbit. None if C is out of reach.

    Where psi'' has no bound at the limit, two values of N are compared instead.
    """
    previous = None
    for attempt in range(_ATTEMPTS):
        with working_precision(2 * precision.bits + 4096) as balls:
            r = ratio(balls)
            decay = -abs(r).log()
            depth = (precision.bits + 16 - (1 - abs(r)).log()) * _GROWTH**attempt
            n = int((depth / decay).mid().ceil().mid().fmpz()) + 1
            try:
                if n > PATIENCE:  # refused at once if no jump fits, where n would be stepped to
                    orbit(scalar, [n * 10**30], Precision(3, "arb"))
                (gap,) = gaps_to(limit, scalar, [n], precision)
            except InputError:
                return None
            found, accuracy = abs(gap.ball()) * (decay * n).exp(), gap.accuracy
            error = found * _departures(balls, psi, limit(balls), r, gap.ball().abs_upper())
            if not error.is_finite() and previous is not None:
                error, accuracy = found - previous, Accuracy.ESTIMATED
            enclosure, previous = found + arb(0, error.abs_upper()), found
        if is_tight(enclosure, precision.bits - 4):
            return GeometricApproach(Value(enclosure, accuracy, precision.digits), n)
    return None


def _departures(balls: Balls, psi: Formula, limit: arb, r: arb, reach: arb) -> arb:
    """A bound on how far the product of the 1 + e_n lies from 1; or not finite."""
    series = Series(balls, 3)
    _, slope, bend = series.taylor(psi(series), limit + arb(0, reach))
    if not abs(slope) < 1:
        return arb.pos_inf()
    return (bend.abs_upper() * reach / (abs(r) * (1 - slope.abs_upper()))).expm1()
