"""How far to step: to given values of n, or until the risk is small enough."""

import math
import time
from abc import ABC, abstractmethod
from bisect import bisect_right
from collections.abc import Iterator
from fractions import Fraction
from functools import cached_property
from typing import TYPE_CHECKING

from flint import arb

from numeric.core import limits
from numeric.core.arithmetic import Number, Pointwise, to_fmpq, working_precision
from numeric.core.errors import InputError
from numeric.core.precision import Precision, as_ball
from numeric.core.progress import paced
from numeric.core.value import Accuracy, Value
from numeric.model.model import Model
from numeric.recursion.states import Never, State
from numeric.recursion.walk import Walk, is_below

if TYPE_CHECKING:
    from numeric.recursion.risk_lower_bound import Floor

SEARCH_SECONDS = 3  # of looking for a target before its distance is judged
_TRIAL_SECONDS = 0.3  # of stepping, from which the whole time is estimated
_FREEZING_SECONDS = 1.0  # given to a discrete rule to freeze in, before a long run is refused


class Goal(ABC):
    horizon: int  # the last step that may be needed

    @abstractmethod
    def stops(self, walk: Walk) -> Iterator[int]:
        """Advance the walk, and yield each n whose matrix it then holds and which is wanted."""


def _advances(walk: Walk, total: int | None, force: bool) -> Iterator[None]:
    """Advance up to `total` times, or until the walk freezes."""
    walk.advance()  # the first step also prepares the model, so it does not set the pace
    yield
    trial = _FREEZING_SECONDS if walk.may_freeze else _TRIAL_SECONDS
    for _ in paced(total and total - 1, force, trial):
        if walk.frozen_at:
            return
        walk.advance()
        yield


class Steps(Goal):
    def __init__(self, ns: list[int], precision: Precision) -> None:
        self.ns, self.precision, self.horizon = ns, precision, ns[-1]

    def stops(self, walk: Walk) -> Iterator[int]:
        ns, index, started = self.ns, bisect_right(self.ns, walk.n), time.process_time()
        for _ in _advances(walk, self.horizon - walk.n, self.precision.force):
            while index < len(ns) and (ns[index] == walk.n or walk.frozen_at):
                yield ns[index]
                index += 1
            if self.precision.exact and time.process_time() - started > _FREEZING_SECONDS:
                walk.foresee(self.horizon)


class Target(Goal):
    """Stops once: at the first risk that is small enough, or when there is sure to be none."""

    horizon = 1 << 24

    def __init__(self, model: Model, target: Fraction, precision: Precision) -> None:
        self.model, self.target, self.precision = model, target, precision
        self.reached = False
        self.lower_bound: Number = None

    def stops(self, walk: Walk) -> Iterator[int]:
        target, started = walk.ops.number(self.target), time.process_time()
        risks: list[Number] = []  # each time that n has doubled
        self.reached, self.lower_bound = False, None
        for _ in _advances(walk, None, self.precision.force):
            risk = walk.risk()
            self.reached = self._meets(walk, risk, target)
            if self.reached or walk.frozen_at or not self.target:
                break
            if walk.n.bit_count() == 1 and (walk.n >= 64 or time.process_time() - started > 1):
                with working_precision(self.precision.bits + 64):
                    risks.append(arb(as_ball(risk)))
                    if self._is_out_of_reach(walk, risks[-1]):
                        break
                    self._judge_distance(walk.n, risks, time.process_time() - started)
        yield walk.n

    def _meets(self, walk: Walk, risk: Number, target: Number) -> bool:
        ops = walk.ops
        if not isinstance(ops, Pointwise) or risk == 0:
            return bool(risk <= target)
        if is_below(ops, target, risk) or is_below(ops, risk, target):
            return bool(risk < target)
        return walk.settle_risk(self.target)

    @cached_property
    def _floor(self) -> "Floor":
        from numeric.recursion.risk_lower_bound import Floor

        return Floor(self.model)

    def _is_out_of_reach(self, walk: Walk, risk: Number) -> bool:
        state = [
            [
                arb(as_ball(walk.probability(w * y)))
                for w, y in zip(walk.priors, column, strict=True)
            ]
            for column in walk.columns
        ]
        bound = self._floor.bound(state, risk)
        if bound > arb(to_fmpq(self.target)):
            self.lower_bound = bound
        return self.lower_bound is not None

    def _judge_distance(self, n: int, risks: list[Number], seconds: float) -> None:
        """Refuse if the risk, going on as a limit plus a power of n, would need hours."""
        if self.precision.force or len(risks) < 3 or seconds < SEARCH_SECONDS:
            return
        first, second, risk = risks[-3:]
        # Each doubling gains `ratio` times what the last did. NaN means that they never add up.
        ratio, needed = (second - risk) / (first - second), risk - arb(to_fmpq(self.target))
        doublings = (1 - needed * (1 / ratio - 1) / (second - risk)).log() / ratio.log()
        if not abs(doublings) < math.log2(limits.STEPPING_SECONDS / seconds):
            raise InputError(
                f"the risk is still {Value(risk, Accuracy.CERTIFIED, 6)} at n = {n:,}, and at this "
                "pace would take hours to reach the target, if it ever does; insist with --force"
            )

    def never(self, state: State, walk: Walk) -> Never | None:
        """Why the state at which the walk stopped does not meet the target, if it does not."""
        if self.reached:
            return None
        if not self.target and not walk.frozen_at:
            return Never(Value.exact(0), "Hypotheses that overlap can be confused at every n.")
        if self.lower_bound is None:
            return Never(state.risk, f"The rule freezes at n = {walk.frozen_at:,} with this risk.")
        accuracy = Accuracy.weakest(Accuracy.CERTIFIED, state.risk.accuracy)
        # Round down, to the fewest digits from six that still show the target to be out of reach.
        bound, digits = Value(self.lower_bound, accuracy), 6
        with working_precision(self.precision.bits + 256):
            target = arb(to_fmpq(self.target))
            while not (shown := arb(bound.decimal(digits, "down"))) > target and digits < 80:
                digits += 1
        return Never(
            Value(shown, accuracy, digits),
            "That is a proved lower bound on the limit of the risk; "
            f"the risk at n = {state.n:,}, {state.risk.decimal(6, 'up')}, is an upper one.",
        )
