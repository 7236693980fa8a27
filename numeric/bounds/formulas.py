"""The formulas of Section 3. They use + - * / alone, so symbols serve as well as numbers.

Indices start at 0. Where the paper bounds rho by 1 - x, the formula gives x, a bound on the risk.
"""

from collections.abc import Iterable
from typing import cast

from numeric.core.arithmetic import N
from numeric.core.matrices import Matrix, Vector, pairs

_ZERO: object = 0


def dot(u: Iterable[N], v: Iterable[N]) -> N:
    """The inner product. Zero terms are left out, so that a ball times 0 spoils no fraction."""
    terms = [x * y for x, y in zip(u, v, strict=True) if not (x == _ZERO or y == _ZERO)]
    return cast(N, sum(terms))


def weighted(b: Matrix[N], w: Vector[N]) -> Matrix[N]:
    """A = W B W^-1, the ratio bounds of the functions w_i p_i."""
    return [[x * (w[i] / w[k]) for k, x in enumerate(row)] for i, row in enumerate(b)]


def theorem_risk(b: Matrix[N], dual: Vector[N]) -> N:
    """1 - <B^-1 e, w> of (3.3), from dual = (B^T)^-1 w, with no cancellation if B is near I."""
    return dot(dual, (cast(N, sum([*row[:i], *row[i + 1 :]])) for i, row in enumerate(b)))


def two_hypotheses_rho(b: Matrix[N], w: Vector[N]) -> N:
    """The right side of (3.4)."""
    return (w[0] * (1 - b[0][1]) + w[1] * (1 - b[1][0])) / (1 - b[0][1] * b[1][0])


def step_risks(b: Matrix[N], w: Vector[N], previous_risk: N) -> list[N]:
    """(3.6) says that the next risk is at least the least of these."""
    return [
        (w[j] * b[j][k] * (1 - b[k][j]) + previous_risk * b[k][j] * (1 - b[j][k]))
        / (1 - b[j][k] * b[k][j])
        for j, k in pairs(len(w))
    ]


def floor_risks(b: Matrix[N], w: Vector[N]) -> list[N]:
    """The risk is never below the least of these; (3.7) as printed takes the greatest."""
    return [w[k] * b[k][j] for k, j in pairs(len(w))]


def stopping_slacks(a: Matrix[N], y: Matrix[N]) -> list[N]:
    """Y lies in the stopping set (3.10) when none of these is negative; `a` is `weighted`."""
    return [a[i][k] * y[i][i] - y[k][i] for i, k in pairs(len(a))]
