"""The report's main file, which includes its tables and figures, and the PDF made from it."""

import os
import shutil
import subprocess
import tempfile
from collections.abc import Iterator, Mapping
from pathlib import Path

from numeric.core.errors import InputError
from proofs_check.claims.framework.judgement import NOTATION
from proofs_check.document import prose
from proofs_check.render.latex import PREAMBLE
from proofs_check.render.latex_notation import Latex
from proofs_check.render.notation import shell_line
from proofs_check.render.report.erratum import Erratum
from proofs_check.render.report.exhibits import SECTIONS, Exhibit

SOURCE, PDF, VERDICTS = "report.tex", "report.pdf", "tables/verdicts.tex"
PARTS = {name: f"tables/{name}.tex" for name in ("overview", "setting", "catalogue", "lemmas")}

_OPENING = r"""\usepackage[hidelinks]{hyperref}
\setcounter{tocdepth}{1}
\begin{document}
\begin{center}\Large Corrections to Rukhin's paper on the recursive Bayes rule\\
and to Fabian and \v{S}pa\v{c}ek's on learning from experience\end{center}

\noindent We checked the statements of \cite{rukhin} and \cite{fabian}. Those in the tables below
are false in the text checked: theorems come first, then lemmas, formulas and remarks. Places are
in \cite{rukhin} unless we say otherwise.
"""
_METHOD = r"""\clearpage\tableofcontents
\section{How the papers were checked}
Every verdict and number here was computed by \texttt{proofs-check} when this report was made.
The papers were checked as machine-read text, so a \emph{slip} may be the scanner's and not the
author's. A counterexample is in \emph{exact} fractions, or in \emph{certified} numbers, which have
rigorous enclosures \cite{arb} and are right to one unit of the last digit. In a proof, a program
has checked each step, with the solver Z3 \cite{z3}; the lemmas that the steps cite, and the
textbook facts that they take on trust, are in Appendix~\ref{lemmas}.
"""
_STANDING = """
A statement that assumes any of the following cites it by name, and defines its further symbols.
"""
_REFERENCES = r"""\begin{thebibliography}{9}
\bibitem{rukhin} A. L. Rukhin, Recursive testing of multiple hypotheses: consistency and efficiency
of the Bayes rule, \emph{Annals of Statistics} 22 (1994), 616--633.
\bibitem{fabian} V. Fabian and A. \v{S}pa\v{c}ek, Experience in statistical decision problems,
\emph{Czechoslovak Mathematical Journal} 6 (1956), 190--194.
\bibitem{arb} F. Johansson, Arb: efficient arbitrary-precision midpoint-radius interval arithmetic,
\emph{IEEE Transactions on Computers} 66 (2017), 1281--1292.
\bibitem{z3} L. de Moura and N. Bj\o{}rner, Z3: an efficient SMT solver, \emph{Lecture Notes in
Computer Science} 4963 (2008), 337--340.
\end{thebibliography}
"""


def refutation_path(id: str) -> str:
    return f"tables/refuted-{id}.tex"


def source(erratum: Erratum) -> str:
    """The overview, the errors and the slips; and as appendices the catalogue and the exhibits."""
    latex = Latex()
    lines = ["% proofs-check report", PREAMBLE + _OPENING, _include(PARTS["overview"]), _METHOD]
    lines += [r"\section{Standing hypotheses}", latex.cell(NOTATION), _STANDING]
    lines += [_include(PARTS["setting"])]
    for name, refuted in (("Errors", erratum.errors), ("Slips", erratum.slips)):
        lines += [rf"\section{{{name}}}"]
        for number, judgement in enumerate(refuted, 1):
            claim = judgement.claim
            heading = latex.cell(prose(f"{name[0]}{number}. {claim.place}: ", claim.summary))
            lines += [rf"\subsection*{{\boldmath {heading}}}", _include(refutation_path(claim.id))]
    lines += [
        _REFERENCES,
        r"\appendix\section{The catalogue}",
        *map(_include, (VERDICTS, PARTS["catalogue"])),
    ]
    lines += [r"\section{What the proofs rest on}\label{lemmas}", _include(PARTS["lemmas"])]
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
    yield rf"\includegraphics{{{exhibit.path}}}"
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
        # Column widths and citations settle in the first run, and page numbers in the second.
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
