"""How the result of `bounds` is shown."""

from typing import TYPE_CHECKING

from numeric.bounds.linear import sign
from numeric.core.value import Accuracy, Value
from proofs_check.document.table import (
    ACCURACY_COLUMN,
    N_COLUMN,
    Cell,
    Column,
    Fact,
    Math,
    Prose,
    Table,
    prose,
)

if TYPE_CHECKING:
    from proofs_check.results.bounds import Bounds

_SHOWN_HYPOTHESES = 10  # larger matrices are for JSON alone
_RHO = Math("rho", r"\rho")
_B, _INVERSE = Math("B", "B"), Math("B^-1", "B^{-1}")
_DUAL = Math("(B^T)^-1 w", "(B^T)^{-1} w")


def tables(result: "Bounds") -> list[Table]:
    rows = [_rows(result)] if result.rows else []
    return [_matrices(result), *rows, _bounds(result), *_minors(result)]


def _matrices(result: "Bounds") -> Table:
    large = result.model.size > _SHOWN_HYPOTHESES

    def fact(key: str, header: str | Math | Prose, cell: Cell, hidden: bool = False) -> list[Fact]:
        return [Fact(Column(key, header, machine_only=hidden), cell)]

    def test(key: str, header: str | Prose, holds: bool | None, why: str = "") -> list[Fact]:
        """JSON has null for a test that is not settled; people are told so."""
        unsettled = fact(f"{key}_unsettled", header, why or "not settled") if holds is None else []
        return fact(key, header, holds) + unsettled

    too_many = "not computed for so many hypotheses" * (len(result.principal_minors) == 1 and large)
    facts = [
        *fact("model", "model", str(result.model), hidden=True),
        *fact("consistency", "The rule is", str(result.consistency)),
        *fact("reason", "Reason", result.reason),
        *fact("B", _B, result.matrix, large),
        *fact("determinant", Math("det B", r"\det B"), result.determinant),
        *fact("inverse", _INVERSE, result.inverse, large),
        *fact("principal_minors", "principal minors", tuple(_numbered_minors(result)), hidden=True),
        *fact("assumption_2", "Ratios bounded", result.bounded),
        *test("minors_positive", "Principal minors positive", result.minors_positive, too_many),
        *test("m_matrix", prose(_INVERSE, " is an M-matrix"), result.m_matrix),
        *fact("primal", Math("B^-1 e", "B^{-1} e"), result.primal, large),
        *fact("dual", _DUAL, result.dual, large),
        *test("condition_3_2", "Condition (3.2)", result.condition_3_2),
        *fact("stopping_set", Math("A = W B W^-1", "A = W B W^{-1}"), result.stopping_set, large),
        Fact(ACCURACY_COLUMN, str(result.accuracy)),
    ]
    notes: list[str | Prose] = [
        prose(
            "B holds ",
            Math("b_ik = ess inf p_i/p_k", r"b_{ik} = \mathrm{ess\,inf}\, p_i/p_k"),
            ". The rule stops once ",
            Math("y_ki <= a_ik y_ii", r"y_{ki} \le a_{ik} y_{ii}"),
            " for all i and k: that is the stopping set (3.10).",
        )
    ]
    if large:
        notes.append("The matrices are too large to show here; --format json gives them.")
    if not result.determinant:
        notes.append("B is singular, so Theorem 3.1 gives no bound; the linear programme does.")
    numbers = [result.determinant, *(result.dual or ()), *(result.primal or ())]
    numbers += [x for row in result.inverse or () for x in row]
    if any(sign(x.raw) is None for x in numbers):
        notes.append("A number such as 0e-40 is that close to 0, but was not proved to be 0.")
    return Table(
        f"Ratio bounds for {result.model}", facts=facts, notes=notes, fractions=result.exact
    )


def _bounds(result: "Bounds") -> Table:
    columns = [
        Column("id", "id", machine_only=True),
        Column("name", "bound"),
        Column("rho", prose(_RHO, " at most"), "up"),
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
    title = f"The bounds of Section 3 for {result.model}"
    return Table(title, columns, rows, notes=[note], key="bounds", fractions=result.exact)


def _rows(result: "Bounds") -> Table:
    columns = [
        N_COLUMN,
        Column("risk", "risk"),
        Column("rho", _RHO),
        Column("step_bound", prose(_RHO, " by (3.6)"), "up"),
        Column("power_bound", prose(_RHO, " by the LP of ", Math("b^n", "b^n")), "up"),
        Column("stopped", "stopped"),
        Column("exceeds", "above, as printed"),
        ACCURACY_COLUMN,
    ]
    rows = []
    for row in result.rows:
        numbers = (row.risk, row.rho, row.step_bound, row.power_bound)
        accuracy = Accuracy.weakest(*(x.accuracy for x in numbers if x is not None))
        rows.append((row.n, *numbers, row.stopped, ", ".join(row.exceeds), str(accuracy)))
    title = f"The rule beside the bounds for {result.model}"
    return Table(title, columns, rows, fractions=result.exact)


def _numbered_minors(result: "Bounds") -> list[tuple[tuple[int, ...], Value]]:
    return [(tuple(i + 1 for i in rows), x) for rows, x in result.principal_minors.items()]


def _minors(result: "Bounds") -> list[Table]:
    """Those that are not positive, which Lemma A.3 rules out."""
    rows = [(indices, x) for indices, x in _numbered_minors(result) if not x.raw > 0]
    columns = [Column("indices", "rows and columns"), Column("minor", "minor")]
    title = "Principal minors that are not certainly positive"
    return (
        [Table(title, columns, rows, key="failed_minors", fractions=result.exact)] if rows else []
    )
