"""Mistakes of logic, carried out in full precision. The commonest form of each comes first."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import fields, replace
from fractions import Fraction
from functools import partial
from itertools import combinations

from numeric.calculus.forms.constant import rounded
from numeric.core.arithmetic import to_fmpq, working_precision
from numeric.core.matrices import pairs
from numeric.efficiency.risk import Risks
from numeric.families.base import POSITIVE, PROBABILITY, Distribution, Domain
from numeric.model.model import Model
from numeric.model.reduction import pooled
from proofs_check.validation.mistake import Mistake
from proofs_check.validation.names import entry_name
from proofs_check.validation.subject import Outcomes, Subject, risk_row

_MOST_PAIRS = 5  # hypotheses, for trying every exchange of two
_MOST_TYPES = 300  # of a sample, for the full-sample rule
_LARGEST_SAMPLE = 1_000
_FULL_SAMPLE = (
    "This is the full-sample {} rule, on all $n$ observations. The recursive rule sees only the "
    "last observation and the previous decision."
)


def _root(x: Fraction) -> Fraction:
    x = rounded(x)
    return Fraction(math.isqrt(x.numerator * x.denominator * 10**60), x.denominator * 10**30)


_READINGS: Sequence[tuple[Domain, str, Callable[[Fraction], Fraction]]] = (
    (POSITIVE, "read as a variance: its square root was used", _root),
    (POSITIVE, "squared, as when a variance is passed in its place", lambda x: x * x),
    (
        POSITIVE,
        "inverted, as when a rate is read as a scale, or a scale as a rate",
        lambda x: 1 / x,
    ),
    (POSITIVE, "read as a precision, the reciprocal of a variance", lambda x: 1 / _root(x)),
    (PROBABILITY, "read as the chance of the other outcome", lambda x: 1 - x),
)


def logic_mistakes(subject: Subject) -> Iterator[Mistake]:
    for shift, meant in ((1, "$n + 1$; $n = 1$ is the rule on one observation"), (-1, "$n - 1$")):
        text = f"$n$ is off by one: each row holds the values of {meant}."
        yield Mistake("index-shift", text, partial(_shifted, shift))
    meaning = "the essential infimum of $p_k/p_j$"
    if subject.is_recursion:
        meaning = "the probability under hypothesis $k$ of deciding $j$"
        for sources, text in (
            ({"risk": "rho", "y": "rho"}, "The column holds $rho$, not the risk, $1 - rho$."),
            ({"rho": "risk"}, "The column rho holds the risk, which is $1 - rho$."),
            ({"risk": "rho", "rho": "risk"}, "The columns rho and risk are exchanged."),
        ):
            yield Mistake("rho-for-risk", text, partial(_renamed, sources))
    if not isinstance(model := subject.model, Model):
        return
    text = f"The matrix is transposed: row $k$, column $j$ is {meaning}."
    yield Mistake("transposed", text, _transposed)
    text = "The priors were ignored: equal priors were used."
    yield Mistake("priors-ignored", text, partial(_of_changed, _with_equal_priors))
    text = "The priors were ignored in the decisions: they only weight the risk."
    yield Mistake("priors-ignored", text, partial(_reweighted, True))
    text = "The priors were ignored in the risk: it is the plain mean of the chances of error."
    yield Mistake("priors-ignored", text, partial(_reweighted, False))
    for law in {law.name: law for law in model.hypotheses}.values():
        yield from _misreadings(law)
    orders: dict[str, Sequence[int]] = {"The hypotheses are swapped, last for first": ()}
    for i, k in combinations(range(model.size) if 2 < model.size <= _MOST_PAIRS else (), 2):
        orders[f"Hypotheses {i + 1} and {k + 1} are swapped"] = (i, k)
    for text, pair in orders.items():
        for remark, laws, priors in (
            ("", True, True),
            (", but their priors are not", True, False),
            (" in the priors alone", False, True),
        ):
            swapped = partial(_of_changed, partial(_swapped, pair, laws, priors))
            yield Mistake("swapped-hypotheses", f"{text}{remark}.", swapped)
    yield Mistake("full-sample", _FULL_SAMPLE.format("Bayes"), _full_sample)
    text = _FULL_SAMPLE.format("maximum-likelihood")
    yield Mistake("full-sample", text, _maximum_likelihood, sets_flag=False)


def _shifted(shift: int, subject: Subject) -> Outcomes:
    ns = [n + shift for n in subject.ns if n + shift > 0]
    return {n - shift: row for n, row in subject.solve(subject.model, ns).items()} if ns else {}


def _renamed(sources: dict[str, str], subject: Subject) -> Outcomes:
    return {
        n: {name: row[sources.get(name, name)] for name in row} for n, row in subject.right.items()
    }


def _transposed(subject: Subject) -> Outcomes:
    size = subject.model.size if isinstance(subject.model, Model) else 0
    names = {(x, k, j): entry_name(k, j, size, x) for x in "yb" for k, j in pairs(size)}
    return _renamed({name: names[x, j, k] for (x, k, j), name in names.items()}, subject)


def _of_changed(change: Callable[[Model], Model], subject: Subject) -> Outcomes:
    """The right answers for another model."""
    if not isinstance(model := subject.model, Model) or (other := change(model)) == model:
        return {}
    return subject.solve(other, subject.steps)


def _with_equal_priors(model: Model) -> Model:
    return Model(*model.hypotheses, ties=model.ties)


def _reweighted(in_risk: bool, subject: Subject) -> Outcomes:
    """With the priors in the risk alone, or in the decisions alone."""
    if not (model := subject.recursive_model) or model.has_equal_priors:
        return {}
    rows, size = _of_changed(_with_equal_priors, subject) if in_risk else subject.right, model.size
    priors = (model if in_risk else _with_equal_priors(model)).priors
    weights = [(to_fmpq(priors[k]), entry_name(k, j, size)) for k, j in pairs(size)]
    with working_precision(subject.precision.bits):
        return {
            n: {**row, **risk_row(sum((row[name] * w for w, name in weights), to_fmpq(0)))}
            for n, row in rows.items()
        }


def _misreadings(law: Distribution) -> Iterator[Mistake]:
    for field, domain in zip(fields(law), law.domains, strict=False):
        for meant, what, change in _READINGS:
            if domain is meant:
                label = law.labels.get(field.name, field.name)
                text = f"The parameter {label} of {law.signature()} was {what}."
                misread = partial(_misread, law.name, field.name, change)
                yield Mistake("parameter", text, partial(_of_changed, misread))


def _misread(
    family: str, field: str, change: Callable[[Fraction], Fraction], model: Model
) -> Model:
    def misread(law: Distribution) -> Distribution:
        x = getattr(law, field) if law.name == family else None
        return replace(law, **{field: change(x)}) if isinstance(x, Fraction) else law

    return model.of(map(misread, model.hypotheses))


def _swapped(pair: Sequence[int], laws: bool, priors: bool, model: Model) -> Model:
    """With two hypotheses exchanged or, if there is no `pair`, all in reverse."""
    labels = range(model.size)
    if max(pair, default=0) not in labels:
        return model
    partners = dict(zip(pair or labels, reversed(pair or labels), strict=True))
    order = [partners.get(k, k) for k in labels]
    return Model(
        *(model.hypotheses[k] for k in (order if laws else labels)),
        prior=[model.priors[k] for k in (order if priors else labels)],
        ties=model.ties,
    )


def _full_sample(subject: Subject) -> Outcomes:
    model, ns = subject.recursive_model, (n for n in subject.steps if n <= _LARGEST_SAMPLE)
    models = {n: pooled(model, n, _MOST_TYPES) for n in ns} if model else {}
    return {n: subject.solve(whole, [1])[1] for n, whole in models.items() if whole}


def _maximum_likelihood(subject: Subject) -> Outcomes:
    if not (model := subject.recursive_model):
        return {}
    risks = Risks(model, subject.precision)
    found = {n: risks.computed(n) for n in subject.steps if n <= _LARGEST_SAMPLE // 10}
    with working_precision(subject.precision.bits):
        return {n: risk_row(x.value.raw) for n, x in found.items() if x and x.value is not None}
