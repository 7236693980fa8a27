"""The steps in the proof of Theorem 3.2."""

from itertools import pairwise, permutations, starmap

from numeric.bounds.formulas import dot, two_hypotheses_rho
from numeric.bounds.linear import all_signs, block, greatest, identity
from numeric.bounds.programme import optimum
from numeric.core.arithmetic import to_fmpq
from numeric.core.matrices import Matrix, Vector, transposed
from numeric.core.value import Raw
from numeric.model.model import Model
from proofs_check.claims.cases import (
    BOUNDED,
    MODELS,
    STEPS,
    ModelCase,
    alphabet,
    assume,
    case_of,
    decisions,
    label,
    on_model,
    weak_inequality,
)
from proofs_check.claims.examples import (
    EXAMPLE,
    FIGURES,
    SAMPLE,
    SMOOTH_WITNESS,
    TRIPLES,
    finite,
    smoothed,
)
from proofs_check.claims.framework.claim import ClaimFormula, Lines, every, relate, require
from proofs_check.claims.framework.entries import Entries
from proofs_check.claims.framework.evidence import Line
from proofs_check.claims.framework.strategies import finite_models
from proofs_check.claims.readings import rule_reading
from proofs_check.claims.theorems.joint_law import UNIT_ROWS
from proofs_check.claims.theorems.pairs_of_hypotheses import PAIR_PROGRAMME
from proofs_check.claims.theorems.programmes import TRACE
from proofs_check.document import formula, marked, prose
from proofs_check.logic import Reading


@on_model
def _unit_sums(lines: ClaimFormula, case: ModelCase) -> Lines:
    y = decisions(case.states[0])
    yield case.show("Y at n = 1", y)
    name = "the sum of row" if lines(y) is y else "the sum of column"
    yield from every("==", ((f"{name} {i}", sum(x), "", 1) for i, x in enumerate(lines(y), 1)))


@on_model
def _trace(term: ClaimFormula, case: ModelCase) -> Lines:
    symbols = [list(map(to_fmpq, symbol)) for symbol in zip(*alphabet(case.model), strict=True)]
    indices = range(case.size)
    for old, new in pairwise(case.states):
        y, rho = decisions(old), 0
        yield relate(
            formula(f"rho_{old.n}"), old.rho, "==", "(3.9)", dot(case.w, (y[k][k] for k in indices))
        )
        for j in indices:
            z: list[Raw] = [to_fmpq(0)] * case.size
            for p in symbols:  # which of the best is taken does not affect rho
                best = max(indices, key=[case.w[k] * y[k][j] * p[k] for k in indices].__getitem__)
                z[best] += p[best]
            yield from every(
                "<=", ((label("(BZ)", i, j), dot(case.b[i], z), "", 1) for i in indices)
            )
            rho += sum(term(case.w[k], y[k][j], z[k]) for k in indices)
        yield relate(formula(f"rho_{new.n}"), new.rho, "==", marked("tr(W $Y Z^T$)"), rho)


def _corner(b: Matrix[Raw]) -> Vector[Raw]:
    """The z at which both constraints of a pair bind: (3.4) is <w, z>."""
    return [two_hypotheses_rho(b, unit) for unit in identity(2)]


@on_model
def _redundant(limit: int, case: ModelCase) -> Lines:
    require(case.size > 2, "it has only two hypotheses")
    case.require_bounded()
    for k, i, j in permutations(range(case.size), 3):
        strict = all_signs([case.b[k][j] - case.b[k][i] * case.b[i][j]], 1)
        if strict is None and not case.forms[k][j] - case.forms[k][i] * case.forms[i][j]:
            strict = False
        assume(strict, "(3.1) is not strict")
    yield case.show("B", case.b)
    yield marked("Take the $z$ that meets the constraints for $i = j$ and $i = k$ with equality.")

    def row(i: int, j: int, k: int) -> tuple[Line, Raw, str, int]:
        z, (first, second) = _corner(block(case.b, (j, k), (j, k))), (f"z_{j + 1}", f"z_{k + 1}")
        terms = formula(f"b_{i + 1}{j + 1} {first} + b_{i + 1}{k + 1} {second}")
        name = prose(case.show(f"at ({first}, {second})", z), ", ", terms)
        return name, dot((case.b[i][j], case.b[i][k]), z), "", limit

    yield from every("<=", starmap(row, permutations(range(case.size), 3)))


@on_model
def _relaxed(rho: ClaimFormula, case: ModelCase) -> Lines:
    best = optimum(case.b, [*case.w[:2], *[0 * case.w[0]] * (case.size - 2)], case.bits, case.bits)
    bound = greatest([*case.w[:2], rho(case.b, case.w)])
    # The bound is attained at a vertex of the pair's programme that no other constraint cuts off.
    corner = _corner(block(case.b, (0, 1), (0, 1)))
    on_axis = dot(case.w[:2], corner) <= max(case.w[:2])
    attained = on_axis or all(dot(row[:2], corner) <= 1 for row in case.b[2:])
    yield weak_inequality(
        "the maximum for j, k = 1, 2", best, "<=", "the bound", bound, equality_case=attained
    )


def _corner_reading(model: Model) -> Reading:
    """The first two hypotheses, at the z where both of their constraints bind."""
    b, w = case_of(model).b, model.priors
    s, t = _corner(block(b, (0, 1), (0, 1)))
    return Reading({"s": s, "t": t, "A": w[0], "R": w[1], "beta": b[0][1], "gamma": b[1][0]})


_CUT_OFF = ("3232", "1243", "4113")


CLAIMS = Entries(place="Rukhin, proof of Theorem 3.2")
CLAIMS.refuted(
    "eq-3.8",
    fault="slip",
    summary=marked("Each column of $Y$ sums to 1"),
    covers=("(3.8)",),
    statement=formula("sum over k of y_kj = 1"),
    hypotheses=marked("$y_kj = P_k(decision j)$."),
    note=marked(
        "The decisions $j$ exhaust the outcomes under each hypothesis $k$, so the sum should "
        "run over $j$. In the text checked it runs over $k$; the proof of Theorem 3.2 goes on "
        "to use the right one."
    ),
    formula=transposed,
    test=_unit_sums,
    instances=[EXAMPLE, SMOOTH_WITNESS],
    kind=MODELS,
    search=finite_models(),
)
CLAIMS.corrected(
    proof=UNIT_ROWS,
    summary=marked("Each row of $Y$ sums to 1"),
    reading=rule_reading,
    note=marked("$y_kj = pi_kj/w_k$ is the chance of deciding $j$ under $k$."),
    formula=lambda y: y,
    instances=SAMPLE,
    search=finite_models(zeros=True),
)
CLAIMS.proved(
    TRACE,
    covers=("(3.9)",),
    reading=rule_reading,
    summary=marked("The next $rho$ is $tr(W Y Z^T)$, where $B Z <= E$"),
    note=marked(
        "$W Y$ has the entries $pi_kj$, and $Z$ has $T_(k, j, k)$, the chance under $k$ of "
        "deciding $k$ after $j$."
    ),
    formula=lambda w, y, z: w * y * z,
    test=_trace,
    instances=[EXAMPLE, *FIGURES, *TRIPLES],
    kind=f"finite models, n <= {STEPS}",
    search=finite_models((2, 3), zeros=True),
)
CLAIMS.refuted(
    "redundant-constraints",
    fault="error",
    summary=marked("Two of the constraints on $z$ imply all the others"),
    statement=formula("b_ij z_j + b_ik z_k <= 1 for every i, if it is so for i = j and i = k"),
    hypotheses=marked("{} The strict inequalities (3.1) hold, and $z >= 0$.", BOUNDED),
    note=(
        "The proof of Theorem 3.2 takes this from (3.1), but a third constraint can cut off "
        "the point at which the two meet. Dropping constraints can only raise the maximum, so "
        "the bound (3.6) stands."
    ),
    formula=1,
    test=_redundant,
    instances=[finite(*_CUT_OFF), smoothed(*_CUT_OFF)],
    kind=MODELS,
    search=finite_models((3, 3), (3, 4)),
)
CLAIMS.corrected(
    proof=PAIR_PROGRAMME,
    summary="Dropping the other constraints still gives a bound",
    reading=_corner_reading,
    note=marked(
        "In the paper $s = z_j$, $t = z_k$, $A = w_j$, $R$ is the last risk, $beta = b_jk$ "
        "and $gamma = b_kj$."
    ),
    formula=two_hypotheses_rho,
    test=_relaxed,
    instances=[finite(*_CUT_OFF), *SAMPLE],
    search=finite_models(),
)
