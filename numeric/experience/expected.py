"""The expected loss on problem n, for two distributions on a finite alphabet.

The estimate pi_n depends only on how many of the n - 1 earlier first observations fell in E, which
is binomial. The Bayes loss is concave and piecewise linear in r, with L(delta_r) constant on each
piece, so the counts fall into a few runs.
"""

import bisect
import functools
import operator
from fractions import Fraction
from typing import TypeAlias

from numeric.core import limits
from numeric.core.arithmetic import Arithmetic, R
from numeric.core.errors import InputError
from numeric.core.precision import Precision, evaluate
from numeric.core.value import Value
from numeric.experience.induction import Lattice, bayes_function
from numeric.experience.problem import Problem
from numeric.families.tails import binomial_below

LossLine: TypeAlias = tuple[Fraction, ...]


def estimate(frequency: R, first: R, second: R) -> R:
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
        # The priors solved so far, in order, with the losses of their decision functions.
        self._known: list[Fraction] = []
        self._lines: list[LossLine] = []
        self._allowance = 0

    @staticmethod
    def covers(problem: Problem) -> bool:
        return problem.model.size == 2 and problem.model.probabilities() is not None

    def __call__(self, n: int) -> Value:
        self._allowance = limits.EXPECTED_WORK
        if n == 1:
            return Value.exact(self._mean(self._line(Fraction(1, 2))), self.precision.digits)
        trials, (first, second) = n - 1, self._chances

        @functools.cache
        def line(count: int) -> LossLine:
            r = estimate(Fraction(count, trials), first, second)
            return self._line(min(max(r, Fraction(0)), Fraction(1)))

        # Between two counts whose lines differ, try the one at which the lines cross.
        steps, spans = [], [(0, trials)]
        while spans:
            low, high = spans.pop()
            a, b = map(operator.sub, line(high), line(low))
            if (a or b) and high == low + 1:
                steps.append((low, self._mean((a, b))))
            elif a or b:
                crossing = int(trials * (second + b / (b - a) * (first - second)))
                middle = min(max(crossing, low + 1), high - 1)
                spans += (low, middle), (middle, high)
        # From the likeliest count outwards, each change of loss is weighed by a tail beyond it.
        chance = self._mean(self._chances)
        centre = int(trials * chance)

        def compute(ops: Arithmetic[R]) -> list[R]:
            total = ops.number(self._mean(line(centre)))
            for cut, rise in steps:
                if cut < centre:
                    tail = -binomial_below(ops, trials, chance, cut)
                else:
                    tail = binomial_below(ops, trials, 1 - chance, trials - cut - 1)
                total += ops.number(rise) * tail
            return [total]

        return evaluate(compute, self.precision, 20 + 2 * n.bit_length())[0]

    def _line(self, r: Fraction) -> LossLine:
        """L_1 and L_2 of delta_r. Between two priors that share them, they are the same."""
        at = bisect.bisect_left(self._known, r)
        around = self._lines[max(at - 1, 0) : at + 1]
        if self._known[at : at + 1] != [r] and not (len(around) == 2 and around[0] == around[1]):
            self._allowance -= self._lattice.work + 1000
            if self._allowance < 0:
                raise InputError("the decision function changes too often to sum over it")
            self._known.insert(at, r)
            self._lines.insert(at, bayes_function(self._lattice, (r, 1 - r)).losses)
        return self._lines[at]

    def _mean(self, line: LossLine) -> Fraction:
        """The mean under the true prior."""
        return sum(map(operator.mul, self._lattice.problem.model.priors, line), Fraction(0))
