"""What an implementation was asked, in a form that can be asked again with something changed."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TypeAlias, get_args

from flint import arb, fmpq

from numeric.core.arithmetic import working_precision
from numeric.core.precision import Precision
from numeric.model.model import Model, Ties
from numeric.recursion.solve import trajectory
from numeric.scalar.maps import Psi, scalar_map
from numeric.scalar.orbit import orbit
from proofs_check.validation.names import entries, entry_names

RightValues: TypeAlias = Mapping[str, arb | fmpq]  # by the name of a quantity
Outcomes: TypeAlias = Mapping[int, RightValues]  # by n
Solver: TypeAlias = Callable[[Model | Psi, Sequence[int]], Outcomes]  # of a model and sorted n

AS_PRINTED = " as printed"  # after a name, for the value by the paper's misprinted formula


def risk_row(risk: arb | fmpq) -> dict[str, arb | fmpq]:
    """At the working precision. y is the risk of a symmetric pair."""
    return {"risk": risk, "rho": 1 - risk, "y": risk}


class _Tied(dict[int, RightValues]):
    """Outcomes on the way to which a tie was met."""


@dataclass(frozen=True)
class RecursionSolver:
    """The solver of (2.3)."""

    precision: Precision

    def __call__(self, model: Model | Psi, ns: Sequence[int]) -> Outcomes:
        if scalar := scalar_map(model):
            ys, names = orbit(scalar, ns, self.precision), entry_names(2)
            with working_precision(self.precision.bits + 64):
                rows = [risk_row(y.raw) for y in ys]
            for row in rows:
                row.update(zip(names, (row["rho"], row["y"], row["y"], row["rho"]), strict=True))
            return dict(zip(ns, rows, strict=True))
        assert isinstance(model, Model)
        found = trajectory(model, ns, self.precision)
        outcomes: dict[int, RightValues] = _Tied() if found.tie_steps else {}
        for state in found.states:
            values = {"risk": state.risk, "rho": state.rho, "y": state.risk} | entries(state.matrix)
            outcomes[state.n] = {name: value.raw for name, value in values.items()}
        return outcomes


@dataclass(frozen=True)
class Subject:
    """A model, the n that matter, and how the right answers come from them."""

    model: Model | Psi
    ns: Sequence[int]
    solve: Solver
    precision: Precision

    @property
    def steps(self) -> list[int]:
        """The n that the paper defines: a file may also hold n = 0."""
        return [n for n in self.ns if n]

    @property
    def is_recursion(self) -> bool:
        return isinstance(self.solve, RecursionSolver)

    @property
    def recursive_model(self) -> Model | None:
        """The model, if it has hypotheses and the answers are those of (2.3)."""
        return self.model if self.is_recursion and isinstance(self.model, Model) else None

    @cached_property
    def right(self) -> Outcomes:
        return self.solve(self.model, self.steps) if self.steps else {}

    def at(self, ns: Sequence[int]) -> "Subject":
        """The same at some of its n, without computing them again."""
        part, kind = replace(self, ns=ns), _Tied if self.tie_rule else dict
        vars(part)["right"] = kind({n: self.right[n] for n in part.steps})
        return part

    @property
    def tie_rule(self) -> Ties | None:
        """The model's rule, if it was ever used."""
        is_tied = isinstance(self.right, _Tied)
        return self.model.ties if is_tied and isinstance(self.model, Model) else None

    def under(self, ties: Ties) -> "Subject":
        if self.tie_rule in (None, ties) or not isinstance(model := self.model, Model):
            return self
        return replace(self, model=Model(*model.hypotheses, prior=model.priors, ties=ties))

    def under_other_ties(self) -> Iterator["Subject"]:
        return (other for ties in get_args(Ties) if (other := self.under(ties)) is not self)
