"""Tables under the user's words, with their choice of columns, and transposed."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from numeric.core.errors import unknown
from proofs_check.document import Cell, Column, Command, Math, Strip, Style, Table, is_number, prose
from proofs_check.render.latex_notation import InFormula
from proofs_check.render.layout import flat_strips, main_place, strips, without_repeats
from proofs_check.render.notation import Notation
from proofs_check.results.result import Format, Result


@dataclass(frozen=True)
class Styled(Result):
    result: Result
    style: Style

    @property
    def passed(self) -> bool:
        return self.result.passed

    def tables(self) -> list[Table]:
        return _restyled(self.result.tables(), self.style)

    def render(
        self, format: Format = "text", *, standalone: bool = False, command: Command | None = None
    ) -> str:
        self.style.check(format)
        if format not in ("text", "markdown", "latex") and not self.style.columns:
            return self.result.render(format, standalone=standalone)  # which has no titles
        return super().render(format, standalone=standalone, command=command)


def styled(
    result: Result,
    caption: str | None,
    name: str | None,
    columns: str | Sequence[str],
    transpose: bool,
    math: bool,
) -> Styled:
    keys = columns.replace(",", " ").split() if isinstance(columns, str) else columns
    return Styled(result, Style(caption, name, keys, transpose, math))


def _restyled(tables: Sequence[Table], style: Style) -> list[Table]:
    """The caption, the columns and the shape are those of the table that CSV gives."""
    done = [
        replace(
            table,
            title=style.worded(table.title),
            columns=[replace(c, header=style.worded(c.header)) for c in table.columns],
            notes=list(map(style.worded, table.notes)),
        )
        for table in tables
    ]
    main = done[place := main_place(tables)]
    if style.caption or style.transpose:  # both are for one table
        main = replace(main, sections=())
    main = _with_columns(main, style.columns) if style.columns else main
    main = _transposed(main, bool(style.columns)) if style.transpose and main.rows else main
    done[place] = replace(main, title=style.title(tables[place].title))
    return done


def _with_columns(table: Table, keys: Sequence[str]) -> Table:
    """A key of JSON or of CSV names a column, so a matrix may be taken whole or by its entries."""
    offered = {strip.column.key: strip for strip in (*flat_strips(table), *strips(table))}
    if missing := [key for key in keys if key not in offered]:
        raise unknown("column", missing[0], offered)
    chosen = [offered[key] for key in dict.fromkeys(keys)]
    columns = [replace(c, header=c.header or c.key, machine_only=False) for c, _ in chosen]
    # An entry that was asked for by itself stays, even if it repeats another column.
    columns = [
        c if c.key in {x.key for x in table.columns} else replace(c, spread="") for c in columns
    ]
    return replace(table, columns=columns, rows=list(zip(*(s.cells for s in chosen), strict=True)))


def _transposed(table: Table, keep_all: bool) -> Table:
    """The first column becomes the header. What would only repeat itself becomes a note."""
    shown, notes = [s for s in flat_strips(table) if not s.column.machine_only], list(table.notes)
    if not keep_all:
        shown, repeats = without_repeats(shown, table.fractions)
        notes += repeats
    first, *others = shown
    columns = [Column(str(index), prose(cell)) for index, cell in enumerate(first.cells)]
    rows = [(strip.column.header, *_rounded(strip, table.fractions)) for strip in others]
    return replace(table, columns=[first.column, *columns], rows=rows, notes=notes)


def _rounded(strip: Strip, fractions: bool) -> Sequence[Cell]:
    """A bound must be rounded outward before it leaves its column."""
    if (way := strip.column.rounding) == "nearest":
        return strip.cells
    text, latex = Notation(fractions).cell, InFormula(fractions).cell
    return [Math(text(x, way), latex(x, way)) if is_number(x) else x for x in strip.cells]
