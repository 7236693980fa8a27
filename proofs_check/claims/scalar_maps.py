"""The hypotheses that claims make of a scalar map, and what their symbols are in a case."""

from collections.abc import Callable
from fractions import Fraction
from functools import cache, lru_cache, partial

import sympy
from flint import arb

from numeric.core.arithmetic import Balls, Function, working_precision
from numeric.core.precision import Precision
from numeric.model.model import Model
from numeric.recursion.solve import trajectory
from numeric.scalar.hypotheses import are_proved, failure
from numeric.scalar.maps import Psi, SymmetricPair, scalar_map
from numeric.scalar.stepping import Map
from proofs_check.claims.framework.claim import Unmet, require
from proofs_check.document import Prose, marked
from proofs_check.logic import Reading
from proofs_check.logic.evaluation import Meanings
from proofs_check.symbolic.abstract import ODDS, F, Y, f
from proofs_check.symbolic.arithmetic import Symbolic
from proofs_check.symbolic.evaluation import evaluate
from proofs_check.symbolic.functions import Expr
from proofs_check.symbolic.pairs import PairForms, generalised

_PANELS = 8


def any_map(model: Model | Psi) -> Map:
    if (scalar := scalar_map(model)) is None:
        raise Unmet("it is not a symmetric pair with equal priors")
    return scalar


def meeting_hypotheses(model: Model | Psi, concave: bool) -> Map:
    """Those of Lemma A.2: for the upper envelope, or with `concave` for both."""
    scalar = any_map(model)
    if isinstance(scalar, Psi):  # `failure` looks inside (0, y_1) only
        with working_precision(256) as ops:
            require(
                not scalar.psi(ops)(scalar.start(ops)) <= 0,
                marked("$psi$ is not positive at $y_1$"),
            )
    if (failed := _failure(scalar)) and (concave or failed.upper):
        raise Unmet(failed.reason)
    return scalar


_failure = lru_cache(maxsize=64)(failure)


def certified_hypotheses(scalar: Map) -> Prose:
    """How far the hypotheses of Lemma A.2 are known for a map that was not seen to fail them."""
    if not isinstance(scalar, Psi):
        return marked("$psi$ is concave and increasing, as for every symmetric pair with limit 0")
    if are_proved(scalar):
        return marked("the hypotheses are proved on $(0, y_1)$, from the formula of $psi$")
    return marked("the hypotheses hold wherever they were tried in $(0, y_1)$")


def is_linear(scalar: Map) -> bool:
    y = sympy.Symbol("y", positive=True)
    return isinstance(scalar, Psi) and scalar.psi(Symbolic())(y).diff(y, 2) == 0


def symmetric_pair(model: Model) -> SymmetricPair:
    pair = any_map(model)
    assert isinstance(pair, SymmetricPair)
    return pair


LAW_SYMBOLS = marked(
    "$F$ and $H$ are the distribution functions of $p_2/p_1$ under two equally likely hypotheses, "
    "and (laws) says that $dH(z) = z dF(z)$. At a jump they take the middle value, as a fair coin "
    "breaks ties."
)
RULE_SYMBOLS = marked(
    "{} $y_n$ and $eta_n$ are the two chances of error, and $F(1) < 1$ unless the supports are "
    "disjoint, when both are 0. The proof starts from (2.3) as written in these laws, and does "
    "not derive it from the rule.",
    LAW_SYMBOLS,
)


@cache
def ratio_laws(forms: PairForms) -> dict[Expr, Expr]:
    return forms.laws()


@cache
def _density_slope(forms: PairForms, cut: Expr) -> Expr:
    return ratio_laws(forms)[f(cut)].diff(Y) / cut.diff(Y)


@lru_cache(maxsize=16)
def pair_reading(model: Model) -> Reading:
    """F and its density from their formulas, and the first errors from the recursion for any m."""
    pair, states = symmetric_pair(model), trajectory(model, [1, 2], Precision(20)).states
    (forms, parameters), errors = generalised(pair), {x.n: x.matrix for x in states}
    with working_precision(128) as ops:
        limit = pair.limit(ops) or 0

    def law(at_cut: Callable[[Expr], Expr], z: arb) -> arb | None:
        with working_precision(128) as ops:
            z = arb(z)
            y, cut = (z / (1 + z), ODDS) if z < 1 else (1 / (1 + z), 1 / ODDS)
            if not (y > limit and 2 * y < 1):
                return None
            return evaluate(at_cut(cut), ops, {**parameters, Y: y})

    first = partial(law, lambda cut: ratio_laws(forms)[F(cut)])
    meanings: Meanings = {
        "F": first,
        "H": lambda z: None if (mirrored := first(1 / arb(z))) is None else 1 - mirrored,
        **dict.fromkeys(("f", "F'"), partial(law, lambda cut: ratio_laws(forms)[f(cut)])),
        "F''": partial(law, partial(_density_slope, forms)),
        "y": lambda n: errors[n][0][1].raw,
        "eta": lambda n: errors[n][1][0].raw,
        "a": 0,
        "b": 1,
    }
    return Reading(meanings, integers=(1,), reals=(Fraction(2, 5), Fraction(9, 20)))


def map_meanings(scalar: Map) -> Meanings:
    """psi, its slope, phi, and T(t), the integral of 1/phi from t to y_1."""

    def on_balls(function: Callable[[Balls], Function[arb]], t: arb) -> arb:
        with working_precision(128) as ops:
            return function(ops)(arb(t))

    def time(ops: Balls, t: arb) -> arb:
        """As phi increases, it lies between the two Riemann sums."""
        phi, width = scalar.phi(ops), (scalar.start(ops) - t) / _PANELS
        heights = [1 / phi(t + k * width) for k in range(_PANELS + 1)]
        return width * sum(heights[:-1], arb(0)).union(sum(heights[1:], arb(0)))

    functions = {"psi": scalar.psi, "psi'": scalar.slope, "phi": scalar.phi}
    functions["T"] = lambda ops: partial(time, ops)
    return {name: partial(on_balls, function) for name, function in functions.items()}
