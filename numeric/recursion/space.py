"""What the recursion asks of a sample space that is not finite."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import TypeAlias

from numeric.core.arithmetic import Real
from numeric.model.ratios.pieces import RatioLimit
from numeric.recursion.partition import Edge, Partition

# P(X <= x) as a whole part, 0 or 1, and a signed tail: differences then keep their digits.
Cumulative: TypeAlias = tuple[int, Real]
# (a, b, a limit of p_a/p_b) -> whether the weighted densities are proved to tie there, or at
# least not to cross near it
Touches: TypeAlias = Callable[[int, int, RatioLimit], bool]


@dataclass(slots=True)
class Weights:
    """A column of the matrix, with the logarithms of prior times entry where it is not 0."""

    entries: Sequence[Real]
    logs: Mapping[int, Real]
    touches: Touches


class Space(ABC):
    """`supports[k]` is the partition when hypothesis k has no rival."""

    supports: list[Partition]
    slivers = 0  # met in duels; see `Split`

    @abstractmethod
    def duel(self, weights: Weights, a: int, b: int) -> Partition:
        """The partition between two hypotheses, with a < b."""

    @abstractmethod
    def cumulative(self, edge: Edge, live: Sequence[int]) -> list[Cumulative]:
        """The probability below a sharp edge, under each of these hypotheses."""
