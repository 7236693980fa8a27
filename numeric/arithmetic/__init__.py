"""Number systems that share one protocol, so that each formula is written once."""

from numeric.arithmetic.balls import Balls, working_precision
from numeric.arithmetic.base import Arithmetic, Formula, Function, Number
from numeric.arithmetic.multiprecision import Multiprecision
from numeric.arithmetic.pointwise import Pointwise
from numeric.arithmetic.rationals import Rationals, to_fmpq, to_fraction
from numeric.arithmetic.series import Series

__all__ = [
    "Arithmetic",
    "Balls",
    "Formula",
    "Function",
    "Multiprecision",
    "Number",
    "Pointwise",
    "Rationals",
    "Series",
    "to_fmpq",
    "to_fraction",
    "working_precision",
]
