"""Section 2: the symmetry (2.4), the map psi and its derivatives, and the limit of y_n."""

from collections.abc import Callable, Iterator
from fractions import Fraction
from functools import cache, partial
from typing import NamedTuple

import sympy

from numeric.arithmetic import Arithmetic, Number
from numeric.model import Model
from numeric.precision import Precision, refine
from numeric.ratios.infimum import ratio_infimum
from numeric.recursion.solve import trajectory
from numeric.symmetric.maps import SymmetricPair, scalar_map
from numeric.symmetric.orbit import orbit
from numeric.value import Value
from proofs_check.claims.claim import Claim, Evidence, Outcome, check, compare, require
from proofs_check.report.table import Math, prose
from proofs_check.symbolic import abstract, rate_formulas
from proofs_check.symbolic.abstract import ODDS, F, Y, Z, abstract_map, f, in_odds
from proofs_check.symbolic.algebra import vanishes
from proofs_check.symbolic.arithmetic import SYMBOLIC
from proofs_check.symbolic.display import PHI, PSI, PSI_PRIME, PSI_SECOND, math
from proofs_check.symbolic.evaluation import evaluate
from proofs_check.symbolic.functions import Expr, Magnitude, U
from proofs_check.symbolic.pairs import B, PairForms, ShiftForms, every_family, generalised

_PRECISION = Precision(20)
_NAMES = PSI, PSI_PRIME, PSI_SECOND
_C = sympy.Symbol("c", positive=True)
_ANY_LAW = "any law F with a density that meets (2.4), and each family for all its parameters"


def shifted(law: str, b: str = "1") -> Model:
    """Two shifts of a law that is written with {} for its centre."""
    return Model(law.format(f"-{b}"), law.format(b))


LAPLACE, LOGISTIC, CAUCHY = (shifted(f"{law}({{}},1)") for law in ("laplace", "logistic", "cauchy"))
_BOUNDED = [LAPLACE, LOGISTIC, CAUCHY, shifted("gennorm({},1,1/2)", "1/2")]
_PAIRS = [
    shifted("normal({},1)"),
    Model("beta(1,2)", "beta(2,1)"),
    Model("beta(5/2,3/4)", "beta(3/4,5/2)"),
    shifted("expcosh({},1,1)", "1/2"),
    shifted("gennorm({},1,3/2)", "1/2"),
    *_BOUNDED,
]


def symmetric_pair(model: Model) -> SymmetricPair:
    pair = scalar_map(model)
    require(isinstance(pair, SymmetricPair), "it is not a symmetric pair with equal priors")
    assert isinstance(pair, SymmetricPair)
    return pair


def _prove_symmetry(upper_limit: Callable[[Expr], Expr]) -> Iterator[Outcome]:
    for name, forms in every_family().items():
        first, second = forms.log_densities
        mirror = {U: -U if isinstance(forms, ShiftForms) else 1 - U}
        swapped = vanishes((first.xreplace(mirror) - second).replace(Magnitude, sympy.Abs))
        yield check(swapped, f"{name}: ", math(U, "->", mirror[U]), " exchanges the two densities")
    # In general, then, with p even:
    even = sympy.Function("p")
    ratio = even(abs(U + B)) / even(abs(U - B))
    mirrored = ratio.xreplace({U: -U})
    yield check(
        vanishes(mirrored - upper_limit(ratio)),
        "for any even density it turns the likelihood ratio z into ",
        math(upper_limit(Z)),
        ", and so the left side of (2.4) into the right",
    )
    left, right = 1 - F(Z), abstract.H(upper_limit(Z))
    slope = (left - right).diff(Z).xreplace({f(1 / Z): Z**3 * f(Z)})
    yield check(vanishes(slope), "its derivative is ", math(f(1 / Z), "=", Z**3 * f(Z)))


def _prove_derivative(order: int, formulas: tuple[Expr, ...]) -> Iterator[Outcome]:
    found = abstract_map()
    derived = (found.psi, found.psi_prime, found.psi_second)[order]
    for formula in formulas:
        same = in_odds(derived - formula) == 0
        found_as = math(_NAMES[order], "=", formula if same else derived)
        yield check(same, "from (2.3) and (2.4), ", found_as)
    if order == 0:
        same = in_odds(found.psi_other - derived) == 0
        yield check(same, "under the other hypothesis the chance of error is the same")
    for name, forms in every_family().items():
        failed = _failed_identity(forms)
        line = prose("it is not shown that ", failed) if failed else "psi follows from its density"
        yield check(not failed, f"{name}: ", line)


@cache
def _failed_identity(forms: PairForms) -> Math | str:
    for statement, holds in forms.identities():
        if not holds:
            return statement
    return "" if forms.agrees() else "the map that is iterated is the one derived"


@cache
def _differentiated(forms: PairForms, order: int) -> Expr:
    """SymPy's derivative of the map that is iterated."""
    if order == 0:
        return forms.scalar_map.psi(SYMBOLIC)(Y)
    return _differentiated(forms, order - 1).diff(Y)


def _at_start(pair: SymmetricPair, order: int, *formulas: Expr) -> list[Value]:
    """That derivative at y_1, then the formulas in F and f there."""
    forms, parameters = generalised(pair)
    laws = forms.laws()
    expressions = _differentiated(forms, order), *(x.xreplace(laws) for x in formulas)

    def compute(ops: Arithmetic) -> list[Number]:
        return [evaluate(x, ops, {**parameters, Y: pair.start(ops)}) for x in expressions]

    return refine(compute, _PRECISION, guard=64)


def _test_derivative(order: int, formulas: tuple[Expr, ...], model: Model) -> Iterator[Outcome]:
    pair = symmetric_pair(model)
    derived, *printed = _at_start(pair, order, *formulas)
    for value in printed:
        yield compare(prose("at y = y_1, ", _NAMES[order]), derived, "==", "the formula", value)
    if order == 0:
        risk = trajectory(model, [2], _PRECISION).states[0].risk
        yield compare("psi(y_1)", derived, "==", "the risk at n = 2, by (2.3) for any m", risk)


def _prove_concavity(sign: int) -> Iterator[Outcome]:
    found, margin = abstract_map(), sympy.Symbol("r", positive=True)
    below_half = {Y: 1 / (2 + margin)}
    curvature = sympy.factor((sign * found.psi_second).xreplace(below_half))
    relation = "<=" if sign < 0 else ">="
    yield check(curvature.is_nonnegative, math(PSI_SECOND, "=", found.psi_second, relation, 0))
    ordered = sympy.factor((1 / ODDS - ODDS).xreplace(below_half)).is_positive
    difference = found.psi_prime == F(1 / ODDS) - F(ODDS)
    yield check(ordered and difference, math(PSI_PRIME, "=", found.psi_prime, ">=", 0))


def _test_concavity(sign: int, model: Model) -> Iterator[Outcome]:
    pair = symmetric_pair(model)
    yield compare("psi''(y_1)", _at_start(pair, 2)[0], "<" if sign < 0 else ">", "", 0)
    yield compare("psi'(y_1)", _at_start(pair, 1)[0], ">", "", 0)


class Limits(NamedTuple):
    """The limit in terms of c, and the approach to it: a ratio of gaps, or the gap in n."""

    limit: Expr
    approach: dict[str, Expr]


def _test_limit(formula: Limits, model: Model, needs_jump: bool = False) -> Evidence:
    pair = symmetric_pair(model)
    (c,) = refine(lambda ops: [ratio_infimum(ops, *model.hypotheses)], _PRECISION)
    require(c, "its likelihood ratio is not bounded")
    yield prose("the support of F starts at c = ", c)
    if needs_jump:
        require(rate_formulas.rate_of(pair).kind == "geometric", "F has no jump")
        require(
            compare("", orbit(pair, [1], _PRECISION)[0], ">", "", c).holds, "y_1 is not above c"
        )

    def both(ops: Arithmetic) -> list[Number]:
        least = ratio_infimum(ops, *model.hypotheses) + ops.number(0)
        return [pair.limit(ops), evaluate(formula.limit, ops, {_C: least})]

    fixed_point, claimed = refine(both, _PRECISION)
    yield "y_n decreases, so it stays above its limit"
    for n, y in zip((3, 30), orbit(pair, [3, 30], _PRECISION), strict=True):
        yield compare(f"y_{n}", y, ">=", math(formula.limit), claimed)
    yield compare("the fixed point of psi", fixed_point, "==", math(formula.limit), claimed)


def _prove_limit(formula: Limits) -> Iterator[Outcome]:
    integral = sympy.Integral(F(Z), (Z, 0, ODDS))
    yield check(
        abstract.phi_integrand() == F(Z),
        math(PHI, "=", (1 - Y) * integral),
        ", which is positive exactly when ",
        math(ODDS, ">", _C),
    )
    boundary = vanishes(ODDS.xreplace({Y: formula.limit}) - _C)
    yield check(boundary, "psi increases, so y_n falls to ", math(formula.limit))
    for name, expected in formula.approach.items():
        rate = rate_formulas.family_rate(every_family()[name])
        if rate.kind == "geometric":
            found, words = rate.constants[rate_formulas.r], "the ratio of successive gaps tends to "
        else:
            found, words = rate.corrected.xreplace(rate.constants), "the gap is asymptotically "
        same = vanishes(found - expected)
        yield check(same, f"{name}: {words}", math(expected if same else found))


def _derivative_claim(order: int, *formulas: Expr, **entry: str | Math) -> Claim:
    return Claim(
        place="Rukhin, Section 2",
        hypotheses="Two equally likely hypotheses that meet (2.4); F is the law of p_2/p_1.",
        expected="proved",
        formula=formulas,
        proof=partial(_prove_derivative, order),
        proved_for=_ANY_LAW,
        test=partial(_test_derivative, order),
        instances=_PAIRS,
        kind="symmetric pairs, at y_1",
        **entry,  # type: ignore[arg-type]
    )


_PSI = 1 - (1 - Y) * F((1 - Y) / Y) - Y * F(Y / (1 - Y))
_SLOPE = F((1 - Y) / Y) - F(Y / (1 - Y))
_DENSITIES = f((1 - Y) / Y) * (1 - Y) / Y**2 - f(Y / (1 - Y)) * Y / (1 - Y) ** 2
_CURVATURE = -f(Y / (1 - Y)) / (1 - Y) ** 3
_N = rate_formulas.N
APPROACH = {
    "laplace": (1 - sympy.exp(-2 * B)) / 2,
    "logistic": sympy.sinh(B) / (_N * sympy.cosh(B) ** 3),
    "cauchy": 9 * sympy.pi**2 * B / (16 * (1 + B**2) ** Fraction(3, 2) * _N**2),
}

CLAIMS = [
    Claim(
        id="eq-2.4",
        summary="Shifts of a symmetric law have equal chances of error",
        place="Rukhin, (2.4)",
        covers=("(2.4)",),
        statement=Math(
            "integral of dF(t) from z to infinity = integral of t dF(t) from 0 to 1/z",
            r"\int_z^\infty dF(t) = \int_0^{1/z} t\,dF(t)",
        ),
        hypotheses="Shifts by b and -b of a symmetric density; F is the law of p_2/p_1.",
        expected="proved",
        note="It holds too for beta(a,b) against beta(b,a).",
        formula=lambda z: 1 / z,
        proof=_prove_symmetry,
        proved_for="shifts of any even density, and beta pairs",
    ),
    _derivative_claim(
        0,
        _PSI,
        id="psi",
        summary="The chance of error follows the map psi",
        statement=math(PSI, "=", _PSI),
    ),
    _derivative_claim(
        1,
        _SLOPE + _DENSITIES,
        _SLOPE,
        id="psi-prime",
        summary="The first derivative of psi",
        statement=math(PSI_PRIME, "=", _SLOPE),
        note="The longer printed form, with the density f, is checked too.",
    ),
    _derivative_claim(
        2,
        _CURVATURE,
        id="psi-second",
        summary="The second derivative of psi",
        statement=math(PSI_SECOND, "=", _CURVATURE),
    ),
    Claim(
        id="psi-concave",
        summary="psi increases and is concave below 1/2",
        place="Rukhin, Section 2",
        statement=math(PSI_SECOND, "<=", 0, "<=", PSI_PRIME),
        hypotheses="(2.4), and 0 < y < 1/2.",
        expected="proved",
        formula=-1,
        proof=_prove_concavity,
        proved_for="any law F with a density that meets (2.4)",
        test=_test_concavity,
        instances=_PAIRS,
        kind="symmetric pairs, at y_1",
    ),
    Claim(
        id="bounded-limit",
        summary="y_n tends to the point at which F jumps",
        place="Rukhin, Section 2",
        statement=Math("y_n -> c", r"y_n \to c"),
        hypotheses="(2.4); the support of F starts with a jump at c > 0, and y_1 > c.",
        expected="refuted",
        fault="error",
        correction="bounded-limit-corrected",
        note="The argument of F is the odds y/(1-y), not y.",
        formula=Limits(_C, {}),
        test=partial(_test_limit, needs_jump=True),
        instances=[LAPLACE, shifted("laplace({},2)", "3")],
        kind="Laplace shifts",
    ),
    Claim(
        id="bounded-limit-corrected",
        summary="With a bounded ratio, y_n tends to c/(1+c)",
        place="Rukhin, Section 2",
        statement=Math("y_n -> c/(1 + c)", r"y_n \to \frac{c}{1+c}"),
        hypotheses="(2.4); c > 0 is the essential infimum of the likelihood ratio.",
        expected="proved",
        note="F need not jump, and a gap inside its support does no harm.",
        formula=Limits(_C / (1 + _C), APPROACH),
        proof=_prove_limit,
        proved_for="any F that meets (2.4); the approach, for Laplace, logistic and Cauchy shifts",
        test=_test_limit,
        instances=_BOUNDED,
        kind="symmetric pairs with a bounded ratio",
    ),
]
