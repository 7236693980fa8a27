"""Balls that stay tight: the mean-value form of a step, with the errors in an ellipsoid.

Plain ball arithmetic forgets that what one decision loses another gains, and wastes about a bit a
step. Here the centre is stepped as an exact point, and its relative errors e follow e' = J e + d,
with J enclosed over the whole ball. It costs more a step, so it starts only when it is needed.
"""

import math
from collections.abc import Mapping, Sequence
from functools import partial
from typing import TYPE_CHECKING, TypeAlias, cast

from flint import arb

from numeric.core.arithmetic import Balls, Real
from numeric.core.errors import Undecided
from numeric.model.model import Model
from numeric.recursion.continuous_space import ContinuousSpace
from numeric.recursion.partition import Edge
from numeric.recursion.regimes import Logs, Regime
from numeric.recursion.regions import RegionWalk
from numeric.recursion.split import Split
from numeric.recursion.walk import Coincidence, Columns, Walk, carry

if TYPE_CHECKING:
    from numeric.recursion.ellipsoid import Ellipsoid

_Moves: TypeAlias = Mapping[int, Sequence[arb]]

LARGEST_TRACKED = 30  # hypotheses; an ellipsoid costs m^6 a step
_LEAST_BITS = 50  # of accuracy, so that second-order terms are small
_RESERVE = 24  # bits, that an ellipsoid loses at once


class Unstable(Undecided):
    """The errors have grown until they used up the spare bits."""


class EnclosingWalk(RegionWalk):
    """Raises `Undecided` as soon as an entry has fewer than `needed` bits of accuracy.

    `horizon` is the last step that will be wanted.
    """

    ops: Balls

    def __init__(
        self, model: Model, ops: Balls, start: Walk, assume: bool, needed: int, horizon: int
    ) -> None:
        super().__init__(model, ops, start, assume)
        self.needed, self.horizon, self.first = max(needed, _LEAST_BITS), horizon, start.n
        self.tracking, self.accuracy = False, ops.bits - 2.0
        self.marks = [self.accuracy] * 2  # the accuracy at the last two powers of 2
        self.centre: list[list[arb]] = []
        self.errors: Ellipsoid | None = None
        self.regimes: list[Regime] = []
        if isinstance(self.space, ContinuousSpace):
            self.densities = [law.density(ops) for law in self.space.laws]
            self.regimes = [
                Regime(partial(self.cut, j), partial(self.touches, j))
                for j in range(0 if assume else model.size)
            ]

    def resume(self, n: int, columns: Columns) -> None:
        super().resume(n, columns)
        self.errors, self.tracking = None, isinstance(self.space, ContinuousSpace)
        self.accuracy = -max(_error_exponents(columns))

    def split(self, j: int, logs: Mapping[int, Real]) -> Split:
        return self.regimes[j].split(cast(Logs, logs)) if self.regimes else super().split(j, logs)

    def carried(self, splits: dict[int, Split]) -> Columns:
        columns = self._mean_value(splits) if self.tracking else None
        if columns is None:
            columns, self.errors = super().carried(splits), None
        self.accuracy = accuracy = -max(_error_exponents(columns))
        if accuracy < self.needed:
            if any(split.slivers for split in splits.values()):
                raise Undecided("a threshold lies too near the end of its range")
            if self.blurred:
                raise Coincidence("a tie cannot be told from a near miss")
            raise Unstable("the model is too unstable")
        self.tracking = self.tracking or self._would_run_out(accuracy)
        return columns

    def _would_run_out(self, accuracy: float) -> bool:
        if not isinstance(self.space, ContinuousSpace) or self.model.size > LARGEST_TRACKED:
            return False
        spare, lost = accuracy - self.needed, self.ops.bits - accuracy
        if (self.n + 1).bit_count() == 1:
            self.marks = [self.marks[1], accuracy]
        # Where few paths still move, plain balls lose only a few bits each time that n doubles.
        doublings = math.log2(self.horizon) - math.log2(self.n + 1)
        since = 1 + math.log2(self.n + 1) % 1
        if (self.marks[0] - accuracy) / since * doublings < spare - 2 * _RESERVE:
            return False
        rate = (lost - 4) / (self.n + 1 - self.first)
        return spare < lost + _RESERVE and rate * min(self.horizon - self.n - 1, 1 << 30) > spare

    def _mean_value(self, splits: dict[int, Split]) -> Columns | None:
        """The next matrix, unless plain balls are better or a derivative cannot be enclosed."""
        from numeric.recursion.ellipsoid import Ellipsoid

        if self.errors is None:
            self.errors = Ellipsoid(_error_exponents(self.columns))
            self.centre = [[cast(arb, y).mid() for y in column] for column in self.columns]
        moves = {j: cast(_Moves, self.moves(s, self._centred(j, s))) for j, s in splits.items()}
        new = carry(self.centre, moves, arb(0))
        added = _error_exponents(new)
        centre = [[y.mid() for y in column] for column in new]
        # A zone as wide as the ball would feed the errors back into themselves, faster than a box.
        if max(added) > (2 * _RESERVE - self.ops.bits if self.blurred else -_LEAST_BITS):
            return None
        error = max(*added, -self.accuracy)
        if not (jacobian := self._jacobian(splits, moves, centre, error)):
            return None
        self.errors.advance(*jacobian, added)
        self.centre, exponents = centre, iter(self.errors.exponents())
        return [[y * arb(1, (1, next(exponents))) for y in column] for column in centre]

    def _centred(self, j: int, split: Split) -> list[Edge]:
        """The edges at the centre of the ball."""
        return split.at(self.logs(self.centre[j], split.live)).edges if split.edges else []

    def _jacobian(
        self, splits: dict[int, Split], moves: dict[int, _Moves], new: list[list[arb]], error: float
    ) -> tuple[list[int], list[float], float] | None:
        """The terms of J, for relative errors numbered column by column, and a bound on theirs.

        No relative error, old or newly added, is above 2^error.
        """
        m, places, slopes, total = self.model.size, [], [], arb(0)
        size = m * m
        for j, split in splits.items():
            column = self.centre[j]
            for i, masses in moves[j].items():
                for k in split.live:
                    if not masses[k].is_zero():
                        places.append((i * m + k) * size + j * m + k)
                        slopes.append(float(column[k] * masses[k] / new[i][k]))
            for index, edge in enumerate(split.edges):
                if edge.piece is None:
                    continue
                # The edge moves by (e_b - e_a) / slope, and hands mass from its right to its left.
                a, b = (j * m + k for k in edge.pair)
                speed = 1 / cast(arb, edge.piece.slope(edge.low))
                left, right = split.decisions[index : index + 2]
                shares = [(i, len(left)) for i in left] + [(i, -len(right)) for i in right]
                for k in split.live:
                    if (density := self._density(k, cast(arb, edge.low))) is None:
                        continue
                    flux = column[k] * density * speed
                    for i, share in shares:
                        total += (term := flux / new[i][k])
                        row, slope = (i * m + k) * size, float(term) / share
                        places += row + b, row + a
                        slopes += slope, -slope
        doubt, weight = float(total.rad()), sum(map(abs, slopes))
        if not (total.is_finite() and doubt < 2.0**-30 and weight < 1e50):
            return None
        # Radii in `moves` are part of those of `new`. And (1 + e) log(1 + e') is not quite e'.
        return places, slopes, 2 * doubt + math.ldexp(8 + 8 * weight, int(max(error, -1000)))

    def _density(self, k: int, x: arb) -> arb | None:
        """None outside the support, and not finite at its ends."""
        support = self.space.supports[k]
        if support.edges:
            at = support.between(Edge(x, x), Edge(x, x), self.order)
            if at or not support.owners[at.start]:
                return arb.nan() if at else None
        return self.densities[k](x)


def _error_exponents(columns: Columns) -> list[float]:
    """log2 of a bound on each relative error, column by column."""
    return [
        -y.rel_accuracy_bits() if isinstance(y, arb) and not y.is_exact() else -(2.0**40)
        for column in columns
        for y in column
    ]
