"""The fixed points (2.5), on which the proof of Theorem 2.1 rests."""

from itertools import pairwise, starmap

from numeric.model import Model
from proofs_check.claims.cases import STEPS, Case, on_model
from proofs_check.claims.claim import Claim, Lines, relate
from proofs_check.claims.examples import STUCK, UNBOUNDED
from proofs_check.claims.rukhin.s2d_consistency import (
    ALL_UNBOUNDED,
    ASSUMPTION_1,
    EXPONENTIALS,
    NORMALS,
    Hypothesis,
    all_unbounded,
    assumption_1,
    moves,
)
from proofs_check.report.table import Math


@on_model
def _fixed_points(hypothesis: Hypothesis, case: Case) -> Lines:
    hypothesis(case)
    if (frozen := case.walk.frozen_at) is None:
        yield from starmap(moves, pairwise(case.states))
    else:
        state = case.states[frozen - 1]
        yield case.show(f"from n = {frozen} on, Y", state.matrix)
        yield relate("the risk at that fixed point", state.risk, "==", "", 0)


_UNIQUE = Math(
    "Psi(Pi) = Pi implies pi_ki = 0 for all k != i",
    r"\Psi(\Pi) = \Pi \implies \pi_{ki} = 0 \text{ for all } k \ne i",
)


CLAIMS = [
    Claim(
        id="eq-2.5",
        place="Rukhin, (2.5)",
        covers=("(2.5)",),
        summary="With one unbounded ratio, a fixed point never errs",
        statement=_UNIQUE,
        hypotheses=ASSUMPTION_1,
        expected="refuted",
        fault="error",
        correction="eq-2.5-corrected",
        note="The rows of Pi sum to the priors, so the limit that the text checked calls I is "
        "the diagonal matrix W.",
        formula=assumption_1,
        test=_fixed_points,
        instances=[STUCK, UNBOUNDED[0]],
        kind=f"continuous models, n <= {STEPS}",
        search=EXPONENTIALS,
        draws=50,
    ),
    Claim(
        id="eq-2.5-corrected",
        place="Rukhin, (2.5)",
        summary="With all ratios unbounded, fixed points never err",
        statement=_UNIQUE,
        hypotheses=ALL_UNBOUNDED,
        expected="supported",
        note="A fixed point gains nothing in a step, so it has pi_ki <= b_ik pi_ii = 0.",
        formula=all_unbounded,
        test=_fixed_points,
        instances=[*UNBOUNDED, Model("uniform(0,2)", "uniform(1,3)"), STUCK],
        kind=f"continuous models, n <= {STEPS}",
        search=NORMALS,
        draws=20,
    ),
]
