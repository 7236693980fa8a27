"""The binomial law, and Bernoulli's."""

from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from math import comb

from numeric import limits
from numeric.families.base import (
    PROBABILITY,
    Domain,
    Finite,
    Random,
    Samples,
)

_TRIALS = Domain(
    f"a whole number from 1 to {limits.BINOMIAL_TRIALS:,}",
    lambda x: x.denominator == 1 and 1 <= x <= limits.BINOMIAL_TRIALS,
)


@dataclass(frozen=True)
class Binomial(Finite):
    trials: Fraction
    p: Fraction
    name = "binomial"
    domains = (_TRIALS, PROBABILITY)

    @cached_property
    def probabilities(self) -> tuple[Fraction, ...]:
        n, p = int(self.trials), self.p
        return tuple(comb(n, k) * p**k * (1 - p) ** (n - k) for k in range(n + 1))

    def sample(self, rng: Random, size: int) -> Samples:
        return rng.binomial(int(self.trials), float(self.p), size)


@dataclass(frozen=True)
class Bernoulli(Finite):
    p: Fraction
    name = "bernoulli"
    domains = (PROBABILITY,)

    @property
    def probabilities(self) -> tuple[Fraction, ...]:
        return 1 - self.p, self.p

    def sample(self, rng: Random, size: int) -> Samples:
        return (rng.random(size) < float(self.p)).astype(int)
