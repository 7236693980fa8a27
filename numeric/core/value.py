"""A computed number, with what is known of its error."""

import math
import operator
import sys
from collections.abc import Callable
from enum import StrEnum
from fractions import Fraction
from functools import cache
from numbers import Rational
from typing import Any, Literal, TypeAlias, cast

from flint import arb, fmpq, fmpz

from numeric.core import limits
from numeric.core.arithmetic import Real, to_fmpq, to_fraction, working_precision
from numeric.core.errors import Undecided

Rounding: TypeAlias = Literal["nearest", "down", "up"]
Dyadic: TypeAlias = tuple[int, int]  # mantissa and exponent of 2
Raw: TypeAlias = fmpq | arb
Quantity: TypeAlias = "Value | Fraction | int | fmpq | fmpz | arb | float"

DEFAULT_DIGITS = 15
_LOG10_2 = math.log10(2)


class Accuracy(StrEnum):
    """How the error is known: there is none, it is enclosed, or two precisions agree."""

    EXACT = "exact"
    CERTIFIED = "certified"
    ESTIMATED = "estimated"

    @staticmethod
    def weakest(*accuracies: "Accuracy") -> "Accuracy":
        return max(accuracies, key=_ORDER.index)


_ORDER = list(Accuracy)


@cache
def bits_for(digits: int) -> int:
    """The relative accuracy that settles `digits` digits, and nearly always their rounding."""
    return math.ceil(digits / _LOG10_2) + 12


def dyadic(x: Real) -> Dyadic:
    """An exact ball or an mpmath float, as integers."""
    if isinstance(x, arb):
        mantissa, exponent = x.man_exp()
    else:
        negative, mantissa, exponent, _ = x._mpf_  # type: ignore[attr-defined]
        mantissa = -mantissa if negative else mantissa
    return int(mantissa), int(exponent)


def exact_ball(x: Dyadic) -> arb:
    return arb(x)


class Value:
    """A fraction, or a midpoint and a radius. `str` gives `digits` digits, or all that are known.

    >>> value = Value.exact(Fraction(3, 16))
    >>> str(value), value.fraction(), float(value)
    ('0.1875', Fraction(3, 16), 0.1875)

    Sums, differences, products and quotients carry the error along, and are as accurate as the
    weaker operand. A float counts as an estimate.

    >>> (1 - value) / 2, value * 0.5
    (<0.40625 exact>, <0.0937500000000000 estimated>)
    """

    __slots__ = ("accuracy", "digits", "raw")

    def __init__(self, raw: Raw, accuracy: Accuracy, digits: int = DEFAULT_DIGITS) -> None:
        self.raw = raw  # an fmpq if exact, else an arb
        self.accuracy = accuracy
        self.digits = digits

    @classmethod
    def exact(cls, x: Fraction | int | fmpq, digits: int = DEFAULT_DIGITS) -> "Value":
        return cls(x if isinstance(x, fmpq) else to_fmpq(x), Accuracy.EXACT, digits)

    @classmethod
    def of(cls, x: Quantity) -> "Value":
        """A rational number is exact, a bare Arb ball certified, and a float estimated."""
        if isinstance(x, Value):
            return x
        if isinstance(x, arb | float):
            return cls(arb(x), Accuracy.CERTIFIED if isinstance(x, arb) else Accuracy.ESTIMATED)
        if isinstance(x, fmpq | fmpz):
            return cls.exact(fmpq(x))
        if isinstance(x, Rational):  # SymPy's and NumPy's too
            return cls.exact(fmpq(int(x.numerator), int(x.denominator)))
        raise TypeError(f"a {type(x).__name__} is no number; give a Value, a fraction or a ball")

    @property
    def is_exact(self) -> bool:
        return self.accuracy is Accuracy.EXACT

    def with_digits(self, digits: int) -> "Value":
        """The same number, to be printed with so many digits."""
        return Value(self.raw, self.accuracy, digits)

    def ball(self) -> arb:
        """The value as an Arb ball. A fraction is rounded to the working precision."""
        return arb(self.raw)

    def fraction(self) -> Fraction:
        """The exact value. For any other, use `interval`."""
        if isinstance(self.raw, arb):
            raise ValueError(f"this value is {self.accuracy}, not exact; use interval()")
        return to_fraction(self.raw)

    def interval(self) -> tuple[Fraction, Fraction]:
        """Fractions below and above the value: rigorous, unless it is estimated."""
        if isinstance(self.raw, fmpq):
            return self.fraction(), self.fraction()
        parts = dyadic(self.raw.mid()), dyadic(self.raw.rad())
        if any(abs(exponent) > limits.EXACT_BITS for _, exponent in parts):
            raise OverflowError(f"{self} is too long as a fraction; use mpf()")
        middle, radius = (mantissa * Fraction(2) ** exponent for mantissa, exponent in parts)
        return middle - radius, middle + radius

    def mpf(self) -> Any:
        """An mpmath float that holds all the digits, whatever mpmath's precision is."""
        import mpmath

        with working_precision(max(bits_for(self.digits), mpmath.mp.prec) + 16):
            middle = self.ball().mid()
        return mpmath.mp.make_mpf(mpmath.libmp.from_man_exp(*dyadic(middle)))

    def _mpmath_(self, prec: int, rounding: str) -> Any:
        return self.mpf()

    def log10(self) -> float:
        """The logarithm of the magnitude, which a double holds when the value is out of range."""
        with working_precision(64):
            return float(abs(self.ball().mid()).log()) / math.log(10) if self else -math.inf

    def __add__(self, other: Quantity) -> "Value":
        return _combine(operator.add, self, other)

    def __sub__(self, other: Quantity) -> "Value":
        return _combine(operator.sub, self, other)

    def __rsub__(self, other: Quantity) -> "Value":
        return _combine(operator.sub, other, self)

    def __mul__(self, other: Quantity) -> "Value":
        return _combine(operator.mul, self, other)

    def __truediv__(self, other: Quantity) -> "Value":
        return _combine(_divide, self, other)

    def __rtruediv__(self, other: Quantity) -> "Value":
        return _combine(_divide, other, self)

    __radd__, __rmul__ = __add__, __mul__

    def __neg__(self) -> "Value":
        return 0 - self

    def __abs__(self) -> "Value":
        return _combine(lambda x, _: cast(Raw, abs(x)), self, 0)

    def __bool__(self) -> bool:
        return not bool(self.raw == 0)  # fmpq.is_zero is False even for 0 in python-flint 0.9

    def __float__(self) -> float:
        with working_precision(64):
            ball = self.ball()
        double = float(ball.mid())
        if not ball.contains(0) and not sys.float_info.min <= abs(double) < math.inf:
            raise OverflowError(f"{self} is outside the range of a double; use mpf() or log10()")
        return double

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> Any:
        import numpy

        return numpy.array(float(self), dtype=dtype)

    def __eq__(self, other: object) -> bool:
        """Whether it is the same fraction, or the same enclosure."""
        if not isinstance(other, Value):
            return self.is_exact and self.fraction() == other
        x, y = self.raw, other.raw
        if self.accuracy is not other.accuracy:
            return False
        if isinstance(x, arb) and isinstance(y, arb):
            return bool(x.mid() == y.mid() and x.rad() == y.rad())
        return bool(x == y)

    def __hash__(self) -> int:
        return hash(self.__reduce__()[1][0])

    def __reduce__(self) -> tuple[Any, tuple[Any, ...]]:
        # Balls cannot be pickled.
        x = self.raw
        raw = (
            (dyadic(x.mid()), dyadic(x.rad()))
            if isinstance(x, arb)
            else Fraction(int(x.p), int(x.q))
        )
        return _restore, (raw, self.accuracy, self.digits)

    def __str__(self) -> str:
        return self.decimal()

    def __repr__(self) -> str:
        return f"<{self} {self.accuracy}>"

    def __format__(self, spec: str) -> str:
        return format(float(self), spec) if spec else str(self)

    def decimal(self, digits: int | None = None, rounding: Rounding = "nearest") -> str:
        """At most `digits` significant digits, in error by less than a unit of the last.

        Digits that are not known are left off, so a ball around 0 prints as `0e-40`. With "down" or
        "up" the text is a bound on the whole ball. A short exact decimal has no trailing zeros.
        """
        ball, digits = self.raw, digits or self.digits
        plain = digits > 1 and rounding == "nearest"
        if plain and isinstance(ball, arb) and ball.rel_accuracy_bits() >= bits_for(digits):
            # Inside (0, 1), Arb writes a narrow ball the same way, and faster.
            quick: str = ball.str(digits, radius=False)
            if quick[:2] == "0." or (quick[1:2] == "." and "e-" in quick):
                return quick
        significand, exponent = self.significand(digits, rounding)
        if not significand:
            return f"0e{exponent}" if self else "0"
        sign, text = "-" if significand < 0 else "", str(abs(significand))
        point = int(exponent) + len(text)
        # Zeros may pad the digits only where they are the number's own.
        padded = self.is_exact and 0 < exponent < 15 and self.raw == significand * 10**exponent
        if not -4 < point <= max(len(text), 15 * padded):
            return f"{sign}{text[0]}{'.' * (len(text) > 1)}{text[1:]}e{fmpz(point - 1)}"
        if point <= 0:
            return f"{sign}0.{'0' * -point}{text}"
        return f"{sign}{text[:point].ljust(point, '0')}{'.' * (len(text) > point)}{text[point:]}"

    def significand(self, digits: int, rounding: Rounding = "nearest") -> tuple[fmpz, fmpz]:
        """Integers s and e such that s 10^e is the text of `decimal`."""
        if not self:
            return fmpz(0), fmpz(0)
        if isinstance(self.raw, fmpq):
            return _round_fraction(self.raw, digits, rounding)
        return _round_ball(self.raw, digits, rounding)


def _restore(raw: Any, accuracy: Accuracy, digits: int) -> Value:
    if isinstance(raw, Fraction):
        return Value(fmpq(raw.numerator, raw.denominator), accuracy, digits)
    middle, (mantissa, exponent) = raw
    # Arb rounds a given radius up to its next 30-bit number, so it is given a hair less.
    radius = ((mantissa << 31) - 1, exponent - 31) if mantissa else 0
    ball: Any = arb
    return Value(ball(middle, radius), accuracy, digits)


def lossless_bits(*values: Value) -> int:
    """A working precision that keeps what is known of the values, as of x in 1 - x for a tiny x."""
    balls = (x.raw for x in values if isinstance(x.raw, arb))
    known = [bits_for(x.digits) for x in values]
    known += [min(x.bits(), x.rel_accuracy_bits()) for x in balls]
    with working_precision(32):
        middles = [dyadic(ball.mid()) for x in values if (ball := x.ball()).is_finite()]
    sizes = [mantissa.bit_length() + exponent for mantissa, exponent in middles if mantissa] or [0]
    return 128 + max(known) + min(max(sizes) - min(sizes), limits.WORKING_BITS)


def _combine(operation: Callable[[Raw, Raw], Raw], left: Quantity, right: Quantity) -> Value:
    try:
        first, second = Value.of(left), Value.of(right)
    except TypeError:
        return NotImplemented  # type: ignore[no-any-return]
    digits = max(x.digits for x in (left, right) if isinstance(x, Value))
    with working_precision(lossless_bits(first, second)):
        raw = operation(first.raw, second.raw)
    return Value(raw, Accuracy.weakest(first.accuracy, second.accuracy), digits)


def _divide(top: Raw, bottom: Raw) -> Raw:
    if bottom == 0:
        raise ZeroDivisionError("division by a value of 0")
    if not (bottom > 0 or bottom < 0):
        raise Undecided("a divisor cannot be told from 0; ask for more digits")
    return top / bottom


def _round_fraction(x: fmpq, digits: int, rounding: Rounding) -> tuple[fmpz, fmpz]:
    # The estimate of the exponent is low, by one or two.
    exponent = math.floor((x.p.bit_length() - x.q.bit_length() - 1) * _LOG10_2) - digits
    top, bottom, ceiling = x.p, x.q, fmpz(10) ** digits
    top, bottom = top * fmpz(10) ** max(-exponent, 0), bottom * fmpz(10) ** max(exponent, 0)
    while True:
        whole, rest = divmod(top, bottom)
        whole += {"down": False, "up": rest > 0, "nearest": 2 * rest >= bottom}[rounding]
        if abs(whole) < ceiling:
            break
        bottom, exponent = bottom * 10, exponent + 1
    while not rest and whole % 10 == 0:
        whole, exponent = whole // 10, exponent + 1
    return whole, fmpz(exponent)


def _round_ball(x: arb, digits: int, rounding: Rounding) -> tuple[fmpz, fmpz]:
    # x lies within (middle +- radius) 10^exponent, and middle has some digits to spare.
    *scaled, exponent = x.mid_rad_10exp(digits + 5)
    middle, radius = map(int, scaled)
    surplus = max(len(str(fmpz(abs(middle)))) - digits, len(str(fmpz(2 * radius))), 1)
    while True:
        unit = 10**surplus
        if rounding == "nearest":
            whole = (middle + unit // 2) // unit
        else:
            whole = (
                (middle - radius) // unit if rounding == "down" else -((-middle - radius) // unit)
            )
        if abs(whole) < 10**digits:
            return fmpz(whole), exponent + surplus
        surplus += 1
