"""Cases that Hypothesis draws in the image of the vectors, and shrinks when one fails."""

import math
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import pairwise

from flint import arb
from hypothesis import HealthCheck, Phase, given, seed, settings
from hypothesis import strategies as st

from numeric.core.errors import InputError
from numeric.families.base import POSITIVE, PROBABILITY, REAL, Distribution
from proofs_check.validation.answers import subjects
from proofs_check.validation.cases import Case
from proofs_check.validation.rounding_mistakes import nudged

_MOST_STEPS = 12


def _tenths(low: int, high: int) -> st.SearchStrategy[float]:
    """Multiples of 0.1, which shrink towards whole numbers near 0."""
    values = sorted(range(low, high + 1), key=lambda k: (k % 10 != 0, abs(k), k < 0))
    return st.sampled_from(values).map(lambda k: k / 10)


_WHOLE = st.integers(1, 6)  # for a shape, or a number of trials
_IN_DOMAIN = {
    REAL: _tenths(-30, 30),
    POSITIVE: _tenths(5, 30),
    PROBABILITY: st.integers(1, 99).map(lambda k: k / 100),
}


@st.composite
def _shares(draw: st.DrawFn, size: int) -> list[float]:
    """Positive hundredths that sum to 1."""
    cuts = st.lists(st.integers(1, 99), min_size=size - 1, max_size=size - 1, unique=True)
    ends = [0, *sorted(draw(cuts)), 100]
    return [(high - low) / 100 for low, high in pairwise(ends)]


def _text(numbers: Sequence[float]) -> str:
    return ",".join(f"{number:g}" for number in numbers)


@st.composite
def _like(draw: st.DrawFn, templates: Sequence[Case]) -> Case:
    """New numbers for a case. What its hypotheses had in common, they still do."""
    template = draw(st.sampled_from(templates))
    laws, shared = template.model.hypotheses, dict[object, float]()

    def redrawn(law: Distribution) -> str:
        if not law.domains:  # its parameters are probabilities, of any number of symbols
            return f"{law.name}({_text(draw(_shares(len(law.parameters))))})"
        keys = [(law.name, *place) for place in enumerate(law.parameters)]
        for key, domain in zip(keys, law.domains, strict=True):
            if key not in shared:
                shared[key] = draw(_IN_DOMAIN.get(domain, _WHOLE))
        return f"{law.name}({_text([shared[key] for key in keys])})"

    inputs = {"hypotheses": ";".join(map(redrawn, laws))}
    if not template.model.has_equal_priors:
        inputs["priors"] = _text(draw(_shares(len(laws))))
    if template.quantity == "recursion":
        inputs["n"] = str(draw(st.integers(1, _MOST_STEPS)))
    if template.quantity == "psi":
        inputs["y"] = _text([draw(st.integers(1, 49)) / 100])
    return replace(template.changed(**inputs), id="drawn")


def _is_fair(case: Case) -> bool:
    """Whether it is a model, and one that doubles can follow: no ties, tails or instability."""
    try:
        ((subject, _),) = subjects([case], digits=17)
        right = subject.right[case.n]
        moved = nudged(subject).get(case.n, right)
    except InputError:
        return False
    values = [(float(arb(moved[name])), float(arb(x)), x == 0) for name, x in right.items()]
    return not subject.tie_rule and all(
        math.isclose(after, x, rel_tol=1e-12) and (is_zero or abs(x) > 1e-5)
        for after, x, is_zero in values
    )


def smallest_failure(
    answered: Sequence[Case], fails: Callable[[Case], bool], examples: int, number: int
) -> tuple[Case | None, int]:
    """A shrunk case on which `fails` holds, if one is found, and how many cases were tried."""
    templates = [
        case
        for case in sorted(answered, key=lambda case: case.size)
        if case.quantity in ("recursion", "psi", "bounds", "chernoff", "bayes_loss")
        and case.difficulty in ("easy", "medium")
        and not any(law.costly_tails for law in case.model.hypotheses)
    ]
    outcomes: dict[Case, bool] = {}
    last: list[Case] = []

    @seed(number)
    @settings(
        max_examples=max(examples, 1),
        database=None,
        deadline=None,
        phases=(Phase.generate, Phase.shrink),
        report_multiple_bugs=False,
        suppress_health_check=list(HealthCheck),
    )
    @given(_like(templates))
    def search(case: Case) -> None:
        if case not in outcomes and _is_fair(case):
            outcomes[case] = fails(case)
        if outcomes.get(case):
            last[:] = [case]  # Hypothesis ends by running the smallest again
            raise _Found

    if templates and examples:
        with suppress(_Found):
            search()
    return next(iter(last), None), len(outcomes)


class _Found(Exception):
    """Tells Hypothesis that a case failed."""
