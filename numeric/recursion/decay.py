"""For two densities whose supports each reach beyond the other: errors that fall geometrically.

The error e_k of decision k is put right beyond the support of p_k, which has a fixed chance a_k,
and in a region inside it that thins out too fast to be followed. If that region has the chance
t_k at the most, e_k keeps between 1 - a_k - t_k and 1 - a_k of itself. The right decisions that are
spoilt there weigh less than the errors put right, so they add at most t_k e_k to the other error.
"""

from functools import cache
from math import inf

from flint import arb, arb_mat

from numeric.core.arithmetic import working_precision
from numeric.model.model import Model
from numeric.model.supports import probability
from numeric.recursion.cycles.powers import Powers
from numeric.recursion.risk_lower_bound import RiskLowerBound

_FIRST_STEPS = 1 << 24  # after which the regions are bounded anew
_MOST_DELAY = 20_000


def decays(model: Model) -> bool:
    """Whether it is such a pair, and the two supports overlap."""
    laws = model.densities
    if not len(laws) == model.size == 2:
        return False
    (a, b), (c, d) = sorted(
        (-inf if low is None else low, inf if high is None else high)
        for low, high in (law.support for law in laws)
    )
    return a < c < b < d


class Decay:
    """It is to give `bits` bits as far as the step `horizon`."""

    def __init__(self, model: Model, bits: int, horizon: int) -> None:
        self.bounds = RiskLowerBound(model, 2 * (bits + horizon.bit_length()) + 64)
        laws = model.densities
        with working_precision(self.bounds.bits) as balls:
            self.beyond = []
            for own, other in laws, laws[::-1]:
                (low, high), (_, far) = own.support, other.support
                ends_first = high is not None and (far is None or high < far)
                outside = (high, None) if ends_first else (None, low)
                self.beyond.append(probability(balls, other, *outside))
        # Steps thin the regions out by about then. Unless that is far, a jump would not pay.
        thinned = 3 * bits / min(self.beyond)
        self.delay = int(float(thinned)) if thinned < _MOST_DELAY else 0

    def start(self, state: list[list[arb]]) -> None:
        """Count steps from these columns of pi."""
        self._stages = cache(self._stage)
        self._errors = arb_mat([[state[0][1], state[1][0]]])

    def _stage(self, later: bool) -> tuple[arb_mat, Powers]:
        errors = self._errors
        if later:
            errors, powers = self._stages(False)
            errors = powers.after(errors, _FIRST_STEPS)
        risk, step = sum(errors.entries(), arb(0)).upper(), arb_mat(2, 2)
        for k, (prior, beyond) in enumerate(zip(self.bounds.priors, self.beyond, strict=True)):
            odds = (risk / (prior - risk)).upper()  # that no later step exceeds
            thin = self.bounds.leaving(k, odds)[1 - k] - beyond if odds > 0 else arb.nan()
            step[k, 1 - k] = thin.union(0)
            step[k, k] = 1 - beyond - step[k, 1 - k]
        return errors, Powers(step)

    def errors(self, steps: int) -> list[arb]:
        """Those of the two decisions, so many steps after the start."""
        with working_precision(self.bounds.bits):
            errors, powers = self._stages(later := steps > _FIRST_STEPS)
            return powers.after(errors, steps - later * _FIRST_STEPS).entries()
