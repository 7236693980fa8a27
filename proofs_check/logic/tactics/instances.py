"""Choosing the instances of quantified formulas that a step needs, since solvers see none.

A formula "for all x" that is to be shown gets its would-be counterexample. One that is known is
taken at the values where a function or a sum in it matches one that the step already mentions.
"""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import islice, product

from proofs_check.logic.tactics.matching import match
from proofs_check.logic.trusted import kernel
from proofs_check.logic.trusted.kernel import Sequent
from proofs_check.logic.trusted.terms import Refused, Symbol, Term, fresh

_MOST = 100  # instances of one formula in one round
_CONNECTIVES = ("and", "or", "not", "implies")
_PLAIN = {*_CONNECTIVES, "+", "-", "*", "/", "minus", "<", "<=", "=", ">=", ">", "if", "lambda"}


class Instances:
    """`premises` grows, round by round, by what the goal and the premises so far call for."""

    def __init__(self, goal: Term, premises: Sequence[Sequent], hints: Sequence[Term]) -> None:
        self.premises: list[Sequent] = []
        self._hints = hints
        self._ground: dict[int, Term] = {}
        self._known: list[_Universal] = []
        self._seen: set[tuple[int, str]] = set()
        self._scan(goal, holds=False)
        for hint in hints:
            self._collect(hint)
        for premise in premises:
            self._add(premise)

    def deepen(self) -> bool:
        """One more round. False if it found nothing."""
        before, ground = len(self.premises) + len(self._known), list(self._ground.values())
        for universal in self._known:  # which grows as inner quantifiers come to light
            for values in islice(universal.values(ground, self._hints), _MOST):
                self._add(universal.at(values))
        return len(self.premises) + len(self._known) > before

    def _first(self, t: Term, role: str) -> bool:
        size = len(self._seen)
        self._seen.add((t.key, role))
        return len(self._seen) > size

    def _add(self, premise: Sequent) -> None:
        formula = premise.formula
        if not self._first(formula, "premise"):
            return
        if formula.op == "and":
            for place in range(len(formula.args)):
                self._add(kernel.conjunct(premise, place))
            return
        self.premises.append(premise)
        if formula.op == "forall" and self._first(formula, "known"):
            self._known.append(_Universal(formula, premise))
        self._scan(formula, holds=True)

    def _scan(self, formula: Term, holds: bool) -> None:
        if not self._first(formula, f"scanned as {holds}"):
            return
        if formula.op in _CONNECTIVES:
            for place, arg in enumerate(formula.args, 1):
                flips = formula.op == "not" or (
                    formula.op == "implies" and place < len(formula.args)
                )
                self._scan(arg, holds != flips)
        elif formula.op != "forall":
            self._collect(formula)
        elif holds:
            self._known += [_Universal(formula, None)] if self._first(formula, "known") else []
            self._collect_closed(formula.args[0])
        elif (formula.key, "premise") not in self._seen:
            self._add(kernel.choice(formula))

    def _collect_closed(self, t: Term) -> None:
        """The elements of sets, and the witnesses, that a quantified formula names."""
        for part in t.subterms():
            if (part.sort.is_abstract or part.op == "counterexample") and not part.loose:
                self._ground.setdefault(part.key, part)

    def _collect(self, t: Term) -> None:
        if not self._first(t, "collected"):
            return
        if t.op == "forall" and not t.loose:  # inside an equivalence or a condition
            self._scan(t, True)
            self._scan(t, False)
            return
        if not t.loose:
            self._ground[t.key] = t
            self._define(t)
        for arg in t.args if t.op != "counterexample" else ():
            self._collect(arg)

    def _define(self, t: Term) -> None:
        """Recursions and derivatives come with their rules."""
        if t.op == "recursion" and self._first(t.args[1], f"recursion from {t.args[0].key}"):
            self._add(kernel.recursive_definition(t))
        if t.op in ("slope", "differentiable") and not is_unknown_function(t.args[0]):
            with suppress(Refused):
                self._add(kernel.derivative(*t.args))


def is_unknown_function(f: Term) -> bool:
    """Whether the rules of differentiation can say nothing of it."""
    body = f.args[0]
    unknown = body.op in ("symbol", "slope") and bool(body.loose)
    return unknown and all(arg.op == "bound" or not arg.loose for arg in body.args)


class _Universal:
    """A formula "for all x, y, ...". Without a `proof`, its instances are implied by it."""

    def __init__(self, formula: Term, proof: Sequent | None) -> None:
        self.formula, self.proof = formula, proof
        self.variables: list[Symbol] = []
        self._taken: set[tuple[int, ...]] = set()
        while formula.op == "forall":
            variable = fresh("x", formula.args[0].domain)
            self.variables.append(variable.symbol)
            formula = formula.args[0](variable)
        self.unknowns = set(self.variables)
        patterns = list({t.key: t for t in self._patterns(formula)}.values())
        # y(n) is no pattern beside y(n + 1), or each instance would call for the next.
        self.patterns = [p for p in patterns if not any(self._feeds(p, q) for q in patterns)]

    def _patterns(self, t: Term) -> Iterator[Term]:
        if t.free.isdisjoint(self.variables) or not t.args or t.op == "counterexample":
            return
        if t.op == "forall" and not t.loose:
            inner = fresh("x", t.args[0].domain)
            self.unknowns.add(inner.symbol)
            yield from self._patterns(t.args[0](inner))
            return
        if t.op not in _PLAIN and not t.loose:
            yield t
        for arg in t.args:
            yield from self._patterns(arg)

    def _feeds(self, pattern: Term, other: Term) -> bool:
        found = match(pattern, other, self.unknowns) or {}
        return any(
            value.args and symbol in value.free and not value.sort.is_abstract
            for symbol, value in found.items()
        )

    def values(self, ground: Sequence[Term], hints: Sequence[Term]) -> Iterator[Sequence[Term]]:
        matches = [
            found
            for pattern in self.patterns
            for t in ground
            if t.op == pattern.op and (found := match(pattern, t, self.unknowns))
        ]
        rows: list[Sequence[Term]] = [
            [found[v] for v in self.variables]
            for found in matches
            if all(v in found for v in self.variables)
        ]
        whole = any(pattern.free.issuperset(self.variables) for pattern in self.patterns)
        columns = []
        for v in self.variables:
            column = [hint for hint in hints if v.sort.holds(hint.sort)]
            if not whole:
                column += [found[v] for found in matches if v in found]
            if not column and not rows and v.sort.is_abstract:
                column = [t for t in ground if t.sort == v.sort]
            elif not any(v in pattern.free for pattern in self.patterns):
                column += [t for t in ground if t.op == "counterexample" and t.sort == v.sort]
            columns.append({t.key: t for t in column}.values())
        for row in (*rows, *islice(product(*columns), 10 * _MOST)):
            if (keys := tuple(t.key for t in row)) not in self._taken:
                self._taken.add(keys)
                yield row

    def at(self, values: Sequence[Term]) -> Sequent:
        instance = self.proof or kernel.assume(self.formula)
        for value in values:
            instance = kernel.specialise(instance, value)
        return instance if self.proof else kernel.discharge(instance, self.formula)
