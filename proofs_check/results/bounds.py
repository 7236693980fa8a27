"""`bounds`: the matrix B, the bounds of Section 3, and whether the rule is consistent."""

from collections.abc import Sequence

from flint import arb, fmpq

from numeric.bounds import formulas
from numeric.bounds.consistency import consistency
from numeric.bounds.linear import greatest, least
from numeric.bounds.quantities import Quantities, settle
from numeric.calculus.counts import Counts, parse_counts
from numeric.core.precision import ArithmeticName, Precision
from numeric.core.progress import paced
from numeric.model.model import Model
from proofs_check.results.bounds_result import Bounds, BoundsRow, RiskBound, ValueVector
from proofs_check.results.drawing import DRAWN_DIGITS
from proofs_check.results.iterate import iterate
from proofs_check.results.models import require_hypotheses


def bounds(
    model: Model,
    n: Counts | None = None,
    *,
    digits: int = 15,
    arithmetic: ArithmeticName = "auto",
    exact: bool = False,
    force: bool = False,
) -> Bounds:
    """B and what Section 3 draws from it. With `n`, the rule's risk is set beside the bounds.

    >>> result = bounds(Model("bernoulli(1/2)", "bernoulli(4/5)"), n=2)
    >>> result["theorem-3.1"].rho.fraction(), result.rows[0].rho.fraction()
    (Fraction(13, 20), Fraction(139, 200))
    >>> print(result.consistency, result.risk_floor)
    inconsistent 0.2
    """
    require_hypotheses(model, "bounds")
    precision = Precision(digits, arithmetic, exact, force)
    ns = [] if n is None else parse_counts(n)
    states = {}
    if ns:
        steps = sorted({*ns, *(k - 1 for k in ns)} - {0})
        states = {row.n: row for row in iterate(model, steps, **vars(precision)).rows}

    def build(q: Quantities) -> Bounds:
        def values(vector: Sequence[arb | fmpq]) -> ValueVector:
            return tuple(map(q.value, vector))

        found = _bounds(q)
        # Where (3.2) fails, Theorem 3.1 asserts nothing.
        printed = [b for b in found if not b.valid and (q.condition or b.id == "eq-3.7")]

        def row(k: int) -> BoundsRow:
            state, step = states[k], None
            if k > 1 and (before := states[k - 1].risk).raw <= min(q.w):
                step = q.value(1 - q.step_risk(before.raw), before)
            stopped = q.stopped([[x.raw for x in line] for line in state.matrix])
            exceeds = tuple(bound.id for bound in printed if state.risk.raw < bound.risk.raw)
            power = q.value(q.power_programme(k))
            return BoundsRow(k, state.risk, state.rho, step, power, stopped, exceeds)

        verdict, reason = consistency(model, q.b)
        return Bounds(
            model=model,
            matrix=tuple(map(values, q.b)),
            determinant=q.value(q.determinant),
            inverse=tuple(map(values, q.inverse)) if q.inverse else None,
            principal_minors={rows: q.value(minor) for rows, minor in q.minors.items()},
            minors_positive=q.minors_positive,
            m_matrix=q.m_matrix,
            bounded=q.bounded,
            dual=values(q.dual) if q.dual else None,
            primal=values(q.primal) if q.primal else None,
            condition_3_2=q.condition,
            bounds=found,
            stopping_set=tuple(map(values, q.a)),
            consistency=verdict,
            reason=reason,
            rows=tuple(row(ns[done - 1]) for done in paced(len(ns), force)),
            exact=exact,
        )

    return settle(model, precision, build)


def _bounds(q: Quantities) -> tuple[RiskBound, ...]:
    def bound(id: str, name: str, risk: arb | fmpq, valid: bool, scope: str) -> RiskBound:
        return RiskBound(id, name, q.value(1 - risk), q.value(risk), valid, scope)

    found = []
    if q.theorem_risk is not None:
        scope = {
            True: "FALSE as printed; it holds at n = 1",
            False: "no bound: (3.2) fails",
            None: "FALSE as printed; and (3.2) is not settled",
        }[q.condition]
        found.append(bound("theorem-3.1", "Theorem 3.1, as printed", q.theorem_risk, False, scope))
    if q.size == 2:  # with its side cases, (3.4) is the solution of the programme
        side = q.condition is False
        scope = "every n: a side case" if side else "FALSE as printed; it holds at n = 1"
        found.append(bound("eq-3.4", "(3.4), as printed", q.programme_risk, side, scope))
    floors = formulas.floor_risks(q.b, q.w)
    lp_scope = "n = 1; in the limit rho is at least this"
    step_scope = "the step after rho = 1 - min w"
    return (
        *found,
        bound("lp", "linear programme", q.programme_risk, True, lp_scope),
        bound("eq-3.6", "(3.6)", q.step_risk(min(q.w)), True, step_scope),
        bound("eq-3.7", "(3.7), as printed", greatest(floors), False, "FALSE as printed"),
        bound("eq-3.7-corrected", "(3.7), corrected", least(floors), True, "every n"),
    )


def drawn_rows(result: Bounds) -> tuple[BoundsRow, ...]:
    return (
        result.rows if result.rows[1:] else bounds(result.model, "1..30", digits=DRAWN_DIGITS).rows
    )
