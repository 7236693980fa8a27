"""Linear algebra on entries that are fractions or balls: exact if all are fractions, and short."""

from collections.abc import Iterable, Sequence
from functools import reduce
from typing import cast

from flint import arb, arb_mat, fmpq, fmpq_mat, fmpz

from numeric.core.arithmetic import known_sign
from numeric.core.errors import Undecided
from numeric.core.matrices import Matrix, transposed
from numeric.core.value import Raw


def all_signs(numbers: Iterable[Raw], *allowed: int) -> bool | None:
    """Whether every sign is among `allowed`; None if that hangs on a sign that is not certain."""
    signs = set(map(known_sign, numbers))
    return False if signs - {None, *allowed} else None if None in signs else True


def least(numbers: Iterable[Raw]) -> Raw:
    """The minimum. It is a fraction if a fraction is certainly the least."""
    return reduce(lambda x, y: x if x <= y else y if y <= x else arb(x).min(arb(y)), numbers)


def greatest(numbers: Iterable[Raw]) -> Raw:
    return -least(-x for x in numbers)


def block(b: Matrix[Raw], rows: Sequence[int], columns: Sequence[int]) -> Matrix[Raw]:
    return [[b[i][k] for k in columns] for i in rows]


def identity(size: int) -> Matrix[Raw]:
    return [[fmpq(int(i == k)) for k in range(size)] for i in range(size)]


def fits(b: Matrix[Raw], exact_bits: int) -> bool:
    """Whether the entries are fractions, and Hadamard's bound keeps the minors that short."""
    bits = 0
    for row in b:
        if len(denominators := [x.q for x in row if isinstance(x, fmpq)]) < len(row):
            return False
        bits += reduce(fmpz.lcm, denominators).bit_length()
        if bits > exact_bits:
            return False
    return True


def determinant(b: Matrix[Raw], exact_bits: int) -> Raw:
    return (_exact(b) if fits(b, exact_bits) else _enclosed(b)).det()


def solve(b: Matrix[Raw], columns: Matrix[Raw], exact_bits: int) -> Matrix[Raw]:
    """B^-1 v for each vector v of fractions in `columns`."""
    right = transposed(columns)
    try:
        if fits(b, exact_bits):
            return _exact(b).solve(_exact(right)).transpose().tolist()
        # Plain elimination keeps the relative accuracy of tiny entries; preconditioning does not.
        return _enclosed(b).solve(_enclosed(right), algorithm="lu").transpose().tolist()
    except ZeroDivisionError:
        raise Undecided("a matrix is singular, or too nearly so") from None


def _exact(b: Matrix[Raw]) -> fmpq_mat:
    return fmpq_mat(cast(list[list[fmpq]], list(map(list, b))))


def _enclosed(b: Matrix[Raw]) -> arb_mat:
    return arb_mat(list(map(list, b)))
