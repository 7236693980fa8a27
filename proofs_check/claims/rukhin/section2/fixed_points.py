"""The fixed points (2.5), on which the proof of Theorem 2.1 rests."""

from itertools import pairwise, starmap

from numeric.bounds.linear import identity
from numeric.core.errors import Undecided
from numeric.core.matrices import pairs
from numeric.model.model import Model
from proofs_check.claims.cases import STEPS, ModelCase, on_model
from proofs_check.claims.examples import EXPONENTIAL_PAIR, STUCK, UNBOUNDED
from proofs_check.claims.framework.claim import Lines, relate
from proofs_check.claims.framework.entries import Entries
from proofs_check.claims.readings import rule_reading
from proofs_check.claims.rukhin.section2.consistency import (
    ASSUMPTION_1,
    EXPONENTIALS,
    NORMALS,
    Premise,
    all_unbounded,
    assumption_1,
    moves,
)
from proofs_check.claims.theorems.monotone import FIXED_POINTS
from proofs_check.document import formula, marked
from proofs_check.logic import Reading


@on_model
def _fixed_points(hypothesis: Premise, case: ModelCase) -> Lines:
    hypothesis(case)
    kept = next(((j, k) for j, k in pairs(case.size) if case.b[j][k] > 0), None)
    if frozen := case.walk.frozen_at:
        state = case.states[frozen - 1]
        yield case.show(f"from n = {frozen} on, Y", state.matrix)
        yield relate("the risk at that fixed point", state.risk, "==", "", 0)
    if kept:
        yield from _small_error(case, *kept)
    elif not frozen:
        yield marked("$B$ has only zeros off its diagonal, and $Y$ moves at every step:")
        yield from starmap(moves, pairwise(case.states))


def _small_error(case: ModelCase, j: int, k: int) -> Lines:
    """A rule that errs only by taking k for j, and so seldom that no observation revises that."""
    y = [list(row) for row in identity(case.size)]
    y[k][j] = case.a[j][k] / (1 + case.a[j][k])
    y[k][k] = 1 - y[k][j]
    yield case.show("take Y", y)
    if not case.stopped(y):
        raise Undecided("Y cannot be shown to lie in the stopping set")
    yield "it lies in the stopping set (3.10), so it is a fixed point"
    yield relate("the risk at that fixed point", case.w[k] * y[k][j], "==", "", 0)


def _never_wrong(model: Model) -> Reading:
    """The fixed point W, at which every decision is kept."""
    return rule_reading(
        model,
        {"n": 1, "pi": lambda n, k, j: model.priors[k - 1] * (k == j), "delta": lambda n, j, x: j},
    )


CLAIMS = Entries()
CLAIMS.refuted(
    "eq-2.5",
    fault="error",
    place="Rukhin, (2.5)",
    covers=("(2.5)",),
    summary="With one unbounded ratio, a fixed point never errs",
    statement=formula("Psi(Pi) = Pi => pi_ki = 0 for all k != i"),
    hypotheses=ASSUMPTION_1,
    note=marked(
        "The proof takes from Lemma A.1 that a rule which errs gains at its next step. But if "
        "$b_jk > 0$, nothing revises a decision for $j$ that is seldom enough a mistake for "
        "$k$, so there is a fixed point that errs. Also, the rows of $Pi$ sum to the priors, "
        "so the limit that the text checked calls $I$ is their diagonal matrix $W$."
    ),
    formula=assumption_1,
    test=_fixed_points,
    instances=[STUCK, EXPONENTIAL_PAIR, UNBOUNDED[0]],
    kind=f"continuous models, n <= {STEPS}",
    search=EXPONENTIALS,
    draws=50,
)
CLAIMS.corrected(
    proof=FIXED_POINTS,
    summary="With all ratios unbounded, fixed points never err",
    reading=_never_wrong,
    note=marked("A fixed point gains nothing in a step, so it has $pi_ki <= b_ik pi_ii = 0$."),
    formula=all_unbounded,
    instances=[*UNBOUNDED, Model("uniform(0,2)", "uniform(1,3)"), STUCK],
    search=NORMALS,
    draws=20,
)
