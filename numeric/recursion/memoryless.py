"""Laws under which one statistic is exponential, and the decisions that they never leave.

Let a have a smaller rate than b. If a is decided only on half-lines of the statistic, it is at
least as good as b where each of them starts. The laws have no memory, so at the next step it is at
least as good at 0, and hence everywhere. The margin at 0 is often nil, which no ball can show.
"""

from copy import copy
from functools import cache

from numeric.model.ratios.hazards import rate_ratio
from numeric.model.ratios.pieces import Piece, RatioLimit
from numeric.recursion.continuous_space import ContinuousSpace
from numeric.recursion.partition import Edge, precedes
from numeric.recursion.split import Split


class Memoryless:
    """It remembers the splits of the last step."""

    def __init__(self, line: ContinuousSpace) -> None:
        self.line = line
        self.splits: dict[int, Split] = {}
        self.exponential = cache(lambda a, b: rate_ratio(line.laws[a], line.laws[b]) is not None)

    def advance(self, splits: dict[int, Split]) -> None:
        self.splits = splits

    def after(self, splits: dict[int, Split]) -> "Memoryless":
        later = copy(self)
        later.advance(splits)
        return later

    def touches(self, j: int, a: int, b: int, limit: RatioLimit) -> bool:
        """Whether the two do not cross in column j. Their ratio has one finite limit."""
        if not (self.splits and j in (a, b) and self.exponential(a, b)):
            return False
        segments = self.line.segments(a, b)
        ends = [*(start for start, _ in segments[1:]), None]
        return all(
            self._on_half_lines(j, 1 if j == a else -1, piece, start, end)
            for (start, piece), end in zip(segments, ends, strict=True)
            if isinstance(piece, Piece)
        )

    def _on_half_lines(
        self, j: int, favoured: int, piece: Piece, low: Edge | None, high: Edge | None
    ) -> bool:
        """Whether j has the smaller rate, and each of its cells on the piece runs to infinity."""
        if favoured not in (piece.start.infinite, piece.end.infinite):
            return False
        for split in self.splits.values():
            for left, right, decisions, sure in split.cells():
                far = right if piece.end.infinite else left
                outside = far is None or precedes(far, low) or precedes(high, far)
                if j in decisions and not (sure and outside):
                    return False
        return True
