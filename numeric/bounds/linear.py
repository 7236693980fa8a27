"""Linear algebra on entries that are fractions or balls: exact if all are fractions, and short."""

from collections.abc import Iterable, Sequence
from functools import reduce
from typing import Any

from flint import arb, arb_mat, fmpq, fmpq_mat, fmpz

from numeric.bounds.formulas import Matrix, transposed
from numeric.core.arithmetic import Number
from numeric.core.errors import Undecided


def sign(x: Number) -> int | None:
    """-1, 0 or 1 where that is certain."""
    return 1 if x > 0 else -1 if x < 0 else 0 if x == 0 else None


def all_signs(numbers: Iterable[Number], *allowed: int) -> bool | None:
    """Whether every sign is among `allowed`; None if that hangs on a sign that is not certain."""
    signs = set(map(sign, numbers))
    return False if signs - {None, *allowed} else None if None in signs else True


def least(numbers: Iterable[Number]) -> Number:
    """The minimum. It is a fraction if a fraction is certainly the least."""
    return reduce(lambda x, y: x if x <= y else y if y <= x else arb(x).min(arb(y)), numbers)


def greatest(numbers: Iterable[Number]) -> Number:
    return -least(-x for x in numbers)


def block(b: Matrix, rows: Sequence[int], columns: Sequence[int]) -> Matrix:
    return [[b[i][k] for k in columns] for i in rows]


def identity(size: int) -> Matrix:
    return [[fmpq(int(i == k)) for k in range(size)] for i in range(size)]


def fits(b: Matrix, exact_bits: int) -> bool:
    """Whether the entries are fractions, and Hadamard's bound keeps the minors that short."""
    bits = 0
    for row in b:
        if not all(isinstance(x, fmpq) for x in row):
            return False
        bits += reduce(fmpz.lcm, (x.q for x in row)).bit_length()
        if bits > exact_bits:
            return False
    return True


def determinant(b: Matrix, exact_bits: int) -> Number:
    kind: Any = fmpq_mat if fits(b, exact_bits) else arb_mat
    return kind(list(map(list, b))).det()


def solve(b: Matrix, columns: Matrix, exact_bits: int) -> list[list[Number]]:
    """B^-1 v for each vector v of fractions in `columns`."""
    kind: Any = fmpq_mat if fits(b, exact_bits) else arb_mat
    left, right = (kind(list(map(list, rows))) for rows in (b, transposed(columns)))
    try:
        # Plain elimination keeps the relative accuracy of tiny entries; preconditioning does not.
        found = left.solve(right, algorithm=None if kind is fmpq_mat else "lu")
    except ZeroDivisionError:
        raise Undecided("a matrix is singular, or too nearly so") from None
    return list(found.transpose().tolist())
