"""Theorem 3.1 for two hypotheses: (3.4), its side cases, and its sharpness."""

from fractions import Fraction

from proofs_check.claims.theorems.finite_sets import TWO_TERMS, exhaustive
from proofs_check.claims.theorems.joint_law import JOINT_LAW
from proofs_check.claims.theorems.partitions import FEASIBLE, inner, right
from proofs_check.claims.theorems.programmes import FIRST_RHO, ONE_STEP
from proofs_check.claims.theorems.rule import (
    DIFFERENT,
    FIRST_STEP,
    RULE,
    b,
    delta,
    first,
    first_chance,
    i,
    j,
    k,
    l,
    n,
    p,
    pi,
    rho,
    rule_theorem,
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
    Step,
    Symbol,
    Term,
    all_of,
    chain,
    exists,
    for_all,
    function,
    implies,
    integrable,
    integral,
    maximum,
    measurable,
    sum_over,
    theorem,
    variables,
    when,
)
from proofs_check.logic.theorem import ExampleValues

s, t, A, R, beta, gamma = variables("s t A R beta gamma")


def corner_value(A: Term, R: Term, beta: Term, gamma: Term) -> Term:
    """A s + R t, where both constraints bind."""
    return (A * (1 - beta) + R * (1 - gamma)) / (1 - beta * gamma)


_corner = corner_value(A, R, beta, gamma)
_RATIOS = chain(0, "<=", beta, "<", 1) & chain(0, "<=", gamma, "<", 1)
_ROWS = s + beta * t <= 1, t + gamma * s <= 1


@theorem(
    "the corner of a pair of constraints",
    given={
        "ratios": _RATIOS,
        "constraints": all_of(*_ROWS),
        "balanced": (beta * A <= R) & (gamma * R <= A),
    },
    then=A * s + R * t <= _corner,
)
def CORNER(proof: Proof) -> None:
    determinant = proof.have(1 - beta * gamma > 0, "ratios")
    slacks = (A - gamma * R) * (1 - s - beta * t), (R - beta * A) * (1 - t - gamma * s)
    gap = (_corner - (A * s + R * t)) * (1 - beta * gamma)
    same = proof.identity(gap == slacks[0] + slacks[1], determinant)
    signs = [proof.algebra(x >= 0, "constraints", "balanced") for x in slacks]
    proof.algebra(proof.goal, proof.have(gap >= 0, same, *signs), determinant)


@theorem(
    "redundant-constraints-corrected",
    given={
        "weights": (A >= 0) & (R >= 0),
        "ratios": _RATIOS,
        "constraints": all_of(s >= 0, t >= 0, *_ROWS),
    },
    then=A * s + R * t <= maximum(maximum(A, R), _corner),
    example=Example(dict.fromkeys(("s", "t", "A", "R", "beta", "gamma"), Fraction(1, 2))),
)
def PAIR_PROGRAMME(proof: Proof) -> None:
    proof.throughout("weights", "ratios", "constraints")
    value = A * s + R * t
    axes = proof.algebra(implies(R <= beta * A, value <= A) & implies(A <= gamma * R, value <= R))
    with proof.let(assuming=[beta * A <= R, gamma * R <= A]) as balanced:
        proof.use(CORNER)
    proof.have(proof.goal, axes, balanced)


one, two = variables("1 2", INDEX)
_TWO = {"two hypotheses": exhaustive(one, two)}
_BALANCED = {"balanced": (w(two) >= b(one, two) * w(one)) & (w(one) >= b(two, one) * w(two))}
bound = corner_value(w(one), w(two), b(one, two), b(two, one))
_PAIR: ExampleValues = {"1": 1, "2": 2}


def _ratios(proof: Proof) -> Step:
    within = chain(0, "<=", b(one, two), "<", 1) & chain(0, "<=", b(two, one), "<", 1)
    return proof.have(within, "different laws", "ratio bounds", proof["two hypotheses"][0])


@rule_theorem(
    "eq-3.4-corrected",
    ONE_STEP,
    given={**_TWO, **DIFFERENT, **_BALANCED},
    then=rho(1) <= bound,
    example=_PAIR,
)
def PAIR_BOUND(proof: Proof) -> None:
    value, feasible = proof.use(FIRST_RHO), proof.use(FEASIBLE)
    split = proof.use(TWO_TERMS, i=one, k=two, f=lambda k: w(k) * right(k))
    known = "balanced", _ratios(proof), feasible, proof["two hypotheses"][0]
    corner = proof.use(CORNER, *known, s=right(one), t=right(two), A=w(one), R=w(two))
    proof.have(proof.goal, value, split, corner)


equal_bound = (2 - b(one, two) - b(two, one)) / (2 * (1 - b(one, two) * b(two, one)))


@rule_theorem(
    "eq-3.4-equal-priors-corrected",
    ONE_STEP,
    given={**_TWO, **DIFFERENT, "equal priors": for_all(k, w(k) == Fraction(1, 2))},
    then=rho(1) <= equal_bound,
    example=_PAIR,
)
def EQUAL_PRIORS(proof: Proof) -> None:
    ratios = _ratios(proof)
    general = proof.use(PAIR_BOUND, ratios, "equal priors")
    halves = proof["equal priors"](one), proof["equal priors"](two)
    proof.algebra(proof.goal, general, ratios, *halves)


_g = Symbol("g", (POINT,))


@rule_theorem(
    "the first rule is the best",
    FIRST_STEP,
    given={
        "integrable": integrable(x, _g(x)),
        "a choice": for_all(x, exists(k, _g(x) <= w(k) * p(k, x))),
    },
    then=integral(x, _g(x)) <= rho(1),
)
def FIRST_IS_BEST(proof: Proof) -> None:
    with proof.let(x) as pointwise:
        other, below = proof.obtain("l", proof["a choice"](x))
        chosen = sum_over(k, w(k) * when(first(x) == k, p(k, x)))
        same = proof.termwise(chosen == w(first(x)) * p(first(x), x), at=first(x))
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


@rule_theorem(
    "eq-3.4-sharp",
    (*FIRST_STEP, "ratio bounds"),
    given={**_TWO, **DIFFERENT, **_BALANCED, "two values": _TWO_VALUES},
    then=rho(1) == bound,
    example={**_PAIR, _success: lambda x: x == 1},
)
def SHARP(proof: Proof) -> None:
    proof.throughout(proof["densities"][0], "two values")
    z1 = proof.call("z_1", integral(x, when(_success(x), p(one, x))))()
    z2 = proof.call("z_2", integral(x, when(_success(x), 0, p(two, x))))()
    rows = z1 + b(one, two) * z2, z2 + b(two, one) * z1
    masses = [
        proof.termwise(r == integral(x, p(k, x))) for r, k in zip(rows, (one, two), strict=True)
    ]
    tight = proof.have((rows[0] == 1) & (rows[1] == 1), *masses)
    value = proof.algebra(w(one) * z1 + w(two) * z2 == bound, tight, _ratios(proof))
    chosen = when(_success(x), w(one) * p(one, x), w(two) * p(two, x))
    same = proof.termwise(integral(x, chosen) == w(one) * z1 + w(two) * z2)
    best = proof.use(FIRST_IS_BEST, one, two, g=function(x, chosen))
    proof.have(proof.goal, value, same, best, proof.use(PAIR_BOUND))


_LOPSIDED: ExampleValues = {
    **_PAIR,
    w: [Fraction(1, 5), Fraction(4, 5)],
    pi: lambda n, k, j: when(j == 2, when(k == 1, Fraction(1, 5), Fraction(4, 5))),
    **dict.fromkeys((first, delta, "l"), 2),
}


@rule_theorem(
    "condition-3.2-needed",
    (*FIRST_STEP, "ratio bounds"),
    given={**_TWO, **DIFFERENT, "lopsided": w(one) < b(two, one) * w(two)},
    then=rho(1) > bound,
    example=_LOPSIDED,
)
def WITHOUT_CONDITION(proof: Proof) -> None:
    constant = proof.use(FIRST_IS_BEST, proof["densities"][0], two, g=lambda x: w(two) * p(two, x))
    scaled = proof.termwise(
        integral(x, w(two) * p(two, x)) == w(two) * integral(x, p(two, x)), "densities"
    )
    above = proof.algebra(w(two) > bound, _ratios(proof), "lopsided")
    proof.have(proof.goal, constant, scaled, above, proof["densities"][0](two))


_DOMINANT = {"lopsided": for_all(k, k != l, w(k) < b(l, k) * w(l))}


@rule_theorem(
    "a dominant prior decides",
    ("densities", "priors", "first regions", "first rule", "ratio bounds"),
    given=_DOMINANT,
    then=for_all([k, i], i != l, first_chance(k, i) == 0),
)
def DOMINANT(proof: Proof) -> None:
    signs, ratios, positive = proof["densities"][1], proof["ratio bounds"][1], proof["priors"][0]
    with proof.let(k, i, assuming=i != l):
        with proof.let(x, assuming=first(x) == i) as nowhere:
            preferred = proof.have(w(l) * p(l, x) <= w(i) * p(i, x), proof["first rule"](l, x))
            vanishes = proof.have(p(l, x) <= 0, preferred, "lopsided", ratios, signs, positive(l))
            proof.have(p(k, x) == 0, vanishes, "lopsided", ratios, signs, positive(k), positive(l))
        proof.termwise(proof.goal_at(k, i), nowhere, "densities", "first regions")


def _always(n: Term | int) -> Term:
    return for_all([k, i], i != l, pi(n, k, i) == 0)


@rule_theorem(
    "eq-3.4-side-cases",
    (*RULE, "ratio bounds"),
    given=_DOMINANT,
    then=for_all(n, n >= 1, rho(n) == w(l)),
    example=_LOPSIDED,
)
def SIDE_CASES(proof: Proof) -> None:
    law = proof.use(JOINT_LAW)
    start = proof.have(_always(1), proof.use(DOMINANT), "first step")
    with proof.let(n, assuming=[n >= 1, _always(n)]) as priors_again, proof.let(k):
        same = proof.termwise(sum_over(j, pi(n, k, j)) == pi(n, k, l), at=l)
        proof.have(pi(n, k, l) == w(k), same, law(n))
    with proof.let(n, assuming=[n >= 1, _always(n)]) as step:
        with proof.let(k, x) as rule:
            chosen = delta(n, l, x)
            proof.have(w(k) * p(k, x) <= w(chosen) * p(chosen, x), "2.1", priors_again(n))
        kept = proof.use(DOMINANT, rule, proof["regions"](n, l), d=function(x, delta(n, l, x)))
        with proof.let(k, i, assuming=i != l):
            inflow = proof.termwise(sum_over(j, pi(n, k, j) * turns(n, k, j, i)) == 0, kept(k, i))
            proof.have(pi(n + 1, k, i) == 0, inflow, proof["2.3"](n, k, i))
    always = proof.induction(for_all(n, n >= 1, _always(n)), start, step)
    with proof.let(n, assuming=n >= 1):
        same = proof.termwise(rho(n) == pi(n, l, l), always(n), at=l)
        proof.have(rho(n) == w(l), same, always(n), priors_again(n, l))
