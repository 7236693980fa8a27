"""The error probabilities of the maximum-likelihood rule, where they have a closed form.

In a family with one natural parameter the rule cuts the range of a sum T into intervals, with a
cut between each hypothesis and the next. For uniform laws it looks at the extreme observations.
"""

from fractions import Fraction
from itertools import combinations_with_replacement, pairwise
from typing import Protocol

from numeric.core.arithmetic import Arithmetic, R
from numeric.efficiency.counting import sufficient_masses
from numeric.families.sums import Sum, binomial_errors
from numeric.model.model import Model, Ties, recipients
from numeric.model.reduction import flat_supports, reduced


class ErrorFormula(Protocol):
    def __call__(self, ops: Arithmetic[R], n: int, /) -> list[R]:
        """P_k(decision != k) for each k, on n observations."""


def closed_form(model: Model) -> ErrorFormula | None:
    if supports := flat_supports(model):
        return lambda ops, n: _uniform(ops, n, supports, model.ties)
    laws = model.hypotheses
    for family in laws[0].sums:
        if all(family in law.sums for law in laws):
            return _by_neighbours([law.sums[family] for law in laws], family, model.ties)
    if (rows := model.probabilities()) and len((masses := sufficient_masses(rows))[0]) == 2:
        chances = [Fraction(b, a + b) for a, b in masses]
        return _by_neighbours(chances, Sum(binomial_errors), model.ties)
    return None if (simpler := reduced(model)) == model else closed_form(simpler)


def _by_neighbours(parameters: list[Fraction], family: Sum, ties: Ties) -> ErrorFormula:
    def errors(ops: Arithmetic[R], n: int) -> list[R]:
        found = [ops.number(0)] * len(parameters)
        for i, k in pairwise(sorted(range(len(parameters)), key=parameters.__getitem__)):
            winners = recipients((i, k), None, ties)
            share = Fraction(i in winners, len(winners))
            first, second = family.errors(ops, n * family.size, parameters[i], parameters[k], share)
            found[i], found[k] = found[i] + first, found[k] + second
        return found

    return errors


def _uniform(
    ops: Arithmetic[R], n: int, supports: list[tuple[Fraction, Fraction]], ties: Ties
) -> list[R]:
    """The narrowest support that holds the sample wins; sum over the cells of its extremes."""
    widths = [high - low for low, high in supports]
    cells = list(pairwise(sorted({end for support in supports for end in support})))
    errors = [ops.number(0)] * len(supports)
    for (a, b), (c, d) in combinations_with_replacement(cells, 2):
        holding = [k for k, (low, high) in enumerate(supports) if low <= a and d <= high]
        narrowest = min((widths[k] for k in holding), default=None)
        best = [k for k in holding if widths[k] == narrowest]
        winners = recipients(best, None, ties) if best else ()
        spans = [(1, d - a), (-1, d - b), (-1, c - a), (1, c - b)]
        for k in holding:
            if wrong := 1 - Fraction(k in winners, len(winners)):
                terms = [(sign, ops.number(span / widths[k])) for sign, span in spans if span > 0]
                errors[k] += ops.number(wrong) * sum(sign * ops.power(x, n) for sign, x in terms)
    return errors
