"""What every public result can do."""

from abc import ABC, abstractmethod
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, TypeAlias, get_args

from numeric.core.errors import InputError, unknown
from proofs_check.document.table import Command, Table

if TYPE_CHECKING:
    from proofs_check.render.figures.canvas import Picture

Format: TypeAlias = Literal["text", "json", "csv", "markdown", "latex"]

_NOTEBOOK_ROWS = 200
# The commands whose text is ours. The others' may hold a user's labels and file names.
_SHORTHAND = (
    *("verify", "explain", "derive", "rates", "bounds", "efficiency", "experience"),
    *("iterate", "envelopes", "simulate"),
)


class Result(ABC):
    """A typed result that can also show itself as tables."""

    @abstractmethod
    def tables(self) -> list[Table]: ...

    @property
    def passed(self) -> bool:
        """False if a check in it failed, which the command reports as exit status 1."""
        return True

    def typeset_tables(self) -> list[Table]:
        """The tables, with the formulas in their sentences marked as such."""
        if self._maker not in _SHORTHAND:
            return self.tables()
        from proofs_check.render.shorthand import typeset

        return list(map(typeset, self.tables()))

    @property
    def _maker(self) -> str:
        """The command that gives this result, which lives in api/COMMAND.py."""
        return type(self).__module__.rpartition(".")[2]

    def render(
        self, format: Format = "text", *, standalone: bool = False, command: Command | None = None
    ) -> str:
        """The result in one of the five formats.

        LaTeX is a fragment unless `standalone`, and names `command` in a comment.
        """
        if format not in get_args(Format):
            raise unknown("format", str(format), get_args(Format))
        if format == "latex":
            from proofs_check.render.latex import render_latex

            return render_latex(self.typeset_tables(), standalone, command)
        if standalone:
            raise InputError(f"standalone is for LaTeX, not {format}")
        if format == "text":
            from proofs_check.render.text import render_text

            return render_text(self.tables())
        if format == "markdown":
            from proofs_check.render.markdown import render_markdown

            return render_markdown(self.typeset_tables())
        from proofs_check.render.machine import render_csv, render_json

        return (render_json if format == "json" else render_csv)(self.tables())

    def plot(self, path: str | Path | None = None, kind: str | None = None) -> "Picture":
        """The result's figure, also saved as PDF, SVG or PNG if a path is given.

        `kind` chooses where there are several; the error for an unknown one lists them.
        """
        from proofs_check.render.figures import draw
        from proofs_check.render.files import image_format, write_file

        figure = draw(self, self._maker, kind)
        if path is not None:
            write_file(path, figure.image(image_format(path)))
        return figure

    def to_pandas(self, key: str | None = None) -> Any:
        """A DataFrame of the table that CSV gives, or of the one under that key in JSON."""
        from proofs_check.render.frames import data_frame

        return data_frame(self.tables(), key)

    def __str__(self) -> str:
        return self.render().removesuffix("\n")

    def _repr_markdown_(self) -> str:
        from proofs_check.render.markdown import render_markdown

        return render_markdown([_abridged(table) for table in self.typeset_tables()])

    def _repr_pretty_(self, printer: Any, cycle: bool) -> None:
        from proofs_check.render.text import render_text

        printer.text(render_text([_abridged(table) for table in self.tables()]).rstrip())


def _abridged(table: Table) -> Table:
    """A long table's two ends, so that showing it does not stall a notebook."""
    if len(table.rows) <= _NOTEBOOK_ROWS:
        return table
    note = f"The first and last 10 of {len(table.rows):,} rows; render() gives them all."
    return replace(table, rows=[*table.rows[:10], *table.rows[-10:]], notes=[note, *table.notes])
