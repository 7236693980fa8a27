"""The Bayes risk of all n observations, under the model's priors."""

from collections.abc import Callable
from contextlib import suppress
from functools import cached_property

from numeric.core import limits
from numeric.core.errors import InputError
from numeric.core.precision import Precision
from numeric.core.value import Value
from numeric.efficiency.risk import Risks, RuleRisk
from numeric.model.model import Model
from numeric.model.reduction import pooled, reduced
from numeric.recursion.solve import trajectory

_MOST_TYPES = 3_000


class BayesRisks:
    """n -> the risk, or None if no method reaches it.

    >>> BayesRisks(Model("bernoulli(3/4)", "bernoulli(1/4)", prior="0.3,0.7"), Precision())(2)
    <0.175 exact>
    """

    def __init__(self, model: Model, precision: Precision) -> None:
        self.model, self.precision = reduced(model), precision

    def __call__(self, n: int, efficient: RuleRisk | None = None) -> Value | None:
        """For equal priors the `efficient` rule is the Bayes rule. Pass its risk if it is known."""
        model = self.model
        with suppress(InputError):
            if model.has_equal_priors:
                found = efficient or self._efficient.computed(n)
                if found and not found.interval:
                    return found.value
            if summary := model if n == 1 else pooled(model, n, _MOST_TYPES):
                return trajectory(summary, [1], self.precision).states[0].risk
        with suppress(InputError):
            if model.size == 2 and n <= limits.SAMPLED_N and not self.precision.exact:
                return self._convolved(n)
        return None

    @cached_property
    def _efficient(self) -> Risks:
        return Risks(self.model, self.precision)

    @cached_property
    def _convolved(self) -> Callable[[int], Value | None]:
        from numeric.efficiency.convolution import Convolution  # and with it NumPy

        return Convolution(self.model, self.precision.digits)
