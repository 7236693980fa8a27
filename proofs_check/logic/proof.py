"""Writing a proof: numbered steps, each with its reasons, and each checked as it is made."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Protocol, TypeAlias, runtime_checkable

from proofs_check.document import Text
from proofs_check.logic.printing import Printer, listed
from proofs_check.logic.tactics.deduction import Grounds, instance, specialised
from proofs_check.logic.tactics.termwise import Unshown, regular, termwise
from proofs_check.logic.trusted import kernel
from proofs_check.logic.trusted.facts import Fact
from proofs_check.logic.trusted.kernel import Sequent
from proofs_check.logic.trusted.language import eventually, implies
from proofs_check.logic.trusted.statement import Definition, Statement
from proofs_check.logic.trusted.terms import (
    INTEGER,
    Operand,
    Refused,
    Sort,
    Symbol,
    Term,
    fresh,
    function,
    need,
    term,
)


@runtime_checkable
class Lemma(Protocol):
    @property
    def name(self) -> str: ...
    @property
    def statement(self) -> Statement: ...
    def sequent(self) -> Sequent: ...


@dataclass(eq=False)
class Step:
    """Something known. `step(n, k)` takes it at these values, and `step[0]` its first conjunct."""

    label: str
    known: Sequent | None = None  # None until its block has ended
    assumed: Sequence["Step"] = ()  # by its block

    @property
    def sequent(self) -> Sequent:
        if self.known is None:
            raise Refused("a block cannot be cited from inside itself")
        return self.known

    @property
    def formula(self) -> Term:
        return self.sequent.formula

    def __call__(self, *values: Operand) -> "Step":
        return Step(self.label, specialised(self.sequent, values))

    def __getitem__(self, place: int) -> "Step":
        return Step(self.label, kernel.conjunct(self.sequent, place))


# A string names a hypothesis. A term is a value at which to take a quantified formula.
Reason: TypeAlias = Step | str | Fact | Lemma | Term
Meaning: TypeAlias = Operand | Callable[..., Operand]
_Parts: TypeAlias = Sequence[str | Term | Definition]


@dataclass(frozen=True)
class ProofLine:
    number: int
    depth: int
    says: Text
    reason: Text


class Proof:
    """Each method makes one step, and raises `Refused` if it does not follow from its reasons.

    A step may always use the assumptions of the blocks round it, and what is known `throughout`.
    Quantified reasons are taken at the values that the step mentions, for some `rounds`. A step of
    pure real algebra is quicker if called `algebraic`: then f(a) = f(b) does not follow from a = b.
    """

    def __init__(self, statement: Statement) -> None:
        self.statement = statement
        self.lemmas: list[Lemma] = []
        self.last: Step | None = None
        self._given = {k: Step(f"({k})", kernel.assume(t)) for k, t in statement.given.items()}
        self._standing: list[Step] = []
        self._names = list(statement.where)
        self._lines: list[tuple[int, _Parts, _Parts]] = []
        self._depth = 0
        self._named_at: dict[Definition, int] = {}  # the number of lines before it

    @property
    def goal(self) -> Term:
        return self.statement.then

    def goal_at(self, *values: Term) -> Term:
        """The goal for these values, without the quantifiers and conditions that lead to it."""
        goal = self.goal
        for value in values:
            goal = goal.args[0](value)
            goal = goal.args[-1] if goal.op == "implies" else goal
        return goal

    def __getitem__(self, hypothesis: str) -> Step:
        need(hypothesis in self._given, f"there is no hypothesis called {hypothesis}")
        return self._given[hypothesis]

    def have(self, goal: Term, *reasons: Reason, rounds: int = 2, algebraic: bool = False) -> Step:
        """By logic and arithmetic, with the rules of differentiation."""
        grounds = replace(self.grounds(*reasons), rounds=rounds, algebraic=algebraic)
        if goal.op in ("integrable", "measurable"):
            return self.step(goal, lambda: regular(goal, grounds), "how it is built", *reasons)
        return self.step(goal, lambda: grounds.deduce(goal), "", *reasons)

    def termwise(self, goal: Term, *reasons: Reason, levels: int = 1, rounds: int = 2) -> Step:
        """Compare linear combinations of sums, or of integrals, by what is summed."""
        grounds = replace(self.grounds(*reasons), rounds=rounds)
        return self.step(goal, lambda: termwise(goal, grounds, levels), "term by term", *reasons)

    def same(self, goal: Term, known: Step, *reasons: Reason) -> Step:
        """What is known of a function holds of another, which the reasons show to be equal."""

        def derive() -> Sequent:
            functions = [[a for a in t.args if a.op == "lambda"] for t in (known.formula, goal)]
            need(all(functions), "both must speak of a function, as a limit does")
            grounds = self.grounds(*reasons)
            equal = grounds.detach(kernel.extensionality(functions[0][0], functions[1][0]))
            return grounds.plus(equal, known.sequent).deduce(goal)

        return self.step(goal, derive, "the same function", known, *reasons)

    def identity(self, equation: Term, *reasons: Reason) -> Step:
        """An identity of rational functions, by SymPy. The reasons keep the divisors from 0."""

        def derive() -> Sequent:
            need(equation.op == "=", "not an equation")
            found = kernel.identity(*equation.args)
            return self.grounds(*reasons).detach(found) if found.formula.op == "implies" else found

        return self.step(equation, derive, "an identity (SymPy)", *reasons)

    def use(
        self,
        source: Fact | Lemma,
        /,
        *reasons: Reason,
        **meanings: Meaning,
    ) -> Step:
        """The conclusion of a fact or a theorem, with new meanings for the symbols named.

        Its hypotheses must follow from the reasons, or be among this proof's own.
        """
        general = self._cited(source).sequent
        domains = {symbol.name: symbol.domain for symbol in general.formula.free}
        values = {k: as_term(v, domains.get(k, ())) for k, v in meanings.items()}
        rule, names = instance(general, values), list(source.statement.given)
        for definition in source.statement.where if not meanings else ():
            self._adopt(definition, rule.formula)
        if not names:
            return self._applied(rule, source.name, values)
        conditions = rule.formula.args[:-1]
        keys = {condition.key for condition in conditions}
        own = {s.formula.key: s for s in self._given.values() if s.formula.key in keys}
        grounds, shown = self.grounds(*reasons), []
        for name, condition in zip(names, conditions, strict=True):
            with self._explaining(condition, f", which {source.name} needs as ({name})"):
                if condition.key in own:
                    shown.append(own[condition.key].sequent)
                elif condition.op in ("integrable", "measurable"):
                    shown.append(regular(condition, grounds))
                else:
                    shown.append(grounds.deduce(condition))
        cited = (*own.values(), *reasons)
        return self._applied(kernel.modus_ponens(rule, *shown), _by(source.name, cited), values)

    def _applied(self, known: Sequent, reason: str, values: Mapping[str, Term]) -> Step:
        put: list[str | Term] = []
        for name, value in values.items():
            if value.args or value.op != "symbol" or value.symbol.letter != name:
                put += [", " if put else "; with ", f"{name} := ", value]
        self.last = Step(self._write([known.formula], reason, *put), known)
        return self.last

    @contextmanager
    def let(self, *variables: Term, assuming: Term | Sequence[Term] = ()) -> Iterator[Step]:
        """A block about arbitrary values. Afterwards it says that its last step holds for all."""
        assumptions = [assuming] if isinstance(assuming, Term) else list(assuming)
        says: list[str | Term] = []
        if variables:
            says += ["Take any ", *_between(variables, ", "), " with " * bool(assumptions)]
        says += ["Suppose that " * (not variables), *_between(assumptions, " and ")]
        first, standing = self._write(says, ""), list(self._standing)
        block = Step("", assumed=[Step(first, kernel.assume(a)) for a in assumptions])
        self._standing += block.assumed
        self._depth, self.last = self._depth + 1, None
        yield block
        self._depth, self._standing = self._depth - 1, standing
        if self.last is None:
            raise Refused("a block has no step")
        known = kernel.discharge(self.last.sequent, *assumptions)
        for variable in reversed(variables):
            known = kernel.generalise(known, variable)
        label = self._write([known.formula], f"steps {first} to {len(self._lines)}")
        block.label, block.known, self.last = label, known, block

    def obtain(self, name: str, existence: Step, *reasons: Reason) -> tuple[Term, Step]:
        """Name what is known to exist. The reasons meet any conditions on its existence."""
        known = existence.sequent
        while known.formula.op == "implies":
            with self._explaining(implies(*known.formula.args)):
                known = self.grounds(*reasons).detach(known)
        found = known.formula
        need(found.op == "not" and found.args[0].op == "forall", "nothing is said to exist")
        choice = kernel.choice(found.args[0])
        witness = Term("counterexample", *found.args[0].args)
        denied = choice.formula.args[0]
        holds = denied.args[0] if denied.op == "not" else ~denied
        self._names.insert(0, Definition(name, (), witness))
        self._named_at[self._names[0]] = len(self._lines)
        known = kernel.solve(holds, choice, known)
        label = self._write(["Choose ", witness, " with ", holds], _by("", [existence, *reasons]))
        self.last = Step(label, known)
        return witness, self.last

    def induction(self, goal: Term, *reasons: Reason) -> Step:
        """`for_all(n, n >= start, P)`, from reasons that give the first case and the step."""
        n = fresh("n", INTEGER)
        body = goal.args[0](n) if goal.op == "forall" else goal
        shaped = body.op == "implies" and len(body.args) == 2 and body.args[0].op == ">="
        need(shaped, "induction shows for_all(n, n >= start, ...)")
        rule = kernel.induction(function(n, body.args[1]), body.args[0].args[1])
        return self.step(goal, lambda: self.grounds(*reasons).detach(rule), "induction", *reasons)

    def eventually(
        self, name: str, convergence: Step, epsilon: Operand, *reasons: Reason
    ) -> tuple[Term, Step]:
        """A point from which a convergent sequence is within epsilon of its limit."""
        definition = kernel.limit_definition(convergence.formula)
        close = kernel.solve(definition.formula.args[1], definition, convergence.sequent)
        return self.obtain(name, Step(convergence.label, close)(epsilon), *reasons)

    def from_some_point(self, tail: Step) -> Step:
        """From `for_all(n, n >= start, P)`: for some N, P holds for all n >= N."""
        (f,) = tail.formula.args
        bound, holds = f(n := fresh(f.hint, INTEGER)).args
        return self.have(eventually(n, holds), tail, bound.args[1], rounds=1)

    def converges(self, goal: Term, *reasons: Reason) -> Step:
        """A limit, from reasons that give its definition with epsilon and N."""
        definition = kernel.limit_definition(goal)

        def derive() -> Sequent:
            close = replace(self.grounds(*reasons), rounds=3).deduce(definition.formula.args[1])
            return kernel.solve(goal, definition, close)

        return self.step(goal, derive, "the definition of a limit", *reasons)

    def call(self, name: str, body: Operand, *parameters: Term) -> Definition:
        """An abbreviation, to keep the printed steps short."""
        self._names.append(definition := Definition(name, parameters, body))
        self._named_at[definition] = len(self._lines)
        self._write(["Write ", definition], "")
        return definition

    def throughout(self, *reasons: Reason) -> None:
        """Let every later step of this block use these without citing them."""
        steps = [self._cited(reason) for reason in reasons if not isinstance(reason, Term)]
        self._standing += steps
        self._write([f"From here on, {_by('', steps)} may be used without mention"], "")

    def step(self, goal: Term, derive: Callable[[], Sequent], how: str, *reasons: Reason) -> Step:
        """Record what a tactic derives."""
        with self._explaining(goal):
            known = derive()
        self.last = Step(self._write([known.formula], _by(how, reasons)), known)
        return self.last

    def conclude(self) -> Sequent:
        """The statement, from the last step."""
        if self.last is None or self.last.formula.key != self.goal.key:
            self.have(self.goal, *([self.last] if self.last else self._given))
        assert self.last is not None
        return kernel.discharge(self.last.sequent, *self.statement.given.values())

    def lines(self) -> list[ProofLine]:
        """A name is used only from the line that gives it."""
        found = []
        for before, (depth, says, reason) in enumerate(self._lines):
            printer = Printer(d for d in self._names if self._named_at.get(d, 0) <= before)
            found.append(
                ProofLine(before + 1, depth, *(_shown(x, printer) for x in (says, reason)))
            )
        return found

    def _adopt(self, definition: Definition, formula: Term) -> None:
        """Take over a lemma's abbreviation, if it shows in the formula and its name is free."""
        taken = [x.name for x in self._names] + [x.name for x in self.statement.formula.free]
        if definition.name not in taken:
            (printer := Printer([definition])).math(formula)
            if printer.used:
                self.call(definition.name, definition.body, *definition.parameters)

    def _write(self, says: _Parts, reason: str, *more: str | Term) -> str:
        self._lines.append((self._depth, says, [reason, *more]))
        return str(len(self._lines))

    def _cited(self, reason: Step | str | Fact | Lemma) -> Step:
        if isinstance(reason, Step | str):
            return self[reason] if isinstance(reason, str) else reason
        if isinstance(reason, Fact):
            return Step(reason.name, kernel.textbook(reason.name))
        need(isinstance(reason, Lemma), f"a {type(reason).__name__} is no reason")
        self.lemmas += [reason] * (reason not in self.lemmas)
        return Step(reason.name, reason.sequent())

    def grounds(self, *reasons: Reason) -> Grounds:
        steps = [self._cited(reason) for reason in reasons if not isinstance(reason, Term)]
        hints = [reason for reason in reasons if isinstance(reason, Term)]
        return Grounds([step.sequent for step in (*steps, *self._standing)], hints)

    @contextmanager
    def _explaining(self, goal: Term, role: str = "") -> Iterator[None]:
        try:
            yield
        except Refused as refusal:
            printer, number = Printer(self._names), len(self._lines) + 1
            why = str(refusal)
            if isinstance(refusal, Unshown):
                why = f"it is not shown that {printer.math(refusal.condition)}"
            raise Refused(f"step {number}, {printer.math(goal)}{role}: {why}") from None


def as_term(meaning: Meaning, domain: Sequence[Sort]) -> Term:
    """A meaning for a symbol with this domain. A Python function is called once, on variables."""
    if isinstance(meaning, Term | int | Fraction):
        return term(meaning)
    if isinstance(meaning, Symbol):
        domain = meaning.domain
    elif isinstance(meaning, Definition):
        domain = [parameter.sort for parameter in meaning.parameters]
    arguments = [fresh(_USUAL_NAMES[sort.kind], sort) for sort in domain]
    body = term(meaning(*arguments))
    for argument in reversed(arguments):
        body = function(argument, body)
    return body


_USUAL_NAMES = {"integer": "n", "real": "t", "finite": "k", "space": "x", "truth": "P"}


def _shown(parts: _Parts, printer: Printer) -> Text:
    def shown(part: str | Term | Definition) -> Text:
        if isinstance(part, Definition):
            return printer.definition(part)
        return part if isinstance(part, str) else printer.math(part)

    return listed([shown(part) for part in parts], "")


def _between(terms: Sequence[Term], separator: str) -> list[str | Term]:
    return [part for t in terms for part in (separator, t)][1:]


def _by(how: str, reasons: Sequence[Reason]) -> str:
    labels = [
        r.label if isinstance(r, Step) else f"({r})" if isinstance(r, str) else r.name
        for r in reasons
        if not isinstance(r, Term)
    ]
    cited = ", ".join(dict.fromkeys(labels))
    return f"{how}: {cited}" if how and cited else how or cited or "direct calculation"
