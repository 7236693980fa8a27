"""JSON and CSV, for programs. Numbers keep every digit, and nothing is abbreviated."""

import json
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cache
from itertools import chain, compress, repeat
from typing import cast

from numeric.core.value import Rounding
from proofs_check.document import Cell, Strip, Table
from proofs_check.render.layout import flat_strips, main_place, strips
from proofs_check.render.notation import Notation

# A spreadsheet runs a cell that starts so, unless it is just a number.
_FORMULA = re.compile(r"\s*[=+@-](?![\d./]+(e[+-]?\d+)?\Z)|[\t\r]")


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
    pieces = ["{"]  # joined once, since a long table is hundreds of megabytes
    for key, member in (facts | lists).items():
        pieces += ["," * (len(pieces) > 1), f"\n  {json.dumps(key)}: "]
        if isinstance(member, str) or not member:
            pieces.append(str(member))
        else:
            pieces += ["[\n    ", *chain.from_iterable(zip(member, repeat(",\n    ")))]
            pieces[-1] = "\n  ]"
    return "".join([*pieces, "\n}\n"])


def streamed(parts: Iterable[Table], format: str) -> Iterator[str]:
    """JSON or CSV of one long table, a part at a time. The last part has the facts and notes."""
    for index, part in enumerate(parts):
        if format == "csv":
            text = render_csv([part])
            yield text.partition("\n")[2] if index else text
        else:
            start = ",\n    " if index else f"{{\n  {json.dumps(part.key)}: [\n    "
            yield start + ",\n    ".join(_json_rows(Notation(part.fractions), part))
    if format == "json":
        rest = render_json([replace(part, columns=(), rows=())]).removeprefix("{")
        yield "\n  ]" + "," * (rest != "\n}\n") + rest


def _json_rows(notation: Notation, table: Table) -> list[str]:
    """Each row as an object. They share one template, which is filled a column at a time."""
    leaves: list[Strip] = []

    def template(strip: Strip) -> str:
        cells = cast(Sequence[tuple[Cell, ...]], strip.cells)
        if strip.kinds == {tuple} and len(set(map(len, cells))) == 1 and cells[0]:
            return f"[{', '.join(map(template, strip.entries()))}]"
        leaves.append(strip)
        return '"%s"' if strip.is_numeric else "%s"

    def encoded(strip: Strip) -> list[str]:
        data = (_data(notation, cell, strip.column.rounding) for cell in strip.cells)
        return [word(x) if isinstance(x, str) else json.dumps(x) for x in data]

    word = cache(json.dumps)
    members = (f"{word(s.column.key).replace('%', '%%')}: {template(s)}" for s in strips(table))
    row = f"{{{', '.join(members)}}}"
    numeric = [leaf.is_numeric for leaf in leaves]
    numbers = iter(notation.columns(list(compress(leaves, numeric))))
    texts = [next(numbers) if n else encoded(leaf) for leaf, n in zip(leaves, numeric, strict=True)]
    return [row % values for values in zip(*texts, strict=True)]


def _data(notation: Notation, cell: Cell, rounding: Rounding) -> object:
    if isinstance(cell, str):
        return cell
    if isinstance(cell, tuple):
        return [_data(notation, entry, rounding) for entry in cell]
    return cell if cell is None or isinstance(cell, bool) else notation.cell(cell, rounding)


def plain_notes(tables: Sequence[Table]) -> list[str]:
    return [Notation(table.fractions).cell(note) for table in tables for note in table.notes]


def main_table(tables: Sequence[Table]) -> Table:
    """The first table with rows. Without one, the facts make a single row."""
    if (found := tables[main_place(tables)]).rows:
        return found
    if facts := [fact for table in tables for fact in table.facts]:
        columns, row = [fact.column for fact in facts], [fact.cell for fact in facts]
        return Table(tables[0].title, columns, [row], fractions=tables[0].fractions)
    return tables[0]


def render_csv(tables: Sequence[Table]) -> str:
    table = main_table(tables)
    flat = flat_strips(table)
    columns = map(_quoted_column, flat, Notation(table.fractions).columns(flat))
    keys = [strip.column.key for strip in flat] or [column.key for column in table.columns]
    lines = [",".join(map(_quoted, keys)), *map(",".join, zip(*columns, strict=True))]
    return "\n".join([*lines, ""])


def _quoted_column(strip: Strip, texts: list[str]) -> list[str]:
    if strip.is_numeric:
        return texts
    quoted = {text: _quoted(text) for text in set(texts)}
    return [quoted[text] for text in texts]


def _quoted(text: str) -> str:
    """A field as RFC 4180 has it."""
    text = "'" + text if _FORMULA.match(text) else text
    return '"' + text.replace('"', '""') + '"' if re.search(r'[",\r\n]', text) else text
