"""The look of every figure, and curves against n."""

import io
import itertools
import math
import re
import textwrap
from collections.abc import Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass
from typing import Any, TypeVar

import matplotlib.style
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.font_manager import findfont, get_font
from matplotlib.mathtext import MathTextParser

from numeric.core.errors import InputError, quoted
from proofs_check.document import Math, Prose, Style, Text
from proofs_check.render.figures.scales import AxisScale, Plotted

T = TypeVar("T")

_FONT = "STIXGeneral"
_STYLE = {
    "figure.figsize": (4.5, 3.1),  # still legible in one column of two
    "figure.constrained_layout.use": True,
    "figure.constrained_layout.h_pad": 0.07,
    "font.family": _FONT,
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
_NO_DATE: dict[str, dict[str, None]] = {
    "pdf": {"CreationDate": None},
    "svg": {"Date": None},
    "png": {},
}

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

    style = Style()

    def savefig(self, *arguments: Any, **options: Any) -> None:
        with house_style():
            super().savefig(*arguments, **options)

    def image(self, format: str, dpi: int | None = None) -> bytes:
        buffer = io.BytesIO()
        self.savefig(buffer, format=format, metadata=_NO_DATE[format], dpi=dpi)
        return buffer.getvalue()

    def _repr_png_(self) -> bytes:
        return self.image("png", dpi=110)

    def finish(self, title: Text, columns: int = 2) -> None:
        """Name the model above, and put the legend below, where it hides nothing."""
        self.axes[0].set_title(as_label(self.style.title(title), int(self.get_figwidth() * 14)))
        entries = (zip(*axes.get_legend_handles_labels(), strict=True) for axes in self.axes)
        handles = {label: handle for handle, label in itertools.chain(*entries)}
        if len(handles) > 1:
            self.legend(handles.values(), handles, loc="outside lower center", ncols=columns)
            lines = sum(label.count("\n") + 1 for label in handles)
            self.set_figheight(self.get_figheight() + 0.19 * math.ceil(lines / columns))


def as_label(text: Text, width: int) -> str:
    """Text on two lines at most, with true minus signs. Formulas are set if one line holds all."""
    if isinstance(text, Math):
        try:
            MathTextParser("path").parse(f"${text.latex}$")
        except ValueError:
            raise InputError(f"Matplotlib cannot set the formula {quoted(text.text)}") from None
        return f"${text.latex}$"
    if isinstance(text, Prose) and len(re.sub(r"\\[A-Za-z]+", "x", str(text))) <= width:
        parts = (x if isinstance(x, Math | Prose) else str(x) for x in text.parts)
        return "".join(as_label(part, width) for part in parts)
    font = get_font(findfont(_FONT))
    printable = "".join(
        sign if font.get_char_index(ord(sign)) else f"[U+{ord(sign):04X}]"
        for sign in re.sub(r"\s+", " ", str(text))
    )
    for before in "(, ":
        printable = printable.replace(before + "-", before + "−")
    lines = [printable]
    if len(printable) > width:
        lines = textwrap.wrap(printable, width, max_lines=2, placeholder=" …")
    # A legend leaves out a label that starts with an underscore.
    return " " * printable.startswith("_") + "\n".join(lines).replace("$", r"\$")


def thinned(rows: Sequence[T]) -> Sequence[T]:
    """At most a few thousand rows, close enough together on a linear or a logarithmic axis."""
    if len(rows) <= 2 * _MOST_POINTS:
        return rows
    shares = [k / _MOST_POINTS for k in range(_MOST_POINTS + 1)]
    places = {round(len(rows) ** s) - 1 for s in shares} | {
        int(s * (len(rows) - 1)) for s in shares
    }
    return [rows[place] for place in sorted(places)]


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
    axes: Axes,
    ns: Sequence[Plotted],
    curves: Sequence[Curve],
    name: str,
    decades: float = 1.3,
    along: str = "$n$",
) -> None:
    """Curves against n or a parameter. One without values is left out, but keeps its style."""
    across = AxisScale(axes, "x", ns, 1.8)
    xs, scale = across(ns), AxisScale(axes, "y", (y for c in curves for y in c.values), decades)
    for index, curve in enumerate(curves):
        if all(y is None for y in curve.values):
            continue
        colour = COLOURS[index % len(COLOURS)]
        is_lost = scale.is_logarithmic and curve.label and not any(curve.values)
        axes.plot(
            xs,
            scale(curve.values),
            label=curve.label + (" (0, off the scale)" if is_lost else ""),
            color=colour,
            linestyle=_DASHES[index % len(_DASHES)],
            linewidth=1.6 if _DASHES[index % len(_DASHES)] == ":" else None,
            marker=_mark(curve, index),
            markerfacecolor="none" if index else colour,
            markersize=5 if index else 3,
            zorder=2 if index else 3,
        )
        if curve.low:
            low, high = scale(curve.low), scale(curve.high)
            if scale.is_logarithmic:
                # An interval from 0 runs to the foot of the axis.
                foot = axes.get_ylim()[0]
                low = [y if bound else foot for y, bound in zip(low, curve.low, strict=True)]
            if len(ns) > _MOST_MARKS:
                axes.fill_between(xs, low, high, color="0.85", linewidth=0)
            else:
                axes.vlines(xs, low, high, color=colour, linewidth=0.8)
    axes.set(xlabel=along + across.remark, ylabel=name + scale.remark)
    axes.grid(color="0.92", linewidth=0.5)
    axes.set_axisbelow(True)


def _mark(curve: Curve, index: int) -> str:
    if curve.level:
        return "_" if len(curve.values) == 1 else ""
    return _MARKS[index % len(_MARKS)] if len(curve.values) <= _MOST_MARKS else ""
