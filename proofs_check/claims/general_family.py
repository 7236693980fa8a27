"""The exponential family of Section 4 on a small alphabet, with symbols for its probabilities."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from typing import Any, TypeAlias

import numpy as np
import sympy

from proofs_check.claims.framework.claim import Outcome, check

Array: TypeAlias = Any  # of polynomials, which are far quicker to multiply than expressions

_SIZES = [(2, 3), (2, 4), (3, 4), (3, 5)]
RANGE = "m = 2 on 3 or 4 symbols and m = 3 on 4 or 5, with general probabilities and any theta"


@dataclass(frozen=True)
class Family:
    """The family on an alphabet, seen from any one of its members, whose probabilities are q."""

    name: str
    q: Array
    t: Array  # a row for each symbol
    gradient: Array  # of chi
    hessian: Array
    scores: Array  # the gradient of log p(x, theta), for each symbol
    spare: Array  # further unknowns, one for each symbol and two more

    def second_moment(self, rows: Array) -> Array:
        return (rows.T * self.q) @ rows


@cache
def _family(size: int, symbols: int) -> Family:
    # Moving theta to 0 changes only the base measure, so derivatives at 0 are general.
    free, t = sympy.symarray("q", symbols - 1), sympy.symarray("t", (symbols, size))
    theta, spare = sympy.symarray("theta", size), sympy.symarray("u", symbols + 2)
    q, ring = np.append(free, 1 - free.sum()), sympy.ring([*free, *t.flat, *spare], sympy.QQ)[0]
    chi = sympy.log(q @ [sympy.exp(x) for x in t @ theta])
    gradient = [chi.diff(x) for x in theta]
    hessian = [[slope.diff(x) for x in theta] for slope in gradient]
    scores = [
        [x.diff(h) - slope for h, slope in zip(theta, gradient, strict=True)] for x in t @ theta
    ]
    at_origin = np.frompyfunc(lambda x: ring(x.xreplace(dict.fromkeys(theta, 0))), 1, 1)
    parts = map(at_origin, (q, t, gradient, hessian, scores, spare))
    return Family(f"m = {size}, {symbols} symbols: ", *parts)


def families() -> Iterator[Family]:
    return (_family(*sizes) for sizes in _SIZES)


def same_polynomials(left: Array, right: Array, *line: str) -> Outcome:
    return check(not any(np.array([left - right], object).flat), *line)
