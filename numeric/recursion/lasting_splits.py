"""Cutting the line once for many steps.

The order of the regions seldom changes, only their edges. A split that is sure for a wide box of
weights holds at every step that stays inside the box, and then only its edges need to be found.
"""

from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass
from typing import TypeAlias

from flint import arb

from numeric.core.errors import Undecided
from numeric.model.ratios.pieces import RatioLimit
from numeric.recursion.space import Touches
from numeric.recursion.split import Split

Logs: TypeAlias = Mapping[int, arb]  # of prior times entry in one column, less that of its pivot
LogRanges: TypeAlias = Mapping[int, tuple[arb, arb]]  # of intervals for those

LEAST_REACH, _MOST_REACH = 4, 1 << 14
_FIRST_DUE = 4  # the first steps move too far for a box
_LONGEST_WAIT = 256  # steps between two attempts that fail


def pivot(j: int, live: Collection[int]) -> int:
    """The hypothesis with which the others in a column are compared: its decision, if possible."""
    return j if j in live else min(live)


def ends(logs: Logs) -> LogRanges:
    return {k: (x.mid() - x.rad(), x.mid() + x.rad()) for k, x in logs.items()}


class Pace:
    """When a box is next worth trying, and for how many steps it should then `reach`."""

    def __init__(self) -> None:
        self.due, self.reach, self.wait = _FIRST_DUE, LEAST_REACH, 0

    def succeeded(self, reach: int) -> None:
        self.reach, self.wait = min(max(reach, LEAST_REACH), _MOST_REACH), 0

    def failed(self, n: int) -> None:
        """The first time, a shorter box may be tried at once."""
        self.due = n + max(self.wait, self.reach == LEAST_REACH)
        self.wait = min(2 * self.wait + 1, _LONGEST_WAIT)
        self.reach = max(self.reach // 2, LEAST_REACH)


@dataclass(frozen=True, slots=True)
class WeightBox:
    """`split` holds for all these logarithms, as long as the `claims` are proved."""

    logs: Logs
    claims: list[tuple[int, int, RatioLimit]]
    split: Split

    def within(self, logs: Logs) -> tuple[LogRanges, Split]:
        """The part that it shares with another box, and the split of that."""
        ours, theirs = ends(self.logs), ends(logs)
        shared = {k: (a.max(theirs[k][0]), b.min(theirs[k][1])) for k, (a, b) in ours.items()}
        return shared, self.split.at({k: a.union(b) for k, (a, b) in shared.items()})


class LastingSplits:
    """Those of one column. `cut` finds a split afresh, and `touches` is this column's.

    `noise` is more than the error of any logarithm.
    """

    def __init__(self, cut: Callable[[Logs, Touches], Split], touches: Touches, noise: arb) -> None:
        self.cut, self.touches, self.noise = cut, touches, arb(0, noise)
        self.box: WeightBox | None = None
        self.pace = Pace()

    def box_at(self, n: int, earlier: Logs, now: Logs, steps: int) -> WeightBox | None:
        """One that holds at step n, and if that is easy for so many more.

        `earlier` are the logarithms of the step before.
        """
        pace = self.pace
        if self.box and not self._holds(self.box, now):
            self.box = None
        if n < pace.due or earlier.keys() != now.keys():
            return self.box
        if self.box and not (steps and pace.reach > steps):
            return self.box
        if self.box and self._holds(self.box, self.ahead(earlier, now, steps)):
            return self.box
        while n >= pace.due:
            if box := self._sure(self.ahead(earlier, now, pace.reach)):
                pace.succeeded(min(2 * pace.reach, 2 * n // 3))
                self.box = box
                break
            pace.failed(n)
        return self.box

    def _holds(self, box: WeightBox, logs: Logs) -> bool:
        return (
            box.logs.keys() == logs.keys()
            and all(box.logs[k].contains(x) for k, x in logs.items())
            and all(self.touches(*claim) for claim in box.claims)
        )

    def ahead(self, earlier: Logs, now: Logs, steps: int) -> Logs:
        """From here to where the last step's movement leads."""
        logs = dict(now)
        for k, x in now.items():
            if not x.is_zero():
                way = (x - earlier[k]).mid() * steps
                logs[k] = x + way / 2 + arb(0, abs(way) * 0.625) + self.noise
        return logs

    def _sure(self, logs: Logs) -> WeightBox | None:
        claims = []

        def touches(a: int, b: int, limit: RatioLimit) -> bool:
            if proved := self.touches(a, b, limit):
                claims.append((a, b, limit))
            return proved

        try:
            split = self.cut(logs, touches)
        except Undecided:
            return None
        return None if split.unsure else WeightBox(logs, claims, split)
