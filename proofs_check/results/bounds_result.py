"""The result of `bounds`, and its tables."""

from dataclasses import dataclass
from typing import TypeAlias

from numeric.bounds.consistency import Consistency
from numeric.core.arithmetic import known_sign
from numeric.core.value import Accuracy, Value
from numeric.model.model import Model
from proofs_check.document import (
    ACCURACY_COLUMN,
    N_COLUMN,
    Cell,
    Column,
    Fact,
    Table,
    Text,
    formula,
    marked,
    model_name,
    prose,
)
from proofs_check.results.result import Result

_SHOWN_HYPOTHESES = 10  # larger matrices are for JSON alone


ValueVector: TypeAlias = tuple[Value, ...]
ValueMatrix: TypeAlias = tuple[ValueVector, ...]


@dataclass(frozen=True)
class RiskBound:
    """A bound on rho, and the same bound on the risk. `valid` is False if it is false as printed.

    Each is an upper bound on rho within its `scope`, and so a lower bound on the risk.
    """

    id: str
    name: str
    rho: Value
    risk: Value
    valid: bool
    scope: str


@dataclass(frozen=True)
class BoundsRow:
    """The rule at n. `exceeds` names the printed bounds that rho is certainly above."""

    n: int
    risk: Value
    rho: Value
    step_bound: Value | None  # (3.6) on rho, if the step before meets (3.5)
    power_bound: Value  # on rho: the linear programme with entries b_ik^n
    stopped: bool | None
    exceeds: tuple[str, ...]


@dataclass(frozen=True)
class Bounds(Result):
    """A test is None if it could not be settled, and a number None if B has no inverse.

    `matrix[i][k]` is b_ik. The stopping set is Y[k][i] <= `stopping_set[i][k]` Y[i][i].
    `principal_minors` is keyed by rows, counted from 0. `result["lp"]` is the bound of that id.
    """

    model: Model
    matrix: ValueMatrix
    determinant: Value
    inverse: ValueMatrix | None
    principal_minors: dict[tuple[int, ...], Value]
    minors_positive: bool | None
    m_matrix: bool | None
    bounded: bool  # Assumption 2
    dual: ValueVector | None  # (B^T)^-1 w
    primal: ValueVector | None  # B^-1 e
    condition_3_2: bool | None
    bounds: tuple[RiskBound, ...]
    stopping_set: ValueMatrix
    consistency: Consistency
    reason: str
    rows: tuple[BoundsRow, ...]
    exact: bool

    def __getitem__(self, id: str) -> RiskBound:
        return {bound.id: bound for bound in self.bounds}[id]

    @property
    def risk_floor(self) -> Value:
        """No recursive rule of this model has a lower risk, at any n: (3.7) as corrected."""
        return self["eq-3.7-corrected"].risk

    @property
    def accuracy(self) -> Accuracy:
        """The weakest among B, its determinant and the bounds."""
        values = [self.determinant, *(x for row in self.matrix for x in row)]
        return Accuracy.weakest(*(x.accuracy for x in values + [b.rho for b in self.bounds]))

    def tables(self) -> list[Table]:
        rows = [_rows(self)] if self.rows else []
        return [_matrices(self), *rows, _bounds(self), *_minors(self)]


def _matrices(result: Bounds) -> Table:
    large = result.model.size > _SHOWN_HYPOTHESES

    def fact(key: str, header: Text, cell: Cell, hidden: bool = False) -> list[Fact]:
        return [Fact(Column(key, header, machine_only=hidden), cell)]

    def test(key: str, header: Text, holds: bool | None, why: str = "") -> list[Fact]:
        """JSON has null for a test that is not settled; people are told so."""
        unsettled = fact(f"{key}_unsettled", header, why or "not settled") if holds is None else []
        return fact(key, header, holds) + unsettled

    too_many = "not computed for so many hypotheses" * (len(result.principal_minors) == 1 and large)
    facts = [
        *fact("model", "model", str(result.model), hidden=True),
        *fact("consistency", "The rule is", str(result.consistency)),
        *fact("reason", "Reason", result.reason),
        *fact("B", formula("B"), result.matrix, large),
        *fact("determinant", formula("det B"), result.determinant),
        *fact("inverse", formula("B^-1"), result.inverse, large),
        *fact("principal_minors", "principal minors", tuple(_numbered_minors(result)), hidden=True),
        *fact("assumption_2", "Ratios bounded", result.bounded),
        *test("minors_positive", "Principal minors positive", result.minors_positive, too_many),
        *test("m_matrix", marked("$B^-1$ is an M-matrix"), result.m_matrix),
        *fact("primal", formula("B^-1 e"), result.primal, large),
        *fact("dual", formula("(B^T)^-1 w"), result.dual, large),
        *test("condition_3_2", "Condition (3.2)", result.condition_3_2),
        *fact("stopping_set", formula("A = W B W^-1"), result.stopping_set, large),
        Fact(ACCURACY_COLUMN, str(result.accuracy)),
    ]
    notes: list[Text] = [
        marked(
            "$B$ holds $b_ik = ess inf p_i/p_k$. The rule stops once $y_ki <= a_ik y_ii$ for all "
            "$i$ and $k$: that is the stopping set (3.10)."
        )
    ]
    if large:
        notes.append("The matrices are too large to show here; --format json gives them.")
    if not result.determinant:
        notes.append(
            marked("$B$ is singular, so Theorem 3.1 gives no bound; the linear programme does.")
        )
    numbers = [result.determinant, *(result.dual or ()), *(result.primal or ())]
    numbers += [x for row in result.inverse or () for x in row]
    if any(known_sign(x.raw) is None for x in numbers):
        notes.append("A number such as 0e-40 is that close to 0, but was not proved to be 0.")
    return Table(
        prose("Ratio bounds for ", model_name(result.model)),
        facts=facts,
        notes=notes,
        fractions=result.exact,
    )


def _bounds(result: Bounds) -> Table:
    columns = [
        Column("id", "id", machine_only=True),
        Column("name", "bound"),
        Column("rho", marked("$rho$ at most"), "up"),
        Column("risk", "risk at least", "down"),
        Column("valid", "valid", machine_only=True),
        Column("scope", "holds for"),
        Column("accuracy", "accuracy", machine_only=True),
    ]
    rows = [
        (b.id, b.name, b.rho, b.risk, b.valid, b.scope, str(b.rho.accuracy)) for b in result.bounds
    ]
    note = (
        "Bounds are rounded outward. One marked FALSE can be exceeded, and must not be relied on."
    )
    title = prose("Bounds on the risk for ", model_name(result.model))
    return Table(title, columns, rows, notes=[note], key="bounds", fractions=result.exact)


def _rows(result: Bounds) -> Table:
    columns = [
        N_COLUMN,
        Column("risk", "risk"),
        Column("rho", formula("rho")),
        Column("step_bound", marked("$rho$ by (3.6)"), "up"),
        Column("power_bound", marked("$rho$ by the LP of $b^n$"), "up"),
        Column("stopped", "stopped"),
        Column("exceeds", "above, as printed"),
        ACCURACY_COLUMN,
    ]
    rows = []
    for row in result.rows:
        numbers = (row.risk, row.rho, row.step_bound, row.power_bound)
        accuracy = Accuracy.weakest(*(x.accuracy for x in numbers if x is not None))
        rows.append((row.n, *numbers, row.stopped, ", ".join(row.exceeds), str(accuracy)))
    title = prose("The rule beside the bounds for ", model_name(result.model))
    return Table(title, columns, rows, fractions=result.exact)


def _numbered_minors(result: Bounds) -> list[tuple[tuple[int, ...], Value]]:
    return [(tuple(i + 1 for i in rows), x) for rows, x in result.principal_minors.items()]


def _minors(result: Bounds) -> list[Table]:
    """Those that are not positive, which Lemma A.3 rules out."""
    rows = [(indices, x) for indices, x in _numbered_minors(result) if not x.raw > 0]
    columns = [Column("indices", "rows and columns"), Column("minor", "minor")]
    title = "Principal minors that are not certainly positive"
    return (
        [Table(title, columns, rows, key="failed_minors", fractions=result.exact)] if rows else []
    )
