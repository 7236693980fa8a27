"""Laws of exp, log and real powers, and a step that takes logarithms of both sides."""

from contextlib import suppress

from proofs_check.logic import (
    Operand,
    Proof,
    Reason,
    Refused,
    Statement,
    Step,
    Term,
    Theorem,
    all_of,
    chain,
    exp,
    facts,
    for_all,
    log,
    theorem,
    variables,
)
from proofs_check.logic.tactics.deduction import Grounds, instance
from proofs_check.logic.trusted import kernel
from proofs_check.logic.trusted.facts import Fact
from proofs_check.logic.trusted.kernel import Sequent
from proofs_check.logic.trusted.terms import term

s, t, a, A, B = variables("s t a A B")


def applied(proof: Proof, source: Fact | Theorem, *shown: Sequent, **values: Operand) -> Sequent:
    """A fact or a lemma at these values, with no step written. `shown` are its hypotheses."""
    general = proof.grounds(source).premises[0]
    rule = instance(general, {name: term(value) for name, value in values.items()})
    return kernel.modus_ponens(rule, *shown) if shown else rule


def settled(goal: Term, grounds: Grounds) -> Sequent:
    """An equation is first tried as an identity of rational functions."""
    if goal.op == "=":
        with suppress(Refused):
            found = kernel.identity(*goal.args)
            if found.formula.op != "implies":
                return found
            divisors = grounds.deduce(all_of(*found.formula.args[:-1]))
            return kernel.solve(goal, found, divisors, algebraic=True)
    return grounds.deduce(goal)


def _has_log(x: Term, logarithm: Term) -> Term:
    return (x > 0) & (log(x) == logarithm)


def _law(name: str, x: Term, logarithm: Term, *factors: tuple[Term, Term]) -> Theorem:
    given = {f"log {u.symbol.name}": _has_log(u, value) for u, value in factors}

    def argument(proof: Proof) -> None:
        laws, inverse = proof.use(facts.EXPONENTIAL), proof.use(facts.LOGARITHM)
        reasons: list[Reason] = [*given, *(inverse[0](u) for u, _ in factors)]
        if x.op in ("*", "/"):
            reasons.append(laws[2](A if x.op == "*" else logarithm, B))
        if x.op == "power":
            reasons.append(proof.use(facts.POWER)(s, a))
        same = proof.have(x == exp(logarithm), *reasons, rounds=0)
        proof.have(proof.goal, same, laws[1](logarithm), inverse[1](logarithm), rounds=0)

    return Theorem(name, Statement(given=given, then=_has_log(x, logarithm)), argument)


_LAWS = {
    "*": _law("the logarithm of a product", s * t, A + B, (s, A), (t, B)),
    "/": _law("the logarithm of a quotient", s / t, A - B, (s, A), (t, B)),
    "power": _law("the logarithm of a power", s**a, a * A, (s, A)),
    "exp": _law("the logarithm of an exponential", exp(a), a),
}


@theorem(
    "the logarithm increases",
    Statement(then=(log(1) == 0) & for_all([s, t], chain(0, "<", s, "<", t), log(s) < log(t))),
)
def LOG_INCREASES(proof: Proof) -> None:
    laws, inverse = proof.use(facts.EXPONENTIAL), proof.use(facts.LOGARITHM)
    with proof.let(s, t, assuming=chain(0, "<", s, "<", t)) as increases:
        proof.have(log(s) < log(t), laws[3](log(t), log(s)), inverse[0](s), inverse[0](t))
    proof.have(proof.goal, increases, laws[0], inverse[1](0), rounds=0)


@theorem(
    "bounds on the logarithm",
    Statement(then=for_all(t, t > 0, chain(1 - 1 / t, "<=", log(t), "<=", t - 1))),
)
def LOG_BOUNDS(proof: Proof) -> None:
    laws, inverse = proof.use(facts.EXPONENTIAL), proof.use(facts.LOGARITHM)
    with proof.let(t, assuming=t > 0):
        reciprocal = by_logarithms(proof, exp(-log(t)) == 1 / t)
        bounds = chain(1 - 1 / t, "<=", log(t), "<=", t - 1)
        proof.have(bounds, laws[1](log(t)), laws[1](-log(t)), inverse[0](t), reciprocal)


@theorem("a power of 1", Statement(then=term(1) ** a == 1))
def POWER_OF_ONE(proof: Proof) -> None:
    by_logarithms(proof, proof.goal)


def _logarithm(proof: Proof, x: Term, grounds: Grounds) -> Sequent:
    """That x > 0, and log x as a sum. The grounds must make each factor of x positive."""
    if x.op not in _LAWS:
        if x.key == term(1).key:
            return kernel.solve(
                _has_log(x, term(0)), kernel.conjunct(applied(proof, LOG_INCREASES), 0)
            )
        return grounds.deduce(_has_log(x, log(x)))
    if x.op == "exp":
        return applied(proof, _LAWS["exp"], a=x.args[0])
    first = _logarithm(proof, x.args[0], grounds)
    values = {"s": x.args[0], "A": _value(first)}
    if x.op == "power":
        return applied(proof, _LAWS["power"], first, a=x.args[1], **values)
    second = _logarithm(proof, x.args[1], grounds)
    return applied(proof, _LAWS[x.op], first, second, t=x.args[1], B=_value(second), **values)


def _value(logarithm: Sequent) -> Term:
    return logarithm.formula.args[1].args[1]


def by_logarithms(proof: Proof, goal: Term, *reasons: Reason) -> Step:
    """Compare two products of powers by their logarithms. The reasons make the factors positive.

    The goal may also be `x > 0`, or have `log(x)` for its left side.
    """

    def derive() -> Sequent:
        grounds, (left, right) = proof.grounds(*reasons), goal.args
        if right.key == term(0).key and goal.op == ">" and left.op != "log":
            return kernel.conjunct(_logarithm(proof, left, grounds), 0)
        if left.op == "log":
            found = _logarithm(proof, left.args[0], grounds)
            compared = settled(goal.having(_value(found), right), grounds)
            return kernel.solve(goal, found, compared, algebraic=True)
        sides = [_logarithm(proof, side, grounds) for side in goal.args]
        compared = settled(goal.having(*map(_value, sides)), grounds)
        increases = kernel.conjunct(applied(proof, LOG_INCREASES), 1)
        orders = [Step("", increases)(*pair).sequent for pair in ((left, right), (right, left))]
        return kernel.solve(goal, *sides, compared, *orders)

    return proof.step(goal, derive, "the laws of logarithms", *reasons)
