"""The sign that a sequence with a linear recurrence keeps for ever, from its first terms."""

from collections.abc import Sequence
from itertools import pairwise
from typing import cast

from flint import acb, arb, fmpq, fmpq_mat, fmpq_poly

from numeric.core.arithmetic import working_precision


def lasting_sign(terms: Sequence[fmpq]) -> int | None:
    """None if it is not proved. The recurrence must have at most half as many terms as are given.

    If r >= 0, and f(0) and every f(q + 1) - r f(q) are positive, then so is every f(q). Taking the
    roots r of the recurrence out one after another leaves 0 in the end.

    >>> lasting_sign([fmpq(3**q - 2**q + 1) for q in range(6)])
    1
    >>> lasting_sign([fmpq(10 * 2**q - 3**q) for q in range(4)]) is None
    True
    """
    if not any(terms):
        return 0
    half = len(terms) // 2
    hankel = fmpq_mat([list(terms[q : q + half + 1]) for q in range(half)])
    reduced, order = hankel.rref()
    polynomial = fmpq_poly([*(-reduced[q, order] for q in range(order)), 1])
    with working_precision(256 + 2 * max(x.height_bits() for x in terms)):
        found = cast(list[tuple[acb, int]], polynomial.complex_roots())  # the stub is wrong
        if not all(root.imag.is_zero() and root.real >= 0 for root, _ in found):
            return None
        roots = sorted((root.real for root, count in found for _ in range(count)), key=arb.mid)
        sign = 1 if terms[0] > 0 else -1
        values = [arb(x * sign) for x in terms[:order]]
        for root in roots:
            if not values[0] > 0:
                return None
            values = [b - root * a for a, b in pairwise(values)]
    return sign if roots[-1] > 0 else None
