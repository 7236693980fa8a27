"""Leaps for discrete models, whose step is linear while the regions repeat in a cycle.

The cycle is guessed from the last steps. It is proved for a box that holds many rounds at once,
and then those rounds are a power of a matrix.
"""

from abc import abstractmethod
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass
from functools import reduce
from operator import mul
from typing import Generic, NamedTuple, TypeAlias, TypeVar

from flint import arb, arb_mat

from numeric.core import limits
from numeric.recursion.alphabet import Plan
from numeric.recursion.cycles.powers import Powers, future
from numeric.recursion.leaps import Leaper
from numeric.recursion.split import Split
from numeric.recursion.walk import Moves, Walk, ball

_Rule = TypeVar("_Rule", Plan, Split)  # for one column
Rows: TypeAlias = list[arb_mat]  # one for each hypothesis
Check: TypeAlias = Callable[[Rows, Rows], bool]  # whether a phase holds between these rows

_LEAST_ROUNDS = 8  # for which a leap is counted as one


class CycleChecks(NamedTuple):
    checks: list[Check]  # one for each phase
    limit: Rows | None = None  # that a round leaves fixed, and to which the rows tend


class Cycles(Leaper, Generic[_Rule]):
    patience, least = 6, 600
    walk: Walk
    run: "_Run"

    def __init__(self, walk: Walk, history: deque[dict[int, _Rule]], spare: int) -> None:
        """Each squaring uses one of the `spare` bits."""
        self.longest = 1 << spare
        self.walk, self.indices = walk, range(walk.model.size)
        self.history: deque[dict[int, _Rule]] = history

    @abstractmethod
    def _same(self, first: _Rule, second: _Rule) -> bool: ...

    @abstractmethod
    def _suits(self, rule: _Rule, live: list[int]) -> bool:
        """Whether it can be the rule of a column that is positive under just these hypotheses."""

    @abstractmethod
    def _moves(self, rule: _Rule) -> Moves: ...

    @abstractmethod
    def _proof(self, cycle: list[dict[int, _Rule]], states: list[Rows]) -> CycleChecks:
        """`states` are those of the first round."""

    def _cycle(self) -> list[dict[int, _Rule]] | None:
        """The shortest that the latter half of the history repeats, three times or more."""
        steps = list(self.history)

        def same(a: dict[int, _Rule], b: dict[int, _Rule]) -> bool:
            return a.keys() == b.keys() and all(self._same(a[j], b[j]) for j in a)

        for period in range(1, len(steps) // 3 + 1):
            back = range(1, max(2 * period, len(steps) // 2) + 1)
            if all(same(steps[-q], steps[-q - period]) for q in back):
                return steps[-period:]
        return None

    def leap(self, horizon: int) -> int | None:
        walk, size = self.walk, len(self.indices)
        horizon = min(horizon, walk.n + self.longest)
        if (cycle := self._cycle()) is None:
            return None
        rows = [arb_mat([[ball(column[k]) for column in walk.columns]]) for k in self.indices]
        phases, states = [], [rows]
        for rules in cycle:
            positive = sorted(positive_entries(states[-1]))
            if rules.keys() != {j for j, _ in positive} or not all(
                self._suits(rule, [k for i, k in positive if i == j]) for j, rule in rules.items()
            ):
                return None
            steps = [arb_mat(size, size) for _ in self.indices]
            for j, k in positive:
                for i, masses in self._moves(rules[j]).items():
                    steps[k][j, i] = ball(masses[k])
            phases.append(steps)
            states.append(_times(states[-1], steps))
        if positive_entries(states[-1]) != positive_entries(rows):
            return None
        checks, limit = self._proof(cycle, states)

        def holds(boxes: list[tuple[arb_mat, arb_mat]]) -> bool:
            low, high = map(list, zip(*boxes, strict=True))
            self.work += 2 * len(cycle)
            for check, steps in zip(checks, phases, strict=True):
                if not check(low, high):
                    return False
                low, high = _times(low, steps), _times(high, steps)
            return True

        powers = [Powers(reduce(mul, (steps[k] for steps in phases))) for k in self.indices]
        wanted = -((walk.n - horizon) // len(cycle))
        if limit and holds(list(map(future, rows, limit))):
            rounds = wanted
            errors = [
                [y for j, y in enumerate(row.entries()) if j != k] for k, row in enumerate(limit)
            ]
            walk.lasting_risk = sum(map(mul, walk.priors, map(sum, errors)), arb(0))
        elif (rounds := _rounds(powers, rows, holds, wanted)) < min(_LEAST_ROUNDS, wanted):
            return None
        ends = map(Powers.after, powers, rows, [rounds] * size)
        if any(
            not (y.is_zero() or y.rel_accuracy_bits() > 32) for row in ends for y in row.entries()
        ):
            return None  # an entry lives on what was taken to be negligible
        tied = [any(rule.tied for rule in rules.values()) for rules in cycle]
        self.run = _Run(walk.n, walk.tie_count, tied, powers, phases, rows, (0, rows))
        self.history.clear()
        return min(walk.n + rounds * len(cycle), horizon)

    def land(self, n: int) -> None:
        run = self.run
        walk: Walk = self.walk
        rounds, rest = divmod(n - run.first, period := len(run.tied))
        done, rows = run.last if run.last[0] <= rounds else (0, run.rows)
        rows = [
            powers.after(row, rounds - done) for powers, row in zip(run.powers, rows, strict=True)
        ]
        run.last = rounds, rows
        rows = reduce(_times, run.phases[:rest], rows)
        walk.resume(n, [[row[0, j] for row in rows] for j in self.indices])
        walk.tie_count = run.ties + rounds * sum(run.tied) + sum(run.tied[:rest])
        del walk.tie_steps[walk.tie_count :]
        step = max([run.first, *walk.tie_steps[-1:]])
        while len(walk.tie_steps) < min(walk.tie_count, limits.TIE_STEPS):
            step += 1
            walk.tie_steps += [step] * run.tied[(step - run.first - 1) % period]


@dataclass
class _Run:
    first: int
    ties: int  # before it
    tied: list[bool]  # at each phase
    powers: list[Powers]
    phases: list[Rows]
    rows: Rows
    last: tuple[int, Rows]  # the rounds of the last landing, and the rows after them


def _times(rows: Rows, steps: Rows) -> Rows:
    return list(map(mul, rows, steps))


def positive_entries(rows: Rows) -> set[tuple[int, int]]:
    """The (j, k) of the entries that are not 0. Which they are depends only on the last such."""
    return {
        (j, k) for k, row in enumerate(rows) for j, y in enumerate(row.entries()) if not y.is_zero()
    }


def _rounds(
    powers: list[Powers],
    rows: Rows,
    holds: Callable[[list[tuple[arb_mat, arb_mat]]], bool],
    wanted: int,
) -> int:
    """How many the cycle is sure to last. The strides grow while they hold, and then shrink."""
    rounds, exponent, growth = 0, 0, 1
    for _ in range(64 + 16 * wanted.bit_length()):
        if rounds >= wanted or exponent < 0:
            break
        if holds([p.box(row, exponent) for p, row in zip(powers, rows, strict=True)]):
            rows = [p.after(row, 1 << exponent) for p, row in zip(powers, rows, strict=True)]
            rounds += 1 << exponent
            exponent = min(exponent + growth, (wanted - rounds).bit_length())
            growth += 1
        else:
            exponent, growth = exponent - 1, 0
    return rounds
