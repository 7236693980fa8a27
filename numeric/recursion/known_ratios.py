"""Ratios of entries that are known exactly, which prove ties where no enclosure can.

If a decision is reached only where p_a/p_b is constant, as in the tails of two Laplace laws, the
ratio of its probabilities under a and b is a product of such constants. At the next step it may
cancel another of them exactly.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import combinations
from typing import TypeAlias, cast

from flint import fmpq

from numeric.calculus.forms.cell import Forms
from numeric.calculus.forms.form import Form
from numeric.core.arithmetic import to_fmpq
from numeric.model.ratios.pieces import RatioLimit
from numeric.recursion.continuous_space import ContinuousSpace
from numeric.recursion.partition import Edge, precedes
from numeric.recursion.split import Split
from numeric.recursion.walk import Walk

# Column j, and the edges between which its outcomes lie.
Inflow: TypeAlias = tuple[int, Edge | None, Edge | None]


@dataclass(frozen=True)
class Ratio:
    """factor * exp(exponent)"""

    factor: fmpq
    exponent: Form

    def times(self, limit: RatioLimit) -> "Ratio | None":
        if limit.ratio is not None:
            return Ratio(self.factor * limit.ratio, self.exponent)
        return (
            None if limit.exact_log is None else Ratio(self.factor, self.exponent + limit.exact_log)
        )

    def equals(self, other: "Ratio") -> bool:
        quotient = Forms().exp(self.exponent - other.exponent).rational
        return quotient is not None and bool(self.factor * to_fmpq(quotient) == other.factor)


class KnownRatios:
    """`known[j][a, b]` is Y[a][j] / Y[b][j], for a < b."""

    def __init__(self, line: ContinuousSpace, start: Walk) -> None:
        self.line, self.priors = line, cast(list[fmpq], start.priors)
        pairs = list(combinations(range(start.model.size), 2))
        self.known = {
            j: {(a, b): Ratio(y[a] / y[b], Form()) for a, b in pairs if y[a] and y[b]}
            for j, y in enumerate(cast(list[list[fmpq]], start.columns))
            if any(y)
        }

    def touches(self, j: int, a: int, b: int, limit: RatioLimit) -> bool:
        """Whether w_a Y[a][j] p_a = w_b Y[b][j] p_b is proved, where p_a/p_b is `limit`."""
        ratio = self.known.get(j, {}).get((a, b))
        product = ratio and ratio.times(limit)
        return bool(product and product.equals(Ratio(self.priors[b] / self.priors[a], Form())))

    def advance(self, splits: dict[int, Split]) -> None:
        if not self.known:
            return
        sources: dict[int, list[Inflow]] = {}
        for j, split in splits.items():
            for left, right, decisions, _ in split.cells():
                for i in decisions:
                    sources.setdefault(i, []).append((j, left, right))
        known = {}
        for i, parts in sources.items():
            pairs = self.known.get(parts[0][0], ())
            if ratios := {pair: r for pair in pairs if (r := self._common(pair, parts))}:
                known[i] = ratios
        self.known = known

    def _common(self, pair: tuple[int, int], parts: Iterable[Inflow]) -> Ratio | None:
        common = None
        for j, left, right in parts:
            ratio = self.known.get(j, {}).get(pair)
            if ratio and (left or right):
                limit = self._constant(pair, left, right)
                ratio = ratio.times(limit) if limit else None
            if not ratio or (common and not common.equals(ratio)):
                return None
            common = ratio
        return common

    def _constant(
        self, pair: tuple[int, int], left: Edge | None, right: Edge | None
    ) -> RatioLimit | None:
        """The likelihood ratio between two edges, if it is constant there."""
        segments = self.line.segments(*pair)
        for index, (start, piece) in enumerate(segments):
            if isinstance(piece, tuple) or piece.direction or piece.start.infinite:
                continue
            end = segments[index + 1][0] if index + 1 < len(segments) else None
            if (start is None or precedes(start, left)) and (end is None or precedes(right, end)):
                return piece.start
        return None
