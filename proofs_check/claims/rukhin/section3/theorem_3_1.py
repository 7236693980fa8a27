"""Theorem 3.1, what holds in its place, and the remarks on its condition."""

from numeric.bounds.formulas import stopping_slacks, theorem_risk, two_hypotheses_rho
from numeric.bounds.linear import all_signs
from numeric.core.matrices import Matrix, Vector
from numeric.core.value import Raw
from numeric.model.model import Model
from proofs_check.claims.cases import (
    BOUNDED,
    FOLLOWED,
    MODELS,
    STEPS,
    ModelCase,
    assume,
    case_of,
    decisions,
    label,
    on_model,
)
from proofs_check.claims.examples import (
    EXAMPLE,
    FIGURES,
    LOPSIDED,
    PAIRS,
    SAMPLE,
    SMOOTH_TRIPLE,
    SMOOTH_WITNESS,
    TRIPLES,
    finite,
    smoothed,
)
from proofs_check.claims.framework.claim import ClaimFormula, Lines, every, relate, require
from proofs_check.claims.framework.entries import Entries
from proofs_check.claims.framework.evidence import Relation
from proofs_check.claims.framework.strategies import finite_models, two_level_models
from proofs_check.claims.readings import pair_reading, programme_reading, rule_reading
from proofs_check.claims.theorems.pairs_of_hypotheses import WITHOUT_CONDITION
from proofs_check.claims.theorems.programmes import AT_FIRST, IN_THE_LIMIT
from proofs_check.claims.theorems.ratio_powers import WITH_POWERS
from proofs_check.claims.theorems.weights import BELOW_ONE
from proofs_check.document import formula, marked
from proofs_check.logic import Reading

_BOUND = "<B^-1 e, w>"
_WEIGHTS = formula("<(B^T)^-1 e_k, e> < 1")


def printed_bound(b: Matrix[Raw], w: Vector[Raw], dual: Vector[Raw]) -> Raw:
    bound: Raw = sum(w) - theorem_risk(b, dual)
    return bound


@on_model
def _at_every_n(bound: ClaimFormula, case: ModelCase) -> Lines:
    case.require_bounded()
    dual = case.require_condition()
    yield case.show("B", case.b)
    yield case.show("(B^T)^-1 w", dual)
    yield from case.compare(case.states, "<=", formula(_BOUND), bound(case.b, case.w, dual))


@on_model
def _at_first(bound: ClaimFormula, case: ModelCase) -> Lines:
    yield case.show("B", case.b)
    best = case.power_programme(1)
    yield relate(marked("$rho_1$"), case.rho(case.states[0]), "<=", "LP", best)
    if case.condition and case.dual and case.primal:
        relation: Relation = "==" if all_signs(case.primal, 0, 1) else "<="
        yield relate("LP", best, relation, formula(_BOUND), bound(case.b, case.w, case.dual))


@on_model
def _in_the_limit(slacks: ClaimFormula, case: ModelCase) -> Lines:
    stopped = [s for s in case.states if all_signs(slacks(case.a, decisions(s)), 0, 1)]
    require(stopped, f"the rule is not seen to stop within {STEPS} steps")
    yield from case.compare(stopped[:1], ">=", "LP", case.power_programme(1))


@on_model
def _with_powers(power: ClaimFormula, case: ModelCase) -> Lines:
    for state in case.states:
        bound = case.power_programme(power(state.n))
        yield from case.compare([state], "<=", f"LP of b^{power(state.n)}", bound)


@on_model
def _without_condition(rho: ClaimFormula, case: ModelCase) -> Lines:
    case.require_two()
    assume(None if case.condition is None else not case.condition, "(3.2) holds")
    yield case.show("(B^T)^-1 w", case.dual or [])
    yield relate(marked("$rho_1$"), case.states[0].rho, ">", formula(_BOUND), rho(case.b, case.w))


@on_model
def _below_one(largest: float, case: ModelCase) -> Lines:
    case.require_at_most(largest)
    case.require_bounded()
    case.require_inverse()
    yield case.show("B", case.b)
    yield from every(
        "<", ((label("(B^-1 e)", k), x, "", 1) for k, x in enumerate(case.primal or ()))
    )


def _powers_reading(model: Model) -> Reading:
    return rule_reading(model, {"a": lambda n, i, k: case_of(model).b[i - 1][k - 1] ** n})


def _weights_reading(model: Model) -> Reading:
    case, name = case_of(model), "vu"[model.size - 2]
    return Reading({"b": case.b, name: case.primal or ()}, integers=range(1, model.size + 1))


_HEAVY = ("21115", "11125", "22125", "21225")

CLAIMS = Entries(place="Rukhin, Theorem 3.1")
CLAIMS.refuted(
    "theorem-3.1",
    fault="error",
    summary=marked("$rho_n$ never exceeds $<B^-1 e, w>$"),
    covers=("Theorem 3.1", "(3.3)"),
    statement=formula(f"rho_n <= {_BOUND}"),
    hypotheses=marked("{} Condition (3.2): $(B^T)^-1 w >= 0$.", BOUNDED),
    note=marked(
        "The printed proof treats the decision as a function of one observation. From $n = 2$ on "
        "it depends on the earlier ones too, whose joint likelihood ratios are not bounded by "
        "$B$. Both of the paper's figures exceed it; so does a continuous pair that meets (2.2)."
    ),
    formula=printed_bound,
    test=_at_every_n,
    instances=[EXAMPLE, *FIGURES, SMOOTH_WITNESS],
    kind=FOLLOWED,
    search=finite_models((2, 3), (2, 3)),
)
CLAIMS.corrected(
    proof=AT_FIRST,
    summary=marked("The bound of Theorem 3.1 holds at $n = 1$"),
    reading=programme_reading,
    note=marked(
        "LP is the most of $<w, z>$ over the feasible $z$. The vector $r$ is feasible, so "
        "$rho_1 <=$ LP. Any $y$ that meets (dual) bounds LP; under (3.2) one is $(B^T)^-1 w$, and "
        "the bound is then $<B^-1 e, w>$, with $u = B^-1 e$. If $u >= 0$ it is feasible, and LP "
        "equals that. For later $n$ see theorem-3.1-limit and theorem-3.1-powers."
    ),
    formula=printed_bound,
    test=_at_first,
    instances=SAMPLE,
    kind=MODELS,
    search=finite_models(zeros=True),
)
CLAIMS.proved(
    IN_THE_LIMIT,
    summary="Where the rule stops, the same number is a lower bound",
    reading=programme_reading,
    note=marked(
        "LP is the most of $<w, z>$ over the feasible $z$. So $rho_n >=$ LP on the stopping "
        "set (3.10), and in the limit whether or not that set is reached."
    ),
    formula=stopping_slacks,
    test=_in_the_limit,
    instances=[EXAMPLE, FIGURES[1], finite("134", "422"), *TRIPLES],
    kind=f"finite models that stop by n = {STEPS}",
    search=finite_models(),
)
CLAIMS.proved(
    WITH_POWERS,
    summary=marked("For every $n$, the bound holds with entries $b_ik^n$"),
    reading=_powers_reading,
    note=marked(
        "$a_ik(n)$ is $b_ik^n$. The vector $z(n)$ is feasible for the programme with those "
        "entries, so $rho_n$ is at most its value."
    ),
    formula=lambda n: n,
    test=_with_powers,
    instances=SAMPLE,
    kind=FOLLOWED,
    search=finite_models((2, 3), zeros=True),
)
CLAIMS.proved(
    WITHOUT_CONDITION,
    summary=marked("Without (3.2) the bound fails even at $n = 1$"),
    place="Rukhin, after Theorem 3.1",
    limited_to=formula("m = 2"),
    reading=pair_reading,
    note=marked(
        "The right side is $<B^-1 e, w>$. Where (3.2) fails, (lopsided) holds for one "
        "labelling of the two hypotheses."
    ),
    formula=two_hypotheses_rho,
    test=_without_condition,
    instances=LOPSIDED,
    kind=MODELS,
    search=finite_models((2, 2)),
)
CLAIMS.refuted(
    "weights-below-one",
    fault="error",
    summary=marked("Every entry of $B^-1 e$ is below 1"),
    place="Rukhin, after Theorem 3.1",
    statement=_WEIGHTS,
    hypotheses=marked("{} $B$ has an inverse.", BOUNDED),
    note=marked(
        "The paper gives no proof. The left side is entry $k$ of $B^-1 e$, which is below 1 if "
        "the other entries are positive. From $m = 4$ on they can be negative."
    ),
    formula=float("inf"),
    test=_below_one,
    instances=[finite(*_HEAVY), smoothed(*_HEAVY), *TRIPLES],
    kind=MODELS,
    search=two_level_models(5, 3, 4),
    draws=1000,
)
CLAIMS.corrected(
    proof=BELOW_ONE,
    summary=marked("Every entry of $B^-1 e$ is below 1, for $m <= 3$"),
    reading=_weights_reading,
    note=marked(
        "$v$ is $B^-1 e$ for two hypotheses, and $u$ for three. Any pair is part of a "
        "triple. That $B$ has these properties is eq-3.1-corrected."
    ),
    formula=3,
    instances=[*PAIRS, *TRIPLES, SMOOTH_TRIPLE, finite(*_HEAVY)],
    search=finite_models((2, 3)),
    draws=200,
)
