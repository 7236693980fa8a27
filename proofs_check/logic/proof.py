"""Writing a proof: numbered steps, each with its reasons, and each checked as it is made."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import partial
from typing import Protocol, TypeAlias, runtime_checkable

from proofs_check.document import Text
from proofs_check.document.cells import listed
from proofs_check.logic.printing import Printer
from proofs_check.logic.tactics.deduction import (
    Grounds,
    Tactic,
    by_algebra,
    by_identity,
    by_parts,
    instance,
    specialised,
)
from proofs_check.logic.tactics.matching import meanings_in
from proofs_check.logic.tactics.termwise import Unshown, regular, termwise
from proofs_check.logic.trusted import kernel
from proofs_check.logic.trusted.facts import TextbookFact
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

    def in_epsilon(self, epsilon: Operand) -> "Step":
        """What this limit says of one epsilon."""
        definition = kernel.limit_definition(self.formula)
        close = kernel.solve(definition.formula.args[1], definition, self.sequent)
        return Step(self.label, close)(epsilon)


# A string names a hypothesis. A term is a value at which to take a quantified formula.
Reason: TypeAlias = Step | str | TextbookFact | Lemma | Term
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
    A goal may start "for all n", with reasons that are taken at that n.
    """

    def __init__(self, statement: Statement) -> None:
        self.statement = statement
        self.lemmas: list[Lemma] = []
        self._steps: list[Step] = []  # of the innermost block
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
        if _is_regularity(goal):
            return self.by(regular, goal, "how it is built", *reasons)

        def deduce(goal: Term, grounds: Grounds) -> Sequent:
            return replace(grounds, rounds=rounds, algebraic=algebraic).deduce(goal)

        return self.by(deduce, goal, "", *reasons, whole=True)

    def algebra(self, goal: Term, *reasons: Reason, of: Sequence[Definition | Term] = ()) -> Step:
        """By real algebra on the reasons as they stand, whatever the quantities `of` are."""
        return self.by(partial(by_algebra, named=of), goal, "", *reasons, whole=True)

    def termwise(
        self,
        goal: Term,
        *reasons: Reason,
        levels: int = 1,
        rounds: int = 2,
        over: Term | None = None,
        at: Term | None = None,
    ) -> Step:
        """Compare linear combinations of sums, or of integrals, by what is summed.

        The sums `over` an index are first brought outside any others. A term that is in no sum
        counts as the one `at` an index.
        """

        def compare(goal: Term, grounds: Grounds) -> Sequent:
            return termwise(goal, replace(grounds, rounds=rounds), levels, over, at)

        first = "" if over is None else f", summing over {over.symbol.letter} last"
        return self.by(compare, goal, f"term by term{first}", *reasons)

    def same(self, goal: Term, known: Step, *reasons: Reason) -> Step:
        """What is known of a function holds of another, which the reasons show to be equal."""

        def derive(goal: Term, grounds: Grounds) -> Sequent:
            functions = [[a for a in t.args if a.op == "lambda"] for t in (known.formula, goal)]
            need(all(functions), "both must speak of a function, as a limit does")
            equal = grounds.detach(kernel.extensionality(functions[0][0], functions[1][0]))
            return grounds.plus(equal).deduce(goal)

        return self.by(derive, goal, "the same function", known, *reasons)

    def detach(self, rule: Step, *reasons: Reason) -> Step:
        """The conclusion of a step that has conditions, which the reasons meet."""
        goal, known = rule.formula.args[-1], rule.sequent
        return self.by(lambda _, met: met.detach(known), goal, "", rule, *reasons, whole=True)

    def identity(self, equation: Term, *reasons: Reason) -> Step:
        """An identity of rational functions, by SymPy. The reasons keep the divisors from 0."""
        return self.by(by_identity, equation, "an identity (SymPy)", *reasons)

    def use(self, source: TextbookFact | Lemma, /, *reasons: Reason, **meanings: Meaning) -> Step:
        """The conclusion of a fact or a theorem, with new meanings for the symbols named.

        Its hypotheses must follow from the reasons, or be among this proof's own. A step that has
        the shape of one shows the meanings of the symbols in it.
        """
        general = self._cited(source).sequent
        domains = {symbol.name: symbol.domain for symbol in general.formula.free}
        values = {k: as_term(v, domains.get(k, ())) for k, v in meanings.items()}
        unmet = sorted(source.statement.given.values(), key=lambda t: -len(list(t.subterms())))
        for step in (reason for reason in reasons if isinstance(reason, Step)):
            for place, hypothesis in enumerate(unmet):  # the most specific first
                if shown := meanings_in(hypothesis, step.formula):
                    values = shown | values
                    del unmet[place]
                    break
        rule, names = instance(general, values), list(source.statement.given)
        for definition in source.statement.where if not meanings else ():
            self._adopt(definition, rule.formula)
        if not names:
            return self._applied(rule, source.name, values)
        conditions = rule.formula.args[:-1]
        keys = {condition.key for condition in conditions}
        own = {s.formula.key: s for s in self._given.values() if s.formula.key in keys}
        grounds, met = self.grounds(*reasons), []
        for name, condition in zip(names, conditions, strict=True):
            with self._explaining(condition, f", which {source.name} needs as ({name})"):
                if condition.key in own:
                    met.append(own[condition.key].sequent)
                elif _is_regularity(condition):
                    met.append(by_parts(regular, condition, grounds))
                else:
                    met.append(grounds.deduce(condition))
        cited = (*own.values(), *reasons)
        return self._applied(kernel.modus_ponens(rule, *met), _by(source.name, cited), values)

    def _applied(self, known: Sequent, reason: str, values: Mapping[str, Term]) -> Step:
        put: list[str | Term] = []
        for name, value in values.items():
            if not _is_called(value, name):
                put += [", " if put else "; with ", f"{name} := ", value]
        return self._made(known, [known.formula], reason, *put)

    @contextmanager
    def let(self, *variables: Term, assuming: Term | Sequence[Term] = ()) -> Iterator[Step]:
        """A block about arbitrary values. Afterwards it says that its last step holds for all."""
        assumptions = [assuming] if isinstance(assuming, Term) else list(assuming)
        says: list[str | Term] = []
        if variables:
            says += ["Take any ", *_between(variables, ", "), " with " * bool(assumptions)]
        says += ["Suppose that " * (not variables), *_between(assumptions, " and ")]
        first, outside = self._write(says, ""), (self._depth, self._standing, self._steps)
        block = Step("", assumed=[Step(first, kernel.assume(a)) for a in assumptions])
        self._depth, self._standing = self._depth + 1, [*self._standing, *block.assumed]
        inside = self._steps = list[Step]()
        yield block
        self._depth, self._standing, self._steps = outside
        need(inside, "a block has no step")
        known = kernel.discharge(inside[-1].sequent, *assumptions)
        for variable in reversed(variables):
            known = kernel.generalise(known, variable)
        made = self._made(known, [known.formula], f"steps {first} to {len(self._lines)}")
        block.label, block.known = made.label, known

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
        known, says = kernel.solve(holds, choice, known), ("Choose ", witness, " with ", holds)
        return witness, self._made(known, says, _by("", [existence, *reasons]))

    def induction(self, goal: Term, *reasons: Reason) -> Step:
        """`for_all(n, n >= start, P)`, from reasons that give the first case and the step."""
        n = fresh("n", INTEGER)
        body = goal.args[0](n) if goal.op == "forall" else goal
        shaped = body.op == "implies" and len(body.args) == 2 and body.args[0].op == ">="
        need(shaped, "induction shows for_all(n, n >= start, ...)")
        rule = kernel.induction(function(n, body.args[1]), body.args[0].args[1])
        return self.by(lambda _, known: known.detach(rule), goal, "induction", *reasons, whole=True)

    def eventually(
        self, name: str, convergence: Step, epsilon: Operand, *reasons: Reason
    ) -> tuple[Term, Step]:
        """A point from which a convergent sequence is within epsilon of its limit."""
        return self.obtain(name, convergence.in_epsilon(epsilon), *reasons)

    def from_some_point(self, tail: Step) -> Step:
        """From `for_all(n, n >= start, P)`: for some N, P holds for all n >= N."""
        (f,) = tail.formula.args
        bound, holds = f(n := fresh(f.hint, INTEGER)).args
        return self.have(eventually(n, holds), tail, bound.args[1], rounds=1)

    def converges(self, goal: Term, *reasons: Reason) -> Step:
        """A limit, from reasons that give its definition with epsilon and N."""

        def derive(goal: Term, grounds: Grounds) -> Sequent:
            definition = kernel.limit_definition(goal)
            close = replace(grounds, rounds=3).deduce(definition.formula.args[1])
            return kernel.solve(goal, definition, close)

        return self.by(derive, goal, "the definition of a limit", *reasons)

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

    def by(
        self, tactic: Tactic, goal: Term, how: str, *reasons: Reason, whole: bool = False
    ) -> Step:
        """Record what a tactic derives. Unless `whole`, it is given each conjunct in turn."""
        with self._explaining(goal):
            known = by_parts(tactic, goal, self.grounds(*reasons), whole)
        return self._made(known, [known.formula], _by(how, reasons))

    def conclude(self) -> Sequent:
        """The statement, from the steps that show its parts, or else from the last step."""
        steps = self._steps
        if not steps or steps[-1].formula.key != self.goal.key:
            by_key, parts = {step.formula.key: step for step in steps}, [self.goal]
            for part in parts:  # which grows by the conjuncts of those not shown
                parts += part.args if part.op == "and" and part.key not in by_key else ()
            shown = [by_key[part.key] for part in parts if part.key in by_key]
            self.have(self.goal, *([*shown, steps[-1]] if steps else self._given))
        return kernel.discharge(steps[-1].sequent, *self.statement.given.values())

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

    def _made(self, known: Sequent, says: _Parts, reason: str, *more: str | Term) -> Step:
        self._steps.append(Step(self._write(says, reason, *more), known))
        return self._steps[-1]

    def _write(self, says: _Parts, reason: str, *more: str | Term) -> str:
        self._lines.append((self._depth, says, [reason, *more]))
        return str(len(self._lines))

    def _cited(self, reason: Step | str | TextbookFact | Lemma) -> Step:
        if isinstance(reason, Step | str):
            return self[reason] if isinstance(reason, str) else reason
        if isinstance(reason, TextbookFact):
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
    """A meaning for a symbol with this domain: a number is then a constant function.

    A Python function is called once, on variables.
    """
    if isinstance(meaning, Term) or (isinstance(meaning, int | Fraction) and not domain):
        return term(meaning)
    if isinstance(meaning, Symbol):
        domain = meaning.domain
    elif isinstance(meaning, Definition):
        domain = [parameter.sort for parameter in meaning.parameters]
    arguments = [fresh(_USUAL_NAMES[sort.kind], sort) for sort in domain]
    body = term(meaning(*arguments) if callable(meaning) else meaning)
    for argument in reversed(arguments):
        body = function(argument, body)
    return body


_USUAL_NAMES = {"integer": "n", "real": "t", "finite": "k", "space": "x", "truth": "P"}


def _is_regularity(goal: Term) -> bool:
    if goal.op in ("forall", "lambda", "and"):
        return all(map(_is_regularity, goal.args))
    return goal.op in ("integrable", "measurable")


def _is_called(value: Term, name: str) -> bool:
    """Whether it is just the symbol of that name, so that a reader need not be told."""
    while value.op == "lambda":
        value = value.args[0]
    plain = all(arg.op == "bound" for arg in value.args)
    return plain and isinstance(value.data, Symbol) and value.data.letter == name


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
