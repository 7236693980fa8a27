"""What the claims about the matrix B share: a model's numbers, the examples, steps of proofs."""

import operator
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from fractions import Fraction
from functools import cached_property, lru_cache, wraps
from math import prod
from typing import Any, TypeAlias

from flint import fmpq_poly
from hypothesis import strategies as st

from numeric.arithmetic import Number, working_precision
from numeric.bounds.entries import ratio_values
from numeric.bounds.formulas import Matrix, Vector, dot
from numeric.bounds.linear import all_signs
from numeric.bounds.quantities import MINORS_HYPOTHESES, Quantities
from numeric.errors import Undecided
from numeric.families.categorical import Categorical
from numeric.model import Model, Priors
from numeric.precision import Precision
from numeric.recursion.solve import trajectory
from numeric.recursion.states import State
from numeric.value import Accuracy
from proofs_check.claims.claim import Evidence, Outcome, check, compare, require
from proofs_check.claims.evidence import Line, Relation, shown
from proofs_check.report.table import Cell, Math, Prose, prose
from proofs_check.symbolic.display import math
from proofs_check.symbolic.positivity import Step

Lines: TypeAlias = Iterator[Outcome | Line]

STEPS = 8
FOLLOWED = f"finite and continuous models, n <= {STEPS}"
MODELS = "finite and continuous models"

_PRECISION, _GUARD = Precision(digits=25), 256
_BITS = _PRECISION.bits + _GUARD
_SHOWN_HYPOTHESES = 5
_CERTAINLY = {
    "<": operator.lt,
    "<=": operator.le,
    "==": operator.eq,
    ">=": operator.ge,
    ">": operator.gt,
}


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


def every(relation: Relation, rows: Iterable[tuple[str, Number, str, Number]]) -> Lines:
    """Compare many pairs. Of those that plainly hold, only the last is shown."""
    last = None
    for left_name, left, right_name, right in rows:
        if _CERTAINLY[relation](left, right):
            last = left_name, left, relation, right_name, right
        else:
            yield compare(left_name, left, relation, right_name, right)
    if last:
        yield compare(*last)


def proved(*steps: Step) -> Lines:
    for step in steps:
        right = step.right if isinstance(step.right, str) else math(step.right)
        sign: list[Cell] = [" ", math(step.relation, 0)] if step.relation else []
        yield check(step.holds, f"{step.name} = ", right, *sign)


def _cells(numbers: Any) -> Cell:
    return tuple(map(_cells, numbers)) if isinstance(numbers, Sequence) else shown(numbers, 6)


def finite(*weights: str, prior: Priors = None) -> Model:
    """Categorical hypotheses from one-digit weights: "211" is (2,1,1)/4."""
    rows = [[int(digit) for digit in row] for row in weights]
    laws = (Categorical(tuple(Fraction(x, sum(row)) for x in row)) for row in rows)
    return Model(*laws, prior=prior)


def smoothed(*weights: str) -> Model:
    """Polynomial densities that meet (2.2), with the B of `finite` up to a diagonal similarity.

    Each weight multiplies a square that vanishes at all but one of 0, 1, 2, ... So a likelihood
    ratio is a mean of the weights' ratios, and takes each of them at one of those points.
    """
    nodes, x = range(len(weights[0])), fmpq_poly([0, 1])
    others = [[t for t in nodes if t != s] for s in nodes]
    texts = ["*".join(f"(x-{t})" if t else "x" for t in roots) for roots in others]
    masses = [
        (prod((x - t for t in roots), start=x**0) ** 2).integral()(nodes[-1]) for roots in others
    ]

    def density(row: str) -> str:
        terms = "+".join(f"{weight}*({text})^2" for weight, text in zip(row, texts, strict=True))
        return f"density(({terms})/({dot(map(int, row), masses)}),0,{nodes[-1]})"

    return Model(*map(density, weights))


@st.composite
def two_level_models(draw: st.DrawFn, symbols: int, low: int, high: int) -> Model:
    """Many hypotheses whose weights take two values. Here (3.1) is often an equality."""
    size = draw(st.integers(4, MINORS_HYPOTHESES))
    rows = st.lists(st.integers(1, 2**symbols - 1), min_size=size, max_size=size, unique=True)
    levels = str.maketrans("01", f"{low}{high}")
    return finite(*(f"{row:0{symbols}b}".translate(levels) for row in draw(rows)))


SLACKS = Math(
    "s_ikj = b_ij - b_ik b_kj >= 0, d_ij = 1 - b_ij b_ji > 0",
    r"s_{ikj} = b_{ij} - b_{ik} b_{kj} \ge 0,\ d_{ij} = 1 - b_{ij} b_{ji} > 0",
)
BOUNDED = "Assumption 2: every likelihood ratio is bounded."

EXAMPLE = finite("11", "14")
FIGURES = (Model("bernoulli(0.1)", "bernoulli(0.01)"), Model("bernoulli(0.35)", "bernoulli(0.05)"))
# Continuous, with no likelihood ratio constant on a set of positive measure: these meet (2.2).
SMOOTH_PAIR = Model("cauchy(0,1)", "cauchy(0,3)")
SMOOTH_LOPSIDED = Model(*SMOOTH_PAIR.hypotheses, prior="1/9,8/9")
SMOOTH_WITNESS = Model("uniform(0,1)", "density((2+9*x^8)/3,0,1)")  # it exceeds (3.3) at n = 2
SMOOTH_TRIPLE = Model("logistic(-1,1)", "logistic(0,1)", "logistic(2,1)")
PAIRS = (EXAMPLE, *FIGURES, finite("123", "511", prior="2/5,3/5"), SMOOTH_PAIR)
TRIPLES = (finite("31", "11", "13"), finite("433", "343", "334"), finite("611", "152", "127"))
SAMPLE = (*PAIRS, *TRIPLES, finite("6323", "3632", "2363", "3236"), SMOOTH_TRIPLE)
