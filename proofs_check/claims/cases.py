"""A model's matrix B and its first steps, as the tests of most claims need them."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cached_property, lru_cache, wraps
from typing import Any

from numeric.bounds.entries import ratio_values
from numeric.bounds.formulas import Matrix, Vector
from numeric.bounds.linear import all_signs
from numeric.bounds.quantities import Quantities
from numeric.core.arithmetic import working_precision
from numeric.core.errors import Undecided
from numeric.core.precision import Precision
from numeric.core.value import Accuracy
from numeric.model.model import Model
from numeric.recursion.solve import trajectory
from numeric.recursion.states import State, Trajectory
from proofs_check.claims.framework.claim import Evidence, Lines, Outcome, check, relate, require
from proofs_check.claims.framework.evidence import Line, Relation, shown
from proofs_check.document.table import Cell, Prose, prose

STEPS = 8
FOLLOWED = f"finite and continuous models, n <= {STEPS}"
MODELS = "finite and continuous models"

_PRECISION, _GUARD = Precision(digits=25), 256
_BITS = _PRECISION.bits + _GUARD
_SHOWN_HYPOTHESES = 5


class Case(Quantities):
    """A model's matrix B, and its first steps."""

    def __init__(self, model: Model) -> None:
        super().__init__(model, ratio_values(model, _PRECISION, _GUARD), _PRECISION, _BITS)
        self.model = model

    @cached_property
    def walk(self) -> Trajectory:
        return trajectory(self.model, range(1, STEPS + 1), _PRECISION)

    @property
    def states(self) -> Sequence[State]:
        return self.walk.states

    @cached_property
    def forms(self) -> Matrix:
        """B in closed form, which can show an equality that enclosures only suggest."""
        return [[self._matrix.form(i, k) for k in range(self.size)] for i in range(self.size)]

    @property
    def is_estimated(self) -> bool:
        """Whether any number computed so far is only an estimate."""
        risks = [state.risk for state in self.states] if "walk" in vars(self) else []
        return Accuracy.ESTIMATED in (self.accuracy, *(risk.accuracy for risk in risks))

    def change(self, old: State, relation: Relation, new: State) -> Outcome:
        """Whether the new rho has that relation to the old."""
        if not new.rho.is_exact and (frozen := self.walk.frozen_at) and frozen <= old.n:
            line = f"Y does not change after n = {frozen}, so rho_{new.n} = rho_{old.n}"
            return check(relation in ("<=", "==", ">="), line, accuracy=new.rho.accuracy)
        outcome = relate(f"rho_{new.n}", new.rho, relation, f"rho_{old.n}", old.rho)
        if new.rho.is_exact or new.risk.raw > 1e-6:
            return outcome
        # A small risk has the digits that rho lacks.
        return relate(f"risk_{old.n}", old.risk, relation, f"risk_{new.n}", new.risk)

    def show(self, name: str, numbers: Vector | Matrix) -> Prose | str:
        if len(numbers) > _SHOWN_HYPOTHESES:
            return f"{name} is too large to show"
        return prose(f"{name} = ", _cells(numbers))

    def require_two(self) -> None:
        require(self.size == 2, "it has more than two hypotheses")

    def require_bounded(self) -> None:
        require(self.bounded, "a likelihood ratio is unbounded, against Assumption 2")

    def require_inverse(self) -> Matrix:
        assume(all_signs([self.determinant], -1, 1), "B is singular")
        return self.inverse or []

    def require_condition(self) -> Vector:
        """(3.2), and the vector in it."""
        assume(self.condition, "(3.2) fails")
        return self.dual or []


def follow(model: Model, steps: int) -> Sequence[State]:
    return trajectory(model, list(range(1, steps + 1)), _PRECISION).states


def decisions(state: State) -> Matrix:
    return [[x.raw for x in row] for row in state.matrix]


def assume(holds: bool | None, otherwise: str) -> None:
    """A hypothesis that enclosures may leave open."""
    if holds is None:
        raise Undecided(f"it could not be settled whether {otherwise}")
    require(holds, otherwise)


def on_model(test: Callable[[Any, Case], Lines]) -> Callable[[Any, Model], Evidence]:
    """Run a test on a model's `Case`, at the precision of its balls, as far as a failure."""

    @wraps(test)
    def run(formula: Any, model: Model) -> Evidence:
        lines: list[Outcome | Line] = []
        with working_precision(_BITS):
            case = _case(model)
            for line in test(formula, case):
                if isinstance(line, Outcome) and case.is_estimated:
                    line = replace(line, accuracy=Accuracy.ESTIMATED)
                lines.append(line)
                if isinstance(line, Outcome) and line.holds is False:
                    break
        return lines

    return run


_case = lru_cache(maxsize=64)(Case)


def _cells(numbers: Any) -> Cell:
    return tuple(map(_cells, numbers)) if isinstance(numbers, Sequence) else shown(numbers, 6)


BOUNDED = "Assumption 2: every likelihood ratio is bounded."
