"""Solving log(p/q) = level on one stretch: in closed form where there is one."""

import math
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache

from flint import fmpq, fmpq_poly

from numeric.calculus.forms.cell import Forms, between
from numeric.calculus.forms.constant import constant_sign
from numeric.calculus.forms.form import VARIABLE, Form, X
from numeric.core import limits
from numeric.core.arithmetic import (
    Function,
    Pointwise,
    R,
    Rationals,
    ball_sign,
    to_fmpq,
    to_fraction,
)
from numeric.core.arithmetic.roots import Inverse
from numeric.core.errors import NotRational, Undecided
from numeric.families.shift import Shift
from numeric.model.ratios.layout import Stretch

_DEGREE = 400


@dataclass(frozen=True)
class _Quotient:
    """log(p/q) = constant + power * log(top / bottom), with all three positive."""

    constant: Form
    power: Fraction
    top: fmpq_poly
    bottom: fmpq_poly


def crossing_function(
    ops: Pointwise[R], stretch: Stretch, low: R | None, high: R | None
) -> Function[R]:
    if closed := _polynomial(ops, stretch) or _quadratics(ops, stretch) or _shifted(ops, stretch):

        def checked(level: R) -> R:
            if not ops.is_finite(x := closed(level)):
                raise Undecided("a threshold lies too near the end of its range")
            return x

        return checked
    inverse = Inverse(ops, (stretch.log_ratio * stretch.direction).function(ops), low, high)
    return inverse if stretch.direction > 0 else lambda level: inverse(-level)


def rational_crossing(stretch: Stretch, ratio: fmpq) -> fmpq:
    """The x with p/q = ratio, if it is a fraction."""
    if quotient := _quotient(stretch):
        above, below = quotient.power.as_integer_ratio()
        if scale := Forms().exp(quotient.constant * below).rational:
            ops = Rationals(limits.EXACT_BITS)
            target = ops.power(ops.power(ratio, below) / to_fmpq(scale), Fraction(1, above))
            for x, _ in (quotient.top - target * quotient.bottom).roots():
                if stretch.cell.contains(to_fraction(x)):
                    return fmpq(x)
    raise NotRational("a threshold is not a fraction")


@lru_cache(maxsize=1 << 10)
def _quotient(stretch: Stretch) -> _Quotient | None:
    """For a form that is a constant plus multiples of logarithms of polynomials."""
    constant, logs = Form(), []
    for monomial, c in stretch.log_ratio.terms.items():
        if (term := Form([(monomial, c)])).is_constant:
            constant += term
            continue
        (atom, exponent), *others = monomial
        if others or (atom.head, exponent) != ("log", 1):
            return None
        polynomial, rest = atom.argument.split()
        if rest:
            return None
        logs.append((polynomial, Fraction(c)))
    power = Fraction(
        math.gcd(*(c.numerator for _, c in logs)), math.lcm(*(c.denominator for _, c in logs))
    )
    if not logs or sum(abs(c) / power * polynomial.degree() for polynomial, c in logs) > _DEGREE:
        return None
    cell = stretch.cell
    inside, sides = to_fmpq(between(cell.low, cell.high)), [fmpq_poly([1]), fmpq_poly([1])]
    for polynomial, c in logs:
        sides[c < 0] *= (polynomial * ball_sign(polynomial(inside))) ** int(abs(c) / power)
    return _Quotient(constant, power, *sides)


def _polynomial(ops: Pointwise[R], stretch: Stretch) -> Function[R] | None:
    """Normal, Laplace, exponential and uniform laws, in any pairing."""
    form = stretch.log_ratio
    if any(power not in ((VARIABLE, 1), (VARIABLE, 2)) for power in form.powers()):
        return None
    slope = form.derivative()
    a = slope.derivative() / 2
    b = slope - 2 * a * X
    c = form - (a * X + b) * X
    if not a:
        offset, inverse = c.value(ops), 1 / b.value(ops)
        return lambda level: (level - offset) * inverse
    if not (sign := constant_sign(a)):
        return None
    vertex, inverse = (-b / (2 * a)).value(ops), 1 / a.value(ops)
    extreme, side = (c - b * b / (4 * a)).value(ops), stretch.direction * sign
    return lambda level: vertex + side * ops.sqrt((level - extreme) * inverse)


def _quadratics(ops: Pointwise[R], stretch: Stretch) -> Function[R] | None:
    """Powers of a ratio of quadratics: Cauchy pairs, and many beta and polynomial pairs."""
    quotient = _quotient(stretch)
    if quotient is None or max(quotient.top.degree(), quotient.bottom.degree()) > 2:
        return None
    offset, inverse = quotient.constant.value(ops), ops.number(1 / quotient.power)
    pairs = [
        [ops.number(to_fraction(side[k])) for side in (quotient.top, quotient.bottom)]
        for k in range(3)
    ]
    linear, direction = max(quotient.top.degree(), quotient.bottom.degree()) < 2, stretch.direction

    def solve(level: R) -> R:
        ratio = ops.exp((level - offset) * inverse)
        c, b, a = [top - ratio * bottom for top, bottom in pairs]
        if linear:
            return -c / b
        # At the root wanted, the slope 2 a x + b has the stretch's direction.
        slope = direction * ops.sqrt(b * b - 4 * a * c)
        return -2 * c / (b + slope) if direction * b > 0 else (slope - b) / (2 * a)

    def from_ends(level: R) -> R:
        # The level enters several times, which would overstate its radius.
        centre, radius = ops.mid(level), ops.rad(level)
        return ops.hull(solve(centre - radius), solve(centre + radius)) if radius else solve(level)

    return from_ends


def _shifted(ops: Pointwise[R], stretch: Stretch) -> Function[R] | None:
    """Two shifts of one law with a monotone ratio, whose thresholds are odd in the level."""
    p, q = stretch.p, stretch.q
    if not (isinstance(p, Shift) and isinstance(q, Shift) and (b := p.separation(q))):
        return None
    if (stretch.low, stretch.high) != (None, None):
        return None
    ends = p.threshold(ops, b)
    centre, width = ops.number((p.loc + q.loc) / 2), ops.number(p.width * stretch.direction)
    return lambda level: centre + width * (-ends(-level)[0] if level < 0 else ends(level)[0])
