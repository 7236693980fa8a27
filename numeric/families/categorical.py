"""Any law on 0, 1, ..., k - 1."""

from dataclasses import dataclass
from fractions import Fraction

from numeric.calculus.counts import number_text
from numeric.calculus.expression import parse_number
from numeric.core import limits
from numeric.core.errors import InputError
from numeric.families.base import PROBABILITY, Distribution, Finite, Random, Reader, Samples


@dataclass(frozen=True)
class Categorical(Finite):
    masses: tuple[Fraction, ...]
    name = "categorical"

    @classmethod
    def parse(cls, arguments: list[str], read: Reader) -> Distribution:
        if len(arguments) > limits.ALPHABET:
            raise InputError(f"{cls.name} is limited to {limits.ALPHABET:,} symbols")
        listed = ",".join(arguments).strip().removeprefix("[").removesuffix("]")
        return cls(tuple(map(parse_number, listed.split(","))))

    def __post_init__(self) -> None:
        object.__setattr__(self, "masses", tuple(map(Fraction, self.masses)))
        for mass in self.masses:
            self.require("each probability", mass, PROBABILITY)
        require_unit_sum("categorical: the probabilities", self.masses)

    @property
    def parameters(self) -> tuple[Fraction, ...]:
        return self.masses

    @property
    def probabilities(self) -> tuple[Fraction, ...]:
        return self.masses

    def sample(self, rng: Random, size: int) -> Samples:
        return rng.choice(len(self.masses), size, p=[float(mass) for mass in self.masses])


def require_unit_sum(what: str, masses: tuple[Fraction, ...]) -> None:
    if (total := sum(masses, Fraction(0))) != 1:
        rounded = "; numbers are exact, so write 1/3 for a third" * (abs(total - 1) * 50 < 1)
        raise InputError(f"{what} sum to {number_text(total)[:40]}, not 1{rounded}")
