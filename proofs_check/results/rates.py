"""y_n beside the rate formula that applies, as printed and as corrected."""

from dataclasses import dataclass, replace

import sympy

from numeric.calculus.counts import Counts, parse_counts
from numeric.core import limits
from numeric.core.errors import InputError
from numeric.core.precision import ArithmeticName, Precision
from numeric.core.value import DEFAULT_DIGITS, Value
from numeric.model.model import Model
from numeric.scalar.maps import Psi, require_scalar_map
from proofs_check.document import (
    ACCURACY_COLUMN,
    N_COLUMN,
    Cell,
    Column,
    Fact,
    Table,
    formula,
    marked,
    model_name,
    prose,
)
from proofs_check.results.drawing import DRAWN_DIGITS, way_to
from proofs_check.results.result import Result
from proofs_check.symbolic.display import DOTS, Y_N, OrderedSum, math
from proofs_check.symbolic.expansion import Expansion, T, V, expansion_of
from proofs_check.symbolic.rate_formulas import C, N, Rate, rate_of
from proofs_check.symbolic.rate_rows import (
    FormulaValue,
    RateRow,
    default_counts,
    geometric_approach,
    rate_rows,
)
from proofs_check.symbolic.rate_table import constant_values, distance, rate_facts, rate_notes
from proofs_check.symbolic.scales import NoExpansion

_SPARE_DIGITS = 8  # for a remainder, in which some cancel
_TERMS_WRITTEN_OUT = 6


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

    def drawn_rows(self) -> tuple[RateRow, ...]:
        if self.rows[2:]:
            return self.rows
        return rates(self.model, way_to([row.n for row in self.rows]), digits=DRAWN_DIGITS).rows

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

        def cells(found: FormulaValue | None) -> tuple[Cell, ...]:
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
            notes.append(marked("No constant $C$ was found, so the values are those with $C = 1$."))
        title = prose("The rate of convergence for ", model_name(self.model))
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
            Column("j", formula("j")),
            Column("polynomial", marked("coefficient of $v^j$")),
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
    approach = geometric_approach(scalar, rate, fine)
    ns = ns or default_counts(scalar, rate, approach, fine)
    rows = rate_rows(scalar, rate, ns, expansion, approach, fine, digits)
    constants = constant_values(rate, digits)
    if source := expansion or approach:
        constants["C"] = source.constant.with_digits(digits)
    return Rates(model, rate, constants, rows, expansion and expansion.rounded(digits), exact)
