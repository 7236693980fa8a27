"""The error probabilities of the maximum-likelihood rule, where they have a closed form.

In a family with one natural parameter the rule cuts the range of a sum T into intervals, with a
cut between each hypothesis and the next. For uniform laws it looks at the extreme observations.
"""

import math
from collections.abc import Callable, Sequence
from fractions import Fraction
from itertools import combinations_with_replacement, pairwise
from typing import TypeAlias

from numeric.core.arithmetic import Arithmetic, Balls, Number, Pointwise, working_precision
from numeric.core.errors import NotRational
from numeric.efficiency.counting import chosen, sufficient_masses
from numeric.efficiency.tails import binomial_below, gamma_above, gamma_below
from numeric.families.binomial import Binomial
from numeric.families.exponential import Exponential
from numeric.families.normal import Normal
from numeric.families.poisson import Poisson
from numeric.families.uniform import Uniform
from numeric.model.model import Model

# An arithmetic and n -> P_k(decision != k) for each k
Errors: TypeAlias = Callable[[Arithmetic, int], list[Number]]
# An arithmetic, n, two neighbouring parameters, and the share of a tie that goes to the smaller
# -> under each of the two, the chance that T falls on the other's side of their cut
Crossings: TypeAlias = Callable[[Number, int, Fraction, Fraction, Fraction], tuple[Number, Number]]


def closed_form(model: Model) -> Errors | None:
    laws = model.hypotheses
    (family, *others) = set(map(type, laws))
    columns = [list(column) for column in zip(*(law.parameters for law in laws), strict=False)]
    if not others:
        if family is Normal and len(set(columns[1])) == 1:
            return _by_neighbours(model, [mean / columns[1][0] for mean in columns[0]], _normal)
        if family is Normal and len(set(columns[0])) == 1:
            return _by_neighbours(model, [1 / sd**2 for sd in columns[1]], _gamma(Fraction(1, 2)))
        if family is Exponential:
            return _by_neighbours(model, columns[0], _gamma(Fraction(1)))
        if family is Poisson:
            return _by_neighbours(model, columns[0], _poisson)
        if family is Binomial and len(set(columns[0])) == 1:
            return _by_neighbours(model, columns[1], _binomial(int(columns[0][0])))
        if family is Uniform:
            return lambda ops, n: _uniform(ops, n, model)
    if (rows := model.probabilities()) and len((masses := sufficient_masses(rows))[0]) == 2:
        return _by_neighbours(model, [Fraction(b, a + b) for a, b in masses], _binomial(1))
    return None


def _by_neighbours(model: Model, parameters: Sequence[Fraction], crossings: Crossings) -> Errors:
    def errors(ops: Arithmetic, n: int) -> list[Number]:
        found = [ops.number(0)] * model.size
        for i, k in pairwise(sorted(range(model.size), key=parameters.__getitem__)):
            winners = chosen(sorted((i, k)), model.ties)
            share = Fraction(i in winners, len(winners))
            first, second = crossings(ops, n, parameters[i], parameters[k], share)
            found[i], found[k] = found[i] + first, found[k] + second
        return found

    return errors


def _pointwise(ops: Arithmetic) -> Pointwise:
    if not isinstance(ops, Pointwise):
        raise NotRational("the risk is not a fraction")
    return ops


def _normal(ops: Number, n: int, low: Fraction, high: Fraction, _: Fraction) -> Number:
    return (
        gamma_above(_pointwise(ops), Fraction(1, 2), ops.number(n * (high - low) ** 2 / 8)) / 2,
    ) * 2


def _log_mean(ops: Arithmetic, low: Fraction, high: Fraction) -> Number:
    return ops.number(high - low) / ops.log1p(ops.number((high - low) / low))


def _gamma(shape: Fraction) -> Crossings:
    """For rates, where each observation adds `shape` to the shape of T."""

    def crossings(ops: Number, n: int, low: Fraction, high: Fraction, _: Fraction) -> Number:
        cut = _pointwise(ops).number(n * shape) / _log_mean(ops, low, high)
        small, large = cut * ops.number(low), cut * ops.number(high)
        return gamma_below(ops, n * shape, small), gamma_above(ops, n * shape, large)

    return crossings


def _poisson(ops: Number, n: int, low: Fraction, high: Fraction, _: Fraction) -> Number:
    # The cut is transcendental, so there is no tie. T <= c when arrival c + 1 comes too late.
    small, large = _pointwise(ops).number(n * low), ops.number(n * high)
    arrival = Fraction(1 + _floor(lambda balls: n * _log_mean(balls, low, high), lambda _: False))
    return gamma_below(ops, arrival, small), gamma_above(ops, arrival, large)


def _binomial(each: int) -> Crossings:
    def crossings(ops: Number, n: int, low: Fraction, high: Fraction, share: Fraction) -> Number:
        trials, tied = n * each, False
        if low == 0 or high == 1:
            cut = 0 if low == 0 else trials - 1
        else:
            gain, loss = high / low, (1 - low) / (1 - high)

            def balance(balls: Balls) -> Number:
                up, down = (balls.log1p(balls.number(x - 1)) for x in (gain, loss))
                return trials * down / (up + down)

            def is_tie(count: int) -> bool:
                return _equal_powers(gain, count, loss, trials - count)

            cut = _floor(balance, is_tie)
            tied = is_tie(cut)
        # The smaller parameter wins up to the cut, or up to the count before if it loses the tie.
        cuts = [(at, ops.number(w)) for at, w in [(cut, share), (cut - tied, 1 - share)] if w]
        return (
            sum(w * binomial_below(ops, trials, 1 - low, trials - at - 1) for at, w in cuts),
            sum(w * binomial_below(ops, trials, high, at) for at, w in cuts),
        )

    return crossings


def _equal_powers(a: Fraction, u: int, b: Fraction, v: int) -> bool:
    """Whether a^u = b^v, for a and b above 1. With u and v coprime, a is then a v-th power."""
    common = math.gcd(u, v)
    u, v = u // common, v // common
    return 0 < v <= a.numerator.bit_length() and 0 < u <= b.numerator.bit_length() and a**u == b**v


def _floor(number: Callable[[Balls], Number], equals: Callable[[int], bool]) -> int:
    """The whole part of a number, given a test of whether it is a certain whole number."""
    bits = 64
    while True:
        with working_precision(bits) as balls:
            ball = number(balls)
            if (whole := ball.floor().unique_fmpz()) is not None:
                return int(whole)
            if (near := ball.unique_fmpz()) is not None and equals(int(near)):
                return int(near)
        bits *= 2


def _uniform(ops: Arithmetic, n: int, model: Model) -> list[Number]:
    """The narrowest support that holds the sample wins; sum over the cells of its extremes."""
    supports = [law.parameters for law in model.hypotheses]
    widths = [high - low for low, high in supports]
    cells = list(pairwise(sorted({end for support in supports for end in support})))
    errors = [ops.number(0)] * model.size
    for (a, b), (c, d) in combinations_with_replacement(cells, 2):
        holding = [k for k, (low, high) in enumerate(supports) if low <= a and d <= high]
        narrowest = min((widths[k] for k in holding), default=None)
        winners = chosen([k for k in holding if widths[k] == narrowest], model.ties)
        spans = [(1, d - a), (-1, d - b), (-1, c - a), (1, c - b)]
        for k in holding:
            if wrong := 1 - Fraction(k in winners, len(winners)):
                terms = [(sign, ops.number(span / widths[k])) for sign, span in spans if span > 0]
                errors[k] += ops.number(wrong) * sum(sign * ops.power(x, n) for sign, x in terms)
    return errors
