"""Numbers as other programs print them."""

import re
from decimal import Decimal
from typing import NamedTuple

from flint import fmpq, fmpz

from numeric.calculus.counts import parse_count
from numeric.core import limits
from numeric.core.errors import InputError, quoted

_DOUBLE_DIGITS = 15  # that survive the way to a double and back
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
    has_exponent: bool = False
    zeros: int = 0  # at the end of its digits
    is_noisy: bool = False  # whether a double's binary noise followed the digits

    @property
    def magnitude(self) -> int:
        """The number is below 10^magnitude, and not below a tenth of that."""
        return self.place + self.digits

    def unpadded(self) -> "Numeral":
        place = self.place + self.zeros if self.digits else 0
        return self._replace(digits=self.digits - self.zeros, place=place)


def read_numeral(text: str) -> Numeral | None:
    """The number in a cell, or None for NA, NaN, an infinity and their like.

    >>> [read_numeral(text)[:3] for text in ("1.50D-3", "0.096907999999999994")]
    [('150e-5', 3, -5), ('96907999999999994e-18', 5, -6)]
    """
    if match := _DECIMAL.fullmatch(text):
        sign, whole, decimals, exponent, percent = match.groups("")
        if decimals == "0" and not exponent:  # as in 1.0, which only marks a float
            decimals = ""
        digits = (whole + decimals).lstrip("0")
        place = int(exponent or 0) - len(decimals) - (2 if percent else 0)
        if not digits:
            return Numeral("0", 0, 0 if exponent else place)
        short = (
            _without_noise(digits, place)
            if _DOUBLE_DIGITS < len(digits) < 100 and -400 < place < 0
            else None
        )
        value, (digits, place) = f"{sign}{digits}e{place}", short or (digits, place)
        zeros = len(digits) - len(digits.rstrip("0"))
        return Numeral(value, len(digits), place, bool(exponent), zeros, bool(short))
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


def _without_noise(digits: str, place: int) -> tuple[str, int] | None:
    """The digits and place of a short decimal, if these are those of a double next to it."""
    double = float(f"{digits}e{place}")
    short, _, exponent = f"{double:.{_DOUBLE_DIGITS - 1}e}".replace(".", "").partition("e")
    is_short = short[-1] == "0" or float(f"{short[0]}.{short[1:]}e{exponent}") == double
    if not (is_short and f"{double:.{len(digits) - 1}e}".replace(".", "").startswith(digits)):
        return None
    short = short.rstrip("0")
    return None if digits.rstrip("0") == short else (short, int(exponent) + 1 - len(short))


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
        if numeral.magnitude > limits.N_DIGITS + 1:
            raise InputError(f"n is limited to 10^{limits.N_DIGITS}")
        if numeral.unpadded().place >= 0 and not numeral.value.startswith("-"):
            return int(Decimal(numeral.value))
    raise InputError(f"n must be a whole number, not {quoted(text)}")
