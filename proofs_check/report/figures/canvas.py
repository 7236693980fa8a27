"""The look of every figure, and axes for numbers beyond the range of doubles."""

import io
import itertools
import math
import textwrap
from collections.abc import Iterable, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass
from typing import Any, Literal, TypeAlias, TypeVar

import matplotlib.style
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.figure import Figure
from matplotlib.ticker import FuncFormatter, MaxNLocator

from numeric.value import Value

Plotted: TypeAlias = Value | int | float | None
T = TypeVar("T")

_STYLE = {
    "figure.figsize": (5.4, 3.6),
    "figure.constrained_layout.use": True,
    "figure.constrained_layout.h_pad": 0.07,
    "font.family": "STIXGeneral",
    "mathtext.fontset": "stix",
    "font.size": 10,
    "axes.titlesize": 10,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.formatter.use_mathtext": True,
    "axes.formatter.useoffset": False,
    "legend.fontsize": 9,
    "legend.frameon": False,
    "legend.handlelength": 3,
    "lines.linewidth": 1.1,
    "lines.markersize": 4.5,
    "lines.markeredgewidth": 0.8,
    "pdf.fonttype": 42,  # journals refuse Type 3 fonts
    "savefig.dpi": 200,
    "svg.hashsalt": "proofs-check",  # with no date either, the bytes are the same on every run
}
_NO_DATE: dict[str, Any] = {"pdf": {"CreationDate": None}, "svg": {"Date": None}, "png": {}}

# Curves differ in dashes and marks, so they do not need their colours.
COLOURS = ("black", "#0059a1", "#b33c00", "#007050", "#803c8c")
_DASHES = ("-", "--", "-.", ":", (0, (5, 1.5, 1, 1.5, 1, 1.5)), (0, (8, 2)))
_MARKS = "os^vDP<X>*h"
_MOST_MARKS = 30
_MOST_POINTS = 1000


def house_style() -> AbstractContextManager[None]:
    return matplotlib.style.context(["default", _STYLE])


class Picture(Figure):
    """A Matplotlib figure that keeps its style when saved, and shows itself in a notebook."""

    def savefig(self, *arguments: Any, **options: Any) -> None:
        with house_style():
            super().savefig(*arguments, **options)

    def image(self, format: str, **options: Any) -> bytes:
        buffer = io.BytesIO()
        self.savefig(buffer, format=format, metadata=_NO_DATE[format], **options)
        return buffer.getvalue()

    def _repr_png_(self) -> bytes:
        return self.image("png", dpi=110)

    def finish(self, title: object, columns: int = 2) -> None:
        """Name the model above, and put the legend below, where it hides nothing."""
        self.axes[0].set_title(as_label(title, int(self.get_figwidth() * 14)))
        entries = (zip(*axes.get_legend_handles_labels(), strict=True) for axes in self.axes)
        handles = {label: handle for handle, label in itertools.chain(*entries)}
        if len(handles) > 1:
            self.legend(handles.values(), handles, loc="outside lower center", ncols=columns)
            lines = sum(label.count("\n") + 1 for label in handles)
            self.set_figheight(self.get_figheight() + 0.19 * math.ceil(lines / columns))


def as_label(text: object, width: int) -> str:
    """A user's text, on two lines at most, with true minus signs and no formulas."""
    printable = "".join(sign if sign.isprintable() else " " for sign in str(text))
    for before in "(, ":
        printable = printable.replace(before + "-", before + "−")
    lines = textwrap.wrap(printable, width, max_lines=2, placeholder=" …")
    return "\n".join(lines).replace("$", r"\$").lstrip("_")


def thinned(rows: Sequence[T]) -> Sequence[T]:
    """At most a few thousand rows, close enough together on a linear or a logarithmic axis."""
    if len(rows) <= 2 * _MOST_POINTS:
        return rows
    shares = [k / _MOST_POINTS for k in range(_MOST_POINTS + 1)]
    places = {round(len(rows) ** s) - 1 for s in shares} | {
        int(s * (len(rows) - 1)) for s in shares
    }
    return [rows[place] for place in sorted(places)]


def double(x: Plotted) -> float:
    """The nearest double, which is 0 for a value too small for one."""
    try:
        return math.nan if x is None else float(x)
    except OverflowError:
        return 0.0 if isinstance(x, Value) and x.log10() < 0 else math.nan


def log10(x: Plotted) -> float:
    """nan unless x is positive."""
    if isinstance(x, Value):
        return x.log10() if x.raw > 0 else math.nan
    return math.log10(x) if x and x > 0 else math.nan


class Scale:
    """Linear for a narrow range, and else logarithmic. For extremes it plots the logarithm."""

    def __init__(
        self, axes: Axes, name: Literal["x", "y"], values: Iterable[Plotted], decades: float
    ) -> None:
        axis: Axis = getattr(axes, f"{name}axis")
        logs = list(filter(math.isfinite, map(log10, values))) or [0]
        self.place = double
        set_scale, sizes = getattr(axes, f"set_{name}scale"), sorted(map(abs, logs))
        if sizes[-1] > 20:
            self.place = log10
            if sizes[-1] > max(8 * sizes[len(sizes) // 2], 80):  # as for 10, 10^10, 10^1000
                set_scale("symlog", linthresh=1, linscale=0.5)
                axes.locator_params(axis=name, numticks=7)
            else:
                axis.set_major_locator(_whole_ticks(6))
            axis.set_major_formatter(FuncFormatter(_power_of_ten))
        elif max(logs) - min(logs) > decades:
            set_scale("log", nonpositive="mask")
        elif name == "x":
            axis.set_major_locator(_whole_ticks(8))

    def __call__(self, values: Iterable[Plotted]) -> list[float]:
        return list(map(self.place, values))


def _whole_ticks(most: int) -> MaxNLocator:
    return MaxNLocator(most, integer=True, steps=[1, 2, 5, 10], min_n_ticks=1)


def _power_of_ten(exponent: float, _: int) -> str:
    if abs(exponent) < 1e6:
        return f"$10^{{{exponent:g}}}$" if exponent else "$1$"
    lead, power = f"{exponent:.2e}".split("e")
    factor = rf"{float(lead):g}\times" if abs(float(lead)) != 1 else lead[:-4]
    return f"$10^{{{factor}10^{{{int(power)}}}}}$"


@dataclass(frozen=True)
class Curve:
    """Values at each n, perhaps between `low` and `high`. A `level` line has no marks."""

    label: str
    values: Sequence[Plotted]
    low: Sequence[Plotted] = ()
    high: Sequence[Plotted] = ()
    level: bool = False


def level(label: str, value: Plotted, ns: Sequence[int]) -> Curve:
    return Curve(label, [value] * len(ns), level=True)


def chart(
    axes: Axes, ns: Sequence[int], curves: Sequence[Curve], name: str, decades: float = 1.3
) -> None:
    """Curves against n. One without values is left out, but keeps its place among the styles."""
    xs = Scale(axes, "x", ns, 1.8)(ns)
    scale = Scale(axes, "y", (y for curve in curves for y in curve.values), decades)
    for index, curve in enumerate(curves):
        if all(y is None for y in curve.values):
            continue
        colour = COLOURS[index % len(COLOURS)]
        axes.plot(
            xs,
            scale(curve.values),
            label=curve.label,
            color=colour,
            linestyle=_DASHES[index % len(_DASHES)],
            marker=_mark(curve, index),
            markerfacecolor="none" if index else colour,
            markersize=5 if index else 3,
            zorder=2 if index else 3,
        )
        if curve.low:
            low, high = scale(curve.low), scale(curve.high)
            if len(ns) > _MOST_MARKS:
                axes.fill_between(xs, low, high, color="0.85", linewidth=0)
            else:
                axes.vlines(xs, low, high, color=colour, linewidth=0.8)
    axes.set(xlabel="$n$", ylabel=name)
    axes.grid(color="0.92", linewidth=0.5)
    axes.set_axisbelow(True)


def _mark(curve: Curve, index: int) -> str:
    if curve.level:
        return "_" if len(curve.values) == 1 else ""
    return _MARKS[index % len(_MARKS)] if len(curve.values) <= _MOST_MARKS else ""
