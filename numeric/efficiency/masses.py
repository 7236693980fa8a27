"""The masses of discrete laws, as whole numbers and as balls."""

import math
from collections.abc import Callable, Sequence
from fractions import Fraction

from numeric.core.arithmetic import Arithmetic, Number
from numeric.families.base import Distribution, Finite
from numeric.families.poisson import Poisson


def whole_masses(rows: Sequence[Sequence[Fraction]]) -> tuple[list[list[int]], int]:
    """The probabilities as numerators over one denominator, and that denominator."""
    unit = math.lcm(*{p.denominator for row in rows for p in row})
    return [[p.numerator * (unit // p.denominator) for p in row] for row in rows], unit


def atoms(law: Distribution) -> set[int] | None:
    """The symbols that a finite law can give; None for any other law."""
    return {x for x, p in enumerate(law.probabilities) if p} if isinstance(law, Finite) else None


def common_atoms(laws: Sequence[Distribution]) -> list[int] | None:
    """The symbols that every discrete law can give; None if no law is finite."""
    supports = [support for law in laws if (support := atoms(law)) is not None]
    return sorted(set.intersection(*supports)) if supports else None


def log_mass(ops: Arithmetic, law: Distribution) -> Callable[[int], Number]:
    """x -> log P(X = x), for a symbol that the law can give."""
    if isinstance(law, Poisson):
        at = law.log_mass(ops)
        return lambda x: at(ops.number(x))
    assert isinstance(law, Finite)
    masses = law.probabilities
    return lambda x: ops.log(ops.number(masses[x]))
