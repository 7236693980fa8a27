"""Fabian and Špaček's process, simulated, against the Bayes loss."""

from dataclasses import dataclass

from numeric.calculus.counts import Counts, number_text, parse_counts
from numeric.core import limits
from numeric.core.errors import InputError
from numeric.core.precision import ArithmeticName, Precision
from numeric.core.progress import paced
from numeric.core.random_streams import CONFIDENCE, parse_seed
from numeric.core.value import Value
from numeric.experience.bayes import bayes_loss
from numeric.experience.expected import ExpectedLoss
from numeric.experience.induction import DecisionFunction, bayes_function
from numeric.experience.problem import EXAMPLE, Losses, Problem
from numeric.experience.process import Progress, Statistician, run_process
from numeric.model.model import GivenNumber, Model
from proofs_check.document import (
    N_COLUMN,
    Column,
    Fact,
    ModelName,
    Table,
    marked,
    model_name,
    prose,
)
from proofs_check.results.models import require_hypotheses
from proofs_check.results.result import Result

_TRACE_POINTS = 200


@dataclass(frozen=True)
class ExperienceRow(Progress):
    """Monte Carlo figures from one run, and `expected_loss`, which is computed.

    That is the expected loss on problem n alone, for two distributions on a finite alphabet.
    """

    expected_loss: Value | None = None


@dataclass(frozen=True)
class Experience(Result):
    """`trace` is the same run at about 200 values of n, for drawing.

    `decision_function` is the Bayes one for the true prior, on a finite alphabet.
    """

    problem: Problem
    bayes_loss: Value
    rows: tuple[ExperienceRow, ...]
    trace: tuple[Progress, ...]
    seed: int
    decision_function: DecisionFunction | None = None
    notes: tuple[str, ...] = ()
    exact: bool = False

    @property
    def model(self) -> Model:
        return self.problem.model

    @property
    def name(self) -> ModelName:
        options = (f"; {name} {value}" for name, value in self.problem.options().items())
        return ModelName((*model_name(self.model).parts, *options))

    def tables(self) -> list[Table]:
        hidden = all(row.expected_loss is None for row in self.rows)
        columns = [
            N_COLUMN,
            Column("mean_loss", "mean loss"),
            Column("low", f"{CONFIDENCE:.0%} from", "down"),
            Column("high", "to", "up"),
            Column("estimate", "estimated prior", spread="pi"),
            Column("accuracy", "accuracy", machine_only=True),
            Column("expected_loss", marked("expected loss at $n$"), machine_only=hidden),
            Column("expected_accuracy", "its accuracy", machine_only=hidden),
        ]
        rows = [
            (
                *(row.n, row.mean_loss, *row.interval, row.estimate, "monte-carlo"),
                row.expected_loss,
                None if row.expected_loss is None else row.expected_loss.accuracy,
            )
            for row in self.rows
        ]
        facts = [
            Fact(Column("bayes_loss", "Bayes loss"), self.bayes_loss),
            Fact(Column("bayes_accuracy", "its accuracy"), self.bayes_loss.accuracy),
            Fact(Column("seed", "seed"), self.seed),
        ]
        if self.decision_function and self.problem.observations > 1:
            taken = Value.exact(self.decision_function.mean_observations(), self.bayes_loss.digits)
            facts.insert(2, Fact(Column("mean_observations", "its mean observations"), taken))
        notes = [
            "The mean loss and the estimate are Monte Carlo figures from one run. The interval is "
            "for the expected loss of the decision functions used so far.",
            *self.notes,
        ]
        title = prose("Experience: ", self.name)
        return [Table(title, columns, rows, facts, notes, fractions=self.exact)]


def experience(
    model: Model = EXAMPLE,
    n: Counts = "1,10,100,1000,1e4,1e5",
    *,
    loss: Losses = None,
    observations: int = 1,
    cost: GivenNumber = 0,
    seed: int = 0,
    digits: int = 15,
    arithmetic: ArithmeticName = "auto",
    exact: bool = False,
    force: bool = False,
) -> Experience:
    """Solve problems one after another, each with the prior estimated from those before.

    The model's priors are the true ones. `loss` has a row for each hypothesis and a column for each
    decision. A problem takes from 1 to `observations` observations, at `cost` each. The defaults
    are those of the paper's example.

    >>> result = experience(n=10_000)
    >>> print(result.bayes_loss, round(result.rows[-1].mean_loss, 1))
    0.2 0.2
    """
    require_hypotheses(model, "experience")
    problem, ns = Problem(model, loss, observations, cost), parse_counts(n)
    precision, seed = Precision(digits, arithmetic, exact, force), parse_seed(seed)
    if ns[-1] > limits.PROBLEMS:
        raise InputError(f"the process is limited to {number_text(limits.PROBLEMS)} problems")
    traced = sorted({round(ns[-1] ** (j / _TRACE_POINTS)) for j in range(_TRACE_POINTS + 1)})
    statistician = Statistician(problem)
    notes = _sampling_notes(problem, statistician.estimator.depth)
    rule = bayes_function(problem) if model.probabilities() else None
    least = Value.exact(rule.loss(), digits) if rule else bayes_loss(problem, precision)
    if least.interval()[0] > (blind := problem.blind_loss):
        notes.append(
            f"Deciding with no observation would lose only {number_text(blind)}, but nothing "
            "would be learnt: every problem takes at least one."
        )
    seen = {step.n: step for step in run_process(statistician, sorted({*ns, *traced}), seed, force)}
    expected = _expected_losses(problem, ns, precision, notes)
    rows = tuple(ExperienceRow(**vars(seen[n]), expected_loss=expected.get(n)) for n in ns)
    trace = tuple(seen[n] for n in traced)
    return Experience(problem, least, rows, trace, seed, rule, tuple(notes), exact)


def _sampling_notes(problem: Problem, depth: int) -> list[str]:
    if depth == 1:
        return []
    share = "about n^(2/3) of the first n problems take" if problem.cost else "every problem takes"
    return [f"It takes {depth} observations to identify the prior, so {share} at least {depth}."]


def _expected_losses(
    problem: Problem, ns: list[int], precision: Precision, notes: list[str]
) -> dict[int, Value]:
    losses: dict[int, Value] = {}
    if ExpectedLoss.covers(problem):
        expected = ExpectedLoss(problem, precision)
        try:
            for index in paced(len(ns), precision.force):
                losses[ns[index - 1]] = expected(ns[index - 1])
        except InputError as error:
            first = number_text(ns[min(len(losses), len(ns) - 1)])
            notes.append(f"The expected loss is left empty from n = {first}: {error}.")
    return losses
