"""One step on a finite alphabet: which decision each symbol leads to.

Doubles settle the comparisons that are not close. The rest go to a judge, which is never wrong.
"""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import compress
from operator import add
from typing import TypeAlias

from flint import fmpz

from numeric.core.arithmetic import Real
from numeric.model.model import Model, recipients

# (column j, i, k, a, b) -> the sign of a Y[i][j] - b Y[k][j]
ExactSign: TypeAlias = Callable[[int, int, int, fmpz, fmpz], int]

_LOG_ERROR = 2.0**-44  # of a sum of a few logarithms in doubles, relative to the largest, amply
_FEW_SCORES = 36  # for which NumPy would save less than it takes to import


def integer_log(n: fmpz) -> float:
    surplus = max(int(n.bit_length()) - 64, 0)
    return math.log(int(n >> surplus)) + surplus * math.log(2) if n else -math.inf


@dataclass(eq=False)
class Plan:
    """Where a column goes: to i with probability `moves[i][k] / (share * denominator)` under k."""

    moves: dict[int, list[fmpz]]
    share: int
    tied: bool
    winners: list[tuple[tuple[int, ...], list[int]]]  # the best hypotheses, and at which symbols
    rounded: dict[int, list[Real]] = field(default_factory=dict)  # kept by an inexact walk


class Alphabet:
    """The probabilities of a finite model, as integers over one `denominator`."""

    def __init__(self, model: Model) -> None:
        rows = model.probabilities()
        assert rows is not None
        self.ties, self.size = model.ties, model.size
        self.denominator = _common({p.denominator for row in rows for p in row})
        self.masses = [
            [p.numerator * (self.denominator // p.denominator) for p in symbol]
            for symbol in zip(*rows, strict=True)
        ]
        scale = _common({w.denominator for w in model.priors})
        self.priors = [w.numerator * (scale // w.denominator) for w in model.priors]
        weights = list(map(integer_log, self.priors))
        table = [list(map(add, map(integer_log, symbol), weights)) for symbol in self.masses]
        self.largest, self._near = max(map(max, table)), _screen(table)
        remember = lru_cache(4 * model.size + 32)
        self._contenders, self._plan = remember(self._contenders_of), remember(self._plan_for)

    def plan(self, j: int, logs: Sequence[float], judge: ExactSign) -> Plan:
        """The plan of column j, whose entries have these logarithms."""
        error = _LOG_ERROR * (1 + self.largest + max(abs(x) for x in logs if x > -math.inf))
        near = self._near(logs, error)
        _, close = self._contenders(near)
        return self._plan(j, near, tuple(self._best(j, x, rivals, judge) for x, rivals in close))

    def _contenders_of(self, near: bytes) -> tuple[list[list[int]], list[tuple[int, list[int]]]]:
        """For each hypothesis the symbols that it clearly wins; and the symbols that are close."""
        clear: list[list[int]] = [[] for _ in range(self.size)]
        close = []
        for x in range(len(self.masses)):
            row = near[x * self.size : (x + 1) * self.size]
            if (count := row.count(1)) == 1:
                clear[row.index(1)].append(x)
            elif count:
                close.append((x, list(compress(range(self.size), row))))
        return clear, close

    def _best(self, j: int, x: int, rivals: list[int], judge: ExactSign) -> tuple[int, ...]:
        best, masses = rivals[:1], self.masses[x]
        for i in rivals[1:]:
            k = best[0]
            sign = judge(j, k, i, self.priors[k] * masses[k], self.priors[i] * masses[i])
            best = best if sign > 0 else [i] if sign < 0 else [*best, i]
        return tuple(best)

    def _plan_for(self, j: int, near: bytes, verdicts: tuple[tuple[int, ...], ...]) -> Plan:
        clear, close = self._contenders(near)
        groups: list[tuple[tuple[int, ...], list[int]]]
        groups = [((i,), symbols) for i, symbols in enumerate(clear) if symbols]
        winners = [*groups, *((best, [x]) for (x, _), best in zip(close, verdicts, strict=True))]
        groups += [
            (tuple(recipients(best, j, self.ties)), [x])
            for (x, _), best in zip(close, verdicts, strict=True)
        ]
        share = math.lcm(*(len(decisions) for decisions, _ in groups))
        moves: dict[int, list[fmpz]] = {}
        for decisions, symbols in groups:
            part = share // len(decisions)
            totals = [part * sum(ps) for ps in zip(*(self.masses[x] for x in symbols), strict=True)]
            for i in decisions:
                earlier = moves.get(i, [fmpz(0)] * self.size)
                moves[i] = [a + b for a, b in zip(earlier, totals, strict=True)]
        return Plan(moves, share, any(len(best) > 1 for best in verdicts), winners)


def _screen(table: list[list[float]]) -> Callable[[Sequence[float], float], bytes]:
    """(logs, error) -> for each symbol and hypothesis, whether its score is about the best."""
    if len(table) * len(table[0]) <= _FEW_SCORES:

        def near(logs: Sequence[float], error: float) -> bytes:
            marks = []
            for row in table:
                scores = list(map(add, row, logs))
                least = max(scores) - error
                marks += [score > least for score in scores]
            return bytes(marks)

        return near
    import numpy as np

    array = np.array(table)

    def near_in_bulk(logs: Sequence[float], error: float) -> bytes:
        scores = array + logs
        return bytes((scores > scores.max(axis=1, keepdims=True) - error).tobytes())

    return near_in_bulk


def _common(denominators: set[int]) -> fmpz:
    result = fmpz(1)
    for denominator in sorted(denominators, reverse=True):
        if result % denominator:
            result = result.lcm(denominator)
    return result
