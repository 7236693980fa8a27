"""Balls that stay tight: the mean-value form of many steps.

Plain ball arithmetic forgets that what one decision loses another gains, and may waste a bit or two
a step. So before the spare bits run out, the balls are cut back to their midpoints. What that
neglects follows e' = J e, with the Jacobian J enclosed over a whole regime.
"""

import math
from collections.abc import Mapping, Sequence
from contextlib import suppress
from functools import partial
from itertools import chain
from operator import add
from typing import cast

from flint import arb

from numeric.core.arithmetic import Balls
from numeric.core.errors import Undecided
from numeric.model.model import Model
from numeric.recursion.continuous_space import ContinuousSpace
from numeric.recursion.drift import Drift
from numeric.recursion.fluxes import Fluxes
from numeric.recursion.lasting_splits import (
    LEAST_REACH,
    LastingSplits,
    LogRanges,
    Logs,
    Pace,
    WeightBox,
    ends,
    pivot,
)
from numeric.recursion.regimes import Regime
from numeric.recursion.regions import RegionWalk, stays
from numeric.recursion.split import Split
from numeric.recursion.walk import Coincidence, Columns, Walk

LARGEST_TRACKED = 16  # hypotheses; a product of Jacobians costs m^6
_FEW, _RESERVE = 4, 100  # with more hypotheses, tracking waits until so few bits are spare
_LEAST_BITS = 50  # of accuracy, so that a Jacobian over the balls is narrow
_PLAIN_REVIEW, _TRACKED_REVIEW = 4, 16  # steps between two looks at the accuracy
_CENTRE_LOSS = 20  # bits, at which the centre is made exact again
_ENDLESS = 1 << 62
_OUTLASTING = 4  # times as many steps as a box is meant for may be taken, as an orbit slows down


class Unstable(Undecided):
    """The errors have grown until they used up the spare bits."""


class EnclosingWalk(RegionWalk):
    """Raises `Undecided` soon after an entry has fewer than `needed` bits of accuracy.

    `horizon` is the last step that will be wanted. While there is a `drift`, the matrix is
    `centre` plus its errors.
    """

    ops: Balls

    def __init__(
        self, model: Model, ops: Balls, start: Walk, assume: bool, needed: int, horizon: int
    ) -> None:
        super().__init__(model, ops, start, assume)
        self.needed, self.horizon = max(needed, _LEAST_BITS), horizon
        self.line = self.space if isinstance(self.space, ContinuousSpace) else None
        self.fluxes = Fluxes(self.line.laws if self.line else (), ops)
        self.rows = [slice(k, k + model.size) for k in range(0, model.size**2, model.size)]
        self.regime: Regime
        self.errors: list[arb] = []
        self.tied, noise = False, arb(2) ** (2 - self.needed)
        self.lasting = [
            LastingSplits(partial(self.cut, j), partial(self.touches, j), noise)
            for j in range(model.size if self.line and not assume else 0)
        ]
        self._start()

    def _start(self) -> None:
        self.before = self.entries = self.centre = _flat(self.columns)
        self.mark = self.n, min(_accuracy(self.entries), self.ops.bits)
        self.drift: Drift | None = None
        self.tracking = False
        self.taken = self.allowed = 0  # steps of the regime
        self.pace = Pace()
        self.logs_before: dict[int, Logs] = {}

    def resume(self, n: int, columns: Columns) -> None:
        super().resume(n, columns)
        self._start()

    def step(self) -> tuple[Columns | None, bool]:
        if self.taken < self.allowed and self.regime.holds(self.entries):
            masses = self.regime.masses_at(self.centre)
        else:
            self._leave()
            if (splits := self._enter_a_regime()) is not None:
                return self._plain_step(splits)
            masses = self.regime.masses
        self.before, self.taken = self.entries, self.taken + 1
        self.centre = centre = self.regime.step(self.centre, masses)
        self.entries = list(map(add, centre, self.errors)) if self.drift else centre
        if self.taken == self.allowed:
            self._leave()
        elif not self.taken % (_TRACKED_REVIEW if self.drift else _PLAIN_REVIEW):
            self._review()
        return [*map(self.entries.__getitem__, self.rows)], self.tied

    def _enter_a_regime(self) -> dict[int, Split] | None:
        """Or else return the splits of this step."""
        if not self.line:
            return self.splits()
        earlier, now = self.logs_before or self._logs(self.before), self._logs(self.entries)
        steps = self.pace.reach if self.tracking and self.n >= self.pace.due else 0
        boxes = {
            j: box
            for j, lasting in enumerate(self.lasting)
            if j in now and (box := lasting.box_at(self.n, earlier.get(j, {}), now[j], steps))
        }
        if len(boxes) == len(now) and self._enter_widely(boxes, earlier, now):
            self.logs_before = {}
            return None
        self.logs_before = now
        splits = {
            j: boxes[j].split.at(logs) if j in boxes else self.split(j, logs)
            for j, logs in now.items()
        }
        return None if self._enter_narrowly(now, splits) else splits

    def _plain_step(self, splits: dict[int, Split]) -> tuple[Columns | None, bool]:
        columns, tied = self.follow(splits)
        if columns:
            self.before, self.entries, self.drift = self.entries, _flat(columns), None
            self.centre = self.entries
            self._review()
        return columns, tied

    def _leave(self) -> None:
        if self.allowed:
            if self.drift:
                self.drift.end(self.taken)
            self.allowed = 0
            self._review()

    def _review(self) -> None:
        """Bound the errors afresh, and see to it that the spare bits last."""
        if self.drift:
            if self.ops.bits - _accuracy(self.centre) > _CENTRE_LOSS:
                self.drift.add(self._recentre())
            self._widen(self.drift)
        accuracy = _accuracy(self.entries)
        if accuracy < self.needed and self.allowed:
            self._leave()  # which gives a closer bound
        elif accuracy < self.needed:
            if any(split.slivers for split in self.history[-1].values()):
                raise Undecided("a threshold lies too near the end of its range")
            if self.blurred:
                raise Coincidence("a tie cannot be told from a near miss")
            raise Unstable("the model is too unstable")
        elif not self.tracking and self._would_run_out(accuracy):
            self.tracking, self.allowed = True, 0

    def _would_run_out(self, accuracy: int) -> bool:
        """Once a fair part of the spare bits has gone. Their loss seldom gathers pace."""
        first, start = self.mark
        lost, spare = start - accuracy, start - self.needed
        if not self.line or self.model.size > LARGEST_TRACKED:
            return False
        if 4 * lost < spare or (self.model.size > _FEW and spare - lost > _RESERVE):
            return False
        return lost * (self.horizon - first) > (spare - _CENTRE_LOSS) * (self.n + 1 - first)

    def _recentre(self) -> list[arb]:
        """Returns the radii that it drops."""
        balls, self.centre = self.centre, [y.mid() for y in self.centre]
        return [y.rad() for y in balls]

    def _widen(self, drift: Drift) -> None:
        self.errors = drift.bounds()
        self.entries = list(map(add, self.centre, self.errors))

    def _enter(self, columns: Mapping[int, tuple[LogRanges, Split]], steps: int) -> None:
        """Raises `Undecided` if these splits make no regime."""
        assert self.line
        if self.tracking and not self.drift:
            self.drift = Drift(self._recentre())
        regime = Regime(self.line, columns, self.centre)
        if steps > 1 and regime.revives:
            raise Undecided("a decision is about to revive")
        if self.drift:
            steps = self.drift.begin(*regime.derivatives(self.fluxes), steps, self.entries)
            if steps > 1:
                self._widen(self.drift)
        self.regime, self.taken, self.allowed = regime, 0, steps
        splits = {j: split for j, (_, split) in columns.items()}
        self.tied = any(split.tied for split in splits.values())
        self.note(splits)

    def _enter_narrowly(self, logs: Mapping[int, Logs], splits: dict[int, Split]) -> bool:
        """For one step, if its errors are to be tracked and can be."""
        # A zone as wide as the balls would feed the errors back into themselves.
        tied = any(split.unsure and not split.slivers for split in splits.values())
        if self.tracking and not tied and not stays(splits):
            with suppress(Undecided):
                self._enter({j: (ends(logs[j]), split) for j, split in splits.items()}, 1)
        return bool(self.allowed)

    def _enter_widely(
        self, boxes: dict[int, WeightBox], earlier: Mapping[int, Logs], now: Mapping[int, Logs]
    ) -> bool:
        pace, splits = self.pace, {j: box.split for j, box in boxes.items()}
        if self.n < pace.due or not self.proofs or stays(splits):
            return False
        ratios, memoryless = self.proofs
        if ratios.known:  # they must be carried through each step
            return False
        # What the last step proved of this one, each step of the regime must prove of the next.
        claims = [(j, *claim) for j, box in boxes.items() for claim in box.claims]
        if not all(memoryless.after(splits).touches(*claim) for claim in claims):
            return False
        with suppress(Undecided):
            if self.tracking:
                # One Jacobian, and one bound on the errors, serve while no entry changes much.
                pairs = zip(self.entries, self.before, strict=True)
                changes = [abs(float((y / x).log())) for y, x in pairs if not y.is_zero()]
                if not all(x * LEAST_REACH < 1 for x in changes):
                    raise Undecided("an entry changes too fast")
                pace.reach = round(1 / max(*changes, 1 / pace.reach))
                columns = {
                    j: box.within(self.lasting[j].ahead(earlier[j], now[j], pace.reach))
                    for j, box in boxes.items()
                }
                self._enter(columns, pace.reach * _OUTLASTING)
            else:
                self._enter({j: (ends(x.logs), x.split) for j, x in boxes.items()}, _ENDLESS)
        if self.allowed <= LEAST_REACH:
            pace.failed(self.n + self.allowed)
        elif self.tracking:
            pace.succeeded(math.isqrt(pace.reach * self.allowed))
        else:
            pace.succeeded(self.n // 4)
        return bool(self.allowed)

    def _logs(self, entries: Sequence[arb]) -> dict[int, Logs]:
        found: dict[int, Logs] = {}
        for j, row in enumerate(self.rows):
            weights = zip(range(self.model.size), self.priors, entries[row], strict=True)
            if live := {k: cast(arb, w) * y for k, w, y in weights if not y.is_zero()}:
                unit = live[pivot(j, live)]
                found[j] = {k: arb(0) if y is unit else (y / unit).log() for k, y in live.items()}
        return found


def _flat(columns: Columns) -> list[arb]:
    return cast("list[arb]", list(chain(*columns)))


def _accuracy(entries: Sequence[arb]) -> int:
    """The least, in bits. An exact number has as many as there can be."""
    return min((y.rel_accuracy_bits() for y in entries if isinstance(y, arb)), default=1 << 62)
