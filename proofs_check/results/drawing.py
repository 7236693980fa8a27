"""What is computed only to be drawn."""

import math
from collections.abc import Sequence
from fractions import Fraction

from numeric.core.value import Value

DRAWN_DIGITS = 8
_RUNGS = 12


def way_to(ns: Sequence[int]) -> set[int]:
    """One or two n are no picture. These are they, with a dozen more on the way."""
    last = max(ns, default=100)
    powers = (Fraction(math.log10(last)) * k / _RUNGS for k in range(_RUNGS))
    return {last, *ns, *(round(10 ** int(x) * Fraction(10 ** float(x % 1))) for x in powers)}


def double(x: Value | float | None) -> float:
    """The nearest double, which is 0 for a value too small for one."""
    try:
        return math.nan if x is None else float(x)
    except OverflowError:
        return 0.0 if isinstance(x, Value) and x.log10() < 0 else math.nan
