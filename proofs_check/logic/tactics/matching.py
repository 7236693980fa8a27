"""Finding the values at which one term is an instance of another."""

from collections.abc import Collection
from typing import TypeAlias

from proofs_check.logic.trusted.terms import Symbol, Term

Binding: TypeAlias = dict[Symbol, Term]


def match(pattern: Term, target: Term, unknowns: Collection[Symbol]) -> Binding | None:
    found: Binding = {}

    def fits(p: Term, t: Term) -> bool:
        if p.free.isdisjoint(unknowns):
            return p.key == t.key
        if not p.args:
            usable = not t.loose and p.sort.holds(t.sort)
            return usable and found.setdefault(p.symbol, t).key == t.key
        alike = p.op == t.op and p.data == t.data and len(p.args) == len(t.args)
        return alike and all(map(fits, p.args, t.args))

    return found if fits(pattern, target) else None
