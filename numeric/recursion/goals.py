"""How far to go: to given values of n, until the risk is small enough, or until its limit shows."""

import math
import time
from abc import ABC, abstractmethod
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import chain

from flint import arb, fmpz

from numeric.core import limits
from numeric.core.arithmetic import Balls, Pointwise, Real, to_fmpq, working_precision
from numeric.core.errors import InputError, NotRational, Undecided, option
from numeric.core.precision import Precision, is_tight
from numeric.core.value import Accuracy, Value
from numeric.model.model import Model
from numeric.recursion.decay import decays
from numeric.recursion.leaps import FREEZING_SECONDS, Course
from numeric.recursion.outlook import Outlook
from numeric.recursion.walk import Walk, is_below, is_zero

SEARCH_SECONDS = 3  # of stepping towards a target before its distance is judged
_EXACT_STEPS = 30_000  # beyond which a leap is better than fractions, even if they stay short
_FIRST_STEPS = 256  # in fractions, before they are given up for a leap
_NEARBY = 2_000  # steps, in which a search may end before a leap would pay
_FAR = 10**12  # an n for which it pays to watch whether the risk has settled
_FAR_IN_DECAY = 5_000  # likewise, where each step needs more bits than the last
_ALL_DIGITS = 60  # of the first n; a longer one gets its leading digits only
_LIMIT_ATTEMPTS = 1  # that start again with more bits
_LIMIT_STEPS = 1 << 12  # without a leap, after which the limit is left as wide as it is
# Work is counted, and not timed, so that a result is the same on every machine: see `Course.work`.
_ENTRY_WORK = 60_000  # for the digits of vanishing entries, once the risk has all of its own


class Goal(ABC):
    horizon: int = 10**limits.N_DIGITS  # the last step that may be needed
    expected = 1 << 24  # the steps for which spare bits are set aside at first
    loose = False  # whether the states from now on may have entries that are only bounded

    def __init__(self, model: Model, precision: Precision) -> None:
        self.precision, self.outlook = precision, Outlook(model, precision.bits)

    def resolution(self) -> int:
        """The bits that a jump is expected to need, if more than the digits ask."""
        return 0

    @abstractmethod
    def stops(self, course: Course) -> Iterator[int]:
        """Follow the course, and yield each n whose matrix its walk then holds and is wanted."""


def _leave_fractions(walk: Walk, precision: Precision, wanted: int) -> None:
    """Short fractions would be stepped without end. Those of a finite model grow, or freeze."""
    exact = not isinstance(walk.ops, Pointwise) and not (precision.exact or walk.may_freeze)
    if exact and wanted > _EXACT_STEPS and walk.n >= _FIRST_STEPS:
        raise NotRational("there are too many steps")


def _is_due(course: Course, last: int) -> bool:
    """Whether to look ahead again, if that was last done at this n."""
    bits = course.walk.n.bit_length()
    early = bits < 7 and course.work < 2_000
    return bits > last.bit_length() * 17 // 16 and not (early or course.walk.frozen_at)


class Steps(Goal):
    """The course ends early once the outlook has the risk at every later n, to the digits asked."""

    def __init__(self, model: Model, ns: Sequence[int], precision: Precision) -> None:
        super().__init__(model, precision)
        self.ns, self.horizon, self.expected = ns, ns[-1], ns[-1]

    def resolution(self) -> int:
        """If both decisions of a pair are left ever more rarely, the two flows nearly cancel, and
        errors must be below the square of the distance to the limit. That is at least about 1/n."""
        if self.horizon < 10**9 or not self.outlook.is_two_sided:
            return 0
        return 2 * min(self.horizon.bit_length(), self.precision.bits + 12) + 40

    def stops(self, course: Course) -> Iterator[int]:
        walk, ns, started = course.walk, self.ns, time.process_time()
        index, enough = bisect_right(ns, walk.n), math.inf
        exact = not isinstance(walk.ops, Pointwise) and not self.precision.exact
        # A finite model's ties are counted to the end, and its cycles are quick.
        watch = isinstance(walk.ops, Balls) and walk.model.probabilities() is None
        decaying = self.horizon > _FAR_IN_DECAY and decays(walk.model)
        outlook = Outlook(walk.model, self.precision.bits, self.horizon if decaying else 0)
        self.loose, self.outlook, force = False, outlook, self.precision.force

        def foreseen() -> bool:
            return outlook.may_settle(walk) and outlook.foresees(ns[index])

        try:
            # Fractions are judged by no horizon, since a leap will take over from them.
            for end in course(self.horizon, not exact, outlook.decay.delay if outlook.decay else 0):
                while index < len(ns) and (ns[index] <= end or walk.frozen_at):
                    course.land(ns[index])
                    yield ns[index]
                    index += 1
                if index == len(ns):
                    return
                if exact:
                    _leave_fractions(walk, self.precision, ns[index])
                elif watch and (decaying or ns[index] > _FAR) and _is_due(course, outlook.n):
                    course.land(end)
                    if foreseen():
                        entries = chain(*outlook.columns(ns[index]))
                        if all(is_tight(y, self.precision.bits + 1) for y in entries):
                            break
                        enough = min(enough, math.inf if force else course.work + _ENTRY_WORK)
                if course.work > enough:
                    break
                if self.precision.exact and time.process_time() - started > FREEZING_SECONDS:
                    walk.foresee(self.horizon)
        except (Undecided, InputError):
            if force or not (watch and foreseen()):
                raise
        self.loose, columns = True, outlook.columns(ns[index])
        for n in ns[index:]:
            walk.resume(n, outlook.columns(n) if outlook.decay else columns)
            yield n


class LimitGoal(Goal):
    """Stops once: when the limit is known, or when going on would be of little use."""

    attempts = work = 0

    def stops(self, course: Course) -> Iterator[int]:
        walk, outlook, before = course.walk, self.outlook, self.work
        self.attempts += outlook.n > 0
        patience = _LIMIT_STEPS * (16 if walk.may_freeze else 1)  # a finite model's are quick
        patience += course.leaper.patience if course.leaper else 0
        marks: list[tuple[int, arb]] = []  # the bits of n, and the width
        looked = 0
        for end in course(self.horizon, known=False):
            course.land(end)
            if walk.frozen_at:
                break
            if walk.n >= _FIRST_STEPS and not (
                isinstance(walk.ops, Pointwise) or self.precision.exact
            ):
                raise NotRational("there are too many steps")
            self.work = before + course.work
            late = self.work > limits.LIMIT_WORK and not self.precision.force
            late |= course.stepped > patience or self.attempts > _LIMIT_ATTEMPTS
            if late or _is_due(course, looked):
                outlook.look(walk)
                looked, width = walk.n, outlook.high - outlook.low
                marks.append((walk.n.bit_length(), width))
                # Since the square root of n, the bounds have hardly moved.
                earlier = [x for bits, x in marks if 16 < 2 * bits <= marks[-1][0]]
                stalled = earlier and (earlier[-1] - width) * 1024 < width
                narrow = outlook.is_narrow and (outlook.low > 0 or not course.stepped)
                if late or stalled or narrow or outlook.high.is_zero():
                    break
        yield walk.n


class Target(Goal):
    """Stops once: at the first risk that is small enough, or when there is sure to be none."""

    def __init__(self, model: Model, target: Fraction, precision: Precision) -> None:
        super().__init__(model, precision)
        self.target, self.reached, self.rounded = target, False, False

    def resolution(self) -> int:
        """To tell one step from the next takes the bits of n: often 3 for each of the risk."""
        smallness = self.target.denominator.bit_length() - self.target.numerator.bit_length()
        return min(7 * smallness // 2, 160) + 8

    def stops(self, course: Course) -> Iterator[int]:
        walk, started = course.walk, time.process_time()
        target, before, looked = walk.ops.number(self.target), walk.n, 0
        risks: list[arb] = []  # each time that n has doubled, since the last leap
        self.reached = self.rounded = False
        delay = _NEARBY * (self.outlook.n < _NEARBY)
        for end in course(self.horizon, known=False, delay=delay):
            course.land(end)
            self.reached = self._meets(walk, target)
            if self.reached:
                self._find_first(course, before, end, target)
            if self.reached or walk.frozen_at or not self.target:
                break
            before = end
            _leave_fractions(walk, self.precision, walk.n)
            if _is_due(course, looked):
                risks, looked = [*(risks if course.stepped else ()), self.outlook.look(walk)], end
                if self._is_out_of_reach():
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

    def _is_out_of_reach(self) -> bool:
        outlook = self.outlook
        with working_precision(outlook.bits + self.target.denominator.bit_length()):
            target = arb(to_fmpq(self.target))
            near = not (outlook.low > target or target > outlook.high)
            if near and outlook.low > 0 and outlook.is_narrow:
                raise InputError(
                    f"the target is the limit of the risk, to {self.precision.digits} digits at "
                    f"least; if it is not quite that, more {option('digits')} will tell"
                )
            return bool(outlook.low > target)

    def _judge_distance(self, n: int, risks: list[arb], seconds: float) -> None:
        """Refuse if the risk, going on as a limit plus a power of n, would need hours."""
        if self.precision.force or len(risks) < 3 or seconds < SEARCH_SECONDS:
            return
        first, second, risk = risks[-3:]
        with working_precision(self.outlook.bits):
            # Each doubling gains `ratio` times what the last did. NaN means that they never add up.
            ratio, needed = (second - risk) / (first - second), risk - arb(to_fmpq(self.target))
            doublings = (1 - needed * (1 / ratio - 1) / (second - risk)).log() / ratio.log()
        if not abs(doublings) < math.log2(limits.STEPPING_SECONDS / seconds):
            raise InputError(
                f"the risk is still {Value(risk, Accuracy.CERTIFIED, 6)} at n = {n:,}, and at this "
                "pace would take hours to reach the target, if it ever does; "
                f"insist with {option('force')}"
            )
