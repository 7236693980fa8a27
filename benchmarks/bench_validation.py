"""Validating a result file, against computing its rows."""

import io
import sys
import tempfile
from pathlib import Path

from benchmarks.harness import CLI, Measurement, run, seconds, time_ratio
from numeric.model.model import Model
from proofs_check.document import model_arguments
from proofs_check.results.iterate import iterate
from proofs_check.results.validate import validate
from proofs_check.results.vectors import vectors

ROWS = 100_000
SYMMETRIC = Model("normal(-0.7,1.3)", "normal(0.7,1.3)")
GENERAL = Model("logistic(0,1)", "logistic(4,2)", prior="0.35,0.65")
EXAMPLE = Path(__file__).parents[1] / "docs/examples/recursion.py"
COMPUTING = "x the time of computing the rows"


def _risks(model, rows):
    found = iterate(model, range(1, rows + 1), digits=17).rows
    return "n,risk\n" + "".join(f"{row.n},{float(row.risk):.15g}\n" for row in found)


def _validating(text, model, passes=True):
    def work():
        assert validate(io.StringIO(text), model).passed == passes

    return seconds(work, 2)


def _computing(model, rows):
    return seconds(lambda: iterate(model, range(1, rows + 1)), 2)


def measurements():
    text = _risks(SYMMETRIC, ROWS)
    lines = text.splitlines(keepends=True)
    whole, computing = _validating(text, SYMMETRIC), _computing(SYMMETRIC, ROWS)
    yield Measurement("100,000 risks, API", whole / computing, COMPUTING, at_most=2)
    tenth = "".join(lines[: ROWS // 10 + 1])
    growth = time_ratio(*(lambda t=t: validate(io.StringIO(t), SYMMETRIC) for t in (text, tenth)))
    yield Measurement("100,000 risks, API", growth, "x the time for 10,000", at_most=13)
    spoilt = _validating("".join([*lines[:17], "17,0.5\n", *lines[18:]]), SYMMETRIC, passes=False)
    yield Measurement("100,000 risks, one wrong, with the diagnosis", spoilt / computing, COMPUTING)

    general = iterate(GENERAL, "1..1000").render("csv")
    ratio = _validating(general, GENERAL) / _computing(GENERAL, 1000)
    yield Measurement("1,000 matrices of an unsymmetric model, API", ratio, COMPUTING, at_most=2)

    with tempfile.TemporaryDirectory() as folder:
        path, model = f"{folder}/rows.csv", model_arguments(SYMMETRIC)
        writing = seconds(lambda: run(*CLI, "iterate", *model, "--n", f"1..{ROWS}", "-o", path), 1)
        reading = seconds(lambda: run(*CLI, "validate", path, *model), 1)
    yield Measurement("100,000 rows of 6 values, command", reading / writing, COMPUTING, at_most=2)

    importing = seconds(lambda: run(sys.executable, "-c", "import sympy"))
    unit = "x the time of importing SymPy"
    yield Measurement("all the vectors, API", seconds(vectors, 1) / importing, unit)
    scoring = seconds(lambda: run(*CLI, "validate", "--run", f"{sys.executable} {EXAMPLE}"), 1)
    yield Measurement("the scorecard of the NumPy example, command", scoring / importing, unit)
