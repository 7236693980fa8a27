"""Finite mixtures, of densities or of laws on the counts."""

import math
import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from fractions import Fraction
from functools import reduce
from typing import Generic, TypeVar, cast

from flint import arb

from numeric.calculus.counts import number_text
from numeric.calculus.forms.cell import Bound, parse_constant
from numeric.core import limits
from numeric.core.arithmetic import (
    Arithmetic,
    Function,
    Irrational,
    N,
    R,
    Rationals,
    to_fraction,
)
from numeric.core.errors import InputError
from numeric.families.base import (
    PROBABILITY,
    Continuous,
    Discrete,
    Distribution,
    Finite,
    Random,
    Reader,
    Samples,
)
from numeric.families.categorical import Categorical, with_unit_sum
from numeric.families.shifted import shifted

Law = TypeVar("Law", bound=Distribution, covariant=True)
T = TypeVar("T")

_EXAMPLE = "mixture(0.9*normal(0,1),0.1*cauchy(0,1))"


def mixture(terms: Iterable[tuple[Fraction, Distribution]]) -> Distribution:
    """The simplest form of the mixture with these weights and laws."""
    weights, laws = zip(*terms, strict=True)
    for weight in weights:
        Mixture.require("each weight", weight, PROBABILITY)
    merged: dict[Distribution, Fraction] = {}
    for weight, law in zip(with_unit_sum("mixture: the weights", weights), laws, strict=True):
        inner = [(weight * w, x) for w, x in law.terms] if isinstance(law, Mixture) else None
        for w, x in (inner or [(weight, law)]) if weight else ():
            merged[x] = merged[x] + w if x in merged else w
    if len(merged) > limits.MIXTURE_LAWS:
        raise InputError(f"a mixture is limited to {limits.MIXTURE_LAWS} laws")
    parts = sorted(((w, x) for x, w in merged.items()), key=lambda part: (-part[0], str(part[1])))
    if len(parts) == 1:
        return parts[0][1]
    if len(densities := [(w, x) for w, x in parts if isinstance(x, Continuous)]) == len(parts):
        return DensityMixture(tuple(densities))
    if densities:
        raise InputError("the laws of a mixture must be all continuous or all discrete")
    counts = CountMixture(tuple((w, x) for w, x in parts if isinstance(x, Discrete)))
    if counts.irregular > 2 * limits.ALPHABET:
        raise InputError(f"in a mixture, counts must start or end by {2 * limits.ALPHABET:,}")
    if all(isinstance(x, Finite) and not isinstance(w, Irrational) for w, x in parts):
        mass = counts.mass(Rationals())
        return Categorical(tuple(to_fraction(mass(k)) for k in range(counts.irregular)))
    return counts


@dataclass(frozen=True)
class Mixture(Distribution, Generic[Law]):
    terms: tuple[tuple[Fraction, Law], ...]
    name = "mixture"
    aliases = ("mix",)
    costly_tails = True

    @classmethod
    def parse(cls, arguments: list[str], read: Reader) -> Distribution:
        return mixture((parse_constant(w), read(law)) for w, law in map(_split, arguments))

    @property
    def parameters(self) -> tuple[object, ...]:
        return tuple(x for term in self.terms for x in term)

    def __str__(self) -> str:
        weights = (f"({w})" if isinstance(w, Irrational) else number_text(w) for w, _ in self.terms)
        terms = (f"{w}*{law}" for w, (_, law) in zip(weights, self.terms, strict=True))
        return f"mixture({','.join(terms)})"

    def moved(self, loc: Fraction, scale: Fraction) -> Distribution:
        return mixture((w, shifted(law, loc, scale)) for w, law in self.terms)

    def sample(self, rng: Random, size: int) -> Samples:
        import numpy as np

        sizes = rng.multinomial(size, [float(w) for w, _ in self.terms])
        drawn = (law.sample(rng, n) for (_, law), n in zip(self.terms, sizes, strict=True))
        return rng.permutation(np.concatenate(list(drawn)))

    def log_likelihood(self) -> Callable[[Samples], Samples]:
        import numpy as np

        parts = [(math.log(w), law.log_likelihood()) for w, law in self.terms]
        return lambda x: reduce(np.logaddexp, (w + np.fmax(f(x), -np.inf) for w, f in parts))

    def _mean(self, ops: Arithmetic[N], of: Callable[[Law], Callable[[T], N]]) -> Callable[[T], N]:
        parts, zero = [(ops.number(w), of(law)) for w, law in self.terms], ops.number(0)
        return lambda x: sum((w * f(x) for w, f in parts), zero)


class DensityMixture(Mixture[Continuous], Continuous):
    @property
    def support(self) -> tuple[Bound, Bound]:
        lows, highs = zip(*(law.support for _, law in self.terms), strict=True)
        return None if None in lows else min(lows), None if None in highs else max(highs)

    @property
    def kinks(self) -> tuple[Fraction, ...]:
        marks = {x for _, law in self.terms for x in (*law.kinks, *law.support) if x is not None}
        return tuple(sorted(marks - set(self.support)))

    @property
    def rigorous(self) -> bool:
        return all(law.rigorous for _, law in self.terms)

    @property
    def bulks(self) -> tuple[tuple[Fraction, Fraction], ...]:
        return tuple(bulk for _, law in self.terms for bulk in law.bulks)

    def density(self, ops: Arithmetic[N]) -> Function[N]:
        return self._mean(ops, lambda law: self._extended(ops, law, law.density(ops), 0, 0))

    def log_density(self, ops: Arithmetic[N]) -> Function[N]:
        density = self.density(ops)
        return lambda x: ops.log(density(x))

    def cdf(self, ops: Arithmetic[N]) -> Function[N]:
        return self._mean(ops, lambda law: self._extended(ops, law, law.cdf(ops), 0, 1))

    def sf(self, ops: Arithmetic[N]) -> Function[N]:
        return self._mean(ops, lambda law: self._extended(ops, law, law.sf(ops), 1, 0))

    def _extended(
        self, ops: Arithmetic[N], law: Continuous, f: Function[N], below: int, above: int
    ) -> Function[N]:
        """A formula that holds on one law's support, with its values on either side."""
        for end, outer, inward, value in zip(
            law.support, self.support, (1, -1), (below, above), strict=True
        ):
            if end is not None and end != outer:
                f = _cut_off(ops, f, ops.number(end), inward, ops.number(value), below != above)
        return f


def _cut_off(
    ops: Arithmetic[N], f: Function[N], end: N, inward: int, outside: N, monotone: bool
) -> Function[N]:
    def at(x: N) -> N:
        depth = inward * (x - end)
        if isinstance(depth, arb) and isinstance(end, arb) and not depth > 0:
            if depth <= 0:
                return outside
            # The ball holds the end, beyond which f means nothing. A tail is monotone up to there.
            inner = cast(N, (end + 4 * inward * (depth.abs_upper() + end.rad())).mid())
            return cast(N, cast(arb, f(inner)).union(cast(arb, outside)) if monotone else arb.nan())
        return ops.branch(-depth, lambda _: f(x), lambda _: outside)

    return at


class CountMixture(Mixture[Discrete], Discrete):
    @property
    def components(self) -> tuple[tuple[Fraction, Discrete], ...]:
        return self.terms

    @property
    def support(self) -> tuple[int, int | None]:
        firsts, lasts = zip(*(law.support for _, law in self.terms), strict=True)
        return min(firsts), None if None in lasts else max(lasts)

    @property
    def irregular(self) -> int:
        ends = (law.support for _, law in self.terms)
        return max(first if last is None else last + 1 for first, last in ends)

    def gives(self, k: int) -> bool:
        return any(law.gives(k) for _, law in self.terms)

    def mass(self, ops: Arithmetic[N]) -> Callable[[int], N]:
        def of(law: Discrete) -> Callable[[int], N]:
            mass = law.mass(ops)
            return lambda k: mass(k) if law.gives(k) else ops.number(0)

        return self._mean(ops, of)

    def cdf(self, ops: Arithmetic[R]) -> Callable[[int], R]:
        return self._mean(ops, lambda law: law.tail(ops, False))

    def sf(self, ops: Arithmetic[R]) -> Callable[[int], R]:
        return self._mean(ops, lambda law: law.tail(ops, True))


def _split(term: str) -> tuple[str, str]:
    """The weight and the law, on either side of the last * outside brackets."""
    depth, star = 0, 0
    for mark in re.finditer(r"[()*]", term):
        depth += (mark[0] == "(") - (mark[0] == ")")
        star = mark.start() if mark[0] == "*" and not depth else star
    if not star or not term.rstrip().endswith(")"):
        raise InputError(f"give each law of a mixture its weight, as in {_EXAMPLE}")
    return term[:star], term[star + 1 :]
