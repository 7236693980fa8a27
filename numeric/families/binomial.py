"""The binomial law, and Bernoulli's."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from itertools import accumulate
from operator import mul
from typing import ClassVar

from numeric.calculus.forms.cell import Cell
from numeric.calculus.forms.form import Form
from numeric.core import limits
from numeric.core.arithmetic import Arithmetic, N
from numeric.core.errors import InputError
from numeric.families.base import PROBABILITY, Distribution, Domain, Finite, Random, Samples
from numeric.families.natural import Natural
from numeric.families.sums import Sum, binomial_errors

_TRIALS = Domain(
    f"a whole number from 1 to {limits.BINOMIAL_TRIALS:,}",
    lambda x: x.denominator == 1 and 1 <= x <= limits.BINOMIAL_TRIALS,
)


@dataclass(frozen=True)
class Binomial(Finite):
    trials: Fraction
    p: Fraction
    name = "binomial"
    aliases = ("binom",)
    keywords: ClassVar = {"n": "trials", "size": "trials", "prob": "p"}
    scipy_name = "binom"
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

    @property
    def natural(self) -> Natural | None:
        if self.p in (0, 1):
            return None
        log_odds = Cell().log(Form.of(self.p / (1 - self.p)))
        return Natural(_partition, (log_odds,), self.trials, "choices")

    @property
    def sums(self) -> Mapping[Sum, Fraction]:
        return {Sum(binomial_errors, self.trials): self.p}

    def summed(self, n: int) -> Distribution:
        return Binomial(n * self.trials, self.p)

    def sample(self, rng: Random, size: int) -> Samples:
        return rng.binomial(int(self.trials), float(self.p), size)


@dataclass(frozen=True)
class Bernoulli(Finite):
    p: Fraction
    name = scipy_name = "bernoulli"
    aliases = ("bern",)
    keywords: ClassVar = {"prob": "p"}
    domains = (PROBABILITY,)

    @property
    def probabilities(self) -> tuple[Fraction, ...]:
        return 1 - self.p, self.p

    @property
    def sums(self) -> Mapping[Sum, Fraction]:
        return {Sum(binomial_errors): self.p}

    def summed(self, n: int) -> Distribution:
        return Binomial(Fraction(n), self.p)

    def sample(self, rng: Random, size: int) -> Samples:
        return (rng.random(size) < float(self.p)).astype(int)


def _partition(ops: Arithmetic[N], eta: Sequence[N]) -> N:
    return ops.log1p(ops.exp(eta[0]))
