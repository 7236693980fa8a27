"""Comparing sums, or integrals, term by term. Integrability is shown on the way."""

from proofs_check.logic.tactics.deduction import Grounds, instance
from proofs_check.logic.trusted import facts, kernel
from proofs_check.logic.trusted.facts import Fact
from proofs_check.logic.trusted.kernel import Sequent
from proofs_check.logic.trusted.language import INDEX, POINT
from proofs_check.logic.trusted.terms import Refused, Sort, Term, fresh, function, need, term

_ORDERS = ("<", "<=", "=", ">=", ">")
_LINEAR = ("+", "-", "*")  # in the order of the facts' parts


def _fact(fact: Fact, over: Sort, **values: Term) -> Sequent:
    sorts = {INDEX if over.kind == "finite" else POINT: over}
    return instance(kernel.textbook(fact.name), values, sorts)


def regular(goal: Term, grounds: Grounds) -> Sequent:
    """That a function is integrable, or a set measurable, from the way it is built."""
    if found := grounds.look_up(goal):
        return found
    (f,) = goal.args
    body = f(x := fresh(f.hint, f.domain))
    parts = [function(x, arg) for arg in body.args]
    fixed = [x.symbol not in arg.free for arg in body.args]

    def by(fact: Fact, part: int | None = None, **values: Term) -> Sequent:
        rule = _fact(fact, f.domain, **values)
        rule = rule if part is None else kernel.conjunct(rule, part)
        if rule.formula.op == "implies":
            conditions = (_regular_for_all(c, grounds) for c in rule.formula.args[:-1])
            rule = kernel.modus_ponens(rule, *conditions)
        return Grounds([rule]).deduce(goal)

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
        return by(facts.INTEGRAL_LINEAR, 3, f=f)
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


def _regular_for_all(goal: Term, grounds: Grounds) -> Sequent:
    if goal.op != "forall":
        return regular(goal, grounds)
    k = fresh("k", goal.args[0].domain)
    return kernel.generalise(regular(goal.args[0](k), grounds), k)


def termwise(goal: Term, grounds: Grounds, levels: int = 1) -> Sequent:
    """Each side is a linear combination of sums, or of integrals. Compare what is summed.

    Where a sum of integrals is compared with an integral, the sum is taken inside. With more
    `levels`, what is summed is in turn compared term by term.
    """
    if not levels:
        return grounds.deduce(goal)
    need(goal.op in ("<=", "=", ">="), "term by term, one shows <=, = or >=")
    binders = [t for t in goal.subterms() if t.op in ("sum", "integral")]
    need(binders, "there is no sum or integral")
    gatherer = _Gatherer.able(goal, binders, grounds)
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


class _Gatherer:
    """Writes a linear combination as one sum or integral over x, and keeps the reasons."""

    def __init__(self, op: str, x: Term, grounds: Grounds) -> None:
        self.op, self.x, self.grounds = op, x, grounds
        self.equations: list[Sequent] = []

    @classmethod
    def able(cls, goal: Term, binders: list[Term], grounds: Grounds) -> "_Gatherer":
        for binder in binders:  # the outermost first
            f = binder.args[0]
            gatherer = cls(binder.op, fresh(f.hint, f.domain), grounds)
            if all(map(gatherer.can, goal.args)):
                return gatherer
        raise Refused("each side must be 0 or a linear combination of sums, or of integrals")

    def can(self, t: Term) -> bool:
        if t.op == self.op and t.args[0].domain == self.x.sort:
            return True
        if t.op in ("+", "-", "minus", "*"):
            return (any if t.op == "*" else all)(map(self.can, t.args))
        if t.op == "/" or (t.op == "sum" and self.op == "integral"):
            return self.can(t.args[0] if t.op == "/" else t.args[0].args[0])
        return t.key == term(0).key

    def gather(self, t: Term) -> Term:
        if t.op == self.op:
            return t.args[0](self.x)
        if t.op == "sum":
            return self._through_sum(t)
        if t.op == "number":
            self._linear(3, f=function(self.x, t))
            return t
        if t.op in ("+", "-"):
            first, second = map(self.gather, t.args)
            f, g = function(self.x, first), function(self.x, second)
            self._linear(_LINEAR.index(t.op), f=f, g=g)
            return t.having(first, second)
        if t.op == "*":
            factor, rest = t.args if self.can(t.args[1]) else t.args[::-1]
        else:
            factor, rest = term(-1) if t.op == "minus" else 1 / t.args[1], t.args[0]
        if t.op == "/":
            self.equations.append(self.grounds.deduce(t == factor * rest))
        inner = self.gather(rest)
        self._linear(2, c=factor, f=function(self.x, inner))
        return factor * inner

    def _linear(self, part: int, **values: Term) -> None:
        fact = facts.SUM_LINEAR if self.op == "sum" else facts.INTEGRAL_LINEAR
        self._keep(kernel.conjunct(_fact(fact, self.x.sort, **values), part))

    def _keep(self, rule: Sequent) -> None:
        if rule.formula.op == "implies":
            shown = (_regular_for_all(c, self.grounds) for c in rule.formula.args[:-1])
            rule = kernel.modus_ponens(rule, *shown)
        self.equations.append(rule)

    def _through_sum(self, t: Term) -> Term:
        (summand,) = t.args
        k, inner = fresh(summand.hint, summand.domain), _Gatherer(self.op, self.x, self.grounds)
        integrand = function(self.x, inner.gather(summand(k)))
        if inner.equations:
            gathered = Term("integral", integrand)
            each = kernel.generalise(kernel.solve(summand(k) == gathered, *inner.equations), k)
            same = kernel.extensionality(summand, function(k, gathered))
            self.equations.append(kernel.modus_ponens(same, each))
        self._keep(_fact(facts.INTEGRAL_OF_SUM, self.x.sort, h=function(k, integrand)))
        return t.having(function(k, integrand(self.x)))
