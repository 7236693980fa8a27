"""The entries b_ik = ess inf p_i / p_k of B, as numbers and as closed forms."""

from functools import lru_cache

from flint import fmpq

from numeric.arithmetic import Arithmetic, Balls, Number, Pointwise, to_fmpq, to_fraction
from numeric.families.base import Continuous, Distribution, Shift
from numeric.forms.cell import Cell
from numeric.forms.form import Form
from numeric.model import Model
from numeric.precision import Precision, refine
from numeric.ratios.infimum import is_rigorous, ratio_infimum
from numeric.ratios.pieces import pieces
from numeric.symmetric.maps import ShiftPair, scalar_map
from numeric.value import Value


def ratio_values(model: Model, precision: Precision, guard: int) -> list[list[Value]]:
    """B, computed with `guard` spare bits."""
    laws, size = model.hypotheses, model.size
    places = [(p, q, _shifts(p, q)) for p in laws for q in laws]
    proved = [p is q or pair is not None or is_rigorous(p, q) for p, q, pair in places]

    def entry(ops: Pointwise, index: int) -> Number:
        p, q, pair = places[index]
        if pair:
            exact = _shift_form(pair).rational
            return _shift_infimum(ops, pair) if exact is None else to_fmpq(exact)
        found = ratio_infimum(ops, p, q)
        if isinstance(found, fmpq) and not proved[index]:  # sampling led to it: an estimate
            return ops.number(to_fraction(found))
        return found

    entries = refine(
        lambda ops: [entry(ops, index) for index in range(size * size)],
        precision,
        guard,
        rigorous=all(proved),
    )
    return [entries[i * size : (i + 1) * size] for i in range(size)]


def closed_form(balls: Balls, p: Distribution, q: Distribution, entry: Number) -> Form:
    """The infimum of p/q, whose value is `entry`; a symbol of its own if it has no closed form."""
    if entry == 0:
        return Form()
    if isinstance(entry, fmpq):
        return Form.of(to_fraction(entry))
    if pair := _shifts(p, q):
        return _shift_form(pair)
    if not (isinstance(p, Continuous) and isinstance(q, Continuous)):
        return Form.of(ratio_infimum(Cell(), p, q))
    # The infimum is the limit at an end of some piece, and that one is not above `entry`.
    ends = (end for piece in pieces(balls, p, q) for end in (piece.start, piece.end))
    level = entry.log()
    logs = {end.exact_log for end in ends if not (end.infinite or end.log > level)}
    if len(logs) == 1 and (log := logs.pop()) is not None:
        return Form.of(Cell().exp(log))
    return Form.atom("infimum", (p, q))


def _shifts(p: Distribution, q: Distribution) -> ShiftPair | None:
    """Two shifts of one law. Their ratio has a known peak, so it need not be cut into pieces."""
    if p is q or not isinstance(p, Shift) or type(p) is not type(q):
        return None
    pair = scalar_map(Model(p, q))
    return pair if isinstance(pair, ShiftPair) else None


def _shift_infimum(ops: Arithmetic, pair: ShiftPair) -> Number:
    peak = pair.family.peak(ops, pair.b)
    return ops.number(0) if peak is None else ops.exp(-peak)


@lru_cache(maxsize=1 << 13)
def _shift_form(pair: ShiftPair) -> Form:
    return Form.of(_shift_infimum(Cell(), pair))
