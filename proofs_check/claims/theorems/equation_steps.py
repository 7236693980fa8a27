"""Steps of algebra: identities once known equations are put in, derivatives and inequalities."""

from collections.abc import Sequence
from contextlib import suppress
from functools import partial

from proofs_check.logic import (
    REAL,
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
    function,
    has_slope,
    implies,
    variables,
)
from proofs_check.logic.tactics.deduction import Grounds, at_values, by_identity
from proofs_check.logic.tactics.termwise import termwise
from proofs_check.logic.trusted import kernel
from proofs_check.logic.trusted.facts import TextbookFact
from proofs_check.logic.trusted.kernel import Sequent
from proofs_check.logic.trusted.terms import fresh, term

_PLAIN = ("<", "<=", "=", ">=", ">", "if", "+", "-", "*", "/", "minus")


def applied(
    proof: Proof, source: TextbookFact | Theorem, *shown: Sequent, **values: Operand
) -> Sequent:
    """A fact or a lemma at these values, with no step written."""
    return at_values(proof.grounds(source).premises[0], *shown, **values)


def inequality(name: str, then: Term, *given: Term) -> Theorem:
    """An inequality of real algebra. On bare variables the solvers settle it at once."""
    statement = Statement(given={f"{i}": x for i, x in enumerate(given, 1)}, then=then)
    return Theorem(name, statement, lambda proof: proof.algebra(then, *statement.given))


_x, _y = variables("x y")
_P = Symbol("P", (REAL,), TRUTH)
_EQUALS = Theorem(
    "equals for equals", Statement(then=implies(_x == _y, _P(_y), _P(_x))), lambda _: None
)


def for_equal(predicate: Term, equation: Sequent, known: Sequent) -> Sequent:
    """From x = y and P(y), P(x). No solver sees P, so it may be as long as it likes."""

    return at_values(_EQUALS.sequent(), equation, known, P=predicate)


def settled(goal: Term, grounds: Grounds) -> Sequent:
    """An equation is first tried as an identity of rational functions."""
    if goal.op == "=":
        with suppress(Refused):
            return by_identity(goal, grounds)
    return grounds.deduce(goal)


def substituted(equations: Sequence[Term], goal: Term, grounds: Grounds) -> Sequent:
    """The goal, with each equation's right side put for its left. The grounds show them."""
    if not equations:
        return settled(goal, grounds)
    (equation, *rest), hole = equations, fresh("x", REAL)

    def opened(part: Term) -> Term:
        if part.key == equation.args[0].key:
            return hole
        return part.having(*map(opened, part.args)) if part.op in _PLAIN else part

    if hole.symbol not in (context := opened(goal)).free:
        return substituted(rest, goal, grounds)
    predicate = function(hole, context)
    found = substituted(rest, predicate(equation.args[1]), grounds)
    return for_equal(predicate, grounds.deduce(equation), found)


def substituting(proof: Proof, goal: Term, equations: Sequence[Step], *reasons: Reason) -> Step:
    """The goal, once the equations are put in, is an identity or follows from the reasons."""
    formulas = [step.formula for step in equations]
    return proof.by(partial(substituted, formulas), goal, "substitution", *equations, *reasons)


def differentiated(
    proof: Proof, x: Term, formula: Term, value: Term, *reasons: Reason, at: Operand | None = None
) -> Step:
    """That the formula has this derivative.

    The reasons meet the rules' conditions, and give by `has_slope` those of unknown functions.
    """

    def derive(goal: Term, grounds: Grounds) -> Sequent:
        rule = grounds.detach(
            kernel.derivative(function(x, formula), x if at is None else term(at))
        )
        same = rule.formula.args[1].args[1] == value
        if formula.op == "sum":  # whose derivative is given as a sum too
            return kernel.solve(goal, rule, termwise(same, grounds), algebraic=True)
        parts = (part for premise in grounds.premises for part in premise.formula.subterms())
        slopes = [part for part in parts if part.op == "=" and part.args[0].op == "slope"]
        return kernel.solve(goal, rule, substituted(slopes, same, grounds))

    goal = has_slope(x, formula, value, at)
    return proof.by(derive, goal, "the rules of differentiation", *reasons, whole=True)
