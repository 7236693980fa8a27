"""The maximum-likelihood rule on a finite alphabet, exactly: a sum over the types of samples."""

import math
from collections.abc import Iterator, Sequence
from fractions import Fraction

from flint import fmpq

from numeric.model.model import Ties, recipients, whole_masses


def sufficient_masses(rows: Sequence[Sequence[Fraction]]) -> list[list[int]]:
    """The masses as whole numbers, with symbols merged where their likelihood ratios are equal."""
    classes: dict[tuple[int, ...], int] = {}
    for symbol in zip(*whole_masses(rows)[0], strict=True):
        if common := math.gcd(*symbol):
            ratios = tuple(mass // common for mass in symbol)
            classes[ratios] = classes.get(ratios, 0) + common
    return [[ratios[k] * size for ratios, size in classes.items()] for k in range(len(rows))]


def log_work(masses: Sequence[Sequence[int]], n: int) -> float:
    """log10 of about the microseconds that `errors_by_types` takes."""
    types = sum(math.log10(n + j) - math.log10(j) for j in range(1, len(masses[0])))
    return types + math.log10(len(masses) * (1 + n * sum(masses[0]).bit_length() // 3000))


def errors_by_types(masses: Sequence[Sequence[int]], n: int, ties: Ties) -> list[fmpq]:
    """P_k(decision != k) for each k."""
    size = len(masses)
    right = [[0] * (size + 1) for _ in masses]  # by the number of hypotheses that share the win
    for chances in _types(list(zip(*masses, strict=True)), 0, n, [1] * size):
        most = max(chances)
        if chances.count(most) == 1:
            right[chances.index(most)][1] += most
            continue
        best = [k for k in range(size) if chances[k] == most]
        for k in (winners := recipients(best, None, ties)):
            right[k][len(winners)] += most
    total = sum(masses[0]) ** n
    return [fmpq(1) - sum(fmpq(x, total * j) for j, x in enumerate(row) if x) for row in right]


def _types(
    symbols: Sequence[Sequence[int]], first: int, left: int, so_far: list[int]
) -> Iterator[tuple[int, ...]]:
    """Each type's chances, where `left` observations are still to go to `first` and later."""
    lines = map(_line, so_far, symbols[-2], symbols[-1], [left] * len(so_far))
    yield from zip(*lines, strict=True)
    for x in range(first, len(symbols) - 2) if left else ():
        chances = so_far
        for count in range(1, left + 1):
            pairs = zip(chances, symbols[x], strict=True)
            chances = [chance * (mass * (left - count + 1)) // count for chance, mass in pairs]
            yield from _types(symbols, x + 1, left - count, chances)


def _line(factor: int, a: int, b: int, count: int) -> list[int]:
    """The terms of factor (a + b)^count."""
    if not b:
        return [0] * count + [factor * a**count]
    terms = [factor * b**count]
    for j in range(count):
        terms.append(terms[-1] * ((count - j) * a) // ((j + 1) * b))
    return terms
