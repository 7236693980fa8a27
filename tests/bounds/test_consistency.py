"""The verdicts against the conditions that are known for whole families."""

from itertools import combinations, permutations

import pytest
from hypothesis import given
from hypothesis import strategies as st

from numeric.bounds.tameness import is_tame, is_tame_for
from numeric.families.notation import parse_distribution
from proofs_check import Model, bounds

CONDITIONS = {
    "normal": lambda laws: len({sd for _, sd in laws}) == 1,
    "beta": lambda laws: all((a - c) * (b - d) < 0 for (a, b), (c, d) in combinations(laws, 2)),
    "gamma": lambda laws: not any(a <= c and r < s for (a, r), (c, s) in permutations(laws, 2)),
}
SHIFTS = "normal(0,1) normal(1,1)"
SKEWED = "density({}*exp(-x^2/2)/sqrt(2*pi),-inf,inf)"
PARAMETERS = st.tuples(st.integers(1, 4), st.integers(1, 4))


@pytest.mark.parametrize("family", CONDITIONS)
@given(laws=st.lists(PARAMETERS, min_size=3, max_size=4, unique=True))
def test_a_family_is_always_decided(family, laws):
    found = bounds(Model(*(f"{family}({a},{b})" for a, b in laws)), digits=3).consistency
    assert found == ("consistent" if CONDITIONS[family](laws) else "inconsistent")


@pytest.mark.parametrize(
    ("hypotheses", "verdict", "words"),
    [
        ("normal(0,2) normal(1,2) normal(0,1)", "inconsistent", "never leaves hypotheses 1, 2"),
        ("beta(1,3) beta(3,1) beta(2,4)", "inconsistent", "tame tail"),
        ("gamma(2,1) gamma(1,1) gamma(3,1) gamma(1,2)", "inconsistent", "tame tail"),
        (f"{SHIFTS} {SKEWED.format('2/(1+exp(x))')}", "inconsistent", "too light a tail"),
        (f"{SHIFTS} {SKEWED.format('(1-2*atan(x)/pi)')}", "not decided", "not shown to be tame"),
        ("poisson(1) geometric(1/2) negbinomial(2,1/2)", "inconsistent", "row 3"),
        ("uniform(0,2) uniform(1,3) uniform(0,1)", "not decided", "different supports"),
    ],
)
def test_the_reason(hypotheses, verdict, words):
    found = bounds(Model(*hypotheses.split()), digits=3)
    assert found.consistency.startswith(verdict)
    assert words in found.reason


@pytest.mark.parametrize(
    ("p", "q", "tame"),
    [
        ("normal(1,1)", "normal(0,1)", False),  # the ratio is lognormal
        ("normal(1,2)", "normal(0,1)", True),  # it has a power tail
        ("gamma(2,1)", "gamma(1,1)", False),  # it is exponential
        ("gamma(1,1)", "gamma(2,1)", True),
        ("cauchy(0,1)", "normal(0,1)", True),
        ("laplace(0,1)", "laplace(1,1)", True),  # it is bounded
        ("lognormal(1,1)", "lognormal(0,1)", False),
    ],
)
def test_tameness(p, q, tame):
    assert is_tame(parse_distribution(p), parse_distribution(q)) == tame


def test_a_lighter_law_must_be_light_enough():
    def covered(lighter):
        return is_tame_for(*map(parse_distribution, ("gamma(3,1)", "gamma(2,1)", lighter)))

    assert covered("gamma(2,2)")
    assert not covered("mixture(0.5*gamma(2,2),0.5*gamma(2,1))")
