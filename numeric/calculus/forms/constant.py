"""Exact real numbers such as sqrt(2) and pi/2, which compute and compare as fractions do.

>>> from numeric.calculus.forms.cell import parse_constant
>>> root = parse_constant("sqrt(2)")
>>> root * root, str(1 / root), root < Fraction(3, 2)
(Fraction(2, 1), 'sqrt(2)/2', True)
"""

# It narrows what a fraction accepts: powers are whole, and there is no rounding to places.
# mypy: disable-error-code="override"

import math
import operator
from collections.abc import Callable
from fractions import Fraction
from functools import cached_property
from typing import Any

from flint import arb

from numeric.calculus.counts import number_text
from numeric.calculus.expression import Typed
from numeric.calculus.forms.form import Atom, Exact, Form
from numeric.core.arithmetic import Irrational, midpoint, working_precision
from numeric.core.errors import InputError, quoted

_SIGN_BITS = (128, 1024, 16384)


def constant(form: Form, text: str | None = None) -> Fraction:
    """A constant form as a number: a plain fraction, if it is one."""
    return Constant(form, text) if (value := form.rational) is None else value


def constant_sign(form: Form) -> int | None:
    """The sign of a constant, or None if it cannot be told from 0."""
    if (value := form.rational) is not None:
        return (value > 0) - (value < 0)
    for bits in _SIGN_BITS:
        with working_precision(bits) as balls:
            if abs(ball := form.value(balls)) > 0:
                return 1 if ball > 0 else -1
    return None


def _arithmetic(combine: Callable[[Form, Form], Form]) -> tuple[Any, Any]:
    def method(self: "Constant", other: object, turned: bool = False) -> object:
        if not isinstance(other, Fraction | int):
            return NotImplemented
        ours, theirs = self.closed_form, Form.of(other)
        return constant(combine(theirs, ours) if turned else combine(ours, theirs))

    return method, lambda self, other: method(self, other, True)


def _comparison(holds: Callable[[int, int], bool]) -> Any:
    def method(self: "Constant", other: Fraction | float) -> bool:
        if isinstance(other, float):
            return holds(-other, 0) if math.isinf(other) else method(self, Fraction(other))  # type: ignore[arg-type]
        if (sign := constant_sign(self.closed_form - other)) is None:
            raise InputError(f"{quoted(str(self))} cannot be told from {quoted(str(other))}")
        return holds(sign, 0)

    return method


class Constant(Irrational, Typed):
    """Two are equal if their forms are. An order is never guessed: it is proved, or refused."""

    closed_form: Form

    def __new__(cls, form: Form, text: str | None = None) -> "Constant":
        self = object.__new__(cls)
        self.closed_form, self._text = form, text
        return self

    _text: str | None
    __add__, __radd__ = _arithmetic(operator.add)
    __sub__, __rsub__ = _arithmetic(operator.sub)
    __mul__, __rmul__ = _arithmetic(operator.mul)
    __truediv__, __rtruediv__ = _arithmetic(operator.truediv)
    __lt__, __le__ = _comparison(operator.lt), _comparison(operator.le)
    __gt__, __ge__ = _comparison(operator.gt), _comparison(operator.ge)

    @property
    def text(self) -> str:
        return self._text or _written(self.closed_form)

    @cached_property
    def rounded(self) -> Fraction:
        """A fraction that agrees with it to 200 bits."""
        for bits in 256, *_SIGN_BITS[1:]:
            with working_precision(bits) as balls:
                ball: arb = self.closed_form.value(balls)
                if ball.rel_accuracy_bits() > 200 and abs(abs(ball).log()) < _SIGN_BITS[-1]:
                    return midpoint(ball)
        raise InputError(f"{quoted(str(self))} is not a number, or is too large or too near 0")

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Constant) and self.closed_form == other.closed_form

    def __hash__(self) -> int:
        return hash(self.closed_form)

    def __bool__(self) -> bool:
        return True

    def __neg__(self) -> Fraction:
        return constant(-self.closed_form)

    def __abs__(self) -> Fraction:
        return -self if self < 0 else self

    def __pow__(self, exponent: int) -> Fraction:
        return constant(self.closed_form ** operator.index(exponent))

    def __float__(self) -> float:
        with working_precision(_SIGN_BITS[1]) as balls:
            return float(self.closed_form.value(balls))

    def __floor__(self) -> int:
        near = round(self.rounded)
        return near - bool(self < near)

    def __round__(self) -> int:
        return round(self.rounded)  # the nearest whole number, or one as near to 200 bits

    def __ceil__(self) -> int:
        return math.floor(self) + 1

    def __int__(self) -> int:
        return math.floor(self) + bool(self < 0)

    def __mod__(self, unit: int) -> Fraction:
        return constant(self.closed_form - unit * math.floor(self / unit))

    def __reduce__(self) -> Any:
        return Constant, (self.closed_form, self._text)

    def __str__(self) -> str:
        return self.text

    def __repr__(self) -> str:
        return f"Constant({self.text!r})"


def rounded(x: Fraction) -> Fraction:
    """A plain fraction at or very near x, for choosing points."""
    return x.rounded if isinstance(x, Constant) else x


def _written(form: Form) -> str:
    """In the notation of expressions, and in an order that is the same in every run."""
    terms = []
    for monomial, c in form.terms.items():
        factors = sorted(_factor(*power) for power in monomial)
        top = [number_text(abs(c.numerator))] * (abs(c.numerator) != 1 or not factors) + factors
        bottom = f"/{number_text(c.denominator)}" * (c.denominator != 1)
        terms.append(("-" if c < 0 else "+") + "*".join(top) + bottom)
    return "".join(sorted(terms)).removeprefix("+")


def _factor(atom: Atom, exponent: Exact) -> str:
    if atom.head == "exp":
        return f"exp({_written(atom.argument * exponent)})"
    inside = _written(atom.argument) if isinstance(atom.argument, Form) else atom.argument
    shapes = {"pi": "pi", "root": "{}", "base": "({})", "log_gamma": "log(gamma({}))"}
    base = shapes.get(atom.head, f"{atom.head}({{}})").format(inside)
    if exponent == Fraction(1, 2):
        return f"sqrt({base})"
    return base if exponent == 1 else f"{base}^({exponent})"
