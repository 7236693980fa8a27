"""The decision regions of step n, from the matrices before and after it.

The matrix before the step gives the weights. Where its balls leave a comparison open, every way of
settling it is tried, and those that do not lead to the matrix after the step are ruled out.
"""

import math
import sys
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from itertools import product

from flint import arb, fmpq

from numeric.core.arithmetic import Balls, Rationals, Real, to_fmpq, working_precision
from numeric.core.errors import NotRational, Undecided
from numeric.core.matrices import Matrix
from numeric.core.precision import Precision, as_ball, is_tight, refuse_inexact
from numeric.core.value import Accuracy, Raw, Value, bits_for, lossless_bits
from numeric.model.model import Model
from numeric.recursion.attempts import is_proved
from numeric.recursion.cutter import Cutter, Region
from numeric.recursion.partition import Edge
from numeric.recursion.split import Split
from numeric.recursion.walk import Moves, carry

_COMBINATIONS = 256  # of the ways to settle the columns
_LEAN_BITS = 12  # by which a lean exceeds the radii of the weights


def origin(size: int) -> Matrix[Value]:
    """Before the first observation the decision is 0, so that the first step is Bayes' rule."""
    return [[Value.exact(int(j == 0)) for j in range(size)]] * size


class RegionFinder:
    """It may be known that some decision is revised at every step, or that one never is."""

    def __init__(
        self, model: Model, precision: Precision, moving: bool = False, absorbing: int | None = None
    ) -> None:
        self.absorbing = absorbing
        self.model, self.precision, self.moving = model, precision, moving
        self.proved = is_proved(model) and precision.arithmetic != "mpmath"
        self._cutters: dict[tuple[int, bool], Cutter] = {}

    def regions(
        self, n: int, before: Matrix[Value], after: Matrix[Value], insist: bool
    ) -> list[Region]:
        """It raises `Undecided` if more digits of the matrices may help, unless told to insist."""
        entries = [y for row in before for y in row]
        accuracy = Accuracy.weakest(*(y.accuracy for y in entries))
        if accuracy is Accuracy.EXACT and self.precision.arithmetic == "auto":
            with suppress(NotRational):
                cutter = self._exact_cutter
                splits = {j: cutter.divide(j, w) for j, w in self._weights(before).items()}
                return self._listed(cutter, splits, n, accuracy)
        # A tiny entry needs all its bits beside 1 only if it puts a threshold next to an end.
        least = bits_for(after[0][0].digits) + 128
        bits = max(min(lossless_bits(*entries), sys.maxsize if insist else 2 * least), least)
        with working_precision(-(-bits // 128) * 128) as balls:
            weights, cutter = self._weights(before), self._cutter(balls, assume=False)
            splits = {}
            for j, column in weights.items():
                if n > 1 and j == self.absorbing:
                    splits[j] = Split(list(cutter.log_weights(column)), [(j,)])
                    continue
                with suppress(Undecided):
                    if not (split := cutter.divide(j, column)).unsure:
                        splits[j] = split
            sure = self.proved
            if len(splits) < len(weights):
                if not insist:
                    raise Undecided("a tie cannot be told from a near miss")
                splits, is_settled = self._settled(balls, weights, splits, before, after)
                sure = sure and is_settled
            found = self._listed(cutter, splits, n, accuracy if sure else Accuracy.ESTIMATED)
        ends = (x.raw for r in found for x in (r.low, r.high) if x is not None)
        if not (insist or all(is_tight(x, self.precision.bits) for x in ends)):
            raise Undecided("a threshold is not yet known to all its digits")
        if any(region.accuracy is not Accuracy.EXACT for region in found):
            refuse_inexact(self.precision, "a threshold is not a fraction")
        return found

    @cached_property
    def _exact_cutter(self) -> Cutter:
        return Cutter(self.model, Rationals())

    def _cutter(self, balls: Balls, assume: bool) -> Cutter:
        if (key := (balls.bits, assume)) not in self._cutters:
            self._cutters[key] = Cutter(self.model, balls, assume)
        return self._cutters[key]

    def _weights(self, matrix: Matrix[Value]) -> dict[int, list[Raw]]:
        """Prior times entry, for each decision that can have been made."""
        priors = list(map(to_fmpq, self.model.priors))
        return {
            j: [w * y.raw if y else fmpq(0) for w, y in zip(priors, column, strict=True)]
            for j, column in enumerate(zip(*matrix, strict=True))
            if any(column)
        }

    def _listed(
        self, cutter: Cutter, splits: dict[int, Split], n: int, accuracy: Accuracy
    ) -> list[Region]:
        digits = self.precision.digits
        return [
            r for j in sorted(splits) for r in cutter.regions(splits[j], n, j, accuracy, digits)
        ]

    def _settled(
        self,
        balls: Balls,
        weights: dict[int, list[Raw]],
        sure: dict[int, Split],
        before: Matrix[Value],
        after: Matrix[Value],
    ) -> tuple[dict[int, Split], bool]:
        """A split for every column, and whether no other could be right. Ties come first."""
        cutter, complete = self._cutter(balls, assume=True), True
        ways: dict[int, list[Split]] = {}
        for j, column in weights.items():
            tried = [sure[j]] if j in sure else _ways(cutter, balls.bits, j, column)
            complete = complete and None not in tried
            if self.moving and j not in sure and (stay := tried[1 + j]) and not stay.edges:
                tried, complete = [tried[2 - j]], True  # the doubt was whether anything moves
            ways[j] = list({tuple(s.decisions): s for s in reversed(tried) if s}.values())
            ways[j].sort(key=lambda split: not tried[0] or split.decisions != tried[0].decisions)
        if not 0 < math.prod(map(len, ways.values())) <= _COMBINATIONS:
            if not all(ways.values()):
                raise Undecided("a threshold lies too near the end of its range")
            return {j: splits[0] for j, splits in ways.items()}, False
        columns = [[y.raw for y in column] for column in zip(*before, strict=True)]
        wanted = [y.raw for column in zip(*after, strict=True) for y in column]
        options = [[(s, cutter.moves(s, s.edges)) for s in splits] for splits in ways.values()]
        fitting = []
        for choice in product(*options):
            reached = carry(columns, dict(zip(ways, (m for _, m in choice), strict=True)), arb(0))
            if _overlap([y for column in reached for y in column], wanted):
                fitting.append(choice)
        first = fitting[0] if fitting else next(product(*options))
        alike = all(
            _alike(a, b) for other in fitting for (_, a), (_, b) in zip(first, other, strict=True)
        )
        splits = {j: split for j, (split, _) in zip(ways, first, strict=True)}
        return splits, complete and alike and bool(fitting)


def _ways(cutter: Cutter, bits: int, j: int, weights: list[Raw]) -> list[Split | None]:
    """The split if what is in doubt is a tie, and then if each hypothesis wins it; or None."""
    known = min(bits - 32, *(arb(w).rel_accuracy_bits() for w in weights))
    lean, logs = 1 + arb(2) ** (_LEAN_BITS - known), cutter.log_weights(weights)
    found: list[Split | None] = []
    for favoured in None, *logs:
        try:
            split = cutter.divide(
                j, [w * lean if k == favoured else w for k, w in enumerate(weights)]
            )
            found.append(replace(split, edges=[_upright(edge, logs) for edge in split.edges]))
        except Undecided:
            found.append(None)
    return found


def _upright(edge: Edge, logs: dict[int, Real]) -> Edge:
    """Where an edge that was found for leaning weights lies for the true ones."""
    if not (piece := edge.piece):
        return edge
    level = logs[edge.pair[1]] - logs[edge.pair[0]]
    for limit, end in (piece.start, piece.low), (piece.end, piece.high):
        if limit.log is not None and _overlap([level], [limit.log]):
            if end is None:
                raise Undecided("a threshold may lie at infinity")
            return Edge(x := arb(as_ball(edge.low)).union(as_ball(end)), x)
    return Edge(crossing := piece.crossing(level), crossing)


def _overlap(ours: Sequence[Real], theirs: Sequence[Real]) -> bool:
    return all(arb(as_ball(x)).overlaps(as_ball(y)) for x, y in zip(ours, theirs, strict=True))


def _alike(ours: Moves, theirs: Moves) -> bool:
    """Whether two splits differ at most by regions that may be empty."""
    nothing = [fmpq(0)] * len(next(iter(ours.values())))
    return all(_overlap(ours.get(i, nothing), theirs.get(i, nothing)) for i in {*ours, *theirs})
