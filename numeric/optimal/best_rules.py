"""For each n, what is known of the least risk, and the rule that gives the upper bound."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import partial

from numeric.core import limits
from numeric.core.precision import Precision, refuse_inexact
from numeric.core.value import Accuracy, Value
from numeric.model.model import Model
from numeric.model.reduction import reduced
from numeric.optimal.enclosure import Enclosures
from numeric.optimal.finite import exact_optima
from numeric.optimal.several import CellRules
from numeric.recursion.attempts import is_proved
from numeric.recursion.cutter import Region
from numeric.recursion.decision_regions import RegionFinder

_INSISTED = 100  # times the work on exact hulls


@dataclass(frozen=True)
class Best:
    """No rule has a risk below `low`, and the one with these `regions` has the risk `high`."""

    low: Value | None
    high: Value
    regions: Callable[[], Iterable[Region]]


def of_two(model: Model, ns: Sequence[int], precision: Precision, gap: float) -> Iterator[Best]:
    simpler, done = reduced(model), 0
    if simpler.probabilities():
        work = limits.HULL_WORK * (_INSISTED if precision.exact or precision.force else 1)
        for risk, exact_levels in exact_optima(simpler, ns, work):
            value, done = Value.exact(risk, precision.digits), done + 1
            yield Best(value, value, partial(_regions, model, exact_levels, precision))
    if not ns[done:]:
        return
    refuse_inexact(precision, "the optimum is a fraction only on a finite alphabet, for modest n")
    enclosures = Enclosures(simpler, gap, precision.force)
    for n in ns[done:]:
        *bounds, levels = enclosures(n)
        low, high = (Value(x, _accuracy(model), precision.digits) for x in bounds)
        yield Best(low, high, partial(_regions, model, levels, precision))


def of_several(
    model: Model, ns: Sequence[int], precision: Precision, marks: Sequence[float]
) -> Iterator[Best]:
    refuse_inexact(precision, "for three or more hypotheses there is only an upper bound")
    rules = CellRules(model, marks, precision.force)
    for n in ns:
        risk, plan = rules(n)
        high = Value(risk, _accuracy(model), precision.digits)
        yield Best(None, high, partial(rules.regions, plan, precision.digits))


def _accuracy(model: Model) -> Accuracy:
    return Accuracy.CERTIFIED if is_proved(model) else Accuracy.ESTIMATED


def _regions(
    model: Model, levels: Sequence[Sequence[Fraction | float]], precision: Precision
) -> Iterator[Region]:
    """The test at the level t weighs the hypotheses as t to 1, and gives a tie to the first."""
    finder = RegionFinder(Model(*model.hypotheses, ties="lowest"), precision)
    reached = {0}
    for n, pair in enumerate(levels, 1):
        matrix = [
            [Value.exact(Fraction(x) * (j in reached), precision.digits) for j, x in enumerate(row)]
            for row in (pair, (1, 1))
        ]
        yield from (found := finder.regions(n, matrix, matrix, insist=True))
        reached = {region.decision for region in found}
