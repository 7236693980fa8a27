"""Counts, of which some hypothesis has infinitely many. The edge at k lies just below count k."""

import operator
from collections import defaultdict, deque
from collections.abc import Callable, Sequence
from contextlib import nullcontext, suppress
from functools import lru_cache, partial, reduce
from typing import Generic, cast

from flint import arb, fmpq

from numeric.calculus.forms.cell import Forms
from numeric.calculus.forms.form import Form
from numeric.core.arithmetic import (
    Arithmetic,
    Balls,
    Pointwise,
    R,
    Rationals,
    Real,
    ball_sign,
    to_fmpq,
    working_precision,
)
from numeric.core.errors import NotRational, Undecided
from numeric.families.base import Discrete
from numeric.model.model import Model
from numeric.model.ratios.counts import Run, log_ratio_at, runs
from numeric.model.supports import count_ranges
from numeric.recursion.partition import Edge, Order, Owners, Partition
from numeric.recursion.space import Cumulative, Space, Weights
from numeric.recursion.walk import Coincidence

_REMEMBERED = 1 << 16  # values of one function
_SCREENING_BITS = 128
_SHORT_BITS = 1_000  # of a tail that is kept as a fraction


class CountSpace(Space, Generic[R]):
    """Unless coincidences are being assumed, a probability that is a short fraction stays one."""

    def __init__(self, model: Model, ops: Arithmetic[R], order: Order) -> None:
        self.ops, self.order, self.priors = ops, order, [to_fmpq(w) for w in model.priors]
        self.laws = cast(tuple[Discrete, ...], model.hypotheses)
        self.exact = not isinstance(ops, Pointwise)
        # Under fractions too, logarithms make the comparisons that are not close.
        self.logs = cast(Pointwise[R], Balls(_SCREENING_BITS) if self.exact else ops)
        with working_precision(self.logs.bits) if self.exact else nullcontext():
            self._log_masses = [law.log_mass_at(self.logs) for law in self.laws]
        for law in self.laws if self.exact else ():
            law.mass(ops)(law.support[0])  # to raise `NotRational` early
        self._tails = [(law.tail(ops, False), law.tail(ops, True)) for law in self.laws]
        self._crossings: dict[tuple[int, int, int], int] = {}
        self._verdicts: dict[tuple[int, int], deque[tuple[R | None, R | None, Partition]]]
        self._verdicts = defaultdict(partial(deque, maxlen=2 * model.size))
        remember = lru_cache(_REMEMBERED)
        self._cumulative, self._runs = remember(self._below), remember(self._runs_of)
        self._log_mass = remember(lambda k, x: self._log_masses[k](x))
        self.supports = [
            _partition([(x, (k,) * law.gives(x)) for x, _ in count_ranges([law])])
            for k, law in enumerate(self.laws)
        ]

    def _runs_of(self, a: int, b: int) -> tuple[Run, ...]:
        return runs(self.laws[a], self.laws[b])

    def duel(self, weights: Weights, a: int, b: int) -> Partition:
        if not self.exact:
            return self._verdict(weights, a, b, cast(R, weights.logs[b] - weights.logs[a]))
        with working_precision(_SCREENING_BITS):
            first, second = (arb(cast(fmpq, weights.entries[k])) * self.priors[k] for k in (a, b))
            return self._verdict(weights, a, b, cast(R, (second / first).log()))

    def _verdict(self, weights: Weights, a: int, b: int, level: R) -> Partition:
        """One stands while the level stays between the same two values of the ratio."""
        known, sign = self._verdicts[a, b], self.order.sign
        less = operator.lt if self.logs.rigorous else lambda x, y: sign(y - x) > 0
        for below, above, verdict in known:
            if (below is None or less(below, level)) and (above is None or less(level, above)):
                return verdict
        seen: dict[int, list[R]] = {-1: [], 0: [], 1: []}

        def lead(x: int | Form) -> int:
            """The sign of w_a p_a - w_b p_b, at a count or at a limit of log(p_a/p_b)."""
            if isinstance(x, Form):
                value = x.value(self.logs)
            else:
                value = self._log_mass(a, x) - self._log_mass(b, x)
            seen[clear := sign(value - level)].append(value)
            return clear or self._close(weights, a, b, x)

        verdict = _partition([x for run in self._runs(a, b) for x in self._cuts(run, lead, a, b)])
        if not seen[0]:
            known.appendleft((self._extreme(seen[-1], 1), self._extreme(seen[1], -1), verdict))
        return verdict

    def _extreme(self, values: list[R], side: int) -> R | None:
        """The greatest (1) or the least (-1)."""

        def further(x: R, y: R) -> R:
            lead = side * self.order.sign(x - y)
            return x if lead > 0 else y if lead else self.logs.hull(x, y)

        return reduce(further, values) if values else None

    def _cuts(
        self, run: Run, lead: Callable[[int | Form], int], a: int, b: int
    ) -> list[tuple[int, Owners]]:
        """The counts of the run at which the owners change, with the new owners."""
        if not all(run.givers):
            return [(run.first, (a,) * run.givers[0] + (b,) * run.givers[1])]
        owners: tuple[Owners, ...] = (a, b), (a,), (b,)
        if not (direction := run.direction):
            return [(run.first, owners[lead(run.first)])]
        if isinstance(run.limit, Form) and lead(run.limit) != direction:
            return [(run.first, owners[-direction])]
        signs: dict[int, int] = {}

        def reached(x: int) -> bool:
            if x < run.first or (run.last is not None and x > run.last):
                return x > run.first
            signs[x] = lead(x)
            return signs[x] != -direction

        key = a, b, run.first
        x = self._crossings[key] = _first(reached, self._crossings.get(key, run.first))
        cuts = [(run.first, owners[-direction])] * (x > run.first)
        tie = signs.get(x) == 0
        after = [(x, owners[0])] * tie + [(x + tie, owners[direction])]
        return cuts + [cut for cut in after if run.last is None or cut[0] <= run.last]

    def _close(self, weights: Weights, a: int, b: int, x: int | Form) -> int:
        """That sign, where the logarithms cannot tell it."""
        first, second = weights.entries[a], weights.entries[b]
        if isinstance(first, fmpq) and isinstance(second, fmpq):
            log = x if isinstance(x, Form) else log_ratio_at(self.laws[a], self.laws[b], x)
            if (ratio := Forms().exp(log).rational) is not None:
                return ball_sign(self.priors[a] * first * to_fmpq(ratio) - self.priors[b] * second)
        if self.exact:
            raise NotRational("a likelihood ratio is not a short fraction")
        if self.order.identify is None:
            raise Coincidence("two hypotheses may tie at one count")
        self.order.identify()
        return 0

    def cumulative(self, edge: Edge, live: Sequence[int]) -> list[Cumulative]:
        return [self._cumulative(k, edge.point) for k in live]

    def _below(self, k: int, x: int) -> Cumulative:
        tails = self._tails[k]
        if self.order.identify is None:
            with suppress(NotRational):
                exact = self.laws[k].tail(Rationals(_SHORT_BITS), False)(x - 1)
                return (1, exact - 1) if 2 * exact > 1 else (0, exact)
        below = tails[0](x - 1)
        if not self.ops.is_finite(below):
            raise Undecided("a count is too large for the precision")
        return (0, below) if 16 * below < 15 else (1, -tails[1](x - 1))


def _partition(cuts: Sequence[tuple[int, Owners]]) -> Partition:
    edges = [Edge(count := cast(Real, x), count, x) for x, _ in cuts[1:]]
    return Partition([owners for _, owners in cuts], edges).simplified()


def _first(holds: Callable[[int], bool], guess: int) -> int:
    """The least whole number at which a test holds, that fails below it and holds above."""
    stride = 1
    if holds(guess):
        low, high = guess - 1, guess
        while holds(low):
            low, high, stride = low - stride, low, 2 * stride
    else:
        low, high = guess, guess + 1
        while not holds(high):
            low, high, stride = high, high + stride, 2 * stride
    while high - low > 1:
        middle = (low + high) // 2
        low, high = (low, middle) if holds(middle) else (middle, high)
    return high
