"""The gap from y_n to a limit that is known exactly."""

from collections.abc import Callable, Sequence
from typing import TypeAlias

from flint import arb

from numeric.core import limits
from numeric.core.arithmetic import Balls, working_precision
from numeric.core.errors import InputError
from numeric.core.precision import Precision, is_tight
from numeric.core.value import Value
from numeric.scalar.maps import SymmetricPair
from numeric.scalar.orbit import gaps, orbit
from numeric.scalar.stepping import Map

ExactPoint: TypeAlias = Callable[[Balls], arb]


def gaps_to(limit: ExactPoint, scalar: Map, ns: Sequence[int], precision: Precision) -> list[Value]:
    """y_n - limit. `gaps` guesses the limit of a user's map, so it only refines a difference."""
    if isinstance(scalar, SymmetricPair):
        return gaps(scalar, ns, precision)
    most = limits.JUMP_DIGITS if precision.digits <= limits.JUMP_DIGITS else limits.DIGITS
    fine = Precision(min(2 * precision.digits + 40, most), "arb", force=precision.force)
    ys = orbit(scalar, ns, fine)
    with working_precision(fine.bits + 32) as balls:
        point = limit(balls)
        found = {
            n: Value(y.ball() - point, y.accuracy, precision.digits)
            for n, y in zip(ns, ys, strict=True)
        }
    loose = [n for n in ns if not is_tight(found[n].raw, precision.bits)]
    for n, gap in zip(loose, gaps(scalar, loose, precision), strict=True):
        if not found[n].ball().overlaps(gap.ball()):
            raise InputError("the gap to the limit is out of reach at so large an n")
        found[n] = gap
    return list(found.values())
