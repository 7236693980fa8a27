"""Leaps for discrete models, whose step is linear while the regions repeat in a cycle.

The cycle is guessed from the last steps. It is proved for a box that holds many rounds at once,
and then those rounds are a power of a matrix.
"""

import copy
from abc import abstractmethod
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, partial, reduce
from itertools import accumulate
from operator import mul
from typing import Generic, TypeAlias, TypeVar

from flint import arb, arb_mat, fmpq, fmpq_mat

from numeric.core import limits
from numeric.core.errors import Undecided
from numeric.recursion.alphabet import Plan
from numeric.recursion.finite import RoundedWalk
from numeric.recursion.lasting_signs import lasting_sign
from numeric.recursion.leaps import Leaper
from numeric.recursion.powers import Powers, future, projector
from numeric.recursion.regions import RegionWalk
from numeric.recursion.split import Split
from numeric.recursion.walk import Moves, Walk, ball

_Rule = TypeVar("_Rule", Plan, Split)  # for one column
_Rows: TypeAlias = list[arb_mat]  # one for each hypothesis
_Check: TypeAlias = Callable[[_Rows, _Rows], bool]  # whether a phase holds between these rows
# (j, i, k, r, sign): Y[i][j] - r Y[k][j] has that sign
_Claim: TypeAlias = tuple[int, int, int, fmpq, int]

_LEAST_ROUNDS = 8  # for which a leap is counted as one


class _Cycles(Leaper, Generic[_Rule]):
    patience, least = 6, 200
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
    def _moves(self, rule: _Rule) -> Moves: ...

    @abstractmethod
    def _checks(self, cycle: list[dict[int, _Rule]], states: list[_Rows]) -> list[_Check]:
        """For each phase. `states` are those of the first round."""

    def _limits(self, cycle: list[dict[int, _Rule]], rows: _Rows) -> _Rows | None:
        """The rows that a round leaves fixed and to which these tend, if they can be had."""
        return None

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
            if rules.keys() != {j for j, _ in _positive(states[-1])}:
                return None
            steps = [arb_mat(size, size) for _ in self.indices]
            for j, k in _positive(states[-1]):
                for i, masses in self._moves(rules[j]).items():
                    steps[k][j, i] = ball(masses[k])
            phases.append(steps)
            states.append(_times(states[-1], steps))
        if _positive(states[-1]) != _positive(rows):
            return None
        checks = self._checks(cycle, states)

        def holds(boxes: list[tuple[arb_mat, arb_mat]]) -> bool:
            low, high = map(list, zip(*boxes, strict=True))
            for check, steps in zip(checks, phases, strict=True):
                if not check(low, high):
                    return False
                low, high = _times(low, steps), _times(high, steps)
            return True

        powers = [Powers(reduce(mul, (steps[k] for steps in phases))) for k in self.indices]
        wanted, limit = -((walk.n - horizon) // len(cycle)), self._limits(cycle, rows)
        if limit and holds(list(map(future, rows, limit))):
            rounds = wanted
            errors = [
                [y for j, y in enumerate(row.entries()) if j != k] for k, row in enumerate(limit)
            ]
            walk.lasting_risk = sum(map(mul, walk.priors, map(sum, errors)), arb(0))
        elif (rounds := _rounds(powers, rows, holds, wanted)) < min(_LEAST_ROUNDS, wanted):
            return None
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
    phases: list[_Rows]
    rows: _Rows
    last: tuple[int, _Rows]  # the rounds of the last landing, and the rows after them


def _times(rows: _Rows, steps: _Rows) -> _Rows:
    return list(map(mul, rows, steps))


def _positive(rows: _Rows) -> set[tuple[int, int]]:
    """The (j, k) of the entries that are not 0. Which they are depends only on the last such."""
    return {
        (j, k) for k, row in enumerate(rows) for j, y in enumerate(row.entries()) if not y.is_zero()
    }


def _rounds(
    powers: list[Powers],
    rows: _Rows,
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


class CountCycles(_Cycles[Split]):
    walk: RegionWalk

    def __init__(self, walk: RegionWalk, spare: int) -> None:
        super().__init__(walk, walk.history, spare)

    def _same(self, first: Split, second: Split) -> bool:
        return first.matches(second)

    def _moves(self, rule: Split) -> Moves:
        return self.walk.moves(rule, rule.edges)

    def _checks(self, cycle: list[dict[int, Split]], states: list[_Rows]) -> list[_Check]:
        walk = self.walk
        priors = [ball(w).log() for w in walk.priors]
        cutter = copy.copy(walk)
        cutter.columns = [
            list(map(ball, column)) for column in walk.columns
        ]  # no fractions to go by

        def check(splits: dict[int, Split], low: _Rows, high: _Rows) -> bool:
            for j, split in splits.items():
                logs = {
                    k: low[k][0, j].log().union(high[k][0, j].log()) + priors[k] for k in split.live
                }
                try:
                    if not (
                        all(map(arb.is_finite, logs.values()))
                        and split.matches(cutter.split(j, logs))
                    ):
                        return False
                except Undecided:
                    return False
            return True

        return [partial(check, splits) for splits in cycle]


class FiniteCycles(_Cycles[Plan]):
    """A comparison that no box settles, such as a tie, is proved for ever from the exact state."""

    walk: RoundedWalk

    def __init__(self, walk: RoundedWalk, spare: int) -> None:
        super().__init__(walk, walk.history, spare)

    def _same(self, first: Plan, second: Plan) -> bool:
        return first is second or (first.share, first.moves, first.tied) == (
            second.share,
            second.moves,
            second.tied,
        )

    def _moves(self, rule: Plan) -> Moves:
        return self.walk.rounded(rule)

    def _exact(self, plans: dict[int, Plan], k: int) -> fmpq_mat:
        """A phase under one hypothesis. A decision that it never reaches is left as it is."""
        step, whole = fmpq_mat(len(self.indices), len(self.indices)), self.walk.alphabet.denominator
        for j in self.indices:
            for i, masses in plans[j].moves.items() if j in plans else ():
                step[j, i] = fmpq(masses[k], plans[j].share * whole)
            step[j, j] += 1 - sum(step[j, i] for i in self.indices)
        return step

    def _limits(self, cycle: list[dict[int, Plan]], rows: _Rows) -> _Rows:
        rounds = (reduce(mul, (self._exact(plans, k) for plans in cycle)) for k in self.indices)
        return [row * arb_mat(projector(step)) for row, step in zip(rows, rounds, strict=True)]

    def _checks(self, cycle: list[dict[int, Plan]], states: list[_Rows]) -> list[_Check]:
        @cache
        def orbit(k: int) -> list[fmpq_mat]:
            """Enough exact rows, times one number, to fix a recurrence of order 2 m."""
            steps = [self._exact(plans, k) for plans in cycle] * (4 * len(self.indices))
            row = fmpq_mat([[column[k] for column in self.walk.exactly().columns]])
            return list(accumulate(steps[:-1], mul, initial=row))

        @cache
        def lasts(phase: int, j: int, i: int, k: int, ratio: fmpq, sign: int) -> bool:
            try:
                pairs = zip(*(orbit(x)[phase :: len(cycle)] for x in (i, k)), strict=True)
            except Undecided:
                return False
            return lasting_sign([a[0, j] - ratio * b[0, j] for a, b in pairs]) == sign

        def check(phase: int, claims: list[_Claim], low: _Rows, high: _Rows) -> bool:
            return all(
                (sign and low[i][0, j] > high[k][0, j] * ratio)
                or lasts(phase, j, i, k, ratio, sign)
                for j, i, k, ratio, sign in claims
            )

        return [
            partial(check, phase, self._claims(plans, _positive(states[phase])))
            for phase, plans in enumerate(cycle)
        ]

    def _claims(self, plans: dict[int, Plan], positive: set[tuple[int, int]]) -> list[_Claim]:
        """What makes these the plans: of the comparisons that go one way, the closest."""
        alphabet, claims = self.walk.alphabet, []
        for j, plan in plans.items():
            closest: dict[tuple[int, int], fmpq] = {}
            for (i, *tying), symbols in plan.winners:
                for k in (k for k in self.indices if k != i and (j, k) in positive):
                    masses = (alphabet.masses[x] for x in symbols)
                    ratio = max(fmpq(p[k], p[i]) for p in masses)
                    ratio *= fmpq(alphabet.priors[k], alphabet.priors[i])
                    if k in tying:
                        claims.append((j, i, k, ratio, 0))
                    elif ratio > closest.get((i, k), 0):
                        closest[i, k] = ratio
            claims += [(j, i, k, ratio, 1) for (i, k), ratio in closest.items()]
        return claims
