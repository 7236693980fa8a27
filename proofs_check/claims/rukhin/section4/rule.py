"""Theorem 4.1: what its rule is, and the projection in its proof."""

import math
from fractions import Fraction
from itertools import product

from numeric.core.value import Accuracy
from numeric.efficiency.risk import Risks
from numeric.efficiency.stream import SakrisonRule
from numeric.model.model import Model
from proofs_check.claims.framework.claim import ClaimFormula, Lines, check, relate, require
from proofs_check.claims.framework.entries import Entries
from proofs_check.claims.framework.strategies import finite_models
from proofs_check.claims.rukhin.section4.exponent import WITH_EXPONENTS
from proofs_check.claims.theorems.divergence import LIKELIHOOD, PROJECTION
from proofs_check.document import marked
from proofs_check.logic import INDEX, POINT, Reading
from proofs_check.logic.evaluation import Meanings


def _test_likelihood(difference: ClaimFormula, model: Model) -> Lines:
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


def _each_symbol_once(model: Model) -> Reading | None:
    """The sample that has each symbol once, and the uniform law, which has the same mean of t."""
    rows = model.probabilities() or ()
    if not all(map(all, rows)):
        return None
    n = len(rows[0])
    meanings: Meanings = {"p": rows, "q": Fraction(1, n), "n": n, "L": list(map(math.prod, rows))}
    return Reading(meanings, {INDEX: model.size, POINT: n})


CLAIMS = Entries()
CLAIMS.proved(
    LIKELIHOOD,
    summary="The discretised rule is the maximum-likelihood rule",
    place="Rukhin, Theorem 4.1",
    reading=_each_symbol_once,
    note=marked(
        "$L_k$ is the likelihood of $n$ observations, and $delta$ the mean of their $t$. $K_k$ is "
        "the divergence from $p_k$ of any density $q$ with that mean, such as the member of the "
        "family. The likelihoods also define the rule where there is no such member."
    ),
    formula=lambda first, second: second - first,
    test=_test_likelihood,
    instances=WITH_EXPONENTS[:3],
    kind="finite models, on every path of 3 observations",
    search=finite_models((2, 3), (2, 3), zeros=True, ties=("keep", "highest")),
    draws=50,
)
CLAIMS.proved(
    PROJECTION,
    summary="The divergence of the projection is the pair's exponent",
    place="Rukhin, proof of Theorem 4.1",
    limited_to="finite alphabets",
    note=marked(
        "$K_j$ and $D_j(s)$ are the divergences of $q$ and of $Q(s)$ from $p_j$. So the least "
        "divergence over the laws that are closer to $p_k$ is minus the least $log M(s)$ over "
        "$s >= 0$. The text checked calls this $alpha$ for every pair; it is so for the worst "
        "only."
    ),
)
