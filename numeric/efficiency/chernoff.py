"""The Chernoff exponent: alpha = max over pairs of inf over s of log int p_i^(1-s) p_k^s.

The function of s is convex, so a change of sign in its slope encloses the infimum.
"""

import functools
from dataclasses import dataclass
from fractions import Fraction
from itertools import combinations

from flint import arb, fmpq

from numeric.arithmetic import Balls, Number, working_precision
from numeric.efficiency.cumulant import Cumulant, along_lines, common_interval, cumulant
from numeric.efficiency.masses import atoms
from numeric.errors import Undecided
from numeric.families.base import Continuous, Distribution
from numeric.families.binomial import Binomial
from numeric.families.cauchy import Cauchy
from numeric.families.expcosh import ExpCosh
from numeric.families.laplace import Laplace
from numeric.families.logistic import Logistic
from numeric.families.poisson import Poisson
from numeric.model import Model
from numeric.precision import Precision, refine
from numeric.symmetric.maps import ShiftPair, scalar_map
from numeric.value import Accuracy, Value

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
    """The certified exponent of any model. Only the digits of `precision` are heeded.

    >>> result = chernoff(Model("categorical(1/9,4/9,4/9)", "categorical(64/81,16/81,1/81)"))
    >>> print(result.alpha, result.s)
    -0.407324292806392 0.467325766540801
    """
    precision = Precision((precision or Precision()).digits)
    pairs = _contenders(model)
    if not pairs:
        return Chernoff(None, None, (), None)
    worst: dict[tuple[int, int], Number] = {}

    def compute(ops: Number) -> list[Number]:
        curves = pair_curves(ops, model, pairs)
        # The printed maximum over ordered pairs is convex and symmetric about 1/2.
        printed = functools.reduce(arb.max, (curve.middle for curve in curves.values()))
        alpha, minima = None, {}
        for pair, curve in sorted(curves.items(), key=lambda item: -item[1].middle.mid()):
            if alpha is None or not curve.middle < alpha:
                minima[pair] = _, least = curve.minimum
                alpha = least if alpha is None else alpha.max(least)
        worst.clear()
        worst.update((pair, s) for pair, (s, least) in sorted(minima.items()) if not least < alpha)
        s = next(iter(worst.values()))
        return [alpha, printed, *([s] if s is not None and s > 0 else [])]

    alpha, printed, *_ = refine(compute, precision)
    s = next(iter(worst.values()))
    accuracy = Accuracy.EXACT if isinstance(s, fmpq) else Accuracy.CERTIFIED
    tilt = None if s is None else Value(s, accuracy, precision.digits)
    return Chernoff(alpha, tilt, tuple(worst), printed)


class Curve:
    """s -> log int p^(1-s) q^s over the common support, for s in [0, 1]."""

    def __init__(self, ops: Balls, p: Distribution, q: Distribution, chi: Cumulant) -> None:
        self.ops, self.p, self.q, self.chi = ops, p, q, chi

    def at(self, s: Number, length: int = 1) -> list[Number]:
        """The value, and with length 2 the slope."""
        return self.chi([1 - s, s], [-1, 1], length)

    @functools.cached_property
    def middle(self) -> Number:
        value = _affinity(self.ops, self.p, self.q)
        return self.at(arb(0.5))[0] if value is None else value

    @functools.cached_property
    def is_symmetric(self) -> bool:
        both_cauchy = isinstance(self.p, Cauchy) and isinstance(self.q, Cauchy)
        return both_cauchy or scalar_map(Model(self.p, self.q)) is not None

    @functools.cached_property
    def floor(self) -> Number:
        """A ball whose lower end is below the whole curve: from the tangent at 1/2."""
        return self.middle - (0 if self.is_symmetric else abs(self.at(arb(0.5), 2)[1]) / 2)

    @functools.cached_property
    def minimum(self) -> tuple[Number | None, Number]:
        """Where the curve is least, or None if it is flat to the working precision; its value."""
        if self.is_symmetric:
            return fmpq(1, 2), self.middle
        # Where one support lies inside the other the curve starts at 0, and falls.
        ends = [
            end for end, laws in enumerate([(self.p, self.q), (self.q, self.p)]) if _spills(*laws)
        ]
        found = [least for end in ends if (least := self._at_end(end))]
        if found:
            return found[0]
        s = self.ops.inverse(lambda _: lambda s: self.at(s, 2)[1], *_UNIT)(arb(0))
        return s, self.at(s)[0]

    def _at_end(self, end: int) -> tuple[Number | None, Number] | None:
        """The minimum, if it lies at s = 0 or s = 1, or cannot be told from there."""
        inward = 1 - 2 * end
        value, slope = self.at(arb(end), 2)
        if slope * inward > 0:
            return fmpq(end), value
        if slope * inward < 0:
            return None
        # The slope is 0 as far as is known, or unknown. Convexity still confines the minimum.
        near = arb(2) ** (16 - self.ops.bits)
        inner, inner_slope = self.at(end + inward * near, 2)
        if inner_slope * inward < 0:
            return None
        if inner_slope * inward > 0:
            return arb(end).union(end + inward * near), value.union(inner - abs(inner_slope) * near)
        if self.at(arb(0.5), 2)[1].contains(0):
            return None, self.middle.union(self.floor)
        raise Undecided("the least value over s cannot be located")


_UNIT = (Fraction(0), Fraction(1))


def curve(ops: Balls, p: Distribution, q: Distribution) -> Curve | None:
    """Chernoff's function of the pair, or None if their supports are disjoint."""
    chi = _discrete_form(ops, p, q) or cumulant(ops, (p, q))
    return None if chi is None else Curve(ops, p, q, chi)


def pair_curves(
    ops: Balls, model: Model, pairs: list[tuple[int, int]]
) -> dict[tuple[int, int], Curve]:
    """The curves of the pairs that have one. Equal shifts of one law share theirs."""
    shared: dict[object, Curve | None] = {}
    curves = {}
    for pair in pairs:
        p, q = (model.hypotheses[i] for i in pair)
        key = scalar_map(Model(p, q)) or pair
        if key not in shared:
            shared[key] = curve(ops, p, q)
        if found := shared[key]:
            curves[pair] = found
    return curves


def _contenders(model: Model) -> list[tuple[int, int]]:
    """The pairs whose supports meet, less those that a rough look shows not to be the worst."""
    with working_precision(_SCREENING_BITS) as ops:
        curves = pair_curves(ops, model, list(combinations(range(model.size), 2)))
        if len(curves) < 2:
            return list(curves)
        try:
            floor = max(curves.values(), key=lambda curve: curve.middle.mid()).floor
            return [pair for pair, curve in curves.items() if not curve.middle < floor]
        except Undecided:
            return list(curves)


def _spills(p: Distribution, q: Distribution) -> bool:
    """Whether p can give an observation that q cannot."""
    if isinstance(p, Continuous) and isinstance(q, Continuous):
        return common_interval((p, q)) != p.support
    own, other = atoms(p), atoms(q)
    return other is not None and (own is None or not own <= other)


def _discrete_form(ops: Balls, p: Distribution, q: Distribution) -> Cumulant | None:
    """Closed forms that hold where theta sums to 1, for two Poisson or two binomial laws."""

    def geometric_mean(series: Number, theta: Number, first: Fraction, second: Fraction) -> Number:
        logs = [series.log(series.number(x)) for x in (first, second)]
        return series.exp(theta[0] * logs[0] + theta[1] * logs[1])

    if isinstance(p, Poisson) and isinstance(q, Poisson):
        means = p.mean, q.mean
        return along_lines(
            ops,
            lambda series, theta: (
                geometric_mean(series, theta, *means)
                - sum(x * series.number(mean) for x, mean in zip(theta, means, strict=True))
            ),
        )
    if isinstance(p, Binomial) and isinstance(q, Binomial) and p.trials == q.trials:
        trials, outcomes = int(p.trials), [(p.p, q.p), (1 - p.p, 1 - q.p)]
        if all(map(all, outcomes)):
            return along_lines(
                ops,
                lambda series, theta: (
                    trials
                    * series.log(sum(geometric_mean(series, theta, *both) for both in outcomes))
                ),
            )
    return None


def _affinity(ops: Balls, p: Distribution, q: Distribution) -> Number | None:
    """log int sqrt(p q), where the curve is symmetric and this has a closed form."""
    if isinstance(p, Cauchy) and isinstance(q, Cauchy):
        # A Möbius map of the line takes any two Cauchy laws to unit ones at -b and b.
        square = ((p.loc - q.loc) ** 2 + (p.scale - q.scale) ** 2) / (4 * p.scale * q.scale)
        return -ops.log(arb(1).agm(ops.sqrt(ops.number(1 + square))))
    if not isinstance(pair := scalar_map(Model(p, q)), ShiftPair):
        return None
    b = ops.number(pair.b)
    if isinstance(p, Laplace):
        return ops.log1p(b) - b
    if isinstance(p, Logistic):
        return ops.log(-2 * b / ops.expm1(-2 * b)) - b  # of b / sinh b
    if isinstance(p, ExpCosh):
        alpha = ops.number(p.alpha)
        far = alpha * ops.cosh(b)
        return ops.log(far.bessel_k(0, scaled=True) / alpha.bessel_k(0)) - far
    return None
