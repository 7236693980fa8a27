"""The regions in which each hypothesis has the largest weighted density, for given weights."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction

from flint import arb, fmpq

from numeric.core.arithmetic import Arithmetic, Rationals, Real, to_fmpq
from numeric.core.errors import NotRational
from numeric.core.precision import as_ball
from numeric.core.value import Accuracy, Raw, Value
from numeric.model.model import Model
from numeric.model.ratios.pieces import RatioLimit
from numeric.recursion.partition import Edge
from numeric.recursion.regions import RegionWalk
from numeric.recursion.split import Split


@dataclass(frozen=True, slots=True)
class Region:
    """After the decision `previous`, an observation from `low` to `high` leads to `decision`.

    An infinite end is None, and so is `previous` at n = 1. For a discrete model both ends belong
    to the region. Where ties are split, the decision is made with probability `share`.
    """

    n: int
    previous: int | None
    decision: int
    low: Value | None
    high: Value | None
    accuracy: Accuracy
    share: Fraction = Fraction(1)


class Cutter(RegionWalk):
    """With `assume`, numbers that cannot be told apart are equal at any precision."""

    def __init__(self, model: Model, ops: Arithmetic[Real], assume: bool = False) -> None:
        super().__init__(model, ops, assume=assume)

    def assume_equal(self) -> None:
        self.assumed += 1

    def log_weights(self, weights: Sequence[Raw]) -> dict[int, Real]:
        """Relative to the first that is not 0, so that equal fractions give exactly 0."""
        live = {k: weight for k, weight in enumerate(weights) if not bool(weight == 0)}
        first = next(iter(live))
        if isinstance(self.ops, Rationals):
            return dict.fromkeys(live, fmpq(0))  # fractions are compared without logarithms
        return {k: arb(1 if k == first else w / live[first]).log() for k, w in live.items()}

    def divide(self, previous: int, weights: Sequence[Raw]) -> Split:
        """Ties go by the model's rule, as if the last decision had been `previous`."""

        def touches(a: int, b: int, limit: RatioLimit) -> bool:
            return limit.ratio is not None and bool(weights[a] * limit.ratio == weights[b])

        priors = map(to_fmpq, self.model.priors)
        column = [weight / w for weight, w in zip(weights, priors, strict=True)]
        self.columns = [column] * len(column)
        return self.cut(previous, self.log_weights(weights), touches)

    def regions(
        self, split: Split, n: int, previous: int, accuracy: Accuracy, digits: int
    ) -> Iterator[Region]:
        """From left to right, as far as the supports reach. `accuracy` is that of the cells."""
        laws = [self.model.hypotheses[k] for k in split.live]
        supports = [law.support for law in laws]
        lows, highs = ([x for x in ends if x is not None] for ends in zip(*supports, strict=True))
        first = self._end(min(lows)) if len(lows) == len(laws) else None
        last = self._end(max(highs)) if len(highs) == len(laws) else None
        inexact = Accuracy.weakest(accuracy, Accuracy.CERTIFIED)
        least = accuracy if accuracy is Accuracy.ESTIMATED else Accuracy.EXACT
        for left, right, decisions, _ in split.cells():
            low = self._place(left) if left else first
            high = self._place(right) if right else last
            if right and isinstance(high, fmpq) and self.model.is_discrete:
                high -= 1  # an edge lies just below its count
            ends = [
                x if x is None else Value(x, Accuracy.EXACT if _is_fraction(x) else inexact, digits)
                for x in (low, high)
            ]
            known = Accuracy.weakest(least, *(x.accuracy for x in ends if x is not None))
            for decision in decisions:
                share = Fraction(1, len(decisions))
                yield Region(
                    n, previous if n > 1 else None, decision, ends[0], ends[1], known, share
                )

    def _end(self, point: Fraction | int) -> Raw:
        with suppress(NotRational):
            return to_fmpq(point)
        return as_ball(self.ops.number(point))

    def _place(self, edge: Edge) -> Raw:
        if isinstance(edge.point, Fraction | int):
            return self._end(edge.point)
        if isinstance(x := edge.low, arb) and x.is_exact():
            return x.fmpq()
        return as_ball(x)


def _is_fraction(x: Raw) -> bool:
    return isinstance(x, fmpq)
