"""Half of an interval of integration, mapped onto 0 < u <= 1 so that its outer end is tame."""

from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction

from flint import acb, arb

from numeric.arithmetic import Arithmetic, Balls, Function, Number, working_precision
from numeric.counts import number_text
from numeric.errors import InputError
from numeric.forms.cell import Bound, Cell, Kink, exact
from numeric.forms.discs import Discs
from numeric.forms.form import Form, X, exponent_of
from numeric.forms.tails import Approach, Tail, Unsettled, leading_exponent

_POWERS = (1, 2, 3, 4, 6, 10)
_TO_INFINITY = Approach(Fraction(0), Fraction(1), finite=False)
_ESTIMATED_FROM = 1 << 10


@dataclass(frozen=True)
class _Decay:
    """From t = `start` on, the integral up to infinity is at most `bound` in magnitude."""

    start: int
    bound: Form
    is_exponential: bool


@dataclass(frozen=True)
class Half:
    """The distance t of `approach` is u^-power, or exp(1/u - 1) if the power is 0.

    If the half is `smooth`, `form` is the integrand in u, and is analytic at 0. Otherwise it is
    the integrand in t, and `decay` bounds its far part, where that could be proved.
    """

    approach: Approach
    side: int
    form: Form
    power: int
    smooth: bool
    decay: _Decay | None = None

    @property
    def rigorous(self) -> bool:
        return self.smooth or self.decay is not None

    @property
    def ends(self) -> tuple[Bound, Bound]:
        outer = self.approach.origin if self.approach.finite else None
        middle = self.approach.at(1)
        return (outer, middle) if self.side < 0 else (middle, outer)

    def distance(self, balls: Balls, x: Number) -> Number:
        """The t of a point x."""
        share = (x - balls.number(self.approach.origin)) / balls.number(self.approach.step)
        return 1 / share if self.approach.finite else share

    def to_u(self, balls: Balls) -> Function:
        if self.power:
            return lambda t: balls.power(t, Fraction(-1, self.power))
        return lambda t: 1 / (1 + t.log())

    def _to_t(self, ops: Arithmetic, u: Number) -> Number:
        return 1 / u if self.power else ops.exp(1 / u - 1)

    def integrand(self, ops: Arithmetic) -> Function:
        f = self.form.function(ops)
        if self.smooth:
            return f
        if self.power:
            return lambda u: f(t := 1 / u) * t * t
        # In s = log t the factor dt/ds joins the form, and powers of t become one exponential.
        g = (self.form * X).function(Cell(Fraction(0), None))(Form.atom("exp", X)).function(ops)
        return lambda u: g((v := 1 / u) - 1) * v * v

    def beyond(self, balls: Balls) -> Function:
        """u -> a bound on the integral from 0 to u, which is not finite if there is none yet."""
        decay = self.decay or _Decay(_ESTIMATED_FROM, self.form * X * _ESTIMATED_FROM, False)
        bound = decay.bound.function(balls)
        return lambda u: bound(t) if (t := self._to_t(balls, u)) >= decay.start else arb.nan()


class _Factoring(Cell):
    """Takes powers of u out of denominators, as it does out of roots."""

    def power(self, x: Number, exponent: Fraction | int) -> Number:
        if exponent.denominator == 1 and not x.is_constant and (sign := self.sign(x)):
            return self.exp(self.log(x) * exponent) * sign ** (exponent.numerator % 2)
        return super().power(x, exponent)


class _Dividing(Cell):
    """Takes the largest exponential out of denominators, which then stay clear of 0 on discs."""

    def power(self, x: Number, exponent: Fraction | int) -> Number:
        if exponent.denominator == 1 and exponent < 0:
            with suppress(Unsettled):
                lead = self.exp(leading_exponent(x))
                return lead**exponent.numerator * (x / lead) ** exponent.numerator
        return super().power(x, exponent)


def halves(form: Form, cell: Cell) -> list[Half]:
    """Raises `InputError` if the integral of the form diverges at an end."""
    with working_precision(256) as balls:
        ends = zip(Approach.both(cell.low, cell.high), (-1, 1), strict=True)
        return [_half(balls, form, approach, side) for approach, side in ends]


def _half(balls: Balls, form: Form, approach: Approach, side: int) -> Half:
    discs, around_0 = Discs(balls), acb(*[arb(0, arb(2) ** -200)] * 2)
    for power in _POWERS:
        path = approach.at(X**-power)
        try:
            in_u = form.function(_Factoring(Fraction(0), Fraction(1)))(path)
        except Kink:
            break
        in_u *= path.derivative() * -side
        if in_u.function(discs)(around_0).is_finite():
            return Half(approach, side, in_u, power, smooth=True)
    path = approach.at(X)
    in_t = form.function(_Dividing(Fraction(1), None))(path) * path.derivative() * side
    decay = _TO_INFINITY.settle(balls, in_t, _decay)
    if decay is False:
        end = number_text(approach.origin) if approach.finite else "-inf" if side < 0 else "inf"
        raise InputError(f"the integral is infinite: it diverges at {end}")
    assert decay is not True
    return Half(approach, side, in_t, int(bool(decay and decay.is_exponential)), False, decay)


def _decay(tail: Tail, u: Form) -> _Decay | bool:
    """If |u| <= B s and t s'/s <= -1 - k, the integral from T on is at most B T s(T) / k."""
    scale, size = tail.enclose(u)
    moment = Form([(scale, 1)]) * X
    rate = moment.derivative() / moment * X
    if not rate or tail.sign(rate) > 0:
        tail.sign(u)
        return False
    reciprocal = tail.range(tail.power(rate, -1))
    if not size.is_finite():
        raise Unsettled
    # B may be far too large or small to write as a fraction, so it is kept as a power of e.
    exponent = exact(((size * reciprocal).abs_upper().log().upper() + 1).ceil())
    bound = moment * Form.atom("exp", Form.of(1), exponent)
    return _Decay(tail.start, bound, bool(exponent_of(scale)))
