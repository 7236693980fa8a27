"""Two reasons for which the recursive rule is inconsistent, for any number of hypotheses."""

from collections.abc import Callable
from fractions import Fraction
from typing import TypeAlias

from numeric.bounds.consistency import Consistency, closed_set, consistency, tame_tails
from numeric.core.matrices import Matrix
from numeric.core.precision import Precision
from numeric.core.value import Accuracy, Raw
from numeric.model.model import Model
from numeric.recursion.solve import trajectory
from proofs_check.claims.beyond import BEYOND
from proofs_check.claims.cases import ModelCase, on_model, require_common_support
from proofs_check.claims.examples import EXPONENTIAL_PAIR, UNBOUNDED
from proofs_check.claims.framework.claim import Claim, Lines, check, relate, require
from proofs_check.claims.readings import closed_set_reading
from proofs_check.claims.theorems.inconsistency import CLOSED_SET
from proofs_check.document import formula, marked

Criterion: TypeAlias = Callable[[Model, Matrix[Raw]], str | None]

_STEPS = 30, 100, 300
_KIND = marked("the risk levels off between $n = 30$, 100 and 300")


@on_model
def _levels_off(criterion: Criterion, case: ModelCase) -> Lines:
    """Stepping cannot settle a limit. It can agree with a floor, where the gains shrink fast."""
    require_common_support(case.model)
    require(bool(reason := criterion(case.model, case.b)), "the criterion does not apply")
    yield case.show("B", case.b)
    yield str(reason)
    if consistency(case.model, case.b)[0] is Consistency.CONSISTENT:
        yield check(False, "but the risk tends to 0, by theorem-2.1-corrected")
    first, second, last = (x.risk for x in trajectory(case.model, _STEPS, Precision(6)).states)
    gains = first - second, second - last
    shrinking = gains[1].raw < gains[0].raw * 9 / 10 or not gains[1].raw > 0
    left = last - 9 * gains[1]  # if each further gain is 9/10 of the one before
    require(shrinking and left.raw > 0, marked("the risk has not levelled off by $n = 300$"))
    left.accuracy = Accuracy.ESTIMATED
    yield relate("the risk less all further gains", left, ">", "", Fraction(0))


CLAIMS = [
    Claim(
        id="closed-set",
        place=f"{BEYOND}, consistency",
        summary="Decisions that cannot be left keep the risk above 0",
        expected="proved",
        proof=CLOSED_SET,
        reading=closed_set_reading,
        note=marked(
            "Say that decision $j$ leads to $k$ if $b_jk = 0$. Then consistency needs every "
            "decision to lead to every other, in some number of steps."
        ),
        formula=closed_set,
        test=_levels_off,
        instances=[
            EXPONENTIAL_PAIR,
            Model("normal(0,4)", "normal(6,4)", "normal(0,1)"),
            UNBOUNDED[0],
        ],
        kind=_KIND,
    ),
    Claim(
        id="tame-tails",
        place=f"{BEYOND}, consistency",
        summary=marked("With power tails, consistency needs $B = I$"),
        statement=formula("lim rho_n < 1"),
        hypotheses=marked(
            "One support, and $b_jk > 0$ for some $k != j$. With $L = p_i/p_j$, call $(j, i)$ tame "
            "under $l$ if $P_l(L >= u) <= C E_j max(L/u - 1, 0)$ for all large $u$. Either every "
            "cycle through $j$ has a pair that is tame under its first member, or every $(j, i)$ "
            "is tame under $k$."
        ),
        expected="supported",
        note=marked(
            "The argument, which no program has checked: if the risk tends to 0, the chances under "
            "$k$ of revising decision $j$ must have an infinite sum. But the flow along a tame "
            "pair is at most a multiple of the step's gain, and the gains sum to at most 1. What "
            "leaves $j$ along other pairs must return along a tame one."
        ),
        formula=tame_tails,
        test=_levels_off,
        instances=[
            Model("beta(1,3)", "beta(3,1)", "beta(2,4)"),
            Model("gamma(1,1)", "gamma(2,3)"),
            UNBOUNDED[0],
        ],
        kind=_KIND,
    ),
]
