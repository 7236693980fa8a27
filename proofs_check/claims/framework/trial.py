"""Running one check: a test on one instance, or a proof."""

from collections.abc import Callable
from dataclasses import dataclass
from enum import StrEnum

from numeric.core.errors import InputError, Undecided
from numeric.core.value import Accuracy
from numeric.model.model import Model
from numeric.scalar.maps import Psi
from proofs_check.claims.framework.claim import Claim, Evidence
from proofs_check.claims.framework.evidence import Line, Outcome, Unmet, plain

_FIRST_LINES, _LAST_LINES = 5, 10  # that are kept of a long test


class Status(StrEnum):
    HOLDS = "holds"
    FAILS = "fails"  # by exact or certified numbers
    DOUBTFUL = "doubtful"  # fails, but only by an estimate
    UNSETTLED = "unsettled"
    UNMET = "hypotheses not met"


@dataclass(frozen=True)
class Trial:
    """What one check found. `model` is the instance, if that is a model or a map."""

    instance: str
    status: Status
    lines: tuple[Line, ...]
    checks: int = 0
    accuracy: Accuracy = Accuracy.EXACT
    model: Model | Psi | None = None

    @property
    def text(self) -> str:
        return "\n".join(map(plain, self.lines))


def try_instance(claim: Claim, instance: object) -> Trial:
    assert claim.test is not None
    test = claim.test
    status, lines, checks, accuracy = _gather(lambda: test(claim.formula, instance))
    if len(lines) > _FIRST_LINES + _LAST_LINES + 1:
        lines = [*lines[:_FIRST_LINES], "...", *lines[-_LAST_LINES:]]
    model = instance if isinstance(instance, Model | Psi) else None
    name = plain(instance) if isinstance(instance, tuple) else str(instance)
    return Trial(name, status, tuple(lines), checks, accuracy, model)


def try_proof(claim: Claim) -> Trial:
    assert claim.proof is not None
    proof = claim.proof
    status, lines, checks, accuracy = _gather(lambda: proof(claim.formula))
    if status is Status.HOLDS and accuracy is Accuracy.ESTIMATED:
        status, lines = Status.UNSETTLED, [*lines, "a step rests on an estimate"]
    return Trial(claim.proved_for, status, tuple(lines), checks, accuracy)


def _gather(run: Callable[[], Evidence]) -> tuple[Status, list[Line], int, Accuracy]:
    """Read evidence as far as its first certain failure."""
    lines: list[Line] = []
    checks, accuracy = 0, Accuracy.EXACT
    doubts: dict[Status, Line] = {}
    try:
        evidence = run()
        for item in [evidence] if isinstance(evidence, Outcome) else evidence:
            if not isinstance(item, Outcome):
                if not isinstance(item, Line):
                    raise TypeError(f"a check yielded {item!r}; wrap it in check() or relate()")
                lines.append(item)
                continue
            lines.append(item.line)
            checks, accuracy = checks + 1, Accuracy.weakest(accuracy, item.accuracy)
            if item.holds is None:
                doubts.setdefault(Status.UNSETTLED, item.line)
            elif not item.holds and item.accuracy is Accuracy.ESTIMATED:
                doubts.setdefault(Status.DOUBTFUL, item.line)
            elif not item.holds:
                return Status.FAILS, lines, checks, item.accuracy
    except Unmet as reason:
        return Status.UNMET, [str(reason)], 0, Accuracy.EXACT
    except (InputError, Undecided) as reason:
        doubts.setdefault(Status.UNSETTLED, str(reason))
    if not checks:
        doubts.setdefault(Status.UNSETTLED, "nothing was checked")
    for status in (Status.DOUBTFUL, Status.UNSETTLED):
        if status in doubts:  # the last line is always the one that decided the status
            last = [] if lines[-1:] == [doubts[status]] else [doubts[status]]
            return status, lines + last, checks, accuracy
    return Status.HOLDS, lines, checks, accuracy
