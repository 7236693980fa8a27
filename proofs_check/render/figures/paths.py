"""The rule's path: into the stopping set, and down the cobweb of psi."""

import math

from matplotlib.axes import Axes

from numeric.core.errors import InputError
from proofs_check.document import model_name
from proofs_check.render.figures.canvas import COLOURS, Picture, thinned
from proofs_check.render.figures.curves import risk
from proofs_check.render.notation import as_power
from proofs_check.results import paths
from proofs_check.results.bounds_result import Bounds
from proofs_check.results.derive import Derivation
from proofs_check.results.envelopes import Envelopes
from proofs_check.results.iterate import Iteration


def stopping_set_or_risk(picture: Picture, result: Iteration) -> None:
    (stopping_set if paths.has_plane_path(result.model) else risk)(picture, result)


def stopping_set(picture: Picture, result: Iteration | Bounds) -> None:
    """Figures 1 and 2 of the paper: (y_11, y_22) moves until it reaches the set (3.10)."""
    path = paths.stopping_path(result.model, thinned([row.n for row in result.rows]))
    points, outline = path.points, list(zip(*path.corners, strict=True))
    picture.set_size_inches(4.4, 4.2)
    axes = picture.subplots()
    name = r"the stopping set $\mathcal{Y}$"
    if path.has_area:
        axes.fill(*outline, facecolor="0.82", edgecolor="0.4", label=name)
    else:
        axes.plot(*outline, marker="s", label=name, color="0.6", linewidth=5, markersize=5)
    axes.plot(*zip(*points, strict=True), "o-", color="black", markersize=2.5, label="the rule")
    _name_point(axes, points, 1, 5)
    if points[-1] != points[0]:
        _name_point(axes, points[::-1], path.last, 13 if path.freezes else 5)
    low = max(0, 1 - max(1.25 * (1 - min(map(min, points))), paths.LEAST_MARGIN))
    limits = (low - (1 - low) / 30, 1 + (1 - low) / 15)
    axes.set(xlabel="$y_{11}(n)$", ylabel="$y_{22}(n)$", xlim=limits, ylim=limits, aspect=1)
    picture.finish(model_name(result.model))


def _name_point(axes: Axes, path: list[paths.PlanePoint], n: int, gap: int) -> None:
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


def cobweb(picture: Picture, result: Iteration | Derivation | Envelopes) -> None:
    """psi over the range of the orbit, and the first steps of the orbit."""
    if result.model is None:
        raise InputError("a cobweb needs a model, or --psi with --y1")
    ys, graph = paths.cobweb(result.model)
    grid, heights = zip(*graph, strict=True)
    ends = min(grid[0], 0), max(grid[-1], 0)
    picture.set_size_inches(4.4, 4.2)
    axes = picture.subplots()
    axes.plot(grid, heights, color="black", linewidth=1.4, label=r"$\psi(y)$")
    axes.plot(ends, ends, "--", color="0.45", linewidth=0.8, label="$y$")
    corners = [y for y in ys for _ in range(2)]
    steps = corners[:-1], [0, *corners[2:]]
    axes.plot(*steps, color=COLOURS[1], linewidth=0.7, marker=".", markersize=3, label="the orbit")
    axes.annotate("$y_1$", (ys[0], 0), (3, 4), textcoords="offset points")
    axes.set(xlabel="$y$", ylabel=r"$\psi(y)$", xlim=ends, ylim=ends, aspect=1)
    picture.finish(model_name(result.model), columns=3)
