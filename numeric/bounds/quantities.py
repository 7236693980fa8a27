"""What Section 3 draws from B and the priors, at one precision; and raising that precision."""

from collections.abc import Callable, Iterable
from functools import cached_property
from itertools import combinations
from typing import TypeVar

from flint import arb, fmpq

from numeric.bounds import formulas
from numeric.bounds.entries import ClosedForms, ratio_values
from numeric.bounds.linear import all_signs, identity, least
from numeric.bounds.programme import optimum
from numeric.bounds.zeros import RatioMatrix
from numeric.core import limits
from numeric.core.arithmetic import Balls, known_sign, to_fmpq, working_precision
from numeric.core.errors import InputError, Undecided
from numeric.core.matrices import Matrix, Vector, pairs, transposed
from numeric.core.precision import Precision, is_tight, refuse_inexact
from numeric.core.value import Accuracy, Raw, Value
from numeric.model.model import Model

MINORS_HYPOTHESES = 10  # above it, the determinant is the only principal minor listed

_EXACT_WORK = 100_000_000  # entries of B, times the bits of its minors, to which "auto" is exact

T = TypeVar("T")


class Quantities:
    """Fractions and balls, for use inside `working_precision(bits)`. An open test is None."""

    def __init__(self, model: Model, b: list[list[Value]], precision: Precision, bits: int) -> None:
        self.size, self.precision, self.bits = model.size, precision, bits
        self.b: Matrix[Raw] = [[x.raw for x in row] for row in b]
        self.w: Vector[Raw] = [to_fmpq(weight) for weight in model.priors]
        self.accuracy = Accuracy.weakest(*(x.accuracy for row in b for x in row))
        self.settled = True  # so far, every number given out by `value` is as good as was asked
        work = limits.EXACT_BITS if precision.exact else _EXACT_WORK // self.size**2
        self._exact_bits = min(work, limits.EXACT_BITS)
        forms = ClosedForms(model, self.b, Balls(bits))
        self._matrix = RatioMatrix(self.b, forms.form, self._exact_bits)

    def value(self, x: Raw, *sources: Value) -> Value:
        """A number drawn from B, and from `sources`, with the accuracy that it inherits."""
        inherited = (Accuracy.CERTIFIED, self.accuracy, *(source.accuracy for source in sources))
        if (accuracy := Accuracy.weakest(*inherited)) is Accuracy.ESTIMATED:
            x = arb(x)
        elif x in (0, 1):
            x = fmpq(int(x == 1))
        if not isinstance(x, arb):
            return Value.exact(fmpq(x), self.precision.digits)
        self.settled &= is_tight(x, self.precision.bits - 4) and not self.precision.exact
        return Value(x, accuracy, self.precision.digits)

    def off_diagonal(self, matrix: Matrix[Raw]) -> Iterable[Raw]:
        return (matrix[i][k] for i, k in pairs(self.size))

    @property
    def bounded(self) -> bool:
        """Assumption 2."""
        return all(x != 0 for x in self.off_diagonal(self.b))

    @cached_property
    def a(self) -> Matrix[Raw]:
        return formulas.weighted(self.b, self.w)

    @cached_property
    def determinant(self) -> Raw:
        return self._matrix.minor(range(self.size))

    @cached_property
    def inverse(self) -> Matrix[Raw] | None:
        """None unless the determinant is certainly not 0; so are `primal` and `dual`."""
        if not known_sign(self.determinant):
            return None
        return transposed(self._matrix.solve(identity(self.size)))

    @cached_property
    def primal(self) -> Vector[Raw] | None:
        """B^-1 e."""
        return (
            self._matrix.solve([[fmpq(1)] * self.size])[0] if known_sign(self.determinant) else None
        )

    @cached_property
    def dual(self) -> Vector[Raw] | None:
        """(B^T)^-1 w."""
        return (
            self._matrix.transposed().solve([self.w])[0] if known_sign(self.determinant) else None
        )

    @property
    def condition(self) -> bool | None:
        """(3.2), which a singular B does not meet."""
        return self._without_inverse if self.dual is None else all_signs(self.dual, 0, 1)

    @property
    def m_matrix(self) -> bool | None:
        """Whether B has an inverse with nothing positive off the diagonal."""
        if self.inverse is None:
            return self._without_inverse
        return all_signs(self.off_diagonal(self.inverse), -1, 0)

    @property
    def _without_inverse(self) -> bool | None:
        return False if self.determinant == 0 else None

    @cached_property
    def minors(self) -> dict[tuple[int, ...], Raw]:
        """The principal minors from order 2 up; for a large B, only its determinant."""
        orders = range(2, self.size) if self.size <= MINORS_HYPOTHESES else ()
        subsets = (rows for order in orders for rows in combinations(range(self.size), order))
        found = {rows: self._matrix.minor(rows) for rows in subsets}
        return {**found, tuple(range(self.size)): self.determinant}

    @property
    def minors_positive(self) -> bool | None:
        if self.m_matrix:  # an M-matrix and its inverse have positive principal minors
            return True
        found = all_signs(self.minors.values(), 1)
        return None if found and self.size > MINORS_HYPOTHESES else found

    @property
    def theorem_risk(self) -> Raw | None:
        return None if self.dual is None else formulas.theorem_risk(self.b, self.dual)

    @cached_property
    def programme_risk(self) -> Raw:
        """1 - the optimum of the linear programme."""
        if self.dual and self.condition and self.primal and all_signs(self.primal, 0, 1):
            return formulas.theorem_risk(self.b, self.dual)
        return 1 - self.power_programme(1)

    def power_programme(self, n: int) -> Raw:
        """The optimum with entries b_ik^n, the ratio bounds of n observations."""
        powers = [[self._power(x, n) for x in row] for row in self.b]
        return optimum(powers, self.w, self.bits, self._exact_bits)

    def _power(self, x: Raw, n: int) -> Raw:
        if n == 1 or x == 0 or x == 1:
            return x
        longest = limits.EXACT_BITS if self.precision.exact else limits.AUTO_EXACT_BITS // self.size
        if isinstance(x, fmpq) and int(x.height_bits()) * n <= longest:
            return x**n
        return (arb(x).log() * n).exp()

    def step_risk(self, previous: Raw) -> Raw:
        """The least risk that (3.6) allows after a risk that meets (3.5)."""
        return least(formulas.step_risks(self.b, self.w, previous))

    def stopped(self, y: Matrix[Raw]) -> bool | None:
        """Whether Y lies in the stopping set (3.10)."""
        return all_signs(formulas.stopping_slacks(self.a, y), 0, 1)


def settle(model: Model, precision: Precision, build: Callable[[Quantities], T]) -> T:
    """`build`'s result at the first precision that gives all its values the digits asked for.

    Precision is raised only as far as the length of the input can explain a cancellation. Past
    that, a number that may be 0 is left as a ball around 0.
    """
    guard = 64 + 4 * model.size
    b = ratio_values(model, precision, guard)
    rational = all(x.is_exact for row in b for x in row)
    if not rational:
        refuse_inexact(precision, "an entry of B is not a fraction")
    enough = min(1024 + 8 * _input_bits(model, b), limits.WORKING_BITS // 4)
    while True:
        with working_precision(bits := precision.bits + guard):
            quantities = Quantities(model, b, precision, bits)
            try:
                result = build(quantities)
            except Undecided as reason:
                if guard >= enough:
                    raise InputError(f"the bounds are out of reach: {reason}") from None
            else:
                if not quantities.settled and guard >= enough:
                    refuse_inexact(precision, "the fractions grow too long")
                if quantities.settled or guard >= enough:
                    return result
        guard = min(4 * guard, enough)
        b = b if rational else ratio_values(model, precision, guard)


def _input_bits(model: Model, b: list[list[Value]]) -> int:
    exact = [
        *map(to_fmpq, model.priors),
        *(x.raw for row in b for x in row if isinstance(x.raw, fmpq)),
    ]
    return max(*(int(x.height_bits()) for x in exact), *(law.detail for law in model.hypotheses))
