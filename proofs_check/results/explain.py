"""One claim in full: its statement, the working behind its verdict, and its correction."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace

from numeric.core.errors import InputError
from proofs_check.claims.catalogue import catalogue, select
from proofs_check.claims.framework.claim import Claim, Verdict
from proofs_check.claims.framework.judgement import MEANINGS, NOTATION, Judgement
from proofs_check.claims.framework.proofs import ProofRecord, WrittenProof
from proofs_check.claims.framework.trial import Status, Trial
from proofs_check.document import (
    Cell,
    Column,
    Command,
    Fact,
    Math,
    Prose,
    Table,
    Text,
    model_arguments,
    prose,
    record,
)
from proofs_check.document.cells import listed
from proofs_check.logic import Theorem
from proofs_check.logic import facts as textbook
from proofs_check.logic.printing import Wording
from proofs_check.results.result import Result
from proofs_check.results.verify import ModelOrFile, Verification, verify

_FAULTS = {
    "error": "a mathematical error in the text checked",
    "slip": "a slip in the text checked, which may be the scanner's and not the author's",
}


@dataclass(frozen=True)
class Explanation(Result):
    """`command` repeats the check; a claim that is not in the catalogue has none."""

    verification: Verification
    command: Command | None

    @property
    def judgement(self) -> Judgement:
        return self.verification.claims[0]

    @property
    def correction(self) -> Judgement | None:
        return next(iter(self.verification.claims[1:]), None)

    @property
    def verdict(self) -> Verdict:
        return self.judgement.verdict

    @property
    def passed(self) -> bool:
        return self.judgement.passed

    def tables(self) -> list[Table]:
        claim, found = self.judgement.claim, self.judgement.counterexample
        records: dict[str, Cell] = {
            "id": claim.id,
            "summary": claim.summary,
            "latex": getattr(claim.statement, "latex", None),
            "expected": self.judgement.expected and str(self.judgement.expected),
            "passed": self.passed,
            "counterexample": found.instance if found else None,
        }
        facts = [
            *(record(key, cell) for key, cell in records.items()),
            *self.verification.records(),
        ]
        tables = [*_stated(self.judgement, _title(claim), facts, ""), *self._working()]
        if correction := self.correction:
            link = record("correction", correction.id)
            title = prose("What holds instead. ", _title(correction.claim))
            tables += _stated(correction, title, [link], "correction_")
            tables += proof_tables(correction.finding.proof, "correction_")
        commands = [Fact(Column("command", "To reproduce"), self.command)]
        if self.command and found and found.model and not self.verification.model:
            alone = Command(("proofs-check", "verify", claim.id, *model_arguments(found.model)))
            commands.append(Fact(Column("counterexample_command", "The counterexample"), alone))
        notes: list[str | Prose] = [NOTATION] if claim.place.startswith("Rukhin") else []
        lead = "UNEXPECTED: " if claim.expected else "Finding: "
        notes += [] if self.passed else [prose(lead, self.judgement.surprise)]
        return [*tables, Table("", facts=commands, notes=notes)]

    def _working(self) -> Iterator[Table]:
        finding = self.judgement.finding
        yield from proof_tables(finding.proof)
        if checks := finding.identities:
            title = prose(
                "Symbolic checks, not a whole proof, for ", self.judgement.claim.proved_for
            )
            yield _lines(title, checks, "identities")
        for trial in finding.counterexamples:
            yield _lines(f"Counterexample ({trial.accuracy}): {trial.instance}", trial, "working")
        others = [trial for trial in finding.trials if trial.status is not Status.FAILS]
        if len(finding.trials) == 1 and others and others[0].status is not Status.UNMET:
            yield _lines(f"Computed for {others[0].instance}", others[0], "working")
        elif others:
            columns = [Column("instance", "case"), Column("status", "result")]
            columns += [Column("checks", "checks"), Column("last", "the last of them")]
            rows = [(t.instance, str(t.status), t.checks, t.lines[-1]) for t in others]
            heading = "Some of the cases drawn" if finding.search else "Cases tried"
            yield Table(heading, columns, rows, key="instances")


def proof_tables(record: ProofRecord | None, prefix: str = "") -> list[Table]:
    """The numbered steps, the lemmas that are no claims of the catalogue, and what is trusted."""
    if record is None or not record.written:
        return []
    by_name, found = {proof.name: proof for proof in record.written}, [record.written[0]]
    for proof in found:  # which grows by the lemmas of each
        names = (name for name in proof.lemmas if name in by_name and name not in catalogue())
        found += [
            by_name[name] for name in names if by_name[name] not in found and not proof.routine
        ]
    tables = [_steps("Proof", found[0], f"{prefix}proof")]
    known = dict(found[0].wording.hypotheses)
    for number, lemma in enumerate((x for x in found[1:] if not x.routine), 1):
        tables.append(Table(f"Lemma: {lemma.name}", notes=[_in_a_sentence(lemma.wording, known)]))
        tables.append(_steps("", lemma, f"{prefix}lemma_{number}"))
    columns = [Column("name", "name"), Column("statement", "what it says")]
    if routine := [(x.name, _in_a_sentence(x.wording, {})) for x in found[1:] if x.routine]:
        title = "Routine lemmas, whose proofs were checked too"
        tables.append(Table(title, columns, routine, key=f"{prefix}routine_lemmas"))
    rows = [(name, _fact_statement(name)) for name in record.facts]
    return [*tables, Table("Taken on trust" * bool(rows), columns, rows, key=f"{prefix}facts")]


def _steps(title: str, proof: WrittenProof, key: str) -> Table:
    columns = [Column("step", "step"), Column("depth", "", machine_only=True)]
    columns += [Column("line", "what follows"), Column("reason", "by")]
    rows = [(x.number, x.depth, prose("· " * x.depth, x.says), x.reason) for x in proof.lines]
    return Table(title, columns, rows, key=key)


def _fact_statement(name: str) -> Text:
    if name not in textbook.FACTS:
        return "two rational functions that SymPy reduces to one form agree where both are defined"
    return _in_a_sentence(Wording(textbook.FACTS[name].statement), {})


def _in_a_sentence(wording: Wording, known: Mapping[str, Math]) -> Text:
    """A hypothesis that is `known` already is cited by its name."""
    given = [
        f"({name})" if known.get(name) == shown else prose(f"({name}) ", shown)
        for name, shown in wording.hypotheses
    ]
    start = prose("If ", listed(given), "; then ") if given else ""
    where = prose(". Here ", listed(wording.notation)) if wording.notation else ""
    return prose(start, wording.conclusion, where, ".")


def _stated(judgement: Judgement, title: Text, records: list[Fact], prefix: str) -> list[Table]:
    """The hypotheses of a theorem are too many for a sentence, and get a line each."""
    facts, theorem = _facts(judgement, prefix), judgement.claim.proof
    if not isinstance(theorem, Theorem) or judgement.verdict is not Verdict.PROVED:
        return [Table(title, facts=[*facts, *records])]
    facts = [
        Fact(replace(f.column, machine_only=f.column.key == f"{prefix}hypotheses"), f.cell)
        for f in facts
    ]
    wording = theorem.wording
    rows: list[tuple[Text, Text]] = [(f"({name})", shown) for name, shown in wording.hypotheses]
    rows += [("where", line) for line in wording.notation]
    columns = [Column("name", "name"), Column("formula", "what it says")]
    given = Table("Hypotheses" * bool(rows), columns, rows, key=f"{prefix}given")
    return [Table(title, facts=[*facts, *records]), given]


def _title(claim: Claim) -> Text:
    return prose(claim.id, ": ", claim.summary) if claim.summary else claim.id


def _facts(judgement: Judgement, prefix: str = "") -> list[Fact]:
    claim = judgement.claim
    cells: dict[str, Cell] = {
        "place": claim.place,
        "hypotheses": claim.hypotheses,
        "statement": claim.statement,
        "verdict": str(judgement.verdict),
        "meaning": MEANINGS[judgement.verdict],
        "evidence": judgement.evidence,
        "fault": _FAULTS[claim.fault] if claim.fault and judgement.counterexample else None,
        "note": claim.note,
    }
    return [Fact(Column(prefix + key, key.title()), cell or None) for key, cell in cells.items()]


def _lines(title: Text, trial: Trial, key: str) -> Table:
    columns = [Column("instance", "", machine_only=True), Column("line", "what was computed")]
    return Table(title, columns, [(trial.instance, line) for line in trial.lines], key=key)


def explain(
    claim: str | Claim,
    *,
    model: ModelOrFile | None = None,
    search: bool = False,
    seed: int = 0,
    draws: int | None = None,
    timeout: float = 300,
) -> Explanation:
    """Judge one claim and its correction, and show the working. The options are `verify`'s."""
    first, *others = select([claim])
    if others:
        ids = ", ".join(c.id for c in [first, *others][:4]) + ", ..." * (len(others) > 3)
        raise InputError(f"explain takes one claim; choose from {ids}")
    linked = [first.correction] if first.correction else []
    result = verify(
        first,
        linked,
        model=model,
        search=search,
        seed=seed,
        draws=draws,
        timeout=timeout,
        written=True,
    )
    words = [
        "proofs-check",
        "verify",
        first.id,
        *(model_arguments(result.model) if result.model else ()),
    ]
    words += ["--search", "--seed", str(seed)] * search + ["--draws", str(draws)] * bool(draws)
    listed = isinstance(claim, str) or catalogue().get(first.id) is first
    return Explanation(result, Command(tuple(words)) if listed else None)
