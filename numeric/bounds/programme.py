"""The linear programme of Lemma A.4: the most of <w, z> subject to Bz <= e and z >= 0.

A floating simplex only proposes a vertex. The value is then enclosed by weak duality, between a
point that is certainly feasible and a dual point that is, so a wrong proposal costs only width.
"""

from itertools import count

from flint import arb, arb_mat, fmpq

from numeric.bounds.formulas import dot
from numeric.bounds.linear import block, greatest, solve
from numeric.core.errors import Undecided
from numeric.core.matrices import Matrix, Vector, transposed
from numeric.core.value import Raw

_GREEDY_PIVOTS, _MOST_PIVOTS = 5, 100  # for each hypothesis


def optimum(b: Matrix[Raw], w: Vector[Raw], bits: int, exact_bits: int) -> Raw:
    """The optimum as a fraction, or a ball around it. B >= 0 has a unit diagonal."""
    rows, columns = _optimal_basis(b, w, bits)
    basis = block(b, rows, columns)
    prices = [w[k] for k in columns]
    (z,) = solve(basis, [[fmpq(1)] * len(rows)], exact_bits)
    (y,) = solve(transposed(basis), [prices], exact_bits)
    z, y = [_excess(x) for x in z], [_excess(x) for x in y]
    # Shrink z until it is feasible. Since b_kk = 1, adding its shortfall to y_k mends row k.
    overload = greatest(_excess(dot((row[k] for k in columns), z) - 1) for row in b)
    shortfall = sum(_excess(w[k] - dot((b[i][k] for i in rows), y)) for k in range(len(w)))
    low, high = dot(prices, z) / (1 + overload), sum(y) + shortfall
    return low if low == high else arb(low).union(arb(high))


def _excess(x: Raw) -> Raw:
    """A point that is neither negative nor below x."""
    return fmpq(0) if x <= 0 else x.upper() if isinstance(x, arb) else x


def _optimal_basis(b: Matrix[Raw], w: Vector[Raw], bits: int) -> tuple[list[int], list[int]]:
    """The constraints that bind, and the z_k that are basic, by the simplex on midpoints."""
    size, noise = len(w), arb(2) ** -(bits - 16 - bits // 8)
    tableau = arb_mat([*([*row, 1] for row in b), [*w, 0]]).mid()
    # Variable k < size is z_k, and variable size + i is the slack of constraint i.
    free, basic = list(range(size)), list(range(size, 2 * size))
    for pivots in count():
        gains = [k for k in range(size) if tableau[size, k] > noise]
        if not gains:
            break
        if pivots < _GREEDY_PIVOTS * size:
            k = max(gains, key=lambda k: tableau[size, k])
        else:  # Bland's rule cannot cycle
            k = min(gains, key=free.__getitem__)
        column = [tableau[i, k] for i in range(size + 1)]
        reach = [
            ((tableau[i, size] / column[i]).mid(), basic[i], i)
            for i in range(size)
            if column[i] > noise
        ]
        if not reach or pivots > _MOST_PIVOTS * size:
            raise Undecided("rounding led the simplex astray")
        i = min(reach)[2]
        # The exchange of two variables is one update of rank one.
        row = [(tableau[i, j] + int(j == k)) / column[i] for j in range(size + 1)]
        column[i] -= 1
        tableau = (tableau - arb_mat(size + 1, 1, column) * arb_mat(1, size + 1, row)).mid()
        free[k], basic[i] = basic[i], free[k]
    return [i - size for i in free if i >= size], [k for k in basic if k < size]
