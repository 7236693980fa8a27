"""Taylor models: polynomials p with ball coefficients such that f(s) lies in p(s) on [-1, 1].

What a truncation drops is added to the radius of the constant term. A model encloses values
only; its derivative says nothing of f'.
"""

from collections.abc import Callable, Iterable, Sequence
from functools import reduce

from flint import arb, arb_poly, arb_series, ctx

from numeric.core.arithmetic import log2, working_precision

_PARTS = 16


def norm(p: arb_poly) -> arb:
    """A bound on |p| over [-1, 1]."""
    return p(arb(0, 1)).abs_upper()


def with_error(p: arb_poly, error: arb) -> arb_poly:
    return p + arb(0, error.abs_upper())


def product(p: arb_poly, q: arb_poly, length: int) -> arb_poly:
    return shortened(p * q, length)


def composed(terms: Sequence[arb_poly | arb], x: arb_poly, length: int) -> arb_poly:
    """The sum of terms[k] x^k."""
    return reduce(lambda total, term: product(total, x, length) + term, terms[::-1], arb_poly())


def increase(p: arb_poly, size: arb, negligible: arb) -> tuple[list[arb_poly], arb]:
    """Taylor's formula for (p(s + h) - p(s)) / h: terms by the power of h, and a remainder.

    It holds where |h| <= size, and s + h lies in [-1, 1] too.
    """
    terms = [p.derivative()]
    while True:
        following = terms[-1].derivative() * (arb(1) / (len(terms) + 1))
        if not (remainder := norm(following) * size ** len(terms)) > negligible:
            return terms, remainder
        terms.append(following)


def horner(terms: Sequence[arb_poly | arb], x: arb_poly, length: int, bits: float) -> arb_poly:
    """`composed`, where `length` coefficients give about `bits` bits of the largest.

    A term that adds few bits is taken with that share of the length and of the precision.
    """
    polynomials = [arb_poly([term]) if isinstance(term, arb) else term for term in terms]
    scale = max(log2(norm(x)), -bits)
    sizes = [log2(norm(term)) + k * scale for k, term in enumerate(polynomials)]
    total, share, precision, largest = arb_poly([]), 0.0, ctx.prec, max(sizes)
    for term, size in zip(polynomials[::-1], sizes[::-1], strict=True):
        share = max(share, 1 - (largest - size) / bits)
        short = min(length, int(share * length) + 16)
        with working_precision(min(precision, int(share * precision) + 64)):
            total = product(total, shortened(x * 1, short), short) + shortened(term, short)
    return total


def shortened(p: arb_poly, length: int) -> arb_poly:
    return with_error(p.truncate(length), norm(p.right_shift(length)))


def scaled(coefficients: Iterable[arb], factor: arb) -> list[arb]:
    """The coefficients in s, given those in x = factor s."""
    result, power = [], arb(1)
    for coefficient in coefficients:
        result.append(coefficient * power)
        power *= factor
    return result


def midpoints(p: arb_poly) -> arb_poly:
    return arb_poly([c.mid() for c in p.coeffs()])


def reciprocal(p: arb_poly, length: int) -> arb_poly:
    """The series of 1/p, as exact coefficients. It is a guess, and encloses nothing."""
    return midpoints(arb_poly((1 / arb_series(midpoints(p), prec=length)).coeffs()))


def log1p(p: arb_poly, length: int, tolerance: arb) -> arb_poly:
    """log(1 + p) to about `tolerance`; not finite unless 1 + p varies by less than half."""
    centre = p[0].mid()
    p = (p - centre) * (1 / (1 + centre))
    size = norm(p)
    if not size < 0.5:
        return arb_poly([arb.nan()])
    terms, remainder = 1, size * size
    while remainder > tolerance:
        terms, remainder = terms + 1, remainder * size
    series = [arb(0), *(arb(1 if k % 2 else -1) / k for k in range(1, terms + 1))]
    total = horner(series, p, length, max(log2(size) - log2(tolerance), 1))
    return with_error(total, remainder) + centre.log1p()


def inverse(p: arb_poly, length: int) -> arb_poly:
    """1/p. With r = 1 - guess p, it is guess / (1 - r)."""
    if p[0].is_finite() and p[0].mid() != 0:
        guess = reciprocal(p, length)
        if (miss := norm(1 - guess * p)) < 1:
            return with_error(guess, norm(guess) * miss / (1 - miss))
    return arb_poly([arb.nan()])


def exp(p: arb_poly, length: int) -> arb_poly:
    """exp(p), or its mere range where the series would be too short."""
    varying = midpoints(p - p[0])
    slope, rest = varying.derivative(), p - varying
    if not ((room := length - norm(slope)) > 1 and (factor := rest(arb(0, 1))).rad() < 1):
        return with_error(arb_poly([]), most(p).exp())
    terms = arb_poly(arb_series(varying, prec=length).exp().coeffs())
    # By E' = p' E, the terms left out sum to a T with length T <= |p'| T + what those kept feed.
    fed = norm((slope * terms).right_shift(length - 1))
    return with_error(terms, fed / room) * factor.exp()


def most(p: arb_poly) -> arb:
    """An upper bound on a model. A wide one is taken in parts, which overestimate far less."""
    if not (whole := p(arb(0, 1))).rad() > 4:
        return whole.upper()
    over = ranges(p)
    return reduce(arb.max, (over(arb(k, 1) / _PARTS) for k in range(1 - _PARTS, _PARTS, 2))).upper()


def ranges(p: arb_poly) -> Callable[[arb], arb]:
    """part -> the range of a model on that part of [-1, 1], by the mean value of its middle."""
    middle = midpoints(p)
    slope, error = middle.derivative(), arb(0, norm(p - middle))
    return lambda part: middle(part.mid()) + slope(part) * arb(0, part.rad()) + error
