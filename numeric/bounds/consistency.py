"""Whether the risk of the recursive rule tends to 0, by the criteria that are known."""

from enum import StrEnum

from flint import fmpq

from numeric.bounds.formulas import Matrix, pairs
from numeric.core.precision import Precision
from numeric.model.model import Model
from numeric.model.ratios.infimum import is_rigorous
from numeric.model.supports import spills
from numeric.recursion.solve import trajectory


class Consistency(StrEnum):
    CONSISTENT = "consistent"
    INCONSISTENT = "inconsistent"
    NOT_DECIDED = "not decided by the known criteria"


def consistency(model: Model, b: Matrix) -> tuple[Consistency, str]:
    """The verdict and its reason. The proofs are in docs/bounds.md."""
    verdict, reason = _by_criteria(model, b)
    laws = model.hypotheses
    # An entry that is a fraction is exact, and so is the peak of two shifts.
    others = ((laws[i], laws[k]) for i, k in pairs(model.size) if not isinstance(b[i][k], fmpq))
    if not all(p.is_swapped_with(q) or is_rigorous(p, q) for p, q in others):
        reason += "; but B is only estimated, so this is not proved"
    return verdict, reason


def _by_criteria(model: Model, b: Matrix) -> tuple[Consistency, str]:
    laws, indices = model.hypotheses, range(model.size)
    zeros = [b[i][k] == 0 for i, k in pairs(model.size)]
    if all(zeros):
        return Consistency.CONSISTENT, "every likelihood ratio is unbounded, in both directions"
    if not any(zeros):
        return Consistency.INCONSISTENT, "all likelihood ratios are bounded (Assumption 2)"
    absorbing = [i for i in indices if not any(x == 0 for x in b[i])]
    if not absorbing:
        return Consistency.NOT_DECIDED, "B has a 0 in every row, but is not the identity"
    for i in absorbing:
        for k in indices:
            if k != i and (b[k][i] != 0 or not spills(laws[i], laws[k])):
                return Consistency.INCONSISTENT, (
                    f"row {i + 1} of B has no 0, so at a low risk a decision for hypothesis "
                    f"{i + 1} is never revised; and hypothesis {k + 1} has the same support, so "
                    "that decision is sometimes wrong"
                )
    i = absorbing[0]
    wider = f"row {i + 1} of B has no 0, but hypothesis {i + 1} has a wider support than"
    if model.size > 2:
        return Consistency.NOT_DECIDED, f"{wider} every other"
    if trajectory(model, [1], Precision(3)).states[0].matrix[1 - i][i]:
        return Consistency.INCONSISTENT, (
            f"{wider} the other; still, it is sometimes chosen wrongly at n = 1, and that error "
            "never dies out"
        )
    return Consistency.CONSISTENT, f"{wider} the other, and is never chosen wrongly"
