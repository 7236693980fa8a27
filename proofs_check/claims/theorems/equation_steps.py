"""Steps of algebra: identities once known equations are put in, derivatives and inequalities."""

from collections.abc import Sequence
from contextlib import suppress

from proofs_check.logic import (
    REAL,
    TRUE,
    TRUTH,
    Operand,
    Proof,
    Reason,
    Refused,
    Statement,
    Step,
    Symbol,
    Term,
    Theorem,
    all_of,
    function,
    has_slope,
    implies,
    variables,
)
from proofs_check.logic.tactics.deduction import Grounds, instance
from proofs_check.logic.trusted import kernel
from proofs_check.logic.trusted.facts import Fact
from proofs_check.logic.trusted.kernel import Sequent
from proofs_check.logic.trusted.terms import fresh, term

_PLAIN = ("<", "<=", "=", ">=", ">", "if", "+", "-", "*", "/", "minus")


def at_values(general: Sequent, *shown: Sequent, **values: Operand) -> Sequent:
    """A general truth at these values. `shown` are its hypotheses, in their order."""
    rule = instance(general, {name: term(value) for name, value in values.items()})
    return kernel.modus_ponens(rule, *shown) if shown else rule


def applied(proof: Proof, source: Fact | Theorem, *shown: Sequent, **values: Operand) -> Sequent:
    """A fact or a lemma at these values, with no step written."""
    return at_values(proof.grounds(source).premises[0], *shown, **values)


def inequality(name: str, then: Term, *given: Term) -> Theorem:
    """An inequality of real algebra. On bare variables the solvers settle it at once."""
    statement = Statement(given={f"{i}": x for i, x in enumerate(given, 1)}, then=then)
    return Theorem(
        name, statement, lambda proof: proof.have(then, *statement.given, algebraic=True)
    )


_x, _y = variables("x y")
_P = Symbol("P", (REAL,), TRUTH)
_EQUALS = Theorem(
    "equals for equals", Statement(then=implies(_x == _y, _P(_y), _P(_x))), lambda _: None
)


def for_equal(predicate: Term, equation: Sequent, known: Sequent) -> Sequent:
    """From x = y and P(y), P(x). No solver sees P, so it may be as long as it likes."""
    left, right = equation.formula.args
    return at_values(_EQUALS.sequent(), equation, known, P=predicate, x=left, y=right)


def settled(goal: Term, grounds: Grounds) -> Sequent:
    """An equation is first tried as an identity of rational functions."""
    if goal.op == "=":
        with suppress(Refused):
            found = kernel.identity(*goal.args)
            if found.formula.op != "implies":
                return found
            conditions = found.formula.args[:-1]
            divisors = grounds.deduce(all_of(TRUE, *conditions))
            shown = (kernel.conjunct(divisors, i + 1) for i in range(len(conditions)))
            return kernel.modus_ponens(found, *shown)
    return grounds.deduce(goal)


def substituted(goal: Term, equations: Sequence[Term], grounds: Grounds) -> Sequent:
    """The goal, with each equation's right side put for its left. The grounds show them."""
    if not equations:
        return settled(goal, grounds)
    (equation, *rest), hole = equations, fresh("x", REAL)

    def opened(part: Term) -> Term:
        if part.key == equation.args[0].key:
            return hole
        return part.having(*map(opened, part.args)) if part.op in _PLAIN else part

    if hole.symbol not in (context := opened(goal)).free:
        return substituted(goal, rest, grounds)
    predicate = function(hole, context)
    found = substituted(predicate(equation.args[1]), rest, grounds)
    return for_equal(predicate, grounds.deduce(equation), found)


def substituting(proof: Proof, goal: Term, equations: Sequence[Step], *reasons: Reason) -> Step:
    """The goal, once the equations are put in, is an identity or follows from the reasons."""

    def derive() -> Sequent:
        grounds = proof.grounds(*equations, *reasons)
        return substituted(goal, [step.formula for step in equations], grounds)

    return proof.step(goal, derive, "substitution", *equations, *reasons)


def differentiated(
    proof: Proof, x: Term, formula: Term, value: Term, *reasons: Reason, at: Term | None = None
) -> Step:
    """That the formula has this derivative.

    The reasons meet the rules' conditions, and give by `has_slope` those of unknown functions.
    """
    goal = has_slope(x, formula, value, at)

    def derive() -> Sequent:
        grounds = proof.grounds(*reasons)
        rule = kernel.derivative(function(x, formula), x if at is None else at)
        rule = grounds.detach(rule) if rule.formula.op == "implies" else rule
        parts = (part for premise in grounds.premises for part in premise.formula.subterms())
        slopes = [part for part in parts if part.op == "=" and part.args[0].op == "slope"]
        same = substituted(rule.formula.args[1].args[1] == value, slopes, grounds)
        return kernel.solve(goal, rule, same)

    return proof.step(goal, derive, "the rules of differentiation", *reasons)
