"""A statement on one numerical case. This can find it false, and can never prove it."""

import operator
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from fractions import Fraction
from functools import reduce
from typing import TypeAlias, TypeVar

from flint import arb, fmpq

from proofs_check.logic.tactics.instances import is_unknown_function
from proofs_check.logic.trusted.derivatives import differentiate
from proofs_check.logic.trusted.language import all_of
from proofs_check.logic.trusted.terms import REAL, Refused, Sort, Symbol, Term, fresh, function

Number: TypeAlias = int | Fraction | fmpq | arb
Denotation: TypeAlias = Number | Callable[..., Number | None] | Sequence["Denotation"]
_Known: TypeAlias = bool | int | fmpq | arb | None  # None where it cannot be told
_Bound: TypeAlias = tuple[_Known, ...]
_T = TypeVar("_T")
Meanings: TypeAlias = dict[Symbol | str, Denotation]


@dataclass(frozen=True)
class Reading:
    """What the symbols are in one case. `"F'"` names the derivative of F.

    A finite set or a sample space is 1, ..., its size. A formula about all integers or all reals is
    tried at those listed, and one about a space with no size at the reals. A function returns None,
    or raises a LookupError, where it is not known. It may be given as nested lists, from index 1.
    """

    meanings: Mapping[Symbol | str, Denotation]
    sizes: Mapping[Sort, int] = field(default_factory=dict)
    integers: Sequence[int] = ()
    reals: Sequence[Number] = ()

    def having(self, more: Meanings) -> "Reading":
        return replace(self, meanings={**self.meanings, **more})


_ARITHMETIC = {"+": operator.add, "-": operator.sub, "*": operator.mul, "minus": operator.neg}
_ORDERS = {  # each with its denial, as balls may satisfy neither
    "<": (operator.lt, operator.ge),
    "<=": (operator.le, operator.gt),
    "=": (operator.eq, operator.ne),
    ">=": (operator.ge, operator.lt),
    ">": (operator.gt, operator.le),
}


class Evaluator:
    """`comparisons` counts those that came out certainly true or false."""

    def __init__(self, reading: Reading) -> None:
        self.reading, self.comparisons = reading, 0
        self.meanings = {getattr(k, "name", k): v for k, v in reading.meanings.items()}
        self._known: dict[tuple[object, ...], _Known] = {}

    def value(self, t: Term, bound: _Bound = ()) -> _Known:
        """`bound` has the values of the bound variables, the innermost first."""
        if t.op == "bound":
            return bound[t.loose - 1]
        used = [bound[i] for i in _places(t)] if t.loose else ()
        if arb in map(type, used):  # which has no hash
            return self._compute(t, bound)
        if (key := (t.key, *used)) not in self._known:
            self._known[key] = self._compute(t, bound)
        return self._known[key]

    def _compute(self, t: Term, bound: _Bound) -> _Known:
        if isinstance(t.data, Fraction):
            return _number(t.data)
        values = (self.value(a, bound) for a in t.args)  # lazily, so that a guard protects
        match t.op:
            case "true":
                return True
            case "not":
                return _not(next(values))
            case "and":
                return _all(values)
            case "or":
                return _not(_all(map(_not, values)))
            case "implies":
                last = len(t.args) - 1
                return _not(_all(_not(v) if i == last else v for i, v in enumerate(values)))
            case "if":
                test = next(values)
                return None if test is None else self.value(t.args[1 if test else 2], bound)
            case "slope":
                return self._slope(t.args[0], self.value(t.args[1], bound), bound)
            case "recursion":
                return self._term_of(t, bound)
        if t.args and t.args[0].op == "lambda":
            return self._over_domain(t.op, t.args[0], bound)
        args = [value for value in values if value is not None]
        return self._applied(t, args) if len(args) == len(t.args) else None

    def _over_domain(self, op: str, f: Term, bound: _Bound) -> _Known:
        size = self.reading.sizes.get(f.domain, 0)
        if op in ("integrable", "measurable"):
            return True if size else None
        samples = {"integer": self.reading.integers, "finite": ()}.get(
            f.domain.kind, self.reading.reals
        )
        points = range(1, size + 1) if size else map(_number, samples)
        values = (self.value(f.args[0], (point, *bound)) for point in points)
        if op == "forall":
            holds = _all(values)
            return holds if size or holds is False else None
        if op in ("sum", "integral") and size:
            terms = [value for value in values if value is not None]
            return sum(terms) if len(terms) == size else None
        return None

    def _term_of(self, t: Term, bound: _Bound) -> _Known:
        first, step, at = t.args
        last, n = self.value(first, bound), self.value(at, bound)
        if not isinstance(n, int) or n < 1:
            return None
        for m in range(1, n):
            last = self.value(step.args[0].args[0], (last, m, *bound))
        return last

    def _slope(self, f: Term, at: _Known, bound: _Bound) -> _Known:
        if at is None:
            return None
        primes, inner = "'", f.args[0]
        while inner.op == "slope":
            primes, inner = primes + "'", inner.args[0].args[0]
        if isinstance(inner.data, Symbol) and is_unknown_function(f):
            args = [self.value(a, (at,) * len(primes) + bound) for a in inner.args]
            return self._meaning(inner.data.name + primes, args)
        try:
            exists, slope = _derivative(f)
        except Refused:
            return None
        bound = (at, *bound)
        return None if self.value(exists, bound) is False else self.value(slope, bound)

    def _meaning(self, name: str, args: Sequence[_Known]) -> _Known:
        try:
            found = _looked_up(self.meanings[name], args)
        except LookupError:
            return None
        return None if found is None else _number(found)

    def _applied(self, t: Term, args: list[int | fmpq | arb]) -> _Known:
        if isinstance(t.data, Symbol):
            return self._meaning(t.data.name, args)
        if t.op in _ORDERS:
            holds, fails = (bool(test(*args)) for test in _ORDERS[t.op])
            self.comparisons += holds or fails
            return holds if holds or fails else None
        if t.op in _ARITHMETIC:
            return _number(_ARITHMETIC[t.op](*args))  # type: ignore[operator]
        first, last = args[0], args[-1]
        match t.op:
            case "/" if last > 0 or last < 0:
                return first / (fmpq(last) if isinstance(last, int) else last)
            case "exp":
                return arb(first).exp()
            case "log" if first > 0:
                return arb(first).log()
            case "power" if first > 0 and isinstance(last, int):
                return (fmpq(first) if isinstance(first, int) else first) ** last
            case "power" if first > 0:
                return arb(first) ** arb(last)
        return None


def _per_term(compute: Callable[[Term], _T]) -> Callable[[Term], _T]:
    """A cache by `key`, as == on terms makes a formula."""
    known: dict[int, _T] = {}
    return lambda t: known[t.key] if t.key in known else known.setdefault(t.key, compute(t))


@_per_term
def _places(t: Term) -> dict[int, Sort]:
    """The sorts of the variables that are bound outside the term, by their positions."""
    if isinstance(t.data, tuple) and t.op == "bound":
        return {t.loose - 1: t.sort}
    own = t.op == "lambda"
    return {i - own: sort for a in t.args for i, sort in _places(a).items() if i >= own}


@_per_term
def _derivative(f: Term) -> tuple[Term, Term]:
    """Where f has a derivative, and what it is. Both have the bound variables of f's body."""
    sorts = [_places(f).get(i, REAL) for i in range(f.loose)]
    *outer, x = (fresh("x", sort) for sort in (*reversed(sorts), REAL))
    for sort in sorts:
        f = Term("lambda", f, data=sort)
    body, conditions = f(*outer, x), list[Term]()
    if body.op == "slope" and not is_unknown_function(inner := body.args[0]):
        r = fresh("r", REAL)
        body = function(r, differentiate(inner(r), r, []))(body.args[1])

    def bound(t: Term) -> Term:
        for variable in reversed([*outer, x]):
            t = function(variable, t)
        return reduce(lambda t, _: t.args[0], [*outer, x], t)

    slope = differentiate(body, x, conditions)
    return bound(all_of(*conditions)), bound(slope)


def _looked_up(meaning: Denotation, args: Sequence[object]) -> Number | None:
    if isinstance(meaning, Sequence):
        entries: dict[object, Denotation] = dict(enumerate(meaning, 1))
        return _looked_up(entries[args[0]], args[1:])
    return meaning(*args) if callable(meaning) else meaning


def _number(x: Number) -> int | fmpq | arb:
    if isinstance(x, Fraction):
        return x.numerator if x.denominator == 1 else fmpq(x.numerator, x.denominator)
    return x


def _not(value: _Known) -> bool | None:
    return None if value is None else not value


def _all(values: Iterable[_Known]) -> bool | None:
    holds: bool | None = True
    for value in values:
        if value is None:
            holds = None
        elif not value:
            return False
    return holds
