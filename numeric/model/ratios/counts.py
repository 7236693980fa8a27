"""The likelihood ratio of two laws on the counts, cut into runs on which it is monotone.

>>> from numeric.families.notation import parse_distribution
>>> p, q = map(parse_distribution, ["poisson(2)", "poisson(1)"])
>>> runs(p, q)
(Run(first=0, last=None, givers=(True, True), direction=1, limit=1),)
"""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from fractions import Fraction
from functools import cache, lru_cache, partial, reduce
from itertools import combinations, pairwise
from typing import TypeAlias

from flint import arb

from numeric.calculus.forms.cell import Forms, over_cells
from numeric.calculus.forms.constant import constant_sign
from numeric.calculus.forms.form import Form, X
from numeric.calculus.forms.signs import Oscillating, Point, Root, sign_changes
from numeric.calculus.forms.tails import Approach, Tail
from numeric.core import limits
from numeric.core.arithmetic import Balls, ball_sign, midpoint, working_precision
from numeric.core.errors import InputError
from numeric.families.base import Discrete
from numeric.families.countable import Countable
from numeric.model.supports import count_ranges

UPWARD = Approach(Fraction(0), Fraction(1), finite=False)

Terms: TypeAlias = dict[Countable, Fraction]
SignedRange: TypeAlias = tuple[int, int | None, int]  # the first and last counts, and a sign


class _Unresolved(Exception):
    pass


@dataclass(frozen=True)
class Run:
    """`givers` says which of p and q give these counts. If both do, p/q rises strictly
    (`direction` 1), falls (-1) or is constant (0).

    On a run without end, log(p/q) tends to `limit`: a form, or 1 or -1 if it is infinite.
    """

    first: int
    last: int | None
    givers: tuple[bool, bool]
    direction: int = 0
    limit: Form | int = 0


@lru_cache(maxsize=1 << 14)
def runs(p: Discrete, q: Discrete) -> tuple[Run, ...]:
    """They cover 0, 1, 2, ... from left to right."""
    if p.natural and p.natural == q.natural and (sign := ball_sign(_slope(p) - _slope(q))):
        return (Run(0, None, (True, True), sign, sign),)  # the ratio is geometric in the count
    found: list[Run] = []
    with working_precision(192 + 4 * max(p.detail, q.detail)) as balls:
        of_p, of_q = p.log_mass_at(balls), q.log_mass_at(balls)
        log_ratio = lru_cache(4)(lambda k: of_p(k) - of_q(k))
        try:
            short = list(_short_runs(balls, p, q))
        except (_Unresolved, Oscillating):
            raise _unresolved(p, q) from None
        for run in short:
            before = found[-1] if found and found[-1].givers == run.givers else None
            if before and all(run.givers):
                rise = ball_sign(log_ratio(run.first) - log_ratio(run.first - 1))
                if rise and all(x.direction == rise or x.first == x.last for x in (before, run)):
                    run = Run(found.pop().first, run.last, run.givers, rise, run.limit)
            elif before:
                run = Run(found.pop().first, run.last, run.givers)
            found.append(run)
    return tuple(found)


@lru_cache(maxsize=1 << 10)
def _slope(law: Discrete) -> arb:
    """The natural parameter, if there is just one and the law gives every count."""
    if not (law.natural and len(law.natural.eta) == 1 and law.support == (0, None)):
        return arb.nan()
    with working_precision(64) as balls:
        return Form.of(law.natural.eta[0]).value(balls)


def log_ratio_at(p: Discrete, q: Discrete, k: int) -> Form:
    """log(p/q), exactly, at a count that both give."""
    return _log_mass(p, k) - _log_mass(q, k)


@lru_cache(maxsize=1 << 10)
def _log_mass(law: Discrete, k: int) -> Form:
    return law.log_mass_at(Forms())(k)


@lru_cache(maxsize=1 << 14)
def least_ratio(p: Discrete, q: Discrete) -> Form:
    """The infimum of p/q over the counts that q gives."""
    lows = []
    for run in runs(p, q):
        if run.givers == (False, True) or (isinstance(run.limit, int) and run.limit < 0):
            return Form()
        if all(run.givers):
            k = run.last if run.direction < 0 else run.first
            lows.append(Form.of(run.limit) if k is None else log_ratio_at(p, q, k))
    least = lows[0]
    for low in lows[1:]:
        if (sign := constant_sign(low - least)) is None and Forms().exp(low - least).rational != 1:
            raise _unresolved(p, q)
        least = low if sign == -1 else least
    return Forms().exp(least)


def _short_runs(balls: Balls, p: Discrete, q: Discrete) -> Iterator[Run]:
    for first, last in count_ranges((p, q)):
        givers = p.gives(first), q.gives(first)
        if first == last or not all(givers):
            yield Run(first, last, givers)
            continue
        if isinstance(p, Countable) and isinstance(q, Countable):
            steps = _signs(balls, partial(_step, p, q), first, last)
        else:  # mixtures are compared count by count, until one of their terms prevails
            steps = [] if last else [_prevailing(balls, _terms(p), _terms(q), first)]
        k = first
        for start, stop, direction in steps:
            yield from _singles(k, start)
            limit = 0 if stop is not None else _mixed_limit(balls, _terms(p), _terms(q), first)
            yield Run(start, stop, givers, direction, limit)
            k = start if stop is None else stop + 1
        yield from _singles(k, (last or -1) + 1)


def _singles(first: int, stop: int) -> Iterator[Run]:
    if stop - first > limits.SERIES_TERMS:
        raise _Unresolved
    return (Run(k, k, (True, True)) for k in range(first, stop))


def _terms(law: Discrete) -> Terms:
    """The components that go on for ever, with their weights."""
    return {x: w for w, x in law.components if isinstance(x, Countable) and x.support[1] is None}


def _step(p: Countable, q: Countable, cell: Forms) -> Form:
    return p.step(cell) - q.step(cell)


def _signs(
    balls: Balls, form: Callable[[Forms], Form], first: int, last: int | None
) -> list[SignedRange]:
    """Ranges of counts on which a form has a proved sign. Few counts are left out."""
    ends, spans = (Fraction(first), None if last is None else Fraction(last)), []
    for found in over_cells(lambda cell: sign_changes(balls, form(cell), cell), *ends):
        if not found.rigorous:
            raise _Unresolved
        brackets = map(partial(_bracket, balls), found.points)
        for (left, right), sign in zip(pairwise(brackets), found.signs, strict=True):
            assert left
            start, stop = math.floor(left[1]) + 1, right and math.ceil(right[0]) - 1
            if stop is None or start <= stop:
                spans.append((start, stop, sign))
    return spans


def _prevailing(balls: Balls, p: Terms, q: Terms, first: int) -> SignedRange:
    """The count from which a ratio of mixtures is monotone, and its direction.

    p(k+1) q(k) - p(k) q(k+1) is a sum over pairs of components. From some count on, no term grows
    faster than one of them; once that one outweighs the others, its sign stays.
    """
    cell, starts = Forms(Fraction(first), None), [first]

    def eventual_sign(form: Form) -> int:
        start, _, sign = _signs(balls, lambda _: form, first, None)[-1]
        starts.append(start)
        return sign

    terms: list[tuple[Form, int, Countable, Countable, Form]] = []
    for c, d in combinations({**p, **q}, 2):
        ours, theirs = cell.exp(c.step(cell)), cell.exp(d.step(cell))
        factor = (ours - theirs) * (p.get(c, 0) * q.get(d, 0) - p.get(d, 0) * q.get(c, 0))
        if sign := eventual_sign(factor):
            gap = ours - theirs
            terms.append((ours * theirs * gap.function(cell)(X + 1) / gap, sign, c, d, factor))
    if len({sign for _, sign, *_ in terms}) < 2:
        return max(starts), None, terms[0][1] if terms else 0
    top = reduce(lambda a, b: a if eventual_sign(a[0] - b[0]) >= 0 else b, terms)
    rivals, k = [term for term in terms if term[1] != top[1]], max(starts)
    while k - first < limits.SERIES_TERMS:
        sizes = (
            c.mass(balls)(k) * d.mass(balls)(k) * factor.function(balls)(arb(k))
            for _, _, c, d, factor in (top, *rivals)
        )
        if ball_sign(sum(sizes, arb(0))) == top[1]:
            return k, None, top[1]
        k += 1 + k // 4
    raise _Unresolved


def _bracket(balls: Balls, point: Point) -> tuple[Fraction, Fraction] | None:
    if isinstance(point, Root):
        ball = point.locate(balls)
        return midpoint(ball.lower()), midpoint(ball.upper())
    return None if point is None else (point, point)


def _mixed_limit(balls: Balls, p: Terms, q: Terms, first: int) -> Form | int:
    """Of log(p/q): only the components that are not negligible beside the heaviest count."""
    limit = cache(partial(_limit, balls, first))
    heaviest = reduce(lambda c, d: d if limit(c, d) == -1 else c, {**p, **q})
    above, below = (
        [Forms().exp(x) * w for c, w in terms.items() if isinstance(x := limit(c, heaviest), Form)]
        for terms in (p, q)
    )
    if not (above and below):
        return 1 if above else -1
    return Forms().log(sum(above, Form())) - Forms().log(sum(below, Form()))


def _limit(balls: Balls, first: int, p: Countable, q: Countable) -> Form | int:
    start, _, direction = _signs(balls, partial(_step, p, q), first, None)[-1]
    if not direction:
        return log_ratio_at(p, q, start)
    # The steps add up to infinity if they fall no faster than 1/x.
    if UPWARD.settle(balls, _step(p, q, Forms(Fraction(start), None)) * X, Tail.limit):
        return direction
    raise _Unresolved


def _unresolved(p: Discrete, q: Discrete) -> InputError:
    pair = f"{str(p)[:40]} and {str(q)[:40]}"
    return InputError(f"the likelihood ratio of {pair} cannot be followed over all the counts")
