"""Vectors, and matrices as lists of rows, whatever their entries are."""

from collections.abc import Iterable, Sequence
from itertools import permutations
from typing import TypeAlias, TypeVar

T = TypeVar("T")
Vector: TypeAlias = Sequence[T]
Matrix: TypeAlias = Sequence[Sequence[T]]


def transposed(matrix: Matrix[T]) -> Matrix[T]:
    return list(zip(*matrix, strict=True))


def pairs(size: int) -> Iterable[tuple[int, ...]]:
    """The places off the diagonal."""
    return permutations(range(size), 2)
