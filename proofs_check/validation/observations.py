"""One column of observations from a file, a line at a time. The first lines show its layout."""

import math
import os
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack, closing
from io import TextIOBase, TextIOWrapper
from itertools import chain, islice, pairwise
from typing import IO, TypeAlias, cast

import numpy as np

from numeric.core import limits
from numeric.core.errors import InputError, option, quoted, unknown
from proofs_check.validation.delimited import RULED_LINE, SEPARATORS, is_aside, split_line
from proofs_check.validation.file_types import cell_text, reading_as
from proofs_check.validation.numerals import read_numeral
from proofs_check.validation.reading import Source

_Line: TypeAlias = tuple[int, str]
_Row: TypeAlias = tuple[int, list[str]]

_ONE_COLUMN = "\0"  # a separator that no text holds
_LIKE_DATA = re.compile(r"(?i)[<>~=+\-−.,$(\s]*\d|np\.|(true|false|#?n/?a|nan|null|-?inf)$")
_GROUPED = re.compile(r"[-+−]?[1-9]\d{0,2}([.,'’_\s])\d{3}(\1\d{3})*(?!\1)([.,]\d*)?")
_DECIMAL_COMMA = re.compile(r"[-+−]?\d+(,\d+)?([eE][-+]?\d+)?")
_SUMMARY = re.compile(r"(?i)(grand |sub)?(totals?|sum|mean|average|median)\b.{0,12}")
_SPOILT = re.compile(r"^(#.*|\W*)$|\d[.,．]\d+$")  # an observation with a flaw, and no header
_USUAL_NAMES = ("x", "observation", "observations", "obs", "value")


class Observations:
    """Iterating gives each line's number and its observation. `column` is then its header."""

    def __init__(self, source: Source, column: str | None) -> None:
        self.source, self.asked = source, None if column is None else str(column)
        name = source if isinstance(source, str | os.PathLike) else getattr(source, "name", "")
        self.name = os.fspath(name) if isinstance(name, str | os.PathLike) else ""
        self.ending = os.path.splitext(self.name)[1].lower()
        self.column: str | None = None

    def place(self, number: int) -> str:
        unit = "row" if self.ending in (".xlsx", ".npy") else "line"
        return f"{self._prefix}{unit} {number}"

    @property
    def _prefix(self) -> str:
        return f"{self.name}: " if self.name not in ("", "<stdin>") else ""

    def __iter__(self) -> Iterator[tuple[int, float]]:
        number = 0
        try:
            with ExitStack() as stack:
                lines = (x for x in enumerate(self._lines(stack), 1) if not _is_remark(x[1]))
                head = list(islice(lines, limits.PREAMBLE_LINES))
                layout = _Layout(head, self.asked)
                self.column, gap = layout.name, None
                for number, line in chain(head, lines):
                    if number <= layout.header_line or layout.passes_over(line):
                        continue
                    if not any(cells := split_line(line, layout.separator)) and '"' not in line:
                        gap = gap or number  # harmless at the end of the file
                        continue
                    if gap:
                        number, cells = gap, []
                    yield number, layout.observation(cells)
        except UnicodeError:
            raise InputError(f"{self._prefix}this is not UTF-8 text; save it so") from None
        except InputError as error:
            raise InputError(
                f"{self.place(number)}: {error}" if number else f"{self._prefix}{error}"
            ) from None

    def _lines(self, stack: ExitStack) -> Iterable[str]:
        file = self.source
        if isinstance(file, str | os.PathLike):
            try:
                file = stack.enter_context(open(file, "rb"))  # noqa: SIM115
            except OSError as error:
                raise InputError(f"cannot read it: {error.strerror}") from None
        if isinstance(file, TextIOBase):
            return map(_text, file)
        binary = cast(IO[bytes], file)
        if self.ending == ".xlsx":
            return _sheet_lines(binary)
        if self.ending == ".npy":
            return _array_lines(self.name)
        stack.callback((text := TextIOWrapper(binary, "utf-8-sig")).detach)
        return map(_text, text)


def _text(line: str) -> str:
    if "\0" in line:  # as in UTF-16
        raise UnicodeError
    return line.lstrip("\ufeff").rstrip("\r\n")


def _is_remark(line: str) -> bool:
    """A comment. Spreadsheets' errors start like one, and NumPy writes a header as one."""
    is_comment = bool(line.strip() and is_aside(line) and line[0] != "#")
    return is_comment or line.startswith(("```", "sep="))


def _sheet_lines(file: IO[bytes]) -> Iterator[str]:
    from openpyxl import load_workbook

    with reading_as("a workbook", "save it as .xlsx with no password, or as CSV"):
        book = load_workbook(file, read_only=True, data_only=True)
    with closing(book):
        for sheet in book.worksheets:
            sheet.reset_dimensions()  # some programs state them wrongly
        filled = [
            sheet
            for sheet in book.worksheets
            if any(isinstance(x, int | float) for row in sheet.values for x in row)
        ] or book.worksheets[:1]
        if filled[1:]:
            names = ", ".join(sheet.title for sheet in filled)
            raise InputError(f"the sheets {names} all hold numbers; save one by itself")
        for row in filled[0].iter_rows():
            yield "\t".join(cell_text(cell.value, cell.number_format) for cell in row) + "\t"


def _array_lines(path: str) -> Iterator[str]:
    with reading_as("an array of numbers", "write it with numpy.save, and no Python objects"):
        array = np.load(path, mmap_mode="r", allow_pickle=False)
        rows = array.reshape(len(array), -1)
    if array.dtype.names:
        yield "\t".join(array.dtype.names)
    for row in rows:
        yield "\t".join(map(str, row[0] if array.dtype.names else row))


class _Layout:
    """The separator, the header, the column to read and its decimal mark."""

    def __init__(self, head: list[_Line], asked: str | None) -> None:
        filled = [(k, line) for k, line in head if not RULED_LINE.fullmatch(line)]
        if not (lines := [(k, line) for k, line in filled if not _is_comment(line)]):
            raise InputError("it is empty")
        if lines[0][1].lstrip()[:1] in ("{", "["):
            raise InputError("this is no column of numbers; save them as CSV, one to a line")
        self.separator = _separator([line for _, line in lines])
        rows = [(k, split_line(line, self.separator)) for k, line in lines]
        data = [(k, cells) for k, cells in rows if any(map(_LIKE_DATA.match, cells))]
        if not data:
            raise InputError("it holds no observations")
        self.width = Counter(len(cells) for _, cells in reversed(data)).most_common(1)[0][0]
        start = next(k for k, cells in data if self._is_data(cells))
        above = [(k, cells) for k, cells in rows if k < start]
        comments = [(k, x.lstrip("# ")) for k, x in filled if k < start and _is_comment(x)]
        above = above or [(k, split_line(x, self.separator)) for k, x in comments[-1:]]
        data = [(k, cells) for k, cells in data if k >= start]
        self.header_line, self.header = self._header(above, data, asked) or (0, [])
        if not self.header:  # what stands above the numbers is a title, unless it looks spoilt
            spoilt = (k for k, cells in above if self.width == 1 and _SPOILT.search(cells[0]))
            self.header_line = next(spoilt, start) - 1
        body = [cells + [""] * self.width for k, cells in data if k > self.header_line]
        columns = [[cells[index] for cells in body] for index in range(self.width)]
        self.index = self._chosen(columns, asked)
        self.name = self.header[self.index] or None if self.header else None
        self.mark = _decimal_mark(columns[self.index], self.separator)
        self.is_single = sum(map(any, columns)) == 1

    def _is_data(self, cells: list[str]) -> bool:
        """A title may hold a number, but has words beside it and another number of cells."""
        words = [cell for cell in cells if cell and not _LIKE_DATA.match(cell)]
        return len(cells) == self.width or not words

    def _header(self, above: list[_Row], data: list[_Row], asked: str | None) -> _Row | None:
        used = max(index for _, cells in data for index, cell in enumerate(cells) if cell)
        if self.width == 1:
            # A title has several words. After a line of one, all must be observations.
            names = [row for row in above if row[1][0] and not _SPOILT.search(row[1][0])]
            single = (row for row in names if row[1] == [asked] or len(row[1][0].split()) == 1)
            above = [next(single, names[-1])] if names else []
        for number, cells in above:
            if len(cells) == self.width - 1 > 0 and cells[-1] and (number, cells) == above[-1]:
                return number, ["", *cells]  # R gives its row names no header
            if len(cells) >= self.width and (cells[min(used, self.width - 1)] or asked in cells):
                return number, cells
        # pandas numbers the columns that have no names.
        number, cells = data[0]
        counted = [str(index) for index in range(self.width)]
        decimals = data[1:] and all(re.search(r"\d[.,]\d", x[-1]) for _, x in data[1:])
        if self.width > 1 and cells == ["", *counted[:-1]]:
            return number, cells
        if cells == counted and (decimals or asked == "0"):
            if self.width == 1 and asked is None:
                raise InputError(
                    f"the 0 on line {number} may be a header; if so give {option('column')} 0, "
                    "and if not write 0.0"
                )
            return (number, cells) if self.width > 1 or asked == "0" else None
        return None

    def _chosen(self, columns: list[list[str]], asked: str | None) -> int:
        names = [name.casefold() for name in self.header[: self.width]]
        if asked is not None:
            if names.count(wanted := asked.strip().casefold()) > 1:
                raise InputError(f"two columns are named {quoted(asked)}; give its place instead")
            if wanted in names:
                return names.index(wanted)
            if wanted.isdecimal() and 1 <= int(wanted[:9]) <= self.width:
                return int(wanted) - 1
            raise unknown(
                "column", asked, filter(None, self.header or map(str, range(1, self.width + 1)))
            )
        numeric = [k for k, cells in enumerate(columns) if any(map(_is_number, cells))]
        counters = [k for k in numeric[:-1] if _counts_up(columns[k]) or names[k : k + 1] == [""]]
        if len(left := [k for k in numeric if k not in counters] or numeric) == 1:
            return left[0]
        if not left and self.width == 1:
            return 0
        if len(usual := [k for k in left if names and names[k] in _USUAL_NAMES]) == 1:
            return usual[0]
        if not left:
            raise InputError("no column holds numbers")
        if not names and len(columns[0]) == 1:
            raise InputError("its numbers stand in one row; put each on a line of its own")
        listed = ", ".join((names and self.header[k]) or str(k + 1) for k in left[:12])
        hint = "; for decimal commas, put a header above" * (self.separator == "," and not names)
        raise InputError(f"choose one of the columns {listed} with {option('column')}{hint}")

    def passes_over(self, line: str) -> bool:
        """An empty line in a single column is an empty cell, and a dash is a missing value."""
        if not line.strip():
            return not self.is_single
        is_rule = len(line.strip()) > 2 and RULED_LINE.fullmatch(line) and line.count("-") != 1
        return bool(is_rule) or _is_comment(line)

    def observation(self, cells: list[str]) -> float:
        if any(cells[self.width :]) or (self.separator == " " and 0 < len(cells) < self.width):
            raise InputError(f"it has {len(cells)} cells for {self.width} columns")
        if label := next(filter(_SUMMARY.fullmatch, cells), None):
            raise InputError(f"{quoted(label)} marks a summary, not an observation; delete it")
        if (x := _number(text := "".join(cells[self.index : self.index + 1]), self.mark)) is None:
            shown = quoted(text) if text else "the cell is empty" if cells else "the line is empty"
            raise InputError(f"the observation is missing ({shown})")
        return x


def _is_comment(line: str) -> bool:
    return line.startswith("#") and not re.match(r"#[A-Z/0]+[!?]|#N/A|#+\s*$(?<=###)", line)


def _separator(lines: Sequence[str]) -> str:
    """The first that divides most of the lines with digits."""
    numbered = [line for line in lines if re.search(r"\d", line)]
    for separator in sorted(SEPARATORS, key=", ".find):  # these two may stand inside cells
        divided = [line for line in numbered if len(split_line(line, separator)) > 1]
        if 2 * len(divided) <= len(numbered):
            continue
        if separator == "," and all(
            _DECIMAL_COMMA.fullmatch(line.strip()) for line in divided[-20:]
        ):
            first = next(
                k for k, line in enumerate(lines) if _DECIMAL_COMMA.fullmatch(line.strip())
            )
            if any("," not in line for line in lines[max(first - 1, 0) :]):
                break
        return separator
    return _ONE_COLUMN


def _decimal_mark(cells: Sequence[str], separator: str) -> str | None:
    """None if nothing shows it, where a comma might group digits as well."""
    for cell in cells:
        grouped = _GROUPED.fullmatch(cell)
        if marks := re.findall("[.,]", (grouped[3] or "") if grouped else cell):
            return str(marks[-1])
    return "," if separator == ";" and any("," in cell for cell in cells) else None


def _number(text: str, mark: str | None) -> float | None:
    if text.lower() in ("true", "false"):
        return float(text.lower() == "true")
    if (grouped := _GROUPED.fullmatch(text)) and grouped[1] != (mark or "."):
        if grouped[1] == "," and not (mark or grouped[2] or grouped[3]):
            raise InputError(
                f"the comma in {quoted(text)} may group digits; drop it, or write a point"
            )
        text = text.replace(grouped[1], "")
    if mark and {".": ",", ",": "."}[mark] in text:
        raise InputError(f"{quoted(text)} has another decimal mark than the numbers before it")
    if (numeral := read_numeral(text)) is None:
        if "inf" in text.lower():
            raise InputError(f"{quoted(text)} is not a finite number")
        return None
    try:
        x = float(numeral.value)
    except OverflowError:
        x = math.inf
    if math.isinf(x) or (not x and numeral.digits):
        raise InputError(f"{quoted(text)} is outside the range of a double")
    return x


def _is_number(text: str) -> bool:
    try:
        return bool(_GROUPED.fullmatch(text)) or _number(text, None) is not None
    except InputError:
        return False


def _counts_up(cells: Sequence[str]) -> bool:
    numbers = [int(cell) for cell in cells if cell.isdecimal() and len(cell) < 20]
    return len(numbers) == len(cells) > 1 and all(b == a + 1 for a, b in pairwise(numbers))
