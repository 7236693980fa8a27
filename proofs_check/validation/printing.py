"""The place at which each number of a column was rounded.

A format may drop trailing zeros, so a number's own last digit says only how coarse it can be at
worst. But no format gives a smaller number fewer decimals, or a larger one fewer digits, unless
it changes notation. Hence the one rule: a number is held to the decimals of every larger number,
and to the significant digits of every smaller one, that its column prints in the same notation.
"""

from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Iterable
from itertools import accumulate

from proofs_check.validation.numerals import Numeral

_FEWEST_WITH_EXPONENT = 3  # digits, which a format keeps when it changes notation to save room
_FINEST_ZERO = -16  # a bare 0 among numbers with still more decimals was not made by rounding


class _Witnesses:
    """The numbers of one notation, from the finest place that each magnitude shows."""

    def __init__(self, places: dict[int, int]) -> None:
        self.magnitudes = sorted(places)
        self.places_above = [*accumulate(map(places.__getitem__, self.magnitudes[::-1]), min)][::-1]
        self.digits_below = [*accumulate((m - places[m] for m in self.magnitudes), max)]

    def by_larger(self, magnitude: int) -> list[int]:
        index = bisect_left(self.magnitudes, magnitude)
        return self.places_above[index : index + 1]

    def by_smaller(self, magnitude: int) -> list[int]:
        index = bisect_right(self.magnitudes, magnitude)
        return [magnitude - self.digits_below[index - 1]] if index else []


class Printing:
    """What a column shows of its rounding. With no numbers, values are taken as they stand.

    >>> from proofs_check.validation.numerals import read_numeral
    >>> [str(Printing(map(read_numeral, column.split()))) for column in
    ...  ("0.253 0.022143 1.2345e-07", "0.253004 0.02214 3.2e-05 0", "0.25300400 0.02214300")]
    ['5 digits', '6 decimals', '6 decimals']
    """

    def __init__(self, numerals: Iterable[Numeral | None] = ()) -> None:
        column = [x for x in numerals if x and isinstance(x.value, str)]
        self.is_rounded = any(x.digits or x.place for x in column)
        # If every number is padded it was rounded earlier; but one 0.250000 alone means them all.
        nonzero = [x for x in column if x.digits]
        self.is_padded = all(x.zeros or x.is_noisy for x in nonzero) and (
            len({x.value for x in nonzero}) > 1 or any(x.unpadded().digits > 2 for x in nonzero)
        )
        shown = [x.unpadded() for x in nonzero] if self.is_padded else nonzero
        self.shapes = Counter((x.has_exponent, x.magnitude, x.place) for x in shown)
        self.digits = max((magnitude - place for _, magnitude, place in self.shapes), default=0)
        self.zero_places = {x.place for x in column if not x.digits}
        finest_last = sorted(self.shapes, reverse=True)
        self.witnesses = {
            notation: _Witnesses({m: place for kind, m, place in finest_last if kind == notation})
            for notation in (False, True)
        }

    def last_place(self, numeral: Numeral, magnitude: int) -> int | None:
        """Where this numeral was rounded, if it stands for a value just below 10^`magnitude`."""
        if not (self.is_rounded and isinstance(numeral.value, str)):
            return None
        own = numeral.unpadded() if self.is_padded else numeral
        alike = self.witnesses[own.has_exponent]
        places = [*alike.by_larger(magnitude), *alike.by_smaller(magnitude)]
        if own.digits < _FEWEST_WITH_EXPONENT:
            places += self.witnesses[not own.has_exponent].by_larger(magnitude)
        if own.digits or own.place:
            return min([own.place, *places])
        place = min(places, default=min((place for *_, place in self.shapes), default=0))
        return place if _FINEST_ZERO <= place < 0 else None

    def __str__(self) -> str:
        """For each notation, digits or decimals, whichever more of its numbers have in full."""
        readings = []
        for notation in sorted({kind for kind, *_ in self.shapes}):
            shapes = [shape for shape in self.shapes.elements() if shape[0] == notation]
            digits, decimals = [m - p for _, m, p in shapes], [-p for *_, p in shapes]
            counts = {f"{max(digits)} digits": digits, f"{max(decimals)} decimals": decimals}
            full = {text: x.count(max(x)) for text, x in counts.items()}
            readings.append([text for text in full if full[text] == max(full.values())])
        if not readings:
            return f"{-min(self.zero_places)} decimals" if self.is_rounded else "in full"
        common = [text for text in readings[0] if text in readings[-1]]
        return common[-bool(self.zero_places)] if common else " or ".join(r[0] for r in readings)
