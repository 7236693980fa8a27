"""The Poisson law."""

from dataclasses import dataclass
from fractions import Fraction

from numeric.core import limits
from numeric.core.arithmetic import Arithmetic, Function
from numeric.families.base import (
    Discrete,
    Domain,
    Random,
    Samples,
)

_TABULATED_MEAN, _TABULATED_COUNTS = 10, 70  # what is left out has probability below 1e-34
_MEAN = Domain(
    f"positive and at most {limits.POISSON_MEAN:,}", lambda x: 0 < x <= limits.POISSON_MEAN
)


@dataclass(frozen=True)
class Poisson(Discrete):
    mean: Fraction
    name = "poisson"
    domains = (_MEAN,)

    def log_mass(self, ops: Arithmetic) -> Function:
        """k -> log P(X = k), for k a number of the arithmetic."""
        mean = ops.number(self.mean)
        log_mean = ops.log(mean)
        return lambda k: k * log_mean - mean - ops.log_gamma(k + 1)

    def sample(self, rng: Random, size: int) -> Samples:
        if self.mean > _TABULATED_MEAN:
            return rng.poisson(float(self.mean), size)
        import numpy as np

        # Shuffling a multinomial draw is several times faster than NumPy's own sampler.
        masses = np.cumprod([1, *(float(self.mean) / np.arange(1, _TABULATED_COUNTS))])
        counts = rng.multinomial(size, masses / masses.sum())
        return rng.permutation(np.repeat(np.arange(_TABULATED_COUNTS), counts))
