"""The fixed point that an orbit is heading for, and the proof that it gets there."""

from collections.abc import Iterator
from fractions import Fraction

from flint import arb

from numeric.calculus.forms.signs import Root
from numeric.core.arithmetic import Balls, Rationals, log2, working_precision
from numeric.core.errors import InputError, NotRational
from numeric.scalar.limit import OrbitLimit, behind
from numeric.scalar.maps import Psi, SymmetricPair
from numeric.scalar.shape import keeps_sign, signs_of
from numeric.scalar.stepping import Map

_STOPS = [Fraction(x) for x in (-16, -1, 0, 1, 16)]
_LARGEST_BITS = 1 << 12


class Unbounded(InputError):
    """The orbit has passed every number at which a fixed point is looked for."""


def find_limit(scalar: Map, ops: Balls, y: arb) -> OrbitLimit:
    """The first zero of phi in the direction in which y moves, or else a point far ahead."""
    if isinstance(scalar, SymmetricPair):
        return OrbitLimit(scalar)
    if log2(y) > _LARGEST_BITS:
        raise Unbounded("the orbit of psi seems to grow without bound")
    with working_precision(8 * ops.bits) as fine:
        fall = scalar.phi(fine)(y.mid())
    side = -1 if fall < 0 else 1
    start, clear = behind(y, side), side * fall > 0
    far = -side * Fraction(2) ** int(max(log2(y), 0) + 48)
    # Short stretches first, since the formula may be wild beyond the limit.
    stops = sorted(x for x in (*_STOPS, far) if side * (start - x) > 0)
    with working_precision(4 * ops.bits) as fine:
        for stop in stops[::-side]:
            found = signs_of(scalar, "phi", *sorted((start, stop)))
            clear &= found.rigorous
            halts = _halts(scalar, fine, start, stop, side)
            if ahead := [halt for halt in halts if not side * (halt[0] - y) > 0]:
                _, point, fixed = min(ahead, key=lambda halt: -side * halt[0].mid())
                return OrbitLimit(scalar, point, side, fixed, nearest=clear)
            start = stop
    return OrbitLimit(scalar, far, side, fixed=False)


def _halts(
    user: Psi, ops: Balls, start: Fraction, stop: Fraction, side: int
) -> Iterator[tuple[arb, Fraction | arb, bool]]:
    """Points at which phi may be 0: as a ball, as they are best known, and whether they are."""
    phi, found = user.phi(ops), signs_of(user, "phi", *sorted((start, stop)))
    for point in (*found.points[1:-1], stop):
        if isinstance(point, Root):
            is_zero = phi(x := point.locate(ops)).is_finite()  # and not a pole
            yield x, x if is_zero else point.high if side > 0 else point.low, is_zero
        elif point is not None and not abs(phi(x := ops.number(point))) > 0:
            yield x, point, is_fixed(user, ops, point) or user.tends_to(ops, point, side)
    negligible = arb(2) ** (32 - ops.bits)
    if not found.rigorous:  # phi may touch 0 where it turns, with no change of sign
        for point in signs_of(user, "phi'", *sorted((start, stop))).points:
            if isinstance(point, Root) and abs(phi(x := point.locate(ops))) < negligible:
                yield x, x.mid(), False


def is_fixed(user: Psi, ops: Balls, point: Fraction) -> bool:
    try:
        return user.phi(Rationals())(Rationals().number(point)) == 0
    except (NotRational, ZeroDivisionError):
        return user.phi(ops)(ops.number(point)).is_zero()


def slides_to(limit: OrbitLimit, ops: Balls, y: arb) -> bool:
    """Whether the orbit from y is proved to tend to the limit without ever reaching it.

    A strictly increasing psi carries no point across a fixed point, so the orbit is monotone and
    ends at the nearest one.
    """
    assert isinstance(limit.scalar, Psi)
    if not (limit.fixed and limit.nearest and limit.gap(ops, y) > 0):
        return False
    return keeps_sign(limit.scalar, "psi'", limit.stretch(y), 1)
