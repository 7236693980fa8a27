"""The Bayes risk of n observations of two hypotheses, estimated without a sufficient statistic.

The laws are tilted to Chernoff's s. With Z the sum of the log-likelihood ratios, the risk is
exp(n alpha) times the tilted mean of min(w_0 e^(-s Z), w_1 e^((1-s) Z)). That mean is not small,
so a convolution in doubles gives it.
"""

import math
from functools import cached_property

import numpy as np
from flint import arb

from numeric.core.arithmetic import working_precision
from numeric.core.arithmetic.doubles import Array
from numeric.core.value import Accuracy, Value
from numeric.efficiency.chernoff_function import pair_curves
from numeric.efficiency.sampling import Tilt
from numeric.model.model import Model

_LATTICE = 1 << 19  # points; half as many give the error
_DEVIATIONS = 10
_FLOOR = 1e-8  # of the relative error that is claimed


class Convolution:
    def __init__(self, model: Model, digits: int) -> None:
        self.model, self.digits = model, digits

    @cached_property
    def _tilt(self) -> Tilt | None:
        with working_precision(64) as balls:
            curve = pair_curves(balls, self.model, [(0, 1)]).get((0, 1))
            return Tilt(curve) if curve else None

    @cached_property
    def _laws(self) -> list[tuple[Array, Array]]:
        """The tilted law of one log-likelihood ratio, as values and chances: coarse, then fine."""
        assert self._tilt
        cells, laws = self._tilt.cells, []
        parts = max(_LATTICE // (4 * len(cells.starts)), 1)
        for count in parts, 2 * parts:
            x, widths = cells.starts, np.ones(len(cells.starts))
            if cells.widths is not None:
                gauss = (1 + np.array([[-1], [1]]) / math.sqrt(3)) / 2
                shares = ((np.arange(count) + gauss) / count).reshape(-1, 1)
                x, widths = (x + cells.widths * shares).ravel(), np.tile(cells.widths, 2 * count)
            logs = self._tilt.statistic(x)
            inside = np.isfinite(logs).all(axis=0)
            first, second = logs[:, inside]
            heights = first + self._tilt.s * (second - first) + np.log(widths[inside])
            chances = np.exp(heights - heights.max())
            laws.append((second - first, chances / chances.sum()))
        return laws

    def __call__(self, n: int) -> Value | None:
        if (tilt := self._tilt) is None:  # the supports do not meet
            return Value.exact(0, self.digits)
        sizes = _LATTICE // 2, _LATTICE
        coarse, fine = (
            self._mean(n, tilt.s, *law, k) for law, k in zip(self._laws, sizes, strict=True)
        )
        doubt = _FLOOR + tilt.cells.bias + n * (1 + abs(tilt.exponent)) * 1e-15
        if not 100 * (error := abs(fine - coarse) + fine * doubt) < fine:
            return None
        with working_precision(64 + n.bit_length()):
            risk = (arb(tilt.exponent) * n).exp() * arb(fine, error)
        return Value(risk, Accuracy.ESTIMATED, self.digits)

    def _mean(self, n: int, s: float, z: Array, chances: Array, size: int) -> float:
        """Each value is shared between two points of a lattice, so that its mean is kept."""
        centre = float(chances @ z)
        spread, farthest = math.sqrt(chances @ (z - centre) ** 2), np.abs(z - centre).max()
        reach = min(_DEVIATIONS * spread * math.sqrt(n) + farthest, n * farthest) + 1
        step = 2.0 ** math.ceil(math.log2(2 * reach / size))
        below, share = np.divmod(z / step, 1)
        places = (np.concatenate([below, below + 1]) % size).astype(np.intp)
        one = np.bincount(places, np.concatenate([chances * (1 - share), chances * share]), size)
        first = round(n * centre / step) - size // 2
        total = np.roll(np.fft.irfft(np.fft.rfft(one) ** n, size), -(first % size))
        sums = (first + np.arange(size, dtype=float)) * step
        w0, w1 = (Value.exact(w).log10() * math.log(10) for w in self.model.priors)
        return float(total @ np.exp(np.minimum(w0 - s * sums, w1 + (1 - s) * sums)))
