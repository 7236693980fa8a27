"""A table as a pandas DataFrame."""

import sys
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from typing import TYPE_CHECKING

from numeric.calculus.expression import Typed
from numeric.core.errors import unknown
from numeric.core.value import Value
from proofs_check.document import Cell, Table, is_number
from proofs_check.render.layout import flat_strips
from proofs_check.render.machine import main_table
from proofs_check.render.notation import Notation

if TYPE_CHECKING:
    from pandas import DataFrame


def data_frame(tables: Sequence[Table], key: str | None) -> "DataFrame":
    """Values become floats. Those that a double cannot hold become mpmath floats or fractions."""
    import pandas  # which only those who ask for a frame need have

    if key is None:
        table = main_table(tables)
    elif parts := [table for table in tables if table.key == key and table.columns]:
        rows = [row for part in parts if part.columns == parts[0].columns for row in part.rows]
        table = replace(parts[0], rows=rows)
    else:
        raise unknown("table", key, dict.fromkeys(t.key for t in tables if t.columns))
    series = {}
    for column, cells in flat_strips(table):
        entries = [_entry(cell, table.fractions) for cell in cells]
        huge = any(isinstance(entry, int) and entry.bit_length() > 53 for entry in entries)
        series[column.key] = pandas.Series(entries, dtype=object if huge else None)
    return pandas.DataFrame(series or {column.key: [] for column in table.columns})


def _entry(cell: Cell, fractions: bool) -> object:
    if isinstance(cell, Value):
        if fractions and cell.is_exact:
            return cell.fraction()
        if cell.digits <= sys.float_info.dig + 1:
            with suppress(OverflowError):
                return float(cell)
        return cell.mpf()
    if isinstance(cell, Typed) and not fractions:
        return float(cell)
    if isinstance(cell, tuple):
        return tuple(_entry(entry, fractions) for entry in cell)
    if cell is None or isinstance(cell, bool) or is_number(cell):
        return cell
    return Notation(fractions).cell(cell)
