"""Records, lists or columns, as JSON or a file of arrays holds them -> a header and rows."""

import json
import re
from collections.abc import Iterator, Mapping, Sequence
from typing import TypeAlias

from numeric.core.errors import InputError, option, quoted
from proofs_check.validation.delimited import Sheet, no_header
from proofs_check.validation.names import is_count, is_header, is_quantity

Record: TypeAlias = Mapping[str, object]


def _unique(pairs: list[tuple[str, object]]) -> Record:
    if len(record := dict(pairs)) < len(pairs):
        raise InputError("an object in the JSON has the same key twice")
    return record


def decode_json(text: str) -> object:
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


def grid_of_records(data: object, columns: Sequence[str] | None) -> Sheet:
    records = _records(data, columns)
    flat = [dict(_flattened(record)) for record in records]
    header = list(dict.fromkeys(key for record in flat for key in record))
    if flat and not is_header(header):
        raise no_header()
    rows = [[record.get(key, "") for key in header] for record in flat]
    return Sheet(header, rows, range(1, len(rows) + 1), "row")


def _records(data: object, columns: Sequence[str] | None, depth: int = 0) -> Sequence[Record]:
    if isinstance(data, dict):
        counts = next((value for key, value in data.items() if is_count(key)), None)
        series = {key: value for key, value in data.items() if isinstance(value, dict)}
        if isinstance(counts, dict):  # pandas: each column maps a row's label to its value
            labels = dict.fromkeys(label for value in series.values() for label in value)
            return [{key: value.get(label) for key, value in series.items()} for label in labels]
        if isinstance(counts, list) and any(map(_is_result, data)):
            kept = {k: v for k, v in data.items() if _is_result(k) or _length(v) == len(counts)}
            if any(_length(column) != len(counts) for column in kept.values()):
                raise InputError("the columns are not lists of one length")
            return [dict(zip(kept, row, strict=True)) for row in zip(*kept.values(), strict=True)]
        if isinstance(data.get("columns"), list) and isinstance(data.get("data"), list):
            return _records(data["data"], columns or [*map(str, data["columns"])])
        if series == data and all(map(str.isdigit, data)):  # pandas: a row's label maps to the row
            return [x if any(map(is_count, x)) else {"n": n, **x} for n, x in series.items()]
        tables = [key for key, value in data.items() if _holds_rows(value)]
        if "rows" in tables or (len(tables) == 1 and depth < 3 and counts is None):
            return _records(data["rows" if "rows" in tables else tables[0]], columns, depth + 1)
        if len(tables) > 1 and counts is None:
            raise InputError('it holds several tables; put the results under "rows"')
        return [data]
    if isinstance(data, list) and columns and len(columns) == 1:  # the values at n = 1, 2, ...
        return [{"n": n, columns[0]: value} for n, value in enumerate(data, 1)]
    if isinstance(data, list) and all(isinstance(row, dict) for row in data):
        return data
    if not (isinstance(data, list) and all(isinstance(row, list) for row in data)):
        raise InputError(f"it holds no rows; name a list of values, as in {option('columns')} risk")
    if columns is None:
        columns, data = [*map(str, data[0])], data[1:]
        if not any(map(is_count, columns)):
            raise no_header()
    if len(set(columns)) < len(columns) or any(len(row) != len(columns) for row in data):
        raise InputError(f"each row needs one value for each of {len(columns)} different columns")
    return [dict(zip(columns, row, strict=True)) for row in data]


def _is_result(key: str) -> bool:
    return is_quantity(key) or key.lower() == "matrix"


def _length(value: object) -> int | None:
    return len(value) if isinstance(value, list) else None


def _holds_rows(value: object) -> bool:
    if isinstance(value, dict):
        return any(is_count(key) or key in ("rows", "data", "results") for key in value)
    return isinstance(value, list) and bool(value) and isinstance(value[0], dict | list)


def _flattened(record: Record) -> Iterator[tuple[str, str]]:
    for key, value in record.items():
        name = key.strip()
        if isinstance(value, list) and len(value) == 1:  # R's jsonlite boxes every scalar
            value = value[0]
        if name.lower() == "matrix" or (name.lower() == "y" and isinstance(value, list)):
            if not (isinstance(value, list) and all(isinstance(row, list) for row in value)):
                raise InputError(f"{quoted(name)} must be a list of the matrix's rows")
            for k, row in enumerate(value, 1):
                yield from ((f"y{k}_{j}", _cell(x)) for j, x in enumerate(row, 1))
        else:
            yield name.lower() if is_count(name) or is_quantity(name) else name, _cell(value)


def _cell(value: object) -> str:
    if isinstance(value, list | dict):
        return "[...]"
    return "" if value is None else str(value).strip()
