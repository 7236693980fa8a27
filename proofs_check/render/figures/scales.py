"""Axes for numbers beyond the range of doubles."""

import math
from collections.abc import Iterable
from typing import TypeAlias

from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.ticker import FuncFormatter, MaxNLocator

from numeric.core.arithmetic import working_precision
from numeric.core.value import Accuracy, Value
from proofs_check.results.drawing import double

Plotted: TypeAlias = Value | int | float | None


def log10(x: Plotted) -> float:
    """nan unless x is positive."""
    if isinstance(x, Value):
        return x.log10() if x.raw > 0 else math.nan
    return math.log10(x) if x and x > 0 else math.nan


def log_log(x: Plotted) -> float:
    """0, 1, 2, 3 at 1, 10, 10^10, 10^100, and -1, -2, -3 at their reciprocals."""
    if abs(exponent := log10(x)) <= 1 or math.isnan(exponent):
        return exponent
    size = math.log10(abs(exponent))
    if isinstance(x, Value) and math.isinf(size):  # as for 2^-n at n = 10^1000
        with working_precision(64):
            size = Value(x.ball().mid().log(), Accuracy.ESTIMATED).log10() - math.log10(
                math.log(10)
            )
    return math.copysign(1 + size, exponent)


class AxisScale:
    """Linear for a narrow range, and else logarithmic, once or twice. `remark` says if twice."""

    def __init__(self, axes: Axes, name: str, values: Iterable[Plotted], decades: float) -> None:
        axis: Axis = getattr(axes, f"{name}axis")
        values = [x for x in values if x is not None]
        logs = [log for log in map(log10, values) if not math.isnan(log)] or [0]
        if name == "x" and len(logs) < len(values):  # a parameter may be 0, or below it
            logs = [0]
        sizes = sorted(map(abs, logs))
        self.place, self.remark = double, ""
        if sizes[-1] > min(max(8 * sizes[len(sizes) // 2], 80), 1e300):  # 10, 10^10, 10^1000
            self.place, self.remark = log_log, " (doubly logarithmic)"
            axis.set_major_locator(_whole_ticks(6))
            axis.set_major_formatter(FuncFormatter(_tower_of_ten))
        elif sizes[-1] > 20:
            self.place = log10
            axis.set_major_locator(_whole_ticks(6))
            axis.set_major_formatter(FuncFormatter(_power_of_ten))
        elif max(logs) - min(logs) > decades:
            getattr(axes, f"set_{name}scale")("log", nonpositive="mask")
        elif all(type(x) is int for x in values):
            axis.set_major_locator(_whole_ticks(8))
        self.is_logarithmic = self.place is not double or axis.get_scale() == "log"

    def __call__(self, values: Iterable[Plotted]) -> list[float]:
        return list(map(self.place, values))


def _whole_ticks(most: int) -> MaxNLocator:
    return MaxNLocator(most, integer=True, steps=[1, 2, 5, 10], min_n_ticks=1)


def _power_of_ten(exponent: float, _: int = 0) -> str:
    if abs(exponent) < 1e6:
        return f"$10^{{{exponent + 0:g}}}$"
    lead, power = f"{exponent:.2e}".split("e")
    factor = rf"{float(lead):g}\times" if abs(float(lead)) != 1 else lead[:-4]
    return f"$10^{{{factor}10^{{{int(power)}}}}}$"


def _tower_of_ten(place: float, _: int) -> str:
    """The number that `log_log` puts at this place."""
    if abs(place) > 5:
        return f"$10^{{{'-' * bool(place < 0)}10^{{{abs(place) - 1:g}}}}}$"
    exponent = place if abs(place) <= 1 else math.copysign(10 ** (abs(place) - 1), place)
    return _power_of_ten(float(f"{exponent:.3g}"))
