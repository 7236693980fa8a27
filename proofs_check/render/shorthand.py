"""Typesetting the formulas that our own sentences write in ASCII, such as `rho_n <= b_ik^2`.

A word is part of a formula only if all of it is made of the papers' symbols. The rest stays text.
"""

import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import lru_cache
from itertools import groupby
from typing import Any

from proofs_check.document.table import Cell, Column, Fact, Math, Prose, Table
from proofs_check.render.formula import formula_latex

_MOST_SENTENCES = 1000
_GREEK = (
    r"alpha|beta(?!\()|gamma|delta|epsilon|eta|theta|lambda|mu|nu|xi|pi|Pi|rho|sigma|"
    "phi|chi|psi|Psi"
)
_FUNCTIONS = "log|exp|det|cosh|sinh|max|min"
_NAMES = "Cov|risk(?=_)|minor(?=_)"
_NUMBER = r"\d+(?:\.\d+)?(?:e-\d+)?"
_SUB = r"(?:_(?:\d+|[ijkmnprs\d]{1,2}|\([\w+,-]+\)))"
_SUP = rf"(?:\^(?:-?{_NUMBER}|{_GREEK}|[A-Za-z]|\([a-zA-Z\d+/-]{{1,12}}\)))"
_SYMBOL = rf"(?:(?:{_GREEK}|{_NAMES}|{_FUNCTIONS}|[A-Za-z]){_SUB}?(?:'+|{_SUP})?)(?![A-Za-z\d])"
_SIGN = r"<=|>=|!=|->|[-+/=<>~]|\*(?!\*)"
# Possessive, so that a long word is judged at once.
_WORD = re.compile(
    rf"(?:{_SYMBOL}|{_NUMBER}{_SUP}?(?![e\d.])|\){_SUB}?{_SUP}?|[({{}}|,]|\.\.\.|{_SIGN})++"
)
_LATEX = [
    (re.compile(pattern), latex)
    for pattern, latex in (
        (r"[{}]", r"\\\g<0>"),
        (r"([_^])\(([^()]*)\)", r"\1{\2}"),
        (r"_([a-z\d]+)", r"_{\1}"),
        (r"\^(-?[\d.]+|[A-Za-z]+)", r"^{\1}"),
        (rf"(?<![A-Za-z])({_GREEK}|{_FUNCTIONS})(?![A-Za-z])", r"\\\1 "),
        (r"\\phi", r"\\varphi"),
        (_NAMES, r"\\mathrm{\g<0>}"),
        (r"(?<=Cov\}) ", r"\\,"),
        (r"(?<=\d)e(-\d+)", r"\\times 10^{\1}"),
        (r"(?<![\d.])1\\times ", ""),
        (r"(?<=\d),(?=\d{3})", "{,}"),
        (r"\.\.\.", r"\\dots "),
        (r"(?<!\S)<(?=[^\s=])", r"\\langle "),
        (r"(?<=[^\s-])>(?!\S)", r"\\rangle "),
        ("<=", r"\\le "),
        (">=", r"\\ge "),
        ("!=", r"\\ne "),
        ("->", r"\\to "),
        ("~", r"\\sim "),
        (r"\*", r"\\cdot "),
        (r"(?<=[\d)]) (?=\d)", r"\\ "),
    )
]
_ARTICLE = re.compile(r"\(?(a|A(?! and| is| has))( [A-Za-z]{2}| \d)")

# A model's own formula, as its name gives it.
_MAP = re.compile(r"\b(psi|phi)\(y\) = ([^;:,=]+?)(?:; y1 = ([\d./e-]*\d)|(?=[;:,]|\.?$))")
_DENSITY = re.compile(r"\bdensity\(([^,]+)(,[^,]+,[^,]+?\))")


def typeset(table: Table) -> Table:
    def column(column: Column) -> Column:
        return replace(column, header=_cell(column.header)) if column.header else column

    names = {index for index, column in enumerate(table.columns) if column.key == "id"}
    return replace(
        table,
        title=_cell(table.title),
        columns=list(map(column, table.columns)),
        rows=_rows(table.rows, names),
        facts=[Fact(column(fact.column), _cell(fact.cell)) for fact in table.facts],
        notes=list(map(_cell, table.notes)),
    )


def _rows(rows: Sequence[Sequence[Cell]], names: set[int]) -> Sequence[Sequence[Cell]]:
    """Sentences are in short tables. A long one is all numbers, and is left as it is."""
    if len(rows) > _MOST_SENTENCES:
        return rows
    return [[x if index in names else _cell(x) for index, x in enumerate(row)] for row in rows]


def _cell(cell: Any) -> Any:
    if isinstance(cell, Prose):
        return Prose(tuple(map(_cell, cell.parts)))
    return with_models(cell, _sentence) if isinstance(cell, str) else cell


@lru_cache(maxsize=1024)
def with_models(text: str, otherwise: Callable[[str], Cell] = str) -> Cell:
    """The text with the formulas of its maps and densities typeset, and `otherwise` of the rest."""
    parts: list[Cell]
    if (found := _MAP.search(text)) and (latex := formula_latex(found[2], "y")):
        parts = [Math(text[found.start() : found.end(2)], _latex(f"{found[1]}(y) = ") + latex)]
        if found[3]:
            start, name = formula_latex(found[3], "y"), f"y1 = {found[3]}"
            parts += ["; ", Math(name, f"y_1 = {start}") if start else name]
    elif found and found[3]:
        parts = [found[0]]
    elif found := _DENSITY.search(text):
        latex = formula_latex(found[1], "x")
        parts = ["density(", Math(found[1], latex) if latex else found[1], found[2]]
    else:
        return otherwise(text)
    before, after = (
        with_models(x, otherwise) for x in (text[: found.start()], text[found.end() :])
    )
    return Prose((before, *parts, after))


def _sentence(text: str) -> Cell:
    parts: list[str | Math] = []
    done, text = 0, re.sub(r'"(\w[^"]*)"', r"“\1”", text)
    words = re.finditer(r"P_k(?=\(d)|\S*[^\s.;:,]|\.\.\.|[.;:,]", text)
    for is_formula, run in groupby(words, lambda word: _is_formula(word, text)):
        first, *others = run
        start, end = first.start(), (others or [first])[-1].end()
        formula = text[start:end]
        if is_formula and re.search(r"[A-Za-z^=<>]| [-+] ", formula):
            parts += [text[done:start], Math(formula, _latex(formula))]
            done = end
    parts = [part for part in (*parts, text[done:]) if part] or [""]
    return parts[0] if len(parts) == 1 else Prose(tuple(parts))


def _is_formula(word: re.Match[str], text: str) -> bool:
    listing = text.startswith(", ...", word.start()) or text.endswith("...", 0, word.start())
    whole = listing if word[0] == "," else _WORD.fullmatch(word[0])
    return bool(whole) and not _ARTICLE.match(text, word.start())


def _latex(formula: str) -> str:
    for pattern, latex in _LATEX:
        formula = pattern.sub(latex, formula)
    return formula
