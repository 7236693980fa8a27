"""Laws under which one monotone function of the observation is a standard exponential."""

from abc import abstractmethod
from collections.abc import Hashable
from fractions import Fraction
from typing import ClassVar

from numeric.calculus.forms.form import Form
from numeric.core.arithmetic import Arithmetic, Function, N
from numeric.families.base import Continuous
from numeric.families.natural import Natural, gamma_partition


class Hazard(Continuous):
    """That function is minus the logarithm of `sf` if it `rises`, and otherwise of `cdf`."""

    rises: ClassVar[bool] = True

    @abstractmethod
    def hazard(self, ops: Arithmetic[N]) -> Function[N]: ...

    def cdf(self, ops: Arithmetic[N]) -> Function[N]:
        return self._tail(ops, not self.rises)

    def sf(self, ops: Arithmetic[N]) -> Function[N]:
        return self._tail(ops, self.rises)

    def _tail(self, ops: Arithmetic[N], beyond: bool) -> Function[N]:
        hazard = self.hazard(ops)
        return (lambda x: ops.exp(-hazard(x))) if beyond else lambda x: -ops.expm1(-hazard(x))


def exponential_family(rate: Form | Fraction, carrier: Hashable) -> Natural:
    """For a hazard that is `rate` times the statistic which `carrier` names."""
    return Natural(gamma_partition, (Fraction(0), rate), carrier=carrier)
