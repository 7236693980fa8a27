"""y_n beside the rate formula that applies, as printed and as corrected."""

from dataclasses import dataclass, replace

import sympy

from numeric import limits
from numeric.arithmetic import Formula, Number, Pointwise, working_precision
from numeric.counts import Counts, parse_counts
from numeric.errors import InputError
from numeric.expansion import koenigs
from numeric.expansion.gap import gaps_to
from numeric.model import Model
from numeric.precision import ArithmeticName, Precision, refine
from numeric.symmetric.maps import Psi, SymmetricPair, require_scalar_map
from numeric.symmetric.orbit import gaps, orbit
from numeric.value import DEFAULT_DIGITS, Accuracy, Value
from proofs_check.report.result import Result
from proofs_check.report.table import (
    ACCURACY_COLUMN,
    N_COLUMN,
    Cell,
    Column,
    Fact,
    Math,
    Table,
    prose,
)
from proofs_check.symbolic.abstract import Y
from proofs_check.symbolic.display import DOTS, Y_N, OrderedSum, math
from proofs_check.symbolic.evaluation import as_formula, evaluate
from proofs_check.symbolic.expansion import Expansion, T, V, expansion_of
from proofs_check.symbolic.functions import Expr
from proofs_check.symbolic.pairs import generalised
from proofs_check.symbolic.rate_formulas import C, N, Rate, r, rate_of
from proofs_check.symbolic.rate_table import constant_values, distance, rate_facts, rate_notes
from proofs_check.symbolic.scales import NoExpansion

_FAR, _MIDDLE, _NEAR = "10,1e3,1e6,1e9,1e30,1e100,1e1000", "10,100,1e3,1e6,1e9", "10,100,1000"
_GEOMETRIC, _EXACT = "1,2,5,10,20,50,100", "1..6"
_SPARE_DIGITS = 8  # for a remainder, in which some cancel
_TERMS_WRITTEN_OUT = 6


@dataclass(frozen=True, slots=True)
class Comparison:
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
    printed: Comparison | None
    corrected: Comparison | None
    expansion: Comparison | None = None

    @property
    def accuracy(self) -> Accuracy:
        found = (x.ratio.accuracy for x in (self.printed, self.corrected, self.expansion) if x)
        return Accuracy.weakest(self.y.accuracy, self.gap.accuracy, *found)


@dataclass(frozen=True)
class Rates(Result):
    """`constants` has those of a, p, q, c, d, r, C and "limit" that occur in the formulas."""

    model: Model | Psi
    rate: Rate
    constants: dict[str, Value]
    rows: tuple[RateRow, ...]
    expansion: Expansion | None = None
    exact: bool = False

    @property
    def constant(self) -> Value | None:
        """C, of the expansion or of a geometric approach."""
        return self.constants.get("C")

    def tables(self) -> list[Table]:
        return [self._comparison(), *([self._terms(self.expansion)] if self.expansion else [])]

    def _comparison(self) -> Table:
        rate, in_logs = self.rate, self.rate.kind == "item 3"
        gap = Column("gap", math(distance(rate)), machine_only=rate.reaches_zero)
        columns = [N_COLUMN, Column("y", math(Y_N)), gap]
        names = ["printed", "corrected", *["expansion"] * bool(self.expansion)]
        for name in names:
            # Item 1 needs no correction, and with a limit above 0 nothing is printed.
            same = name == "corrected" and rate.kind == "item 1" and rate.printed is not None
            hidden = same or (name == "printed" and rate.printed is None)
            columns.append(Column(name, name, machine_only=hidden))
            columns.append(
                Column(f"{name}_ratio", f"ratio to {name}", machine_only=hidden or in_logs)
            )
            if in_logs:
                columns.append(
                    Column(f"{name}_remainder", f"{name} remainder", machine_only=hidden)
                )

        def cells(found: Comparison | None) -> tuple[Cell, ...]:
            values = (found.value, found.ratio, found.remainder) if found else (None,) * 3
            return values[: 2 + in_logs]

        rows = [
            (
                row.n,
                row.y,
                row.gap,
                *(x for name in names for x in cells(getattr(row, name))),
                row.accuracy,
            )
            for row in self.rows
        ]
        facts, notes = list(rate_facts(rate, self.constants)), list(rate_notes(rate))
        if self.constant is not None:
            facts.append(Fact(Column("constant", prose("constant ", math(C))), self.constant))
            facts.append(Fact(Column("constant_accuracy", "its accuracy"), self.constant.accuracy))
        meaning = "A remainder is the logarithm of " if in_logs else "A ratio is "
        notes.append(prose(meaning, math(distance(rate)), " over the formula's value."))
        if rate.kind == "geometric" and self.constant is None:
            notes.append("No constant C was found, so the values are those with C = 1.")
        title = f"The rate of convergence for {self.model}"
        return Table(title, [*columns, ACCURACY_COLUMN], rows, facts, notes, fractions=self.exact)

    def _terms(self, expansion: Expansion) -> Table:
        a, p = (self.rate.constant(name) for name in "ap")
        count = len(expansion.polynomials)
        terms = {j: found for j in range(1, count + 1) if (found := expansion.polynomial(j))}
        rows = [
            (j, math(OrderedSum(*found)), expansion.polynomials[j - 1])
            for j, found in terms.items()
        ]
        v = sympy.Pow(a * p * N, -1 / p, evaluate=bool(p == 1))
        first = [
            sympy.Add(*found).xreplace({T: sympy.UnevaluatedExpr(expansion.shift)})
            * (v**j if p == 1 else V**j)
            for j, found in list(terms.items())[:_TERMS_WRITTEN_OUT]
        ]
        facts = [
            Fact(Column("series", "series"), math(Y_N, "=", OrderedSum(*first), DOTS)),
            Fact(Column("v", math(V)), math(v)),
            Fact(Column("T", math(T)), math(expansion.shift)),
            Fact(Column("order", "order"), expansion.order),
        ]
        columns = [
            Column("j", Math("j", "j")),
            Column("polynomial", Math("coefficient of v^j", r"\mbox{coefficient of } v^j")),
            Column("coefficients", "", machine_only=True),
        ]
        return Table("The expansion", columns, rows, facts, key="terms", fractions=True)


def rates(
    model: Model | Psi,
    n: Counts | None = None,
    *,
    order: int | None = None,
    digits: int = DEFAULT_DIGITS,
    arithmetic: ArithmeticName = "auto",
    exact: bool = False,
    force: bool = False,
) -> Rates:
    """y_n against its rate formula; by default at some n up to 10^1000, as the rate needs.

    A map with a power series at 0 also gets its expansion, to relative order n^-`order`.

    >>> print(rates(Psi("y - y^2", y1="1/4"), 10, digits=21).constant)
    1.76799378613615405044
    """
    precision, scalar = Precision(digits, arithmetic, exact, force), require_scalar_map(model)
    ns = None if n is None else parse_counts(n)
    try:
        rate = rate_of(scalar)
    except NoExpansion as reason:
        raise InputError(f"no rate formula applies to this map: {reason}") from None
    most = limits.JUMP_DIGITS if digits <= limits.JUMP_DIGITS else limits.DIGITS
    fine = replace(precision, digits=min(digits + _SPARE_DIGITS, most))
    expansion = expansion_of(scalar, rate, order, replace(fine, exact=False))
    ns = ns or _default_counts(scalar, rate, fine)
    ys, distances = _orbit_and_gaps(scalar, rate, ns, fine)

    constants = constant_values(rate, digits)
    factor = _geometric_constant(scalar, rate, fine) if rate.kind == "geometric" else None
    if constant := expansion.constant if expansion else factor:
        constants["C"] = _to_digits(constant, digits)
    rows = []
    formulas = [_values(rate, f, ns, fine) for f in (rate.printed, rate.corrected)]
    with working_precision(fine.bits + 32):
        for count, y, signed, printed, corrected in zip(ns, ys, distances, *formulas, strict=True):
            gap = Value(abs(signed.raw), signed.accuracy, digits)
            series = None
            if corrected and factor:
                corrected = Value(corrected.raw * factor.raw, factor.accuracy)
            if corrected and expansion:  # whose v is item 1's formula
                accuracy = Accuracy.weakest(corrected.accuracy, expansion.constant.accuracy)
                series = Value(expansion.at(count, corrected.ball()), accuracy)
            comparisons = (_compare(gap, x) if x else None for x in (printed, corrected, series))
            rows.append(RateRow(count, _to_digits(y, digits), gap, *comparisons))
    return Rates(
        model, rate, constants, tuple(rows), expansion and expansion.rounded(digits), exact
    )


def _default_counts(scalar: Psi | SymmetricPair, rate: Rate, precision: Precision) -> list[int]:
    """Values of n that show the rate, and that take no long stepping."""
    if precision.exact or rate.kind == "geometric":
        return parse_counts(_EXACT if precision.exact else _GEOMETRIC)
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


def _to_digits(x: Value, digits: int) -> Value:
    return Value(x.raw, x.accuracy, digits)


def _compare(gap: Value, formula: Value) -> Comparison:
    accuracy, ratio = Accuracy.weakest(gap.accuracy, formula.accuracy), gap.ball() / formula.ball()
    return Comparison(
        _to_digits(formula, gap.digits),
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

    def compute(ops: Pointwise) -> list[Number]:
        values = {**rate.values(ops), C: ops.number(1)}
        return [evaluate(expr, ops, {**values, N: ops.number(n)}) for n in ns[skipped:]]

    guard = 32 + (ns[-1].bit_length() if rate.kind == "geometric" else 0)
    return [*[None] * skipped, *refine(compute, precision, guard)]


def _geometric_constant(
    scalar: Psi | SymmetricPair, rate: Rate, precision: Precision
) -> Value | None:
    """The limit of gap / |r|^n."""
    psi: Formula = scalar.psi
    if not isinstance(scalar, Psi) and (closed := generalised(scalar)[0].closed):
        psi = as_formula(closed.psi, Y, rate.parameters)  # which has no kink at the limit
    return koenigs.constant(scalar, psi, rate.limit, lambda ops: rate.values(ops)[r], precision)
