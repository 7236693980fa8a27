"""`report DIR`: the document, and the care that it takes of the folder."""

import json
import os
import re
import subprocess
from pathlib import Path

import pytest

from numeric.core.errors import InputError
from proofs_check.render.folder import RECORD, Folder
from proofs_check.render.report import main_file
from proofs_check.render.report.exhibits import EXHIBITS

pytestmark = pytest.mark.usefixtures("in_an_empty_folder")

FILES = {"a.tex": b"one", "tables/b.tex": b"two"}
LATER = {"a.tex": b"three", "tables/b.tex": b"four", "figures/c.pdf": b"five"}


def contents(folder="out"):
    return {str(p): p.is_file() and p.read_bytes() for p in Path(folder).rglob("*")}


def test_the_report(cli, program, read_pdf):
    pdflatex = program("pdflatex")
    Path("out").mkdir()
    Path("out/notes.txt").write_text("mine")
    run = cli("report out --pdf --format json")
    assert (run.status, run.json["passed"]) == (0, True)
    written = {row["file"] for row in run.json["files"]}
    found = {name for name, data in contents().items() if data}
    assert found == written | {"out/notes.txt", f"out/{RECORD}"}

    # Compile it as its reader would, for the log; the text is that of the PDF that was written.
    Path("log").mkdir()
    command = [pdflatex, "-halt-on-error", "-draftmode", "-output-directory=../log", "report"]
    subprocess.run(command, cwd="out", check=True, capture_output=True, stdin=subprocess.DEVNULL)
    Path("log/report.pdf").write_bytes(Path("out/report.pdf").read_bytes())
    pdf = read_pdf(Path("log/report.pdf"))
    assert pdf.flaws == []

    claims = json.loads(Path("out/tables/verdicts.json").read_text())["claims"]
    assert all(re.search(rf"{re.escape(c['id'])}\s+{c['verdict']}", pdf.text) for c in claims)
    refuted = [claim for claim in claims if claim["verdict"] == "refuted"]
    assert pdf.text.count("What holds instead:") == len(refuted) > 20
    first_page = " ".join(pdf.text.split("\f")[0].split())
    labels = re.findall(r"\b[ES]\d+\b", first_page)
    slips = sum(claim["fault"] == "slip" for claim in refuted)
    assert [label[0] for label in labels] == ["E"] * (len(refuted) - slips) + ["S"] * slips
    assert first_page.index("What stands") < first_page.index("E1 Theorem")
    assert all(re.search(rf"[\n\f]{label}\. ", pdf.text) for label in labels)
    assert "[?]" not in pdf.text
    assert len(re.findall(r"^Figure \d+:", pdf.text, re.M)) == sum(
        bool(e.caption) for e in EXHIBITS
    )
    data = {path: path.read_text() for path in Path("out/tables").glob("*.json")}
    for path in Path("out/tables").glob("refuted-*.json"):  # only the smallest is worked through
        found = json.loads(data[path])
        lines = [row for row in found["working"] if row["instance"] == found["counterexample"]]
        data[path] = json.dumps(lines)
    checked = list(map(pdf.lacks, data.values()))
    assert [number for missing, _ in checked for number in missing] == []
    assert sum(count for _, count in checked) > 300

    Path("out/tables/verdicts.tex").write_text("improved")
    before = contents()
    cli("report out").refused("verdicts.tex", "edited")
    assert contents() == before


@pytest.mark.parametrize(
    "name", ["report.tex", "tables/verdicts.json", "figures/cobweb.pdf", RECORD]
)
def test_a_file_of_the_users_is_never_overwritten(cli, name):
    Path("out", name).parent.mkdir(parents=True)
    Path("out", name).write_text("mine")
    before = contents()
    cli("report out").refused(name)
    assert contents() == before


def test_a_file_in_place_of_a_folder_is_refused(cli):
    Path("out").mkdir()
    Path("out/tables").write_text("mine")
    cli("report out").refused("tables")
    cli("report out/tables").refused("tables")
    assert contents() == {"out/tables": b"mine"}


def test_a_missing_pdflatex_is_found_out_first(cli, monkeypatch):
    monkeypatch.setenv("PATH", "")
    cli("report out --pdf").refused("needs pdflatex")
    assert os.listdir() == []


def test_a_failure_of_pdflatex_is_named(program):
    program("pdflatex")
    with pytest.raises(InputError, match="Undefined control sequence"):
        main_file.build_pdf({"report.tex": rb"\nonsense"})


def test_its_own_files_are_replaced():
    Folder(Path("out")).write(FILES)
    Folder(Path("out")).write(LATER)
    assert {name: Path("out", name).read_bytes() for name in LATER} == LATER


def test_an_edited_file_stops_every_file_from_being_written():
    Folder(Path("out")).write(FILES)
    Path("out/tables/b.tex").write_text("two, improved")
    before = contents()
    with pytest.raises(InputError, match="edited"):
        Folder(Path("out")).write(LATER)
    assert contents() == before


def test_a_link_is_not_written_through():
    Folder(Path("out")).write(FILES)
    Path("out/a.tex").rename("kept.tex")
    Path("out/a.tex").symlink_to("../kept.tex")
    with pytest.raises(InputError, match="not written by"):
        Folder(Path("out")).write(LATER)
    assert Path("kept.tex").read_bytes() == b"one"


@pytest.mark.parametrize("earlier", [FILES, None])
def test_a_full_disk_leaves_the_folder_as_it_was(monkeypatch, earlier):
    if earlier:
        Folder(Path("new/out")).write(earlier)
    before, opened = contents("."), Path.open

    def fill_up(path, mode="r", *arguments, **options):
        if "x" in mode and path.parent.name == "figures":
            raise OSError(28, "No space left on device")
        return opened(path, mode, *arguments, **options)

    monkeypatch.setattr(Path, "open", fill_up)
    with pytest.raises(InputError, match="No space"):
        Folder(Path("new/out")).write(LATER)
    assert contents(".") == before


def test_an_interrupted_run_can_be_repeated(monkeypatch):
    Folder(Path("out")).write(FILES)
    replace = os.replace

    def interrupt(source, target):
        if Path(target).name == "b.tex":
            raise KeyboardInterrupt
        replace(source, target)

    with monkeypatch.context() as patch:
        patch.setattr(os, "replace", interrupt)
        with pytest.raises(KeyboardInterrupt):
            Folder(Path("out")).write(LATER)
    assert Path("out/a.tex").read_bytes() == b"three"
    Folder(Path("out")).write(FILES)
    assert Path("out/a.tex").read_bytes() == b"one"
