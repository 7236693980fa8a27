"""Rukhin, Section 4: the exponent (4.3), and the rule of Theorem 4.1 that attains it."""

import math
from collections.abc import Iterator
from dataclasses import replace
from fractions import Fraction
from functools import cache
from itertools import product
from typing import Any

import sympy
from flint import arb

from numeric.arithmetic import Number, working_precision
from numeric.efficiency.chernoff import Chernoff, chernoff
from numeric.efficiency.closed_forms import closed_form
from numeric.efficiency.counting import log_work, sufficient_masses
from numeric.efficiency.curves import HALF, curve
from numeric.efficiency.risk import Risks, exponent_of
from numeric.efficiency.stream import SakrisonRule
from numeric.model import Model
from numeric.value import Value
from proofs_check.claims.claim import Claim, Outcome, check, compare, require
from proofs_check.claims.evidence import Line, shown
from proofs_check.claims.rukhin.s4_chi import (
    MINIMAL_SEARCH,
    RANGE,
    SEARCH,
    SEED,
    THREE,
    G,
    families,
    identity,
    require_minimal,
)
from proofs_check.claims.strategies import finite_models
from proofs_check.report.table import Math, prose

MODELS = [
    G,
    THREE,
    Model("bernoulli(3/5)", "bernoulli(1/10)", prior="1/4,3/4"),
    Model("exponential(1)", "exponential(2)"),
    Model("poisson(1)", "poisson(3)", "poisson(10)"),
    Model("normal(-1,1)", "normal(0,1)", "normal(3,1)", prior="0.2,0.3,0.5"),
    Model("uniform(0,1)", "uniform(0,2)"),
]
_BITS = 128


def _divergence(q: list[Any], log_q: Any, log_p: Any) -> Any:
    return sum(mass * (own - other) for mass, own, other in zip(q, log_q, log_p, strict=True))


def _prove_likelihood(difference: Any) -> Iterator[Outcome | Line]:
    for family in families():
        log_q = sympy.symbols(f"l:{len(family.q)}")
        first, second = (_divergence(family.q, log_q, [t[i] for t in family.t]) for i in (0, 1))
        claimed = difference(*family.gradient[:2])
        yield identity(first - second, claimed, family.name, "the divergences differ by that")


def _test_likelihood(difference: Any, model: Model) -> Iterator[Outcome | Line]:
    rows = model.probabilities() or ()
    require(len(rows) > 0 and len(rows[0]) <= 6, "it needs an alphabet of at most 6 symbols")
    require(model.ties != "split", "ties are split at random")
    risk, n = Fraction(0), 3
    for path in product(range(len(rows[0])), repeat=n):
        chances = [
            w * math.prod(row[x] for x in path) for w, row in zip(model.priors, rows, strict=True)
        ]
        if any(chances):
            rule = SakrisonRule(model)
            *_, decision = rule.decisions(path)
            if any(difference(float(rule.mean[decision]), float(x)) > 1e-9 for x in rule.mean):
                yield check(False, f"after {path} the decision is not the nearest hypothesis")
            risk += sum(chances) - chances[decision]
    by_types = Risks(model)(n).value
    assert by_types is not None
    yield compare(f"the risk over all paths of {n}", risk, "==", "that by likelihoods", by_types)


def _prove_projection(least: Any) -> Iterator[Outcome | Line]:
    s, curve_at_s = sympy.symbols("s Lambda")
    for family in families():
        log_q = sympy.symbols(f"l:{len(family.q)}")
        logs = [[t[i] for t in family.t] for i in (0, 1)]
        tilted = [(1 - s) * a + s * b - curve_at_s for a, b in zip(*logs, strict=True)]
        first, second, gap = (_divergence(family.q, log_q, log) for log in (*logs, tilted))
        line = "K(Q, P_i) = -Lambda(s) + K(Q, Q_s) + s [K(Q, P_i) - K(Q, P_k)]"
        yield identity(first, least(curve_at_s) + gap + s * (first - second), family.name, line)
    yield "on Xi the last two terms are not negative, and both vanish at Q_s where Lambda' = 0"


@cache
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


def _exponents(model: Model, bound: Any, relation: Any, name: str) -> Iterator[Outcome]:
    for n, risk in _risks(model)[1].items():
        with working_precision(_BITS):
            exponent, limit = exponent_of(risk, n), bound(n)
        yield compare(f"at n = {n:,}, log(risk)/n", exponent, relation, name, limit)


def _test_upper(exponent: Any, model: Model) -> Iterator[Outcome]:
    alpha, pairs = exponent(_risks(model)[0]), math.comb(model.size, 2)
    # Where L_k >= L_i, L_i is at most L_i^(1-s) L_k^s: so each pair adds at most e^(n alpha).
    name = "alpha + log(pairs)/n"
    return _exponents(model, lambda n: alpha.ball() + arb(pairs).log() / n, "<=", name)


def _test_lower(exponent: Any, model: Model) -> Iterator[Outcome]:
    found = _risks(model)[0]
    with working_precision(64) as ops:
        worst = curve(ops, *(model.hypotheses[i] for i in found.worst_pairs[0]))
        assert worst is not None
        s = HALF if found.s is None else sum(found.s.interval(), Fraction(0)) / 2
        _, slope, half_curvature = worst.at(s, 3)
        variance = 2 * half_curvature.abs_upper()
        drift = 0 if s in (0, 1) else slope.abs_upper()  # s is only near the minimum
        share = (ops.number(min(model.priors)) / 4).log()

    def bound(n: int) -> Number:
        # Chebyshev's inequality under the tilted law, as Shannon, Gallager and Berlekamp use it.
        return exponent(found).ball() - (2 * variance / n).sqrt() + share / n - drift

    return _exponents(model, bound, ">=", "alpha - sqrt(2 Lambda''/n) + log(min w / 4)/n")


def _test_limit(exponent: Any, model: Model) -> Iterator[Outcome | Line]:
    yield from _test_upper(exponent, model)
    yield from _test_lower(exponent, model)


def _test_printed(exponent: Any, model: Model) -> Iterator[Outcome | Line]:
    require_minimal(model)
    found = _risks(model)[0]
    assert found.alpha is not None
    with working_precision(_BITS):
        rate, claimed = (x.ball().exp() for x in (found.alpha, exponent(found)))
    first, second = (i + 1 for i in found.worst_pairs[0])
    yield prose(
        f"for the worst pair, {first} and {second}, let M be the integral of p^(1-s) q^s at s = ",
        shown(found.s or Fraction(1, 2), 6),
        "; the risk is at most a constant times M^n",
    )
    yield compare("M", rate, ">=", "e^alpha", claimed)
    yield from _test_limit(exponent, model)


def corrected(found: Chernoff) -> Value | None:
    return found.alpha


def printed(found: Chernoff) -> Value | None:
    return found.printed


_RISKS = "finite models by types up to n = 100, and closed forms up to n = 10^12"
_AFFINITY = r"\log \int p_i^{1-s} p_k^s \, d\mu"

_LIMIT = Claim(
    id="eq-4.3",
    summary="The best exponent is inf over s of max over pairs",
    place="Rukhin, (4.3)",
    covers=("(4.3)",),
    statement=Math(
        "lim log(risk_n)/n = inf_s max_(i != k) log int p_i^(1-s) p_k^s",
        rf"\lim_n \tfrac1n \log R_n = \inf_{{0<s<1}} \max_{{i \ne k}} {_AFFINITY}",
    ),
    hypotheses="A minimal family, and the rule of Theorem 4.1.",
    expected="refuted",
    fault="error",
    correction="eq-4.3-corrected",
    note="The maximum covers both orders of a pair, so the printed infimum is at s = 1/2.",
    formula=printed,
    test=_test_printed,
    instances=[G, Model("poisson(1)", "poisson(3)")],
    kind=_RISKS,
    search=MINIMAL_SEARCH,
    draws=40,
    seed=SEED,
)
_CORRECTED = replace(
    _LIMIT,
    id="eq-4.3-corrected",
    summary="The best exponent is max over pairs of inf over s",
    covers=(),
    statement=Math(
        "lim log(risk_n)/n = max_(i != k) inf_s log int p_i^(1-s) p_k^s",
        rf"\lim_n \tfrac1n \log R_n = \max_{{i \ne k}} \inf_{{0<s<1}} {_AFFINITY}",
    ),
    hypotheses="Any model, any positive priors, and the rule of Theorem 4.1.",
    expected="supported",
    fault=None,
    correction=None,
    note="At each n the risk is checked against two bounds whose exponents both tend to alpha.",
    formula=corrected,
    test=_test_limit,
    instances=MODELS,
    search=SEARCH,
)

CLAIMS = [
    _LIMIT,
    _CORRECTED,
    replace(
        _CORRECTED,
        id="renyi-bound",
        summary="No rule has an exponent below alpha",
        place="Rukhin, after (4.3)",
        statement=Math(
            "liminf log(max_i P_i(error))/n >= alpha",
            r"\liminf_n \tfrac1n \log \max_i P_i(\delta_n \ne i) \ge \alpha",
        ),
        hypotheses="Any rule, with alpha as in eq-4.3-corrected.",
        note="It is checked on the Bayes risk for equal priors, which bounds the largest error.",
        test=lambda exponent, model: _test_lower(exponent, Model(*model.hypotheses)),
    ),
    replace(
        _CORRECTED,
        id="theorem-4.1",
        summary="The discretised rule attains the Chernoff exponent",
        place="Rukhin, Theorem 4.1",
        covers=("Theorem 4.1",),
        statement=Math("limsup log(risk_n)/n <= alpha", r"\limsup_n \tfrac1n \log R_n \le \alpha"),
        hypotheses="The rule arg min K(P_delta, P_i), with alpha as in eq-4.3-corrected.",
        note="The rule stores a real vector, not a decision, so Sections 2 and 3 do not bind it.",
        test=_test_upper,
    ),
    Claim(
        id="theorem-4.1-likelihood",
        summary="The discretised rule is the maximum-likelihood rule",
        place="Rukhin, Theorem 4.1",
        statement=Math(
            "K(P_delta, P_i) - K(P_delta, P_k) = delta_k - delta_i",
            r"K(P_\delta, P_i) - K(P_\delta, P_k) = \delta_k - \delta_i",
        ),
        hypotheses="P_delta is the member of the family whose mean parameter is delta.",
        expected="proved",
        note="The right side also defines the rule where no member has the mean delta_n.",
        formula=lambda first, second: second - first,
        proof=_prove_likelihood,
        proved_for=RANGE,
        test=_test_likelihood,
        instances=MODELS[:3],
        kind="finite models, on every path of 3 observations",
        search=finite_models((2, 3), (2, 3), zeros=True, ties=("keep", "highest")),
        draws=50,
    ),
    Claim(
        id="theorem-4.1-projection",
        summary="The divergence of the projection is the pair's exponent",
        place="Rukhin, proof of Theorem 4.1",
        statement=Math(
            "inf {K(Q, P_i): K(Q, P_i) >= K(Q, P_k)} = -inf_s log int p_i^(1-s) p_k^s",
            rf"\inf_{{Q \in \Xi}} K(Q, P_i) = -\inf_{{s>0}} {_AFFINITY}",
        ),
        hypotheses="Densities with one support.",
        expected="proved",
        note="The text checked calls this alpha for every pair; it is so for the worst only.",
        formula=lambda least: -least,
        proof=_prove_projection,
        proved_for="3, 4 or 5 symbols, with general probabilities",
    ),
]
