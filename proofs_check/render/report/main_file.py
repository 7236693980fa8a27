"""The report's main file, which includes its tables and figures, and the PDF made from it."""

import os
import shutil
import subprocess
import tempfile
from collections.abc import Iterator, Mapping
from pathlib import Path

from numeric.core.errors import InputError
from proofs_check.render.latex import PREAMBLE
from proofs_check.render.latex_notation import escape
from proofs_check.render.notation import shell_line
from proofs_check.render.report.exhibits import SECTIONS, Exhibit

SOURCE, PDF, VERDICTS = "report.tex", "report.pdf", "tables/verdicts.tex"

_OPENING = r"""\usepackage[hidelinks]{hyperref}
\setcounter{tocdepth}{1}
\title{A check of Rukhin's recursive Bayes rule\\
and of Fabian and \v{S}pa\v{c}ek's learning from experience}
\author{Made by \texttt{proofs-check}}
\date{}
\begin{document}
\maketitle

\noindent Every verdict and number here was computed when this report was made. A \emph{certified}
value has a rigorous enclosure, and is right to one unit of its last digit; bounds round outward.
The papers were checked as machine-read text, so a \emph{slip} may be the scanner's and not the
author's. Numbers of equations, lemmas and theorems are those of the papers.

\tableofcontents
"""


def refutation_path(id: str) -> str:
    return f"tables/refuted-{id}.tex"


def source(refuted: Mapping[str, str]) -> str:
    """The verdicts, each refuted claim (an id, with its place), and then the exhibits."""
    lines = ["% proofs-check report", PREAMBLE + _OPENING]
    lines += [r"\section{Verdicts}", _include(VERDICTS), r"\section{Refuted statements}"]
    for id, place in refuted.items():
        lines += [rf"\subsection{{{escape(place or id)}}}", _include(refutation_path(id))]
    for section, exhibits in SECTIONS.items():
        lines += [rf"\section{{{section}}}", *(line for e in exhibits for line in _shown(e))]
    return "\n".join([*lines, r"\end{document}", ""])


def _include(path: str) -> str:
    return rf"\input{{{path}}}" + "\n"


def _shown(exhibit: Exhibit) -> Iterator[str]:
    if not exhibit.caption:
        yield _include(exhibit.path)
        return
    yield f"% {shell_line(exhibit.command_line())}"
    yield r"\begin{figure}[H]\centering"  # a float overfills a page of [H] tables
    yield rf"\includegraphics[scale=.85]{{{exhibit.path}}}"
    yield rf"\caption{{{exhibit.caption}}}\label{{fig:{exhibit.name}}}"
    yield "\\end{figure}\n"


def find_pdflatex() -> str:
    if not (program := shutil.which("pdflatex")):
        raise InputError("--pdf needs pdflatex; install TeX Live, or leave --pdf out")
    return program


def build_pdf(files: Mapping[str, bytes]) -> bytes:
    """Compile in a scratch folder, so that LaTeX's own files overwrite nothing."""
    command = [find_pdflatex(), "-interaction=nonstopmode", "-halt-on-error", "-no-shell-escape"]
    environment = {"SOURCE_DATE_EPOCH": "0", **os.environ}  # the same bytes on every run
    with tempfile.TemporaryDirectory() as name:
        for path, data in files.items():
            Path(name, path).parent.mkdir(exist_ok=True)
            Path(name, path).write_bytes(data)
        # Column widths settle in the first run, and the contents' page numbers in the second.
        for draft in (["-draftmode"], ["-draftmode"], []):
            done = subprocess.run(
                [*command, *draft, r"\pdftrailerid{}\input{" + SOURCE + "}"],
                cwd=name,
                env=environment,
                capture_output=True,
                errors="replace",
            )
            if done.returncode:
                errors = (line for line in done.stdout.splitlines() if line.startswith("!"))
                raise InputError(f"pdflatex failed: {next(errors, '! it gave no reason')[2:]}")
        return Path(name, PDF).read_bytes()
