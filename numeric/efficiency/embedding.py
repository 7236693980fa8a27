"""The exponential family p(x, theta) = exp(<theta, t(x)> - chi(theta)), with t_i = log p_i."""

import functools
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from fractions import Fraction
from typing import TypeAlias

from flint import arb, arb_mat

from numeric.calculus.expression import parse_number
from numeric.core.arithmetic import Balls, working_precision
from numeric.core.errors import InputError
from numeric.core.matrices import Matrix
from numeric.core.precision import Precision, is_tight
from numeric.core.value import DEFAULT_DIGITS, Accuracy, Value
from numeric.efficiency.cumulant import Cumulant, cumulant
from numeric.efficiency.minimality import Minimality, minimality
from numeric.model.model import GivenNumber, Model
from numeric.model.supports import share_support

GivenTheta: TypeAlias = str | Iterable[GivenNumber]
# A direction and an order -> that Taylor coefficient of chi
Coefficient: TypeAlias = Callable[[list[int], int], arb]


@dataclass(frozen=True)
class Embedding:
    """The family through a model whose hypotheses share their support. Results are certified.

    A result that cannot be told from 0 is a narrow ball around it, and prints as `0e-60` or so.

    >>> family = Embedding(Model("normal(0,1)", "normal(1,1)"), digits=6)
    >>> family.chi("1/2,1/2"), family.minimality.minimal
    (<-0.125000 certified>, True)
    >>> family.covariance("1,0")[1]
    (<0.500000 certified>, <1.50000 certified>)
    """

    model: Model
    digits: int = DEFAULT_DIGITS

    def __post_init__(self) -> None:
        if not share_support(self.model.hypotheses):
            raise InputError("the embedding needs hypotheses with one support")

    @functools.cached_property
    def minimality(self) -> Minimality:
        return minimality(self.model)

    def chi(self, theta: GivenTheta) -> Value:
        point = self._point(theta)
        if sorted(point) == [0] * (self.model.size - 1) + [1]:
            return Value.exact(0, self.digits)  # p(x, e_i) is p_i
        return self._values(point, lambda chi: [chi(self._unit(), 0)])[0]

    def mean(self, theta: GivenTheta) -> tuple[Value, ...]:
        """(4.1): xi, the gradient of chi and the mean of t."""
        units = [self._unit(i) for i in range(self.model.size)]
        return tuple(self._values(self._point(theta), lambda chi: [chi(e, 1) for e in units]))

    def covariance(self, theta: GivenTheta) -> Matrix[Value]:
        """The covariance of t: the Hessian of chi, and the Fisher information on theta."""
        return self._square(theta, lambda hessian: hessian)

    def fisher_information(self, theta: GivenTheta) -> Matrix[Value]:
        """I(xi), the Fisher information on the mean parameter: the inverse of the covariance."""
        if not self.minimality.minimal:
            raise InputError(f"I(xi) needs a minimal family: {self.minimality.reason}")
        return self._square(theta, lambda hessian: hessian.inv(nonstop=True))

    def _square(self, theta: GivenTheta, transform: Callable[[arb_mat], arb_mat]) -> Matrix[Value]:
        size = self.model.size

        def entries(chi: Coefficient) -> list[arb]:
            # The second coefficient along d is d' H d / 2.
            halves = [chi(self._unit(i), 2) for i in range(size)]
            hessian = arb_mat(size, size)
            for i in range(size):
                hessian[i, i] = 2 * halves[i]
                for k in range(i):
                    hessian[i, k] = hessian[k, i] = chi(self._unit(i, k), 2) - halves[i] - halves[k]
            return list(transform(hessian).entries())

        flat = self._values(self._point(theta), entries)
        return tuple(tuple(flat[i * size : (i + 1) * size]) for i in range(size))

    def _unit(self, *indices: int) -> list[int]:
        return [int(i in indices) for i in range(self.model.size)]

    def _point(self, theta: GivenTheta) -> list[Fraction]:
        point = list(map(parse_number, theta.split(",") if isinstance(theta, str) else theta))
        if len(point) != self.model.size:
            raise InputError(f"theta needs {self.model.size} entries, not {len(point)}")
        return point

    def _values(
        self, point: list[Fraction], compute: Callable[[Coefficient], list[arb]]
    ) -> list[Value]:
        needed, balls = Precision(self.digits).bits, [arb.nan()]
        for bits in (needed + 20, 2 * needed + 100, 4 * needed + 200):
            with working_precision(bits) as ops:
                chi = _cumulant(ops.bits, self.model)
                assert chi is not None
                balls = compute(functools.partial(_coefficient, chi, point))
            if all(is_tight(x, needed) for x in balls):
                break
        if not all(x.is_finite() for x in balls):
            raise InputError("chi has no finite bound at this theta: it may diverge there")
        accuracy = Accuracy.CERTIFIED if chi and chi.rigorous else Accuracy.ESTIMATED
        return [Value(x, accuracy, self.digits) for x in balls]


@functools.lru_cache(maxsize=8)
def _cumulant(bits: int, model: Model) -> Cumulant | None:
    """Kept with its integrals, which the mean, the covariance and the information share."""
    return cumulant(Balls(bits), model.hypotheses)


def _coefficient(chi: Cumulant, theta: list[Fraction], direction: list[int], order: int) -> arb:
    return chi.coefficients(theta, direction, order + 1)[order]
