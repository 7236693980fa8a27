"""Half of an interval of integration, in a coordinate in which its outer end is tame."""

import math
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cache, reduce

from flint import acb, arb

from numeric.calculus.counts import number_text
from numeric.calculus.forms.cell import Factored, Forms, Kink
from numeric.calculus.forms.constant import constant
from numeric.calculus.forms.discs import Discs
from numeric.calculus.forms.form import Atom, Exact, Form, X, exponent_of
from numeric.calculus.forms.tails import Approach, Tail, Unsettled
from numeric.core.arithmetic import (
    Arithmetic,
    Balls,
    Function,
    N,
    log2,
    midpoint,
    working_precision,
)
from numeric.core.errors import InputError

_POWERS = (1, 2, 3, 4, 6, 10)
_TO_INFINITY = Approach(Fraction(0), Fraction(1), finite=False)
_OCTAVES, _ZOOMS = (*range(24), *range(24, 200, 8)), 200
_ESTIMATED_FROM, _DISTANT = 1 << 10, 1 << 12


@dataclass(frozen=True)
class _Decay:
    """From `start` on, the integral up to infinity is at most `bound` in magnitude."""

    start: int
    bound: Form
    is_steep: bool = False  # it falls at least exponentially


@dataclass(frozen=True)
class Half:
    """The distance t of `approach` is w^power, or exp(w^power - 1) if it is `logarithmic`.

    With a negative power the half is `smooth`: w runs from 1 down to 0, where the integrand is
    analytic. Otherwise w runs from 1 to infinity, and `decay` bounds the far part, if it is proved.
    """

    approach: Approach
    side: int
    power: int
    in_x: Form
    in_w: Form  # times |dx/dw|
    logarithmic: bool = False
    decay: _Decay | None = None

    @property
    def smooth(self) -> bool:
        return self.power < 0

    @property
    def rigorous(self) -> bool:
        return self.smooth or self.decay is not None

    def placing(self, balls: Balls) -> tuple[tuple[arb | None, arb | None], Function[arb]]:
        """The two ends in increasing order, of which None is infinite; and x -> w."""
        path = self.approach
        origin, step, middle = map(balls.number, (path.origin, path.step, path.at(1)))
        outer, exponent = origin if path.finite else None, Fraction(1, self.power)

        def coordinate(x: arb) -> arb:
            t = step / (x - origin) if path.finite else (x - origin) / step
            return balls.power(1 + t.log() if self.logarithmic else t, exponent)

        return (outer, middle) if self.side < 0 else (middle, outer), coordinate

    def integrands(self, ops: Arithmetic[N]) -> tuple[Function[N], Function[N]]:
        """One function twice: wide balls suit the first near the end, the second near a peak."""
        t = X**self.power
        path = self.approach.at(Forms().exp(t - 1) if self.logarithmic else t)
        speed = path.derivative() * (-self.side if self.smooth else self.side)
        f, x, slope = (form.function(ops) for form in (self.in_x, path, speed))
        # Terms that cancel, as in 1/x - exp(-x)/x, must do so before they are magnified.
        shared = Form([(reduce(frozenset.intersection, self.in_w.terms or [frozenset()]), 1)])
        factor, rest = shared.function(ops), (self.in_w / shared).function(ops)
        direct = self.in_w.function(ops) if len(self.in_w.terms) < 2 else None
        return direct or (lambda w: factor(w) * rest(w)), lambda w: f(x(w)) * slope(w)

    def beyond(self, balls: Balls) -> Function[arb]:
        """w -> a bound on the integral from w on, which is not finite if there is none yet."""
        if self.smooth:
            return lambda _: arb.nan()
        decay = self.decay or _Decay(_ESTIMATED_FROM, self.in_w * X * _ESTIMATED_FROM)
        bound = decay.bound.function(balls)
        return lambda w: bound(w) if w >= decay.start else arb.nan()


class _AtZero(Factored):
    """Rewrites an arctangent of something large, which is then seen to be analytic."""

    def apply(self, head: str, u: Form) -> Form:
        if head == "atan" and not _is_analytic_at_0(u) and (sign := self.sign(u)):
            return Form.atom("pi") * Fraction(sign, 2) - super().apply(head, self.power(u, -1))
        return super().apply(head, u)


class Dividing(Factored):
    """Takes the largest exponential out of sums, which then stay clear of 0 on wide discs."""

    def common_factor(self, u: Form) -> dict[Atom, Exact]:
        common = super().common_factor(u).items()
        return {a: e for a, e in common if a.head != "exp" or a.is_constant} | self._largest(u)

    def _largest(self, u: Form) -> dict[Atom, Exact]:
        """As it seems from one distant point. Any choice is right."""

        def size(factor: Form) -> arb:
            return exponent_of(*factor.terms).function(balls)(arb(_DISTANT)).mid()

        factors = [{a: e for a, e in m if a.head == "exp" and not a.is_constant} for m in u.terms]
        with working_precision(128) as balls:
            return max(factors, key=lambda powers: size(Form.product(powers)))


def halves(form: Form, cell: Forms) -> list[Half]:
    """Raises `InputError` if the integral of the form diverges at an end, or is out of reach."""
    with working_precision(256) as balls:
        ends = zip(_from_peak(balls, form, cell), (-1, 1), strict=True)
        return [half for end in ends for half in _by_weight(balls, form, *end)]


def _by_weight(balls: Balls, form: Form, approach: Approach, side: int) -> list[Half]:
    """Light and heavy tails need different coordinates, so a sum of both is taken apart."""
    if smooth := _smooth(form, approach, side):
        return [smooth]
    heavy = Form(term for term in form.terms.items() if exponent_of(term[0]).is_constant)
    if heavy and heavy != form and not approach.finite:
        with suppress(InputError):  # the parts may diverge, though their sum does not
            parts = heavy, form - heavy
            return [half for part in parts for half in _by_weight(balls, part, approach, side)]
    return [_open(balls, form, approach, side)]


def _from_peak(balls: Balls, form: Form, cell: Forms) -> list[Approach]:
    """Paths to both ends from where the mass seems to lie. Any choice is right; this is quick."""
    f, ends = form.function(balls), [end for end in (cell.low, cell.high) if end is not None]

    @cache
    def height(x: Fraction) -> float:
        """Of the mass in an octave, as measured from a finite end."""
        point = balls.number(x)
        value = math.prod((point - balls.number(end) for end in ends), start=f(point))
        return log2(value) if value.rel_accuracy_bits() > 4 else -math.inf

    paths = Approach.both(cell.low, cell.high)
    grid = sorted({path.at(1 << k) for path in paths for k in _OCTAVES})
    for _ in range(_ZOOMS):
        best = max(range(len(grid)), key=lambda k: height(grid[k]))
        if best in (0, len(grid) - 1):
            break
        left, peak, right = grid[best - 1 : best + 2]
        if height(peak) - min(height(left), height(right)) < 2:
            step = Fraction(2) ** round(log2(balls.number(right - left)))
            middle = round(peak / step) * step
            middle = middle if cell.contains(middle) else peak
            return [
                Approach(end, middle - end, finite=True)
                if end is not None
                else Approach(middle - side * step, side * step, finite=False)
                for end, side in ((cell.low, -1), (cell.high, 1))
            ]
        grid = [left, (left + peak) / 2, peak, (peak + right) / 2, right]
    return list(paths)


def _smooth(form: Form, approach: Approach, side: int) -> Half | None:
    for power in _POWERS:
        path = approach.at(X**-power)
        try:
            in_w = form.function(_AtZero(Fraction(0), Fraction(1)))(path)
        except Kink:
            break
        in_w *= path.derivative() * -side
        if _is_analytic_at_0(in_w):
            return Half(approach, side, -power, form, in_w)
    return None


def _is_analytic_at_0(form: Form) -> bool:
    with working_precision(256) as balls:
        radius = arb(0, arb(2) ** -200)
        return bool(form.function(Discs(balls))(acb(radius, radius)).is_finite())


def _open(balls: Balls, form: Form, approach: Approach, side: int) -> Half:
    """In t if the integrand falls exponentially, and otherwise in its logarithm."""
    end = number_text(approach.origin) if approach.finite else "-inf" if side < 0 else "inf"

    def half(approach: Approach, logarithmic: bool) -> Half:
        path = approach.at(Forms().exp(X - 1) if logarithmic else X)
        in_w = form.function(Dividing(Fraction(1), None))(path) * path.derivative() * side
        try:
            decay = _TO_INFINITY.settle(balls, in_w, _decay)
        except _Diverges:
            raise InputError(f"the integral is infinite: it diverges at {end}") from None
        return Half(approach, side, 1, form, in_w, logarithmic, decay)

    plain = half(approach, logarithmic=False)
    if plain.decay and plain.decay.is_steep:
        return plain
    for phase in _phases(plain.in_w):
        if isinstance(
            _TO_INFINITY.settle(balls, phase / Form.atom("log", X) ** 2, Tail.limit), int
        ):
            if plain.decay and any(map(exponent_of, plain.decay.bound.terms)):
                return plain
            raise InputError(f"it oscillates without end near {end}, and dies out too slowly")
    with suppress(Kink):
        far = half(_from_root_of_logarithm(form, approach), logarithmic=True)
        if smooth := _smooth(far.in_w, _TO_INFINITY, 1):  # a tail like 1 / (x log(x)^2)
            return replace(far, power=smooth.power, in_w=smooth.in_w, decay=None)
        if far.decay:
            return far
    return plain


def _from_root_of_logarithm(form: Form, approach: Approach) -> Approach:
    """The same half, measured from a if the form has log(x - a): that is then linear in w."""
    for atom, _ in form.powers():
        if atom.head == "log" and (slope := atom.argument.derivative()).is_constant:
            root, middle = constant((slope * X - atom.argument) / slope), approach.at(1)
            if not approach.finite and (middle - root) * approach.step > 0:
                return Approach(root, middle - root, finite=False)
    return approach


def _phases(form: Form) -> Iterator[Form]:
    return (atom.argument for atom, _ in form.powers() if atom.head in ("sin", "cos"))


class _Diverges(Exception):
    pass


def _decay(tail: Tail, u: Form) -> _Decay:
    """If |u| <= B s and t s'/s <= -1 - k, the integral from T on is at most B T s(T) / k."""
    scale, size = tail.enclose(u)
    moment = Form([(scale, 1)]) * X
    rate = moment.derivative() / moment * X
    if not rate or tail.sign(rate) > 0:
        tail.sign(u)
        raise _Diverges
    reciprocal = tail.range(tail.power(rate, -1))
    if not (size * reciprocal).is_finite():
        raise Unsettled
    # B may be far too large or small to write as a fraction, so it is kept as a power of 2.
    exponent = midpoint((size * reciprocal).abs_upper().log_base(2).upper().ceil())
    bound = moment * Form.atom("base", Form.of(2), exponent)
    return _Decay(tail.start, bound, tail.limit(rate / X) != Form())
