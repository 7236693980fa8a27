"""Counts: Poisson hypotheses, alone or with finite ones. The edge at k lies just below count k."""

from collections.abc import Sequence
from fractions import Fraction
from functools import lru_cache
from itertools import accumulate

from flint import arb, fmpq

from numeric.arithmetic import Number, Pointwise, to_fmpq
from numeric.errors import Undecided
from numeric.families.base import Finite
from numeric.families.poisson import Poisson
from numeric.model import Model
from numeric.recursion.partition import Edge, Order, Owners, Partition
from numeric.recursion.space import Cumulative, Space, Weights
from numeric.recursion.walk import Coincidence


class Lattice(Space):
    """Unless coincidences are being assumed, finite hypotheses have fractions as probabilities."""

    def __init__(self, model: Model, ops: Pointwise, order: Order) -> None:
        self.ops, self.order, self.priors = ops, order, [to_fmpq(w) for w in model.priors]
        laws = list(enumerate(model.hypotheses))
        self.finite = {k: law.probabilities for k, law in laws if isinstance(law, Finite)}
        self.poisson = {k: law for k, law in laws if isinstance(law, Poisson)}
        self.means = {k: ops.number(law.mean) for k, law in self.poisson.items()}
        self.log_means = {k: ops.log(mean) for k, mean in self.means.items()}
        self._below = {k: [Fraction(0), *accumulate(ps)] for k, ps in self.finite.items()}
        remember = lru_cache(1 << 16)
        self._cumulative, self._log_mass = (
            remember(self._cumulative_at),
            remember(self._log_mass_at),
        )
        self.supports = [
            self._partition(
                [(k,) * bool(p) for p in self.finite.get(k, ())], (k,) * (k in self.means)
            )
            for k in range(model.size)
        ]

    def _partition(self, counts: Sequence[Owners], rest: Owners) -> Partition:
        """With these owners of 0, 1, ..., and `rest` as the owners of all larger counts."""
        edges = [Edge(x, x, x) for x in range(1, len(counts) + 1)]
        return Partition([*counts, rest], edges).simplified()

    def duel(self, weights: Weights, a: int, b: int) -> Partition:
        if a in self.finite or b in self.finite:
            length = max(len(self.finite.get(k, ())) for k in (a, b))
            counts = [self._best(weights, a, b, x) for x in range(length)]
            return self._partition(counts, tuple(k for k in (a, b) if k in self.poisson))
        # The weighted masses are exponentials of linear functions of the count.
        small, large = (a, b) if self.poisson[a].mean < self.poisson[b].mean else (b, a)
        lead = weights.logs[small] - weights.logs[large] + self.means[large] - self.means[small]
        crossing = lead / (self.log_means[large] - self.log_means[small])
        if not (self.ops.is_finite(crossing) and 4 * self.ops.rad(crossing) < 1):
            raise Undecided("two Poisson means are too close")
        middle = self.ops.mid(crossing + self.ops.number(1) / 2)
        x = max(int(middle.floor().unique_fmpz() if isinstance(middle, arb) else middle), 0)
        nearest = ((a, b), (small,), (large,))[self._sign(crossing - x)]
        result = Partition([(small,)])
        result.cut(Edge(x, x, x) if x else None, nearest, self.order)
        result.cut(Edge(x + 1, x + 1, x + 1), (large,), self.order)
        return result.simplified()

    def _best(self, weights: Weights, a: int, b: int, x: int) -> Owners:
        logs = {k: log for k in (a, b) if (log := self._log_mass(k, x)) is not None}
        if len(logs) < 2:
            return tuple(logs)
        if all(isinstance(weights.entries[k], fmpq) and k in self.finite for k in (a, b)):
            scores = [
                self.priors[k] * weights.entries[k] * to_fmpq(self.finite[k][x]) for k in logs
            ]
            return tuple(k for k, score in zip(logs, scores, strict=True) if score == max(scores))
        lead = weights.logs[a] + logs[a] - weights.logs[b] - logs[b]
        return ((a, b), (a,), (b,))[self._sign(lead)]

    def _sign(self, x: Number) -> int:
        if not (sign := self.order.below(1, 1 + x) - self.order.below(1 + x, 1)):
            if self.order.identify is None:
                raise Coincidence("two hypotheses may tie at one count")
            self.order.identify()
        return sign

    def _log_mass_at(self, k: int, x: int) -> Number | None:
        if k in self.poisson:
            return self.poisson[k].log_mass(self.ops)(self.ops.number(x))
        masses = self.finite[k]
        return self.ops.log(self.ops.number(masses[x])) if x < len(masses) and masses[x] else None

    def cumulative(self, edge: Edge, live: Sequence[int]) -> list[Cumulative]:
        return [self._cumulative(k, edge.low) for k in live]

    def _cumulative_at(self, k: int, x: int) -> Cumulative:
        ops = self.ops
        if k in self.finite:
            below = self._below[k][min(x, len(self.finite[k]))]
            whole = round(below)
            return whole, (ops.number if self.order.identify else to_fmpq)(below - whole)
        # Sum the smaller tail outwards. The ratio of its terms falls, which bounds the rest.
        mean, upper = self.means[k], x > self.poisson[k].mean
        total, term, count = 0, ops.number(1), x if upper else x - 1
        first, negligible = ops.exp(self._log_mass(k, count)), ops.number(1) / (1 << ops.bits)
        while True:
            total += term
            ratio = mean / (count + 1) if upper else count / mean
            term, count = term * ratio, count + (1 if upper else -1)
            if term < negligible:
                tail = first * ops.widen(total, term / (1 - ratio))
                return (1, -tail) if upper else (0, tail)
