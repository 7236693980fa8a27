"""Markdown with formulas between dollar signs, as GitHub and Jupyter typeset it."""

import re
from collections.abc import Iterator, Sequence
from itertools import chain, groupby

from numeric.core.value import Rounding
from proofs_check.document import Cell, Math, Prose, Table, is_matrix, is_number
from proofs_check.render.latex_notation import InFormula, Typeset
from proofs_check.render.layout import joint, shown_facts, shown_strips, without_copies

_SPECIAL = re.compile(r"[\\`*_\[\]<>|$&#~]")
_LIST_MARKER = re.compile(r"^(\d*)([-+.)])(?= )")
# Signs that Markdown would take for its own inside a formula.
_NAMED = {
    **{"|": r"\vert ", r"\|": r"\Vert ", "<": r"\lt ", ">": r"\gt ", "*": r"\ast "},
    **{r"\\": r"\cr ", r"\,": r"\thinspace ", r"\{": r"\lbrace ", r"\}": r"\rbrace "},
}


class _Markdown(Typeset):
    def cell(self, cell: Cell, rounding: Rounding = "nearest") -> str:
        """A formula and what touches it are set as one, since `$$` would open a display."""
        if not isinstance(cell, Prose):
            return super().cell(cell, rounding)
        texts = []
        for in_formula, group in groupby(_flattened(cell), _can_be_in_formula):
            run = Prose(tuple(group))
            if in_formula and (len(run.parts) > 1 or isinstance(run.parts[0], Math)):
                pieces = (InFormula(self.fractions).cell(part, rounding) for part in run.parts)
                texts.append(self.math(Math("", " ".join(pieces))))
            else:
                texts.append(super().cell(run, rounding))
        return "".join(texts)

    def text(self, text: str) -> str:
        return _SPECIAL.sub(r"\\\g<0>", super().text(text))

    def math(self, formula: Math) -> str:
        latex = re.sub(r"\\.|[|<>*]", lambda sign: _NAMED.get(sign[0], sign[0]), formula.latex)
        return f"${' '.join(latex.split())}$"

    def command(self, line: str) -> str:
        fence = "`" * (max(map(len, re.findall("`+", line)), default=0) + 1)
        return f"{fence} {line} {fence}" if "`" in line else f"`{line}`"


def _flattened(cell: Cell) -> list[Cell]:
    if isinstance(cell, Prose):
        return [leaf for part in cell.parts for leaf in _flattened(part)]
    return [] if isinstance(cell, str) and not cell else [cell]


def _can_be_in_formula(cell: Cell) -> bool:
    return isinstance(cell, Math) or is_number(cell) or is_matrix(cell)


class _InTable(_Markdown):
    def command(self, line: str) -> str:
        """A bar needs its backslash even here."""
        return super().command(line).replace("|", r"\|")


def render_markdown(tables: Sequence[Table]) -> str:
    parts = (part for table in tables for part in _parts(table) if part)
    return "\n".join(line for part in parts for line in (part, ""))


def _parts(table: Table) -> Iterator[str]:
    notation = _Markdown(table.fractions)
    if title := notation.cell(table.title):
        yield f"### {title}"
    yield "\n".join(
        f"- {notation.cell(fact.column.header)}{joint(fact)}"
        + notation.cell(fact.cell, fact.column.rounding)
        for fact in shown_facts(table)
    )
    strips, repeats = without_copies(shown_strips(table))
    if strips:
        cells = _InTable(table.fractions)
        headers = [cells.cell(strip.column.header) for strip in strips]
        rules = ["---:" if any(map(is_number, strip.cells)) else ":---" for strip in strips]
        rows = chain([headers, rules], zip(*cells.columns(strips), strict=True))
        yield "\n".join(f"| {' | '.join(row)} |" for row in rows)
    for note in (*repeats, *table.notes):
        yield _LIST_MARKER.sub(r"\1\\\2", notation.cell(note).strip())
