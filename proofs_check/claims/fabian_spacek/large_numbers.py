"""Lemma 1 and Theorem I: a law of large numbers for losses that depend on the past."""

import operator

import numpy as np

from numeric.experience.problem import EXAMPLE, Problem
from numeric.families.base import Samples
from numeric.model.model import Model
from proofs_check.claims.cases import alphabet
from proofs_check.claims.fabian_spacek.problems import (
    FINITE_PAIRS,
    RUN_SEED,
    SIMULATED,
    SKEWED,
    THREE,
    as_problem,
    near,
    seeded_run,
)
from proofs_check.claims.framework.claim import ClaimFormula, Lines, require
from proofs_check.claims.framework.entries import Entries
from proofs_check.claims.theorems.independence import CONDITIONING, ORTHOGONALITY
from proofs_check.document import formula, marked


def _test_large_numbers(centred: ClaimFormula, model: Model) -> Lines:
    rows, problem = alphabet(model), as_problem(model)
    require(len(rows) * len(rows[0]) <= 60, "it has too many symbols to average over quickly")
    priors, losses = seeded_run(problem)
    # K(pi_n), the expected loss of the decision function in use, by its own plain formula.
    masses, true = np.array(rows, float).T, np.array(model.priors, float)
    right = sum((true * x)[_decisions(problem, priors * x)] for x in masses)
    yield near(
        marked("the mean of $h(pi_n, theta_n) - K(pi_n)$"), centred(losses, 1 - right), 0, 0, 1
    )


def _decisions(problem: Problem, weights: Samples) -> Samples:
    order = np.array(problem.preference)
    best = weights[:, order] >= weights.max(axis=1, keepdims=True) * (1 - 1e-12)
    return np.asarray(order[best.argmax(axis=1)])


CLAIMS = Entries()
CLAIMS.proved(
    CONDITIONING,
    summary="Conditioning on an independent vector fixes it",
    place="Fabian and Špaček, Lemma 1",
    covers=("Lemma 1",),
    limited_to="finitely many values",
    note=marked(
        "The vectors are $tau$ and $sigma$. That the equation holds for every function $f$ is "
        "what makes $g(tau)$ the conditional expectation of $H(tau, sigma)$ given $tau$."
    ),
)
CLAIMS.proved(
    ORTHOGONALITY,
    summary="The centred terms are orthogonal",
    place="Fabian and Špaček, proof of Theorem I",
    limited_to="finitely many values",
    note=marked(
        "For any $i < n$, $tau$ is the vector of $pi_i$, $theta_i$ and $pi_n$, which are thus "
        "functions of it; and $sigma$ is $theta_n$."
    ),
)
CLAIMS.supported(
    "experience-theorem-1",
    summary=marked("Means of $h(pi_n, theta_n)$ follow those of $K(pi_n)$"),
    place="Fabian and Špaček, Theorem I",
    covers=("Theorem I",),
    statement=formula("(1/n) sum [h(pi_i, theta_i) - K(pi_i)] -> 0"),
    hypotheses=marked(
        "$theta_n$ is independent of the past and of $pi_n$, and $h$ has bounded variance."
    ),
    note=marked("This form gives both parts of the theorem: $K$ constant, and $K(pi_n) -> b$."),
    formula=operator.sub,
    test=_test_large_numbers,
    instances=[EXAMPLE, SKEWED, THREE],
    kind=f"the loss of the process on finite models, {SIMULATED}",
    search=FINITE_PAIRS,
    draws=15,
    seed=RUN_SEED,
)
