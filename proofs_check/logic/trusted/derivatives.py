"""The rules of differentiation, with the conditions under which they hold."""

from proofs_check.logic.trusted.language import (
    all_of,
    differentiable,
    for_all,
    log,
    slope,
    sum_over,
    when,
)
from proofs_check.logic.trusted.terms import REAL, Term, fresh, need, term


def differentiate(t: Term, x: Term, conditions: list[Term]) -> Term:
    """dt/dx. What must hold at x for it to exist is added to `conditions`."""

    def varies(u: Term) -> bool:
        return x.symbol in u.free

    def d(u: Term) -> Term:
        return differentiate(u, x, conditions)

    if not varies(t):
        return term(0)
    if t.key == x.key:
        return term(1)
    match t.op, t.args:
        case "+" | "-" | "minus", _:
            return t.having(*map(d, t.args))
        case "*", (a, b):
            return d(a) * b + a * d(b)
        case "/", (a, b):
            conditions.append(b != 0)
            return (d(a) - t * d(b)) / b
        case "exp", (a,):
            return t * d(a)
        case "log", (a,):
            conditions.append(a > 0)
            return d(a) / a
        case "power", (a, b):
            conditions.append(a > 0)
            return t * (b * d(a) / a + d(b) * log(a))
        case "if", (test, a, b) if not varies(test):
            return when(test, d(a), d(b))
        case "sum", (summand,):
            k, each = fresh(summand.hint, summand.domain), list[Term]()
            result = sum_over(k, differentiate(summand(k), x, each))
            conditions.extend([for_all(k, all_of(*each))] if each else [])
            return result
    # The chain rule, for an unknown function of one real argument.
    inner, *others = filter(varies, t.args)
    need(not others and inner.sort == REAL, f"there is no rule to differentiate {t.op}")
    u = fresh("t", REAL)
    outer = t.having(*(u if a is inner else a for a in t.args))
    conditions.append(differentiable(u, outer, inner))
    return slope(u, outer, inner) * d(inner)
