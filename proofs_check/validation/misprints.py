"""What an implementation gives if it follows a statement that is wrong in the text checked."""

from collections.abc import Callable
from functools import partial

from flint import arb, fmpq

from numeric.bounds.linear import greatest
from numeric.bounds.quantities import Quantities, settle
from numeric.core.arithmetic import working_precision
from numeric.core.value import Value
from numeric.scalar.envelopes import envelopes, failed_hypothesis
from numeric.scalar.maps import SymmetricPair, scalar_map
from proofs_check.validation.mistake import Mistake
from proofs_check.validation.subject import AS_PRINTED, Outcomes, Subject, risk_row

_LAST_ENVELOPE, _LAST_STOP = 50, 1_000


def _as_printed(names: list[str], subject: Subject) -> Outcomes:
    return {
        n: {**row, **{name: row[name + AS_PRINTED] for name in names}}
        for n, row in subject.right.items()
        if all(name + AS_PRINTED in row for name in names)
    }


def _floored(subject: Subject, floor: arb | fmpq) -> Outcomes:
    with working_precision(subject.precision.bits):
        return {n: risk_row(greatest([row["risk"], floor])) for n, row in subject.right.items()}


def _early_stop(subject: Subject) -> Outcomes:
    """Two laws on two symbols, held still from the first n at which (3.12) fails."""
    model = subject.recursive_model
    if not (model and (masses := model.probabilities()) and len(masses) == len(masses[0]) == 2):
        return {}
    (p2, w2), (p1, w1) = sorted(zip((p for _, p in masses), model.priors, strict=True))
    for stop in range(1, min(subject.steps[-1], _LAST_STOP) + 1):
        if w1 * (1 - p1) * p1**stop > w2 * (1 - p2) * p2**stop:
            rows = subject.solve(model, sorted({min(n, stop) for n in subject.steps}))
            return {n: rows[min(n, stop)] for n in subject.steps}
    return {}


def _limit_at_jump(subject: Subject) -> Outcomes:
    if not (subject.is_recursion and isinstance(pair := scalar_map(subject.model), SymmetricPair)):
        return {}
    with working_precision(subject.precision.bits + 20) as ops:
        limit = pair.limit(ops)
        return {} if limit is None else _floored(subject, limit / (1 - limit))


def _capped_by_theorem(subject: Subject) -> Outcomes:
    def bound(known: Quantities) -> Value | None:
        risk = known.theorem_risk if known.bounded and known.condition else None
        return None if risk is None else known.value(risk)

    model = subject.recursive_model
    floor = settle(model, subject.precision, bound) if model and model.size <= 10 else None
    return _floored(subject, floor.raw) if floor else {}


def _lower_envelope(subject: Subject) -> Outcomes:
    scalar, ns = scalar_map(subject.model), [n for n in subject.steps if n <= _LAST_ENVELOPE]
    if not (subject.is_recursion and scalar and ns) or failed_hypothesis(scalar):
        return {}
    found = envelopes(scalar, ns, subject.precision)
    with working_precision(subject.precision.bits):
        return {e.n: risk_row(e.lower_printed.raw) for e in found if e.lower_printed is not None}


def _misprint(claim: str, what: str, form: Callable[[Subject], Outcomes] | None = None) -> Mistake:
    """Without a `form`, `what` names the values whose formulas are misprinted."""
    text = f"A formula is used as misprinted: {what}; see proofs-check explain {claim}."
    return Mistake("misprint", text, form or partial(_as_printed, what.split(" and ")))


MISPRINTS = (
    _misprint("bernoulli-stopping-time", "the rule stops where (3.12) first fails", _early_stop),
    _misprint(
        "bounded-limit",
        "$y_n$ stops at the least likelihood ratio $c$, but its limit is $c/(1+c)$",
        _limit_at_jump,
    ),
    _misprint(
        "theorem-3.1",
        "$rho$ is held below the bound of Theorem 3.1, which holds at $n = 1$ only",
        _capped_by_theorem,
    ),
    _misprint("lemma-A.2-lower", "these are $v_n - u_n$, which lie above $y_n$", _lower_envelope),
    _misprint("lemma-A.2-lower", "lower"),
    _misprint("eq-3.7", "risk_floor"),
    _misprint("eq-3.4-equal-priors", "rho_bound"),
    _misprint("eq-3.7", "risk_floor and rho_bound"),
    _misprint("eq-4.3", "alpha"),
)
