"""A table of quantiles, for drawing samples from a user's density."""

from collections.abc import Sequence
from typing import TypeAlias

from flint import arb

from numeric.calculus.forms.cell import Bound
from numeric.calculus.quadrature import Integral

_SAMPLED_TAIL = 1e-13
_SAMPLING_ERROR = 1e-7  # in probability

Quantiles: TypeAlias = tuple[list[float], list[float]]


def quantiles(integral: Integral, cuts: Sequence[Bound]) -> Quantiles:
    """Probabilities and points, so close that the cdf is linear between them.

    `cuts` are the kinks, with the two ends of the support first and last.
    """

    def row(x: float) -> tuple[float, float]:
        return float(integral.side(arb(x), -1)), x

    points = {float(cut) for cut in cuts if cut is not None}
    points = points or {0.0}
    for end, direction, edge in zip(
        (cuts[0], cuts[-1]), (-1, 1), (min(points), max(points)), strict=True
    ):
        for k in range(1000 if end is None else 0):
            points.add(x := edge + direction * 2.0**k)
            if integral.side(arb(x), direction) < _SAMPLED_TAIL:
                break
    waiting = [row(x) for x in sorted(points, reverse=True)]
    rows = [waiting.pop()]
    while waiting:
        (p, a), (q, b) = rows[-1], waiting[-1]
        middle = row((a + b) / 2)
        bent = abs(middle[0] - (p + q) / 2) > 4 * _SAMPLING_ERROR
        if a < middle[1] < b and (bent or q - p > 0.002):
            waiting.append(middle)
        else:
            rows += [middle, waiting.pop()]
    return [p for p, _ in rows], [x for _, x in rows]
