"""The matrices of (2.3): fractions while they are short, then enclosures, then estimates."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from fractions import Fraction
from typing import cast

from flint import fmpq

from numeric.core.arithmetic import Rationals, to_fmpq, working_precision
from numeric.core.errors import InputError, NotRational, Unverified
from numeric.core.limit_bounds import LimitBounds
from numeric.core.precision import Precision, refuse_inexact
from numeric.core.value import Accuracy, Value
from numeric.families.base import Finite
from numeric.model.model import Model
from numeric.model.reduction import reduced
from numeric.recursion.attempts import Attempts
from numeric.recursion.finite import IntegerWalk
from numeric.recursion.goals import Goal, LimitGoal, Steps, Target
from numeric.recursion.leaps import Course
from numeric.recursion.reduction import rational_form
from numeric.recursion.regions import RegionWalk
from numeric.recursion.states import FirstState, State, Trajectory
from numeric.recursion.walk import Origin, Walk


class _Solution:
    """The states at which a goal stops."""

    def __init__(self, model: Model, goal: Goal, precision: Precision) -> None:
        self.model, self.goal, self.precision = model, goal, precision
        self.start = _exact_walk(model, precision.rationals())
        self.attempts: Attempts | None = None

    def __iter__(self) -> Iterator[State]:
        start, precision = self.start, self.precision
        try:
            for n in self.goal.stops(Course(start, None, precision.force)):
                yield State.of(
                    n, [Value.exact(cast(fmpq, x), precision.digits) for x in start.numbers()]
                )
            return
        except NotRational as reason:
            refuse_inexact(precision, reason)
        estimate = not isinstance(self.goal, LimitGoal)
        self.attempts = Attempts(self.model, self.goal, precision, start, estimate)
        try:
            yield from self.attempts
        except InputError as refusal:
            if not (self.goal.outlook.n and self.attempts.is_rigorous):
                raise
            raise InputError(f"{refusal} ({self.goal.outlook})") from None

    @property
    def walk(self) -> Walk:
        return self.attempts.walk if self.attempts else self.start


class Stream(_Solution):
    """The state at each of `ns` in increasing order, with none kept. The rest is known after."""

    def __init__(self, model: Model, ns: Iterable[int], precision: Precision) -> None:
        ordered = ns if isinstance(ns, range) else sorted(ns)
        model = reduced(model)
        super().__init__(model, Steps(model, ordered, precision), precision)

    @property
    def tie_steps(self) -> tuple[int, ...]:
        return tuple(self.walk.tie_steps)

    @property
    def tie_count(self) -> int:
        return self.walk.tie_count

    @property
    def frozen_at(self) -> int | None:
        return self.walk.frozen_at


def trajectory(model: Model, ns: Iterable[int], precision: Precision) -> Trajectory:
    """The state at each of `ns`, in increasing order.

    >>> trajectory(Model("exponential(1)", "exponential(2)"), [9], Precision()).states[0].risk
    <0.275 exact>
    """
    stream = Stream(model, ns, precision)
    return Trajectory(tuple(stream), stream.tie_steps, stream.tie_count, stream.frozen_at)


def first_below(model: Model, target: Fraction, precision: Precision) -> FirstState | LimitBounds:
    """The first state whose risk is at most `target`, or the limit if there is sure to be none."""
    goal = Target(model := reduced(model), target, precision)
    solution = _Solution(model, goal, precision)
    (state,) = solution
    if goal.reached:
        return FirstState(state, goal.rounded)
    if solution.walk.frozen_at:
        return _frozen(state, solution.walk)
    if not target:
        found = risk_limit(model, replace(precision, exact=False))
        return replace(found, reason="Hypotheses that overlap can be confused at every n.")
    # Enough digits to show that the target is out of reach.
    with working_precision(goal.outlook.bits + target.denominator.bit_length()):
        gap = 1 - to_fmpq(target) / goal.outlook.low
        return _bounds(solution, max(precision.digits, int(2 - float(gap.log()) / 2.3)))


def risk_limit(model: Model, precision: Precision) -> LimitBounds:
    """Bounds on the limit of the risk: as narrow as asked where that can be proved.

    >>> print(risk_limit(Model("exponential(1)", "exponential(2)"), Precision(6)).value)
    0.250000
    """
    goal = LimitGoal(model := reduced(model), precision)
    solution = _Solution(model, goal, precision)
    if goal.outlook.is_consistent:
        return _bounds(solution, precision.digits)
    try:
        (state,) = solution
        if solution.walk.frozen_at:
            return _frozen(state, solution.walk)
    except (Unverified, InputError):  # the bounds found until then hold
        if precision.exact or not solution.walk.n:
            raise
        goal.outlook.look(solution.walk)
    refuse_inexact(precision, "the limit is known only where the rule freezes, or is consistent")
    return _bounds(solution, precision.digits)


def _bounds(solution: _Solution, digits: int) -> LimitBounds:
    outlook, zero = solution.goal.outlook, Value.exact(0, digits)
    if outlook.is_consistent:
        reason = "Every likelihood ratio is unbounded in both directions, so the risk tends to 0."
        return LimitBounds(zero, zero, reason)
    sure = solution.attempts is None or solution.attempts.is_rigorous
    sure &= solution.precision.arithmetic != "mpmath"
    accuracy = Accuracy.CERTIFIED if sure else Accuracy.ESTIMATED
    low, high = (
        zero if x.is_zero() else Value(x, accuracy, digits) for x in (outlook.low, outlook.high)
    )
    if outlook.reason and outlook.is_narrow:
        return LimitBounds(low, high, f"{outlook.reason}, which gives the limit.")
    return LimitBounds(low, high, f"The bounds follow from the state at about {outlook.place}.")


def _frozen(state: State, walk: Walk) -> LimitBounds:
    reason = f"The rule freezes at n = {walk.frozen_at:,} with this risk."
    return LimitBounds(state.risk, state.risk, reason)


def _exact_walk(model: Model, rationals: Rationals | None) -> Walk:
    if all(isinstance(law, Finite) for law in model.hypotheses):
        return IntegerWalk(model, rationals or Rationals(max_bits=-1))  # which refuses any step
    try:
        if rationals is None:
            raise NotRational("fractions were not asked for")
        return RegionWalk(rational_form(model), rationals)
    except NotRational as reason:
        return Origin(model, reason)
