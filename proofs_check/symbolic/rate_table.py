"""A rate in words and formulas, for `derive` and `rates`."""

from collections.abc import Iterator

import sympy

from numeric.core.precision import Precision, evaluate
from numeric.core.value import Value
from proofs_check.document import Column, Fact, Math, Prose, marked, prose
from proofs_check.symbolic import evaluation
from proofs_check.symbolic.abstract import Y
from proofs_check.symbolic.display import DOTS, PHI, Y_N, OrderedSum, math
from proofs_check.symbolic.functions import Expr, Magnitude
from proofs_check.symbolic.pairs import LEVEL, MEANINGS
from proofs_check.symbolic.rate_formulas import (
    FORMS,
    LAMBDA,
    LAMBDA_IN_N,
    LIMIT,
    Rate,
    c,
    degree_in,
    log_time,
    p,
    power_rate,
    reversion,
)

_LONGEST_FORMULA = 120  # characters; a longer constant is shown by its value alone


def constant_values(rate: Rate, digits: int) -> dict[str, Value]:
    """a, p, q, c, d and the like: fractions where they are, and else enclosures."""

    def value(expr: Expr) -> Value:
        return evaluate(lambda ops: [evaluation.evaluate(expr, ops)], Precision(digits))[0]

    return {_key(symbol): value(rate.constant(symbol.name)) for symbol in rate.constants}


def _key(symbol: Expr) -> str:
    return "limit" if symbol == LIMIT else str(symbol.name)


def distance(rate: Rate, y: Expr = Y_N) -> Expr:
    """What the rate is a formula for."""
    return y if rate.reaches_zero else Magnitude(y - LIMIT, evaluate=False)


def leading_formula(rate: Rate) -> Math:
    x = distance(rate, Y)
    phi = PHI if rate.reaches_zero else "abs(phi(y))"
    return math(phi, "~", rate.form.xreplace({LEVEL: Magnitude(sympy.log(x)), Y: x}))


def rate_formula(rate: Rate, corrected: bool) -> Math | None:
    formula = rate.corrected if corrected else rate.printed
    if formula is None:
        return None
    if rate.kind != "item 3":
        return math(distance(rate), "~", formula)
    terms = sorted(formula.args, key=lambda term: _size(term, rate.constants[p]))
    order = sympy.Function("o" if corrected else "O")
    least = rate.error_degree
    error = (
        LAMBDA**least if corrected and least is not None else sympy.log(LAMBDA) * LAMBDA ** (1 - p)
    )
    return math(sympy.log(distance(rate)), "=", OrderedSum(*terms, order(error)))


def rate_facts(rate: Rate, values: dict[str, Value]) -> Iterator[Fact]:
    kind = rate.kind if rate.reaches_zero else f"{rate.kind}, for the gap to the limit"
    yield Fact(Column("rate", "formula that applies"), kind)
    yield Fact(Column("leading_term", "leading term"), leading_formula(rate))
    for symbol, fraction in rate.parameters.items():
        yield Fact(Column(symbol.name, prose(math(symbol), MEANINGS.get(symbol, ""))), fraction)
    for symbol, expr in rate.constants.items():
        formula = math(expr)
        shown = not expr.is_Rational and len(formula.text) <= _LONGEST_FORMULA
        header = math(symbol, "=", formula) if shown else math(symbol)
        yield Fact(Column(_key(symbol), header), values[_key(symbol)])
    if printed := rate_formula(rate, corrected=False):
        yield Fact(Column("printed_formula", "as printed"), printed)
    label = "corrected" if rate.kind == "item 2" and printed else "derived"
    yield Fact(Column("corrected_formula", label), rate_formula(rate, corrected=True))


def general_rates() -> Iterator[tuple[str, Math]]:
    """What y' = -phi(y) gives for each of the paper's three forms of phi."""
    for kind, form in FORMS.items():
        yield f"{kind}: if", math(PHI, "~", form.xreplace({LEVEL: Magnitude(sympy.log(Y))}))
        if kind != "item 3":
            yield "then y' = -phi(y) gives", math(Y_N, "~", power_rate(kind))
    terms = reversion(log_time(FORMS["item 3"], c * LEVEL**p), c * LEVEL**p, 2)
    total = OrderedSum(
        *sorted((-term for term in terms), key=lambda x: _size(x, sympy.Rational(3, 2)))
    )
    yield "then y' = -phi(y) gives", math(sympy.log(Y_N), "=", total, DOTS)
    yield "where", math(LAMBDA, "=", LAMBDA_IN_N)


def _size(term: Expr, exponent: Expr) -> tuple[Expr, bool]:
    """A key that puts the largest term of item 3 first."""
    return -degree_in(term, LAMBDA).xreplace({p: exponent}), not term.has(sympy.log(LAMBDA))


def rate_notes(rate: Rate) -> Iterator[str | Prose]:
    if rate.kind == "item 3":
        yield prose("Here ", math(LAMBDA, "=", LAMBDA_IN_N), ".")
    if rate.has_further_factor:
        yield marked("$phi$ has a further factor, which the printed item 3 does not allow for.")
    if rate.kind == "item 2" and rate.printed is not None:
        yield marked("The printed formula has the wrong power of $log n$: see explain rate-2.")
    if not rate.reaches_zero:
        yield "The orbit does not tend to 0, so the paper prints no rate for it."
