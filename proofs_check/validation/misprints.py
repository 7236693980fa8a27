"""What an implementation gives if it follows a statement that is wrong in the text checked."""

from collections.abc import Mapping
from contextlib import suppress
from itertools import count

from numeric.bounds.linear import greatest
from numeric.bounds.quantities import settle
from numeric.core.arithmetic import Number, working_precision
from numeric.core.errors import InputError
from numeric.core.precision import Precision
from numeric.core.value import bits_for
from numeric.model.model import Model
from numeric.scalar.envelopes import envelopes, failed_hypothesis
from numeric.scalar.maps import SymmetricPair, scalar_map
from proofs_check.validation.comparison import Outcomes
from proofs_check.validation.logic_mistakes import Forms
from proofs_check.validation.subject import AS_PRINTED, Subject, named

_LAST_ENVELOPE = 50
_CLAIMS = {
    "lower": "lemma-A.2-lower",
    "risk_floor": "eq-3.7",
    "rho_bound": "eq-3.4-equal-priors",
    "alpha": "eq-4.3",
}


def _wording(what: str, claim: str) -> str:
    return f"A formula is used as misprinted: {what}; see proofs-check explain {claim}."


def misprint(subject: Subject) -> Forms:
    if subject.is_recursion:
        for form in (_early_stop, _limit_at_jump, _capped_by_theorem, _lower_envelope):
            with suppress(InputError):
                yield from form(subject)
        return
    printed = [name for name in _CLAIMS if name + AS_PRINTED in subject.right[subject.steps[0]]]
    for names in [[name] for name in printed] + [printed] * (len(printed) > 1):
        outcomes = {
            n: {**row, **{name: row[name + AS_PRINTED] for name in names}}
            for n, row in subject.right.items()
        }
        yield _wording(" and ".join(names), _CLAIMS[names[0]]), outcomes


def _with_risks(subject: Subject, risks: Mapping[int, Number]) -> Outcomes:
    with working_precision(bits_for(subject.digits)):
        return {n: named(risk, 1 - risk) for n, risk in risks.items()}


def _floored(subject: Subject, floor: Number) -> Outcomes:
    with working_precision(bits_for(subject.digits)):
        risks = {n: greatest([row["risk"], floor]) for n, row in subject.right.items()}
    return _with_risks(subject, risks)


def _early_stop(subject: Subject) -> Forms:
    """Two Bernoulli laws, held still from the first n at which (3.12) fails."""
    model = subject.model
    if isinstance(model, Model) and [h.name for h in model.hypotheses] == ["bernoulli"] * 2:
        laws = (law.parameters[0] for law in model.hypotheses)
        (p2, w2), (p1, w1) = sorted(zip(laws, model.priors, strict=True))
        last = min(subject.steps[-1], 1000)
        fails = (n for n in count(1) if n > last or w1 * (1 - p1) * p1**n > w2 * (1 - p2) * p2**n)
        if (stop := next(fails)) <= last:
            rows = subject.solve(model, sorted({min(n, stop) for n in subject.steps}))
            what = f"the rule stops at n = {stop}, where (3.12) first fails"
            outcomes = {n: rows[min(n, stop)] for n in subject.steps}
            yield _wording(what, "bernoulli-stopping-time"), outcomes


def _limit_at_jump(subject: Subject) -> Forms:
    if isinstance(pair := scalar_map(subject.model), SymmetricPair):
        with working_precision(bits_for(subject.digits) + 20) as ops:
            limit = pair.limit(ops)
            jump = None if limit is None else limit / (1 - limit)
        if jump is not None:
            what = "y_n stops at the least likelihood ratio c, but its limit is c/(1+c)"
            yield _wording(what, "bounded-limit"), _floored(subject, jump)


def _capped_by_theorem(subject: Subject) -> Forms:
    if isinstance(model := subject.model, Model) and model.size <= 10:
        floor = settle(
            model,
            Precision(subject.digits),
            lambda q: q.value(q.theorem_risk) if q.bounded and q.condition else None,
        )
        if floor:
            what = "rho is held below the bound of Theorem 3.1, which holds at n = 1 only"
            yield _wording(what, "theorem-3.1"), _floored(subject, floor.raw)


def _lower_envelope(subject: Subject) -> Forms:
    scalar, ns = scalar_map(subject.model), [n for n in subject.steps if n <= _LAST_ENVELOPE]
    if scalar is not None and ns and failed_hypothesis(scalar) is None:
        found = envelopes(scalar, ns, Precision(subject.digits))
        risks = {e.n: e.lower_printed.raw for e in found if e.lower_printed is not None}
        what = "these are v_n - u_n of Lemma A.2, which lie above y_n"
        yield _wording(what, "lemma-A.2-lower"), _with_risks(subject, risks)
