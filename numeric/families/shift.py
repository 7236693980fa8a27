"""Symmetric laws with a location and a width. Two shifts of one have a scalar map."""

from abc import abstractmethod
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import ClassVar, Self, TypeAlias

from numeric.core.arithmetic import Arithmetic, Function, N
from numeric.families.base import POSITIVE, REAL, Continuous, Distribution, Domain, Random, Samples

RegionEnds: TypeAlias = Callable[[N], tuple[N, ...]]


@dataclass(frozen=True)
class Shift(Continuous):
    """loc + width U, where U has the even density exp(-energy(u)) / normaliser."""

    loc: Fraction
    elementary_tail: ClassVar[bool] = False  # so quick that a table of it would not pay
    symbolic_shapes: ClassVar[tuple[str, ...]] = ()  # the fields for which a symbol may stand

    @property
    @abstractmethod
    def width(self) -> Fraction: ...

    @property
    @abstractmethod
    def standard(self) -> Self:
        """The law of U."""

    @property
    def energy_power(self) -> Fraction | None:
        """s, if the energy is |u|^s."""
        return None

    @abstractmethod
    def energy(self, ops: Arithmetic[N]) -> Function[N]: ...

    @abstractmethod
    def normaliser(self, ops: Arithmetic[N]) -> N: ...

    @abstractmethod
    def tail(self, ops: Arithmetic[N]) -> Function[N]:
        """P(U > u) for u >= 0."""

    @abstractmethod
    def threshold(self, ops: Arithmetic[N], b: Fraction) -> RegionEnds[N]:
        """level -> the ends of {u: energy(u + b) - energy(u - b) > level}, an interval.

        There U + b is e^level times as likely as U - b. One end means a half-line to the right.
        The level is from 0 up to `peak`.
        """

    def peak(self, ops: Arithmetic[N], b: Fraction) -> N | None:
        """The supremum of energy(u + b) - energy(u - b), or None if it is infinite."""
        return None

    def near_peak(
        self, ops: Arithmetic[N], b: Fraction, limit: N
    ) -> tuple[int, RegionEnds[N]] | None:
        """A degree d, and t -> the masses of U + b and U - b between the ends of `threshold`.

        The level is log((1 - y) / y) at y = limit + t^d, and is the peak at t = 0. The form must
        be analytic there. It is optional, and makes long jumps faster.
        """
        return None

    @abstractmethod
    def sample_standard(self, rng: Random, size: int) -> Samples: ...

    def separation(self, other: Distribution) -> Fraction | None:
        """b, if the two laws are U - b and U + b, moved and stretched alike."""
        if isinstance(other, type(self)) and replace(other, loc=self.loc) == self:
            return abs(other.loc - self.loc) / (2 * self.width)
        return None

    def is_swapped_with(self, other: Distribution) -> bool:
        return self.separation(other) is not None

    @property
    def bulks(self) -> tuple[tuple[Fraction, Fraction], ...]:
        return ((self.loc, self.width),)

    def standard_sf(self, ops: Arithmetic[N]) -> Function[N]:
        """P(U > u) for any u."""
        tail = self.tail(ops)

        def left(u: N) -> N:
            return 1 - tail(-u)

        return lambda u: ops.branch(u, left, tail)

    def log_density(self, ops: Arithmetic[N]) -> Function[N]:
        loc, width, energy = ops.number(self.loc), ops.number(self.width), self.energy(ops)
        offset = -ops.log(self.normaliser(ops) * width)
        return lambda x: offset - energy((x - loc) / width)

    def cdf(self, ops: Arithmetic[N]) -> Function[N]:
        loc, width, sf = ops.number(self.loc), ops.number(self.width), self.standard_sf(ops)
        return lambda x: sf((loc - x) / width)

    def sf(self, ops: Arithmetic[N]) -> Function[N]:
        loc, width, sf = ops.number(self.loc), ops.number(self.width), self.standard_sf(ops)
        return lambda x: sf((x - loc) / width)

    def sample(self, rng: Random, size: int) -> Samples:
        return float(self.loc) + float(self.width) * self.sample_standard(rng, size)


@dataclass(frozen=True)
class LocationScale(Shift):
    scale: Fraction
    domains: ClassVar[tuple[Domain, ...]] = (REAL, POSITIVE)
    keywords: ClassVar[Mapping[str, str]] = {
        **dict.fromkeys(("mean", "mu", "location"), "loc"),
        "sigma": "scale",
    }

    @property
    def width(self) -> Fraction:
        return self.scale

    @property
    def standard(self) -> Self:
        return replace(self, loc=Fraction(0), scale=Fraction(1))

    @classmethod
    def from_scipy(cls, *shapes: Fraction) -> Distribution:
        return cls(Fraction(0), Fraction(1), *shapes)

    def moved(self, loc: Fraction, scale: Fraction) -> Self:
        return replace(self, loc=loc + scale * self.loc, scale=scale * self.scale)
