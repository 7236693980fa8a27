"""Judging another implementation by its result file."""

import gc
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from numeric.calculus.counts import parse_count
from numeric.core import limits
from numeric.core.errors import InputError
from numeric.model.model import Model
from numeric.scalar.maps import Psi
from proofs_check.document import N_COLUMN, Column, Fact, Table, model_name, prose, record
from proofs_check.results.result import Result
from proofs_check.validation.comparison import DEFAULT_RTOL
from proofs_check.validation.reading import Names, Source, read_results
from proofs_check.validation.sampling import FALSE_ALARMS
from proofs_check.validation.verdict import FileVerdict, judge_results

FAULT_COLUMNS = (
    Column("quantity", "quantity"),
    Column("found", "found"),
    Column("expected", "expected"),
    Column("relative_error", "relative error"),
)
_AGREEMENT_COLUMNS = (
    Column("quantity", "quantity"),
    Column("digits", "digits that agree"),
    Column("compared", "compared"),
    Column("wrong", "wrong"),
    Column("missing", "missing"),
    Column("uninformative", "too coarse"),
    Column("printed", "printed to"),
    Column("limited_by_printing", "", machine_only=True),
)


class Validation(FileVerdict, Result):
    def tables(self) -> list[Table]:
        facts = [
            Fact(Column("passed", "passed"), self.passed),
            Fact(Column("compared", "values compared"), self.compared),
            Fact(Column("rtol", "relative tolerance"), self.rtol),
            Fact(Column("ties", "tie rule"), self.ties),
            Fact(Column("first_bad_n", "first bad n"), self.first_bad_n),
            record("mistake", self.mistake),
            Fact(Column("diagnosis", "diagnosis"), self.explanation),
        ]
        if self.samples:
            facts.append(record("samples", self.samples))
            facts.append(record("false_alarms", FALSE_ALARMS))
        rows = [
            (
                *(q.name, q.digits, q.compared, q.wrong, q.missing, q.uninformative),
                *(str(q.printing), q.limited_by_printing),
            )
            for q in self.quantities
        ]
        title = prose(
            "Results for ", model_name(self.model), ": PASSED" if self.passed else ": FAILED"
        )
        tables = [Table(title, _AGREEMENT_COLUMNS, rows, facts, self.notes, key="quantities")]
        if self.faults:
            faults = [(f.n, f.quantity, f.found, f.expected, f.error) for f in self.faults]
            columns = (N_COLUMN, *FAULT_COLUMNS)
            tables.append(Table("The first bad values", columns, faults, key="faults"))
        return tables


def validate(
    results: Source,
    model: Model | Psi,
    *,
    rtol: float = DEFAULT_RTOL,
    columns: Names = None,
    ignore: Sequence[str] = (),
    samples: int | str | None = None,
    force: bool = False,
) -> Validation:
    """Judge a result file, by its path or open.

    `columns` stands in for a header, and the columns named in `ignore` are not checked.
    With `samples`, the values are Monte Carlo estimates from that many paths.

    >>> import io
    >>> validate(io.StringIO("n,y\\n1,3/16\\n2,39/256"), Psi("y - y^2", y1="1/4")).mistake
    'index-shift'
    """
    size = model.size if isinstance(model, Model) else 2
    paths = None if samples is None else parse_count(samples, "samples")
    if paths and paths > limits.SIMULATED_PATHS:
        raise InputError(f"samples is limited to {limits.SIMULATED_PATHS:,}")
    with _collecting_seldom():
        found = read_results(results, size, columns, ignore)
        return Validation(**vars(judge_results(found, model, rtol, paths, force)))


@contextmanager
def _collecting_seldom() -> Iterator[None]:
    """A long file is millions of small objects, and scanning them for cycles doubles the time."""
    usual = gc.get_threshold()
    gc.set_threshold(1_000_000)
    try:
        yield
    finally:
        gc.set_threshold(*usual)
