"""The essential infimum of a likelihood ratio: the entries of Rukhin's matrix B."""

from functools import reduce

from flint import fmpq

from numeric.core.arithmetic import (
    Arithmetic,
    Number,
    Pointwise,
    to_fmpq,
    to_fraction,
    working_precision,
)
from numeric.core.errors import NotRational
from numeric.families.base import Continuous, Distribution, Finite
from numeric.families.binomial import Binomial
from numeric.families.poisson import Poisson
from numeric.model.ratios import pieces
from numeric.model.ratios.layout import layout, vanishes


def ratio_infimum(ops: Arithmetic, p: Distribution, q: Distribution) -> Number:
    """The largest b with p >= b q almost everywhere.

    It is an `fmpq` in every arithmetic where it is known to be rational, as 0 always is.
    Otherwise Rationals raise `NotRational`.
    """
    if p == q:
        return fmpq(1)
    if isinstance(p, Continuous) and isinstance(q, Continuous):
        return _continuous(ops, p, q)
    if isinstance(p, Finite):
        if not isinstance(q, Finite) or any(q.probabilities[len(p.probabilities) :]):
            return fmpq(0)
        pairs = list(zip(p.probabilities, q.probabilities, strict=False))
        if isinstance(p, Binomial) and isinstance(q, Binomial) and p.trials == q.trials:
            pairs = [pairs[0], pairs[-1]]  # the ratio is monotone
        return min(to_fmpq(top) / to_fmpq(bottom) for top, bottom in pairs if bottom)
    assert isinstance(p, Poisson)
    if isinstance(q, Poisson):
        # The ratio is geometric in the count: it falls to 0, or is least at 0.
        return fmpq(0) if p.mean < q.mean else ops.exp(ops.number(q.mean - p.mean))
    assert isinstance(q, Finite)
    weight, ratios = fmpq(1), []
    for count, mass in enumerate(q.probabilities):
        if mass:
            ratios.append(weight / to_fmpq(mass))
        weight *= to_fmpq(p.mean) / (count + 1)
    return ops.exp(ops.number(-p.mean)) * ops.number(to_fraction(min(ratios)))


def is_rigorous(p: Distribution, q: Distribution) -> bool:
    """Whether `ratio_infimum` is proved for this pair, and not found by sampling."""
    if isinstance(p, Continuous) and isinstance(q, Continuous):
        return pieces.is_rigorous(p, q)
    return True


def _continuous(ops: Arithmetic, p: Continuous, q: Continuous) -> Number:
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
    finite = [limit for limit in lows if not limit.infinite]
    logs: list[Number] = [limit.log for limit in finite]
    candidates = [a for a in finite if not any(log < a.log for log in logs)]
    if all(limit.ratio is not None for limit in candidates):
        return min(limit.ratio for limit in candidates if limit.ratio is not None)
    return ops.exp(reduce(ops.hull, (limit.log for limit in candidates)))
