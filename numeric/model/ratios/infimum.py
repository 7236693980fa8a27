"""The essential infimum of a likelihood ratio: the entries of Rukhin's matrix B."""

from functools import reduce
from typing import cast

from flint import fmpq

from numeric.core.arithmetic import (
    Arithmetic,
    Pointwise,
    R,
    to_fmpq,
    working_precision,
)
from numeric.core.errors import NotRational
from numeric.families.base import Continuous, Discrete, Distribution, Finite
from numeric.model.ratios import pieces
from numeric.model.ratios.counts import least_ratio, runs
from numeric.model.ratios.layout import layout, vanishes


def ratio_infimum(ops: Arithmetic[R], p: Distribution, q: Distribution) -> R | fmpq:
    """The largest b with p >= b q almost everywhere.

    It is an `fmpq` in every arithmetic where it is known to be rational, as 0 always is.
    Otherwise Rationals raise `NotRational`.
    """
    if p == q:
        return fmpq(1)
    if isinstance(p, Continuous) and isinstance(q, Continuous):
        return _continuous(ops, p, q)
    if isinstance(p, Finite) and isinstance(q, Finite):
        if any(q.probabilities[len(p.probabilities) :]):
            return fmpq(0)
        pairs = list(zip(p.probabilities, q.probabilities, strict=False))
        if any(key.of_observations and key in q.sums for key in p.sums):
            pairs = [pairs[0], pairs[-1]]  # the ratio is monotone
        return min(to_fmpq(top) / to_fmpq(bottom) for top, bottom in pairs if bottom)
    assert isinstance(p, Discrete)
    assert isinstance(q, Discrete)
    least = least_ratio(p, q)
    return least.value(ops) if least.rational is None else to_fmpq(least.rational)


def is_unbounded(p: Distribution, q: Distribution) -> bool:
    """Whether p/q or q/p is unbounded where both are positive."""
    if isinstance(p, Continuous) and isinstance(q, Continuous):
        curved = (stretch for stretch in layout(p, q).stretches if stretch.direction)
        return any(isinstance(end, int) for x in curved for end in (x.start, x.end))
    assert isinstance(p, Discrete)
    assert isinstance(q, Discrete)
    return not (isinstance(p, Finite) or isinstance(q, Finite)) and runs(p, q)[-1].limit in (-1, 1)


def is_rigorous(p: Distribution, q: Distribution) -> bool:
    """Whether `ratio_infimum` is proved for this pair, and not found by sampling."""
    if isinstance(p, Continuous) and isinstance(q, Continuous):
        return pieces.is_rigorous(p, q)
    return True


def _continuous(ops: Arithmetic[R], p: Continuous, q: Continuous) -> R | fmpq:
    (p_low, p_high), (q_low, q_high) = p.support, q.support
    if p_low is not None and (q_low is None or q_low < p_low):
        return fmpq(0)
    if p_high is not None and (q_high is None or q_high > p_high):
        return fmpq(0)
    found = layout(p, q, ops.bits if isinstance(ops, Pointwise) else 0)
    if any(vanishes(stretch, found.bits) for stretch in found.stretches):
        return fmpq(0)
    if not isinstance(ops, Pointwise):
        with working_precision(found.bits) as balls:
            if not isinstance(least := _continuous(balls, p, q), fmpq):
                raise NotRational("the infimum of the likelihood ratio is not a fraction")
        return least
    lows = (x.start if x.direction >= 0 else x.end for x in pieces.pieces(ops, p, q))
    finite = [(limit.log, limit.ratio) for limit in lows if limit.log is not None]
    candidates = [(log, ratio) for log, ratio in finite if not any(x < log for x, _ in finite)]
    if len(ratios := [ratio for _, ratio in candidates if ratio is not None]) == len(candidates):
        return min(ratios)
    return cast(R, ops.exp(reduce(ops.hull, (log for log, _ in candidates))))
