"""y_n between the envelopes of Lemma A.2."""

from dataclasses import dataclass

from numeric.calculus.counts import Counts, parse_counts
from numeric.core.precision import ArithmeticName, Precision
from numeric.core.value import DEFAULT_DIGITS, Accuracy
from numeric.model.model import Model
from numeric.scalar import envelopes as lemma
from numeric.scalar.maps import Psi, require_scalar_map
from proofs_check.document import (
    ACCURACY_COLUMN,
    N_COLUMN,
    Column,
    Fact,
    Table,
    Text,
    formula,
    marked,
    model_name,
    prose,
)
from proofs_check.results.drawing import DRAWN_DIGITS, way_to
from proofs_check.results.result import Result

_COLUMNS = (
    N_COLUMN,
    Column("y", formula("y_n")),
    Column("v", formula("v_n"), rounding="up"),
    Column("u", formula("u_n")),
    Column("lower_printed", marked("$v_n - u_n$ as printed")),
    Column("lower_corrected", marked("$v_n - u_n$ corrected"), rounding="down"),
    ACCURACY_COLUMN,
)


@dataclass(frozen=True)
class Envelopes(Result):
    """Rows in increasing n. `failed_hypothesis` names a hypothesis of the lemma that fails."""

    model: Model | Psi
    rows: tuple[lemma.Envelope, ...]
    failed_hypothesis: str | None
    exact: bool = False

    def tables(self) -> list[Table]:
        rows = [
            (r.n, r.y, r.v, r.u, r.lower_printed, r.lower_corrected, r.accuracy) for r in self.rows
        ]
        failed = Column("failed_hypothesis", "", machine_only=True)
        return [
            Table(
                prose("Envelopes of the error for ", model_name(self.model)),
                _COLUMNS,
                rows,
                [Fact(failed, self.failed_hypothesis)],
                self._notes(),
                fractions=self.exact,
            )
        ]

    def drawn_rows(self) -> tuple[lemma.Envelope, ...]:
        if self.rows[2:]:
            return self.rows
        return envelopes(self.model, way_to([r.n for r in self.rows]), digits=DRAWN_DIGITS).rows

    def _notes(self) -> list[Text]:
        if self.failed_hypothesis:
            missing = "the envelopes do" if self.rows[0].v is None else "the lower envelope does"
            return [f"A hypothesis fails, so {missing} not apply: {self.failed_hypothesis}."]
        notes: list[Text] = [
            marked("As printed, $v_n - u_n$ is no lower bound: it lies above $y_n$.")
        ]
        if isinstance(self.model, Psi):
            notes.append("The lemma's hypotheses were tried at sample points, and none failed.")
        if any(row.u is None or row.u.accuracy is Accuracy.ESTIMATED for row in self.rows):
            how, last = "estimated by collocation", lemma.STEPPED_UP_TO
            if self.rows[-1].u is None:
                how, last = "left out", lemma.GEOMETRIC_UP_TO
            note = "Beyond $n$ = {}, $u_n$ is {}; --force steps it with a certificate."
            notes.append(marked(note, f"{last:,}", how))
        return notes


def envelopes(
    model: Model | Psi,
    n: Counts = "1..10",
    *,
    digits: int = DEFAULT_DIGITS,
    arithmetic: ArithmeticName = "auto",
    exact: bool = False,
    force: bool = False,
) -> Envelopes:
    """y_n, v_n, u_n, and v_n - u_n as printed and as corrected, at each n."""
    scalar, precision = require_scalar_map(model), Precision(digits, arithmetic, exact, force)
    rows = lemma.envelopes(scalar, parse_counts(n), precision)
    return Envelopes(model, tuple(rows), lemma.failed_hypothesis(scalar), exact)
