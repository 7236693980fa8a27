"""Counts: Poisson hypotheses, alone or with finite ones. The edge at k lies just below count k."""

from collections import defaultdict
from collections.abc import Sequence
from fractions import Fraction
from functools import lru_cache
from itertools import accumulate

from flint import fmpq

from numeric.core.arithmetic import Number, Pointwise, to_fmpq
from numeric.core.errors import Undecided
from numeric.core.value import dyadic
from numeric.families.base import Finite
from numeric.families.poisson import Poisson
from numeric.model.model import Model
from numeric.recursion.partition import Edge, Order, Owners, Partition
from numeric.recursion.space import Cumulative, Space, Weights
from numeric.recursion.walk import Coincidence

_REMEMBERED = 1 << 16  # values of one function
_NEAR_BITS = 16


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
        self._tails: dict[tuple[int, int], dict[int, Number]] = defaultdict(dict)
        remember = lru_cache(_REMEMBERED)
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
        mantissa, exponent = dyadic(self.ops.mid(crossing + self.ops.number(1) / 2))
        x = max(mantissa << exponent if exponent >= 0 else mantissa >> -exponent, 0)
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
        upper = x > self.poisson[k].mean
        tail = self._tail(k, x, 1) if upper else self._tail(k, x - 1, -1)
        return (1, -tail) if upper else (0, tail)

    def _tail(self, k: int, start: int, outward: int) -> Number:
        """The mass from a count outwards. The ratio of the terms falls, which bounds the rest."""
        ops, mean, known = self.ops, self.means[k], self._tails[k, outward]
        if len(known) > _REMEMBERED:
            known.clear()
        terms, count, term = [], start, ops.exp(self._log_mass(k, start))
        if not term > 0:
            raise Undecided("a count is too large for the precision")
        near, negligible = term / (1 << _NEAR_BITS), term / (1 << ops.bits + _NEAR_BITS)
        while count not in known and not term < negligible:
            terms.append(term)
            ratio = mean / (count + 1) if outward > 0 else count / mean
            term, count = term * ratio, count + outward
        total = known[count] if count in known else ops.widen(0 * term, term / (1 - ratio))
        # The tails of nearby counts come free, and an edge that moves will want them.
        for term in reversed(terms):
            total, count = total + term, count - outward
            if term > near:
                known[count] = total
        return total
