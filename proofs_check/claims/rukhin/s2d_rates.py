"""Section 2: the rates of items 1 to 3, and the families that are given as examples of them."""

from collections.abc import Iterator
from fractions import Fraction
from functools import partial
from typing import NamedTuple

import sympy

from numeric.arithmetic import Arithmetic, Number
from numeric.families.gennorm import GeneralisedNormal
from numeric.model import Model
from numeric.precision import Precision, refine
from numeric.symmetric.maps import Psi, ShiftPair, scalar_map
from numeric.symmetric.orbit import orbit
from numeric.value import Accuracy, Value
from proofs_check.claims.claim import Claim, Evidence, Outcome, Unmet, check, require
from proofs_check.claims.evidence import Line
from proofs_check.claims.rukhin.s2b_psi import shifted
from proofs_check.report.table import Cell, Math, prose
from proofs_check.symbolic import limits
from proofs_check.symbolic.abstract import Y
from proofs_check.symbolic.algebra import vanishes
from proofs_check.symbolic.display import PHI, Y_N, OrderedSum, math
from proofs_check.symbolic.evaluation import evaluate
from proofs_check.symbolic.functions import CoshTail, Expr, Magnitude
from proofs_check.symbolic.germs import LOG, POWER, NoExpansion
from proofs_check.symbolic.leading import power_law_term
from proofs_check.symbolic.pairs import ALPHA, LEVEL, B, every_family
from proofs_check.symbolic.rate_formulas import (
    FORMS,
    LAMBDA,
    LAMBDA_IN_N,
    PRINTED,
    N,
    Rate,
    a,
    c,
    d,
    family_rate,
    p,
    q,
    rate_of,
)

_DIGITS = 6
_POWERS_OF_TEN = {"item 1": (6, 30, 300), "item 2": (6, 30, 300), "item 3": (6, 12, 30)}
_EXCESS, _S = sympy.Symbol("r", positive=True), sympy.Symbol("s", positive=True)
_PRINTED_ERROR = sympy.log(LAMBDA) * LAMBDA ** (1 - p)


def _rate(kind: str, model: Model | Psi) -> Rate:
    scalar = scalar_map(model)
    if scalar is None:
        raise Unmet("it has no scalar map psi")
    try:
        rate = rate_of(scalar)
    except NoExpansion as reason:
        raise Unmet(f"no rate formula applies: {reason}") from None
    applies = rate.kind == kind and rate.reaches_zero and not rate.has_further_factor
    require(applies, f"phi does not have the form of {kind}")
    return rate


def _exact_constants(rate: Rate) -> dict[Expr, Expr]:
    """Those that are fractions; a limit holds whatever the others are."""
    values = {symbol: rate.constant(symbol.name) for symbol in rate.constants}
    return {key: x for key, x in values.items() if x.is_Rational and x.q <= 100 and x < 1000}


def _constants_line(rate: Rate) -> Line:
    parts = [x for key in rate.constants for x in (", ", math(key, "=", rate.constant(key.name)))]
    return prose(f"phi has the form of {rate.kind}", *parts)


def _log_ratios(rate: Rate, formula: Expr, model: Model | Psi) -> list[Value]:
    """log(y_n / formula) at each of the powers of ten."""
    scalar, ns = scalar_map(model), [10**k for k in _POWERS_OF_TEN[rate.kind]]
    assert scalar is not None
    ys, expr = orbit(scalar, ns, Precision(2 * _DIGITS)), rate.approximation(formula)

    def compute(ops: Arithmetic) -> list[Number]:
        return [evaluate(expr, ops, {**rate.values(ops), N: ops.number(n)}) for n in ns]

    values = refine(compute, Precision(2 * _DIGITS))
    pairs = zip(ys, values, strict=True)
    return [Value((y.ball() / x.ball()).log(), y.accuracy, _DIGITS) for y, x in pairs]


def _table(kind: str, what: str, values: list[Value]) -> Line:
    powers = ", ".join(f"10^{k}" for k in _POWERS_OF_TEN[kind])
    return prose(f"at n = {powers}, {what} is ", tuple(values))


def _shrinks(values: list[Value], *line: Cell) -> Outcome:
    """A trend to 0, which ties a limit to the computed numbers but settles nothing."""
    earlier, last = (abs(x.ball()) for x in values[-2:])
    return check(last < earlier / 2 or last < 1e-9, *line, accuracy=Accuracy.ESTIMATED)


def _clock(kind: str, values: dict[Expr, Expr]) -> Outcome:
    return check(
        limits.clock_limits(kind, values) == (1, 0),
        "the integral N(y) of 1/phi gains 1 + o(1) at each step, so N(y_n) ~ n",
    )


def tends_to_one(found: Expr, what: str) -> Outcome:
    """A limit that still holds a symbol may be 1 for some of its values, and refutes nothing."""
    if found is sympy.nan:
        return check(None, f"SymPy finds no limit for {what}")
    holds = vanishes(found - 1) or (None if found.free_symbols else False)
    return check(holds, f"{what} tends to ", math(1 if holds else found))


def _prove_power_rate(kind: str, formula: Expr) -> Iterator[Outcome]:
    yield _clock(kind, {})
    yield tends_to_one(limits.ratio_limit(kind, formula, {}), "solving that, y_n over the formula")


def _test_power_rate(kind: str, formula: Expr, model: Model | Psi) -> Evidence:
    rate = _rate(kind, model)
    yield _constants_line(rate)
    logs = _log_ratios(rate, formula, model)
    ratios = [Value(x.ball().exp(), x.accuracy, _DIGITS) for x in logs]
    yield _shrinks(logs, _table(kind, "y_n over the formula", ratios))
    found = limits.ratio_limit(kind, formula, _exact_constants(rate))
    yield tends_to_one(found, "by a symbolic limit, that ratio")


class Logarithmic(NamedTuple):
    """log y_n = `formula` + O(`error`), for p above `least_p`."""

    formula: Expr
    error: Expr
    least_p: int

    @property
    def statement(self) -> Math:
        terms = sorted(self.formula.args, key=sympy.count_ops)
        return math(sympy.log(Y_N), "=", OrderedSum(*terms, sympy.Function("O")(self.error)))


def _prove_logarithmic(claimed: Logarithmic) -> Iterator[Outcome]:
    yield _clock("item 3", {p: 1 + _EXCESS})
    term = limits.remainder_term(claimed.formula)
    if term is sympy.nan:
        yield check(False, "the formula is not a series in ", math(LAMBDA ** (1 - p)))
        return
    degree = sympy.expand(LAMBDA * term.diff(LAMBDA) / term)
    margin = sympy.Symbol("r", nonnegative=True)
    allowed = [part.as_powers_dict()[LAMBDA] for part in sympy.Add.make_args(claimed.error)]
    gaps = [sympy.expand((x - degree).xreplace({p: claimed.least_p + margin})) for x in allowed]
    yield check(
        any(gap.is_nonnegative for gap in gaps)
        and _PRINTED_ERROR in sympy.Add.make_args(claimed.error),
        "solving N(y_n) ~ n leaves the remainder ",
        math(OrderedSum(term, sympy.Function("O")(_PRINTED_ERROR))),
    )


def _test_logarithmic(claimed: Logarithmic, model: Model | Psi) -> Evidence:
    rate = _rate("item 3", model)
    require(rate.constant("p") >= claimed.least_p, f"p is below {claimed.least_p}")
    values = _exact_constants(rate)
    require(p in values, "p is not a simple fraction")
    yield _constants_line(rate)
    yield _table("item 3", "log y_n less the formula", _log_ratios(rate, claimed.formula, model))
    found = limits.remainder_limit(claimed.formula, claimed.error, values)
    if found.is_infinite:
        remainder = limits.remainder_limit(claimed.formula, sympy.S.One, values)
        yield prose("by a symbolic limit, that remainder tends to ", math(remainder))
    bounded = False if found in (sympy.oo, -sympy.oo) else found.is_finite or None
    yield check(bounded, "the remainder over the O-term tends to ", math(found))


def _same_constants(claimed: dict[Expr, Expr], derived: dict[Expr, Expr]) -> Iterator[Outcome]:
    for symbol, value in claimed.items():
        same = vanishes(derived[symbol] - value)
        yield check(same, math(symbol, "=", value if same else derived[symbol]))


def _prove_family(name: str, kind: str, claimed: dict[Expr, Expr]) -> Iterator[Outcome]:
    forms = every_family()[name]
    rate = family_rate(forms)
    yield check(rate.kind == kind, "integrating -psi'' twice gives ", _form(rate.kind))
    yield from _same_constants(claimed, rate.constants)


def _prove_normal(claimed: dict[Expr, Expr]) -> Iterator[Outcome]:
    yield from _prove_family("normal", "item 3", claimed)
    forms = every_family()["normal"]
    curvature = forms.named.psi_second.xreplace({forms.end_symbols[0]: forms.ends[0]})
    found = limits.curvature_limit(curvature, FORMS["item 3"].xreplace(claimed))
    yield tends_to_one(found, "by l'Hopital's rule, phi over that form")


def _prove_gennorm(claimed: dict[Expr, Expr]) -> Evidence:
    for name, s, last in (("1 < s < 2", 1 + _EXCESS, 1), ("s = 2", sympy.Integer(2), 2)):
        (exponent, rate), *rest = power_law_term(s, last).scale
        others = dict(rest)
        yield check(others.keys() == {POWER, LOG}, f"for {name}, ", _form("item 3"))
        derived = {p: exponent, c: rate, d: others[POWER], q: others[LOG]}
        for symbol, value in claimed.items():
            ratio = sympy.powsimp(
                sympy.factor(derived[symbol] / value.xreplace({_S: s})), force=True
            )
            yield check(sympy.simplify(ratio) == 1, math(symbol, "=", value))
    exponent, size = power_law_term(sympy.Integer(3), 3).scale[2]
    factor = sympy.exp(-size * Magnitude(sympy.log(Y)) ** exponent)
    yield prose("excluded: for s = 3, phi has the further factor ", math(factor))


def _test_family(name: str, kind: str, claimed: dict[Expr, Expr], model: Model) -> Evidence:
    pair = scalar_map(model)
    require(
        isinstance(pair, ShiftPair) and pair.family.name == name, f"it is not two {name} shifts"
    )
    assert isinstance(pair, ShiftPair)
    shape = {_S: pair.family.shape} if isinstance(pair.family, GeneralisedNormal) else {}
    require(1 < shape.get(_S, 2) <= 2, "the shape is not above 1 and at most 2")
    rate = _rate(kind, model)
    constants = rate.constants | claimed

    def compute(ops: Arithmetic) -> list[Number]:
        values = {key: evaluate(x, ops, rate.parameters | shape) for key, x in constants.items()}
        ys = (ops.number(Fraction(1, 10**k)) for k in (300, 3000))
        forms = ((y, evaluate(FORMS[kind], ops, {**values, Y: y, LEVEL: -ops.log(y)})) for y in ys)
        return [pair.phi(ops)(y) / form for y, form in forms]

    ratios = refine(compute, Precision(_DIGITS), guard=96)
    logs = [Value(x.ball().log(), x.accuracy) for x in ratios]
    yield _shrinks(logs, "at y = 1e-300 and 1e-3000, phi over that form is ", tuple(ratios))


def _form(kind: str) -> Math:
    return math(PHI, "~", FORMS[kind].xreplace({LEVEL: Magnitude(sympy.log(Y))}))


def _power_claim(kind: str, formula: Expr, **entry: object) -> Claim:
    return Claim(
        place=f"Rukhin, Section 2, {kind}",
        statement=math(Y_N, "~", formula),
        hypotheses=prose("y_n falls to 0, and ", _form(kind), " with p > 0."),
        formula=formula,
        test=partial(_test_power_rate, kind),
        kind=f"maps with the form of {kind}, n up to 10^300",
        **entry,  # type: ignore[arg-type]
    )


def _logarithmic_claim(claimed: Logarithmic, **entry: object) -> Claim:
    bound = "p > 1" if claimed.least_p == 1 else f"p >= {claimed.least_p}"
    depth = math(LAMBDA, "=", LAMBDA_IN_N)
    return Claim(
        place="Rukhin, Section 2, item 3",
        statement=claimed.statement,
        hypotheses=prose("y_n falls to 0, and ", _form("item 3"), f" with {bound}; ", depth, "."),
        formula=claimed,
        test=_test_logarithmic,
        kind="maps with the form of item 3",
        **entry,  # type: ignore[arg-type]
    )


def _family_claim(name: str, kind: str, constants: dict[Expr, Expr], **entry: object) -> Claim:
    parts = [x for symbol, value in constants.items() for x in (",", symbol, "=", value)]
    return Claim(
        place=f"Rukhin, Section 2, {kind}",
        statement=math(_form(kind), *parts),
        expected="proved",
        formula=constants,
        test=partial(_test_family, name, kind),
        kind=f"{name} shifts",
        **entry,  # type: ignore[arg-type]
    )


CORRECTED_2 = (sympy.log(N) ** q / (a * p ** (q + 1) * N)) ** (1 / p)
_THIRD_TERM = -(3 - p) * (d - 1) ** 2 * LAMBDA ** (3 - 2 * p) / (2 * c**2 * p**2)
_ITEM_2 = Psi("y - y^3/(2*abs(log(y)))", "1/4")
_BELOW_2 = Psi("y - exp(-abs(log(y))^(3/2))*sqrt(y)", "1/4")
_NORMAL, _COSH = shifted("normal({},1)"), shifted("expcosh({},1,1)", "1/4")
_COSH_P = 1 / (sympy.exp(2 * B) - 1)
_GENNORM_P = _S / (_S - 1)

CLAIMS = [
    _power_claim(
        "item 1",
        PRINTED["item 1"],
        id="rate-1",
        summary="If phi is a power of y, y_n is a power of n",
        expected="proved",
        note="No further assumption on the remainder of phi is needed.",
        proof=partial(_prove_power_rate, "item 1"),
        proved_for="all a > 0 and p > 0",
        instances=[
            Psi("y - y^2", "1/4"),
            Psi("sin(y)", "1/2"),
            Model("beta(1,3)", "beta(3,1)"),
        ],
    ),
    _power_claim(
        "item 2",
        PRINTED["item 2"],
        id="rate-2",
        summary="The rate when phi has a power of log y",
        expected="refuted",
        fault="error",
        correction="rate-2-corrected",
        note="The power of log n and the constant are wrong; it may be a slip in the text checked.",
        instances=[_ITEM_2, _COSH],
    ),
    _power_claim(
        "item 2",
        CORRECTED_2,
        id="rate-2-corrected",
        summary="The rate when phi has a power of log y, corrected",
        expected="proved",
        proof=partial(_prove_power_rate, "item 2"),
        proved_for="all a > 0, p > 0 and real q",
        instances=[_ITEM_2, Psi("y + y^2*log(y)", "1/4"), _COSH],
    ),
    _family_claim(
        "expcosh",
        "item 2",
        {p: _COSH_P, q: sympy.S.One, a: 1 / (2 * CoshTail(ALPHA, 0) * _COSH_P * (_COSH_P + 1))},
        id="rate-2-cosh",
        summary="The density exp(-alpha cosh u) gives item 2",
        hypotheses="Shifts by b/beta and -b/beta of the density exp(-alpha cosh(beta u)).",
        note="The paper gives the form; the constants are derived.",
        proof=partial(_prove_family, "expcosh", "item 2"),
        proved_for="all alpha, beta and b",
        instances=[_COSH, shifted("expcosh({},3,2)", "1/2")],
    ),
    _logarithmic_claim(
        Logarithmic(PRINTED["item 3"], _PRINTED_ERROR, 2),
        id="rate-3",
        summary="The rate when phi is like the normal's, for p >= 2",
        expected="proved",
        note="For 1 < p < 2 see rate-3-remainder.",
        proof=_prove_logarithmic,
        proved_for="all p >= 2, a > 0, c > 0, d and q",
        instances=[_NORMAL, Psi("y - y^2*exp(-abs(log(y))^3/4)", "1/4")],
    ),
    _logarithmic_claim(
        Logarithmic(PRINTED["item 3"], _PRINTED_ERROR, 1),
        id="rate-3-remainder",
        summary="The same O-term for every p > 1",
        expected="refuted",
        fault="error",
        correction="rate-3-remainder-corrected",
        note="For 1 < p < 2 and d other than 1, the next term is larger than the O-term.",
        instances=[_BELOW_2, _NORMAL],
    ),
    _logarithmic_claim(
        Logarithmic(PRINTED["item 3"] + _THIRD_TERM, _PRINTED_ERROR + LAMBDA ** (4 - 3 * p), 1),
        id="rate-3-remainder-corrected",
        summary="Item 3 with its next term, for every p > 1",
        expected="proved",
        proof=_prove_logarithmic,
        proved_for="all p > 1, a > 0, c > 0, d and q",
        instances=[_BELOW_2, _NORMAL],
    ),
    _family_claim(
        "normal",
        "item 3",
        {
            p: sympy.Integer(2),
            q: sympy.Integer(2),
            c: 1 / (8 * B**2),
            d: sympy.S.Half,
            a: (2 * B) ** 3 * sympy.exp(-(B**2) / 2) / sympy.sqrt(2 * sympy.pi),
        },
        id="rate-3-normal",
        summary="Normal shifts give item 3, with p = q = 2",
        hypotheses="Normal shifts by b and -b standard deviations.",
        note="The paper does not give a.",
        proof=_prove_normal,
        proved_for="all b > 0",
        instances=[_NORMAL, shifted("normal({},3)")],
    ),
    _family_claim(
        "gennorm",
        "item 3",
        {p: _GENNORM_P, q: _GENNORM_P, c: (2 * B * _S) ** -_GENNORM_P, d: sympy.S.Half},
        id="rate-3-gennorm",
        summary="The density exp(-|u|^s) gives item 3, for s <= 2",
        hypotheses="Shifts by b and -b of the density exp(-|u|^s), with 1 < s <= 2.",
        note="Above s = 2, phi has a further factor exp(-const |log y|^(2-p)). "
        "The c in the paper's density is not the c of item 3.",
        proof=_prove_gennorm,
        proved_for="all b > 0 and 1 < s <= 2",
        instances=[shifted(f"gennorm({{}},1,{s})", "1/2") for s in ("3/2", "2", "3")],
    ),
]
