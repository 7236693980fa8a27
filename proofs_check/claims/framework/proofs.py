"""Checking a claim's theorem, and holding its numerical cases to the same statement."""

from dataclasses import dataclass

from numeric.core.value import Accuracy
from proofs_check.claims.framework.claim import Claim
from proofs_check.claims.framework.evidence import Lines, check
from proofs_check.logic import Reading, Refused, Theorem
from proofs_check.logic.evaluation import Evaluator
from proofs_check.logic.printing import Wording
from proofs_check.logic.proof import ProofLine


@dataclass(frozen=True)
class WrittenProof:
    name: str
    wording: Wording
    lines: tuple[ProofLine, ...]
    lemmas: tuple[str, ...] = ()  # that it cites
    routine: bool = False


@dataclass(frozen=True)
class ProofRecord:
    """What the kernel found. If `refusal` is empty, the theorem is proved.

    `written` has the proof and then those of its lemmas. `scripts` are the solver's steps.
    """

    refusal: str = ""
    facts: tuple[str, ...] = ()
    scripts: tuple[str, ...] = ()
    written: tuple[WrittenProof, ...] = ()


def check_theorem(claim: Claim, theorem: Theorem, written: bool) -> ProofRecord:
    """Setting a proof out in print takes time, so it is `written` only on request."""
    wording = theorem.wording
    if (claim.statement, claim.hypotheses) != (wording.conclusion, wording.setting):
        return ProofRecord("the statement shown is not that of the theorem")
    try:
        sequents = [theorem.sequent(), *theorem.satisfied()]
    except Refused as refusal:
        return ProofRecord(str(refusal))
    steps = [step for sequent in sequents for step in sequent.derivation()]
    facts = sorted({step.fact for step in steps if step.fact}, key=str.lower)
    scripts = dict.fromkeys(step.script for step in steps if step.script)
    return ProofRecord("", tuple(facts), tuple(scripts), _written(theorem) if written else ())


def _written(theorem: Theorem) -> tuple[WrittenProof, ...]:
    theorems = [theorem]
    for found in theorems:  # which grows by the lemmas of each
        lemmas = found.checked[0].lemmas
        theorems += [x for x in lemmas if isinstance(x, Theorem) and x not in theorems]
    return tuple(map(_write_out, theorems))


def _write_out(theorem: Theorem) -> WrittenProof:
    proof = theorem.checked[0]
    cited = tuple(lemma.name for lemma in proof.lemmas)
    return WrittenProof(theorem.name, theorem.wording, tuple(proof.lines()), cited, theorem.routine)


def statement_on(theorem: Theorem, reading: Reading) -> Lines:
    """A failure here is of the reading or of a fact, so it refutes nothing."""
    evaluator, statement = Evaluator(reading), theorem.statement
    for name, hypothesis in statement.given.items():
        if evaluator.value(hypothesis) is False:
            line = f"the case does not meet the stated hypothesis ({name})"
            yield check(False, line, accuracy=Accuracy.ESTIMATED)
            return
    if evaluator.value(statement.then) is False:
        yield check(False, "the stated conclusion is false here", accuracy=Accuracy.ESTIMATED)
    elif evaluator.comparisons:
        yield f"the statement as proved was evaluated here as far as it can be, and {EVALUATED}"


EVALUATED = "nothing contradicts it"
