"""The text of a result file -> a header and rows of cells. No number is read here."""

import csv
import json
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from numeric.core import limits
from numeric.core.errors import InputError, quoted
from proofs_check.validation.names import is_count, is_quantity

_SEPARATORS = ("\t", ";", ",", "|", " ")
_COMMENTS = ("#", "%", "//", "!", "\\\\")
_BLANKS = re.compile(r"\s+(?![Ee][+-]?\d)")  # PARI/GP puts a space before an exponent
_RULE = re.compile(r"[\s|:+=─━-]*")
_STARTS_AS_JSON = re.compile(r'\s*(\{\s*["}]|\[\s*[\[{\]])')
_COUNT = re.compile(r"\+?\d[\d.,]*([edED^][+-]?\d+)?")
_NO_HEADER = (
    "found no header with n and one of risk, rho, y, y11, y12, ...; "
    "name the columns in order, as in --columns n,risk"
)


@dataclass(frozen=True)
class Grid:
    """Rows as long as the header. `numbers` are their lines in the file, or places in JSON."""

    header: Sequence[str]
    rows: Sequence[Sequence[str]]
    numbers: Sequence[int]
    unit: str = "line"


def read_grid(text: str, columns: Sequence[str] | None) -> Grid:
    """Delimited text or JSON. `columns` names the columns in place of any header."""
    if "\0" in text:
        raise InputError("this is not UTF-8 text; save it as CSV in UTF-8")
    if not text.strip():
        raise InputError("it is empty")
    if columns is not None and not _is_header(columns):
        raise InputError("--columns needs n and one of risk, rho, y, y11, y12, ...")
    lines = ["" if line[:3] == "```" else line for line in text.splitlines()]  # Markdown's fences
    content = next((i for i, line in enumerate(lines) if not _is_aside(line)), 0)
    if _STARTS_AS_JSON.match("\n".join(lines[content : content + 20])):
        return grid_of(_decode("\n" * content + "\n".join(lines[content:])), columns)
    return _delimited(lines, columns)


def _is_header(cells: Sequence[str]) -> bool:
    return any(map(is_count, cells)) and any(map(is_quantity, cells))


def _is_aside(line: str) -> bool:
    return not line.strip() or line.lstrip(' \t"').startswith(_COMMENTS)


def _split(line: str, separator: str) -> list[str]:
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
        aside = _is_aside(line)
        if commented and line.lstrip()[:1].isdigit():
            return commented
        for separator in _SEPARATORS:
            cells = _split(line.lstrip("#%/! ") if aside else line, separator)
            if columns is not None:
                counts = [
                    cell for name, cell in zip(columns, cells, strict=False) if is_count(name)
                ]
                if not aside and len(cells) > 1 and counts and _COUNT.fullmatch(counts[0]):
                    return index, separator, columns
            elif _is_header(cells):
                # A title in prose may hold the same words, but then no number follows it.
                following = (line for line in lines[index + 1 :] if not _RULE.fullmatch(line))
                if not aside and (separator != " " or re.match(r'[\s"]*\d', next(following, "0"))):
                    return index + 1, separator, cells
                commented = index + 1, separator, cells
                break
    if commented:
        return commented
    raise InputError(_NO_HEADER if columns is None else "no line fits --columns")


def _delimited(lines: list[str], columns: Sequence[str] | None) -> Grid:
    start, separator, header = _find_start(lines, columns)
    rows, numbers = [], []
    for number, line in enumerate(lines[start:], start + 1):
        cells = _split(line, separator)
        if line[:1].isdigit() or not (
            (_is_aside(line) and not line.startswith("#N/A"))
            or not any(cells)
            or cells == header
            or _RULE.fullmatch(line)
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
    return Grid(header, rows, numbers)


def _unique(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    if len(record := dict(pairs)) < len(pairs):
        raise InputError("an object in the JSON has the same key twice")
    return record


def _decode(text: str) -> Any:
    """One JSON value, or the list of those in JSON Lines. Numbers stay as they were printed."""
    decoder = json.JSONDecoder(
        parse_float=str, parse_int=str, parse_constant=str, object_pairs_hook=_unique
    )
    values, end, filled = [], 0, re.compile(r"\S")
    try:
        while start := filled.search(text, end):
            value, end = decoder.raw_decode(text, start.start())
            values.append(value)
    except json.JSONDecodeError as error:
        raise InputError(f"line {error.lineno} is not valid JSON: {error.msg}") from None
    except RecursionError:
        raise InputError("the JSON is nested too deeply") from None
    return values[0] if len(values) == 1 else values


def grid_of(data: Any, columns: Sequence[str] | None) -> Grid:
    """Records, lists or columns, as JSON or Python holds them, alone or under a key."""
    records = _records(data, columns)
    flat = [dict(_flattened(record)) for record in records]
    header = list(dict.fromkeys(key for record in flat for key in record))
    if flat and not _is_header(header):
        raise InputError(_NO_HEADER.partition(";")[0].replace("header", "rows"))
    rows = [[record.get(key, "") for key in header] for record in flat]
    return Grid(header, rows, range(1, len(rows) + 1), "row")


def _records(data: Any, columns: Sequence[str] | None, depth: int = 0) -> list[dict[str, Any]]:
    if isinstance(data, dict):
        counts = next((value for key, value in data.items() if is_count(str(key))), None)
        if isinstance(counts, dict):  # pandas: each column maps a row's label to its value
            series = {key: value for key, value in data.items() if isinstance(value, dict)}
            labels = dict.fromkeys(label for value in series.values() for label in value)
            return [{key: value.get(label) for key, value in series.items()} for label in labels]
        if isinstance(counts, list) and _is_header([*map(str, data), *_matrix_names(data)]):
            kept = {
                key: v for key, v in data.items() if isinstance(v, list) or is_quantity(str(key))
            }
            return _records([[*kept], *_transposed(kept)], None)
        if isinstance(data.get("columns"), list) and isinstance(data.get("data"), list):
            return _records(data["data"], columns or [*map(str, data["columns"])])
        tables = [key for key, value in data.items() if _holds_rows(value)]
        if "rows" in tables or (len(tables) == 1 and depth < 3 and counts is None):
            return _records(data["rows" if "rows" in tables else tables[0]], columns, depth + 1)
        if len(tables) > 1 and counts is None:
            raise InputError('the JSON holds several tables; put the results under "rows"')
        return [data]
    if isinstance(data, list) and all(isinstance(row, dict) for row in data):
        return data
    if not (isinstance(data, list) and all(isinstance(row, list) for row in data)):
        raise InputError("the rows must be all objects or all lists")
    if columns is None:
        columns, data = [*map(str, data[0])], data[1:]
        if not any(map(is_count, columns)):
            raise InputError(_NO_HEADER)
    if len(set(columns)) < len(columns) or any(len(row) != len(columns) for row in data):
        raise InputError(f"each row needs one value for each of {len(columns)} different columns")
    return [dict(zip(columns, row, strict=True)) for row in data]


def _matrix_names(record: dict[str, Any]) -> list[str]:
    return ["y11"] if "matrix" in record else []


def _transposed(columns: dict[str, Any]) -> Iterator[list[Any]]:
    if len({len(v) if isinstance(v, list) else -1 for v in columns.values()}) > 1:
        raise InputError("the columns are not lists of one length")
    return map(list, zip(*columns.values(), strict=True))


def _holds_rows(value: Any) -> bool:
    if isinstance(value, dict):
        return any(is_count(str(key)) or key in ("rows", "data", "results") for key in value)
    return isinstance(value, list) and bool(value) and isinstance(value[0], dict | list)


def _flattened(record: dict[str, Any]) -> Iterator[tuple[str, str]]:
    for key, value in record.items():
        name = str(key).strip()
        if isinstance(value, list) and len(value) == 1:  # R's jsonlite boxes every scalar
            value = value[0]
        if name.lower() == "matrix" or (name.lower() == "y" and isinstance(value, list)):
            if not (isinstance(value, list) and all(isinstance(row, list) for row in value)):
                raise InputError(f"{quoted(name)} must be a list of the matrix's rows")
            for k, row in enumerate(value, 1):
                yield from ((f"y{k}_{j}", _cell(x)) for j, x in enumerate(row, 1))
        else:
            yield name.lower() if is_count(name) or is_quantity(name) else name, _cell(value)


def _cell(value: Any) -> str:
    if isinstance(value, list | dict):
        return "[...]"
    return "" if value is None else str(value).strip()
