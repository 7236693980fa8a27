"""The rules of inference. Nothing else makes a `Sequent`."""

from collections.abc import Iterator, Mapping
from dataclasses import InitVar, dataclass
from typing import NoReturn

from proofs_check.logic.trusted import solver
from proofs_check.logic.trusted.derivatives import differentiate
from proofs_check.logic.trusted.facts import FACTS
from proofs_check.logic.trusted.identities import divisors_of_identity
from proofs_check.logic.trusted.language import eventually, for_all, has_slope, implies
from proofs_check.logic.trusted.terms import (
    INTEGER,
    REAL,
    TRUTH,
    Operand,
    Refused,
    Sort,
    Symbol,
    Term,
    fresh,
    need,
    substitute,
    term,
)

SYMPY = "SymPy's test for identities of rational functions"
_SEAL = object()


class GaveUp(Refused):
    """The solver reached its limit, so the step may yet be true."""


@dataclass(frozen=True, eq=False, slots=True)
class Sequent:
    """`formula` is true wherever the `assumptions` are."""

    seal: InitVar[object]
    formula: Term
    assumptions: tuple[Term, ...]
    premises: tuple["Sequent", ...]
    fact: str  # that this step takes on trust
    script: str  # that the solver found unsatisfiable

    def __post_init__(self, seal: object) -> None:
        need(seal is _SEAL, "only the kernel's rules make a sequent")
        need(self.formula.sort == TRUTH and not self.formula.loose, "not a formula")

    def __init_subclass__(cls) -> NoReturn:
        raise Refused("only the kernel's rules make a sequent")

    def derivation(self) -> Iterator["Sequent"]:
        """Every step that this one rests on, each once and after its own premises."""
        seen, path = {self}, [(self, iter(self.premises))]
        while path:
            if (premise := next(path[-1][1], None)) is None:
                yield path.pop()[0]
            elif premise not in seen:
                seen.add(premise)
                path.append((premise, iter(premise.premises)))


def _infer(
    formula: Term,
    *premises: Sequent,
    without: tuple[Term, ...] = (),
    fact: str = "",
    script: str = "",
) -> Sequent:
    need(all(type(premise) is Sequent for premise in premises), "a premise was not derived")
    assumed = {a.key: a for premise in premises for a in premise.assumptions}
    for discharged in without:
        assumed.pop(discharged.key, None)
    return Sequent(_SEAL, term(formula), tuple(assumed.values()), premises, fact, script)


def assume(formula: Term) -> Sequent:
    return Sequent(_SEAL, term(formula), (formula,), (), "", "")


def discharge(sequent: Sequent, *assumptions: Term) -> Sequent:
    return _infer(implies(*assumptions, sequent.formula), sequent, without=assumptions)


def modus_ponens(implication: Sequent, *premises: Sequent) -> Sequent:
    need(implication.formula.op == "implies", "not an implication")
    *wanted, conclusion = implication.formula.args
    same = [a.key for a in wanted] == [premise.formula.key for premise in premises]
    need(same, "the premises are not those of the implication")
    return _infer(conclusion, implication, *premises)


def conjunct(sequent: Sequent, place: int) -> Sequent:
    need(sequent.formula.op == "and", "not a conjunction")
    return _infer(sequent.formula.args[place], sequent)


def generalise(sequent: Sequent, variable: Term) -> Sequent:
    arbitrary = all(variable.symbol not in a.free for a in sequent.assumptions)
    need(arbitrary, f"{variable.symbol.name} is not arbitrary: an assumption speaks of it")
    return _infer(for_all(variable, sequent.formula), sequent)


def specialise(sequent: Sequent, value: Operand) -> Sequent:
    need(sequent.formula.op == "forall", "not a statement about all values")
    return _infer(sequent.formula.args[0](value), sequent)


def instantiate(
    sequent: Sequent, values: Mapping[Symbol, Term], sorts: Mapping[Sort, Sort]
) -> Sequent:
    """What holds without assumptions holds of any functions, finite sets and measure spaces."""
    need(not sequent.assumptions, "only what rests on no assumption can be instantiated")
    for old, new in sorts.items():
        alike = new.kind == old.kind or (old.kind == "space" and new == REAL)
        need(old.is_abstract and alike, f"{new.name} cannot stand for {old.name}")
    return _infer(substitute(sequent.formula, values, sorts), sequent)


def choice(universal: Term) -> Sequent:
    """Hilbert's axiom: P holds for all x if it holds at the counterexample, should there be one."""
    need(universal.op == "forall", "not a statement about all values")
    (predicate,) = universal.args
    return _infer(implies(predicate(Term("counterexample", predicate)), universal))


def extensionality(f: Term, g: Term) -> Sequent:
    """Functions with the same values are the same, and so have the same sum or integral."""
    x = fresh(f.hint, f.domain)
    return _infer(implies(for_all(x, f(x) == g(x)), f == g))


def induction(predicate: Term, start: Term) -> Sequent:
    need(predicate.domain == INTEGER and start.sort == INTEGER, "induction is over the integers")
    n = fresh(predicate.hint, INTEGER)
    step = for_all(n, n >= start, predicate(n), predicate(n + 1))
    return _infer(implies(predicate(start), step, for_all(n, n >= start, predicate(n))))


def recursive_definition(value: Term) -> Sequent:
    """The two equations of the sequence of which `value` is a member."""
    need(value.op == "recursion", "not a recursion")
    (first, step, _), n = value.args, fresh("n", INTEGER)
    start, last, following = (value.having(first, step, at) for at in (term(1), n, n + 1))
    return _infer((start == first) & for_all(n, n >= 1, following == step(n, last)))


def limit_definition(convergence: Term) -> Sequent:
    need(convergence.op == "limit", "not a limit")
    sequence, limit = convergence.args
    epsilon, n = fresh("epsilon", REAL), fresh("n", INTEGER)
    near = eventually(n, abs(sequence(n) - limit) < epsilon)
    return _infer(convergence == for_all(epsilon, epsilon > 0, near))


def derivative(f: Term, at: Term) -> Sequent:
    x, conditions = fresh(f.hint, REAL), list[Term]()
    value = differentiate(f(x), x, conditions)
    return _infer(substitute(implies(*conditions, has_slope(x, f(x), value)), {x.symbol: at}))


def textbook(name: str) -> Sequent:
    need(name in FACTS, f"{name} is not among the textbook facts")
    return _infer(FACTS[name].statement.formula, fact=name)


def identity(left: Term, right: Term) -> Sequent:
    divisors = divisors_of_identity(left, right)
    return _infer(implies(*(divisor != 0 for divisor in divisors), left == right), fact=SYMPY)


def solve(goal: Term, *premises: Sequent, algebraic: bool = False) -> Sequent:
    """The goal follows from the premises by logic without quantifiers, and arithmetic."""
    script = solver.script(goal, [premise.formula for premise in premises], algebraic)
    if (found := solver.answer(script, algebraic)) != "unsat":
        raise Refused("it does not follow") if found == "sat" else GaveUp("the solver gave up")
    return _infer(goal, *premises, script=script)
