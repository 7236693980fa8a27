"""Theorem 3.1 for two hypotheses: (3.4), its side cases, and its sharpness."""

from fractions import Fraction

from proofs_check.claims.theorems.finite_sets import TWO_TERMS, by_one_term, listed
from proofs_check.claims.theorems.joint_law import JOINT_LAW
from proofs_check.claims.theorems.partitions import FEASIBLE, inner, right
from proofs_check.claims.theorems.programmes import FIRST_RHO, ONE_STEP
from proofs_check.claims.theorems.rule import (
    BOUNDED_EXAMPLE,
    DIFFERENT,
    FIRST_STEP,
    RULE,
    about,
    b,
    delta,
    extended,
    first,
    i,
    j,
    k,
    l,
    n,
    p,
    pi,
    rho,
    turns,
    w,
    x,
)
from proofs_check.logic import (
    INDEX,
    POINT,
    TRUTH,
    Example,
    Proof,
    Statement,
    Step,
    Symbol,
    Term,
    all_of,
    chain,
    exists,
    for_all,
    function,
    integrable,
    integral,
    maximum,
    measurable,
    sum_over,
    tabled,
    theorem,
    variables,
    when,
)

s, t, A, R, beta, gamma = variables("s t A R beta gamma")


def corner_value(A: Term, R: Term, beta: Term, gamma: Term) -> Term:
    """A s + R t, where both constraints bind."""
    return (A * (1 - beta) + R * (1 - gamma)) / (1 - beta * gamma)


_corner = corner_value(A, R, beta, gamma)
_RATIOS = chain(0, "<=", beta, "<", 1) & chain(0, "<=", gamma, "<", 1)
_ROWS = s + beta * t <= 1, t + gamma * s <= 1


@theorem(
    "the corner of a pair of constraints",
    Statement(
        given={
            "ratios": _RATIOS,
            "constraints": all_of(*_ROWS),
            "balanced": (beta * A <= R) & (gamma * R <= A),
        },
        then=A * s + R * t <= _corner,
    ),
)
def CORNER(proof: Proof) -> None:
    determinant = proof.have(1 - beta * gamma > 0, "ratios")
    slacks = (A - gamma * R) * (1 - s - beta * t), (R - beta * A) * (1 - t - gamma * s)
    gap = (_corner - (A * s + R * t)) * (1 - beta * gamma)
    same = proof.identity(gap == slacks[0] + slacks[1], determinant)
    signs = [proof.have(x >= 0, "constraints", "balanced", algebraic=True) for x in slacks]
    proof.have(proof.goal, proof.have(gap >= 0, same, *signs), determinant, algebraic=True)


@theorem(
    "redundant-constraints-corrected",
    Statement(
        given={
            "weights": (A >= 0) & (R >= 0),
            "ratios": _RATIOS,
            "constraints": all_of(s >= 0, t >= 0, *_ROWS),
        },
        then=A * s + R * t <= maximum(maximum(A, R), _corner),
    ),
    Example(dict.fromkeys(("s", "t", "A", "R", "beta", "gamma"), Fraction(1, 2))),
)
def PAIR_PROGRAMME(proof: Proof) -> None:
    proof.throughout("weights", "ratios", "constraints")
    cases = []
    for heavy, light, ratio in ((A, R, beta), (R, A, gamma)):
        with proof.let(assuming=light <= ratio * heavy) as lopsided:
            proof.have(A * s + R * t <= heavy, algebraic=True)
        cases.append(lopsided)
    with proof.let(assuming=[beta * A <= R, gamma * R <= A]) as balanced:
        proof.use(CORNER)
    proof.have(proof.goal, *cases, balanced)


one, two = variables("1 2", INDEX)
_TWO = {"two hypotheses": listed(one, two)}
_BALANCED = {"balanced": (w(two) >= b(one, two) * w(one)) & (w(one) >= b(two, one) * w(two))}
bound = corner_value(w(one), w(two), b(one, two), b(two, one))
_PAIR = extended(BOUNDED_EXAMPLE, {"1": 1, "2": 2})


def _ratios(proof: Proof) -> Step:
    within = chain(0, "<=", b(one, two), "<", 1) & chain(0, "<=", b(two, one), "<", 1)
    return proof.have(
        within, "different laws", proof["ratio bounds"][0], proof["two hypotheses"][0]
    )


@theorem(
    "eq-3.4-corrected",
    about(ONE_STEP, rho(1) <= bound, also={**_TWO, **DIFFERENT, **_BALANCED}),
    _PAIR,
)
def PAIR_BOUND(proof: Proof) -> None:
    value, feasible = proof.use(FIRST_RHO), proof.use(FEASIBLE)
    split = proof.use(TWO_TERMS, i=one, k=two, f=lambda k: w(k) * right(k))
    corner = proof.use(
        CORNER,
        "balanced",
        _ratios(proof),
        feasible[2](one, two),
        feasible[2](two, one),
        proof["two hypotheses"][0],
        s=right(one),
        t=right(two),
        A=w(one),
        R=w(two),
        beta=b(one, two),
        gamma=b(two, one),
    )
    proof.have(proof.goal, value, split, corner)


equal_bound = (2 - b(one, two) - b(two, one)) / (2 * (1 - b(one, two) * b(two, one)))


@theorem(
    "eq-3.4-equal-priors-corrected",
    about(
        ONE_STEP,
        rho(1) <= equal_bound,
        also={**_TWO, **DIFFERENT, "equal priors": for_all(k, w(k) == Fraction(1, 2))},
    ),
    _PAIR,
)
def EQUAL_PRIORS(proof: Proof) -> None:
    ratios = _ratios(proof)
    general = proof.use(PAIR_BOUND, ratios, "equal priors")
    halves = proof["equal priors"](one), proof["equal priors"](two)
    proof.have(proof.goal, general, ratios, *halves, algebraic=True)


_g = Symbol("g", (POINT,))


@theorem(
    "the first rule is the best",
    about(
        FIRST_STEP,
        integral(x, _g(x)) <= rho(1),
        also={
            "integrable": integrable(x, _g(x)),
            "a choice": for_all(x, exists(k, _g(x) <= w(k) * p(k, x))),
        },
    ),
)
def FIRST_IS_BEST(proof: Proof) -> None:
    with proof.let(x) as pointwise:
        other, below = proof.obtain("l", proof["a choice"](x))
        chosen = sum_over(k, w(k) * when(first(x) == k, p(k, x)))
        same = by_one_term(
            proof, chosen == w(first(x)) * p(first(x), x), k, first(x), w(k) * p(k, x)
        )
        proof.have(_g(x) <= chosen, below, same, proof["first rule"](other, x))
    better = proof.termwise(
        integral(x, _g(x)) <= inner(w, right), pointwise, "integrable", "densities", "first regions"
    )
    proof.have(proof.goal, better, proof.use(FIRST_RHO))


_success = Symbol("S", (POINT,), TRUTH)
_TWO_VALUES = measurable(x, _success(x)) & for_all(
    x,
    when(_success(x), p(two, x) == b(two, one) * p(one, x), p(one, x) == b(one, two) * p(two, x)),
)


@theorem(
    "eq-3.4-sharp",
    about(
        (*FIRST_STEP, "ratio bounds"),
        rho(1) == bound,
        also={**_TWO, **DIFFERENT, **_BALANCED, "two values": _TWO_VALUES},
    ),
    extended(_PAIR, {_success: lambda x: x == 1}),
)
def SHARP(proof: Proof) -> None:
    proof.throughout(proof["densities"][0], "two values")
    z1 = proof.call("z_1", integral(x, when(_success(x), p(one, x))))()
    z2 = proof.call("z_2", integral(x, when(_success(x), 0, p(two, x))))()
    rows = [
        proof.termwise(z1 + b(one, two) * z2 == integral(x, p(one, x))),
        proof.termwise(z2 + b(two, one) * z1 == integral(x, p(two, x))),
    ]
    tight = proof.have((z1 + b(one, two) * z2 == 1) & (z2 + b(two, one) * z1 == 1), *rows)
    value = proof.have(
        w(one) * z1 + w(two) * z2 == bound, tight, _ratios(proof), rounds=0, algebraic=True
    )
    chosen = when(_success(x), w(one) * p(one, x), w(two) * p(two, x))
    same = proof.termwise(integral(x, chosen) == w(one) * z1 + w(two) * z2)
    best = proof.use(FIRST_IS_BEST, one, two, g=function(x, chosen))
    proof.have(proof.goal, value, same, best, proof.use(PAIR_BOUND), rounds=0)


_LOPSIDED = extended(
    _PAIR,
    {
        w: tabled([Fraction(1, 5), Fraction(4, 5)]),
        pi: lambda n, k, j: when(j == 2, when(k == 1, Fraction(1, 5), Fraction(4, 5))),
        first: lambda x: 2,
        delta: lambda n, j, x: 2,
        "l": 2,
    },
)


@theorem(
    "condition-3.2-needed",
    about(
        (*FIRST_STEP, "ratio bounds"),
        rho(1) > bound,
        also={**_TWO, **DIFFERENT, "lopsided": w(one) < b(two, one) * w(two)},
    ),
    _LOPSIDED,
)
def WITHOUT_CONDITION(proof: Proof) -> None:
    constant = proof.use(FIRST_IS_BEST, proof["densities"][0], two, g=lambda x: w(two) * p(two, x))
    scaled = proof.termwise(
        integral(x, w(two) * p(two, x)) == w(two) * integral(x, p(two, x)), "densities"
    )
    above = proof.have(w(two) > bound, _ratios(proof), "lopsided", algebraic=True)
    proof.have(proof.goal, constant, scaled, above, proof["densities"][0](two))


_DOMINANT = {"lopsided": for_all(k, k != l, w(k) < b(l, k) * w(l))}


@theorem(
    "a dominant prior decides",
    about(
        ("densities", "priors", "first regions", "first rule", "ratio bounds"),
        for_all([k, i], i != l, integral(x, when(first(x) == i, p(k, x))) == 0),
        also=_DOMINANT,
    ),
)
def DOMINANT(proof: Proof) -> None:
    signs, ratios, positive = proof["densities"][1], proof["ratio bounds"][1], proof["priors"][0]
    with proof.let(k, i, assuming=i != l):
        with proof.let(x, assuming=first(x) == i) as nowhere:
            preferred = proof.have(w(l) * p(l, x) <= w(i) * p(i, x), proof["first rule"](l, x))
            vanishes = proof.have(
                p(l, x) <= 0,
                preferred,
                proof["lopsided"](i),
                ratios(l, i, x),
                signs(i, x),
                positive(l),
                rounds=0,
            )
            proof.have(
                p(k, x) == 0,
                vanishes,
                proof["lopsided"](k),
                ratios(l, k, x),
                signs(k, x),
                positive(k),
                positive(l),
                rounds=0,
            )
        proof.termwise(proof.goal_at(k, i), nowhere, "densities", "first regions")


def _always(n: Term | int) -> Term:
    return for_all([k, i], i != l, pi(n, k, i) == 0)


@theorem(
    "eq-3.4-side-cases",
    about((*RULE, "ratio bounds"), for_all(n, n >= 1, rho(n) == w(l)), also=_DOMINANT),
    _LOPSIDED,
)
def SIDE_CASES(proof: Proof) -> None:
    law = proof.use(JOINT_LAW)
    start = proof.have(_always(1), proof.use(DOMINANT), "first step")
    with proof.let(n, assuming=[n >= 1, _always(n)]) as priors_again, proof.let(k):
        same = by_one_term(proof, sum_over(j, pi(n, k, j)) == pi(n, k, l), j, l, pi(n, k, j))
        proof.have(pi(n, k, l) == w(k), same, law(n))
    with proof.let(n, assuming=[n >= 1, _always(n)]) as step:
        with proof.let(k, x) as rule:
            chosen = delta(n, l, x)
            proof.have(
                w(k) * p(k, x) <= w(chosen) * p(chosen, x),
                proof["2.1"](n, l, k, x),
                priors_again(n),
            )
        kept = proof.use(DOMINANT, rule, proof["regions"](n, l), d=function(x, delta(n, l, x)))
        with proof.let(k, i, assuming=i != l):
            inflow = proof.termwise(sum_over(j, pi(n, k, j) * turns(n, k, j, i)) == 0, kept(k, i))
            proof.have(pi(n + 1, k, i) == 0, inflow, proof["2.3"](n, k, i))
    always = proof.induction(for_all(n, n >= 1, _always(n)), start, step)
    with proof.let(n, assuming=n >= 1):
        same = by_one_term(proof, rho(n) == pi(n, l, l), k, l, pi(n, k, k), always(n))
        proof.have(rho(n) == w(l), same, always(n), priors_again(n, l))
