"""The hypotheses that claims make of a scalar map."""

from functools import lru_cache

import sympy

from numeric.core.arithmetic import working_precision
from numeric.model.model import Model
from numeric.scalar.hypotheses import are_proved, failure
from numeric.scalar.maps import Psi, SymmetricPair, scalar_map
from numeric.scalar.stepping import Map
from proofs_check.claims.framework.claim import Unmet, require
from proofs_check.document import Prose, marked
from proofs_check.symbolic.arithmetic import Symbolic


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


def certified_hypotheses(scalar: Map) -> Prose:
    """How far the hypotheses of Lemma A.2 are known for a map that was not seen to fail them."""
    if not isinstance(scalar, Psi):
        return marked("$psi$ is concave and increasing, as for every symmetric pair with limit 0")
    if are_proved(scalar):
        return marked("the hypotheses are proved on $(0, y_1)$, from the formula of $psi$")
    return marked("the hypotheses hold wherever they were tried in $(0, y_1)$")


def is_linear(scalar: Map) -> bool:
    y = sympy.Symbol("y", positive=True)
    return isinstance(scalar, Psi) and scalar.psi(Symbolic())(y).diff(y, 2) == 0


def symmetric_pair(model: Model) -> SymmetricPair:
    pair = any_map(model)
    assert isinstance(pair, SymmetricPair)
    return pair
