"""JSON and CSV, for programs. Numbers keep every digit, and nothing is abbreviated."""

import csv
import io
import json
import re
from collections.abc import Sequence
from typing import Any

from numeric.value import Rounding
from proofs_check.report.layout import flat_strips
from proofs_check.report.notation import Notation
from proofs_check.report.table import Cell, Strip, Table, is_number

# A spreadsheet runs a cell that starts so, unless it is just a number.
_FORMULA = re.compile(r"\s*[=+@-](?![\d.]+(e[+-]?\d+)?$)|[\t\r]")


def render_json(tables: Sequence[Table]) -> str:
    """One object: the facts, each table's rows under its key, and the notes. A row is a line."""
    facts: dict[str, str] = {}
    lists: dict[str, list[str]] = {}
    for table in tables:
        notation = Notation(table.fractions)
        for fact in table.facts:
            facts[fact.column.key] = json.dumps(_data(notation, fact.cell, fact.column.rounding))
        if table.columns:
            lists.setdefault(table.key, []).extend(_json_rows(notation, table))
    if notes := plain_notes(tables):
        lists.setdefault("notes", []).extend(map(json.dumps, notes))
    for key, items in lists.items():
        facts[key] = "[\n    " + ",\n    ".join(items) + "\n  ]" if items else "[]"
    members = ",\n".join(f"  {json.dumps(key)}: {text}" for key, text in facts.items())
    return f"{{\n{members}\n}}\n"


def _json_rows(notation: Notation, table: Table) -> list[str]:
    """Each row as an object. A number that stands twice in a row is written once."""
    written: dict[tuple[int, Rounding], str] = {}

    def data(cell: Cell, rounding: Rounding) -> Any:
        if isinstance(cell, tuple):
            return [data(entry, rounding) for entry in cell]
        if (key := (id(cell), rounding)) not in written:
            written[key] = _data(notation, cell, rounding)
        return written[key]

    encode, lines = json.JSONEncoder(check_circular=False).encode, []
    for row in table.rows:
        pairs = zip(table.columns, row, strict=True)
        lines.append(encode({column.key: data(cell, column.rounding) for column, cell in pairs}))
        written.clear()
    return lines


def _data(notation: Notation, cell: Cell, rounding: Rounding) -> Any:
    if isinstance(cell, tuple):
        return [_data(notation, entry, rounding) for entry in cell]
    return cell if cell is None or isinstance(cell, bool) else notation.cell(cell, rounding)


def plain_notes(tables: Sequence[Table]) -> list[str]:
    return [Notation(table.fractions).cell(note) for table in tables for note in table.notes]


def main_table(tables: Sequence[Table]) -> Table:
    """The first table with rows. Without one, the facts make a single row."""
    if found := next((table for table in tables if table.rows), None):
        return found
    if facts := [fact for table in tables for fact in table.facts]:
        columns, row = [fact.column for fact in facts], [fact.cell for fact in facts]
        return Table(tables[0].title, columns, [row], fractions=tables[0].fractions)
    return tables[0]


def render_csv(tables: Sequence[Table]) -> str:
    table = main_table(tables)
    strips = flat_strips(table)
    columns = map(_spreadsheet_safe, strips, Notation(table.fractions).columns(strips))
    keys = [strip.column.key for strip in strips] or [column.key for column in table.columns]
    buffer = io.StringIO()
    writer = csv.writer(buffer, lineterminator="\n")
    writer.writerow(map(_as_text, keys))
    writer.writerows(zip(*columns, strict=True))
    return buffer.getvalue()


def _spreadsheet_safe(strip: Strip, texts: list[str]) -> list[str]:
    pairs = zip(strip.cells, texts, strict=True)
    return [text if is_number(cell) else _as_text(text) for cell, text in pairs]


def _as_text(text: str) -> str:
    return ("'" + text if _FORMULA.match(text) else text).replace("\r", " ")
