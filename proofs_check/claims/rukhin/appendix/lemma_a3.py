"""Lemma A.3, and the M-matrix property.

A = W B W^-1 has the minors of B, and its inverse has the same signs, so B stands for it.
"""

import math

from numeric.core.matrices import pairs
from numeric.model.model import Model
from proofs_check.claims.cases import MODELS, ModelCase, assume, label, on_model
from proofs_check.claims.examples import EXAMPLE, SAMPLE, finite, smoothed
from proofs_check.claims.framework.claim import Lines, every, relate
from proofs_check.claims.framework.entries import Entries
from proofs_check.claims.framework.evidence import Line
from proofs_check.claims.framework.strategies import finite_models, two_level_models
from proofs_check.claims.rukhin.section3.matrix_b import matrix_reading
from proofs_check.claims.theorems.minors import M_MATRIX, NONSINGULAR, POSITIVE_MINORS
from proofs_check.document import formula, marked, prose
from proofs_check.logic import Theorem

POSITIVE = "Positive functions with bounded ratios, no two of them proportional."
_CLOSE = Model("bernoulli(0.5)", "bernoulli(0.501)")  # B is nearly singular


def within(largest: float, case: ModelCase) -> Lines:
    """A printed statement is for every m under Assumption 2; its correction is for a small m."""
    case.require_at_most(largest)
    if largest == math.inf:
        case.require_bounded()
    yield marked("$A = W B W^-1$ has the minors of $B$, and its inverse has the same signs.")
    yield case.show("B", case.b)


@on_model
def _nonsingular(largest: float, case: ModelCase) -> Lines:
    yield from within(largest, case)
    yield relate(marked("$det B$"), case.determinant, "!=", "", 0)


@on_model
def _minors(largest: float, case: ModelCase) -> Lines:
    yield from within(largest, case)
    rows = (
        (f"the minor on {tuple(i + 1 for i in indices)}", x, "", 0)
        for indices, x in case.minors.items()
    )
    yield from every(">", rows)
    if case.minors_positive is None:
        assume(None, "every principal minor is positive")


@on_model
def _m_matrix(largest: float, case: ModelCase) -> Lines:
    yield from within(largest, case)
    inverse = case.require_inverse()
    rows = ((label("(B^-1)", i, k), inverse[i][k], "", 0) for i, k in pairs(case.size))
    yield from every("<=", rows)


def for_small_m(claims: Entries, largest: int, proof: Theorem, note: Line) -> None:
    """Correct the claim just refuted: the same statement holds up to that m."""
    *_, printed = claims
    claims.corrected(
        proof=proof,
        summary=prose(printed.summary, ", for ", formula(f"m <= {largest}")),
        note=note,
        reading=matrix_reading,
        formula=largest,
        instances=[*SAMPLE, _CLOSE, printed.instances[0]],
        search=finite_models((2, largest), (2, 5), zeros=True),
        draws=200,
    )


SINGULAR = ("21122", "12122", "11222", "11121", "11112")
_NEGATIVE = ("32233", "23233", "22333", "22232", "22223")
_CYCLIC = ("6323", "3632", "2363", "3236")
_ANY_FOUR = marked(
    "The ratios need not be bounded. The indices are any two, three or four of the hypotheses, so "
    "the determinant is that of $B$ itself if $m <= 4$. By cofactors, it is that of $A$ too."
)


CLAIMS = Entries(kind=MODELS, draws=1000)
CLAIMS.refuted(
    "lemma-A.3",
    fault="error",
    summary=marked("The matrix $B$ of ratio bounds is nonsingular"),
    place="Rukhin, Lemma A.3",
    covers=("Lemma A.3", "(A.4)", "(A.5)"),
    statement=formula("det A != 0"),
    hypotheses=POSITIVE,
    note=marked(
        "The proof needs every pivot of the elimination (A.6) to be positive, and takes "
        "that from an inequality that is false (elimination-inequality). From $m = 5$ on, "
        "the determinant can be 0."
    ),
    formula=math.inf,
    test=_nonsingular,
    instances=[finite(*SINGULAR), smoothed(*SINGULAR), EXAMPLE],
    search=two_level_models(4, 1, 2),
)
for_small_m(CLAIMS, 4, NONSINGULAR, _ANY_FOUR)
CLAIMS.refuted(
    "principal-minors",
    fault="error",
    summary=marked("All principal minors of $B$ are positive"),
    place="Rukhin, proof of Lemma A.3",
    statement=formula("det A[S, S] > 0 for every S"),
    hypotheses=POSITIVE,
    note=marked(
        "The minors are products of the pivots of (A.6), whose signs are taken from an inequality "
        "that is false (elimination-inequality). From $m = 5$ on, the determinant can be negative."
    ),
    formula=math.inf,
    test=_minors,
    instances=[finite(*_NEGATIVE), smoothed(*_NEGATIVE), EXAMPLE],
    search=two_level_models(4, 1, 2),
)
for_small_m(CLAIMS, 4, POSITIVE_MINORS, _ANY_FOUR)
CLAIMS.refuted(
    "m-matrix",
    fault="error",
    summary=marked("The inverse of $B$ is an M-matrix"),
    place="Rukhin, after Lemma A.3",
    statement=formula("(A^-1)_ik <= 0 for i != k"),
    hypotheses=marked("{} $A$ has an inverse.", POSITIVE),
    note=marked(
        "No proof is given. It fails from $m = 4$ on, even where (3.1) is strict. "
        "The text checked "
        'has "negative"; entries that are 0 arise from $m = 3$ on, and are allowed '
        "here."
    ),
    formula=math.inf,
    test=_m_matrix,
    instances=[finite(*_CYCLIC), smoothed(*_CYCLIC), EXAMPLE],
    search=finite_models((3, 4), (3, 4)),
)
for_small_m(
    CLAIMS,
    3,
    M_MATRIX,
    marked(
        "$V$ is the inverse of $B$, which exists by lemma-A.3-corrected. No four indices are "
        "different, so $m <= 3$. The ratios need not be bounded."
    ),
)
