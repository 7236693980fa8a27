"""Theorem 2.1 on consistency, and what holds in its place."""

from collections.abc import Callable
from fractions import Fraction
from typing import TypeAlias

from numeric.bounds.consistency import Consistency, consistency
from numeric.core.matrices import pairs
from numeric.core.precision import Precision
from numeric.core.value import Accuracy, Value
from numeric.model.model import Model
from numeric.model.ratios.infimum import is_unbounded
from numeric.recursion.risk_lower_bound import RiskLowerBound
from numeric.recursion.solve import trajectory
from numeric.recursion.states import State
from numeric.scalar.maps import scalar_map
from numeric.scalar.orbit import orbit
from proofs_check.claims.cases import STEPS, ModelCase, follow, on_model, require_common_support
from proofs_check.claims.examples import EXAMPLE, EXPONENTIAL_PAIR, UNBOUNDED
from proofs_check.claims.framework.claim import (
    ClaimFormula,
    Lines,
    Outcome,
    check,
    every,
    relate,
    require,
)
from proofs_check.claims.framework.entries import Entries
from proofs_check.claims.framework.evidence import shown
from proofs_check.claims.framework.strategies import family_models, ratios, symmetric_pairs
from proofs_check.claims.readings import closed_set_reading, first_column_reading, rule_reading
from proofs_check.claims.theorems.consistency import CONSISTENT
from proofs_check.claims.theorems.exponential_pair import CLOSED_FORM
from proofs_check.claims.theorems.inconsistency import ROW_WITHOUT_ZERO
from proofs_check.document import formula, marked, prose

Premise: TypeAlias = Callable[[ModelCase], None]

_FAR = 10**100


def assumption_1(case: ModelCase) -> None:
    """Some p_q / p_r is unbounded where p_r > 0. A zero in B may come from unequal supports."""
    laws = case.model.hypotheses
    require(
        any(case.b[r][q] == 0 and is_unbounded(laws[r], laws[q]) for r, q in pairs(case.size)),
        "no likelihood ratio is unbounded, against Assumption 1",
    )


def all_unbounded(case: ModelCase) -> None:
    for i, k in pairs(case.size):
        require(case.b[i][k] == 0, f"p_{i + 1} / p_{k + 1} is bounded away from 0")


def _row_without_zero(case: ModelCase) -> None:
    require(any(all(x != 0 for x in row) for row in case.b), marked("every row of $B$ has a 0"))
    require_common_support(case.model)


def _floor(case: ModelCase, state: State) -> Value:
    """A number that no later risk is below."""
    columns = zip(*state.matrix, strict=True)
    joint = [[w * y.ball() for w, y in zip(case.w, column, strict=True)] for column in columns]
    return Value(RiskLowerBound(case.model).bound(joint, state.risk.ball()), Accuracy.CERTIFIED)


def moves(old: State, new: State) -> Outcome:
    """That Y has changed. A small entry shows a change that the risk is too large to show."""
    outcomes = [
        relate(f"y_{k + 1}{j + 1}({new.n})", new.matrix[k][j], "!=", f"that at {old.n}", y)
        for k, row in enumerate(old.matrix)
        for j, y in enumerate(row)
    ]
    return min(outcomes, key=lambda outcome: (True, None, False).index(outcome.holds))


@on_model
def _consistent(hypothesis: Premise, case: ModelCase) -> Lines:
    hypothesis(case)
    yield case.show("B", case.b)
    first, *_, last = case.states
    yield prose(
        marked("the risks at $n = 1, ...,$ {} are ", STEPS),
        tuple(shown(s.risk, 6) for s in case.states),
    )
    verdict, reason = consistency(case.model, case.b)
    if verdict is Consistency.INCONSISTENT:
        yield reason
        if floor := _floor(case, last):
            yield relate("a lower bound on all later risks", floor, "==", "", 0)
        yield check(False, "so the risk does not tend to 0")
    elif verdict is Consistency.NOT_DECIDED:
        yield check(None, f"{verdict}: {reason}")
    elif not last.risk:
        yield relate(formula(f"risk_{last.n}"), last.risk, "==", "", 0)
    elif (far := _far_risk(case.model)) and far.raw * 1000 < first.risk.raw:
        yield check(True, marked("the risk at $n = 10^100$ is "), far, accuracy=Accuracy.ESTIMATED)
    else:
        (later,) = trajectory(case.model, [4 * STEPS], Precision(25)).states
        fall = relate(
            formula(f"risk_{later.n}"), later.risk, "<", formula(f"risk_{last.n}"), last.risk
        )
        yield moves(last, later) if fall.holds is None else fall


def _far_risk(model: Model) -> Value | None:
    scalar = scalar_map(model)
    return orbit(scalar, [_FAR], Precision(3))[0] if scalar else None


@on_model
def _inconsistent(hypothesis: Premise, case: ModelCase) -> Lines:
    hypothesis(case)
    yield case.show("B", case.b)
    if floor := _floor(case, case.states[-1]):
        yield relate("a lower bound on all later risks", floor, ">", "", 0)
    else:
        verdict, reason = consistency(case.model, case.b)
        require(verdict is Consistency.CONSISTENT, f"no floor is seen within {STEPS} steps")
        yield check(False, f"there is no floor: {reason}")


def _example(risk: ClaimFormula, name: str) -> Lines:
    rows = (
        (formula(f"risk_{s.n}"), s.risk, "the formula", risk(Fraction(s.n)))
        for s in follow(EXPONENTIAL_PAIR, 20)
    )
    yield from every("==", rows)


ASSUMPTION_1 = (
    "Assumption 1 (some likelihood ratio is unbounded). The listed cases also meet (2.2)."
)
EXPONENTIALS = family_models("exponential({})", ratios(4, 3))

NORMALS = family_models("normal({},1)", ratios(4, 2))


CLAIMS = Entries(place="Rukhin, Theorem 2.1")
CLAIMS.refuted(
    "theorem-2.1",
    fault="error",
    covers=("Theorem 2.1",),
    summary="One unbounded ratio makes the rule consistent",
    statement=formula("1 - rho_n -> 0"),
    hypotheses=ASSUMPTION_1,
    note=marked(
        "The proof needs the rule that never errs to be the only fixed point (2.5). One unbounded "
        "ratio leaves others (eq-2.5). For the paper's own exponential pair, from the end of "
        "Section 3, the risk is exactly $1/4 + 1/(4(n+1))$, which theorem-2.1-example proves."
    ),
    formula=assumption_1,
    test=_consistent,
    instances=[EXPONENTIAL_PAIR, Model("normal(0,1)", "normal(0,2)"), UNBOUNDED[0]],
    kind="continuous models",
    search=EXPONENTIALS | NORMALS,
    draws=20,
)
CLAIMS.proved(
    CLOSED_FORM,
    summary="For exponential rates 1 and 2 the risk tends to 1/4",
    reading=lambda name: first_column_reading(EXPONENTIAL_PAIR),
    note=marked(
        "$y_k1(n)$ is the chance under $k$ of deciding 1 at step $n$; $A_n$ and $B_n$ are "
        "the observations that then lead to 1 from 1, and from 2."
    ),
    formula=lambda n: (1 + 1 / (n + 1)) / 4,
    test=_example,
    instances=[str(EXPONENTIAL_PAIR)],
    kind="the iteration, n <= 20",
)
CLAIMS.proved(
    CONSISTENT,
    summary="With all ratios unbounded, the risk tends to 0",
    reading=rule_reading,
    note="Each step gains at least a fixed amount while some error is large, and the gains "
    "sum to at most 1. For two hypotheses with one support the condition is also necessary: "
    "see theorem-2.1-necessary.",
    formula=all_unbounded,
    test=_consistent,
    instances=[*UNBOUNDED, EXPONENTIAL_PAIR],
    kind="symmetric pairs at n = 10^100; for the others, the risk still falls at n = 32",
    search=symmetric_pairs(("normal({},1)",)) | NORMALS,
    draws=20,
)
CLAIMS.proved(
    ROW_WITHOUT_ZERO,
    summary=marked("Consistency needs a zero in every row of $B$"),
    reading=closed_set_reading,
    limited_to="one support",
    note="One support is needed: uniform(0,1) against uniform(0,2) is consistent.",
    formula=_row_without_zero,
    test=_inconsistent,
    instances=[
        EXPONENTIAL_PAIR,
        EXAMPLE,
        Model("normal(0,1)", "normal(0,2)"),
        Model("poisson(1)", "poisson(3)"),
        Model("laplace(-1,1)", "laplace(1,1)"),
        Model("uniform(0,1)", "uniform(0,2)"),
        UNBOUNDED[0],
    ],
    kind="each with a certified floor under all later risks",
    search=EXPONENTIALS,
    draws=30,
)
