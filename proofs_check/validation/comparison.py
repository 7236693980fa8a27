"""Printed numbers against the right ones."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from enum import Enum
from typing import NamedTuple

from flint import arb, fmpq

from numeric.core import limits
from numeric.core.arithmetic import working_precision
from numeric.core.errors import InputError, option
from numeric.core.value import bits_for
from proofs_check.validation.numerals import Numeral
from proofs_check.validation.printing import Printing
from proofs_check.validation.reading import Found, Results
from proofs_check.validation.sampling import Sampling
from proofs_check.validation.subject import Outcomes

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


_CLOSE = Grade.CLOSE  # which is slow to look up for each cell of a long file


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
    def last_place(self) -> int | None:
        """The power of ten at which it was rounded, if it was."""
        if (numeral := self.numeral) is None:
            return None
        if numeral.digits:  # it may have been rounded up to a power of ten
            is_below = abs(arb(self.expected)) < arb(10) ** (numeral.magnitude - 1)
            return self.column.printing.last_place(numeral, numeral.magnitude - is_below)
        magnitude = math.floor(math.log10(self.size or 1e-320)) + 1
        return self.column.printing.last_place(numeral, magnitude)

    @property
    def unit(self) -> float:
        return 0 if (place := self.last_place) is None else float(arb(10) ** place)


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
class Grading:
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
        return [cell for x in results.columns for cell in self._column(results.ns, x, outcomes)]

    def compare(self, results: Results, outcomes: Outcomes) -> Grading:
        columns: list[Agreement] = []
        faults: list[Judged] = []
        for column in results.columns:
            before = zip(results.columns, columns, strict=False)
            twins = (x for other, x in before if _repeats(column, other, outcomes))
            if not (faults or self.sampling) and (twin := next(twins, None)):
                columns.append(replace(twin, name=column.name))
                continue
            cells = self._column(results.ns, column, outcomes)
            others = [cell for cell in cells if cell.grade is not _CLOSE]
            faults += (wrong := [cell for cell in others if cell.grade is Grade.WRONG])
            missing = sum(cell.numeral is None for cell in wrong)
            errors = [cell.error for cell in cells if cell.grade is _CLOSE]
            errors += (c.error for c in others if c.grade is not Grade.COARSE and c.numeral)
            agreement = Agreement(
                name=column.name,
                digits=self._digits(max(errors), column.printing) if errors else None,
                compared=len(errors),
                wrong=len(wrong) - missing,
                missing=missing,
                uninformative=len(cells) - len(errors) - missing,
                printing=column.printing,
                limited_by_printing=any(cell.grade is Grade.ROUNDED for cell in others),
            )
            columns.append(agreement)
        return Grading(columns, sorted(faults, key=lambda cell: cell.n))

    def _column(self, ns: Sequence[int], column: Found, outcomes: Outcomes) -> list[Judged]:
        name, rtol = column.name, max(self.rtol, 10.0 ** (2 - self.digits))
        cells: list[Judged] = []
        outside = []  # the places of the numbers that are not within the tolerance
        with working_precision(bits_for(self.digits) + 10):
            for row, (n, numeral) in enumerate(zip(ns, column.numerals, strict=True)):
                if n not in outcomes or (expected := outcomes[n].get(name)) is None:
                    continue
                found = arb(numeral.value if numeral else "nan")
                if not (error := abs(float((found - expected) / expected))) < math.inf:
                    error = 0 if found == expected else math.inf  # 0 was expected
                grade = _CLOSE if error <= rtol else Grade.WRONG
                if grade is not _CLOSE and numeral:
                    outside.append(len(cells))
                cells.append(Judged._make((n, column, row, expected, error, grade)))
            grades = self._second_look([cells[index] for index in outside], rtol)
        for index, grade in zip(outside, grades, strict=True):
            cells[index] = cells[index]._replace(grade=grade)
        return cells

    def _second_look(self, cells: Sequence[Judged], rtol: float) -> list[Grade]:
        """A column is rounded throughout or cut off throughout, whichever leaves fewer faults."""
        if self.sampling:
            return [_by_sampling(cell, self.sampling) for cell in cells]
        rounded = [_by_rounding(cell, rtol, *_ROUNDED) for cell in cells]
        cut = [_by_rounding(cell, rtol, *_CUT) for cell in cells] if Grade.WRONG in rounded else []
        return min(rounded, cut or rounded, key=lambda grades: grades.count(Grade.WRONG))

    def _digits(self, error: float, printing: Printing) -> int:
        """Rounding to d digits leaves a relative error of up to 5 / 10^d."""
        most = min(printing.digits or self.digits, self.digits - _SPARE_DIGITS)
        if error >= 0.5:
            return 0
        return min(math.floor(math.log10(5.01) - math.log10(error or 1e-300)), most)


def _repeats(column: Found, other: Found, outcomes: Outcomes) -> bool:
    """Whether they hold the same numbers and ought to, as in a symmetric matrix."""
    ought = (row.get(column.name) is row.get(other.name) for row in outcomes.values())
    return column.numerals is other.numerals and all(ought)


def _by_sampling(cell: Judged, sampling: Sampling) -> Grade:
    name, p, q = cell.column.name, cell.size, float(1 - arb(cell.expected))
    room = _HALF_UNIT * cell.unit
    if not sampling.allows(name, min(max(p, cell.found - room), cell.found + room), p, q):
        return Grade.WRONG
    return Grade.CLOSE if sampling.can_see(name, p, q) and room < p else Grade.COARSE


def _by_rounding(cell: Judged, rtol: float, least: float, most: float) -> Grade:
    numeral, expected = cell.numeral, arb(cell.expected)
    if numeral is None or (place := cell.last_place) is None or expected == 0:
        return Grade.WRONG
    size, unit = abs(expected), arb(10) ** place
    excess = (arb(numeral.value) - expected) * size / expected
    fits = least * unit - rtol * size <= excess <= most * unit + rtol * size
    if not fits or abs(excess / unit + 1) < 1e-9:  # cutting never loses a whole unit
        return Grade.WRONG
    return Grade.ROUNDED if numeral.digits and numeral.magnitude - place > 1 else Grade.COARSE
