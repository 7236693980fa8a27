"""A model's matrix B and its first steps, as the tests of most claims need them."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from fractions import Fraction
from functools import cached_property, lru_cache, wraps
from typing import TypeVar

from numeric.bounds.entries import ratio_values
from numeric.bounds.linear import all_signs
from numeric.bounds.quantities import Quantities
from numeric.calculus.forms.form import Form
from numeric.core.arithmetic import working_precision
from numeric.core.errors import Undecided
from numeric.core.matrices import Matrix, Vector
from numeric.core.precision import Precision
from numeric.core.value import Accuracy, Quantity, Raw, Value
from numeric.model.model import Model
from numeric.model.supports import share_support
from numeric.recursion.solve import trajectory
from numeric.recursion.states import State, Trajectory
from proofs_check.claims.framework.claim import Evidence, Lines, Outcome, check, relate, require
from proofs_check.claims.framework.evidence import Line, Relation, shown
from proofs_check.document import Cell, Math, Prose, formula, marked, prose

STEPS = 8
FOLLOWED = marked(f"finite and continuous models, $n <= {STEPS}$")
MODELS = "finite and continuous models"

_PRECISION, _GUARD = Precision(digits=25), 256
_BITS = _PRECISION.bits + _GUARD
_SHOWN_HYPOTHESES = 5
_Part = TypeVar("_Part")  # of a statement: what could be wrong in it


class ModelCase(Quantities):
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
    def forms(self) -> Matrix[Form]:
        """B in closed form, which can show an equality that enclosures only suggest."""
        return [[self._matrix.form(i, k) for k in range(self.size)] for i in range(self.size)]

    @property
    def is_estimated(self) -> bool:
        """Whether any number computed so far is only an estimate."""
        risks = [state.risk for state in self.states] if "walk" in vars(self) else []
        return Accuracy.ESTIMATED in (self.accuracy, *(risk.accuracy for risk in risks))

    def rho(self, state: State) -> Value:
        """As sharp as it is known: exact for a constant rule, and with a small risk's digits."""
        diagonal = [row[k] for k, row in enumerate(state.matrix)]
        if all(y.raw in (0, 1) and y.accuracy is not Accuracy.ESTIMATED for y in diagonal):
            correct = (w for w, y in zip(self.model.priors, diagonal, strict=True) if y)
            return Value.exact(sum(correct))
        return 1 - state.risk

    def is_frozen(self, state: State) -> bool:
        return bool((frozen := self.walk.frozen_at) and frozen <= state.n)

    def change(self, old: State, relation: Relation, new: State) -> Outcome:
        """Whether the new rho has that relation to the old."""
        if not new.rho.is_exact and self.is_frozen(old):
            line = (
                f"Y does not change after n = {self.walk.frozen_at}, so rho_{new.n} = rho_{old.n}"
            )
            return check(relation in ("<=", "==", ">="), line, accuracy=new.rho.accuracy)
        return relate(
            formula(f"rho_{new.n}"), self.rho(new), relation, formula(f"rho_{old.n}"), self.rho(old)
        )

    def compare(
        self, states: Iterable[State], relation: Relation, name: Line, bound: Quantity
    ) -> Lines:
        """Whether rho has that relation to the bound in each state."""
        for state in states:
            yield relate(formula(f"rho_{state.n}"), self.rho(state), relation, name, bound)

    def show(self, name: str, numbers: Vector[Raw] | Matrix[Raw | Value]) -> Prose | str:
        if len(numbers) > _SHOWN_HYPOTHESES:
            return f"{name} is too large to show"
        return prose(marked("{} $=$ ", f"{name}"), _cells(numbers))

    def require_at_most(self, largest: float) -> None:
        require(self.size <= largest, f"it has more than {largest} hypotheses")

    def require_two(self) -> None:
        require(self.size == 2, "it has more than two hypotheses")

    def require_bounded(self) -> None:
        require(self.bounded, "a likelihood ratio is unbounded, against Assumption 2")

    def require_inverse(self) -> Matrix[Raw]:
        assume(all_signs([self.determinant], -1, 1), "B is singular")
        return self.inverse or []

    def require_condition(self) -> Vector[Raw]:
        """(3.2), and the vector in it."""
        assume(self.condition, "(3.2) fails")
        return self.dual or []


def follow(model: Model, steps: int) -> Sequence[State]:
    return trajectory(model, list(range(1, steps + 1)), _PRECISION).states


def decisions(state: State) -> Matrix[Raw]:
    return [[x.raw for x in row] for row in state.matrix]


def label(letter: str, *indices: int) -> Math:
    """The name of an entry. Arguments count from 0, and names from 1."""
    return formula(f"{letter}_{''.join(str(i + 1) for i in indices)}")


def assume(holds: bool | None, otherwise: str) -> None:
    """A hypothesis that enclosures may leave open."""
    if holds is None:
        raise Undecided(f"it could not be settled whether {otherwise}")
    require(holds, otherwise)


def alphabet(model: Model) -> tuple[tuple[Fraction, ...], ...]:
    """The masses of each hypothesis, for a claim about finite alphabets."""
    rows = model.probabilities()
    require(rows, "the alphabet is not finite")
    return rows or ()


def require_common_support(model: Model) -> None:
    require(share_support(model.hypotheses), "the hypotheses have different supports")


def weak_inequality(
    left_name: Line,
    left: Quantity,
    relation: Relation,
    right_name: Line,
    right: Quantity,
    *,
    equality_case: bool,
) -> Outcome:
    """`relate`, for `<=` or `>=`. Enclosures cannot show it where the two sides are equal.

    So there it is checked as an equality. `equality_case` must come from the structure of the
    problem, never from the overlap of the two sides.
    """
    outcome = relate(left_name, left, relation, right_name, right)
    if outcome.holds is None and equality_case:
        return relate(left_name, left, "==", right_name, right)
    return outcome


def on_model(test: Callable[[_Part, ModelCase], Lines]) -> Callable[[_Part, Model], Evidence]:
    """Run a test on a model's `ModelCase`, at the precision of its balls, as far as a failure."""

    @wraps(test)
    def run(part: _Part, model: Model) -> Evidence:
        lines: list[Outcome | Line] = []
        with working_precision(_BITS):
            case = case_of(model)
            for line in test(part, case):
                if isinstance(line, Outcome) and case.is_estimated:
                    line = replace(line, accuracy=Accuracy.ESTIMATED)
                lines.append(line)
                if isinstance(line, Outcome) and line.holds is False:
                    break
        return lines

    return run


case_of = lru_cache(maxsize=64)(ModelCase)


def _cells(numbers: "Quantity | Vector[Raw | Value] | Matrix[Raw | Value]") -> Cell:
    return tuple(map(_cells, numbers)) if isinstance(numbers, Sequence) else shown(numbers, 6)


BOUNDED = "Assumption 2: every likelihood ratio is bounded."
