"""Comparing sums, or integrals, term by term. Integrability is shown on the way."""

from dataclasses import dataclass, field, replace

from proofs_check.logic.tactics.deduction import Grounds, by_parts, instance
from proofs_check.logic.trusted import facts, kernel
from proofs_check.logic.trusted.facts import TextbookFact
from proofs_check.logic.trusted.kernel import Sequent
from proofs_check.logic.trusted.language import INDEX, POINT, when
from proofs_check.logic.trusted.terms import Refused, Sort, Term, fresh, function, need, term

_ORDERS = ("<", "<=", "=", ">=", ">")
_LINEAR = ("+", "-", "*")  # in the order of the facts' parts


def _fact(fact: TextbookFact, over: Sort, part: int | None = None, **values: Term) -> Sequent:
    whole, sorts = kernel.textbook(fact.name), {INDEX if over.kind == "finite" else POINT: over}
    return instance(whole if part is None else kernel.conjunct(whole, part), values, sorts)


def regular(goal: Term, grounds: Grounds) -> Sequent:
    """That a function is integrable, or a set measurable, from the way it is built."""
    if found := grounds.look_up(goal):
        return found
    (f,) = goal.args
    body = f(x := fresh(f.hint, f.domain))
    parts = [function(x, arg) for arg in body.args]
    fixed = [x.symbol not in arg.free for arg in body.args]

    def by(fact: TextbookFact, part: int | None = None, **values: Term) -> Sequent:
        rule = _fact(fact, f.domain, part, **values)
        return Grounds([_if_regular(rule, grounds)]).deduce(goal)

    def rewritten(same: Term) -> Sequent:
        other = function(x, same)
        equal = grounds.detach(kernel.extensionality(f, other))
        return kernel.solve(goal, equal, regular(goal.having(other), grounds))

    if body.op in ("sum", "forall") and x.symbol in body.free:
        k = fresh("k", body.args[0].domain)
        family = function(k, function(x, body.args[0](k)))
        if body.op == "sum":
            return by(facts.INTEGRAL_OF_SUM, h=family)
        if k.sort.kind == "finite":
            return by(facts.MEASURABLE_SETS, 4, C=family)
    if goal.op == "measurable":
        if x.symbol not in body.free:
            return by(facts.MEASURABLE_SETS, 0, P=body)
        if body.op == "not":
            return by(facts.MEASURABLE_SETS, 1, A=parts[0])
        if body.op in ("and", "or", "implies") and (len(parts) > 2 or body.op == "implies"):
            first, rest = body.args[0], body.args[1:]
            others = body.having(*rest) if len(rest) > 1 else rest[0]
            return rewritten(
                ~first | others if body.op == "implies" else body.having(first, others)
            )
        if body.op in ("and", "or"):
            return by(facts.MEASURABLE_SETS, 2 + (body.op == "or"), A=parts[0], B=parts[1])
        if body.op in _ORDERS and body.args[0].sort.kind in ("real", "integer"):
            return by(facts.MEASURABLE_COMPARISON, f=parts[0], g=parts[1])
    elif body.key == term(0).key:
        return by(facts.INTEGRAL_LINEAR, 3)
    elif body.op in ("+", "-"):
        return by(facts.INTEGRAL_LINEAR, _LINEAR.index(body.op), f=parts[0], g=parts[1])
    elif body.op == "*" and fixed[0]:
        return by(facts.INTEGRAL_LINEAR, 2, c=body.args[0], f=parts[1])
    elif body.op in ("*", "/") and fixed[1]:
        return rewritten((body.args[1] if body.op == "*" else 1 / body.args[1]) * body.args[0])
    elif body.op == "minus":
        return rewritten(-1 * body.args[0])
    elif body.op == "if":
        return by(facts.INTEGRABLE_PIECES, A=parts[0], f=parts[1], g=parts[2])
    try:
        return grounds.deduce(goal)
    except Refused:
        raise Unshown(goal) from None


class Unshown(Refused):
    """A side condition was not shown."""

    def __init__(self, condition: Term) -> None:
        super().__init__("a side condition was not shown")
        self.condition = condition


def _if_regular(rule: Sequent, grounds: Grounds) -> Sequent:
    """The conclusion of a rule whose conditions, if any, are of integrability or measurability."""
    conditions = rule.formula.args[:-1] if rule.formula.op == "implies" else ()
    shown = [by_parts(regular, condition, grounds) for condition in conditions]
    return kernel.modus_ponens(rule, *shown) if shown else rule


def termwise(
    goal: Term, grounds: Grounds, levels: int = 1, over: Term | None = None, at: Term | None = None
) -> Sequent:
    """Each side is a linear combination of sums, or of integrals. Compare what is summed.

    Where a sum of integrals is compared with an integral, the sum is taken inside. With more
    `levels`, what is summed is in turn compared term by term.
    """
    if not levels:
        return grounds.deduce(goal)
    need(goal.op in ("<=", "=", ">="), "term by term, one shows <=, = or >=")
    binders = (t for t in goal.subterms() if t.op in ("sum", "integral"))  # the outermost first
    gatherers = (
        _Gatherer(t.op, fresh(t.args[0].hint, t.args[0].domain), grounds, over is not None, at)
        for t in binders
        if over is None or t.args[0].hint == over.symbol.letter
    )
    if (gatherer := next((g for g in gatherers if all(map(g.can, goal.args))), None)) is None:
        raise Refused("each side must be 0 or a linear combination of sums, or of integrals")
    x, sides = gatherer.x, [gatherer.gather(side) for side in goal.args]
    each = kernel.generalise(termwise(goal.having(*sides), grounds, levels - 1), x)
    f, g = (function(x, side) for side in sides)
    if goal.op == "=":
        compared = Grounds([each]).detach(kernel.extensionality(f, g))
    else:
        low, high = (f, g) if goal.op == "<=" else (g, f)
        monotone = facts.SUM_MONOTONE if gatherer.op == "sum" else facts.INTEGRAL_MONOTONE
        rule = _fact(monotone, x.sort, f=low, g=high)
        *regularity, ordered = rule.formula.args[:-1]
        shown = [regular(condition, grounds) for condition in regularity]
        compared = kernel.modus_ponens(rule, *shown, Grounds([each], [], 1).deduce(ordered))
    return kernel.solve(goal, compared, *gatherer.equations)


@dataclass
class _Gatherer:
    """Writes a linear combination as one sum or integral over x, and keeps the reasons."""

    op: str
    x: Term
    grounds: Grounds
    by_name: bool  # whether a sum over another letter is passed through, as an integral passes any
    at: Term | None  # the index of a term that stands outside the sums
    equations: list[Sequent] = field(default_factory=list)

    def can(self, t: Term) -> bool:
        return self._is_linear(t) or (self.at is not None and self.at.sort == self.x.sort)

    def _is_own(self, t: Term) -> bool:
        own = t.op == self.op and t.args[0].domain == self.x.sort
        return own and (not self.by_name or t.args[0].hint == self.x.symbol.letter)

    def _is_linear(self, t: Term) -> bool:
        if self._is_own(t):
            return True
        if t.op in ("+", "-", "minus", "*"):
            some = t.op == "*" or self.at is not None
            return (any if some else all)(map(self._is_linear, t.args))
        if t.op == "/" or (t.op == "sum" and (self.op == "integral" or self.by_name)):
            return self._is_linear(t.args[0] if t.op == "/" else t.args[0].args[0])
        return t.key == term(0).key

    def gather(self, t: Term) -> Term:
        if self._is_own(t):
            return t.args[0](self.x)
        if self.at is not None and not self._is_linear(t):
            single = _fact(facts.SUM_SINGLE, self.x.sort, j=self.at, f=function(self.x, t))
            self.equations.append(single)
            return when(self.at == self.x, t)
        if t.op == "sum":
            return self._through_sum(t)
        if t.op == "number":
            self._linear(3)
            return t
        if t.op in ("+", "-"):
            first, second = map(self.gather, t.args)
            f, g = function(self.x, first), function(self.x, second)
            self._linear(_LINEAR.index(t.op), f=f, g=g)
            return t.having(first, second)
        if t.op == "*":
            factor, rest = t.args if self._is_linear(t.args[1]) else t.args[::-1]
        else:
            factor, rest = term(-1) if t.op == "minus" else 1 / t.args[1], t.args[0]
        if t.op == "/":
            self.equations.append(self.grounds.deduce(t == factor * rest))
        inner = self.gather(rest)
        self._linear(2, c=factor, f=function(self.x, inner))
        return factor * inner

    def _linear(self, part: int, **values: Term) -> None:
        fact = facts.SUM_LINEAR if self.op == "sum" else facts.INTEGRAL_LINEAR
        rule = _fact(fact, self.x.sort, part, **values)
        self.equations.append(_if_regular(rule, self.grounds))

    def _through_sum(self, t: Term) -> Term:
        (summand,) = t.args
        k, inner = fresh(summand.hint, summand.domain), replace(self, at=None, equations=[])
        inside = function(self.x, inner.gather(summand(k)))
        if inner.equations:
            gathered = Term(self.op, inside)
            each = kernel.generalise(kernel.solve(summand(k) == gathered, *inner.equations), k)
            same = kernel.extensionality(summand, function(k, gathered))
            self.equations.append(kernel.modus_ponens(same, each))
        order = facts.SUM_ORDER if self.op == "sum" else facts.INTEGRAL_OF_SUM
        exchanged = instance(kernel.textbook(order.name), {"h": function(k, inside)})
        self.equations.append(_if_regular(exchanged, self.grounds))
        return t.having(function(k, inside(self.x)))
