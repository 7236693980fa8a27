"""Section 2: arbitrarily slow convergence, and the differential equation behind the rates."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import sympy

from proofs_check.claims.certificates import proved
from proofs_check.claims.framework.claim import Claim, Lines, Outcome, check, require
from proofs_check.claims.rates import clock, listed, tends_to_one
from proofs_check.document import Math, marked, prose
from proofs_check.symbolic import limits
from proofs_check.symbolic.abstract import Y, Z
from proofs_check.symbolic.algebra import vanishes
from proofs_check.symbolic.display import PHI, math
from proofs_check.symbolic.functions import Expr, Magnitude
from proofs_check.symbolic.pairs import LEVEL
from proofs_check.symbolic.positivity import Cone
from proofs_check.symbolic.rate_formulas import FORMS, N, a, c, d, p, q

_X, _START, _DROP, _BEND = sympy.symbols("x y_1 delta eta", positive=True)
_V = sympy.Symbol("v_0", positive=True)
_EXAMPLE = 1 / (N + 2)
_RATIO = Math("(v_(n+1) - v_n)/(v_n - v_(n-1))", r"\frac{v_{n+1}-v_n}{v_n-v_{n-1}}")


def _test_curvature(curvature: int, _: str) -> Lines:
    """`curvature` is the sign of the second differences, which are `curvature` times eta >= 0."""
    yield (
        marked(
            "It falls somewhere: say $v_1 = v_0 - delta$. Suppose that step $n$ falls by "
            "$delta + g$, and that $v_n = v_0 - n delta - h$, with $g$, $h >= 0$, as at $n = "
            "0$. With $eta >= 0$ the size of the second difference:"
        )
    )
    cone = Cone()
    steeper, lower, bend = map(cone.nonnegative, ("g", "h", "eta"))
    line = _V - N * _DROP
    here = line - lower
    following = here - _DROP - steeper
    after = 2 * following - here + curvature * bend
    steps = (
        cone.proves("the next g", following - after - _DROP, ">="),
        cone.proves("the next h", line.xreplace({N: N + 1}) - following, ">="),
    )
    if not all(step.holds for step in steps):
        bends = sum(k * _EXAMPLE.xreplace({N: N + j}) for j, k in enumerate((1, -2, 1)))
        fits = sympy.factor(curvature * bends).is_positive or None
        yield check(fits, "the induction fails, and such a sequence is ", math(_EXAMPLE))
        return
    yield from proved(*steps)
    end = limits.limit_at_infinity(line, N)
    bound = math(sympy.Symbol("v_n"), "<=", line, "->", end)
    yield check(end.is_extended_nonnegative, "so ", bound, marked(", yet $v_n$ must stay positive"))


def _prove_slow(next_ratio: Callable[[Expr, Expr], Expr]) -> Lines:
    """`next_ratio(r, eta)` is the ratio that follows r, for some eta > 0."""
    ratio = 1 / (1 + _X)  # any number between 0 and 1
    drops = _DROP, _DROP * ratio, _DROP * ratio * next_ratio(ratio, _BEND)
    v = [_V - sum(drops[:k]) for k in range(4)]
    slopes = [sympy.cancel((v[k + 1] - v[k + 2]) / (v[k] - v[k + 1])) for k in range(2)]
    yield check(sympy.factor(v[0] - 2 * v[1] + v[2]).is_positive, "the sequence is convex")
    rising = vanishes(slopes[0] - ratio) and sympy.factor(slopes[0]).is_positive
    yield check(
        rising, marked("between two terms the slope of $psi$ is their ratio, so $psi$ increases")
    )
    concave = sympy.factor(slopes[1] - slopes[0]).is_positive
    yield check(
        concave, marked("the slope rises towards $y = 0$, so $psi$ is concave, with $psi'(0) = 1$")
    )
    steps = [_EXAMPLE.subs(N, N + k + 1) - _EXAMPLE.subs(N, N + k) for k in range(3)]
    first, second = (sympy.factor(steps[k + 1] / steps[k]) for k in range(2))
    is_one = limits.limit_at_infinity(first, N) == 1
    yield check(
        is_one and sympy.factor(second - first).is_positive,
        "there are such sequences: for ",
        math(_EXAMPLE),
        " the ratio is ",
        math(first),
    )


class Solution(NamedTuple):
    """The upper limit of the integral for x, and y(x) for item 2, with n for x."""

    upper: Expr
    item_2: Expr


@dataclass(frozen=True)
class Form:
    kind: str
    values: dict[Expr, Expr]

    @property
    def phi(self) -> Expr:
        return FORMS[self.kind].xreplace(self.values)

    def __str__(self) -> str:
        return math(PHI, "=", self.phi.xreplace({LEVEL: Magnitude(sympy.log(Y))})).text


def _solves_item_2(solution: Solution, values: dict[Expr, Expr]) -> Outcome:
    found = limits.ratio_limit("item 2", solution.item_2, values)
    return tends_to_one(found, "the solution over the formula for it")


def _test_equation(solution: Solution, form: Form) -> Lines:
    integrand = 1 / form.phi.xreplace({LEVEL: sympy.log(Y)})
    if solution.upper.is_infinite:
        size = limits.limit_at_infinity(Y * integrand, Y)
        require(
            size == 0,
            marked("$1/phi$ is not integrable up to infinity, so the formula gives nothing"),
        )
    yield clock(form.kind)
    yield _solves_item_2(solution, form.values)


def _prove_equation(solution: Solution) -> Lines:
    phi = sympy.Function("phi")
    time = 1 + sympy.Integral(1 / phi(Z), (Z, Y, solution.upper))
    yield check(vanishes(1 / time.diff(Y) + phi(Y)), marked("its derivative gives $y' = -phi(y)$"))
    yield check(time.subs(Y, _START).doit() == 1, marked("$x = 1$ at $y = y_1$"))
    item_1 = (p * _X) ** (-1 / p)
    slope = sympy.powsimp(item_1.diff(_X) / item_1 ** (p + 1))
    yield check(slope == -1, "for item 1, a solution is ", math(item_1))
    pace = clock("item 2").holds
    yield check(pace, marked("for item 2, $x ~ |log y|^q / (p y^p)$, by l'Hopital's rule"))
    yield _solves_item_2(solution, {a: sympy.S.One})


def _statement(solution: Solution, integral: Math) -> Math:
    return listed(integral, math(Y, "~", solution.item_2.xreplace({N: _X})))


PRINTED = Solution(sympy.oo, p ** (q - 1) * sympy.log(N) ** (-q / p) * N ** (-1 / p))
CORRECTED = Solution(_START, p ** (-(q + 1) / p) * sympy.log(N) ** (q / p) * N ** (-1 / p))
_ONE, _TWO = sympy.S.One, sympy.Integer(2)
_FORMS = [
    Form("item 2", {a: _ONE, p: _TWO, q: _ONE}),
    Form("item 3", {a: _ONE, p: _TWO, q: _TWO, c: _ONE, d: _ONE / 2}),
]
_EQUATION = "y' = -phi(y), for the phi of items 1 to 3; the second formula is for item 2, a = 1."

CLAIMS = [
    Claim(
        id="slow-sequence",
        summary=marked("Concave sequences show that $y_n$ can be as slow as wished"),
        place="Rukhin, Section 2",
        statement=Math(
            "some v_n > 0 with v_n -> 0 has v_(n+1) - 2 v_n + v_(n-1) <= 0",
            r"\exists\, v_n > 0,\ v_n \to 0:\ v_{n+1} - 2 v_n + v_{n-1} \le 0",
        ),
        hypotheses="The construction starts from such a sequence.",
        expected="refuted",
        fault="slip",
        correction="slow-sequence-corrected",
        note="In the text checked the sequence is concave and its ratio of differences decreases "
        "to 1. No such sequence exists: read convex, and increases.",
        formula=-1,
        test=_test_curvature,
        instances=["any positive sequence that tends to 0"],
        kind="a symbolic sequence",
    ),
    Claim(
        id="slow-sequence-corrected",
        summary=marked("A slow convex sequence is the orbit of a concave $psi$"),
        place="Rukhin, Section 2",
        statement=Math(
            "the broken line with psi(v_n) = v_(n+1) increases and is concave, and psi'(0) = 1",
            r"\psi(v_n) = v_{n+1} \implies \psi'' \le 0 \le \psi',\ \psi'(0) = 1",
        ),
        hypotheses=prose(marked("$v_n > 0$ falls to 0, and "), _RATIO, " increases to 1."),
        expected="supported",
        note="That such sequences can be as slow as wished is not checked.",
        formula=lambda ratio, change: ratio + change,
        proof=_prove_slow,
        proved_for="every such sequence",
    ),
    Claim(
        id="ode-heuristic",
        summary="The differential equation's solution, as printed",
        place="Rukhin, Section 2",
        statement=_statement(
            PRINTED,
            Math("x = integral of 1/phi from y to infinity", r"x = \int_y^\infty dz/\varphi(z)"),
        ),
        hypotheses=_EQUATION,
        expected="refuted",
        fault="slip",
        correction="ode-heuristic-corrected",
        note=marked(
            "In the text checked the powers of $log x$ and of $p$ are wrong. The integral "
            "up to infinity does solve the equation where it converges, but for item 3 it "
            "does not."
        ),
        formula=PRINTED,
        test=_test_equation,
        instances=_FORMS,
        kind="forms of phi",
    ),
    Claim(
        id="ode-heuristic-corrected",
        summary="The differential equation's solution, corrected",
        place="Rukhin, Section 2",
        statement=_statement(
            CORRECTED,
            Math("x = 1 + integral of 1/phi from y to y_1", r"x = 1 + \int_y^{y_1} dz/\varphi(z)"),
        ),
        hypotheses=_EQUATION,
        expected="supported",
        formula=CORRECTED,
        proof=_prove_equation,
        proved_for="any positive phi; for item 2, all p > 0 and real q",
    ),
]
