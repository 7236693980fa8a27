"""The right answers to the cases. A name with `AS_PRINTED` after it is the paper's misprint."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from fractions import Fraction
from functools import cache
from typing import TypeAlias, cast

from flint import arb

from numeric.bounds.formulas import floor_risks
from numeric.bounds.linear import greatest, least
from numeric.bounds.quantities import Quantities, settle
from numeric.core.arithmetic import Balls, Pointwise, Real, Series
from numeric.core.precision import Precision, refine
from numeric.core.value import Value
from numeric.efficiency.chernoff import chernoff
from numeric.experience.bayes import bayes_loss
from numeric.experience.problem import Problem
from numeric.model.model import Model
from numeric.scalar.envelopes import envelopes
from numeric.scalar.maps import Psi, SymmetricPair, require_scalar_map
from proofs_check.validation.cases import Case
from proofs_check.validation.names import entries
from proofs_check.validation.subject import (
    AS_PRINTED,
    Outcomes,
    RecursionSolver,
    RightValues,
    Solver,
    Subject,
)

NamedValues: TypeAlias = dict[str, Value | None]


def _psi(case: Case, model: Model, precision: Precision) -> NamedValues:
    pair = require_scalar_map(model)
    assert isinstance(pair, SymmetricPair)

    def compute(ops: Pointwise[Real]) -> list[arb]:
        balls = cast(Balls, ops)
        y, series = balls.number(Fraction(str(case.text("y")))), Series(balls, 2)
        return [pair.psi(balls)(y), pair.phi(balls)(y), *series.taylor(pair.slope(series), y)]

    return dict(zip(("psi", "phi", "dpsi", "d2psi"), refine(compute, precision), strict=True))


def _bounds(case: Case, model: Model, precision: Precision) -> NamedValues:
    def build(known: Quantities) -> NamedValues:
        b, floors = known.b, floor_risks(known.b, known.w)
        numbers = {
            **entries(b, "b"),
            "det": known.determinant,
            "rho_bound": None if known.theorem_risk is None else 1 - known.theorem_risk,
            "lp": 1 - known.programme_risk,
            "risk_floor": least(floors),
            f"risk_floor{AS_PRINTED}": greatest(floors),
        }
        if model.size == 2 and model.has_equal_priors:  # the case after (3.4)
            numbers[f"rho_bound{AS_PRINTED}"] = (1 - b[0][1] - b[1][0]) / (2 * known.determinant)
        return {name: None if x is None else known.value(x) for name, x in numbers.items()}

    return settle(model, precision, build)


def _chernoff(case: Case, model: Model, precision: Precision) -> NamedValues:
    found = chernoff(model, precision)
    return {"alpha": found.alpha, f"alpha{AS_PRINTED}": found.printed}


def _bayes_loss(case: Case, model: Model, precision: Precision) -> NamedValues:
    problem = Problem(model, case.text("loss"), case.n, str(case.text("cost")))
    return {"bayes_loss": bayes_loss(problem, precision)}


_ONE_ROW: dict[str, Callable[[Case, Model, Precision], NamedValues]] = {
    "psi": _psi,
    "bounds": _bounds,
    "chernoff": _chernoff,
    "bayes_loss": _bayes_loss,
}


def _raw(values: NamedValues) -> RightValues:
    return {name: value.raw for name, value in values.items() if value is not None}


def _solver(case: Case, precision: Precision) -> Solver:
    if case.quantity in ("recursion", "jump"):
        return RecursionSolver(precision)

    def enveloped(model: Model | Psi, ns: Sequence[int]) -> Outcomes:
        return {
            e.n: _raw({"v": e.v, "lower": e.lower_corrected, f"lower{AS_PRINTED}": e.lower_printed})
            for e in envelopes(require_scalar_map(model), ns, precision)
        }

    @cache
    def row(model: Model) -> RightValues:
        return _raw(_ONE_ROW[case.quantity](case, model, precision))

    if case.quantity == "envelopes":
        return enveloped
    return lambda model, ns: dict.fromkeys(ns, row(model))


def subjects(cases: Iterable[Case], digits: int) -> list[tuple[Subject, list[Case]]]:
    """The cases in groups that differ only in n, so that each group is computed in one pass."""
    groups: dict[object, list[Case]] = defaultdict(list)
    for case in cases:
        groups[case.quantity, case.changed(n="").inputs].append(case)
    precision = Precision(digits)
    return [
        (Subject(x[0].model, sorted({c.n for c in x}), _solver(x[0], precision), precision), x)
        for x in groups.values()
    ]


def asked_names(subject: Subject, n: int) -> list[str]:
    """The names that an answer may give; `y`, a second name of the risk, is left out."""
    return [name for name in subject.right[n] if name != "y" and not name.endswith(AS_PRINTED)]
