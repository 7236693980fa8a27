"""Where in a program the fault lies: the first step, the update, the regions or the sums."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from fractions import Fraction
from typing import TypeAlias

import numpy as np

from numeric.calculus.counts import number_text
from numeric.core.arithmetic.doubles import Array
from numeric.core.errors import InputError
from numeric.core.value import Rounding, Value
from numeric.model.model import Model
from proofs_check.document import Command, Prose, marked, model_arguments
from proofs_check.validation.comparison import Grade, Judged
from proofs_check.validation.names import entry_names
from proofs_check.validation.subject import Subject
from proofs_check.validation.updates import step

Matrices: TypeAlias = dict[int, tuple[Array, Array]]  # by n: the entries found, and their doubt

NEAR = 1e-3  # a relative error
_STEPS_TRIED, _ROWS_READ = 10, 400
_GAIN = 20  # by which one step may enlarge the rounding of its input
_DWARFED = 100  # an error is a side issue beside one so many times as large


def short(x: float, digits: int = 2, rounding: Rounding = "nearest") -> str:
    return Value.exact(Fraction(x)).decimal(digits, rounding)


def negligible(cells: Sequence[Judged]) -> tuple[int, float]:
    """The n at which a fault sets in all at once, and the relative errors that it dwarfs.

    A program with a slip often integrates numerically too, so that none of its values is right.
    """
    errors: dict[int, float] = defaultdict(float, {0: 0})
    for cell in cells:
        errors[cell.n] = max(errors[cell.n], cell.error if cell.grade is Grade.WRONG else 0)
    found, before = (0, 0.0), 0.0
    for n in sorted(errors):
        if n - 1 in errors and before < (share := min(errors[n] / _DWARFED, NEAR)):
            found = n, share
        before = max(before, errors[n])
    return found


def located(
    subject: Subject, cells: Sequence[Judged], rtol: float, is_slight: bool
) -> Iterator[Prose | str]:
    onset, level = negligible(cells)
    if early := [c.error for c in cells if c.grade is Grade.WRONG and c.n < onset]:
        rtol = min(_GAIN * max(early), level)
        cells = [c._replace(grade=Grade.CLOSE) if c.n < onset else c for c in cells]
        yield marked(
            "Before $n$ = {} they are within {}, as after a numerical integral, which is taken as "
            "right in what follows.",
            *(number_text(onset), short(max(early), 1, "up")),
        )
    wrong = [cell for cell in cells if cell.grade is Grade.WRONG]
    names, model = {cell.column.name for cell in wrong}, subject.recursive_model
    matrices = _matrices(cells, model.size, rtol) if model else {}
    # A fault says nothing of values that are right only to a coarser rounding.
    gap = max(abs(cell.found - cell.size) for cell in wrong if cell.numeral)
    if names <= {"risk", "rho", "y"} and any(x.max() < gap / 2 for _, x in matrices.values()):
        yield marked(
            "The matrix is right, so the fault is in the last sum: the risk adds up the entries "
            "off the diagonal, each times the prior of its row, and $rho$ is 1 minus that."
        )
        return
    right = [c for c in cells if c.column.name not in names and c.grade is not Grade.COARSE]
    if agreeing := sorted({cell.column.name for cell in right}):
        yield f"These agree throughout: {', '.join(agreeing[:10])}."
    has_right_risk = any(c.column.name in ("risk", "rho") and c.size < 1 - NEAR for c in right)
    if is_slight or has_right_risk or not model:
        return
    with suppress(InputError):  # a step with other weights may be past a limit
        yield from _in_the_steps(subject, model, cells, matrices, gap, level)
    if not matrices and names & {"risk", "rho"}:
        yield "With the matrix in the results, the fault can be narrowed down further."


def _in_the_steps(
    subject: Subject,
    model: Model,
    cells: Sequence[Judged],
    matrices: Matrices,
    gap: float,
    level: float,
) -> Iterator[Prose | str]:
    ns = sorted({cell.n for cell in cells if cell.grade is Grade.WRONG})
    n, wrong = ns[0], [c for c in cells if c.n == ns[0] and c.numeral and c.grade is Grade.WRONG]
    if n == 1 and wrong:
        yield marked("Already $n = 1$ is wrong, whatever the update does.")
    elif any(c.n == 1 and c.grade is not Grade.WRONG and _GAIN * c.unit < gap for c in cells):
        yield marked("$n = 1$ is right, so the fault comes in with the update.")
    leaks = (
        k for k, (y, doubt) in matrices.items() if any(abs(y.sum(1) - 1) > doubt.sum(1) + level)
    )
    if leak := min(leaks, default=0):
        yield marked(
            "At $n$ = {} a row of the matrix does not sum to 1: some probability is lost, or "
            "counted twice.",
            number_text(leak),
        )
        return
    known = {0: np.ones((model.size, 1))} | {k: y for k, (y, _) in matrices.items()}
    is_clear = n in matrices and any(
        abs(c.found - c.size) > _GAIN**2 * matrices[n][1].max() for c in wrong
    )
    is_below = any(c.column.name == "risk" and c.found < c.size * (1 - level) for c in wrong)
    is_pair = model.size == 2 and is_clear and n - 1 in known
    if is_pair and (priors := _priors_that_fit(subject, model, known[n - 1], *matrices[n])):
        yield marked(
            "The probabilities fit the model, but the regions are wrong: at $n$ = {} they are "
            "those for priors near {}.",
            *(number_text(n), priors),
        )
    elif is_below and n - 1 in known:
        yield marked(
            "At $n$ = {} no choice of regions gives so low a risk, so check the laws, the "
            "probabilities of the regions, and the sums.",
            number_text(n),
        )
    elif n == 1 or n - 1 in subject.ns:
        yield marked(
            "Set your decision regions at $n$ = {} beside the right ones, which {} prints. If they "
            "agree, the fault is in their probabilities or in the sums.",
            number_text(n),
            Command(("proofs-check", "rule", *model_arguments(model), "--n", number_text(n))),
        )
    if not subject.tie_rule:  # rounding would decide a tie
        yield from _inheritance(subject, model, matrices, ns)


def _priors_that_fit(subject: Subject, model: Model, before: Array, y: Array, doubt: Array) -> str:
    """Those, if any, under which a right step gives the two errors of y. Found by bisection."""
    low, high = -30.0, 30.0  # the log odds of the first hypothesis
    while high - low > 1e-11:
        odds = (low + high) / 2
        priors = 1 / (1 + np.exp([[-odds], [odds]]))
        weights = priors / np.array(model.priors, dtype=float)[:, None]
        best = step(subject, model, weights * before) / weights
        excess = np.diag((y - best)[:, ::-1])
        low, high = (low, odds) if excess[0] > excess[1] else (odds, high)
    fits = abs(excess @ priors) <= 2 * np.diag(doubt[:, ::-1]) @ priors
    return ", ".join(short(w, 3) for w in priors.flat) if fits else ""


def _matrices(cells: Sequence[Judged], size: int, rtol: float) -> Matrices:
    """Where the file has a whole matrix. Each row may leave out one entry."""
    given: dict[int, dict[str, Judged]] = defaultdict(dict)
    for cell in sorted(cells, key=lambda cell: cell.n)[: _ROWS_READ * (size * size + 2)]:
        given[cell.n][cell.column.name] = cell
    matrices = {}
    for n, row in given.items():
        known = [row.get(name) for name in entry_names(size)]
        numbers = [(c.found, c.unit + rtol * c.found) if c else (np.nan, 0) for c in known]
        y, doubt = np.reshape(np.transpose(numbers), (2, size, size))
        if (absent := np.isnan(y)).sum(axis=1).max() <= 1 and not np.isinf([y, doubt]).any():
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
        if blur > NEAR * 30 or y.min() < 0:
            continue
        expected = step(subject, model, y)
        if np.any(abs(found - expected) > room + blur * expected):
            yield marked(
                "The later errors are not merely inherited: a right update of the row for $n$ = {} "
                "does not give the next row.",
                number_text(n),
            )
            return
        followed += np.allclose(found, expected, rtol=NEAR, atol=room.max())
    if followed:
        yield marked(
            "A right update of a wrong row gives the next row ({} tried), so the later errors are "
            "inherited from $n$ = {}.",
            followed,
            number_text(wrong[0]),
        )
