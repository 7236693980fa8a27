"""The risk of the maximum-likelihood rule by importance sampling.

The confusions of hypotheses i and k are sampled under the law proportional to p_i^(1-s) p_k^s, at
Chernoff's s. Under it they are common, and each weighs at most exp(n alpha_ik), so the relative
error hardly grows with n however small the risk becomes.
"""

import math
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations

import numpy as np
from flint import arb

from numeric.core import limits
from numeric.core.arithmetic import working_precision
from numeric.core.errors import InputError, Undecided, option
from numeric.core.value import Accuracy, Value
from numeric.efficiency.chernoff_function import ChernoffFunction, pair_curves
from numeric.families.base import Continuous, Discrete, Random, Samples, interval_in_doubles
from numeric.model.confidence import margin
from numeric.model.model import Model
from numeric.model.statistic import likely_counts, statistic
from numeric.model.supports import common_intervals

DRAWS_PER_SAMPLE = 200  # on average; at larger n fewer samples are taken
FEWEST_SAMPLES = 100  # so n stops at this fraction of the draws, unless counts are drawn

_BITS = 53
_BLOCK = 1 << 18  # numbers held at once
_TIE = 1e-13
_NEGLIGIBLE = 1e-7  # a pair with this share of the union bound only widens the interval


class Sampler:
    def __init__(self, model: Model) -> None:
        self.model, self.statistic = model, statistic(model.hypotheses)
        with working_precision(_BITS) as ops:
            curves = pair_curves(ops, model, list(combinations(range(model.size), 2)))
            self.tilts = {pair: Tilt(curve) for pair, curve in curves.items()}

    def risk(self, n: int, samples: int, seed: int) -> tuple[Value | None, Value, Value]:
        """The estimate and the ends of its interval. They do not depend on the other n asked."""
        if not self.tilts:
            return (Value.exact(0),) * 3
        if n > limits.SAMPLED_N:
            raise InputError(f"importance sampling is limited to n = {limits.SAMPLED_N:,}")
        rng, top = np.random.default_rng([seed, n]), max(t.exponent for t in self.tilts.values())
        bounds = {pair: math.exp(n * (tilt.exponent - top)) for pair, tilt in self.tilts.items()}
        union = sum(bounds.values())
        mean = variance = span = left_out = 0.0
        for pair, bound in bounds.items():
            most = bound * float(max(self.model.priors[i] for i in pair))
            if bound < _NEGLIGIBLE * union:
                left_out += most
                continue
            tilt = self.tilts[pair]
            draws = tilt.draws(n)
            affordable = min(samples, samples * DRAWS_PER_SAMPLE // draws)
            if affordable < min(samples, FEWEST_SAMPLES):
                raise InputError(
                    f"importance sampling needs more {option('samples')} to reach this n"
                )
            count = math.ceil(affordable * bound / union) + 1
            block, sums = max(1, _BLOCK // (draws * self.model.size)), np.zeros(2)
            for done in range(0, count, block):
                weights = self._weights(pair, rng, min(block, count - done), n, top)
                sums += weights.sum(), weights @ weights
            mean += sums[0] / count
            variance += (sums[1] - sums[0] ** 2 / count) / (count * (count - 1))
            span = max(span, most / count)
        error = margin(variance, span)
        with working_precision(_BITS + n.bit_length()):
            scale = (arb(top) * n).exp()
            value, low, high = (
                Value((scale * max(x, 0)).mid(), Accuracy.ESTIMATED, 3)
                for x in map(float, (mean, mean - error, mean + error + left_out))
            )
        return value or None, low, high

    def _weights(
        self, pair: tuple[int, int], rng: Random, count: int, n: int, top: float
    ) -> Samples:
        """For each sample, the weight of the pair's confusion in it, over exp(n top)."""
        tilt = self.tilts[pair]
        if tilt.draws(n) < n:  # few symbols: draw how often each occurs
            counts = rng.multinomial(n, tilt.cells.chances, count).T
            t = self.statistic(tilt.cells.starts)
            logs = np.where(np.isinf(t) @ counts > 0, -np.inf, np.nan_to_num(t, neginf=0) @ counts)
            proposal = tilt.cells.log_heights @ counts
        else:
            x, log_heights = tilt.cells.draw(rng, (count, n))
            logs, proposal = self.statistic(x).sum(axis=2), log_heights.sum(axis=1)
        most = logs.max(axis=0)
        best = logs >= most - _TIE * (1 + abs(most))
        if self.model.ties != "split":
            order = slice(None, None, -1 if self.model.ties == "highest" else 1)
            best &= (best[order].cumsum(axis=0) == 1)[order]
        shares, weights = best / best.sum(axis=0), np.zeros(count)
        for true, decided in (pair, pair[::-1]):
            log_ratio = np.where(best[decided], logs[true] - proposal - n * top, -np.inf)
            weights += float(self.model.priors[true]) * shares[decided] * np.exp(log_ratio)
        return weights


@dataclass(frozen=True)
class _Cells:
    """A law that is uniform on each cell, or has an atom at each start if there are no widths."""

    starts: Samples
    widths: "Samples | None"
    chances: Samples
    bias: float  # per observation: how far its total mass is from the certified one
    roughness: float  # per observation: what its steps add to the relative variance

    @cached_property
    def log_heights(self) -> Samples:
        return np.log(self.chances) - (0 if self.widths is None else np.log(self.widths))

    def draw(self, rng: Random, shape: tuple[int, int]) -> tuple[Samples, Samples]:
        counts = rng.multinomial(math.prod(shape), self.chances)
        cell = rng.permutation(np.repeat(np.arange(len(counts)), counts)).reshape(shape)
        inside = 0 if self.widths is None else self.widths[cell] * rng.random(shape)
        return self.starts[cell] + inside, self.log_heights[cell]


class Tilt:
    """The law proportional to p^(1-s) q^s. A density is replaced by a fine step function."""

    def __init__(self, curve: ChernoffFunction) -> None:
        try:
            s, least = curve.minimum
        except Undecided:
            s, least = None, curve.middle
        self.s, self.exponent = 0.5 if s is None else float(arb(s).mid()), float(least.mid())
        self.laws = curve.p, curve.q
        self.statistic = statistic(self.laws)

    def draws(self, n: int) -> int:
        """The random numbers that one sample takes."""
        if not (n * self.cells.bias < 1e-3 and n * self.cells.roughness < 1):
            raise InputError("doubles cannot follow the tilted law closely enough to sample it")
        return n if self.cells.widths is not None else min(n, len(self.cells.starts))

    def _height(self, x: Samples) -> Samples:
        """The logarithm of the tilted density."""
        t = self.statistic(x)
        inside = np.isfinite(t).all(axis=0)
        return np.where(inside, (1 - self.s) * t[0] + self.s * t[1] - self.exponent, -np.inf)

    @cached_property
    def cells(self) -> _Cells:
        with np.errstate(all="ignore"):
            if not (discrete := [law for law in self.laws if isinstance(law, Discrete)]):
                starts, widths, masses, roughness = self._steps()
            else:
                lasts = [last for law in discrete if (last := law.support[1]) is not None]
                far = lasts or [max(likely_counts(law, 2 * _BITS)[-1] for law in discrete)]
                starts = np.arange(min(far) + 1)
                widths, roughness = None, 0.0
                masses = np.exp(self._height(starts))
            kept, total = masses > 1e-20, masses.sum()
            bias = float(abs(np.log(total)))
        widths = None if widths is None else widths[kept]
        return _Cells(starts[kept], widths, masses[kept] / total, bias, roughness)

    def _steps(self) -> tuple[Samples, Samples, Samples, float]:
        points = self._first_points()
        nodes = (1 + np.array([[-1], [1]]) / math.sqrt(3)) / 2  # Gauss's
        for _ in range(100):
            starts, widths = points[:-1], np.diff(points)
            heights = self._height(starts + widths * nodes)
            log_masses = np.logaddexp(*heights) + np.log(widths / 2)
            change = np.fmin(abs(heights[1] - heights[0]), 1)
            roughness = np.exp(log_masses - np.logaddexp.reduce(log_masses)) * change**2 / 4
            points = np.union1d(points, (starts + widths / 2)[roughness > 1e-10])
            if not len(starts) + 1 < len(points) < 200_000:
                break
        return starts, widths, np.exp(log_masses), float(roughness.sum())

    def _first_points(self) -> Samples:
        """Points where either law has its mass, between them, and on ladders out to the ends."""
        laws = [law for law in self.laws if isinstance(law, Continuous)]
        intervals = common_intervals(laws)
        low, high = interval_in_doubles((intervals[0][0], intervals[-1][1]))
        rng = np.random.default_rng(0)
        drawn = np.concatenate([law.sample(rng, 256) for law in laws])
        marks = [float(x) for law in laws for x in law.kinks]
        marks += [float(centre) for law in laws for centre, _ in law.bulks]
        ladder = np.outer([-1, 1], np.exp2(np.arange(-990, 990))).ravel()
        between = np.linspace(np.quantile(drawn, 0.05), np.quantile(drawn, 0.95), 512)
        ladders = np.add.outer([low, high, *marks], ladder).ravel()
        points = np.clip(np.concatenate([drawn, between, marks, ladders, ladder]), low, high)
        return np.unique(points[np.isfinite(points)])
