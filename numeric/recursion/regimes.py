"""One formula for many steps.

While every column stays in a box for which its split is sure, a step is a fixed sum of tails at
thresholds, and one matrix of balls holds its derivatives.
"""

from collections.abc import Mapping, Sequence
from typing import NamedTuple, TypeAlias, cast

from flint import arb, arb_mat

from numeric.core.arithmetic import Function
from numeric.core.errors import Undecided
from numeric.model.ratios.pieces import Piece
from numeric.recursion.continuous_space import ContinuousSpace
from numeric.recursion.fluxes import Fluxes
from numeric.recursion.lasting_splits import LogRanges, pivot
from numeric.recursion.partition import Edge
from numeric.recursion.space import Cumulative
from numeric.recursion.split import Split

# This tail is added to the mass with the first number, and taken from that with the second.
_Term: TypeAlias = tuple[Function[arb], int, int]


class _Threshold(NamedTuple):
    """Where the log ratio is that of the entry at `b` to the one at `a`, plus `log_odds`."""

    a: int
    b: int
    log_odds: arb
    crossing: Function[arb]
    terms: list[_Term]


class _Motion(NamedTuple):
    """A threshold's `edge` throughout the boxes, and its place at the first step.

    For each of its terms there is the hypothesis, and the term's derivative over the density.
    """

    edge: Edge
    start: arb
    hypotheses: list[int]
    factors: list[arb]


class Regime:
    """The step for all matrices whose columns lie in these boxes, and so have these splits.

    A matrix is a list, with the entry of column j under hypothesis k at the place j m + k. Each of
    the `routes` sends a share of one entry, its mass, to another. `masses` are those at `start`.
    It raises `Undecided` if a threshold may meet the end of a support.
    """

    def __init__(
        self,
        line: ContinuousSpace,
        columns: Mapping[int, tuple[LogRanges, Split]],
        start: Sequence[arb],
    ) -> None:
        self.line, self.priors = line, cast("list[arb]", line.priors)
        self.m = m = len(self.priors)
        self.zeros = [arb(0)] * (m * m)
        self.routes: list[tuple[int, int]] = []
        self.fixed: list[arb] = []  # of each mass, the part that depends on no threshold
        self.thresholds: list[_Threshold] = []
        self.motions: list[_Motion] = []
        self.limits: list[tuple[int, int, arb, arb]] = []  # on the ratio of an entry to its pivot
        tails: list[tuple[arb, int, int]] = []
        for j, (ends, split) in columns.items():
            self._add_column(j, split, start, tails)
            first = pivot(j, ends)
            for k in ends.keys() - {first}:
                odds = self.priors[first] / self.priors[k]
                low, high = (end.exp() * odds for end in ends[k])
                self.limits.append((j * m + first, j * m + k, low, high))
        self.masses = self.fixed.copy()
        for tail, gain, loss in tails:
            self.masses[gain] += tail
            self.masses[loss] -= tail

    def _add_column(
        self, j: int, split: Split, start: Sequence[arb], tails: list[tuple[arb, int, int]]
    ) -> None:
        """`tails` gets the values of its terms at the start."""
        line, m, zero = self.line, self.m, self.zeros[0]
        numbers: dict[tuple[int, int], int] = {}

        def route(i: int, k: int) -> int:
            if (i, k) not in numbers:
                numbers[i, k] = len(self.routes)
                self.routes.append((j * m + k, i * m + k))
                self.fixed.append(zero)
            return numbers[i, k]

        below: list[list[Cumulative]] = []  # each edge, less the tails that move with it
        for edge, lefts, rights in zip(
            split.edges, split.decisions, split.decisions[1:], strict=False
        ):
            if edge.piece is None:
                below.append(line.cumulative(edge, split.live))
                continue
            inside = [line.is_inside(edge, k) for k in split.live]
            (a, b), crossing = edge.pair, cast("Function[arb]", edge.piece.crossing)
            log_odds = (self.priors[b] / self.priors[a]).log()
            x = crossing((start[j * m + b] / start[j * m + a]).log() + log_odds)
            self.thresholds.append(
                _Threshold(j * m + a, j * m + b, log_odds, crossing, terms := [])
            )
            self.motions.append(motion := _Motion(edge, x, [], []))
            below.append(found := line.cumulative(Edge(x, x), split.live))
            ways = len(lefts) * len(rights)  # more than one if a tie is split
            for position, k in enumerate(split.live):
                if inside[position]:
                    upper, rest = found[position]
                    found[position], factor = (upper, zero), arb(1 - 2 * upper) / ways
                    tail = _shared(cast("Function[arb]", line.tails[k][upper]), ways)
                    for left in lefts:
                        for right in rights:
                            ends = (route(left, k), route(right, k))[:: 1 - 2 * upper]
                            terms.append((tail, ends[0], ends[1]))
                            tails.append((cast(arb, rest) * factor, ends[0], ends[1]))
                            motion.hypotheses.append(k)
                            motion.factors.append(factor)
        for i, row in split.masses(below, m, zero).items():
            for k, mass in enumerate(cast("list[arb]", row)):
                if not mass.is_zero():
                    self.fixed[route(i, k)] = mass

    @property
    def revives(self) -> bool:
        """Whether an entry that is 0 ceases to be."""
        sources, targets = map(set, zip(*self.routes, strict=True))
        return not targets <= sources

    def holds(self, y: Sequence[arb]) -> bool:
        for a, b, low, high in self.limits:  # noqa: SIM110, as a generator is twice as slow
            if not low < y[b] / y[a] < high:
                return False
        return True

    def masses_at(self, y: Sequence[arb]) -> list[arb]:
        masses = self.fixed.copy()
        for a, b, log_odds, crossing, terms in self.thresholds:
            x = crossing((y[b] / y[a]).log() + log_odds)
            for tail, gain, loss in terms:
                masses[gain] += (value := tail(x))
                masses[loss] -= value
        return masses

    def step(self, y: Sequence[arb], masses: Sequence[arb]) -> list[arb]:
        new = self.zeros.copy()
        for (source, target), mass in zip(self.routes, masses):  # noqa: B905, which is slower
            new[target] += y[source] * mass
        return new

    def derivatives(self, fluxes: Fluxes) -> tuple[arb_mat, arb_mat]:
        """A shear S, and throughout the boxes the derivatives of a step by v = y - S y.

        That is each entry less a typical multiple of its column's pivot. Thresholds depend on these
        differences, which may stay far more accurate than the entries, and hardly on the pivot.
        """
        size, one = len(self.zeros), arb(1)
        shear, slopes, masses = arb_mat(size, size), self.zeros * size, self.masses.copy()
        pivots, ratios, typical = list(range(size)), [one] * size, [one] * size
        for first, place, low, high in self.limits:
            pivots[place], ratios[place] = first, low.union(high)
            typical[place] = shear[place, first] = ratios[place].mid()
        for (a, b, _, _, terms), motion in zip(self.thresholds, self.motions, strict=True):
            # The level is log(y_b / y_a). These are its derivatives, times the pivot.
            rises = {a: -1 / ratios[a], b: 1 / ratios[b]}
            rises[pivots[a]] = typical[b] / ratios[b] - typical[a] / ratios[a]
            x, stretch = cast(arb, motion.edge.low), cast(Piece, motion.edge.piece).stretch
            found = fluxes.over(x, stretch.log_ratio, motion.hypotheses)
            for (_, gain, loss), factor, (density, flux) in zip(
                terms, motion.factors, found, strict=True
            ):
                masses[gain] += (change := density * factor * (x - motion.start))
                masses[loss] -= change
                (source, into), (_, out) = self.routes[gain], self.routes[loss]
                flux *= factor * ratios[source]
                for place, rise in rises.items():
                    slopes[into * size + place] += (slope := flux * rise)
                    slopes[out * size + place] -= slope
        for (source, target), mass in zip(self.routes, masses, strict=True):
            slopes[target * size + source] += mass
            if pivots[source] != source:
                slopes[target * size + pivots[source]] += mass * typical[source]
        if not all(map(arb.is_finite, slopes)):
            raise Undecided("a step has no bounded derivative")
        return shear, arb_mat(size, size, slopes)


def _shared(tail: Function[arb], ways: int) -> Function[arb]:
    return tail if ways == 1 else lambda x: tail(x) / ways
