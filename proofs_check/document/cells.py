"""What a cell or a sentence can hold."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import TypeAlias, TypeGuard

from numeric.core.value import Value
from proofs_check.document.typesetting import Math, formula

UNPRINTABLE = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028\u2029\ud800-\udfff]")


@dataclass(frozen=True)
class Command:
    """A command line. It is quoted for the shell when shown, and set in a fixed font."""

    words: tuple[str, ...]


@dataclass(frozen=True)
class Prose:
    """Text with formulas and numbers inside it, joined with nothing between."""

    parts: tuple["Cell", ...]

    def __str__(self) -> str:
        return "".join(map(_text, self.parts))


class ModelName(Prose):
    """What a model is called, unless the user gives it another name."""


class Label(str):
    """The user's own name for something. It is text, unless they ask for its formulas."""


def prose(*parts: "Cell") -> Prose:
    """The parts as they are: no text is taken for a formula."""
    return Prose(parts)


def listed(items: Sequence["Cell"], separator: str = "; ") -> Prose:
    return prose(*[part for item in items for part in (separator, item)][1:])


def marked(sentence: str, *cells: "Cell") -> Prose:
    """A sentence of ours, with its formulas between dollar signs and the cells at each `{}`.

    Users' text belongs among the cells, which are not read for formulas.

    >>> marked("$y_n$ for {}", "my $5 map").parts
    (Math(text='y_n', latex='y_n'), ' for ', 'my $5 map')
    """
    pieces = [piece for piece in re.split(r"(\$[^$]+\$|\{\})", sentence) if piece]
    if sentence.count("$") % 2 or pieces.count("{}") != len(cells):
        raise ValueError(f"a $ or a {{}} is unmatched in {sentence!r}")
    given = iter(cells)
    return prose(
        *(next(given) if x == "{}" else formula(x[1:-1]) if x[0] == "$" else x for x in pieces)
    )


# A `str` is always text, and is escaped. A `Fraction` always prints as one. A `float` is a Monte
# Carlo figure or a time, printed to 6 digits. None is an empty cell, and null in JSON.
Scalar: TypeAlias = Value | Fraction | int | float | bool | str | Math | Command | Prose | None
Text: TypeAlias = str | Math | Prose
# A tuple is a vector, and a tuple of tuples a matrix. JSON nests them.
Cell: TypeAlias = Scalar | tuple["Cell", ...]


def _text(cell: Cell) -> str:
    if isinstance(cell, tuple):
        return f"({', '.join(map(_text, cell))})"
    return "" if cell is None else " ".join(cell.words) if isinstance(cell, Command) else str(cell)


def printable(cell: Cell) -> str:
    """Its text, with control characters spelt out."""
    if (text := _text(cell)).isprintable():
        return text
    return UNPRINTABLE.sub(lambda sign: " " if sign[0].isspace() else ascii(sign[0])[1:-1], text)


def is_matrix(cell: Cell) -> TypeGuard[tuple[tuple[Cell, ...], ...]]:
    return isinstance(cell, tuple) and bool(cell) and all(isinstance(row, tuple) for row in cell)


def is_number(cell: Cell) -> bool:
    return isinstance(cell, Value | int | float | Fraction) and not isinstance(cell, bool)
