"""A statement, apart from any proof of it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from proofs_check.logic.trusted.language import implies
from proofs_check.logic.trusted.terms import Operand, Term, function, is_name, need, term


class Definition:
    """A name for a term. Calling it gives the term in full; only the printer knows the name.

    Where a statement uses it, the definition is printed too, and its `meaning` in words after it.
    """

    def __init__(
        self, name: str, parameters: Sequence[Term], body: Operand, meaning: str = ""
    ) -> None:
        need(all(map(is_name, name.split(" "))), f"{name!r} is no name for a definition")
        self.name, self.parameters, self.meaning = name, tuple(parameters), meaning
        self.body = self._function = term(body)
        for parameter in reversed(parameters):
            self._function = function(parameter, self._function)

    def __call__(self, *arguments: Operand) -> Term:
        need(len(arguments) == len(self.parameters), f"{self.name}: wrong number of arguments")
        return self._function(*arguments)


@dataclass(frozen=True, eq=False, kw_only=True)
class Statement:
    """The hypotheses, each by name, imply the conclusion, whatever the free symbols stand for."""

    given: Mapping[str, Term] = field(default_factory=dict)
    then: Term
    where: Sequence[Definition] = ()

    def __post_init__(self) -> None:
        names = [s.name for s in self.formula.free] + [d.name for d in self.where]
        twice = sorted({name for name in names if names.count(name) > 1})
        need(not twice, f"two things are called {', '.join(twice)}")

    @property
    def formula(self) -> Term:
        return implies(*self.given.values(), self.then)
