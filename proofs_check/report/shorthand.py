"""Typesetting the formulas that our own sentences write in ASCII, such as `rho_n <= b_ik^2`.

A word is part of a formula only if all of it is made of the papers' symbols. The rest stays text.
"""

import re
from dataclasses import replace
from functools import lru_cache
from itertools import groupby
from typing import Any

from proofs_check.report.table import Column, Fact, Math, Prose, Table

_GREEK = r"alpha|beta(?!\()|gamma|delta|theta|lambda|mu|nu|xi|pi|Pi|rho|sigma|phi|chi|psi|Psi"
_FUNCTIONS = "log|exp|det|cosh|sinh|max|min"
_NAMES = "Cov|risk(?=_)|minor(?=_)"
_NUMBER = r"\d+(?:\.\d+)?"
_SUB = r"(?:_(?:\d+|[ijkmnprs\d]{1,2}|\([\w+,-]+\)))"
_SUP = rf"(?:\^(?:-?{_NUMBER}|{_GREEK}|[A-Za-z]|\([a-zA-Z\d+/-]{{1,12}}\)))"
_SYMBOL = rf"(?:(?:{_GREEK}|{_NAMES}|{_FUNCTIONS}|[A-Za-z]){_SUB}?(?:'+|{_SUP})?)(?![A-Za-z\d])"
_SIGN = r"<=|>=|!=|->|[-+/=<>~]|\*(?!\*)"
# Possessive, so that a long word is judged at once.
_WORD = re.compile(
    rf"(?:{_SYMBOL}|{_NUMBER}{_SUP}?(?![e\d.])|\){_SUB}?{_SUP}?|[({{}}|,]|{_SIGN})++"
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
_ARTICLE = re.compile(r"\(?(a|A(?! and| is))( [A-Za-z]{2}| \d)")


def typeset(table: Table) -> Table:
    def column(column: Column) -> Column:
        return replace(column, header=_cell(column.header)) if column.header else column

    return replace(
        table,
        title=_cell(table.title),
        columns=list(map(column, table.columns)),
        rows=[tuple(map(_cell, row)) for row in table.rows],
        facts=[Fact(column(fact.column), _cell(fact.cell)) for fact in table.facts],
        notes=list(map(_cell, table.notes)),
    )


def _cell(cell: Any) -> Any:
    if isinstance(cell, Prose):
        return Prose(tuple(map(_cell, cell.parts)))
    return _sentence(cell) if isinstance(cell, str) else cell


@lru_cache(maxsize=1024)
def _sentence(text: str) -> str | Prose:
    parts: list[str | Math] = []
    done = 0
    words = re.finditer(r"\S*[^\s.;:,]|[.;:,]", text)
    for is_formula, run in groupby(words, lambda word: _is_formula(word, text)):
        first, *others = run
        start, end = first.start(), (others or [first])[-1].end()
        formula = text[start:end]
        if is_formula and re.search(r"[A-Za-z^=<>]| [-+] ", formula):
            parts += [text[done:start], Math(formula, _latex(formula))]
            done = end
    return Prose((*parts, text[done:])) if parts else text


def _is_formula(word: re.Match[str], text: str) -> bool:
    whole = word[0] != "," and _WORD.fullmatch(word[0])
    return bool(whole) and not _ARTICLE.match(text, word.start())


def _latex(formula: str) -> str:
    for pattern, latex in _LATEX:
        formula = pattern.sub(latex, formula)
    return formula
