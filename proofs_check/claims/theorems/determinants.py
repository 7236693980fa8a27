"""Determinants of a fixed size, written out."""

from collections.abc import Callable, Sequence
from functools import cache
from itertools import combinations
from typing import TypeAlias

from proofs_check.logic import (
    INDEX,
    Definition,
    Operand,
    Term,
    all_of,
    variables,
)
from proofs_check.logic.trusted.terms import term

MatrixEntry: TypeAlias = Callable[[Term, Term], Operand]
INDICES = variables("k i j l h", INDEX)


def product(first: Operand, second: Operand) -> Term:
    """With no factor 1 written."""
    factors = [term(x) for x in (first, second) if term(x).key != term(1).key]
    return factors[0] * factors[1] if len(factors) > 1 else factors[0] if factors else term(1)


def determinant(entry: MatrixEntry, rows: Sequence[Term], columns: Sequence[Term] = ()) -> Term:
    """Of the entries in these rows and columns, by Laplace's expansion. By default, principal."""
    columns = columns or rows

    @cache
    def minor(*places: int) -> Term:
        """On the last rows, and the columns in these places."""
        row = rows[-len(places)]
        if len(places) == 1:
            return term(entry(row, columns[places[0]]))
        found, *terms = (
            product(entry(row, columns[c]), minor(*(other for other in places if other != c)))
            for c in places
        )
        for place, part in enumerate(terms):
            found = found + part if place % 2 else found - part
        return found

    return minor(*range(len(rows)))


def cofactor(entry: MatrixEntry, row: Term, column: Term, others: Sequence[Term]) -> Term:
    """Of a place off the diagonal, in the matrix on `row`, `column` and the `others`."""
    return -determinant(entry, [column, *others], [row, *others])


def distinct(*indices: Term) -> Term:
    return all_of(*(first != second for first, second in combinations(indices, 2)))


def named_minors(letter: str, entry: MatrixEntry, largest: int) -> list[Definition]:
    """Each is shown by its expansion in those of the order below. The rows are listed first."""
    rows, columns = variables("i j k l h", INDEX), variables("p q r s t", INDEX)
    return [
        Definition(
            f"det {letter}_{m}", rows[:m] + columns[:m], determinant(entry, rows[:m], columns[:m])
        )
        for m in range(2, largest + 1)
    ]
