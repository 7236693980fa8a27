"""The recursive Bayes rule for any number of hypotheses, as the kernel's proofs state it.

Ties may be broken in any way. A coin that breaks them is part of the observation x.
"""

from collections.abc import Sequence
from fractions import Fraction

from proofs_check.logic import (
    INDEX,
    INTEGER,
    POINT,
    Definition,
    Example,
    Operand,
    Setting,
    Symbol,
    Term,
    for_all,
    integrable,
    integral,
    maximum,
    measurable,
    sum_over,
    tabled,
    variables,
    when,
)
from proofs_check.logic.theorem import ExampleValues

(n,) = variables("n", INTEGER)
h, i, j, k, l = variables("h i j k l", INDEX)  # noqa: E741
(x,) = variables("x", POINT)
(c,), HALF = variables("c"), Fraction(1, 2)

p, w = Symbol("p", (INDEX, POINT)), Symbol("w", (INDEX,))  # the densities and the priors
b = Symbol("b", (INDEX, INDEX))  # the essential infimum of p_i/p_k
pi = Symbol("pi", (INTEGER, INDEX, INDEX))  # the chance that k is true and j is decided at step n
first = Symbol("d", (POINT,), INDEX)  # the first decision
delta = Symbol("delta", (INTEGER, INDEX, POINT), INDEX)  # the one after j at step n, on seeing x

rho = Definition("rho", [n], sum_over(k, pi(n, k, k)))
# The chance under k that decision j at step n turns into i.
turns = Definition("T", [n, k, j, i], integral(x, when(delta(n, j, x) == i, p(k, x))))


def first_chance(k: Term, i: Term) -> Term:
    """That the first decision is i, under k."""
    return integral(x, when(first(x) == i, p(k, x)))


def excess_of(ratio: Operand, i: Term, k: Term) -> Term:
    """By how much that multiple of p_k exceeds p_i."""
    return integral(x, maximum(ratio * p(k, x) - p(i, x), 0))


def _best(weight: Term, decision: Term, chosen_weight: Term) -> Term:
    return weight * p(k, x) <= chosen_weight * p(decision, x)


HYPOTHESES = {
    "densities": for_all(k, integrable(x, p(k, x)) & (integral(x, p(k, x)) == 1))
    & for_all([k, x], p(k, x) >= 0),
    "priors": for_all(k, w(k) > 0) & (sum_over(k, w(k)) == 1),
    "first regions": for_all(i, measurable(x, first(x) == i)),
    "first rule": for_all([k, x], _best(w(k), first(x), w(first(x)))),
    "first step": for_all([k, i], pi(1, k, i) == w(k) * first_chance(k, i)),
    "regions": for_all([n, j, i], measurable(x, delta(n, j, x) == i)),
    "2.1": for_all(
        [n, j, k, x], n >= 1, _best(pi(n, k, j), delta(n, j, x), pi(n, delta(n, j, x), j))
    ),
    "2.3": for_all(
        [n, k, i], n >= 1, pi(n + 1, k, i) == sum_over(j, pi(n, k, j) * turns(n, k, j, i))
    ),
    # Densities can be changed on a null set so that this holds everywhere.
    "ratio bounds": for_all([i, k], b(i, k) >= 0)
    & for_all([i, k, x], b(i, k) * p(k, x) <= p(i, x)),
    "best bounds": for_all([i, k, c], c > b(i, k), excess_of(c, i, k) > 0),
}
DIFFERENT = {"different laws": for_all([i, k], i != k, b(i, k) < 1)}
UNBOUNDED = for_all([i, k], i != k, b(i, k) == 0)
STEP = ("densities", "regions", "2.1", "2.3")
FIRST_STEP = ("densities", "priors", "first regions", "first rule", "first step")
RULE = (*FIRST_STEP, *STEP[1:])
BOUNDS = ("ratio bounds", "best bounds")


def _stuck(densities: Sequence[Sequence[Fraction | int]], least: Fraction | int) -> Example:
    """Two hypotheses and two symbols, equal priors, and a rule that keeps its first decision."""
    meanings: ExampleValues = {
        p: densities,
        w: HALF,
        b: [[1, least], [least, 1]],
        pi: lambda n, k, j: tabled(densities)(k, j) / 2,
        first: lambda x: x,
        delta: lambda n, j, x: j,
    }
    return Example(meanings, {INDEX: 2, POINT: 2})


MIRROR_LAWS = [[Fraction(3, 4), Fraction(1, 4)], [Fraction(1, 4), Fraction(3, 4)]]
BOUNDED_EXAMPLE = _stuck(MIRROR_LAWS, Fraction(1, 3))
UNBOUNDED_EXAMPLE = _stuck([[1, 0], [0, 1]], 0)


rule_theorem = Setting(HYPOTHESES, [rho, turns], BOUNDED_EXAMPLE).theorem
