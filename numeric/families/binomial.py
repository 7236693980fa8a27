"""The binomial law, and Bernoulli's."""

from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from itertools import accumulate
from operator import mul

from numeric.core import limits
from numeric.core.errors import InputError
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

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.trials * (len(str(self.p.denominator)) - 1) > limits.BINOMIAL_DIGITS:
            raise InputError(
                f"binomial: trials times the digits of p is limited to {limits.BINOMIAL_DIGITS:,}"
            )

    @cached_property
    def probabilities(self) -> tuple[Fraction, ...]:
        n, p = int(self.trials), self.p
        if p == 1:
            return (Fraction(0),) * n + (p,)
        ratios = (Fraction(n - k, k + 1) * p / (1 - p) for k in range(n))
        return tuple(accumulate(ratios, mul, initial=(1 - p) ** n))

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
