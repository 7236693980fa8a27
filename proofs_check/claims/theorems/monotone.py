"""Lemma A.1: the chance of a correct decision never falls."""

from proofs_check.claims.theorems.rule import (
    BOUNDED_EXAMPLE,
    STEP,
    about,
    delta,
    j,
    k,
    n,
    p,
    pi,
    rho,
    turns,
    x,
)
from proofs_check.logic import (
    Definition,
    Proof,
    facts,
    for_all,
    function,
    integrable,
    integral,
    sum_over,
    theorem,
    when,
)

# The largest of the pi_kj(n) p_k(x), which (2.1) picks out.
best = Definition("M", [n, j, x], pi(n, delta(n, j, x), j) * p(delta(n, j, x), x))


@theorem(
    "the next chance of being right",
    about(
        ("densities", "regions", "2.3"),
        for_all([n, j], integrable(x, best(n, j, x)))
        & for_all(n, n >= 1, rho(n + 1) == sum_over(j, integral(x, best(n, j, x)))),
        where=[best],
    ),
)
def NEXT_RHO(proof: Proof) -> None:
    proof.throughout("densities", "regions")
    pieces = sum_over(k, pi(n, k, j) * when(delta(n, j, x) == k, p(k, x)))
    with proof.let(n, j, x) as pasted:
        one = proof.use(facts.SUM_SINGLE, j=delta(n, j, x), f=lambda k: pi(n, k, j) * p(k, x))
        same = proof.termwise(pieces == one.formula.args[0])
        proof.have(pieces == best(n, j, x), one, same)
    with proof.let(n, j) as regular:
        proof.same(integrable(x, best(n, j, x)), proof.have(integrable(x, pieces)), pasted)
    with proof.let(n, assuming=n >= 1) as step:
        right = pi(n, k, j) * turns(n, k, j, k)
        by_rows = proof.termwise(rho(n + 1) == sum_over(k, sum_over(j, right)), "2.3")
        swapped = proof.use(facts.SUM_ORDER, h=function(k, function(j, right)))
        with proof.let(j) as column:
            proof.termwise(sum_over(k, right) == integral(x, best(n, j, x)), pasted, regular)
        by_columns = sum_over(j, sum_over(k, right)) == sum_over(j, integral(x, best(n, j, x)))
        summed = proof.termwise(by_columns, column)
        proof.have(rho(n + 1) == by_columns.args[1], by_rows, swapped, summed)
    proof.have(proof.goal, regular, step)


@theorem("lemma-A.1", about(STEP, for_all(n, n >= 1, rho(n + 1) >= rho(n))), BOUNDED_EXAMPLE)
def MONOTONE(proof: Proof) -> None:
    formula = proof.use(NEXT_RHO)
    with proof.let(n, assuming=n >= 1):
        with proof.let(j) as column:
            kept = pi(n, j, j) * integral(x, p(j, x))
            gain = integral(x, best(n, j, x)) >= kept
            better = proof.termwise(gain, proof["2.1"](n, j, j), formula[0], "densities")
            proof.have(integral(x, best(n, j, x)) >= pi(n, j, j), better, proof["densities"][0])
        summed = proof.termwise(sum_over(j, integral(x, best(n, j, x))) >= rho(n), column)
        proof.have(rho(n + 1) >= rho(n), summed, formula[1](n))
