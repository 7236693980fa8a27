"""Cutting the line once for many steps.

The order of the regions seldom changes, only their edges. A split that is sure for a wide box of
weights holds at every step that stays inside the box, and then only its edges need to be found.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import TypeAlias

from flint import arb

from numeric.core.errors import Undecided
from numeric.model.ratios.pieces import Limit
from numeric.recursion.space import Touches
from numeric.recursion.split import Split

Logs: TypeAlias = Mapping[int, arb]

_LEAST_REACH, _FIRST_REACH, _MOST_REACH = 2, 8, 1 << 12  # steps that a box is meant to last
_LONGEST_WAIT = 256  # steps between two attempts that fail


@dataclass(frozen=True, slots=True)
class _Box:
    """`split` holds for these logarithms, less the first, as long as the `claims` are proved."""

    logs: Logs
    claims: list[tuple[int, int, Limit]]
    split: Split


class Regime:
    """The splits of one column. `cut` finds a split afresh, and `touches` is this column's."""

    def __init__(self, cut: Callable[[Logs, Touches], Split], touches: Touches) -> None:
        self.cut, self.touches = cut, touches
        self.box: _Box | None = None
        self.earlier: Logs = {}
        self.reach, self.wait, self.patience = _FIRST_REACH, 3, 1

    def split(self, logs: Logs) -> Split:
        earlier, self.earlier = self.earlier, logs
        if not (self.box and self._holds(self.box, logs)):
            self.wait -= 1
            due = self.wait < 0 and earlier.keys() == logs.keys()
            self.box = self._next_box(_relative(earlier), _relative(logs)) if due else None
        return self.box.split.at(logs) if self.box else self.cut(logs, self.touches)

    def _holds(self, box: _Box, logs: Logs) -> bool:
        if box.logs.keys() != logs.keys():
            return False
        first, *others = logs
        for k in others:
            if not box.logs[k].contains(logs[k] - logs[first]):
                return False
        return not box.claims or all(self.touches(*claim) for claim in box.claims)

    def _next_box(self, earlier: Logs, now: Logs) -> _Box | None:
        """From here to where the last step's movement leads, if the split is sure throughout."""
        logs, claims = {}, []
        for k, x in now.items():
            ahead = (x - earlier[k]).mid() * self.reach
            logs[k] = x + ahead / 2 + arb(0, (abs(ahead) * 0.625 + 4 * x.rad()).upper())

        def touches(a: int, b: int, limit: Limit) -> bool:
            if proved := self.touches(a, b, limit):
                claims.append((a, b, limit))
            return proved

        try:
            split = self.cut(logs, touches)
        except Undecided:
            split = None
        if split and not split.unsure:
            self.reach, self.patience = min(2 * self.reach, _MOST_REACH), 1
            return _Box(logs, claims, split)
        if self.reach == _LEAST_REACH:
            self.wait = self.patience = min(2 * self.patience, _LONGEST_WAIT)
        self.reach = max(self.reach // 4, _LEAST_REACH)
        return None


def _relative(logs: Logs) -> Logs:
    """Only differences decide a split."""
    first, *others = logs
    return {first: arb(0)} | {k: logs[k] - logs[first] for k in others}
