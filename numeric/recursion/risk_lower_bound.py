"""Lower bounds on all later risks, which show that a target is never reached.

With b_ki the infimum of p_k/p_i and pi_ij = w_i Y[i][j], nobody leaves decision k while
b_ki pi_kk > pi_ik for every i. The arguments are in docs/recursion.md.
"""

from fractions import Fraction
from functools import reduce
from itertools import permutations

from flint import arb

from numeric.core.arithmetic import Number, working_precision
from numeric.core.errors import Undecided
from numeric.model.model import Model
from numeric.model.ratios.infimum import is_rigorous, ratio_infimum
from numeric.recursion.finite import IntegerWalk
from numeric.recursion.reduction import absorbing_decision
from numeric.recursion.regions import RegionWalk
from numeric.recursion.walk import Walk

_BITS = 256


class Floor:
    def __init__(self, model: Model) -> None:
        self.model, laws = model, model.hypotheses
        with working_precision(_BITS) as balls:
            self.b = {
                (k, i): arb(ratio_infimum(balls, laws[k], laws[i]) * is_rigorous(laws[k], laws[i]))
                for k, i in permutations(range(model.size), 2)
            }

    def bound(self, state: list[list[Number]], risk: Number) -> Number:
        """An exact ball below every later risk. `state` has the columns of pi, as balls."""
        model, b = self.model, self.b
        with working_precision(_BITS) as balls:
            priors, total = [balls.number(w) for w in model.priors], arb(0)
            for k, column in enumerate(state):
                others = [i for i in range(model.size) if i != k]
                errors = sum((column[i] for i in others), arb(0))
                least = priors[k] - risk  # pi_kk never falls below this
                if k == absorbing_decision(model):
                    total += errors
                elif least > 0 and all(b[k, i] > 0 for i in others):
                    stay = self._staying(k, risk / least)
                    total += reduce(arb.min, (stay[i] * b[k, i] * least for i in others), errors)
            overall = reduce(arb.min, b.values()) * balls.number(min(model.priors)) / 2
            return max(arb(0), total.lower(), risk.min(overall).lower())

    def _staying(self, k: int, odds: Number) -> list[Number]:
        """The probabilities that p_k exceeds min(odds, 1) times every other density."""
        # A little more, so that a tie there is no tie for the rule.
        clipped = max(arb(2) ** -64, min(arb(1), odds.upper()))
        weight = Fraction(float(clipped * 65 / 64))
        weights = [Fraction(1) if i == k else weight for i in range(self.model.size)]
        model = Model(self.model.hypotheses, prior=[w / sum(weights) for w in weights])
        with working_precision(_BITS) as balls:
            walk: Walk = (
                RegionWalk(model, balls)
                if model.probabilities() is None
                else IntegerWalk(model, None)
            )
            try:
                walk.advance()
            except Undecided:
                return [arb(0)] * model.size
            return [arb(walk.probability(y)) for y in walk.columns[k]]
