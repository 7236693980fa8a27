"""Section 2: where y_n starts, what it tends to, and that it never falls geometrically to 0."""

from fractions import Fraction
from functools import partial
from typing import NamedTuple

import sympy
from flint import fmpq

from numeric.core.arithmetic import Pointwise, R
from numeric.core.arithmetic.rationals import to_fraction
from numeric.core.precision import Precision, refine
from numeric.core.value import Accuracy, Value
from numeric.model.model import Model
from numeric.model.ratios.infimum import ratio_infimum
from numeric.scalar.limit import OrbitLimit
from numeric.scalar.maps import SymmetricPair
from numeric.scalar.orbit import orbit
from proofs_check.claims.cases import require_common_support
from proofs_check.claims.examples import BOUNDED_SHIFTS, CAUCHY, LAPLACE, NORMAL, shifted
from proofs_check.claims.framework.claim import Lines, Outcome, check, relate, require
from proofs_check.claims.framework.entries import Entries
from proofs_check.claims.framework.strategies import symmetric_pairs
from proofs_check.claims.scalar_maps import RULE_SYMBOLS, pair_reading, symmetric_pair
from proofs_check.claims.theorems.pair_limits import (
    BOUNDED_LIMIT,
    FIRST_ERROR,
    NO_EXPONENTIAL_RATE,
    UNBOUNDED_LIMIT,
)
from proofs_check.document import formula, marked, prose
from proofs_check.logic import Reading
from proofs_check.symbolic import rate_formulas
from proofs_check.symbolic.algebra import vanishes
from proofs_check.symbolic.display import math
from proofs_check.symbolic.evaluation import evaluate
from proofs_check.symbolic.functions import Expr
from proofs_check.symbolic.pairs import B, every_family, generalised

_PRECISION = Precision(20)
_C = sympy.Symbol("c", positive=True)


class Limits(NamedTuple):
    """The limit in terms of c, and the approach to it: a ratio of gaps, or the gap in n."""

    limit: Expr
    approach: dict[str, Expr]


def _least_ratio(model: Model) -> Value:
    return refine(lambda ops: [ratio_infimum(ops, *model.hypotheses)], _PRECISION)[0]


def _test_limit(claim: Limits, model: Model, needs_jump: bool = False) -> Lines:
    pair = symmetric_pair(model)
    c = _least_ratio(model)
    require(c, "its likelihood ratio is not bounded")
    yield prose(marked("the support of $F$ starts at $c =$ "), c)
    if needs_jump:
        require(rate_formulas.rate_of(pair).kind == "geometric", marked("$F$ has no jump"))
        require(
            relate("", orbit(pair, [1], _PRECISION)[0], ">", "", c).holds,
            marked("$y_1$ is not above $c$"),
        )

    def both(ops: Pointwise[R]) -> list[R]:
        least = ratio_infimum(ops, *model.hypotheses)
        bound = ops.number(to_fraction(least)) if isinstance(least, fmpq) else least
        return [pair.limit(ops) or ops.number(0), evaluate(claim.limit, ops, {_C: bound})]

    fixed_point, claimed = refine(both, _PRECISION)
    yield marked("$y_n$ decreases, so it cannot tend to anything above one of its terms")
    for n, y in zip((3, 30), orbit(pair, [3, 30], _PRECISION), strict=True):
        yield relate(formula(f"y_{n}"), y, ">=", math(claim.limit), claimed)
    yield relate(marked("the fixed point of $psi$"), fixed_point, "==", math(claim.limit), claimed)
    above = claimed.interval()[1] * (1 + Fraction(1, 10**9))
    (gain,) = refine(lambda ops: [pair.phi(ops)(ops.number(above))], Precision(6), guard=96)
    yield relate(marked("a billionth above it, $y - psi(y)$"), gain, ">", "", 0)
    for name, expected in claim.approach.items():
        if (forms := every_family()[name]) == generalised(pair)[0]:
            yield _approach(rate_formulas.family_rate(forms), expected)


def _bounded_reading(model: Model) -> Reading:
    return pair_reading(model).having({"c": _least_ratio(model).raw})


def _approach(rate: rate_formulas.Rate, expected: Expr) -> Outcome:
    if rate.kind == "geometric":
        found, words = rate.constants[rate_formulas.r], "the ratio of successive gaps tends to "
    else:
        assert rate.corrected is not None
        found, words = rate.corrected.xreplace(rate.constants), "the gap is asymptotically "
    same = vanishes(found - expected)
    return check(
        same or None, f"by a symbolic expansion, {words}", math(expected if same else found)
    )


def _test_zero(limit: Fraction, model: Model) -> Lines:
    pair = _unbounded_pair(model)
    points = [Fraction(1, 10**k) for k in (1, 3, 30)]
    gains = refine(lambda ops: [pair.phi(ops)(ops.number(y)) for y in points], Precision(6))
    for y, gain in zip(points, gains, strict=True):
        yield relate(formula(f"phi({float(y):g})"), gain, ">" if y > limit else "==", "", 0)


_N = rate_formulas.N
APPROACH = {
    "laplace": (1 - sympy.exp(-2 * B)) / 2,
    "logistic": sympy.sinh(B) / (_N * sympy.cosh(B) ** 3),
    "cauchy": 9 * sympy.pi**2 * B / (16 * (1 + B**2) ** Fraction(3, 2) * _N**2),
}

_FAR = 10**12


def _start(bound: Fraction, model: Model) -> Lines:
    (y,) = orbit(symmetric_pair(model), [1], Precision(25))
    yield relate(formula("y_1"), y, "<", "", bound)


def _unbounded_pair(model: Model) -> SymmetricPair:
    pair = symmetric_pair(model)
    require(OrbitLimit(pair).is_zero, "its likelihood ratio is bounded, against Assumption 1")
    return pair


def _ratio(limit: Fraction, model: Model) -> Lines:
    require_common_support(model)
    before, after = orbit(_unbounded_pair(model), [_FAR - 1, _FAR], Precision(20))
    ratio = float(after / before)
    line = marked("at $n = 10^12$, $y_n/y_(n-1)$ is {}", f"{ratio:.6f}")
    yield check(abs(ratio - limit) < 1e-6, line, accuracy=Accuracy.ESTIMATED)


_PAIRS = [NORMAL, Model("beta(1,3)", "beta(3,1)"), LAPLACE, CAUCHY]


CLAIMS = Entries(reading=pair_reading)
CLAIMS.proved(
    FIRST_ERROR,
    place="Rukhin, after (2.4)",
    summary="The first decision is better than a guess",
    note=prose(
        marked(
            "The hypotheses differ exactly when $F$ and $H$ do, and $1 - 2 y_1$ is the total "
            "variation distance between them. "
        ),
        RULE_SYMBOLS,
    ),
    formula=Fraction(1, 2),
    test=_start,
    instances=[*_PAIRS, shifted("normal({},1)", "1/10")],
    kind="symmetric pairs",
    search=symmetric_pairs(),
)
CLAIMS.proved(
    UNBOUNDED_LIMIT,
    summary=marked("With an unbounded ratio, $y_n$ tends to 0"),
    place="Rukhin, Section 2",
    note=prose(marked("The support of $F$ reaches down to 0. "), RULE_SYMBOLS),
    formula=Fraction(0),
    test=_test_zero,
    instances=_PAIRS,
    kind=marked("symmetric pairs, at three values of $y$"),
)
CLAIMS.refuted(
    "bounded-limit",
    fault="error",
    summary=marked("$y_n$ tends to the point at which $F$ jumps"),
    place="Rukhin, Section 2",
    statement=formula("y_n -> c"),
    hypotheses=marked("(2.4); the support of $F$ starts with a jump at $c > 0$, and $y_1 > c$."),
    note=marked(
        "The paper gives no proof. The argument of $F$ in $psi$ is the odds $y/(1-y)$, not "
        "$y$. So the steps stop where the odds reach $c$, which is at $y = c/(1+c)$."
    ),
    formula=Limits(_C, {}),
    test=partial(_test_limit, needs_jump=True),
    instances=[LAPLACE, shifted("laplace({},2)", "3")],
    kind="Laplace shifts",
)
CLAIMS.corrected(
    proof=BOUNDED_LIMIT,
    summary=marked("With a bounded ratio, $y_n$ tends to $c/(1+c)$"),
    reading=_bounded_reading,
    note=prose(
        marked(
            "$c$ is the essential infimum of the likelihood ratio. $F$ may jump or not, and a gap "
            "inside its support does no harm. The speed of the approach is tested, not proved. "
        ),
        RULE_SYMBOLS,
    ),
    formula=Limits(_C / (1 + _C), APPROACH),
    test=_test_limit,
    instances=BOUNDED_SHIFTS,
    kind="symmetric pairs with a bounded ratio",
)
CLAIMS.proved(
    NO_EXPONENTIAL_RATE,
    place="Rukhin, after Theorem 2.1",
    summary="A consistent rule's error never falls geometrically",
    limited_to="one support",
    note=prose(
        marked(
            "The first limit says that $psi'(0) = 1$. The hypotheses have the same support when "
            "$F$ has no mass at 0. That is needed: for the triangular densities of half-width 1 "
            "centred at $-1/4$ and $1/4$, the ratio of successive risks tends to $7/8$. "
        ),
        RULE_SYMBOLS,
    ),
    formula=Fraction(1),
    test=_ratio,
    instances=_PAIRS,
    kind=marked("symmetric pairs, at $n = 10^12$"),
    search=symmetric_pairs(("normal({},1)",)),
    draws=15,
)
