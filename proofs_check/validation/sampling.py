"""Whether a Monte Carlo estimate is as close as its number of paths allows."""

import math
from dataclasses import dataclass

from numeric.model.model import Model
from numeric.scalar.maps import Psi
from proofs_check.validation.names import entry_names

FALSE_ALARMS = 0.01  # at most, for a whole file


@dataclass(frozen=True)
class Sampling:
    """`values` are judged in all. An entry rests on its hypothesis's share of the paths."""

    paths: int
    values: int
    shares: dict[str, float]

    @classmethod
    def of(cls, paths: int, values: int, model: Model | Psi) -> "Sampling":
        priors = model.priors if isinstance(model, Model) else (0.5, 0.5)
        shares = [float(w) for w in priors for _ in priors]
        return cls(paths, values, dict(zip(entry_names(len(priors)), shares, strict=True)))

    def allows(self, name: str, x: float, p: float, q: float) -> bool:
        """Whether the frequency x fits the probability p = 1 - q.

        By Chernoff's bound, M paths stray as far as x to its side with a chance of at most
        exp(-M K), where K is the divergence of x from p. The mean of that over a binomial M also
        covers a fixed share of the paths, or all of them. The false alarms are split evenly over
        both sides of all values, so these may depend on each other in any way.
        """
        if not 0 <= x <= 1 or (x > 0 and p <= 0) or (x < 1 and q <= 0):
            return False
        divergence = sum(a * math.log(a / b) for a, b in ((x, p), (1 - x, q)) if a)
        loss = -self.shares.get(name, 1) * math.expm1(-divergence)
        level = FALSE_ALARMS / (2 * self.values)
        return loss < 1 and self.paths * math.log1p(-loss) > math.log(level)

    def can_see(self, name: str, p: float, q: float) -> bool:
        """Whether the event, and its opposite, are expected on some path."""
        return self.paths * self.shares.get(name, 1) * min(p, q) >= 1
