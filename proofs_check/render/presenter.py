"""The formats, the figures and the data frames that a `Result` offers."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, get_args

from numeric.core.errors import InputError, unknown
from proofs_check.document import Command, Table
from proofs_check.document.table import divided
from proofs_check.render.files import image_format, write_file
from proofs_check.render.frames import data_frame
from proofs_check.render.latex import render_latex
from proofs_check.render.machine import render_csv, render_json
from proofs_check.render.markdown import render_markdown
from proofs_check.render.styling import styled
from proofs_check.render.text import render_text
from proofs_check.results.result import Format, Result

if TYPE_CHECKING:
    from matplotlib.figure import Figure

__all__ = ["data_frame", "plot", "styled", "write"]


def write(
    tables: Sequence[Table],
    format: Format,
    standalone: bool = False,
    command: Command | None = None,
) -> str:
    if format not in get_args(Format):
        raise unknown("format", str(format), get_args(Format))
    if format == "latex":
        return render_latex([*divided(tables)], standalone, command)
    if standalone:
        raise InputError(f"standalone is for LaTeX, not {format}")
    if format == "text":
        return render_text(tables)
    if format == "markdown":
        return render_markdown([*divided(tables)])
    return render_json(tables) if format == "json" else render_csv(tables)


def plot(result: Result, path: str | Path | None, kind: str | None) -> "Figure":
    from proofs_check.render.figures import draw  # Matplotlib is slow to load

    figure = draw(result, kind)
    if path is not None:
        write_file(path, figure.image(image_format(path)))
    return figure
