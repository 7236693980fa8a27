"""Lemma A.4: a bound on any partition, by duality."""

from numeric.bounds.formulas import dot
from numeric.bounds.linear import all_signs
from numeric.model.model import Model
from proofs_check.claims.cases import MODELS, ModelCase, assume, case_of, decisions, label, on_model
from proofs_check.claims.examples import SAMPLE, finite
from proofs_check.claims.framework.claim import ClaimFormula, Lines, every, relate
from proofs_check.claims.framework.entries import Entries
from proofs_check.claims.framework.strategies import finite_models
from proofs_check.claims.rukhin.appendix.lemma_a3 import SINGULAR
from proofs_check.claims.theorems.partitions import PARTITION_BOUND
from proofs_check.document import marked
from proofs_check.logic import INDEX, POINT, Reading
from proofs_check.logic.evaluation import Meanings


@on_model
def _partitions(bound: ClaimFormula, case: ModelCase) -> Lines:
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


def _reading(model: Model) -> Reading | None:
    """The functions w_k p_k on a finite alphabet, and the partition that is best for them."""
    case, masses = case_of(model), model.probabilities()
    if not (masses and case.primal and case.dual):
        return None
    f = [[w * p for p in row] for w, row in zip(model.priors, masses, strict=True)]
    meanings: Meanings = {
        "f": f,
        "a": case.a,
        "d": lambda x: 1 + max(range(model.size), key=lambda k: f[k][x - 1]),
        "u": [w * u for w, u in zip(case.w, case.primal, strict=True)],
        "y": [y / w for w, y in zip(case.w, case.dual, strict=True)],
    }
    return Reading(meanings, {INDEX: model.size, POINT: len(masses[0])})


CLAIMS = Entries()
CLAIMS.proved(
    PARTITION_BOUND,
    summary="Duality bounds the sum over any partition",
    place="Rukhin, Lemma A.4",
    covers=("Lemma A.4", "(A.8)"),
    reading=_reading,
    note=marked(
        "$d(x)$ is the part that $x$ lies in, $y = (A^T)^-1 e$ and $u = A^-1 w$, where $w_i$ "
        "is the integral of $f_i$. That they exist has to be assumed, since Lemma A.3 does "
        "not provide the inverse."
    ),
    formula=dot,
    test=_partitions,
    instances=[*SAMPLE, finite(*SINGULAR)],
    kind=MODELS,
    search=finite_models(),
)
