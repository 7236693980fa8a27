"""A statement on one numerical case. This can find it false, and can never prove it."""

import operator
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from typing import TypeAlias

from flint import arb, fmpq

from proofs_check.logic.tactics.instances import is_unknown_function
from proofs_check.logic.trusted.derivatives import differentiate
from proofs_check.logic.trusted.terms import INTEGER, REAL, Refused, Sort, Symbol, Term, fresh

Number: TypeAlias = int | Fraction | fmpq | arb
Meaning: TypeAlias = Number | Callable[..., Number | None]
_Known: TypeAlias = bool | int | fmpq | arb | None  # None where it cannot be told


@dataclass(frozen=True)
class Reading:
    """What the symbols are in one case. `"F'"` names the derivative of F.

    A finite set or a sample space is 1, ..., its size. A formula about all integers or all reals is
    tried at those listed. A function returns None, or raises a LookupError, where it is not known.
    """

    meanings: Mapping[Symbol | str, Meaning]
    sizes: Mapping[Sort, int] = field(default_factory=dict)
    integers: Sequence[int] = ()
    reals: Sequence[Number] = ()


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
        self._closed: dict[int, _Known] = {}

    def value(self, t: Term, bound: tuple[_Known, ...] = ()) -> _Known:
        if t.loose:
            return self.compute(t, bound)
        if t.key not in self._closed:
            self._closed[t.key] = self.compute(t, ())
        return self._closed[t.key]

    def compute(self, t: Term, bound: tuple[_Known, ...]) -> _Known:
        if isinstance(t.data, Fraction):
            return _number(t.data)
        if t.op == "bound":
            return bound[t.loose - 1]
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
        if t.args and t.args[0].op == "lambda":
            return self.on_function(t, bound)
        args = [value for value in values if value is not None]
        return self._applied(t, args) if len(args) == len(t.args) else None

    def on_function(self, t: Term, bound: tuple[_Known, ...]) -> _Known:
        f = t.args[0]
        size = self.reading.sizes.get(f.domain, 0)
        if t.op == "slope":
            return self._slope(f, self.value(t.args[1], bound), bound)
        if t.op in ("integrable", "measurable"):
            return True if size else None
        samples = {INTEGER: self.reading.integers, REAL: self.reading.reals}.get(f.domain, ())
        points = range(1, size + 1) if size else map(_number, samples)
        values = (self.value(f.args[0], (point, *bound)) for point in points)
        if t.op == "forall":
            holds = _all(values)
            return holds if size or holds is False else None
        if t.op in ("sum", "integral") and size:
            terms = [value for value in values if value is not None]
            return sum(terms) if len(terms) == size else None
        return None

    def _slope(self, f: Term, at: _Known, bound: tuple[_Known, ...]) -> _Known:
        if at is None:
            return None
        primes, inner = "'", f.args[0]
        if is_unknown_function(f):
            while inner.op == "slope":
                primes, inner = primes + "'", inner.args[0].args[0]
            if not isinstance(inner.data, Symbol):
                return None
            args = [self.value(a, (at,) * len(primes) + bound) for a in inner.args]
            return self._meaning(inner.data.name + primes, args)
        if f.loose:
            return None
        x, conditions = fresh("x", REAL), list[Term]()
        try:
            slope = differentiate(f(x), x, conditions)
        except Refused:
            return None
        self.meanings[x.symbol.name] = at
        return None if _all(map(self.value, conditions)) is False else self.value(slope)

    def _meaning(self, name: str, args: Sequence[_Known]) -> _Known:
        meaning = self.meanings.get(name)
        try:
            found = meaning(*args) if callable(meaning) else meaning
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
