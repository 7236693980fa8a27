"""The hypotheses of Lemma A.2 on (0, y_1), looked at for a given map."""

from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction

from numeric.core.arithmetic import Series, working_precision
from numeric.core.value import Accuracy, Value
from numeric.scalar.limit import Limit
from numeric.scalar.maps import SymmetricPair
from numeric.scalar.stepping import Map

_EVEN_POINTS = 256
_HALVINGS = 256


@dataclass(frozen=True)
class Failure:
    """A hypothesis that certainly fails. If `upper` is False, only the lower envelope needs it."""

    reason: str
    upper: bool


def failure(scalar: Map) -> Failure | None:
    """The first hypothesis found to fail.

    A symmetric pair meets them all exactly when its limit is 0. A user's map is tried at sample
    points, so there None proves nothing.
    """
    if isinstance(scalar, SymmetricPair):
        if Limit(scalar).is_zero:
            return None
        with working_precision(64) as ops:
            floor = Value(scalar.limit(ops), Accuracy.CERTIFIED, 6)
        return Failure(f"phi is not positive on (0, y_1): it is 0 up to the limit {floor}", True)

    found = None
    with working_precision(8 * _HALVINGS) as ops:
        series = Series(ops, 3)
        phi = scalar.phi(series)
        for y in _sample_points(scalar.y1):
            value, slope, bend = series.taylor(phi, ops.number(y))
            at = f"at y = {Value.exact(y, 6)}"
            if not scalar.phi(ops)(ops.number(y)).is_finite():
                return Failure(f"psi is undefined {at}", True)
            if value <= 0:
                return Failure(f"phi is not positive {at}", True)
            if slope < 0:
                return Failure(f"phi is not increasing {at}", True)
            if slope > 1:
                found = found or Failure(f"psi is not increasing {at}", False)
            if bend < 0:
                found = found or Failure(f"psi is not concave {at}", False)
    return found


def _sample_points(y1: Fraction) -> Iterator[Fraction]:
    yield y1 * (1 - Fraction(1, 1 << 40))
    yield from (y1 * k / _EVEN_POINTS for k in range(_EVEN_POINTS - 1, 0, -1))
    yield from (y1 / _EVEN_POINTS / 2**k for k in range(1, _HALVINGS))
