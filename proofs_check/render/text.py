"""Tables for a terminal. Prose is wrapped; a number or a command is never cut or wrapped."""

import math
import textwrap
from collections.abc import Iterator, Sequence
from itertools import chain, zip_longest

from numeric.core.value import Rounding
from proofs_check.document import Cell, Fact, Strip, Table, is_matrix, is_number
from proofs_check.document.table import divided
from proofs_check.render.layout import blocks, share_out, shown_facts, shown_strips
from proofs_check.render.notation import Readable

WIDTH = 100  # of prose, where there is no terminal to ask
_GAP = "  "
_NARROWEST = 24  # to which a column of prose is squeezed
_TIE = "\0"  # a space at which a line is not broken


class _Terminal(Readable):
    def command(self, line: str) -> str:
        return line.replace(" ", _TIE)

    def lines(self, cell: Cell, rounding: Rounding, width: int) -> list[str]:
        """A matrix as a grid, and anything else wrapped."""
        if not is_matrix(cell):
            return _wrap(self.cell(cell, rounding), width)
        rows = [[self.cell(entry, rounding) for entry in row] for row in cell]
        widths = [max(map(len, column)) for column in zip_longest(*rows, fillvalue="")]
        return [f"[{_GAP.join(map(str.ljust, row, widths))}]" for row in rows]


def render_text(tables: Sequence[Table], terminal_width: int | None = None) -> str:
    """On a terminal, columns that do not fit continue below. Elsewhere a row stays in one piece."""
    paragraphs = (
        lines for table in divided(tables) for lines in _paragraphs(table, terminal_width)
    )
    lines = [line for lines in paragraphs if lines for line in (*lines, "")]
    return "\n".join(lines).replace(_TIE, " ")


def _paragraphs(table: Table, terminal_width: int | None) -> Iterator[list[str]]:
    notation, width = _Terminal(table.fractions), terminal_width or WIDTH
    yield _wrap(notation.cell(table.title), width)
    yield list(_facts(notation, shown_facts(table), width))
    if strips := shown_strips(table):
        narrowest = min(_NARROWEST, width // 3)
        pairs = zip(strips, notation.columns(strips), strict=True)
        columns = [_Column(notation, strip, texts, narrowest) for strip, texts in pairs]
        widths = [column.least for column in columns]
        for block in blocks(strips, widths, terminal_width or math.inf, len(_GAP)):
            yield _grid([columns[index] for index in block], width)
    for note in table.notes:
        yield _wrap(notation.cell(note), width)


def _wrap(text: str, width: int) -> list[str]:
    if len(text) <= width:
        return [text] if text else []
    return textwrap.wrap(text, max(width, 1), break_long_words=False, break_on_hyphens=False)


def _facts(notation: _Terminal, facts: Sequence[Fact], width: int) -> Iterator[str]:
    """Values line up beside their names. One whose name is long goes beneath it."""
    names = [notation.cell(fact.column.header) + ":" for fact in facts]
    indent = max((len(name) for name in names if len(name) < width * 0.4), default=1) + 1
    for name, fact in zip(names, facts, strict=True):
        lines = notation.lines(fact.cell, fact.column.rounding, width - indent) or [""]
        if len(name) < indent:
            yield (name.ljust(indent) + lines.pop(0)).rstrip()
        elif len(lines) == 1 and len(name) + len(lines[0]) < width:
            yield f"{name} {lines.pop()}"
        else:
            yield from _wrap(name, width)
        yield from (" " * indent + line for line in lines)


class _Column:
    """A column's text, and the least and the most width that it can use."""

    def __init__(self, notation: _Terminal, strip: Strip, texts: list[str], narrowest: int) -> None:
        self.header = notation.cell(strip.column.header)
        kinds = strip.kinds - {type(None)}
        self.flag = "" if strip.holds_counts else "-"  # counts stand to the right
        self.grids: dict[int, list[str]] = {}
        if tuple in kinds:
            self.grids = {
                index: notation.lines(cell, strip.column.rounding, 0)
                for index, cell in enumerate(strip.cells)
                if is_matrix(cell)
            }
            texts = ["" if index in self.grids else text for index, text in enumerate(texts)]
        if int not in kinds and "\n-" in "\n" + "\n".join(texts):
            pairs = zip(strip.cells, texts, strict=True)
            texts = [" " * (is_number(cell) and text[0] != "-") + text for cell, text in pairs]
        self.texts, self.longest = texts, max(map(len, texts))
        rigid = [len(line) for grid in self.grids.values() for line in grid]
        if self.longest > narrowest:
            rigid += [max(map(len, text.split(" "))) + (text[:1] == " ") for text in texts]
        rigid += [min(self.longest, narrowest), *map(len, self.header.split())]
        self.least = max(rigid)
        self.most = max(self.least, self.longest, len(self.header))

    def lines(self, width: int) -> list[list[str]]:
        return [self.grids.get(i) or _wrap(text, width) for i, text in enumerate(self.texts)]


def _grid(columns: Sequence[_Column], room: int) -> list[str]:
    room -= len(_GAP) * (len(columns) - 1)
    shares = share_out([c.least for c in columns], [c.most for c in columns], room)
    sized = [(column, int(share)) for column, share in zip(columns, shares, strict=True)]
    template = _GAP.join(f"%{c.flag}{width}s" for c, width in sized)
    headers = zip_longest(*(_wrap(c.header, width)[::-1] for c, width in sized), fillvalue="")
    head = [*reversed(list(headers)), tuple("-" * width for _, width in sized)]
    body: Iterator[tuple[str, ...]]
    if all(c.longest <= width and not c.grids for c, width in sized):
        body = zip(*(column.texts for column in columns), strict=True)
    else:
        wrapped = zip(*(c.lines(width) for c, width in sized), strict=True)
        body = (line for cells in wrapped for line in zip_longest(*cells, fillvalue=""))
    return [(template % row).rstrip() for row in chain(head, body)]
