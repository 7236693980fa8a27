"""Section 2, items 1 and 2: rates that are powers of n and of log n."""

from functools import cache, partial

import sympy

from numeric.core.value import Value
from numeric.model.model import Model
from numeric.scalar.maps import Psi
from proofs_check.claims.examples import COSH
from proofs_check.claims.framework.claim import Claim, Lines
from proofs_check.claims.rates import (
    DIGITS,
    at_powers,
    clock,
    constants_line,
    exact_constants,
    form_of,
    log_ratios,
    rate_like,
    shrinks,
    tends_to_one,
)
from proofs_check.document import marked, prose
from proofs_check.symbolic import limits
from proofs_check.symbolic.display import Y_N, math
from proofs_check.symbolic.functions import Expr
from proofs_check.symbolic.rate_formulas import PRINTED, N, a, p, q


@cache
def _for_all_constants(kind: str, formula: Expr) -> Expr:
    return limits.ratio_limit(kind, formula, {})


def _prove_power_rate(kind: str, formula: Expr) -> Lines:
    yield clock(kind)
    yield tends_to_one(_for_all_constants(kind, formula), "solving that, y_n over the formula")


def _test_power_rate(kind: str, formula: Expr, model: Model | Psi) -> Lines:
    rate = rate_like(kind, model)
    yield constants_line(rate)
    logs = log_ratios(rate, formula, model)
    ratios = [Value(x.ball().exp(), x.accuracy, DIGITS) for x in logs]
    yield shrinks(logs, at_powers(kind, "y_n over the formula", ratios))
    yield clock(kind)
    if (found := _for_all_constants(kind, formula)) != 1:
        found = limits.ratio_limit(kind, formula, exact_constants(rate))
    yield tends_to_one(found, "by a symbolic limit, that ratio")


def _power_claim(kind: str, formula: Expr, **entry: object) -> Claim:
    return Claim(
        place=f"Rukhin, Section 2, {kind}",
        statement=math(Y_N, "~", formula),
        hypotheses=prose(marked("$y_n$ falls to 0, and "), form_of(kind), marked(" with $p > 0$.")),
        formula=formula,
        test=partial(_test_power_rate, kind),
        kind=f"maps with the form of {kind}, n up to 10^300",
        **entry,  # type: ignore[arg-type]
    )


CORRECTED_2 = (sympy.log(N) ** q / (a * p ** (q + 1) * N)) ** (1 / p)
_ITEM_2 = Psi("y - y^3/(2*abs(log(y)))", "1/4")


CLAIMS = [
    _power_claim(
        "item 1",
        PRINTED["item 1"],
        id="rate-1",
        summary=marked("If $phi$ is a power of $y$, $y_n$ is a power of $n$"),
        expected="supported",
        note=marked("No further assumption on the remainder of $phi$ is needed."),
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
        summary=marked("The rate when $phi$ has a power of $log y$"),
        expected="refuted",
        fault="error",
        correction="rate-2-corrected",
        note=marked(
            "The power of $log n$ and the constant are wrong; it may be a slip in the text checked."
        ),
        instances=[_ITEM_2, COSH],
    ),
    _power_claim(
        "item 2",
        CORRECTED_2,
        id="rate-2-corrected",
        summary=marked("The rate when $phi$ has a power of $log y$, corrected"),
        expected="supported",
        proof=partial(_prove_power_rate, "item 2"),
        proved_for="all a > 0, p > 0 and real q",
        instances=[_ITEM_2, Psi("y + y^2*log(y)", "1/4"), COSH],
    ),
]
