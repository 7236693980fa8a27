"""The sign that a sequence with a linear recurrence keeps for ever, from its first terms."""

from collections.abc import Sequence
from itertools import pairwise
from operator import mul
from typing import cast

from flint import acb, arb, fmpq, fmpq_poly

from numeric.core.arithmetic import working_precision


def lasting_sign(terms: Sequence[fmpq], recurrence: fmpq_poly) -> int | None:
    """None if it is not proved. There are as many terms as the degree of their recurrence.

    If r >= 0, and f(0) and every f(q + 1) - r f(q) are positive, then so is every f(q). Taking the
    roots r out one after another leaves 0 in the end.

    >>> roots_two_and_three = fmpq_poly([6, -5, 1])
    >>> [lasting_sign([fmpq(1), fmpq(x)], roots_two_and_three) for x in (2, 4, 1)]
    [1, 1, None]
    """
    if not any(terms):
        return 0
    for factor, count in recurrence.factor()[1]:
        for _ in range(count):
            shorter = (recurrence // factor).coeffs()
            if any(sum(map(mul, shorter, terms[q:])) for q in range(factor.degree())):
                break
            recurrence = fmpq_poly(shorter)
    with working_precision(256 + 2 * max(x.height_bits() for x in recurrence.coeffs())):
        found = cast(list[tuple[acb, int]], recurrence.complex_roots())  # the stub is wrong
        if not all(root.imag.is_zero() and root.real >= 0 for root, _ in found):
            return None
        roots = sorted((root.real for root, count in found for _ in range(count)), key=arb.mid)
        sign = 1 if terms[0] > 0 else -1
        values = [arb(x * sign) for x in terms]
        for root in roots:
            if not values[0] > 0:
                return None
            values = [b - root * a for a, b in pairwise(values)]
    return sign if roots[-1] > 0 else None
