"""Laws on the counts whose masses follow a formula, which is all that a new one must give."""

from abc import abstractmethod
from bisect import bisect
from collections.abc import Callable
from typing import cast

from numeric.calculus.forms.cell import Forms
from numeric.calculus.forms.form import Form, X
from numeric.core import limits
from numeric.core.arithmetic import Arithmetic, Function, N, Pointwise, R, Rationals, to_fmpq
from numeric.core.errors import InputError, NotRational
from numeric.families.base import Discrete, Samples, in_doubles, interval_in_doubles

_NEAR = 1 << 10


class Countable(Discrete):
    """It gives every count of its support. Closed forms of `cdf` and `sf` only save time."""

    @property
    def support(self) -> tuple[int, int | None]:
        return 0, None

    @abstractmethod
    def log_mass(self, ops: Arithmetic[N]) -> Function[N]:
        """k -> log P(X = k), for k a number of the arithmetic."""

    def log_mass_at(self, ops: Arithmetic[N]) -> Callable[[int], N]:
        log_mass = self.log_mass(ops)
        return lambda k: log_mass(ops.number(k))

    def mass(self, ops: Arithmetic[N]) -> Callable[[int], N]:
        if not isinstance(ops, Rationals):
            log_mass = self.log_mass_at(ops)
            return lambda k: ops.exp(log_mass(k))
        closed = self.mass(Forms())

        def exactly(k: int) -> N:
            if (mass := closed(k).rational) is None:
                raise NotRational(f"the probabilities of {self.name} are not fractions")
            return cast(N, ops.bounded(to_fmpq(mass)))

        return exactly

    def step(self, cell: Forms) -> Form:
        """log P(X = x + 1) - log P(X = x), in which the gamma functions have cancelled."""
        after, before = (self.log_mass(_Gammas(cell, shift))(X + shift) for shift in (1, 0))
        step = after - before
        if any(atom.head == "log_gamma" for atom, _ in step.powers()):
            raise InputError(f"the ratio of successive masses of {self.name} is not elementary")
        return step

    def cdf(self, ops: Arithmetic[R]) -> Callable[[int], R]:
        first, mass, sums = self.support[0], self.mass(ops), [ops.number(0)]

        def at(k: int) -> R:
            if k - first > limits.TAIL_TERMS:
                raise InputError(f"a tail of {self.name} would take too many terms")
            while len(sums) <= k - first + 1:
                sums.append(sums[-1] + mass(first + len(sums) - 1))
            return sums[k - first + 1]

        return at

    def sf(self, ops: Arithmetic[R]) -> Callable[[int], R]:
        if not isinstance(ops, Pointwise):
            cdf = self.cdf(ops)
            return lambda k: 1 - cdf(k)
        log_mass = self.log_mass_at(ops)
        cdfs: dict[int, Callable[[int], R]] = {}

        def at(k: int) -> R:
            # The tail is at least its first term, which bounds the bits that cancel.
            lost = 1 << int(32 + k.bit_length() - 1.5 * float(log_mass(k + 1))).bit_length()
            if lost > limits.WORKING_BITS:
                raise InputError(f"a tail of {self.name} is too small to find by subtraction")
            with ops.extra_bits(lost):
                if lost not in cdfs:
                    cdfs[lost] = self.cdf(ops)
                return 1 - cdfs[lost](k)

        return at

    def tail(self, ops: Arithmetic[R], upper: bool) -> Callable[[int], R]:
        """A tail near a known one is found from it, since the edges of a rule move slowly."""
        afresh = super().tail(ops, upper)
        if not isinstance(ops, Pointwise):
            return afresh
        mass, places = self.mass(ops), list[int]()
        known: dict[int, tuple[R, R]] = {}  # with the largest tail on the way, which sets its error

        def at(k: int) -> R:
            index, found = bisect(places, k), None
            near = min(places[max(index - 1, 0) : index + 1], key=lambda x: abs(x - k), default=-1)
            if self.gives(k) and near >= 0 and (near - k) ** 2 <= min(k, _NEAR**2):
                value, most = known[near]
                between = sum(map(mass, range(min(near, k) + 1, max(near, k) + 1)), 0 * value)
                value = value + between if (k < near) == upper else value - between
                found = (value, max(most, value)) if value * _NEAR > most else None
            value, most = found or (afresh(k),) * 2
            if self.gives(k) and k not in known and len(known) < limits.SERIES_TERMS:
                places.insert(index, k)
                known[k] = value, most
            return value

        return at

    def log_likelihood(self) -> Callable[[Samples], Samples]:
        import numpy as np

        log_mass, (low, high) = self.log_mass(in_doubles(self)), interval_in_doubles(self.support)
        return lambda x: np.where((low <= x) & (x <= high), log_mass(x + 0.0), -np.inf)


class _Gammas(Forms):
    """Forms in x + `shift`, with each gamma function brought back to its argument at x."""

    def __init__(self, cell: Forms, shift: int) -> None:
        super().__init__(cell.low, cell.high)

        def log_gamma(u: Form) -> Form:
            rise = int(u.derivative().rational or 0) * shift
            gained = sum((self.log(u - j) for j in range(1, rise + 1)), Form())
            lost = sum((self.log(u + j) for j in range(-rise)), Form())
            return Form.atom("log_gamma", u - rise) + gained - lost

        self.log_gamma = log_gamma
