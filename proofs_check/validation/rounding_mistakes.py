"""Mistakes of floating-point arithmetic.

Each has a mildest form, the right answer damaged once, which flags the vectors. A user's rounding
errors cannot be repeated bit for bit, so each also has a sign: a test that the errors found have
the size that the mistake gives them, in the places where it must, and are nowhere larger.
"""

import math
import sys
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial
from random import Random
from typing import TypeAlias

import numpy as np
from flint import arb

from numeric.core.arithmetic import working_precision
from numeric.core.errors import Undecided
from numeric.model.reduction import reduced
from numeric.recursion.regions import RegionWalk
from numeric.recursion.walk import ball
from proofs_check.validation.comparison import Grade, Judged
from proofs_check.validation.mistake import Mistake
from proofs_check.validation.names import entries
from proofs_check.validation.subject import Outcomes, Subject, risk_row

Cells: TypeAlias = Sequence[Judged]

_DOUBLE, _SINGLE = 2.0**-53, 2.0**-24  # the relative error of one rounding
_NEAR_UNDERFLOW = 1e-290
_LAST_NUDGED_STEP = 1_000


def _damaged(damage: Callable[[float], float], subject: Subject) -> Outcomes:
    with working_precision(64):
        return {
            n: {name: arb(damage(float(arb(x)))) for name, x in row.items()}
            for n, row in subject.right.items()
        }


def _single(x: float) -> float:
    with np.errstate(all="ignore"):
        return float(np.float32(x))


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


def _underflows(subject: Subject, cells: Cells) -> bool:
    """Every wrong value is at the end of the doubles' range, and some have fallen off it."""
    lost = {cell.n for cell in cells if cell.expected != 0 and cell.size < sys.float_info.min}
    wrong = _wrong(cells)

    def fits(cell: Judged) -> bool:
        if cell.numeral is None:  # 0 / 0
            return cell.n in lost
        is_double = not cell.numeral.digits or 0 < cell.found < _NEAR_UNDERFLOW
        return is_double and cell.expected != 0 and cell.size < _NEAR_UNDERFLOW

    fallen = any(cell.numeral and cell.found < sys.float_info.min for cell in wrong)
    return fallen and all(map(fits, wrong))


def _cancels(subject: Subject, cells: Cells) -> bool:
    """No error exceeds the rounding of 1, and most values that could show that rounding do."""
    wrong = _wrong(cells)
    if not all(_gap(cell) <= _noise(cell, _DOUBLE) for cell in wrong):
        return False
    damaged = {cell.column.name for cell in wrong}

    def is_exposed(cell: Judged) -> bool:
        """Whether that rounding would show here, and could not be mistaken for another error."""
        if cell.grade is Grade.WRONG and (cell.expected == 0 or cell.found == 0):
            return True
        return cell.unit < _DOUBLE / 100 and _DOUBLE / 10 < cell.size < 1e-7

    exposed = [cell for cell in cells if cell.column.name in damaged and is_exposed(cell)]
    noisy = sum(_gap(cell) > _DOUBLE / 1000 or cell.found == 0 for cell in exposed)
    return 2 * noisy > len(exposed)


def _has_32_bits(subject: Subject, cells: Cells) -> bool:
    """The wrong values are 32-bit floats; or, if too short to show it, they err as those do."""
    wrong = _wrong(cells)
    if not all(_gap(cell) <= _noise(cell, _SINGLE) * max(cell.size, 1) for cell in wrong):
        return False
    # The chance that numbers from elsewhere, at this many digits, would all look like 32-bit ones.
    chances: dict[str, float] = {}
    for cell in wrong:
        if (found := cell.found) and cell.numeral:
            unit = cell.unit or float(arb(10) ** cell.numeral.place) * bool(cell.numeral.digits)
            if cell.column.printing.digits <= 9:  # perhaps the shortest text that names the float
                unit = max(unit, float(arb(10) ** cell.numeral.place))
            is_single = abs(_single(found) - found) <= unit / 2 + 2 * _DOUBLE * abs(found)
            chance = min(unit / abs(found) / _SINGLE, 1) if is_single else math.inf
            name = cell.column.name
            chances[name] = chances.get(name, 1) * chance if is_single else math.nan
    if any(chance < 1e-3 for chance in chances.values()):
        return True
    widespread = 4 * len(wrong) >= len(cells) and all(c.error < _noise(c, _SINGLE) for c in wrong)
    return widespread and any(chance <= 1 for chance in chances.values())


def nudged(subject: Subject) -> Outcomes:
    """(2.3) on an infinite sample space, with no error but one rounding of each entry a step."""
    if not subject.recursive_model:
        return {}
    model, outcomes = reduced(subject.recursive_model), {}
    ns = {n for n in subject.steps if n <= _LAST_NUDGED_STEP}
    noise = Random(0)
    with suppress(Undecided), working_precision(subject.precision.bits + 100) as ops:
        walk = None if model.probabilities() else RegionWalk(model, ops)
        while walk and walk.n < max(ns, default=0):
            walk.advance()
            walk.columns = [
                [(ball(y) * (1 + arb(noise.uniform(-2, 2) * _DOUBLE))).mid() for y in column]
                for column in walk.columns
            ]
            if walk.n in ns:
                matrix = entries([[*map(ball, row)] for row in zip(*walk.columns, strict=True)])
                outcomes[walk.n] = risk_row(ball(walk.risk())) | matrix
    return outcomes


def _is_amplified(subject: Subject, cells: Cells) -> bool:
    """The errors grow as those of `nudged` do."""
    wrong = _wrong(cells)
    if min(cell.n for cell in wrong) > _LAST_NUDGED_STEP:
        return False
    effects, effect = {}, 0.0
    for n, row in nudged(subject).items():
        right = subject.right[n]
        changes = (abs(float(arb(row[key] / x - 1))) for key, x in right.items() if x != 0)
        effects[n] = effect = max(effect, *changes)
    errors = [(cell.error, effects[cell.n]) for cell in wrong if cell.n in effects]
    return bool(errors) and all(moved > max(1e-12, error / 1e4) for error, moved in errors)


ROUNDING_MISTAKES = (
    Mistake(
        "underflow",
        "Underflow: the right values are below the range of a double, about 1e-308.",
        partial(_damaged, float),
        _underflows,
    ),
    Mistake(
        "cancellation",
        "Cancellation in a tail: digits are lost as the tail shrinks, with an absolute error near "
        "1e-16, as with 1 - cdf or $1 - rho$. Use survival functions, and sum the risk from the "
        "entries off the diagonal.",
        partial(_damaged, lambda x: 1 - (1 - x) if 0 < x < 1 else x),
        _cancels,
    ),
    Mistake(
        "single-precision",
        "Single precision: the errors are those of 32-bit floats, near 1e-7.",
        partial(_damaged, _single),
        _has_32_bits,
    ),
    Mistake(
        "unstable",
        "The model itself is unstable in doubles: one rounding a step grows as the errors found "
        "do. Use more precision, or the scalar map if the pair is symmetric.",
        nudged,
        _is_amplified,
    ),
)
