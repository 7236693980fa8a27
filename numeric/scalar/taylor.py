"""Taylor models: polynomials p with ball coefficients such that f(s) lies in p(s) on [-1, 1].

What a truncation drops is added to the radius of the constant term. A model encloses values
only; its derivative says nothing of f'.
"""

from collections.abc import Iterable
from typing import Any, TypeAlias

import flint
from flint import arb

from numeric.core.arithmetic import Number

Polynomial: TypeAlias = Any
polynomial: Any = flint.arb_poly
_series: Any = flint.arb_series


def norm(p: Polynomial) -> Number:
    """A bound on |p| over [-1, 1]."""
    return p(arb(0, 1)).abs_upper()


def with_error(p: Polynomial, error: Number) -> Polynomial:
    return p + arb(0, error.abs_upper())


def product(p: Polynomial, q: Polynomial, length: int) -> Polynomial:
    full = p * q
    return with_error(full.truncate(length), norm(full.right_shift(length)))


def scaled(coefficients: Iterable[Number], factor: Number) -> list[Number]:
    """The coefficients in s, given those in x = factor s."""
    result, power = [], arb(1)
    for coefficient in coefficients:
        result.append(coefficient * power)
        power *= factor
    return result


def midpoints(p: Polynomial) -> Polynomial:
    return polynomial([c.mid() for c in p.coeffs()])


def reciprocal(p: Polynomial, length: int) -> Polynomial:
    """The series of 1/p, as exact coefficients. It is a guess, and encloses nothing."""
    return midpoints(1 / _series(midpoints(p).coeffs(), prec=length))


def exponential(centre: Number, rate: Number, length: int) -> Polynomial:
    """exp(centre + rate s)."""
    top = (centre + abs(rate)).exp()
    remainder = abs(rate) ** length / arb.fac_ui(length)
    if not remainder < 1:
        return with_error(polynomial([]), top)
    terms = _series([0, rate], prec=length).exp().coeffs()
    return with_error(polynomial(terms) * centre.exp(), top * remainder)


def log1p(p: Polynomial, length: int, tolerance: Number) -> Polynomial:
    """log(1 + p) to about `tolerance`; not finite unless 1 + p varies by less than half."""
    centre = p[0].mid()
    p = (p - centre) * (1 / (1 + centre))
    size = norm(p)
    if not size < 0.5:
        return polynomial([arb.nan()])
    terms, remainder = 1, size * size
    while remainder > tolerance:
        terms, remainder = terms + 1, remainder * size
    total = polynomial([arb(1) / terms])
    for k in range(terms - 1, 0, -1):
        total = arb(1) / k - product(total, p, length)
    return with_error(product(total, p, length), remainder) + centre.log1p()
