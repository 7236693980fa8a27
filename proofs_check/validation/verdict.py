"""The judgement of a result file."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import groupby

from flint import arb, fmpq

from numeric.core.errors import InputError, option, quoted
from numeric.core.precision import Precision
from numeric.core.value import Accuracy, Value
from numeric.model.model import Model
from numeric.scalar.maps import Psi
from proofs_check.document import Text, marked, prose
from proofs_check.validation.comparison import Agreement, Grade, Grading, Judge, Judged
from proofs_check.validation.diagnosis import diagnose, explains, known_mistakes
from proofs_check.validation.location import negligible, short
from proofs_check.validation.printing import Printing
from proofs_check.validation.reading import Results
from proofs_check.validation.sampling import FALSE_ALARMS, Sampling
from proofs_check.validation.subject import RecursionSolver, Subject
from proofs_check.validation.symptoms import symptoms

_FAULTS_KEPT = 10
_SAMPLE = 100  # n from the start of a long file, from the start of its faults, and spread over it
_SHOWN_CHARACTERS = 80
_FITTED_ROWS = 3  # at least, for a mistake that gives the numbers only roughly


def reference(x: arb | fmpq, digits: int) -> Value:
    """A right value, for showing. A ball is labelled as the weakest engine would label it."""
    return Value(x, Accuracy.EXACT if isinstance(x, fmpq) else Accuracy.ESTIMATED, digits)


@dataclass(frozen=True)
class Fault:
    """A wrong or missing value. `error` is relative; None if it is missing or ought to be 0."""

    n: int
    quantity: str
    found: str
    expected: Value
    error: float | None

    @classmethod
    def of(cls, cell: Judged, digits: int) -> "Fault":
        text = cell.column.texts[cell.row] or "(nothing)"
        shown = min(max(cell.column.printing.digits, 15), digits)
        if len(text) > shown + _SHOWN_CHARACTERS:
            text = text[:_SHOWN_CHARACTERS] + "..."
        error = float(short(cell.error)) if math.isfinite(cell.error) else None
        return cls(cell.n, cell.column.name, text, reference(cell.expected, shown), error)


@dataclass(frozen=True)
class FileVerdict:
    """`faults` are the first few, by n. `ties` is the rule that was used, if a tie was met."""

    model: Model | Psi
    rtol: float
    samples: int | None
    quantities: Sequence[Agreement]
    faults: Sequence[Fault]
    ties: str | None
    mistake: str | None
    explanation: Text | None
    notes: Sequence[Text]

    @property
    def diagnosis(self) -> str | None:
        return None if self.explanation is None else str(self.explanation)

    @property
    def compared(self) -> int:
        """The values that were there, and fine enough to say something."""
        return sum(quantity.compared for quantity in self.quantities)

    @property
    def passed(self) -> bool:
        return self.compared > 0 and not self.faults

    @property
    def first_bad_n(self) -> int | None:
        return self.faults[0].n if self.faults else None


def judge_results(
    results: Results, model: Model | Psi, rtol: float, samples: int | None, force: bool
) -> FileVerdict:
    names = {column.name for column in results.columns}
    if "y" in names and isinstance(model, Model) and (model.size > 2 or not model.has_equal_priors):
        raise InputError(
            "a column y needs two hypotheses with equal priors; name it risk, y12 or y21"
        )
    lengths = [column.printing.digits for column in results.columns]
    judge = Judge.of(rtol, max(lengths) if all(lengths) else 0)
    if samples:
        values = len(results.ns) * len(results.columns)
        judge = replace(judge, sampling=Sampling.of(samples, values, model))
    precision = Precision(judge.digits, force=force)
    subject = Subject(model, sorted(set(results.ns)), RecursionSolver(precision), precision)
    trials = [(subject, judge.compare(results, subject.right))]
    for other in subject.under_other_ties():
        if trials[-1][1].faults:
            trials.append((other, judge.compare(results, other.right)))
    if not (isinstance(model, Model) and model.ties_given):
        # The tie rule that stays right the longest is the one to blame.
        trials.sort(key=lambda trial: -trial[1].faults[0].n if trial[1].faults else -math.inf)
    elif not trials[-1][1].passed:
        del trials[1:]
    subject, comparison = trials[0]
    mistake, diagnosis, *others = _diagnosis(trials, results, judge)
    return FileVerdict(
        model,
        rtol,
        samples,
        comparison.columns,
        [Fault.of(cell, judge.digits) for cell in comparison.faults[:_FAULTS_KEPT]],
        subject.tie_rule,
        mistake,
        diagnosis,
        [*_notes(results, comparison, samples), *others],
    )


def _diagnosis(
    trials: Sequence[tuple[Subject, Grading]], results: Results, judge: Judge
) -> tuple[str | None, Text | None, *tuple[Text, ...]]:
    """The id of the mistake, the words for it, and any others that give the same numbers."""
    (subject, comparison), (last, outcome) = trials[0], trials[-1]
    if comparison.passed:
        return None, None
    if outcome.passed:
        return "tie-rule", f"The tie rule is {last.tie_rule}, and {subject.tie_rule} was asked for."
    if not comparison.compared:
        # A rule that never changes its mind gives numbers such as 0.3, however many digits it has.
        columns = [replace(column, printing=Printing()) for column in results.columns]
        results = replace(results, columns=columns)
    for other, tried in trials:
        found = diagnose(*_sample(other, tried, results), judge)
        if found := [x for x in found if comparison.compared or not x.sign]:
            first, *rest = (next(alike) for _, alike in groupby(found, lambda x: x.id))
            also = (prose("This gives the same numbers too. ", marked(x.text)) for x in rest)
            return first.id, marked(first.text), *also
    if not comparison.compared:
        why = "are missing" if comparison.faults else "are too coarse to confirm anything"
        why = f"the values {why}" if subject.steps else "n counts from 1"
        return None, f"Nothing could be compared: {why}."
    part, rows = _sample(subject, comparison, results)
    sound = [cell for cell in judge.cells(rows, subject.right) if cell.grade is not Grade.WRONG]
    cells = [*comparison.faults, *sound]
    return _rough_diagnosis(part, rows, judge, cells) or (None, symptoms(subject, cells, judge))


def _rough_diagnosis(
    subject: Subject, results: Results, judge: Judge, cells: Sequence[Judged]
) -> tuple[str, Text] | None:
    """A mistake of logic that gives the numbers, but for errors that it dwarfs."""
    rough = replace(judge, rtol=negligible(cells)[1])
    gross = {cell.size: cell.n for cell in cells if cell.error > rough.rtol}
    if judge.sampling or rough.rtol <= judge.rtol or len(set(gross.values())) < _FITTED_ROWS:
        return None
    for mistake in known_mistakes(subject):
        if not mistake.sign and explains(mistake, subject, results, rough):
            left = judge.compare(results, mistake.outcomes(subject)).faults
            size = max((cell.error for cell in left if cell.numeral), default=rough.rtol)
            rest = (
                f" That gives your numbers to within {short(size, 1, 'up')} relative; what is left "
                "has another cause, such as a numerical integral."
            )
            return mistake.id, prose(marked(mistake.text), rest)
    return None


def _sample(subject: Subject, comparison: Grading, results: Results) -> tuple[Subject, Results]:
    """The rows of a long file that are worth trying."""
    wrong = sorted({fault.n for fault in comparison.faults})
    ns = {n for some in (subject.ns, wrong) for n in some[:_SAMPLE]}
    ns |= {n for some in (subject.ns, wrong) for n in some[:: -(len(some) // _SAMPLE + 1)]}
    return subject.at(sorted(ns)), results.only(ns)


def _notes(results: Results, comparison: Grading, samples: int | None) -> list[str]:
    limited: dict[str, list[str]] = {}
    for column in comparison.columns:
        if column.limited_by_printing and not column.wrong:
            limited.setdefault(str(column.printing), []).append(column.name)
    notes = [
        f"Only the {printing.replace(' ', ' printed ', 1)} of {', '.join(names)} were confirmed: "
        "their rounding, not the tolerance, was the limit."
        for printing, names in limited.items()
    ]
    if samples:
        notes.append(
            f"The values were judged as estimates from {samples:,} paths. A right file fails with "
            f"a chance of at most {FALSE_ALARMS:.0%}."
        )
    if coarse := sum(column.uninformative for column in comparison.columns):
        cause = "too rare for so few paths" if samples else "rounded to 0 or to one digit"
        advice = "" if samples else " Print more digits, as with %.17g."
        notes.append(
            f"{coarse:,} of the values, {cause}, confirm nothing and were not counted.{advice}"
        )
    if 0 in results.ns:
        notes.append("A row with n = 0 was not compared: n = 1 is the rule on one observation.")
    if repeats := len(results.ns) - len(set(results.ns)):
        notes.append(f"{repeats:,} of the rows repeat an n; all were compared.")
    notes += [
        f"The column {quoted(c.guessed_from)} looks like {c.name}, and was checked as that; "
        f"{option('ignore')} leaves a column out."
        for c in results.columns
        if c.guessed_from
    ]
    if results.ignored:
        shown = ", ".join(name[:30] for name in results.ignored[:10])
        notes.append(f"Columns not checked: {shown}.")
    return notes
