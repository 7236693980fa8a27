"""A model's matrix B and its first steps, as the tests of most claims need them."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cached_property, lru_cache, wraps
from typing import Any

from numeric.arithmetic import working_precision
from numeric.bounds.entries import ratio_values
from numeric.bounds.formulas import Matrix, Vector
from numeric.bounds.linear import all_signs
from numeric.bounds.quantities import Quantities
from numeric.errors import Undecided
from numeric.model import Model
from numeric.precision import Precision
from numeric.recursion.solve import trajectory
from numeric.recursion.states import State
from numeric.value import Accuracy
from proofs_check.claims.claim import Evidence, Lines, Outcome, require
from proofs_check.claims.evidence import Line, shown
from proofs_check.report.table import Cell, Prose, prose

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
    def states(self) -> Sequence[State]:
        return follow(self.model, STEPS)

    def show(self, name: str, numbers: Vector | Matrix) -> Prose | str:
        if self.size > _SHOWN_HYPOTHESES:
            return f"{name} is too large to show"
        return prose(f"{name} = ", _cells(numbers))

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
                if isinstance(line, Outcome) and case.accuracy is Accuracy.ESTIMATED:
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
