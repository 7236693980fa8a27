"""The matrix B of essential infima, for any number of hypotheses: the corrected (3.1)."""

from collections.abc import Sequence
from fractions import Fraction

from proofs_check.claims.theorems.finite_sets import BELOW_SUM, by_one_term
from proofs_check.claims.theorems.rule import about, b, i, j, k, p, x
from proofs_check.logic import (
    INDEX,
    POINT,
    Definition,
    Example,
    Proof,
    Statement,
    Symbol,
    Term,
    all_of,
    for_all,
    function,
    integral,
    maximum,
    sum_over,
    theorem,
    when,
)
from proofs_check.logic.tactics.sums import exchanged

BOUNDS = ("densities", "ratio bounds", "best bounds")
DIFFERENT = {"different": for_all([i, k], i != k, integral(x, abs(p(i, x) - p(k, x))) > 0)}
V = Symbol("V", (INDEX, INDEX))  # the inverse of B


def about_b(then: Term, where: Sequence[Definition] = (), **also: Term) -> Statement:
    """A statement on the matrix B of different distributions."""
    return about(BOUNDS, then, also=DIFFERENT | also, where=where)


def peaked(size: int) -> Example:
    """Each hypothesis makes a symbol of its own twice as likely as each other symbol."""
    share = Fraction(2, size + 1)
    return Example(
        {
            p: lambda k, x: when(k == x, share, share / 2),
            b: lambda i, k: when(i == k, 1, Fraction(1, 2)),
            V: lambda i, k: when(i == k, size * share, -share),
        },
        {INDEX: size, POINT: size},
    )


@theorem(
    "eq-3.1-corrected",
    about_b(
        all_of(
            for_all([k, i, j], b(k, j) >= b(k, i) * b(i, j)),
            for_all([i, k], i != k, b(i, k) * b(k, i) < 1),
            for_all(k, b(k, k) == 1),
            for_all([i, k], i != k, b(i, k) < 1),
        )
    ),
    peaked(3),
)
def TRIANGLE(proof: Proof) -> None:
    signs, below = proof["ratio bounds"][0], proof["ratio bounds"][1]
    integrals, best = proof["densities"][0], proof["best bounds"]

    def excess(factor: Term | int, i: Term, k: Term) -> Term:
        return integral(x, maximum(factor * p(k, x) - p(i, x), 0))

    with proof.let(k, i, j) as triangles:
        through = b(k, i) * b(i, j)
        with proof.let(x) as bound:
            links = below(k, i, x), below(i, j, x), signs(k, i)
            proof.have(through * p(j, x) <= p(k, x), *links, algebraic=True)
        none = proof.termwise(excess(through, k, j) <= 0, bound, integrals)
        proof.have(b(k, j) >= through, none, best(k, j, through))
    with proof.let(i, k) as at_most_one:
        masses = b(i, k) * integral(x, p(k, x)) <= integral(x, p(i, x))
        proof.have(b(i, k) <= 1, proof.termwise(masses, below(i, k), integrals), integrals)
    with proof.let(k) as diagonal:
        none = proof.termwise(excess(1, k, k) <= 0, integrals)
        proof.have(b(k, k) == 1, none, best(k, k, 1), at_most_one(k, k))
    with proof.let(i, k, assuming=i != k) as below_one:
        with proof.let(assuming=b(i, k) == 1) as equal:
            distance = integral(x, abs(p(i, x) - p(k, x)))
            gap = integral(x, p(i, x)) - integral(x, p(k, x))
            proof.termwise(distance == gap, below(i, k), integrals)
        proof.have(b(i, k) < 1, equal, proof["different"](i, k), at_most_one(i, k), integrals)
    with proof.let(i, k, assuming=i != k) as cycles:
        proof.have(b(i, k) * b(k, i) < 1, below_one(i, k), at_most_one(k, i), signs(i, k))
    proof.have(proof.goal, triangles, cycles, diagonal, below_one, rounds=0)


row_sum = Definition("w", [i], sum_over(j, b(i, j)))


@theorem(
    "positive-solution",
    about_b(
        for_all(k, (row_sum(k) > 0) & (sum_over(i, V(k, i) * row_sum(i)) >= 0)),
        [row_sum],
        inverse=for_all([k, j], sum_over(i, V(k, i) * b(i, j)) == when(k == j, 1)),
    ),
    peaked(3),
)
def POSITIVE_SOLUTION(proof: Proof) -> None:
    diagonal = proof.use(TRIANGLE)[2]
    with proof.let(k):
        row = proof.use(BELOW_SUM, proof["ratio bounds"][0], f=function(j, b(k, j)))
        solution, summand = sum_over(i, V(k, i) * row_sum(i)), V(k, i) * b(i, j)
        by_columns = sum_over(j, sum_over(i, summand))
        swapped = exchanged(proof, solution == by_columns, [i, j], summand)
        inverted = by_one_term(proof, by_columns == 1, j, k, 1, "inverse")
        exact = proof.have(solution == 1, swapped, inverted)
        proof.have(proof.goal_at(k), exact, row[0](k), diagonal(k))
