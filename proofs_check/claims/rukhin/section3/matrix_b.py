"""The opening of Section 3: the matrix B, and its algebra."""

from itertools import permutations

from numeric.core.arithmetic import N, known_sign, working_precision
from numeric.core.matrices import Matrix, pairs
from numeric.model.model import Model
from proofs_check.claims.cases import BOUNDED, MODELS, ModelCase, case_of, label, on_model
from proofs_check.claims.examples import SAMPLE, finite
from proofs_check.claims.framework.claim import ClaimFormula, Lines, check, every
from proofs_check.claims.framework.entries import Entries
from proofs_check.claims.framework.evidence import Relation
from proofs_check.claims.framework.strategies import finite_models
from proofs_check.claims.readings import rule_reading
from proofs_check.claims.theorems.ratio_bounds import POSITIVE_SOLUTION, TRIANGLE
from proofs_check.claims.theorems.similarity import COFACTORS
from proofs_check.document import Math, formula, marked
from proofs_check.logic import Reading


def matrix_reading(model: Model) -> Reading:
    with working_precision((case := case_of(model)).bits):
        return rule_reading(model, {"V": case.inverse or []})


def _through(bounds: Matrix[N], k: int, i: int, j: int) -> N:
    return bounds[k][i] * bounds[i][j]


def _product(k: int, i: int, j: int) -> Math:
    return formula(f"{label('b', k, i).text} {label('b', i, j).text}")


def _triangles(through: ClaimFormula, case: ModelCase, relation: Relation) -> Lines:
    yield case.show("B", case.b)
    triples = [*permutations(range(case.size), 3), *((k, i, k) for k, i in pairs(case.size))]
    rows = []
    for k, i, j in triples:
        left_name, right_name = label("b", k, j), _product(k, i, j)
        left, right = case.b[k][j], through(case.b, k, i, j)
        if known_sign(left - right) is None and not case.forms[k][j] - through(case.forms, k, i, j):
            yield check(
                relation == ">=", marked("in closed form, {} $=$ {}", left_name, right_name)
            )
        else:
            rows.append((left_name, left, right_name, right))
    yield from every(relation, rows)


@on_model
def _strict_triangles(through: ClaimFormula, case: ModelCase) -> Lines:
    case.require_bounded()
    yield from _triangles(through, case, ">")


@on_model
def _weak_triangles(through: ClaimFormula, case: ModelCase) -> Lines:
    yield from _triangles(through, case, ">=")
    cycles = ((i, k, case.b[i][k] * case.b[k][i]) for i, k in pairs(case.size))
    yield from every("<", ((_product(i, k, i), x, "", 1) for i, k, x in cycles))


CLAIMS = Entries()
CLAIMS.refuted(
    "eq-3.1",
    fault="error",
    summary="The ratio bounds obey a strict triangle inequality",
    place="Rukhin, (3.1)",
    covers=("(3.1)",),
    statement=formula("b_kj > b_ki b_ij"),
    hypotheses=marked("{} The index $i$ differs from $k$ and $j$.", BOUNDED),
    note=(
        "The paper multiplies the bounds on two likelihood ratios to bound a third, which "
        "gives only the weak inequality. There is equality whenever the three ratios are least "
        "at the same point, as in any family with a monotone likelihood ratio."
    ),
    formula=_through,
    test=_strict_triangles,
    instances=[
        finite("31", "11", "13"),
        Model("cauchy(0,1)", "cauchy(0,2)", "cauchy(0,3)"),
        Model("laplace(0,1)", "laplace(1,1)", "laplace(3,1)"),
    ],
    kind=MODELS,
    search=finite_models((3, 3)),
)
CLAIMS.corrected(
    proof=TRIANGLE,
    summary="The ratio bounds obey a weak triangle inequality",
    reading=matrix_reading,
    note=marked(
        "The two hypotheses on the bounds say that $b_ik$ is the essential infimum of "
        "$p_i/p_k$. It may be 0."
    ),
    formula=_through,
    test=_weak_triangles,
    instances=SAMPLE,
    search=finite_models(zeros=True),
)
CLAIMS.proved(
    POSITIVE_SOLUTION,
    summary=marked("Some positive $w$ has $B^-1 w >= 0$"),
    place="Rukhin, before Theorem 3.1",
    note=marked(
        "$V$ is the inverse of $B$, which need not exist from $m = 5$ on (see lemma-A.3). "
        "The vector is $w = B e$. Not every positive $w$ will do: that is the point of (3.2)."
    ),
)
CLAIMS.proved(
    COFACTORS,
    summary=marked("$A$ and $B$ share their determinant, and so the bound"),
    place="Rukhin, proof of Theorem 3.1",
    covers=("(3.2)", "(A.7)"),
    limited_to="m <= 5 in the minors",
    note=marked(
        "A determinant lists its rows and then its columns. The first four equations are the "
        "determinants of $A$ and $B$ and their diagonal cofactors; the next four are $A_ki = "
        "B_ki w_i/w_k$, for $m = 2, ..., 5$. The last three parts hold for every $m$: $U$ is "
        "the inverse of $A$ exactly when $V$ is that of $B$; (A.7) is then (3.2); and $<A^-1 "
        "w, e> = <B^-1 e, w>$."
    ),
)
