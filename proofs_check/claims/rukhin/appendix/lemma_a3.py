"""Lemma A.3, and the M-matrix property.

A = W B W^-1 has the minors of B, and its inverse has the same signs, so B stands for it.
"""

import math
from dataclasses import replace
from typing import Any

from numeric.bounds.formulas import pairs
from proofs_check.claims.cases import MODELS, Case, assume, on_model
from proofs_check.claims.certificates import SLACKS, proved
from proofs_check.claims.examples import EXAMPLE, SAMPLE, finite, smoothed
from proofs_check.claims.framework.claim import Claim, Formula, Lines, every, relate, require
from proofs_check.claims.framework.strategies import finite_models, two_level_models
from proofs_check.document import Math, marked
from proofs_check.symbolic import matrices
from proofs_check.symbolic.matrices import label

_LEMMA, _PROOF = "Rukhin, Lemma A.3", "Rukhin, proof of Lemma A.3"
POSITIVE = "Positive functions with bounded ratios, no two of them proportional."


def within(largest: float, case: Case) -> Lines:
    """A printed statement is for every m under Assumption 2; its correction is for a small m."""
    require(case.size <= largest, f"it has more than {largest} hypotheses")
    if largest == math.inf:
        case.require_bounded()
    yield marked("$A = W B W^-1$ has the minors of $B$, and its inverse has the same signs.")
    yield case.show("B", case.b)


@on_model
def _nonsingular(largest: float, case: Case) -> Lines:
    yield from within(largest, case)
    yield relate(marked("$det B$"), case.determinant, "!=", "", 0)


def _prove_nonsingular(largest: int) -> Lines:
    yield SLACKS
    yield (
        marked(
            "Say Bx $= 0$. A zero in $x$ would make a smaller $B$ singular. Otherwise scale "
            "$B$ by $|x|$, which keeps the hypotheses, so that every entry of $x$ is 1 or -1."
        )
    )
    yield from proved(*matrices.nonsingular(largest))


@on_model
def _minors(largest: float, case: Case) -> Lines:
    yield from within(largest, case)
    rows = (
        (f"the minor on {tuple(i + 1 for i in indices)}", x, "", 0)
        for indices, x in case.minors.items()
    )
    yield from every(">", rows)
    if case.minors_positive is None:
        assume(None, "every principal minor is positive")


def _prove_minors(largest: int) -> Lines:
    yield from _prove_nonsingular(largest)
    yield marked(
        "$I + t (B - I)$ meets the hypotheses too, so its determinant is positive up to $t = 1$."
    )
    yield from proved(*matrices.path_from_identity())


@on_model
def _m_matrix(largest: float, case: Case) -> Lines:
    yield from within(largest, case)
    inverse = case.require_inverse()
    rows = ((label("(B^-1)", i, k), inverse[i][k], "", 0) for i, k in pairs(case.size))
    yield from every("<=", rows)


def _prove_m_matrix(largest: int) -> Lines:
    yield SLACKS
    for size in range(2, largest + 1):
        yield from proved(*matrices.m_matrix(size))


def for_small_m(printed: Claim, largest: int, proof: Formula, **changes: Any) -> list[Claim]:
    """A printed claim, and its correction: the same statement up to that m."""
    corrected = replace(
        printed,
        id=f"{printed.id}-corrected",
        summary=marked("{}, for $m <=$ {}", f"{printed.summary}", f"{largest}"),
        covers=(),
        hypotheses=f"At most {largest} different distributions; their ratios need not be bounded.",
        expected="supported",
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


SINGULAR = ("21122", "12122", "11222", "11121", "11112")
_NEGATIVE = ("32233", "23233", "22333", "22232", "22223")
_CYCLIC = ("6323", "3632", "2363", "3236")
_INVERSE = Math("(A^-1)_ik <= 0 for i != k", r"(A^{-1})_{ik} \le 0 \quad (i \ne k)")


CLAIMS = [
    *for_small_m(
        Claim(
            id="lemma-A.3",
            summary=marked("The matrix $B$ of ratio bounds is nonsingular"),
            place=_LEMMA,
            covers=("Lemma A.3", "(A.4)", "(A.5)"),
            statement=Math("det A != 0", r"\det A \ne 0"),
            hypotheses=POSITIVE,
            expected="refuted",
            fault="error",
            note=marked("It fails from $m = 5$ on. The proof rests on elimination-inequality."),
            formula=math.inf,
            test=_nonsingular,
            instances=[finite(*SINGULAR), smoothed(*SINGULAR), EXAMPLE],
            kind=MODELS,
            search=two_level_models(4, 1, 2),
            draws=1000,
        ),
        4,
        _prove_nonsingular,
    ),
    *for_small_m(
        Claim(
            id="principal-minors",
            summary=marked("All principal minors of $B$ are positive"),
            place=_PROOF,
            statement=Math("det A[S, S] > 0 for every S", r"\det A_{S,S} > 0 \quad \forall S"),
            hypotheses=POSITIVE,
            expected="refuted",
            fault="error",
            note=marked("From $m = 5$ on the determinant can be negative."),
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
    *for_small_m(
        Claim(
            id="m-matrix",
            summary=marked("The inverse of $B$ is an M-matrix"),
            place="Rukhin, after Lemma A.3",
            statement=_INVERSE,
            hypotheses=marked("{} $A$ has an inverse.", POSITIVE),
            expected="refuted",
            fault="error",
            note=marked(
                "It fails from $m = 4$ on, even where (3.1) is strict. The text checked "
                'has "negative"; entries that are 0 arise from $m = 3$ on, and are allowed '
                "here."
            ),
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
]
