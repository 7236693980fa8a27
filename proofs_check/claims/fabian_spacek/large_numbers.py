"""Lemma 1 and Theorem I: a law of large numbers for losses that depend on the past."""

import math
import operator
from itertools import product
from typing import Any

import numpy as np
import sympy

from numeric.bounds.formulas import dot
from numeric.experience.problem import EXAMPLE, Problem
from numeric.families.base import Samples
from numeric.model.model import Model
from proofs_check.claims.fabian_spacek.problems import (
    FINITE_PAIRS,
    RUN_SEED,
    SIMULATED,
    SKEWED,
    THREE,
    alphabet,
    as_problem,
    near,
    seeded_run,
)
from proofs_check.claims.framework.claim import Claim, Formula, Lines, check, require
from proofs_check.document import Math, marked
from proofs_check.symbolic.algebra import vanishes


def _simplex(name: str, size: int) -> list[Any]:
    free = list(sympy.symbols(f"{name}:{size - 1}"))
    return [*free, 1 - sum(free)]


def _prove_lemma(g: Formula) -> Lines:
    for first, second in product((2, 3, 4), repeat=2):
        p, q = _simplex("p", first), _simplex("q", second)
        table = sympy.symarray("H", (first, second))
        # The definition: g integrates as H does over every event that tau_1 determines.
        joint = [[a * b for b in q] for a in p]
        gaps = (dot(m, row) - sum(m) * g(row, q) for m, row in zip(joint, table, strict=True))
        yield check(
            all(map(vanishes, gaps)),
            marked("{} by {} values: $g$ and $H$ integrate alike", f"{first}", f"{second}"),
        )


def _prove_orthogonal(centred: Formula) -> Lines:
    for size, length in [(2, 3), (3, 2)]:
        q, paths = _simplex("q", size), list(product(range(size), repeat=length))

        def zeta(path: tuple[int, ...], n: int, size: int = size, q: Any = q) -> Any:
            # pi_n may be any function of the past, so each past has a table h of its own.
            h = sympy.symbols(f"h{''.join(map(str, path[:n]))}_:{size}")
            return centred(h[path[n]], dot(q, h))

        for later in range(length):
            for earlier in range(later):
                terms = (
                    math.prod(q[x] for x in p) * zeta(p, earlier) * zeta(p, later) for p in paths
                )
                line = f"{size} values: E zeta_{earlier + 1} zeta_{later + 1} = 0"
                yield check(vanishes(sum(terms)), line)


def _test_large_numbers(centred: Formula, model: Model) -> Lines:
    rows, problem = alphabet(model), as_problem(model)
    require(len(rows) * len(rows[0]) <= 60, "it has too many symbols to average over quickly")
    priors, losses = seeded_run(problem)
    # K(pi_n), the expected loss of the decision function in use, by its own plain formula.
    masses, true = np.array(rows, float).T, np.array(model.priors, float)
    right = sum((true * x)[_decisions(problem, priors * x)] for x in masses)
    yield near("the mean of h(pi_n, theta_n) - K(pi_n)", centred(losses, 1 - right), 0, 0, 1)


def _decisions(problem: Problem, weights: Samples) -> Samples:
    order = np.array(problem.preference)
    best = weights[:, order] >= weights.max(axis=1, keepdims=True) * (1 - 1e-12)
    return np.asarray(order[best.argmax(axis=1)])


CLAIMS = [
    Claim(
        id="experience-lemma-1",
        summary="Conditioning on an independent vector fixes it",
        place="Fabian and Špaček, Lemma 1",
        covers=("Lemma 1",),
        statement=Math(
            "E(H(tau_1, tau_2) | tau_1 = y) = E H(y, tau_2)",
            r"E(H(\tau_1, \tau_2) \mid \tau_1 = y) = E\, H(y, \tau_2)",
        ),
        hypotheses="Independent random vectors.",
        expected="supported",
        formula=dot,
        proof=_prove_lemma,
        proved_for="vectors with 2, 3 or 4 values, general probabilities and a general H",
        limited_to="up to 4 values",
    ),
    Claim(
        id="experience-orthogonality",
        summary="The centred terms are orthogonal",
        place="Fabian and Špaček, proof of Theorem I",
        statement=Math(
            "E zeta_i zeta_n = 0 for i < n, where zeta_n = h(pi_n, theta_n) - K(pi_n)",
            r"E\, \zeta_i \zeta_n = 0,\quad i < n,\quad \zeta_n = h(\pi_n, \vartheta_n) - K(\pi_n)",
        ),
        hypotheses=marked("Independent $theta_n$, and $pi_n$ a function of the earlier ones."),
        expected="supported",
        formula=operator.sub,
        proof=_prove_orthogonal,
        proved_for="n <= 3 on 2 values and n = 2 on 3, with general probabilities, h and pi_n",
        limited_to="n <= 3, up to 3 values",
    ),
    Claim(
        id="experience-theorem-1",
        summary=marked("Means of $h(pi_n$, $theta_n$) follow those of $K(pi_n)$"),
        place="Fabian and Špaček, Theorem I",
        covers=("Theorem I",),
        statement=Math(
            "(1/n) sum [h(pi_i, theta_i) - K(pi_i)] -> 0",
            r"\tfrac1n \sum_{i \le n} [h(\pi_i, \vartheta_i) - K(\pi_i)] \to 0",
        ),
        hypotheses=marked(
            "$theta_n$ is independent of the past and of $pi_n$, and $h$ has bounded variance."
        ),
        expected="supported",
        note=marked("This form gives both parts of the theorem: $K$ constant, and $K(pi_n) -> b$."),
        formula=operator.sub,
        test=_test_large_numbers,
        instances=[EXAMPLE, SKEWED, THREE],
        kind=f"the loss of the process on finite models, {SIMULATED}",
        search=FINITE_PAIRS,
        draws=15,
        seed=RUN_SEED,
    ),
]
