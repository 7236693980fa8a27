"""The known mistakes, and which of them reproduce the numbers of a failing implementation."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass

from flint import arb

from numeric.core.arithmetic import Number, working_precision
from numeric.core.errors import InputError
from numeric.core.value import bits_for
from proofs_check.validation import logic_mistakes as slips
from proofs_check.validation import misprints, ties
from proofs_check.validation import rounding_mistakes as floating
from proofs_check.validation.comparison import DEFAULT_RTOL, Grade, Judge, Outcomes
from proofs_check.validation.reading import Results
from proofs_check.validation.subject import AS_PRINTED, Subject

_SAMPLE = 100  # n from the start of a long file, from the start of its faults, and spread over it


@dataclass(frozen=True)
class Mistake:
    """`forms` carries it out. A mistake of rounding is told by its `sign` instead."""

    id: str
    meaning: str
    forms: Callable[[Subject], slips.Forms]
    sign: Callable[[Subject, floating.Cells], str | None] | None = None


@dataclass(frozen=True)
class Diagnosis:
    """A mistake's id, and what to tell the user."""

    mistake: str
    text: str


MISTAKES = (
    Mistake("index-shift", "n is off by one", slips.index_shift),
    Mistake("transposed", "the matrix is transposed", slips.transposed),
    Mistake("rho-for-risk", "rho stands for the risk", slips.rho_for_risk),
    Mistake("priors-ignored", "equal priors are used", slips.priors_ignored),
    Mistake("swapped-hypotheses", "the hypotheses are in another order", slips.swapped_hypotheses),
    Mistake("full-sample", "the rule sees all n observations", slips.full_sample),
    Mistake("misprint", "a formula is used as misprinted", misprints.misprint),
    Mistake("ties", "rounding breaks the ties", ties.rounded_ties, ties.rounded_ties_sign),
    Mistake("underflow", "a value is below 1e-308", floating.underflow, floating.underflow_sign),
    Mistake(
        "cancellation",
        "a tail is computed as 1 - cdf",
        floating.cancellation,
        floating.cancellation_sign,
    ),
    Mistake(
        "single-precision",
        "the floats have 32 bits",
        floating.single_precision,
        floating.single_precision_sign,
    ),
    Mistake(
        "unstable",
        "doubles are used where the model amplifies their rounding",
        floating.instability,
        floating.instability_sign,
    ),
)


def diagnose(
    subjects: Sequence[Subject],
    results: Results,
    judge: Judge,
    mistakes: Sequence[Mistake] = MISTAKES,
) -> list[Diagnosis]:
    """Every mistake of logic that reproduces the results or, failing that, the first of rounding.

    The subjects differ in their tie rule, and the results fail under each.
    """
    samples = [_sample(subject, results, judge) for subject in subjects]
    for search in (_of_logic, _of_rounding):
        for subject, rows in samples:
            if found := list(search(mistakes, subject, rows, judge)):
                return found
    return []


def _sample(subject: Subject, results: Results, judge: Judge) -> tuple[Subject, Results]:
    wrong = sorted({fault.n for fault in judge.compare(results, subject.right).faults})
    ns = {n for some in (subject.ns, wrong) for n in some[:_SAMPLE]}
    ns |= {n for some in (subject.ns, wrong) for n in some[:: -(len(some) // _SAMPLE + 1)]}
    return subject.at(sorted(ns)), results.only(ns)


def _of_logic(
    mistakes: Sequence[Mistake], subject: Subject, results: Results, judge: Judge
) -> Iterator[Diagnosis]:
    faults = [fault for fault in judge.compare(results, subject.right).faults if fault.numeral]
    wrong = {(fault.n, fault.column.name) for fault in faults}

    def reproduces(outcomes: Outcomes) -> bool:
        """Nothing contradicts them, and in each row that they cover they explain every fault."""
        cells = [cell for cell in judge.cells(results, outcomes) if cell.numeral]
        covered = {place for place in wrong if place[0] in outcomes}
        return (
            all(c.grade is not Grade.WRONG for c in cells)
            and covered <= {(c.n, c.column.name) for c in cells}
            and any((c.n, c.column.name) in wrong for c in cells if c.grade is not Grade.COARSE)
        )

    if not faults:
        return
    # Few forms survive the first wrong rows, so those are tried before the rest is computed.
    opening = subject.at(sorted({fault.n for fault in faults})[:2])
    for mistake in mistakes:
        if mistake.sign is None:
            with suppress(InputError):  # the mistaken model may be past a limit
                likely = {text for text, outcomes in mistake.forms(opening) if reproduces(outcomes)}
                for text, outcomes in mistake.forms(subject) if likely else ():
                    if text in likely and reproduces(outcomes):
                        yield Diagnosis(mistake.id, text)
                        break


def _of_rounding(
    mistakes: Sequence[Mistake], subject: Subject, results: Results, judge: Judge
) -> Iterator[Diagnosis]:
    cells = judge.cells(results, subject.right)
    for mistake in mistakes:
        text = None
        with suppress(InputError), working_precision(bits_for(judge.digits)):
            text = mistake.sign(subject, cells) if mistake.sign else None
        if text:
            yield Diagnosis(mistake.id, text)
            return


def caught(subjects: Sequence[Subject]) -> dict[int, tuple[str, ...]]:
    """For each n, the mistakes whose commonest form fails there, under every subject's tie rule."""
    first = subjects[0]
    flags: dict[int, tuple[str, ...]] = dict.fromkeys(first.steps, ())
    for mistake in MISTAKES:
        _, outcomes = next(mistake.forms(first), ("", {}))
        with working_precision(bits_for(first.digits)):
            for n, row in outcomes.items():
                if all(_differs(row, subject.right[n]) for subject in subjects):
                    flags[n] += (mistake.id,)
    return flags


def _differs(row: Mapping[str, Number], right: Mapping[str, Number]) -> bool:
    shared = (name for name in row if name in right and not name.endswith(AS_PRINTED))
    gaps = ((arb(row[name]) - right[name], arb(right[name])) for name in shared)
    return any(abs(gap) > DEFAULT_RTOL * abs(x) for gap, x in gaps)
