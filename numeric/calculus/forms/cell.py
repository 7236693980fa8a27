"""The arithmetic of forms on an interval, and cutting an interval at a formula's kinks."""

import math
from collections.abc import Callable
from fractions import Fraction
from functools import partial
from typing import NoReturn, TypeAlias, TypeVar, cast

from flint import acb, arb, fmpq, fmpq_poly, fmpz

from numeric.calculus.expression import parse_expression, parse_number
from numeric.calculus.forms.constant import Constant, constant, constant_sign, rounded
from numeric.calculus.forms.form import VARIABLE, Atom, Exact, Form, X, inner
from numeric.core import limits
from numeric.core.arithmetic import (
    Arithmetic,
    Formula,
    Function,
    N,
    ball_sign,
    midpoint,
    to_fmpq,
    to_fraction,
    working_precision,
)
from numeric.core.errors import InputError, quoted

Bound: TypeAlias = Fraction | None  # None is infinite
T = TypeVar("T")

ROOT_DEGREE = 16  # above it, isolating all the complex roots of a factor can take minutes
_SIGN_BITS = 128
_FACTORED_BITS = 64
_FAR = 1 << 32
_NUMBER_BITS = 400_000
_POSITIVE = ("exp", "pi", "root", "erfc", "cosh_tail")
_AT_ZERO = {"atan": 0, "erfc": 1}


class Kink(Exception):
    """A formula changes its form at a rational point inside the cell."""

    def __init__(self, point: Fraction) -> None:
        self.point = point


def over_cells(work: Callable[["Forms"], T], low: Bound, high: Bound) -> list[T]:
    """`work` on (low, high), or on its parts from left to right where it meets a `Kink`."""
    results: list[T] = []
    waiting = [Forms(low, high)]
    while waiting:
        if len(results) + len(waiting) > limits.KINKS:
            raise InputError(f"a formula is limited to {limits.KINKS} kinks and zeros")
        cell = waiting.pop()
        try:
            results.append(work(cell))
        except Kink as kink:
            waiting += [Forms(kink.point, cell.high), Forms(cell.low, kink.point)]
    return results


def between(low: Bound, high: Bound) -> Fraction:
    """A simple rational point of the open interval."""
    if isinstance(low, Constant) or isinstance(high, Constant):
        middle = between(*(x and rounded(x) for x in (low, high)))
        width = Fraction(1) if low is None or high is None else rounded(high - low)
        return middle.limit_denominator(math.ceil(16 / width))
    if low is None:
        return Fraction(0) if high is None else high - 1
    return low + 1 if high is None else (low + high) / 2


def parse_constant(text: str | float | Fraction) -> Fraction:
    """An exact real number: a fraction, or a constant such as `sqrt(2)`."""
    if not isinstance(text, str) or (given := parse_expression(text, None)).tree.head == "number":
        return parse_number(text)
    try:
        with working_precision(_SIGN_BITS) as balls:
            if given(balls)(arb(0)).is_finite():
                value = constant(given(Forms())(X), "".join(text.split()))
                rounded(value)  # which refuses a hidden 0
                return value
    except ZeroDivisionError:
        pass
    raise InputError(f"{quoted(text)} is not a real number")


class Elementary(Arithmetic[N]):
    """An arithmetic for densities, which has no distribution functions or roots."""

    def gamma_tail(self, shape: Fraction, x: N) -> N:
        self._no_form()

    def beta_cdf(self, a: Fraction, b: Fraction, x: N) -> N:
        self._no_form()

    def inverse(self, formula: Formula, low: Fraction | None, high: Fraction | None) -> Function[N]:
        self._no_form()

    def _no_form(self) -> NoReturn:
        raise TypeError("this arithmetic holds densities, not distribution functions")


class Forms(Elementary[Form]):
    """Forms in an x between `low` and `high`. Where that decides `abs`, it is taken out.

    `log` and fractional powers act on the magnitude, so they do not notice a negative argument.
    At an exact pole they raise `ZeroDivisionError`.
    """

    def __init__(self, low: Bound = None, high: Bound = None) -> None:
        self.low, self.high = low, high
        self.exp, self.log, self.log_gamma = self._exp, self._log, self._log_gamma
        self.expm1, self.log1p = lambda u: self.exp(u) - 1, lambda u: self.log(1 + u)
        self.sqrt = lambda u: self.power(u, Fraction(1, 2))
        self.sin, self.cos, self.atan, self.erfc = (
            partial(self.apply, head) for head in ("sin", "cos", "atan", "erfc")
        )

    def contains(self, x: Fraction) -> bool:
        return (self.low is None or self.low < x) and (self.high is None or x < self.high)

    def irrational_roots(self, factor: fmpq_poly) -> list[tuple[Fraction, Fraction]]:
        """Brackets, inside the cell, of the roots there of an irreducible polynomial."""
        bits = 64 + 2 * factor.numer().height_bits()
        ends = [end for end in (self.low, self.high) if end is not None]
        value = Form.from_polynomial(factor).function(self)
        zeros = [end for end in ends if isinstance(end, Constant) and not value(Form.of(end))]
        while True:
            with working_precision(bits):
                roots = cast(list[tuple[acb, int]], factor.numer().complex_roots())
                balls = [z.real for z, _ in roots if z.imag == 0]
                brackets = [(midpoint(x.lower()), midpoint(x.upper())) for x in balls]
            brackets = [(a, b) for a, b in brackets if not any(a <= end <= b for end in zeros)]
            if not any(a <= end <= b for a, b in brackets for end in ends):
                return [(a, b) for a, b in brackets if self.contains(a)]
            if (bits := 2 * bits) > limits.WORKING_BITS:
                raise InputError("a zero of a formula cannot be told from the end of its interval")

    def sign(self, u: Form) -> int | None:
        """The strict sign of u all over the cell, 0 for the zero form, or None if it is unknown."""
        if u.is_constant:
            return constant_sign(u)
        if u.quotient:
            top, bottom = u.quotient
            factors = [factor for factor, _ in (top * bottom).factor()[1]]
            for factor in factors:
                if factor.degree() == 1 and self.contains(x := to_fraction(-factor[0] / factor[1])):
                    raise Kink(x)
            curved = [factor for factor in factors if factor.degree() > 1]
            if any(f.degree() > ROOT_DEGREE or self.irrational_roots(f) for f in curved):
                return None
            return ball_sign((top * bottom)(to_fmpq(between(self.low, self.high))))
        powers = {power for monomial in u.terms for power in monomial if not power[0].is_constant}
        in_log = powers == {(Atom("log", X), 1)} and self.low is not None and self.low >= 0
        if in_log or powers == {(VARIABLE, 1)}:  # a line in x or in its logarithm
            t = Form.atom("log", X) if in_log else X
            slope = u.derivative() / t.derivative()
            if (sign := constant_sign(slope)) is None:
                return None
            zero = (slope * t - u) / slope
            if self.contains(root := constant(self.exp(zero) if in_log else zero)):
                raise Kink(root)
            return sign if root < between(self.low, self.high) else -sign
        signs = {
            (1 if c > 0 else -1) * math.prod(self._atom_sign(*power) for power in monomial)
            for monomial, c in u.terms.items()
        }
        if signs in ({1}, {-1}):
            return signs.pop()
        if self.low is None or self.high is None:
            return None
        with working_precision(_SIGN_BITS) as balls:
            whole = balls.hull(balls.number(self.low), balls.number(self.high))
            return ball_sign(u.function(balls)(whole)) or None

    def _atom_sign(self, atom: Atom, exponent: Exact) -> int:
        if atom.head in _POSITIVE:
            return 1
        sign = self.sign(inner(atom)) if atom.head in ("x", "base") or atom.is_constant else None
        return (sign or 0) if exponent.numerator % 2 else abs(sign or 0)

    def number(self, exact: Fraction | int) -> Form:
        return Form.of(exact)

    def pi(self) -> Form:
        return Form.atom("pi")

    def abs(self, x: Form) -> Form:
        sign = self.sign(x)
        return Form.atom("abs", x) if sign is None else x * sign

    def asinh(self, x: Form) -> Form:
        return self.log(x + self.sqrt(1 + x * x))

    def branch(self, x: Form, negative: Function[Form], positive: Function[Form]) -> Form:
        if (sign := self.sign(x)) is None:
            raise InputError("a formula changes its form at an irrational point")
        return negative(x) if sign < 0 else positive(x)

    def power(self, x: Form, exponent: Fraction | int) -> Form:
        if exponent.denominator == 1:
            return x**exponent.numerator
        return x if not x and exponent > 0 else self.exp(self.log(x) * exponent)

    def apply(self, head: str, u: Form) -> Form:
        """sin, cos, atan or erfc, with the values that are rational put in."""
        if head == "erfc" and self._ends_negative(u):
            return 2 - Form.atom(head, -u)  # so that 1 + erf(x) does not cancel far to the left
        if head in _AT_ZERO:
            return Form.atom(head, u) if u else Form.of(_AT_ZERO[head])
        if (polynomial := u.split()[0]).degree() > 0 and polynomial.leading_coefficient() < 0:
            return self.apply(head, -u) * (1 if head == "cos" else -1)
        # Whole quarter turns are taken out of the argument.
        quarters = math.floor(2 * u.terms.get(frozenset({(Atom("pi"), 1)}), 0))
        u -= self.pi() * Fraction(quarters, 2)
        half_turns, is_cosine = divmod(quarters + (head == "cos"), 2)
        value = Form.atom("cos" if is_cosine else "sin", u) if u else Form.of(is_cosine)
        return -value if half_turns % 2 else value

    def _ends_negative(self, u: Form) -> bool:
        """Whether u looks negative towards the cell's infinite end, or else in its middle."""
        x = between(self.low, self.high)
        if self.low is None and self.high is None and not (u.is_constant or self.sign(u)):
            raise Kink(x)
        x += _FAR * ((self.high is None) - (self.low is None))
        with working_precision(_SIGN_BITS) as balls:
            return bool(u.function(balls)(balls.number(x)) < 0)

    def _exp(self, u: Form) -> Form:
        result = Form.of(1)
        for monomial, c in u.terms.items():
            (atom, e), *others = monomial or [(Atom(""), 0)]
            factor = None
            if atom.head == "log" and e == 1 and not others:
                factor = self._raised(self.abs(atom.argument), c)
            result *= factor or Form.atom("exp", Form([(monomial, 1)]), c)
        return result

    def _raised(self, base: Form, exponent: Exact) -> Form | None:
        """base^exponent for a positive base, or None if that is a number too long to write."""
        if (number := base.rational) is not None:
            if abs(Fraction(exponent)) * number.numerator.bit_length() > _NUMBER_BITS:
                return None
            return Form.atom("root", number.numerator, exponent)
        if exponent.denominator == 1:
            return base**exponent.numerator
        atoms = [atom for monomial in base.terms for atom, _ in monomial]
        whole = atoms[0] if base == Form.product({atoms[0]: 1}) else Atom("base", base)
        return Form.product({whole: exponent})

    def common_factor(self, u: Form) -> dict[Atom, Exact]:
        """The least power of each atom among the terms."""
        rows = [dict(monomial) for monomial in u.terms]
        least = {a: min(row.get(a, 0) for row in rows) for a in set().union(*rows)}
        return {atom: e for atom, e in least.items() if e}

    def _log(self, u: Form) -> Form:
        if not u:
            raise ZeroDivisionError
        common = self.common_factor(u)
        rest = u / Form.product(common)
        total = sum((self._log_atom(atom) * e for atom, e in common.items()), Form())
        if not rest.quotient and (fraction := self._without_cancelling(rest)):
            return total + self._log(fraction[0]) - self._log(fraction[1])
        if not rest.quotient:
            size = sum(abs(Fraction(c)) for c in rest.terms.values())
            return total + _log_rational(to_fmpq(size)) + Form.atom("log", rest / size)
        for polynomial, side in zip(rest.quotient, (1, -1), strict=True):
            content, factors = polynomial.factor()
            total += _log_rational(content) * side
            for factor, multiplicity in factors:
                self.sign(form := Form.from_polynomial(factor))  # to cut at its root
                total += Form.atom("log", form) * (side * multiplicity)
        return total

    def _without_cancelling(self, u: Form) -> tuple[Form, Form] | None:
        """Algebraic terms of opposite signs, a + b sqrt(r), as (a^2 - b^2 r) / (a - b sqrt(r)).

        Far to the left, x + sqrt(1 + x^2) would otherwise be lost on any wide ball.
        """
        powers = set(u.powers())
        roots = {atom for atom, e in powers if e.denominator == 2 and atom.head == "base"}
        if len(roots) != 1 or any(atom.head not in ("x", "base") for atom, _ in powers):
            return None
        b = Form(t for t in u.terms.items() if any(a in roots and e % 1 for a, e in t[0]))
        a, slope = u - b, b * Form.product({roots.pop(): Fraction(-1, 2)})
        if not (a.quotient and slope.quotient) or (self.sign(a) or 0) * (self.sign(b) or 0) >= 0:
            return None
        top, bottom = (a * a - b * b).quotient or (None, None)
        if not (top and bottom):
            return None
        return Form.from_polynomial(top) / Form.from_polynomial(bottom), a - b

    def _log_atom(self, atom: Atom) -> Form:
        if atom.head == "exp":
            return Form.of(atom.argument)
        if atom.head in ("base", "abs", "root"):
            return self._log(Form.of(atom.argument))
        if atom.head == "x":
            self.sign(inner(atom))  # to cut at 0
        return Form.atom("log", inner(atom))

    def _log_gamma(self, u: Form) -> Form:
        """At a positive fraction, reduced to (0, 1] so that neighbouring shapes cancel."""
        if (value := u.rational) is None:
            return Form.atom("log_gamma", u)
        steps = math.ceil(value) - 1
        if steps * value.numerator.bit_length() > _NUMBER_BITS:
            return Form.atom("log_gamma", u)
        start = value - steps
        rising = math.prod((to_fmpq(start) + k for k in range(steps)), start=fmpq(1))
        known = {Fraction(1): Form(), Fraction(1, 2): self._log(self.pi()) / 2}
        return known.get(start, Form.atom("log_gamma", Form.of(start))) + _log_rational(rising)

    def cosh_tail(self, alpha: Fraction, u: Form) -> Form:
        return self._no_form() if u else Form.atom("cosh_tail", Form.of(alpha))


class Factored(Forms):
    """Keeps a power of a sum whole. Multiplied out, (1 - exp(-x))^3 would cancel near its zero."""

    def power(self, x: Form, exponent: Fraction | int) -> Form:
        expands = exponent in (0, 1) or (exponent > 0 and x.quotient)
        if exponent.denominator > 1 or len(x.terms) < 2 or expands:
            return super().power(x, exponent)
        lead = Form.product(self.common_factor(x))
        rest, k = x / lead, exponent.numerator
        if fraction := self._without_cancelling(rest):
            return lead**k * self.power(fraction[0], k) * self.power(fraction[1], -k)
        return lead**k * Form.atom("base", rest, k)


def _log_rational(x: fmpq) -> Form:
    """log |x| over the primes, where they are quick to find."""
    if x == 0:
        raise ZeroDivisionError
    total = Form()
    for whole, side in (fmpz(abs(x.p)), 1), (x.q, -1):
        factors = whole.factor() if whole.bit_length() <= _FACTORED_BITS else [(whole, 1)]
        for prime, multiplicity in factors:
            total += Form.atom("log", Form.of(int(prime))) * (side * int(multiplicity))
    return total
