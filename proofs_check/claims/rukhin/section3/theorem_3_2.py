"""Theorem 3.2, and the remark on its condition."""

from itertools import pairwise

from numeric.bounds.formulas import dot, floor_risks, step_risks
from numeric.bounds.linear import all_signs, greatest, least
from numeric.core.matrices import transposed
from numeric.core.value import Value
from numeric.model.model import Model
from proofs_check.claims.cases import (
    BOUNDED,
    FOLLOWED,
    MODELS,
    STEPS,
    ModelCase,
    assume,
    case_of,
    on_model,
)
from proofs_check.claims.examples import EXAMPLE, FIGURES, PAIRS, SAMPLE, SMOOTH_LOPSIDED, finite
from proofs_check.claims.framework.claim import ClaimFormula, Lines, relate, require
from proofs_check.claims.framework.entries import Entries
from proofs_check.claims.framework.strategies import finite_models
from proofs_check.claims.readings import programme_reading, rule_reading
from proofs_check.claims.theorems.programmes import SMALL_RATIOS
from proofs_check.claims.theorems.risk_floor import FLOOR
from proofs_check.claims.theorems.risk_step import ONE_STEP_BOUND
from proofs_check.document import formula, marked
from proofs_check.logic import Reading

_ATTAINED = marked("$rho_1 = <B^-1 e, w>$")
_CONDITION = formula("rho_1 >= 1 - min w")


@on_model
def _one_step(risks: ClaimFormula, case: ModelCase) -> Lines:
    steps = [(old, new) for old, new in pairwise(case.states) if old.risk.raw <= min(case.w)]
    require(steps, f"(3.5) is not met within {STEPS} steps")
    for old, new in steps:
        bound = 1 - Value.of(least(risks(case.b, case.w, old.risk.raw)))
        yield relate(formula(f"rho_{new.n}"), case.rho(new), "<=", f"(3.6) from rho_{old.n}", bound)


@on_model
def _always(risk: ClaimFormula, case: ModelCase) -> Lines:
    case.require_bounded()
    yield case.show("B", case.b)
    yield from case.compare(case.states, "<=", "the bound", 1 - risk(case.b, case.w))


def _meets_condition(holds: bool | None, case: ModelCase) -> Lines:
    assume(holds, "the condition on B and w fails")
    case.require_inverse()
    first = case.states[0]
    assert case.theorem_risk is not None
    excess = 1 - case.rho(first) - Value.of(case.theorem_risk)
    assume(all_signs([excess.raw], 0), "rho_1 differs from <B^-1 e, w>")
    yield case.show("B", case.b)
    yield case.show("w", case.w)
    yield marked("the condition on $B$ and $w$ holds, and {}", _ATTAINED)
    yield relate(marked("$rho_1$"), case.rho(first), ">=", marked("$1 - min w$"), 1 - min(case.w))


@on_model
def _remark(margins: ClaimFormula, case: ModelCase) -> Lines:
    case.require_bounded()
    yield from _meets_condition(all_signs(margins(case.b, case.w), 0, 1), case)


@on_model
def _remark_corrected(total: ClaimFormula, case: ModelCase) -> Lines:
    case.require_condition()
    yield from _meets_condition(all_signs([min(case.w) - total(case.b, case.w)], 0, 1), case)


def _step_reading(model: Model) -> Reading:
    case = case_of(model)
    old = next(state for state in case.states if state.risk.raw <= min(case.w))
    return rule_reading(model, {"n": old.n, "c": least(step_risks(case.b, case.w, old.risk.raw))})


def _floor_reading(model: Model) -> Reading:
    case = case_of(model)
    return rule_reading(model, {"c": least(floor_risks(case.b, case.w))})


_COUNTER = finite("433", "343", "334")
# No ratio is constant on an interval, so this meets (2.2). Its first decision is always 1.
_SMOOTH_COUNTER = Model(
    "cauchy(0,1)", "cauchy(0,11/10)", "cauchy(0,6/5)", prior="66/181,60/181,55/181"
)
_SEPARATED = [finite("91", "19"), finite("911", "191", "119"), finite("9001", "0901", "0091")]


CLAIMS = Entries()
CLAIMS.proved(
    ONE_STEP_BOUND,
    summary=marked("One step raises $rho$ by at most a stated amount"),
    place="Rukhin, Theorem 3.2",
    covers=("Theorem 3.2", "(3.5)", "(3.6)"),
    reading=_step_reading,
    note=marked(
        "Take for $c$ the least of the $f_jk$: then $1 - c$ is the printed maximum. After an "
        "arbitrary rule, which could have a risk below the corrected (3.7), the bound would "
        "be the larger of this and $rho_n$."
    ),
    formula=step_risks,
    test=_one_step,
    instances=[*PAIRS, *_SEPARATED],
    kind=FOLLOWED,
    search=finite_models((2, 3)),
)
CLAIMS.refuted(
    "eq-3.7",
    fault="error",
    summary=marked("The risk is at least the largest $w_k b_kj$"),
    place="Rukhin, Theorem 3.2",
    covers=("Theorem 3.2", "(3.7)"),
    statement=formula("rho_n <= 1 - max over k != j of w_k b_kj"),
    hypotheses=BOUNDED,
    note=marked(
        "The proof derives it from (3.6), which gives the largest of the numbers "
        "$1 - w_k b_kj$. That is 1 less the smallest $w_k b_kj$, not the largest. So the "
        "printed form is neither a sharp bound nor a limit on how far $Y$ enters the stopping "
        "set: both of the paper's figures exceed it."
    ),
    formula=lambda b, w: greatest(floor_risks(b, w)),
    test=_always,
    instances=[EXAMPLE, *FIGURES, SMOOTH_LOPSIDED],
    kind=FOLLOWED,
    search=finite_models((2, 3), (2, 3)),
)
CLAIMS.corrected(
    proof=FLOOR,
    summary=marked("The risk is at least the smallest $w_k b_kj$"),
    reading=_floor_reading,
    note=marked(
        "Take for $c$ the least of the $w_j b_jk$. So the rule is inconsistent under "
        "Assumption 2, as Section 3 says."
    ),
    formula=lambda b, w: least(floor_risks(b, w)),
    instances=SAMPLE,
    search=finite_models((2, 3), ties=("keep", "lowest", "highest", "split")),
)
CLAIMS.refuted(
    "condition-3.5-remark",
    fault="error",
    summary=marked("Large ratio bounds are enough for (3.5) at $n = 2$"),
    place="Rukhin, after Theorem 3.2",
    statement=_CONDITION,
    hypotheses=marked(
        "{} {}, and for each $j$ the sum over $k != j$ of $b_kj w_k$ is at least $w_j$.",
        BOUNDED,
        _ATTAINED,
    ),
    note=marked(
        "The paper gives no proof. Its condition asks for large $b_kj$. These mean that the "
        "hypotheses are close, which makes $rho_1$ small, not large."
    ),
    formula=lambda b, w: [dot(column, w) - 2 * w[j] for j, column in enumerate(transposed(b))],
    test=_remark,
    instances=[_SMOOTH_COUNTER, _COUNTER, *_SEPARATED],
    kind=MODELS,
    search=finite_models((3, 3), (3, 3), weight=4, equal_priors=True),
)
CLAIMS.corrected(
    proof=SMALL_RATIOS,
    summary=marked("Small ratio bounds are enough for (3.5) at $n = 2$"),
    reading=programme_reading,
    note=marked(
        "$u$ is $B^-1 e$, and $y$ is $(B^T)^-1 w$. So where $rho_1$ attains the bound $<u, "
        "w>$, as the remark supposes, it meets (3.5)."
    ),
    formula=lambda b, w: sum(floor_risks(b, w)),
    test=_remark_corrected,
    instances=[*_SEPARATED, _COUNTER],
    kind="finite models",
    search=finite_models((2, 2), (2, 2)),
)
