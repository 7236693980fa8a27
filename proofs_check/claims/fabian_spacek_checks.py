"""The proofs and tests behind the claims of Fabian and Špaček."""

import math
import operator
from collections.abc import Iterator
from fractions import Fraction
from itertools import product
from typing import Any

import numpy as np
import sympy

from numeric.arithmetic import to_fmpq, working_precision
from numeric.bounds.formulas import dot
from numeric.errors import InputError
from numeric.experience.bayes import bayes_loss
from numeric.experience.expected import event_chances
from numeric.experience.induction import Lattice, bayes_function
from numeric.experience.problem import Problem
from numeric.experience.process import Statistician, draw_problems
from numeric.families.base import Samples
from numeric.model import Model
from numeric.precision import Precision
from numeric.value import Accuracy
from proofs_check.claims.claim import Outcome, Unmet, check, compare, require
from proofs_check.claims.evidence import Line, shown
from proofs_check.report.table import prose
from proofs_check.symbolic.algebra import vanishes

SEED = 0
PROBLEMS = 100_000
_SIGMAS = 5  # a simulated mean may stray so many standard errors


def _problem(instance: Model | Problem) -> Problem:
    """A bare model is given the loss and the single free observation of the paper's example."""
    if isinstance(instance, Problem):
        return instance
    require(instance.ties != "split", "ties are split at random")
    return Problem(instance)


def _rows(model: Model) -> tuple[tuple[Fraction, ...], ...]:
    rows = model.probabilities()
    require(rows, "the alphabet is not finite")
    return rows or ()


def _simplex(name: str, size: int) -> list[Any]:
    free = list(sympy.symbols(f"{name}:{size - 1}"))
    return [*free, 1 - sum(free)]


def prove_lemma(g: Any) -> Iterator[Outcome | Line]:
    for first, second in product((2, 3, 4), repeat=2):
        p, q = _simplex("p", first), _simplex("q", second)
        table = sympy.symarray("H", (first, second))
        # The definition: g integrates as H does over every event that tau_1 determines.
        joint = [[a * b for b in q] for a in p]
        gaps = (dot(m, row) - sum(m) * g(row, q) for m, row in zip(joint, table, strict=True))
        yield check(
            all(map(vanishes, gaps)), f"{first} by {second} values: g and H integrate alike"
        )


def prove_orthogonal(centred: Any) -> Iterator[Outcome | Line]:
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


def _run(problem: Problem) -> tuple[Samples, Samples]:
    """The estimates used in a seeded run, and the losses paid."""
    try:
        statistician = Statistician(problem)
    except InputError as reason:
        raise Unmet(str(reason)) from None
    truth, observations = draw_problems(problem, np.random.default_rng(SEED), PROBLEMS)
    parts = [statistician.solve(part) for part in np.array_split(observations, 8)]
    priors, decisions, taken = map(np.concatenate, zip(*parts, strict=True))
    return priors, np.array(problem.loss, float)[truth, decisions] + float(problem.cost) * taken


def _near(name: str, terms: Samples, low: float, high: float, span: float) -> Outcome:
    mean = float(terms.mean())
    error = _SIGMAS * (float(terms.std()) / PROBLEMS**0.5 + _SIGMAS * span / PROBLEMS)
    return check(
        low - error <= mean <= high + error,
        f"over {PROBLEMS:,} problems {name} is {mean:.4g}; ",
        f"chance allows {low - error:.4g} to {high + error:.4g}",
        accuracy=Accuracy.ESTIMATED,
    )


def test_large_numbers(centred: Any, model: Model) -> Iterator[Outcome | Line]:
    rows, problem = _rows(model), _problem(model)
    require(len(rows) * len(rows[0]) <= 60, "it has too many symbols to average over quickly")
    priors, losses = _run(problem)
    # K(pi_n), the expected loss of the decision function in use, by its own plain formula.
    masses, true = np.array(rows, float).T, np.array(model.priors, float)
    right = sum((true * x)[_decisions(problem, priors * x)] for x in masses)
    yield _near("the mean of h(pi_n, theta_n) - K(pi_n)", centred(losses, 1 - right), 0, 0, 1)


def _decisions(problem: Problem, weights: Samples) -> Samples:
    order = np.array(problem.preference)
    best = weights[:, order] >= weights.max(axis=1, keepdims=True) * (1 - 1e-12)
    return np.asarray(order[best.argmax(axis=1)])


def test_mean_loss(limit: Any, instance: Model | Problem) -> Iterator[Outcome | Line]:
    problem = _problem(instance)
    priors, losses = _run(problem)
    least, most = map(float, problem.loss_range)
    distances = abs(priors - np.array(problem.model.priors, float)).sum(axis=1)
    yield check(distances[-1] < 0.1 or None, f"the last estimate is {distances[-1]:.2g} from p")
    target = float(limit(bayes_loss(problem, Precision(6)).mpf()))
    # Until pi_n reaches p the loss is higher: by (*), and by the cost of identifying samples.
    learning = (most - least) * float(distances.mean())
    learning += float(problem.cost) * (problem.observations - 1) * PROBLEMS ** (-1 / 3)
    yield f"the limit is {target:.6g}"
    yield _near("the mean loss", losses, target, target + learning, most - least)


def _all_losses(problem: Problem, weights: list[Fraction], taken: int) -> list[Fraction]:
    """The expected loss of every way to go on from a history with these joint probabilities."""
    spent = taken * problem.cost * sum(weights)
    losses = [dot(weights, column) + spent for column in zip(*problem.loss, strict=True) if taken]
    if taken < problem.observations:
        symbols = zip(*_rows(problem.model), strict=True)
        ways = (
            _all_losses(problem, list(map(operator.mul, weights, x)), taken + 1) for x in symbols
        )
        losses += map(sum, product(*ways))
    return losses


def test_bayes(best: Any, instance: Model | Problem) -> Iterator[Outcome | Line]:
    problem, count = _problem(instance), 0
    for _ in range(problem.observations):
        count = min(problem.decisions + count, 10**6) ** min(len(_rows(problem.model)[0]), 20)
    require(count <= 5000, "it has too many decision functions to list")
    losses = _all_losses(problem, list(problem.model.priors), 0)
    name = f"the least of {len(losses):,} decision functions"
    yield compare("L(delta_p)", bayes_function(problem).loss(), "==", name, best(losses))


def prove_continuity(bound: Any) -> Iterator[Outcome | Line]:
    yield "let D_i = L_i(delta_r) - L_i(delta_p), with |D_i| <= R, and p - r = a - b with a, b >= 0"
    for size in range(2, 9):
        spread = sympy.Symbol("R")
        r, a, b, d = (sympy.symarray(name, size) for name in "rabD")
        # delta_r is best for r, so <r, D> <= 0: no term of the certificate is negative.
        certificate = dot(a, spread - d) + dot(b, spread + d) - dot(r, d)
        slack = bound(sum(a + b), spread) - dot(r + a - b, d)
        line = f"k = {size}: the bound less the gap is <a, R - D> + <b, R + D> - <r, D>"
        yield check(vanishes(slack - certificate), line)


def test_continuity(bound: Any, instance: Model | Problem) -> Iterator[Outcome | Line]:
    problem = _problem(instance)
    _rows(problem.model)
    lattice, p, (least, most) = Lattice(problem), problem.model.priors, problem.loss_range
    best = bayes_function(lattice).loss()
    for corner, share in product(range(len(p)), map(Fraction, ("1", "1/2", "1/8", "1/64"))):
        r = tuple((1 - share) * w + share * (i == corner) for i, w in enumerate(p))
        gap, distance = bayes_function(lattice, r).loss() - best, 2 * share * (1 - p[corner])
        name = prose("at r = ", r, ", L(delta_r) - L(delta_p)")
        yield compare(name, gap, ">=", "", 0)
        yield compare(name, gap, "<=", "the bound", bound(distance, most - least))


def prove_example(advantage: Any) -> Iterator[Outcome | Line]:
    r, h, loss = sympy.symbols("r:2"), sympy.symbols("h:2"), 1 - np.eye(2, dtype=int)
    first, second = (dot(map(operator.mul, r, h), column) for column in loss.T)
    yield check(vanishes(second - first - advantage(r, h)), "at each x, d_1 saves that much on d_2")


def test_example(advantage: Any, model: Model) -> Iterator[Outcome | Line]:
    rows = _rows(model)
    require(model.size == 2, "it has more than two hypotheses")
    rule = bayes_function(Problem(Model(*model.hypotheses, prior=model.priors)))
    for x, h in enumerate(zip(*rows, strict=True)):
        if any(h):
            decision, saved = rule([x])[0], advantage(model.priors, h)
            line = f"at x = {x} induction gives d_{decision + 1}, and r_1 h_1 - r_2 h_2 = "
            yield check((decision == 0) == (saved > 0), line, saved)


def prove_estimator(pi: Any) -> Iterator[Outcome | Line]:
    p, first, second = sympy.symbols("p nu_1 nu_2")
    limits = pi(p * first + (1 - p) * second, first, second)
    yield "the frequency of E tends to p nu_1(E) + (1 - p) nu_2(E), and pi_n is continuous in it"
    for i, (limit, true) in enumerate(zip(limits, (p, 1 - p), strict=True), 1):
        yield check(vanishes(limit - true), f"entry {i} of pi_n tends to p_{i}")


def test_estimator(pi: Any, model: Model) -> Iterator[Outcome | Line]:
    require(model.size == 2, "it has more than two hypotheses")
    if model.probabilities():
        chances = list(map(to_fmpq, event_chances(Problem(Model(*model.hypotheses)))))
    else:
        from numeric.recursion.solve import trajectory

        first_step = trajectory(Model(*model.hypotheses), [1], Precision(30)).states[0]
        chances = [row[0].raw for row in first_step.matrix]
    with working_precision(128):
        frequency = dot(map(to_fmpq, model.priors), chances)
        limits = pi(frequency, *chances)
    yield compare("for E = {h_1 > h_2}, nu_1(E)", chances[0], "!=", "nu_2(E)", chances[1])
    yield prose("the frequency of E tends to ", shown(frequency))
    for i, (limit, true) in enumerate(zip(limits, model.priors, strict=True), 1):
        yield compare(f"the limit of entry {i}", limit, "==", f"p_{i}", true)
