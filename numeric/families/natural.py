"""Exponential families, p = h exp(<eta, T> - A(eta)), in which integrals have closed forms."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Protocol

from numeric.calculus.forms.form import Form
from numeric.core.arithmetic import Arithmetic, N


class LogPartition(Protocol):
    def __call__(self, ops: Arithmetic[N], eta: Sequence[N], /) -> N: ...


@dataclass(frozen=True)
class Natural:
    """A is `size` times `partition`, and is not finite outside the natural parameter space.

    Two of these are equal if they lie in one family. `carrier` names h, unless h is 1.
    On the counts, a single T must be the count itself.
    """

    partition: LogPartition
    eta: tuple[Form | Fraction, ...] = field(compare=False)
    size: Fraction = Fraction(1)
    carrier: Hashable = None


def beta_partition(ops: Arithmetic[N], eta: Sequence[N]) -> N:
    """For T = (log x, log(1 - x))."""
    left, right = eta
    return ops.log_gamma(left + 1) + ops.log_gamma(right + 1) - ops.log_gamma(left + right + 2)


def gamma_partition(ops: Arithmetic[N], eta: Sequence[N]) -> N:
    """For T = (log x, -x)."""
    power, rate = eta
    return ops.log_gamma(power + 1) - (power + 1) * ops.log(rate)
