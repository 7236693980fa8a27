"""Theorem 3.2, and the remark on its condition."""

from dataclasses import replace
from itertools import pairwise

from numeric.bounds.formulas import dot, floor_risks, step_risks, theorem_risk, transposed
from numeric.bounds.linear import all_signs, greatest, least
from numeric.core.value import Value
from numeric.model.model import Model
from proofs_check.claims.cases import BOUNDED, FOLLOWED, MODELS, STEPS, Case, assume, on_model
from proofs_check.claims.certificates import proved
from proofs_check.claims.examples import EXAMPLE, FIGURES, PAIRS, SAMPLE, SMOOTH_LOPSIDED, finite
from proofs_check.claims.framework.claim import Claim, Formula, Lines, relate, require
from proofs_check.claims.framework.strategies import finite_models
from proofs_check.document import Math, marked
from proofs_check.symbolic.matrices import General

_ATTAINED = marked("$rho_1 = <B^-1 e, w>$")
_CONDITION = Math("rho_1 >= 1 - min w", r"\rho_1 \ge 1 - \min_k w_k")


@on_model
def _one_step(risks: Formula, case: Case) -> Lines:
    steps = [(old, new) for old, new in pairwise(case.states) if old.risk.raw <= min(case.w)]
    require(steps, f"(3.5) is not met within {STEPS} steps")
    for old, new in steps:
        bound = 1 - Value.of(least(risks(case.b, case.w, old.risk.raw)))
        yield relate(f"rho_{new.n}", case.rho(new), "<=", f"(3.6) from rho_{old.n}", bound)


@on_model
def _always(risk: Formula, case: Case) -> Lines:
    case.require_bounded()
    yield case.show("B", case.b)
    for state in case.states:
        yield relate(f"rho_{state.n}", case.rho(state), "<=", "the bound", 1 - risk(case.b, case.w))


def _meets_condition(holds: bool | None, case: Case) -> Lines:
    assume(holds, "the condition on B and w fails")
    case.require_inverse()
    first = case.states[0]
    assert case.theorem_risk is not None
    excess = 1 - case.rho(first) - Value.of(case.theorem_risk)
    assume(all_signs([excess.raw], 0), "rho_1 differs from <B^-1 e, w>")
    yield case.show("B", case.b)
    yield case.show("w", case.w)
    yield marked("the condition on $B$ and $w$ holds, and {}", _ATTAINED)
    yield relate("rho_1", case.rho(first), ">=", marked("$1 - min w$"), 1 - min(case.w))


@on_model
def _remark(margins: Formula, case: Case) -> Lines:
    case.require_bounded()
    yield from _meets_condition(all_signs(margins(case.b, case.w), 0, 1), case)


@on_model
def _remark_corrected(total: Formula, case: Case) -> Lines:
    case.require_condition()
    yield from _meets_condition(all_signs([min(case.w) - total(case.b, case.w)], 0, 1), case)


def _prove_remark(total: Formula) -> Lines:
    yield marked(
        "Write $w = B^T y$, with $y >= 0$ by (3.2). The risk at $n = 1$ is $1 - <B^-1 e, w>$."
    )
    for size in range(2, 6):
        g = General(size)
        y = g.vector("y")
        gap = total(g.b, [dot(column, y) for column in transposed(g.b)]) - theorem_risk(g.b, y)
        step = g.proves(f"m = {size}: the sum - the risk", gap, ">=")
        yield from proved(step if size == 2 else replace(step, right="a sum of products, each"))


_COUNTER = finite("433", "343", "334")
# No ratio is constant on an interval, so this meets (2.2). Its first decision is always 1.
_SMOOTH_COUNTER = Model(
    "cauchy(0,1)", "cauchy(0,11/10)", "cauchy(0,6/5)", prior="66/181,60/181,55/181"
)
_SEPARATED = [finite("91", "19"), finite("911", "191", "119"), finite("9001", "0901", "0091")]


CLAIMS = [
    Claim(
        id="eq-3.6",
        summary=marked("One step raises $rho$ by at most a stated amount"),
        place="Rukhin, Theorem 3.2",
        covers=("Theorem 3.2", "(3.5)", "(3.6)"),
        statement=Math(
            "rho_n <= max over k != j of 1 - [w_j b_jk (1 - b_kj) + (1 - rho_(n-1)) b_kj "
            "(1 - b_jk)] / (1 - b_jk b_kj)",
            r"\rho_n \le \max_{k \ne j} \Bigl[ 1 - \frac{w_j b_{jk} (1 - b_{kj}) + "
            r"(1 - \rho_{n-1}) b_{kj} (1 - b_{jk})}{1 - b_{jk} b_{kj}} \Bigr]",
        ),
        hypotheses=marked("Condition (3.5): $rho_(n-1) >= 1 - min w$."),
        expected="supported",
        note=marked(
            "This is for the recursive Bayes rule. After an arbitrary rule, which could "
            "have a risk below the corrected (3.7), the bound is the larger of this and "
            "$rho_(n-1)$."
        ),
        formula=step_risks,
        test=_one_step,
        instances=[*PAIRS, *_SEPARATED],
        kind=FOLLOWED,
        search=finite_models((2, 3)),
    ),
    Claim(
        id="eq-3.7",
        summary=marked("The risk is at least the largest $w_k b_kj$"),
        place="Rukhin, Theorem 3.2",
        covers=("Theorem 3.2", "(3.7)"),
        statement=Math(
            "rho_n <= 1 - max over k != j of w_k b_kj", r"\rho_n \le 1 - \max_{k \ne j} w_k b_{kj}"
        ),
        hypotheses=BOUNDED,
        expected="refuted",
        fault="error",
        correction="eq-3.7-corrected",
        note=marked(
            "The largest of the numbers $1 - w_k b_kj$ is 1 less the smallest $w_k b_kj$. "
            "So the printed form is neither a sharp bound nor a limit on how far $Y$ "
            "enters the stopping set: both of the paper's figures exceed it."
        ),
        formula=lambda b, w: greatest(floor_risks(b, w)),
        test=_always,
        instances=[EXAMPLE, *FIGURES, SMOOTH_LOPSIDED],
        kind=FOLLOWED,
        search=finite_models((2, 3), (2, 3)),
    ),
    Claim(
        id="eq-3.7-corrected",
        summary=marked("The risk is at least the smallest $w_k b_kj$"),
        place="Rukhin, Theorem 3.2",
        statement=Math(
            "rho_n <= 1 - min over k != j of w_k b_kj", r"\rho_n \le 1 - \min_{k \ne j} w_k b_{kj}"
        ),
        hypotheses=BOUNDED,
        expected="supported",
        note="So the rule is inconsistent under Assumption 2, as Section 3 says. The proof is in "
        "docs/corrections.md.",
        formula=lambda b, w: least(floor_risks(b, w)),
        test=_always,
        instances=SAMPLE,
        kind=FOLLOWED,
        search=finite_models((2, 3), ties=("keep", "lowest", "highest", "split")),
    ),
    Claim(
        id="condition-3.5-remark",
        summary=marked("Large ratio bounds are enough for (3.5) at $n = 2$"),
        place="Rukhin, after Theorem 3.2",
        statement=_CONDITION,
        hypotheses=marked(
            "{} {}, and for each $j$ the sum over $k != j$ of $b_kj w_k$ is at least $w_j$.",
            BOUNDED,
            _ATTAINED,
        ),
        expected="refuted",
        fault="error",
        correction="condition-3.5-remark-corrected",
        note=marked(
            "Large $b_kj$ mean that the hypotheses are close, which makes $rho_1$ small, not large."
        ),
        formula=lambda b, w: [dot(column, w) - 2 * w[j] for j, column in enumerate(transposed(b))],
        test=_remark,
        instances=[_SMOOTH_COUNTER, _COUNTER, *_SEPARATED],
        kind=MODELS,
        search=finite_models((3, 3), (3, 3), weight=4, equal_priors=True),
    ),
    Claim(
        id="condition-3.5-remark-corrected",
        summary=marked("Small ratio bounds are enough for (3.5) at $n = 2$"),
        place="Rukhin, after Theorem 3.2",
        statement=_CONDITION,
        hypotheses=marked(
            "{}, (3.2) holds, and the sum over all $k != j$ of $b_kj w_k$ is at most $min w$.",
            _ATTAINED,
        ),
        expected="supported",
        formula=lambda b, w: sum(floor_risks(b, w)),
        proof=_prove_remark,
        proved_for="m = 2, ..., 5, with general entries",
        limited_to="m <= 5",
        test=_remark_corrected,
        instances=[*_SEPARATED, _COUNTER],
        kind="finite models",
        search=finite_models((2, 2), (2, 2)),
    ),
]
