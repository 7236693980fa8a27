"""Theorem 3.2 as it holds: how fast, and how far, the risk can fall when ratios are bounded."""

from fractions import Fraction

from proofs_check.claims.theorems.finite_sets import BELOW_SUM
from proofs_check.claims.theorems.joint_law import ERRORS, JOINT_LAW
from proofs_check.claims.theorems.pairs_of_hypotheses import PAIR_PROGRAMME
from proofs_check.claims.theorems.partitions import FEASIBLE, after, right
from proofs_check.claims.theorems.programmes import TRACE
from proofs_check.claims.theorems.rule import (
    BOUNDED_EXAMPLE,
    DIFFERENT,
    RULE,
    about,
    b,
    c,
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
    FALSE,
    Definition,
    Proof,
    Term,
    chain,
    exists,
    facts,
    for_all,
    function,
    integral,
    sum_over,
    theorem,
    when,
)


def _risk(n: Term | int) -> Term:
    return 1 - rho(n)


def _kept(k: Term, j: Term) -> Term:
    return turns(n, k, j, k)


# The chance of an error that follows decision j.
_errors = Definition("E", [n, j], sum_over(k, pi(n, k, j) * (1 - _kept(k, j))))
_ALL = (*RULE, "ratio bounds")


@theorem(
    "the next risk",
    about(_ALL, _risk(n + 1) == sum_over(j, _errors(n, j)), also={"step": n >= 1}, where=[_errors]),
)
def NEXT_RISK(proof: Proof) -> None:
    trace, law = proof.use(TRACE), proof.use(JOINT_LAW)
    everything = sum_over(j, sum_over(k, pi(n, k, j)))
    reached = sum_over(j, sum_over(k, pi(n, k, j) * _kept(k, j)))
    split = proof.termwise(sum_over(j, _errors(n, j)) == everything - reached, levels=2)
    swapped = proof.use(facts.SUM_ORDER, h=function(k, function(j, pi(n, k, j))))
    whole = proof.termwise(swapped.formula.args[0] == sum_over(k, w(k)), law(n), "step")
    proof.have(proof.goal, split, swapped, whole, trace(n), proof["priors"][1], "step", rounds=0)


@theorem(
    "a decision favours its hypothesis",
    about(RULE, for_all([n, j, l], n >= 1, pi(n, j, l) <= pi(n, l, l))),
)
def FAVOURS(proof: Proof) -> None:
    with proof.let(j, l) as start:
        other, own = (w(law) * integral(x, when(first(x) == l, p(law, x))) for law in (j, l))
        region = proof.termwise(other <= own, proof["first rule"](j), "densities", "first regions")
        proof.have(pi(1, j, l) <= pi(1, l, l), region, "first step")
    with proof.let(n, j, l, assuming=n >= 1) as later:
        other, own = (pi(n, law, i) * turns(n, law, i, l) for law in (j, l))
        with proof.let(i) as region:
            proof.termwise(other <= own, proof["2.1"](n, i, j), "densities", "regions")
        summed = proof.termwise(sum_over(i, other) <= sum_over(i, own), region)
        proof.have(pi(n + 1, j, l) <= pi(n + 1, l, l), summed, "2.3")
    with proof.let(n, j, l, assuming=n >= 1):
        proof.have(pi(n, j, l) <= pi(n, l, l), start(j, l), later(n - 1, j, l))


@theorem(
    "a ratio bound is at most 1",
    about(("densities", "ratio bounds"), for_all([i, k], b(i, k) <= 1)),
)
def AT_MOST_ONE(proof: Proof) -> None:
    with proof.let(i, k):
        ordered = b(i, k) * integral(x, p(k, x)) <= integral(x, p(i, x))
        proof.have(b(i, k) <= 1, proof.termwise(ordered, "densities", "ratio bounds"), "densities")


_SEVERAL = {"several": for_all(j, exists(k, k != j))}
_LEAST = for_all([j, k], j != k, c <= w(j) * b(j, k))


@theorem(
    "a step keeps the floor",
    about(
        _ALL,
        _risk(n + 1) >= c,
        also={
            "step": n >= 1,
            "least": _LEAST,
            "floor": (c > 0) & (_risk(n) >= c),
            "below": for_all(j, c <= w(j)),
        },
        where=[_errors],
    ),
)
def KEEPS_FLOOR(proof: Proof) -> None:
    law, favours, total = proof.use(JOINT_LAW), proof.use(FAVOURS), proof.use(NEXT_RISK)
    now = proof.have(law(n).formula.args[1], law(n), "step")
    beta = proof.call("beta", c / w(j), j)
    with proof.let(j) as betas:
        between = chain(0, "<", beta(j), "<=", 1) & for_all(k, j != k, beta(j) <= b(j, k))
        proof.have(between, "least", proof["below"](j), proof["floor"][0], proof["priors"][0](j))
    with proof.let(j) as feasible:
        after(proof, n, j)
    with proof.let(j) as terms:
        with proof.let(k) as signs:
            proof.have(pi(n, k, j) * (1 - _kept(k, j)) >= 0, now[0](k, j), feasible(j)[0](k))
        proof.use(BELOW_SUM, signs, f=_errors(n, j).args[0])
    before = proof.call("e", sum_over(k, pi(n, k, j)) - pi(n, j, j), j)
    with proof.let(j) as own_column:
        revised = 1 - _kept(j, j)
        one = proof.use(facts.SUM_SINGLE, f=lambda k: pi(n, j, j))
        with proof.let(k) as each:
            single = when(j == k, pi(n, j, j))
            proof.have(
                beta(j) * (pi(n, k, j) * (1 - _kept(k, j)))
                >= beta(j) * revised * single + (beta(j) - revised) * (pi(n, k, j) - single),
                betas(j)[1](k),
                feasible(j)[0](k),
                feasible(j)[2](j, k),
                now[0](k, j),
                rounds=0,
            )
        single = one.formula.args[0]
        others = sum_over(k, pi(n, k, j)) - single
        summed = proof.termwise(
            beta(j) * _errors(n, j) >= beta(j) * revised * single + (beta(j) - revised) * others,
            each,
        )
        proof.have(
            (_errors(n, j) >= before(j)) | (_errors(n, j) >= beta(j) * pi(n, j, j)),
            summed,
            one,
            terms(j)[0](j),
            feasible(j)[0](j),
            betas(j)[0],
            now[0](j, j),
            rounds=0,
            algebraic=True,
        )
    with proof.let(j, assuming=_errors(n, j) >= beta(j) * pi(n, j, j)) as flips:
        with proof.let(l) as columns:
            with proof.let(assuming=j != l) as other_column:
                proof.have(
                    _errors(n, l) >= beta(j) * pi(n, j, l),
                    terms(l)[1](j, l),
                    feasible(l)[2](j, l),
                    feasible(l)[0](l),
                    betas(j)[0],
                    betas(j)[1](l),
                    favours(n, j, l),
                    now[0](j, l),
                    "step",
                    rounds=0,
                    algebraic=True,
                )
            proof.have(_errors(n, l) >= beta(j) * pi(n, j, l), other_column)
        summed = proof.termwise(
            sum_over(l, _errors(n, l)) >= beta(j) * sum_over(l, pi(n, j, l)), columns
        )
        proof.have(_risk(n + 1) >= c, summed, total, now[1](j), proof["priors"][0](j))
    with proof.let(assuming=for_all(j, _errors(n, j) >= before(j))) as no_fall:
        everything = sum_over(j, sum_over(k, pi(n, k, j)))
        summed = proof.termwise(sum_over(j, _errors(n, j)) >= everything - rho(n))
        swapped = proof.use(facts.SUM_ORDER, h=function(k, function(j, pi(n, k, j))))
        whole = proof.termwise(swapped.formula.args[0] == sum_over(k, w(k)), now[1])
        proof.have(
            _risk(n + 1) >= c, summed, swapped, whole, total, proof["priors"][1], "floor", rounds=0
        )
    proof.have(proof.goal, no_fall, flips, own_column, rounds=1)


@theorem(
    "eq-3.7-corrected",
    about(_ALL, for_all(n, n >= 1, rho(n) <= 1 - c), also={**_SEVERAL, "least": _LEAST}),
    extended(BOUNDED_EXAMPLE, {"c": Fraction(1, 6)}),
)
def FLOOR(proof: Proof) -> None:
    at_most_one, positive, errors = proof.use(AT_MOST_ONE), proof["priors"][0], proof.use(ERRORS)
    with proof.let(j) as below:
        other, apart = proof.obtain("k", proof["several"](j))
        proof.have(c <= w(j), proof["least"](j, other), apart, at_most_one(j, other), positive(j))
    feasible = proof.use(FEASIBLE)
    with proof.let(k) as signs:
        proof.have(w(k) - pi(1, k, k) >= 0, errors(1))
    two = proof.use(BELOW_SUM, signs, f=function(k, w(k) - pi(1, k, k)))
    other, apart = proof.obtain("l", proof["several"](j))
    pair = proof.have(
        w(j) * (1 - right(j)) + w(other) * (1 - right(other)) <= _risk(1),
        two[1](j, other),
        apart,
        errors(1),
        proof["first step"](j, j),
        proof["first step"](other, other),
        rounds=0,
    )
    start = proof.have(
        rho(1) <= 1 - c,
        pair,
        apart,
        feasible[2](j, other),
        feasible[0](other),
        proof["least"](j, other),
        below(other),
        positive(j),
        rounds=0,
    )
    with proof.let(n, assuming=[n >= 1, rho(n) <= 1 - c]) as step:
        with proof.let(assuming=c > 0) as kept:
            proof.use(KEEPS_FLOOR, below)
        proof.have(rho(n + 1) <= 1 - c, kept, errors(n + 1), k)
    proof.induction(proof.goal, start, step)


_bound = Definition(
    "f",
    [j, k],
    (w(j) * b(j, k) * (1 - b(k, j)) + _risk(n) * b(k, j) * (1 - b(j, k))) / (1 - b(j, k) * b(k, j)),
)


@theorem(
    "eq-3.6",
    about(
        _ALL,
        rho(n + 1) <= 1 - c,
        also={
            **_SEVERAL,
            **DIFFERENT,
            "step": n >= 1,
            "3.5": for_all(k, rho(n) >= 1 - w(k)),
            "least": for_all([j, k], j != k, c <= _bound(j, k)),
        },
        where=[_bound, _errors],
    ),
    extended(BOUNDED_EXAMPLE, {"c": Fraction(3, 16), "n": 1}),
)
def ONE_STEP_BOUND(proof: Proof) -> None:
    law, errors, total = proof.use(JOINT_LAW), proof.use(ERRORS), proof.use(NEXT_RISK)
    now = proof.have(law(n).formula.args[1], law(n), "step")
    r = proof.call("r", _risk(n))()
    sign = proof.have((r >= 0) & (_risk(n + 1) >= 0), errors(n), errors(n + 1), "step", k)
    with proof.let(j, k, assuming=j != k) as ratios:
        within = chain(0, "<=", b(j, k), "<", 1) & chain(0, "<=", b(k, j), "<", 1)
        proof.have(within, "different laws", proof["ratio bounds"][0])
    with proof.let(assuming=c > r) as impossible:
        # f_jk is an average of w_j b_jk and r, so (3.7) would put r above c.
        with proof.let(j, k, assuming=j != k) as least:
            proof.have(
                c <= w(j) * b(j, k), proof["least"](j, k), ratios(j, k), rounds=0, algebraic=True
            )
        proof.have(FALSE, proof.use(FLOOR, least)(n), "step")
    with proof.let(j) as feasible:
        after(proof, n, j)
    revised = proof.call("a", 1 - _kept(j, j), j)
    lost = proof.call("D", sum_over(j, w(j) * revised(j)))()
    with proof.let(j) as signs:
        proof.have(w(j) * revised(j) >= 0, feasible(j)[0](j), proof["priors"][0](j))
    two = proof.use(BELOW_SUM, signs, f=lost.args[0])
    # The next risk is an average, with weights pi_kj/r, of its values were all of r at (k, j).
    change = proof.call("V", 1 - _kept(k, j) - revised(k), k, j)
    with proof.let(k, j, assuming=k != j) as vertex:
        pair = proof.use(
            PAIR_PROGRAMME,
            ratios(j, k),
            sign,
            proof["priors"][0](j),
            feasible(j)[0](j),
            feasible(j)[0](k),
            feasible(j)[2](j, k),
            feasible(j)[2](k, j),
            s=_kept(j, j),
            t=_kept(k, j),
            A=w(j),
            R=r,
            beta=b(j, k),
            gamma=b(k, j),
        )
        corner = pair.formula.args[1].args[2]
        same = proof.identity(w(j) + r - corner == _bound(j, k), ratios(j, k))
        column_risk = w(j) * revised(j) + r * (1 - _kept(k, j))
        least = proof.have(
            column_risk >= c,
            pair,
            same,
            proof["least"](j, k),
            impossible,
            proof["3.5"](j),
            rounds=0,
        )
        proof.have(
            lost + r * change(k, j) >= c,
            least,
            two[1](j, k),
            proof["3.5"](k),
            feasible(k)[0](k),
            rounds=0,
        )
    entry = pi(n, k, j) * (1 - _kept(k, j))
    with proof.let(k) as rows:
        one = proof.use(facts.SUM_SINGLE, j=k, f=function(j, pi(n, k, j)))
        whole, single = sum_over(j, pi(n, k, j)), one.formula.args[0]
        with proof.let(j) as each:
            off = pi(n, k, j) - when(k == j, pi(n, k, j))
            proof.have(
                r * entry - r * revised(k) * pi(n, k, j) >= (c - lost) * off,
                vertex(k, j),
                now[0](k, j),
                rounds=0,
            )
        summed = proof.termwise(
            r * sum_over(j, entry) - r * revised(k) * whole >= (c - lost) * (whole - single), each
        )
        proof.have(
            r * sum_over(j, entry) - r * (w(k) * revised(k)) >= (c - lost) * (w(k) - pi(n, k, k)),
            summed,
            one,
            now[1](k),
        )
    missed, by_rows = sum_over(k, w(k) - pi(n, k, k)), sum_over(k, sum_over(j, entry))
    summed = proof.termwise(r * by_rows - r * lost >= (c - lost) * missed, rows)
    swapped = proof.use(facts.SUM_ORDER, h=function(k, function(j, entry)))
    known = proof.have(
        (by_rows == _risk(n + 1)) & (missed == r), swapped, total, errors(n), "step", rounds=0
    )
    proof.have(proof.goal, summed, known, sign, impossible, algebraic=True)
