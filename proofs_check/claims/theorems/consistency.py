"""That the risk tends to 0 if all ratios are unbounded, for any number of hypotheses."""

from proofs_check.claims.theorems.finite_sets import BELOW_SUM, EVENTUALLY_ALL, only
from proofs_check.claims.theorems.joint_law import ERRORS, JOINT_LAW
from proofs_check.claims.theorems.monotone import GAIN, MONOTONE, excess
from proofs_check.claims.theorems.rule import (
    RULE,
    UNBOUNDED,
    UNBOUNDED_EXAMPLE,
    about,
    b,
    j,
    k,
    n,
    p,
    pi,
    rho,
    w,
    x,
)
from proofs_check.logic import (
    INTEGER,
    Proof,
    Step,
    Term,
    exists,
    facts,
    for_all,
    function,
    integral,
    maximum,
    sum_over,
    tends_to,
    theorem,
    variables,
)

L, epsilon = variables("L epsilon")
(N,) = variables("N", INTEGER)
STEPS = tuple(name for name in RULE if name != "first rule")


@theorem(
    "the chance of being right converges",
    about(STEPS, exists(L, tends_to(n, rho(n), L), for_all(n, n >= 1, rho(n) <= L))),
)
def CONVERGES(proof: Proof) -> None:
    errors, rising = proof.use(ERRORS), proof.use(MONOTONE)
    with proof.let(n, assuming=n >= 1) as bounded:
        proof.have(rho(n) <= 1, errors(n), k)
    proof.use(facts.MONOTONE_CONVERGENCE, rising, bounded, s=rho, N=1, b=1)


def eventually_for_all_pairs(proof: Proof, holds: Term, each: Step) -> Step:
    """`each` says that for all k and j, `holds` is true of all large n."""
    with proof.let(k) as rows:
        proof.use(EVENTUALLY_ALL, each(k), P=function(j, function(n, holds)))
    return proof.use(EVENTUALLY_ALL, rows, P=function(k, function(n, for_all(j, holds))))


_near_stop = pi(n, k, j) <= b(j, k) * pi(n, j, j) + epsilon
BOUNDS = (*STEPS, "ratio bounds", "best bounds")


@theorem(
    "each condition for stopping comes near to holding",
    about(BOUNDS, exists(N, for_all(n, n >= N, _near_stop)), also={"tolerance": epsilon > 0}),
)
def NEARS_STOP(proof: Proof) -> None:
    errors, gains = proof.use(ERRORS), proof.use(GAIN)
    surplus = maximum((b(j, k) + epsilon) * p(k, x) - p(j, x), 0)
    least = proof.call("gamma", integral(x, surplus))()
    positive = proof.have(least > 0, proof["best bounds"](j, k, b(j, k) + epsilon), "tolerance")
    small = proof.use(BELOW_SUM, "priors", f=w)
    _, limit = proof.obtain("L", proof.use(CONVERGES))
    start, near = proof.eventually("N", limit[0], least, positive)
    with proof.let(n, assuming=n >= maximum(start, 1)) as tail:
        slow = proof.have(rho(n + 1) - rho(n) < least, near(n), limit[1](n + 1))
        kept = proof.have(pi(n, j, j) <= 1, errors(n), small[0](j), proof["priors"][1], j)
        with proof.let(assuming=~_near_stop) as otherwise:
            with proof.let(x) as pointwise:
                proof.have(
                    excess(n, k, j).args[0](x) >= surplus,
                    kept,
                    proof["ratio bounds"][1](j, k, x),
                    proof["densities"][1](k, x),
                    algebraic=True,
                )
            large = proof.termwise(excess(n, k, j) >= least, pointwise, "densities")
            proof.have(rho(n + 1) - rho(n) >= least, large, gains(n))
        proof.have(_near_stop, slow, otherwise)
    proof.from_some_point(tail)


nearly_stopped = pi(n, k, j) <= b(j, k) * pi(n, j, j) + epsilon * w(k) * w(j)


@theorem(
    "the rule nears the stopping set",
    about(
        BOUNDS,
        exists(N, for_all(n, n >= N, for_all([k, j], nearly_stopped))),
        also={"tolerance": epsilon > 0},
    ),
)
def NEARS_STOPPING_SET(proof: Proof) -> None:
    with proof.let(k, j) as each:
        proof.use(NEARS_STOP, "tolerance", proof["priors"][0], epsilon=epsilon * w(k) * w(j))
    eventually_for_all_pairs(proof, nearly_stopped, each)


@theorem(
    "theorem-2.1-corrected",
    about(BOUNDS, tends_to(n, 1 - rho(n), 0), also={"unbounded": UNBOUNDED}),
    UNBOUNDED_EXAMPLE,
)
def CONSISTENT(proof: Proof) -> None:
    law, errors, priors = proof.use(JOINT_LAW), proof.use(ERRORS), proof["priors"]
    with proof.let(epsilon, assuming=epsilon > 0) as close:
        share = epsilon / 2 * w(k)  # these sum to epsilon/2, and so do the share * w(j)
        start, all_small = proof.obtain("N", proof.use(NEARS_STOPPING_SET, epsilon=epsilon / 2))
        with proof.let(n, assuming=n >= maximum(start, 1)) as tail:
            with proof.let(k) as rows:
                right = proof.use(facts.SUM_SINGLE, j=k, f=function(j, pi(n, k, j)))
                wrong = sum_over(j, pi(n, k, j)) - only(j, k, pi(n, k, j))
                bound = proof.termwise(
                    wrong <= share * sum_over(j, w(j)), all_small(n, k), priors[0], "unbounded"
                )
                proof.have(w(k) - pi(n, k, k) <= share, bound, right, law(n), priors[1])
            missed = sum_over(k, w(k) - pi(n, k, k))
            summed = proof.termwise(missed <= epsilon / 2 * sum_over(k, w(k)), rows)
            proof.have(abs(1 - rho(n)) < epsilon, summed, errors(n), priors[1], k)
        proof.from_some_point(tail)
    proof.converges(proof.goal, close)
