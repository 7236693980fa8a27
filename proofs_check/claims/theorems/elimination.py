"""The step (A.6) of Gaussian elimination: what it does to a determinant, and to signs in B."""

from proofs_check.claims.theorems.determinants import (
    INDICES,
    MatrixEntry,
    determinant,
    distinct,
    named_minors,
)
from proofs_check.claims.theorems.minors import (
    NAMES,
    ORDER_THREE,
    matrix_theorem,
    minor,
    slack,
    slacks,
)
from proofs_check.claims.theorems.rule import i, j, k
from proofs_check.logic import (
    INDEX,
    Definition,
    Example,
    Proof,
    Symbol,
    Term,
    all_of,
    for_all,
    theorem,
    variables,
    when,
)

(n,) = variables("n", INDEX)
a = Symbol("a", (INDEX, INDEX))
reduced = Definition("e", [i, k], a(i, k) - a(i, n) * a(n, k) / a(n, n))


def divides_by_pivot(step: MatrixEntry) -> Term:
    return all_of(
        *(
            determinant(a, [n, *INDICES[:m]]) == a(n, n) * determinant(step, INDICES[:m])
            for m in range(1, 5)
        )
    )


@theorem(
    "eq-A.6-corrected",
    given={"pivot": a(n, n) != 0},
    then=divides_by_pivot(reduced),
    where=[
        *named_minors("A", a, 5),
        *named_minors("E", reduced, 4),
        reduced,
    ],
    example=Example({a: lambda i, k: when(i == k, 2, 1), "n": 1}, {INDEX: 5}),
)
def PIVOTS(proof: Proof) -> None:
    proof.identity(proof.goal, proof["pivot"])


# Eliminating n from B leaves D_2(i, n) on the diagonal, and s(i, n, k) off it.
_LAST = minor(i, n) - slack(i, n, k) * slack(k, n, i) / minor(k, n)
_PERSIST = all_of(minor(i, n) > 0, slack(i, n, j) >= 0, _LAST > 0)


@matrix_theorem(
    "elimination-inequality-corrected",
    then=for_all([n, k, i, j], distinct(n, k, i), _PERSIST),
)
def SIGNS_PERSIST(proof: Proof) -> None:
    (_, gaps, pairs), triples = slacks(proof), proof.use(ORDER_THREE)
    with proof.let(n, k, i, j, assuming=distinct(n, k, i)):
        pivot = proof.algebra(minor(k, n) != 0, pairs(k, n), of=NAMES)
        equal = proof.identity(minor(n, k, i) / minor(k, n) == _LAST, pivot)
        signs = pairs(i, n), pairs(k, n), gaps(i, n, j), triples(n, k, i)
        proof.algebra(proof.goal_at(n, k, i, j), equal, *signs, of=[_LAST, *NAMES])
