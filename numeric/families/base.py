"""What every distribution provides. Parameters are exact; functions are formulas of `ops`."""

import math
from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass, fields
from fractions import Fraction
from typing import TYPE_CHECKING, Any, ClassVar, TypeAlias

from numeric.calculus.counts import number_text
from numeric.core import limits
from numeric.core.arithmetic import Arithmetic, Function, Number
from numeric.core.errors import InputError, quoted

if TYPE_CHECKING:
    from numpy.random import Generator
    from numpy.typing import NDArray

Samples: TypeAlias = "NDArray[Any]"
Random: TypeAlias = "Generator"
Bound: TypeAlias = Fraction | None  # None is infinite
Ends: TypeAlias = Callable[[Number], tuple[Number, ...]]


@dataclass(frozen=True)
class Domain:
    """The values that a parameter may take."""

    wording: str
    contains: Callable[[Fraction], bool]


REAL = Domain("a number", lambda _: True)
POSITIVE = Domain("positive", lambda x: x > 0)
PROBABILITY = Domain("between 0 and 1", lambda x: 0 <= x <= 1)


def within(limit: int) -> Domain:
    """The domain of a shape, whose cost grows with it or with its reciprocal."""
    return Domain(f"positive, from 1/{limit} to {limit}", lambda x: 1 <= x * limit <= limit**2)


@dataclass(frozen=True)
class Distribution(ABC):
    """A member of a family. SymPy symbols may stand for parameters; they are not checked."""

    name: ClassVar[str]
    domains: ClassVar[tuple[Domain, ...]]  # one for each field
    costly_tails: ClassVar[bool] = False  # which can take minutes at some thousands of bits

    def __post_init__(self) -> None:
        for field, domain in zip(fields(self), self.domains, strict=False):
            value = getattr(self, field.name)
            if isinstance(value, Fraction | int):
                object.__setattr__(self, field.name, Fraction(value))
                self.require(field.name, Fraction(value), domain)

    def require(self, parameter: str, value: Fraction, domain: Domain) -> None:
        height = max(abs(value.numerator), value.denominator)
        if math.log10(height) > limits.PARAMETER_DIGITS:
            raise InputError(
                f"{self.name}: {parameter} is limited to {limits.PARAMETER_DIGITS:,} digits"
            )
        if not domain.contains(value):
            shown = quoted(number_text(value)).strip("'")
            raise InputError(f"{self.name}: {parameter} must be {domain.wording}, not {shown}")

    @property
    def parameters(self) -> tuple[Any, ...]:
        return tuple(getattr(self, field.name) for field in fields(self))

    def __str__(self) -> str:
        texts = (number_text(p) if isinstance(p, Fraction) else str(p) for p in self.parameters)
        return f"{self.name}({','.join(texts)})"

    def canonical(self) -> "Distribution":
        """The same law in its simplest family, so that equal laws compare equal."""
        return self

    @abstractmethod
    def sample(self, rng: Random, size: int) -> Samples: ...


class Continuous(Distribution):
    """A density on an interval. Its formulas hold for x in the support only."""

    @property
    def support(self) -> tuple[Bound, Bound]:
        return None, None

    @property
    def kinks(self) -> tuple[Fraction, ...]:
        """The inner points at which the density is not smooth."""
        return ()

    @property
    def rigorous(self) -> bool:
        """Whether balls from `cdf` and `sf` are sure to contain the true values."""
        return True

    @abstractmethod
    def log_density(self, ops: Arithmetic) -> Function: ...

    def density(self, ops: Arithmetic) -> Function:
        log_density = self.log_density(ops)
        return lambda x: ops.exp(log_density(x))

    @abstractmethod
    def cdf(self, ops: Arithmetic) -> Function:
        """P(X <= x), with full relative accuracy when it is small."""

    @abstractmethod
    def sf(self, ops: Arithmetic) -> Function:
        """P(X > x), with full relative accuracy when it is small."""


class Discrete(Distribution):
    """A law on 0, 1, 2, ..."""


class Finite(Discrete):
    """A law on 0, 1, ..., k - 1, with rational probabilities."""

    @property
    @abstractmethod
    def probabilities(self) -> tuple[Fraction, ...]: ...


@dataclass(frozen=True)
class Shift(Continuous):
    """loc + width U, where U has the even density exp(-energy(u)) / normaliser."""

    loc: Fraction

    @property
    @abstractmethod
    def width(self) -> Fraction: ...

    @abstractmethod
    def energy(self, ops: Arithmetic) -> Function: ...

    @abstractmethod
    def normaliser(self, ops: Arithmetic) -> Number: ...

    @abstractmethod
    def tail(self, ops: Arithmetic) -> Function:
        """P(U > u) for u >= 0."""

    @abstractmethod
    def threshold(self, ops: Arithmetic, b: Fraction) -> Ends:
        """level -> the ends of {u: energy(u + b) - energy(u - b) > level}, an interval.

        There U + b is e^level times as likely as U - b. One end means a half-line to the right.
        The level is from 0 up to `peak`.
        """

    def peak(self, ops: Arithmetic, b: Fraction) -> Number | None:
        """The supremum of energy(u + b) - energy(u - b), or None if it is infinite."""
        return None

    def near_peak(self, ops: Arithmetic, b: Fraction, limit: Number) -> tuple[int, Ends] | None:
        """A degree d, and t -> the masses of U + b and U - b between the ends of `threshold`.

        The level is log((1 - y) / y) at y = limit + t^d, and is the peak at t = 0. The form must
        be analytic there. It is optional, and makes long jumps faster.
        """
        return None

    @abstractmethod
    def sample_standard(self, rng: Random, size: int) -> Samples: ...

    def standard_sf(self, ops: Arithmetic) -> Function:
        """P(U > u) for any u."""
        tail = self.tail(ops)

        def left(u: Number) -> Number:
            return 1 - tail(-u)

        return lambda u: ops.branch(u, left, tail)

    def log_density(self, ops: Arithmetic) -> Function:
        loc, width, energy = ops.number(self.loc), ops.number(self.width), self.energy(ops)
        offset = -ops.log(self.normaliser(ops) * width)
        return lambda x: offset - energy((x - loc) / width)

    def cdf(self, ops: Arithmetic) -> Function:
        loc, width, sf = ops.number(self.loc), ops.number(self.width), self.standard_sf(ops)
        return lambda x: sf((loc - x) / width)

    def sf(self, ops: Arithmetic) -> Function:
        loc, width, sf = ops.number(self.loc), ops.number(self.width), self.standard_sf(ops)
        return lambda x: sf((x - loc) / width)

    def sample(self, rng: Random, size: int) -> Samples:
        return float(self.loc) + float(self.width) * self.sample_standard(rng, size)


@dataclass(frozen=True)
class LocationScale(Shift):
    scale: Fraction
    domains: ClassVar[tuple[Domain, ...]] = (REAL, POSITIVE)

    @property
    def width(self) -> Fraction:
        return self.scale
