"""Theorem 3.1, what holds in its place, and the remarks on its condition."""

from typing import Any

from numeric.bounds.formulas import (
    Matrix,
    Vector,
    dot,
    stopping_slacks,
    theorem_risk,
    transposed,
    two_hypotheses_rho,
    weighted,
)
from numeric.bounds.linear import all_signs
from proofs_check.claims.cases import (
    BOUNDED,
    FOLLOWED,
    MODELS,
    STEPS,
    Case,
    assume,
    decisions,
    on_model,
)
from proofs_check.claims.certificates import SLACKS, proved
from proofs_check.claims.examples import (
    EXAMPLE,
    FIGURES,
    PAIRS,
    SAMPLE,
    SMOOTH_LOPSIDED,
    SMOOTH_TRIPLE,
    SMOOTH_WITNESS,
    TRIPLES,
    finite,
    smoothed,
)
from proofs_check.claims.framework.claim import Claim, Formula, Lines, every, relate, require
from proofs_check.claims.framework.strategies import finite_models, two_level_models
from proofs_check.document import Math, marked
from proofs_check.symbolic import matrices
from proofs_check.symbolic.matrices import General, label

_BOUND = "<B^-1 e, w>"
_LP = marked("LP is the most of $<w, z>$ subject to $B z <= e$ and $z >= 0$.")
_WEIGHTS = Math("<(B^T)^-1 e_k, e> < 1", r"\langle (B^T)^{-1} e_k, e \rangle < 1")


def printed_bound(b: Matrix, w: Vector, dual: Vector) -> Any:
    return sum(w) - theorem_risk(b, dual)


@on_model
def _at_every_n(bound: Formula, case: Case) -> Lines:
    case.require_bounded()
    dual = case.require_condition()
    yield case.show("B", case.b)
    yield case.show("(B^T)^-1 w", dual)
    for state in case.states:
        yield relate(f"rho_{state.n}", case.rho(state), "<=", _BOUND, bound(case.b, case.w, dual))


@on_model
def _at_first(bound: Formula, case: Case) -> Lines:
    yield case.show("B", case.b)
    best = case.power_programme(1)
    yield relate("rho_1", case.rho(case.states[0]), "<=", "LP", best)
    if case.condition and case.dual and case.primal:
        attained = all_signs(case.primal, 0, 1)
        yield relate(
            "LP", best, "==" if attained else "<=", _BOUND, bound(case.b, case.w, case.dual)
        )


def _prove_first(bound: Formula) -> Lines:
    yield (
        marked(
            "Put $z_k = P_k(decide k)$. Since $p_i >= b_ik p_k$, the slacks $t = e - B z$ are "
            "not negative; nor is $y = (B^T)^-1 w$, by (3.2). With $z = B^-1 e$ they vanish."
        )
    )
    yield from proved(*(matrices.duality(size, bound) for size in range(2, 6)))


@on_model
def _in_the_limit(slacks: Formula, case: Case) -> Lines:
    stopped = [s for s in case.states if all_signs(slacks(case.a, decisions(s)), 0, 1)]
    require(stopped, f"the rule is not seen to stop within {STEPS} steps")
    yield relate(f"rho_{stopped[0].n}", case.rho(stopped[0]), ">=", "LP", case.power_programme(1))


def _prove_limit(slacks: Formula) -> Lines:
    yield marked(
        "For $Y$ in the stopping set, $u_ik = a_ik y_ii - y_ki >= 0$; for $z$ in LP, $t "
        "= e - B z >= 0$."
    )
    for size in range(2, 6):
        g = General(size)
        w, z = [g.positive(label("w", k)) for k in g.indices], g.vector("z")
        y = [[g.nonnegative(label("y", k, j)) for j in g.indices] for k in g.indices]
        found = iter(slacks(weighted(g.b, w), y))
        u = [
            [0 if i == k else g.nonnegative(label("u", i, k), next(found)) for k in g.indices]
            for i in g.indices
        ]
        correct = [w[i] * y[i][i] for i in g.indices]
        # Each row of Y sums to 1, so w_k is w_k times that sum.
        gap = sum(correct) - sum(w[k] * sum(y[k]) * z[k] for k in g.indices)
        certificate = dot(correct, g.slacks(z, [1] * size))
        certificate += sum(w[k] * z[k] * sum(column) for k, column in enumerate(transposed(u)))
        yield from proved(g.proves(f"m = {size}: rho - <w, z>", gap, ">=", certificate))


@on_model
def _with_powers(power: Formula, case: Case) -> Lines:
    for state in case.states:
        bound = case.power_programme(power(state.n))
        yield relate(f"rho_{state.n}", case.rho(state), "<=", f"LP of b^{power(state.n)}", bound)


@on_model
def _without_condition(rho: Formula, case: Case) -> Lines:
    case.require_two()
    assume(None if case.condition is None else not case.condition, "(3.2) holds")
    yield case.show("(B^T)^-1 w", case.dual or [])
    yield relate("rho_1", case.states[0].rho, ">", _BOUND, rho(case.b, case.w))


def _prove_needed(rho: Formula) -> Lines:
    g = General(2)
    w = g.vector("w")
    yield marked(
        "Say (3.2) fails by $g = b_21 w_2 - w_1 > 0$. Always deciding 2 gives $w_2$, so "
        "$rho_n >= w_2$."
    )
    yield marked("Put $c_12 = 1 - b_12 > 0$ and $d_12 = 1 - b_12 b_21 > 0$.")
    gap = g.positive("g", g.b[1][0] * w[1] - w[0])
    yield from proved(
        g.proves(f"w_2 - {_BOUND}", w[1] - rho(g.b, w), ">", g.c(0, 1) * gap / g.d(0, 1))
    )


@on_model
def _below_one(largest: float, case: Case) -> Lines:
    require(case.size <= largest, f"it has more than {largest} hypotheses")
    case.require_bounded()
    case.require_inverse()
    yield case.show("B", case.b)
    yield from every(
        "<", ((label("(B^-1 e)", k), x, "", 1) for k, x in enumerate(case.primal or ()))
    )


def _prove_below_one(largest: int) -> Lines:
    yield SLACKS
    yield marked("$c_ij = 1 - b_ij > 0$")
    for size in range(2, largest + 1):
        yield from proved(*matrices.weights_below_one(size))


_HEAVY = ("21115", "11125", "22125", "21225")

CLAIMS = [
    Claim(
        id="theorem-3.1",
        summary=marked("$rho_n$ never exceeds $<B^-1 e, w>$"),
        place="Rukhin, Theorem 3.1",
        covers=("Theorem 3.1", "(3.3)"),
        statement=Math(f"rho_n <= {_BOUND}", r"\rho_n \le \langle B^{-1} e, w \rangle"),
        hypotheses=marked("{} Condition (3.2): $(B^T)^-1 w >= 0$.", BOUNDED),
        expected="refuted",
        fault="error",
        correction="theorem-3.1-corrected",
        note=marked(
            "The proof treats the decision as a function of one observation. From $n = 2$ "
            "on it depends on the earlier ones too, whose joint likelihood ratios are not "
            "bounded by $B$. Both of the paper's figures exceed it; so does a continuous "
            "pair that meets (2.2)."
        ),
        formula=printed_bound,
        test=_at_every_n,
        instances=[EXAMPLE, *FIGURES, SMOOTH_WITNESS],
        kind=FOLLOWED,
        search=finite_models((2, 3), (2, 3)),
    ),
    Claim(
        id="theorem-3.1-corrected",
        summary=marked("The bound of Theorem 3.1 holds at $n = 1$"),
        place="Rukhin, Theorem 3.1",
        statement=Math(
            f"rho_1 <= LP <= {_BOUND}", r"\rho_1 \le \mathrm{LP} \le \langle B^{-1} e, w \rangle"
        ),
        hypotheses=marked(
            "{} The second inequality needs (3.2), and is an equality if $B^-1 e >= 0$.", _LP
        ),
        expected="supported",
        note=marked("For later $n$ see theorem-3.1-limit and theorem-3.1-powers."),
        formula=printed_bound,
        proof=_prove_first,
        proved_for="m = 2, ..., 5, with general entries",
        limited_to="m <= 5",
        test=_at_first,
        instances=SAMPLE,
        kind=MODELS,
        search=finite_models(zeros=True),
    ),
    Claim(
        id="theorem-3.1-limit",
        summary="Where the rule stops, the same number is a lower bound",
        place="Rukhin, Theorem 3.1",
        statement=Math(
            "rho >= LP on the stopping set", r"Y \in \mathcal{Y} \Rightarrow \rho \ge \mathrm{LP}"
        ),
        hypotheses=marked("{} $Y$ lies in the stopping set (3.10).", _LP),
        expected="supported",
        note=marked(
            "$rho$ rises at every step outside that set, by an amount that is continuous "
            "in $Y$. So every limit point of $Y$ lies in it, and LP $<=$ lim $rho_n$."
        ),
        formula=stopping_slacks,
        proof=_prove_limit,
        proved_for="m = 2, ..., 5, with general entries",
        limited_to="m <= 5",
        test=_in_the_limit,
        instances=[EXAMPLE, FIGURES[1], *TRIPLES],
        kind=f"finite models that stop by n = {STEPS}",
        search=finite_models(),
    ),
    Claim(
        id="theorem-3.1-powers",
        summary=marked("For every $n$, the bound holds with entries $b_ik^n$"),
        place="Rukhin, Theorem 3.1",
        statement=Math("rho_n <= LP(b_ik^n)", r"\rho_n \le \mathrm{LP}(b_{ik}^n)"),
        hypotheses=_LP,
        expected="supported",
        note=marked("This is theorem-3.1-corrected for $n$ observations taken together."),
        formula=lambda n: n,
        test=_with_powers,
        instances=SAMPLE,
        kind=FOLLOWED,
        search=finite_models((2, 3), zeros=True),
    ),
    Claim(
        id="condition-3.2-needed",
        summary=marked("Without (3.2) the bound fails even at $n = 1$"),
        place="Rukhin, after Theorem 3.1",
        statement=Math(f"rho_1 > {_BOUND}", r"\rho_1 > \langle B^{-1} e, w \rangle"),
        hypotheses="Two hypotheses, for which (3.2) fails.",
        expected="supported",
        formula=two_hypotheses_rho,
        proof=_prove_needed,
        proved_for="m = 2, with general entries",
        limited_to="m = 2",
        test=_without_condition,
        instances=[
            finite("11", "12", prior="3/4,1/4"),
            SMOOTH_LOPSIDED,
        ],
        kind=MODELS,
        search=finite_models((2, 2)),
    ),
    Claim(
        id="weights-below-one",
        summary=marked("Every entry of $B^-1 e$ is below 1"),
        place="Rukhin, after Theorem 3.1",
        statement=_WEIGHTS,
        hypotheses=marked("{} $B$ has an inverse.", BOUNDED),
        expected="refuted",
        fault="error",
        correction="weights-below-one-corrected",
        note=marked("It fails from $m = 4$ on, where other entries of $B^-1 e$ can be negative."),
        formula=float("inf"),
        test=_below_one,
        instances=[finite(*_HEAVY), smoothed(*_HEAVY), *TRIPLES],
        kind=MODELS,
        search=two_level_models(5, 3, 4),
        draws=1000,
    ),
    Claim(
        id="weights-below-one-corrected",
        summary=marked("Every entry of $B^-1 e$ is below 1, for $m <= 3$"),
        place="Rukhin, after Theorem 3.1",
        statement=_WEIGHTS,
        hypotheses=f"{BOUNDED} There are at most three hypotheses.",
        expected="supported",
        formula=3,
        proof=_prove_below_one,
        proved_for="m = 2 and 3, with general entries",
        test=_below_one,
        instances=[*PAIRS, *TRIPLES, SMOOTH_TRIPLE, finite(*_HEAVY)],
        kind=MODELS,
        search=finite_models((2, 3)),
    ),
]
