"""Laws under which one statistic is exponential, and the decisions that they never leave.

Let a have a smaller rate than b. If a is decided only on half-lines of the statistic, it is at
least as good as b where each of them starts. The laws have no memory, so at the next step it is at
least as good at 0, and hence everywhere. The margin at 0 is often nil, which no ball can show.
"""

from dataclasses import dataclass
from fractions import Fraction
from itertools import permutations

from numeric.families.base import Bound, Distribution
from numeric.families.beta import Beta
from numeric.families.exponential import Exponential
from numeric.families.laplace import Laplace
from numeric.families.uniform import Uniform
from numeric.model.ratios.pieces import Limit
from numeric.recursion.continuous_space import Line
from numeric.recursion.partition import precedes
from numeric.recursion.split import Split

_ZERO, _ONE = Fraction(0), Fraction(1)


@dataclass(frozen=True)
class Statistic:
    """It is 0 at `origin`, and grows without bound towards each other end of the support."""

    low: Bound
    origin: Fraction
    high: Bound


def exponential_rates(law: Distribution) -> dict[Statistic, Fraction]:
    """The rate of x, |x - loc|, -log x or -log(1 - x), for those that are exponential."""
    if isinstance(law, Exponential):
        return {Statistic(_ZERO, _ZERO, None): law.rate}
    if isinstance(law, Laplace):
        return {Statistic(None, law.loc, None): 1 / law.scale}
    if not (isinstance(law, Beta) or law == Uniform(_ZERO, _ONE)):
        return {}
    a, b = (law.a, law.b) if isinstance(law, Beta) else (_ONE, _ONE)
    shapes = (_ONE, a, b), (_ZERO, b, a)
    return {Statistic(_ZERO, origin, _ONE): rate for origin, rate, other in shapes if other == 1}


class Memoryless:
    """`leading` has the pairs (a, b) for which b is nowhere better than a after decision a."""

    def __init__(self, line: Line) -> None:
        self.narrower: dict[tuple[int, Statistic], list[int]] = {}
        for (a, ours), (b, theirs) in permutations(enumerate(map(exponential_rates, line.laws)), 2):
            for statistic, rate in ours.items():
                if rate < theirs.get(statistic, 0):
                    self.narrower.setdefault((a, statistic), []).append(b)
        self.edges = {
            s: [line.fixed(x) for x in (s.low, s.origin, s.high)] for _, s in self.narrower
        }
        self.leading: set[tuple[int, int]] = set()

    def touches(self, j: int, a: int, b: int, limit: Limit) -> bool:
        """Whether the two do not cross in column j. Their one finite limit is at the origin."""
        return j in (a, b) and (j, a + b - j) in self.leading

    def advance(self, splits: dict[int, Split]) -> None:
        self.leading = {
            (a, b)
            for (a, statistic), others in self.narrower.items()
            if self._on_half_lines(a, statistic, splits)
            for b in others
        }

    def _on_half_lines(self, a: int, statistic: Statistic, splits: dict[int, Split]) -> bool:
        low, origin, high = self.edges[statistic]
        for split in splits.values():
            for left, right, decisions, sure in split.cells():
                if a not in decisions:
                    continue
                from_low = left is None or precedes(left, low)
                to_high = right is None or precedes(high, right)
                upward = to_high and precedes(origin, left) and statistic.origin != statistic.high
                downward = (
                    from_low and precedes(right, origin) and statistic.origin != statistic.low
                )
                if not (sure and (upward or downward or (from_low and to_high))):
                    return False
        return True
