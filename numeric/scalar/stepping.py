"""One step of the scalar map, in each arithmetic, with an error that stays small."""

from collections.abc import Callable, Iterator
from itertools import count
from typing import TypeAlias

from numeric.core.arithmetic import Arithmetic, Balls, Number, Pointwise, Rationals
from numeric.core.errors import InputError, Undecided
from numeric.scalar.maps import Psi, SymmetricPair

Map: TypeAlias = Psi | SymmetricPair
Step: TypeAlias = Callable[[Number, int], Number]  # (y_n, n) -> y_(n+1)


def stepper(scalar: Map, ops: Arithmetic) -> Step:
    return _user_step(scalar, ops) if isinstance(scalar, Psi) else _pair_step(scalar, ops)


def exact_orbit(scalar: Map, ops: Rationals) -> Iterator[Number]:
    """y_1, y_2, ... as fractions. It ends at a fixed point, or with `NotRational`."""
    y, step = scalar.start(ops), stepper(scalar, ops)
    for n in count(1):
        yield y
        y, previous = ops.bounded(step(y, n)), y
        if y == previous:
            return


def _pair_step(pair: SymmetricPair, ops: Arithmetic) -> Step:
    psi = pair.psi(ops)
    if isinstance(ops, Rationals):
        return lambda y, _: psi(y)
    assert isinstance(ops, Pointwise)
    floor, half = pair.limit(ops), ops.number(1) / 2
    if not (half - pair.start(ops)) * 2 ** (ops.bits // 2) > 1:
        raise Undecided("the hypotheses are too close to tell apart")
    if not isinstance(ops, Balls):
        # Within rounding of the limit, the threshold may not exist.
        edge = 0 if floor is None else floor + 1024 * (floor * ops.number(1).context.eps)
        return lambda y, _: psi(y) if y > edge else y

    def step(y: Number, _: int) -> Number:
        # psi increases and psi(y) / y does not, so the relative radius is carried unchanged.
        middle = y.mid()
        return psi(middle) * (y / middle)

    def shifted_step(y: Number, _: int) -> Number:
        # The same holds of the gap to the limit. Once the ball is at the limit, it stays.
        middle = y.mid()
        gap = middle - floor
        if gap.rel_accuracy_bits() > 8 and gap > 0 and (image := psi(middle)).is_finite():
            return floor + (image - floor) * ((y - floor) / gap)
        return y if y.contains(floor) else y.union(floor)

    return step if floor is None else shifted_step


def _user_step(user: Psi, ops: Arithmetic) -> Step:
    psi = user.psi(ops)
    slope = user.slope(ops) if isinstance(ops, Balls) else None

    def step(y: Number, n: int) -> Number:
        try:
            image = psi(y)
        except ZeroDivisionError:
            raise undefined(n) from None
        if slope is not None and not image.rad() * y.mid() < y.rad() * image.mid() * (1 + 8 / n):
            # The formula widens the ball more than the map does: use the mean value theorem.
            centred = psi(y.mid()) + slope(y) * (y - y.mid())
            image = centred if centred.rad() < image.rad() else image
        if not 0 < image < 1:
            _require_probability(ops, image, y, n, psi)
        return image

    return step


def _require_probability(
    ops: Arithmetic, image: Number, y: Number, n: int, psi: Callable[[Number], Number]
) -> None:
    if image < 0 or image > 1:
        side = "below 0" if image < 0 else "above 1"
        raise InputError(f"psi leaves its domain [0, 1]: y_n is {side} at n = {n + 1}")
    if not isinstance(ops, Balls):
        if not ops.is_finite(image):
            raise undefined(n)
        return
    if image.is_finite() and image.rad() * 2**20 < 1:
        return
    ends = y.lower(), y.upper()
    if y.rad() * 2**20 < y.mid() and not any(psi(end).is_finite() for end in ends):
        raise undefined(n)
    raise Undecided("psi magnifies errors (chaos, with no limit), or is undefined on its orbit")


def undefined(n: int) -> InputError:
    return InputError(f"psi is undefined at y_n for n = {n}")
