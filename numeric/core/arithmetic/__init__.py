"""Number systems that share one protocol, so that each formula is written once."""

from numeric.core.arithmetic.balls import Balls, ceiling, log2, working_precision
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
    "ceiling",
    "log2",
    "to_fmpq",
    "to_fraction",
    "working_precision",
]
