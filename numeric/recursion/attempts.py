"""Following a goal in balls or floats, at one precision after another."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import combinations, islice

from flint import arb, fmpq

from numeric.calculus.counts import number_text
from numeric.core import limits
from numeric.core.arithmetic import Balls, Pointwise, Real, working_precision
from numeric.core.errors import InputError, Undecided, Unverified, option
from numeric.core.precision import Precision, is_tight, refine
from numeric.core.value import Accuracy, Value
from numeric.model.model import Model
from numeric.model.ratios.infimum import is_rigorous
from numeric.recursion.cycles.counts import CountCycles
from numeric.recursion.cycles.finite import FiniteCycles
from numeric.recursion.enclosure import LARGEST_TRACKED, EnclosingWalk, Unstable
from numeric.recursion.finite import IntegerWalk, RoundedWalk
from numeric.recursion.goals import Goal, Steps
from numeric.recursion.jump.panels import MatrixJump
from numeric.recursion.leaps import Course, Leaper, Uncertified
from numeric.recursion.regions import RegionWalk
from numeric.recursion.states import State
from numeric.recursion.walk import Coincidence, Walk, ball, is_zero

_STUCK_BITS = 12_000  # spare bits at which a step that still fails is given up
_STEADY_BITS, _STEADY_STEPS = 1_000, 100  # a loss of so much, over so many, is taken to go on
_BATCH = 20_000  # numbers that are refined at once
_CERTIFYING = 2  # precisions at which a jump's certificate is tried
_AFFORDABLE, _INSISTED = 200_000, 10**8  # steps that are better than an estimate


def is_proved(model: Model) -> bool:
    """Whether the shapes of its likelihood ratios are proved, and not found by sampling."""
    return all(is_rigorous(p, q) for p, q in combinations(model.hypotheses, 2))


class _Relaxed(Exception):
    """No precision will give a certificate, so the attempts start again with less rigour."""


@dataclass
class _Attempt:
    """A course that is under way, and the number of its stops that it has passed."""

    course: Course
    stops: Iterator[int]
    bits: int
    passed: int = 0
    failure: Undecided | None = None


class Attempts:
    """Carries on from the last exact state. Iterating gives each state once it is final.

    Unless it may `estimate`, it raises `Unverified` where a jump has no certificate.
    """

    def __init__(
        self, model: Model, goal: Goal, precision: Precision, start: Walk, estimate: bool = True
    ) -> None:
        self.model, self.goal, self.precision, self.estimate = model, goal, precision, estimate
        self.start = self.walk = start
        self.rigorous = is_proved(model)
        self.assume = False  # that numbers which no precision separates are equal
        self.jumps = self.certify = True
        self.uncertified = self.unstable = 0  # attempts that failed so, after a jump
        self.guard = self._first_guard()
        self.attempts: dict[int, _Attempt] = {}
        self.batch = _BATCH // model.size**2 + 1
        self.given, self.ns = 0, list[int]()
        self.loose: dict[int, arb] = {}  # entries of the batch that are only bounded, by index
        self.failed_at: int | None = None
        self.enough: int | None = None  # bits, if the loss goes on as it did in the last attempt

    def _first_guard(self) -> int:
        """The spare bits to try first. Plain balls lose up to a few a step."""
        steps, model = self.goal.expected - self.start.n, self.model
        continuous = not model.is_discrete
        # Among many hypotheses, bits for a short run cost less than tracking its errors.
        untracked = model.size > LARGEST_TRACKED or steps <= 4 * model.size**2
        plain = 3 * min(steps, 60 if continuous and untracked else 20)
        powers = 0 if continuous else max(steps.bit_length() - 30, 0)  # lose a bit a squaring
        return 64 + 2 * min(steps.bit_length(), 30) + plain + powers

    @property
    def is_rigorous(self) -> bool:
        return self.rigorous and self.certify and not self.assume

    def __iter__(self) -> Iterator[State]:
        width = self.model.size**2 + 2
        while values := self._refined():
            accuracy = Accuracy.CERTIFIED if self.is_rigorous else Accuracy.ESTIMATED
            for index, x in self.loose.items():
                values[index] = Value(x, accuracy, self.precision.digits)
            for index, n in enumerate(self.ns):
                yield State.of(n, values[index * width : (index + 1) * width])
            self.given += len(self.ns)
            if len(self.ns) < self.batch:
                return

    def _refined(self) -> list[Value]:
        while True:
            try:
                return refine(self._numbers, self.precision, self.guard, rigorous=self.is_rigorous)
            except _Relaxed:
                self.attempts, self.failed_at = {}, None
            except InputError as refusal:
                if self.jumps or not self.unstable:
                    raise
                raise InputError(f"the regions keep changing their order, and {refusal}") from None

    def _numbers(self, ops: Pointwise) -> list[Real]:
        """Those of the next batch of stops. An attempt is kept, to go on to the batch after."""
        if (attempt := self.attempts.get(ops.bits)) is None:
            bits, self.enough = min(ops.bits, self.enough or ops.bits), None
            with working_precision(bits) as balls:
                course = self._course(balls if isinstance(ops, Balls) else ops)
            attempt = self.attempts[ops.bits] = _Attempt(course, self.goal.stops(course), bits)
        if attempt.failure:
            raise attempt.failure
        self.walk = walk = attempt.course.walk
        self.ns, self.loose, numbers = [], {}, list[Real]()
        with working_precision(attempt.bits):
            try:
                skipped = self.given - attempt.passed
                for n in islice(attempt.stops, skipped, skipped + self.batch):
                    self.ns.append(n)
                    found = walk.numbers()
                    for index in range(2, len(found)) if self.goal.loose else ():
                        if not is_tight(x := ball(found[index]), self.precision.bits):
                            self.loose[len(numbers) + index], found[index] = x, fmpq(1)
                    numbers += found
            except Undecided as reason:
                attempt.failure = reason
                self._learn_from(reason, attempt.course, attempt.bits)
                raise
        attempt.passed = self.given + len(self.ns)
        if ops.rigorous and self.is_rigorous:
            numbers = [fmpq(0) if is_zero(x) else x for x in numbers]
        # An estimate needs two precisions to agree on these too: a near miss is assumed away only
        # until the precision resolves it, while an equality is met at the same steps every time.
        return [*numbers, *(ops.number(x) for x in (walk.assumed, walk.n))]

    def _learn_from(self, reason: Undecided, course: Course, bits: int) -> None:
        """More precision is worth trying while it carries the walk further."""
        walk, force, spare = course.walk, self.precision.force, bits - self.precision.bits
        if isinstance(reason, Uncertified):
            self.uncertified += 1
            far = self.goal.horizon.bit_length() > 1.5 * walk.n.bit_length()
            if self.uncertified < _CERTIFYING + force and (reason.curable or force or not far):
                return
            if not self.estimate:
                raise Unverified(str(reason))
            self.jumps = self.goal.horizon > (_INSISTED if force else _AFFORDABLE)
            self.certify, self.guard = not self.jumps, self._first_guard()
            raise _Relaxed
        jumped = course.leaps and not self.model.is_discrete
        if jumped and isinstance(reason, Unstable) and not force:
            self.unstable += 1  # Each change of the regions may cost bits, and they may never end.
            far = self.goal.horizon.bit_length() > 2 * walk.n.bit_length()
            crawls = walk.n // 2 < (self.failed_at or 0) < walk.n < self.goal.horizon // 16
            self.jumps &= self.unstable < 3 - (far or crawls)
        stuck, self.failed_at = self.failed_at == walk.n, walk.n
        if stuck and isinstance(reason, Coincidence) and not self.assume and walk.may_assume():
            self.assume, self.guard = True, spare
            raise _Relaxed
        costly = any(law.costly_tails for law in self.model.hypotheses)
        if (
            stuck
            and spare - 4 * self.model.detail > _STUCK_BITS // (3 if costly else 1)
            and not force
        ):
            raise InputError(
                f"n = {number_text(walk.n + 1)} is out of reach at {bits:,} bits: {reason}; "
                f"{option('force')} tries more"
            )
        if isinstance(reason, Unstable) and isinstance(self.goal, Steps):
            self._foresee_loss(spare, walk.n - self.start.n)

    def _foresee_loss(self, lost: int, steps: int) -> None:
        if lost < _STEADY_BITS or steps < _STEADY_STEPS:
            return
        wanted = self.goal.horizon - self.start.n
        self.enough = self.precision.bits + lost * wanted * 3 // (2 * steps)
        if self.enough > 2 * limits.WORKING_BITS and not self.precision.force:
            raise InputError(
                f"the model is unstable: it loses about {lost / steps:.1f} bits a step, which puts "
                f"n beyond about {limits.WORKING_BITS * steps // lost:,} out of reach; "
                f"ask for less, or insist with {option('force')}"
            )

    def _course(self, ops: Pointwise) -> Course:
        model, start, needed = self.model, self.start, self.precision.bits + 2
        walk: Walk
        if isinstance(start, IntegerWalk):
            walk = RoundedWalk(start, ops)
        elif isinstance(ops, Balls):
            walk = EnclosingWalk(model, ops, start, self.assume, needed, self.goal.expected)
        else:
            walk = RegionWalk(model, ops, start)
        leaper = self._leaper(walk, ops.bits) if self.jumps and isinstance(ops, Balls) else None
        return Course(walk, leaper, self.precision.force)

    def _leaper(self, walk: Walk, bits: int) -> Leaper | None:
        needed = self.precision.bits + 2
        if isinstance(walk, RoundedWalk):
            return FiniteCycles(walk, bits - needed - 64)
        assert isinstance(walk, EnclosingWalk)
        if self.model.is_discrete:
            return None if self.assume else CountCycles(walk, bits - needed - 64)
        if self.model.size > limits.JUMP_HYPOTHESES or self.precision.digits > limits.JUMP_DIGITS:
            return None

        spare = max((bits - needed) // (6 if self.certify else 12), 28)
        if self.uncertified and self.certify:
            # Near a limit above 0, the errors must be below the square of the distance to it.
            spare = max(spare, needed + 44)
        return MatrixJump(walk, max(needed + spare, self.goal.resolution()), needed, self.certify)
