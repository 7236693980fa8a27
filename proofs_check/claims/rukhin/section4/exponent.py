"""Rukhin, Section 4: the exponent (4.3), and the rule of Theorem 4.1 that attains it."""

import math
from fractions import Fraction
from functools import lru_cache
from operator import attrgetter

from flint import arb

from numeric.core.arithmetic import to_fmpq, working_precision
from numeric.core.value import Accuracy, Value
from numeric.efficiency.chernoff import Chernoff, chernoff
from numeric.efficiency.chernoff_function import HALF, curve
from numeric.efficiency.closed_forms import closed_form
from numeric.efficiency.counting import log_work, sufficient_masses
from numeric.efficiency.risk import Risks, exponent_of
from numeric.model.model import Model
from proofs_check.claims.cases import weak_inequality
from proofs_check.claims.examples import MINIMAL_PAIR, MINIMAL_TRIPLE
from proofs_check.claims.framework.claim import ClaimFormula, Lines, relate, require
from proofs_check.claims.framework.entries import Entries
from proofs_check.claims.framework.evidence import Relation, shown
from proofs_check.claims.rukhin.section4.embedding import (
    MINIMAL_SEARCH,
    SEARCH,
    SEED,
    require_minimal,
)
from proofs_check.document import Math, formula, marked

WITH_EXPONENTS = [
    MINIMAL_PAIR,
    MINIMAL_TRIPLE,
    Model("bernoulli(3/5)", "bernoulli(1/10)", prior="1/4,3/4"),
    Model("exponential(1)", "exponential(2)"),
    Model("poisson(1)", "poisson(3)", "poisson(10)"),
    Model("normal(-1,1)", "normal(0,1)", "normal(3,1)", prior="0.2,0.3,0.5"),
    Model("uniform(0,1)", "uniform(0,2)"),
]
_BITS = 128


@lru_cache(maxsize=16)
def _risks(model: Model) -> tuple[Chernoff, dict[int, Value]]:
    """The exponent, and the rule's risk at some n that are quickly reached."""
    found = chernoff(model)
    require(found.alpha, "no two supports meet, so the risk is 0")
    ns = [1, 10, 100]
    if closed_form(model):
        ns += [10**4, 10**12]
    elif rows := model.probabilities():
        ns = [n for n in (1, 3, 10, 30, 100) if log_work(sufficient_masses(rows), n) < 4.3] or ns
    risks = Risks(model, seed=SEED, samples=2000)
    return found, {n: value for n in ns if (value := risks(n).value)}


def _inexact(x: Value) -> Accuracy:
    return Accuracy.weakest(x.accuracy, Accuracy.CERTIFIED)


def _exponents(model: Model, bound: ClaimFormula, relation: Relation, name: Math) -> Lines:
    found, risks = _risks(model)
    assert found.alpha is not None
    for n, risk in risks.items():
        with working_precision(_BITS):
            exponent, limit = exponent_of(risk, n), Value(bound(n), _inexact(found.alpha))
        yield relate(
            marked("at $n =$ {}, $log(risk)/n$", f"{n:,}"), exponent, relation, name, limit
        )


def _test_upper(exponent: ClaimFormula, model: Model) -> Lines:
    alpha, pairs = exponent(_risks(model)[0]), math.comb(model.size, 2)
    # Where L_k >= L_i, L_i is at most L_i^(1-s) L_k^s: so each pair adds at most e^(n alpha).
    name = formula("alpha + log(pairs)/n")
    return _exponents(model, lambda n: alpha.ball() + arb(pairs).log() / n, "<=", name)


@lru_cache(maxsize=16)
def _tilted(model: Model) -> tuple[arb, arb]:
    """Bounds on the mean and variance of the worst pair's log-ratio, under the law tilted by s."""
    found = _risks(model)[0]
    with working_precision(48) as ops:
        worst = curve(ops, *(model.hypotheses[i] for i in found.worst_pairs[0]))
        assert worst is not None
        s = HALF if found.s is None else sum(found.s.interval(), Fraction(0)) / 2
        _, slope, half_curvature = worst.at(s, 3)
        drift = arb(0) if s in (0, 1) else slope.abs_upper()  # s is only near the minimum
        return drift, 2 * half_curvature.abs_upper()


def _test_lower(exponent: ClaimFormula, model: Model) -> Lines:
    found, (drift, variance) = _risks(model)[0], _tilted(model)

    def bound(n: int) -> arb:
        share = (arb(to_fmpq(min(model.priors))) / 4).log()
        # Chebyshev's inequality under the tilted law, as Shannon, Gallager and Berlekamp use it.
        alpha: arb = exponent(found).ball()
        return alpha - (2 * variance / n).sqrt() + share / n - drift

    return _exponents(model, bound, ">=", formula("alpha - sqrt(2 Lambda''/n) + log(min w / 4)/n"))


def _test_limit(exponent: ClaimFormula, model: Model) -> Lines:
    yield from _test_upper(exponent, model)
    yield from _test_lower(exponent, model)


def _test_printed(exponent: ClaimFormula, model: Model) -> Lines:
    require_minimal(model)
    found = _risks(model)[0]
    assert found.alpha is not None
    with working_precision(_BITS):
        rate, claimed = (Value(x.ball().exp(), _inexact(x)) for x in (found.alpha, exponent(found)))
    first, second = (f"{i + 1}" for i in found.worst_pairs[0])
    line = "for the worst pair, {} and {}, let $M$ be the integral of $p^(1-s) q^s$ at $s =$ {}; "
    line += "the risk is at most a constant times $M^n$"
    yield marked(line, first, second, shown(found.s or Fraction(1, 2), 6))
    # (4.3) asserts an equality, of which that bound on the risk refutes one half.
    name = "e to the power of the stated limit"
    yield weak_inequality("M", rate, ">=", name, claimed, equality_case=True)
    yield from _test_limit(exponent, model)


CLAIMS = Entries(
    formula=attrgetter("alpha"),
    instances=WITH_EXPONENTS,
    kind=marked("finite models by types up to $n = 100$, and closed forms up to $n = 10^12$"),
    search=SEARCH,
    draws=40,
    seed=SEED,
)
CLAIMS.refuted(
    "eq-4.3",
    fault="error",
    summary=marked("The best exponent is inf over $s$ of max over pairs"),
    place="Rukhin, (4.3)",
    covers=("(4.3)",),
    statement=formula("lim log(risk_n)/n = infimum_s max_(i != k) log integral p_i^(1-s) p_k^s"),
    hypotheses="A minimal family, and the rule of Theorem 4.1.",
    note=marked(
        "The proof of Theorem 4.1 finds an infimum over $s$ for each pair, and then takes the "
        "largest. (4.3) has them in the other order, but each pair has its own best $s$. The "
        "maximum covers both orders of a pair, so the printed infimum is always at $s = 1/2$."
    ),
    formula=attrgetter("printed"),
    test=_test_printed,
    instances=[MINIMAL_PAIR, Model("poisson(1)", "poisson(3)")],
    search=MINIMAL_SEARCH,
)
CLAIMS.corrected(
    summary=marked("The best exponent is max over pairs of inf over $s$"),
    statement=formula("lim log(risk_n)/n = max_(i != k) infimum_s log integral p_i^(1-s) p_k^s"),
    hypotheses="Any model, any positive priors, and the rule of Theorem 4.1.",
    note=marked(
        "At each $n$ the risk is checked against two bounds whose exponents both tend to $alpha$."
    ),
    test=_test_limit,
    instances=WITH_EXPONENTS,
    search=SEARCH,
)
CLAIMS.supported(
    "renyi-bound",
    summary="No rule beats the exponent of the corrected (4.3)",
    place="Rukhin, after (4.3)",
    statement=formula("liminf log(max_i P_i(error))/n >= alpha"),
    hypotheses=marked("Any rule, with $alpha$ as in eq-4.3-corrected."),
    note="It needs the corrected (4.3), and is false with the printed one. It is checked on "
    "the Bayes risk for equal priors, which bounds the largest error.",
    test=lambda exponent, model: _test_lower(exponent, Model(*model.hypotheses)),
)
CLAIMS.supported(
    "theorem-4.1",
    summary="The rule attains the exponent of the corrected (4.3)",
    place="Rukhin, Theorem 4.1",
    covers=("Theorem 4.1",),
    statement=formula("limsup log(risk_n)/n <= alpha"),
    hypotheses=marked(
        "The rule that minimises $K(P_delta, P_i)$, with $alpha$ as in eq-4.3-corrected."
    ),
    note="It needs the corrected (4.3): the rule's exponent can be below the printed one. The "
    "rule stores a real vector, not a decision, so Sections 2 and 3 do not bind it.",
    test=_test_upper,
)
