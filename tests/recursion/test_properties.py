"""What holds for every model, tried on random ones from every family."""

import random
from fractions import Fraction
from itertools import pairwise

import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from numeric.core.errors import InputError
from numeric.core.precision import Precision
from numeric.core.value import Value
from numeric.families.notation import FAMILIES
from numeric.model.model import Model
from numeric.recursion.solve import trajectory
from tests import oracle
from tests.random_models import is_right, judge, random_case

CASES = st.integers(0, 10**6).map(lambda seed: random_case(random.Random(seed)))


def solved(hypotheses, priors, ties, n):
    try:
        model = Model([*map(str, hypotheses)], prior=priors, ties=ties)
    except InputError:
        assume(False)
    return trajectory(model, range(1, n + 1), Precision())


def test_the_cases_cover_every_family():
    rng = random.Random(0)
    names = {str(h).split("(")[0] for _ in range(300) for h in random_case(rng)[0]}
    assert names == {*FAMILIES}


def test_the_judge_rejects_a_wrong_last_digit():
    oracle.mp.dps = 60
    third = Value.exact(Fraction(1, 3), 20)
    assert is_right(third, Fraction(1, 3))
    assert not is_right(third, Fraction(1, 3) + Fraction(2, 10**20))
    assert not is_right(Value.exact(0), Fraction(1, 10**400))


@settings(max_examples=120)
@given(CASES)
def test_rows_sum_to_one_and_rho_never_falls(case):
    states = solved(*case).states
    for state in states:
        for row in (*state.matrix, (state.risk, state.rho)):
            assert abs(sum(y.mpf() for y in row) - 1) < 1e-15
    for earlier, later in pairwise(states):
        assert later.rho.interval()[1] >= earlier.rho.interval()[0]


@settings(max_examples=80)
@given(CASES, st.randoms(use_true_random=False))
def test_relabelling_permutes_a_result_without_ties(case, rng):
    hypotheses, priors, ties, n = case
    found = solved(*case)
    assume(not found.tie_steps)
    order = rng.sample(range(len(hypotheses)), len(hypotheses))
    other = solved([hypotheses[k] for k in order], priors and [priors[k] for k in order], ties, n)
    for k, row in zip(order, other.states[-1].matrix, strict=True):
        for j, y in zip(order, row, strict=True):
            expected = found.states[-1].matrix[k][j].mpf()
            assert abs(y.mpf() - expected) <= expected / 10**15


@pytest.mark.parametrize("seed", range(80))
def test_every_digit_agrees_with_the_oracle(seed):
    case = random_case(random.Random(seed))
    assert judge(*case) in ("exact", "certified", "estimated", "not a model")
