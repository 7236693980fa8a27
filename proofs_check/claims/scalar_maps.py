"""The hypotheses that claims make of a scalar map."""

from functools import lru_cache
from typing import Any

import sympy

from numeric.core.arithmetic import working_precision
from numeric.model.model import Model
from numeric.scalar.hypotheses import failure
from numeric.scalar.maps import Psi, SymmetricPair, scalar_map
from numeric.scalar.stepping import Map
from proofs_check.claims.framework.claim import Unmet, require
from proofs_check.document import marked
from proofs_check.symbolic.arithmetic import Symbolic

_HIGHEST_DEGREE = 60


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


def certified_hypotheses(scalar: Map) -> str:
    """`failure` samples a user's map. A rational one is settled by counting real roots."""
    if not isinstance(scalar, Psi):
        return "psi is concave and increasing, as for every symmetric pair, and its limit is 0"
    y, y1 = sympy.Symbol("y"), sympy.Rational(scalar.y1)
    psi = scalar.psi(Symbolic())(y)
    polynomials = sympy.fraction(sympy.together(psi))
    if not all(p.is_polynomial(y) and _is_small(sympy.Poly(p, y)) for p in polynomials):
        return "the hypotheses hold at several hundred points of (0, y_1)"
    conditions = psi, y - psi, 1 - psi.diff(y), psi.diff(y), -psi.diff(y, 2)
    for condition in conditions:
        top, bottom = sympy.fraction(sympy.cancel(condition))
        for factor, power in sympy.Poly(top * bottom, y).sqf_list()[1]:
            inside = factor.count_roots(0, y1) - [factor(0), factor(y1)].count(0)
            require(
                power % 2 == 0 or not inside,
                marked("{} changes sign in (0, $y_1$)", f"{condition}"),
            )
    return "on (0, y_1), psi, phi, phi', psi' and -psi'' are not negative, by Sturm's theorem"


def is_linear(scalar: Map) -> bool:
    y = sympy.Symbol("y", positive=True)
    return isinstance(scalar, Psi) and scalar.psi(Symbolic())(y).diff(y, 2) == 0


def _is_small(polynomial: Any) -> bool:
    return bool(polynomial.degree() <= _HIGHEST_DEGREE and polynomial.domain.is_Numerical)


def symmetric_pair(model: Model) -> SymmetricPair:
    pair = any_map(model)
    assert isinstance(pair, SymmetricPair)
    return pair
