"""A user's own density, written as an expression in x."""

import re
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cached_property, lru_cache
from itertools import groupby
from typing import cast

from flint import arb, fmpq

from numeric.calculus.counts import number_text
from numeric.calculus.expression import Expression, parse_expression
from numeric.calculus.forms.cell import (
    Bound,
    Factored,
    Forms,
    Kink,
    between,
    over_cells,
    parse_constant,
)
from numeric.calculus.forms.form import Form, X, inner
from numeric.calculus.forms.half_intervals import Half, halves
from numeric.calculus.forms.signs import Oscillating, inner_ends, sign_changes
from numeric.calculus.quadrature import Integral, from_ball
from numeric.core.arithmetic import (
    Arithmetic,
    Balls,
    Function,
    Multiprecision,
    N,
    Rationals,
    Series,
    to_fmpq,
    to_fraction,
    working_precision,
)
from numeric.core.errors import InputError, NotRational, quoted
from numeric.core.value import Accuracy, Value, dyadic, exact_ball
from numeric.families.base import (
    REAL,
    Continuous,
    Distribution,
    Random,
    Reader,
    Samples,
    in_doubles,
    interval_in_doubles,
)
from numeric.families.quantiles import Quantiles, quantiles
from numeric.families.recognition import LogPart, recognise

_CHECK_BITS = 96
_INFINITE = ("inf", "infinity", "oo", "∞", "np.inf", "math.inf")


@dataclass(frozen=True)
class _Part:
    """The density between two neighbouring kinks or zeros."""

    low: Bound
    high: Bound
    form: Form
    log: Form | None  # None where the density is 0 throughout
    proved: bool  # not to be negative

    @cached_property
    def halves(self) -> list[Half]:
        return halves(self.form, Forms(self.low, self.high))


@dataclass(frozen=True)
class Density(Continuous):
    """Made by `parse_density`. Two densities are equal if their logarithms have the same form."""

    expression: Expression = field(compare=False)
    parts: tuple[_Part, ...] = field(compare=False, repr=False)
    law: tuple[LogPart, ...] = field(repr=False)
    name = "density"
    costly_tails = True

    @classmethod
    def parse(cls, arguments: list[str], read: Reader) -> Distribution:
        return parse_density(arguments)

    def moved(self, loc: Fraction, scale: Fraction) -> Distribution:
        """Its formulas are tied to its own cells, so the expression is written anew."""
        text = re.sub(r"\bx\b", f"((x-({loc}))/({scale}))", str(self.expression).lower())
        low, high = (
            infinite if end is None else str(loc + scale * end)
            for end, infinite in zip(self.support, ("-inf", "inf"), strict=True)
        )
        return parse_density([f"({text})/({scale})", low, high])

    @property
    def parameters(self) -> tuple[object, ...]:
        low, high = self.support
        return self.expression, "-inf" if low is None else low, "inf" if high is None else high

    @property
    def support(self) -> tuple[Bound, Bound]:
        return self.parts[0].low, self.parts[-1].high

    @property
    def kinks(self) -> tuple[Fraction, ...]:
        return tuple(part.low for part in self.parts[1:] if part.low is not None)

    @property
    def rigorous(self) -> bool:
        return all(p.proved and all(half.rigorous for half in p.halves) for p in self.parts)

    @property
    def bulks(self) -> tuple[tuple[Fraction, Fraction], ...]:
        paths = (half.approach for part in self.parts for half in part.halves)
        return tuple({(path.at(1), abs(path.step)): None for path in paths if not path.finite})

    def canonical(self) -> Distribution:
        return recognise(self.law) or self

    def density(self, ops: Arithmetic[N]) -> Function[N]:
        return self.expression(ops)

    def log_density(self, ops: Arithmetic[N]) -> Function[N]:
        if isinstance(ops, Forms):
            return cast(Function[N], self._log_on(ops).function(ops))
        density = self.density(ops)
        return lambda x: ops.log(density(x))

    def _log_on(self, cell: Forms) -> Form:
        """The form found when the density was checked, from which more `abs` are taken out."""
        for kink in filter(cell.contains, self.kinks):
            raise Kink(kink)
        inside = between(cell.low, cell.high)
        log = next(p.log for p in self.parts if p.high is None or inside < p.high)
        if log is None:
            raise ZeroDivisionError
        return log

    def log_likelihood(self) -> Callable[[Samples], Samples]:
        """Where it overflows as it is written, like x^200 exp(-x) / 200!, from its logarithm."""
        import numpy as np

        ops, (low, high) = in_doubles(self), interval_in_doubles(self.support)

        def function(log: Form | None) -> Callable[[Samples], Samples]:
            if log is None:
                return lambda x: np.full_like(x, -np.inf)
            fixed = Form(term for term in log.terms.items() if Form([term]).is_constant)
            with working_precision(_CHECK_BITS) as balls:
                offset, rest = float(fixed.value(balls)), (log - fixed).function(ops)
            return lambda x: rest(x) + offset + 0 * x

        logs, kinks = [function(part.log) for part in self.parts], np.array(self.kinks, float)

        def at(given: Samples) -> Samples:
            x = np.clip(given, np.nextafter(low, high), np.nextafter(high, low))
            x = np.where(np.isin(x, kinks), np.nextafter(x, high), x)
            inside = np.piecewise(x, [kinks.searchsorted(x) == k for k in range(len(logs))], logs)
            with suppress(OverflowError):  # in a constant
                direct = self.log_density(ops)(x)
                inside = np.where(abs(direct) < 700, direct, inside)
            return np.where((low <= given) & (given <= high), inside, -np.inf)

        return at

    def cdf(self, ops: Arithmetic[N]) -> Function[N]:
        return self._side(ops, -1)

    def sf(self, ops: Arithmetic[N]) -> Function[N]:
        return self._side(ops, 1)

    def _side(self, ops: Arithmetic, direction: int) -> Function:
        if isinstance(ops, Rationals):
            return lambda x: self._exact_side(ops, x, direction)
        if isinstance(ops, Series):
            on_balls, density = self._side(ops.balls, direction), self.density(ops)
            return lambda x: ops.lift(x, on_balls(x[0]), density(x) * -direction)
        if not isinstance(ops, Balls | Multiprecision):
            import numpy as np

            coarse = _integral(self, _CHECK_BITS)
            return np.vectorize(lambda x: float(coarse.side(arb(float(x)), direction)))
        unit = 32 << max(ops.bits.bit_length() - 8, 0)  # each new precision redoes the integral
        integral = _integral(self, -(-ops.bits // unit) * unit)
        if isinstance(ops, Multiprecision):
            return lambda x: from_ball(ops, integral.side(exact_ball(dyadic(x)), direction))

        slope = self.density(ops)

        def at(x: arb) -> arb:
            if not x.is_finite():
                return arb.nan()
            if x.is_exact():
                return +integral.side(x, direction)
            with working_precision(_CHECK_BITS):
                bound = slope(x)
            if bound.rel_accuracy_bits() > 16:
                return ops.widen(integral.side(x.mid(), direction), bound * x.rad())
            return integral.side(x.lower(), direction).union(integral.side(x.upper(), direction))

        return at

    def _exact_side(self, ops: Rationals, x: fmpq, direction: int) -> fmpq:
        total = fmpq(0)
        for part in self.parts:
            polynomial, rest = part.form.split()
            if rest or part.low is None or part.high is None:
                raise NotRational("the density is not made of polynomials")
            ops.bounded(x, polynomial.degree() + 1)
            low, high, primitive = to_fmpq(part.low), to_fmpq(part.high), polynomial.integral()
            end = high if direction > 0 else low
            total += direction * (primitive(end) - primitive(min(max(x, low), high)))
        return total

    @cached_property
    def _quantiles(self) -> Quantiles:
        low, high = self.support
        return quantiles(_integral(self, _CHECK_BITS), [low, *self.kinks, high])

    def sample(self, rng: Random, size: int) -> Samples:
        import numpy as np

        return np.asarray(np.interp(rng.random(size), *self._quantiles))


@lru_cache(maxsize=256)
def _integral(density: Density, bits: int) -> Integral:
    """The total is checked at every precision, since an error in it may be too small for one."""
    integral = Integral((half for part in density.parts for half in part.halves), bits)
    with working_precision(integral.bits):
        excess = integral.total - 1
        if abs(excess) > (0 if density.rigorous else arb(2) ** -bits):
            near = abs(excess) < 1e-6
            found = f"1 {'+' if excess > 0 else '-'} {_shown(abs(excess))}" if near else None
            raise InputError(f"the density integrates to {found or _shown(integral.total)}, not 1")
    return integral


def _shown(x: arb) -> str:
    text, _, exponent = Value(x, Accuracy.CERTIFIED, 10).decimal().partition("e")
    return (text.rstrip("0").rstrip(".") if "." in text else text) + (exponent and f"e{exponent}")


def parse_density(arguments: list[str]) -> Density:
    """From the three arguments of `density(EXPRESSION,low,high)`; a limit may be inf or -inf."""
    if len(arguments) != 3:
        raise InputError("write density(EXPRESSION in x,low,high), as in density(2*x,0,1)")
    expression = parse_expression(arguments[0], "x")
    try:
        low, high = _limit(arguments[1], "-"), _limit(arguments[2], "+")
        if low is not None and high is not None and low >= high:
            raise InputError("low must be below high")
        return _checked(expression, low, high)
    except ZeroDivisionError:
        cause = "it divides by zero, or takes the logarithm of 0"
    except InputError as error:
        cause = str(error)
    raise InputError(f"{quoted('density(' + ','.join(arguments) + ')')}: {cause}")


def _limit(text: str, side: str) -> Bound:
    word = "".join(text.lower().replace("−", "-").split())
    if word.lstrip("+-") not in _INFINITE:
        return parse_constant(text)
    if word.startswith("-") != (side == "-"):
        raise InputError("low must be below high")
    return None


def _checked(expression: Expression, low: Bound, high: Bound) -> Density:
    with working_precision(256 + 4 * min(len(str(expression)), 2000)) as balls:
        parts = over_cells(lambda cell: _Checking(balls, cell).part(expression), low, high)
    if not (used := [k for k, part in enumerate(parts) if part.form]):
        raise InputError("the density integrates to 0, not 1")
    parts = parts[used[0] : used[-1] + 1]
    runs = [list(run) for _, run in groupby(parts, key=lambda part: part.log)]
    density = Density(
        expression, tuple(parts), tuple((r[0].low, r[-1].high, r[0].log) for r in runs)
    )
    for end in density.support:
        density.require("a limit", end or Fraction(0), REAL)
    try:
        total = to_fraction(density._exact_side(Rationals(), to_fmpq(parts[-1].high or 0), -1))
    except NotRational:
        _integral(density, _CHECK_BITS)
    else:
        if total != 1:
            raise InputError(f"the density integrates to {number_text(total)[:60]}, not 1")
    return density


class _Checking(Factored):
    """A cell that refuses logarithms and roots of negative values."""

    def __init__(self, balls: Balls, cell: Forms) -> None:
        super().__init__(cell.low, cell.high)
        self.balls, self.plain, self.proved = balls, cell, True
        self.log = lambda u: cell.log(self._nonnegative(u, "the argument of a root or logarithm"))

    def part(self, expression: Expression) -> _Part:
        form = self._nonnegative(expression(self)(X), "the density")
        for atom, exponent in form.powers():
            if exponent <= -1:
                self._cut_at_zeros(atom.argument if atom.head == "abs" else inner(atom))
        log = self.plain.log(form).function(self.plain)(X) if form else None
        part = _Part(self.low, self.high, form, log, self.proved)
        if form.split()[1] or None in (self.low, self.high):
            _ = part.halves  # which may refuse any but a polynomial on a bounded cell
        return part

    def abs(self, x: Form) -> Form:
        if self.plain.sign(x) is None:
            with suppress(Oscillating):
                found = sign_changes(self.balls, x, self.plain)
                for point in found.points[1:-1]:
                    if isinstance(point, Fraction):
                        raise Kink(point)
                if found.rigorous and len(set(found.signs)) == 1:
                    return x * found.signs[0]
        return super().abs(x)

    def _cut_at_zeros(self, divisor: Form) -> None:
        """The density may jump there, and its derivative would not show that."""
        if self.plain.sign(divisor):
            return
        try:
            found = sign_changes(self.balls, divisor, self.plain)
        except Oscillating:
            raise InputError("it divides by zero again and again") from None
        self.proved &= found.rigorous
        for point in found.points[1:-1]:
            if isinstance(point, Fraction):
                raise Kink(point)
            assert point is not None
            raise InputError(f"it divides by zero at x = {_shown(point.locate(self.balls))}")

    def _nonnegative(self, form: Form, what: str) -> Form:
        if self.plain.sign(form) in (0, 1):
            return form
        try:
            found = sign_changes(self.balls, form, self.plain)
        except Oscillating:
            raise InputError(f"{what} changes sign again and again") from None
        self.proved &= found.rigorous
        if -1 in found.signs:
            k = found.signs.index(-1)
            x = between(*inner_ends(*found.points[k : k + 2]))
            value = form.function(self.balls)(self.balls.number(x))
            place = _shown(self.balls.number(x))
            raise InputError(f"{what} is negative: it is {_shown(value)} at x = {place}")
        return form
