import re
import subprocess
from dataclasses import dataclass

import pytest

from proofs_check.report.result import Result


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


@pytest.fixture(scope="session")
def read_pdf(program):
    def read(path):
        text = subprocess.check_output([program("pdftotext"), "-raw", path, "-"], encoding="utf-8")
        return Pdf(path.with_suffix(".log").read_text(errors="replace"), text)

    return read


@pytest.fixture
def pdflatex(program, read_pdf, tmp_path):
    """Compiles a document, or a fragment in a plain article with the packages that it names."""

    def build(source, size="10pt"):
        if r"\documentclass" not in source:
            packages = re.search(r"^% (\\usepackage.*)", source, re.MULTILINE)[1]
            start = rf"\documentclass[{size}]{{article}}{packages}\usepackage{{lmodern}}"
            source = f"{start}\\begin{{document}}\n{source}\\end{{document}}\n"
        (tmp_path / "paper.tex").write_text(source, encoding="utf-8")
        command = [program("pdflatex"), "-interaction=nonstopmode", "-halt-on-error", "paper"]
        done = subprocess.run(command, cwd=tmp_path, capture_output=True, errors="replace")
        assert done.returncode == 0, done.stdout[-1500:]
        return read_pdf(tmp_path / "paper.pdf")

    return build
