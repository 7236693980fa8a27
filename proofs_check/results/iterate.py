"""The recursion (2.3) at given n, and the first n that reaches a given risk."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from itertools import islice

from numeric.calculus.counts import Counts, number_text, parse_counts_or_inf
from numeric.calculus.expression import parse_number
from numeric.core.arithmetic import working_precision
from numeric.core.errors import InputError
from numeric.core.limit_bounds import LimitBounds
from numeric.core.precision import ArithmeticName, Precision
from numeric.core.value import DEFAULT_DIGITS, Accuracy, Value
from numeric.model.model import GivenNumber, Model
from numeric.recursion.solve import Stream, first_below, risk_limit
from numeric.scalar.maps import Psi, scalar_map
from numeric.scalar.orbit import orbit, orbit_rows
from numeric.scalar.until import first_at_most, limit_of
from proofs_check.document import (
    ACCURACY_COLUMN,
    N_COLUMN,
    Cell,
    Column,
    Fact,
    Math,
    Table,
    Text,
    formula,
    marked,
    model_name,
    prose,
    record,
)
from proofs_check.results.drawing import DRAWN_DIGITS, way_to
from proofs_check.results.result import Result

RHO = Math("rho", formula("rho_n").latex)
ROUNDED_UP = marked("This $n$ is rounded up: only its leading digits are the first $n$'s.")
INFINITY = formula("inf")
_RISK = Column("risk", "risk")
_RHO = Column("rho", RHO)
_MATRIX = Column("matrix", formula("Y"), spread="y")
_Y = Column("y", formula("y_n"))
_TIES_SHOWN = 10
PART_ROWS = 10_000


@dataclass(frozen=True, slots=True)
class Row:
    """The rule after n observations. `matrix[k][j]` is P_k(decide j), counted from 0.

    `y` is set where the model has a scalar map. For a bare map it equals `risk`, and `matrix` is
    that of a symmetric pair with this map.
    """

    n: int
    risk: Value
    rho: Value
    matrix: tuple[tuple[Value, ...], ...]
    y: Value | None = None

    @property
    def accuracy(self) -> Accuracy:
        if self.y is not None:
            return self.y.accuracy
        entries = (entry.accuracy for row in self.matrix for entry in row)
        return Accuracy.weakest(self.risk.accuracy, *entries)


@dataclass(frozen=True)
class Iteration(Result):
    """Rows in increasing n. `frozen_at` is the step after which no decision changes.

    If n = inf was asked for, `limit_bounds` encloses the limit of the risk.
    """

    model: Model | Psi
    rows: tuple[Row, ...]
    tie_steps: tuple[int, ...] = ()
    frozen_at: int | None = None
    exact: bool = False
    limit_bounds: LimitBounds | None = None
    tie_count: int = 0  # of which `tie_steps` are the first

    @property
    def limit(self) -> Value | None:
        """The digits of the limit that are known, if it was asked for and there are any."""
        return self.limit_bounds.value if self.limit_bounds else None

    def at(self, n: int) -> Row:
        for row in self.rows:
            if row.n == n:
                return row
        raise KeyError(f"n = {number_text(n)} was not asked for")

    def drawn_rows(self) -> tuple[Row, ...]:
        if self.rows[2:]:
            return self.rows
        ns = way_to([row.n for row in self.rows])
        return iterate(self.model, ns, digits=DRAWN_DIGITS, force=True).rows

    def tables(self) -> list[Table]:
        table = self._table([], [])
        return [_with_limit(table, self.limit_bounds) if self.limit_bounds else table]

    def _table(self, facts: list[Fact], notes: list[Text]) -> Table:
        rows: list[tuple[Cell, ...]]
        if isinstance(self.model, Psi):
            columns, rows = [_Y], [(r.n, r.y, r.accuracy) for r in self.rows]
        else:
            columns = [_RISK, _RHO, _MATRIX]
            rows = [(r.n, r.risk, r.rho, r.matrix, r.accuracy) for r in self.rows]
        if self.frozen_at is not None:
            facts.append(
                Fact(Column("frozen_at", marked("the rule freezes at $n$")), self.frozen_at)
            )
        if self.tie_steps:
            facts.append(record("tie_steps", self.tie_steps))
            facts.append(record("tie_count", self.tie_count))
            more = self.tie_count - _TIES_SHOWN
            listed = ", ".join(map(str, self.tie_steps[:_TIES_SHOWN]))
            listed += f" and {more:,} more" * (more > 0)
            notes.append(marked("A tie mattered at $n$ = {}.", listed))
        title = "The orbit of" if isinstance(self.model, Psi) else "The recursive Bayes rule for"
        return Table(
            prose(title, " ", model_name(self.model)),
            [N_COLUMN, *columns, ACCURACY_COLUMN],
            rows,
            facts,
            notes,
            fractions=self.exact,
        )


@dataclass(frozen=True)
class FirstN(Iteration):
    """The one row at the first n whose risk is at most `target`, or no row if there is none.

    If `rounded`, n has too many digits to find them all, and is its leading ones rounded up.
    With no row, `limit_bounds` encloses the limit of the risk.
    """

    target: Fraction = Fraction(0)
    rounded: bool = False

    @property
    def reason(self) -> str:
        """Why there is no such n."""
        return self.limit_bounds.reason if self.limit_bounds else ""

    @property
    def n(self) -> int | None:
        return self.rows[0].n if self.rows else None

    @property
    def accuracy(self) -> Accuracy:
        return (self.limit_bounds or self.rows[0]).accuracy

    def tables(self) -> list[Table]:
        first = Column(
            "first_n", marked("first $n$ with risk at most {}", number_text(self.target))
        )
        facts = [Fact(first, self.n or "never")]
        facts.append(record("n_rounded_up", self.rounded))
        notes: list[Text] = [ROUNDED_UP] * self.rounded
        if bounds := self.limit_bounds:
            limit = Column("limit", "the limit of the risk")
            facts += [Fact(limit, self.limit)] * (self.limit is not None)
            facts += map(Fact, _bound_columns("limit", bounds), (bounds.low, bounds.high))
            facts.append(Fact(ACCURACY_COLUMN, bounds.accuracy))
            notes += [bounds.reason] * bool(bounds.reason)
        return [self._table(facts, notes)]


def _bound_columns(name: str, bounds: LimitBounds) -> list[Column]:
    """People are spared them if they agree in all the digits asked for."""
    return [
        Column(f"{name}_low", f"{name} at least", "down", machine_only=bounds.is_narrow),
        Column(f"{name}_high", f"{name} at most", "up", machine_only=bounds.is_narrow),
    ]


def _with_limit(table: Table, bounds: LimitBounds) -> Table:
    """A last row, for n = inf. The matrix has no place in it."""
    risk = bounds.value
    cells: dict[str, Cell] = {"n": INFINITY, "risk": risk, "y": risk, "accuracy": bounds.accuracy}
    cells |= {"rho": bounds.complement().value}
    cells |= {"risk_low": bounds.low, "risk_high": bounds.high}
    columns = [column for column in table.columns if table.rows or column is not _MATRIX]
    added = [replace(_RISK, machine_only=True)] * (_Y in columns) + _bound_columns("risk", bounds)
    rows = [(*row[:-1], *[row[1]] * (_Y in columns), None, None, row[-1]) for row in table.rows]
    columns[-1:-1] = added
    notes = [*table.notes, *[bounds.reason] * bool(bounds.reason)]
    last = tuple(cells.get(column.key) for column in columns)
    return replace(table, columns=columns, rows=[*rows, last], notes=notes)


def iterate(
    model: Model | Psi,
    n: Counts = "1..10",
    *,
    digits: int = DEFAULT_DIGITS,
    arithmetic: ArithmeticName = "auto",
    exact: bool = False,
    force: bool = False,
) -> Iteration:
    """The risk, the chance of a correct decision and the decision matrix at each n.

    With `inf` among them, the result has the `limit` of the risk too.

    >>> iterate(Psi("y - y^2", y1="1/4"), 3).rows[0].risk.fraction()
    Fraction(39, 256)
    """
    precision, (ns, to_limit) = Precision(digits, arithmetic, exact, force), parse_counts_or_inf(n)
    found = (
        next(in_parts(model, ns, precision, len(ns))) if ns else Iteration(model, (), exact=exact)
    )
    return replace(found, limit_bounds=_limit(model, precision)) if to_limit else found


def in_parts(
    model: Model | Psi, ns: Sequence[int], precision: Precision, size: int = PART_ROWS
) -> Iterator[Iteration]:
    """The rows, `size` at a time. The last part tells of ties and freezing."""
    batches = (ns[start : start + size] for start in range(0, len(ns), size))
    if (scalar := scalar_map(model)) is not None:
        ys = orbit_rows(scalar, ns, precision)
        for batch in batches:
            rows = _symmetric_rows(batch, list(islice(ys, size)))
            yield Iteration(model, rows, exact=precision.exact)
        return
    assert isinstance(model, Model)
    states = iter(found := Stream(model, ns, precision))
    for _ in batches:
        rows = tuple(Row(x.n, x.risk, x.rho, x.matrix) for x in islice(states, size))
        yield Iteration(
            model,
            rows,
            found.tie_steps,
            found.frozen_at,
            precision.exact,
            None,
            found.tie_count,
        )


def _limit(model: Model | Psi, precision: Precision) -> LimitBounds:
    if (scalar := scalar_map(model)) is not None:
        return LimitBounds(limit := limit_of(scalar, precision), limit)
    assert isinstance(model, Model)
    return risk_limit(model, precision)


def first_n(
    model: Model | Psi,
    risk: GivenNumber,
    *,
    digits: int = DEFAULT_DIGITS,
    arithmetic: ArithmeticName = "auto",
    exact: bool = False,
    force: bool = False,
) -> FirstN:
    """The first n at which the risk is at most `risk`, or the reason why there is none."""
    precision, target = Precision(digits, arithmetic, exact, force), parse_number(risk)
    if isinstance(model, Model) and not 0 <= target <= 1:
        raise InputError("the risk to reach is a probability, so it must lie between 0 and 1")
    if (scalar := scalar_map(model)) is None:
        assert isinstance(model, Model)
        first = first_below(model, target, precision)
        if isinstance(first, LimitBounds):
            return FirstN(model, (), exact=exact, limit_bounds=first, target=target)
        row = Row(first.state.n, first.state.risk, first.state.rho, first.state.matrix)
        return FirstN(model, (row,), exact=exact, target=target, rounded=first.rounded)
    found = first_at_most(scalar, target, precision)
    if isinstance(found, Value):
        bounds = LimitBounds(found, found, "The target is not above the limit.")
        return FirstN(model, (), exact=exact, limit_bounds=bounds, target=target)
    n, rounded = found
    rows = _symmetric_rows([n], orbit(scalar, [n], precision))
    return FirstN(model, rows, exact=exact, target=target, rounded=rounded)


def _symmetric_rows(ns: Sequence[int], ys: list[Value]) -> tuple[Row, ...]:
    with working_precision(4 * ys[0].digits + 64):
        rhos = [Value(1 - y.raw, y.accuracy, y.digits) for y in ys]
    return tuple(
        Row(n, y, rho, ((rho, y), (y, rho)), y) for n, y, rho in zip(ns, ys, rhos, strict=True)
    )
