"""Monte Carlo of the rule (2.1), beside the risk that (2.3) gives."""

from dataclasses import dataclass

from numeric.calculus.counts import Counts, parse_count, parse_counts
from numeric.core.precision import ArithmeticName, Precision
from numeric.core.random_streams import CONFIDENCE, parse_seed
from numeric.core.value import DEFAULT_DIGITS, Value
from numeric.model.model import Model
from numeric.simulation import (
    confidence_interval,
    decision_counts,
    digits_for_ties,
    require_within_limits,
)
from proofs_check.document import (
    ACCURACY_COLUMN,
    N_COLUMN,
    Column,
    Fact,
    Table,
    model_name,
    prose,
    record,
)
from proofs_check.results.iterate import iterate
from proofs_check.results.models import require_hypotheses
from proofs_check.results.result import Result

_COLUMNS = (
    N_COLUMN,
    Column("errors", "errors"),
    Column("estimate", "simulated risk"),
    Column("low", "low", "down"),
    Column("high", "high", "up"),
    Column("risk", "computed risk"),
    ACCURACY_COLUMN,
    Column("covered", "in the interval"),
    Column("counts", "counts", spread="count", machine_only=True),
)


@dataclass(frozen=True, slots=True)
class SimulatedRow:
    """`counts[k][j]` paths had hypothesis k and decided j. `risk` is computed, not simulated."""

    n: int
    counts: tuple[tuple[int, ...], ...]
    errors: int
    estimate: float
    low: float
    high: float
    risk: Value

    @property
    def covered(self) -> bool:
        """Whether the confidence interval holds the computed risk."""
        return self.low <= 10 ** self.risk.log10() <= self.high


@dataclass(frozen=True)
class Simulation(Result):
    """Rows in increasing n, all from the same `samples` paths."""

    model: Model
    rows: tuple[SimulatedRow, ...]
    samples: int
    seed: int
    exact: bool = False

    def tables(self) -> list[Table]:
        rows = [
            (r.n, r.errors, r.estimate, r.low, r.high, r.risk, r.risk.accuracy, r.covered, r.counts)
            for r in self.rows
        ]
        facts = [
            Fact(Column("samples", "samples"), self.samples),
            Fact(Column("seed", "seed"), self.seed),
            record("confidence", CONFIDENCE),
        ]
        note = (
            f"Each interval is Clopper and Pearson's at {CONFIDENCE:.0%}, and may miss by chance. "
            "The rows share their paths, and tend to miss together."
        )
        title = prose("Simulation of the recursive Bayes rule for ", model_name(self.model))
        return [Table(title, _COLUMNS, rows, facts, [note], fractions=self.exact)]


def simulate(
    model: Model,
    n: Counts = "1..10",
    *,
    seed: int = 0,
    samples: int | float | str = 100_000,
    digits: int = DEFAULT_DIGITS,
    arithmetic: ArithmeticName = "auto",
    exact: bool = False,
    force: bool = False,
) -> Simulation:
    """The share of wrong decisions among `samples` random paths, with confidence intervals.

    >>> row = simulate(Model("bernoulli(0.7)", "bernoulli(0.3)"), 5, seed=1).rows[0]
    >>> row.risk, round(row.estimate, 2)
    (<0.3 exact>, 0.3)
    """
    require_hypotheses(model, "a simulation")
    Precision(digits, arithmetic, exact, force)
    ns, seed, paths = parse_counts(n), parse_seed(seed), parse_count(samples, "samples")
    require_within_limits(model, ns[-1], paths)
    computed = iterate(
        model,
        range(1, ns[-1] + 1),
        digits=max(digits, digits_for_ties(model)),
        arithmetic=arithmetic,
        exact=exact,
        force=force,
    ).rows
    counts = decision_counts(model, [row.matrix for row in computed], ns, paths, seed, force)
    rows = []
    for step, table in zip(ns, counts, strict=True):
        errors, risk = paths - int(table.trace()), computed[step - 1].risk
        figures = errors / paths, *confidence_interval(errors, paths)
        shown = risk.with_digits(digits)
        rows.append(SimulatedRow(step, tuple(map(tuple, table.tolist())), errors, *figures, shown))
    return Simulation(model, tuple(rows), paths, seed, exact)
