"""The manual's examples run, its links lead somewhere, and docstrings show true results."""

import doctest
import importlib
import re
import shlex
import shutil
from pathlib import Path

import pytest

from numeric.core import limits

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
MODULES = [
    ".".join(path.relative_to(ROOT).with_suffix("").parts).removesuffix(".__init__")
    for package in ("numeric", "proofs_check")
    for path in sorted((ROOT / package).rglob("*.py"))
    if ">>>" in path.read_text(encoding="utf-8")
]


def fenced(page, language):
    return re.findall(f"^```{language}\n(.*?)^```", page.read_text(encoding="utf-8"), re.M | re.S)


def commands(page):
    lines = "".join(fenced(page, "sh")).replace("\\\n", " ").splitlines()
    return [line for line in lines if line.startswith("proofs-check ")]


@pytest.fixture
def _among_the_examples(tmp_path, monkeypatch):
    for folder in (tmp_path, tmp_path / "docs" / "examples"):
        shutil.copytree(ROOT / "docs" / "examples", folder, dirs_exist_ok=True)
    monkeypatch.chdir(tmp_path)


@pytest.mark.usefixtures("_among_the_examples")
@pytest.mark.parametrize("page", [p for p in PAGES if commands(p)], ids=lambda p: p.name)
def test_commands(page, cli):
    for line in commands(page):
        expected = re.search(r"# exits (\d)$", line)
        run = cli("", *shlex.split(line, comments=True)[1:])
        assert run.status == (int(expected[1]) if expected else 0), (line, run.err)


@pytest.mark.usefixtures("_among_the_examples")
@pytest.mark.parametrize("page", [p for p in PAGES if fenced(p, "pycon")], ids=lambda p: p.name)
def test_python_sessions(page):
    session = doctest.DocTestParser().get_doctest(
        "\n".join(fenced(page, "pycon")), {}, page.name, str(page), 0
    )
    assert not doctest.DocTestRunner(optionflags=doctest.ELLIPSIS).run(session).failed


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links(page):
    targets = re.findall(r"\]\(([\w./-]+\.\w+|[./\w-]*/[\w./-]*)[#)]", page.read_text("utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []


@pytest.mark.parametrize("name", MODULES)
def test_docstrings(name):
    result = doctest.testmod(importlib.import_module(name), optionflags=doctest.ELLIPSIS)
    assert result.attempted
    assert not result.failed


def test_the_readme_shows_a_real_verdict_table(cli):
    (line,) = (line for line in commands(PAGES[0]) if line.startswith("proofs-check verify"))
    (table,) = fenced(PAGES[0], "text")
    assert table in cli(line.removeprefix("proofs-check")).out


def test_the_stated_limits_are_the_real_ones():
    rows = re.findall(r"\| ([\d,]+) \| `(\w+)`", (ROOT / "docs" / "limits.md").read_text("utf-8"))
    stated = {name: int(value.replace(",", "")) for value, name in rows}
    assert "HYPOTHESES" in stated
    assert stated == {name: getattr(limits, name) for name in stated}
