"""The best rule with one bit of memory, for two hypotheses."""

import math
from collections.abc import Callable
from fractions import Fraction
from functools import partial

from flint import arb

from numeric.core.arithmetic import to_fmpq, working_precision
from numeric.core.precision import Precision
from numeric.core.value import Raw
from numeric.model.model import Model
from numeric.optimal.best_rules import of_two
from numeric.optimal.ratio_tests import RatioTests
from proofs_check.claims.beyond import BEYOND
from proofs_check.claims.cases import STEPS, ModelCase, case_of, on_model
from proofs_check.claims.examples import EXAMPLE, EXPONENTIAL_PAIR, LAPLACE, UNBOUNDED, finite
from proofs_check.claims.framework.claim import Claim, Lines, relate, require
from proofs_check.claims.framework.strategies import finite_models
from proofs_check.claims.readings import decision, densities, rule_reading
from proofs_check.claims.theorems.one_bit import FLOOR
from proofs_check.document import formula, marked
from proofs_check.logic import Reading
from proofs_check.logic.evaluation import Meanings

_PLACE = f"{BEYOND}, one bit of memory"
_STEPS, _GAP = 12, 1e-5
_LEVEL, _CHANCES = 1000, 5


@on_model
def _above_the_floor(floor: Callable[[Raw, Raw], Raw], case: ModelCase) -> Lines:
    case.require_two()
    case.require_bounded()
    (best,) = of_two(case.model, [_STEPS], Precision(), _GAP)
    assert best.low is not None
    least = floor(case.w[0] * case.b[0][1], case.w[1] * case.b[1][0])
    yield relate(f"the least risk at n = {_STEPS}", best.low, ">=", "the floor", least)


def _bayes_rule(model: Model) -> Reading:
    """The recursive Bayes rule, whose bit is set when it decides 2."""
    case, rule = case_of(model), rule_reading(model)
    chances = [[0, *(state.matrix[k][1].raw for state in case.states)] for k in (0, 1)]

    def sets(last: int, n: int, x: int) -> bool | None:
        return None if (chosen := decision(model, n, last, x)) is None else chosen == 2

    meanings: Meanings = {
        **{"p": partial(densities(model), 1), "q": partial(densities(model), 2)},
        **{"A": partial(sets, 1), "B": partial(sets, 2)},
        **{"s": chances[0].__getitem__, "t": chances[1].__getitem__},
        **{"w": case.w[0], "v": case.w[1], "b": case.b[0][1], "c": case.b[1][0]},
    }
    return Reading(meanings, rule.sizes, range(STEPS), rule.reals)


@on_model
def _set_for_good(bound: Callable[[arb, arb], arb], case: ModelCase) -> Lines:
    case.require_two()
    require(case.b[0][1] == 0 or case.b[1][0] == 0, "the likelihood ratio is bounded both ways")
    order = slice(None, None, 1 if case.b[0][1] == 0 else -1)
    w, v = map(to_fmpq, case.model.priors[order])
    tests = RatioTests(Model(*case.model.hypotheses[order]), force=False)
    level, wrong, missed = tests.enclosed(float(_LEVEL))
    require(bool(1 - missed > 1e-300), f"a ratio of {_LEVEL} is too rare to follow")
    n = math.ceil(_CHANCES / float(1 - missed)) + 1
    yield marked("decide for good once the ratio exceeds {}, within $n$ = {}", _LEVEL, n)
    risk = w * (1 - (1 - wrong) ** n) + v * missed**n
    yield relate("its risk", risk, "<=", "the bound", bound(arb(_CHANCES), arb(level)))


def _closed_form(risk: Callable[[Fraction, int, arb], arb], model: Model) -> Lines:
    require(model.hypotheses == EXPONENTIAL_PAIR.hypotheses, "the rates are not 1 and 2")
    w, ns = model.priors[0], [1, 2, 5, 30]
    for n, best in zip(ns, of_two(model, ns, Precision(), _GAP), strict=True):
        low, high = 0.0, 1.0
        while low < (q := (low + high) / 2) < high:
            low, high = (q, high) if 2 * q * (1 + q) ** (n - 1) < w / (1 - w) else (low, q)
        with working_precision(128):
            value = risk(w, n, arb(q))
        assert best.low is not None
        yield relate(f"the formula at n = {n}", value, ">=", "a bound for every rule", best.low)
        yield relate(
            "the formula", value, "<=", "that bound times 1.0001", best.low * Fraction("1.0001")
        )


CLAIMS = [
    Claim(
        id="one-bit-floor",
        place=_PLACE,
        summary="No rule with one bit beats the corrected (3.7)",
        expected="proved",
        proof=FLOOR,
        reading=_bayes_rule,
        note=marked(
            "The densities $p$ and $q$ have the priors $w$ and $v$. The bit is set by $A_n$ if it "
            "was clear and by $B_n$ if it was set; $s_n$ and $t_n$ are its chances of being set, "
            "and $r_n$ is the risk. The best $b$ and $c$ are $b_12$ and $b_21$."
        ),
        formula=lambda first, second: arb(first).min(second),
        test=_above_the_floor,
        instances=[EXAMPLE, finite("123", "511", prior="2/5,3/5"), LAPLACE],
        kind=marked(f"the best rule at $n = {_STEPS}$"),
        search=finite_models((2, 2), (2, 3)),
        draws=30,
    ),
    Claim(
        id="one-bit-limit",
        place=_PLACE,
        summary="With one bit, one unbounded ratio is enough",
        statement=formula("inf r_n <= (K+2)/T + exp(-K)"),
        hypotheses=marked(
            "Two hypotheses with $b_12 b_21 = 0$, and any $K, T > 0$. The infimum is over $n$ and "
            "over the rules with one bit, so their least risk tends to 0."
        ),
        expected="supported",
        note=marked(
            "Decide for good at the first likelihood ratio above $T$, and take $n$ so that about "
            "$K$ of them are expected. The recursive Bayes rule needs both ratios unbounded."
        ),
        formula=lambda chances, level: (chances + 2) / level + (-chances).exp(),
        test=_set_for_good,
        instances=[EXPONENTIAL_PAIR, Model("poisson(1)", "poisson(3)"), UNBOUNDED[0], EXAMPLE],
        kind=marked(f"that rule at $K = {_CHANCES}$ and $T = {_LEVEL}$"),
    ),
    Claim(
        id="exponential-optimum",
        place=_PLACE,
        summary="The best rule for exponential rates 1 and 2",
        statement=formula("min r_n = w_1 (1-q)^n + w_2 (1 - (1-q^2)^n)"),
        hypotheses=marked(
            "exponential(1) against exponential(2). $q$ solves $2q (1+q)^(n-1) = w_1/w_2$, and is "
            "1 if that has no root below 1."
        ),
        expected="supported",
        note=marked(
            "The rule decides for rate 1 if any observation exceeds $-log(q)$. Its risk falls like "
            "$w_2 log(n)^2/n$, where that of the recursive Bayes rule stays above 0."
        ),
        formula=lambda w, n, q: (1 - q) ** n * to_fmpq(w) + (1 - (1 - q * q) ** n) * to_fmpq(1 - w),
        test=_closed_form,
        instances=[EXPONENTIAL_PAIR, Model(*EXPONENTIAL_PAIR.hypotheses, prior="0.3,0.7")],
        kind=marked("against the enclosure of the optimum at $n$ = 1, 2, 5 and 30"),
    ),
]
