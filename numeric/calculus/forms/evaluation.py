"""A form as a function in an arithmetic."""

import operator
from functools import reduce
from typing import Any

from flint import fmpq_poly

from numeric.calculus.forms.form import Atom, Exact, Form, Monomial, Polynomial, exponent_of
from numeric.core.arithmetic import Arithmetic, Function, Number, Series, to_fraction


def function(form: Form, ops: Arithmetic) -> Function:
    polynomial, others = form.split()
    parts = [_term_function(ops, monomial, c) for monomial, c in others.terms.items()]
    if polynomial or not parts:
        parts.append(_polynomial_function(ops, polynomial))
    return _folded(operator.add, parts)


def _folded(combine: Any, parts: list[Function]) -> Function:
    if len(parts) > 3:  # nested calls are quicker, but a long chain of them overflows the stack
        return lambda x: reduce(combine, (f(x) for f in parts))
    return reduce(lambda f, g: lambda x: combine(f(x), g(x)), parts)


def _polynomial_function(ops: Arithmetic, polynomial: Polynomial) -> Function:
    """Horner's rule about the mean of the roots, so that (x - a)^n loses nothing on a wide ball."""
    degree = polynomial.degree()
    if degree < 1:
        constant = ops.number(to_fraction(polynomial[0]))
        return lambda _: constant
    mean = -polynomial[degree - 1] / (degree * polynomial[degree])
    shifted = polynomial(fmpq_poly([mean, 1])).coeffs()[::-1]
    centre, first, *others = (ops.number(to_fraction(c)) for c in (mean, *shifted))

    def at(x: Number) -> Number:
        total, u = first, x - centre
        for coefficient in others:
            total = total * u + coefficient
        return total

    return at


def _term_function(ops: Arithmetic, monomial: Monomial, coefficient: Exact) -> Function:
    scalars = ops.balls if isinstance(ops, Series) else ops  # a series raises where a ball is NaN
    constant, parts = ops.number(coefficient), []
    for atom, e in monomial:
        if atom.head == "exp":
            continue
        if atom.is_constant:
            constant *= _power_function(scalars, _atom_function(scalars, atom), e)(None)
        else:
            parts.append(_power_function(ops, _atom_function(ops, atom), e))
    if exponent := exponent_of(monomial):
        argument = exponent.function(ops)
        parts.append(lambda x: ops.exp(argument(x)))
    return _folded(operator.mul, [lambda _: constant, *parts])


def _power_function(ops: Arithmetic, f: Function, exponent: Exact) -> Function:
    return f if exponent == 1 else lambda x: ops.power(f(x), exponent)


def _atom_function(ops: Arithmetic, atom: Atom) -> Function:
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
    argument: Function = atom.argument.function(ops)
    if atom.head == "base":
        return argument
    if atom.head == "log":
        return lambda x: ops.log(ops.abs(argument(x)))
    outer = getattr(ops, atom.head)
    return lambda x: outer(argument(x))
