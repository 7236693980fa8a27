"""The Bayes decision function, its continuity (*), and Theorem II."""

import operator
from fractions import Fraction
from functools import cache
from itertools import product
from math import prod

import numpy as np
from hypothesis import strategies as st

from numeric.bounds.formulas import dot
from numeric.core.matrices import transposed
from numeric.core.precision import Precision
from numeric.experience.bayes import bayes_loss
from numeric.experience.induction import Lattice, bayes_function
from numeric.experience.problem import Problem
from numeric.model.model import Model
from proofs_check.claims.cases import alphabet
from proofs_check.claims.fabian_spacek.problems import (
    FINITE,
    FINITE_PAIRS,
    PROBLEMS,
    RUN_SEED,
    SIMULATED,
    as_problem,
    near,
    seeded_run,
)
from proofs_check.claims.framework.claim import ClaimFormula, Lines, relate, require
from proofs_check.claims.framework.entries import Entries
from proofs_check.claims.framework.strategies import ratios
from proofs_check.claims.theorems.experience import (
    BACKWARD_INDUCTION,
    CONTINUITY,
    DECISION,
    HISTORY,
    RULES,
)
from proofs_check.document import formula, marked, prose
from proofs_check.logic import INDEX, POINT, Reading
from proofs_check.logic.evaluation import Meanings


def _test_mean_loss(limit: ClaimFormula, instance: Model | Problem) -> Lines:
    problem = as_problem(instance)
    priors, losses = seeded_run(problem)
    least, most = map(float, problem.loss_range)
    distances = abs(priors - np.array(problem.model.priors, float)).sum(axis=1)
    require(distances[-1] < 0.1, f"{PROBLEMS:,} problems are too few to learn the prior from")
    yield marked("the last estimate is {} from $p$", f"{distances[-1]:.2g}")
    target = float(limit(bayes_loss(problem, Precision(6)).mpf()))
    # Until pi_n reaches p the loss is higher: by (*), and by the cost of identifying samples.
    learning = (most - least) * float(distances.mean())
    learning += float(problem.cost) * (problem.observations - 1) * PROBLEMS ** (-1 / 3)
    yield f"the limit is {target:.6g}"
    yield near("the mean loss", losses, target, target + learning, most - least)


def _all_losses(problem: Problem, weights: list[Fraction], taken: int, left: int) -> list[Fraction]:
    """The expected loss of every way to go on from a history with these joint probabilities."""
    spent = taken * problem.cost * sum(weights)
    losses = [dot(weights, column) + spent for column in zip(*problem.loss, strict=True) if taken]
    if left:
        symbols = zip(*alphabet(problem.model), strict=True)
        ways = (
            _all_losses(problem, list(map(operator.mul, weights, x)), taken + 1, left - 1)
            for x in symbols
        )
        losses += map(sum, product(*ways))
    return losses


def _test_bayes(best: ClaimFormula, instance: Model | Problem) -> Lines:
    problem, count = as_problem(instance), 0
    for _ in range(problem.observations):
        count = min(problem.decisions + count, 10**6) ** min(len(alphabet(problem.model)[0]), 20)
    require(count <= 5000, "it has too many decision functions to list")
    losses = _all_losses(problem, list(problem.model.priors), 0, problem.observations)
    name = f"the least of {len(losses):,} decision functions"
    yield relate(formula("L(delta_p)"), bayes_function(problem).loss(), "==", name, best(losses))


def _histories(instance: Model | Problem) -> Reading:
    """B is the least loss of all ways to go on; L is that of deciding 1 at once."""
    problem = as_problem(instance)
    rows, limit = alphabet(problem.model), problem.observations
    symbols = range(len(rows[0]))
    seen = [h for taken in range(1, limit + 1) for h in product(symbols, repeat=taken)]
    numbers = {h: number for number, h in enumerate(seen, 1)}

    @cache
    def losses(n: int, h: int) -> list[Fraction]:
        """Of every way to go on with n more observations; those that stop come first."""
        if len(seen[h - 1]) + n > limit:
            raise LookupError
        laws = zip(problem.model.priors, rows, strict=True)
        weights = [w * prod(p[x] for x in seen[h - 1]) for w, p in laws]
        return _all_losses(problem, weights, len(seen[h - 1]), n)

    meanings: Meanings = {
        "next": lambda h, x: numbers[*seen[h - 1], x - 1],
        "G": lambda h, d: losses(0, h)[d - 1],
        "b": lambda h: losses(0, h).index(min(losses(0, h))) + 1,
        "B": lambda n, h: min(losses(n, h)),
        "stop": lambda h: True,
        "e": lambda h: 1,
        "L": lambda n, h: losses(0, h)[0],
    }
    sizes = {HISTORY: len(seen), POINT: len(symbols), DECISION: problem.decisions}
    return Reading(meanings, sizes, integers=(0, 1))


def _test_continuity(bound: ClaimFormula, instance: Model | Problem) -> Lines:
    problem = as_problem(instance)
    alphabet(problem.model)
    lattice, p, (least, most) = Lattice(problem), problem.model.priors, problem.loss_range
    best = bayes_function(lattice).loss()
    for corner, share in product(range(len(p)), map(Fraction, ("1", "1/2", "1/8", "1/64"))):
        r = tuple((1 - share) * w + share * (i == corner) for i, w in enumerate(p))
        gap, distance = bayes_function(lattice, r).loss() - best, 2 * share * (1 - p[corner])
        name = prose(marked("at $r =$ "), r, marked(", $L(delta_r) - L(delta_p)$"))
        yield relate(name, gap, ">=", "", 0)
        yield relate(name, gap, "<=", "the bound", bound(distance, most - least))


def _against_a_corner(instance: Model | Problem) -> Reading:
    """The Bayes functions for the true prior, and for certainty of the first hypothesis."""
    problem = as_problem(instance)
    p, (least, most) = problem.model.priors, problem.loss_range
    r = tuple(Fraction(i == 0) for i in range(len(p)))
    losses = transposed([bayes_function(problem, prior).losses for prior in (p, r)])
    meanings: Meanings = {"L": losses, "p": p, "r": r, "a": least, "R": most - least}
    return Reading(meanings | {"delta_p": 1, "delta_r": 2}, {INDEX: len(p), RULES: 2})


def _problems(observations: int) -> st.SearchStrategy[Problem]:
    losses = st.lists(st.tuples(*[st.integers(0, 5)] * 2), min_size=2, max_size=2)
    costs = ratios(2, 9).map(lambda cost: cost / 10)
    return st.builds(Problem, FINITE_PAIRS, losses, st.integers(1, observations), costs)


CLAIMS = Entries()
CLAIMS.proved(
    BACKWARD_INDUCTION,
    summary=marked("No decision function loses less than $delta_p$"),
    place="Fabian and Špaček, Section 3",
    reading=_histories,
    note=marked(
        "$G_d(h)$ is the loss and cost of deciding $d$ after the history $h$, summed over "
        "the hypotheses with their priors and their densities at $h$. A decision function "
        "says when to stop, and decides $e$. With $n$ observations left, $L$ is its expected "
        "loss from $h$ on, and $B$ is by definition that of $delta_p$, which decides $b$ and "
        "stops where going on saves nothing."
    ),
    formula=min,
    test=_test_bayes,
    instances=FINITE,
    kind="finite problems, by listing all decision functions",
    search=_problems(2),
    draws=50,
)
CLAIMS.proved(
    CONTINUITY,
    summary=marked("The loss of $delta_r$ is continuous at $r = p$"),
    place="Fabian and Špaček, (*)",
    covers=("(*)",),
    reading=_against_a_corner,
    note=marked(
        "$L_i$ is the expected loss and cost under hypothesis $i$, and $R$ its range. The "
        "paper states only the limit as $r -> p$, which this bound implies."
    ),
    formula=operator.mul,
    test=_test_continuity,
    instances=FINITE,
    kind="finite problems, along the lines from p to each corner",
    search=_problems(4),
    draws=50,
)
CLAIMS.supported(
    "experience-theorem-2",
    summary="The mean loss tends to the Bayes loss",
    place="Fabian and Špaček, Theorem II",
    covers=("Theorem II",),
    statement=formula("(1/n) sum lambda_i -> L(delta_p)"),
    hypotheses=marked("A bounded loss and cost, and a regular sequence estimating $p$."),
    note=marked("The sum has $lambda_n$ for $lambda_i$ in the text checked; its words are right."),
    formula=lambda bayes: bayes,
    test=_test_mean_loss,
    instances=[*FINITE, Model("normal(-1,1)", "normal(1,1)", prior="0.8,0.2")],
    kind=f"finite, sequential and normal problems, {SIMULATED}",
    search=_problems(3),
    draws=15,
    seed=RUN_SEED,
)
