"""B as fractions and balls, with proofs for the zeros that balls can only surround.

For Laplace shifts b_13 = b_12 b_23, so (B^-1)_13 is 0, which no precision would show. The balls
suggest which numbers vanish, and an identity between the entries' closed forms then proves it.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import combinations
from typing import cast

from flint import arb, fmpq

from numeric.bounds import linear
from numeric.calculus.forms.form import Form
from numeric.core.arithmetic import known_sign, to_fraction
from numeric.core.matrices import Matrix, Vector, transposed
from numeric.core.value import Raw

# A proof expands minors of at most this order, and gives up on one with more terms than this.
_ORDER, _TERMS = 9, 400


@dataclass(frozen=True)
class RatioMatrix:
    """`form(i, k)` is the closed form of `entries[i][k]`."""

    entries: Matrix[Raw]
    form: Callable[[int, int], Form]
    exact_bits: int

    def transposed(self) -> "RatioMatrix":
        return RatioMatrix(transposed(self.entries), lambda i, k: self.form(k, i), self.exact_bits)

    def minor(self, indices: Sequence[int]) -> Raw:
        """The principal minor on these rows and columns."""
        found = linear.determinant(linear.block(self.entries, indices, indices), self.exact_bits)
        if known_sign(found) is None and len(indices) <= _ORDER:
            minors = _maximal_minors([[self.form(i, k) for k in indices] for i in indices])
            if minors and not minors[0]:
                return fmpq(0)
        return found

    def solve(self, columns: Matrix[Raw]) -> Matrix[Raw]:
        """B^-1 v for each vector v of fractions."""
        solutions = linear.solve(self.entries, columns, self.exact_bits)
        return [self._with_zeros(x, v) for x, v in zip(solutions, columns, strict=True)]

    def _with_zeros(self, x: Vector[Raw], v: Vector[Raw]) -> Vector[Raw]:
        if not isinstance(x[0], arb):
            return x
        # By (3.1) a power of B, and so its inverse, has a zero wherever B has one.
        given = [k for k, entry in enumerate(v) if entry != 0]
        x = [
            fmpq(0) if all(row[k] == 0 for k in given) else entry
            for row, entry in zip(self.entries, x, strict=True)
        ]
        signs = list(map(known_sign, x))
        support = [k for k, sign in enumerate(signs) if sign]
        if None in signs and self._spans(support, v):
            return [entry if sign else fmpq(0) for entry, sign in zip(x, signs, strict=True)]
        return x

    def _spans(self, support: list[int], v: Vector[Raw]) -> bool:
        """Whether v is provably a combination of those columns of B."""
        if not 0 < len(support) < _ORDER or not known_sign(self.minor(support)):
            return False

        def row(i: int) -> list[Form]:
            return [*(self.form(i, k) for k in support), Form.of(to_fraction(cast(fmpq, v[i])))]

        # The rows of the support are independent, so it is enough that each other row depends on
        # them: that the determinant bordered by it, expanded along it, is 0.
        minors = _maximal_minors([row(i) for i in support])
        return bool(minors) and not any(
            _expand(row(i), minors[::-1]) for i in range(len(v)) if i not in support
        )


def _expand(row: Sequence[Form], minors: Sequence[Form]) -> Form:
    """Laplace's expansion, up to a sign that depends on the order alone."""
    products = (x * minor for x, minor in zip(row, minors, strict=True))
    return Form(
        (monomial, -c if place % 2 else c)
        for place, product in enumerate(products)
        for monomial, c in product.terms.items()
    )


def _maximal_minors(rows: Sequence[Sequence[Form]]) -> list[Form]:
    """One for each choice of columns, in lexicographic order; none if they grow too long."""
    minors: dict[tuple[int, ...], Form] = {(): Form.of(1)}
    for order, row in enumerate(rows, 1):
        smaller, minors = minors, {}
        for chosen in combinations(range(len(row)), order):
            rest = [smaller[chosen[:place] + chosen[place + 1 :]] for place in range(order)]
            minors[chosen] = _expand([row[k] for k in chosen], rest)
            if len(minors[chosen].terms) > _TERMS:
                return []
    return list(minors.values())
