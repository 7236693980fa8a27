"""The expected loss on problem n, for two distributions on a finite alphabet.

The estimate pi_n depends only on how many of the n - 1 earlier first observations fell in E, which
is binomial. The counts that lead to one decision function form a run, so the sum has few terms.
"""

import bisect
import operator
from collections.abc import Iterator
from fractions import Fraction

from numeric.arithmetic import Arithmetic, Number
from numeric.efficiency.tails import binomial_below
from numeric.errors import InputError
from numeric.experience.induction import DecisionFunction, Lattice, bayes_function
from numeric.experience.problem import Problem
from numeric.precision import Precision, evaluate
from numeric.value import Value

EXPECTED_WORK = 3_000_000  # LIMIT: the lattice's work times the priors at which it is solved


def estimate(frequency: Number, first: Number, second: Number) -> Number:
    """The first entry of pi before it is clipped, where `first` and `second` are nu_i(E)."""
    return (frequency - second) / (first - second)


def event_chances(problem: Problem) -> tuple[Fraction, Fraction]:
    """nu_1(E) and nu_2(E), for E = {h_1 > h_2}."""
    inside = [(p, q) for p, q in zip(*problem.model.probabilities() or (), strict=True) if p > q]
    first, second = (sum(column, Fraction(0)) for column in zip(*inside, strict=True))
    return first, second


class ExpectedLoss:
    """n -> E lambda_n.

    >>> from numeric.experience.problem import EXAMPLE
    >>> [str(ExpectedLoss(Problem(EXAMPLE))(n)) for n in (1, 2, 1000)]
    ['0.25', '0.41', '0.202509577158367']
    """

    def __init__(self, problem: Problem, precision: Precision | None = None) -> None:
        if not self.covers(problem):
            raise InputError("the expected loss needs two distributions on a finite alphabet")
        self.precision, self._lattice = precision or Precision(), Lattice(problem)
        self._chances = event_chances(problem)
        self._chance = sum(map(operator.mul, problem.model.priors, self._chances), Fraction(0))
        # Priors solved so far, in order, with their decision functions; a function is kept once.
        self._known: list[Fraction] = []
        self._rules: list[DecisionFunction] = []
        self._allowance = 0

    @staticmethod
    def covers(problem: Problem) -> bool:
        return problem.model.size == 2 and problem.model.probabilities() is not None

    def __call__(self, n: int) -> Value:
        self._allowance = EXPECTED_WORK
        if n == 1:
            return Value.exact(self._rule(Fraction(1, 2)).loss(), self.precision.digits)
        trials = n - 1

        def rule(count: int) -> DecisionFunction:
            return self._rule(min(max(estimate(Fraction(count, trials), *self._chances), 0), 1))

        def changes(low: int, high: int) -> Iterator[int]:
            """The counts in [low, high) after which the decision function changes."""
            if rule(low) is rule(high):
                return
            if high == low + 1:
                yield low
                return
            yield from changes(low, (low + high) // 2)
            yield from changes((low + high) // 2, high)

        # From the likeliest count outwards, each change of loss is weighed by a tail beyond it.
        centre = int(trials * self._chance)
        steps = [(cut, rule(cut + 1).loss() - rule(cut).loss()) for cut in changes(0, trials)]

        def compute(ops: Arithmetic) -> list[Number]:
            total = ops.number(rule(centre).loss())
            for cut, rise in steps:
                if cut < centre:
                    tail = -binomial_below(ops, trials, self._chance, cut)
                else:
                    tail = binomial_below(ops, trials, 1 - self._chance, trials - cut - 1)
                total += ops.number(rise) * tail
            return [total]

        return evaluate(compute, self.precision, 20 + 2 * n.bit_length())[0]

    def _rule(self, r: Fraction) -> DecisionFunction:
        """delta_r. Between two priors with one decision function, it is that one."""
        at = bisect.bisect_left(self._known, r)
        around = self._rules[max(at - 1, 0) : at + 1]
        if self._known[at : at + 1] == [r] or (len(around) == 2 and around[0] is around[1]):
            return self._rules[at]
        self._allowance -= self._lattice.work + 100
        if self._allowance < 0:
            raise InputError("the decision function changes too often to sum over the estimates")
        rule = bayes_function(self._lattice, (r, 1 - r))
        rule = next(filter(rule.same_as, around), rule)
        self._known.insert(at, r)
        self._rules.insert(at, rule)
        return rule
