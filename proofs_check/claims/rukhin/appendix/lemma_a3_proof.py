"""The Gaussian elimination in the proof of Lemma A.3."""

import math
from itertools import product

from numeric.core.arithmetic import N, known_sign
from numeric.core.matrices import Matrix, transposed
from numeric.core.value import Raw
from numeric.model.model import Model
from proofs_check.claims.cases import MODELS, ModelCase, case_of, label, on_model
from proofs_check.claims.examples import EXAMPLE, SAMPLE, SMOOTH_LOPSIDED, finite, smoothed
from proofs_check.claims.framework.claim import ClaimFormula, Lines, every, relate, require
from proofs_check.claims.framework.entries import Entries
from proofs_check.claims.framework.strategies import finite_models
from proofs_check.claims.rukhin.appendix.lemma_a3 import POSITIVE, for_small_m, within
from proofs_check.claims.theorems.elimination import PIVOTS, SIGNS_PERSIST
from proofs_check.document import formula, marked, prose
from proofs_check.logic import Reading
from proofs_check.logic.evaluation import Meanings


def _eliminate(a: Matrix[N]) -> Matrix[N]:
    rest = range(1, len(a))
    return [[a[i][k] - a[i][0] * a[0][k] / a[0][0] for k in rest] for i in rest]


def _eliminate_as_printed(a: Matrix[N]) -> Matrix[N]:
    return _eliminate([transposed(a)[0], *a[1:]])


def _stages(eliminate: ClaimFormula, a: Matrix[Raw]) -> list[Matrix[Raw]]:
    """The matrices that are left after 0, 1, ... steps, for as long as the pivot is not 0."""
    stages = [a]
    while len(stages[-1]) > 1 and known_sign(stages[-1][0][0]):
        stages.append(eliminate(stages[-1]))
    return stages


@on_model
def _pivots(eliminate: ClaimFormula, case: ModelCase) -> Lines:
    case.require_bounded()
    stages = _stages(eliminate, case.a)
    require(len(stages) == case.size, "a pivot is 0, or too near it")
    yield case.show("A", case.a)
    pivots = math.prod(stage[0][0] for stage in stages)
    yield relate("the product of the pivots", pivots, "==", marked("$det A$"), case.determinant)


def _first_step(model: Model) -> Reading:
    """A, with its rows scaled by the priors so that no pivot is 1."""
    a, w = case_of(model).a, case_of(model).w
    places: Meanings = {x: i % model.size for i, x in enumerate("nkijl")}
    return Reading({"a": lambda i, k: w[i] * a[i][k], **places})


@on_model
def _signs_persist(largest: float, case: ModelCase) -> Lines:
    yield from within(largest, case)
    yield marked(
        "For the $k$ that is next in line, it says that the next step leaves no entry negative."
    )
    for n, a in enumerate(_stages(_eliminate, case.b)[1:], 1):
        places = product(range(len(a)), repeat=2)
        rows = (
            (prose(label("a", i + n, j + n), f" after step {n}"), a[i][j], "", 0) for i, j in places
        )
        yield from every(">=", rows)


_MIXED_SIGNS = ("121", "112", "111", "122")


CLAIMS = Entries(kind=MODELS)
CLAIMS.refuted(
    "eq-A.6",
    fault="slip",
    summary="The recursion (A.6) is Gaussian elimination",
    place="Rukhin, (A.6)",
    covers=("(A.6)",),
    statement=formula("a_ik^(n) = a_ik - a_in a_kn / a_nn"),
    hypotheses=marked("{} No pivot is 0. The pivots should multiply to $det A$.", POSITIVE),
    note=marked(
        "A step of Gauss's elimination subtracts a multiple of row $n$, whose entries are "
        "$a_nk$. The text checked has $a_kn$, which is right only for a symmetric $A$."
    ),
    formula=_eliminate_as_printed,
    test=_pivots,
    instances=[EXAMPLE, SMOOTH_LOPSIDED],
    search=finite_models(),
)
CLAIMS.corrected(
    proof=PIVOTS,
    summary=marked("With $a_nk$ for $a_kn$, (A.6) is Gaussian elimination"),
    limited_to="m <= 5",
    reading=_first_step,
    note=marked(
        "A determinant lists its rows and then its columns. $A$ is any matrix, and $E$ what "
        "is left after a step on the pivot $a_nn$. Each step divides the determinant by its "
        "pivot, so the pivots multiply to $det A$."
    ),
    formula=_eliminate,
    instances=SAMPLE,
)
CLAIMS.refuted(
    "elimination-inequality",
    fault="error",
    summary=marked("Eliminating in $B$ leaves no entry negative"),
    place="Rukhin, proof of Lemma A.3",
    statement=formula("a_ik a_kj <= a_ij a_kk after each step"),
    hypotheses=POSITIVE,
    note=marked(
        "The induction is not given. As printed the inequality is strict, which fails before any "
        "step (eq-3.1). Even this weak form, with (A.6) corrected, fails from $m = 4$ on."
    ),
    formula=math.inf,
    test=_signs_persist,
    instances=[finite(*_MIXED_SIGNS), smoothed(*_MIXED_SIGNS), EXAMPLE],
    search=finite_models((4, 4), (3, 4)),
)
for_small_m(
    CLAIMS,
    3,
    SIGNS_PERSIST,
    marked(
        "Eliminating $n$ leaves $D_2(i, n)$ on the diagonal and $s_(i, n, j)$ off it. The last "
        "expression is what is left on eliminating $k$ next. Each is a difference "
        "$a_ij - a_ik a_kj/a_kk$, so its sign is the inequality of the proof."
    ),
)
