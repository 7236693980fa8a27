"""The opening of Section 3: the matrix B, and its algebra."""

from itertools import permutations
from typing import Any

import sympy

from numeric.bounds.formulas import dot, pairs
from numeric.bounds.linear import sign
from numeric.model.model import Model
from proofs_check.claims.cases import BOUNDED, MODELS, Case, on_model
from proofs_check.claims.certificates import proved
from proofs_check.claims.examples import SAMPLE, finite
from proofs_check.claims.framework.claim import Claim, Formula, Lines, check, every
from proofs_check.claims.framework.evidence import Relation
from proofs_check.claims.framework.strategies import finite_models
from proofs_check.document import Math, marked
from proofs_check.symbolic import matrices
from proofs_check.symbolic.matrices import General, label
from proofs_check.symbolic.positivity import identity

_SIZES = range(2, 6)


def _through(b: Any, k: int, i: int, j: int) -> Any:
    return b[k][i] * b[i][j]


def _triangles(through: Formula, case: Case, relation: Relation) -> Lines:
    yield case.show("B", case.b)
    triples = [*permutations(range(case.size), 3), *((k, i, k) for k, i in pairs(case.size))]
    rows = []
    for k, i, j in triples:
        left_name, right_name = label("b", k, j), f"{label('b', k, i)} {label('b', i, j)}"
        left, right = case.b[k][j], through(case.b, k, i, j)
        if sign(left - right) is None and not case.forms[k][j] - through(case.forms, k, i, j):
            yield check(
                relation == ">=",
                marked("in closed form, {} $=$ {}", f"{left_name}", f"{right_name}"),
            )
        else:
            rows.append((left_name, left, right_name, right))
    yield from every(relation, rows)


@on_model
def _strict_triangles(through: Formula, case: Case) -> Lines:
    case.require_bounded()
    yield from _triangles(through, case, ">")


@on_model
def _weak_triangles(through: Formula, case: Case) -> Lines:
    yield from _triangles(through, case, ">=")
    cycles = ((i, k, case.b[i][k] * case.b[k][i]) for i, k in pairs(case.size))
    yield from every(
        "<", ((f"{label('b', i, k)} {label('b', k, i)}", x, "", 1) for i, k, x in cycles)
    )


def _prove_triangles(through: Formula) -> Lines:
    g = General(3)
    b, p = g.b, g.vector("p")
    yield marked(
        "Almost everywhere $e_ik = p_i - b_ik p_k >= 0$, and $b_ik$ is the largest such factor."
    )
    first, second = (
        g.nonnegative(label("e", i, i + 1), p[i] - b[i][i + 1] * p[i + 1]) for i in (0, 1)
    )
    rest = p[0] - through(b, 0, 1, 2) * p[2]
    yield from proved(g.proves("p_1 - b_12 b_23 p_3", rest, ">=", first + b[0][1] * second))
    yield marked(
        "The integral of $e_ik$ is $c_ik = 1 - b_ik$, which is positive as the two laws differ."
    )
    cycle = 1 - through(b, 0, 1, 0)
    yield from proved(g.proves("1 - b_12 b_21", cycle, ">", g.c(0, 1) + b[0][1] * g.c(1, 0)))


def _prove_cofactors(factor: Formula) -> Lines:
    for size in _SIZES:
        yield from proved(*matrices.cofactor_identities(size, factor))


def _prove_solution(choose: Formula) -> Lines:
    yield marked("It is enough that $w > 0$ and $w =$ Be, for then $B^-1 w = e$.")
    for size in _SIZES:
        g = General(size)
        w = choose(g.b)
        yield from proved(*(g.proves(f"m = {size}: {label('w', k)}", w[k], ">") for k in g.indices))
        residual = sympy.Matrix([w[k] - dot(g.b[k], [1] * size) for k in g.indices])
        yield from proved(
            identity(marked("$m =$ {}: $|w - Be|^2$", f"{size}"), residual.dot(residual), 0)
        )


CLAIMS = [
    Claim(
        id="eq-3.1",
        summary="The ratio bounds obey a strict triangle inequality",
        place="Rukhin, (3.1)",
        covers=("(3.1)",),
        statement=Math("b_kj > b_ki b_ij", r"b_{kj} > b_{ki} b_{ij}"),
        hypotheses=marked("{} The index $i$ differs from $k$ and $j$.", BOUNDED),
        expected="refuted",
        fault="error",
        correction="eq-3.1-corrected",
        note="There is equality whenever the three ratios are least at the same point, as in any "
        "family with a monotone likelihood ratio.",
        formula=_through,
        test=_strict_triangles,
        instances=[
            finite("31", "11", "13"),
            Model("cauchy(0,1)", "cauchy(0,2)", "cauchy(0,3)"),
            Model("laplace(0,1)", "laplace(1,1)", "laplace(3,1)"),
        ],
        kind=MODELS,
        search=finite_models((3, 3)),
    ),
    Claim(
        id="eq-3.1-corrected",
        summary="The ratio bounds obey a weak triangle inequality",
        place="Rukhin, (3.1)",
        statement=Math(
            "b_kj >= b_ki b_ij, and b_ik b_ki < 1",
            r"b_{kj} \ge b_{ki} b_{ij}, \quad b_{ik} b_{ki} < 1",
        ),
        hypotheses=marked("The distributions differ, and $i$ differs from $k$."),
        expected="supported",
        formula=_through,
        proof=_prove_triangles,
        proved_for="every m and all densities",
        test=_weak_triangles,
        instances=SAMPLE,
        kind=MODELS,
        search=finite_models(zeros=True),
    ),
    Claim(
        id="positive-solution",
        summary=marked("Some positive $w$ has $B^-1 w >= 0$"),
        place="Rukhin, before Theorem 3.1",
        statement=Math("w > 0 and B^-1 w >= 0 for some w", r"\exists\, w > 0 : B^{-1} w \ge 0"),
        hypotheses=marked("$B$ has an inverse, which can fail from $m = 5$ on (see lemma-A.3)."),
        expected="supported",
        note=marked(
            "Take $w =$ Be, so that $B^-1 w = e$. It is not so for every positive $w$: "
            "that is the point of condition (3.2)."
        ),
        formula=lambda b: [sum(row) for row in b],
        proof=_prove_solution,
        proved_for="m = 2, ..., 5, with general entries",
        limited_to="m <= 5",
    ),
    Claim(
        id="cofactors",
        summary=marked("$A$ and $B$ share their determinant, and so the bound"),
        place="Rukhin, proof of Theorem 3.1",
        covers=("(3.2)", "(A.7)"),
        statement=Math(
            "det A = det B, A_ki = B_ki w_i/w_k, and <A^-1 w, e> = <B^-1 e, w>",
            r"|A| = |B|, \quad A_{ki} = B_{ki} w_i / w_k, \quad "
            r"\langle A^{-1} w, e \rangle = \langle B^{-1} e, w \rangle",
        ),
        hypotheses=marked(
            "$a_ik = b_ik w_i/w_k$, with positive priors; $A_ki$ and $B_ki$ are cofactors."
        ),
        expected="supported",
        formula=lambda w, k, i: w[i] / w[k],
        proof=_prove_cofactors,
        proved_for="m = 2, ..., 5, with general entries",
        limited_to="m <= 5",
    ),
]
