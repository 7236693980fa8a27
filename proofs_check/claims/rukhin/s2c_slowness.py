"""Two remarks on the symmetric case: where y_n starts, and that it never falls geometrically."""

from fractions import Fraction

import sympy

from numeric.model import Model
from numeric.precision import Precision
from numeric.symmetric.limit import Limit
from numeric.symmetric.orbit import orbit
from numeric.value import Accuracy
from proofs_check.claims.claim import Claim, check, compare, require
from proofs_check.claims.ratio_bounds import Lines
from proofs_check.claims.rukhin.s2b_psi import CAUCHY, LAPLACE, shifted, symmetric_pair
from proofs_check.claims.strategies import symmetric_pairs
from proofs_check.report.table import Math
from proofs_check.symbolic.abstract import F, Y, abstract_map
from proofs_check.symbolic.display import PSI_PRIME, math

_FAR = 10**12


def _start(bound: Fraction, model: Model) -> Lines:
    (y,) = orbit(symmetric_pair(model), [1], Precision(25))
    yield compare("y_1", y, "<", "", bound)


def _prove_ratio(limit: Fraction) -> Lines:
    slope, ends = abstract_map().psi_prime, {0: 0, sympy.oo: 1}
    at_zero = slope.replace(F, lambda z: sympy.Integer(ends[sympy.limit(z, Y, 0, "+")]))
    yield "F runs from 0 to 1, since the likelihood ratio is positive and finite."
    yield check(at_zero == limit, "as y falls to 0, ", math(PSI_PRIME, "=", slope, "->", at_zero))
    yield "psi(0) = 0, so y_n / y_(n-1) is psi' at a point below y_(n-1), which tends to 0."


def _ratio(limit: Fraction, model: Model) -> Lines:
    pair = symmetric_pair(model)
    require(Limit(pair).is_zero, "its likelihood ratio is bounded, against Assumption 1")
    before, after = orbit(pair, [_FAR - 1, _FAR], Precision(20))
    ratio = 10 ** (after.log10() - before.log10())
    line = f"at n = 10^12, y_n / y_(n-1) is {ratio:.6f}"
    yield check(abs(ratio - limit) < 1e-6, line, accuracy=Accuracy.ESTIMATED)


_PAIRS = [shifted("normal({},1)"), Model("beta(1,3)", "beta(3,1)"), LAPLACE, CAUCHY]

CLAIMS = [
    Claim(
        id="first-error",
        place="Rukhin, after (2.4)",
        summary="The first decision is better than a guess",
        statement=Math("y_1 < 1/2", r"y_1 < \tfrac12"),
        hypotheses="Two different, equally likely hypotheses that meet (2.4).",
        expected="supported",
        note="1 - 2 y_1 is the total variation distance between them.",
        formula=Fraction(1, 2),
        test=_start,
        instances=_PAIRS,
        kind="symmetric pairs",
        search=symmetric_pairs(),
    ),
    Claim(
        id="no-exponential-rate",
        place="Rukhin, after Theorem 2.1",
        summary="A consistent rule's error never falls geometrically",
        statement=Math(
            "psi'(0) = 1, and y_n / y_(n-1) -> 1", r"\psi'(0) = 1,\ y_n / y_{n-1} \to 1"
        ),
        hypotheses="(2.4) and Assumption 1.",
        expected="proved",
        formula=Fraction(1),
        proof=_prove_ratio,
        proved_for="any law F with a density that meets (2.4)",
        test=_ratio,
        instances=_PAIRS,
        kind="symmetric pairs, at n = 10^12",
        search=symmetric_pairs(("normal({},1)",)),
        draws=15,
    ),
]
