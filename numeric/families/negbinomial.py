"""The negative binomial and geometric laws: the failures before so many successes."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import ClassVar

from numeric.calculus.forms.cell import Forms
from numeric.calculus.forms.form import Form
from numeric.core import limits
from numeric.core.arithmetic import Arithmetic, Function, N, R, Rationals
from numeric.core.errors import InputError
from numeric.families.base import Distribution, Domain, Random, Samples, within
from numeric.families.countable import Countable
from numeric.families.natural import Natural
from numeric.families.shifted import shifted
from numeric.families.tails import beta_below, binomial_below, pointwise

_CHANCE = Domain("strictly between 0 and 1", lambda x: 0 < x < 1)


class _Failures(Countable):
    size: Fraction
    p: Fraction

    @property
    def natural(self) -> Natural:
        carrier = None if self.size == 1 else "choices"
        return Natural(_partition, (Forms().log(Form.of(1 - self.p)),), self.size, carrier)

    def sample(self, rng: Random, size: int) -> Samples:
        if self.size / self.p > limits.DOUBLE_OFFSET**1.5:
            raise InputError(f"the counts of {str(self)[:60]} are too large to sample")
        return rng.negative_binomial(float(self.size), float(self.p), size)


@dataclass(frozen=True)
class NegativeBinomial(_Failures):
    size: Fraction
    p: Fraction
    name = "negbinomial"
    domains = (within(limits.NEGBINOMIAL_SIZE), _CHANCE)
    aliases = "nbinom", "negbin", "negative_binomial", "negativebinomial"
    keywords: ClassVar = {"n": "size", "r": "size", "prob": "p"}
    scipy_names = "nbinom", "NegativeBinomial"

    def canonical(self) -> Distribution:
        return Geometric(self.p) if self.size == 1 else self

    def log_mass(self, ops: Arithmetic[N]) -> Function[N]:
        size, log_failure = ops.number(self.size), ops.log(ops.number(1 - self.p))
        offset = size * ops.log(ops.number(self.p)) - ops.log_gamma(size)
        return lambda k: offset + k * log_failure + ops.log_gamma(k + size) - ops.log_gamma(k + 1)

    def cdf(self, ops: Arithmetic[R]) -> Callable[[int], R]:
        sf, mean = self.sf(ops), self.size * (1 - self.p) / self.p

        def at(k: int) -> R:
            if self.size.denominator == 1:  # so many trials bring at most k failures
                return binomial_below(ops, k + int(self.size), 1 - self.p, k)
            if k > 2 * mean:
                return 1 - sf(k)
            return ops.beta_cdf(self.size, Fraction(k + 1), ops.number(self.p))

        return at

    def sf(self, ops: Arithmetic[R]) -> Callable[[int], R]:
        size, p = self.size, self.p

        def at(k: int) -> R:
            if size.denominator == 1:
                return binomial_below(ops, k + int(size), p, int(size) - 1)
            if k * p > size + 2 * (floats := pointwise(ops)).bits:
                return beta_below(floats, Fraction(k + 1), size, 1 - p)
            return ops.beta_cdf(Fraction(k + 1), size, ops.number(1 - p))

        return at


@dataclass(frozen=True)
class Geometric(_Failures):
    p: Fraction
    name = "geometric"
    domains = (_CHANCE,)
    ambiguous_aliases = ("geom",)
    keywords: ClassVar = {"prob": "p"}
    scipy_names = "geom", "Geometric"

    def __post_init__(self) -> None:
        super().__post_init__()
        object.__setattr__(self, "size", Fraction(1))

    @classmethod
    def from_scipy(cls, *shapes: Fraction) -> Distribution:
        """SciPy counts the trials, from 1."""
        return shifted(cls(*shapes), Fraction(1))

    def log_mass(self, ops: Arithmetic[N]) -> Function[N]:
        offset, log_failure = (ops.log(ops.number(x)) for x in (self.p, 1 - self.p))
        return lambda k: offset + k * log_failure

    def cdf(self, ops: Arithmetic[R]) -> Callable[[int], R]:
        sf, exact = self.sf(ops), isinstance(ops, Rationals)
        return lambda k: (
            1 - sf(k) if exact else -ops.expm1((k + 1) * ops.log1p(-ops.number(self.p)))
        )

    def sf(self, ops: Arithmetic[R]) -> Callable[[int], R]:
        return lambda k: ops.power(ops.number(1 - self.p), k + 1)


def _partition(ops: Arithmetic[N], eta: Sequence[N]) -> N:
    return -ops.log(-ops.expm1(eta[0]))
