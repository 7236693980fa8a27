"""LaTeX to paste into a paper: booktabs rules, aligned numbers, a caption and a label."""

import math
import re
import zlib
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import accumulate, groupby

from proofs_check.document import (
    Cell,
    Column,
    Command,
    Fact,
    Math,
    Prose,
    Strip,
    Table,
    is_matrix,
    is_number,
)
from proofs_check.render.latex_grid import Tabular, grids
from proofs_check.render.latex_notation import FIT, FIT_DEFINITION, Latex, width_of
from proofs_check.render.layout import joint, shown_facts, shown_strips, without_repeats
from proofs_check.render.notation import Notation, shell_line

# The digits that fit a line in \small: in the article class at any size, and under PREAMBLE.
ARTICLE_ROOM, DOCUMENT_ROOM = 71, 101
_COLUMN_ROOM = 58  # a table that is wider spans both columns of a page that has two
_FLOAT_LINES = 36  # a table that is longer is continued in a further float
_SLIDE_LINES = 12  # and one longer than this may have to shrink to a slide
_MOST_FLOATS = 16  # that may wait for their page
_ROW_LINES = 24  # a row cannot break between pages, so one that is longer becomes a paragraph
_SHORT_FACT = 40  # digit widths, with its name

PACKAGES = "amsmath,amssymb,array,booktabs,graphicx"
PREAMBLE = rf"""\documentclass[a4paper]{{article}}
\usepackage[T1]{{fontenc}}
\usepackage{{lmodern}}
\usepackage[margin=22mm]{{geometry}}
\usepackage{{{PACKAGES}}}
\usepackage[font=small,labelfont=bf]{{caption}}
\usepackage{{float,longtable}}
"""
_AT_MOST_WIDE = r"\resizebox{\ifdim\width>\linewidth\linewidth\else\width\fi}{!}"
_AT_MOST_HIGH = r"\resizebox*{!}{\ifdim\totalheight>.7\textheight.7\textheight\else\totalheight\fi}"
# Slides have no floats, and so none that spans columns.
_SPANNING = r"\ifcsname table*\endcsname\else\newenvironment{table*}{\begin{table}}{\end{table}}\fi"
# A longtable starts a new page without the heading before it.
_ROOM_FOR_A_HEADING = r"\par\penalty0\ifdim\dimexpr\pagegoal-\pagetotal<8\baselineskip\newpage\fi"
_LINES = r"\raggedright\parskip=.4\baselineskip\clubpenalty=9999 \widowpenalty=9999"


def render_latex(
    tables: Sequence[Table],
    standalone: bool = False,
    command: Command | None = None,
    *,
    in_document: bool = False,
) -> str:
    """A fragment, or a whole document. A fragment `in_document` is laid out for PREAMBLE."""
    page = _Page(standalone or in_document, tables[0].title)
    body = "\n\n".join(part for table in tables for part in page.parts(table) if part)
    lines = [f"% {shell_line(command)}" if command else "% Made by proofs-check."]
    lines += [PREAMBLE + r"\begin{document}" if standalone else rf"% \usepackage{{{PACKAGES}}}"]
    lines += [FIT_DEFINITION] * (FIT in body) + [_SPANNING] * ("{table*}" in body)
    lines += [body] + [r"\end{document}"] * standalone
    return "\n".join(lines) + "\n"


class _Page:
    def __init__(self, own_document: bool, subject: Cell) -> None:
        self.subject = subject  # the first title, which names the model
        self.room = DOCUMENT_ROOM if own_document else ARTICLE_ROOM
        self.own_document = own_document
        self.labels: list[str] = []

    def parts(self, table: Table) -> Iterator[str]:
        latex = Latex(table.fractions)
        strips, repeats = without_repeats(shown_strips(table), table.fractions)
        notes = [latex.cell(note) for note in table.notes]
        facts = shown_facts(table)
        large = [fact for fact in facts if self._needs_a_table(fact.cell, latex)]
        about = " ".join(map(latex.cell, repeats))
        lines = [about] if about else []
        lines += _facts(latex, [fact for fact in facts if fact not in large])
        if len(strips) == 1 and not any(map(is_number, strips[0].cells)):
            yield _working(latex, table.title, strips[0]) + _paragraphs(lines + notes)
            return
        laid_out = list(grids(strips, table.fractions, self.room)) if strips else []
        if any(max(grid.heights) > _ROW_LINES for grid in laid_out):
            laid_out, lines = [], [*lines, *_records(latex, strips)]
        title = latex.cell(table.title)
        if not laid_out:
            heading = [rf"\noindent\textbf{{\boldmath {title}}}\nopagebreak"] * bool(title)
            room = _ROOM_FOR_A_HEADING * (self.own_document and bool(title))
            yield room + _paragraphs([*heading, *lines, *notes])
        else:
            title = title.replace(FIT, rf"\protect{FIT}")
            title += "." * (title[-1:] not in ".?!")
            caption = title and rf"\caption{{{title}}}\label{{{self._label(table)}}}"
            around = sum(len(text) // self.room + 1 for text in lines + notes)
            pages = _pages(laid_out, _FLOAT_LINES - min(around, _FLOAT_LINES // 3))
            crowded, notes = around > _FLOAT_LINES // 3, lines + notes
            if apart := self.own_document and (len(pages) > 1 or crowded or not title):
                yield from _long_tables(caption, laid_out)
            else:
                yield from self._floats(caption, pages, [] if crowded else notes)
            yield _paragraphs(notes if apart or crowded else [], r"\small")
        for fact in large:
            yield from self.parts(_matrix_table(fact, table))

    def _needs_a_table(self, cell: Cell, latex: Latex) -> bool:
        """Whether it is a matrix that would have to be shrunk past legibility."""
        return is_matrix(cell) and (len(cell) > 12 or width_of(latex.cell(cell)) > 1.1 * self.room)

    def _label(self, table: Table) -> str:
        """It depends on no row, so references survive a change of n or of digits."""
        plain = Notation().cell
        words = re.findall("[a-z]+", plain(table.title).lower())[:3]
        names = plain((self.subject, table.title, *(column.header for column in table.columns)))
        label = f"tab:{'-'.join(words)}-{zlib.crc32(ascii(names).encode()) % 16**4:04x}"
        self.labels.append(label)
        return label if (count := self.labels.count(label)) == 1 else f"{label}-{count}"

    def _floats(self, caption: str, pages: list[list[Tabular]], notes: list[str]) -> Iterator[str]:
        """One number for them all. A longtable would not do: it fails on a page of two columns."""
        wide = not self.own_document and max(g.width for p in pages for g in p) > _COLUMN_ROOM
        name, placement = "table" + "*" * wide, "H" if self.own_document else "!htbp"
        for index, page in enumerate(pages):
            body = "\n\\par\\bigskip\n".join(map(_tabular, page))
            if not self.own_document and sum(sum(g.heights) + 3 for g in page) > _SLIDE_LINES:
                column = rf"\begin{{minipage}}{{\linewidth}}\centering{body}\end{{minipage}}"
                body = f"{_AT_MOST_HIGH}{{%\n{column}}}"
            continued = r"\addtocounter{table}{-1}\caption[]{(continued)}" * bool(caption)
            lines = [r"\clearpage"] * (index % _MOST_FLOATS == _MOST_FLOATS - 1)
            lines += [rf"\begin{{{name}}}[{placement}]", r"\centering"]
            lines += [(continued if index else caption) + r"\smallskip\small\tabcolsep=6pt", body]
            lines += [_paragraphs(notes)] * (page is pages[-1] and bool(notes))
            yield "\n".join([*lines, rf"\end{{{name}}}"])


def _pages(laid_out: Sequence[Tabular], room: int) -> list[list[Tabular]]:
    """The grids, cut between rows into even parts of at most `room` lines with their headers."""
    pages: list[list[Tabular]] = []
    used = room
    for grid in laid_out:
        ends = list(accumulate(grid.heights))
        share = ends[-1] / math.ceil(ends[-1] / (room - 3))
        places = [(end - 1) // share for end in ends]
        starts = [row for row, place in enumerate(places) if not row or place > places[row - 1]]
        for rows in map(slice, starts, [*starts[1:], None]):
            part = replace(grid, rows=grid.rows[rows], heights=grid.heights[rows])
            if (used := used + sum(part.heights) + 3) > room:
                pages.append([])
                used = sum(part.heights) + 3
            pages[-1].append(part)
    return pages


def _tabular(grid: Tabular) -> str:
    """It shrinks if the line is narrower than we took it to be."""
    lines = [_AT_MOST_WIDE + "{%", rf"\begin{{tabular}}{{{grid.columns}}}", *_head(grid)]
    return "\n".join([*lines, *grid.rows, r"\bottomrule", r"\end{tabular}}"])


def _head(grid: Tabular) -> list[str]:
    return [r"\toprule", grid.header, r"\midrule"]


def _long_tables(caption: str, laid_out: Sequence[Tabular]) -> Iterator[str]:
    """All the grids of one table, under one number."""
    caption, continued = (caption + r"\\", r"\caption[]{(continued)}\\") if caption else ("", "")
    for index, grid in enumerate(laid_out):
        lines = [r"\addtocounter{table}{-1}"] * bool(index or not caption)
        lines += [r"{\small\setlength{\LTcapwidth}{\linewidth}"]
        lines += [rf"\begin{{longtable}}{{{grid.columns}}}"]
        # A row that is measured but not shown aligns the header on the first run of LaTeX.
        lines += [grid.widest + r" \kill"]
        lines += [continued if index else caption, *_head(grid), r"\endfirsthead"]
        lines += [continued, *_head(grid), r"\endhead", r"\bottomrule", r"\endfoot"]
        yield "\n".join([*lines, *grid.rows, r"\end{longtable}}"])


def _paragraphs(texts: Sequence[str], size: str = "") -> str:
    if not texts:
        return ""
    body = "\\par\n".join(texts)
    return f"\\par\\medskip{{{size}{_LINES}\n{body}\\par}}"


def _working(latex: Latex, title: Cell, strip: Strip) -> str:
    """A single column of text is no table, but lines of working under a heading."""
    lines = (latex.alone(cell, strip.column.rounding) for cell in strip.cells)
    heading = rf"\textit{{{latex.cell(title or strip.column.header)}}}"
    indent = r"\nopagebreak\advance\leftskip by 2em "
    first, *others = (rf"\hangindent=1em {line}" for line in lines)
    return _paragraphs([heading, indent + first, *others])


def _facts(latex: Latex, facts: Sequence[Fact]) -> Iterator[str]:
    """A line to each, but short ones share it."""

    def written(fact: Fact) -> str:
        name, value = latex.cell(fact.column.header), latex.alone(fact.cell, fact.column.rounding)
        return rf"\textit{{{name}}}{joint(fact)}{value}"

    def is_short(fact: Fact) -> bool:
        plain = not isinstance(fact.cell, Math | Prose) and not is_matrix(fact.cell)
        return plain and width_of(written(fact)) < _SHORT_FACT

    for short, run in groupby(facts, is_short):
        if short:
            yield ";\\quad\n".join(rf"\mbox{{{written(fact)}}}" for fact in run)
        else:
            yield from (rf"\hangindent=1em {written(fact)}" for fact in run)


def _records(latex: Latex, strips: Sequence[Strip]) -> Iterator[str]:
    for row in zip(*(strip.cells for strip in strips), strict=True):
        pairs = zip(strips, row, strict=True)
        yield r"\medskip"
        yield from _facts(latex, [Fact(s.column, cell) for s, cell in pairs if cell is not None])


def _matrix_table(fact: Fact, table: Table) -> Table:
    assert is_matrix(fact.cell)
    columns = [Column("row", "row")] + [
        replace(fact.column, header=str(j), spread="") for j in range(1, len(fact.cell[0]) + 1)
    ]
    header = fact.column.header
    title = Prose((table.title, ": the matrix ", header))
    rows = [(i, *row) for i, row in enumerate(fact.cell, 1)]
    return Table(title, columns, rows, fractions=table.fractions)
