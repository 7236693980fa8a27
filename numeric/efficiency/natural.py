"""Laws that already share an exponential family, where every integral has a closed form.

There p_i = exp(<eta_i, T> - A(eta_i)), so the integral of the product of p_i^theta_i is
exp(A(sum theta_i eta_i) - sum theta_i A(eta_i)).
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from fractions import Fraction

from numeric.core.arithmetic import Arithmetic, Number
from numeric.families.base import Distribution
from numeric.families.beta import Beta
from numeric.families.exponential import Exponential
from numeric.families.normal import Normal
from numeric.families.uniform import Uniform


@dataclass(frozen=True)
class NaturalForm:
    """Each law's eta, and A. Outside the natural parameter space A is not finite."""

    coordinates: list[tuple[Fraction, ...]]
    log_partition: Callable[..., Number]  # of an arithmetic, and the entries of eta

    def cumulant(self, ops: Arithmetic, theta: Sequence[Number]) -> Number:
        etas = [[ops.number(x) for x in eta] for eta in self.coordinates]
        mixed = [_dot(theta, column) for column in zip(*etas, strict=True)]
        own = [self.log_partition(ops, *eta) for eta in etas]
        return self.log_partition(ops, *mixed) - _dot(theta, own)


def natural_form(laws: Sequence[Distribution]) -> NaturalForm | None:
    """The common form of normal laws, of exponential ones, or of beta ones."""
    unit = Uniform(Fraction(0), Fraction(1))
    shapes = [(Fraction(1),) * 2 if law == unit else law.parameters for law in laws]
    if all(isinstance(law, Normal) for law in laws):
        centre = shapes[0][0]  # moved to 0, which changes no integral and saves digits
        return NaturalForm([((mean - centre) / sd**2, 1 / sd**2) for mean, sd in shapes], _normal)
    if all(isinstance(law, Exponential) for law in laws):
        return NaturalForm(shapes, lambda ops, rate: -ops.log(rate))
    if all(isinstance(law, Beta) or law == unit for law in laws):
        return NaturalForm([(a - 1, b - 1) for a, b in shapes], _beta)
    return None


def _normal(ops: Arithmetic, pull: Number, precision: Number) -> Number:
    return (pull * pull / precision + ops.log(2 * ops.pi() / precision)) / 2


def _beta(ops: Arithmetic, left: Number, right: Number) -> Number:
    return ops.log_gamma(left + 1) + ops.log_gamma(right + 1) - ops.log_gamma(left + right + 2)


def _dot(first: Sequence[Number], second: Sequence[Number]) -> Number:
    return sum(x * y for x, y in zip(first, second, strict=True))
