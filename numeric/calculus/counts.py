"""Lists of n, as users write them: `1..10,100,1e9,10^1000`."""

import math
import operator
import re
from collections.abc import Iterable
from fractions import Fraction
from itertools import islice
from typing import TypeAlias, TypeVar

from flint import fmpz

from numeric.calculus.expression import Typed, parse_number
from numeric.core import limits
from numeric.core.errors import InputError, quoted

Counts: TypeAlias = str | int | float | Iterable[str | int | float]

_T = TypeVar("_T")
_INFINITE = ("inf", "infinity", "∞")
_LARGEST = 10**limits.N_DIGITS


def parse_count(given: str | float | Fraction, name: str = "n") -> int:
    """One positive integer, read exactly."""
    if isinstance(given, str) and given.isascii() and given.isdigit() and len(given) < 20:
        given = int(given)
    if _is_infinite(given):
        raise InputError(f"{name} must be finite here; iterate and compare give the limit")
    value = operator.index(given) if hasattr(given, "__index__") else parse_number(given)
    if value > _LARGEST:
        raise InputError(f"{name} is limited to 10^{limits.N_DIGITS}")
    if value.denominator != 1 or value < 1:
        shown = given if isinstance(given, str) else number_text(value)
        raise InputError(f"{name} must be a whole number from 1 up, not {quoted(shown)}")
    return value.numerator


def parse_counts(given: Counts) -> list[int]:
    """The distinct values, in increasing order. `A..B` is a range and `A..B..S` has step S.

    >>> parse_counts("1..3, 10..30..10, 1e3")
    [1, 2, 3, 10, 20, 30, 1000]
    """
    if isinstance(given, str):
        given = [part.strip() for part in given.split(",") if part.strip()]
    counts: set[int] = set()
    for part in [given] if not isinstance(given, Iterable) else _within_limit(given):
        if isinstance(part, str) and len(part) > 1 and part.startswith("0") and part.isdigit():
            raise InputError(
                f"n has the part {quoted(part)}; commas separate values, so write 1000"
            )
        if isinstance(part, str) and (ends := re.fullmatch(r"(\d+) *(?:[-:]|to) *(\d+)", part)):
            raise InputError(
                f"n has the part {quoted(part)}; write a range as {ends[1]}..{ends[2]}"
            )
        if isinstance(part, str) and ".." in part:
            counts.update(_within_limit(_range(part)))
        else:
            counts.add(parse_count(part))
        if len(counts) > limits.ROWS:
            raise _too_many()
    if not counts:
        raise InputError("no n was given; write, say, 1..10,100")
    return sorted(counts)


def parse_counts_or_inf(given: Counts) -> tuple[list[int], bool]:
    """The finite values, and whether `inf` is among those given."""
    if isinstance(given, range):
        return parse_counts(given), False
    if isinstance(given, str):
        given = [part.strip() for part in given.split(",") if part.strip()]
    parts = list(islice(given, 2 * limits.ROWS)) if isinstance(given, Iterable) else [given]
    finite = [part for part in parts if not _is_infinite(part)]
    return parse_counts(finite) if finite or not parts else [], len(finite) < len(parts)


def _is_infinite(given: object) -> bool:
    return given.lower() in _INFINITE if isinstance(given, str) else given == math.inf


def _range(text: str) -> range:
    parts = text.split("..")
    if len(parts) > 3 or not all(part.strip() for part in parts):
        raise InputError(f"cannot read the range {quoted(text)}; write FIRST..LAST")
    first, last, *step = (parse_count(part.strip()) for part in parts)
    if last < first:
        raise InputError(f"the range {quoted(text)} is empty; put its smaller end first")
    return range(first, last + 1, *step)


def _within_limit(parts: Iterable[_T]) -> Iterable[_T]:
    if isinstance(parts, range) and parts[limits.ROWS :]:
        raise _too_many()
    return parts


def _too_many() -> InputError:
    return InputError(f"at most {limits.ROWS:,} values of n can be asked for at once")


def integer_text(n: int) -> str:
    """All the digits of n; `str` refuses more than 4300."""
    return str(fmpz(n))


def number_text(x: Fraction | int) -> str:
    """An exact number as users write it: 1/3, 0.25 or 1e-12, whichever reads best."""
    if isinstance(x, Typed):
        return x.text
    if x.denominator == 1:
        digits = integer_text(x.numerator)
        lead = digits.rstrip("0")
        zeros = len(digits) - len(lead)
        return f"{lead}e{zeros}" if zeros > 6 else digits
    fraction = f"{integer_text(x.numerator)}/{integer_text(x.denominator)}"
    twos = (x.denominator & -x.denominator).bit_length() - 1
    places = max(twos, round(math.log(x.denominator >> twos, 5)))
    scaled, rest = divmod(abs(x.numerator) * 10**places, x.denominator)
    sign, digits = "-" * (x < 0), integer_text(scaled)
    if places - len(digits) > 4:
        decimal = f"{sign}{digits[0]}{'.' * (scaled > 9)}{digits[1:]}e{len(digits) - 1 - places}"
    else:
        digits = digits.rjust(places + 1, "0")
        decimal = f"{sign}{digits[:-places]}.{digits[-places:]}"
    return fraction if rest or len(decimal) > len(fraction) else decimal
