"""Guessing the limit of an orbit, and confirming that it is a fixed point."""

from fractions import Fraction

from flint import arb

from numeric.core.arithmetic import Balls, Number, Rationals, Series, working_precision
from numeric.core.errors import NotRational
from numeric.core.value import dyadic
from numeric.scalar.limit import Limit, log2
from numeric.scalar.maps import Psi, SymmetricPair
from numeric.scalar.stepping import Map

_PIECES, _TAYLOR_TERMS = 1_500, 6  # of the search for a nearer fixed point


def find_limit(scalar: Map, ops: Balls, y: Number) -> Limit:
    """Where the orbit through y seems to be heading."""
    if isinstance(scalar, SymmetricPair):
        return Limit(scalar)
    found = _nearby_limit(scalar, ops, y)
    if scalar.slope(ops)(y) > 0:
        halt = _first_halt(scalar, y.mid(), found.value(ops))
        if halt is not None:
            return _nearby_limit(scalar, ops, halt)
    return found


def _nearby_limit(scalar: Psi, ops: Balls, y: Number) -> Limit:
    side = -1 if scalar.phi(ops)(y.mid()) < 0 else 1
    with working_precision(4 * ops.bits) as fine:
        root = _root_near(scalar, fine, y.mid())
        if root is None or side * (root - y) > 0:
            root = _root_near(scalar, fine, _change_of_sign(scalar, fine, y.mid(), side))
        if root is None:
            edge = Fraction(side < 0)
            return Limit(scalar, edge, side, is_fixed(scalar, fine, edge))
        mantissa, exponent = dyadic(root)
        simple = (mantissa * Fraction(2) ** exponent).limit_denominator(1 << ops.bits // 4)
        if abs(fine.number(simple) - root) * 2**ops.bits < 1 and is_fixed(scalar, fine, simple):
            return Limit(scalar, simple, side)
        phi, around = scalar.phi(fine), arb(0, root / 2 ** (3 * ops.bits))
        if phi(root + around.lower()) * phi(root + around.upper()) < 0:
            return Limit(scalar, root + around * 2, side)
        return Limit(scalar, root, side, fixed=False)


def _first_halt(user: Psi, y: Number, goal: Number) -> Number | None:
    """A point just short of the first zero of phi between y and `goal`, if one is seen.

    Newton's method may pass over a zero. Here Taylor's formula clears one piece after another.
    """
    with working_precision(1024) as balls:
        series = Series(balls, _TAYLOR_TERMS)
        phi, share, whole = user.phi(series), arb(1) / 4, abs(goal - y)
        for _ in range(_PIECES):
            if not abs(goal - y) > whole / 2**64 + goal / 2**100:
                break
            after = (y + share * (goal - y)).mid()
            piece, total = y.union(after), series.taylor(phi, y.union(after))[-1]
            for coefficient in series.taylor(phi, y)[-2::-1]:
                total = total * (piece - y) + coefficient
            if total > 0 or total < 0:
                y, share = after, (share * 2).min(0.5)
            elif (share := share / 4) < 2.0**-60:
                return y if total.is_finite() else None
    return None


def _root_near(user: Psi, ops: Balls, x: Number | None) -> Number | None:
    """A zero of phi in (0, 1], by Newton's method on phi / phi', which suits any multiplicity."""
    series = Series(ops, 3)
    phi = user.phi(series)
    for _ in range(24):
        if x is None or not 0 < x <= 1 or log2(x) < -ops.bits:
            return None
        value, first, second = series.taylor(phi, x)
        if value.contains(0) and value.is_finite():
            return x if value.rad() * 2 ** (ops.bits // 2) < x**4 else None
        move = value * first / (first * first - 2 * value * second)
        if abs(move) * 2 ** (ops.bits - 8) < x:
            return x
        x = (x - move).mid()
    return None


def _change_of_sign(user: Psi, ops: Balls, y: Number, side: int) -> Number | None:
    """A point close to where phi changes sign between y and the edge that it moves to."""
    phi, edge = user.phi(ops), int(side < 0)

    def at(depth: float) -> Number:
        return (edge + (y - edge) * arb(-depth).exp()).mid()

    low = 0.0
    for high in (2.0**k for k in range(-6, ops.bits.bit_length())):
        if side * phi(at(high)) < 0:
            for _ in range(40):
                middle = (low + high) / 2
                low, high = (low, middle) if side * phi(at(middle)) < 0 else (middle, high)
            return at(high)
        low = high
    return None


def is_fixed(user: Psi, ops: Balls, point: Fraction) -> bool:
    try:
        return bool(user.phi(Rationals())(Rationals().number(point)) == 0)
    except (NotRational, ZeroDivisionError):
        return bool(user.phi(ops)(ops.number(point)).is_zero())
