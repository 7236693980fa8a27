"""Whether the embedding is minimal: no combination of log p_1, ..., log p_m is constant."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction

from flint import arb, arb_mat, fmpq_mat

from numeric.calculus.forms.cell import Forms, over_cells
from numeric.calculus.forms.form import Form, X
from numeric.core.arithmetic import Balls, to_fmpq, working_precision
from numeric.families.base import Continuous, Discrete, Distribution
from numeric.families.shift import Shift
from numeric.model.model import Model
from numeric.model.supports import count_ranges, share_support

_EXACT_ENTRIES = 400  # of a finite model whose logarithms are searched for a rational relation


@dataclass(frozen=True)
class Minimality:
    """`minimal` is None if neither answer could be established."""

    minimal: bool | None
    reason: str


_DEPENDENT = Minimality(False, "a combination of the log-densities is constant")
_INDEPENDENT = Minimality(True, "no combination of the log-densities is constant")


def minimality(model: Model) -> Minimality:
    """Dependence is shown exactly, and independence by a determinant of balls.

    >>> minimality(Model("exponential(1)", "exponential(2)")).minimal
    False
    """
    laws = model.hypotheses
    if not share_support(laws):
        return Minimality(False, "the supports differ, so there is no such family")
    densities = [law for law in laws if isinstance(law, Continuous)]
    if _crowded(laws) or (densities and _slopes_dependent(densities)):
        return _DEPENDENT
    rows = model.probabilities()
    symbols = (
        [symbol for symbol in dict.fromkeys(zip(*rows, strict=True)) if symbol[0]] if rows else None
    )
    if symbols and len(symbols) <= model.size:
        return _DEPENDENT
    for bits in (64 + 8 * model.size, 512 + 32 * model.size + 8 * max(x.detail for x in laws)):
        with working_precision(bits) as ops:
            first, *others = _statistics(ops, laws)
            steps = arb_mat([[x - y for x, y in zip(t, first, strict=True)] for t in others])
            if (steps.transpose() * steps).det() > 0:
                return _INDEPENDENT
    if symbols and len(symbols) * model.size <= _EXACT_ENTRIES and _related(symbols):
        return _DEPENDENT
    return Minimality(None, "the log-densities may be dependent, but no relation was proved")


def _crowded(laws: Sequence[Distribution]) -> bool:
    """Whether some family holds more laws than its log-densities have dimensions."""
    sizes = Counter(natural for law in laws if (natural := law.natural))
    return any(size > len(x.eta) + (x.carrier is not None) for x, size in sizes.items())


def _statistics(ops: Balls, laws: Sequence[Distribution]) -> list[list[arb]]:
    """t at some points of the support, where the densities are continuous."""
    if discrete := [law for law in laws if isinstance(law, Discrete)]:
        masses = [law.log_mass_at(ops) for law in discrete]
        starts = {x + j for x, _ in count_ranges(discrete) for j in range(len(laws) + 2)}
        return [[mass(x) for mass in masses] for x in sorted(filter(discrete[0].gives, starts))]
    densities = [law for law in laws if isinstance(law, Continuous)]
    count, (low, high) = 2 * len(laws) + 3, densities[0].support
    shares = [Fraction(7 * j + 2, 7 * count + 1) for j in range(count)]
    if low is not None and high is not None:
        points = [low + (high - low) * u for u in shares]
    elif low is not None or high is not None:
        points = [(low or high or 0) + u / (1 - u) * (1 if high is None else -1) for u in shares]
    else:
        points = [8 * u - 4 for u in shares]
    offsets = [Fraction(j, 3) for j in (-2, 0, 1, 4, 7)]
    near = {at + width * j for law in densities for at, width in law.bulks for j in offsets}
    if len(inside := list(filter(Forms(low, high).contains, near))) > len(laws) + 3:
        points = []  # they may lie far out in the tails, where one term swamps the rest
    points += inside
    logs = [law.log_density(ops) for law in densities]
    values = [[log(ops.number(x)) for log in logs] for x in points]
    return [t for t in values if all(x.is_finite() for x in t)]


def _slopes_dependent(laws: Sequence[Continuous]) -> bool:
    """Whether the derivatives of continuous log-densities are proved dependent.

    They are if they obey a rational relation, or if some are made of fewer functions of x.
    """
    laws = [law for law in laws if isinstance(law, Shift) or not law.kinks]  # the rest may jump
    cells = over_cells(
        lambda cell: [law.log_density(cell)(X).derivative() for law in laws],
        *(laws[0].support if laws else (None, None)),
    )
    spans = [
        {
            (index, frozenset(power for power in monomial if not power[0].is_constant))
            for index, slope in enumerate(slopes)
            for monomial in slope.terms
        }
        for slopes in zip(*cells, strict=True)
    ]
    crowded = any(sum(other <= span for other in spans) > len(span) for span in spans)
    return crowded or _rank(cells) < len(laws)


def _related(symbols: Sequence[Sequence[Fraction]]) -> bool:
    """Whether the matrix of log p_i(x) / p_i(0) loses rank by a rational relation."""
    logs = [
        [Forms().log(Form.of(p / q)) for p, q in zip(symbol, symbols[0], strict=True)]
        for symbol in symbols[1:]
    ]
    return min(_rank(logs), _rank(list(zip(*logs, strict=True)))) < len(symbols[0])


def _rank(rows: Sequence[Sequence[Form]]) -> int:
    """At least the rank of the columns, found from their relations over the rationals."""
    coefficients = [
        [to_fmpq(form.terms.get(monomial, 0)) for form in row]
        for row in rows
        for monomial in set().union(*(form.terms for form in row))
    ]
    return int(fmpq_mat(coefficients).rank())
