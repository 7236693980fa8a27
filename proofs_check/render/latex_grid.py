"""A table's columns in LaTeX: their alignment, and widths that fit the page.

Widths are estimated in digits of the table's font, and err on the wide side.
"""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import compress, repeat
from typing import TypeVar

from numeric.core.value import Value
from proofs_check.document import Cell, Command, Math, Prose, Strip, is_matrix, is_number
from proofs_check.render.latex_notation import Latex, formula_width, matrix_formula
from proofs_check.render.layout import blocks, group_starts, share_out
from proofs_check.render.notation import Notation, Readable, each_value

_A = TypeVar("_A")
_R = TypeVar("_R")

_GAP = 2.7  # between columns
_NARROWEST = 19  # to which a column of prose is squeezed; no word is set wider
_DECIMAL = re.compile(r"(-?9+)\.?(9*)(?:e(-?9+))?")
_NINES = str.maketrans("012345678", "9" * 9)
_SIUNITX_EXPONENT = 8  # digits; it does integer arithmetic on exponents
_CHARACTER_WIDTHS = (
    dict.fromkeys("fijlrt.,;:!'()[]- ", 0.8)
    | dict.fromkeys("ABCDEFGHJKLNOPQRSTUVXYZw&#+=<>_", 1.6)
    | dict.fromkeys("mMW%@", 2.1)
    | dict.fromkeys("0123456789acegosz/*", 1.0)
)


@dataclass(frozen=True)
class Grid:
    """What goes into a tabular or a longtable. `heights` estimates each row's lines."""

    columns: str
    header: str
    rows: list[str]
    heights: list[int]
    widest: str  # the longest entry of each column, as a row


def text_width(text: str) -> float:
    return sum(_CHARACTER_WIDTHS.get(sign, 1.15 if sign < "\u0250" else 10) for sign in text)


def cell_width(cell: Cell, fractions: bool) -> float:
    """The width of a cell that is set on one line."""
    if isinstance(cell, Math):
        return formula_width(cell.latex)
    if isinstance(cell, Prose):
        return sum(cell_width(part, fractions) for part in cell.parts)
    if is_matrix(cell):
        return formula_width(matrix_formula(cell, "nearest", fractions))
    if isinstance(cell, tuple):
        return sum(cell_width(entry, fractions) + 1.6 for entry in cell)
    if type(cell) is int and 0 <= cell < 10**7:
        return len(str(cell)) + 0.7 * (cell > 9999)
    text = Readable(fractions).cell(cell)
    if is_number(cell):
        return len(text) * (1.12 if text.isdigit() else 1) + 4 * ("e" in text) + 2 * ("-" in text)
    return len(text) * 1.1 if isinstance(cell, Command) else text_width(text)


class _Column:
    """A column's cells, with the least and the most width that it can use."""

    def __init__(self, strip: Strip, numbers: list[str] | None, latex: Latex, room: float) -> None:
        column, cells = strip
        self.header = latex.cell(column.header)
        self.header_width = cell_width(column.header, False)
        self.widths: list[float] = []
        aligned = numbers and _aligned(numbers)
        if numbers and aligned and aligned[1] <= room * 0.85:
            self.kind, self.body = aligned
            self.texts, rigid = numbers, self.body
        else:
            self.texts = _each(latex.alone, cells, column.rounding)
            self.widths = _each(cell_width, cells, latex.fractions)
            self.body = max(self.widths)
            numeric = any(map(is_number, cells)) and all(
                is_number(cell) or width < 12
                for cell, width in zip(cells, self.widths, strict=True)
            )
            self.kind = "r" if numeric else "l"
            solid = numeric or any(map(is_matrix, cells))
            rigid = min(self.body, room * 0.48 if solid else max(_NARROWEST, self.body / 12))
            rigid = min(rigid, room * 0.48)
        words = Readable().cell(column.header).split() or [""]
        head = self.header_width if isinstance(column.header, Math) else max(map(text_width, words))
        self.least = max(rigid, min(max(head, self.header_width / 3), room * 0.3))
        self.most = max(self.least, self.body, self.header_width)

    def set(self, width: float, room: float) -> tuple[str, str]:
        """The column's specifier and its header, at that width."""
        length = rf"{width / room:.3f}\linewidth"
        if self.body > width:
            return rf">{{\raggedright\arraybackslash}}p{{{length}}}", self.header
        if self.header_width > width:
            side = {"l": "raggedright", "r": "raggedleft"}.get(self.kind, "centering")
            return self.kind, rf"{{\parbox[b]{{{length}}}{{\{side} {self.header}\strut}}}}"
        return self.kind, f"{{{self.header}}}" if self.kind[0] == "S" else self.header


def _each(function: Callable[[Cell, _A], _R], cells: Sequence[Cell], argument: _A) -> list[_R]:
    """`function` of each cell, worked out once for a word or a value that repeats."""
    if len(values := [cell for cell in cells if isinstance(cell, Value)]) == len(cells):
        return each_value(lambda value: function(value, argument), values)
    words = {word: function(word, argument) for word in {c for c in cells if isinstance(c, str)}}
    return [words[c] if isinstance(c, str) else function(c, argument) for c in cells]


def _aligned(numbers: list[str]) -> tuple[str, float] | None:
    """The siunitx column that holds these decimals, and its width, if siunitx can read them."""
    # With every digit a 9 there are few different numbers to look at.
    shapes = set("\n".join(numbers).translate(_NINES).split("\n")) - {""}
    parts = [match.groups("") for shape in shapes if (match := _DECIMAL.fullmatch(shape))]
    if not parts or len(parts) != len(shapes):
        return None
    wholes, decimals, exponents = zip(*parts, strict=True)
    whole, exponent = (max(len(x.lstrip("-")) for x in xs) for xs in (wholes, exponents))
    sign, power_sign = ("-" * any(x[:1] == "-" for x in xs) for xs in (wholes, exponents))
    places = max(map(len, decimals))
    if exponent > _SIUNITX_EXPONENT:
        return None
    shape = f"{sign}{whole}.{places}" + (f"e{power_sign}{exponent}" if exponent else "")
    width = 1.6 * len(sign) + whole * 1.12 + 0.6 + places + (6 + 0.8 * exponent if exponent else 0)
    return f"S[table-format={shape}]", width


def grids(strips: Sequence[Strip], fractions: bool, room: float) -> Iterator[Grid]:
    """The columns, in as many grids as it takes to stay within `room`."""
    decimal = [s.is_small_counts or s.kinds <= {Value, float, type(None)} for s in strips]
    numbers = iter(Notation(fractions).columns(list(compress(strips, decimal))))
    latex = Latex(fractions)
    columns = [
        _Column(strip, next(numbers) if is_decimal else None, latex, room)
        for strip, is_decimal in zip(strips, decimal, strict=True)
    ]
    if len(columns) > 1:  # each of the others must fit beside the first
        spare = room - _GAP - columns[0].least
        columns[1:] = [
            column if column.least <= spare else _Column(strip, None, latex, spare)
            for column, strip in zip(columns[1:], strips[1:], strict=True)
        ]
    for block in blocks(strips, [column.least for column in columns], room, _GAP):
        yield _grid([columns[index] for index in block], room, group_starts(strips))


def _grid(columns: Sequence[_Column], room: float, groups: Sequence[int]) -> Grid:
    free = room - _GAP * (len(columns) - 1)
    widths = share_out([c.least for c in columns], [c.most for c in columns], free)
    kinds, headers = zip(*map(_Column.set, columns, widths, repeat(room)), strict=True)
    heights = [1] * len(columns[0].texts)
    for column, width in zip(columns, widths, strict=True):
        if column.body > width:
            heights = list(map(max, heights, (int(w / width) + 1 for w in column.widths)))
    rows = [" & ".join(row) + r" \\" for row in zip(*(c.texts for c in columns), strict=True)]
    if any(column.widths for column in columns):  # matrices and fractions are tall
        pairs = zip(heights, rows, strict=True)
        heights = [max(h, row.count(r"\\")) + (r"\displaystyle" in row) for h, row in pairs]
    tall = sum(height > 1 for height in heights)
    # Rows need space between them if more than a few take several lines.
    for start in groups or range(1, len(rows) * (tall * 8 > len(rows))):
        rows[start - 1] += r" \addlinespace"
    widest = " & ".join(max(column.texts, key=len) for column in columns)
    return Grid(f"@{{}}{' '.join(kinds)}@{{}}", " & ".join(headers) + r" \\", rows, heights, widest)
