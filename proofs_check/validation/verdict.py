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
from proofs_check.validation.comparison import Agreement, Comparison, Judge, Judged
from proofs_check.validation.diagnosis import diagnose
from proofs_check.validation.printing import Printing
from proofs_check.validation.reading import Results
from proofs_check.validation.sampling import FALSE_ALARMS, Sampling
from proofs_check.validation.subject import Recursion, Subject
from proofs_check.validation.symptoms import short, symptoms

_FAULTS_KEPT = 10
_SHOWN_CHARACTERS = 80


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
class Verdict:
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
) -> Verdict:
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
    subject = Subject(model, sorted(set(results.ns)), Recursion(precision), precision)
    fitting = []
    trials = [(subject, judge.compare(results, subject.right))]
    for other in subject.under_other_ties():
        if trials[-1][1].faults:
            trials.append((other, judge.compare(results, other.right)))
    if isinstance(model, Model) and model.ties_given:
        fitting = [other.tie_rule for other, comparison in trials[1:] if comparison.passed]
        del trials[1:]
    # The tie rule that stays right the longest is the one to blame.
    trials.sort(key=lambda trial: -trial[1].faults[0].n if trial[1].faults else -math.inf)
    subject, comparison = trials[0]
    mistake: str | None = None
    diagnosis: Text | None = None
    notes: list[Text] = [*_notes(results, comparison, samples)]
    if not comparison.compared:
        missing = "are missing" if comparison.faults else "are too coarse to confirm anything"
        diagnosis = f"Nothing could be compared: the values {missing}."
        diagnosis = diagnosis if subject.steps else "Nothing could be compared: n counts from 1."
        # A rule that never changes its mind gives numbers such as 0.3, however many digits it has.
        exact = replace(results, columns=[replace(c, printing=Printing()) for c in results.columns])
        if found := [x for x in diagnose([subject], exact, judge) if not x.sign]:
            mistake, diagnosis = found[0].id, marked(found[0].text)
    elif fitting:
        mistake = "tie-rule"
        diagnosis = f"The tie rule is {fitting[0]}, and {subject.tie_rule} was asked for."
    elif comparison.faults:
        if found := diagnose([trial for trial, _ in trials], results, judge):
            first, *others = (next(alike) for _, alike in groupby(found, lambda x: x.id))
            mistake, diagnosis = first.id, marked(first.text)
            notes += [prose("This gives the same numbers too. ", marked(x.text)) for x in others]
        else:
            diagnosis = symptoms(subject, results, judge)
    return Verdict(
        model,
        rtol,
        samples,
        comparison.columns,
        [Fault.of(cell, judge.digits) for cell in comparison.faults[:_FAULTS_KEPT]],
        subject.tie_rule,
        mistake,
        diagnosis,
        notes,
    )


def _notes(results: Results, comparison: Comparison, samples: int | None) -> list[str]:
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
