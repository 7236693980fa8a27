"""Which of the known mistakes reproduce the numbers of a failing implementation."""

from collections.abc import Sequence
from itertools import islice

from flint import arb

from numeric.core.arithmetic import working_precision
from proofs_check.validation.comparison import DEFAULT_RTOL, Grade, Judge
from proofs_check.validation.logic_mistakes import logic_mistakes
from proofs_check.validation.misprints import MISPRINTS
from proofs_check.validation.mistake import Mistake
from proofs_check.validation.reading import Results
from proofs_check.validation.rounded_ties import ROUNDED_TIES
from proofs_check.validation.rounding_mistakes import ROUNDING_MISTAKES
from proofs_check.validation.subject import AS_PRINTED, RightValues, Subject
from proofs_check.validation.updates import WRONG_UPDATES

FLAGS = {  # the mistakes that version 1 of the vectors names
    "index-shift": "n is off by one",
    "transposed": "the matrix is transposed",
    "rho-for-risk": "rho stands for the risk",
    "priors-ignored": "equal priors are used",
    "swapped-hypotheses": "the hypotheses are in another order",
    "full-sample": "the rule sees all n observations",
    "misprint": "a formula is used as misprinted",
    "ties": "rounding breaks the ties",
    "underflow": "a value is below 1e-308",
    "cancellation": "a tail is computed as 1 - cdf",
    "single-precision": "the floats have 32 bits",
    "unstable": "doubles are used where the model amplifies their rounding",
}


def known_mistakes(subject: Subject) -> list[Mistake]:
    return [*logic_mistakes(subject), *MISPRINTS, *WRONG_UPDATES, ROUNDED_TIES, *ROUNDING_MISTAKES]


def diagnose(subject: Subject, results: Results, judge: Judge) -> list[Mistake]:
    """Every mistake of logic that reproduces the results, or else the first of rounding."""
    mistakes = known_mistakes(subject)
    if found := [x for x in mistakes if not x.sign and explains(x, subject, results, judge)]:
        return found
    of_rounding = (x for x in mistakes if x.sign and not judge.sampling)
    return [*islice((x for x in of_rounding if explains(x, subject, results, judge)), 1)]


def contradicts(mistake: Mistake, subject: Subject, results: Results, judge: Judge) -> bool:
    """Whether the mistake would have given some other number."""
    cells = judge.cells(results, mistake.outcomes(subject))
    return any(cell.numeral and cell.grade is Grade.WRONG for cell in cells)


def explains(mistake: Mistake, subject: Subject, results: Results, judge: Judge) -> bool:
    """Whether it gives every number in the rows to which it applies, some wrong ones among them."""
    if mistake.sign:
        with working_precision(subject.precision.bits):
            cells = judge.cells(results, subject.right)
            return any(c.grade is Grade.WRONG for c in cells) and mistake.sign(subject, cells)
    faults = judge.compare(results, subject.right).faults
    # Few mistakes survive the first row and the first fault, so the rest is seldom computed.
    openings = [subject.ns[:1], *([fault.n] for fault in faults[:1])] if subject.ns[1:] else []
    if any(contradicts(mistake, subject.at(ns), results, judge) for ns in openings):
        return False
    outcomes = mistake.outcomes(subject)
    wrong = {(c.n, c.column.name) for c in faults if c.numeral and c.n in outcomes}
    grades = [((c.n, c.column.name), c.grade) for c in judge.cells(results, outcomes) if c.numeral]
    return (
        all(grade is not Grade.WRONG for _, grade in grades)
        and wrong <= {place for place, _ in grades}
        and any(place in wrong and grade is not Grade.COARSE for place, grade in grades)
    )


def caught(subjects: Sequence[Subject]) -> dict[int, tuple[str, ...]]:
    """For each n, the mistakes whose commonest form fails there, under every subject's tie rule."""
    first = subjects[0]
    flags: dict[int, tuple[str, ...]] = dict.fromkeys(first.steps, ())
    mistakes = [mistake for mistake in known_mistakes(first) if mistake.sets_flag]
    for flag in FLAGS:
        outcomes = next(filter(None, (x.outcomes(first) for x in mistakes if x.id == flag)), None)
        with working_precision(first.precision.bits):
            for n, row in (outcomes or {}).items():
                flags[n] += (flag,) * all(_differs(row, other.right[n]) for other in subjects)
    return flags


def _differs(row: RightValues, right: RightValues) -> bool:
    shared = (name for name in row if name in right and not name.endswith(AS_PRINTED))
    gaps = ((arb(row[name]) - right[name], arb(right[name])) for name in shared)
    return any(abs(gap) > DEFAULT_RTOL * abs(x) for gap, x in gaps)
