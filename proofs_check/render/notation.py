"""How a cell is written. Each format overrides the parts that it writes in its own way."""

import math
import operator
import shlex
from collections.abc import Callable, Sequence
from fractions import Fraction
from functools import cache, partial
from itertools import pairwise
from typing import cast

from numeric.calculus.counts import integer_text
from numeric.calculus.expression import Typed
from numeric.core.arithmetic import Irrational
from numeric.core.matrices import Matrix
from numeric.core.value import Rounding, Value
from proofs_check.document import Cell, Command, Math, Prose, Strip, formula, is_matrix, printable
from proofs_check.document.cells import UNPRINTABLE

FLOAT_DIGITS = 6


class Notation:
    """Plain text with every digit written out, as JSON and CSV need it."""

    def __init__(self, fractions: bool = False) -> None:
        self.fractions = fractions

    def cell(self, cell: Cell, rounding: Rounding = "nearest") -> str:
        match cell:
            case Value():
                return self.value(rounding, cell)
            case str():
                return self.text(cell)
            case bool():
                return self.boolean(cell)
            case int():
                return self.integer(cell)
            case None:
                return ""
            case float() if math.isfinite(cell):
                shortest = Value.exact(Fraction(str(cell)))
                return self.decimal(shortest.decimal(FLOAT_DIGITS, rounding))
            case Irrational():
                return self.math(formula(str(cell)))
            case Typed() if "/" not in cell.text:
                return self.decimal(cell.text)
            case Fraction():
                return self._rational(cell.numerator, cell.denominator)
            case Math():
                return self.math(cell)
            case Command():
                return self.command(shell_line(cell))
            case Prose():
                return "".join(self.cell(part, rounding) for part in cell.parts)
            case tuple() if is_matrix(cell):
                return self.matrix(cell, rounding)
            case tuple():
                return f"({', '.join(self.cell(entry, rounding) for entry in cell)})"
        return self.text(str(cell))

    def columns(self, strips: Sequence[Strip]) -> list[list[str]]:
        """The text of each strip. A repeated one, as in a symmetric matrix, is written once."""
        texts: list[list[str]] = []
        first_with: dict[tuple[int, int, Rounding], int] = {}
        for index, (column, cells) in enumerate(strips):
            twin = first_with.setdefault((id(cells[0]), id(cells[-1]), column.rounding), index)
            if twin < index and all(map(operator.is_, cells, strips[twin].cells)):
                texts.append(texts[twin])
            else:
                texts.append(self.column(strips[index]))
        return texts

    def column(self, strip: Strip) -> list[str]:
        """`cell` of each, by a quicker way for the kinds that fill long tables."""
        cells, rounding, kinds = strip.cells, strip.column.rounding, strip.kinds
        if kinds == {Value}:
            return _each_value(partial(self.value, rounding), cast(Sequence[Value], cells))
        if strip.is_small_counts:
            return list(map(str, cells))
        if all(issubclass(kind, str) for kind in kinds):
            return list(map(cache(self.cell), cells))
        return [self.cell(cell, rounding) for cell in cells]

    def value(self, rounding: Rounding, value: Value) -> str:
        if self.fractions and value.is_exact:
            return self._rational(*value.fraction().as_integer_ratio())
        return self.decimal(value.decimal(None, rounding))

    def _rational(self, top: int, bottom: int) -> str:
        if bottom == 1:
            return self.integer(top)
        return self.fraction(integer_text(top), integer_text(bottom))

    def decimal(self, text: str) -> str:
        return text

    def fraction(self, top: str, bottom: str) -> str:
        return f"{top}/{bottom}"

    def integer(self, n: int) -> str:
        return str(n) if n.bit_length() < 64 else integer_text(n)

    def boolean(self, truth: bool) -> str:
        return "true" if truth else "false"

    def text(self, text: str) -> str:
        return text

    def math(self, formula: Math) -> str:
        return formula.text

    def command(self, line: str) -> str:
        return line

    def matrix(self, rows: Matrix[Cell], rounding: Rounding) -> str:
        return f"[{', '.join(self.cell(tuple(row), rounding) for row in rows)}]"


def _each_value(function: Callable[[Value], str], values: Sequence[Value]) -> list[str]:
    """`function` of each, worked out once for a run of equal values, as after the rule freezes."""
    texts = [function(values[0])]
    for last, value in pairwise(values):
        same = value.digits == last.digits and (value.raw is last.raw or value == last)
        texts.append(texts[-1] if same else function(value))
    return texts


class Readable(Notation):
    """Plain text for people: a huge n is a power, and text holds no control characters."""

    def integer(self, n: int) -> str:
        return self.math(power) if (power := as_power(n)) else super().integer(n)

    def boolean(self, truth: bool) -> str:
        return "yes" if truth else "no"

    def text(self, text: str) -> str:
        return printable(text)


def as_power(n: int) -> Math | None:
    """n by a power of ten, if that is exact and much shorter.

    >>> [str(as_power(n)) for n in (10**6, 10**9, 25 * 10**8, 10**1000 - 1)]
    ['None', '10^9', '2.5*10^9', '10^1000-1']
    """
    if n < 10**7:
        return None
    offset = (n + 10**8) % 10**9 - 10**8 if n > 10**20 else 0
    digits = integer_text(n - offset)
    lead = digits.rstrip("0")
    if len(digits) - len(lead) < (20 if offset else 7):
        return None
    factor = "" if lead == "1" else f"{lead[0]}.{lead[1:]}".rstrip(".") + "*"
    exponent, rest = len(digits) - 1, f"{offset:+}" if offset else ""
    return formula(f"{factor}10^{exponent}{rest}")


def shell_line(command: Command) -> str:
    """The command as a shell reads it, on one line whatever its words hold."""

    def quote(word: str) -> str:
        if not UNPRINTABLE.search(word):
            return shlex.quote(word)
        spelt = (
            chr(byte) if 32 <= byte < 127 and chr(byte) not in "\\'" else f"\\x{byte:02x}"
            for byte in word.encode(errors="surrogateescape")
        )
        return f"$'{''.join(spelt)}'"

    return " ".join(map(quote, command.words))
