"""The envelopes of Lemma A.2: v_n above y_n, and v_n - u_n as printed and as corrected."""

from bisect import bisect_right
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cache, partial
from typing import Generic

from flint import arb, fmpq

from numeric.calculus.forms.cell import Forms, Kink
from numeric.calculus.forms.form import X
from numeric.core.arithmetic import (
    Balls,
    Function,
    R,
    Rationals,
    to_fmpq,
    working_precision,
)
from numeric.core.errors import InputError, NotRational, Undecided
from numeric.core.precision import Precision, refuse_inexact
from numeric.core.progress import paced
from numeric.core.value import Accuracy, Value
from numeric.scalar.flow import Flow
from numeric.scalar.hypotheses import are_proved, failure
from numeric.scalar.maps import BetaPair, Psi, SymmetricPair
from numeric.scalar.orbit import certified_or_estimated, orbit
from numeric.scalar.slow_sum import SlowSum
from numeric.scalar.stepping import Map

STEPPED_UP_TO = 10_000  # beyond it u_n is estimated, unless the user insists on stepping
GEOMETRIC_UP_TO = 1_000  # there v_n - u_n cancels a few bits at every step


@dataclass(frozen=True)
class Envelope:
    """`u` is the printed u_n. A value is None where a hypothesis that it needs fails."""

    n: int
    y: Value
    v: Value | None = None
    u: Value | None = None
    lower_printed: Value | None = None
    lower_corrected: Value | None = None

    @property
    def accuracy(self) -> Accuracy:
        values = self.y, self.v, self.u, self.lower_printed, self.lower_corrected
        return Accuracy.weakest(*(value.accuracy for value in values if value is not None))


def failed_hypothesis(scalar: Map) -> str | None:
    return found.reason if (found := failure(scalar)) else None


def envelopes(scalar: Map, ns: Sequence[int], precision: Precision) -> list[Envelope]:
    """The envelopes at the increasing `ns`."""
    ys, failed = orbit(scalar, ns, precision), failure(scalar)
    rows: list[Sequence[Value]] = [()] * len(ns)
    if failed is None:
        rows = _both_envelopes(scalar, ns, precision)
    elif not failed.upper:
        refuse_inexact(precision, "v_n is not a fraction")
        rows = [[v] for v in upper_envelope(scalar, ns, precision)]
    if not are_proved(scalar, upper_only=failed is not None):
        # The numbers are enclosed, but nothing proves that they bound y_n.
        with working_precision(precision.bits + 32):
            rows = [[Value(x.ball(), Accuracy.ESTIMATED, x.digits) for x in row] for row in rows]
    return [Envelope(n, y, *row) for n, y, row in zip(ns, ys, rows, strict=True)]


def upper_envelope(scalar: Map, ns: Sequence[int], precision: Precision) -> list[Value]:
    def compute(ops: Balls, rigorous: bool) -> list[arb]:
        flow = Flow(scalar, ops, rigorous)
        return [flow(ns[row - 1]) for row in paced(len(ns), precision.force, trial_seconds=20)]

    return certified_or_estimated(compute, replace(precision, arithmetic="arb", exact=False), 40)


@dataclass(frozen=True)
class _Recurrence(Generic[R]):
    """w_(n+1) = psi(v_n) - u_n psi'(.), which is the lemma's recurrence for w = v - u."""

    psi: Function[R]
    slope: Function[R]
    slope_at_zero: Callable[[], R | int]

    def printed(self, v: R, image: R, w: R) -> R:
        return image - (v - w) * self.slope(v)

    def corrected(self, v: R, image: R, w: R) -> R:
        if not (w > 0 or w <= 0):
            raise Undecided("the lower envelope cannot be told from 0")
        return image - (v - w) * (self.slope(w) if w > 0 else self.slope_at_zero())

    def rows(self, flow: Callable[[int], R], ns: Sequence[int], force: bool) -> Iterator[list[R]]:
        """v, u, and v - u in both forms, at each n."""
        v = flow(1)
        printed, corrected, wanted = v, v, set(ns)
        for n in paced(ns[-1], force, trial_seconds=3):
            if n > 1:
                image = self.psi(v)
                printed = self.printed(v, image, printed)
                corrected, v = self.corrected(v, image, corrected), flow(n)
            if n in wanted:
                yield [v, v - printed if n > 1 else 0 * v, printed, corrected]


def _both_envelopes(scalar: Map, ns: Sequence[int], precision: Precision) -> list[Sequence[Value]]:
    rows = _exact_rows(scalar, ns, precision)
    ns, precision = ns[len(rows) :], replace(precision, arithmetic="arb", exact=False)
    geometric = _is_geometric(scalar)
    most = GEOMETRIC_UP_TO if geometric else max(STEPPED_UP_TO, 2 * len(ns))
    near = len(ns) if precision.force else bisect_right(ns, most)

    def stepped(ops: Balls, rigorous: bool) -> list[arb]:
        found = _recurrence(scalar, ops).rows(
            Flow(scalar, ops, rigorous), ns[:near], precision.force
        )
        return [x for row in found for x in row]

    if near:
        values = certified_or_estimated(stepped, precision, 32 + 3 * ns[near - 1].bit_length())
        rows += [values[k : k + 4] for k in range(0, len(values), 4)]
    if far := ns[near:]:
        lower: list[Value] = []
        if not geometric:
            summed = partial(_summed, scalar, far)
            lower = certified_or_estimated(summed, precision, 12, rigorous=False)
        vs = upper_envelope(scalar, far, precision)
        rows += [[v, *lower[3 * k : 3 * k + 3]] for k, v in enumerate(vs)]
    return rows


def _recurrence(scalar: Map, ops: Balls) -> _Recurrence[arb]:
    slope = scalar.slope(ops)

    @cache
    def at_zero() -> arb | int:
        if isinstance(scalar, SymmetricPair):
            return 1
        if (found := slope(arb(0))).is_finite():
            return found
        # Concavity and phi' >= 0 bracket it. If they are not proved, the rows are estimated.
        return slope(arb(2) ** -(ops.bits**2)).union(1)

    return _Recurrence(scalar.psi(ops), slope, at_zero)


def _is_geometric(scalar: Map) -> bool:
    with working_precision(256) as ops:
        return isinstance(scalar, Psi) and bool(scalar.slope(ops)(ops.number(2) ** -(1 << 20)) < 1)


def _summed(scalar: Map, ns: Sequence[int], rough: Balls, rigorous: bool) -> list[arb]:
    """u, and v - u in both forms, by `SlowSum`. One step changes u by a share 1/n^2 of v."""
    cancelled = 2 * min(ns[-1].bit_length(), rough.bits + 16)
    first = min(max(rough.bits**2 // 16, 500), ns[0])
    with working_precision(rough.bits + 48) as ops:
        rows = _recurrence(scalar, ops).rows(Flow(scalar, ops, rigorous), [first], force=False)
        v, _, *starts = (x.mid() for x in next(rows))
    with working_precision(rough.bits + cancelled + 32) as ops:
        recurrence, flow = _recurrence(scalar, ops), Flow(scalar, ops, rigorous, (first, v))
        forms = [recurrence.printed, recurrence.corrected]
        lag = SlowSum(scalar, ops, flow, forms, first, starts, rough.bits)
        return [x for v, (u, other) in map(lag.at, ns) for x in (u, v - u, v - other)]


def _exact_rows(scalar: Map, ns: Sequence[int], precision: Precision) -> list[Sequence[Value]]:
    """As many rows as can be had in fractions. v_n is rational where phi = c y^2."""
    rows: list[Sequence[Value]] = []
    if not (ops := precision.rationals()):
        return rows
    try:
        c, y1 = _quadratic_coefficient(scalar), scalar.start(ops)
        recurrence = _Recurrence(scalar.psi(ops), lambda y: 1 - 2 * c * ops.bounded(y), lambda: 1)
        for row in recurrence.rows(lambda n: 1 / (1 / y1 + c * (n - 1)), ns, force=True):
            rows.append([Value.exact(x, precision.digits) for x in row])
    except NotRational as reason:
        refuse_inexact(precision, reason)
    return rows


def _quadratic_coefficient(scalar: Map) -> fmpq:
    if scalar == BetaPair(Fraction(1), Fraction(2)):  # linear densities, so phi is quadratic
        return 16 * scalar.phi(Rationals())(fmpq(1, 4))
    with suppress(Kink, InputError):
        if isinstance(scalar, Psi) and (c := (scalar.phi(Forms())(X) / X**2).rational):
            return to_fmpq(c)
    raise NotRational("v_n is not a fraction")
