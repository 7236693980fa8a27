"""The matrices of (2.3): fractions while they are short, then enclosures, then estimates."""

from collections.abc import Iterable
from fractions import Fraction
from itertools import combinations

from flint import fmpq

from numeric.core import limits
from numeric.core.arithmetic import Balls, Number, Pointwise, Rationals, working_precision
from numeric.core.errors import InputError, NotRational, Undecided
from numeric.core.precision import Precision, refine, refuse_inexact
from numeric.core.value import Value
from numeric.families.base import Continuous, Finite
from numeric.model.model import Model
from numeric.model.ratios.infimum import is_rigorous
from numeric.recursion.enclosure import LARGEST_TRACKED, EnclosingWalk, Unstable
from numeric.recursion.goals import Goal, Steps, Target
from numeric.recursion.reduction import rational_form, reduced
from numeric.recursion.regions import RegionWalk
from numeric.recursion.states import Never, State, Trajectory
from numeric.recursion.walk import Coincidence, Origin, Walk

__all__ = ["Never", "State", "Trajectory", "first_below", "trajectory"]

_STUCK_BITS = 12_000  # spare bits at which a step that still fails is given up
_STEADY_BITS, _STEADY_STEPS = 1_000, 100  # a loss of so much, over so many, is taken to go on


def trajectory(model: Model, ns: Iterable[int], precision: Precision) -> Trajectory:
    """The state at each of `ns`, in increasing order.

    >>> trajectory(Model("exponential(1)", "exponential(2)"), [9], Precision()).states[0].risk
    <0.275 exact>
    """
    states, walk = _solve(reduced(model), Steps(sorted(ns), precision), precision)
    return Trajectory(tuple(states), tuple(walk.tie_steps), walk.tie_count, walk.frozen_at)


def first_below(model: Model, target: Fraction, precision: Precision) -> State | Never:
    """The first state whose risk is at most `target`, or the proof that there is none."""
    model = reduced(model)
    goal = Target(model, target, precision)
    (state,), walk = _solve(model, goal, precision)
    return goal.never(state, walk) or state


class _Unprovable(Exception):
    """A coincidence persists however high the precision: it is an equality that we cannot prove."""


def _solve(model: Model, goal: Goal, precision: Precision) -> tuple[list[State], Walk]:
    states = []
    start = _exact_walk(model, precision.rationals())
    try:
        for n in goal.stops(start):
            states.append(State.of(n, [Value.exact(x, precision.digits) for x in start.numbers()]))
    except NotRational as reason:
        refuse_inexact(precision, reason)
    else:
        return states, start
    run = _Run(model, goal, precision, start)
    try:
        values = refine(run, precision, run.guard(), rigorous=run.rigorous)
    except _Unprovable:
        run.assume = True
        values = refine(run, precision, run.bits - precision.bits, rigorous=False)
    width = model.size**2 + 2
    states += (State.of(n, values[i * width : (i + 1) * width]) for i, n in enumerate(run.ns))
    return states, run.walk


def _is_finite(model: Model) -> bool:
    return all(isinstance(law, Finite) for law in model.hypotheses)


def _exact_walk(model: Model, rationals: Rationals | None) -> Walk:
    if _is_finite(model):
        from numeric.recursion.finite import IntegerWalk

        return IntegerWalk(model, rationals or Rationals(max_bits=-1))  # which refuses any step
    try:
        if rationals is None:
            raise NotRational("fractions were not asked for")
        return RegionWalk(rational_form(model), rationals)
    except NotRational as reason:
        return Origin(model, reason)


class _Run:
    """One attempt after another to carry on from the last exact state, for `refine`."""

    def __init__(self, model: Model, goal: Goal, precision: Precision, start: Walk) -> None:
        self.model, self.goal, self.precision = model, goal, precision
        self.start = self.walk = start
        self.rigorous = all(is_rigorous(p, q) for p, q in combinations(model.hypotheses, 2))
        self.assume, self.bits = False, 0
        self.ns: list[int] = []
        self.failed_at: int | None = None
        self.enough: int | None = None  # bits, if the loss goes on as it did in the last attempt

    def guard(self) -> int:
        """The spare bits to try first. Plain balls lose up to a few a step."""
        steps, model = self.goal.horizon - self.start.n, self.model
        untracked = model.size > LARGEST_TRACKED and isinstance(model.hypotheses[0], Continuous)
        plain = 3 * min(steps, 60 if untracked else 20)
        return 64 + 2 * min(steps.bit_length(), 30) + plain

    def __call__(self, ops: Pointwise) -> list[Number]:
        enough, self.enough = self.enough, None
        if enough is None or enough > ops.bits:
            return self._attempt(ops)
        with working_precision(enough) as balls:
            return self._attempt(balls)

    def _attempt(self, ops: Pointwise) -> list[Number]:
        self.walk = walk = self._walk(ops)
        self.ns, self.bits, numbers = [], ops.bits, []
        try:
            for n in self.goal.stops(walk):
                self.ns.append(n)
                numbers += walk.numbers()
        except Undecided as reason:
            self._give_up_if_stuck(walk, reason)
            if isinstance(reason, Unstable) and isinstance(self.goal, Steps):
                self._foresee_loss(walk.n - self.start.n)
            raise
        if ops.rigorous and self.rigorous and not self.assume:
            numbers = [fmpq(0) if x == 0 else x for x in numbers]
        # An estimate needs two precisions to agree on these too: a near miss is assumed away only
        # until the precision resolves it, while an equality is met at the same steps every time.
        return [*numbers, *(ops.number(x) for x in (walk.assumed, walk.n))]

    def _give_up_if_stuck(self, walk: Walk, reason: Undecided) -> None:
        """More precision is worth trying while it carries the walk further."""
        stuck, self.failed_at = self.failed_at == walk.n, walk.n
        if stuck and isinstance(reason, Coincidence) and not self.assume and walk.may_assume():
            raise _Unprovable
        costly = any(law.costly_tails for law in self.model.hypotheses)
        most = _STUCK_BITS // 3 if costly else _STUCK_BITS
        spare = self.bits - self.precision.bits - walk.detail
        if stuck and spare > most and not self.precision.force:
            raise InputError(
                f"n = {walk.n + 1:,} is out of reach at {self.bits:,} bits: {reason}; "
                "--force tries more"
            )

    def _foresee_loss(self, steps: int) -> None:
        lost, wanted = self.bits - self.precision.bits, self.goal.horizon - self.start.n
        if lost < _STEADY_BITS or steps < _STEADY_STEPS:
            return
        self.enough = self.precision.bits + lost * wanted * 3 // (2 * steps)
        if self.enough > 2 * limits.WORKING_BITS and not self.precision.force:
            raise InputError(
                f"the model is unstable: it loses about {lost / steps:.1f} bits a step, which puts "
                f"n beyond about {limits.WORKING_BITS * steps // lost:,} out of reach; "
                "ask for less, or insist with --force"
            )

    def _walk(self, ops: Pointwise) -> Walk:
        if _is_finite(self.model):
            from numeric.recursion.finite import IntegerWalk, RoundedWalk

            assert isinstance(self.start, IntegerWalk)
            return RoundedWalk(self.start, ops)
        if isinstance(ops, Balls):
            needed = self.precision.bits + 2
            return EnclosingWalk(
                self.model, ops, self.start, self.assume, needed, self.goal.horizon
            )
        return RegionWalk(self.model, ops, self.start)
