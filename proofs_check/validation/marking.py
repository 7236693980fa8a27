"""The judgement of an implementation's answers to the cases."""

import re
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cache
from itertools import islice
from typing import get_args

from numeric.core.errors import InputError, unknown
from numeric.model.model import Ties
from proofs_check.document import Command, Prose, Text, marked
from proofs_check.validation.answers import asked_names, subjects
from proofs_check.validation.cases import Case
from proofs_check.validation.comparison import Grading, Judge
from proofs_check.validation.diagnosis import contradicts, diagnose, explains
from proofs_check.validation.mistake import Mistake
from proofs_check.validation.names import entry_name
from proofs_check.validation.numerals import read_numeral
from proofs_check.validation.printing import Printing
from proofs_check.validation.protocol import Replies
from proofs_check.validation.reading import Found, Results
from proofs_check.validation.subject import Subject
from proofs_check.validation.symptoms import symptoms
from proofs_check.validation.verdict import Fault

STATUSES = ("passed", "failed", "skipped", "unanswered")

_SEARCHES = 25  # through all the known mistakes, for the smallest failing cases


@dataclass(frozen=True)
class Failure:
    """The smallest of `count` cases that fail in one way. Without an answer it has no `fault`."""

    case: Case
    count: int
    mistake: str | None
    explanation: Text
    fault: Fault | None
    reproduce: Command | str

    @property
    def diagnosis(self) -> str:
        return str(self.explanation)


@dataclass(frozen=True)
class Marks:
    """`statuses` holds one of `STATUSES` for each case. `problems` concern the run as a whole."""

    statuses: dict[Case, str]
    compared: int
    failures: Sequence[Failure]
    problems: Sequence[str]
    ties: str | None
    notes: Sequence[str] = ()

    def count(self, status: str) -> int:
        return [*self.statuses.values()].count(status)

    @property
    def passed(self) -> bool:
        faultless = not (self.failures or self.problems or self.count("unanswered"))
        return faultless and self.count("passed") > 0

    @property
    def diagnosis(self) -> str | None:
        if self.passed:
            return None
        causes = [*self.problems[:1], *(failure.diagnosis for failure in self.failures)]
        return causes[0] if causes else "Nothing could be compared: every case was skipped."


@dataclass(frozen=True)
class Answered:
    """A case with its numbers, held against the right ones under one tie rule."""

    case: Case
    subject: Subject
    results: Results
    comparison: Grading


def _results(case: Case, subject: Subject, answer: dict[str, str]) -> Results:
    """An answer as one row. It is not taken to be rounded."""
    columns, known = [], asked_names(subject, case.n)
    for given, text in answer.items():
        name = given.lower()
        if entry := re.fullmatch(r"([yb])(\d{1,3})_(\d{1,3})", name):
            name = entry_name(int(entry[2]) - 1, int(entry[3]) - 1, case.model.size, entry[1])
        if name not in known:
            raise unknown("name", given, known)
        columns.append(Found(name, [text], [read_numeral(text)], Printing()))
    return Results([case.n], columns)


def mark(
    cases: Sequence[Case], replies: Replies, judge: Judge
) -> tuple[list[Answered], dict[Case, str]]:
    """The answers, under the one tie rule that suits them best; and the cases with a mishap."""
    mishaps = {case: replies.mishaps[case.id] for case in cases if case.id in replies.mishaps}
    answers = {c: a for c in cases if c not in mishaps and (a := replies.answers.get(c.id))}
    groups, best = subjects(answers, judge.digits), None
    for ties in get_args(Ties):
        answered = []
        for given, group in groups:
            subject = given.under(ties)
            for case in group:
                try:
                    results = _results(case, subject, answers[case])
                except InputError as error:
                    mishaps[case] = f"The answer cannot be read: {error}."
                    continue
                comparison = judge.compare(results, subject.right)
                answered.append(Answered(case, subject.at([case.n]), results, comparison))
        tied = sum(not m.comparison.passed for m in answered if m.subject.tie_rule)
        if best is None or tied < best[0]:
            best = tied, answered
        if not tied:
            break
    return best[1] if best else [], mishaps


def score(
    cases: Sequence[Case], replies: Replies, judge: Judge, again: Callable[[Case], Command | str]
) -> Marks:
    """`again` gives the line that repeats a case."""
    answered, mishaps = mark(cases, replies, judge)
    statuses = {c: "skipped" if c.id in replies.answers else "unanswered" for c in cases}
    statuses |= {m.case: "passed" if m.comparison.passed else "failed" for m in answered}
    statuses |= dict.fromkeys(mishaps, "failed")
    found = [
        Failure(case, 1, None, text, None, again(case))
        for case, text in sorted(mishaps.items(), key=lambda item: item[0].size)
    ]
    failing = sorted((m for m in answered if not m.comparison.passed), key=lambda m: m.case.size)
    named = _diagnoses(failing, [m for m in answered if m.comparison.passed], judge)
    unexplained = {m.case.quantity: m for m in failing[::-1] if m.case not in named}
    symptom = {key: _located(m, answered, judge) for key, m in unexplained.items()}
    for m in failing:
        fault, known = Fault.of(m.comparison.faults[0], judge.digits), named.get(m.case)
        mistake, text = (
            (known.id, marked(known.text)) if known else (None, symptom[m.case.quantity])
        )
        found.append(Failure(m.case, 1, mistake, text, fault, again(m.case)))
    kinds: dict[object, list[Failure]] = defaultdict(list)
    for failure in found:
        kinds[failure.case.quantity, failure.mistake, failure.fault is None].append(failure)
    failures = [replace(alike[0], count=len(alike)) for alike in kinds.values()]
    return Marks(
        statuses,
        sum(m.comparison.compared for m in answered),
        sorted(failures, key=lambda failure: (failure.mistake is None, -failure.count)),
        replies.problems,
        next((m.subject.tie_rule for m in answered if m.subject.tie_rule), None),
    )


def _located(first: Answered, answered: Sequence[Answered], judge: Judge) -> Prose:
    """The symptoms of the cases that differ from this one only in n."""
    question = first.case.quantity, first.case.changed(n="").inputs
    alike = [m for m in answered if (m.case.quantity, m.case.changed(n="").inputs) == question]
    cells = [cell for m in alike for cell in judge.cells(m.results, m.subject.right)]
    return symptoms(replace(first.subject, ns=sorted({m.case.n for m in alike})), cells, judge)


def _diagnoses(
    failing: Sequence[Answered], passing: Sequence[Answered], judge: Judge
) -> dict[Case, Mistake]:
    """A program repeats its mistakes, so one is named only if it fits the cases that passed too."""

    @cache
    def explained(mistake: Mistake, quantity: str) -> list[Case]:
        against = (
            contradicts(mistake, m.subject, m.results, judge)
            for m in passing
            if m.case.quantity == quantity and not (mistake.sign and m.subject.tie_rule)
        )
        if not mistake.sign and any(against):
            return []
        alike = (m for m in failing if m.case.quantity == quantity)
        cases = [m.case for m in alike if explains(mistake, m.subject, m.results, judge)]
        # Rounding spares a few cases by luck, and may decide any tie rightly.
        return cases if sum(against) < len(cases) else []

    named: dict[Case, Mistake] = {}
    for m in islice((m for m in failing if m.case not in named), _SEARCHES):
        found = {x: explained(x, m.case.quantity) for x in diagnose(m.subject, m.results, judge)}
        for mistake in sorted(found, key=lambda x: -len(found[x])):
            for case in found[mistake]:
                named.setdefault(case, mistake)
    return named
