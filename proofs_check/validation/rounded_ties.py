"""Ties broken by rounding, on a finite alphabet: (2.3) in doubles, and a search of its choices."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import count, islice, product

import numpy as np
from flint import arb
from numpy.typing import NDArray

from numeric.core.arithmetic.doubles import Array
from numeric.model.model import Model
from proofs_check.validation.comparison import Grade, Judged
from proofs_check.validation.mistake import Mistake
from proofs_check.validation.subject import Outcomes, Subject
from proofs_check.validation.updates import row_of

_TIE = 1e-12
_LAST_STEP, _MOST_STATES, _MOST_STEPS = 2_000, 200, 10_000  # of one path, at once, and in all


class _InDoubles:
    def __init__(self, model: Model) -> None:
        self.model = model
        self.masses = np.array(model.probabilities(), dtype=float)
        if self.masses.shape[1] == 2:
            self.masses[:, 0] = 1 - self.masses[:, 1]  # as a program gets it
        self.priors = np.array(model.priors, dtype=float)
        self.start = np.ones((model.size, 1))  # one state, which says nothing

    def scores(self, y: Array) -> Array:
        """w_k Y[k][j] p_k(x), at [k][j][x]."""
        return np.asarray((self.priors[:, None] * y)[:, :, None] * self.masses[:, None, :])

    def step(self, y: Array, decisions: NDArray[np.intp]) -> Array:
        """The next matrix, if state j and symbol x lead to `decisions[j][x]`."""
        chosen = decisions[:, :, None] == np.arange(len(y))
        return np.asarray(np.einsum("kj,kx,jxi->ki", y, self.masses, chosen))

    def every_step(self, y: Array) -> Iterator[Array]:
        """The next matrix for each way of deciding the ties."""
        scores = self.scores(y)
        decisions, best = scores.argmax(axis=0), scores.max(axis=0)
        near = (scores >= best * (1 - _TIE)) & (best > 0)
        j, x = np.nonzero(near.sum(axis=0) > 1)
        options = [np.flatnonzero(candidates) for candidates in near[:, j, x].T]
        for choice in islice(product(*options), _MOST_STATES):
            decisions[j, x] = choice
            yield self.step(y, decisions)


def _in_doubles(subject: Subject) -> _InDoubles | None:
    model = subject.recursive_model
    return _InDoubles(model) if model and subject.tie_rule and model.probabilities() else None


def _by_best_double(subject: Subject) -> Outcomes:
    """The best score wins, however slightly; only equal doubles keep the previous decision."""
    if (rule := _in_doubles(subject)) is None:
        return {}
    wanted, outcomes, y = set(subject.steps), {}, rule.start
    for n in range(1, min(max(wanted, default=0), _LAST_STEP) + 1):
        scores = rule.scores(y)
        decisions, states = scores.argmax(axis=0), np.arange(y.shape[1])
        stays = scores[states, states] == scores.max(axis=0)
        y = rule.step(y, np.where(stays, states[:, None], decisions))
        if n in wanted:
            outcomes[n] = row_of(rule.model, y)
    return outcomes


def _some_choices_fit(subject: Subject, cells: Sequence[Judged]) -> bool:
    """Some sequence of choices at the ties gives all the numbers found."""
    if (rule := _in_doubles(subject)) is None:
        return False
    found: dict[int, list[Judged]] = defaultdict(list)
    for cell in cells:
        found[cell.n].append(cell)
    last = max(n for n in found if n <= _LAST_STEP or n == min(found))
    first_wrong = min(cell.n for cell in cells if cell.grade is Grade.WRONG)
    states, steps, branched = [rule.start], 0, False
    for n in count(1):
        if not states or n > last or steps > _MOST_STEPS:
            break
        steps += len(states)
        following = [after for y in states for after in rule.every_step(y)]
        branched |= len(following) > len(states) and n <= first_wrong
        distinct = {y.astype(np.float32).tobytes(): y for y in following}
        states = [
            y
            for y in distinct.values()
            if n not in found or _agrees(row_of(rule.model, y), found[n])
        ]
        del states[_MOST_STATES:]
    return bool(states) and branched and n > first_wrong


def _agrees(row: dict[str, arb], cells: list[Judged]) -> bool:
    return all(
        abs(row[c.column.name] - c.found) <= _TIE * row[c.column.name] + c.unit / 2 for c in cells
    )


ROUNDED_TIES = Mistake(
    "ties",
    "Ties are broken by rounding: where two decisions are exactly as good, the choice follows no "
    "rule. Compare with a small relative tolerance, or use fractions.",
    _by_best_double,
    _some_choices_fit,
)
