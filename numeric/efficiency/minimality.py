"""Whether the embedding is minimal: no combination of log p_1, ..., log p_m is constant."""

import math
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

import flint

from numeric.calculus.forms.cell import over_cells
from numeric.calculus.forms.form import X
from numeric.core.arithmetic import Balls, Number, to_fmpq, working_precision
from numeric.efficiency.masses import atoms, log_mass
from numeric.efficiency.natural import natural_form
from numeric.efficiency.supports import share_support
from numeric.families.base import Continuous, Distribution, Shift
from numeric.families.binomial import Binomial
from numeric.families.expcosh import ExpCosh
from numeric.families.poisson import Poisson
from numeric.families.uniform import Uniform
from numeric.model.model import Model

_EXACT_ENTRIES = 400  # of a finite model whose logarithms are searched for a rational relation
_flint: Any = flint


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
    if form := natural_form(laws):
        return _INDEPENDENT if _rank(form.coordinates) == model.size else _DEPENDENT
    if _crowded(laws):
        return _DEPENDENT
    rows = model.probabilities()
    symbols = (
        [symbol for symbol in dict.fromkeys(zip(*rows, strict=True)) if symbol[0]] if rows else None
    )
    if symbols and len(symbols) <= model.size:
        return _DEPENDENT
    for bits in (64 + 8 * model.size, 512 + 32 * model.size):
        with working_precision(bits) as ops:
            first, *others = _statistics(ops, laws)
            steps = _flint.arb_mat([[x - y for x, y in zip(t, first, strict=True)] for t in others])
            if (steps.transpose() * steps).det() > 0:
                return _INDEPENDENT
    if symbols and len(symbols) * model.size <= _EXACT_ENTRIES and _related(symbols):
        return _DEPENDENT
    if all(isinstance(law, Shift) for law in laws) and _slopes_related(laws):
        return _DEPENDENT
    return Minimality(None, "the log-densities may be dependent, but no relation was proved")


def _crowded(laws: Sequence[Distribution]) -> bool:
    """Whether some family holds more laws than its log-densities have dimensions."""
    # Beside a constant: x and log x!; x and log C(N, x); cosh and sinh; nothing.
    planes = Counter(
        law.trials if isinstance(law, Binomial) else law.beta if isinstance(law, ExpCosh) else None
        for law in laws
        if isinstance(law, Poisson | Binomial | ExpCosh)
    )
    return max(planes.values(), default=0) > 2 or any(isinstance(law, Uniform) for law in laws)


def _statistics(ops: Balls, laws: Sequence[Distribution]) -> list[list[Number]]:
    """t at some points of the support, where the densities are continuous."""
    densities = [law for law in laws if isinstance(law, Continuous)]
    if not densities:
        masses = [log_mass(ops, law) for law in laws]
        return [[mass(x) for mass in masses] for x in atoms(laws[0]) or range(len(laws) + 2)]
    count, (low, high) = 2 * len(laws) + 3, densities[0].support
    shares = [Fraction(7 * j + 2, 7 * count + 1) for j in range(count)]
    if low is not None and high is not None:
        points = [low + (high - low) * u for u in shares]
    elif low is not None or high is not None:
        points = [(low or high or 0) + u / (1 - u) * (1 if high is None else -1) for u in shares]
    else:
        points = [8 * u - 4 for u in shares]
        shifts = [law for law in laws if isinstance(law, Shift)]
        points += [law.loc + law.width * j / 3 for law in shifts for j in (-2, 0, 1)]
    logs = [law.log_density(ops) for law in densities]
    values = [[log(ops.number(x)) for log in logs] for x in points]
    return [t for t in values if all(x.is_finite() for x in t)]


def _slopes_related(laws: Sequence[Any]) -> bool:
    """Whether the derivatives of continuous log-densities obey a rational relation."""
    cells = over_cells(
        lambda cell: [law.log_density(cell)(X).derivative() for law in laws], None, None
    )
    rows = [
        [slope.terms.get(monomial, 0) for slope in slopes]
        for slopes in cells
        for monomial in set().union(*(slope.terms for slope in slopes))
    ]
    return _rank(rows) < len(laws)


def _related(symbols: Sequence[Sequence[Fraction]]) -> bool:
    """Whether the matrix of log p_i(x) / p_i(0) loses rank by a rational relation.

    The logarithms of coprime numbers are independent over the rationals, so each entry is a vector
    of exponents, and a relation among the rows or the columns can be read off.
    """
    ratios = [[p / q for p, q in zip(symbol, symbols[0], strict=True)] for symbol in symbols[1:]]
    base = _coprime(n for row in ratios for r in row for n in r.as_integer_ratio())
    logs = [
        [[_order(b, r.numerator) - _order(b, r.denominator) for b in base] for r in row]
        for row in ratios
    ]
    ranks = (
        _rank([[x for entry in line for x in entry] for line in lines])
        for lines in (logs, zip(*logs, strict=True))
    )
    return min(ranks) < len(symbols[0])


def _coprime(numbers: Iterable[int]) -> list[int]:
    """Pairwise coprime numbers of which all of these are products."""
    base: list[int] = []
    waiting = list(set(numbers))
    while waiting:
        if (n := waiting.pop()) == 1:
            continue
        if (other := next((b for b in base if math.gcd(b, n) > 1), None)) is None:
            base.append(n)
        else:
            base.remove(other)
            common = math.gcd(other, n)
            waiting += common, other // common, n // common
    return base


def _order(factor: int, n: int) -> int:
    order = 0
    while n % factor == 0:
        n, order = n // factor, order + 1
    return order


def _rank(rows: Sequence[Sequence[Fraction | int]]) -> int:
    return int(_flint.fmpq_mat([list(map(to_fmpq, row)) for row in rows]).rank())
