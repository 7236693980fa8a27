"""The first n at which y_n is at most a target."""

from fractions import Fraction
from itertools import islice

from flint import arb

from numeric.core import limits
from numeric.core.arithmetic import Balls, Number, Rationals, to_fmpq, working_precision
from numeric.core.errors import InputError, NotRational, Undecided, Unverified
from numeric.core.precision import Precision, evaluate
from numeric.core.progress import paced
from numeric.core.value import Accuracy, Value
from numeric.scalar.limit import Limit, log2
from numeric.scalar.maps import Psi, SymmetricPair
from numeric.scalar.moebius import harmonic_orbit
from numeric.scalar.orbit import PATIENCE, Walk
from numeric.scalar.stepping import Map, exact_orbit

_ALL_DIGITS = 200  # of n; a longer n gets its leading digits only


def first_at_most(scalar: Map, target: Fraction, precision: Precision) -> tuple[int, bool] | Value:
    """The first n, and whether it was rounded up; or the limit of y_n, if there is no such n."""
    try:
        ops = Rationals()
        for n, y in enumerate(islice(exact_orbit(scalar, ops), PATIENCE), 1):
            if y <= ops.number(target):
                return n, False
        if n < PATIENCE:
            return Value.exact(y, precision.digits)
    except NotRational:
        pass
    if isinstance(scalar, SymmetricPair) and _not_above_limit(scalar, target):
        return evaluate(lambda ops: [scalar.limit(ops) or 0], precision)[0]

    bits, reason = precision.bits + 32, "the enclosures stay too wide"
    for _ in range(6):
        with working_precision(bits) as balls:
            try:
                found = _search(Walk(scalar, balls, precision, True, of_gap=True), target)
            except Undecided as error:
                bits, reason = 2 * bits, str(error)
                continue
            except Unverified as error:
                raise InputError(f"the first n cannot be certified: {error}") from None
            if isinstance(found, Value):
                return found
            if isinstance(found, int):
                return found, False
            if (n := found.ceil().unique_fmpz()) is not None:
                return int(n), False
            if log2(found) > limits.N_DIGITS * 3.3219:
                raise InputError(f"the first n is above the limit of 10^{limits.N_DIGITS}")
            if found > 10**_ALL_DIGITS:
                digits = min(precision.digits, _ALL_DIGITS)
                lead, exponent = Value(found, Accuracy.CERTIFIED).significand(digits, "up")
                return int(lead) * 10 ** int(exponent), True
            if (n := found.unique_fmpz()) is not None and found.rad() < 0.25:
                if closed_form := harmonic_orbit(scalar):
                    return int(n) + (closed_form(int(n)) > to_fmpq(target)), False
                reason = f"y_n may equal the target at n = {n}; if it is above, the next n is first"
                if -log2(found.rad()) > 64 + 2 * target.denominator.bit_length():
                    break
            bits = max(int(log2(found)), bits) + 48
    raise InputError(f"the first n cannot be settled: {reason}")


def _not_above_limit(pair: SymmetricPair, target: Fraction) -> bool:
    for bits in (256, 4096, limits.WORKING_BITS):
        with working_precision(bits) as ops:
            floor = Limit(pair).value(ops)
            if (below := ops.number(target) <= floor) or ops.number(target) > floor:
                return bool(below)
    return True  # a rational limit, as for Cauchy shifts by 3/4, which the orbit never reaches


def _search(walk: Walk, target: Fraction) -> int | Number | Value:
    """The first n; or a ball of times whose ceiling it is; or the limit."""
    ops = walk.ops
    with working_precision(ops.bits + 2 * target.denominator.bit_length()) as fine:
        goal = fine.number(target)
    for _ in range(PATIENCE // walk.warm_up):
        for _ in paced(walk.warm_up, force=True):
            if walk.y <= goal:
                return walk.n
            if not walk.y > goal:
                raise Undecided("y_n cannot be told from the target")
            walk.step(1)
        jump = walk.jump(anew=True)
        if isinstance(walk.scalar, Psi) and (floor := _barrier(walk, jump.limit, target)):
            return floor[0]
        ahead = jump.limit.side > 0 and jump.limit.gap(ops, goal) > 0
        if walk.y > goal and ahead and walk.is_monotone():
            y, done = jump.time_to(walk.y, goal)
            if y is None:
                return walk.n + done
            walk.y, walk.n = y, walk.n + done
    raise InputError(f"the orbit of psi neither reaches the target nor settles in {walk.n:,} steps")


def _barrier(walk: Walk, limit: Limit, target: Fraction) -> list[Value]:
    """The limit, if the orbit provably stays above the target from here on."""
    ops, y = walk.ops, walk.y
    point, goal = limit.value(ops), ops.number(target)
    if not limit.fixed and not limit.is_zero:
        return []
    if limit.ratio(ops, y, rigorous=True) is not None and point - abs(y - point) > goal:
        stays = True
    else:
        # An increasing psi cannot carry a point across its fixed point.
        exact = isinstance(limit.point, Fraction) and limit.point >= target
        stays = limit.fixed and (exact or point > goal) and y > goal and _rises(walk, point, y, ops)
    if not stays:
        return []
    digits = walk.precision.digits
    if isinstance(limit.point, Fraction):
        return [Value.exact(limit.point, digits)]
    return [Value(point, Accuracy.CERTIFIED, digits)]


def _rises(walk: Walk, start: Number, end: Number, ops: Balls) -> bool:
    """Whether psi increases between the two points, and moves `end` towards `start`."""
    slope, pieces = walk.scalar.slope(ops), 64
    step = (end - start) / pieces
    return bool(walk.scalar.phi(ops)(end) * (end - start) > 0) and all(
        slope(start + step * arb(k + 0.5, 0.5)) > 0 for k in range(pieces)
    )
