"""The recursion (2.3) at given n, and the first n that reaches a given risk."""

from dataclasses import dataclass
from fractions import Fraction

from numeric.calculus.counts import Counts, number_text, parse_counts
from numeric.calculus.expression import parse_number
from numeric.core.arithmetic import working_precision
from numeric.core.errors import InputError
from numeric.core.precision import ArithmeticName, Precision
from numeric.core.value import DEFAULT_DIGITS, Accuracy, Value
from numeric.model.model import Exact, Model
from numeric.scalar.maps import Psi, scalar_map
from numeric.scalar.orbit import orbit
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
)
from proofs_check.results.drawing import DRAWN_DIGITS, way_to
from proofs_check.results.result import Result

RHO = Math("rho", formula("rho_n").latex)
ROUNDED_UP = marked("This $n$ is rounded up: only its leading digits are the first $n$'s.")
_RISK = Column("risk", "risk")
_RHO = Column("rho", RHO)
_MATRIX = Column("matrix", formula("Y"), spread="y")
_Y = Column("y", formula("y_n"))
_TIES_SHOWN = 10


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
    """Rows in increasing n. `frozen_at` is the step after which no decision changes."""

    model: Model | Psi
    rows: tuple[Row, ...]
    tie_steps: tuple[int, ...] = ()
    frozen_at: int | None = None
    exact: bool = False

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
        return [self._table([], [])]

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
            facts.append(Fact(Column("tie_steps", "", machine_only=True), self.tie_steps))
            more = len(self.tie_steps) - _TIES_SHOWN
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
    With no row, `limit` is the limit of the risk, or a lower bound on it, as `reason` says.
    """

    target: Fraction = Fraction(0)
    rounded: bool = False
    limit: Value | None = None
    reason: str = ""

    @property
    def n(self) -> int | None:
        return self.rows[0].n if self.rows else None

    @property
    def accuracy(self) -> Accuracy:
        return (self.rows[0] if self.limit is None else self.limit).accuracy

    def tables(self) -> list[Table]:
        first = Column(
            "first_n", marked("first $n$ with risk at most {}", number_text(self.target))
        )
        facts = [Fact(first, self.n or "never")]
        facts.append(Fact(Column("n_rounded_up", "", machine_only=True), self.rounded))
        notes: list[Text] = [ROUNDED_UP] * self.rounded
        if self.limit is not None:
            facts.append(Fact(Column("limit", "the risk never falls below"), self.limit))
            facts.append(Fact(ACCURACY_COLUMN, self.limit.accuracy))
            notes.append(self.reason)
        return [self._table(facts, notes)]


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

    >>> iterate(Psi("y - y^2", y1="1/4"), 3).rows[0].risk.fraction()
    Fraction(39, 256)
    """
    precision, ns = Precision(digits, arithmetic, exact, force), parse_counts(n)
    if (scalar := scalar_map(model)) is not None:
        return Iteration(model, _symmetric_rows(ns, orbit(scalar, ns, precision)), exact=exact)
    from numeric.recursion.solve import trajectory

    assert isinstance(model, Model)
    found = trajectory(model, ns, precision)
    rows = tuple(Row(state.n, state.risk, state.rho, state.matrix) for state in found.states)
    return Iteration(model, rows, tuple(found.tie_steps), found.frozen_at, exact)


def first_n(
    model: Model | Psi,
    risk: Exact,
    *,
    digits: int = DEFAULT_DIGITS,
    arithmetic: ArithmeticName = "auto",
    exact: bool = False,
    force: bool = False,
) -> FirstN:
    """The first n at which the risk is at most `risk`, or the reason why there is none."""
    from numeric.recursion.solve import Never, first_below
    from numeric.scalar.until import first_at_most

    precision, target = Precision(digits, arithmetic, exact, force), parse_number(risk)
    if not 0 <= target <= 1:
        raise InputError("the risk to reach is a probability, so it must lie between 0 and 1")
    if (scalar := scalar_map(model)) is None:
        assert isinstance(model, Model)
        state = first_below(model, target, precision)
        if isinstance(state, Never):
            return FirstN(model, (), target=target, limit=state.limit, reason=state.reason)
        row = Row(state.n, state.risk, state.rho, state.matrix)
        return FirstN(model, (row,), exact=exact, target=target)
    found = first_at_most(scalar, target, precision)
    if isinstance(found, Value):
        reason = "That is the limit of the risk, and the target is not above it."
        return FirstN(model, (), exact=exact, target=target, limit=found, reason=reason)
    n, rounded = found
    rows = _symmetric_rows([n], orbit(scalar, [n], precision))
    return FirstN(model, rows, exact=exact, target=target, rounded=rounded)


def _symmetric_rows(ns: list[int], ys: list[Value]) -> tuple[Row, ...]:
    with working_precision(4 * ys[0].digits + 64):
        rhos = [Value(1 - y.raw, y.accuracy, y.digits) for y in ys]
    return tuple(
        Row(n, y, rho, ((rho, y), (y, rho)), y) for n, y, rho in zip(ns, ys, rhos, strict=True)
    )
