"""The entries b_ik = ess inf p_i / p_k of B, as numbers and as closed forms."""

from flint import fmpq

from numeric.arithmetic import Balls, Number, Pointwise, to_fraction
from numeric.families.base import Continuous, Distribution
from numeric.forms.cell import Cell
from numeric.forms.form import Form
from numeric.model import Model
from numeric.precision import Precision, refine
from numeric.ratios.infimum import is_rigorous, ratio_infimum
from numeric.ratios.pieces import pieces
from numeric.value import Value


def ratio_values(model: Model, precision: Precision, guard: int) -> list[list[Value]]:
    """B, computed with `guard` spare bits."""
    laws, size = model.hypotheses, model.size
    places = [(p, q, p is q or is_rigorous(p, q)) for p in laws for q in laws]

    def entry(ops: Pointwise, p: Distribution, q: Distribution, proved: bool) -> Number:
        found = ratio_infimum(ops, p, q)
        # A fraction that sampling led to is still an estimate.
        return ops.number(to_fraction(found)) if isinstance(found, fmpq) and not proved else found

    entries = refine(
        lambda ops: [entry(ops, *place) for place in places],
        precision,
        guard,
        rigorous=all(proved for _, _, proved in places),
    )
    return [entries[i * size : (i + 1) * size] for i in range(size)]


def closed_form(balls: Balls, p: Distribution, q: Distribution, entry: Number) -> Form:
    """The infimum of p/q, whose value is `entry`; a symbol of its own if it has no closed form."""
    if entry == 0:
        return Form()
    if isinstance(entry, fmpq):
        return Form.of(to_fraction(entry))
    if not (isinstance(p, Continuous) and isinstance(q, Continuous)):
        return Form.of(ratio_infimum(Cell(), p, q))
    # The infimum is the limit at an end of some piece, and that one is not above `entry`.
    ends = (end for piece in pieces(balls, p, q) for end in (piece.start, piece.end))
    level = entry.log()
    log, *others = {end.exact_log for end in ends if not (end.infinite or end.log > level)} or {
        None
    }
    return Form.atom("infimum", (p, q)) if others or log is None else Form.of(Cell().exp(log))
