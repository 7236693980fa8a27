"""The Poisson law."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from typing import ClassVar

from numeric.calculus.forms.cell import Forms
from numeric.calculus.forms.form import Form
from numeric.core import limits
from numeric.core.arithmetic import Arithmetic, Function, N, R
from numeric.families.base import Distribution, Domain, Random, Samples
from numeric.families.countable import Countable
from numeric.families.natural import Natural
from numeric.families.sums import Sum, poisson_errors
from numeric.families.tails import gamma_above, gamma_below

_TABULATED_MEAN, _TABULATED_COUNTS = 10, 70  # what is left out has probability below 1e-34
_MEAN = Domain(
    f"positive and at most {limits.POISSON_MEAN:,}", lambda x: 0 < x <= limits.POISSON_MEAN
)


@dataclass(frozen=True)
class Poisson(Countable):
    mean: Fraction
    name = "poisson"
    scipy_names = "poisson", "Poisson"
    aliases = ("pois",)
    keywords: ClassVar = {"lambda": "mean", "mu": "mean"}
    domains = (_MEAN,)

    @cached_property
    def natural(self) -> Natural:
        return Natural(_partition, (Forms().log(Form.of(self.mean)),), carrier="1/k!")

    @property
    def sums(self) -> Mapping[Sum, Fraction]:
        return {Sum(poisson_errors): self.mean}

    def summed(self, n: int) -> Distribution:
        return Poisson(n * self.mean)

    def log_mass(self, ops: Arithmetic[N]) -> Function[N]:
        mean = ops.number(self.mean)
        log_mean = ops.log(mean)
        return lambda k: k * log_mean - mean - ops.log_gamma(k + 1)

    def cdf(self, ops: Arithmetic[R]) -> Callable[[int], R]:
        return lambda k: gamma_above(ops, Fraction(k + 1), ops.number(self.mean))

    def sf(self, ops: Arithmetic[R]) -> Callable[[int], R]:
        return lambda k: gamma_below(ops, Fraction(k + 1), ops.number(self.mean))

    def sample(self, rng: Random, size: int) -> Samples:
        if self.mean > _TABULATED_MEAN:
            return rng.poisson(float(self.mean), size)
        import numpy as np

        # Shuffling a multinomial draw is several times faster than NumPy's own sampler.
        masses = np.cumprod([1, *(float(self.mean) / np.arange(1, _TABULATED_COUNTS))])
        counts = rng.multinomial(size, masses / masses.sum())
        return rng.permutation(np.repeat(np.arange(_TABULATED_COUNTS), counts))


def _partition(ops: Arithmetic[N], eta: Sequence[N]) -> N:
    return ops.exp(eta[0])
