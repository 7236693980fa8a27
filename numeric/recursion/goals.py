"""How far to go: to given values of n, until the risk is small enough, or until its limit shows."""

import math
import time
from abc import ABC, abstractmethod
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from fractions import Fraction
from functools import cached_property

from flint import arb, fmpz

from numeric.core import limits
from numeric.core.arithmetic import Pointwise, Real, to_fmpq, working_precision
from numeric.core.errors import InputError, NotRational, option
from numeric.core.precision import Precision
from numeric.core.value import Accuracy, Value
from numeric.model.model import Model
from numeric.recursion.leaps import FREEZING_SECONDS, Course
from numeric.recursion.risk_lower_bound import RiskLowerBound
from numeric.recursion.walk import Walk, ball, is_below, is_zero

SEARCH_SECONDS = 3  # of stepping towards a target before its distance is judged
_EXACT_STEPS = 30_000  # beyond which a leap is better than fractions, even if they stay short
_FIRST_STEPS = 256  # in fractions, before they are given up for a leap
_NEARBY = 2_000  # steps, in which a search may end before a leap would pay
_ALL_DIGITS = 60  # of the first n; a longer one gets its leading digits only
_LIMIT_ATTEMPTS = 2  # that start again with more bits
_LIMIT_STEPS = 1 << 12  # without a leap, after which the limit is left as wide as it is


class Goal(ABC):
    horizon: int  # the last step that may be needed
    expected: int  # the steps for which spare bits are set aside at first
    resolution = 0  # the bits that a jump is expected to need, if more than the digits ask

    @abstractmethod
    def stops(self, course: Course) -> Iterator[int]:
        """Follow the course, and yield each n whose matrix its walk then holds and is wanted."""


def _leave_fractions(walk: Walk, precision: Precision, wanted: int) -> None:
    """Short fractions would be stepped without end. Those of a finite model grow, or freeze."""
    exact = not isinstance(walk.ops, Pointwise) and not (precision.exact or walk.may_freeze)
    if exact and wanted > _EXACT_STEPS and walk.n >= _FIRST_STEPS:
        raise NotRational("there are too many steps")


class Steps(Goal):
    def __init__(self, ns: Sequence[int], precision: Precision) -> None:
        self.ns, self.precision = ns, precision
        self.horizon = self.expected = ns[-1]

    def stops(self, course: Course) -> Iterator[int]:
        walk, ns, started = course.walk, self.ns, time.process_time()
        index = bisect_right(ns, walk.n)
        exact = not isinstance(walk.ops, Pointwise) and not self.precision.exact
        # Fractions are judged by no horizon, since a leap will take over from them.
        for end in course(self.horizon, known=not exact):
            while index < len(ns) and (ns[index] <= end or walk.frozen_at):
                course.land(ns[index])
                yield ns[index]
                index += 1
            if exact and index < len(ns):
                _leave_fractions(walk, self.precision, ns[index])
            if self.precision.exact and time.process_time() - started > FREEZING_SECONDS:
                walk.foresee(self.horizon)


class _Watch(Goal):
    """It keeps the best bounds on the limit of the risk that any attempt has found."""

    horizon, expected = 10**limits.N_DIGITS, 1 << 24

    def __init__(self, model: Model, precision: Precision) -> None:
        self.model, self.precision = model, precision
        self.low, self.high, self.n = arb(0), arb(1), 0
        self.is_final = False  # whether they come from the whole future
        self.bits = 2 * precision.bits + 128

    @cached_property
    def lower_bound(self) -> RiskLowerBound:
        return RiskLowerBound(self.model, self.bits)

    def look(self, walk: Walk) -> arb:
        """Narrow the bounds by the present state, and return its risk."""
        with working_precision(self.bits):
            risk = ball(walk.risk())
            self.low = max(self.low, self.lower_bound.bound(walk.joint(), risk))
            self.high, self.n = min(self.high, risk.upper()), max(self.n, walk.n)
            if (limit := walk.lasting_risk) is not None:
                self.low, self.high, self.is_final = limit.lower(), limit.upper(), True
        return risk

    @property
    def is_narrow(self) -> bool:
        scale = 1 if self.low.is_zero() else self.high
        return bool((self.high - self.low) * (1 << self.precision.bits) <= scale)


def _is_due(course: Course, started: float) -> bool:
    """After a leap, and each time that n has doubled."""
    n = course.walk.n
    if not course.stepped:
        return True
    return n.bit_count() == 1 and (n >= 64 or time.process_time() - started > 1)


class Limit(_Watch):
    """Stops once: when the limit is known, or when going on would be of little use."""

    def __init__(self, model: Model, precision: Precision, seconds: float) -> None:
        super().__init__(model, precision)
        self.deadline, self.attempts = time.process_time() + seconds, 0

    def stops(self, course: Course) -> Iterator[int]:
        walk, started = course.walk, time.process_time()
        self.attempts += self.n > 0
        patience = _LIMIT_STEPS * (16 if walk.may_freeze else 1)  # a finite model's are quick
        patience += course.leaper.patience if course.leaper else 0
        marks: list[tuple[int, arb]] = []  # the bits of n, and the width
        for end in course(self.horizon, known=False):
            course.land(end)
            if walk.frozen_at:
                break
            if walk.n >= _FIRST_STEPS and not (
                isinstance(walk.ops, Pointwise) or self.precision.exact
            ):
                raise NotRational("there are too many steps")
            late = time.process_time() > self.deadline or course.stepped > patience
            late |= self.attempts > _LIMIT_ATTEMPTS
            if late or _is_due(course, started):
                risk = self.look(walk)
                marks.append((walk.n.bit_length(), risk))
                # Since the square root of n, the risk has closed little of the gap.
                earlier = [x for bits, x in marks if 16 < 2 * bits <= marks[-1][0]]
                stalled = earlier and (earlier[-1] - risk) * 1024 < self.high - self.low
                if late or stalled or (self.is_narrow and (self.low > 0 or not course.stepped)):
                    break
        yield walk.n


class Target(_Watch):
    """Stops once: at the first risk that is small enough, or when there is sure to be none."""

    def __init__(self, model: Model, target: Fraction, precision: Precision) -> None:
        super().__init__(model, precision)
        self.target, self.reached, self.rounded = target, False, False
        # Telling one step from the next takes as many bits as n has: often 3 for each of the risk.
        smallness = target.denominator.bit_length() - target.numerator.bit_length()
        self.resolution = min(7 * smallness // 2, 160) + 8

    def stops(self, course: Course) -> Iterator[int]:
        walk, started = course.walk, time.process_time()
        target, before = walk.ops.number(self.target), walk.n
        risks: list[arb] = []  # each time that n has doubled, since the last leap
        self.reached = self.rounded = False
        for end in course(self.horizon, known=False, delay=_NEARBY * (self.n < _NEARBY)):
            course.land(end)
            self.reached = self._meets(walk, target)
            if self.reached:
                self._find_first(course, before, end, target)
            if self.reached or walk.frozen_at or not self.target:
                break
            before = end
            _leave_fractions(walk, self.precision, walk.n)
            if _is_due(course, started):
                risks = [*(risks if course.stepped else ()), self.look(walk)]
                if self._is_out_of_reach(walk):
                    break
                if not course.hopeful:
                    self._judge_distance(walk.n, risks, time.process_time() - started)
        else:
            raise InputError(f"the first n is above the limit of 10^{limits.N_DIGITS}")
        yield walk.n

    def _meets(self, walk: Walk, target: Real) -> bool:
        ops, risk = walk.ops, walk.risk()
        if not isinstance(ops, Pointwise) or is_zero(risk) or not self.target:
            return bool(risk <= target)
        if is_below(ops, target, risk) or is_below(ops, risk, target):
            return bool(risk < target)
        return walk.settle_risk(self.target)

    def _find_first(self, course: Course, low: int, high: int, target: Real) -> None:
        """Land on it, by bisection. The risk is above the target at `low`, and not at `high`."""
        while True:
            digits = len(str(fmpz(low)))
            unit = 10 ** max(digits - self.precision.digits, 0) if digits > _ALL_DIGITS else 1
            middle = math.isqrt(low * high) if high > 4 * low else (low + high) // 2
            if (middle := max(middle // unit, low // unit + 1) * unit) >= high:
                break
            course.land(middle)
            low, high = (low, middle) if self._meets(course.walk, target) else (middle, high)
        course.land(high)
        self.rounded = unit > 1

    def _is_out_of_reach(self, walk: Walk) -> bool:
        with working_precision(self.bits + self.target.denominator.bit_length()):
            target = arb(to_fmpq(self.target))
            if self.low > 0 and self.is_narrow and not (self.low > target or target > self.high):
                raise InputError(
                    f"the target is the limit of the risk, to {self.precision.digits} digits at "
                    f"least; if it is not quite that, more {option('digits')} will tell"
                )
            return bool(self.low > target)

    def _judge_distance(self, n: int, risks: list[arb], seconds: float) -> None:
        """Refuse if the risk, going on as a limit plus a power of n, would need hours."""
        if self.precision.force or len(risks) < 3 or seconds < SEARCH_SECONDS:
            return
        first, second, risk = risks[-3:]
        with working_precision(self.bits):
            # Each doubling gains `ratio` times what the last did. NaN means that they never add up.
            ratio, needed = (second - risk) / (first - second), risk - arb(to_fmpq(self.target))
            doublings = (1 - needed * (1 / ratio - 1) / (second - risk)).log() / ratio.log()
        if not abs(doublings) < math.log2(limits.STEPPING_SECONDS / seconds):
            raise InputError(
                f"the risk is still {Value(risk, Accuracy.CERTIFIED, 6)} at n = {n:,}, and at this "
                "pace would take hours to reach the target, if it ever does; "
                f"insist with {option('force')}"
            )
