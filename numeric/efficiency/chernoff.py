"""The Chernoff exponent: alpha = max over pairs of inf over s of log int p_i^(1-s) p_k^s."""

import functools
from dataclasses import dataclass
from itertools import combinations

from flint import arb, fmpq

from numeric.core.arithmetic import Balls, Pointwise, working_precision
from numeric.core.precision import Precision, refine
from numeric.core.value import Accuracy, Value
from numeric.efficiency.chernoff_function import pair_curves
from numeric.model.model import Model

_SCREENING_BITS = 40


@dataclass(frozen=True)
class Chernoff:
    """The exponent, in nats. It is None, for minus infinity, if all the supports are disjoint.

    `worst_pairs` count from 0; there are several if their exponents agree to all the digits. `s`
    belongs to the first, and is None if every s gives that exponent. `printed` is (4.3) as it
    stands, with the infimum outside the maximum.
    """

    alpha: Value | None
    s: Value | None
    worst_pairs: tuple[tuple[int, int], ...]
    printed: Value | None


def chernoff(model: Model, precision: Precision | None = None) -> Chernoff:
    """The exponent of any model, from enclosures. Only the digits of `precision` are heeded.

    >>> result = chernoff(Model("categorical(1/9,4/9,4/9)", "categorical(64/81,16/81,1/81)"))
    >>> print(result.alpha, result.s)
    -0.407324292806392 0.467325766540801
    """
    precision = Precision((precision or Precision()).digits)
    pairs = _contenders(model)
    if not pairs:
        return Chernoff(None, None, (), None)
    worst: dict[tuple[int, int], arb | fmpq | None] = {}
    accuracy = Accuracy.CERTIFIED

    def compute(ops: Pointwise) -> list[arb | fmpq]:
        nonlocal worst, accuracy
        curves = pair_curves(Balls(ops.bits), model, pairs)
        # The printed maximum over ordered pairs is convex and symmetric about 1/2.
        printed = functools.reduce(arb.max, (curve.middle for curve in curves.values()))
        (pair, curve), *others = sorted(curves.items(), key=lambda item: -item[1].middle.mid())
        alpha, minima = curve.minimum[1], {pair: curve.minimum}
        for pair, curve in others:
            if not curve.middle < alpha:
                minima[pair] = curve.minimum
                alpha = alpha.max(curve.minimum[1])
        worst = {pair: s for pair, (s, least) in sorted(minima.items()) if not least < alpha}
        if not all(curve.chi.rigorous for curve in curves.values()):
            accuracy = Accuracy.ESTIMATED
        s = next(iter(worst.values()))
        return [alpha, printed, *([s] if s is not None and s > 0 else [])]

    def value(x: arb | fmpq) -> Value:
        return Value(x, Accuracy.EXACT if isinstance(x, fmpq) else accuracy, precision.digits)

    alpha, printed, *_ = refine(compute, precision)
    s = next(iter(worst.values()))
    return Chernoff(
        value(alpha.raw), None if s is None else value(s), tuple(worst), value(printed.raw)
    )


def _contenders(model: Model) -> list[tuple[int, int]]:
    """The pairs whose supports meet, less those that a rough look shows not to be the worst."""
    with working_precision(_SCREENING_BITS) as ops:
        curves = pair_curves(ops, model, list(combinations(range(model.size), 2)))
        if len(curves) < 2:
            return list(curves)
        floor = max(curves.values(), key=lambda curve: curve.middle.mid()).floor
        return [pair for pair, curve in curves.items() if not curve.middle < floor]
