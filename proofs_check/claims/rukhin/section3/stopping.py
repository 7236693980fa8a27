"""The stopping set (3.10), condition (3.11), the figures and the exponential example."""

from fractions import Fraction
from itertools import chain, pairwise

from numeric.bounds.formulas import dot, stopping_slacks
from numeric.bounds.linear import all_signs, greatest
from numeric.core.arithmetic import to_fmpq
from numeric.core.matrices import Matrix, pairs, transposed
from numeric.core.value import Raw
from numeric.model.model import Model
from numeric.model.ratios.hazards import exponential_rates
from numeric.recursion.states import State
from proofs_check.claims.cases import (
    FOLLOWED,
    STEPS,
    ModelCase,
    case_of,
    decisions,
    follow,
    label,
    on_model,
)
from proofs_check.claims.examples import EXPONENTIAL_PAIR, FIGURES, SAMPLE, STUCK, finite
from proofs_check.claims.framework.claim import (
    ClaimFormula,
    Evidence,
    Lines,
    check,
    every,
    relate,
    require,
)
from proofs_check.claims.framework.entries import Entries
from proofs_check.claims.framework.evidence import shown
from proofs_check.claims.framework.strategies import family_models, finite_models, ratios
from proofs_check.claims.readings import first_column_reading, rule_reading
from proofs_check.claims.rukhin.section3.theorem_3_1 import printed_bound
from proofs_check.claims.theorems.exponential_pair import LIMITS
from proofs_check.claims.theorems.monotone import STOPPING
from proofs_check.claims.theorems.programmes import BY_COLUMNS
from proofs_check.document import formula, marked
from proofs_check.logic import Reading

_FIGURE_STEPS = 40


def _printed_slacks(a: Matrix[Raw], y: Matrix[Raw]) -> list[Raw]:
    """Both conditions of (3.10), cleared of their denominators."""
    second = [
        greatest(a[k][i] * y[k][j] - y[i][j] for k in range(len(a)) if k != i)
        for i, j in pairs(len(a))
    ]
    return [*stopping_slacks(a, y), *second]


@on_model
def _absorbing(slacks: ClaimFormula, case: ModelCase) -> Lines:
    for old, new in pairwise(case.states):
        y = decisions(old)
        if (inside := all_signs(slacks(case.a, y), 0, 1)) is None:
            continue
        yield marked("$Y$ at $n =$ {} is {} the set", f"{old.n}", "in" if inside else "outside")
        if (simple := case.stopped(y)) is not None:
            yield check(
                inside == simple, f"the first condition alone {'holds' if simple else 'fails'}"
            )
        yield case.change(old, "==" if inside else ">", new)
        if inside and case.model.ties == "keep":
            places = ((k, j) for k in range(case.size) for j in range(case.size))
            after = decisions(new)
            rows = ((label("y", k, j), after[k][j], "before", y[k][j]) for k, j in places)
            yield from every("==", rows)


def _duals(case: ModelCase, state: State) -> Matrix[Raw]:
    """For each j, the vector that (3.11) asks to be non-negative."""
    inverse, joint = transposed(case.require_inverse()), decisions(state)
    columns = [[w * y for w, y in zip(case.w, ys, strict=True)] for ys in transposed(joint)]
    return [[dot(row, column) for row in inverse] for column in columns]


def _meets_3_11(case: ModelCase, state: State) -> bool | None:
    return all_signs(chain.from_iterable(_duals(case, state)), 0, 1)


def _columns_reading(model: Model) -> Reading:
    case = case_of(model)
    state = next(state for state in case.states if _meets_3_11(case, state))
    return rule_reading(model, {"n": state.n, "u": case.primal or (), "y": _duals(case, state)})


@on_model
def _by_columns(bound: ClaimFormula, case: ModelCase) -> Lines:
    case.require_bounded()
    steps = [new for old, new in pairwise(case.states) if _meets_3_11(case, old)]
    require(steps, f"(3.11) is not seen to hold within {STEPS} steps")
    yield from case.compare(steps, "<=", marked("$<B^-1 e, w>$"), bound(case.b, case.w, case.dual))


@on_model
def _walk(slacks: ClaimFormula, case: ModelCase) -> Lines:
    states = follow(case.model, _FIGURE_STEPS)
    stop = next((s.n for s in states[:-1] if all_signs(slacks(case.a, decisions(s)), 0, 1)), None)
    line = marked("$Y$ first lies in the stopping set at $n =$ {}", f"{stop or 'none'}")
    yield check(stop is not None, line)
    sums = [state.matrix[0][0].raw + state.matrix[1][1].raw for state in states]
    steps = [
        (f"y_11 + y_22 at n = {n + 1}", sums[n], f"that at n = {n}", sums[n - 1])
        for n in range(1, len(sums))
    ]
    assert stop is not None
    yield from every(">", steps[: stop - 1])
    yield from every("==", steps[stop - 1 :])
    yield case.change(states[-1], "==", states[stop - 1])


def _figure(slacks: ClaimFormula, name: str) -> Evidence:
    return _walk(slacks, _NAMED[name])


_NAMED = {f"Figure {number}: {model}": model for number, model in enumerate(FIGURES, 1)}


def _rates(model: Model) -> list[Fraction]:
    """In units of the first."""
    return [rate.rational for rate in exponential_rates(model.hypotheses) or () if rate.rational]


def _slower_first(model: Model) -> Reading:
    rates, w = _rates(model), model.priors
    slow, fast = order = sorted((0, 1), key=rates.__getitem__)
    return first_column_reading(model, order).having(
        {"lambda_1": rates[slow], "lambda_2": rates[fast], "w_1": w[slow], "w_2": w[fast]},
    )


@on_model
def _exponential(limit: ClaimFormula, case: ModelCase) -> Lines:
    rates, w = _rates(case.model), case.model.priors
    require(len(rates) == case.size == 2, "it is not a pair of exponential laws")
    slow, fast = sorted((0, 1), key=rates.__getitem__)
    final = limit(*(to_fmpq(rates[k]) for k in (slow, fast)), case.w[slow], case.w[fast])
    line = "$lambda_1 w_1 > lambda_2 w_2$: the printed limit is {}, but $y_22$ is {} at $n =$ {}"
    otherwise = marked(line, f"{final}", shown(case.states[-1].matrix[fast][fast]), STEPS)
    require(rates[slow] * w[slow] <= rates[fast] * w[fast], otherwise)
    ratio = rates[slow] / rates[fast]
    yield relate(marked("$b_12$"), case.b[slow][fast], "==", marked("$lambda_1/lambda_2$"), ratio)
    yield relate(marked("$b_21$"), case.b[fast][slow], "==", "", 0)
    for state in case.states:
        y, name = decisions(state), f"at n = {state.n}, y_21"
        yield relate(
            name, y[fast][slow], "==", marked("(1 - the limit) $y_11$"), (1 - final) * y[slow][slow]
        )


CLAIMS = Entries()
CLAIMS.proved(
    STOPPING,
    summary="A step gains nothing exactly on the set (3.10)",
    place="Rukhin, (3.10)",
    covers=("(3.10)",),
    reading=rule_reading,
    note=marked(
        "The printed set has a second condition, which the first implies: take $k = j$ in "
        "it. The cases check both, without their denominators, which can be 0; and that $Y$ "
        "itself stays fixed if a tie keeps the decision."
    ),
    formula=_printed_slacks,
    test=_absorbing,
    instances=SAMPLE,
    kind=FOLLOWED,
    search=finite_models((2, 3), zeros=True, ties=("keep", "lowest", "split")),
)
CLAIMS.proved(
    BY_COLUMNS,
    summary="Under (3.11), the bound of Theorem 3.1 does hold",
    place="Rukhin, (3.11)",
    covers=("(3.11)",),
    note=marked(
        "$u = B^-1 e$, and row $j$ of $y$ is the vector of (3.11) for the column $j$ of $Pi$."
    ),
    reading=_columns_reading,
    formula=printed_bound,
    test=_by_columns,
    instances=[
        finite("9551", "1559"),
        finite("3112", "2113"),
        Model("logistic(-1,1)", "logistic(1,1)"),
        *SAMPLE,
    ],
    kind=FOLLOWED,
    search=finite_models((2, 2), (3, 5)),
)
CLAIMS.supported(
    "figures",
    summary="In both figures the rule improves, and then stops",
    place="Rukhin, Figures 1 and 2",
    statement=formula(
        "y_11(n) + y_22(n) increases until Y(n) is in the stopping set, and then stays"
    ),
    hypotheses="The two Bernoulli pairs of the figures, with equal priors.",
    formula=stopping_slacks,
    test=_figure,
    instances=list(_NAMED),
    kind=f"the two figures, n <= {_FIGURE_STEPS}",
)
CLAIMS.proved(
    LIMITS,
    summary="For exponential laws one error does not tend to 0",
    place="Rukhin, end of Section 3",
    reading=_slower_first,
    note=marked(
        "$y_k1(n)$ is the chance under $k$ of deciding 1 at step $n$; $A_n$ and $B_n$ are "
        "the observations that then lead to 1 from 1, and from 2. The text checked omits the "
        "condition on the priors. Without it the printed limit is negative, and the rule "
        "always decides 1."
    ),
    formula=lambda slow, fast, w1, w2: 1 - slow * w1 / (fast * w2),
    test=_exponential,
    instances=[EXPONENTIAL_PAIR, Model("exponential(5)", "exponential(2)", prior="2/5,3/5"), STUCK],
    kind=f"exponential pairs, n <= {STEPS}",
    search=family_models("exponential({})", ratios()),
    draws=30,
)
