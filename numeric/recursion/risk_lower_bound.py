"""Lower bounds on all later risks, and so on the limit. See docs/internals/recursion.md.

With b_ki the infimum of p_k/p_i and pi_ij = w_i Y[i][j], nobody goes from decision k to i while
b_ki pi_kk > pi_ik. A state is the columns of pi, as balls.
"""

from functools import cached_property, reduce
from graphlib import CycleError, TopologicalSorter

from flint import arb

from numeric.core.arithmetic import working_precision
from numeric.core.errors import Undecided
from numeric.core.matrices import pairs
from numeric.model.model import Model
from numeric.model.ratios.infimum import is_rigorous, ratio_infimum
from numeric.recursion.cutter import Cutter
from numeric.recursion.reduction import absorbing_decision
from numeric.recursion.walk import ball

_GUESSES = 8


class RiskLowerBound:
    def __init__(self, model: Model, bits: int = 256) -> None:
        self.model, self.bits, laws = model, bits, model.hypotheses
        self.absorbing = absorbing_decision(model)
        self.others = [[i for i in range(model.size) if i != k] for k in range(model.size)]
        rigorous = {(k, i): is_rigorous(laws[k], laws[i]) for k, i in pairs(model.size)}
        self.is_sharp = all(rigorous.values())  # or else 0 stands in for some b
        with working_precision(bits) as balls:
            self.priors = [balls.number(w) for w in model.priors]
            self.b = {
                (k, i): arb(ratio_infimum(balls, laws[k], laws[i]) * proved)
                for (k, i), proved in rigorous.items()
            }

    def bound(self, state: list[list[arb]], risk: arb) -> arb:
        """An exact ball below every later risk."""
        with working_precision(self.bits):
            overall = risk.min(reduce(arb.min, self.b.values()) * reduce(arb.min, self.priors) / 2)
            found = [sum(self.floors(state, risk), arb(0)), risk - self.movement(state), overall]
            found += (self._shut_in(state, risk, j) for j in range(self.model.size))
            return max([arb(0), *(x.lower() for x in found if x.is_finite())])

    def floors(self, state: list[list[arb]], risk: arb) -> list[arb]:
        """For each decision, an exact ball that the sum of its errors never falls below.

        Floors hold for ever if one step cannot break them. They are guessed from above.
        """
        with working_precision(self.bits):
            rows = zip(state, self.others, strict=True)
            guess = errors = [sum((c[i] for i in others), arb(0)).lower() for c, others in rows]
            for attempt in range(_GUESSES):
                kept = self._after_a_step(guess, errors, risk.upper())
                if all(x >= y for x, y in zip(kept, guess, strict=True)):
                    return kept
                pairs = zip(kept, guess, strict=True)
                guess = [max(arb(0), y.min(x - (y - x) * 2**attempt).lower()) for x, y in pairs]
            return self._after_a_step([arb(0)] * len(guess), errors, risk.upper())

    def _after_a_step(self, floors: list[arb], errors: list[arb], risk: arb) -> list[arb]:
        """Floors under the errors, as long as those of the step before were above `floors`."""
        kept = []
        for k, others in enumerate(self.others):
            most = (risk - sum((floors[j] for j in others), arb(0))).upper()
            base, b = self.priors[k] - risk, [self.b[k, i] for i in others]
            if k == self.absorbing:
                kept.append(errors[k])
            elif base > 0 and all(0 < x < 1 for x in b):
                # pi_kk is at least `base` plus the errors. To move anyone, pi_ik must reach this.
                least = {i: x * base / (1 - x) for i, x in zip(others, b, strict=True)}
                movers = [i for i in others if not least[i] > most]
                stay = self._staying(k, most / (base + most)) if movers else []
                left = reduce(arb.min, (stay[i] * least[i] for i in movers), errors[k])
                kept.append(max(arb(0), left.lower()))
            else:
                kept.append(arb(0))
        return kept

    def leaving(self, k: int, odds: arb) -> list[arb]:
        """For a pair, the chances that p_k is below `odds` times the other density; or NaN."""
        return self._moves(k, odds, 1 - k, arb.nan())

    def _staying(self, k: int, odds: arb) -> list[arb]:
        """The probabilities that p_k exceeds `odds` times every other density, or less."""
        odds = (odds * (1 + arb(2) ** -(self.bits // 2))).upper()  # a tie there is no tie here
        return self._moves(k, odds, k, arb(0))

    def _moves(self, k: int, odds: arb, decision: int, unknown: arb) -> list[arb]:
        size = self.model.size
        try:
            split = self._cutter.divide(k, [arb(1) if i == k else odds for i in range(size)])
            moves = self._cutter.moves(split, split.edges)
        except Undecided:
            return [unknown] * size
        return list(map(ball, moves.get(decision, [arb(0)] * size)))

    @cached_property
    def _cutter(self) -> Cutter:
        with working_precision(self.bits) as balls:
            return Cutter(self.model, balls)

    def _shut_in(self, state: list[list[arb]], risk: arb, first: int) -> arb:
        """The chance of deciding within a set that can no longer be left, when outside it is true.

        The set is the least that holds `first` and that no unbounded ratio leads out of.
        """
        inside, indices = [first], range(self.model.size)
        for j in inside:
            inside += [k for k in indices if k not in inside and not self.b[j, k] > 0]
        pairs = [(j, k) for j in inside for k in indices if k not in inside]
        total = sum((state[j][k] for j, k in pairs), arb(0))
        # While it is shut, `total` cannot fall. So the errors under j are at most the rest.
        shut = all(risk < self.b[j, k] * (self.priors[j] - (risk - total)) for j, k in pairs)
        return total if shut else arb(0)

    def movement(self, state: list[list[arb]]) -> arb:
        """A bound on all that will ever move, if decisions can only be revised in one order.

        What goes from j to i is likeliest under i. So in all it is at most pi_ij, plus whatever
        enters j. The bound holds if no other move opens up within that distance of the state.
        """
        reach = arb(0)
        for _ in range(_GUESSES):
            sources = {
                i: [
                    j
                    for j in others
                    if j != self.absorbing
                    and not self.b[j, i] * (state[j][j] - reach) > state[j][i] + reach
                ]
                for i, others in enumerate(self.others)
            }
            entering: dict[int, arb] = {}
            try:
                for i in TopologicalSorter(sources).static_order():
                    entering[i] = sum((state[j][i] + entering[j] for j in sources[i]), arb(0))
            except CycleError:
                break
            if (total := sum(entering.values(), arb(0)).upper()) <= reach:
                return total
            reach = total
        return arb.nan()
