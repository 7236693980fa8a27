"""What a check yields: outcomes that know how sure they are, each with a line for the reader."""

import operator
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from fractions import Fraction
from typing import Literal, TypeAlias

from flint import arb, fmpq, fmpz

from numeric.core.arithmetic import Number, to_fmpq, working_precision
from numeric.core.value import DEFAULT_DIGITS, Accuracy, Value
from proofs_check.document.table import Cell, Math, Prose, prose

Line: TypeAlias = str | Math | Prose
Relation: TypeAlias = Literal["<", "<=", "==", "!=", ">=", ">"]
Quantity: TypeAlias = Value | Fraction | int | fmpq | arb | float

# The signs of left - right that each relation allows.
_SIGNS = {"<": {-1}, "<=": {-1, 0}, "==": {0}, "!=": {-1, 1}, ">=": {0, 1}, ">": {1}}
_SYMBOLS = {-1: Math(" < ", "{}<{}"), 0: Math(" = ", "{}={}"), 1: Math(" > ", "{}>{}")}
_CERTAINLY = {
    "<": operator.lt,
    "<=": operator.le,
    "==": operator.eq,
    ">=": operator.ge,
    ">": operator.gt,
}
_AGREEMENT_BITS = 40  # overlapping enclosures this narrow count as equal
_READABLE_BITS = 50  # a longer fraction is shown as a decimal
_MOST_DIGITS = 120


class Unmet(Exception):
    """The instance does not meet the claim's hypotheses. The message says which fails."""


def require(condition: object, otherwise: str) -> None:
    """State a hypothesis: `require(model.size == 2, "it has more than two hypotheses")`."""
    if not condition:
        raise Unmet(otherwise)


@dataclass(frozen=True)
class Outcome:
    """`holds` is None if it could not be settled. An estimated failure refutes nothing."""

    holds: bool | None
    line: Line
    accuracy: Accuracy = Accuracy.EXACT


Lines: TypeAlias = Iterator[Outcome | Line]


def check(holds: bool | None, *line: Cell, accuracy: Accuracy = Accuracy.EXACT) -> Outcome:
    """An outcome decided by the caller, such as a step of a proof. The line says what was found.

    Pass `Accuracy.ESTIMATED` for a simulation or a trend, and `CERTIFIED` for enclosures.
    """
    return Outcome(None if holds is None else bool(holds), prose(*line), accuracy)


def relate(
    left_name: Line, left: Quantity, relation: Relation, right_name: Line, right: Quantity
) -> Outcome:
    """Whether `left relation right`, with a line that states what is in fact so.

    Enclosures that overlap are never a failure. If they agree to 12 digits they pass for equal;
    otherwise, or if the relation is strict, nothing is settled. A name may be empty. A bare Arb
    ball is taken as certified, and a float as estimated.

    >>> outcome = relate("y_3", Fraction(39, 256), ">=", "v_3 - u_3", Fraction(61, 400))
    >>> outcome.holds, plain(outcome.line)
    (False, 'y_3 = 39/256 < v_3 - u_3 = 61/400')
    """
    first, second, allowed = as_value(left), as_value(right), _SIGNS[relation]
    sign, digits = _order(first, second)
    if sign is None:
        holds = True if 0 in allowed and _agree(first, second) else None
        symbol: Cell = " agrees with " if holds else " cannot be told from "
    else:
        holds, symbol = sign in allowed, _SYMBOLS[sign]
    rest: tuple[Cell, ...] = (symbol, *_named(right_name, second, digits))
    if sign == 0:  # one number is enough
        rest = (symbol, right_name) if right_name else ()
    line = prose(*_named(left_name, first, digits), *rest)
    return Outcome(holds, line, Accuracy.weakest(first.accuracy, second.accuracy))


def every(relation: Relation, rows: Iterable[tuple[Line, Number, Line, Number]]) -> Lines:
    """Compare many pairs. Of those that plainly hold, only the last is shown."""
    last = None
    for left_name, left, right_name, right in rows:
        if _CERTAINLY[relation](left, right):
            last = left_name, left, relation, right_name, right
        else:
            yield relate(left_name, left, relation, right_name, right)
    if last:
        yield relate(*last)


def as_value(x: Quantity) -> Value:
    if isinstance(x, Value):
        return x
    if isinstance(x, arb | float):
        return Value(arb(x), Accuracy.CERTIFIED if isinstance(x, arb) else Accuracy.ESTIMATED)
    if isinstance(x, fmpq | fmpz):
        return Value.exact(fmpq(x))
    if hasattr(x, "denominator"):  # SymPy's rationals too
        return Value.exact(to_fmpq(Fraction(int(x.numerator), int(x.denominator))))
    raise TypeError(f"cannot compare a {type(x).__name__}; give a Value, a fraction or a ball")


def shown(x: Quantity, digits: int = DEFAULT_DIGITS) -> Cell:
    """A number for a line: a fraction if it is a short one, and else a decimal."""
    value = as_value(x)
    if value.is_exact and value.raw.height_bits() <= _READABLE_BITS:
        return value.fraction()
    if not value.is_exact and not value.raw.is_finite():
        return "unknown"
    return Value(value.raw, value.accuracy, digits)


def plain(cell: Cell) -> str:
    """A line as text."""
    if isinstance(cell, Prose):
        return "".join(map(plain, cell.parts))
    return f"({', '.join(map(plain, cell))})" if isinstance(cell, tuple) else str(cell)


def _named(name: Line, value: Value, digits: int) -> tuple[Cell, ...]:
    return (name, _SYMBOLS[0], shown(value, digits)) if name else (shown(value, digits),)


def _difference(first: Value, second: Value) -> tuple[Number, Number]:
    """first - second and the larger magnitude, as balls."""
    bits = max(0 if x.is_exact else x.raw.bits() for x in (first, second))
    with working_precision(bits + 128):
        size = abs(first.ball()).max(abs(second.ball()))
        return arb(first.raw - second.raw), size


def _order(first: Value, second: Value) -> tuple[int | None, int]:
    """The sign of first - second if it is certain, and the digits that show it."""
    difference, size = _difference(first, second)
    if difference.is_zero():
        return 0, DEFAULT_DIGITS
    if not (difference > 0 or difference < 0):
        return None, DEFAULT_DIGITS
    with working_precision(64):
        shared = float((size.mid() / abs(difference.mid())).log() / arb(10).log())
    return 1 if difference > 0 else -1, max(DEFAULT_DIGITS, int(min(shared, _MOST_DIGITS)) + 4)


def _agree(first: Value, second: Value) -> bool:
    difference, size = _difference(first, second)
    scale = size.mid() if first and second else 1  # nothing is relatively close to an exact 0
    return bool(difference.is_finite() and difference.rad() * 2**_AGREEMENT_BITS <= scale)
