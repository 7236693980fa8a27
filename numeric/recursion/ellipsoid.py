"""A bound on errors that pass through a product of matrices, without a box's overgrowth."""

import math
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.float64]

_ROUNDING = 2.0**-50  # eight times the unit roundoff of a double
_FLOOR = -100  # no error is taken as less than 2^_FLOOR of the largest, which covers underflow
_THREADED = 200  # BLAS spends more on its threads than on a product of smaller matrices than this


def _product(a: Array, b: Array) -> Array:
    return a @ b if len(a) > _THREADED else np.einsum("ik,kj->ij", a, b)


def assembled(size: int, places: Sequence[int], terms: Sequence[float]) -> tuple[Array, Array, int]:
    """The matrix with these terms at row * size + column, that of their magnitudes, and a count.

    An entry errs by at most that many roundoffs of its magnitude: one for each term that is added,
    and two that a term may bring with it.
    """
    where, values = np.array(places), np.array(terms)
    matrix, magnitudes = (
        np.bincount(where, x, size * size).reshape(size, size).view(np.float64)
        for x in (values, np.abs(values))
    )
    return matrix, magnitudes, int(np.bincount(where).max()) + 2


class Ellipsoid:
    """Errors e with (v . e)^2 <= terms * 4^scale * v' shape v, for every vector v.

    An error is a sum of `terms` numbers in [-1, 1], each times a vector, and `shape` is at least
    the sum of the outer squares of those vectors. The bound is Cauchy and Schwarz's.
    """

    def __init__(self, exponents: Sequence[float]) -> None:
        """Holding every error with |e_i| <= 2^exponents[i]."""
        self.size = self.terms = len(exponents)
        self.scale = int(max(exponents))
        self.shape = np.diag(self._scaled(exponents) ** 2)

    def _scaled(self, exponents: Sequence[float]) -> Array:
        powers = np.maximum(np.array(exponents) - self.scale, _FLOOR).astype(int)
        return np.asarray(np.ldexp(1.0, powers))

    def exponents(self) -> list[int]:
        """Whole numbers with |e_i| <= 2^exponents[i]."""
        bounds = np.sqrt(self.terms * self.shape.diagonal()) * (1 + _ROUNDING)
        return [self.scale + exponent for exponent in np.frexp(bounds)[1].tolist()]

    def advance(
        self, places: Sequence[int], slopes: Sequence[float], doubt: float, added: Sequence[float]
    ) -> None:
        """e becomes J e + d, with |d_i| <= 2^added[i].

        Each slope is a term of J at its place, row * size + column. The relative error of a slope
        is that of rounding; beyond it the errors in any one row of J sum to at most `doubt`.
        """
        size = self.size
        jacobian, weight, roundoffs = assembled(size, places, slopes)
        rise = max(int(max(added)) - self.scale, 0)
        self.scale += rise
        shape = np.ldexp(self.shape, -2 * min(rise, 500))
        deviations = np.sqrt(shape.diagonal())
        reach = (weight * deviations).sum(axis=1)
        slack = (doubt * deviations.max() + roundoffs * _ROUNDING * reach) * math.sqrt(self.terms)
        local = (self._scaled(added) + slack) * (1 + _ROUNDING)
        # The two products err by at most size * roundoff * reach_i * reach_k in entry (i, k).
        shape = _product(_product(jacobian, shape), jacobian.T)
        shape = (shape + shape.T) / 2
        shape.flat[:: size + 1] += local**2 + size * size * _ROUNDING * reach**2
        half = math.frexp(shape.diagonal().max())[1] // 2
        self.shape, self.scale = np.ldexp(shape, -2 * half), self.scale + half
        self.terms += size
