"""Sakrison's recursion (4.2): it is the running mean of t, and has the efficient covariance."""

from dataclasses import replace
from fractions import Fraction

from proofs_check.claims.theorems.exponential_family import (
    INVERSE,
    NAMES,
    NEWTON,
    REGULAR,
    SAKRISON_STEP,
    UNIFORM,
    C,
    a,
    centred,
    f,
    t,
    xi,
)
from proofs_check.claims.theorems.independence import (
    BY_LAW,
    CONDITIONING,
    OUTCOME,
    PROBABILITY,
    P,
    chance,
    expected,
    independent,
    omega,
)
from proofs_check.claims.theorems.rule import i, k
from proofs_check.claims.theorems.tilting import ALPHABET, NORMALISED, x, y
from proofs_check.logic import (
    INDEX,
    INTEGER,
    Definition,
    Operand,
    Proof,
    Symbol,
    Term,
    all_of,
    chain,
    for_all,
    function,
    implies,
    recursion,
    sum_over,
    theorem,
    total,
    variables,
    when,
)
from proofs_check.logic.theorem import ExampleValues

m, n, N = variables("m n N", INTEGER)
(last,) = variables("S")


def _updated(old: Term, new: Term) -> Term:
    """(4.2), at step n."""
    return old + (new - old) / n


seen, estimate = Symbol("X", (INTEGER,), ALPHABET), Symbol("delta", (INTEGER, INDEX))
partial_sum = Definition(
    "S",
    [n, k],
    recursion(t(k, seen(1)), m, last, last + t(k, seen(m + 1)), n),
    meaning="the sum of the first n values of that entry of t(X)",
)
_STEP = estimate(n, k) == _updated(estimate(n - 1, k), t(k, seen(n)))
_IS_MEAN = estimate(n, k) == partial_sum(n, k) / n


@theorem(
    "eq-4.2",
    given=REGULAR | {"4.2": for_all([n, k], n >= 1, _STEP)},
    then=all_of(INVERSE, NEWTON, for_all([k, n], n >= 1, _IS_MEAN)),
    where=[partial_sum, *NAMES],
    example=UNIFORM.having(
        {seen: [1, 3], estimate: lambda n, k: when(n == 0, 7, when(k == 1, 1 / n))}
    ),
)
def RUNNING_MEAN(proof: Proof) -> None:
    step = proof.use(SAKRISON_STEP)
    with proof.let(k) as mean:
        start = proof.have(function(n, _IS_MEAN)(1), proof["4.2"](1, k))
        with proof.let(n, assuming=[n >= 1, _IS_MEAN]) as onward:
            new, old = t(k, seen(n + 1)), estimate(n, k)
            adds = proof.have(partial_sum(n + 1, k) == partial_sum(n, k) + new)
            moves = estimate(n + 1, k) == old + (new - old) / (n + 1)
            moved = proof.have(moves, proof["4.2"](n + 1, k))
            proof.algebra(function(n, _IS_MEAN)(n + 1), adds, moved)
        proof.induction(for_all(n, n >= 1, _IS_MEAN), start, onward)
    proof.algebra(proof.goal, step, mean)


def _within(n: Term) -> Term:
    return chain(1, "<=", n, "<=", N)


S, Y = (Symbol(name, (INTEGER, INDEX, OUTCOME)) for name in "SY")
V = Symbol("V", (INDEX, INDEX))


def _moments(n: Operand) -> Term:
    return all_of(
        for_all(k, expected(S(n, k, omega)) == 0),
        for_all([m, i, k], m > n, m <= N, expected(S(n, i, omega) * Y(m, k, omega)) == 0),
        for_all([i, k], expected(S(n, i, omega) * S(n, k, omega)) == n * V(i, k)),
    )


@theorem(
    "sums of uncorrelated terms",
    given={
        "empty": for_all([k, omega], S(0, k, omega) == 0),
        "sums": for_all(
            [n, k, omega], _within(n), S(n, k, omega) == S(n - 1, k, omega) + Y(n, k, omega)
        ),
        "centred": for_all([n, k], _within(n), expected(Y(n, k, omega)) == 0),
        "uncorrelated": for_all(
            [n, m, i, k],
            _within(n),
            _within(m),
            expected(Y(n, i, omega) * Y(m, k, omega)) == when(n == m, V(i, k)),
        ),
    },
    then=for_all(n, n >= 0, implies(n <= N, _moments(n))),
)
def UNCORRELATED(proof: Proof) -> None:
    def moment(first: Symbol, at: Operand, i: Term, second: Symbol, to: Operand, k: Term) -> Term:
        return expected(first(at, i, omega) * second(to, k, omega))

    mean = proof.termwise(for_all(k, expected(S(0, k, omega)) == 0), "empty")
    ahead = proof.termwise(for_all([m, i, k], moment(S, 0, i, Y, m, k) == 0), "empty")
    square = proof.termwise(for_all([i, k], moment(S, 0, i, S, 0, k) == 0), "empty")
    start = proof.have(_moments(0), mean, ahead, square)
    with proof.let(n, assuming=[n >= 0, n + 1 <= N, _moments(n)]) as step:
        known, uncorrelated = step.assumed[2], proof["uncorrelated"]
        with proof.let(k, omega) as adds:
            added = S(n + 1, k, omega) == S(n, k, omega) + Y(n + 1, k, omega)
            proof.have(added, proof["sums"](n + 1, k, omega))
        with proof.let(k) as mean:
            new, parts = expected(S(n + 1, k, omega)), (S(n, k, omega), Y(n + 1, k, omega))
            split = proof.termwise(new == total(map(expected, parts)), adds(k))
            proof.algebra(new == 0, split, known[0](k), proof["centred"](n + 1, k))
        with proof.let(m, i, k, assuming=[m > n + 1, m <= N]) as ahead:
            new = moment(S, n + 1, i, Y, m, k)
            old = moment(S, n, i, Y, m, k) + moment(Y, n + 1, i, Y, m, k)
            split = proof.termwise(new == old, adds(i))
            proof.algebra(new == 0, split, known[1](m, i, k), uncorrelated(n + 1, m, i, k))
        with proof.let(i, k) as square:
            new = moment(S, n + 1, i, S, n + 1, k)
            old = moment(S, n, i, S, n, k) + moment(Y, n + 1, i, Y, n + 1, k)
            cross = moment(S, n, i, Y, n + 1, k) + moment(S, n, k, Y, n + 1, i)
            split = proof.termwise(new == old + cross, adds(i), adds(k))
            zeros = known[1](n + 1, i, k), known[1](n + 1, k, i)
            variances = known[2](i, k), uncorrelated(n + 1, n + 1, i, k)
            proof.algebra(new == (n + 1) * V(i, k), split, *zeros, *variances)
        proof.algebra(_moments(n + 1), mean, ahead, square)
    proof.induction(proof.goal, start, step)


X, delta = Symbol("X", (INTEGER, OUTCOME), ALPHABET), Symbol("delta", (INTEGER, INDEX, OUTCOME))
_SAMPLE = PROBABILITY | {
    "law": for_all([n, x], _within(n), chance(X(n, omega) == x) == f(x)),
    "independent": for_all(
        [n, m, x, y],
        _within(n),
        _within(m),
        n != m,
        independent(X(n, omega) == x, X(m, omega) == y),
    ),
}
term = Definition("Y", [n, k, omega], t(k, X(n, omega)) - xi(k))
_CENTRED = for_all([n, k], _within(n), expected(term(n, k, omega)) == 0)
_PRODUCT = expected(term(n, i, omega) * term(m, k, omega))


@theorem(
    "the terms of the mean are uncorrelated",
    given=_SAMPLE,
    then=(
        _CENTRED & for_all([n, m, i, k], _within(n), _within(m), when(n == m, C(i, k)) == _PRODUCT)
    ),
    where=[term, *NAMES],
)
def TERMS(proof: Proof) -> None:
    def observation(n: Term) -> Term:
        return function(omega, X(n, omega))

    def by_law(value: Term) -> Term:
        return sum_over(x, value * chance(X(n, omega) == x))

    one = proof.use(NORMALISED, a=a)[2]
    with proof.let(n, k, assuming=_within(n)) as centre:
        law = proof.use(BY_LAW, tau=observation(n), f=function(x, centred(k)))
        masses = xi(k) - xi(k) * sum_over(x, f(x))
        split = proof.termwise(by_law(centred(k)) == masses, proof["law"](n))
        proof.algebra(expected(term(n, k, omega)) == 0, law, split, one)
    with proof.let(n, i, k, assuming=_within(n)) as same:
        law = proof.use(BY_LAW, tau=observation(n), f=function(x, centred(i) * centred(k)))
        equal = proof.termwise(by_law(centred(i) * centred(k)) == C(i, k), proof["law"](n))
        proof.algebra(expected(term(n, i, omega) * term(n, k, omega)) == C(i, k), law, equal)
    with proof.let(n, m, i, k, assuming=[_within(n), _within(m), n != m]) as different:
        fixed = proof.use(
            CONDITIONING,
            proof["independent"](n, m),
            tau=observation(n),
            sigma=observation(m),
            f=function(x, centred(i)),
            H=function(y, function(x, centred(k))),
        )
        apart = expected(term(n, i, omega) * expected(term(m, k, omega)))
        none = proof.termwise(apart == 0, centre(m, k))
        proof.algebra(_PRODUCT == 0, fixed, none)
    with proof.let(n, m, i, k, assuming=[_within(n), _within(m)]):
        goal = when(n == m, C(i, k)) == _PRODUCT
        proof.have(goal, same(n, i, k), different(n, m, i, k))


error = Definition("D", [k, omega], delta(N, k, omega) - xi(k))
_RANDOM_STEP = delta(n, k, omega) == _updated(delta(n - 1, k, omega), t(k, X(n, omega)))
_DRAWS = [[1, 1, 1, 2, 2, 2, 3, 3, 3], [1, 2, 3] * 3]
_MEANS = [
    [[Fraction(seen[:n].count(k), n) for seen in zip(*_DRAWS, strict=True)] for k in (1, 2)]
    for n in (1, 2)
]
_TWO_DRAWS: ExampleValues = {"N": 2, P: Fraction(1, 9), X: _DRAWS, delta: _MEANS}


def efficient(covariance: Term) -> Term:
    return all_of(
        for_all(k, expected(error(k, omega)) == 0),
        for_all([i, k], expected(error(i, omega) * error(k, omega)) == covariance),
        INVERSE,
    )


@theorem(
    "sakrison-covariance",
    given=REGULAR | _SAMPLE | {"4.2": (N >= 1) & for_all([n, k, omega], _within(n), _RANDOM_STEP)},
    then=efficient(C(i, k) / N),
    where=[error, *NAMES],
    example=replace(UNIFORM.having(_TWO_DRAWS), sizes={**UNIFORM.sizes, OUTCOME: 9}),
)
def COVARIANCE(proof: Proof) -> None:
    terms = proof.use(TERMS)
    scaled = proof.call("S", n * (delta(n, k, omega) - xi(k)), n, k, omega)
    with proof.let(n, k, omega, assuming=_within(n)) as adds:
        added = scaled(n, k, omega) == scaled(n - 1, k, omega) + term(n, k, omega)
        proof.algebra(added, proof["4.2"][1](n, k, omega))
    sums = proof.use(UNCORRELATED, adds, terms, V=C)(N)
    moments = proof.detach(proof.detach(sums, proof["4.2"][0]))
    with proof.let(k) as unbiased:
        mean = expected(error(k, omega))
        equal = proof.termwise(expected(scaled(N, k, omega)) == N * mean)
        proof.algebra(mean == 0, equal, moments[0](k), proof["4.2"][0])
    with proof.let(i, k) as covariance:
        spread = expected(error(i, omega) * error(k, omega))
        equal = proof.termwise(
            expected(scaled(N, i, omega) * scaled(N, k, omega)) == N * N * spread
        )
        proof.algebra(spread == C(i, k) / N, equal, moments[2](i, k), proof["4.2"][0])
    proof.algebra(proof.goal, unbiased, covariance, proof.use(SAKRISON_STEP)[0])
