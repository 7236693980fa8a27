"""One step of the scalar map, in each arithmetic, with an error that stays small."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import cache
from itertools import count
from typing import TypeAlias

from flint import arb, fmpq

from numeric.core import limits
from numeric.core.arithmetic import (
    Arithmetic,
    Balls,
    Function,
    Pointwise,
    R,
    Rationals,
    log2,
    working_precision,
)
from numeric.core.errors import InputError, Undecided
from numeric.scalar.maps import Psi, SymmetricPair

Map: TypeAlias = Psi | SymmetricPair
Stepper: TypeAlias = Callable[[R, int], R]  # (y_n, n) -> y_(n+1)


def stepper(scalar: Map, ops: Balls) -> Stepper[arb]:
    return _user_ball_step(scalar, ops) if isinstance(scalar, Psi) else _pair_ball_step(scalar, ops)


def plain_stepper(scalar: Map, ops: Arithmetic[R]) -> Stepper[R]:
    """For fractions and floats, which carry no error."""
    psi, edge = scalar.psi(ops), None
    if isinstance(scalar, SymmetricPair) and isinstance(ops, Pointwise):
        _require_apart(scalar, ops)
        if (floor := scalar.limit(ops)) is not None:
            edge = floor + floor / (1 << ops.bits - 11)  # below it the threshold may not exist

    def step(y: R, n: int) -> R:
        with suppress(ZeroDivisionError):
            if ops.is_finite(image := psi(y) if edge is None or y > edge else y):
                return image
        raise undefined(n)

    return step


def exact_orbit(scalar: Map, ops: Rationals) -> Iterator[fmpq]:
    """y_1, y_2, ... as fractions. It ends at a fixed point, or with `NotRational`."""
    y, step = scalar.start(ops), plain_stepper(scalar, ops)
    for n in count(1):
        yield y
        y, previous = ops.bounded(step(y, n)), y
        if y == previous:
            return


def _require_apart(pair: SymmetricPair, ops: Pointwise[R]) -> None:
    if not (1 - 2 * pair.start(ops)) * (1 << ops.bits // 2) > 2:
        raise Undecided("the hypotheses are too close to tell apart")


def _pair_ball_step(pair: SymmetricPair, ops: Balls) -> Stepper[arb]:
    _require_apart(pair, ops)
    psi, floor = pair.psi(ops), pair.limit(ops)

    def step(y: arb, _: int) -> arb:
        # psi increases and psi(y) / y does not, so the relative radius is carried unchanged.
        middle = y.mid()
        return psi(middle) * (y / middle)

    if floor is None:
        return step

    def shifted_step(y: arb, _: int) -> arb:
        # The same holds of the gap to the limit. Once the ball is at the limit, it stays.
        middle = y.mid()
        gap = middle - floor
        if gap.rel_accuracy_bits() > 8 and gap > 0 and (image := psi(middle)).is_finite():
            return floor + (image - floor) * ((y - floor) / gap)
        return y if y.contains(floor) else y.union(floor)

    return shifted_step


def _user_ball_step(user: Psi, ops: Balls) -> Stepper[arb]:
    psi, slope = user.psi(ops), user.slope(ops)

    def at_point(y: arb) -> arb:
        """psi, with more bits where its formula cancels, as sqrt(1 + y) - 1 does near 0."""
        image, bits = psi(y), ops.bits
        most = 2 * bits - 4 * log2(y) if -limits.WORKING_BITS / 4 < log2(y) < -16 else 0
        while image.rel_accuracy_bits() < ops.bits - 16 and (bits := 2 * bits) < most:
            image = finer(bits)(y)
        return image

    @cache
    def finer(bits: int) -> Function[arb]:
        with working_precision(bits) as fine:
            return working_precision(bits)(user.psi(fine))

    def step(y: arb, n: int) -> arb:
        image = psi(y)
        if not image.rad() * abs(y.mid()) < y.rad() * abs(image.mid()) * (1 + 8 / n):
            # The formula widens the ball more than the map does: use the mean value theorem.
            centred = at_point(y.mid()) + slope(y) * (y - y.mid())
            image = centred if centred.rad() < image.rad() else image
        if image.rel_one_accuracy_bits() > 20:
            return image
        ends = y.lower(), y.upper()
        if y.rel_accuracy_bits() > 20 and not any(at_point(end).is_finite() for end in ends):
            raise undefined(n)
        raise Undecided("psi magnifies errors (chaos, with no limit), or is undefined on its orbit")

    return step


def undefined(n: int) -> InputError:
    return InputError(f"psi is undefined at y_n for n = {n}")
