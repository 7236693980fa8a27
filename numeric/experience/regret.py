"""The integral of min over d of sum_i c_di h_i(x), for c >= 0: one observation, any loss."""

import functools
import operator
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction

from flint import arb, arb_mat, arb_poly

from numeric.calculus.forms.cell import Bound, between
from numeric.calculus.forms.constant import rounded
from numeric.core.arithmetic import Balls, Series
from numeric.core.errors import InputError
from numeric.families.base import Continuous, Discrete, Distribution
from numeric.model.statistic import likely_counts
from numeric.model.supports import lives_on, probability, stretches

SUBDIVISIONS = 20_000

_TAYLOR_TERMS = 16


def least_regret(
    ops: Balls, laws: Sequence[Distribution], regrets: Sequence[Sequence[Fraction]]
) -> arb:
    """An enclosure, for c_di = regrets[d][i]. It narrows as the precision grows."""
    weights = [[ops.number(c) for c in row] for row in regrets]
    if densities := [law for law in laws if isinstance(law, Continuous)]:
        return _Subdivision(ops, densities, weights).integral()
    return _sum(ops, [law for law in laws if isinstance(law, Discrete)], weights)


def _risks(weights: Sequence[Sequence[arb]], masses: Sequence[arb]) -> list[arb]:
    return [sum(map(operator.mul, row, masses), arb(0)) for row in weights]


def _sum(ops: Balls, laws: list[Discrete], weights: list[list[arb]]) -> arb:
    formulas, total, left_out = [law.mass(ops) for law in laws], arb(0), [arb(1)] * len(laws)
    for x in set().union(*(likely_counts(law, ops.bits).tolist() for law in laws)):
        masses = [f(x) if law.gives(x) else arb(0) for law, f in zip(laws, formulas, strict=True)]
        total += functools.reduce(arb.min, _risks(weights, masses))
        left_out = list(map(operator.sub, left_out, masses))
    return ops.widen(total, functools.reduce(arb.min, _risks(weights, left_out)))


@dataclass(frozen=True)
class _Cell:
    """`risk` is that of one decision throughout; the best ones save at most `slack` on it."""

    low: Bound
    high: Bound
    risk: arb
    slack: arb


class _Subdivision:
    """Cells are halved where the best decision may change. A cell's risk comes from the cdfs."""

    def __init__(self, ops: Balls, laws: list[Continuous], weights: list[list[arb]]) -> None:
        self.ops, self.laws, self.weights = ops, laws, weights
        self.series = Series(ops, _TAYLOR_TERMS)
        self.densities = [(law.density(ops), law.density(self.series)) for law in laws]

    def integral(self) -> arb:
        cells = [self._cell(*ends) for ends in stretches(self.laws)]
        settled, made = arb(0), 0
        while cells:
            # A cell is done when its slack is lost in the rounding of the total.
            total = settled + sum(cell.risk for cell in cells)
            tolerance = (total.abs_upper() * arb(2) ** (4 - self.ops.bits)).mid()
            rough = [cell for cell in cells if cell.slack > tolerance]
            settled += sum(
                self.ops.widen(cell.risk, cell.slack)
                for cell in cells
                if not cell.slack > tolerance
            )
            if (made := made + len(rough)) > SUBDIVISIONS:
                raise InputError("the Bayes loss is out of reach to so many digits; ask for fewer")
            cells = [self._cell(*ends) for cell in rough for ends in _halves(cell.low, cell.high)]
        return settled

    def _cell(self, low: Bound, high: Bound) -> _Cell:
        masses = [
            probability(self.ops, law, low, high) if lives_on(law, low, high) else arb(0)
            for law in self.laws
        ]
        risks = _risks(self.weights, masses)
        best = min(range(len(risks)), key=lambda d: risks[d].mid())
        slack = risks[best].abs_upper()
        if low is not None and high is not None:
            saving = self._saving(best, low, high) * self.ops.number(high - low)
            slack = saving.abs_upper() if saving < slack else slack
        return _Cell(low, high, risks[best], slack)

    def _saving(self, best: int, low: Fraction, high: Fraction) -> arb:
        """A bound on how far another decision's integrand falls below that of `best`."""
        number = self.ops.number
        span, centre = number(low).union(number(high)), number((low + high) / 2)
        rows = [
            [
                at(span),
                *self.series.taylor(as_series, centre)[:-1],
                self.series.taylor(as_series, span)[-1],
            ]
            if lives_on(law, low, high)
            else [arb(0)] * (_TAYLOR_TERMS + 1)
            for law, (at, as_series) in zip(self.laws, self.densities, strict=True)
        ]
        gains = [
            [c - other for c, other in zip(self.weights[best], row, strict=True)]
            for d, row in enumerate(self.weights)
            if d != best
        ]
        saving = arb(0)
        # Taylor's form keeps what cancels between the densities; the direct one survives a kink.
        for direct, *taylor in (arb_mat(gains) * arb_mat(rows)).tolist():
            forms = direct, arb_poly(taylor)(span - centre)
            saving = saving.max(min((x.upper() for x in forms if x.is_finite()), default=arb.nan()))
        return saving


def _halves(low: Bound, high: Bound) -> list[tuple[Bound, Bound]]:
    if low is not None and high is not None:
        middle = between(low, high)
    else:
        end = rounded(low or high or Fraction(0))
        middle = end + (1 + abs(end)) * (1 if high is None else -1)
    return [(low, middle), (middle, high)]
