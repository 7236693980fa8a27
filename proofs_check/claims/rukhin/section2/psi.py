"""Section 2: the symmetry (2.4), the map psi and its derivatives."""

from collections.abc import Callable, Sequence
from fractions import Fraction
from functools import cache, partial

import sympy

from numeric.core.arithmetic import Arithmetic, Number
from numeric.core.precision import Precision, refine
from numeric.core.value import Value
from numeric.model.model import Model
from numeric.recursion.solve import trajectory
from numeric.scalar.maps import SymmetricPair
from proofs_check.claims.examples import BOUNDED_SHIFTS, shifted
from proofs_check.claims.framework.claim import Claim, Formula, Lines, check, relate
from proofs_check.claims.scalar_maps import symmetric_pair
from proofs_check.document import Math, Text, marked, prose
from proofs_check.symbolic import abstract
from proofs_check.symbolic.abstract import ODDS, F, Y, Z, abstract_map, f, in_odds
from proofs_check.symbolic.algebra import vanishes
from proofs_check.symbolic.arithmetic import SYMBOLIC
from proofs_check.symbolic.display import PSI, PSI_PRIME, PSI_SECOND, math
from proofs_check.symbolic.evaluation import evaluate
from proofs_check.symbolic.functions import Expr, Magnitude, U
from proofs_check.symbolic.pairs import B, PairForms, ShiftForms, every_family, generalised

_PRECISION = Precision(20)
_NAMES = PSI, PSI_PRIME, PSI_SECOND
_ANY_LAW = (
    "any law F with a density that meets (2.4); and each family for all its parameters, "
    "but gennorm for the shape 1/2 and those above 1"
)
_PAIRS = [
    shifted("normal({},1)"),
    Model("beta(1,2)", "beta(2,1)"),
    Model("beta(5/2,3/4)", "beta(3/4,5/2)"),
    shifted("expcosh({},1,1)", "1/2"),
    shifted("gennorm({},1,3/2)", "1/2"),
    *BOUNDED_SHIFTS,
]


def _prove_symmetry(upper_limit: Callable[[Expr], Expr]) -> Lines:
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
        marked("for any even density it turns the likelihood ratio $z$ into "),
        math(upper_limit(Z)),
        ", and so the left side of (2.4) into the right",
    )
    excess: Expr = 1 - F(Z) - abstract.H(upper_limit(Z))
    slope = excess.diff(Z).xreplace({f(1 / Z): Z**3 * f(Z)})
    yield check(vanishes(slope), "its derivative is ", math(f(1 / Z), "=", Z**3 * f(Z)))


def _test_symmetry(upper_limit: Formula, model: Model) -> Lines:
    """With the priors in the ratio z to 1, the first decision is 2 where p_2/p_1 > z."""
    symmetric_pair(model)

    def first_step(z: Fraction) -> Sequence[Sequence[Value]]:
        weighted = Model(*model.hypotheses, prior=[z / (1 + z), 1 / (1 + z)])
        return trajectory(weighted, [1], _PRECISION).states[0].matrix

    for z in (Fraction(11, 10), Fraction(1, 3)):
        left, right = first_step(z)[0][1], first_step(upper_limit(z))[1][0]
        yield relate(
            marked("$P_1(p_2/p_1 >$ {})", f"{z}"),
            left,
            "==",
            marked("$P_2(p_2/p_1 <$ {})", f"{upper_limit(z)}"),
            right,
        )


def _prove_derivative(order: int, formulas: tuple[Expr, ...]) -> Lines:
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
        line = (
            prose("it is not shown that ", failed)
            if failed
            else "F and psi follow from its density"
        )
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


@cache
def _laws(forms: PairForms) -> dict[Expr, Expr]:
    return forms.laws()


def _at_start(pair: SymmetricPair, order: int, *formulas: Expr) -> list[Value]:
    """That derivative at y_1, then the formulas in F and f there."""
    forms, parameters = generalised(pair)
    laws = _laws(forms)
    expressions = _differentiated(forms, order), *(x.xreplace(laws) for x in formulas)

    def compute(ops: Arithmetic) -> list[Number]:
        return [evaluate(x, ops, {**parameters, Y: pair.start(ops)}) for x in expressions]

    return refine(compute, _PRECISION, guard=64)


def _test_derivative(order: int, formulas: tuple[Expr, ...], model: Model) -> Lines:
    pair = symmetric_pair(model)
    derived, *printed = _at_start(pair, order, *formulas)
    for value in printed:
        yield relate(
            prose(marked("at $y = y_1$, "), _NAMES[order]), derived, "==", "the formula", value
        )
    if order == 0:
        risk = trajectory(model, [2], _PRECISION).states[0].risk
        yield relate(
            "psi(y_1)", derived, "==", marked("the risk at $n = 2$, by (2.3) for any $m$"), risk
        )


def _prove_concavity(sign: int) -> Lines:
    found, margin = abstract_map(), sympy.Symbol("r", positive=True)
    below_half = {Y: 1 / (2 + margin)}
    curvature = sympy.factor((sign * found.psi_second).xreplace(below_half))
    relation = "<=" if sign < 0 else ">="
    yield check(curvature.is_nonnegative, math(PSI_SECOND, "=", found.psi_second, relation, 0))
    ordered = sympy.factor((1 / ODDS - ODDS).xreplace(below_half)).is_positive
    difference = found.psi_prime == F(1 / ODDS) - F(ODDS)
    yield check(ordered and difference, math(PSI_PRIME, "=", found.psi_prime, ">=", 0))


def _test_concavity(sign: int, model: Model) -> Lines:
    pair = symmetric_pair(model)
    yield relate("psi''(y_1)", _at_start(pair, 2)[0], "<=" if sign < 0 else ">=", "", 0)
    yield relate("psi'(y_1)", _at_start(pair, 1)[0], ">=", "", 0)


def _derivative_claim(order: int, *formulas: Expr, **entry: Text) -> Claim:
    return Claim(
        place="Rukhin, Section 2",
        hypotheses=marked(
            "Two equally likely hypotheses that meet (2.4); $F$ is the law of $p_2/p_1$."
        ),
        expected="supported",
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
        hypotheses=marked(
            "Shifts by $b$ and $-b$ of a symmetric density; $F$ is the law of $p_2/p_1$."
        ),
        expected="supported",
        note="It holds too for beta(a,b) against beta(b,a).",
        formula=lambda z: 1 / z,
        proof=_prove_symmetry,
        proved_for="shifts of any even density, and beta pairs",
        test=_test_symmetry,
        instances=_PAIRS[:2],
        kind="symmetric pairs, by the recursion for any m",
    ),
    _derivative_claim(
        0,
        _PSI,
        id="psi",
        summary=marked("The chance of error follows the map $psi$"),
        statement=math(PSI, "=", _PSI),
    ),
    _derivative_claim(
        1,
        _SLOPE + _DENSITIES,
        _SLOPE,
        id="psi-prime",
        summary=marked("The first derivative of $psi$"),
        statement=math(PSI_PRIME, "=", _SLOPE),
        note=marked("The longer printed form, with the density $f$, is checked too."),
    ),
    _derivative_claim(
        2,
        _CURVATURE,
        id="psi-second",
        summary=marked("The second derivative of $psi$"),
        statement=math(PSI_SECOND, "=", _CURVATURE),
    ),
    Claim(
        id="psi-concave",
        summary=marked("$psi$ increases and is concave below 1/2"),
        place="Rukhin, Section 2",
        statement=math(PSI_SECOND, "<=", 0, "<=", PSI_PRIME),
        hypotheses=marked("(2.4), and $0 < y < 1/2$."),
        expected="supported",
        formula=-1,
        proof=_prove_concavity,
        proved_for="any law F with a density that meets (2.4)",
        test=_test_concavity,
        instances=_PAIRS,
        kind="symmetric pairs, at y_1",
    ),
]
