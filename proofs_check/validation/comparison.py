"""Printed numbers against the right ones."""

import math
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from enum import Enum
from typing import NamedTuple, TypeAlias

from flint import arb, fmpq

from numeric.core import limits
from numeric.core.arithmetic import Number, working_precision
from numeric.core.errors import InputError
from numeric.core.value import Accuracy, Value, bits_for
from proofs_check.validation.numerals import Numeral, Printing
from proofs_check.validation.reading import Found, Results

# n -> the name of a quantity -> a ball or a fraction
Outcomes: TypeAlias = Mapping[int, Mapping[str, Number]]

DEFAULT_RTOL = 1e-9

_USUAL_DIGITS = 50  # compared in a longer column, unless the tolerance asks for more
_SPARE_DIGITS = 3
_HALF_UNIT = 0.501  # a result that is right to a few more digits may still round the other way


class Grade(Enum):
    CLOSE = "within the tolerance"
    ROUNDED = "within the rounding of its column"
    COARSE = "within a rounding that leaves it no more than one digit, so it confirms nothing"
    WRONG = "wrong or missing"


class Judged(NamedTuple):
    """One cell. `error` is relative, and infinite for a missing value or a missed zero."""

    n: int
    column: Found
    row: int
    expected: Number
    error: float
    grade: Grade

    @property
    def numeral(self) -> Numeral | None:
        return self.column.numerals[self.row]


@dataclass(frozen=True)
class Agreement:
    """How one column fared. `digits` agree in every value that is there and says anything."""

    name: str
    digits: int | None
    compared: int
    wrong: int
    missing: int
    uninformative: int
    printing: Printing
    limited_by_printing: bool


@dataclass(frozen=True)
class Comparison:
    """`faults` are the wrong and the missing values, by n."""

    columns: Sequence[Agreement]
    faults: Sequence[Judged]

    @property
    def compared(self) -> int:
        return sum(column.compared for column in self.columns)

    @property
    def passed(self) -> bool:
        return not self.faults and self.compared > 0


@dataclass(frozen=True)
class Judge:
    """Compares at a relative tolerance, with right values that have `digits` digits."""

    rtol: float
    digits: int

    @classmethod
    def of(cls, rtol: float, printed: int = 0) -> "Judge":
        """The judge of numbers with that many digits; 0 stands for any length."""
        if not (isinstance(rtol, int | float) and 0 <= rtol < 1):
            raise InputError("--rtol must be at least 0 and below 1")
        asked = math.ceil(-math.log10(rtol)) if rtol else limits.COMPARED_DIGITS
        most = min(max(asked, _USUAL_DIGITS), limits.COMPARED_DIGITS)
        return cls(rtol, min(max(printed or most, min(asked, 15)), most) + _SPARE_DIGITS)

    def cells(self, results: Results, outcomes: Outcomes) -> list[Judged]:
        """The cells, less those for which `outcomes` has no value."""
        with working_precision(bits_for(self.digits) + 10):
            return [
                Judged(results.ns[row], column, row, expected, error, grade)
                for column in results.columns
                for row, expected, error, grade in self._grades(results.ns, column, outcomes)
            ]

    def _grades(
        self, ns: Sequence[int], column: Found, outcomes: Outcomes
    ) -> Iterator[tuple[int, Number, float, Grade]]:
        name, rtol = column.name, max(self.rtol, 10.0 ** (2 - self.digits))
        nothing: dict[str, Number] = {}
        for row, (n, numeral) in enumerate(zip(ns, column.numerals, strict=True)):
            if (expected := outcomes.get(n, nothing).get(name)) is None:
                continue
            if numeral is None:
                yield row, expected, math.inf, Grade.WRONG
                continue
            found = arb(numeral.value)
            if not (error := abs(float((found - expected) / expected))) < math.inf:
                error = 0 if found == expected else math.inf  # 0 was expected
            if error <= rtol:
                yield row, expected, error, Grade.CLOSE
            else:
                yield row, expected, error, _by_rounding(numeral, column.printing, expected, rtol)

    def compare(self, results: Results, outcomes: Outcomes) -> Comparison:
        faults: list[Judged] = []
        with working_precision(bits_for(self.digits) + 10):
            columns = [self._agreement(results.ns, c, outcomes, faults) for c in results.columns]
        return Comparison(columns, sorted(faults, key=lambda cell: cell.n))

    def _agreement(
        self, ns: Sequence[int], column: Found, outcomes: Outcomes, faults: list[Judged]
    ) -> Agreement:
        """How the column fared. Its faults are added to `faults`."""
        errors, counts, missing = [], Counter[Grade](), 0
        for row, expected, error, grade in self._grades(ns, column, outcomes):
            if grade is not Grade.CLOSE:
                counts[grade] += 1
                if grade is Grade.WRONG:
                    faults.append(Judged(ns[row], column, row, expected, error, grade))
                if grade is Grade.COARSE or column.numerals[row] is None:
                    missing += grade is Grade.WRONG
                    continue
            errors.append(error)
        return Agreement(
            name=column.name,
            digits=self._digits(max(errors), column.printing) if errors else None,
            compared=len(errors),
            wrong=counts[Grade.WRONG] - missing,
            missing=missing,
            uninformative=counts[Grade.COARSE],
            printing=column.printing,
            limited_by_printing=counts[Grade.ROUNDED] > 0,
        )

    def _digits(self, error: float, printing: Printing) -> int:
        """Rounding to d digits leaves a relative error of up to 5 / 10^d."""
        most = min(printing.digits or self.digits, self.digits - _SPARE_DIGITS)
        if error >= 0.5:
            return 0
        return min(math.floor(math.log10(10 * _HALF_UNIT) - math.log10(error or 1e-300)), most)


def reference(x: Number, digits: int) -> Value:
    """A right value, for showing. A ball is labelled as the weakest engine would label it."""
    return Value(x, Accuracy.EXACT if isinstance(x, fmpq) else Accuracy.ESTIMATED, digits)


def _by_rounding(numeral: Numeral, printing: Printing, expected: Number, rtol: float) -> Grade:
    """The grade of a value that is outside the tolerance."""
    if (place := printing.last_place(numeral)) is None:
        return Grade.WRONG
    found, size = arb(numeral.value), abs(arb(expected))
    if not numeral.digits and printing.small is not None and size < arb(10) ** printing.small:
        return Grade.WRONG  # so small a number would have been given an exponent
    # Just below a power of ten, the same number of digits reaches one place further.
    is_power_of_ten = str(numeral.value).partition("e")[0].strip("+-0") == "1"
    unit = arb(10) ** (place - (printing.place is None and is_power_of_ten and abs(found) > size))
    if not abs(found - expected) <= _HALF_UNIT * unit + rtol * size:
        return Grade.WRONG
    telling = numeral.digits and numeral.place + numeral.digits - place > 1
    return Grade.ROUNDED if telling else Grade.COARSE
