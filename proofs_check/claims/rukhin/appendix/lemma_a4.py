"""Lemma A.4: a bound on any partition, by duality."""

from numeric.bounds.formulas import dot, transposed
from numeric.bounds.linear import all_signs
from proofs_check.claims.cases import BOUNDED, MODELS, Case, assume, decisions, on_model
from proofs_check.claims.certificates import proved
from proofs_check.claims.examples import SAMPLE, finite
from proofs_check.claims.framework.claim import Claim, Formula, Lines, every, relate
from proofs_check.claims.framework.strategies import finite_models
from proofs_check.claims.rukhin.appendix.lemma_a3 import SINGULAR
from proofs_check.document import Math, marked
from proofs_check.symbolic.matrices import General, label


@on_model
def _partitions(bound: Formula, case: Case) -> Lines:
    case.require_bounded()
    case.require_inverse()
    dual = [x / w for x, w in zip(case.dual or (), case.w, strict=True)]
    assume(all_signs(dual, 0, 1), "(A.7) fails")
    yield marked("Of all partitions, the Bayes rule's for $f_k = w_k p_k$ has the largest sum.")
    y = decisions(case.states[0])
    z = [w * y[k][k] for k, w in enumerate(case.w)]
    rows = (
        (label("(Az)", i), dot(row, z), label("w", i), case.w[i]) for i, row in enumerate(case.a)
    )
    yield from every("<=", rows)
    yield relate(
        marked("the sum of the $z_k$"), sum(z), "<=", marked("$<A^-1 w, e>$"), bound(dual, case.w)
    )


def _prove_partitions(bound: Formula) -> Lines:
    yield marked(
        "Write $b$ for $A$. By (A.8), $t = w - A z >= 0$; and $y = (A^T)^-1 e >= 0$, so "
        "that $e = A^T y$."
    )
    for size in range(2, 6):
        g = General(size)
        y, z, w = g.vector("y"), g.vector("z"), g.vector("w")
        gap = bound(y, w) - dot((dot(column, y) for column in transposed(g.b)), z)
        yield from proved(
            g.proves(f"m = {size}: the bound - <z, e>", gap, ">=", dot(y, g.slacks(z, w)))
        )


CLAIMS = [
    Claim(
        id="lemma-A.4",
        summary="Duality bounds the sum over any partition",
        place="Rukhin, Lemma A.4",
        covers=("Lemma A.4", "(A.8)"),
        statement=Math(
            "the sum over k of the integral of f_k over R_k <= <A^-1 w, e>",
            r"\sum_k \int_{R_k} f_k \, d\mu \le \langle A^{-1} w, e \rangle",
        ),
        hypotheses=marked("{} $A$ has an inverse, and (A.7) holds: $(A^T)^-1 e >= 0$.", BOUNDED),
        expected="supported",
        note="The inverse has to be assumed, since Lemma A.3 does not provide it.",
        formula=dot,
        proof=_prove_partitions,
        proved_for="m = 2, ..., 5, with general entries",
        limited_to="m <= 5",
        test=_partitions,
        instances=[*SAMPLE, finite(*SINGULAR)],
        kind=MODELS,
        search=finite_models(),
    ),
]
