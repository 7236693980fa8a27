"""The rule itself: which observations lead to which decision at each step."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from numeric.calculus.counts import Counts, number_text, parse_counts
from numeric.core import limits
from numeric.core.errors import InputError, Undecided
from numeric.core.matrices import Matrix
from numeric.core.precision import ArithmeticName, Precision
from numeric.core.progress import paced
from numeric.core.value import DEFAULT_DIGITS, Accuracy, Value
from numeric.model.model import Model
from numeric.recursion.cutter import Region
from numeric.recursion.decision_regions import RegionFinder, origin
from numeric.recursion.reduction import absorbing_decision
from numeric.scalar.maps import require_scalar_map, scalar_map
from numeric.scalar.orbit import gaps
from numeric.scalar.until import limit_of
from proofs_check.document import (
    ACCURACY_COLUMN,
    N_COLUMN,
    Column,
    Table,
    Text,
    formula,
    marked,
    model_name,
)
from proofs_check.results.drawing import DRAWN_DIGITS, way_to
from proofs_check.results.iterate import INFINITY, iterate
from proofs_check.results.models import require_hypotheses
from proofs_check.results.result import Result

_SPARE_DIGITS = 10
_MINUS_INFINITY = formula("-inf")


@dataclass(frozen=True)
class Rule(Result):
    """The regions by n, then by the previous decision, then from left to right.

    Hypotheses count from 0 here, and from 1 in the tables. `horizon` is set if the rule is the
    best one found for that many observations, and not the recursive Bayes rule.
    """

    model: Model
    rows: tuple[Region, ...]
    exact: bool = False
    horizon: int | None = None

    def at(self, n: int) -> tuple[Region, ...]:
        if found := tuple(row for row in self.rows if row.n == n):
            return found
        raise KeyError(f"n = {number_text(n)} was not asked for")

    def drawn_rows(self) -> tuple[Region, ...]:
        if len(ns := {row.n for row in self.rows}) > 2 or self.horizon:
            return self.rows
        return rule(self.model, way_to(list(ns)), digits=DRAWN_DIGITS, force=True).rows

    def tables(self) -> list[Table]:
        title = marked(
            "Decision regions of the recursive Bayes rule for {}", model_name(self.model)
        )
        if self.horizon:
            sentence = "Decision regions of the best rule found at $n$ = {} for {}"
            title = marked(sentence, self.horizon, model_name(self.model))
        return [_region_table(title, self.model, self.rows, self.exact)]


def _region_table(title: Text, model: Model, regions: Sequence[Region], exact: bool) -> Table:
    split = model.ties == "split" and any(region.share != 1 for region in regions)
    columns = [
        N_COLUMN,
        Column("previous", "previous"),
        Column("decision", "decision"),
        Column("low", "from"),
        Column("high", "to"),
        Column("share", "probability", machine_only=not split),
        ACCURACY_COLUMN,
    ]
    rows = [
        (
            *(r.n, None if r.previous is None else r.previous + 1, r.decision + 1),
            _MINUS_INFINITY if r.low is None else r.low,
            INFINITY if r.high is None else r.high,
            *(r.share, r.accuracy),
        )
        for r in regions
    ]
    notes = ["Both ends belong to a region."] * model.is_discrete
    return Table(title, columns, rows, notes=notes, fractions=exact)


def rule(
    model: Model,
    n: Counts = "1..5",
    *,
    digits: int = DEFAULT_DIGITS,
    arithmetic: ArithmeticName = "auto",
    exact: bool = False,
    force: bool = False,
) -> Rule:
    """The decision regions at each n, for each decision that can have come before.

    >>> stay, leave, *_ = rule(Model("normal(-1,1)", "normal(1,1)"), 2, digits=5).rows
    >>> print(leave.previous, leave.decision, leave.low, leave.high)
    0 1 0.83413 None
    """
    require_hypotheses(model, "a rule")
    precision, ns = Precision(digits, arithmetic, exact, force), parse_counts(n)
    finder, found = (
        RegionFinder(model, precision, _always_moves(model), absorbing_decision(model)),
        {},
    )
    # The risk may near its limit like 1/n^2, and the thresholds depend on the difference.
    fine = 2 * digits + 40 + ns[-1].bit_length() * 2 // 3
    most = limits.JUMP_DIGITS if digits < limits.JUMP_DIGITS else limits.DIGITS
    for wanted, insist in (digits + _SPARE_DIGITS, False), (fine, True):
        if not (left := [k for k in ns if k not in found]):
            break
        asked = replace(precision, digits=min(wanted, most))
        steps = sorted({*left, *(k - 1 for k in left)} - {0})
        matrices = {0: origin(model.size)}
        matrices |= {row.n: row.matrix for row in iterate(model, steps, **vars(asked)).rows}
        if insist and finder.moving:
            matrices |= _near_the_limit(model, [k - 1 for k in left if k > 1], asked)
        for index in paced(len(left), force):
            k = left[index - 1]
            try:
                found[k] = finder.regions(k, matrices[k - 1], matrices[k], insist)
            except Undecided as reason:
                if insist:
                    message = f"the regions at n = {number_text(k)} are out of reach: {reason}"
                    raise InputError(message) from None
    return Rule(model, tuple(region for k in ns for region in found[k]), exact)


def _always_moves(model: Model) -> bool:
    """psi is concave and never falls, so an orbit that moves at all never reaches its limit."""
    if scalar_map(model) is None:
        return False
    first, second = (row.risk for row in iterate(model, [1, 2]).rows)
    return second.accuracy is not Accuracy.ESTIMATED and bool(second.raw < first.raw)


def _near_the_limit(model: Model, ns: list[int], precision: Precision) -> dict[int, Matrix[Value]]:
    """The matrices of a symmetric pair, with all the digits of y_n less its limit."""
    scalar = require_scalar_map(model)
    if not (ns and limit_of(scalar, Precision())):
        return {}
    found = zip(ns, gaps(scalar, ns, precision), strict=True)
    depths = {n: (gap, precision.digits - gap.log10()) for n, gap in found if gap}
    near = {n: (gap, depth) for n, (gap, depth) in depths.items() if depth < limits.DIGITS}
    limit = limit_of(scalar, Precision(int(max((x for _, x in near.values()), default=1))))
    ys = {n: limit + gap for n, (gap, _) in near.items()}
    return {n: ((1 - y, y), (y, 1 - y)) for n, y in ys.items()}
