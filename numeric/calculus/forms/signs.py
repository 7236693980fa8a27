"""Where a form changes sign on a cell.

Rational functions are factored. Any other form is expanded at both ends, and bisected between
them with Taylor enclosures. Only if that fails is it sampled, and the result then says so.
"""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from fractions import Fraction
from itertools import pairwise
from typing import TypeAlias

from flint import arb, arb_poly, arb_series

from numeric.calculus.forms.cell import ROOT_DEGREE, Bound, Forms, Kink, between
from numeric.calculus.forms.constant import Constant, rounded
from numeric.calculus.forms.form import Form, exponent_of, inner
from numeric.calculus.forms.tails import Approach
from numeric.core import limits
from numeric.core.arithmetic import (
    Balls,
    Function,
    Pointwise,
    R,
    Series,
    ball_sign,
    midpoint,
    to_fmpq,
    to_fraction,
    working_precision,
)
from numeric.core.arithmetic.rational_series import RationalSeries
from numeric.core.arithmetic.roots import Inverse
from numeric.core.errors import InputError, NotRational, Undecided

_INTERVALS = 6_000
_ORDER = 8
_CONTACT = 24  # the highest order of a zero at an end that a series is tried for
_SPLIT = Fraction(61, 128)  # off centre, since roots favour simple points
_CLUSTERS = 20
_CLUSTER_BITS = 70
_SIMPLE = 10**6  # the largest denominator that is guessed


class Oscillating(Exception):
    """The sign seems to change without end, on the way to this end of the cell."""

    def __init__(self, end: Approach) -> None:
        self.end = end


@dataclass(frozen=True)
class Root:
    """The one point of (low, high) at which `rising` passes up through 0."""

    low: Fraction
    high: Fraction
    rising: Form
    is_pole: bool = False

    def locate(self, ops: Pointwise[R]) -> R:
        # A bracket may be narrower than the precision, and the form may cancel.
        with ops.extra_bits(64):
            low, high = ops.number(self.low), ops.number(self.high)
            try:
                if (high - low) * (1 << ops.bits) > ops.abs(low):
                    return Inverse(ops, self.rising.function(ops), low, high)(ops.number(0))
            except Undecided:
                if not ops.rigorous:
                    raise
            return ops.hull(low, high)


Point: TypeAlias = Fraction | Root | None  # None is infinite


def inner_ends(low: Point, high: Point) -> tuple[Bound, Bound]:
    """The interval between two points, less the brackets of roots."""
    return low.high if isinstance(low, Root) else low, high.low if isinstance(high, Root) else high


@dataclass
class Signs:
    """`signs[k]` holds between `points[k]` and `points[k + 1]`; the first and last are the ends."""

    points: list[Point]
    signs: list[int] = field(default_factory=list)
    rigorous: bool = True


def sign_changes(balls: Balls, form: Form, cell: Forms) -> Signs:
    """Raises `Kink` where the cell is better cut first, and `Oscillating`."""
    form = _cleared(form, cell) if not form.quotient else form
    if form.quotient and all(
        f.degree() <= ROOT_DEGREE for p in form.quotient for f, _ in p.factor()[1]
    ):
        return _of_quotient(form, cell)
    if sign := cell.sign(form) if form.is_constant or len(form.terms) == 1 else None:
        return Signs([cell.low, cell.high], [sign])
    ends = Approach.both(cell.low, cell.high)
    starts = [
        _start_by_series(balls, form, end)
        or end.settle(balls, form, lambda tail, u: tail.sign(u) and tail.start)
        for end in ends
    ]
    with working_precision(balls.bits + 2 * max(s or 0 for s in starts).bit_length()) as finer:
        search = _Search(finer, form, cell)
        return search.run(*map(search.edge, ends, starts))


def _start_by_series(balls: Balls, form: Form, end: Approach) -> int | None:
    """A t from which the sign stays, if the form has a power series with rational coefficients.

    The first coefficient that is not 0 is enclosed as Lagrange's remainder.
    """
    if not end.finite:
        return None
    with suppress(NotRational, ZeroDivisionError, ValueError), working_precision(balls.bits):
        exactly = RationalSeries(_CONTACT)
        coefficients = exactly.taylor(form.function(exactly), to_fmpq(end.origin))
        series = Series(balls, [c != 0 for c in coefficients].index(True) + 1)
        f = form.function(series)
        for start in (4, 16, 1 << 8, 1 << 16):
            near = balls.hull(balls.number(end.origin), balls.number(end.at(start)))
            found = series.taylor(f, near)
            if all(c.is_finite() for c in found) and ball_sign(found[-1]):
                return start
    return None


def _cleared(form: Form, cell: Forms) -> Form:
    """A positive multiple of the form without denominators, so that more of it cancels."""
    common = {}
    for atom, least in cell.common_factor(form).items():
        divides = atom.head in ("base", "exp") or atom.is_constant
        if divides and (sign := cell.sign(inner(atom))):
            common[atom] = -least
            form *= sign if least.numerator % 2 else 1
    return _opened(form * Form.product(common))


def _opened(form: Form) -> Form:
    """With the whole powers of sums multiplied out."""
    total = Form()
    for monomial, c in form.terms.items():
        whole = {(a, e) for a, e in monomial if a.head == "base" and e > 0 and e.denominator == 1}
        term = Form([(monomial - whole, c)])
        for atom, e in whole:
            term *= atom.argument ** int(e)
        total += term
    return total


def _of_quotient(form: Form, cell: Forms) -> Signs:
    assert form.quotient
    top, bottom = form.quotient
    found: list[tuple[Fraction, Fraction, Point]] = []
    for polynomial in top, bottom:
        for factor, _ in polynomial.factor()[1]:
            if factor.degree() == 1:
                x = to_fraction(-factor[0] / factor[1])
                if cell.contains(x) and polynomial is bottom:
                    raise Kink(x)
                found += [(x, x, x)] * cell.contains(x)
                continue
            for a, b in cell.irrational_roots(factor):
                rising = Form.from_polynomial(factor) * ball_sign(factor(to_fmpq(b)))
                found.append((a, b, Root(a, b, rising, is_pole=polynomial is bottom)))
    found.sort(key=lambda root: root[0])
    edges = [cell.low, *(edge for a, b, _ in found for edge in (a, b)), cell.high]
    inside = map(between, edges[::2], edges[1::2])
    return Signs(
        [cell.low, *(point for _, _, point in found), cell.high],
        [ball_sign((top * bottom)(to_fmpq(x))) for x in inside],
        rigorous=all(left[1] < right[0] for left, right in pairwise(found)),
    )


def _singular_parts(form: Form) -> Iterator[Form]:
    """Forms that may pass through 0 where this one has a kink or a pole."""
    for atom, exponent in form.powers():
        if atom.head == "abs":
            yield atom.argument
        elif exponent < 0:
            yield from (inner(atom), inner(atom).derivative())


class _Search:
    def __init__(self, balls: Balls, form: Form, cell: Forms) -> None:
        self.balls, self.form, self.cell, self.rigorous = balls, form, cell, True
        self.series, self.f = Series(balls, _ORDER + 1), form.function(balls)
        self.exponents = {g: g.function(balls) for g in map(exponent_of, form.terms)}
        self.scaled: dict[Form, tuple[Form, Function[arb], Function[arb_series]]] = {}

    def run(self, low: Fraction, high: Fraction) -> Signs:
        marks = self._bisect(low, high)
        if marks is None:
            self.rigorous, marks = False, self._sample(low, high)
        marks = [(x, sign) for x, sign in marks if sign]
        result = Signs([self.cell.low], [marks[0][1] if marks else 0])
        changes = [(a, b, after) for (a, before), (b, after) in pairwise(marks) if before != after]
        if len(changes) > limits.SIGN_CHANGES:
            raise InputError(f"a formula turns or changes sign over {limits.SIGN_CHANGES} times")
        for a, b, after in changes:
            result.points.append(self._root(a, b, after))
            result.signs.append(after)
        result.points.append(self.cell.high)
        result.rigorous = self.rigorous
        return result

    def _sign_at(self, x: Fraction) -> int:
        return ball_sign(self.f(self.balls.number(x)))

    def edge(self, end: Approach, start: int | None) -> Fraction:
        """A point beyond which the sign stays as it is there; that is proved from `start` on."""

        def point(t: int) -> Fraction:
            x = end.at(t)
            return between(*sorted((x, end.at(2 * t)))) if isinstance(x, Constant) else x

        if start and self._sign_at(edge := point(start)):
            return edge
        self.rigorous = False
        if {self._sign_at(end.at(3**k)) for k in range(13, 60)} >= {-1, 1}:
            raise Oscillating(end)
        return point(3**13)

    def _bisect(self, low: Fraction, high: Fraction) -> list[tuple[Fraction, int]] | None:
        """Points with their signs, with at most one root between neighbours."""
        marks, waiting = [(low, self._sign_at(low))], [(low, high)]
        clusters = 0
        for _ in range(_INTERVALS):
            if not waiting:
                return marks
            a, b = waiting.pop()
            sign, monotone = self._judge(a, b)
            if not sign and monotone and self._sign_at(a):
                sign = self._sign_at(b)
            if sign:
                marks += [(a, marks[-1][1] or self._sign_at(a)), (b, sign)]
            elif (b - a) * (1 << _CLUSTER_BITS) > self._room(a, b):
                middle = self._middle(a, b)
                waiting += [(middle, b), (a, middle)]
            else:  # a kink, a pole or a multiple root
                guess = a.limit_denominator(_SIMPLE)
                if abs(guess - a) < (b - a) * (1 << 10) and low < guess < high:
                    raise Kink(guess)
                self.rigorous, clusters = False, clusters + 1
                if clusters > _CLUSTERS:
                    break
                marks.append((b, self._sign_at(b)))
        return None

    def _middle(self, a: Fraction, b: Fraction) -> Fraction:
        """Where to split: in the logarithm of the distance, near an end or far from everything."""
        middle = between(self.cell.low, self.cell.high)
        for anchor in self.cell.low, self.cell.high, middle:
            if anchor is not None:
                anchor = rounded(anchor)
                near, far = sorted((a - anchor, b - anchor), key=abs)
                near = abs(near) + (anchor == middle)
                if (octaves := int(abs(far) / near).bit_length()) > 8:
                    step = near * (1 << octaves // 2) * _SPLIT
                    return anchor + (step if far > 0 else -step)
        return a + (b - a) * _SPLIT

    def _room(self, a: Fraction, b: Fraction) -> Fraction:
        ends = (rounded(end) for end in (self.cell.low, self.cell.high) if end is not None)
        return min([Fraction(1), *(abs(end - x) for end in ends for x in (a, b))])

    def _sample(self, low: Fraction, high: Fraction) -> list[tuple[Fraction, int]]:
        grid = {low + (high - low) * Fraction(k, 1999) for k in range(2000)}
        for end in Approach.both(self.cell.low, self.cell.high):
            grid.update(rounded(end.at(Fraction(1.01**k))) for k in range(1500))
        return [(x, self._sign_at(x)) for x in sorted(grid) if low <= x <= high]

    def _leading(self, x: arb) -> tuple[Form, Function[arb], Function[arb_series]]:
        """The form over the exponential that is largest at x: wide balls then lose little."""
        exponent = max(self.exponents, key=lambda g: self.exponents[g](x).mid())
        if exponent not in self.scaled:
            form = self.form * self.cell.exp(-exponent)
            self.scaled[exponent] = form, form.function(self.balls), form.function(self.series)
        return self.scaled[exponent]

    def _judge(self, a: Fraction, b: Fraction) -> tuple[int, bool]:
        """The sign on [a, b] if it is certain, and whether there is at most one root."""
        centre, offset = self.balls.number((a + b) / 2), arb(0, self.balls.number((b - a) / 2))
        _, on_balls, on_series = self._leading(centre)
        if sign := ball_sign(on_balls(centre + offset)):
            return sign, False
        over = self.series.taylor(on_series, centre + offset)
        if not over[-1].is_finite():
            return 0, False
        model = arb_poly([*self.series.taylor(on_series, centre)[:-1], over[-1]])
        slope = ball_sign(over[1]) or ball_sign(model.derivative()(offset))
        return ball_sign(model(offset)), bool(slope)

    def _root(self, a: Fraction, b: Fraction, sign_after: int) -> Point:
        """The root as a fraction, if a simple one makes the form cancel."""
        for part in () if self.rigorous else _singular_parts(self.form):
            f = part.function(self.balls)
            before, after = (ball_sign(f(self.balls.number(x))) for x in (a, b))
            singular = Root(a, b, part * after)
            if before * after < 0 and not self.f(singular.locate(self.balls)).is_finite():
                return singular
        root = Root(a, b, self._leading(self.balls.number((a + b) / 2))[0] * sign_after)
        try:
            guess = midpoint(root.locate(self.balls)).limit_denominator(_SIMPLE)
            if a < guess < b and not self.form.function(self.cell)(Form.of(guess)):
                return guess
        except ArithmeticError:
            pass
        return root
