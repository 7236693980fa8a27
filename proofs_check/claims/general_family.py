"""The exponential family of Section 4 on a small alphabet, with symbols for its probabilities."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from typing import Any

import sympy

from proofs_check.claims.claim import Outcome, check

_SIZES = [(2, 3), (2, 4), (3, 4), (3, 5)]
RANGE = "m = 2 on 3 or 4 symbols and m = 3 on 4 or 5, with general probabilities and any theta"


@dataclass(frozen=True)
class Family:
    """The family on an alphabet, seen from any one of its members, whose probabilities are q."""

    name: str
    q: list[Any]
    t: list[Any]  # a column for each symbol
    gradient: Any  # of chi
    hessian: Any
    scores: list[Any]  # the gradient of log p(x, theta), for each symbol

    def mean(self, values: list[Any]) -> Any:
        return sum((q * x for q, x in zip(self.q, values, strict=True)), 0 * values[0])

    @property
    def covariance(self) -> Any:
        steps = [t - self.mean(self.t) for t in self.t]
        return self.mean([step * step.T for step in steps])


@cache
def _family(size: int, symbols: int) -> Family:
    # Moving theta to 0 changes only the base measure, so derivatives at 0 are general.
    q = list(sympy.symbols(f"q:{symbols - 1}"))
    q.append(1 - sum(q))
    theta = sympy.Matrix(sympy.symbols(f"theta:{size}"))
    t = [sympy.Matrix(sympy.symbols(f"t{x}_:{size}")) for x in range(symbols)]
    chi = sympy.log(sum(mass * sympy.exp(theta.dot(x)) for mass, x in zip(q, t, strict=True)))
    origin, gradient = dict.fromkeys(theta, 0), sympy.Matrix([chi.diff(x) for x in theta])
    slope, hessian = (x.xreplace(origin) for x in (gradient, gradient.jacobian(theta)))
    scores = [sympy.Matrix([theta.dot(x)]).jacobian(theta).T - slope for x in t]
    return Family(f"m = {size}, {symbols} symbols: ", q, t, slope, hessian, scores)


def families() -> Iterator[Family]:
    return (_family(*sizes) for sizes in _SIZES)


def same_polynomials(left: Any, right: Any, *line: str) -> Outcome:
    """Whether two polynomials, or matrices of them, are the same."""
    _, entries = sympy.sring(list(sympy.Matrix([left - right])), domain=sympy.QQ)
    return check(not any(entries), *line)
