"""The hypotheses of Lemma A.2 on (0, y_1), decided for a given map."""

from dataclasses import dataclass
from fractions import Fraction
from itertools import pairwise

from numeric.calculus.forms.cell import between
from numeric.calculus.forms.signs import Root, inner_ends
from numeric.core.arithmetic import working_precision
from numeric.core.value import Accuracy, Value
from numeric.scalar.limit import OrbitLimit
from numeric.scalar.maps import Psi, SymmetricPair
from numeric.scalar.shape import MapQuantity, signs_of
from numeric.scalar.stepping import Map

# What must be positive, whether it may also be 0, and whether the upper envelope needs that.
_CONDITIONS: tuple[tuple[MapQuantity, bool, str, bool], ...] = (
    ("phi", False, "phi is not positive", True),
    ("psi", False, "psi is not positive", True),
    ("phi'", True, "phi is not increasing", True),
    ("psi'", True, "psi is not increasing", False),
    ("phi''", True, "psi is not concave", False),
)


@dataclass(frozen=True)
class FailedHypothesis:
    """A hypothesis that certainly fails. If `upper` is False, only the lower envelope needs it."""

    reason: str
    upper: bool


def failure(scalar: Map) -> FailedHypothesis | None:
    """The first hypothesis found to fail. None proves nothing; `are_proved` does.

    A symmetric pair meets them all exactly when its limit is 0.
    """
    if isinstance(scalar, SymmetricPair):
        if OrbitLimit(scalar).is_zero:
            return None
        with working_precision(64) as ops:
            floor = Value(OrbitLimit(scalar).value(ops), Accuracy.CERTIFIED, 6)
        return FailedHypothesis(
            f"phi is not positive on (0, y_1): it is 0 up to the limit {floor}", True
        )
    if scalar.y1 <= 0:
        return FailedHypothesis("y_1 is not positive", True)
    for quantity, may_vanish, reason, upper in _CONDITIONS:
        found = signs_of(scalar, quantity, Fraction(0), scalar.y1)
        for (low, high), sign in zip(pairwise(found.points), found.signs, strict=True):
            y = between(*inner_ends(low, high))
            if not _is_defined(scalar, y):
                return FailedHypothesis(f"psi is undefined at y = {Value.exact(y, 6)}", True)
            if sign < 0 or (sign == 0 and found.rigorous and not may_vanish):
                return FailedHypothesis(f"{reason} at y = {Value.exact(y, 6)}", upper)
        if not may_vanish and (zero := _zero(scalar, quantity)) is not None:
            return FailedHypothesis(f"{reason} at y = {Value.exact(zero, 6)}", upper)
    return None


def are_proved(scalar: Map, upper_only: bool = False) -> bool:
    """Whether the hypotheses hold throughout, and not only wherever they were tried."""
    if (failed := failure(scalar)) and (failed.upper or not upper_only):
        return False
    return isinstance(scalar, SymmetricPair) or all(
        signs_of(scalar, quantity, Fraction(0), scalar.y1).rigorous
        for quantity, _, _, upper in _CONDITIONS
        if upper or not upper_only
    )


def _is_defined(user: Psi, y: Fraction) -> bool:
    with working_precision(4096) as ops:
        return user.psi(ops)(ops.number(y)).is_finite()


def _zero(user: Psi, quantity: MapQuantity) -> Fraction | None:
    """A point inside, or near one, at which the quantity touches 0."""
    with working_precision(4096) as ops:
        f = user.phi(ops) if quantity == "phi" else user.psi(ops)
        for point in signs_of(user, quantity, Fraction(0), user.y1).points[1:-1]:
            if isinstance(point, Root):
                return point.low
            if point is not None and not f(ops.number(point)) > 0:
                return point
    return None
