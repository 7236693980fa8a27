"""Orders of growth as x falls to 0: products of powers of x, of L = |log x| and of exp(-L^p)."""

from functools import cmp_to_key, lru_cache
from typing import NamedTuple, TypeAlias

import sympy

from proofs_check.symbolic.algebra import is_zero, sign
from proofs_check.symbolic.functions import Expr

# Pairs (p, c), largest p first, for the product of the exp(-c L^p). So p = 1 gives x^c; beyond
# that, p = LOG stands for L^-c and p = LOG_LOG for (log L)^-c.
Scale: TypeAlias = tuple[tuple[Expr, Expr], ...]
POWER, LOG, LOG_LOG = sympy.S.One, sympy.S.Zero, sympy.S.NegativeOne


class NoExpansion(ArithmeticError):
    """The function has no leading term on this scale, or it is out of reach."""


class ScaleTerm(NamedTuple):
    coefficient: Expr
    scale: Scale

    def integral(self) -> "ScaleTerm":
        """The leading term of the integral from 0: that of e^-W dL is e^-W / W'."""
        scale = product(self.scale, ((POWER, sympy.S.One),))
        if compare(scale) != 1 or not scale[0][0] > 0:
            raise NoExpansion("its integral diverges, or converges too slowly")
        p, c = scale[0]
        return ScaleTerm(self.coefficient / (c * p), product(scale, ((LOG, p - 1),)))


def certain_sign(constant: Expr) -> int:
    if (found := sign(constant)) is None:
        raise NoExpansion("the sign of an exponent or a coefficient cannot be told")
    return found


def _descending(p: Expr, other: Expr) -> int:
    return certain_sign(other - p)


@lru_cache(maxsize=1 << 14)
def product(first: Scale, second: Scale, exponent: Expr | int = 1) -> Scale:
    """first * second^exponent."""
    parts = dict(first)
    for p, c in second:
        parts[p] = parts.get(p, 0) + sympy.expand_mul(exponent * c)
    order = sorted(parts, key=cmp_to_key(_descending))
    return tuple((p, parts[p]) for p in order if not is_zero(parts[p]))


@lru_cache(maxsize=1 << 14)
def compare(first: Scale, second: Scale = ()) -> int:
    """1 if the first is negligible beside the second, -1 if the second is, and else 0."""
    ratio = product(first, second, -1)
    return certain_sign(ratio[0][1]) if ratio else 0


LARGEST_FIRST = cmp_to_key(compare)


def is_summable(scale: Scale) -> bool:
    """Whether its values along a geometric sequence of x have a finite sum."""
    return compare(scale[:1], ((LOG, sympy.S.One),)) > 0
