"""The first n at which y_n is at most a target, and the limit of y_n."""

from contextlib import suppress
from fractions import Fraction
from itertools import islice

from flint import arb

from numeric.calculus.forms.cell import Forms
from numeric.calculus.forms.form import Form
from numeric.core import limits
from numeric.core.arithmetic import Rationals, ceiling, log2, to_fmpq, working_precision
from numeric.core.errors import InputError, NotRational, Undecided, Unverified
from numeric.core.precision import Precision, evaluate, is_tight, refuse_inexact
from numeric.core.value import Accuracy, Value
from numeric.scalar.fixed_point import slides_to
from numeric.scalar.limit import OrbitLimit
from numeric.scalar.maps import MirrorPair, Psi, SymmetricPair
from numeric.scalar.moebius import harmonic_orbit
from numeric.scalar.orbit import PATIENCE, ScalarWalk
from numeric.scalar.stepping import Map, exact_orbit

_ALL_DIGITS = 200  # of n; a longer n gets its leading digits only


def limit_of(scalar: Map, precision: Precision) -> Value:
    """The limit of y_n. If it cannot be proved that there is one, that is an `InputError`."""
    found = first_at_most(scalar, None, precision)
    assert isinstance(found, Value)
    return found


def first_at_most(
    scalar: Map, target: Fraction | None, precision: Precision
) -> tuple[int, bool] | Value:
    """The first n, and whether it was rounded up; or the limit of y_n, if there is no such n."""
    if isinstance(scalar, SymmetricPair) and (target is None or _not_above_limit(scalar, target)):
        return evaluate(lambda ops: [scalar.limit(ops) or ops.number(0)], precision)[0]
    try:
        for n, y in enumerate(islice(exact_orbit(scalar, Rationals()), PATIENCE), 1):
            if target is not None and y <= to_fmpq(target):
                return n, False
        if n < PATIENCE:
            return Value.exact(y, precision.digits)
    except NotRational:
        pass

    wanted = "the limit" if target is None else "the first n"
    bits, reason = precision.bits + 32, "the enclosures stay too wide"
    for _ in range(6):
        with working_precision(bits) as balls:
            try:
                found = _search(ScalarWalk(scalar, balls, precision, True, of_gap=True), target)
            except Undecided as error:
                bits, reason = 2 * bits, str(error)
                continue
            except Unverified as error:
                raise InputError(f"{wanted} cannot be certified: {error}") from None
            if isinstance(found, Value):
                return found
            if isinstance(found, int):
                return found, False
            if (whole := found.ceil().unique_fmpz()) is not None:
                return int(whole), False
            if log2(found) > limits.N_DIGITS * 3.3219:
                raise InputError(f"the first n is above the limit of 10^{limits.N_DIGITS}")
            if found > 10**_ALL_DIGITS:
                digits = min(precision.digits, _ALL_DIGITS)
                lead, exponent = Value(found, Accuracy.CERTIFIED).significand(digits, "up")
                return int(lead * 10**exponent), True
            if target and (whole := found.unique_fmpz()) is not None and found.rad() < 0.25:
                n = int(whole)
                if closed_form := harmonic_orbit(scalar):
                    return n + (closed_form(n) > to_fmpq(target)), False
                reason = f"y_n may equal the target at n = {n}; if it is above, the next n is first"
                if -log2(found.rad()) > 64 + 2 * target.denominator.bit_length():
                    break
            bits = max(int(log2(found)), bits) + 48
    raise InputError(f"{wanted} cannot be settled: {reason}")


def _not_above_limit(pair: SymmetricPair, target: Fraction) -> bool:
    """A pair's orbit never reaches its limit, which may be a fraction, as for Cauchy's at 3/4."""
    for bits in (256, 4096, limits.WORKING_BITS):
        with working_precision(bits) as ops:
            floor = OrbitLimit(pair).value(ops)
            if (below := ops.number(target) <= floor) or ops.number(target) > floor:
                return below
    with suppress(TypeError, NotRational):
        if isinstance(pair, MirrorPair):
            if pair.limit(Rationals()) == to_fmpq(target):
                return True
        elif pair.limit(Forms()) == Form.of(target):
            return True
    raise InputError("the target cannot be told from the limit of the risk")


def _search(walk: ScalarWalk, target: Fraction | None) -> int | arb | Value:
    """The first n; or a ball of times whose ceiling it is; or the limit."""
    ops, goal = walk.ops, arb.neg_inf()
    if target is not None:
        with working_precision(ops.bits + 2 * target.denominator.bit_length()) as fine:
            goal = fine.number(target)
    stepped = 0
    while stepped < PATIENCE:
        stepped += (count := 3 * stepped + (16 if isinstance(walk.scalar, Psi) else walk.warm_up))
        for _ in range(count):
            if walk.y <= goal:
                return walk.n
            if not walk.y > goal:
                raise Undecided("y_n cannot be told from the target")
            walk.step(1)
        if not walk.y > goal:
            continue
        jump = walk.jump(anew=True)
        if (limit := _limit_above(walk, jump.limit, target)) is not None:
            return limit
        ahead = target is not None and jump.limit.side > 0 and jump.limit.gap(ops, goal) > 0
        if ahead and walk.n > walk.warm_up and walk.is_monotone():
            y, done = jump.time_to(walk.y, goal)
            if y is None:
                return walk.n + arb(done)
            walk.y, walk.n = y, walk.n + ceiling(done)
    raise InputError(f"the orbit of psi cannot be shown to settle in {stepped:,} steps")


def _limit_above(walk: ScalarWalk, limit: OrbitLimit, target: Fraction | None) -> Value | None:
    """The limit, if the orbit is proved to tend to it, and to stay above the target on its way."""
    if not isinstance(walk.scalar, Psi):
        return None
    ops, y, point = walk.ops, walk.y, limit.value(walk.ops)
    goal = arb.neg_inf() if target is None else ops.number(target)
    contracts = point - abs(y - point) > goal and limit.ratio(ops, y, rigorous=True) is not None
    if not (contracts or ((point > goal or limit.point == target) and slides_to(limit, ops, y))):
        return None
    if isinstance(limit.point, Fraction):
        with suppress(NotRational):  # a kink may lie at a constant such as sqrt(2)
            return Value.exact(limit.point, walk.precision.digits)
    refuse_inexact(walk.precision, "the limit is not known to be a fraction")
    if not is_tight(point, walk.precision.bits):
        raise Undecided("the limit cannot be located")
    return Value(point, Accuracy.CERTIFIED, walk.precision.digits)
