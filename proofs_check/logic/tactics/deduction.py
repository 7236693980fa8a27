"""Deducing one formula from others."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import TypeAlias

from proofs_check.logic.tactics.instances import Instances
from proofs_check.logic.tactics.matching import match
from proofs_check.logic.trusted import kernel
from proofs_check.logic.trusted.kernel import Sequent
from proofs_check.logic.trusted.terms import Operand, Refused, Sort, Symbol, Term, fresh, need

_Route: TypeAlias = tuple[Term | int, ...]  # variables to specialise, and conjuncts to take


@dataclass(frozen=True)
class Grounds:
    """What a step may use. `hints` are values at which to take quantified formulas."""

    premises: Sequence[Sequent]
    hints: Sequence[Term] = ()
    rounds: int = 2
    algebraic: bool = False

    def plus(self, *premises: Sequent) -> "Grounds":
        return replace(self, premises=[*premises, *self.premises])

    def deduce(self, goal: Term) -> Sequent:
        if found := self.look_up(goal):
            return found
        instances = Instances(goal, self.premises, self.hints)
        for _ in range(self.rounds):
            if not instances.deepen():
                break
        if self.algebraic:
            return kernel.solve(goal, *instances.premises, algebraic=True)
        try:
            return kernel.solve(goal, *instances.premises)
        except kernel.GaveUp:
            with suppress(Refused):
                return kernel.solve(goal, *instances.premises, algebraic=True)
            raise

    def look_up(self, goal: Term) -> Sequent | None:
        """The goal, if it is an instance of a premise or of one of its conjuncts."""
        for premise in self.premises:
            if premise.formula.key == goal.key:
                return premise
        for premise in self.premises:
            if goal.op in ("integrable", "measurable") or premise.formula.op == "and":
                for route, formula in _routes(premise.formula, ()):
                    unknowns = [turn.symbol for turn in route if isinstance(turn, Term)]
                    values = match(formula, goal, unknowns)
                    if values is not None and len(values) == len(unknowns):
                        return _follow(premise, route, values)
        return None

    def detach(self, implication: Sequent) -> Sequent:
        """The conclusion of an implication, whose conditions are deduced."""
        conditions = implication.formula.args[:-1]
        return kernel.modus_ponens(implication, *map(self.deduce, conditions))


def _routes(formula: Term, route: _Route) -> list[tuple[_Route, Term]]:
    found = [(route, formula)]
    if formula.op == "forall":
        variable = fresh("x", formula.args[0].domain)
        found += _routes(formula.args[0](variable), (*route, variable))
    for place, arg in enumerate(formula.args if formula.op == "and" else ()):
        found += _routes(arg, (*route, place))
    return found


def _follow(premise: Sequent, route: _Route, values: Mapping[Symbol, Term]) -> Sequent:
    for turn in route:
        if isinstance(turn, int):
            premise = kernel.conjunct(premise, turn)
        else:
            premise = kernel.specialise(premise, values[turn.symbol])
    return premise


def specialised(sequent: Sequent, values: Sequence[Operand]) -> Sequent:
    """At these values, passing over any conditions between the quantifiers."""
    if not values:
        return sequent
    if sequent.formula.op == "implies":
        conditions = sequent.formula.args[:-1]
        inner = kernel.modus_ponens(sequent, *map(kernel.assume, conditions))
        return kernel.discharge(specialised(inner, values), *conditions)
    return specialised(kernel.specialise(sequent, values[0]), values[1:])


def instance(
    sequent: Sequent, values: Mapping[str, Term], sorts: Mapping[Sort, Sort] | None = None
) -> Sequent:
    """With values for the symbols of these names. The sorts follow from the values."""
    symbols, renamed = {s.name: s for s in sequent.formula.free}, dict(sorts or {})
    for name, value in values.items():
        need(name in symbols, f"there is no symbol {name}, only {', '.join(sorted(symbols))}")
        sort = value.sort
        for old in symbols[name].domain:
            need(sort.parts, f"{name} is a function of {len(symbols[name].domain)} arguments")
            renamed.setdefault(old, sort.parts[0])
            sort = sort.parts[1]
        renamed.setdefault(symbols[name].sort, sort)
    changed = {old: new for old, new in renamed.items() if old.is_abstract and old != new}
    if not values and not changed:
        return sequent
    return kernel.instantiate(sequent, {symbols[k]: v for k, v in values.items()}, changed)
