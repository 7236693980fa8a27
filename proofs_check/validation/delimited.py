"""Delimited text -> a header and rows of cells. No number is read here."""

import csv
import re
from collections.abc import Sequence
from dataclasses import dataclass

from numeric.core import limits
from numeric.core.errors import InputError, option, quoted
from proofs_check.validation.names import is_count, is_header

SEPARATORS = ("\t", ";", ",", "|", " ")
_COMMENTS = ("#", "%", "//", "!", "\\\\")
_BLANKS = re.compile(r"\s+(?![Ee][+-]?\d)")  # PARI/GP puts a space before an exponent
RULED_LINE = re.compile(r"[\s|:+=─━-]*")
_COUNT = re.compile(r"\+?\d[\d.,]*([edED^][+-]?\d+)?")


@dataclass(frozen=True)
class Sheet:
    """Rows as long as the header. `numbers` are their lines in the file, or their places in it."""

    header: Sequence[str]
    rows: Sequence[Sequence[str]]
    numbers: Sequence[int]
    unit: str = "line"


def no_header() -> InputError:
    return InputError(
        "found no header with n and one of risk, rho, y, y11, y12, ...; "
        f"name the columns in order, as in {option('columns')} n,risk"
    )


def is_aside(line: str) -> bool:
    return not line.strip() or line.lstrip(' \t"').startswith(_COMMENTS)


def split_line(line: str, separator: str) -> list[str]:
    if separator == " ":
        return [cell.strip("\"'") for cell in _BLANKS.split(line.strip())]
    if '"' not in line:
        return [cell.strip() for cell in line.split(separator)]
    try:
        cells = next(csv.reader([line], delimiter=separator, skipinitialspace=True))
    except csv.Error as error:
        raise InputError(f"cannot split {quoted(line)}: {error}") from None
    return [cell.strip() for cell in cells]


def _find_start(lines: list[str], columns: Sequence[str] | None) -> tuple[int, str, Sequence[str]]:
    """The index of the first line of data, the separator, and the header."""
    commented = None  # NumPy's savetxt writes the header as a comment
    for index, line in enumerate(lines[: limits.PREAMBLE_LINES]):
        aside = is_aside(line)
        if commented and line.lstrip()[:1].isdigit():
            return commented
        for separator in SEPARATORS:
            cells = split_line(line.lstrip("#%/! ") if aside else line, separator)
            if columns is not None:
                counts = [
                    cell for name, cell in zip(columns, cells, strict=False) if is_count(name)
                ]
                if not aside and len(cells) > 1 and counts and _COUNT.fullmatch(counts[0]):
                    return index, separator, columns
            elif is_header(cells):
                # A title in prose may hold the same words, but then no number follows it.
                following = (line for line in lines[index + 1 :] if not RULED_LINE.fullmatch(line))
                if not aside and (separator != " " or re.match(r'[\s"]*\d', next(following, "0"))):
                    return index + 1, separator, cells
                commented = index + 1, separator, cells
                break
    if commented:
        return commented
    raise no_header() if columns is None else InputError(f"no line fits {option('columns')}")


def grid_of_lines(lines: list[str], columns: Sequence[str] | None) -> Sheet:
    """`columns` names the columns in place of any header."""
    if columns and len(columns) == 1:  # the values at n = 1, 2, ...
        found = {k: line.strip() for k, line in enumerate(lines, 1) if not is_aside(line)}
        numbered = [[str(n), cell] for n, cell in enumerate(found.values(), 1)]
        return Sheet(["n", *columns], numbered, [*found])
    start, separator, header = _find_start(lines, columns)
    rows, numbers = [], []
    for number, line in enumerate(lines[start:], start + 1):
        cells = split_line(line, separator)
        if line[:1].isdigit() or not (
            (is_aside(line) and not line.startswith("#N/A"))
            or not any(cells)
            or cells == header
            or RULED_LINE.fullmatch(line)
        ):
            rows.append(cells)
            numbers.append(number)
    # R's write.table and printed data frames give their row names no header.
    longer = (
        columns is None and rows and all(len(row) == len(header) + 1 and row[-1] for row in rows)
    )
    if longer and (separator != "," or lines[numbers[0] - 1].startswith('"')):
        header = ["", *header]
    width = len(header)
    for row, number in zip(rows, numbers, strict=True):
        if len(row) != width:
            if any(row[width:]) or (separator == " " and len(row) < width):
                hint = "; with decimal commas, separate by semicolons" * (separator == ",")
                raise InputError(f"line {number} has {len(row)} cells for {width} columns{hint}")
            row[:] = (row + [""] * width)[:width]
    return Sheet(header, rows, numbers)
