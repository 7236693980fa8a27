"""What every public result can do. This file loads nothing heavy: the package imports it."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, ClassVar, Literal, Protocol, TypeAlias

if TYPE_CHECKING:
    from pathlib import Path

    from matplotlib.figure import Figure
    from pandas import DataFrame

    from proofs_check.document import Command, Table

Format: TypeAlias = Literal["text", "json", "csv", "markdown", "latex"]

_NOTEBOOK_ROWS = 200


class Presenter(Protocol):
    """What results ask of the layer above them."""

    def write(
        self,
        tables: Sequence[Table],
        format: Format,
        standalone: bool = False,
        command: Command | None = None,
    ) -> str: ...

    def styled(
        self,
        result: Result,
        caption: str | None,
        name: str | None,
        columns: str | Sequence[str],
        transpose: bool,
        math: bool,
    ) -> Result: ...

    def plot(self, result: Result, path: str | Path | None, kind: str | None) -> Figure: ...

    def data_frame(self, tables: Sequence[Table], key: str | None) -> DataFrame: ...


class _Printer(Protocol):
    def text(self, text: str) -> None: ...


class Result(ABC):
    """A typed result that can also show itself as tables."""

    presenter: ClassVar[Callable[[], Presenter]]  # set by the package

    @abstractmethod
    def tables(self) -> list[Table]: ...

    @property
    def passed(self) -> bool:
        """False if a check in it failed, which the command reports as exit status 1."""
        return True

    def render(
        self, format: Format = "text", *, standalone: bool = False, command: Command | None = None
    ) -> str:
        """The result in one of the five formats.

        LaTeX is a fragment unless `standalone`, and names `command` in a comment.
        """
        return Result.presenter().write(self.tables(), format, standalone, command)

    def plot(self, path: str | Path | None = None, kind: str | None = None) -> Figure:
        """The result's figure, also saved as PDF, SVG or PNG if a path is given.

        `kind` chooses where there are several; the error for an unknown one lists them.
        """
        return Result.presenter().plot(self, path, kind)

    def styled(
        self,
        *,
        caption: str | None = None,
        name: str | None = None,
        columns: str | Sequence[str] = (),
        transpose: bool = False,
        math: bool = False,
    ) -> Result:
        """The same result for a paper of one's own, to be rendered or plotted.

        `name` is what the model is called, and `columns` lists keys of the CSV. With `math`, what
        stands between dollar signs in the caption, the name and the labels is LaTeX.
        """
        return Result.presenter().styled(self, caption, name, columns, transpose, math)

    def to_pandas(self, key: str | None = None) -> DataFrame:
        """A DataFrame of the table that CSV gives, or of the one under that key in JSON."""
        return Result.presenter().data_frame(self.tables(), key)

    def __str__(self) -> str:
        return self.render().removesuffix("\n")

    def _repr_markdown_(self) -> str:
        return Result.presenter().write(list(map(_abridged, self.tables())), "markdown")

    def _repr_pretty_(self, printer: _Printer, cycle: bool) -> None:
        printer.text(Result.presenter().write(list(map(_abridged, self.tables())), "text").rstrip())


@dataclass(frozen=True)
class InParts(Result):
    """A long result, yet to be computed: whole, or in parts. The last part has the facts."""

    whole: Callable[[], Result]
    parts: Callable[[], Iterator[Result]]

    def tables(self) -> list[Table]:
        return self.whole().tables()


def _abridged(table: Table) -> Table:
    """A long table's two ends, so that showing it does not stall a notebook."""
    if len(table.rows) <= _NOTEBOOK_ROWS:
        return table
    note = f"The first and last 10 of {len(table.rows):,} rows; render() gives them all."
    return replace(table, rows=[*table.rows[:10], *table.rows[-10:]], notes=[note, *table.notes])
