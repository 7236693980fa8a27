"""Mistakes of logic, carried out in full precision. Each yields its forms, the commonest first."""

import math
from collections import Counter
from collections.abc import Iterator, Mapping
from contextlib import suppress
from fractions import Fraction
from itertools import combinations, combinations_with_replacement
from typing import TypeAlias

from numeric.bounds.formulas import pairs
from numeric.core.arithmetic import Number, to_fmpq, working_precision
from numeric.core.errors import InputError
from numeric.core.precision import Precision
from numeric.core.value import bits_for
from numeric.efficiency.risk import Risks
from numeric.families.base import Distribution
from numeric.families.categorical import Categorical
from numeric.families.normal import Normal
from numeric.families.poisson import Poisson
from numeric.model.model import Model
from proofs_check.validation.comparison import Outcomes
from proofs_check.validation.names import entry_name
from proofs_check.validation.subject import Subject, named

Forms: TypeAlias = Iterator[tuple[str, Outcomes]]  # what to tell the user, and the numbers

_MOST_PAIRS = 5  # hypotheses, for trying every exchange of two
_MOST_TYPES = 300  # of a sample, for the full-sample rule
_LARGEST_SAMPLE = 1_000


def _renamed(outcomes: Outcomes, sources: dict[str, str]) -> Outcomes:
    return {
        n: {name: row.get(sources.get(name, name)) for name in row} for n, row in outcomes.items()
    }


def index_shift(subject: Subject) -> Forms:
    for shift, remark in ((1, "n + 1; n = 1 is the Bayes rule on one observation"), (-1, "n - 1")):
        if ns := [n + shift for n in subject.ns if n + shift > 0]:
            shifted = {n - shift: row for n, row in subject.solve(subject.model, ns).items()}
            yield f"n is off by one: each row holds the values of {remark}.", shifted


def transposed(subject: Subject) -> Forms:
    if isinstance(subject.model, Model):
        size = subject.model.size
        sources = {
            entry_name(k, j, size, letter): entry_name(j, k, size, letter)
            for letter in "yb"
            for k in range(size)
            for j in range(size)
        }
        meaning = (
            "entry kj is the probability under hypothesis k of deciding j"
            if subject.is_recursion
            else "entry ki is the essential infimum of p_k / p_i"
        )
        yield f"The matrix is transposed: {meaning}.", _renamed(subject.right, sources)


def rho_for_risk(subject: Subject) -> Forms:
    right = subject.right
    for sources, wording in (
        ({"risk": "rho", "y": "rho"}, "The column holds rho, not the risk, which is 1 - rho."),
        ({"rho": "risk"}, "The column rho holds the risk, which is 1 - rho."),
        ({"risk": "rho", "rho": "risk"}, "The columns rho and risk are exchanged."),
    ):
        if subject.is_recursion:
            yield wording, _renamed(right, sources)


def priors_ignored(subject: Subject) -> Forms:
    model = subject.model
    if isinstance(model, Model) and not model.has_equal_priors:
        equal = subject.solve(Model(*model.hypotheses, ties=model.ties), subject.steps)
        yield "The priors were ignored: equal priors were used.", equal
        if subject.is_recursion:
            wording = "The priors were ignored in the decisions: they only weight the risk."
            yield wording, {n: _weighted(row, model, subject.digits) for n, row in equal.items()}


def _weighted(row: Mapping[str, Number], model: Model, digits: int) -> dict[str, Number]:
    size = model.size
    with working_precision(bits_for(digits)):
        risk = sum(to_fmpq(model.priors[k]) * row[entry_name(k, j, size)] for k, j in pairs(size))
        return {**row, **named(risk, 1 - risk)}


def swapped_hypotheses(subject: Subject) -> Forms:
    if not isinstance(model := subject.model, Model):
        return
    labels = range(model.size)
    orders = {"The hypotheses are swapped, last for first": [*reversed(labels)]}
    for i, k in combinations(labels if 2 < model.size <= _MOST_PAIRS else (), 2):
        order = [{i: k, k: i}.get(label, label) for label in labels]
        orders[f"Hypotheses {i + 1} and {k + 1} are swapped"] = order
    tried = {model}
    for wording, order in orders.items():
        laws, priors = [model.hypotheses[k] for k in order], [model.priors[k] for k in order]
        for remark, wrong in (
            ("", Model(*laws, prior=priors, ties=model.ties)),
            (", but their priors are not", Model(*laws, prior=model.priors, ties=model.ties)),
            (" in the priors alone", Model(*model.hypotheses, prior=priors, ties=model.ties)),
        ):
            if wrong not in tried:
                tried.add(wrong)
                yield f"{wording}{remark}.", subject.solve(wrong, subject.steps)


def full_sample(subject: Subject) -> Forms:
    """The rule on all n observations is the rule at n = 1 on a sufficient statistic."""
    model = subject.model
    if not (subject.is_recursion and isinstance(model, Model)):
        return
    outcomes = {}
    for n in subject.steps:
        with suppress(InputError):
            if n <= _LARGEST_SAMPLE and (laws := _statistic(model, n, subject.digits)):
                pooled = Model(*laws, prior=model.priors, ties=model.ties)
                outcomes[n] = subject.solve(pooled, [1])[1]
    wording = (
        "This is the full-sample Bayes rule, on all n observations. The recursive rule sees only "
        "the last observation and the previous decision."
    )
    yield wording, outcomes
    risks, outcomes = Risks(model, Precision(subject.digits)), {}
    for n in subject.steps:
        if n <= _LARGEST_SAMPLE // 10 and (found := risks.computed(n)) and found.value is not None:
            with working_precision(bits_for(subject.digits)):
                outcomes[n] = named(found.value.raw, 1 - found.value.raw)
    yield wording.replace("Bayes", "maximum-likelihood"), outcomes


def _statistic(model: Model, n: int, digits: int) -> list[Distribution | str] | None:
    """The laws of a sufficient statistic of n observations, where we can name them."""
    laws, kinds = model.hypotheses, {law.name for law in model.hypotheses}
    if kinds == {"normal"} and len({law.parameters[1] for law in laws}) == 1:
        root = Fraction(math.isqrt(n * 100 ** (digits + 10)), 10 ** (digits + 10))
        return [Normal(law.parameters[0] * root, law.parameters[1]) for law in laws]
    if kinds == {"poisson"}:
        return [Poisson(n * law.parameters[0]) for law in laws]
    if kinds == {"bernoulli"} or (
        kinds == {"binomial"} and len({h.parameters[0] for h in laws}) == 1
    ):
        trials = n * (laws[0].parameters[0] if "binomial" in kinds else 1)
        return (
            [f"binomial({trials},{h.parameters[-1]})" for h in laws]
            if trials < _MOST_TYPES
            else None
        )
    if (rows := model.probabilities()) and math.comb(n + len(rows[0]) - 1, n) <= _MOST_TYPES:
        types = [Counter(t) for t in combinations_with_replacement(range(len(rows[0])), n)]
        return [Categorical(tuple(_multinomial(row, counts) for counts in types)) for row in rows]
    return None


def _multinomial(probabilities: tuple[Fraction, ...], counts: Counter[int]) -> Fraction:
    terms = (probabilities[x] ** count / math.factorial(count) for x, count in counts.items())
    return math.prod(terms, start=Fraction(math.factorial(counts.total())))
