"""Raising the working precision until the digits asked for are right."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Literal, TypeAlias, get_args

from flint import arb, fmpq

from numeric.core import limits
from numeric.core.arithmetic import (
    Arithmetic,
    Multiprecision,
    Pointwise,
    Rationals,
    Real,
    working_precision,
)
from numeric.core.errors import InputError, NotRational, Undecided, option, unknown
from numeric.core.value import DEFAULT_DIGITS, Accuracy, Value, bits_for, dyadic, exact_ball

ArithmeticName: TypeAlias = Literal["auto", "arb", "mpmath"]


@dataclass(frozen=True)
class Precision:
    """What the user asked of the numbers.

    "auto" gives fractions where they stay short, then enclosures, and estimates as a last resort.
    `exact` allows fractions only. `force` lifts the limit on stepping time.
    """

    digits: int = DEFAULT_DIGITS
    arithmetic: ArithmeticName = "auto"
    exact: bool = False
    force: bool = False

    def __post_init__(self) -> None:
        if not (isinstance(self.digits, int) and 1 <= self.digits <= limits.DIGITS):
            raise InputError(f"digits must be a whole number from 1 to {limits.DIGITS:,}")
        if self.arithmetic not in get_args(ArithmeticName):
            raise unknown("arithmetic", self.arithmetic, get_args(ArithmeticName))
        if self.exact and self.arithmetic != "auto":
            raise InputError(f"{option('exact')} uses fractions; leave out {option('arithmetic')}")

    @property
    def bits(self) -> int:
        return bits_for(self.digits)

    def rationals(self) -> Rationals | None:
        """The exact arithmetic to try first, if any."""
        if self.arithmetic != "auto":
            return None
        return Rationals(limits.EXACT_BITS if self.exact else limits.AUTO_EXACT_BITS)


def evaluate(
    compute: Callable[[Arithmetic[Real]], Sequence[Real | int]],
    precision: Precision,
    guard: int = 20,
) -> list[Value]:
    """The numbers that `compute` returns: as fractions if they are, and else by `refine`."""
    if rationals := precision.rationals():
        try:
            return [Value(as_ball(x), Accuracy.EXACT, precision.digits) for x in compute(rationals)]
        except NotRational as reason:
            refuse_inexact(precision, reason)
    return refine(compute, precision, guard)


def refuse_inexact(precision: Precision, reason: object) -> None:
    """Stop here if the user asked for fractions."""
    if precision.exact:
        raise InputError(
            f"no exact result: {reason}; leave out {option('exact')} for certified digits"
        )


def refine(
    compute: Callable[[Pointwise[Real]], Sequence[Real | int]],
    precision: Precision,
    guard: int = 20,
    *,
    rigorous: bool = True,
    max_bits: int = limits.WORKING_BITS,
) -> list[Value]:
    """The numbers that `compute` returns, each right to `precision.digits` digits.

    It runs first with `guard` spare bits, and again with more whenever a result is too wide or it
    raises `Undecided`. A true zero must come back as an exact one, since no precision gives it
    relative accuracy. An `fmpq` among the results is taken as exact. Pass `rigorous=False` if
    `compute` leaves an error out of its balls: it is then judged as mpmath is, at two precisions.
    """
    certify = rigorous and precision.arithmetic != "mpmath"
    accuracy = Accuracy.CERTIFIED if certify else Accuracy.ESTIMATED
    previous: Sequence[arb | fmpq] | None = None
    reason = "the result may be exactly 0, or the model too unstable"
    for bits in _precisions(precision.bits, guard, max_bits):
        with working_precision(bits) as balls:
            try:
                ops = Multiprecision(bits) if precision.arithmetic == "mpmath" else balls
                results = [as_ball(x) for x in compute(ops)]
            except Undecided as error:
                reason, previous = str(error), None
                continue
            if not certify:
                earlier, previous = previous, results
                if earlier is None or len(earlier) != len(results):
                    continue
                results = [_spanning(x, y) for x, y in zip(results, earlier, strict=True)]
            if all(is_tight(x, precision.bits) for x in results):
                return [
                    Value(x, Accuracy.EXACT if isinstance(x, fmpq) else accuracy, precision.digits)
                    for x in results
                ]
    raise InputError(f"{precision.digits} digits are out of reach at {bits:,} bits: {reason}")


def is_tight(x: arb | fmpq, bits: int) -> bool:
    """Whether a ball or fraction has that relative accuracy."""
    return isinstance(x, fmpq) or bool(x.is_finite() and x.rel_accuracy_bits() >= bits)


def _precisions(needed: int, guard: int, most: int) -> Iterator[int]:
    while needed + guard < most:
        yield needed + guard
        guard = 2 * guard + 32 if guard < 64 else 3 * guard
    yield max(most, needed + 64)


def as_ball(x: Real | int) -> arb | fmpq:
    """An mpmath float as a ball. Balls and exact numbers keep their value."""
    if isinstance(x, arb | fmpq):
        return x
    if isinstance(x, int):
        return fmpq(x)
    return exact_ball(dyadic(x)) if x - x < 1 else arb.nan()


def _spanning(x: arb | fmpq, earlier: arb | fmpq) -> arb | fmpq:
    """x, with its distance from the result at the lower precision as its error."""
    return x if isinstance(x, fmpq) else x + arb(0, (x.mid() - arb(earlier).mid()).abs_upper())
