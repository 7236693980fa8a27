"""Independent random vectors with finitely many values: Fabian and Špaček's Lemma 1, and its use.

Finitely many such vectors live on a finite set of outcomes, so an expectation is a sum.
"""

from fractions import Fraction

from proofs_check.logic import (
    Definition,
    Example,
    Operand,
    Proof,
    Sort,
    Statement,
    Symbol,
    Term,
    facts,
    for_all,
    function,
    sum_over,
    tabled,
    theorem,
    variables,
    when,
)
from proofs_check.logic.proof import Meaning
from proofs_check.logic.tactics.signs import by_signs
from proofs_check.logic.tactics.sums import exchanged

OUTCOME, FIRST, SECOND = (
    Sort(name, "finite") for name in ("outcomes", "first values", "second values")
)
(omega,), (y,), (z,) = variables("omega", OUTCOME), variables("y", FIRST), variables("z", SECOND)
P = Symbol("P", (OUTCOME,))
tau, sigma = Symbol("tau", (OUTCOME,), FIRST), Symbol("sigma", (OUTCOME,), SECOND)
f, H, W = Symbol("f", (FIRST,)), Symbol("H", (FIRST, SECOND)), Symbol("W", (FIRST, OUTCOME))

PROBABILITY = {"probability": for_all(omega, P(omega) >= 0) & (sum_over(omega, P(omega)) == 1)}


def expected(value: Operand) -> Term:
    return sum_over(omega, P(omega) * value)


def chance(event: Term) -> Term:
    return sum_over(omega, when(event, P(omega)))


def independent(first: Term, second: Term) -> Term:
    return chance(first & second) == chance(first) * chance(second)


_GROUPED = sum_over(y, f(y) * sum_over(omega, when(tau(omega) == y, W(y, omega))))
_TERM = f(tau(omega)) * W(tau(omega), omega)


@theorem("grouping outcomes by a value", Statement(then=sum_over(omega, _TERM) == _GROUPED))
def GROUPING(proof: Proof) -> None:
    summand = when(tau(omega) == y, f(y) * W(y, omega))
    with proof.let(omega) as single:
        proof.use(facts.SUM_SINGLE, j=tau(omega), f=function(y, f(y) * W(y, omega)))
    double = sum_over(omega, sum_over(y, summand))
    spread = proof.termwise(sum_over(omega, _TERM) == double, single)
    by_signs(proof, proof.goal, spread, exchanged(proof, double == _GROUPED, [omega, y], summand))


@theorem(
    "an expectation from a law",
    Statement(then=expected(f(tau(omega))) == sum_over(y, f(y) * chance(tau(omega) == y))),
)
def BY_LAW(proof: Proof) -> None:
    grouped = proof.use(GROUPING, W=function(y, function(omega, P(omega))))
    same = proof.termwise(expected(f(tau(omega))) == sum_over(omega, f(tau(omega)) * P(omega)))
    by_signs(proof, proof.goal, grouped, same)


g = Definition("g", [y], expected(H(y, sigma(omega))))
_INDEPENDENT = PROBABILITY | {
    "independent": for_all([y, z], independent(tau(omega) == y, sigma(omega) == z))
}
_COINS: dict[Symbol | str, Meaning] = {
    P: tabled([Fraction(count, 12) for count in (1, 3, 2, 6)]),
    tau: tabled([1, 1, 2, 2]),
    sigma: tabled([1, 2, 1, 2]),
}
_EXAMPLE = Example(_COINS, {OUTCOME: 4, FIRST: 2, SECOND: 2})
_JOINT = expected(f(tau(omega)) * H(tau(omega), sigma(omega)))


@theorem(
    "experience-lemma-1",
    Statement(
        given=_INDEPENDENT, then=expected(f(tau(omega)) * g(tau(omega))) == _JOINT, where=[g]
    ),
    _EXAMPLE,
)
def CONDITIONING(proof: Proof) -> None:
    here, there = tau(omega) == y, sigma(omega) == z
    weighted = P(omega) * H(y, sigma(omega))
    with proof.let(y) as each:
        row, part = function(z, H(y, z)), sum_over(omega, when(here, weighted))
        on_event = function(z, function(omega, when(here, P(omega))))
        grouped = proof.use(GROUPING, tau=sigma, f=row, W=on_event)
        same = proof.termwise(part == sum_over(omega, H(y, sigma(omega)) * when(here, P(omega))))
        with proof.let(z) as product:
            both = sum_over(omega, when(there, when(here, P(omega))))
            joint = proof.termwise(both == chance(here & there))
            goal = both == chance(here) * chance(there)
            by_signs(proof, goal, joint, proof["independent"](y, z))
        law = proof.use(BY_LAW, tau=sigma, f=row)
        mean = sum_over(z, H(y, z) * chance(there))
        split = proof.termwise(sum_over(z, H(y, z) * both) == chance(here) * mean, product)
        by_signs(proof, part == chance(here) * g(y), same, grouped, split, law)
    grouped = proof.use(GROUPING, W=function(y, function(omega, weighted)))
    law = proof.use(BY_LAW, f=function(y, f(y) * g(y)))
    by_outcomes = sum_over(omega, f(tau(omega)) * (P(omega) * H(tau(omega), sigma(omega))))
    same = proof.termwise(by_outcomes == _JOINT)
    equal = proof.termwise(
        sum_over(y, f(y) * part) == sum_over(y, f(y) * g(y) * chance(here)), each
    )
    by_signs(proof, proof.goal, grouped, law, same, equal)


# As in the paper's proof, tau is (pi_i, theta_i, pi_n) for some i < n, and sigma is theta_n.
ESTIMATE = Sort("estimates", "finite")
(r,) = variables("r", ESTIMATE)
h = Symbol("h", (ESTIMATE, SECOND))
pi_i, pi_n = Symbol("pi_i", (FIRST,), ESTIMATE), Symbol("pi_n", (FIRST,), ESTIMATE)
theta_i = Symbol("theta_i", (FIRST,), SECOND)
K = Definition("K", [r], expected(h(r, sigma(omega))))
earlier = Definition("zeta_i", [y], h(pi_i(y), theta_i(y)) - K(pi_i(y)))
later = Definition("zeta_n", [y, z], h(pi_n(y), z) - K(pi_n(y)))


@theorem(
    "experience-orthogonality",
    Statement(
        given=_INDEPENDENT,
        then=expected(earlier(tau(omega)) * later(tau(omega), sigma(omega))) == 0,
        where=[earlier, later, K],
    ),
    _EXAMPLE,
)
def ORTHOGONALITY(proof: Proof) -> None:
    fixed = proof.use(CONDITIONING, f=earlier, H=function(y, function(z, h(pi_n(y), z))))
    zeta, estimate = earlier(tau(omega)), pi_n(tau(omega))
    joint, centre = expected(zeta * h(estimate, sigma(omega))), expected(zeta * K(estimate))
    split = proof.termwise(expected(zeta * later(tau(omega), sigma(omega))) == joint - centre)
    by_signs(proof, proof.goal, fixed, split)
