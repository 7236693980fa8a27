"""Any law, moved along the line and stretched: what SciPy's `loc` and `scale` do."""

from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction

from numeric.calculus.forms.cell import Bound, parse_constant
from numeric.core import limits
from numeric.core.arithmetic import Arithmetic, Function, N, R
from numeric.core.errors import InputError
from numeric.families.base import (
    POSITIVE,
    REAL,
    Continuous,
    Distribution,
    Domain,
    Finite,
    Random,
    Reader,
    Samples,
)
from numeric.families.categorical import Categorical
from numeric.families.countable import Countable

_OFFSET = Domain(
    f"a whole number from 0 to {limits.ALPHABET:,}, for counts",
    lambda x: x.denominator == 1 and 0 <= x <= limits.ALPHABET,
)


def shifted(law: Distribution, loc: Fraction, scale: Fraction = Fraction(1)) -> Distribution:
    """The law of loc + scale X."""
    Shifted.require("scale", scale, POSITIVE)
    if loc == 0 and scale == 1:
        return law
    if found := law.moved(loc, scale):
        return found
    if isinstance(law, Continuous):
        stretched = law.moved(Fraction(0), scale)
        if isinstance(stretched, Continuous):
            law, scale = stretched, Fraction(1)
        return Shifted(law, loc, scale)
    Shifted.require("loc", loc, _OFFSET)
    Shifted.require("scale", scale, Domain("1, for counts", lambda x: x == 1))
    if isinstance(law, Finite):
        return Categorical((Fraction(0),) * int(loc) + law.probabilities)
    assert isinstance(law, Countable)
    return ShiftedCounts(law, loc)


@dataclass(frozen=True)
class Shifted(Continuous):
    law: Continuous
    loc: Fraction
    scale: Fraction
    name = "shifted"
    domains = (REAL, REAL, POSITIVE)

    @classmethod
    def parse(cls, arguments: list[str], read: Reader) -> Distribution:
        if len(arguments) not in (2, 3):
            raise InputError(f"write {cls.signature()}, as in shifted(exponential(1),2,1)")
        return shifted(read(arguments[0]), *map(parse_constant, arguments[1:]))

    def moved(self, loc: Fraction, scale: Fraction) -> Distribution:
        return shifted(self.law, loc + scale * self.loc, scale * self.scale)

    def _place(self, x: Fraction) -> Fraction:
        return self.loc + self.scale * x

    def _of_standard(self, ops: Arithmetic[N], f: Function[N]) -> Function[N]:
        loc, scale = ops.number(self.loc), ops.number(self.scale)
        return lambda x: f((x - loc) / scale)

    @property
    def support(self) -> tuple[Bound, Bound]:
        low, high = (None if end is None else self._place(end) for end in self.law.support)
        return low, high

    @property
    def kinks(self) -> tuple[Fraction, ...]:
        return tuple(map(self._place, self.law.kinks))

    @property
    def rigorous(self) -> bool:
        return self.law.rigorous

    @property
    def bulks(self) -> tuple[tuple[Fraction, Fraction], ...]:
        inner = self.law.bulks or ((Fraction(0), Fraction(1)),)
        return tuple((self._place(centre), self.scale * width) for centre, width in inner)

    def log_density(self, ops: Arithmetic[N]) -> Function[N]:
        log_density = self._of_standard(ops, self.law.log_density(ops))
        offset = ops.log(ops.number(self.scale))
        return lambda x: log_density(x) - offset

    def cdf(self, ops: Arithmetic[N]) -> Function[N]:
        return self._of_standard(ops, self.law.cdf(ops))

    def sf(self, ops: Arithmetic[N]) -> Function[N]:
        return self._of_standard(ops, self.law.sf(ops))

    def sample(self, rng: Random, size: int) -> Samples:
        return float(self.loc) + float(self.scale) * self.law.sample(rng, size)


@dataclass(frozen=True)
class ShiftedCounts(Countable):
    law: Countable
    loc: Fraction
    name = "shifted"

    def moved(self, loc: Fraction, scale: Fraction) -> Distribution:
        return shifted(self.law, loc + self.loc, scale)

    @property
    def support(self) -> tuple[int, int | None]:
        first, last = self.law.support
        return first + int(self.loc), None if last is None else last + int(self.loc)

    def log_mass(self, ops: Arithmetic[N]) -> Function[N]:
        log_mass = self.law.log_mass(ops)
        return lambda k: log_mass(k - int(self.loc))

    def cdf(self, ops: Arithmetic[R]) -> Callable[[int], R]:
        cdf = self.law.cdf(ops)
        return lambda k: cdf(k - int(self.loc))

    def sf(self, ops: Arithmetic[R]) -> Callable[[int], R]:
        sf = self.law.sf(ops)
        return lambda k: sf(k - int(self.loc))

    def sample(self, rng: Random, size: int) -> Samples:
        return int(self.loc) + self.law.sample(rng, size)
