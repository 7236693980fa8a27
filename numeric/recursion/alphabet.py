"""One step on a finite alphabet: which decision each symbol leads to.

Doubles settle the comparisons that are not close. The rest go to a judge, which is never wrong.
"""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from typing import TypeAlias

import numpy as np
from flint import fmpz

from numeric.arithmetic import Number
from numeric.model import Model
from numeric.recursion.walk import recipients

# (column j, i, k, a, b) -> the sign of a Y[i][j] - b Y[k][j]
Judge: TypeAlias = Callable[[int, int, int, fmpz, fmpz], int]

_LOG_ERROR = 2.0**-44  # of a sum of a few logarithms in doubles, relative to the largest, amply


def integer_log(n: fmpz) -> float:
    surplus = max(int(n.bit_length()) - 64, 0)
    return math.log(int(n >> surplus)) + surplus * math.log(2) if n else -math.inf


@dataclass(eq=False)
class Plan:
    """Where a column goes: to i with probability `moves[i][k] / (share * denominator)` under k."""

    moves: dict[int, list[fmpz]]
    share: int
    tied: bool
    rounded: dict[int, list[Number]] = field(default_factory=dict)  # kept by an inexact walk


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
        self.logs = np.array([list(map(integer_log, symbol)) for symbol in self.masses])
        self.logs += [integer_log(w) for w in self.priors]
        self.largest = float(self.logs.max())
        remember = lru_cache(4 * model.size + 32)
        self._contenders, self._plan = remember(self._contenders_of), remember(self._plan_for)

    def plan(self, j: int, logs: Sequence[float], judge: Judge) -> Plan:
        """The plan of column j, whose entries have these logarithms."""
        error = _LOG_ERROR * (1 + self.largest + max(abs(x) for x in logs if x > -math.inf))
        scores = self.logs + logs
        near = (scores > scores.max(axis=1, keepdims=True) - error).tobytes()
        _, close = self._contenders(near)
        return self._plan(j, near, tuple(self._best(j, x, rivals, judge) for x, rivals in close))

    def _contenders_of(self, near: bytes) -> tuple[list[list[int]], list[tuple[int, list[int]]]]:
        """For each hypothesis the symbols that it clearly wins; and the symbols that are close."""
        table = np.frombuffer(near, dtype=bool).reshape(self.logs.shape)
        counts = table.sum(axis=1)
        clear = [np.flatnonzero(wins & (counts == 1)).tolist() for wins in table.T]
        close = np.flatnonzero(counts > 1).tolist()
        return clear, [(x, np.flatnonzero(table[x]).tolist()) for x in close]

    def _best(self, j: int, x: int, rivals: list[int], judge: Judge) -> tuple[int, ...]:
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
        return Plan(moves, share, any(len(best) > 1 for best in verdicts))


def _common(denominators: set[int]) -> fmpz:
    result = fmpz(1)
    for denominator in sorted(denominators, reverse=True):
        if result % denominator:
            result = result.lcm(denominator)
    return result
