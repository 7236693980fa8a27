"""What every law provides, and what it may declare. Engines ask, and then fall back or refuse.

Parameters are exact, and functions are formulas of an arithmetic `ops`.
"""

import math
from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable, Mapping
from dataclasses import MISSING, dataclass, fields
from fractions import Fraction
from functools import cached_property
from itertools import accumulate
from typing import TYPE_CHECKING, Any, ClassVar, TypeAlias

from numeric.calculus.counts import number_text
from numeric.calculus.forms.cell import Bound, parse_constant
from numeric.calculus.forms.constant import Constant
from numeric.core import limits
from numeric.core.arithmetic import Arithmetic, Balls, Function, N, R
from numeric.core.errors import InputError, quoted
from numeric.families.natural import Natural
from numeric.families.sums import Sum

if TYPE_CHECKING:
    from flint import arb
    from numpy.random import Generator
    from numpy.typing import NDArray

    from numeric.core.arithmetic.doubles import Doubles

Samples: TypeAlias = "NDArray[Any]"
Random: TypeAlias = "Generator"
Reader: TypeAlias = Callable[[str], "Distribution"]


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
    domains: ClassVar[tuple[Domain, ...]] = ()  # one for each field
    aliases: ClassVar[tuple[str, ...]] = ()
    ambiguous_aliases: ClassVar[tuple[str, ...]] = ()  # only suggested: people differ on them
    labels: ClassVar[Mapping[str, str]] = {}  # a field -> what its users call it
    keywords: ClassVar[Mapping[str, str]] = {}  # any other name -> its field
    scipy_names: ClassVar[tuple[str, ...]] = ()  # as a frozen law, and as one of the newer kind
    costly_tails: ClassVar[bool] = False  # which can take minutes at some thousands of bits

    def __post_init__(self) -> None:
        for field, domain in zip(fields(self), self.domains, strict=False):
            value = getattr(self, field.name)
            if isinstance(value, int):
                object.__setattr__(self, field.name, value := Fraction(value))
            if isinstance(value, Fraction):
                self.require(field.name, value, domain)

    @classmethod
    def require(cls, parameter: str, value: Fraction, domain: Domain) -> None:
        if _height(value) * math.log10(2) > limits.PARAMETER_DIGITS + 1:
            raise InputError(
                f"{cls.name}: {parameter} is limited to {limits.PARAMETER_DIGITS:,} digits"
            )
        if not domain.contains(value):
            shown = quoted(number_text(value)).strip("'")
            raise InputError(f"{cls.name}: {parameter} must be {domain.wording}, not {shown}")

    @classmethod
    def parameter_names(cls) -> list[str]:
        """In the order of the notation: those with a default come last."""
        return [f.name for f in sorted(fields(cls), key=lambda f: f.default is not MISSING)]

    @classmethod
    def signature(cls) -> str:
        return f"{cls.name}({','.join(cls.labels.get(x, x) for x in cls.parameter_names())})"

    @classmethod
    def parse(cls, arguments: list[str], read: Reader) -> "Distribution":
        """From arguments given by position or as `key=value`. `read` reads a law among them."""
        names = cls.parameter_names()
        known = {**cls.keywords, **{label: name for name, label in cls.labels.items()}}
        found = {}
        for position, argument in zip(names, arguments, strict=False):
            key, _, value = argument.rpartition("=")
            key = key.strip().lower() or position
            found[known.get(key, key)] = value.strip()
        needed = {field.name for field in fields(cls) if field.default is MISSING}
        fits = needed <= found.keys() <= set(names) and len(found) == len(arguments)
        if not (fits and all(found.values())):
            given = quoted(f"{cls.name}({','.join(arguments)})")
            raise InputError(f"{given} does not fit {cls.signature()}")
        return cls(**{key: parse_constant(value) for key, value in found.items()})

    @classmethod
    def from_scipy(cls, *shapes: Fraction) -> "Distribution":
        """SciPy's law of that name with these shapes, at its default `loc` and `scale`."""
        return cls(*shapes)

    @property
    def parameters(self) -> tuple[object, ...]:
        return tuple(getattr(self, name) for name in self.parameter_names())

    @property
    def fractions(self) -> list[Fraction]:
        """The numbers that it is written with."""
        laws = (x for x in self.parameters if isinstance(x, Distribution))
        own = (x for x in self.parameters if isinstance(x, Fraction))
        return [*own, *(x for law in laws for x in law.fractions)]

    @property
    def detail(self) -> int:
        """The bits of its longest number, which say how fine its features can be."""
        return max(map(_height, self.fractions), default=0)

    def __str__(self) -> str:
        texts = (number_text(p) if isinstance(p, Fraction) else str(p) for p in self.parameters)
        return f"{self.name}({','.join(texts)})"

    @property
    @abstractmethod
    def support(self) -> tuple[Bound | int, Bound | int]:
        """No observation lies outside these two. None is infinite."""

    @property
    def kinks(self) -> tuple[Fraction, ...]:
        """The inner points at which a density is not smooth."""
        return ()

    @property
    def rigorous(self) -> bool:
        """Whether balls from its tails are sure to contain the true values."""
        return True

    @abstractmethod
    def sample(self, rng: Random, size: int) -> Samples: ...

    @abstractmethod
    def log_likelihood(self) -> Callable[[Samples], Samples]:
        """The log-density or log-mass of an array of doubles: minus infinity off the support."""

    # What follows is optional. It gives closed forms, where general methods would be slower.

    def canonical(self) -> "Distribution":
        """The same law in its simplest family, so that equal laws compare equal."""
        return self

    def moved(self, loc: Fraction, scale: Fraction) -> "Distribution | None":
        """The law of loc + scale X, if it is in the same family."""
        return None

    @property
    def image(self) -> "tuple[Hashable, Distribution] | None":
        """A name for some one-to-one map, and the simpler law into which it turns this one."""
        return None

    def summed(self, n: int) -> "Distribution | None":
        """The law of the sum of n observations, if it is in the same family."""
        return None

    @property
    def natural(self) -> Natural | None:
        """Its place in an exponential family."""
        return None

    @property
    def sums(self) -> Mapping[Sum, Fraction]:
        """Its parameter in each family that has only one, and so a sufficient sum."""
        return {}

    def is_swapped_with(self, other: "Distribution") -> bool:
        """Whether some map of the observations is known to exchange the two laws."""
        return False

    def log_affinity(self, ops: Balls, other: "Distribution") -> "arb | None":
        """The logarithm of the integral of sqrt(p q)."""
        return None


class Continuous(Distribution):
    """A density on an interval. Its formulas hold for x in the support only."""

    flat: ClassVar[bool] = False  # whether the density is constant

    @property
    def support(self) -> tuple[Bound, Bound]:
        return None, None

    @property
    def bulks(self) -> tuple[tuple[Fraction, Fraction], ...]:
        """Roughly where the mass lies, as centres with their widths. It guides searches only."""
        return ()

    @property
    def beta_shapes(self) -> tuple[Fraction, Fraction] | None:
        """a and b, if `cdf` is the incomplete beta function I_x(a, b)."""
        return None

    @abstractmethod
    def log_density(self, ops: Arithmetic[N]) -> Function[N]: ...

    def density(self, ops: Arithmetic[N]) -> Function[N]:
        log_density = self.log_density(ops)
        return lambda x: ops.exp(log_density(x))

    @abstractmethod
    def cdf(self, ops: Arithmetic[N]) -> Function[N]:
        """P(X <= x), with full relative accuracy when it is small."""

    @abstractmethod
    def sf(self, ops: Arithmetic[N]) -> Function[N]:
        """P(X > x), with full relative accuracy when it is small."""

    def log_likelihood(self) -> Callable[[Samples], Samples]:
        import numpy as np

        log_density = self.log_density(in_doubles(self))
        if any(abs(centre) > limits.DOUBLE_OFFSET * width for centre, width in self.bulks):
            raise _unresolved(self)
        if self.support == (None, None):
            return log_density
        low, high = interval_in_doubles(self.support)
        inner = np.nextafter(low, high), np.nextafter(high, low)  # it may be infinite at an end
        return lambda x: np.where(
            (low <= x) & (x <= high), log_density(np.clip(x, *inner)), -np.inf
        )


class Discrete(Distribution):
    """A law on 0, 1, 2, ... A new one extends `Finite` or `Countable`."""

    @property
    @abstractmethod
    def support(self) -> tuple[int, int | None]: ...

    @property
    def irregular(self) -> int:
        """From this count on, it gives all of its support, and its masses follow formulas."""
        return 0

    @property
    def components(self) -> "tuple[tuple[Fraction, Discrete], ...]":
        """The laws of which it is a mixture, with their weights."""
        return ((Fraction(1), self),)

    def gives(self, k: int) -> bool:
        first, last = self.support
        return first <= k and (last is None or k <= last)

    @abstractmethod
    def mass(self, ops: Arithmetic[N]) -> Callable[[int], N]:
        """k -> P(X = k), for a count that it gives."""

    def log_mass_at(self, ops: Arithmetic[N]) -> Callable[[int], N]:
        mass = self.mass(ops)
        return lambda k: ops.log(mass(k))

    @abstractmethod
    def cdf(self, ops: Arithmetic[R]) -> Callable[[int], R]:
        """k -> P(X <= k), for first <= k < last, with full relative accuracy."""

    @abstractmethod
    def sf(self, ops: Arithmetic[R]) -> Callable[[int], R]:
        """k -> P(X > k), likewise."""

    def tail(self, ops: Arithmetic[R], upper: bool) -> Callable[[int], R]:
        """`sf` or `cdf`, at any whole number."""
        (first, last), inside = self.support, self.sf(ops) if upper else self.cdf(ops)

        def at(k: int) -> R:
            if k < first or (last is not None and k >= last):
                return ops.number(int((k < first) == upper))
            return inside(k)

        return at


class Finite(Discrete):
    """A law on 0, 1, ..., k - 1, with rational probabilities."""

    @property
    @abstractmethod
    def probabilities(self) -> tuple[Fraction, ...]: ...

    @cached_property
    def _below(self) -> list[Fraction]:
        return list(accumulate(self.probabilities))

    @property
    def support(self) -> tuple[int, int]:
        return 0, self.irregular - 1

    @property
    def irregular(self) -> int:
        return len(self.probabilities)

    def gives(self, k: int) -> bool:
        return super().gives(k) and self.probabilities[k] > 0

    def mass(self, ops: Arithmetic[N]) -> Callable[[int], N]:
        return lambda k: ops.number(self.probabilities[k])

    def cdf(self, ops: Arithmetic[R]) -> Callable[[int], R]:
        return lambda k: ops.number(self._below[k])

    def sf(self, ops: Arithmetic[R]) -> Callable[[int], R]:
        return lambda k: ops.number(1 - self._below[k])

    def log_likelihood(self) -> Callable[[Samples], Samples]:
        import numpy as np

        logs = [
            math.log(p.numerator) - math.log(p.denominator) if p else -np.inf
            for p in self.probabilities
        ]
        table = np.array([*logs, -np.inf])
        return lambda x: table[np.clip(x, -1, len(logs)).astype(np.intp)]


def _height(x: Fraction) -> int:
    """The bits that it takes to write a number."""
    if isinstance(x, Constant):
        above, below = (abs(part).bit_length() for part in x.rounded.as_integer_ratio())
        return max(3 * len(str(x)), abs(above - below))
    return max(abs(x.numerator), x.denominator).bit_length()


def in_doubles(law: Distribution) -> "Doubles":
    """The arithmetic of doubles, if they can hold the law's parameters."""
    from numeric.core.arithmetic.doubles import Doubles

    most = limits.DOUBLE_RANGE
    if not all(1 <= abs(x) * most <= most**2 for x in law.fractions if x):
        raise _unresolved(law)
    return Doubles()


def interval_in_doubles(interval: tuple[Bound | int, Bound | int]) -> tuple[float, float]:
    low, high = interval
    return -math.inf if low is None else float(low), math.inf if high is None else float(high)


def _unresolved(law: Distribution) -> InputError:
    return InputError(f"doubles cannot resolve {str(law)[:60]}; shift or rescale the model")
