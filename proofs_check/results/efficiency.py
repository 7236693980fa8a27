"""Section 4's rule beside the recursive rule, and the exponent that it attains."""

import contextlib
import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from numeric.calculus.counts import Counts, number_text, parse_count, parse_counts
from numeric.core import limits
from numeric.core.errors import InputError, option
from numeric.core.precision import ArithmeticName, Precision
from numeric.core.progress import listener, paced
from numeric.core.random_streams import CONFIDENCE, parse_seed
from numeric.core.value import Accuracy, Value
from numeric.efficiency.bayes_risk import BayesRisks
from numeric.efficiency.chernoff import Chernoff, chernoff
from numeric.efficiency.minimality import Minimality, minimality
from numeric.efficiency.risk import SAMPLES, Risks, RuleRisk, exponent_of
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
    record,
)
from proofs_check.results.iterate import iterate
from proofs_check.results.models import require_hypotheses
from proofs_check.results.result import Result

MONTE_CARLO = "monte-carlo"


@dataclass(frozen=True)
class EfficiencyRow:
    """`risk` is that of Section 4's rule. Either risk is None where it is out of reach.

    A Monte Carlo risk has an `interval`, and its `accuracy` is "monte-carlo". `full_memory` is the
    Bayes risk of all n observations under the model's priors.
    """

    n: int
    risk: Value | None
    recursive_risk: Value | None
    method: str | None = None
    interval: tuple[Value, Value] | None = None
    full_memory: Value | None = None

    @property
    def accuracy(self) -> str | None:
        if self.interval:
            return MONTE_CARLO
        return None if self.risk is None else self.risk.accuracy

    @property
    def exponent(self) -> Value | None:
        """log(risk) / n, which tends to alpha."""
        return exponent_of(self.risk, self.n) if self.risk else None


@dataclass(frozen=True)
class Efficiency(Result):
    model: Model
    chernoff: Chernoff
    minimality: Minimality
    rows: tuple[EfficiencyRow, ...]
    seed: int
    notes: tuple[str, ...] = ()
    exact: bool = False

    @property
    def alpha(self) -> Value | None:
        """The Chernoff exponent in nats; None, for minus infinity, if no two supports meet."""
        return self.chernoff.alpha

    def tables(self) -> list[Table]:
        sampled = any(row.interval for row in self.rows)
        columns = [
            N_COLUMN,
            Column("risk", "risk, efficient"),
            Column("recursive_risk", "risk, recursive"),
            Column("exponent", formula("log(risk)/n")),
            Column("low", f"{CONFIDENCE:.0%} from", "down", machine_only=not sampled),
            Column("high", "to", "up", machine_only=not sampled),
            ACCURACY_COLUMN,
            Column("method", "method", machine_only=True),
            Column("recursive_accuracy", "accuracy, recursive", machine_only=True),
            Column("full_memory", "risk, Bayes on all", machine_only=self.model.has_equal_priors),
            Column("full_memory_accuracy", "accuracy, Bayes", machine_only=True),
        ]
        rows = [
            (
                *(row.n, row.risk, row.recursive_risk, row.exponent),
                *(row.interval or (None, None)),
                *(row.accuracy, row.method),
                None if row.recursive_risk is None else row.recursive_risk.accuracy,
                *(row.full_memory, None if row.full_memory is None else row.full_memory.accuracy),
            )
            for row in self.rows
        ]
        facts, notes = self._facts(), [*self._remarks(), *self.notes]
        if sampled:
            facts.append(Fact(Column("seed", "seed"), self.seed))
            notes.append("A monte-carlo risk is from importance sampling; trust its interval only.")
        title = prose("Efficiency: ", model_name(self.model))
        return [Table(title, columns, rows, facts, notes, fractions=self.exact)]

    def _facts(self) -> list[Fact]:
        found = self.chernoff
        pairs: tuple[Cell, ...] = tuple((i + 1, k + 1) for i, k in found.worst_pairs)
        alpha, printed = (x or formula("-inf") for x in (found.alpha, found.printed))
        accuracy = found.alpha.accuracy if found.alpha else Accuracy.EXACT
        return [
            Fact(Column("alpha", "Chernoff exponent, nats"), alpha),
            Fact(Column("alpha_accuracy", "its accuracy"), accuracy),
            Fact(Column("worst_pair", "worst pair"), pairs[0] if pairs else None),
            Fact(Column("worst_pairs", "worst pairs", machine_only=True), pairs),
            Fact(Column("s", formula("s")), found.s),
            record("alpha_printed", printed),
            Fact(Column("minimal", "minimal family"), self.minimality.minimal),
        ]

    def _remarks(self) -> list[Text]:
        found = self.chernoff
        remarks: list[Text] = []
        if found.alpha is None:
            remarks.append("No two supports meet, so one observation decides without error.")
        elif found.s is None:
            remarks.append(marked("Every $s$ gives this exponent."))
        if len(found.worst_pairs) > 1:
            remarks.append(f"{len(found.worst_pairs)} pairs share the exponent to all its digits.")
        if not self.minimality.minimal:
            remarks.append(f"Minimality: {self.minimality.reason}. The rule does not need it.")
        if not self.model.has_equal_priors:
            remarks.append(
                marked("The efficient rule ignores the priors, so it can lose at small $n$.")
            )
            remarks += full_memory_notes([row.full_memory for row in self.rows])
        if any(
            row.recursive_risk and row.recursive_risk.accuracy == "estimated" for row in self.rows
        ):
            remarks.append("The recursive rule's risk is estimated, not certified.")
        return remarks


def efficiency(
    model: Model,
    n: Counts = "1,10,100",
    *,
    seed: int = 0,
    samples: int | str = SAMPLES,
    digits: int = 15,
    arithmetic: ArithmeticName = "auto",
    exact: bool = False,
    force: bool = False,
) -> Efficiency:
    """The Chernoff exponent, and at each n the risks of Section 4's rule and the recursive rule.

    `arithmetic` and `exact` apply to the risks; the exponent always comes from enclosures.

    >>> result = efficiency(Model("normal(-1,1)", "normal(1,1)"), n=10, digits=5)
    >>> print(result.alpha, result.rows[0].risk, result.rows[0].recursive_risk)
    -0.50000 0.00078270 0.020528
    """
    require_hypotheses(model, "efficiency")
    ns, precision = parse_counts(n), Precision(digits, arithmetic, exact, force)
    if (samples := parse_count(samples, "samples")) > limits.IMPORTANCE_SAMPLES:
        raise InputError(f"samples is limited to {limits.IMPORTANCE_SAMPLES:,}")
    risks = Risks(model, precision, parse_seed(seed), samples)
    found: dict[int, RuleRisk] = {}
    missed: dict[str, int] = {}
    for index in paced(len(ns), force):
        try:
            found[ns[index - 1]] = risks(ns[index - 1])
        except InputError as error:
            if exact:
                raise
            missed.setdefault(str(error), ns[index - 1])
    notes = [_left_empty("the efficient rule", *miss) for miss in missed.items()]
    recursive = recursive_risks(model, ns, precision, notes)
    rows = tuple(
        EfficiencyRow(n, risk.value, recursive.get(n), risk.method, risk.interval)
        if (risk := found.get(n))
        else EfficiencyRow(n, None, recursive.get(n))
        for n in ns
    )
    bayes = BayesRisks(model, precision)
    rows = tuple(replace(row, full_memory=bayes(row.n, found.get(row.n))) for row in rows)
    exponent = chernoff(model, precision)
    return Efficiency(model, exponent, minimality(model), rows, seed, tuple(notes), exact)


def recursive_risks(
    model: Model, ns: Sequence[int], precision: Precision, notes: list[str]
) -> dict[int, Value | None]:
    """The risks at as many of the first ns as `iterate` reaches, found by bisection."""
    risks: dict[int, Value | None] = {}
    reason, stop, count = "", len(ns), len(ns)
    while len(risks) < stop:
        try:
            with contextlib.nullcontext() if precision.force else _impatient():
                rows = iterate(model, ns[len(risks) : count], **vars(precision)).rows
            risks.update((row.n, row.risk) for row in rows)
        except InputError as error:
            reason, stop = str(error), count - 1
        count = (len(risks) + stop + 1) // 2
    if reason:
        notes.append(_left_empty("the recursive rule", reason, ns[stop]))
    return risks


@contextlib.contextmanager
def _impatient() -> Iterator[None]:
    """Stop a loop that is heading past its limit of time: one column should not hold up all."""
    outer, started = listener.get(), time.process_time()

    def watch(done: int, total: int | None) -> None:
        nonlocal started
        if done == 1:  # a new loop
            started = time.process_time()
        spent = time.process_time() - started
        if spent > 1 and (total or done) > done * limits.RECURSIVE_SECONDS / spent:
            raise InputError(
                f"it would take over {limits.RECURSIVE_SECONDS} seconds; "
                f"insist with {option('force')}"
            )
        if outer:
            outer(done, total)

    token = listener.set(watch)
    try:
        yield
    finally:
        listener.reset(token)


def full_memory_notes(risks: Sequence[Value | None]) -> list[Text]:
    """What a column of Bayes risks lacks."""
    name = "The Bayes risk of all observations is"
    estimated = any(risk is not None and risk.accuracy is Accuracy.ESTIMATED for risk in risks)
    notes: list[Text] = [f"{name} estimated where it has fewer digits than asked."] * estimated
    missing = any(risk is None for risk in risks)
    return notes + [f"{name} left empty where no method here reaches it."] * missing


def _left_empty(rule: str, reason: str, n: int) -> str:
    return f"The risk of {rule} is left empty from n = {number_text(n)}: {reason}."
