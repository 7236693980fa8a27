"""Number systems that share one protocol, so that each formula is written once."""

from numeric.core.arithmetic.balls import (
    Balls,
    ball_sign,
    ceiling,
    known_sign,
    log2,
    midpoint,
    working_precision,
)
from numeric.core.arithmetic.base import Arithmetic, Formula, Irrational
from numeric.core.arithmetic.multiprecision import Multiprecision
from numeric.core.arithmetic.number_types import Field, Function, N, R, Real
from numeric.core.arithmetic.pointwise import Pointwise
from numeric.core.arithmetic.rationals import Rationals, to_fmpq, to_fraction
from numeric.core.arithmetic.series import Series

__all__ = [
    "Arithmetic",
    "Balls",
    "Field",
    "Formula",
    "Function",
    "Irrational",
    "Multiprecision",
    "N",
    "Pointwise",
    "R",
    "Rationals",
    "Real",
    "Series",
    "ball_sign",
    "ceiling",
    "known_sign",
    "log2",
    "midpoint",
    "to_fmpq",
    "to_fraction",
    "working_precision",
]
