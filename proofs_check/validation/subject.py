"""What an implementation was asked, in a form that can be asked again with something changed."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import product
from typing import Any, TypeAlias, get_args

from numeric.core.arithmetic import Number
from numeric.model.model import Model, Ties
from numeric.scalar.maps import Psi
from proofs_check.results.iterate import iterate
from proofs_check.validation.comparison import Outcomes
from proofs_check.validation.names import entry_name

Solver: TypeAlias = Callable[[Any, Sequence[int]], Outcomes]  # of a model and the sorted n

AS_PRINTED = " as printed"  # after a name, for the value by the paper's misprinted formula


def entries(matrix: Sequence[Sequence[Any]], letter: str = "y") -> dict[str, Any]:
    """A matrix's entries under their names."""
    places = product(range(size := len(matrix)), repeat=2)
    return {entry_name(k, j, size, letter): matrix[k][j] for k, j in places}


def named(risk: Number, rho: Number) -> dict[str, Number]:
    """y is the risk of a symmetric pair."""
    return {"risk": risk, "rho": rho, "y": risk}


class _Tied(dict[int, Mapping[str, Number]]):
    """Outcomes on the way to which a tie was met."""


@dataclass(frozen=True)
class Recursion:
    """The solver of (2.3)."""

    digits: int
    with_matrix: bool = True
    force: bool = False

    def __call__(self, model: Model | Psi, ns: Sequence[int]) -> Outcomes:
        found = iterate(model, ns, digits=self.digits, force=self.force)
        outcomes = {row.n: named(row.risk.raw, row.rho.raw) for row in found.rows}
        if self.with_matrix:
            labels = list(entries(found.rows[0].matrix))
            for row in found.rows:
                values = [entry.raw for line in row.matrix for entry in line]
                outcomes[row.n].update(zip(labels, values, strict=True))
        return _Tied(outcomes) if found.tie_steps else outcomes


@dataclass(frozen=True)
class Subject:
    """A model, the n that matter, and how the right answers come from them."""

    model: Model | Psi
    ns: Sequence[int]
    solve: Solver
    digits: int
    is_recursion: bool = True

    @property
    def steps(self) -> list[int]:
        """The n that the paper defines: a file may also hold n = 0."""
        return [n for n in self.ns if n]

    @cached_property
    def right(self) -> Outcomes:
        return self.solve(self.model, self.steps) if self.steps else {}

    def knowing(self, right: Outcomes) -> "Subject":
        """The same, with its right answers given."""
        vars(known := replace(self))["right"] = right
        return known

    def at(self, ns: Sequence[int]) -> "Subject":
        """The same at some of its n, without computing them again."""
        kind = _Tied if self.tie_rule else dict
        return replace(self, ns=ns).knowing(kind({n: self.right[n] for n in ns if n}))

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
