"""The recursive Bayes rule on a user's own observations."""

import math
import os
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from fractions import Fraction
from io import IOBase
from itertools import count, islice
from typing import SupportsFloat, TypeAlias, cast

import numpy as np

from numeric.core import limits
from numeric.core.errors import InputError, option, quoted, unknown
from numeric.core.matrices import Matrix
from numeric.core.precision import Precision
from numeric.core.progress import paced
from numeric.core.random_streams import parse_seed
from numeric.core.value import Value
from numeric.decisions import Decider
from numeric.model.model import Model
from numeric.simulation import digits_for_ties
from proofs_check.document import N_COLUMN, Column, Fact, Table, model_name, prose, record
from proofs_check.results.iterate import PART_ROWS, in_parts
from proofs_check.results.models import require_hypotheses
from proofs_check.results.result import Result
from proofs_check.validation.observations import Observations
from proofs_check.validation.reading import Source

ObservedData: TypeAlias = Source | Iterable[SupportsFloat]

_FIRST_STRETCH, _GROWTH = 32, 8  # of the steps that are prepared, since the last is not known
_DOUBLE_DIGITS = 17
_COLUMNS = N_COLUMN, Column("observation", "observation"), Column("decision", "decision")


class RecursiveRule:
    """Holds `n` and `decision`, in memory that hardly grows with n. Hypotheses count from 0.

    `seed` matters only where ties are split.

    >>> rule = RecursiveRule(Model("normal(-1,1)", "normal(1,1)"))
    >>> list(rule.decisions([-0.3, 0.8, 1.2])), rule.n
    ([0, 0, 1], 3)
    """

    def __init__(self, model: Model, seed: int = 0) -> None:
        require_hypotheses(model, "a rule")
        self.model, self.n = model, 0
        self.decision: int | None = None
        self._precision = Precision(digits_for_ties(model), force=True)
        self._decider = Decider(model, self._precision.digits)
        self._step, self._prepared = self._decider.first, 0
        self._matrices = self._from(1)
        self._rng = np.random.default_rng(parse_seed(seed))

    def update(self, x: SupportsFloat) -> int:
        """Take one observation, and return the decision. A refused one changes nothing."""
        observed = _number(x)
        if self._prepared < self.n:
            try:
                matrix = next(self._matrices)
            except BaseException:  # which ends a generator, and the caller may carry on
                self._matrices = self._from(self.n)
                raise
            self._step, self._prepared = self._decider.after(matrix), self.n
        previous = self.decision or 0
        self.decision = self._decider.decide_one(self._step, previous, observed, self._rng)
        self.n += 1
        return self.decision

    def decisions(self, observations: Iterable[SupportsFloat]) -> Iterator[int]:
        """The decision after each observation."""
        return map(self.update, observations)

    def _from(self, n: int) -> Iterator[Matrix[Value]]:
        while True:
            steps = range(n, n := max(_GROWTH * n, _FIRST_STRETCH))
            for part in in_parts(self.model, steps, self._precision, _FIRST_STRETCH):
                yield from (row.matrix for row in part.rows)


def _number(x: SupportsFloat) -> float:
    try:
        number = math.nan if x is np.ma.masked or np.ndim(cast(float, x)) else float(x)
    except (TypeError, ValueError, OverflowError):
        number = math.nan
    if math.isfinite(number):
        return number
    if x is None or x is np.ma.masked or str(x) in ("nan", "<NA>"):
        raise InputError("the observation is missing")
    raise InputError(f"{quoted(str(x))} is not a finite number")


@dataclass(frozen=True, slots=True)
class DecisionRow:
    n: int
    observation: float
    decision: int


@dataclass(frozen=True)
class Decisions(Result):
    """A row for each observation. Hypotheses count from 0 here, and from 1 in the tables.

    `column` is the header of the column that was read, if it had one.
    """

    model: Model
    rows: tuple[DecisionRow, ...]
    column: str | None = None

    @property
    def decision(self) -> int:
        """The last one."""
        return self.rows[-1].decision

    def tables(self) -> list[Table]:
        rows = [
            (r.n, Value.exact(Fraction(repr(r.observation)), _DOUBLE_DIGITS), r.decision + 1)
            for r in self.rows
        ]
        facts = [Fact(Column("column", "column"), self.column)] * bool(self.column)
        facts.append(record("decision", self.decision + 1))
        title = prose("Decisions of the recursive Bayes rule for ", model_name(self.model))
        return [Table(title, _COLUMNS, rows, facts)]


def decide(
    data: ObservedData, model: Model, *, column: str | None = None, seed: int = 0
) -> Decisions:
    """The decision after each observation of a file, an open file, an array or a data frame.

    >>> decide([1, 0, 0, 4], Model("poisson(1)", "poisson(3)")).decision
    1
    """
    found, *more = islice(decisions_in_parts(data, model, column, seed, limits.ROWS), 2)
    if more:
        raise InputError(
            f"a table is limited to {limits.ROWS:,} rows; for more use {option('format')} csv "
            "in the command, or RecursiveRule in Python"
        )
    return found


def decisions_in_parts(
    data: ObservedData, model: Model, column: str | None, seed: int, size: int = PART_ROWS
) -> Iterator[Decisions]:
    rule, file = RecursiveRule(model, seed), None
    numbered: Iterable[tuple[int, SupportsFloat]]
    if isinstance(data, str | os.PathLike | IOBase):
        numbered = file = Observations(cast(Source, data), column)
    else:
        numbered = zip(count(1), _column_of(data, column))

    def rows() -> Iterator[DecisionRow]:
        for (place, x), _ in zip(numbered, paced(None, force=True), strict=False):
            try:
                decision = rule.update(x)
            except InputError as error:
                where = file.place(place) if file else f"observation {place:,}"
                raise InputError(f"{where}: {error}") from None
            yield DecisionRow(rule.n, float(x), decision)

    decided = rows()
    while part := tuple(islice(decided, size)):
        yield Decisions(model, part, file.column if file else column)
    if not rule.n:
        raise InputError("there are no observations")


def _column_of(data: object, column: str | None) -> Iterable[SupportsFloat]:
    """A data frame or a mapping has columns, and anything else is one."""
    if hasattr(data, "keys") and getattr(data, "ndim", 2) == 2:
        table = cast(dict[object, Iterable[SupportsFloat]], data)
        names = {str(name): name for name in table}
        if column is None and len(names) != 1:
            raise InputError(f"choose one of {', '.join(names)} with {option('column')}")
        if (name := next(iter(names)) if column is None else str(column)) not in names:
            raise unknown("column", name, names)
        return table[names[name]]
    if column is not None or not isinstance(data, Iterable):
        raise InputError(f"give a file, a sequence of numbers, or a table with {option('column')}")
    return data[:, 0] if isinstance(data, np.ndarray) and data.shape[1:] == (1,) else data
