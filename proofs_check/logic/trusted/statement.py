"""A statement, apart from any proof of it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from types import MappingProxyType

from proofs_check.logic.trusted.language import implies
from proofs_check.logic.trusted.terms import Operand, Sort, Term, function, is_name, need, term


def is_index(sort: Sort) -> bool:
    return sort.kind in ("finite", "integer")


class Definition:
    """A name for a term. Calling it gives the term in full; only the printer knows the name.

    Where a statement uses it, the definition is printed too, and its `meaning` in words after it.
    """

    def __init__(
        self, name: str, parameters: Sequence[Term], body: Operand, meaning: str = ""
    ) -> None:
        words = (is_name(word, bool(parameters)) for word in name.split(" "))
        need(all(words), f"{name!r} is no usable name")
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
        # Copies, so that what is printed now is what is proved later.
        object.__setattr__(self, "given", MappingProxyType(dict(self.given)))
        object.__setattr__(self, "where", tuple(self.where))
        named = [(s.letter, s.domain) for s in self.formula.free]
        named += [(d.name, tuple(p.sort for p in d.parameters)) for d in self.where]
        names = [name for name, _ in named]
        # A sequence y prints as y_1, which must not be the name of anything else.
        indexed = {name for name, domain in named if any(map(is_index, domain))}
        stems = {name.partition("_")[0] for name in names if "_" in name}
        twice = {name for name in names if names.count(name) > 1} | (indexed & stems)
        need(not twice, f"two things could be printed as {', '.join(sorted(twice))}")

    @property
    def formula(self) -> Term:
        return implies(*self.given.values(), self.then)
