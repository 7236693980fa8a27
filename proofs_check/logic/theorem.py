"""A statement with its proof, and an example of which its hypotheses are true."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import TypeAlias, TypedDict, Unpack

from proofs_check.logic.printing import Wording
from proofs_check.logic.proof import Meaning, Proof, Reason, as_term
from proofs_check.logic.trusted.acceptance import accept, obligations
from proofs_check.logic.trusted.kernel import Sequent
from proofs_check.logic.trusted.language import when
from proofs_check.logic.trusted.statement import Definition, Statement
from proofs_check.logic.trusted.terms import (
    INTEGER,
    Operand,
    Refused,
    Sort,
    Symbol,
    Term,
    need,
    term,
)

ExampleValues: TypeAlias = Mapping[Symbol | str, Meaning | Sequence[object]]


@dataclass(frozen=True, eq=False)
class Example:
    """Meanings for the symbols. A finite set or a sample space of some size is 1, ..., size.

    A meaning may be a number, a function, or nested lists for `tabled`.

    Where arithmetic alone does not show a hypothesis of it, `reasons` is given a proof whose goal
    is that hypothesis, and its name. It may make steps, and returns the reasons.
    """

    meanings: ExampleValues
    sizes: Mapping[Sort, int] = field(default_factory=dict)
    reasons: Callable[[Proof, str], Sequence[Reason]] = lambda proof, hypothesis: ()

    def having(self, more: ExampleValues) -> "Example":
        return replace(self, meanings={**self.meanings, **more})


def tabled(entries: Sequence[object]) -> Callable[..., Term]:
    """Nested lists, as a function of indices that count from 1."""

    def entry(rows: object, *indices: Term) -> Term:
        if not isinstance(rows, Sequence):
            return term(rows)  # type: ignore[arg-type]
        found: Operand = entry(rows[-1], *indices[1:])
        for place in range(len(rows) - 1, 0, -1):
            found = when(indices[0] == place, entry(rows[place - 1], *indices[1:]), found)
        return term(found)

    return lambda *indices: entry(entries, *indices)


@dataclass(frozen=True, eq=False)
class Theorem:
    """Nothing is checked until it is asked for, and then only once."""

    name: str
    statement: Statement
    argument: Callable[[Proof], object]
    example: Example | None = None
    routine: bool = False  # a lemma of any course in analysis: a reader needs only its statement

    @cached_property
    def wording(self) -> Wording:
        return Wording(self.statement)

    @cached_property
    def checked(self) -> tuple[Proof, Sequent]:
        need(self not in _UNDER_WAY, f"the proof of {self.name} goes round in a circle")
        _UNDER_WAY.append(self)
        try:
            self.argument(proof := Proof(self.statement))
            sequent = proof.conclude()
        finally:
            _UNDER_WAY.remove(self)
        accept([self.statement.formula], [sequent])
        return proof, sequent

    def sequent(self) -> Sequent:
        return self.checked[1]

    def satisfied(self) -> list[Sequent]:
        """That the example meets each hypothesis, so that the theorem is not true vacuously."""
        if not self.statement.given:
            return []
        if self.example is None:
            raise Refused("no example shows that the hypotheses can hold together")
        symbols = {symbol.name: symbol for symbol in self.statement.formula.free}
        values = {}
        for key, meaning in self.example.meanings.items():
            if symbol := symbols.get(key) if isinstance(key, str) else key:
                values[symbol] = _concrete(meaning, symbol)
        required, shown = obligations(self.statement, values, self.example.sizes), []
        for name, formula in required:
            proof = Proof(Statement(then=formula))
            try:
                shown.append(proof.have(formula, *self.example.reasons(proof, name)).sequent)
            except Refused as refusal:
                why = str(refusal)
                why = why if len(why) < 300 else "... " + why[-300:]
                raise Refused(f"the example is not shown to meet ({name}): {why}") from None
        accept([formula for _, formula in required], shown)
        return shown


_UNDER_WAY: list[Theorem] = []


def _concrete(meaning: Meaning | Sequence[object], symbol: Symbol) -> Term:
    domain = tuple(INTEGER if sort.is_abstract else sort for sort in symbol.domain)
    return as_term(tabled(meaning) if isinstance(meaning, Sequence) else meaning, domain)


_Decorator: TypeAlias = Callable[[Callable[[Proof], object]], Theorem]


class _Parts(TypedDict, total=False):
    """Of a `Statement`."""

    given: Mapping[str, Term]
    then: Term
    where: Sequence[Definition]


def theorem(
    name: str,
    statement: Statement | None = None,
    example: Example | None = None,
    **parts: Unpack[_Parts],
) -> _Decorator:
    """Decorates the function that proves the statement, which is given whole or by its parts."""
    need(not (statement and parts), "give a statement or its parts, not both")
    return lambda argument: Theorem(name, statement or Statement(**parts), argument, example)


def routine(name: str, **parts: Unpack[_Parts]) -> _Decorator:
    return lambda argument: Theorem(name, Statement(**parts), argument, routine=True)


@dataclass(frozen=True, eq=False)
class Setting:
    """What several theorems share: hypotheses to choose from, notation, and an example."""

    hypotheses: Mapping[str, Term]
    notation: Sequence[Definition]
    example: Example = field(default_factory=lambda: Example({}))

    def having(self, *notation: Definition, example: Example | None = None) -> "Setting":
        return Setting(self.hypotheses, [*notation, *self.notation], example or self.example)

    def theorem(
        self,
        name: str,
        under: Sequence[str] | None = None,
        example: Example | ExampleValues | None = None,
        **parts: Unpack[_Parts],
    ) -> _Decorator:
        """`under` the hypotheses named, or all, and any `given`. Values extend the example."""
        shared = {key: self.hypotheses[key] for key in under or self.hypotheses}
        parts["given"] = {**shared, **parts.get("given", {})}
        parts["where"] = [*parts.get("where", ()), *self.notation]
        own = example if isinstance(example, Example) else self.example.having(example or {})
        return theorem(name, example=own, **parts)
