"""A table's columns in LaTeX: their alignment, and widths that fit the page.

Numbers are written out and aligned here, so no package, and no setting of one, can change them.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import chain, repeat
from statistics import fmean

from proofs_check.document import Math, Strip, is_matrix, is_number
from proofs_check.render.latex_notation import Latex, width_of
from proofs_check.render.layout import blocks, group_starts, share_out

_GAP = 2.7  # between columns, in widths of a digit
_NARROWEST = 19  # to which a column of prose is squeezed; no word is set wider
_BEFORE_POINT = re.compile(r"^\$(-?)(\d+)(?=[.$]|\\times)", re.MULTILINE)


@dataclass(frozen=True)
class Tabular:
    """What goes into a tabular or a longtable. `heights` estimates each row's lines."""

    columns: str
    header: str
    rows: list[str]
    heights: list[int]
    width: float
    widest: str  # the longest entry of each column, as a row


class _Column:
    """A column's cells, with the least and the most width that it can use."""

    def __init__(self, strip: Strip, texts: list[str], latex: Latex, room: float) -> None:
        header = strip.column.header
        self.header = latex.cell(header)
        self.header_width = width_of(self.header)
        self.kind = "r" if strip.holds_counts else "l"
        solid = any(map(is_number, strip.cells))
        self.texts = _aligned(texts) if solid and self.kind == "l" else texts
        # Of many numbers only the longest is measured.
        measured = [max(self.texts, key=len)] if strip.is_numeric and texts[99:] else self.texts
        self.widths = list(map(cache(width_of), measured))
        self.body = max(self.widths)
        solid = solid or any(map(is_matrix, strip.cells))
        solid = solid or (
            self.body < 2 * _NARROWEST and not any(" " in text for text in texts)
        )  # names
        rigid = self.body if solid else min(self.body, max(_NARROWEST, self.body / 12))
        rigid = rigid if rigid < room * 0.7 else room * 0.48
        words = [self.header] if isinstance(header, Math) else self.header.split() or [""]
        head = max(self.header_width / 3, *map(width_of, words))
        self.least = max(rigid, min(head, room * 0.3))
        self.most = max(self.least, self.body, self.header_width)

    def set(self, width: float, room: float) -> tuple[str, str]:
        """The column's specifier and its header, at that width."""
        length = rf"{width / room:.3f}\linewidth"
        if self.body > width:
            return rf">{{\raggedright\arraybackslash}}p{{{length}}}", self.header
        if self.header_width > width:
            side = "raggedright" if self.kind == "l" else "raggedleft"
            return self.kind, rf"\parbox[b]{{{length}}}{{\{side} {self.header}\strut}}"
        return self.kind, self.header


def _aligned(texts: list[str]) -> list[str]:
    """Decimals with their points one above another."""
    starts = {text[:3] if text[2:3] == "." else text for text in texts}  # few, as a rule
    leads = _BEFORE_POINT.findall("\n".join(starts))
    if len({(sign, len(whole)) for sign, whole in leads}) < 2:
        return texts
    minus, most = max(sign for sign, _ in leads), min(max(len(whole) for _, whole in leads), 6)

    def padded(lead: re.Match[str]) -> str:
        room = "{-}" * (lead[1] != minus) + "0" * (most - len(lead[2]))
        return rf"\phantom{{${room}$}}" * bool(room) + lead[0]

    return [_BEFORE_POINT.sub(padded, text, 1) for text in texts]


def grids(strips: Sequence[Strip], fractions: bool, room: float) -> Iterator[Tabular]:
    """The columns, in as many grids as it takes to stay within `room`."""
    latex = Latex(fractions)
    first, *others = zip(strips, latex.columns(strips), strict=True)
    columns = [_Column(*first, latex, room * 0.6 if others else room)]
    columns += [_Column(*other, latex, room) for other in others]
    for block in blocks(strips, [column.least for column in columns], room, _GAP):
        yield _grid([columns[index] for index in block], room, group_starts(strips))


def _grid(columns: Sequence[_Column], room: float, groups: Sequence[int]) -> Tabular:
    gaps = _GAP * (len(columns) - 1)
    usual = [1 + fmean(c.widths) for c in columns]
    widths = share_out([c.least for c in columns], [c.most for c in columns], room - gaps, usual)
    kinds, headers = zip(*map(_Column.set, columns, widths, repeat(room)), strict=True)
    rows = [" & ".join(row) + r" \\" for row in zip(*(c.texts for c in columns), strict=True)]
    heights = [row.count(r"\\") + (r"\displaystyle" in row) for row in rows]
    for column, width in zip(columns, widths, strict=True):
        if column.body > width:
            lines = (int(w / width) + 1 for w in chain(column.widths, repeat(column.body)))
            heights = list(map(max, heights, lines))
    tall = sum(height > 1 for height in heights)
    # Rows need space between them if more than a few take several lines.
    for start in groups or range(1, len(rows) * (tall * 8 > len(rows))):
        rows[start - 1] += r" \addlinespace"
    widest = " & ".join(max(column.texts, key=len) for column in columns)
    header = " & ".join(headers) + r" \\"
    return Tabular(f"@{{}}{''.join(kinds)}@{{}}", header, rows, heights, sum(widths) + gaps, widest)
