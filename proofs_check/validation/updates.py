"""One step of (2.3) from any matrix, in doubles; and the recursion with a wrong step."""

from collections.abc import Callable
from fractions import Fraction
from functools import partial
from typing import TypeAlias

import numpy as np
from flint import arb

from numeric.core.arithmetic.doubles import Array
from numeric.model.model import Model
from proofs_check.validation.mistake import Mistake
from proofs_check.validation.names import entries, entry_names
from proofs_check.validation.subject import Outcomes, Subject, risk_row

# The priors, as a column, and the matrix -> the weights that decide, and the mass that moves.
Update: TypeAlias = Callable[[Array, Array], tuple[Array, Array]]

_LAST_STEP, _MOST_HYPOTHESES = 100, 10
_NO_WEIGHT, _NO_MASS = 1e-300, 1e-250  # a prior must be positive, and what it then wins is dropped


def _right_update(priors: Array, y: Array) -> tuple[Array, Array]:
    return priors * y, y


def step(subject: Subject, model: Model, y: Array, update: Update = _right_update) -> Array:
    """After each decision j comes the Bayes rule whose priors are column j of the weights."""
    weights, mass = update(np.array(model.priors, dtype=float)[:, None], y)
    after = np.zeros((model.size, model.size))
    for j in np.flatnonzero(mass.any(axis=0)):
        # On one observation, the rule keep prefers the first hypothesis.
        order = sorted(range(model.size), key=lambda k: model.ties == "keep" and k != j)
        shares = [Fraction(max(w, _NO_WEIGHT)) for w in weights[order, j]]
        laws, priors = [model.hypotheses[k] for k in order], [w / sum(shares) for w in shares]
        row = subject.solve(Model(*laws, prior=priors, ties=model.ties), [1])[1]
        moves = np.reshape([float(arb(row[x])) for x in entry_names(model.size)], after.shape)
        after[np.ix_(order, order)] += mass[order, j, None] * moves
    return np.where(after < _NO_MASS, 0, after)


def row_of(model: Model, y: Array) -> dict[str, arb]:
    risk = float(np.array(model.priors, dtype=float) @ (y * (1 - np.eye(len(y)))).sum(axis=1))
    return {name: arb(x) for name, x in (risk_row(arb(risk)) | entries(y.tolist())).items()}


def _run(first: Update, later: Update, subject: Subject) -> Outcomes:
    """Where doubles cannot tell it from the right recursion, their own errors are kept out."""
    model = subject.recursive_model
    if not model or model.size > _MOST_HYPOTHESES or subject.tie_rule:
        return {}
    ns, outcomes = {n for n in subject.steps if n <= _LAST_STEP}, {}
    y = right = np.ones((model.size, 1))  # one state, which says nothing
    is_apart = False
    for n in range(1, max(ns, default=0) + 1):
        y = step(subject, model, y, first if n == 1 else later)
        if not is_apart:
            right = step(subject, model, right)
            is_apart = not np.allclose(y, right, rtol=1e-11, atol=0)
            if not is_apart and n > 2:  # as for a symmetric pair: the change makes no difference
                return {}
        if n in ns:
            outcomes[n] = row_of(model, y) if is_apart else subject.right[n]
    return outcomes


def _wrong_update(id: str, what: str, update: Update) -> Mistake:
    text = f"$n = 1$ is right, but the update {what}."
    return Mistake(id, text, partial(_run, _right_update, update), sets_flag=False)


WRONG_UPDATES = (
    _wrong_update("priors-ignored", "leaves out the priors", lambda w, y: (y, y)),
    Mistake(
        "priors-ignored",
        "The priors are left out at $n = 1$, although the update has them.",
        partial(_run, lambda w, y: (y, y), _right_update),
        sets_flag=False,
    ),
    _wrong_update(
        "update", "decides by the priors alone, without the matrix", lambda w, y: (w + 0 * y, y)
    ),
    _wrong_update("update", "uses the transposed matrix in its weights", lambda w, y: (w * y.T, y)),
    _wrong_update("update", "uses the transposed matrix in its sums", lambda w, y: (w * y, y.T)),
    _wrong_update("update", "uses the transposed matrix throughout", lambda w, y: (w * y.T, y.T)),
)
