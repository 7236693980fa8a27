"""Theorem 3.1 for m = 2: (3.4), its side cases, and its sharpness."""

from collections.abc import Callable
from typing import Any

import sympy

from numeric.bounds.formulas import Matrix, stopping_slacks, two_hypotheses_rho, weighted
from numeric.bounds.linear import all_signs
from proofs_check.claims.cases import BOUNDED, FOLLOWED, MODELS, STEPS, Case, assume, on_model
from proofs_check.claims.certificates import proved
from proofs_check.claims.examples import (
    EXAMPLE,
    FIGURES,
    PAIRS,
    SMOOTH_LOPSIDED,
    SMOOTH_PAIR,
    SMOOTH_WITNESS,
    finite,
)
from proofs_check.claims.framework.claim import Claim, Formula, Lines, relate, require
from proofs_check.claims.framework.strategies import finite_models
from proofs_check.document import Math, marked
from proofs_check.symbolic import matrices
from proofs_check.symbolic.matrices import General
from proofs_check.symbolic.positivity import identity

_TEXT = "[w_1 (1 - b_12) + w_2 (1 - b_21)] / (1 - b_12 b_21)"
_LATEX = r"\frac{w_1 (1 - b_{12}) + w_2 (1 - b_{21})}{1 - b_{12} b_{21}}"
_BALANCED = marked("Two hypotheses, with $w_1 >= b_21 w_2$ and $w_2 >= b_12 w_1$.")
_EQUAL = marked("{} Two hypotheses with equal priors, at $n = 1$.", BOUNDED)
_PLACE = "Rukhin, (3.4)"


def _bounded_by(rho: Formula, case: Case, steps: int) -> Lines:
    case.require_two()
    case.require_condition()
    yield case.show("B", case.b)
    for state in case.states[:steps]:
        yield relate(f"rho_{state.n}", case.rho(state), "<=", "the bound", rho(case.b, case.w))


@on_model
def _at_every_n(rho: Formula, case: Case) -> Lines:
    case.require_bounded()
    yield from _bounded_by(rho, case, STEPS)


@on_model
def _at_first(rho: Formula, case: Case) -> Lines:
    yield from _bounded_by(rho, case, 1)


@on_model
def _with_equal_priors(rho: Formula, case: Case) -> Lines:
    require(case.model.has_equal_priors, "the priors are not equal")
    case.require_bounded()
    yield from _bounded_by(lambda b, _: rho(b), case, 1)


def prove_programme(rho: Formula) -> Lines:
    yield (
        marked(
            "Take any $z >= 0$ with $t = e - B z >= 0$, such as $z_k = P_k(decide k)$ at $n "
            "= 1$. Under (3.2), $y = (B^T)^-1 w$ is not negative."
        )
    )
    yield from proved(*matrices.two_by_two(rho))


def _equal_priors(lead: int) -> Callable[[Matrix], Any]:
    return lambda b: (lead - b[0][1] - b[1][0]) / (2 * (1 - b[0][1] * b[1][0]))


def _prove_equal_priors(rho: Formula) -> Lines:
    b, halves = General(2).b, [sympy.S.Half] * 2
    yield from proved(identity("(3.4) with equal priors", two_hypotheses_rho(b, halves), rho(b)))
    yield from prove_programme(two_hypotheses_rho)


@on_model
def _side_cases(bound: Formula, case: Case) -> Lines:
    case.require_two()
    gaps = [case.b[k][1 - k] * case.w[k] - case.w[1 - k] for k in (0, 1)]
    favoured = [k for k in (0, 1) if gaps[k] > 0]
    assume(bool(favoured) or (False if all_signs(gaps, -1, 0) else None), "(3.2) holds")
    for state in case.states:
        yield relate(
            f"rho_{state.n}", case.rho(state), "<=", "the bound", bound(case.w, favoured[0])
        )


def _prove_side_cases(bound: Formula) -> Lines:
    g = General(2)
    w, p = [g.positive("w_1"), g.positive("w_2")], g.vector("p")
    yield marked(
        "Say $g = b_21 w_2 - w_1 > 0$; and $e = p_2 - b_21 p_1 >= 0$. The first decision is 2:"
    )
    gap, excess = (
        g.positive("g", g.b[1][0] * w[1] - w[0]),
        g.nonnegative("e", p[1] - g.b[1][0] * p[0]),
    )
    margin = w[1] * p[1] - w[0] * p[0]
    yield from proved(g.proves("w_2 p_2 - w_1 p_1", margin, ">=", w[1] * excess + gap * p[0]))
    yield marked("That rule lies in the stopping set, and its $rho$ is $w_2$:")
    first, second = stopping_slacks(weighted(g.b, w), [[0, 1], [0, 1]])
    yield from proved(
        g.proves("a_12 y_11 - y_21", first, ">="),
        g.proves("a_21 y_22 - y_12", second, ">", gap / w[0]),
        g.proves("the bound - w_2", bound(w, 1) - w[1], ">="),
    )


@on_model
def _sharp(rho: Formula, case: Case) -> Lines:
    rows = case.model.probabilities()
    require(case.size == 2 and rows and len(rows[0]) == 2, "it is not a Bernoulli pair")
    case.require_condition()
    yield relate("rho_1", case.states[0].rho, "==", "(3.4)", rho(case.b, case.w))


def _prove_sharp(rho: Formula) -> Lines:
    p1, p2, w1, w2 = sympy.symbols("p_1 p_2 w_1 w_2")
    yield (
        marked(
            "With $p_2 < p_1$, $b_12 = q_1/q_2$ and $b_21 = p_2/p_1$; $rho_1$ is at least the "
            "$rho$ of the rule that decides 1 on $x = 1$, and at most (3.4), by "
            "eq-3.4-corrected."
        )
    )
    b = [[1, (1 - p1) / (1 - p2)], [p2 / p1, 1]]
    yield from proved(identity("(3.4)", rho(b, [w1, w2]), w1 * p1 + w2 * (1 - p2)))


CLAIMS = [
    Claim(
        id="eq-3.4",
        summary="The bound of Theorem 3.1 for two hypotheses",
        place=_PLACE,
        covers=("(3.4)",),
        statement=Math(f"rho_n <= {_TEXT}", rf"\rho_n \le {_LATEX}"),
        hypotheses=marked("{} {}", BOUNDED, _BALANCED),
        expected="refuted",
        fault="error",
        correction="eq-3.4-corrected",
        note=marked("It fails from $n = 2$ on, as Theorem 3.1 does."),
        formula=two_hypotheses_rho,
        test=_at_every_n,
        instances=[EXAMPLE, *FIGURES, SMOOTH_WITNESS],
        kind=FOLLOWED,
        search=finite_models((2, 2)),
    ),
    Claim(
        id="eq-3.4-corrected",
        summary=marked("(3.4) holds at $n = 1$"),
        place=_PLACE,
        statement=Math(f"rho_1 <= {_TEXT}", rf"\rho_1 \le {_LATEX}"),
        hypotheses=_BALANCED,
        expected="supported",
        formula=two_hypotheses_rho,
        proof=prove_programme,
        proved_for="m = 2, with general entries",
        test=_at_first,
        instances=PAIRS,
        kind=MODELS,
        search=finite_models((2, 2), zeros=True),
    ),
    Claim(
        id="eq-3.4-side-cases",
        summary=marked("With lopsided priors, $rho$ is at most the larger prior"),
        place="Rukhin, after (3.4)",
        statement=Math(
            "rho_n <= w_2 if w_1 < b_21 w_2, and rho_n <= w_1 if w_2 < b_12 w_1",
            r"w_1 < b_{21} w_2 \Rightarrow \rho_n \le w_2, \quad "
            r"w_2 < b_{12} w_1 \Rightarrow \rho_n \le w_1",
        ),
        hypotheses="Two hypotheses, for which (3.2) fails.",
        expected="supported",
        formula=lambda w, k: w[k],
        proof=_prove_side_cases,
        proved_for="m = 2 and every n, with general entries",
        test=_side_cases,
        instances=[
            finite("11", "12", prior="3/4,1/4"),
            SMOOTH_LOPSIDED,
        ],
        kind=FOLLOWED,
        search=finite_models((2, 2)),
    ),
    Claim(
        id="eq-3.4-equal-priors",
        summary="(3.4) written out for equal priors",
        place="Rukhin, after (3.4)",
        statement=Math(
            "rho <= (1 - b_12 - b_21) / (2 (1 - b_12 b_21))",
            r"\rho \le \frac{1 - b_{12} - b_{21}}{2 (1 - b_{12} b_{21})}",
        ),
        hypotheses=_EQUAL,
        expected="refuted",
        fault="slip",
        correction="eq-3.4-equal-priors-corrected",
        note="In the text checked the numerator starts with 1, and the bound can be negative.",
        formula=_equal_priors(1),
        test=_with_equal_priors,
        instances=[EXAMPLE, SMOOTH_PAIR],
        kind=MODELS,
        search=finite_models((2, 2), equal_priors=True),
    ),
    Claim(
        id="eq-3.4-equal-priors-corrected",
        summary="For equal priors the numerator starts with 2",
        place="Rukhin, after (3.4)",
        statement=Math(
            "rho_1 <= (2 - b_12 - b_21) / (2 (1 - b_12 b_21))",
            r"\rho_1 \le \frac{2 - b_{12} - b_{21}}{2 (1 - b_{12} b_{21})}",
        ),
        hypotheses=_EQUAL,
        expected="supported",
        formula=_equal_priors(2),
        proof=_prove_equal_priors,
        proved_for="m = 2, with general entries",
        test=_with_equal_priors,
        instances=[EXAMPLE, *FIGURES, SMOOTH_PAIR],
        kind=MODELS,
        search=finite_models((2, 2), equal_priors=True),
    ),
    Claim(
        id="eq-3.4-sharp",
        summary=marked("A Bernoulli pair attains (3.4) at $n = 1$"),
        place="Rukhin, after (3.4)",
        statement=Math(f"rho_1 = {_TEXT}", rf"\rho_1 = {_LATEX}"),
        hypotheses=marked("{} Both are Bernoulli laws.", _BALANCED),
        expected="supported",
        formula=two_hypotheses_rho,
        proof=_prove_sharp,
        proved_for="all Bernoulli pairs, and all priors that meet (3.2)",
        test=_sharp,
        instances=[EXAMPLE, *FIGURES],
        kind="Bernoulli pairs",
        search=finite_models((2, 2), (2, 2)),
    ),
]
