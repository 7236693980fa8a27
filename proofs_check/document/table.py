"""The one table type behind every output format."""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from operator import itemgetter
from typing import Any, NamedTuple, TypeAlias, TypeGuard

from numeric.core.value import Rounding, Value


@dataclass(frozen=True)
class Math:
    """A formula, as text and as LaTeX without delimiters. The LaTeX is never a user's own."""

    text: str
    latex: str

    def __str__(self) -> str:
        return self.text


@dataclass(frozen=True)
class Command:
    """A command line. It is quoted for the shell when shown, and set in a fixed font."""

    words: tuple[str, ...]


@dataclass(frozen=True)
class Prose:
    """Text with formulas and numbers inside it, joined with nothing between."""

    parts: tuple["Cell", ...]


def prose(*parts: "Cell") -> Prose:
    return Prose(parts)


# A `str` is always text, and is escaped. A `Fraction` always prints as one. A `float` is a Monte
# Carlo figure or a time, printed to 6 digits. None is an empty cell, and null in JSON.
Scalar: TypeAlias = Value | Fraction | int | float | bool | str | Math | Command | Prose | None
# A tuple is a vector, and a tuple of tuples a matrix. JSON nests them.
Cell: TypeAlias = Scalar | tuple["Cell", ...]


@dataclass(frozen=True)
class Column:
    """`key` names it in JSON and CSV, and `header` for people.

    `rounding` is "up" for an upper bound and "down" for a lower one. If `spread` is set, flat
    formats give each entry of a vector or matrix a column of its own: "y" makes y11, y12, ...
    (y1_10 from ten on). Formats for people give a matrix larger than 2 by 2 a line to each row.
    A column that is `machine_only` appears in JSON and CSV alone.
    """

    key: str
    header: str | Math | Prose
    rounding: Rounding = "nearest"
    spread: str = ""
    machine_only: bool = False


@dataclass(frozen=True)
class Fact:
    """One named value that stands beside a table. In JSON it is a key of the top object."""

    column: Column
    cell: Cell


@dataclass(frozen=True)
class Table:
    """Rows under a title, after some facts and before some notes. Any of them may be absent.

    JSON lists the rows under `key`. If `fractions` is set, exact values print as fractions.
    """

    title: str | Prose
    columns: Sequence[Column] = ()
    rows: Sequence[Sequence[Cell]] = ()
    facts: Sequence[Fact] = ()
    notes: Sequence[str | Prose] = ()
    key: str = "rows"
    fractions: bool = False


N_COLUMN = Column("n", Math("n", "n"))
ACCURACY_COLUMN = Column("accuracy", "accuracy")


class Strip(NamedTuple):
    """A column with its cells."""

    column: Column
    cells: Sequence[Cell]

    @property
    def kinds(self) -> set[type]:
        return set(map(type, self.cells))

    @property
    def is_numeric(self) -> bool:
        return self.kinds <= {Value, int, float, Fraction}

    @property
    def is_small_counts(self) -> bool:
        """Whether all are integers that every format writes in plain digits."""
        counts: Any = self.cells
        return self.kinds == {int} and max(map(abs, counts)) < 10**7

    def entries(self) -> list["Strip"]:
        """A strip of tuples as a strip for each place in them."""
        tuples = [cell if isinstance(cell, tuple) else () for cell in self.cells]
        size = max(sizes := set(map(len, tuples)))
        if len(sizes) > 1:
            tuples = [cells + (None,) * (size - len(cells)) for cells in tuples]
        return [Strip(self.column, list(map(itemgetter(i), tuples))) for i in range(size)]


def is_matrix(cell: Cell) -> TypeGuard[tuple[tuple[Cell, ...], ...]]:
    return isinstance(cell, tuple) and bool(cell) and all(isinstance(row, tuple) for row in cell)


def is_number(cell: Cell) -> bool:
    return isinstance(cell, Value | int | float | Fraction) and not isinstance(cell, bool)
