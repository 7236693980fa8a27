"""What exact comparisons have shown of two rows of a finite model's matrix.

Ties, and near misses that close in on a tie, tend to recur. A step is linear, so what one of them
showed can be carried along, and then settles the next without the long integers.
"""

from flint import fmpq, fmpq_mat

_LONGEST_BITS = 2_000  # a relation with longer coefficients is no cheaper than the integers


class Cone:
    """A vector is a combination of the rows of `span`, plus a positive multiple of each ray."""

    def __init__(self, size: int) -> None:
        self.span = fmpq_mat([[int(i == k) for k in range(size)] for i in range(size)])
        self.rays: list[fmpq_mat] = []

    def sign(self, form: fmpq_mat) -> int | None:
        """The sign of the vector times a column, if it follows."""
        if any((self.span * form).entries()):
            return None
        signs = {1 if x > 0 else -1 for ray in self.rays if (x := (ray * form)[0, 0])}
        return sum(signs) if len(signs) < 2 else None

    def learn(self, form: fmpq_mat, sign: int) -> None:
        """Take in that the vector times a column has this sign."""
        values = (self.span * form).entries()
        for row, value in zip(self.span.tolist(), values, strict=True):
            if value:
                # The vector is its product with the form times `unit`, plus a part that gives 0.
                unit = fmpq_mat([row]) / value
                self.span, *self.rays = (x - x * form * unit for x in (self.span, *self.rays))
                self.rays += [unit * sign] if sign else []
                return

    def carry(self, step: fmpq_mat) -> bool:
        """Follow the vector to its product with `step`. False if that is no longer worth while."""
        self.span, rank = (self.span * step).rref()
        rays = [ray * step for ray in self.rays]
        for row in self.span.tolist()[:rank] if rays else ():
            pivot = next(index for index, x in enumerate(row) if x)
            rays = [ray - fmpq_mat([row]) * ray[0, pivot] for ray in rays]
        self.rays = [ray / largest for ray in rays if (largest := max(map(abs, ray.entries())))]
        entries = (x for part in (self.span, *self.rays) for x in part.entries())
        return bool(max(map(fmpq.height_bits, entries)) <= _LONGEST_BITS)
