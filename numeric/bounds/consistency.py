"""Whether the risk of the recursive rule tends to 0, by the criteria that are known."""

from collections.abc import Callable
from enum import StrEnum
from itertools import product

from flint import fmpq

from numeric.bounds.tameness import is_tame, is_tame_for
from numeric.core.matrices import Matrix, pairs
from numeric.core.precision import Precision
from numeric.core.value import Raw
from numeric.model.model import Model
from numeric.model.ratios.infimum import is_rigorous
from numeric.model.supports import share_support, spills
from numeric.recursion.solve import trajectory


class Consistency(StrEnum):
    CONSISTENT = "consistent"
    INCONSISTENT = "inconsistent"
    NOT_DECIDED = "not decided by the known criteria"


def consistency(model: Model, b: Matrix[Raw]) -> tuple[Consistency, str]:
    """The verdict and its reason. The proofs are in docs/bounds.md."""
    verdict, reason = _by_criteria(model, b)
    laws = model.hypotheses
    # An entry that is a fraction is exact, and so is the peak of two shifts.
    others = ((laws[i], laws[k]) for i, k in pairs(model.size) if not isinstance(b[i][k], fmpq))
    if not all(p.is_swapped_with(q) or is_rigorous(p, q) for p, q in others):
        reason += "; but B is only estimated, so this is not proved"
    return verdict, reason


def _by_criteria(model: Model, b: Matrix[Raw]) -> tuple[Consistency, str]:
    laws, indices = model.hypotheses, range(model.size)
    zeros = [b[i][k] == 0 for i, k in pairs(model.size)]
    if all(zeros):
        return Consistency.CONSISTENT, "every likelihood ratio is unbounded, in both directions"
    if not any(zeros):
        return Consistency.INCONSISTENT, "all likelihood ratios are bounded (Assumption 2)"
    if reason := closed_set(model, b) or tame_tails(model, b):
        return Consistency.INCONSISTENT, reason
    if not (absorbing := [i for i in indices if not any(x == 0 for x in b[i])]):
        why = "the hypotheses have different supports"
        if share_support(laws):
            why = (
                "any decision can lead to any other, and the ratios' tails are not shown to be tame"
            )
        return Consistency.NOT_DECIDED, f"B is not the identity, but {why}"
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


def closed_set(model: Model, b: Matrix[Raw]) -> str | None:
    """Why some decisions cannot be left at a low risk, if that is so and they can be wrong."""
    laws, indices = model.hypotheses, range(model.size)
    for inside in sorted(
        ({j} | _reached(j, model.size, lambda i, k: b[i][k] == 0) for j in indices), key=len
    ):
        for j, k in product(sorted(inside), (k for k in indices if k not in inside)):
            if b[k][j] != 0 or not spills(laws[j], laws[k]):
                named = ", ".join(str(i + 1) for i in sorted(inside))
                trap = (
                    f"rows {named} of B have no 0 in the other columns, so at a low risk the "
                    f"decision never leaves hypotheses {named}"
                    if len(inside) > 1
                    else f"row {named} of B has no 0, so at a low risk a decision for hypothesis "
                    f"{named} is never revised"
                )
                return (
                    f"{trap}; and hypothesis {k + 1} has the same support"
                    + f" as {j + 1}" * (len(inside) > 1)
                    + ", so that decision is sometimes wrong"
                )
    return None


def tame_tails(model: Model, b: Matrix[Raw]) -> str | None:
    """Why some wrong decision is revised too seldom to die out, if the tails show it."""
    laws = model.densities
    if not (laws and share_support(laws)):
        return None  # on the counts a ratio has one tail, and there is always a closed set
    for j, k in (pair for pair in pairs(model.size) if b[pair[0]][pair[1]] != 0):
        if j not in _reached(
            j, model.size, lambda a, i: b[a][i] == 0 and not is_tame(laws[i], laws[a])
        ):
            cause = (
                f"every chain of revisions that returns to {j + 1} needs a ratio with a tame tail"
            )
        elif all(i == j or is_tame_for(law, laws[j], laws[k]) for i, law in enumerate(laws)):
            cause = f"hypothesis {k + 1} has too light a tail where decision {j + 1} is revised"
        else:
            continue
        return (
            f"p_{j + 1}/p_{k + 1} is bounded away from 0, and {cause}; so under hypothesis {k + 1} "
            f"a decision for {j + 1} is revised too seldom for that error to die out"
        )
    return None


def _reached(start: int, size: int, leads: Callable[[int, int], bool]) -> set[int]:
    """The ends of the paths of one step or more."""
    found, waiting = set[int](), [start]
    while waiting:
        j = waiting.pop()
        waiting += (new := [k for k in range(size) if k != j and k not in found and leads(j, k)])
        found.update(new)
    return found
