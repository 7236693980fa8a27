"""The matrix A = W B W^-1, for any entries of B: its minors, and its inverse."""

from fractions import Fraction

from proofs_check.claims.theorems.determinants import (
    INDICES,
    Entry,
    cofactor,
    identities,
    named_determinants,
)
from proofs_check.claims.theorems.ratio_bounds import V
from proofs_check.claims.theorems.rule import b, i, j, k, w
from proofs_check.logic import (
    INDEX,
    Definition,
    Example,
    Proof,
    Statement,
    Term,
    all_of,
    for_all,
    sum_over,
    tabled,
    theorem,
    when,
)
from proofs_check.logic.tactics.signs import by_signs


def _cofactors(letter: str, matrix: Entry) -> list[Definition]:
    meaning = f"the cofactor of row k and column i in that minor of {letter}"
    return [
        Definition(f"cof {letter}_{m}", INDICES[:m], cofactor(matrix, k, i, INDICES[2:m]), meaning)
        for m in range(2, 6)
    ]


a = Definition("a", [i, k], b(i, k) * w(i) / w(k))
U = Definition("U", [i, k], V(i, k) * w(i) / w(k))
_DET_A, _DET_B = named_determinants("A", a, range(2, 6)), named_determinants("B", b, range(2, 6))
_COF_A, _COF_B = _cofactors("A", a), _cofactors("B", b)

_UNIT = when(i == k, 1)
_AU, _BV = sum_over(j, a(i, j) * U(j, k)), sum_over(j, b(i, j) * V(j, k))
_DUAL_A, _DUAL_B = sum_over(i, U(i, k)), sum_over(i, V(i, k) * w(i))  # in (A.7), and in (3.2)
_BOUNDS = sum_over(i, sum_over(k, U(i, k) * w(k))) == sum_over(i, w(i) * sum_over(k, V(i, k)))


def _minors(factor: Term) -> Term:
    return all_of(
        *(of_a.body == of_b.body for of_a, of_b in zip(_DET_A, _DET_B, strict=True)),
        *(of_a.body == of_b.body * factor for of_a, of_b in zip(_COF_A, _COF_B, strict=True)),
    )


def similar(factor: Term) -> Term:
    """The conclusion, if the cofactor A_ki is B_ki times this."""
    return all_of(
        for_all(INDICES, _minors(factor)),
        for_all([i, k], (_AU == _UNIT) == (_BV == _UNIT)),
        for_all(k, (_DUAL_A >= 0) == (_DUAL_B >= 0)),
        _BOUNDS,
    )


@theorem(
    "cofactors",
    Statement(
        given={"priors": for_all(k, w(k) > 0)},
        then=similar(w(i) / w(k)),
        where=[*_DET_A, *_DET_B, *_COF_A, *_COF_B, a, U],
    ),
    Example({w: tabled([Fraction(1, 3), Fraction(2, 3)])}, {INDEX: 2}),
)
def COFACTORS(proof: Proof) -> None:
    positive = proof["priors"]
    with proof.let(*INDICES) as minors:
        divisors = proof.have(all_of(*(w(c) != 0 for c in INDICES)), positive)
        identities(proof, _minors(w(i) / w(k)), divisors)
    with proof.let(i, k) as inverse:
        with proof.let(j) as each:
            proof.identity(a(i, j) * U(j, k) == w(i) / w(k) * (b(i, j) * V(j, k)), positive)
        scaled = proof.termwise(w(i) / w(k) * _BV == _AU, each, rounds=1)
        proof.have((_AU == _UNIT) == (_BV == _UNIT), scaled, positive(i), positive(k))
    with proof.let(k) as conditions:
        scaled = proof.termwise(w(k) * _DUAL_A == _DUAL_B, positive(k))
        proof.have((_DUAL_A >= 0) == (_DUAL_B >= 0), scaled, positive(k))
    bounds = proof.termwise(_BOUNDS, positive, levels=2)
    by_signs(proof, proof.goal, minors, inverse, conditions, bounds)
