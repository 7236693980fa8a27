"""What every way of stepping (2.3) shares."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from fractions import Fraction
from operator import add, mul
from typing import TypeAlias, cast

from flint import arb, fmpq

from numeric.core import limits
from numeric.core.arithmetic import Arithmetic, N, Pointwise, Rationals, Real, to_fraction
from numeric.core.errors import Undecided
from numeric.core.precision import as_ball
from numeric.model.model import Model

_COINCIDENT_BITS = 400
REMEMBERED_STEPS = 192  # of a discrete model, among which a cycle is looked for

Columns: TypeAlias = Sequence[Sequence[Real]]  # [j][k] is the probability under k of deciding j
Moves: TypeAlias = Mapping[int, Sequence[Real]]  # [i][k] is the probability under k of moving to i


class Coincidence(Undecided):
    """Two numbers cannot be told apart. They may be equal, and then no precision would help."""


def is_below(ops: Pointwise, x: Real, y: Real) -> bool:
    """x < y, beyond doubt. Floats carry no error, so they must differ in their first two thirds."""
    return bool(x < y and (ops.rigorous or (y - x) * (1 << 2 * ops.bits // 3) > abs(x) + abs(y)))


def is_zero(x: object) -> bool:
    """Exactly. A ball that only holds 0 is not."""
    return bool(x == 0)


def ball(x: Real) -> arb:
    return arb(as_ball(x))


def carry(
    columns: Sequence[Sequence[N]], moves: Mapping[int, Mapping[int, Sequence[N]]], zero: N
) -> list[list[N]]:
    """The next matrix, if column j goes to i with probability `moves[j][i][k]` under k."""
    new: dict[int, list[N]] = {}
    for j, targets in moves.items():
        for i, masses in targets.items():
            flows = map(mul, columns[j], masses)
            new[i] = list(map(add, new[i], flows) if i in new else flows)
    return [new.get(i) or [zero] * len(columns) for i in range(len(columns))]


class Walk(ABC):
    """The matrix after `n` observations, which `advance` replaces and never alters.

    Before the first observation the decision is 0 under every hypothesis. Since 0 is the lowest
    index, the first step is then the Bayes rule under each of the tie rules.
    """

    may_freeze = False  # whether it is usual, after many steps

    def __init__(self, model: Model, ops: Arithmetic[Real], start: "Walk | None" = None) -> None:
        self.model, self.ops = model, ops
        self.priors = [ops.number(w) for w in model.priors]
        self.n: int = start.n if start else 0
        self.tie_steps: list[int] = list(start.tie_steps) if start else []
        self.tie_count: int = start.tie_count if start else 0
        self.frozen_at: int | None = None
        self.assumed = 0  # how many coincidences were taken for equalities, without proof
        self.lasting_risk: arb | None = None  # its limit, once a leap has shown the whole future
        self.columns: Columns = [
            [
                ops.number(to_fraction(cast(fmpq, start.probability(y))) if start else int(j == 0))
                for y in column
            ]
            for j, column in enumerate(start.columns if start else [self.priors] * model.size)
        ]

    @abstractmethod
    def step(self) -> tuple[Columns | None, bool]:
        """The next matrix, or None if it is this one; and whether a tie mattered."""

    def advance(self) -> None:
        columns, tied = self.step()
        self.n += 1
        if tied:
            self.tie_count += 1
            if self.tie_count <= limits.TIE_STEPS:
                self.tie_steps.append(self.n)
        if columns is None:
            self.frozen_at = max(self.n - 1, 1)
        else:
            self.columns = columns

    def resume(self, n: int, columns: Columns) -> None:
        """Go on from a state that was reached by a leap."""
        self.n, self.columns = n, columns

    def foresee(self, n: int) -> None:  # noqa: B027
        """Raise `NotRational` now if the fractions are sure to be too long by step n."""

    def settle_risk(self, target: Fraction) -> bool:
        """Whether the risk is at most a target from which it cannot be told apart."""
        raise Coincidence("the risk cannot be told from the target")

    def may_assume(self) -> bool:
        """Whether the precision is so far beyond the model's finest feature, and its smallest
        probability, that numbers which agree to it are all but sure to be equal."""
        assert isinstance(self.ops, Pointwise)
        log = self.ops.log
        depth = max(-float(log(self.ops.number(1) * y)) for c in self.columns for y in c if y > 0)
        return self.ops.bits >= _COINCIDENT_BITS + 4 * self.model.detail + 5 * depth

    def assume_equal(self) -> None:
        """Record a coincidence that is taken for an equality."""
        if not self.may_assume():
            raise Undecided("a tie cannot be told from a near miss")
        self.assumed += 1

    def probability(self, entry: Real) -> Real:
        """An entry of `columns`, or a weighted sum of them, as a probability."""
        return entry

    def risk(self) -> Real:
        """The sum of the errors: 1 - rho would lose the digits of a small risk."""
        rows = enumerate(zip(*self.columns, strict=True))
        errors = (self.priors[k] * (sum(row[:k]) + sum(row[k + 1 :])) for k, row in rows)
        return self.probability(cast(Real, sum(errors)))

    def joint(self) -> list[list[arb]]:
        """The columns of pi, which is prior times entry, as balls."""
        return [
            [ball(self.probability(w * y)) for w, y in zip(self.priors, column, strict=True)]
            for column in self.columns
        ]

    def numbers(self) -> list[Real]:
        """The risk, rho, and the matrix row by row."""
        rho = cast(Real, sum(w * self.columns[k][k] for k, w in enumerate(self.priors)))
        entries = (y for row in zip(*self.columns, strict=True) for y in row)
        return [self.risk(), *map(self.probability, (rho, *entries))]


class Origin(Walk):
    """The state before any observation, for a model that has no exact first step."""

    def __init__(self, model: Model, reason: Exception) -> None:
        super().__init__(model, Rationals())
        self.reason = reason

    def step(self) -> tuple[Columns | None, bool]:
        raise self.reason
