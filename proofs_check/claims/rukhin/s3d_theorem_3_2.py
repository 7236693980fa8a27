"""Theorem 3.2, the steps of its proof, and the remark on its condition."""

from collections.abc import Callable
from dataclasses import replace
from itertools import pairwise, permutations
from typing import Any

from numeric.arithmetic import to_fmpq
from numeric.bounds.formulas import (
    Matrix,
    Vector,
    dot,
    floor_risks,
    step_risks,
    theorem_risk,
    transposed,
    two_hypotheses_rho,
)
from numeric.bounds.linear import all_signs, block, greatest, least
from numeric.bounds.programme import optimum
from proofs_check.claims.claim import Claim, compare, require
from proofs_check.claims.ratio_bounds import (
    BOUNDED,
    EXAMPLE,
    FIGURES,
    FOLLOWED,
    MODELS,
    PAIRS,
    SAMPLE,
    SMOOTH_LOPSIDED,
    SMOOTH_WITNESS,
    STEPS,
    TRIPLES,
    Case,
    Lines,
    assume,
    decisions,
    every,
    finite,
    on_model,
    proved,
)
from proofs_check.claims.rukhin.s3c_two_hypotheses import prove_programme
from proofs_check.claims.strategies import finite_models
from proofs_check.report.table import Math
from proofs_check.symbolic.matrices import General, label

Formula = Callable[..., Any]

_PROOF = "Rukhin, proof of Theorem 3.2"
_ATTAINED = "rho_1 = <B^-1 e, w>"
_CONDITION = Math("rho_1 >= 1 - min w", r"\rho_1 \ge 1 - \min_k w_k")


@on_model
def _one_step(risks: Formula, case: Case) -> Lines:
    steps = [(old, new) for old, new in pairwise(case.states) if old.risk.raw <= min(case.w)]
    require(steps, f"(3.5) is not met within {STEPS} steps")
    for old, new in steps:
        bound = 1 - least(risks(case.b, case.w, old.risk.raw))
        yield compare(f"rho_{new.n}", new.rho, "<=", f"(3.6) from rho_{old.n}", bound)


@on_model
def _always(risk: Formula, case: Case) -> Lines:
    case.require_bounded()
    yield case.show("B", case.b)
    for state in case.states:
        yield compare(f"rho_{state.n}", state.rho, "<=", "the bound", 1 - risk(case.b, case.w))


@on_model
def _unit_sums(lines: Formula, case: Case) -> Lines:
    y = decisions(case.states[0])
    yield case.show("Y at n = 1", y)
    yield from every("==", ((f"sum {i}", sum(line), "", 1) for i, line in enumerate(lines(y), 1)))


@on_model
def _trace(term: Formula, case: Case) -> Lines:
    masses = case.model.probabilities()
    require(masses, "the alphabet is not finite")
    symbols = [list(map(to_fmpq, symbol)) for symbol in zip(*masses or (), strict=True)]
    indices = range(case.size)
    for old, new in pairwise(case.states):
        y, rho = decisions(old), 0
        yield compare(
            f"rho_{old.n}", old.rho, "==", "(3.9)", dot(case.w, (y[k][k] for k in indices))
        )
        for j in indices:
            z: list[Any] = [0] * case.size
            for p in symbols:  # which of the best is taken does not affect rho
                best = max(indices, key=[case.w[k] * y[k][j] * p[k] for k in indices].__getitem__)
                z[best] += p[best]
            yield from every(
                "<=", ((label("(BZ)", i, j), dot(case.b[i], z), "", 1) for i in indices)
            )
            rho += sum(term(case.w[k], y[k][j], z[k]) for k in indices)
        yield compare(f"rho_{new.n}", new.rho, "==", "tr(W Y Z^T)", rho)


def _corner(b: Matrix) -> Vector:
    """The z at which both constraints of a pair bind: (3.4) is <w, z>."""
    return [two_hypotheses_rho(b, unit) for unit in ((1, 0), (0, 1))]


@on_model
def _redundant(limit: int, case: Case) -> Lines:
    require(case.size > 2, "it has only two hypotheses")
    case.require_bounded()
    yield case.show("B", case.b)
    yield "z meets the constraints for i = j and i = k with equality."
    rows = (
        (
            f"{label('b', i, j)} {label('z', j)} + {label('b', i, k)} {label('z', k)}",
            dot((case.b[i][j], case.b[i][k]), _corner(block(case.b, (j, k), (j, k)))),
            "",
            limit,
        )
        for i, j, k in permutations(range(case.size), 3)
    )
    yield from every("<=", rows)


@on_model
def _relaxed(rho: Formula, case: Case) -> Lines:
    best = optimum(case.b, [*case.w[:2], *[0 * case.w[0]] * (case.size - 2)], case.bits, case.bits)
    bound = greatest([*case.w[:2], rho(case.b, case.w)])
    yield compare("the maximum for j, k = 1, 2", best, "<=", "the bound", bound)


def _meets_condition(holds: bool | None, case: Case) -> Lines:
    assume(holds, "the condition on B and w fails")
    case.require_inverse()
    first = case.states[0]
    assume(all_signs([first.risk.raw - case.theorem_risk], 0), "rho_1 differs from <B^-1 e, w>")
    yield case.show("B", case.b)
    yield compare("rho_1", first.rho, ">=", "1 - min w", 1 - min(case.w))


@on_model
def _remark(margins: Formula, case: Case) -> Lines:
    case.require_bounded()
    yield from _meets_condition(all_signs(margins(case.b, case.w), 0, 1), case)


@on_model
def _remark_corrected(total: Formula, case: Case) -> Lines:
    case.require_condition()
    yield from _meets_condition(all_signs([min(case.w) - total(case.b, case.w)], 0, 1), case)


def _prove_remark(total: Formula) -> Lines:
    yield "Write w = B^T y, with y >= 0 by (3.2). The risk at n = 1 is 1 - <B^-1 e, w>."
    for size in range(2, 6):
        g = General(size)
        y = g.vector("y")
        gap = total(g.b, [dot(column, y) for column in transposed(g.b)]) - theorem_risk(g.b, y)
        step = g.proves(f"m = {size}: the sum - the risk", gap, ">=")
        yield from proved(step if size == 2 else replace(step, right="a sum of products, each"))


_COUNTER = finite("433", "343", "334")
_SEPARATED = [finite("91", "19"), finite("911", "191", "119"), finite("9001", "0901", "0091")]
_BETWEEN = finite("111", "122", "212")

CLAIMS = [
    Claim(
        id="eq-3.6",
        summary="One step raises rho by at most a stated amount",
        place="Rukhin, Theorem 3.2",
        covers=("Theorem 3.2", "(3.5)", "(3.6)"),
        statement=Math(
            "rho_n <= max over k != j of 1 - [w_j b_jk (1 - b_kj) + (1 - rho_(n-1)) b_kj "
            "(1 - b_jk)] / (1 - b_jk b_kj)",
            r"\rho_n \le \max_{k \ne j} \Bigl[ 1 - \frac{w_j b_{jk} (1 - b_{kj}) + "
            r"(1 - \rho_{n-1}) b_{kj} (1 - b_{jk})}{1 - b_{jk} b_{kj}} \Bigr]",
        ),
        hypotheses="Condition (3.5): rho_(n-1) >= 1 - min w.",
        expected="supported",
        note="This is for the recursive Bayes rule. After an arbitrary rule, which could have a "
        "risk below the corrected (3.7), the bound is the larger of this and rho_(n-1).",
        formula=step_risks,
        test=_one_step,
        instances=[*PAIRS, *_SEPARATED],
        kind=FOLLOWED,
        search=finite_models((2, 3)),
    ),
    Claim(
        id="eq-3.7",
        summary="The risk is at least the largest w_k b_kj",
        place="Rukhin, Theorem 3.2",
        covers=("(3.7)",),
        statement=Math(
            "rho_n <= 1 - max over k != j of w_k b_kj", r"\rho_n \le 1 - \max_{k \ne j} w_k b_{kj}"
        ),
        hypotheses=BOUNDED,
        expected="refuted",
        fault="error",
        correction="eq-3.7-corrected",
        note="The largest of the numbers 1 - w_k b_kj is 1 less the smallest w_k b_kj. So the "
        "printed form is neither a sharp bound nor a limit on how far Y enters the stopping set: "
        "both of the paper's figures exceed it.",
        formula=lambda b, w: greatest(floor_risks(b, w)),
        test=_always,
        instances=[EXAMPLE, *FIGURES, SMOOTH_LOPSIDED],
        kind=FOLLOWED,
        search=finite_models((2, 3), (2, 3)),
    ),
    Claim(
        id="eq-3.7-corrected",
        summary="The risk is at least the smallest w_k b_kj",
        place="Rukhin, Theorem 3.2",
        statement=Math(
            "rho_n <= 1 - min over k != j of w_k b_kj", r"\rho_n \le 1 - \min_{k \ne j} w_k b_{kj}"
        ),
        hypotheses=BOUNDED,
        expected="supported",
        note="So the rule is inconsistent under Assumption 2, as Section 3 says. The term (j, k) "
        "of (3.6) has its fixed point at the risk w_j b_jk, and no step crosses the least.",
        formula=lambda b, w: least(floor_risks(b, w)),
        test=_always,
        instances=SAMPLE,
        kind=FOLLOWED,
        search=finite_models((2, 3), ties=("keep", "lowest", "highest", "split")),
    ),
    Claim(
        id="eq-3.8",
        summary="Each column of Y sums to 1",
        place=_PROOF,
        covers=("(3.8)",),
        statement=Math("sum over k of y_kj = 1", r"\sum_k y_{kj} = 1"),
        hypotheses="y_kj = P_k(decision j).",
        expected="refuted",
        fault="slip",
        correction="eq-3.8-corrected",
        note="In the text checked the sum runs over k. The proof goes on to use the sum over j.",
        formula=transposed,
        test=_unit_sums,
        instances=[EXAMPLE, SMOOTH_WITNESS],
        kind=MODELS,
        search=finite_models(),
    ),
    Claim(
        id="eq-3.8-corrected",
        summary="Each row of Y sums to 1",
        place=_PROOF,
        statement=Math("sum over j of y_kj = 1", r"\sum_j y_{kj} = 1"),
        hypotheses="y_kj = P_k(decision j).",
        expected="supported",
        formula=lambda y: y,
        test=_unit_sums,
        instances=SAMPLE,
        kind=MODELS,
        search=finite_models(zeros=True),
    ),
    Claim(
        id="eq-3.9",
        summary="The next rho is tr(W Y Z^T), where BZ <= E",
        place=_PROOF,
        covers=("(3.9)",),
        statement=Math(
            "rho_(n-1) = sum of w_k y_kk, rho_n = tr(W Y Z^T), and BZ <= E",
            r"\rho_{n-1} = \sum_k w_k y_{kk}, \quad \rho_n = \mathrm{tr}(W Y Z^T), \quad BZ \le E",
        ),
        hypotheses="z_kj is the chance under P_k of deciding k after j. The alphabet is finite.",
        expected="supported",
        formula=lambda w, y, z: w * y * z,
        test=_trace,
        instances=[EXAMPLE, *FIGURES, *TRIPLES],
        kind=f"finite models, n <= {STEPS}",
        search=finite_models((2, 3), zeros=True),
    ),
    Claim(
        id="redundant-constraints",
        summary="Two of the constraints on z imply all the others",
        place=_PROOF,
        statement=Math(
            "b_ij z_j + b_ik z_k <= 1 for every i, if it is so for i = j and i = k",
            r"z_j + b_{jk} z_k \le 1,\ b_{kj} z_j + z_k \le 1 \Rightarrow "
            r"b_{ij} z_j + b_{ik} z_k \le 1",
        ),
        hypotheses=f"{BOUNDED} z >= 0.",
        expected="refuted",
        fault="error",
        correction="redundant-constraints-corrected",
        note="This does not follow from (3.1). It does no harm to (3.6).",
        formula=1,
        test=_redundant,
        instances=[_BETWEEN],
        kind="finite models",
        search=finite_models((3, 3), (3, 4)),
    ),
    Claim(
        id="redundant-constraints-corrected",
        summary="Dropping the other constraints still gives a bound",
        place=_PROOF,
        statement=Math(
            "w_j z_j + r z_k <= max[w_j, r, (w_j (1 - b_jk) + r (1 - b_kj)) / (1 - b_jk b_kj)]",
            r"w_j z_j + r z_k \le \max \Bigl[ w_j, r, "
            r"\frac{w_j (1 - b_{jk}) + r (1 - b_{kj})}{1 - b_{jk} b_{kj}} \Bigr]",
        ),
        hypotheses="z >= 0 meets the constraints for i = j and i = k, and w_j and r are positive.",
        expected="proved",
        formula=two_hypotheses_rho,
        proof=prove_programme,
        proved_for="every m, with general entries",
        test=_relaxed,
        instances=[_BETWEEN, *SAMPLE],
        kind=MODELS,
        search=finite_models(),
    ),
    Claim(
        id="condition-3.5-remark",
        summary="Large ratio bounds are enough for (3.5) at n = 2",
        place="Rukhin, after Theorem 3.2",
        statement=_CONDITION,
        hypotheses=f"{BOUNDED} {_ATTAINED}, and for each j the sum over k != j of b_kj w_k is "
        "at least w_j.",
        expected="refuted",
        fault="error",
        correction="condition-3.5-remark-corrected",
        note="Large b_kj mean that the hypotheses are close, which makes rho_1 small, not large.",
        formula=lambda b, w: [dot(column, w) - 2 * w[j] for j, column in enumerate(transposed(b))],
        test=_remark,
        instances=[_COUNTER, *_SEPARATED],
        kind="finite models",
        search=finite_models((3, 3), (3, 3), weight=4, equal_priors=True),
    ),
    Claim(
        id="condition-3.5-remark-corrected",
        summary="Small ratio bounds are enough for (3.5) at n = 2",
        place="Rukhin, after Theorem 3.2",
        statement=_CONDITION,
        hypotheses=f"{_ATTAINED}, (3.2) holds, and the sum over all k != j of b_kj w_k is at "
        "most min w.",
        expected="proved",
        formula=lambda b, w: sum(floor_risks(b, w)),
        proof=_prove_remark,
        proved_for="m = 2, ..., 5, with general entries",
        test=_remark_corrected,
        instances=[*_SEPARATED, _COUNTER],
        kind="finite models",
        search=finite_models((2, 2), (2, 2)),
    ),
]
