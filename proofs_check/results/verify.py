"""Running claims, and the table of their verdicts."""

import platform
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import partial
from importlib.metadata import version
from os import PathLike
from pathlib import Path
from typing import Literal, TypeAlias
from urllib.parse import quote

from numeric.core import limits
from numeric.core.errors import InputError, option
from numeric.model.model import Model
from numeric.model_file import read_model
from numeric.scalar.maps import Psi
from proofs_check.claims import workers
from proofs_check.claims.catalogue import catalogue, sections, select
from proofs_check.claims.framework.claim import Claim, Verdict
from proofs_check.claims.framework.judge import judge
from proofs_check.claims.framework.judgement import MEANINGS, NOTATION, Judgement, counted
from proofs_check.document import (
    Cell,
    Column,
    Command,
    Fact,
    Prose,
    Table,
    Text,
    model_arguments,
    prose,
    record,
)
from proofs_check.document.cells import listed
from proofs_check.results.junit import render_junit
from proofs_check.results.result import Format, Result

ModelOrFile: TypeAlias = Model | Psi | str | PathLike[str]

_FEW = 5  # claims: their evidence is shown in full
_PACKAGES = (
    "proofs-check",
    "sympy",
    "mpmath",
    "python-flint",
    "numpy",
    "scipy",
    "hypothesis",
    "z3-solver",
)


@dataclass(frozen=True)
class Verification(Result):
    """`result["eq-3.7"]` is one of `claims`. `versions` are of Python and the libraries."""

    claims: tuple[Judgement, ...]
    not_applicable: tuple[Judgement, ...]
    model: Model | Psi | None
    search: bool
    seed: int
    versions: dict[str, str]

    @property
    def passed(self) -> bool:
        return bool(self.claims) and all(judgement.passed for judgement in self.claims)

    @property
    def counts(self) -> dict[Verdict, int]:
        counts = Counter(judgement.verdict for judgement in self.claims)
        return {verdict: counts[verdict] for verdict in Verdict}

    def __getitem__(self, id: str) -> Judgement:
        return {judgement.id: judgement for judgement in self.claims + self.not_applicable}[id]

    def __iter__(self) -> Iterator[Judgement]:
        return iter(self.claims)

    def render(
        self,
        format: Format | Literal["junit"] = "text",
        *,
        standalone: bool = False,
        command: Command | None = None,
    ) -> str:
        """The result in one of the five formats, or as JUnit XML."""
        if format == "junit":
            properties = {**self.versions, "seed": str(self.seed), "search": str(self.search)}
            properties |= {"model": str(self.model)} if self.model else {}
            return render_junit(self.claims, self.not_applicable, properties)
        return super().render(format, standalone=standalone, command=command)

    def certificates(self) -> dict[str, str]:
        """Each solver step of each proof as an SMT-LIB script, by its path `ID/NNN.smt2`."""
        return {
            f"{quote(j.id, safe='').replace('..', '%2E%2E')}/{number:03}.smt2": script
            for j in self.claims
            for number, script in enumerate(j.finding.proof.scripts if j.finding.proof else (), 1)
        }

    def tables(self) -> list[Table]:
        tables = [self._verdicts()]
        if self.model is not None:
            columns = [Column("id", "claim"), Column("reason", "why not")]
            rows = [(judgement.id, judgement.inapplicable) for judgement in self.not_applicable]
            title = "Claims that do not apply to this model" if rows else ""
            tables.append(Table(title, columns, rows, key="not_applicable"))
        columns = [
            Column("verdict", "verdict"),
            Column("count", "claims"),
            Column("meaning", "meaning"),
        ]
        legend = [
            (str(verdict), count, MEANINGS[verdict]) for verdict, count in self.counts.items()
        ]
        return [*tables, Table("", columns, legend, notes=list(self._notes()), key="counts")]

    def _verdicts(self) -> Table:
        rows = [self._row(judgement) for judgement in self.claims]
        headers = {"id": "claim", "verdict": "verdict", "reading": "what it says"}
        columns = [
            Column(key, headers.get(key, key), machine_only=key not in headers)
            for key in (rows[0] if rows else headers)
        ]
        facts = [Fact(Column("model", "Model"), str(self.model) if self.model else None)]
        records: dict[str, Cell] = {"passed": self.passed, "search": self.search}
        facts += [record(key, x) for key, x in records.items()]
        cells = [tuple(row.values()) for row in rows]
        titles = [sections().get(judgement.id, "Your own claims") for judgement in self.claims]
        grouped = titles if len(titles) > _FEW and len(set(titles)) > 1 else ()
        facts += self.records()
        return Table("Verdicts", columns, cells, facts, key="claims", sections=grouped)

    def records(self) -> list[Fact]:
        """What it takes to repeat the run, for the machine formats."""
        records: dict[str, Cell] = {"seed": self.seed, "versions": tuple(self.versions.items())}
        return [record(key, x) for key, x in records.items()]

    def _row(self, judgement: Judgement) -> dict[str, Cell]:
        claim, search, found = judgement.claim, judgement.finding.search, judgement.counterexample
        remarks, proof = listed(list(self._remarks(judgement))), judgement.finding.proof
        proved = judgement.verdict is Verdict.PROVED
        return {
            "id": claim.id,
            "verdict": str(judgement.verdict),
            "expected": judgement.expected and str(judgement.expected),
            "passed": judgement.passed,
            "reading": prose(claim.summary, " " * bool(claim.summary), "[", remarks, "]")
            if remarks.parts
            else claim.summary,
            "summary": claim.summary,
            "place": claim.place,
            "fault": claim.fault,
            "correction": claim.correction,
            "evidence": judgement.evidence,
            "proved_for": (claim.limited_to or "the whole statement") if proved else None,
            "facts": proof.facts if proof and proved else (),
            "instances": judgement.finding.held,
            "counterexample": found.instance if found else None,
            "draws": search.draws if search else None,
            "met_hypotheses": search.met if search else None,
            "seed": search.seed if search else claim.seed,
        }

    def _remarks(self, judgement: Judgement) -> Iterator[Text]:
        claim, finding, found = judgement.claim, judgement.finding, judgement.counterexample
        if search := finding.search:
            yield f"{search.met} of {search.draws} draws met the hypotheses"
        elif judgement.verdict is Verdict.SUPPORTED and not self.model:
            if finding.identities:
                yield counted(finding.identities.checks, "symbolic check")
            if finding.held:
                yield counted(finding.held, "case")
        elif judgement.verdict is Verdict.SUPPORTED and claim.expected == Verdict.REFUTED:
            yield "no failure seen here; false in general"
        if judgement.verdict is Verdict.PROVED and claim.limited_to:
            yield prose("for ", claim.limited_to)
        if self.search and finding.trials and not search:
            yield "not searched"
        if finding.counterexamples and claim.fault == "slip":
            yield "a slip"
        if not judgement.passed:
            yield "UNEXPECTED" if claim.expected else "a finding" if found else "not settled"

    def _notes(self) -> Iterator[str | Prose]:
        refuted = [judgement for judgement in self.claims if judgement.counterexample]
        if self.search or len(self.claims) <= _FEW:
            yield from (prose(j.id, ": ", j.evidence, ".") for j in refuted if j.passed)
        yield from (prose(j.surprise, ".") for j in self.claims if not j.passed)
        if corrected := next((j for j in refuted if j.claim.correction), None):
            words = ("proofs-check", "explain", corrected.id)
            yield prose(
                "Claims ending in -corrected state what holds instead. A slip is a misprint in "
                "the text checked, perhaps the scanner's. For the working, run, say, ",
                Command((*words, *(model_arguments(self.model) if self.model else ()))),
            )
        if any(j.finding.search and j.expected is Verdict.REFUTED for j in self if not j.passed):
            yield "A search can miss a rare counterexample: raise --draws, or change --seed."
        if sum(j.claim.place.startswith("Rukhin") for j in self.claims) > _FEW:
            yield NOTATION
        yield f"Seed {self.seed}; {', '.join(map(' '.join, self.versions.items()))}."
        failed = sum(not judgement.passed for judgement in self.claims)
        total = counted(len(self.claims), "claim")
        tally = ", ".join(f"{count} {verdict}" for verdict, count in self.counts.items() if count)
        if self.claims and not any(judgement.claim.expected for judgement in self.claims):
            yield f"{total} checked: {tally}."
        elif self.passed:
            yield f"{total} checked: every verdict is as expected."
        elif not self.claims:
            yield "FAILED: no claim applies."
        else:
            yield f"FAILED: {total} checked, {failed} not as expected."


def verify(
    *claims: str | Claim | Iterable[str | Claim],
    model: ModelOrFile | None = None,
    search: bool = False,
    seed: int = 0,
    draws: int | None = None,
    jobs: int | None = None,
    timeout: float = 300,
    written: bool = False,
) -> Verification:
    """Judge the claims given or named by id; by default, every claim of both papers.

    With `model`, each is tested on that model alone. With `search`, Hypothesis makes up to `draws`
    instances from `seed` in place of the listed ones. The claims run in `jobs` processes, and one
    that crashes or takes more than `timeout` seconds is undecided. If `written`, the proofs are
    also set out for a reader, as `explain` shows them.

    >>> print(verify("lemma-A.2-lower")["lemma-A.2-lower"].verdict)
    refuted
    """
    if search and model is not None:
        raise InputError(
            f"a search draws its own models; give {option('search')} or a model, not both"
        )
    if draws is not None and not search:
        raise InputError(f"{option('draws')} goes with {option('search')}")
    _require_whole("seed", seed, 0, 2**64)
    _require_whole("draws", draws, 1, limits.DRAWS)
    _require_whole("jobs", jobs, 1, limits.JOBS)
    if not 0 < timeout <= limits.TIMEOUT_SECONDS:
        raise InputError(f"timeout must be above 0 and at most {limits.TIMEOUT_SECONDS:,} seconds")
    if not isinstance(model, Model | Psi | None):
        model = read_model(Path(model))
    groups = (g if isinstance(g, Iterable) and not isinstance(g, str) else [g] for g in claims)
    wanted = [item for group in groups for item in group]
    chosen = select(wanted) if claims else list(catalogue().values())
    named = {found[0].id for item in wanted if len(found := select([item])) == 1}
    run = partial(judge, model=model, search=search, seed=seed, draws=draws, written=written)
    tasks = [partial(run, claim) for claim in chosen]
    findings = workers.run_all(tasks, jobs or workers.default_jobs(), timeout)
    judged = [Judgement(c, f, model) for c, f in zip(chosen, findings, strict=True)]
    skipped = tuple(judgement for judgement in judged if judgement.inapplicable)
    # A claim that was asked for by name and does not apply is undecided, not merely left out.
    kept = tuple(j for j in judged if j.id in named or not j.inapplicable)
    versions = {"python": platform.python_version(), **{name: version(name) for name in _PACKAGES}}
    return Verification(kept, skipped, model, search, seed, versions)


def _require_whole(name: str, value: int | None, least: int, most: int) -> None:
    if value is not None and not (isinstance(value, int) and least <= value <= most):
        raise InputError(f"{name} must be a whole number from {least} to {most:,}")
