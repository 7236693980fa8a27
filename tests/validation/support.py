"""The NumPy example as a library, and small helpers. Nothing here uses the product's engines."""

import io
import runpy
from pathlib import Path

import numpy as np

from numeric.model.model import Model
from proofs_check.results.validate import validate

ROOT = Path(__file__).parents[2]
OUTPUTS = ROOT / "tests/data/outputs"
EXAMPLES = ROOT / "docs/examples"
A = Model("normal(0,1)", "normal(1,1)", prior="0.3,0.7")
B = Model("normal(-4,1)", "normal(4,1)")

_example = runpy.run_path(str(EXAMPLES / "recursion.py"))
move_for, recursion = _example["move_for"], _example["recursion"]


def doubles(model):
    """The move and the priors of a model that the example covers."""
    laws = model.hypotheses
    move = move_for([h.name for h in laws], [[float(p) for p in h.parameters] for h in laws])
    return move, np.array(model.priors, dtype=float)


def matrix(model, n):
    move, priors = doubles(model)
    return move and recursion(move, priors, n)


def risk_of(model, y):
    return float(np.array(model.priors, dtype=float) @ (y - np.diag(np.diag(y))).sum(axis=1))


def risks(model, ns):
    return [risk_of(model, matrix(model, n)) for n in ns]


def table(values, spec="{!r}", name="risk", ns=None):
    rows = zip(ns or range(1, len(values) + 1), values, strict=True)
    return f"n,{name}\n" + "".join(f"{n},{spec.format(value)}\n" for n, value in rows)


def judged(text, model=A, **options):
    return validate(io.StringIO(text), model, **options)
