"""The risk of Theorem 4.1's rule, which is the maximum-likelihood rule, on n observations."""

import operator
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, reduce
from typing import TYPE_CHECKING, Literal

from numeric.core.arithmetic import Arithmetic, R, Rationals, working_precision
from numeric.core.errors import InputError
from numeric.core.matrices import pairs
from numeric.core.precision import Precision, evaluate, refuse_inexact
from numeric.core.value import Accuracy, Value
from numeric.efficiency.closed_forms import closed_form
from numeric.efficiency.counting import errors_by_types, log_work, sufficient_masses
from numeric.model.model import Model

if TYPE_CHECKING:
    from numeric.efficiency.sampling import Sampler

TYPES_LOG_WORK = 6.6  # some seconds; past it the risk is sampled
TYPES_LOG_WORK_INSISTED = 9.5  # about an hour, if the user insists
SAMPLES = 10_000


@dataclass(frozen=True)
class RuleRisk:
    """A Monte Carlo figure has an `interval`, and no value if no error was drawn."""

    value: Value | None
    method: Literal["closed form", "types", "one step", "importance sampling"]
    interval: tuple[Value, Value] | None = None


def exponent_of(risk: Value, n: int) -> Value:
    """log(risk) / n, for a risk above 0."""
    with working_precision(Precision(risk.digits).bits + 40):
        accuracy = Accuracy.weakest(risk.accuracy, Accuracy.CERTIFIED)
        return Value(risk.ball().log() / n, accuracy, risk.digits)


class Risks:
    """n -> the risk, by the best method that reaches n. If none does, it raises `InputError`.

    >>> Risks(Model("bernoulli(1/4)", "bernoulli(3/4)"))(3)
    RuleRisk(value=<0.15625 exact>, method='closed form', interval=None)
    """

    def __init__(
        self,
        model: Model,
        precision: Precision | None = None,
        seed: int = 0,
        samples: int = SAMPLES,
    ) -> None:
        self.model, self.precision = model, precision or Precision()
        self.seed, self.samples = seed, samples
        self._form = closed_form(model)
        rows = model.probabilities()
        self._masses = sufficient_masses(rows) if rows and not self._form else None

    def __call__(self, n: int) -> RuleRisk:
        if found := self.computed(n):
            return found
        refuse_inexact(self.precision, "the risk of Section 4's rule can only be sampled here")
        value, low, high = self._sampler.risk(n, self.samples, self.seed)
        return RuleRisk(value, "importance sampling", (low, high))

    def computed(self, n: int) -> RuleRisk | None:
        """The risk, if it can be had without sampling."""
        precision = self.precision
        if form := self._form:

            def compute(ops: Arithmetic[R]) -> list[R]:
                return [self._mean(ops, form(ops, n))]

            guard = 20 + 2 * n.bit_length()  # the exponents are of the size of n
            (value,) = evaluate(compute, precision, guard)
            return RuleRisk(value, "closed form")
        limit = TYPES_LOG_WORK_INSISTED if precision.exact or precision.force else TYPES_LOG_WORK
        if self._masses and log_work(self._masses, n) <= limit:
            risk = self._mean(Rationals(), errors_by_types(self._masses, n, self.model.ties))
            return RuleRisk(Value.exact(risk, precision.digits), "types")
        return self._one_step() if n == 1 else None

    def _mean(self, ops: Arithmetic[R], errors: Sequence[R]) -> R:
        return sum(map(operator.mul, map(ops.number, self.model.priors), errors), ops.number(0))

    def _one_step(self) -> RuleRisk | None:
        """On one observation the rule is the Bayes rule for equal priors."""
        from numeric.recursion.solve import trajectory

        try:
            level = Model(*self.model.hypotheses, ties=self.model.ties)
            matrix = trajectory(level, [1], self.precision).states[0].matrix
        except InputError:
            return None
        priors = self.model.priors
        errors = (matrix[k][j] * priors[k] for k, j in pairs(self.model.size))
        return RuleRisk(reduce(operator.add, errors), "one step")

    @cached_property
    def _sampler(self) -> "Sampler":
        from numeric.efficiency.sampling import Sampler

        return Sampler(self.model)
