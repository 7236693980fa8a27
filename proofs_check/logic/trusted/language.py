"""The words in which statements are written."""

from collections.abc import Iterable, Sequence
from functools import reduce
from itertools import pairwise

from proofs_check.logic.trusted.terms import (
    INTEGER,
    REAL,
    Operand,
    Sort,
    Symbol,
    Term,
    fresh,
    function,
    term,
)

TRUE = Term("true")
FALSE = ~TRUE
INDEX = Sort("indices", "finite")
POINT = Sort("sample space", "space")


def variables(names: str, sort: Sort = REAL) -> list[Term]:
    return [Symbol(name, (), sort)() for name in names.split()]


def all_of(*formulas: Term) -> Term:
    return Term("and", *formulas) if len(formulas) > 1 else formulas[0] if formulas else TRUE


def any_of(*formulas: Term) -> Term:
    return Term("or", *formulas) if len(formulas) > 1 else formulas[0] if formulas else FALSE


def implies(*formulas: Term) -> Term:
    """All but the last, taken together, imply the last."""
    return Term("implies", *formulas) if len(formulas) > 1 else formulas[0]


def chain(first: Operand, *rest: Operand | str) -> Term:
    """`chain(0, "<", y, "<=", 1)` is 0 < y and y <= 1."""
    sides = [term(x) for x in (first, *rest[1::2]) if not isinstance(x, str)]
    links = zip(rest[::2], pairwise(sides), strict=True)
    return all_of(*(Term(str(relation), *pair) for relation, pair in links))


def for_all(bound: Term | Sequence[Term], *formulas: Term) -> Term:
    """`for_all([n, k], n >= 1, P)`: P holds for all n and k with n >= 1."""
    body = implies(*formulas)
    for variable in reversed([bound] if isinstance(bound, Term) else bound):
        body = Term("forall", function(variable, body))
    return body


def exists(bound: Term | Sequence[Term], *formulas: Term) -> Term:
    """Some values make all the formulas true."""
    body = all_of(*formulas)
    for variable in reversed([bound] if isinstance(bound, Term) else bound):
        body = ~for_all(variable, ~body)
    return body


def when(condition: Term, then: Operand, otherwise: Operand = 0) -> Term:
    return Term("if", condition, then, otherwise)


def maximum(a: Operand, b: Operand) -> Term:
    return when(term(a) >= b, a, b)


def minimum(a: Operand, b: Operand) -> Term:
    return when(term(a) <= b, a, b)


def total(terms: Iterable[Operand]) -> Term:
    """A sum that is written out."""
    return reduce(lambda a, b: a + b, [term(t) for t in terms] or [term(0)])


def sum_over(index: Term, summand: Operand) -> Term:
    return Term("sum", function(index, summand))


def integral(point: Term, integrand: Operand) -> Term:
    """Over the whole space, which has Lebesgue's measure if it is the real line.

    Nothing is known of the value unless the function is integrable.
    """
    return Term("integral", function(point, integrand))


def integrable(point: Term, integrand: Operand) -> Term:
    return Term("integrable", function(point, integrand))


def measurable(point: Term, condition: Term) -> Term:
    return Term("measurable", function(point, condition))


def tends_to(n: Term, sequence: Operand, limit: Operand) -> Term:
    """The sequence converges to the real number `limit` as the integer n grows."""
    return Term("limit", function(n, sequence), limit)


def eventually(n: Term, formula: Term) -> Term:
    """The formula holds for all large n."""
    start = fresh("N", INTEGER)
    return exists(start, for_all(n, n >= start, formula))


def diverges(n: Term, sequence: Operand) -> Term:
    """The sequence tends to infinity."""
    bound = fresh("b", REAL)
    return for_all(bound, eventually(n, term(sequence) > bound))


def tends_at_zero(variable: Term, formula: Term, limit: Operand) -> Term:
    """The formula tends to the limit as the variable falls to 0."""
    delta, epsilon = fresh("delta", REAL), fresh("epsilon", REAL)
    close = for_all(variable, chain(0, "<", variable, "<", delta), abs(formula - limit) < epsilon)
    return for_all(epsilon, epsilon > 0, exists(delta, delta > 0, close))


def differentiable(variable: Term, formula: Operand, at: Operand | None = None) -> Term:
    return Term("differentiable", function(variable, formula), variable if at is None else at)


def slope(variable: Term, formula: Operand, at: Operand | None = None) -> Term:
    """The derivative. Nothing is known of it where the function is not differentiable."""
    return Term("slope", function(variable, formula), variable if at is None else at)


def has_slope(variable: Term, formula: Operand, value: Operand, at: Operand | None = None) -> Term:
    return differentiable(variable, formula, at) & (slope(variable, formula, at) == value)


def exp(x: Operand) -> Term:
    return Term("exp", x)


def log(x: Operand) -> Term:
    """Nothing is known of it unless x > 0, just as of a division by 0."""
    return Term("log", x)


def recursion(first: Operand, n: Term, last: Term, following: Operand, at: Operand) -> Term:
    """s(at), where s(1) = first, and s(n + 1) = following if s(n) = last."""
    return Term("recursion", first, function(n, function(last, following)), at)
