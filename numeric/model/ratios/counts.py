"""The likelihood ratio of two laws on the counts, cut into runs on which it is monotone.

>>> from numeric.families.notation import parse_distribution
>>> p, q = map(parse_distribution, ["poisson(2)", "poisson(1)"])
>>> runs(p, q)
(Run(first=0, last=None, givers=(True, True), direction=1, limit=1),)
"""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache, partial
from itertools import pairwise

from numeric.calculus.forms.cell import Cell, ball_sign, constant_sign, exact, over_cells
from numeric.calculus.forms.form import Form, X
from numeric.calculus.forms.signs import Oscillating, Point, Root, sign_changes
from numeric.calculus.forms.tails import Approach, Tail
from numeric.core.arithmetic import Balls, working_precision
from numeric.core.errors import InputError
from numeric.families.base import Discrete
from numeric.families.countable import Countable
from numeric.model.supports import count_ranges

UPWARD = Approach(Fraction(0), Fraction(1), finite=False)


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
    found: list[Run] = []
    with working_precision(192 + 4 * max(p.detail, q.detail)) as balls:
        of_p, of_q = p.log_mass_at(balls), q.log_mass_at(balls)
        log_ratio = lru_cache(4)(lambda k: of_p(k) - of_q(k))
        for run in _short_runs(balls, p, q):
            before = found[-1] if found and found[-1].givers == run.givers else None
            if before and all(run.givers):
                rise = ball_sign(log_ratio(run.first) - log_ratio(run.first - 1))
                if rise and all(x.direction == rise or x.first == x.last for x in (before, run)):
                    run = Run(found.pop().first, run.last, run.givers, rise, run.limit)
            elif before:
                run = Run(found.pop().first, run.last, run.givers)
            found.append(run)
    return tuple(found)


def log_ratio_at(p: Discrete, q: Discrete, k: int) -> Form:
    """log(p/q), exactly, at a count that both give."""
    return p.log_mass_at(Cell())(k) - q.log_mass_at(Cell())(k)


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
        if (sign := constant_sign(low - least)) is None and Cell().exp(low - least).rational != 1:
            raise _unresolved(p, q)
        least = low if sign == -1 else least
    return Cell().exp(least)


def _short_runs(balls: Balls, p: Discrete, q: Discrete) -> Iterator[Run]:
    for first, last in count_ranges((p, q)):
        givers = p.gives(first), q.gives(first)
        if first == last or not all(givers):
            yield Run(first, last, givers)
            continue
        assert isinstance(p, Countable)
        assert isinstance(q, Countable)
        k = first
        for start, stop, direction in directions(balls, p, q, first, last):
            yield from (Run(single, single, givers) for single in range(k, start))
            limit = _limit(balls, p, q, start, direction) if stop is None else 0
            yield Run(start, stop, givers, direction, limit)
            k = start if stop is None else stop + 1
        yield from (Run(single, single, givers) for single in range(k, (last or -1) + 1))


def directions(
    balls: Balls, p: Countable, q: Countable, first: int, last: int | None
) -> Iterator[tuple[int, int | None, int]]:
    """Ranges of counts, from each of which p/q takes a step of known sign. Few are left out."""
    try:
        cells = over_cells(
            lambda cell: sign_changes(balls, p.step(cell) - q.step(cell), cell),
            Fraction(first),
            None if last is None else Fraction(last),
        )
    except Oscillating:
        raise _unresolved(p, q) from None
    for found in cells:
        if not found.rigorous:
            raise _unresolved(p, q)
        brackets = map(partial(_bracket, balls), found.points)
        for (left, right), sign in zip(pairwise(brackets), found.signs, strict=True):
            assert left
            start, stop = math.floor(left[1]) + 1, right and math.ceil(right[0]) - 1
            if stop is None or start <= stop:
                yield start, stop, sign


def _bracket(balls: Balls, point: Point) -> tuple[Fraction, Fraction] | None:
    if isinstance(point, Root):
        ball = point.locate(balls)
        return exact(ball.lower()), exact(ball.upper())
    return None if point is None else (point, point)


def _limit(balls: Balls, p: Countable, q: Countable, start: int, direction: int) -> Form | int:
    """Of log(p/q), which is monotone from `start` on."""
    if not direction:
        return log_ratio_at(p, q, start)
    cell = Cell(Fraction(start), None)
    # The steps add up to infinity if they fall no faster than 1/x.
    if UPWARD.settle(balls, (p.step(cell) - q.step(cell)) * X, Tail.limit):
        return direction
    raise _unresolved(p, q)


def _unresolved(p: Discrete, q: Discrete) -> InputError:
    pair = f"{str(p)[:40]} and {str(q)[:40]}"
    return InputError(f"the likelihood ratio of {pair} cannot be followed over all the counts")
