"""The binomial law, and Bernoulli's."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from itertools import accumulate
from operator import mul
from typing import ClassVar

from numeric.calculus.forms.cell import Forms
from numeric.calculus.forms.form import Form
from numeric.core import limits
from numeric.core.arithmetic import Arithmetic, Function, Irrational, N, R
from numeric.families.base import (
    PROBABILITY,
    Discrete,
    Distribution,
    Domain,
    Finite,
    Random,
    Samples,
)
from numeric.families.countable import Countable
from numeric.families.natural import Natural
from numeric.families.sums import Sum, binomial_errors
from numeric.families.tails import binomial_below

_TRIALS = Domain(
    f"a whole number from 1 to {limits.BINOMIAL_TRIALS:,}",
    lambda x: x.denominator == 1 and 1 <= x <= limits.BINOMIAL_TRIALS,
)
_LISTED_TRIALS, _LISTED_DIGITS = 5_000, 50_000  # past these the fractions are too many or too long


class _Successes(Discrete):
    trials: Fraction
    p: Fraction

    def canonical(self) -> Distribution:
        listed = not isinstance(self.p, Irrational) and self.trials <= _LISTED_TRIALS
        if listed and self.trials * (len(str(self.p.denominator)) - 1) <= _LISTED_DIGITS:
            return self
        return UnlistedBinomial(self.trials, self.p)

    @property
    def natural(self) -> Natural | None:
        if self.p in (0, 1):
            return None
        log_odds = Forms().log(Form.of(self.p / (1 - self.p)))
        return Natural(
            _partition, (log_odds,), self.trials, None if self.trials == 1 else "choices"
        )

    @property
    def sums(self) -> Mapping[Sum, Fraction]:
        return {Sum(binomial_errors, self.trials): self.p}

    def summed(self, n: int) -> Distribution:
        return Binomial(n * self.trials, self.p)

    def sample(self, rng: Random, size: int) -> Samples:
        return rng.binomial(int(self.trials), float(self.p), size)


@dataclass(frozen=True)
class Binomial(_Successes, Finite):
    trials: Fraction
    p: Fraction
    name = "binomial"
    domains = (_TRIALS, PROBABILITY)
    aliases = ("binom",)
    keywords: ClassVar = {"n": "trials", "size": "trials", "prob": "p"}
    scipy_names = "binom", "Binomial"

    @cached_property
    def probabilities(self) -> tuple[Fraction, ...]:
        n, p = int(self.trials), self.p
        if p == 1:
            return (Fraction(0),) * n + (p,)
        ratios = (Fraction(n - k, k + 1) * p / (1 - p) for k in range(n))
        return tuple(accumulate(ratios, mul, initial=(1 - p) ** n))


@dataclass(frozen=True)
class UnlistedBinomial(_Successes, Countable):
    """With too many trials to list its probabilities, or with an irrational p."""

    trials: Fraction
    p: Fraction
    name = "binomial"

    @property
    def support(self) -> tuple[int, int]:
        return int(self.trials) * (self.p == 1), int(self.trials) * (self.p != 0)

    def log_mass(self, ops: Arithmetic[N]) -> Function[N]:
        if self.p in (0, 1):
            return lambda k: 0 * k
        n, success, failure = map(ops.number, (self.trials, self.p, 1 - self.p))
        offset = ops.log_gamma(n + 1) + n * ops.log(failure)
        odds = ops.log(success) - ops.log(failure)
        return lambda k: offset + k * odds - ops.log_gamma(k + 1) - ops.log_gamma(n - k + 1)

    def cdf(self, ops: Arithmetic[R]) -> Callable[[int], R]:
        return lambda k: binomial_below(ops, int(self.trials), self.p, k)

    def sf(self, ops: Arithmetic[R]) -> Callable[[int], R]:
        return lambda k: binomial_below(ops, n := int(self.trials), 1 - self.p, n - k - 1)


@dataclass(frozen=True)
class Bernoulli(_Successes, Finite):
    p: Fraction
    name = "bernoulli"
    domains = (PROBABILITY,)
    aliases = ("bern",)
    keywords: ClassVar = {"prob": "p"}
    scipy_names = "bernoulli", "Bernoulli"

    def __post_init__(self) -> None:
        super().__post_init__()
        object.__setattr__(self, "trials", Fraction(1))

    @property
    def probabilities(self) -> tuple[Fraction, ...]:
        return 1 - self.p, self.p

    def sample(self, rng: Random, size: int) -> Samples:
        return (rng.random(size) < float(self.p)).astype(int)


def _partition(ops: Arithmetic[N], eta: Sequence[N]) -> N:
    return ops.log1p(ops.exp(eta[0]))
