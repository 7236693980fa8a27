"""Taylor polynomials of a tail, in the cells that edges visit often.

At moderate precision a polynomial is quicker than erfc, and far quicker than an incomplete gamma
function. All the shifts and scales of one law share a table.
"""

from typing import TypeAlias

from flint import arb, arb_poly

from numeric.core.arithmetic import Balls, Formula, Function, Series, working_precision

_MOST_BITS = 512  # beyond which Arb's own methods win
_CELLS_A_UNIT = 4
_CELLS = 96  # further out, edges seldom return to a cell, and asymptotic series are quick
_VISITS = 12  # to a cell, which cost about as much as its polynomial
_ROUGH_BITS = 64

CellPolynomial: TypeAlias = tuple[
    arb, arb, Function[arb]
]  # a cell, its centre, a polynomial about it


def tabulated(formula: Formula, ops: Balls) -> Function[arb]:
    """The formula, for u >= 0."""
    direct = formula(ops)
    if ops.bits > _MOST_BITS:
        return direct
    visits = [0] * _CELLS
    expansions: list[CellPolynomial | None] = [None] * _CELLS

    def at(u: arb) -> arb:
        if 0 <= (place := float(u) * _CELLS_A_UNIT) < _CELLS:
            if expansion := expansions[index := int(place)]:
                cell, centre, polynomial = expansion
                if cell.contains(u):
                    return polynomial(u - centre)
            visits[index] += 1
            if visits[index] == _VISITS:
                expansions[index] = _expansion(formula, ops, index)
        return direct(u)

    return at


def _expansion(formula: Formula, ops: Balls, index: int) -> CellPolynomial | None:
    """None if the series converges too slowly, as it does near a kink."""
    centre = arb((index + 0.5) / _CELLS_A_UNIT)
    cell = arb(centre, 0.51 / _CELLS_A_UNIT)
    # Lagrange's remainder: a coefficient, taken anywhere in the cell, bounds all that follows.
    with working_precision(_ROUGH_BITS) as rough:
        series = Series(rough, ops.bits // 3)
        bounds = series.taylor(formula(series), cell)
    negligible = formula(ops)(cell.upper()) / (1 << ops.bits)
    for terms, bound in enumerate(bounds[2:], 2):
        if abs(error := bound * cell.rad() ** terms) < negligible:
            series = Series(ops, terms)
            value, *others = series.taylor(formula(series), centre)
            polynomial = arb_poly([ops.widen(value, error), *others])
            # Where the tail falls steeply across the cell, the terms cancel.
            accurate = polynomial(cell.rad()).rel_accuracy_bits() > ops.bits - 16
            return (cell, centre, polynomial) if accurate else None
    return None
