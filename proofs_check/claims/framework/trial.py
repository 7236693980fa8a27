"""Running one check: a test on one instance, or symbolic checks."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from enum import StrEnum

from numeric.core.errors import InputError, Undecided
from numeric.core.value import Accuracy
from numeric.model.model import Model
from numeric.scalar.maps import Psi
from proofs_check.claims.framework.claim import Claim, Evidence
from proofs_check.claims.framework.evidence import Line, Lines, Outcome, Unmet, plain
from proofs_check.claims.framework.proofs import statement_on
from proofs_check.logic import Theorem

_FIRST_LINES, _LAST_LINES = 5, 10  # that are kept of a long test


class Status(StrEnum):
    HOLDS = "holds"
    FAILS = "fails"  # by exact or certified numbers
    DOUBTFUL = "doubtful"  # fails, but only by an estimate
    UNSETTLED = "unsettled"
    UNMET = "hypotheses not met"


@dataclass(frozen=True)
class Trial:
    """What one check found. `model` is the instance, if that is a model or a map.

    `agreement` is the fewest digits of any equality that rests on overlapping enclosures.
    """

    instance: str
    status: Status
    lines: tuple[Line, ...]
    checks: int = 0
    accuracy: Accuracy = Accuracy.EXACT
    model: Model | Psi | None = None
    agreement: int | None = None
    shown: tuple[Line, ...] = ()  # the first few lines that were checked, and held

    @property
    def text(self) -> str:
        return "\n".join(map(plain, self.lines))


def try_instance(claim: Claim, instance: object, listed: bool = False) -> Trial:
    """A `listed` instance is also held to the statement of the claim's theorem."""

    def evidence() -> Lines:
        assert claim.test is not None
        yield from _each(claim.test(claim.formula, instance))
        if listed and isinstance(claim.proof, Theorem) and claim.reading:
            reading = claim.reading(instance)
            yield from statement_on(claim.proof, reading) if reading else ()

    trial = _gather(plain(instance) if isinstance(instance, tuple) else str(instance), evidence)
    if len(lines := trial.lines) > _FIRST_LINES + _LAST_LINES + 1:
        lines = (*lines[:_FIRST_LINES], "...", *lines[-_LAST_LINES:])
    model = instance if isinstance(instance, Model | Psi) else None
    return replace(trial, lines=lines, model=model, shown=())


def try_identities(claim: Claim, identities: Callable[[object], Evidence]) -> Trial:
    return _gather(plain(claim.proved_for), lambda: _each(identities(claim.formula)))


def _each(evidence: Evidence) -> Lines:
    return iter([evidence] if isinstance(evidence, Outcome) else evidence)


def _gather(name: str, run: Callable[[], Lines]) -> Trial:
    """Read evidence as far as its first certain failure."""
    lines: list[Line] = []
    outcomes: list[Outcome] = []
    doubts: dict[Status, Line] = {}
    try:
        for item in run():
            if not isinstance(item, Outcome):
                if not isinstance(item, Line):
                    raise TypeError(f"a check yielded {item!r}; wrap it in check() or relate()")
                lines.append(item)
                continue
            lines.append(item.line)
            outcomes.append(item)
            if item.holds is None:
                doubts.setdefault(Status.UNSETTLED, item.line)
            elif not item.holds and item.accuracy is Accuracy.ESTIMATED:
                doubts.setdefault(Status.DOUBTFUL, item.line)
            elif not item.holds:
                return Trial(name, Status.FAILS, tuple(lines), len(outcomes), item.accuracy)
    except Unmet as reason:
        return Trial(name, Status.UNMET, (str(reason),))
    except (InputError, Undecided) as reason:
        doubts.setdefault(Status.UNSETTLED, str(reason))
    if not outcomes:
        doubts.setdefault(Status.UNSETTLED, "nothing was checked")
    status = next((s for s in (Status.DOUBTFUL, Status.UNSETTLED) if s in doubts), Status.HOLDS)
    if status in doubts and lines[-1:] != [doubts[status]]:
        lines.append(doubts[status])  # the last line is always the one that decided the status
    return Trial(
        name,
        status,
        tuple(lines),
        len(outcomes),
        Accuracy.weakest(Accuracy.EXACT, *(outcome.accuracy for outcome in outcomes)),
        agreement=min((o.agreement for o in outcomes if o.agreement is not None), default=None),
        shown=tuple(outcome.line for outcome in outcomes[:_FIRST_LINES] if outcome.holds),
    )
