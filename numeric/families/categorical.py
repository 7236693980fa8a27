"""Any law on 0, 1, ..., k - 1."""

from dataclasses import dataclass
from fractions import Fraction

from numeric.calculus.counts import number_text
from numeric.calculus.expression import parse_number
from numeric.core import limits
from numeric.core.arithmetic import Irrational
from numeric.core.errors import InputError
from numeric.families.base import PROBABILITY, Distribution, Finite, Random, Reader, Samples


@dataclass(frozen=True)
class Categorical(Finite):
    masses: tuple[Fraction, ...]
    name = "categorical"

    @classmethod
    def parse(cls, arguments: list[str], read: Reader) -> Distribution:
        return cls(_listed(cls.name, arguments))

    def __post_init__(self) -> None:
        masses = tuple(x if isinstance(x, Fraction) else Fraction(x) for x in self.masses)
        for mass in masses:
            if isinstance(mass, Irrational):
                raise InputError(f"categorical: the probability {mass} is not a fraction")
            self.require("each probability", mass, PROBABILITY)
        object.__setattr__(self, "masses", with_unit_sum("categorical: the probabilities", masses))

    @property
    def parameters(self) -> tuple[Fraction, ...]:
        return self.masses

    @property
    def probabilities(self) -> tuple[Fraction, ...]:
        return self.masses

    def sample(self, rng: Random, size: int) -> Samples:
        return rng.choice(len(self.masses), size, p=[float(mass) for mass in self.masses])


class Histogram(Categorical):
    """The notation for a categorical law from counts."""

    name = "counts"

    @classmethod
    def parse(cls, arguments: list[str], read: Reader) -> Distribution:
        counts = _listed(cls.name, arguments)
        if min(counts) < 0 or not (total := sum(counts)):
            raise InputError("counts: none may be negative, and one must be positive")
        return Categorical(tuple(count / total for count in counts))


def _listed(name: str, arguments: list[str]) -> tuple[Fraction, ...]:
    """Numbers between commas, or between spaces in brackets, as NumPy prints them."""
    text = ",".join(arguments).strip()
    listed = text.removeprefix("[").removesuffix("]")
    parts = listed.split(",") if arguments[1:] or listed == text else listed.split() or [""]
    if len(parts) > limits.ALPHABET:
        raise InputError(f"{name} is limited to {limits.ALPHABET:,} symbols")
    return tuple(map(parse_number, parts))


def with_unit_sum(what: str, masses: tuple[Fraction, ...]) -> tuple[Fraction, ...]:
    """The masses, which must sum to 1. Doubles that miss it only by rounding are rescaled."""
    if (total := sum(masses, Fraction(0))) == 1:
        return masses
    near = abs(total - 1) * 2**52 <= len(masses)
    if near and all(x == Fraction(repr(float(x))) for x in masses):
        return tuple(mass / total for mass in masses)
    rounded = "; numbers are exact, so write 1/3 for a third" * (abs(total - 1) * 50 < 1)
    raise InputError(f"{what} sum to {number_text(total)[:40]}, not 1{rounded}")
