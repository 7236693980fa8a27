"""y_n at any n: as fractions while they are short, by stepping, and by jumps."""

from bisect import bisect_right
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import islice

from flint import arb

from numeric.core import limits
from numeric.core.arithmetic import Balls, Pointwise, R, Real, ceiling, log2, working_precision
from numeric.core.errors import InputError, NotRational, Undecided, Unverified
from numeric.core.precision import Precision, is_tight, refine, refuse_inexact
from numeric.core.progress import paced
from numeric.core.value import Value
from numeric.scalar.fixed_point import Unbounded, find_limit
from numeric.scalar.jump import ScalarJump
from numeric.scalar.limit import OrbitLimit, contracted
from numeric.scalar.maps import Psi, SymmetricPair
from numeric.scalar.stepping import Map, exact_orbit, plain_stepper, stepper

PATIENCE = 100_000  # steps, for an orbit that no jump can follow, or in mpmath
_EXACT_STEPS = 20_000
_BATCH = 50_000


def orbit(scalar: Map, ns: Sequence[int], precision: Precision) -> list[Value]:
    """y_n for the increasing `ns`. mpmath only steps; values too far for it come from Arb."""
    values = _exact_values(scalar, ns, precision)
    ns = ns[len(values) :]
    if precision.arithmetic == "mpmath":
        near = len(ns) if precision.force else bisect_right(ns, max(PATIENCE, 2 * len(ns)))
        if near:
            stepped = partial(_stepped, scalar, ns[:near], precision.force)
            values += refine(stepped, precision, 20 + ns[near - 1].bit_length())
        ns, precision = ns[near:], replace(precision, arithmetic="arb")
    return values + _enclosed(scalar, ns, precision, of_gap=False)


def orbit_rows(scalar: Map, ns: Sequence[int], precision: Precision) -> Iterator[Value]:
    """`orbit` in flat memory. Each batch jumps to its start."""
    for k in range(0, len(ns), _BATCH):
        yield from orbit(scalar, ns[k : k + _BATCH], precision)


def gaps(scalar: Map, ns: Sequence[int], precision: Precision) -> list[Value]:
    """y_n less the limit of the orbit, to full relative accuracy."""
    return _enclosed(scalar, ns, replace(precision, arithmetic="arb", exact=False), of_gap=True)


def certified_or_estimated(
    compute: Callable[[Balls, bool], Sequence[arb]],
    precision: Precision,
    guard: int,
    rigorous: bool = True,
) -> list[Value]:
    """`refine` for `compute(ops, rigorous)`, which may give up its certificate as `Unverified`."""

    def attempt(rigorous: bool) -> list[Value]:
        def run(ops: Pointwise[Real]) -> Sequence[arb]:
            assert isinstance(ops, Balls)
            return compute(ops, rigorous)

        most = max(16 * precision.bits, 1 << 14)
        return refine(run, precision, guard, rigorous=rigorous, max_bits=most)

    try:
        return attempt(rigorous)
    except Unverified:
        try:
            return attempt(rigorous=False)
        except Unverified as reason:
            raise InputError(f"y_n is out of reach at so large an n: {reason}") from None


def _exact_values(scalar: Map, ns: Sequence[int], precision: Precision) -> list[Value]:
    """The values for as many of the first `ns` as can be had in fractions."""
    values: list[Value] = []
    if not ns or not (ops := precision.rationals()):
        return values
    most = _EXACT_STEPS if not precision.exact else limits.EXACT_BITS
    try:
        for n, y in enumerate(islice(exact_orbit(scalar, ops), most), 1):
            if n == ns[len(values)]:
                values.append(Value.exact(y, precision.digits))
                if len(values) == len(ns):
                    return values
        if n == most:
            raise NotRational(f"fractions are followed for {most:,} steps only")
    except NotRational as reason:
        refuse_inexact(precision, reason)
        return values
    return values + [Value.exact(y, precision.digits)] * (len(ns) - len(values))


def _stepped(scalar: Map, ns: Sequence[int], force: bool, ops: Pointwise[R]) -> list[R]:
    y, step, wanted, found = scalar.start(ops), plain_stepper(scalar, ops), set(ns), []
    for n in paced(ns[-1], force):
        y = step(y, n - 1) if n > 1 else y
        if n in wanted:
            found.append(y)
    return found


def _enclosed(scalar: Map, ns: Sequence[int], precision: Precision, of_gap: bool) -> list[Value]:
    if not ns:
        return []

    def compute(ops: Balls, rigorous: bool) -> list[arb]:
        walk = ScalarWalk(scalar, ops, precision, rigorous, of_gap)
        rows = paced(len(ns), precision.force, trial_seconds=20)
        return [walk.value_at(ns[row - 1]) for row in rows]

    return certified_or_estimated(compute, precision, 24 + min(ns[-1].bit_length(), 16))


def _require_printable(gap: arb) -> None:
    if log2(gap) < -(1 << 24):
        raise InputError("y_n falls doubly exponentially, and is too small to print")


class ScalarWalk:
    """A ball `y` that holds y_n, and moves on by whichever method is cheapest."""

    def __init__(
        self, scalar: Map, ops: Balls, precision: Precision, rigorous: bool, of_gap: bool = False
    ) -> None:
        self.scalar, self.ops, self.precision = scalar, ops, precision
        self.rigorous, self.of_gap = rigorous, of_gap
        self.n, self.y = 1, scalar.start(ops)
        self.bits = ops.bits - 16  # what a jump aims for
        # A jump needs a slow orbit, and these steps cost about as much as one.
        self.warm_up = 4 * ops.bits if precision.digits <= limits.JUMP_DIGITS else 64
        self._steps = {ops.bits: stepper(scalar, ops)}
        self._jump: ScalarJump | None = None
        self._stalled = 0
        self._least_bits = ops.bits + 256 * of_gap

    def value_at(self, n: int) -> arb:
        """y_n, or its gap to the limit. n never decreases from one call to the next."""
        while n - self.n > (self.warm_up if self._jump else 3 * self.warm_up) // self._thrift():
            before = self.n
            if self.n < self.warm_up:
                self.step(min(n, self.warm_up) - self.n)
                continue
            try:
                if isinstance(self.scalar, Psi) and not self.y.is_zero():
                    _require_printable(self.y)
                if (settled := self._settled(n)) is not None:
                    return settled
                if self.n == before:
                    self._leap(n)
            except Unbounded as reason:
                self._step_or_refuse(n, str(reason))
        self.step(n - self.n)
        if not self.of_gap:
            return self.y
        with working_precision(self._working_bits()) as ops:
            return self.y - self._limit_of_gap().value(ops)

    def _thrift(self) -> int:
        """Once there is a panel, a jump is as cheap as a few dozen steps."""
        return 16 if self._jump and not self._stalled else 1

    def _working_bits(self) -> int:
        return max(self._least_bits, self._jump.working_bits if self._jump and self.of_gap else 0)

    def step(self, count: int) -> None:
        bits = self._working_bits()
        if count == 1 and not self.of_gap:
            self.y, self.n = self._steps[bits](self.y, self.n), self.n + 1
            return
        if self.of_gap and isinstance(self.scalar, SymmetricPair):
            self._step_gap(count)
            return
        self._step(count, bits)

    def _step_gap(self, count: int) -> None:
        """Steps with more bits as the gap closes, which may be at a geometric rate."""
        for done in range(0, count, 32):
            self._step(min(32, count - done), self._working_bits())
            with working_precision(self._working_bits()) as ops:
                gap = self._limit_of_gap().gap(ops, self.y)
            if not gap > 0:
                raise Undecided("the orbit cannot be told from its limit")
            if (needed := self.ops.bits + log2(self.y / gap) * 1.2) > self._least_bits:
                self._least_bits = int(needed) + 256

    def _step(self, count: int, bits: int) -> None:
        with working_precision(bits) as ops:
            if bits not in self._steps:
                self._steps[bits] = stepper(self.scalar, ops)
            y, step, before = self.y, self._steps[bits], self.n - 1
            for k in paced(count, self.precision.force):
                y = step(y, before + k)
        self.y, self.n = y, self.n + count

    def _limit_of_gap(self) -> OrbitLimit:
        if isinstance(self.scalar, SymmetricPair):
            return OrbitLimit(self.scalar)
        if self._jump is None:
            ahead = ScalarWalk(self.scalar, self.ops, self.precision, self.rigorous, of_gap=True)
            ahead.step(self.warm_up)
            self._jump = ahead.jump()
        if self.rigorous and not (self._jump.limit.fixed or self._jump.limit.is_zero):
            raise Unverified("the limit of psi is only estimated")
        return self._jump.limit

    def jump(self, anew: bool = False) -> ScalarJump:
        if self._jump is None or anew:
            limit = find_limit(self.scalar, self.ops, self.y)
            self._jump = ScalarJump(
                limit, self.bits, flow=False, rigorous=self.rigorous, of_gap=self.of_gap
            )
        return self._jump

    def _settled(self, n: int) -> arb | None:
        """The value at n, if the orbit contracts to its limit; it may move closer instead."""
        limit, steps = self.jump().limit, n - self.n
        relative = self.of_gap or limit.is_zero
        if isinstance(self.scalar, SymmetricPair) and not relative:
            rest = self.y.union(limit.value(self.ops))
            return rest if is_tight(rest, self.precision.bits + 2) else None
        with working_precision(self._working_bits() + relative * steps.bit_length()) as ops:
            origin = limit.value(ops)
            if (ratio := limit.ratio(ops, self.y, self.rigorous)) is not None:
                gap = contracted(self.y - origin, ratio, steps)
                value = gap if self.of_gap else origin + gap
                if is_tight(value, self.precision.bits + 2) or not abs(self.y - origin) > 0:
                    return value
            elif (ratio := limit.ratio(ops, origin, rigorous=True)) is None:
                return None
            # Close in until psi' is constant to the accuracy that its power needs.
            bits = self.bits + relative * steps.bit_length()
            further = ceiling(bits / (1 - ratio.abs_upper())) // 4 + 1
        if ratio.contains(0) and relative:
            self.step(min(steps, 8))
            _require_printable(self.y - origin)
        elif further > self.warm_up and ratio > 0.9:
            self._leap(min(n, self.n + further))
        elif self.n < 10 * PATIENCE:
            self.step(min(steps, further))
        return None

    def _leap(self, n: int) -> None:
        """Move towards n: by a jump if one fits, and otherwise by some steps."""
        if self.is_monotone():
            if self.precision.digits > limits.JUMP_DIGITS:
                self._step_or_refuse(n, f"a jump is limited to {limits.JUMP_DIGITS} digits")
                return
            self.y, done = self.jump().advance(self.y, n - self.n)
            self.n += ceiling(done)
        if self.n < n:
            self.stall(n)

    def is_monotone(self) -> bool:
        if isinstance(self.scalar, SymmetricPair):
            return True
        limit = self.jump().limit
        with working_precision(max(self.ops.bits, self.y.mid().bits())) as ops:
            return bool(self.scalar.slope(ops)(self.y) > 0 and limit.gap(ops, self.y) > 0)

    def stall(self, n: int | None) -> None:
        """No jump fits here: step for a while, and look for the limit anew."""
        if self._stalled < max(PATIENCE // 8, 32 * self.warm_up) or n is None:
            count = self._stalled // 2 + self.warm_up
            count = count if n is None else min(count, n - self.n)
            self.step(count)
            self._stalled += count
            if isinstance(self.scalar, Psi) and not self.of_gap:
                self._jump = None
        elif self.is_monotone():
            if self.rigorous and isinstance(self.scalar, Psi) and n - self.n > PATIENCE:
                raise Unverified("psi cannot be enclosed tightly along its orbit")
            self._step_or_refuse(n, "no jump fits this orbit")
        elif n <= PATIENCE or self.precision.force:
            self.step(n - self.n)
        else:
            raise InputError(
                f"the orbit of psi shows no limit after {self.n:,} steps (a cycle, or chaos), so "
                f"it is followed only to n = {PATIENCE:,}"
            )

    def _step_or_refuse(self, n: int, reason: str) -> None:
        try:
            self.step(n - self.n)
        except InputError as error:
            raise InputError(f"{reason}, and {error}") from None
