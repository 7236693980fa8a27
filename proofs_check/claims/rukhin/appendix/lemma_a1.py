"""Lemma A.1: the chance of a correct decision never falls, and when it rises."""

from itertools import pairwise

from numeric.bounds.formulas import stopping_slacks
from numeric.bounds.linear import all_signs
from numeric.core.matrices import pairs
from numeric.model.model import Model
from proofs_check.claims.cases import (
    FOLLOWED,
    MODELS,
    STEPS,
    ModelCase,
    decisions,
    on_model,
    weak_inequality,
)
from proofs_check.claims.examples import (
    EXAMPLE,
    EXPONENTIAL_PAIR,
    FIGURES,
    STUCK,
    TRIPLES,
    UNBOUNDED,
    finite,
)
from proofs_check.claims.framework.claim import ClaimFormula, Lines, relate
from proofs_check.claims.framework.entries import Entries
from proofs_check.claims.framework.evidence import Relation
from proofs_check.claims.framework.strategies import finite_models
from proofs_check.claims.readings import rule_reading
from proofs_check.claims.rukhin.section2.consistency import ASSUMPTION_1, EXPONENTIALS, assumption_1
from proofs_check.claims.theorems.monotone import MONOTONE, OWN_REGION, STRICT
from proofs_check.document import formula, marked


@on_model
def _monotone(bound: ClaimFormula, case: ModelCase) -> Lines:
    for old, new in pairwise(case.states):
        rho, least, frozen = case.rho(new), bound(case.rho(old)), case.is_frozen(old)
        yield weak_inequality(
            formula(f"rho_{new.n}"), rho, ">=", "the bound", least, equality_case=frozen
        )


@on_model
def _regions(relation: Relation, case: ModelCase) -> Lines:
    """With the priors for s, R_k is where the first decision is k."""
    y = decisions(case.states[0])
    for k, i in pairs(case.size):
        own, other = ((f"s_{h + 1} P_{h + 1}(R_{k + 1})", case.w[h] * y[h][k]) for h in (k, i))
        yield relate(*own, relation, *other)


@on_model
def _strict(relation: Relation, case: ModelCase) -> Lines:
    assumption_1(case)
    yield case.show("at n = 1, Y", case.states[0].matrix)
    for old, new in pairwise(case.states):
        yield case.change(old, relation, new)


@on_model
def _strict_outside(slacks: ClaimFormula, case: ModelCase) -> Lines:
    for old, new in pairwise(case.states):
        if (inside := all_signs(slacks(case.a, decisions(old)), 0, 1)) is not None:
            side = "in" if inside else "outside"
            yield marked("$Y$ at $n =$ {} is {} the stopping set", f"{old.n}", side)
            yield case.change(old, "==" if inside else ">", new)


_TIED = Model("bernoulli(3/4)", "bernoulli(1/4)", ties="lowest")
_MODELS = (
    EXAMPLE,
    *FIGURES,
    *TRIPLES,
    finite("110", "011"),
    _TIED,
    EXPONENTIAL_PAIR,
    STUCK,
    *UNBOUNDED[::2],
)
_ANY_FINITE = finite_models(zeros=True, ties=("keep", "lowest", "highest", "split"))

CLAIMS = Entries()
CLAIMS.proved(
    MONOTONE,
    place="Rukhin, Lemma A.1",
    covers=("Lemma A.1", "(A.1)"),
    summary="The chance of a correct decision never falls",
    reading=rule_reading,
    formula=lambda previous: previous,
    test=_monotone,
    instances=_MODELS,
    kind=FOLLOWED,
    search=_ANY_FINITE,
)
CLAIMS.proved(
    OWN_REGION,
    place="Rukhin, (A.2)",
    covers=("(A.2)",),
    summary="Each Bayes region favours its own hypothesis",
    reading=lambda model: rule_reading(model, {"s": model.priors}),
    note=marked(
        "$s$ are any weights, $R_k$ is where $s_k p_k$ is largest, and $P_ik$ is the chance "
        "of that region under $i$. The cases take the priors for $s$."
    ),
    formula=">=",
    test=_regions,
    instances=_MODELS,
    kind=MODELS,
    search=_ANY_FINITE,
)
CLAIMS.refuted(
    "lemma-A.1-strict",
    fault="error",
    place="Rukhin, Lemma A.1",
    covers=("Lemma A.1",),
    summary="With one unbounded ratio, the risk always falls",
    statement=formula("rho_n > rho_(n-1)"),
    hypotheses=ASSUMPTION_1,
    note=marked(
        "The proof takes its gain from observations that revise an earlier decision in favour "
        "of the hypothesis with the unbounded ratio. There may be no decision to revise. In "
        "the counterexample $3 exp(-x) > 2 exp(-2x)$ for all $x > 0$, so the first decision is "
        "always 1, and every later step repeats it."
    ),
    formula=">",
    test=_strict,
    instances=[STUCK, EXPONENTIAL_PAIR, UNBOUNDED[0]],
    kind=f"continuous models, n <= {STEPS}",
    search=EXPONENTIALS,
    draws=50,
)
CLAIMS.corrected(
    proof=STRICT,
    summary="The risk falls exactly outside the stopping set",
    reading=rule_reading,
    note=marked("The gain is the sum over $i$ of the integral of $max_k pi_ki p_k - pi_ii p_i$."),
    formula=stopping_slacks,
    test=_strict_outside,
    instances=_MODELS,
    kind=FOLLOWED,
    search=_ANY_FINITE,
    draws=200,
)
