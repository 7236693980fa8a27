"""What wrong numbers say of their cause, whatever it is: their size, their place, their growth."""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from fractions import Fraction
from typing import TypeAlias

import numpy as np

from numeric.calculus.counts import number_text
from numeric.core.errors import InputError, option
from numeric.core.value import Rounding, Value
from numeric.model.model import Model
from proofs_check.document import Prose, marked, prose
from proofs_check.validation.comparison import Grade, Judge, Judged
from proofs_check.validation.names import entry_names
from proofs_check.validation.reading import Results
from proofs_check.validation.subject import Subject
from proofs_check.validation.updates import Array, step

Matrices: TypeAlias = dict[int, tuple[Array, Array]]  # by n: the entries found, and their doubt

_NEAR, _SCATTERED = 1e-3, 0.2  # relative errors
_STEPS_TRIED = 10
_GAIN = 20  # by which one step may enlarge the rounding of its input


def symptoms(subject: Subject, results: Results, judge: Judge) -> Prose:
    """For results that fail."""
    sentences = ["No known mistake reproduces these numbers.", *_sentences(subject, results, judge)]
    return prose(*[part for sentence in sentences for part in (" ", sentence)][1:])


def short(x: float, digits: int = 2, rounding: Rounding = "nearest") -> str:
    return Value.exact(Fraction(x)).decimal(digits, rounding)


def _sentences(subject: Subject, results: Results, judge: Judge) -> Iterator[Prose | str]:
    cells = judge.cells(results, subject.right)
    faults = [cell for cell in cells if cell.grade is Grade.WRONG]
    ns, wrong = sorted({cell.n for cell in faults}), [cell for cell in faults if cell.numeral]
    place = "at $n$ = {} only" if len(ns) == 1 else f"in {len(ns):,} rows, from $n$ = {{}} on"
    where = marked(place if len(subject.ns) > 1 else "at $n$ = {}", number_text(ns[0]))
    if not wrong:
        yield prose("Values are missing ", where, "; the others are right.")
        return
    worst = max(cell.error for cell in wrong)
    is_near = worst < _NEAR and wrong == faults and not judge.sampling
    size = f", by {'up to ' * (len(wrong) > 1)}{short(worst)} relative" if worst < math.inf else ""
    yield prose("They are wrong ", where, size, ".")
    if is_near:
        yield f"That is a near miss: {option('rtol')} {short(worst * 1.001, 1, 'up')} would pass."
    signs = [cell.found > cell.size for cell in wrong if cell.column is wrong[0].column]
    if _NEAR / 10 < worst < _SCATTERED and min(sum(signs), len(signs) - sum(signs)) > 1:
        hint = f"; if they are Monte Carlo estimates, give {option('samples')}"
        yield f"They lie on both sides of the right ones{hint * (not judge.sampling)}."
        is_near = True
    ratios = [cell.found / cell.size for cell in wrong if cell.size]
    is_varied = len({cell.size for cell in wrong}) > 2 and len(ratios) == len(wrong)
    if is_varied and max(ratios) - min(ratios) < min(abs(ratios[0] - 1), ratios[0]) / 1000:
        yield f"Each wrong value is {short(ratios[0], 4 + 6 * is_near)} times the right one."
    elif subject.is_recursion and (len(ns) > 1 or ns[0] == subject.ns[-1]):
        yield from _cause(subject, cells, judge.rtol, is_near or bool(judge.sampling))


def _cause(
    subject: Subject, cells: Sequence[Judged], rtol: float, is_slight: bool
) -> Iterator[Prose | str]:
    wrong = [cell for cell in cells if cell.grade is Grade.WRONG]
    names, model = {cell.column.name for cell in wrong}, subject.recursive_model
    matrices = _matrices(cells, model.size, rtol) if model else {}
    if matrices and names <= {"risk", "rho", "y"}:
        yield marked(
            "The matrix is right, so the fault is in the last sum: the risk adds up the entries "
            "off the diagonal, each times the prior of its row, and $rho$ is 1 minus that."
        )
        return
    right = [c for c in cells if c.column.name not in names and c.grade is not Grade.COARSE]
    if agreeing := sorted({cell.column.name for cell in right}):
        yield f"These agree throughout: {', '.join(agreeing[:10])}."
    has_right_risk = any(c.column.name in ("risk", "rho") and c.size < 1 - _NEAR for c in right)
    if is_slight or has_right_risk or not model:
        return
    first = {cell.grade for cell in cells if cell.n == 1}
    if Grade.WRONG in first:
        also = "" if matrices else ", or the sum that gives the risk"
        yield marked(
            "Already $n = 1$ is wrong, whatever the update does: check the model, the regions of "
            "the Bayes rule on one observation, and their probabilities{}.",
            also,
        )
    elif first - {Grade.COARSE}:
        yield marked("$n = 1$ is right, so the fault comes in with the update.")
    leaks = (n for n, (y, doubt) in matrices.items() if any(abs(y.sum(1) - 1) > doubt.sum(1)))
    if (n := next(leaks, None)) is not None:
        yield marked("At $n$ = {} a row of the matrix does not sum to 1.", number_text(n))
    elif not subject.tie_rule:  # rounding would decide a tie
        with suppress(InputError):
            yield from _inheritance(subject, model, matrices, sorted({c.n for c in wrong}))


def _matrices(cells: Sequence[Judged], size: int, rtol: float) -> Matrices:
    """Where the file has a whole matrix. Each row may leave out one entry."""
    given: dict[int, dict[str, Judged]] = defaultdict(dict)
    for cell in cells:
        given[cell.n][cell.column.name] = cell
    matrices = {}
    for n, row in given.items():
        known = [row.get(name) for name in entry_names(size)]
        numbers = [(c.found, c.unit + rtol * c.found) if c else (np.nan, 0) for c in known]
        y, doubt = np.reshape(np.transpose(numbers), (2, size, size))
        if (absent := np.isnan(y)).sum(axis=1).max() <= 1:
            rest = 1 - np.nansum(y, axis=1, keepdims=True), doubt.sum(axis=1, keepdims=True)
            matrices[n] = np.where(absent, rest[0], y), np.where(absent, rest[1], doubt) + 1e-15
    return matrices


def _inheritance(
    subject: Subject, model: Model, matrices: Matrices, wrong: Sequence[int]
) -> Iterator[Prose]:
    """Step from the wrong rows themselves, to tell a wrong update from an inherited error."""
    followed = 0
    for n in [n for n in wrong if n in matrices and n + 1 in matrices][:_STEPS_TRIED]:
        (y, doubt), (found, room) = matrices[n], matrices[n + 1]
        blur = _GAIN * np.max(doubt / np.where(y == 0, 1, abs(y)))
        if blur > _NEAR * 10 or y.min() < 0:
            continue
        expected = step(subject, model, y)
        if np.any(abs(found - expected) > room + blur * expected):
            yield marked(
                "The later errors are not merely inherited: a right update of the row for $n$ = {} "
                "does not give the next row.",
                number_text(n),
            )
            return
        followed += 1
    if followed:
        yield marked(
            "A right update of a wrong row gives the next row ({} tried), so the later errors are "
            "inherited from $n$ = {}.",
            followed,
            number_text(wrong[0]),
        )
