"""The judgement of an implementation's answers to the cases."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import get_args

from numeric.core.errors import InputError, unknown
from numeric.model.model import Ties
from proofs_check.document import Cell, Column, Command, Fact, Prose, Table, prose
from proofs_check.results.result import Result
from proofs_check.validation.answers import asked_names, subjects
from proofs_check.validation.cases import VERSION, Case
from proofs_check.validation.comparison import Comparison, Judge
from proofs_check.validation.diagnosis import MISTAKES, Diagnosis, Mistake, diagnose
from proofs_check.validation.names import entry_name
from proofs_check.validation.numerals import read_numeral
from proofs_check.validation.printing import Printing
from proofs_check.validation.protocol import Replies
from proofs_check.validation.reading import Found, Results
from proofs_check.validation.subject import Subject
from proofs_check.validation.verdict import FAULT_COLUMNS, NO_DIAGNOSIS, Fault

STATUSES = ("passed", "failed", "skipped", "unanswered")

_SEARCHES = 25  # through all the known mistakes, for the smallest failing cases


@dataclass(frozen=True)
class Failure:
    """The smallest of `count` cases that fail in one way. Without an answer it has no `fault`."""

    case: Case
    count: int
    mistake: str | None
    diagnosis: str
    fault: Fault | None
    reproduce: Command | str


@dataclass(frozen=True)
class Scorecard(Result):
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

    def tables(self) -> list[Table]:
        counts = Counter((c.quantity, c.family, status) for c, status in self.statuses.items())
        tried = {case.quantity for case, status in self.statuses.items() if status in STATUSES[:2]}
        groups: dict[tuple[str, str], Counter[str]] = defaultdict(Counter)
        for (quantity, family, status), count in counts.items():
            groups[quantity, family if quantity in tried else "all"][status] += count
        columns = [Column(key, key) for key in ("quantity", "family", *STATUSES)]
        rows: list[list[Cell]] = [
            [*key, *(tally[s] for s in STATUSES)] for key, tally in groups.items()
        ]
        facts = [
            Fact(Column("passed", "passed"), self.passed),
            *(Fact(Column(f"cases_{s}", f"cases {s}"), self.count(s)) for s in STATUSES),
            Fact(Column("compared", "values compared"), self.compared),
            Fact(Column("ties", "tie rule"), self.ties),
            Fact(Column("version", "", machine_only=True), VERSION),
            Fact(Column("diagnosis", "diagnosis"), self.diagnosis),
        ]
        title = f"Scorecard: {'PASSED' if self.passed else 'FAILED'}"
        notes = [*self.problems[1:], *self.notes]
        tables = [Table(title, columns, rows, facts, notes, key="scores")]
        return [*tables, self._failure_table()] if self.failures else tables

    def _failure_table(self) -> Table:
        rows: list[tuple[Cell, ...]] = []
        notes: list[str | Prose] = []
        for failure in self.failures:
            case, fault, again = failure.case, failure.fault, failure.reproduce
            values = (fault.quantity, fault.found, fault.expected, fault.error) if fault else ()
            told = (failure.mistake, failure.diagnosis, case.request, again)
            rows.append((case.id, failure.count, *(values or [None] * 4), *told))
            inputs = " ".join(map("=".join, case.inputs))
            notes += [f"{case.id} ({inputs}): {failure.diagnosis}", prose("To repeat it: ", again)]
        hidden = ("mistake", "diagnosis", "request", "reproduce")
        columns = [Column("case", "smallest case"), Column("cases", "cases"), *FAULT_COLUMNS]
        columns += [Column(key, key, machine_only=True) for key in hidden]
        return Table("Failures", columns, rows, notes=notes, key="failures")


class ImplementationError(AssertionError):
    """A function failed its check. The message is the scorecard."""

    def __init__(self, scorecard: Scorecard) -> None:
        super().__init__(scorecard)
        self.scorecard = scorecard


@dataclass(frozen=True)
class Marked:
    """A case with its numbers, held against the right ones under one tie rule."""

    case: Case
    subject: Subject
    results: Results
    comparison: Comparison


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
) -> tuple[list[Marked], dict[Case, str]]:
    """The answers, under the one tie rule that suits them best; and the cases with a mishap."""
    mishaps = {case: replies.mishaps[case.id] for case in cases if case.id in replies.mishaps}
    answers = {c: a for c in cases if c not in mishaps and (a := replies.answers.get(c.id))}
    groups, best = subjects(answers, judge.digits), None
    for ties in get_args(Ties):
        marked = []
        for given, group in groups:
            subject = given.under(ties)
            for case in group:
                try:
                    results = _results(case, subject, answers[case])
                except InputError as error:
                    mishaps[case] = f"The answer cannot be read: {error}."
                    continue
                comparison = judge.compare(results, subject.right)
                marked.append(Marked(case, subject.at([case.n]), results, comparison))
        tied = sum(not m.comparison.passed for m in marked if m.subject.tie_rule)
        if best is None or tied < best[0]:
            best = tied, marked
        if not tied:
            break
    return best[1] if best else [], mishaps


def score(
    cases: Sequence[Case], replies: Replies, judge: Judge, again: Callable[[Case], Command | str]
) -> Scorecard:
    """`again` gives the line that repeats a case."""
    marked, mishaps = mark(cases, replies, judge)
    statuses = {c: "skipped" if c.id in replies.answers else "unanswered" for c in cases}
    statuses |= {m.case: "passed" if m.comparison.passed else "failed" for m in marked}
    statuses |= dict.fromkeys(mishaps, "failed")
    found = [
        Failure(case, 1, None, text, None, again(case))
        for case, text in sorted(mishaps.items(), key=lambda item: item[0].size)
    ]
    failing = sorted((m for m in marked if not m.comparison.passed), key=lambda m: m.case.size)
    for m, diagnosis in zip(failing, _diagnoses(failing, judge), strict=True):
        fault = Fault.of(m.comparison.faults[0], judge.digits)
        mistake, text = (diagnosis.mistake, diagnosis.text) if diagnosis else (None, NO_DIAGNOSIS)
        found.append(Failure(m.case, 1, mistake, text, fault, again(m.case)))
    kinds: dict[object, list[Failure]] = defaultdict(list)
    for failure in found:
        kinds[failure.case.quantity, failure.mistake, failure.fault is None].append(failure)
    failures = [replace(alike[0], count=len(alike)) for alike in kinds.values()]
    return Scorecard(
        statuses,
        sum(m.comparison.compared for m in marked),
        sorted(failures, key=lambda failure: (failure.mistake is None, -failure.count)),
        replies.problems,
        next((m.subject.tie_rule for m in marked if m.subject.tie_rule), None),
    )


def _diagnoses(failing: Sequence[Marked], judge: Judge) -> Iterator[Diagnosis | None]:
    """A program repeats its mistakes, so those already seen are tried first."""
    seen: list[Mistake] = []
    searches = 0
    for m in failing:
        found = diagnose([m.subject], m.results, judge, seen) if seen else []
        if not found and (searches := searches + 1) <= _SEARCHES:
            found = diagnose([m.subject], m.results, judge)
            seen += [mistake for mistake in MISTAKES if found and mistake.id == found[0].mistake]
        yield found[0] if found else None
