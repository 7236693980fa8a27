"""Lemmas on finite sets and sums over them."""

from proofs_check.logic import (
    INDEX,
    INTEGER,
    TRUTH,
    Proof,
    Statement,
    Symbol,
    Term,
    exists,
    facts,
    for_all,
    function,
    routine,
    sum_over,
    variables,
    when,
)

i, j, k = variables("i j k", INDEX)
n, N = variables("n N", INTEGER)
f, P = Symbol("f", (INDEX,)), Symbol("P", (INDEX, INTEGER), TRUTH)
_TOTAL = sum_over(k, f(k))


@routine(
    "terms below their sum",
    Statement(
        given={"signs": for_all(k, f(k) >= 0)},
        then=for_all(i, f(i) <= _TOTAL) & for_all([i, j], i != j, f(i) + f(j) <= _TOTAL),
    ),
)
def BELOW_SUM(proof: Proof) -> None:
    def only(place: Term) -> Term:
        return sum_over(k, when(place == k, f(k)))

    with proof.let(j) as single:
        proof.use(facts.SUM_SINGLE, f=f)
    with proof.let(i) as one:
        proof.have(f(i) <= _TOTAL, proof.termwise(only(i) <= _TOTAL, "signs"), single(i))
    with proof.let(i, j, assuming=i != j) as two:
        both = proof.termwise(only(i) + only(j) <= _TOTAL, "signs")
        proof.have(f(i) + f(j) <= _TOTAL, both, single(i), single(j))
    proof.have(proof.goal, one, two)


@routine(
    "finitely many properties that hold in the end",
    Statement(
        given={"each": for_all(k, exists(N, for_all(n, n >= N, P(k, n))))},
        then=exists(N, for_all(n, n >= N, for_all(k, P(k, n)))),
    ),
)
def EVENTUALLY_ALL(proof: Proof) -> None:
    with proof.let(k) as each:
        start, _ = proof.obtain("N_k", proof["each"](k))
    starts = function(k, start)
    last, latest = proof.obtain("j", proof.use(facts.FINITE_MAXIMUM, f=starts))
    with proof.let(n, assuming=n >= starts(last)) as tail, proof.let(k):
        proof.have(P(k, n), each(k, n), latest(k))
    proof.from_some_point(tail)
