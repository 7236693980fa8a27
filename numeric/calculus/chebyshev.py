"""Polynomials on [-1, 1] through their values at Chebyshev's points."""

from functools import lru_cache

from flint import arb, arb_mat, arb_poly, fmpq, fmpz_mat, fmpz_poly

from numeric.calculus import taylor


class ChebyshevGrid:
    """The extremes of T_degree, from -1 to 1. Values stand in columns, one row to a node.

    What it gives are approximations, and enclose nothing.
    """

    def __init__(self, degree: int) -> None:
        self.degree, indices = degree, range(degree + 1)
        cosines = [arb.cos_pi_fmpq(fmpq(i, degree)) for i in range(2 * degree)]
        self.nodes = [(-cosines[i]).mid() for i in indices]
        weights = [arb(1 if 0 < i < degree else 0.5) for i in indices]
        rows = [
            [cosines[k * (degree - i) % (2 * degree)] * weights[i] * weights[k] for i in indices]
            for k in indices
        ]
        self._last_terms = arb_mat(rows[-2:]) * 2 / degree
        self.to_powers = (arb_mat(_powers(degree + 1)) * arb_mat(rows) * 2 / degree).mid()

    def polynomials(self, values: arb_mat) -> list[arb_poly]:
        return [arb_poly(row) for row in (self.to_powers * values).mid().transpose().tolist()]

    def truncation(self, values: arb_mat) -> arb:
        """About the largest error of those polynomials: their last two Chebyshev terms."""
        return max(abs(x.mid()) for x in (self._last_terms * values).entries())


def bound(p: arb_poly) -> arb:
    """A bound on a Taylor model. An error that equioscillates is far below its `taylor.norm`."""
    if (length := len(p)) < 3:
        return taylor.norm(p)
    middle = taylor.midpoints(p)
    coefficients = [middle[k] for k in range(length)]
    terms = _in_chebyshev(length) * arb_mat(length, 1, coefficients)
    return (sum(map(abs, terms.entries())) / arb(2) ** length + taylor.norm(p - middle)).upper()


@lru_cache(maxsize=16)
def _powers(length: int) -> fmpz_mat:
    """Column k has the coefficients of T_k."""
    columns = [fmpz_poly.chebyshev_t(k) for k in range(length)]
    return fmpz_mat([[column[i] for column in columns] for i in range(length)])


@lru_cache(maxsize=64)
def _in_chebyshev(length: int) -> arb_mat:
    """Column k has the Chebyshev terms of s^k, times 2^length."""
    return arb_mat((_powers(length).inv() * 2**length).numer_denom()[0])
