"""The rule's way, as points to draw: into the stopping set, and down the cobweb of psi."""

from collections.abc import Iterable
from fractions import Fraction
from typing import NamedTuple

from numeric.core.arithmetic import Pointwise, R
from numeric.core.errors import InputError
from numeric.core.precision import Precision, refine
from numeric.core.value import Value
from numeric.model.model import Model
from numeric.scalar.maps import Psi, require_scalar_map, scalar_map
from proofs_check.results.bounds import bounds
from proofs_check.results.drawing import DRAWN_DIGITS, double
from proofs_check.results.iterate import iterate

PlanePoint = tuple[float, float]

LEAST_MARGIN = 1e-3  # of the plane that is shown, from its corner (1, 1)
_PATH_STEPS = 60  # that are taken one by one, whichever n were asked for
_COBWEB_STEPS = 12
_GRAPH_POINTS = 60


class StoppingPath(NamedTuple):
    """(y_11, y_22) from n = 1 to `last`, and the corners of the stopping set (3.10)."""

    points: list[PlanePoint]
    last: int
    freezes: bool
    corners: list[PlanePoint]
    has_area: bool


def has_plane_path(model: Model | Psi) -> bool:
    """Whether there are two hypotheses, whose path is neither a diagonal nor a mere dot."""
    if isinstance(model, Psi) or model.size > 2 or scalar_map(model):
        return False
    return double(iterate(model, 1, digits=DRAWN_DIGITS).rows[0].risk) > LEAST_MARGIN


def stopping_path(model: Model | Psi, ns: Iterable[int]) -> StoppingPath:
    if isinstance(model, Psi) or model.size > 2:
        raise InputError("the stopping set can be drawn for two hypotheses only")
    # The set is 1 - y_22 <= a_12 y_11 and 1 - y_11 <= a_21 y_22. An a above 1 cuts nothing off.
    a = bounds(model, digits=DRAWN_DIGITS).stopping_set
    a12, a21 = min(double(a[0][1]), 1), min(double(a[1][0]), 1)
    x, y = ((1 - side) / (1 - a12 * a21) if a12 * a21 < 1 else 0.5 for side in (a21, a12))
    corners = [(1, 1), (1, 1 - a12), (x, y), (1 - a21, 1)]
    last = max(ns := set(ns), default=_PATH_STEPS)
    ns.update(range(1, min(last, _PATH_STEPS) + 1))
    path = iterate(model, ns, digits=DRAWN_DIGITS, force=True)
    rows = [row for row in path.rows if row.n <= (path.frozen_at or last)]
    points = [(double(row.matrix[0][0]), double(row.matrix[1][1])) for row in rows]
    return StoppingPath(points, rows[-1].n, bool(path.frozen_at), corners, a12 * a21 > 0)


def cobweb(model: Model | Psi) -> tuple[list[float], list[PlanePoint]]:
    """The first steps of the orbit, and the graph of psi over their range."""
    scalar = require_scalar_map(model)
    rows = iterate(model, range(1, _COBWEB_STEPS + 2), digits=DRAWN_DIGITS).rows
    ys = [double(row.risk) for row in rows]
    if not any(ys):
        raise InputError("y_1 is too small for a cobweb to show anything")
    foot, top = min(1.15 * min(ys), 0), max(1.15 * max(ys), 0)
    top = top if isinstance(scalar, Psi) else min(top, 0.5)
    shares = [(k / _GRAPH_POINTS) ** 2 for k in range(1, _GRAPH_POINTS)] + [0.999]

    def psi(y: float) -> Value | None:
        def compute(ops: Pointwise[R]) -> list[R]:
            point = ops.number(Fraction(y))
            limit = None if isinstance(scalar, Psi) else scalar.limit(ops)
            # Below its limit, no observation can change the decision.
            fixed = limit is not None and ops.is_negative(point - limit)
            return [point if fixed else scalar.psi(ops)(point)]

        try:
            return refine(compute, Precision(DRAWN_DIGITS), max_bits=2000)[0]
        except InputError:  # a user's psi need not be defined away from its orbit
            return None

    return ys, [(y := foot + (top - foot) * share, double(psi(y))) for share in shares]
