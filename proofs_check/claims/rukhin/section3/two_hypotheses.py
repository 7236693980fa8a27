"""Theorem 3.1 for m = 2: (3.4), its side cases, and its sharpness."""

from collections.abc import Callable

from numeric.bounds.formulas import two_hypotheses_rho
from numeric.bounds.linear import all_signs
from numeric.core.matrices import Matrix
from numeric.core.value import Raw
from proofs_check.claims.cases import BOUNDED, FOLLOWED, MODELS, STEPS, ModelCase, assume, on_model
from proofs_check.claims.examples import (
    EXAMPLE,
    FIGURES,
    LOPSIDED,
    PAIRS,
    SMOOTH_PAIR,
    SMOOTH_WITNESS,
)
from proofs_check.claims.framework.claim import ClaimFormula, Lines, relate, require
from proofs_check.claims.framework.entries import Entries
from proofs_check.claims.framework.strategies import finite_models
from proofs_check.claims.readings import pair_reading
from proofs_check.claims.theorems.pairs_of_hypotheses import (
    EQUAL_PRIORS,
    PAIR_BOUND,
    SHARP,
    SIDE_CASES,
)
from proofs_check.document import formula, marked

_TEXT = "[w_1 (1 - b_12) + w_2 (1 - b_21)] / (1 - b_12 b_21)"
_BALANCED = marked("Two hypotheses, with $w_1 >= b_21 w_2$ and $w_2 >= b_12 w_1$.")
_EQUAL = marked("{} Two hypotheses with equal priors, at $n = 1$.", BOUNDED)


def _bounded_by(rho: ClaimFormula, case: ModelCase, steps: int) -> Lines:
    case.require_two()
    case.require_condition()
    yield case.show("B", case.b)
    yield from case.compare(case.states[:steps], "<=", "the bound", rho(case.b, case.w))


@on_model
def _at_every_n(rho: ClaimFormula, case: ModelCase) -> Lines:
    case.require_bounded()
    yield from _bounded_by(rho, case, STEPS)


@on_model
def _at_first(rho: ClaimFormula, case: ModelCase) -> Lines:
    yield from _bounded_by(rho, case, 1)


@on_model
def _with_equal_priors(rho: ClaimFormula, case: ModelCase) -> Lines:
    require(case.model.has_equal_priors, "the priors are not equal")
    case.require_bounded()
    yield from _bounded_by(lambda b, _: rho(b), case, 1)


def _equal_priors(lead: int) -> Callable[[Matrix[Raw]], Raw]:
    return lambda b: (lead - b[0][1] - b[1][0]) / (2 * (1 - b[0][1] * b[1][0]))


@on_model
def _side_cases(bound: ClaimFormula, case: ModelCase) -> Lines:
    case.require_two()
    gaps = [case.b[k][1 - k] * case.w[k] - case.w[1 - k] for k in (0, 1)]
    favoured = [k for k in (0, 1) if gaps[k] > 0]
    assume(bool(favoured) or (False if all_signs(gaps, -1, 0) else None), "(3.2) holds")
    yield from case.compare(case.states, "<=", "the bound", bound(case.w, favoured[0]))


@on_model
def _sharp(rho: ClaimFormula, case: ModelCase) -> Lines:
    rows = case.model.probabilities()
    require(case.size == 2 and rows and len(rows[0]) == 2, "it is not a Bernoulli pair")
    case.require_condition()
    yield relate(marked("$rho_1$"), case.states[0].rho, "==", "(3.4)", rho(case.b, case.w))


CLAIMS = Entries(place="Rukhin, after (3.4)", reading=pair_reading)
CLAIMS.refuted(
    "eq-3.4",
    fault="error",
    summary="The bound of Theorem 3.1 for two hypotheses",
    place="Rukhin, (3.4)",
    covers=("(3.4)",),
    statement=formula(f"rho_n <= {_TEXT}"),
    hypotheses=marked("{} {}", BOUNDED, _BALANCED),
    note=marked(
        "This is Theorem 3.1 for two hypotheses, whose proof treats the decision as a function "
        "of one observation. That is so only at $n = 1$, and the bound fails from $n = 2$ on."
    ),
    formula=two_hypotheses_rho,
    test=_at_every_n,
    instances=[EXAMPLE, *FIGURES, SMOOTH_WITNESS],
    kind=FOLLOWED,
    search=finite_models((2, 2)),
)
CLAIMS.corrected(
    proof=PAIR_BOUND,
    summary=marked("(3.4) holds at $n = 1$"),
    formula=two_hypotheses_rho,
    test=_at_first,
    instances=PAIRS,
    kind=MODELS,
    search=finite_models((2, 2), zeros=True),
)
CLAIMS.proved(
    SIDE_CASES,
    summary=marked("With lopsided priors, $rho$ is at most the larger prior"),
    note=marked(
        "For two hypotheses (lopsided) says that (3.2) fails, with $l$ the favoured one. The "
        "rule then always decides $l$, and so it does for any number of hypotheses."
    ),
    formula=lambda w, k: w[k],
    test=_side_cases,
    instances=LOPSIDED,
    kind=FOLLOWED,
    search=finite_models((2, 2)),
)
CLAIMS.refuted(
    "eq-3.4-equal-priors",
    fault="slip",
    summary="(3.4) written out for equal priors",
    statement=formula("rho <= (1 - b_12 - b_21) / (2 (1 - b_12 b_21))"),
    hypotheses=_EQUAL,
    note=marked(
        "Putting $w_1 = w_2 = 1/2$ in (3.4) gives a numerator that starts with 2. In the text "
        "checked it starts with 1, and the bound can be negative."
    ),
    formula=_equal_priors(1),
    test=_with_equal_priors,
    instances=[EXAMPLE, SMOOTH_PAIR],
    kind=MODELS,
    search=finite_models((2, 2), equal_priors=True),
)
CLAIMS.corrected(
    proof=EQUAL_PRIORS,
    summary="For equal priors the numerator starts with 2",
    formula=_equal_priors(2),
    instances=[EXAMPLE, *FIGURES, SMOOTH_PAIR],
)
CLAIMS.proved(
    SHARP,
    summary=marked("A Bernoulli pair attains (3.4) at $n = 1$"),
    note=marked(
        "The likelihood ratio of a Bernoulli pair takes two values, its least and its "
        "greatest; $S$ is the symbol that favours the first hypothesis."
    ),
    formula=two_hypotheses_rho,
    test=_sharp,
    instances=[EXAMPLE, *FIGURES],
    kind="Bernoulli pairs",
    search=finite_models((2, 2), (2, 2)),
)
