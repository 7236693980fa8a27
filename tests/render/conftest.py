import json
import re
import shlex
import subprocess
from dataclasses import dataclass
from pathlib import Path

import pytest

from proofs_check.results.result import Result

RESULTS = Path(__file__).parents[1] / "data" / "outputs" / "bad-index-shift.csv"
OBSERVATIONS = Path(__file__).parents[2] / "docs" / "examples" / "observations.csv"
NORMAL = "'normal(-1,1)' 'normal(1,1)'"
# A quick use of every command but `report`.
EXAMPLES = {
    "verify": "eq-3.7 eq-3.4 --jobs 1",
    "explain": "eq-3.7",
    "derive": "--psi 'y - y^2' --y1 1/4",
    "iterate": "'normal(0,1)' 'normal(1,1)' 'normal(3,1)' --n 1,2",
    "rule": "'normal(0,1)' 'normal(1,2)' --n 1..3",
    "decide": f"{shlex.quote(str(OBSERVATIONS))} {NORMAL}",
    "optimal": f"{NORMAL} --prior 0.3,0.7 --n 1..3",
    "envelopes": f"{NORMAL} --n 1..3",
    "rates": "--psi 'y - y^2' --y1 1/4 --n 10,1e1000",
    "bounds": "'laplace(0,1)' 'laplace(1,1)' --n 1..3",
    "efficiency": f"{NORMAL} --n 1,10,1e4",
    "simulate": f"{NORMAL} --n 1,2,5 --samples 1000",
    "experience": "--n 1,10,100",
    "compare": "'normal(-1,1) normal(1,1)' 'psi y/2; y1 1/4' --n 1..3 --label Špaček --label half",
    "vectors": "--family laplace --difficulty easy --quantity psi",
    "validate": f"{shlex.quote(str(RESULTS))} 'normal(0,1)' 'normal(1,1)' --prior 0.3,0.7",
}


@pytest.fixture(scope="session")
def examples():
    return {name: f"{name} {arguments}" for name, arguments in EXAMPLES.items()}


@pytest.fixture(params=EXAMPLES)
def example(request, examples):
    """A command line; the test runs once for each command."""
    return examples[request.param]


@pytest.fixture
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@dataclass
class Shown(Result):
    given: tuple

    def tables(self):
        return list(self.given)


@pytest.fixture
def shown():
    """A result that consists of the tables given."""
    return lambda *tables: Shown(tables)


@dataclass
class Pdf:
    log: str
    text: str

    @property
    def flaws(self):
        """What pdflatex says sticks out of the page, is lost, or clashes."""
        pattern = r"^(?:Overfull|Missing character|.*Float too large|.*multiply defined).*"
        return re.findall(pattern, self.log, re.MULTILINE)

    def holds(self, number):
        """Whether a number, as JSON writes it, is in the text."""
        if re.fullmatch("10{7,}", number):
            number = f"10{len(number) - 1}"  # a power of ten
        return number.replace("e", "×10").replace("-", "−") in "".join(self.text.split())

    def lacks(self, document):
        """The numbers in this JSON that are not in the text, and how many were looked for."""
        numbers = list(numbers_in(json.loads(document)))
        return [number for number in numbers if not self.holds(number)], len(numbers)


# What JSON alone holds.
UNSHOWN = {
    "counts",
    "coefficients",
    "principal_minors",
    "versions",
    "instances",
    "confidence",
    "rtol",
    "seed",
}


def numbers_in(data):
    """Numbers that are values, and the decimals and fractions in sentences."""
    if isinstance(data, dict):
        # Where there is a remainder, it is shown in place of its ratio.
        unshown = UNSHOWN | {
            key.replace("remainder", "ratio") for key in data if "remainder" in key
        }
        data = [value for key, value in data.items() if key not in unshown]
    if isinstance(data, list):
        for item in data:
            yield from numbers_in(item)
    elif isinstance(data, str):
        yield from re.findall(r"^-?[\d./]+(?:e-?\d+)?$|(?<=[=<>] )-?\d+(?:\.\d{4,}|/\d\d+)\b", data)


@pytest.fixture(scope="session")
def read_pdf(program):
    def read(path):
        text = subprocess.check_output([program("pdftotext"), "-raw", path, "-"], encoding="utf-8")
        return Pdf(path.with_suffix(".log").read_text(errors="replace"), text)

    return read


@pytest.fixture
def pdflatex(program, read_pdf, tmp_path):
    """Compiles a document, or a fragment with the packages that it names."""

    def build(source, kind="{article}", preamble=""):
        if r"\documentclass" not in source:
            packages = re.search(r"^% (\\usepackage.*)", source, re.MULTILINE)[1]
            start = rf"\documentclass{kind}{packages}\usepackage{{lmodern}}{preamble}"
            source = f"{start}\\begin{{document}}\n{source}\\end{{document}}\n"
        (tmp_path / "paper.tex").write_text(source, encoding="utf-8")
        command = [program("pdflatex"), "-interaction=nonstopmode", "-halt-on-error", "paper"]
        done = subprocess.run(command, cwd=tmp_path, capture_output=True, errors="replace")
        assert done.returncode == 0, done.stdout[-1500:]
        return read_pdf(tmp_path / "paper.pdf")

    return build
