"""A result file -> its n and its columns of numbers. All input to `validate` comes through here."""

import os
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import IO, TypeAlias, TypeVar

from numeric.core import limits
from numeric.core.errors import InputError, option, quoted, unknown
from proofs_check.validation.delimited import Sheet
from proofs_check.validation.file_types import read_grid
from proofs_check.validation.names import (
    is_count,
    is_header,
    is_percent,
    is_quantity,
    quantity_name,
    resembled,
)
from proofs_check.validation.numerals import Numeral, read_count, read_numeral
from proofs_check.validation.printing import Printing

Source: TypeAlias = str | os.PathLike[str] | IO[str] | IO[bytes]
T = TypeVar("T")

_NUMERIC = re.compile(r"[-+.,]*\d")


@dataclass(frozen=True)
class Found:
    """One column: the text of each cell, and its number, which is None if it is missing.

    `guessed_from` is its header, if that only resembles the name.
    """

    name: str
    texts: Sequence[str]
    numerals: Sequence[Numeral | None]
    printing: Printing
    guessed_from: str | None = None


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


Names: TypeAlias = str | Sequence[str] | None


def read_results(
    source: Source, size: int, columns: Names = None, ignore: Sequence[str] = ()
) -> Results:
    """Read a path or an open file, for a model with `size` hypotheses."""
    if isinstance(source, str | os.PathLike):
        try:
            with open(source, "rb") as file:
                return read_results(file, size, columns, ignore)
        except OSError as error:
            raise InputError(f"cannot read {quoted(os.fspath(source))}: {error.strerror}") from None
    if isinstance(columns, str):
        columns = [name.strip() for name in columns.split("," if "," in columns else None)]
    if columns is not None and len(columns) != 1 and not is_header(columns):
        raise InputError(f"{option('columns')} needs n and one of risk, rho, y, y11, y12, ...")
    name = given if isinstance(given := getattr(source, "name", None), str) else "the results"
    try:
        return _results(read_grid(_bytes(source), os.path.splitext(name)[1], columns), size, ignore)
    except InputError as error:
        raise InputError(f"{name}: {error}") from None


def _bytes(file: IO[str] | IO[bytes]) -> bytes:
    data = bytearray()
    try:
        while chunk := file.read(1 << 24):
            data += chunk.encode() if isinstance(chunk, str) else chunk
            if len(data) > (most := limits.RESULT_FILE_BYTES):
                raise InputError(f"a result file is limited to {most // 10**6} MB")
    except UnicodeError:
        raise InputError("this is not UTF-8 text; save it as CSV in UTF-8") from None
    return bytes(data)


def _results(grid: Sheet, size: int, ignore: Sequence[str]) -> Results:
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
    if stranger := next((name for name in ignore if name not in grid.header), None):
        raise unknown("column", stranger, grid.header)
    columns: list[Found] = []
    ignored = []
    has_risk = any(is_quantity(x) and quantity_name(x, size) == "risk" for x in grid.header)
    for index, header in enumerate(grid.header):
        guess = None if is_quantity(header) else resembled(header, has_risk)
        is_result = is_quantity(header) or (guess and any(map(_NUMERIC.match, cells[index])))
        if header in ignore or not is_result:
            ignored += [header] * bool(header and not is_count(header))
            continue
        if is_percent(header):
            cells[index] = tuple(x + "%" * x[-1:].isdigit() for x in cells[index])
        # A symmetric matrix repeats its columns, and one reading serves them.
        if (found := next((c for c in columns if c.texts == cells[index]), None)) is None:
            numerals = read(index, read_numeral)
            found = Found(header, cells[index], numerals, Printing(numerals))
        name = quantity_name(guess or header, size)
        columns.append(replace(found, name=name, guessed_from=guess and header))
    if not columns:
        raise InputError("no column of results is left to check")
    count_columns = [index for index, header in enumerate(grid.header) if is_count(header)]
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
