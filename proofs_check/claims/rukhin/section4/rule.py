"""Theorem 4.1: what its rule is, and the projection in its proof."""

import math
from fractions import Fraction
from itertools import product
from typing import Any

import numpy as np

from numeric.core.value import Accuracy
from numeric.efficiency.risk import Risks
from numeric.efficiency.stream import SakrisonRule
from numeric.model.model import Model
from proofs_check.claims.framework.claim import Claim, Formula, Lines, check, relate, require
from proofs_check.claims.framework.strategies import finite_models
from proofs_check.claims.general_family import RANGE, Array, Family, families, same_polynomials
from proofs_check.claims.rukhin.section4.exponent import AFFINITY, WITH_EXPONENTS
from proofs_check.document import Math, marked


def _divergence(family: Family, log_p: Array) -> Any:
    """K(Q, P), with unknowns for the logarithms of Q's probabilities."""
    return family.q @ (family.spare[2:] - log_p)


def _prove_likelihood(difference: Formula) -> Lines:
    for family in families():
        first, second = (_divergence(family, log_p) for log_p in family.t.T[:2])
        claimed = difference(*family.gradient[:2])
        yield same_polynomials(
            first - second, claimed, family.name, "K(Q, P_1) - K(Q, P_2) = xi_2 - xi_1"
        )


def _test_likelihood(difference: Formula, model: Model) -> Lines:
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
                line = f"after {path} the decision is not the nearest hypothesis"
                yield check(False, line, accuracy=Accuracy.ESTIMATED)
            risk += sum(chances) - chances[decision]
    by_types = Risks(model)(n).value
    assert by_types is not None
    yield relate(f"the risk over all paths of {n}", risk, "==", "that by likelihoods", by_types)


def _prove_projection(least: Formula) -> Lines:
    for family in families():
        (s, curve_at_s), logs = family.spare[:2], family.t.T[:2]
        tilted = np.array([(1 - s) * a + s * b - curve_at_s for a, b in logs.T])
        first, second, gap = (_divergence(family, log) for log in (*logs, tilted))
        line = "K(Q, P_i) = -Lambda(s) + K(Q, Q_s) + s [K(Q, P_i) - K(Q, P_k)]"
        yield same_polynomials(
            first, least(curve_at_s) + gap + s * (first - second), family.name, line
        )
    yield marked(
        "on Xi the last two terms are not negative, and both vanish at $Q_s$ where Lambda' $= 0$"
    )


CLAIMS = [
    Claim(
        id="theorem-4.1-likelihood",
        summary="The discretised rule is the maximum-likelihood rule",
        place="Rukhin, Theorem 4.1",
        statement=Math(
            "K(P_delta, P_i) - K(P_delta, P_k) = delta_k - delta_i",
            r"K(P_\delta, P_i) - K(P_\delta, P_k) = \delta_k - \delta_i",
        ),
        hypotheses=marked("P_delta is the member of the family whose mean parameter is $delta$."),
        expected="supported",
        note=marked("The right side also defines the rule where no member has the mean $delta_n$."),
        formula=lambda first, second: second - first,
        proof=_prove_likelihood,
        proved_for=RANGE,
        limited_to="3 to 5 symbols",
        test=_test_likelihood,
        instances=WITH_EXPONENTS[:3],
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
            rf"\inf_{{Q \in \Xi}} K(Q, P_i) = -\inf_{{s>0}} {AFFINITY}",
        ),
        hypotheses="Densities with one support.",
        expected="supported",
        note=marked(
            "The text checked calls this $alpha$ for every pair; it is so for the worst only."
        ),
        formula=lambda least: -least,
        proof=_prove_projection,
        proved_for="3, 4 or 5 symbols, with general probabilities",
        limited_to="3 to 5 symbols",
    ),
]
