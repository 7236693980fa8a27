"""The entries b_ik = ess inf p_i / p_k of B, as numbers and as closed forms."""

from fractions import Fraction
from functools import cache, lru_cache

from flint import fmpq

from numeric.calculus.forms.cell import Forms
from numeric.calculus.forms.form import Form
from numeric.calculus.forms.signs import Root
from numeric.core.arithmetic import Arithmetic, Balls, N, Pointwise, R, to_fmpq, to_fraction
from numeric.core.matrices import Matrix
from numeric.core.precision import Precision, refine
from numeric.core.value import Raw, Value
from numeric.families.base import Continuous, Discrete, Distribution
from numeric.families.shift import Shift
from numeric.model.model import Model
from numeric.model.ratios.counts import least_ratio
from numeric.model.ratios.infimum import is_rigorous, ratio_infimum
from numeric.model.ratios.pieces import pieces


def ratio_values(model: Model, precision: Precision, guard: int) -> list[list[Value]]:
    """B, computed with `guard` spare bits."""
    laws, size = model.hypotheses, model.size
    places = [(p, q, _shifts(p, q)) for p in laws for q in laws]
    proved = [p is q or pair is not None or is_rigorous(p, q) for p, q, pair in places]

    def entry(ops: Pointwise[R], index: int) -> R | fmpq:
        p, q, pair = places[index]
        if pair:
            exact = _shift_form(*pair).rational
            return _shift_infimum(ops, *pair) if exact is None else to_fmpq(exact)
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


class ClosedForms:
    """The entries of one matrix as forms. What has no closed form becomes a symbol."""

    def __init__(self, model: Model, b: Matrix[Raw], balls: Balls) -> None:
        self._laws, self._b, self._balls = model.hypotheses, b, balls
        self._roots: dict[Form, list[Root]] = {}
        self.form = cache(self._form)

    def _form(self, i: int, k: int) -> Form:
        p, q, entry = self._laws[i], self._laws[k], self._b[i][k]
        if entry == 0:
            return Form()
        if isinstance(entry, fmpq):
            return Form.of(to_fraction(entry))
        if isinstance(p, Discrete) and isinstance(q, Discrete):
            return least_ratio(p, q)
        assert isinstance(p, Continuous)
        assert isinstance(q, Continuous)
        # A peak that is not a plain exponential is kept as a symbol, which other pairs can share.
        if pair := _shifts(p, q):
            form = _shift_form(*pair)
            if all(atom.head == "exp" for monomial in form.terms for atom, _ in monomial):
                return form
        # The infimum is the limit at an end of some piece, and that one is not above `entry`.
        level = entry.log()
        logs = {
            self._at_root(piece.stretch.log_ratio, x) if isinstance(x, Root) else end.exact_log
            for piece in pieces(self._balls, p, q)
            for end, x in ((piece.start, piece.stretch.low), (piece.end, piece.stretch.high))
            if not (end.log is None or end.log > level)
        }
        if len(logs) == 1 and (log := logs.pop()) is not None:
            return Form.of(Forms().exp(log))
        return Form.atom("infimum", (i, k))

    def _at_root(self, function: Form, root: Root) -> Form:
        """Each term that varies becomes a symbol, shared by the ratios that turn at this root."""
        seen, place = self._roots.setdefault(root.rising, []), root.locate(self._balls)
        same = next((x for x in seen if to_fmpq(x.low) < place < to_fmpq(x.high)), root)
        if same not in seen:
            seen.append(same)
        terms = ((Form([(monomial, 1)]), c) for monomial, c in function.terms.items())
        return sum(
            (
                (term if term.is_constant else Form.atom("at", (term, same))) * c
                for term, c in terms
            ),
            Form(),
        )


def _shifts(p: Distribution, q: Distribution) -> tuple[Shift, Fraction] | None:
    """Two shifts of one law. Their ratio has a known peak, so it need not be cut into pieces."""
    return (p.standard, b) if isinstance(p, Shift) and (b := p.separation(q)) else None


def _shift_infimum(ops: Arithmetic[N], law: Shift, b: Fraction) -> N:
    peak = law.peak(ops, b)
    return ops.number(0) if peak is None else ops.exp(-peak)


@lru_cache(maxsize=1 << 13)
def _shift_form(law: Shift, b: Fraction) -> Form:
    return _shift_infimum(Forms(), law, b)
