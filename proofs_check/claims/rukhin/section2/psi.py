"""Section 2: the symmetry (2.4), the map psi and its derivatives."""

from collections.abc import Sequence
from fractions import Fraction
from functools import cache, partial

from numeric.core.arithmetic import Pointwise, R, to_fmpq
from numeric.core.precision import Precision, refine
from numeric.core.value import Value
from numeric.families.shift import Shift
from numeric.model.model import Model
from numeric.recursion.solve import trajectory
from numeric.scalar.maps import SymmetricPair
from proofs_check.claims.examples import BOUNDED_SHIFTS, shifted
from proofs_check.claims.framework.claim import ClaimFormula, Lines, check, relate
from proofs_check.claims.framework.entries import Entries
from proofs_check.claims.readings import POINTS, density
from proofs_check.claims.scalar_maps import (
    LAW_SYMBOLS,
    RULE_SYMBOLS,
    pair_reading,
    ratio_laws,
    symmetric_pair,
)
from proofs_check.claims.theorems.psi_map import PSI, PSI_CONCAVE, PSI_PRIME, PSI_SECOND
from proofs_check.claims.theorems.shifts import SYMMETRY
from proofs_check.document import Math, formula, marked, prose
from proofs_check.logic import Reading
from proofs_check.symbolic.abstract import F, Y, f
from proofs_check.symbolic.arithmetic import SYMBOLIC
from proofs_check.symbolic.evaluation import evaluate
from proofs_check.symbolic.functions import Expr
from proofs_check.symbolic.pairs import PairForms, every_family, generalised

_PRECISION = Precision(20)
_NAMES = [formula("psi" + "'" * order + "(y)") for order in range(3)]
_PAIRS = [
    shifted("normal({},1)"),
    Model("beta(1,2)", "beta(2,1)"),
    Model("beta(5/2,3/4)", "beta(3/4,5/2)"),
    shifted("expcosh({},1,1)", "1/2"),
    shifted("gennorm({},1,3/2)", "1/2"),
    *BOUNDED_SHIFTS,
]


def _test_symmetry(upper_limit: ClaimFormula, model: Model) -> Lines:
    """With the priors in the ratio z to 1, the first decision is 2 where p_2/p_1 > z."""
    symmetric_pair(model)

    def first_step(z: Fraction) -> Sequence[Sequence[Value]]:
        weighted = Model(*model.hypotheses, prior=[z / (1 + z), 1 / (1 + z)])
        return trajectory(weighted, [1], _PRECISION).states[0].matrix

    for z in (Fraction(11, 10), Fraction(1, 3)):
        left, right = first_step(z)[0][1], first_step(upper := upper_limit(z))[1][0]
        names = marked("$P_1(p_2/p_1 >$ {})", f"{z}"), marked("$P_2(p_2/p_1 <$ {})", f"{upper}")
        yield relate(names[0], left, "==", names[1], right)


def _centred_density(model: Model) -> Reading | None:
    if not isinstance(law := model.hypotheses[0], Shift):
        return None
    return Reading({"p": lambda x: density(law, x + to_fmpq(law.loc))}, reals=POINTS)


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
        return forms.pair.psi(SYMBOLIC)(Y)
    return _differentiated(forms, order - 1).diff(Y)


def _at_start(pair: SymmetricPair, order: int, *formulas: Expr) -> list[Value]:
    """That derivative at y_1, then the formulas in F and f there."""
    forms, parameters = generalised(pair)
    laws = ratio_laws(forms)
    expressions = _differentiated(forms, order), *(x.xreplace(laws) for x in formulas)

    def compute(ops: Pointwise[R]) -> list[R]:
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
        name = marked("the risk at $n = 2$, by (2.3) for any $m$")
        yield relate(formula("psi(y_1)"), derived, "==", name, risk)
        if (forms := generalised(pair)[0]) in every_family().values():
            failed = _failed_identity(forms)
            line = marked("by SymPy, $F$ and $psi$ follow from the density, for all its parameters")
            yield check(None, "it is not shown that ", failed) if failed else check(True, line)


def _test_concavity(sign: int, model: Model) -> Lines:
    pair = symmetric_pair(model)
    yield relate(formula("psi''(y_1)"), _at_start(pair, 2)[0], "<=" if sign < 0 else ">=", "", 0)
    yield relate(formula("psi'(y_1)"), _at_start(pair, 1)[0], ">=", "", 0)


_PSI = 1 - (1 - Y) * F((1 - Y) / Y) - Y * F(Y / (1 - Y))
_SLOPE = F((1 - Y) / Y) - F(Y / (1 - Y))
_DENSITIES = f((1 - Y) / Y) * (1 - Y) / Y**2 - f(Y / (1 - Y)) * Y / (1 - Y) ** 2
_CURVATURE = -f(Y / (1 - Y)) / (1 - Y) ** 3


CLAIMS = Entries(
    place="Rukhin, Section 2",
    reading=pair_reading,
    instances=_PAIRS,
    kind=marked("symmetric pairs, at $y_1$"),
)
CLAIMS.proved(
    SYMMETRY,
    summary="Shifts of a symmetric law have equal chances of error",
    place="Rukhin, (2.4)",
    covers=("(2.4)",),
    reading=_centred_density,
    note=marked(
        "$F$ and $H$ are the distribution functions of $p_2/p_1$ under the two hypotheses, "
        "with the middle value at a jump. The first formula is (2.4). The others say that "
        "$H(z)$ is the integral of $t$ against $F$ up to $z$; the claims about $psi$ start "
        "from them. Beta pairs meet (2.4) too, and one is tested."
    ),
    formula=lambda z: 1 / z,
    test=_test_symmetry,
    instances=_PAIRS[:2],
    kind=marked("symmetric pairs, by the recursion for any $m$"),
)
CLAIMS.proved(
    PSI,
    summary=marked("The chance of error follows the map $psi$"),
    note=prose("The two chances of error stay equal.", " ", RULE_SYMBOLS),
    formula=(_PSI,),
    test=partial(_test_derivative, 0),
)
CLAIMS.proved(
    PSI_PRIME,
    summary=marked("The first derivative of $psi$"),
    note=marked(
        "Both printed forms hold wherever $F$ has a derivative $f$ at the two cuts. {}", LAW_SYMBOLS
    ),
    formula=(_SLOPE + _DENSITIES, _SLOPE),
    test=partial(_test_derivative, 1),
)
CLAIMS.proved(
    PSI_SECOND,
    summary=marked("The second derivative of $psi$"),
    note=marked("It holds wherever $F$ has a derivative $f$ at the two cuts. {}", LAW_SYMBOLS),
    formula=(_CURVATURE,),
    test=partial(_test_derivative, 2),
)
CLAIMS.proved(
    PSI_CONCAVE,
    summary=marked("$psi$ increases and is concave below 1/2"),
    note=prose(
        marked("The first part needs no density, as the interval $(a, b)$ may be empty. "),
        LAW_SYMBOLS,
    ),
    formula=-1,
    test=_test_concavity,
)
