"""Theorem 3.1 as it holds: the programme LP, the most of <w, z> with B z <= e and z >= 0."""

from fractions import Fraction

from proofs_check.claims.theorems.consistency import (
    BOUNDS,
    CONVERGES,
    NEARS_STOPPING_SET,
    L,
    epsilon,
    nearly_stopped,
)
from proofs_check.claims.theorems.finite_sets import BELOW_SUM
from proofs_check.claims.theorems.joint_law import JOINT_LAW, LAW, REVISION_LAW
from proofs_check.claims.theorems.monotone import stopped
from proofs_check.claims.theorems.partitions import (
    CHANCES,
    DUALITY,
    FEASIBLE,
    TRANSPOSE,
    after,
    column,
    inner,
    right,
    row,
    u,
    y,
    z,
)
from proofs_check.claims.theorems.rule import (
    BOUNDED_EXAMPLE,
    HYPOTHESES,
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
    INDEX,
    INTEGER,
    Definition,
    Proof,
    Statement,
    Symbol,
    Term,
    all_of,
    exists,
    facts,
    for_all,
    function,
    implies,
    integral,
    maximum,
    recursion,
    sum_over,
    tabled,
    tends_to,
    theorem,
    when,
)

_THREE_QUARTERS = tabled([Fraction(3, 4)] * 2)  # B^-1 e in the example
_FEASIBLE = {"feasible": for_all(k, z(k) >= 0) & for_all(i, row(i, z) <= 1)}
_SOLUTION = {"solution": for_all(i, row(i, u) == 1)}
_first_right = Definition("r", [k], right(k))
ONE_STEP = ("densities", "first regions", "first step", "ratio bounds")


@theorem(
    "the first chance of being right",
    about(["first step"], rho(1) == inner(w, right), where=[right]),
)
def FIRST_RHO(proof: Proof) -> None:
    proof.termwise(proof.goal, "first step")


@theorem(
    "the value of the dual",
    Statement(
        given={**_SOLUTION, "dual": for_all(k, column(k, y) == w(k))},
        then=sum_over(i, y(i)) == inner(w, u),
    ),
)
def DUAL_VALUE(proof: Proof) -> None:
    swapped = proof.use(TRANSPOSE, z=u)
    left = proof.termwise(inner(w, u) == swapped.formula.args[0], "dual")
    right = proof.termwise(sum_over(i, y(i)) == swapped.formula.args[1], "solution")
    proof.have(proof.goal, swapped, left, right)


_INVERSES = (_SOLUTION["solution"], for_all(k, column(k, y) == w(k)))


@theorem(
    "theorem-3.1-corrected",
    about(
        ONE_STEP,
        all_of(
            rho(1) == inner(w, right),
            for_all(k, right(k) >= 0),
            for_all(i, row(i, right) <= 1),
            inner(w, z) <= sum_over(i, y(i)),
            implies(*_INVERSES, (rho(1) <= inner(w, u)) & (sum_over(i, y(i)) == inner(w, u))),
        ),
        also={**_FEASIBLE, "dual": for_all(i, y(i) >= 0) & for_all(k, column(k, y) >= w(k))},
        where=[_first_right],
    ),
    extended(BOUNDED_EXAMPLE, {z: _THREE_QUARTERS, y: lambda k: Fraction(3, 8)}),
)
def AT_FIRST(proof: Proof) -> None:
    value, feasible = proof.use(FIRST_RHO), proof.use(FEASIBLE)
    swapped = proof.use(TRANSPOSE)
    low, high = swapped.formula.args
    dual = proof.termwise(inner(w, z) <= low, proof["dual"][1], proof["feasible"][0])
    primal = proof.termwise(high <= sum_over(i, y(i)), proof["dual"][0], proof["feasible"][1])
    with proof.let(assuming=_INVERSES) as inverse:
        dual_value = proof.use(DUAL_VALUE)
        bound = proof.use(DUALITY, proof["dual"][0], feasible[1], v=w, z=right)
        proof.have((rho(1) <= inner(w, u)) & dual_value.formula, value, bound, dual_value)
    proof.have(proof.goal, value, feasible[0], feasible[1], swapped, dual, primal, inverse)


@theorem(
    "near the stopping set",
    about(
        (*LAW, "ratio bounds"),
        (1 - epsilon) * inner(w, z) <= rho(n),
        also={**_FEASIBLE, "step": n >= 1, "near": for_all([k, j], nearly_stopped)},
    ),
)
def NEAR_STOP(proof: Proof) -> None:
    law = proof.use(JOINT_LAW)
    now = proof.have(law(n).formula.args[1], law(n), "step")
    value, entry = inner(w, z), z(k) * pi(n, k, j)
    with proof.let(k) as rows:
        spread = proof.termwise(sum_over(j, entry) == z(k) * sum_over(j, pi(n, k, j)))
        proof.have(sum_over(j, entry) == w(k) * z(k), spread, now[1](k))
    by_rows = proof.termwise(value == sum_over(k, sum_over(j, entry)), rows)
    swapped = proof.use(facts.SUM_ORDER, h=function(k, function(j, entry)))
    with proof.let(j) as columns:
        slack = epsilon * w(j) * value
        near = sum_over(k, entry) <= pi(n, j, j) * row(j, z) + slack
        bound = proof.termwise(near, "near", proof["feasible"][0])
        proof.have(
            sum_over(k, entry) <= pi(n, j, j) + slack, bound, proof["feasible"][1](j), now[0](j, j)
        )
    slacks = epsilon * value * sum_over(j, w(j))
    summed = proof.termwise(sum_over(j, sum_over(k, entry)) <= rho(n) + slacks, columns)
    proof.have(proof.goal, by_rows, swapped, summed, proof["priors"][1])


@theorem(
    "theorem-3.1-limit",
    about(
        BOUNDS,
        for_all(n, n >= 1, stopped(n), rho(n) >= inner(w, z))
        & exists(L, tends_to(n, rho(n), L), inner(w, z) <= L),
        also=_FEASIBLE,
        where=[stopped],
    ),
    extended(BOUNDED_EXAMPLE, {z: _THREE_QUARTERS}),
)
def IN_THE_LIMIT(proof: Proof) -> None:
    value = inner(w, z)
    with proof.let(n, assuming=[n >= 1, stopped(n)]) as on_the_set:
        proof.have(rho(n) >= value, proof.use(NEAR_STOP, epsilon=0))
    sign = proof.termwise(value >= 0, proof["priors"][0], proof["feasible"][0])
    limit, converges = proof.obtain("L", proof.use(CONVERGES))
    with proof.let(assuming=limit < value) as otherwise:
        gap = (value - limit) / (value + 1)
        start, near = proof.obtain("N", proof.use(NEARS_STOPPING_SET, sign, epsilon=gap))
        late = maximum(start, 1)
        close = proof.use(NEAR_STOP, near(late), epsilon=gap, n=late)
        proof.have(FALSE, close, converges[1](late), sign, algebraic=True)
    proof.have(proof.goal, on_the_set, otherwise, converges[0], limit)


power = Symbol("a", (INTEGER, INDEX, INDEX))  # b_ik^n
_late_right = Definition("z", [n, k], pi(n, k, k) / w(k))
_POWERS = for_all([i, k], power(1, i, k) == b(i, k)) & for_all(
    [n, i, k], n >= 1, power(n + 1, i, k) == power(n, i, k) * b(i, k)
)


_LATE_FEASIBLE = all_of(
    rho(n) == sum_over(k, w(k) * _late_right(n, k)),
    for_all(k, _late_right(n, k) >= 0),
    for_all(i, sum_over(k, power(n, i, k) * _late_right(n, k)) <= 1),
)


def _powers(m: Term, i: Term, k: Term) -> Term:
    base = when(i == k, 1, Fraction(1, 3))
    return recursion(base, n, c, c * base, m)


def _bounded_ratio(n: Term | int) -> Term:
    ratio = power(n, i, k) * w(i) * pi(n, k, j) <= w(k) * pi(n, i, j)
    return (power(n, i, k) >= 0) & for_all(j, ratio)


@theorem(
    "theorem-3.1-powers",
    about(
        (*LAW, "ratio bounds"),
        for_all(
            n,
            n >= 1,
            _LATE_FEASIBLE,
        ),
        also={"powers": _POWERS},
        where=[_late_right],
    ),
    extended(BOUNDED_EXAMPLE, {power: _powers}),
)
def WITH_POWERS(proof: Proof) -> None:
    law, revised, positive = proof.use(JOINT_LAW), proof.use(REVISION_LAW), proof["priors"][0]
    with proof.let(i, k) as ratios:
        signs = proof.have(
            all_of(w(i) > 0, w(k) > 0, b(i, k) >= 0), positive, proof["ratio bounds"][0]
        )
        with proof.let(j) as first_ratio:
            low, high = (integral(x, when(first(x) == j, p(law_, x))) for law_ in (k, i))
            one = proof.termwise(b(i, k) * low <= high, *CHANCES)
            proof.have(
                _bounded_ratio(1).args[1].args[0](j),
                one,
                signs,
                "first step",
                proof["powers"][0](i, k),
            )
        start = proof.have(_bounded_ratio(1), first_ratio, signs, proof["powers"][0](i, k))
        with proof.let(n, assuming=[n >= 1, _bounded_ratio(n)]) as step:
            more = proof.have(
                power(n + 1, i, k) == power(n, i, k) * b(i, k), proof["powers"][1](n, i, k)
            )
            scale = power(n + 1, i, k) * w(i)
            with proof.let(l) as next_ratio:
                flow, other = (pi(n, law_, j) * turns(n, law_, j, l) for law_ in (k, i))
                with proof.let(j) as each:
                    one = proof.termwise(
                        b(i, k) * turns(n, k, j, l) <= turns(n, i, j, l),
                        "densities",
                        "regions",
                        "ratio bounds",
                    )
                    sizes = proof.have(
                        (turns(n, k, j, l) >= 0) & (pi(n, i, j) >= 0), revised(n, j)[0], law(n)
                    )
                    earlier = step.assumed[1][1](j)
                    proof.have(
                        scale * flow <= w(k) * other,
                        one,
                        sizes,
                        earlier,
                        more,
                        signs,
                        rounds=0,
                        algebraic=True,
                    )
                summed = proof.termwise(
                    scale * sum_over(j, flow) <= w(k) * sum_over(j, other), each
                )
                proof.have(scale * pi(n + 1, k, l) <= w(k) * pi(n + 1, i, l), summed, "2.3")
            proof.have(_bounded_ratio(n + 1), next_ratio, more, signs, rounds=0)
        proof.induction(for_all(n, n >= 1, _bounded_ratio(n)), start, step)
    with proof.let(n, assuming=n >= 1):
        value, positives, rows = _LATE_FEASIBLE.args
        with proof.let(i) as feasible:
            with proof.let(k) as entry:
                bound = proof.have(_bounded_ratio(n).args[1].args[0](k), ratios(i, k, n))
                proof.have(
                    w(i) * (power(n, i, k) * _late_right(n, k)) <= pi(n, i, k),
                    bound,
                    positive(k),
                    rounds=0,
                )
            total = rows.args[0](i).args[0]
            summed = proof.termwise(w(i) * total <= sum_over(k, pi(n, i, k)), entry)
            proof.have(total <= 1, summed, law(n), positive(i))
        proof.have(
            proof.goal_at(n),
            proof.termwise(value, positive),
            proof.have(positives, law(n), positive),
            feasible,
        )


duals = Symbol("y", (INDEX, INDEX))


@theorem(
    "eq-3.9",
    about(
        ("densities", "regions", "2.3", "ratio bounds"),
        for_all(
            n,
            n >= 1,
            (rho(n + 1) == sum_over(j, sum_over(k, pi(n, k, j) * turns(n, k, j, k))))
            & for_all([j, i], sum_over(k, b(i, k) * turns(n, k, j, k)) <= 1),
        ),
    ),
    BOUNDED_EXAMPLE,
)
def TRACE(proof: Proof) -> None:
    with proof.let(n, assuming=n >= 1):
        entry = pi(n, k, j) * turns(n, k, j, k)
        by_rows = proof.termwise(rho(n + 1) == sum_over(k, sum_over(j, entry)), "2.3")
        swapped = proof.use(facts.SUM_ORDER, h=function(k, function(j, entry)))
        with proof.let(j) as feasible:
            constraints = after(proof, n, j)
            proof.have(constraints[1].formula, constraints)
        proof.have(proof.goal_at(n), by_rows, swapped, feasible)


@theorem(
    "eq-3.11",
    about(
        (*LAW, "ratio bounds"),
        rho(n + 1) <= inner(w, u),
        also={
            **_SOLUTION,
            "step": n >= 1,
            "3.11": for_all([j, i], duals(j, i) >= 0)
            & for_all([j, k], column(k, lambda i: duals(j, i)) == pi(n, k, j)),
        },
    ),
    extended(
        BOUNDED_EXAMPLE,
        {u: _THREE_QUARTERS, "n": 1, duals: lambda j, i: when(j == i, Fraction(3, 8))},
    ),
)
def BY_COLUMNS(proof: Proof) -> None:
    trace, law = proof.use(TRACE), proof.use(JOINT_LAW)
    entry = pi(n, k, j) * u(k)
    with proof.let(j) as columns:
        proof.use(
            DUALITY,
            proof["3.11"][0](j),
            proof["3.11"][1](j),
            trace(n),
            "step",
            "solution",
            y=lambda i: duals(j, i),
            v=lambda k: pi(n, k, j),
            z=lambda k: turns(n, k, j, k),
        )
    reached = sum_over(j, sum_over(k, pi(n, k, j) * turns(n, k, j, k)))
    summed = proof.termwise(reached <= sum_over(j, sum_over(k, entry)), columns)
    swapped = proof.use(facts.SUM_ORDER, h=function(k, function(j, entry)))
    with proof.let(k) as rows:
        spread = proof.termwise(sum_over(j, entry) == u(k) * sum_over(j, pi(n, k, j)))
        proof.have(sum_over(j, entry) == w(k) * u(k), spread, law(n), "step")
    by_rows = proof.termwise(sum_over(k, sum_over(j, entry)) == inner(w, u), rows)
    proof.have(proof.goal, summed, swapped, by_rows, trace(n), "step", rounds=0)


_apart = sum_over(i, sum_over(k, when(i != k, b(i, k) * w(i))))


@theorem(
    "condition-3.5-remark-corrected",
    Statement(
        given={
            "ratios": for_all([i, k], b(i, k) >= 0) & for_all(k, b(k, k) == 1),
            "priors": HYPOTHESES["priors"],
            **_SOLUTION,
            "3.2": for_all(i, y(i) >= 0) & _INVERSES[1],
            "small": for_all(l, _apart <= w(l)),
        },
        then=for_all(l, inner(w, u) >= 1 - w(l)),
    ),
    extended(BOUNDED_EXAMPLE, {u: _THREE_QUARTERS, y: lambda k: Fraction(3, 8)}),
)
def SMALL_RATIOS(proof: Proof) -> None:
    value = proof.use(DUAL_VALUE, "3.2")
    signs, diagonal = proof["ratios"][0], proof["ratios"][1]
    with proof.let(i) as rows:
        own = proof.use(BELOW_SUM, signs, proof["3.2"][0], f=function(j, b(j, i) * y(j)))
        small = proof.have(y(i) <= w(i), own[0](i), proof["3.2"][1](i), diagonal(i))
        one = proof.use(facts.SUM_SINGLE, j=i, f=lambda k: y(i))
        others = sum_over(k, when(i != k, b(i, k) * w(i)))
        spread = sum_over(k, b(i, k) * y(i))
        bound = proof.termwise(spread <= one.formula.args[0] + others, small, signs, diagonal)
        proof.have(spread <= y(i) + others, bound, one)
    summed = proof.termwise(sum_over(i, spread) <= sum_over(i, y(i)) + _apart, rows)
    swapped = proof.use(facts.SUM_ORDER, h=function(i, function(k, b(i, k) * y(i))))
    whole = proof.termwise(swapped.formula.args[1] == sum_over(k, w(k)), proof["3.2"][1])
    proof.have(proof.goal, value, summed, swapped, whole, proof["priors"][1], "small")


@theorem(
    "eq-3.8-corrected",
    about(LAW, for_all([n, k], n >= 1, sum_over(j, pi(n, k, j) / w(k)) == 1)),
    BOUNDED_EXAMPLE,
)
def UNIT_ROWS(proof: Proof) -> None:
    law = proof.use(JOINT_LAW)
    with proof.let(n, k, assuming=n >= 1):
        total = sum_over(j, pi(n, k, j) / w(k))
        scaled = proof.termwise(w(k) * total == sum_over(j, pi(n, k, j)), proof["priors"][0](k))
        proof.have(total == 1, scaled, law(n), proof["priors"][0](k))
