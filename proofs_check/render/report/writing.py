"""`write_report`: judge the claims, and write each file of the report."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from pathlib import Path

from proofs_check.claims.catalogue import catalogue
from proofs_check.claims.framework.claim import Verdict
from proofs_check.document import Column, Command, Fact, Table, prose
from proofs_check.render.figures import draw
from proofs_check.render.files import PathLike
from proofs_check.render.folder import Folder
from proofs_check.render.latex import render_latex
from proofs_check.render.report import main_file
from proofs_check.render.report.erratum import Erratum
from proofs_check.render.report.exhibits import EXHIBITS
from proofs_check.results.explain import Explanation
from proofs_check.results.result import Result
from proofs_check.results.verify import Verification, verify


@dataclass(frozen=True)
class Report(Result):
    """`files` were written. It has `passed` if every verdict is the one expected."""

    directory: Path
    files: tuple[Path, ...]
    verification: Verification

    @property
    def source(self) -> Path:
        return self.directory / main_file.SOURCE

    @property
    def pdf(self) -> Path | None:
        return path if (path := self.directory / main_file.PDF) in self.files else None

    @property
    def passed(self) -> bool:
        return self.verification.passed

    def tables(self) -> list[Table]:
        facts = [
            Fact(Column("source", "document"), str(self.source)),
            Fact(Column("pdf", "PDF"), str(self.pdf) if self.pdf else None),
            Fact(Column("file_count", "files written"), len(self.files)),
            Fact(Column("passed", "every verdict as expected"), self.passed),
        ]
        rows = [(str(path),) for path in self.files]
        notes = [prose(j.surprise, ".") for j in self.verification if not j.passed]
        columns = [Column("file", "file", machine_only=True)]
        return [Table("Report", columns, rows, facts, notes, key="files")]


def write_report(directory: PathLike, *, pdf: bool = False, jobs: int | None = None) -> Report:
    """Judge every claim, and write the report into `directory`; with `pdf`, compile it too.

    A file there is replaced only if an earlier report wrote it and it has not been edited since.
    Otherwise, as on any failure, nothing is written.
    """
    folder = Folder(Path(directory))
    refutable = [id for id, claim in catalogue().items() if claim.expected == Verdict.REFUTED]
    planned = [main_file.VERDICTS, *map(main_file.refutation_path, refutable)]
    planned += [exhibit.path for exhibit in EXHIBITS]
    parts = [main_file.SOURCE, *main_file.PARTS.values()]
    folder.check([*parts, *[main_file.PDF] * pdf, *planned, *map(_data_path, planned)])
    if pdf:
        main_file.find_pdflatex()

    verification = verify(jobs=jobs, written=True)
    erratum = Erratum(verification)
    files = {
        main_file.SOURCE: main_file.source(erratum).encode(),
        main_file.PARTS["overview"]: _latex(erratum.overview()),
        main_file.PARTS["setting"]: _latex(erratum.setting()),
        main_file.PARTS["catalogue"]: _latex(erratum.catalogue()),
        main_file.PARTS["lemmas"]: _latex(erratum.lemmas()),
        **_tables(main_file.VERDICTS, verification, _command("verify")),
    }
    for refuted in (*erratum.errors, *erratum.slips):
        path = main_file.refutation_path(refuted.id)
        files[path] = _latex(erratum.entry(refuted))
        files[_data_path(path)] = _explanation(verification, refuted.id).render("json").encode()
    for exhibit in EXHIBITS:
        result = exhibit.compute()
        if exhibit.caption:
            files[exhibit.path] = draw(result, exhibit.kind).image("pdf")
        else:
            files |= _tables(exhibit.path, result, exhibit.command_line())
    if pdf:
        files[main_file.PDF] = main_file.build_pdf(files)
    folder.write(files)
    return Report(folder.path, tuple(folder.path / name for name in files), verification)


def _command(*words: str) -> Command:
    return Command(("proofs-check", *words, "--format", "latex"))


def _data_path(path: str) -> str:
    return path.replace(".tex", ".json")


def _latex(tables: Iterable[Table], command: Command | None = None) -> bytes:
    return render_latex([*tables] or [Table("")], command=command, in_document=True).encode()


def _tables(path: str, result: Result, command: Command) -> dict[str, bytes]:
    return {
        path: _latex(result.tables(), command),
        _data_path(path): result.render("json").encode(),
    }


def _explanation(verification: Verification, id: str) -> Explanation:
    """What `explain` gives, from the evidence that is already at hand."""
    ids = filter(None, (id, verification[id].claim.correction))
    part = replace(verification, claims=tuple(verification[each] for each in ids))
    return Explanation(part, Command(("proofs-check", "verify", id)))
