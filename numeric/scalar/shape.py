"""Where a user's map rises, bends or stands still, from the signs of its exact form."""

from contextlib import suppress
from fractions import Fraction
from functools import lru_cache
from itertools import pairwise
from typing import Literal

from numeric.calculus.forms.cell import Forms, between, over_cells
from numeric.calculus.forms.constant import constant_sign
from numeric.calculus.forms.form import Form, X
from numeric.calculus.forms.signs import Oscillating, Signs, sign_changes
from numeric.core.arithmetic import working_precision
from numeric.core.errors import InputError, Undecided
from numeric.scalar.maps import Psi

MapQuantity = Literal["psi", "psi'", "phi", "phi'", "phi''"]


@lru_cache(maxsize=256)
def signs_of(user: Psi, quantity: MapQuantity, low: Fraction, high: Fraction) -> Signs:
    """The signs on (low, high). They are `rigorous` only if psi is continuous there too.

    At a kink, phi'' has the sign of the jump in phi', on a piece of length 0.
    """
    order = quantity.count("'")

    def work(cell: Forms) -> tuple[Form, Signs]:
        psi = user.psi(cell)(X)
        forms = [psi if quantity.startswith("psi") else X - psi]
        for _ in range(order):
            forms.append(forms[-1].derivative())
        found = sign_changes(balls, forms[-1], cell)
        # A form takes logarithms and roots of magnitudes, where psi itself is undefined.
        inside = between(cell.low, cell.high)
        found.rigorous &= user.psi(balls)(balls.number(inside)).is_finite()
        return forms[order - 1], found

    with (
        working_precision(256 + 4 * min(len(str(user)), 2000)) as balls,
        suppress(Oscillating, InputError, Undecided, ZeroDivisionError),
    ):
        cells = over_cells(work, low, high)
        whole = cells[0][1]
        for (before, _), (after, found) in pairwise(cells):
            kink = found.points[0]
            assert isinstance(kink, Fraction)
            continuous = user.psi(balls)(balls.number(kink)).is_finite()
            whole.rigorous &= found.rigorous and continuous
            if order == 2 and continuous:
                jump = constant_sign((after - before).function(Forms())(Form.of(kink)))
                whole.rigorous &= jump is not None
                whole.points.append(kink)
                whole.signs.append(jump or 0)
            whole.points += found.points[1:]
            whole.signs += found.signs
        return whole
    return Signs([low, high], [0], rigorous=False)


def keeps_sign(
    user: Psi, quantity: MapQuantity, ends: tuple[Fraction, Fraction], *signs: int
) -> bool:
    """Whether it is proved to have one of these signs between the ends, but at single points."""
    found = signs_of(user, quantity, *sorted(ends))
    return found.rigorous and set(found.signs) <= set(signs)
