"""Cells in LaTeX. The output is ASCII, and whatever is long can be broken over lines."""

import re
import unicodedata
from collections.abc import Iterator

from numeric.calculus.counts import integer_text
from numeric.core.matrices import Matrix
from numeric.core.value import Rounding
from proofs_check.document import Cell, Math, Strip
from proofs_check.document.typesetting import number_latex
from proofs_check.render.notation import Notation, Readable, as_power

_LONG_NUMBER = 38  # characters, past which a number in running text may be broken
_LONG_WORD = 16
_LONG_TERM = 20  # digit widths, past which a term is shrunk if it is wider than its line
FIT = r"\proofscheckfit"
FIT_DEFINITION = (
    rf"\providecommand{{{FIT}}}[1]{{{{\sbox0{{$#1$}}\ifdim\wd0>.94\linewidth"
    r"\resizebox{.94\linewidth}{!}{\box0}\else\box0\fi}}"
)

_SIGNS = {
    **{sign: "\\" + sign for sign in "_%&#{}$"},
    "\\": r"\textbackslash{}",
    "^": r"\textasciicircum{}",
    "~": r"\textasciitilde{}",
    "`": r"\textasciigrave{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    '"': r"\texttt{\char34}",
    "[": "{[}",  # else a rule or the end of a row before it takes it for an option
    "*": "{*}",
    **{"–": "--", "—": "---", "‘": "`", "’": "'", "“": "``", "”": "''", "\xa0": "~"},
    **{"ß": r"\ss{}", "ø": r"\o{}", "Ø": r"\O{}", "ł": r"\l{}", "…": r"\dots{}", "§": r"\S{}"},
}
_MATH_SIGNS = {
    **{"≤": r"\le", "≥": r"\ge", "≠": r"\ne", "≈": r"\approx", "→": r"\to", "⇔": r"\iff"},
    **{"±": r"\pm", "∓": r"\mp", "×": r"\times", "·": r"\cdot", "−": "-", "∞": r"\infty"},
    **{"∈": r"\in", "‖": r"\|", "²": "{}^2", "³": "{}^3", "λ": r"\lambda", "Λ": r"\Lambda"},
}
_GREEK = "αβγδεζηθικμνξπρστυφχψωΓΔΘΞΠΣΦΨΩ"  # whose commands are their Unicode names
_ACCENTS = dict(zip("\u0300\u0301\u0302\u0303\u0308\u030a\u030c\u0327", "`'^~\"rvc", strict=True))
_TOKEN = re.compile(r"\\[a-zA-Z]+|\\.|.", re.DOTALL)
_SPACED = {*"+-=<>:", r"\le", r"\ge", r"\quad"}
_BREAKS = _SPACED | {",", ";", "\\ "}
_WIDE = _SPACED | {r"\times", r"\to", r"\sum", r"\int", r"\sim"}


def _character(sign: str) -> str:
    if sign in _SIGNS:
        return _SIGNS[sign]
    if sign.isascii():
        return sign
    if sign in _MATH_SIGNS:
        return f"${_MATH_SIGNS[sign]}$"
    if sign in _GREEK:
        name = unicodedata.name(sign).split()[-1]
        return f"$\\{name.lower() if sign.islower() else name.title()}$"
    parts = unicodedata.normalize("NFD", sign)
    if parts[0].isascii() and parts[0].isalpha() and parts[1:] in _ACCENTS:
        return f"\\{_ACCENTS[parts[1:]]}{{{parts[0]}}}"
    return f"{{[}}U+{ord(sign):04X}]\\allowbreak{{}}"  # pdfLaTeX has no glyph for it


def escape(text: str) -> str:
    """Text that LaTeX prints as it stands. A long word may break after its punctuation."""

    def word(match: re.Match[str]) -> str:
        long = len(match[0]) > _LONG_WORD
        pieces = re.findall(r"[^-,/*+=_(]{1,14}[-,/*+=_(]?|.", match[0]) if long else [match[0]]
        return r"\allowbreak{}".join("".join(map(_character, piece)) for piece in pieces)

    return re.sub(r"-(?=-)", "-{}", re.sub(r"\S+", word, text))


class InFormula(Notation):
    """Cells inside a formula."""

    def decimal(self, text: str) -> str:
        return number_latex(text)

    def integer(self, n: int) -> str:
        return power.latex if (power := as_power(n)) else super().integer(n)

    def text(self, text: str) -> str:
        return rf"\text{{{escape(Readable().text(text))}}}"

    def math(self, formula: Math) -> str:
        return formula.latex

    def matrix(self, rows: Matrix[Cell], rounding: Rounding) -> str:
        body = r" \\ ".join(" & ".join(self.cell(x, rounding) for x in row) for row in rows)
        if (size := max(map(len, rows))) > 10:  # the most that pmatrix takes
            return rf"\left(\begin{{array}}{{{'c' * size}}} {body} \end{{array}}\right)"
        return rf"\begin{{pmatrix}} {body} \end{{pmatrix}}"


class Typeset(Readable):
    """What LaTeX and Markdown share."""

    def matrix(self, rows: Matrix[Cell], rounding: Rounding) -> str:
        return self.math(Math("", InFormula(self.fractions).matrix(rows, rounding)))


class Latex(Typeset):
    """Cells in running text."""

    def decimal(self, text: str) -> str:
        number = number_latex(text) if "e" in text else text
        return f"${_breakable(number) if len(number) > _LONG_NUMBER else number}$"

    def fraction(self, top: str, bottom: str) -> str:
        slash = r"/\allowbreak " if _LONG_WORD < len(top + bottom) < _LONG_NUMBER - 12 else "/"
        return self.decimal(top + "/" + bottom).replace("/", slash)

    def integer(self, n: int) -> str:
        if power := as_power(n):
            return self.math(power)
        grouped = 10**4 <= abs(n) < 10**15
        return f"${n:,}$".replace(",", r"\,") if grouped else self.decimal(integer_text(n))

    def column(self, strip: Strip) -> list[str]:
        if strip.is_small_counts:
            return [f"${n}$" if len(n) < 5 else self.integer(int(n)) for n in super().column(strip)]
        if Math in strip.kinds:
            return [self.alone(cell, strip.column.rounding) for cell in strip.cells]
        return super().column(strip)

    def alone(self, cell: Cell, rounding: Rounding) -> str:
        """A cell that stands by itself, where a formula has room for full-size fractions."""
        if isinstance(cell, Math) and r"\frac" in cell.latex:
            return self.math(cell, r"\displaystyle ")
        return self.cell(cell, rounding)

    def text(self, text: str) -> str:
        # A hyphen before a number, as in normal(-1,1), is a minus sign.
        return escape(re.sub(r"(?<![\w}.)-])-(?=\d|inf\b)", "−", super().text(text)))

    def math(self, formula: Math, style: str = "") -> str:
        terms = (
            f"{FIT}{{{style}{term}}}" if _formula_width(term) > _LONG_TERM else term
            for term in _terms(formula.latex.strip())
        )
        return f"${style}{''.join(terms)}$" if formula.latex.strip() else ""

    def command(self, line: str) -> str:
        return r"\texttt{" + escape(line).replace("'", r"\textquotesingle{}") + "}"


def _breakable(number: str) -> str:
    """A long number that may end a line after every fifth digit, in its exponent too."""
    significand, times, power = number.partition(r"\times 10^")
    significand = re.sub(r"\d{5}(?=\d)|/", "\\g<0>\\\\allowbreak\n", significand)
    power = re.sub(r"\d{10}(?=\d)", "\\g<0>}\\\\allowbreak\n{}^{", power)
    return significand + (times + power)


def _terms(latex: str) -> Iterator[str]:
    """A formula cut at its outermost signs, where a line may break. The signs are pieces too."""
    depth, term = 0, ""
    for token in _TOKEN.findall(latex):
        depth += (token in ("{", r"\left", r"\begin")) - (token in ("}", r"\right", r"\end"))
        if depth or token not in _BREAKS or term.rstrip().endswith(("^", "_", "(", "[")):
            term += token
            continue
        yield term
        spaced = token.endswith("quad") or (token in (",", ";", "\\ ") and len(latex) > 60)
        yield token + (r"\allowbreak " if spaced else " " * (len(token) > 1))
        term = ""
    yield term


def width_of(latex: str) -> float:
    """About how many digits wide a cell is set on one line; rather too many than too few."""
    bare = re.sub(r"\\(allowbreak|phantom|proofscheckfit|texttt)", "", latex)
    pieces = re.split(r"(?<!\\)\$", bare)
    text = re.sub("[{}]", "", re.sub(r"\\[A-Za-z]+|\\.", "M", "".join(pieces[::2])))
    formulas = sum(map(_formula_width, pieces[1::2]))
    return 1.05 * len(text) + 0.6 * sum(map(str.isupper, text)) + formulas


def _formula_width(latex: str) -> float:
    latex = re.sub(r"\\(left|right|big[lr]|math[a-z]+|text|displaystyle|frac)\b", "", latex)
    latex = re.sub(r"\\(log|exp|max|min|inf|sup|lim|det|[a-z]{3}h|sin|cos|tan)\b", r"\1", latex)
    if rows := re.search(r"\\begin\{\w+\}(.*)\\end\{\w+\}", latex, re.DOTALL):
        grid = [list(map(_formula_width, row.split("&"))) for row in rows[1].split(r"\\")]
        widths = (max(row[j] for row in grid if j < len(row)) for j in range(max(map(len, grid))))
        return sum(width + 2.2 for width in widths) + 3 + _formula_width(latex.replace(rows[0], ""))
    return sum(map(_token_width, _TOKEN.findall(latex)))


def _token_width(token: str) -> float:
    if token in "{}^_ \n" or token == r"\,":
        return 0
    if token in _WIDE:
        return 2.7
    return 1 if token.isdigit() or token in "().,/" else 1.5 if len(token) > 1 else 1.25
