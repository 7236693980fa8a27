"""A function of x as an exact sum of products, in which like terms cancel.

Equal forms are equal functions. The converse can fail, so no sign is ever read from a form alone.
"""

import math
import operator
from collections.abc import Callable, Iterable, Iterator, Mapping
from fractions import Fraction
from functools import cached_property, lru_cache, partial
from typing import Any, NamedTuple, TypeAlias, cast

from flint import fmpq_poly

from numeric.core import limits
from numeric.core.arithmetic import (
    Arithmetic,
    Function,
    Irrational,
    N,
    Series,
    to_fmpq,
    to_fraction,
)
from numeric.core.arithmetic.base import integer_power
from numeric.core.errors import InputError

_TOO_LONG = "a formula has too many terms when it is multiplied out"
_EXPANDED_POWER = 12
_RATIONAL_DEGREE = 400

Exact: TypeAlias = Fraction | int


class Atom(NamedTuple):
    """A factor. `head` is "x", "pi", a function's name with a form as `argument`, or one of these.

    "base": the argument itself, kept whole under a power. "root": an integer under a power between
    0 and 1. "log": the logarithm of the magnitude. "cosh_tail": that integral from 0, with the
    argument as alpha. "bounded": some function of x with values in the ball `argument.ball`.
    """

    head: str
    argument: Any = None

    @property
    def is_constant(self) -> bool:
        if isinstance(self.argument, Form):
            return self.argument.is_constant
        return self.head in ("pi", "root")


Monomial: TypeAlias = frozenset[tuple[Atom, Exact]]
_UNIT: Monomial = frozenset()
VARIABLE = Atom("x")


class Form:
    """Rational coefficients by monomial. Forms mix with `int` and `Fraction` under + - * /."""

    def __init__(self, terms: Iterable[tuple[Monomial, Exact]] = ()) -> None:
        sums: dict[Monomial, Exact] = {}
        for monomial, coefficient in terms:
            sums[monomial] = sums[monomial] + coefficient if monomial in sums else coefficient
        self.terms = {monomial: c for monomial, c in sums.items() if c}

    @staticmethod
    def of(value: "Form | Exact") -> "Form":
        if isinstance(value, Form):
            return value
        if isinstance(value, Irrational):
            return cast(Form, value.closed_form)
        return Form([(_UNIT, value)])

    @staticmethod
    def product(powers: Mapping[Atom, Exact], coefficient: Exact = 1) -> "Form":
        return Form([_term(powers, coefficient)])

    @staticmethod
    def atom(head: str, argument: Any = None, exponent: Exact = 1) -> "Form":
        if isinstance(argument, Form) and argument.size > limits.FORM_TERMS:
            raise InputError(_TOO_LONG)
        return Form.product({Atom(head, argument): exponent})

    @staticmethod
    def from_polynomial(polynomial: fmpq_poly) -> "Form":
        return Form(_term({VARIABLE: k}, to_fraction(c)) for k, c in enumerate(polynomial.coeffs()))

    def __bool__(self) -> bool:
        return bool(self.terms)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Form) and self.terms == other.terms

    def __hash__(self) -> int:
        return self._hash

    def __reduce__(self) -> tuple[object, ...]:
        return Form, (list(self.terms.items()),)  # a cached hash holds in one process only

    @cached_property
    def _hash(self) -> int:
        return hash(frozenset(self.terms.items()))

    def __add__(self, other: "Form | Exact") -> "Form":
        if not (self and other):
            return self or Form.of(other)
        return Form([*self.terms.items(), *Form.of(other).terms.items()])

    def __neg__(self) -> "Form":
        return Form((monomial, -c) for monomial, c in self.terms.items())

    def __sub__(self, other: "Form | Exact") -> "Form":
        negated = ((monomial, -c) for monomial, c in Form.of(other).terms.items())
        return Form([*self.terms.items(), *negated])

    def __rsub__(self, other: Exact) -> "Form":
        return -self + other

    def __mul__(self, other: "Form | Exact") -> "Form":
        if not self or (type(other) is int and other == 1):
            return self
        left, right = self.terms.items(), Form.of(other).terms.items()
        if len(left) * len(right) > limits.FORM_PRODUCTS:
            raise InputError(_TOO_LONG)
        return Form(_times(m, n, c * d) for m, c in left for n, d in right)

    __radd__, __rmul__ = __add__, __mul__

    def __truediv__(self, other: "Form | Exact") -> "Form":
        return self * Form.of(other) ** -1

    def __rtruediv__(self, other: Exact) -> "Form":
        return self**-1 * other

    def __pow__(self, k: int) -> "Form":
        if len(self.terms) == 1:
            ((monomial, c),) = self.terms.items()
            return Form.product({atom: e * k for atom, e in monomial}, Fraction(c) ** k)
        if not self and k < 0:
            raise ZeroDivisionError
        if not self or 0 <= k * (len(self.terms) - 1) <= _EXPANDED_POWER:
            return integer_power(self, k)
        return Form.atom("base", self, k)

    @cached_property
    def is_constant(self) -> bool:
        return all(atom.is_constant for monomial in self.terms for atom, _ in monomial)

    @cached_property
    def size(self) -> int:
        """The number of terms, at every depth."""
        arguments = (atom.argument for monomial in self.terms for atom, _ in monomial)
        return len(self.terms) + sum(u.size for u in arguments if isinstance(u, Form))

    @property
    def rational(self) -> Fraction | None:
        return Fraction(self.terms.get(_UNIT, 0)) if self.terms.keys() <= {_UNIT} else None

    def powers(self) -> Iterator[tuple[Atom, Exact]]:
        """Every atom that varies with x, with its exponent; inner ones come first."""
        for monomial in self.terms:
            for atom, exponent in monomial:
                if not atom.is_constant:
                    yield from atom.argument.powers() if isinstance(atom.argument, Form) else ()
                    yield atom, exponent

    def split(self) -> tuple[fmpq_poly, "Form"]:
        """The terms that make a polynomial with rational coefficients, and the others."""
        polynomial, others = fmpq_poly(), []
        for monomial, c in self.terms.items():
            k = dict(monomial).get(VARIABLE, 0)
            if len(monomial) == (k > 0) and k.denominator == 1 and k <= _RATIONAL_DEGREE:
                polynomial += fmpq_poly([0] * int(k) + [to_fmpq(c)])
            else:
                others.append((monomial, c))
        return polynomial, Form(others)

    @cached_property
    def quotient(self) -> tuple[fmpq_poly, fmpq_poly] | None:
        """Numerator and denominator in lowest terms, if this is a rational function over Q."""
        top, others = self.split()
        bottom = fmpq_poly([1])
        for monomial, c in others.terms.items():
            above, below = fmpq_poly([to_fmpq(c)]), fmpq_poly([1])
            for atom, e in monomial:
                parts = inner(atom).quotient if atom.head == "base" else None
                parts = (fmpq_poly([0, 1]), fmpq_poly([1])) if atom == VARIABLE else parts
                if parts is None or e.denominator > 1:
                    return None
                if abs(int(e)) * max(part.degree() for part in parts) > _RATIONAL_DEGREE:
                    return None
                first, second = (part ** abs(int(e)) for part in parts[:: 1 if e > 0 else -1])
                above, below = above * first, below * second
            top, bottom = top * below + above * bottom, bottom * below
            common = top.gcd(bottom)
            top, bottom = top // common, bottom // common
        return top / bottom.leading_coefficient(), bottom / bottom.leading_coefficient()

    def derivative(self) -> "Form":
        terms: list[tuple[Monomial, Exact]] = []
        for monomial, c in self.terms.items():
            for atom, e in monomial:
                if not atom.is_constant:
                    rest = Form.product({**dict(monomial), atom: e - 1}, c * e)
                    terms += (rest * _derivative(atom)).terms.items()
        return Form(terms)

    def function(self, ops: Arithmetic[N]) -> Function[N]:
        """The form in an arithmetic. That makes `form.function` a `Formula`."""
        if (number := self.rational) is not None:
            constant = ops.number(number)
            return lambda _: constant
        polynomial, others = self.split()
        parts = [_term_function(ops, monomial, c) for monomial, c in others.terms.items()]
        if polynomial or not parts:
            parts.append(_polynomial_function(ops, polynomial))
        return _folded(operator.add, parts)

    def value(self, ops: Arithmetic[N]) -> N:
        """A constant form as a number."""
        return self.function(ops)(ops.number(0))


X = Form([(frozenset({(VARIABLE, 1)}), 1)])


def inner(atom: Atom) -> Form:
    """The atom as a form, with a base opened."""
    return Form.of(atom.argument) if atom.head == "base" else Form.product({atom: 1})


@lru_cache(maxsize=1 << 12)
def exponent_of(monomial: Monomial) -> Form:
    """g, where exp(g) is the product of the monomial's exponentials."""
    return sum((atom.argument * e for atom, e in monomial if atom.head == "exp"), Form())


def _term(powers: Mapping[Atom, Exact], coefficient: Exact) -> tuple[Monomial, Exact]:
    kept = []
    for atom, e in powers.items():
        if atom.head == "root":
            coefficient, e = coefficient * Fraction(atom.argument) ** math.floor(e), e % 1
        if e:
            kept.append((atom, int(e) if e.denominator == 1 else e))
    return frozenset(kept), coefficient


def _times(first: Monomial, second: Monomial, coefficient: Exact) -> tuple[Monomial, Exact]:
    if not (first and second):
        return first or second, coefficient
    powers = dict(first)
    for atom, e in second:
        powers[atom] = powers.get(atom, 0) + e
    return _term(powers, coefficient)


def _derivative(atom: Atom) -> Form:
    if atom == VARIABLE:
        return Form.of(1)
    u: Form = atom.argument
    match atom.head:
        case "exp":
            outer = inner(atom)
        case "log":
            outer = 1 / u
        case "abs":
            outer = u / inner(atom)
        case "sin":
            outer = Form.atom("cos", u)
        case "cos":
            outer = -Form.atom("sin", u)
        case "atan":
            outer = 1 / (1 + u * u)
        case "erfc":
            powers = {Atom("exp", Form([(m, 1)])): -c for m, c in (u * u).terms.items()}
            outer = Form.product({**powers, Atom("pi"): Fraction(-1, 2)}, -2)
        case _:
            outer = Form.of(1)
    return outer * u.derivative()


def _folded(combine: Callable[[N, N], N], parts: list[Function[N]]) -> Function[N]:
    first, *others = parts

    def at(x: N) -> N:
        total = first(x)
        for f in others:
            total = combine(total, f(x))
        return total

    return at if others else first


def _polynomial_function(ops: Arithmetic[N], polynomial: fmpq_poly) -> Function[N]:
    """Horner's rule about the mean of the roots, so that (x - a)^n loses nothing on a wide ball."""
    degree = polynomial.degree()
    if degree < 1:
        constant = ops.number(to_fraction(polynomial[0]))
        return lambda _: constant
    if polynomial[0] == 0 and (zeros := [c != 0 for c in polynomial.coeffs()].index(True)) < degree:
        rest = _polynomial_function(ops, polynomial.right_shift(zeros))  # to keep the digits near 0
        return lambda x: integer_power(x, zeros) * rest(x)
    mean = -polynomial[degree - 1] / (degree * polynomial[degree])
    shifted = polynomial(fmpq_poly([mean, 1])).coeffs()[::-1]
    centre, first, *others = (ops.number(to_fraction(c)) for c in (mean, *shifted))

    def at(x: N) -> N:
        total, u = first, x - centre
        for coefficient in others:
            total = total * u + coefficient
        return total

    return at


def _term_function(ops: Arithmetic[N], monomial: Monomial, coefficient: Exact) -> Function[N]:
    # A series raises where a ball is NaN, and mixes with balls.
    scalars = cast(Arithmetic[N], ops.balls) if isinstance(ops, Series) else ops
    constant = ops.number(coefficient)
    parts: list[Function[N]] = []
    for atom, e in monomial:
        if atom.head == "exp":
            continue
        if atom.is_constant:
            constant *= _power_function(scalars, _atom_function(scalars, atom), e)(constant)
        elif atom == VARIABLE and e in range(_EXPANDED_POWER):  # multiplied out, as polynomials are
            parts.append(partial(integer_power, exponent=int(e)))
        elif atom.head == "erfc" and e.denominator > 1:
            parts.append(_erfc_power(ops, atom.argument.function(ops), ops.number(e)))
        else:
            parts.append(_power_function(ops, _atom_function(ops, atom), e))
    if exponent := exponent_of(monomial):
        argument = exponent.function(ops)
        parts.append(lambda x: ops.exp(argument(x)))
    if not parts:
        return lambda _: constant
    if coefficient != 1 or any(atom.is_constant for atom, _ in monomial):
        first = parts[0]
        parts[0] = lambda x: constant * first(x)
    return _folded(operator.mul, parts)


def _power_function(ops: Arithmetic[N], f: Function[N], exponent: Exact) -> Function[N]:
    return f if exponent == 1 else lambda x: ops.power(f(x), exponent)


def _erfc_power(ops: Arithmetic[N], f: Function[N], exponent: N) -> Function[N]:
    return lambda x: ops.exp(ops.log_erfc(f(x)) * exponent)


def _atom_function(ops: Arithmetic[N], atom: Atom) -> Function[N]:
    match atom.head:
        case "x":
            return lambda x: x
        case "pi":
            return lambda _: ops.pi()
        case "root":
            return lambda _: ops.number(atom.argument)
        case "cosh_tail":
            return lambda _: ops.cosh_tail(atom.argument.rational, ops.number(0))
        case "bounded":
            return lambda _: atom.argument.ball
        case "log":
            for under, _ in atom.argument.powers():
                if under.head == "erfc" and atom.argument == inner(under):
                    u = under.argument.function(ops)
                    return lambda x: ops.log_erfc(u(x))
    argument: Function[N] = atom.argument.function(ops)
    if atom.head == "base":
        return argument
    if atom.head == "log":
        return lambda x: ops.log(ops.abs(argument(x)))
    outer = getattr(ops, atom.head)
    return lambda x: outer(argument(x))
