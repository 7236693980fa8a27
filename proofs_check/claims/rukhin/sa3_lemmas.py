"""Lemmas A.3 and A.4, and the M-matrix property.

A = W B W^-1 has the minors of B, and its inverse has the same signs, so B stands for it.
"""

import math
from collections.abc import Callable
from dataclasses import replace
from itertools import product
from typing import Any

from numeric.bounds.formulas import Matrix, dot, pairs, transposed
from numeric.bounds.linear import all_signs, sign
from proofs_check.claims.claim import Claim, compare, require
from proofs_check.claims.ratio_bounds import (
    BOUNDED,
    EXAMPLE,
    MODELS,
    SAMPLE,
    SLACKS,
    SMOOTH_LOPSIDED,
    Case,
    Lines,
    assume,
    decisions,
    every,
    finite,
    on_model,
    proved,
    smoothed,
    two_level_models,
)
from proofs_check.claims.strategies import finite_models
from proofs_check.report.table import Math
from proofs_check.symbolic import matrices
from proofs_check.symbolic.matrices import General, label

Formula = Callable[..., Any]

_LEMMA, _PROOF = "Rukhin, Lemma A.3", "Rukhin, proof of Lemma A.3"
_POSITIVE = "Positive functions with bounded ratios, no two of them proportional."


def _within(largest: float, case: Case) -> Lines:
    """A printed statement is for every m under Assumption 2; its correction is for a small m."""
    require(case.size <= largest, f"it has more than {largest} hypotheses")
    if largest == math.inf:
        case.require_bounded()
    yield case.show("B", case.b)


@on_model
def _nonsingular(largest: float, case: Case) -> Lines:
    yield from _within(largest, case)
    yield compare("det B", case.determinant, "!=", "", 0)


def _prove_nonsingular(largest: int) -> Lines:
    yield SLACKS
    yield (
        "Say Bx = 0. A zero in x would make a smaller B singular. Otherwise scale B by |x|, which "
        "keeps the hypotheses, so that every entry of x is 1 or -1."
    )
    yield from proved(*matrices.nonsingular(largest))


@on_model
def _minors(largest: float, case: Case) -> Lines:
    yield from _within(largest, case)
    rows = ((label("the minor", *indices), x, "", 0) for indices, x in case.minors.items())
    yield from every(">", rows)
    if case.minors_positive is None:
        assume(None, "every principal minor is positive")


def _prove_minors(largest: int) -> Lines:
    yield from _prove_nonsingular(largest)
    yield "I + t (B - I) meets the hypotheses too, so its determinant is positive up to t = 1."
    yield from proved(*matrices.path_from_identity())


def _eliminate(a: Matrix) -> Matrix:
    rest = range(1, len(a))
    return [[a[i][k] - a[i][0] * a[0][k] / a[0][0] for k in rest] for i in rest]


def _eliminate_as_printed(a: Matrix) -> Matrix:
    return _eliminate([transposed(a)[0], *a[1:]])


def _stages(eliminate: Formula, a: Matrix) -> list[Matrix]:
    """The matrices that are left after 0, 1, ... steps, for as long as the pivot is not 0."""
    stages = [a]
    while len(stages[-1]) > 1 and sign(stages[-1][0][0]):
        stages.append(eliminate(stages[-1]))
    return stages


@on_model
def _pivots(eliminate: Formula, case: Case) -> Lines:
    stages = _stages(eliminate, case.a)
    require(len(stages) == case.size, "a pivot is 0, or too near it")
    yield case.show("A", case.a)
    pivots = math.prod(stage[0][0] for stage in stages)
    yield compare("the product of the pivots", pivots, "==", "det A", case.determinant)


def _prove_pivots(eliminate: Formula) -> Lines:
    for size in range(2, 6):
        yield from proved(*matrices.eliminations(size, eliminate))


@on_model
def _signs_persist(largest: float, case: Case) -> Lines:
    yield from _within(largest, case)
    # The inequality at one stage, for k next in line, says that the next stage is not negative.
    for n, a in enumerate(_stages(_eliminate, case.b)[1:], 1):
        places = product(range(len(a)), repeat=2)
        rows = ((f"{label('a', i + n, j + n)} after step {n}", a[i][j], "", 0) for i, j in places)
        yield from every(">=", rows)


def _prove_signs(largest: int) -> Lines:
    yield SLACKS
    g = General(largest)
    a = _eliminate(g.b)
    yield from proved(
        g.proves("a_22 after step 1", a[0][0], ">", g.d(0, 1)),
        g.proves("a_23 after step 1", a[0][1], ">=", g.s(1, 0, 2)),
    )
    yield "Likewise for a_33 and a_32. After step 2 there is left det B / d_12, and"
    yield from proved(matrices.positive_determinant(g))


@on_model
def _m_matrix(largest: float, case: Case) -> Lines:
    yield from _within(largest, case)
    inverse = case.require_inverse()
    rows = ((label("(B^-1)", i, k), inverse[i][k], "", 0) for i, k in pairs(case.size))
    yield from every("<=", rows)


def _prove_m_matrix(largest: int) -> Lines:
    yield SLACKS
    for size in range(2, largest + 1):
        yield from proved(*matrices.m_matrix(size))


@on_model
def _partitions(bound: Formula, case: Case) -> Lines:
    case.require_bounded()
    case.require_inverse()
    dual = [x / w for x, w in zip(case.dual or (), case.w, strict=True)]
    assume(all_signs(dual, 0, 1), "(A.7) fails")
    yield "Of all partitions, the Bayes rule's for f_k = w_k p_k has the largest sum."
    y = decisions(case.states[0])
    z = [w * y[k][k] for k, w in enumerate(case.w)]
    rows = (
        (label("(Az)", i), dot(row, z), label("w", i), case.w[i]) for i, row in enumerate(case.a)
    )
    yield from every("<=", rows)
    yield compare("the sum of the z_k", sum(z), "<=", "<A^-1 w, e>", bound(dual, case.w))


def _prove_partitions(bound: Formula) -> Lines:
    yield "Write b for A. By (A.8), t = w - Az >= 0; and y = (A^T)^-1 e >= 0, so that e = A^T y."
    for size in range(2, 6):
        g = General(size)
        y, z, w = g.vector("y"), g.vector("z"), g.vector("w")
        gap = bound(y, w) - dot((dot(column, y) for column in transposed(g.b)), z)
        yield from proved(
            g.proves(f"m = {size}: the bound - <z, e>", gap, ">=", dot(y, g.slacks(z, w)))
        )


def _for_small_m(printed: Claim, largest: int, proof: Formula, **changes: Any) -> list[Claim]:
    """A printed claim, and its correction: the same statement up to that m."""
    corrected = replace(
        printed,
        id=f"{printed.id}-corrected",
        summary=f"{printed.summary}, for m <= {largest}",
        covers=(),
        hypotheses=f"At most {largest} different distributions; their ratios need not be bounded.",
        expected="proved",
        fault=None,
        note="",
        formula=largest,
        proof=proof,
        proved_for=f"m = 2, ..., {largest}, with general entries",
        instances=[*SAMPLE, printed.instances[0]],
        kind=MODELS,
        search=finite_models((2, largest), (2, 5), zeros=True),
        draws=Claim.draws,
    )
    return [replace(printed, correction=corrected.id), replace(corrected, **changes)]


_SINGULAR = ("21122", "12122", "11222", "11121", "11112")
_NEGATIVE = ("32233", "23233", "22333", "22232", "22223")
_CYCLIC = ("6323", "3632", "2363", "3236")
_MIXED_SIGNS = ("121", "112", "111", "122")
_INVERSE = Math("(A^-1)_ik <= 0 for i != k", r"(A^{-1})_{ik} \le 0 \quad (i \ne k)")

CLAIMS = [
    *_for_small_m(
        Claim(
            id="lemma-A.3",
            summary="The matrix of ratio bounds is nonsingular",
            place=_LEMMA,
            covers=("Lemma A.3", "(A.4)", "(A.5)"),
            statement=Math("det A != 0", r"\det A \ne 0"),
            hypotheses=_POSITIVE,
            expected="refuted",
            fault="error",
            note="It fails from m = 5 on. The proof rests on elimination-inequality.",
            formula=math.inf,
            test=_nonsingular,
            instances=[finite(*_SINGULAR), smoothed(*_SINGULAR), EXAMPLE],
            kind=MODELS,
            search=two_level_models(4, 1, 2),
            draws=1000,
        ),
        4,
        _prove_nonsingular,
    ),
    *_for_small_m(
        Claim(
            id="principal-minors",
            summary="All its principal minors are positive",
            place=_PROOF,
            statement=Math("det A[S, S] > 0 for every S", r"\det A_{S,S} > 0 \quad \forall S"),
            hypotheses=_POSITIVE,
            expected="refuted",
            fault="error",
            note="From m = 5 on the determinant can be negative.",
            formula=math.inf,
            test=_minors,
            instances=[finite(*_NEGATIVE), smoothed(*_NEGATIVE), EXAMPLE],
            kind=MODELS,
            search=two_level_models(4, 1, 2),
            draws=1000,
        ),
        4,
        _prove_minors,
    ),
    Claim(
        id="eq-A.6",
        summary="The recursion (A.6) is Gaussian elimination",
        place="Rukhin, (A.6)",
        covers=("(A.6)",),
        statement=Math(
            "a_ik <- a_ik - a_in a_kn / a_nn", r"a_{ik} \leftarrow a_{ik} - a_{in} a_{kn} / a_{nn}"
        ),
        hypotheses="No pivot is 0. The product of the pivots should then be det A.",
        expected="refuted",
        fault="slip",
        correction="eq-A.6-corrected",
        note="The text checked has a_kn for a_nk, which is right only for a symmetric A.",
        formula=_eliminate_as_printed,
        test=_pivots,
        instances=[EXAMPLE, SMOOTH_LOPSIDED],
        kind=MODELS,
        search=finite_models(),
    ),
    Claim(
        id="eq-A.6-corrected",
        summary="With a_nk for a_kn, (A.6) is Gaussian elimination",
        place="Rukhin, (A.6)",
        statement=Math(
            "a_ik <- a_ik - a_in a_nk / a_nn", r"a_{ik} \leftarrow a_{ik} - a_{in} a_{nk} / a_{nn}"
        ),
        hypotheses="No pivot is 0. The product of the pivots should then be det A.",
        expected="proved",
        formula=_eliminate,
        proof=_prove_pivots,
        proved_for="m = 2, ..., 5, with general entries",
        test=_pivots,
        instances=SAMPLE,
        kind=MODELS,
        search=finite_models(),
    ),
    *_for_small_m(
        Claim(
            id="elimination-inequality",
            summary="Elimination leaves no entry negative",
            place=_PROOF,
            statement=Math(
                "a_ik a_kj <= a_ij a_kk after each step",
                r"a_{ik}^{(n)} a_{kj}^{(n)} \le a_{ij}^{(n)} a_{kk}^{(n)}",
            ),
            hypotheses=_POSITIVE,
            expected="refuted",
            fault="error",
            note="It is printed as strict, which fails with eq-3.1. Even this weak form, with "
            "(A.6) corrected, fails from m = 4 on.",
            formula=math.inf,
            test=_signs_persist,
            instances=[finite(*_MIXED_SIGNS), smoothed(*_MIXED_SIGNS), EXAMPLE],
            kind=MODELS,
            search=finite_models((4, 4), (3, 4)),
        ),
        3,
        _prove_signs,
    ),
    *_for_small_m(
        Claim(
            id="m-matrix",
            summary="Its inverse is an M-matrix",
            place="Rukhin, after Lemma A.3",
            statement=_INVERSE,
            hypotheses=f"{_POSITIVE} A has an inverse.",
            expected="refuted",
            fault="error",
            note="It fails from m = 4 on, even where (3.1) is strict. The text checked has "
            '"negative"; entries that are 0 arise from m = 3 on, and are allowed here.',
            formula=math.inf,
            test=_m_matrix,
            instances=[finite(*_CYCLIC), smoothed(*_CYCLIC), EXAMPLE],
            kind=MODELS,
            search=finite_models((3, 4), (3, 4)),
            draws=1000,
        ),
        3,
        _prove_m_matrix,
    ),
    Claim(
        id="lemma-A.4",
        summary="Duality bounds the sum over any partition",
        place="Rukhin, Lemma A.4",
        covers=("Lemma A.4", "(A.8)"),
        statement=Math(
            "the sum over k of the integral of f_k over R_k <= <A^-1 w, e>",
            r"\sum_k \int_{R_k} f_k \, d\mu \le \langle A^{-1} w, e \rangle",
        ),
        hypotheses=f"{BOUNDED} A has an inverse, and (A.7) holds: (A^T)^-1 e >= 0.",
        expected="proved",
        note="The inverse has to be assumed, since Lemma A.3 does not provide it.",
        formula=dot,
        proof=_prove_partitions,
        proved_for="m = 2, ..., 5, with general entries",
        test=_partitions,
        instances=[*SAMPLE, finite(*_SINGULAR)],
        kind=MODELS,
        search=finite_models(),
    ),
]
