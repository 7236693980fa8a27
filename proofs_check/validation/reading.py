"""A result file -> its n and its columns of numbers. All input to `validate` comes through here."""

import os
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import IO, Any, TypeAlias, TypeVar

from numeric.core import limits
from numeric.core.errors import InputError, quoted
from proofs_check.validation.layouts import Grid, read_grid
from proofs_check.validation.names import is_count, is_quantity, quantity_name
from proofs_check.validation.numerals import Numeral, read_count, read_numeral
from proofs_check.validation.printing import Printing

Source: TypeAlias = str | os.PathLike[str] | IO[Any]
T = TypeVar("T")


@dataclass(frozen=True)
class Found:
    """One column: the text of each cell, and its number, which is None if it is missing."""

    name: str
    texts: Sequence[str]
    numerals: Sequence[Numeral | None]
    printing: Printing


@dataclass(frozen=True)
class Results:
    """The rows of a file, in its order. An n may come more than once."""

    ns: Sequence[int]
    columns: Sequence[Found]
    ignored: Sequence[str] = ()

    def only(self, ns: set[int]) -> "Results":
        """The rows with these n. Each column keeps the precision inferred from all of it."""
        rows = [row for row, n in enumerate(self.ns) if n in ns]
        columns = [
            replace(c, texts=[c.texts[r] for r in rows], numerals=[c.numerals[r] for r in rows])
            for c in self.columns
        ]
        return Results([self.ns[row] for row in rows], columns)


def read_results(source: Source, size: int, columns: str | Sequence[str] | None = None) -> Results:
    """Read a path or an open file, for a model with `size` hypotheses."""
    if isinstance(source, str | os.PathLike):
        try:
            with open(source, "rb") as file:
                return read_results(file, size, columns)
        except OSError as error:
            raise InputError(f"cannot read {quoted(os.fspath(source))}: {error.strerror}") from None
    if isinstance(columns, str):
        columns = [name.strip() for name in columns.split("," if "," in columns else None)]
    try:
        return _results(read_grid(_text(source), columns), size)
    except InputError as error:
        name = getattr(source, "name", None)
        raise InputError(f"{name if isinstance(name, str) else 'the results'}: {error}") from None


def _text(file: IO[Any]) -> str:
    chunks, length = [], 0
    try:
        while chunk := file.read(1 << 24):
            chunks.append(chunk.encode() if isinstance(chunk, str) else chunk)
            if (length := length + len(chunk)) > limits.RESULT_FILE_BYTES:
                raise InputError(
                    f"a result file is limited to {limits.RESULT_FILE_BYTES // 10**6} MB"
                )
        return b"".join(chunks).decode("utf-8-sig")
    except UnicodeError:
        raise InputError("this is not UTF-8 text; save it as CSV in UTF-8") from None


def _results(grid: Grid, size: int) -> Results:
    if not grid.rows:
        raise InputError("it has no rows of results")
    if len(grid.rows) > limits.ROWS:
        raise InputError(f"a result file is limited to {limits.ROWS:,} rows")

    def read(index: int, reader: Callable[[str], T]) -> list[T]:
        values: list[T] = []
        try:
            values.extend(map(reader, cells[index]))
        except InputError as error:
            place = f"{grid.unit} {grid.numbers[len(values)]}"
            raise InputError(f"{place}, column {quoted(grid.header[index])}: {error}") from None
        return values

    cells = list(zip(*grid.rows, strict=True))
    columns: list[Found] = []
    for index, header in enumerate(grid.header):
        if is_quantity(header):
            name = quantity_name(header, size)
            # A symmetric matrix repeats its columns, and one reading serves them.
            if twin := next((column for column in columns if column.texts == cells[index]), None):
                columns.append(replace(twin, name=name))
            else:
                numerals = read(index, read_numeral)
                columns.append(Found(name, cells[index], numerals, Printing(numerals)))
    count_columns = [index for index, header in enumerate(grid.header) if is_count(header)]
    ignored = [name for name in grid.header if name and not (is_count(name) or is_quantity(name))]
    # A column such as 0, 0.5, 1 shows no format of its own, so it is held to the whole file's.
    if bare := [c for c in columns if all(x.digits < 2 and x.place > -2 for x in c.numerals if x)]:
        whole = Printing(x for column in columns for x in column.numerals)
        columns = [replace(c, printing=whole) if c in bare else c for c in columns]
    mark = "," if any("," in "".join(column.texts) for column in columns) else "."
    ns, *others = (read(index, lambda text: read_count(text, mark)) for index in count_columns)
    if any(other != ns for other in others):
        raise InputError("two columns are named n, and they differ")
    columns.sort(key=lambda c: (c.name != "risk", len(c.name), c.name))
    return Results(ns, columns, ignored)
