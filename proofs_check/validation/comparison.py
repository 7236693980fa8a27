"""Printed numbers against the right ones."""

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import Enum
from typing import NamedTuple, TypeAlias

from flint import arb, fmpq

from numeric.core import limits
from numeric.core.arithmetic import working_precision
from numeric.core.errors import InputError, option
from numeric.core.value import bits_for
from proofs_check.validation.numerals import Numeral
from proofs_check.validation.printing import Printing
from proofs_check.validation.reading import Found, Results
from proofs_check.validation.sampling import Sampling
from proofs_check.validation.subject import Outcomes, Row

DEFAULT_RTOL = 1e-9

_USUAL_DIGITS = 50  # compared in a longer column, unless the tolerance asks for more
_SPARE_DIGITS = 3
_HALF_UNIT = 0.55  # which a number may lose if it is rounded twice, first to one digit more
# How far a printed size may lie above the right one, in units of its last place.
_ROUNDED, _CUT = (-_HALF_UNIT, _HALF_UNIT), (-1.0, 0.0)


class Grade(Enum):
    CLOSE = "within the tolerance"
    ROUNDED = "within the rounding of its column"
    COARSE = "within a rounding that leaves it no more than one digit, so it confirms nothing"
    WRONG = "wrong or missing"


_Graded: TypeAlias = tuple[int, arb | fmpq, float, Grade]  # the last four of `Judged`, and quicker


class Judged(NamedTuple):
    """One cell. `error` is relative, and infinite for a missing value or a missed zero."""

    n: int
    column: Found
    row: int
    expected: arb | fmpq
    error: float
    grade: Grade

    @property
    def numeral(self) -> Numeral | None:
        return self.column.numerals[self.row]

    @property
    def found(self) -> float:
        return float(arb(self.numeral.value)) if self.numeral else math.nan

    @property
    def size(self) -> float:
        return abs(float(arb(self.expected)))

    @property
    def unit(self) -> float:
        """The unit of the place at which it was rounded, or 0."""
        place = self.numeral and _last_place(self.numeral, self.column.printing, self.expected)
        return 0 if place is None else float(arb(10) ** place)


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
    sampling: Sampling | None = None

    @classmethod
    def of(cls, rtol: float, printed: int = 0) -> "Judge":
        """The judge of numbers with that many digits; 0 stands for any length."""
        if not (isinstance(rtol, int | float) and 0 <= rtol < 1):
            raise InputError(f"{option('rtol')} must be at least 0 and below 1")
        asked = math.ceil(-math.log10(rtol)) if rtol else limits.COMPARED_DIGITS
        most = min(max(asked, _USUAL_DIGITS), limits.COMPARED_DIGITS)
        return cls(rtol, min(max(printed or most, min(asked, 15)), most) + _SPARE_DIGITS)

    def cells(self, results: Results, outcomes: Outcomes) -> list[Judged]:
        """The cells, less those for which `outcomes` has no value."""
        with working_precision(bits_for(self.digits) + 10):
            return [
                Judged(results.ns[row], column, row, expected, error, grade)
                for column in results.columns
                for row, expected, error, grade in self._column(results.ns, column, outcomes)
            ]

    def _column(self, ns: Sequence[int], column: Found, outcomes: Outcomes) -> list[_Graded]:
        """A column is rounded throughout or cut off throughout, whichever leaves fewer faults."""

        def faults(cells: list[_Graded]) -> int:
            return sum(cell[-1] is Grade.WRONG for cell in cells)

        rounded = [*self._grades(ns, column, outcomes, _ROUNDED)]
        if self.sampling or not faults(rounded):
            return rounded
        return min(rounded, [*self._grades(ns, column, outcomes, _CUT)], key=faults)

    def _grades(
        self, ns: Sequence[int], column: Found, outcomes: Outcomes, room: tuple[float, float]
    ) -> Iterator[_Graded]:
        name, rtol = column.name, max(self.rtol, 10.0 ** (2 - self.digits))
        nothing: Row = {}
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
            elif self.sampling:
                cell = Judged(n, column, row, expected, error, Grade.WRONG)
                yield row, expected, error, _by_sampling(cell, self.sampling)
            else:
                yield (
                    row,
                    expected,
                    error,
                    _by_rounding(numeral, column.printing, expected, rtol, room),
                )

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
        for row, expected, error, grade in self._column(ns, column, outcomes):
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
        return min(math.floor(math.log10(5.01) - math.log10(error or 1e-300)), most)


def _last_place(numeral: Numeral, printing: Printing, expected: arb | fmpq) -> int | None:
    size = abs(arb(expected))
    if numeral.digits:  # it may have been rounded up to a power of ten
        magnitude = numeral.magnitude - (size < arb(10) ** (numeral.magnitude - 1))
    else:
        magnitude = math.floor(math.log10(float(size) or 1e-320)) + 1
    return printing.last_place(numeral, magnitude)


def _by_sampling(cell: Judged, sampling: Sampling) -> Grade:
    name, p, q = cell.column.name, cell.size, float(1 - arb(cell.expected))
    room = _HALF_UNIT * cell.unit
    if not sampling.allows(name, min(max(p, cell.found - room), cell.found + room), p, q):
        return Grade.WRONG
    return Grade.CLOSE if sampling.can_see(name, p, q) and room < p else Grade.COARSE


def _by_rounding(
    numeral: Numeral,
    printing: Printing,
    expected: arb | fmpq,
    rtol: float,
    room: tuple[float, float],
) -> Grade:
    """The grade of a value that is outside the tolerance."""
    if (place := _last_place(numeral, printing, expected)) is None or expected == 0:
        return Grade.WRONG
    size, unit = abs(arb(expected)), arb(10) ** place
    excess = (arb(numeral.value) - expected) * size / expected
    fits = room[0] * unit - rtol * size <= excess <= room[1] * unit + rtol * size
    if not fits or abs(excess / unit + 1) < 1e-9:  # cutting never loses a whole unit
        return Grade.WRONG
    return Grade.ROUNDED if numeral.digits and numeral.magnitude - place > 1 else Grade.COARSE
