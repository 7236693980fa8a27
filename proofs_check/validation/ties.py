"""Ties broken by rounding, on a finite alphabet: (2.3) in doubles, and a search of its choices."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import count, islice, product
from typing import Any, TypeAlias

import numpy as np
from flint import arb

from numeric.model.model import Model
from proofs_check.validation.comparison import Grade, Judged
from proofs_check.validation.logic_mistakes import Forms
from proofs_check.validation.rounding_mistakes import Cells
from proofs_check.validation.subject import Subject, entries, named

Array: TypeAlias = Any

_WORDING = (
    "Ties are broken by rounding: where two decisions are exactly as good, the choice follows no "
    "rule. Compare with a small relative tolerance, or use fractions."
)
_TIE = 1e-12
_LAST_STEP, _MOST_STATES, _MOST_STEPS = 2_000, 200, 10_000  # of one path, at once, and in all


class _InDoubles:
    def __init__(self, model: Model) -> None:
        self.masses = np.array(model.probabilities(), dtype=float)
        if all(law.name == "bernoulli" for law in model.hypotheses):
            self.masses[:, 0] = 1 - self.masses[:, 1]  # as a program gets it
        self.priors = np.array(model.priors, dtype=float)
        self.start = np.ones((model.size, 1))  # one state, which says nothing

    def scores(self, y: Array) -> Array:
        """w_k Y[k][j] p_k(x), at [k][j][x]."""
        return (self.priors[:, None] * y)[:, :, None] * self.masses[:, None, :]

    def step(self, y: Array, decisions: Array) -> Array:
        """The next matrix, if state j and symbol x lead to `decisions[j][x]`."""
        chosen = decisions[:, :, None] == np.arange(len(y))
        return np.einsum("kj,kx,jxi->ki", y, self.masses, chosen)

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

    def values(self, y: Array) -> dict[str, float]:
        risk = float(self.priors @ (y * (1 - np.eye(len(y)))).sum(axis=1))
        return {**named(risk, 1 - risk), **entries(y.tolist())}


def _in_doubles(subject: Subject) -> _InDoubles | None:
    model = subject.model
    if subject.tie_rule and isinstance(model, Model) and model.probabilities():
        return _InDoubles(model)
    return None


def rounded_ties(subject: Subject) -> Forms:
    """The best score wins, however slightly; only equal doubles keep the previous decision."""
    if (rule := _in_doubles(subject)) is None:
        return
    wanted, outcomes, y = set(subject.steps), {}, rule.start
    for n in range(1, min(max(wanted, default=0), _LAST_STEP) + 1):
        scores = rule.scores(y)
        decisions, states = scores.argmax(axis=0), np.arange(y.shape[1])
        stays = scores[states, states] == scores.max(axis=0)
        y = rule.step(y, np.where(stays, states[:, None], decisions))
        if n in wanted:
            outcomes[n] = {name: arb(x) for name, x in rule.values(y).items()}
    yield _WORDING, outcomes


def rounded_ties_sign(subject: Subject, cells: Cells) -> str | None:
    """Some sequence of choices at the ties gives all the numbers found."""
    if (rule := _in_doubles(subject)) is None:
        return None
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
        states = [y for y in distinct.values() if _agrees(rule.values(y), found.get(n, []))]
        del states[_MOST_STATES:]
    return _WORDING if states and branched and n > first_wrong else None


def _agrees(values: dict[str, float], cells: list[Judged]) -> bool:
    for cell in cells:
        if cell.numeral is None:
            return False
        value = values[cell.column.name]
        room = _TIE * value + cell.unit / 2
        if not abs(arb(cell.numeral.value) - value) <= room:
            return False
    return True
