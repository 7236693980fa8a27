"""Mistakes of floating-point arithmetic.

Each has a mildest form, the right answer damaged once, which flags the vectors. A user's rounding
errors cannot be repeated bit for bit, so each also has a sign: a test that the errors found have
the size that the mistake gives them, in the places where it must, and are nowhere larger.
"""

import math
import sys
from collections.abc import Callable, Sequence
from contextlib import suppress
from random import Random
from typing import TypeAlias

import numpy as np
from flint import arb

from numeric.core.arithmetic import working_precision
from numeric.core.errors import Undecided
from numeric.core.value import bits_for
from numeric.model.model import Model
from numeric.recursion.reduction import reduced
from numeric.recursion.regions import RegionWalk
from proofs_check.validation.comparison import Grade, Judged, Outcomes
from proofs_check.validation.logic_mistakes import Forms
from proofs_check.validation.subject import Subject, entries, named

Cells: TypeAlias = Sequence[Judged]

_DOUBLE, _SINGLE = 2.0**-53, 2.0**-24  # the relative error of one rounding
_NEAR_UNDERFLOW = 1e-290
_LAST_NUDGED_STEP = 1_000

_CANCELLATION = (
    "Cancellation in a tail: digits are lost as the tail shrinks, with an absolute error near "
    "1e-16, as with 1 - cdf or 1 - rho. Use survival functions, and sum the risk from the entries "
    "off the diagonal."
)
_UNDERFLOW = "Underflow: the right values are below the range of a double, about 1e-308."
_SINGLE_PRECISION = "Single precision: the errors are those of 32-bit floats, near 1e-7."


def _damaged(subject: Subject, damage: Callable[[float], float]) -> Outcomes:
    with working_precision(64):
        return {
            n: {name: arb(damage(float(arb(x)))) for name, x in row.items() if x is not None}
            for n, row in subject.right.items()
        }


def cancellation(subject: Subject) -> Forms:
    yield _CANCELLATION, _damaged(subject, lambda x: 1 - (1 - x) if 0 < x < 1 else x)


def underflow(subject: Subject) -> Forms:
    yield _UNDERFLOW, _damaged(subject, lambda x: x)


def single_precision(subject: Subject) -> Forms:
    yield _SINGLE_PRECISION, _damaged(subject, _single)


def _single(x: float) -> float:
    with np.errstate(all="ignore"):
        return float(np.float32(x))


def _found(cell: Judged) -> float:
    return float(arb(cell.numeral.value)) if cell.numeral else math.nan


def _size(cell: Judged) -> float:
    return abs(float(arb(cell.expected)))


def _gap(cell: Judged) -> float:
    """The absolute error beyond what printing explains; NaN if the value is missing."""
    if cell.numeral is None:
        return math.nan
    return max(abs(float(arb(cell.numeral.value) - cell.expected)) - cell.unit / 2, 0)


def _wrong(cells: Cells) -> list[Judged]:
    return [cell for cell in cells if cell.grade is Grade.WRONG]


def _noise(cell: Judged, rounding: float) -> float:
    """A generous bound on the errors of n steps, which add up as a random walk does."""
    return 8 * rounding * math.sqrt(min(cell.n, 10**8) + 1)


def underflow_sign(subject: Subject, cells: Cells) -> str | None:
    """Every wrong value is at the end of the doubles' range, and some have fallen off it."""
    lost = {cell.n for cell in cells if cell.expected != 0 and _size(cell) < sys.float_info.min}
    wrong = _wrong(cells)

    def fits(cell: Judged) -> bool:
        if cell.numeral is None:  # 0 / 0
            return cell.n in lost
        is_double = not cell.numeral.digits or 0 < _found(cell) < _NEAR_UNDERFLOW
        return is_double and cell.expected != 0 and _size(cell) < _NEAR_UNDERFLOW

    fallen = any(cell.numeral and _found(cell) < sys.float_info.min for cell in wrong)
    return _UNDERFLOW if fallen and all(map(fits, wrong)) else None


def cancellation_sign(subject: Subject, cells: Cells) -> str | None:
    """No error exceeds the rounding of 1, and most values that could show that rounding do."""
    wrong = _wrong(cells)
    if not all(_gap(cell) <= _noise(cell, _DOUBLE) for cell in wrong):
        return None
    damaged = {cell.column.name for cell in wrong}

    def is_exposed(cell: Judged) -> bool:
        """Whether that rounding would show here, and could not be mistaken for another error."""
        if cell.grade is Grade.WRONG and (cell.expected == 0 or _found(cell) == 0):
            return True
        return cell.unit < _DOUBLE / 100 and _DOUBLE / 10 < _size(cell) < 1e-7

    exposed = [cell for cell in cells if cell.column.name in damaged and is_exposed(cell)]
    noisy = sum(_gap(cell) > _DOUBLE / 1000 or _found(cell) == 0 for cell in exposed)
    return _CANCELLATION if noisy and 2 * noisy > len(exposed) else None


def single_precision_sign(subject: Subject, cells: Cells) -> str | None:
    """The wrong values are 32-bit floats; or, if too short to show it, they err as those do."""
    wrong = _wrong(cells)
    if not all(_gap(cell) <= _noise(cell, _SINGLE) * max(_size(cell), 1) for cell in wrong):
        return None
    # The chance that numbers from elsewhere, at this many digits, would all look like 32-bit ones.
    chances: dict[str, float] = {}
    for cell in wrong:
        if (found := _found(cell)) and cell.numeral:
            unit = cell.unit or float(arb(10) ** cell.numeral.place) * bool(cell.numeral.digits)
            if cell.column.printing.digits <= 9:  # perhaps the shortest text that names the float
                unit = max(unit, float(arb(10) ** cell.numeral.place))
            is_single = abs(_single(found) - found) <= unit / 2 + 2 * _DOUBLE * abs(found)
            chance = min(unit / abs(found) / _SINGLE, 1) if is_single else math.inf
            name = cell.column.name
            chances[name] = chances.get(name, 1) * chance if is_single else math.nan
    if any(chance < 1e-3 for chance in chances.values()):
        return _SINGLE_PRECISION
    widespread = 4 * len(wrong) >= len(cells) and all(c.error < _noise(c, _SINGLE) for c in wrong)
    return _SINGLE_PRECISION if widespread and any(c <= 1 for c in chances.values()) else None


def nudged(subject: Subject) -> Outcomes:
    """(2.3) on an infinite sample space, with no error but one rounding of each entry a step."""
    if not (subject.is_recursion and isinstance(subject.model, Model)):
        return {}
    model, outcomes = reduced(subject.model), {}
    ns = {n for n in subject.steps if n <= _LAST_NUDGED_STEP}
    noise = Random(0)
    with suppress(Undecided), working_precision(bits_for(subject.digits) + 100) as ops:
        walk = None if model.probabilities() else RegionWalk(model, ops)
        while walk and walk.n < max(ns, default=0):
            walk.advance()
            walk.columns = [
                [(y + y * arb(noise.uniform(-2, 2) * _DOUBLE)).mid() for y in column]
                for column in walk.columns
            ]
            if walk.n in ns:
                matrix = entries(list(zip(*walk.columns, strict=True)))
                outcomes[walk.n] = {**named(*walk.numbers()[:2]), **matrix}
    return outcomes


def instability(subject: Subject) -> Forms:
    yield "The model is unstable in doubles.", nudged(subject)


def instability_sign(subject: Subject, cells: Cells) -> str | None:
    """The errors grow as those of `nudged` do."""
    wrong = _wrong(cells)
    if min(cell.n for cell in wrong) > _LAST_NUDGED_STEP:
        return None
    effects, effect = {}, 0.0
    for n, row in nudged(subject).items():
        right = subject.right[n]
        changes = (abs(float(arb(row[key] / x - 1))) for key, x in right.items() if x != 0)
        effects[n] = effect = max(effect, *changes)
    errors = [(cell.error, effects[cell.n]) for cell in wrong if cell.n in effects]
    if not (errors and all(moved > max(1e-12, error / 1e4) for error, moved in errors)):
        return None
    return (
        "The model itself is unstable in doubles: one rounding a step moves the right "
        f"answer by {effect:.0e} of itself by n = {max(effects)}, and the errors found grow in the "
        "same way. Use more precision, or the scalar map if the pair is symmetric."
    )
