"""What a check yields: outcomes that know how sure they are, each with a line for the reader."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import Literal, TypeAlias

from flint import arb, fmpq

from numeric.core.arithmetic import working_precision
from numeric.core.errors import Undecided, unknown
from numeric.core.value import DEFAULT_DIGITS, Accuracy, Quantity, Value, lossless_bits
from proofs_check.document import Cell, Math, Prose, prose

Line: TypeAlias = str | Math | Prose
Relation: TypeAlias = Literal["<", "<=", "==", "!=", ">=", ">"]

# The signs of left - right that each relation allows.
_SIGNS = {"<": {-1}, "<=": {-1, 0}, "==": {0}, "!=": {-1, 1}, ">=": {0, 1}, ">": {1}}
_SYMBOLS = {
    (-1,): Math(" < ", "{}<{}"),
    (-1, 0): Math(" <= ", r"{}\le{}"),
    (0,): Math(" = ", "{}={}"),
    (0, 1): Math(" >= ", r"{}\ge{}"),
    (1,): Math(" > ", "{}>{}"),
}
_READABLE_BITS = 50  # a longer fraction is shown as a decimal
_MOST_SHOWN_DIGITS = 120


class Unmet(Exception):
    """The instance does not meet the claim's hypotheses. The message says which fails."""


def require(condition: object, otherwise: Line) -> None:
    """State a hypothesis: `require(model.size == 2, "it has more than two hypotheses")`."""
    if not condition:
        raise Unmet(plain(otherwise))


@dataclass(frozen=True)
class Outcome:
    """`holds` is None if it could not be settled. An estimated failure refutes nothing.

    `agreement` is the number of digits to which an equality was seen, if it rests on overlap.
    """

    holds: bool | None
    line: Line
    accuracy: Accuracy = Accuracy.EXACT
    agreement: int | None = None

    @property
    def refutes(self) -> bool:
        return self.holds is False and self.accuracy is not Accuracy.ESTIMATED


Lines: TypeAlias = Iterator[Outcome | Line]


def check(holds: bool | None, *line: Cell, accuracy: Accuracy = Accuracy.EXACT) -> Outcome:
    """An outcome decided by the caller, such as a step of a proof. The line says what was found.

    Pass `Accuracy.ESTIMATED` for a simulation or a trend, and `CERTIFIED` for enclosures.
    """
    return Outcome(None if holds is None else bool(holds), prose(*line), accuracy)


def relate(
    left_name: Line,
    left: Quantity,
    relation: Relation,
    right_name: Line,
    right: Quantity,
    *,
    digits: int = 12,
) -> Outcome:
    """Whether `left relation right`, with a line that states what is in fact so.

    Enclosures that overlap settle no inequality, strict or not. They support `==`, as an estimate,
    if they agree to `digits` significant digits or more (decimal places, beside an exact 0). A name
    may be empty. A bare Arb ball is taken as certified, and a float as estimated.

    >>> from fractions import Fraction
    >>> outcome = relate("y_3", Fraction(39, 256), ">=", "v_3 - u_3", Fraction(61, 400))
    >>> outcome.holds, plain(outcome.line)
    (False, 'y_3 = 39/256 < v_3 - u_3 = 61/400')
    >>> near = arb(1, 3e-20)
    >>> relate("x", near, "<=", "", 1).holds, plain(relate("x", near, "==", "", 1).line)
    (None, 'x = 1.00000000000000 agrees with 1 to 19 digits')
    """
    if relation not in _SIGNS:
        raise unknown("relation", str(relation), _SIGNS)
    first, second, allowed = Value.of(left), Value.of(right), _SIGNS[relation]
    signs, shared = _possible_signs(first, second), _shared_digits(first, second)
    accuracy = Accuracy.weakest(first.accuracy, second.accuracy)
    if allowed.issuperset(signs) or allowed.isdisjoint(signs):
        length = max(DEFAULT_DIGITS, min(shared, _MOST_SHOWN_DIGITS) + 4 if first and second else 0)
        rest: tuple[Cell, ...] = (_SYMBOLS[signs], *_named(right_name, second, length))
        if signs == (0,):  # one number is enough
            rest = (_SYMBOLS[signs], right_name) if right_name else ()
        line = prose(*_named(left_name, first, length), *rest)
        return Outcome(allowed.issuperset(signs), line, accuracy)
    one, other = _named(left_name, first), _named(right_name, second)
    if relation == "==" and shared >= digits:
        extent = f" to {shared} {'digits' if first and second else 'decimal places'}"
        line = prose(*one, " agrees with ", *other, extent)
        return Outcome(True, line, Accuracy.ESTIMATED, shared)
    return Outcome(None, prose(*one, " cannot be told from ", *other), accuracy)


def every(relation: Relation, rows: Iterable[tuple[Line, Quantity, Line, Quantity]]) -> Lines:
    """Compare many pairs. Of those that certainly hold, only the last is shown."""
    last = None
    for left_name, left, right_name, right in rows:
        outcome = relate(left_name, left, relation, right_name, right)
        if outcome.holds and outcome.accuracy is not Accuracy.ESTIMATED:
            last = outcome
        else:
            yield outcome
    if last:
        yield last


def settle(
    evidence: Callable[[int], Iterable[Outcome | Line] | Outcome],
    digits: int = DEFAULT_DIGITS,
    most: int = 1000,
) -> list[Outcome | Line]:
    """`evidence(digits)`, again with twice the digits while it is not settled, up to `most`.

    >>> from proofs_check import Model, iterate
    >>> def gain(digits):
    ...     old, new = iterate(Model("normal(-20,1)", "normal(20,1)"), [1, 2], digits=digits).rows
    ...     return relate("rho_2", new.rho, ">", "rho_1", old.rho)
    >>> gain(15).holds, settle(gain)[0].holds
    (None, True)
    """
    while True:
        lines: list[Outcome | Line] = []
        try:
            found = evidence(digits)
            for line in [found] if isinstance(found, Outcome) else found:
                lines.append(line)
                if isinstance(line, Outcome) and line.refutes:
                    return lines
        except Undecided as reason:
            lines.append(check(None, str(reason)))
        if digits >= most or all(x.holds is not None for x in lines if isinstance(x, Outcome)):
            return lines
        digits = min(2 * digits, most)


def shown(x: Quantity, digits: int = DEFAULT_DIGITS) -> Cell:
    """A number for a line: a fraction if it is a short one, and else a decimal."""
    value = Value.of(x)
    if isinstance(value.raw, fmpq) and value.raw.height_bits() <= _READABLE_BITS:
        return value.fraction()
    if isinstance(value.raw, arb) and not value.raw.is_finite():
        return "unknown"
    return value.with_digits(digits)


def plain(cell: Cell) -> str:
    """A line as text."""
    if isinstance(cell, Prose):
        return "".join(map(plain, cell.parts))
    return f"({', '.join(map(plain, cell))})" if isinstance(cell, tuple) else str(cell)


def _named(name: Line, value: Value, digits: int = DEFAULT_DIGITS) -> tuple[Cell, ...]:
    return (name, _SYMBOLS[0,], shown(value, digits)) if name else (shown(value, digits),)


def _possible_signs(first: Value, second: Value) -> tuple[int, ...]:
    """Those of first - second. A comparison of balls is true only if it is so for all points."""
    with working_precision(lossless_bits(first, second)):
        x, y = first.raw, second.raw
        excluded = {-1: x >= y, 0: x < y or x > y, 1: x <= y}
    return tuple(sign for sign in excluded if not excluded[sign])


def _shared_digits(first: Value, second: Value) -> int:
    """The most d with |first - second| <= 10^-d times their size, which beside an exact 0 is 1."""
    difference = first - second
    with working_precision(64):
        gap = difference.ball().abs_upper()
        size = first.ball().abs_lower().max(second.ball().abs_lower()) if first and second else 1
        shared = (size / gap).log() / arb(10).log()
        return max(int(shared.lower().floor().fmpz()), 0) if shared.is_finite() else 0
