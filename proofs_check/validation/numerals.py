"""Numbers as other programs print them, and the precision at which a column was printed."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from flint import fmpq, fmpz

from numeric.calculus.counts import parse_count
from numeric.core import limits
from numeric.core.errors import InputError, quoted

# Fortran writes D for E, and nothing before an exponent of three digits; Julia writes f.
_DECIMAL = re.compile(
    r"([+-]?)(?=[.,]?\d)(\d*)(?:[.,](\d*))?"
    r"(?:(?: ?[edfq]|\*\^|(?<=[.,]\d)(?=[+-]\d{3}$)|(?<=\d{3})(?=[+-]\d{3}$))([+-]?\d{1,2000}))?"
    r"( ?%)?",
    re.ASCII | re.IGNORECASE,
)
_FRACTION = re.compile(r"(?:\+|(-))?(\d+) ?//? ?(0*[1-9]\d*)", re.ASCII)
_MISSING = re.compile(
    r"|[.?–—-]|\*+|<?n/?a>?|[+-]?(nan(\(\w*\))?|inf(inity)?)|null|none|nothing|missing|#.*",
    re.IGNORECASE,
)


class Numeral(NamedTuple):
    """A printed number. A fraction is an `fmpq`, and a decimal is text that Arb reads."""

    value: str | fmpq
    digits: int = 0  # the significant ones printed; 0 for a zero or a fraction
    place: int = 0  # the last digit counts 10^place
    scientific: bool = False


def read_numeral(text: str) -> Numeral | None:
    """The number in a cell, or None for NA, NaN, an infinity and their like.

    >>> read_numeral("1.50D-3")
    Numeral(value='150e-5', digits=3, place=-5, scientific=True)
    """
    if match := _DECIMAL.fullmatch(text):
        sign, whole, decimals, exponent, percent = match.groups("")
        digits = (whole + decimals).lstrip("0")
        place = int(exponent or 0) - len(decimals) - (2 if percent else 0)
        return Numeral(f"{sign}{digits or 0}e{place}", len(digits), place, bool(exponent))
    if match := _FRACTION.fullmatch(text):
        sign, top, bottom = match.groups("")
        return Numeral(fmpq(fmpz(sign + top), fmpz(bottom)))
    if _MISSING.fullmatch(text):
        return None
    if wrapped := re.fullmatch(r"np\.float\d+\(([^()]*)\)", text):  # repr in NumPy 2
        return read_numeral(wrapped[1])
    if "−" in text:
        return read_numeral(text.replace("−", "-"))
    raise InputError(f"{quoted(text)} is not a number")


def read_count(text: str, decimal_mark: str = ".") -> int:
    """An n from 0 up. Whichever of the point and the comma is not `decimal_mark` groups digits."""
    if len(text) < 20 and text.isascii() and text.isdigit():
        return int(text)
    if re.fullmatch(rf"[1-9]\d{{0,2}}([.,_'’\s](?<![{decimal_mark}])\d{{3}})+", text):
        text = re.sub(r"\D", "", text)
    if "^" in text:
        return parse_count(text)
    numeral = read_numeral(text)
    if numeral and isinstance(numeral.value, str) and not text.endswith("%"):
        if not numeral.digits:
            return 0
        if numeral.digits + numeral.place > limits.N_DIGITS + 1:
            raise InputError(f"n is limited to 10^{limits.N_DIGITS}")
        digits = numeral.value.partition("e")[0].lstrip("+")
        lead = digits.rstrip("0")
        zeros = numeral.place + len(digits) - len(lead)
        if zeros >= 0 and not lead.startswith("-"):
            return int(fmpz(lead) * fmpz(10) ** zeros)
    raise InputError(f"n must be a whole number, not {quoted(text)}")


@dataclass(frozen=True)
class Printing:
    """How a column was rounded: to `digits` significant digits, or at 10^`place` if that is set.

    With no digits and no place, the numbers are taken as they stand. Spreadsheets and pandas give
    the smallest numbers an exponent and `small_digits` digits; all those lie below 10^`small`.
    """

    digits: int = 0
    place: int | None = None
    small_digits: int = 0
    small: int | None = None

    def last_place(self, numeral: Numeral) -> int | None:
        """Where this number was rounded, which lies past its last digit if zeros were stripped."""
        if isinstance(numeral.value, fmpq) or not (self.digits or self.place is not None):
            return None
        if self.small_digits and numeral.scientific and numeral.digits:
            return numeral.place + numeral.digits - self.small_digits
        if self.place is not None:
            return self.place
        return numeral.place + numeral.digits - self.digits if numeral.digits else None

    def __str__(self) -> str:
        if self.place is not None:
            return f"{-self.place} decimals" + f" or {self.small_digits} digits" * (
                self.small_digits > 0
            )
        return f"{self.digits} digit{'s' * (self.digits > 1)}" if self.digits else "in full"


def infer_printing(numerals: Sequence[Numeral | None]) -> Printing:
    """The format that explains a column with the fewest stripped zeros.

    Under %g or %e all numbers have the digits of the longest, and under %f or round() all end at
    the finest place. Each stripped zero has a chance of one in ten, so this is the likelier one.
    A column of nothing but fractions, 0 and 1 shows no rounding.

    >>> [str(infer_printing([*map(read_numeral, column.split())])) for column in
    ...  ("0.253 0.022143 1.2345e-07", "0.253004 0.02214 3.2e-05 0")]
    ['5 digits', '6 decimals']
    """
    # A bare 0 or 0.0 is what every format makes of a zero; 0.000 comes from %f alone.
    telling = [x for x in numerals if x and (x.digits or (x.place < -1 and not x.scientific))]
    if all(x.value in ("1e0", "10e-1") for x in telling):
        return Printing()
    digits, place = max(x.digits for x in telling), min(x.place for x in telling)
    finest = [x for x in telling if x.place == place]
    padded_zero = not all(x.digits for x in finest)
    formats = [Printing(digits)] * bool(digits)
    # One short number such as 1e-20 must not set its own tolerance.
    if place < 0 and (padded_zero or len(finest) > 1 or not finest[0].scientific):
        all_ones = all(str(x.value).partition("e")[0].rstrip("0") == "1" for x in telling)
        formats.insert(0 if all_ones else 1, Printing(digits, place))
    formats += _two_notations(telling, digits)

    def stripped_zeros(printing: Printing) -> int:
        if printing.small_digits:
            return sum(x.place - (printing.last_place(x) or 0) for x in telling)
        if printing.place is None:
            return sum(digits - x.digits for x in telling)
        return sum(x.place - place for x in telling)

    return min(formats, key=stripped_zeros)


def _two_notations(telling: Sequence[Numeral], digits: int) -> list[Printing]:
    """Nine decimals or more, and below them six digits or more; a spreadsheet may keep three."""
    small = [x for x in telling if x.scientific]
    if not 0 < len(small) < len(telling):
        return []
    plain = [x for x in telling if not x.scientific]
    top, lengths = max(x.place + x.digits for x in small), {x.digits for x in small}
    if top > min(x.place + x.digits for x in plain):
        return []
    place = min(-9, *(x.place for x in plain))
    return [Printing(digits, place, 3 if (place, lengths) == (-9, {3}) else max(6, *lengths), top)]
