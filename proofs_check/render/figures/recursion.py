"""The rule's path: into the stopping set, and down the cobweb of psi."""

import math
from fractions import Fraction
from typing import Any

from numeric.core.arithmetic import Number
from numeric.core.errors import InputError
from numeric.core.precision import Precision, refine
from numeric.model.model import Model
from numeric.scalar.maps import Psi, require_scalar_map, scalar_map
from proofs_check.render.figures.canvas import COLOURS, Picture, thinned
from proofs_check.render.figures.curves import DIGITS, risk
from proofs_check.render.figures.scales import double
from proofs_check.render.notation import as_power
from proofs_check.results.iterate import Iteration, iterate

_PATH_STEPS = 60  # that are drawn one by one, whichever n were asked for
_LEAST_MARGIN = 1e-3  # of the plane that is shown, from its corner (1, 1)
_COBWEB_STEPS = 12
_GRAPH_POINTS = 60


def iteration(picture: Picture, result: Iteration) -> None:
    """The paper's own figure for two hypotheses, unless the path is a diagonal or a mere dot."""
    is_plane = scalar_map(result.model) is None and _is_pair(result.model)
    if is_plane:
        is_plane = double(iterate(result.model, 1, digits=DIGITS).rows[0].risk) > _LEAST_MARGIN
    (stopping_set if is_plane else risk)(picture, result)


def _is_pair(model: Model | Psi) -> bool:
    return isinstance(model, Model) and model.size == 2


def stopping_set(picture: Picture, result: Any) -> None:
    """Figures 1 and 2 of the paper: (y_11, y_22) moves until it reaches the set (3.10)."""
    from proofs_check.results.bounds import bounds

    if not _is_pair(model := result.model):
        raise InputError("the stopping set can be drawn for two hypotheses only")
    # The set is 1 - y_22 <= a_12 y_11 and 1 - y_11 <= a_21 y_22. An a above 1 cuts nothing off.
    a = bounds(model, digits=DIGITS).stopping_set
    a12, a21 = min(double(a[0][1]), 1), min(double(a[1][0]), 1)
    apex = [(1 - side) / (1 - a12 * a21) if a12 * a21 < 1 else 0.5 for side in (a21, a12)]
    corners = [(1, 1), (1, 1 - a12), apex, (1 - a21, 1)]

    last = result.rows[-1].n if result.rows else _PATH_STEPS
    ns = {*range(1, min(last, _PATH_STEPS) + 1), *(row.n for row in thinned(result.rows))}
    path = iterate(model, ns, digits=DIGITS, force=True)
    rows = [row for row in path.rows if row.n <= (path.frozen_at or last)]
    points = [(double(row.matrix[0][0]), double(row.matrix[1][1])) for row in rows]

    picture.set_size_inches(4.4, 4.2)
    axes = picture.subplots()
    name = r"the stopping set $\mathcal{Y}$"
    if a12 * a21:
        axes.fill(*zip(*corners, strict=True), facecolor="0.82", edgecolor="0.4", label=name)
    else:  # it is a segment or a point
        style: dict[str, Any] = {"color": "0.6", "linewidth": 5, "markersize": 5}
        axes.plot(*zip(*corners, strict=True), marker="s", label=name, **style)
    axes.plot(*zip(*points, strict=True), "o-", color="black", markersize=2.5, label="the rule")
    _name_point(axes, points, 1, 5)
    if points[-1] != points[0]:
        _name_point(axes, points[::-1], rows[-1].n, 13 if path.frozen_at else 5)
    low = max(0, 1 - max(1.25 * (1 - min(map(min, points))), _LEAST_MARGIN))
    limits = (low - (1 - low) / 30, 1 + (1 - low) / 15)
    axes.set(xlabel="$y_{11}(n)$", ylabel="$y_{22}(n)$", xlim=limits, ylim=limits, aspect=1)
    picture.finish(model)


def _name_point(axes: Any, path: list[tuple[float, float]], n: int, gap: int) -> None:
    """Name the first point of the path, beside the path and away from the stopping set."""
    count = power.latex if (power := as_power(n)) else n
    if len(str(count)) > 20:
        count = f"10^{{{math.log10(n):.1f}}}"
    start = complex(*path[0])
    steps = (complex(*point) - start for point in path)
    normal = 1j * next((step for step in steps if abs(step) > 0.02), 1 - 1j)
    normal *= (-gap if normal.real + normal.imag > 0 else gap) / abs(normal)
    if abs(start - (1 + 1j)) < 0.01:  # the set is all around the corner
        normal = 6j
    elif start.imag < 0.05:  # there is no room beneath
        normal = -gap + 0j
    across = "center" if abs(normal.real) < gap / 5 else "left" if normal.real > 0 else "right"
    axes.annotate(
        f"$n={count}$",
        path[0],
        (normal.real, normal.imag),
        textcoords="offset points",
        ha=across if start.real > 0.12 else "left",
        va="center" if abs(normal.imag) < gap / 5 else "bottom" if normal.imag > 0 else "top",
    )


def cobweb(picture: Picture, result: Any) -> None:
    """psi over the range of the orbit, and the first steps of the orbit."""
    if result.model is None:
        raise InputError("a cobweb needs a model, or --psi with --y1")
    scalar = require_scalar_map(result.model)
    rows = iterate(result.model, range(1, _COBWEB_STEPS + 2), digits=DIGITS).rows
    ys = [double(row.risk) for row in rows]
    if not ys[0]:
        raise InputError("y_1 is too small for a cobweb to show anything")
    top = min(1.15 * max(ys), 1 if isinstance(scalar, Psi) else 0.5)
    grid = [top * (k / _GRAPH_POINTS) ** 2 for k in range(1, _GRAPH_POINTS)] + [top * 0.999]

    def psi(y: float) -> float:
        def compute(ops: Any) -> list[Number]:
            point = ops.number(Fraction(y))
            limit = None if isinstance(scalar, Psi) else scalar.limit(ops)
            # Below its limit, no observation can change the decision.
            fixed = limit is not None and ops.is_negative(point - limit)
            return [point if fixed else scalar.psi(ops)(point)]

        try:
            return double(refine(compute, Precision(DIGITS), max_bits=2000)[0])
        except InputError:  # a user's psi need not be defined away from its orbit
            return math.nan

    picture.set_size_inches(4.4, 4.2)
    axes = picture.subplots()
    axes.plot(grid, list(map(psi, grid)), color="black", linewidth=1.4, label=r"$\psi(y)$")
    axes.plot([0, top], [0, top], "--", color="0.45", linewidth=0.8, label="$y$")
    corners = [y for y in ys for _ in range(2)]
    steps = corners[:-1], [0, *corners[2:]]
    axes.plot(*steps, color=COLOURS[1], linewidth=0.7, marker=".", markersize=3, label="the orbit")
    axes.annotate("$y_1$", (ys[0], 0), (3, 4), textcoords="offset points")
    axes.set(xlabel="$y$", ylabel=r"$\psi(y)$", xlim=(0, top), ylim=(0, top), aspect=1)
    picture.finish(result.model, columns=3)
