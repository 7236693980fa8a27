"""y_n and its gap to the limit, beside the values of the rate formulas."""

from dataclasses import dataclass, replace

import sympy

from numeric.calculus.counts import parse_counts
from numeric.core import limits
from numeric.core.arithmetic import Formula, Pointwise, R, working_precision
from numeric.core.errors import InputError
from numeric.core.precision import Precision, refine
from numeric.core.value import Accuracy, Value
from numeric.scalar.expansion import koenigs
from numeric.scalar.expansion.gap import gaps_to
from numeric.scalar.maps import Psi, SymmetricPair
from numeric.scalar.orbit import gaps, orbit
from proofs_check.symbolic.abstract import Y
from proofs_check.symbolic.evaluation import as_formula, evaluate
from proofs_check.symbolic.expansion import Expansion
from proofs_check.symbolic.functions import Expr
from proofs_check.symbolic.pairs import generalised
from proofs_check.symbolic.rate_formulas import C, N, Rate, r

_FAR, _MIDDLE, _NEAR = "10,1e3,1e6,1e9,1e30,1e100,1e1000", "10,100,1e3,1e6,1e9", "10,100,1000"
_GEOMETRIC, _EXACT = "1,2,5,10,20,50,100", "1..6"


@dataclass(frozen=True, slots=True)
class FormulaValue:
    """A formula's value for the gap, the gap's `ratio` to it, and the logarithm of that."""

    value: Value
    ratio: Value
    remainder: Value


@dataclass(frozen=True, slots=True)
class RateRow:
    """`gap` is the distance from y_n to its limit, so y_n itself if that is 0.

    A comparison is None if there is no such formula, or it has no value at this n.
    """

    n: int
    y: Value
    gap: Value
    printed: FormulaValue | None
    corrected: FormulaValue | None
    expansion: FormulaValue | None = None

    @property
    def accuracy(self) -> Accuracy:
        found = (x.ratio.accuracy for x in (self.printed, self.corrected, self.expansion) if x)
        return Accuracy.weakest(self.y.accuracy, self.gap.accuracy, *found)


def rate_rows(
    scalar: Psi | SymmetricPair,
    rate: Rate,
    ns: list[int],
    expansion: Expansion | None,
    approach: koenigs.GeometricApproach | None,
    precision: Precision,
    digits: int,
) -> tuple[RateRow, ...]:
    """Computed at `precision`, to be printed with `digits` digits."""
    near = [n for n in ns if not approach or n < approach.settled]
    ys, distances = _orbit_and_gaps(scalar, rate, near, precision)
    ys += orbit(scalar, ns[len(near) :], precision)
    formulas = [_values(rate, f, ns, precision) for f in (rate.printed, rate.corrected)]
    rows = []
    with working_precision(precision.bits + 32):
        for k, (n, y, printed, corrected) in enumerate(zip(ns, ys, *formulas, strict=True)):
            series, size = None, distances[k] if k < len(near) else y
            if corrected and approach:
                corrected = Value(corrected.raw * approach.constant.raw, approach.constant.accuracy)
                size = size if k < len(near) else corrected
            if corrected and expansion:  # whose v is item 1's formula
                accuracy = Accuracy.weakest(corrected.accuracy, expansion.constant.accuracy)
                series = Value(expansion.at(n, corrected.ball()), accuracy)
            gap = abs(size).with_digits(digits)
            comparisons = (_compare(gap, x) if x else None for x in (printed, corrected, series))
            rows.append(RateRow(n, y.with_digits(digits), gap, *comparisons))
    return tuple(rows)


def default_counts(
    scalar: Psi | SymmetricPair,
    rate: Rate,
    approach: koenigs.GeometricApproach | None,
    precision: Precision,
) -> list[int]:
    """Values of n that show the rate, and that take no long stepping."""
    if precision.exact:
        return parse_counts(_EXACT)
    if rate.kind == "geometric":
        # The gap falls by a factor of e in about settled / bits steps.
        unit = 10 ** (len(str(approach.settled // precision.bits)) - 1) if approach else 1
        return [unit * n for n in parse_counts(_GEOMETRIC)]
    if precision.digits > limits.JUMP_DIGITS or precision.arithmetic == "mpmath":
        return parse_counts(_NEAR)
    far = parse_counts(_FAR if rate.reaches_zero else _MIDDLE)
    if isinstance(scalar, Psi):  # a jump does not fit every formula
        try:
            _orbit_and_gaps(scalar, rate, far[-1:], replace(precision, force=False))
        except InputError:
            return parse_counts(_NEAR)
    return far


def _orbit_and_gaps(
    scalar: Psi | SymmetricPair, rate: Rate, ns: list[int], precision: Precision
) -> tuple[list[Value], list[Value]]:
    as_asked = precision.exact or precision.arithmetic == "mpmath"
    if as_asked or rate.reaches_zero or isinstance(scalar, Psi):
        ys = orbit(scalar, ns, precision)
        return ys, ys if rate.reaches_zero else gaps_to(rate.limit, scalar, ns, precision)
    distances = gaps(scalar, ns, precision)  # a pair stays above its limit, so nothing cancels
    with working_precision(precision.bits + 32) as balls:
        limit = rate.limit(balls)
        return [Value(limit + x.ball(), x.accuracy) for x in distances], distances


def _compare(gap: Value, formula: Value) -> FormulaValue:
    accuracy, ratio = Accuracy.weakest(gap.accuracy, formula.accuracy), gap.ball() / formula.ball()
    return FormulaValue(
        formula.with_digits(gap.digits),
        Value(ratio, accuracy, gap.digits),
        Value(abs(ratio).log(), accuracy, gap.digits),
    )


def _values(
    rate: Rate, formula: Expr | None, ns: list[int], precision: Precision
) -> list[Value | None]:
    """The formula at each n, with C = 1. One with log n in it has no value at n = 1."""
    if formula is None:
        return [None] * len(ns)
    expr = rate.approximation(formula)
    skipped = int(ns[0] == 1 and expr.has(sympy.log(N)))

    def compute(ops: Pointwise[R]) -> list[R]:
        values = {**rate.values(ops), C: ops.number(1)}
        return [evaluate(expr, ops, {**values, N: ops.number(n)}) for n in ns[skipped:]]

    guard = 32 + (ns[-1].bit_length() if rate.kind == "geometric" else 0)
    return [*[None] * skipped, *refine(compute, precision, guard)]


def geometric_approach(
    scalar: Psi | SymmetricPair, rate: Rate, precision: Precision
) -> koenigs.GeometricApproach | None:
    """None if the rate is not geometric, or its constant is out of reach."""
    if rate.kind != "geometric":
        return None
    psi: Formula = scalar.psi
    if not isinstance(scalar, Psi) and (closed := generalised(scalar)[0].closed):
        psi = as_formula(closed.psi, Y, rate.parameters)  # which has no kink at the limit
    return koenigs.approach(scalar, psi, rate.limit, lambda ops: rate.values(ops)[r], precision)
