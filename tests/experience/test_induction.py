import math
from fractions import Fraction
from itertools import product

import mpmath
import pytest
from hypothesis import given
from hypothesis import strategies as st

from numeric.core.errors import InputError
from numeric.core.precision import Precision
from numeric.experience.bayes import bayes_loss
from numeric.experience.expected import ExpectedLoss
from numeric.experience.induction import bayes_function
from numeric.experience.problem import EXAMPLE, Problem
from numeric.model.model import Model
from proofs_check.claims.framework.strategies import finite_models, vectors


def trees(symbols, decisions, depth):
    """Every decision function that observes at least once: a decision, or a tree, per symbol."""
    later = trees(symbols, decisions, depth - 1) if depth > 1 else []
    return list(product([*range(decisions), *later], repeat=symbols))


def follow(tree, path):
    taken = 0
    while isinstance(tree, tuple):
        tree, taken = tree[path[taken]], taken + 1
    return tree, taken


def loss_by_paths(problem, decide, prior):
    rows, total = problem.model.probabilities(), 0
    for path in product(range(len(rows[0])), repeat=problem.observations):
        chances = [math.prod(row[x] for x in path) for row in rows]
        if any(chances):
            decision, taken = decide(path)
            for w, chance, losses in zip(prior, chances, problem.loss, strict=True):
                total += w * chance * (losses[decision] + taken * problem.cost)
    return total


@st.composite
def problems(draw, sizes=(2, 3)):
    symbols, decisions, depth = draw(st.sampled_from([(2, 2, 2), (2, 3, 2), (3, 3, 1), (3, 1, 2)]))
    model = draw(finite_models(sizes, (symbols, symbols), zeros=True, ties=("keep", "lowest")))
    row = st.tuples(*[st.integers(-2, 9)] * decisions)
    loss = draw(st.tuples(*[row] * model.size))
    return Problem(model, loss, depth, Fraction(draw(st.integers(0, 3)), 20))


def least_of_all(problem, prior):
    symbols = len(problem.model.probabilities()[0])
    return min(
        loss_by_paths(problem, lambda path, tree=tree: follow(tree, path), prior)
        for tree in trees(symbols, problem.decisions, problem.observations)
    )


@given(problems(), st.data())
def test_induction_against_all_decision_functions(problem, data):
    r, p = data.draw(vectors(problem.model.size, zeros=True)), problem.model.priors
    rule = bayes_function(problem, r)
    assert rule.loss(r) == loss_by_paths(problem, rule, r) == least_of_all(problem, r)
    assert rule.loss() == loss_by_paths(problem, rule, p)


def test_three_observations_against_all_1444_functions():
    problem = Problem(EXAMPLE, observations=3, cost="1/100")
    assert len(trees(2, 2, 3)) == 1444
    assert bayes_loss(problem) == least_of_all(problem, EXAMPLE.priors)
    # It stops after a first 0 or after 1, 0, so it takes a second with chance 7/20, a third 13/80.
    assert bayes_function(problem).mean_observations() == 1 + Fraction(7, 20) + Fraction(13, 80)


def test_a_decision_function_reads_no_more_than_it_needs():
    rule = bayes_function(Problem(EXAMPLE, observations=3, cost="1/100"))
    stream = iter([0, 1, 1])
    assert (rule(stream), list(stream)) == ((0, 1), [1, 1])
    for observations in ([1], [7]):
        with pytest.raises(InputError):
            rule(observations)


@given(problems(sizes=(2, 2)), st.integers(2, 12))
def test_expected_loss_against_a_sum_over_every_count(problem, n):
    first, second = problem.model.probabilities()
    a, b = (
        sum(x for x, p, q in zip(row, first, second, strict=True) if p > q)
        for row in (first, second)
    )
    chance, expected = problem.model.priors[0] * a + problem.model.priors[1] * b, 0
    for count in range(n):
        r = min(max((Fraction(count, n - 1) - b) / (a - b), 0), 1)
        weight = math.comb(n - 1, count) * chance**count * (1 - chance) ** (n - 1 - count)
        expected += weight * bayes_function(problem, (r, 1 - r)).loss()
    assert ExpectedLoss(problem)(n) == expected


def test_expected_loss_at_large_n():
    # delta_pi ignores the observation once the frequency of E is above 5/8, and then loses 1/5.
    from scipy.stats import binom

    for n in (1000, 20_001):
        expected = 0.2 + 0.05 * binom.cdf(5 * (n - 1) // 8, n - 1, 0.65)
        assert float(ExpectedLoss(Problem(EXAMPLE))(n)) == pytest.approx(expected, rel=1e-13)
    assert str(ExpectedLoss(Problem(EXAMPLE))(10**12)) == "0.200000000000000"


def _reject(mp):
    # Against the loss 1/4 of a third decision, it pays to decide where |x| > log(3) / 2.
    edge = mp.log(3) / 2
    return mp.ncdf(-edge - 1) + (mp.ncdf(edge - 1) - mp.ncdf(-edge - 1)) / 4


def _poissons(mp):
    terms = (min(2 * mp.exp(-1), mp.exp(-30) * 30**x) / mp.factorial(x) for x in range(99))
    return sum(terms) / 2


@pytest.mark.parametrize(
    ("hypotheses", "options", "expected"),
    [
        (("normal(-1,1)", "normal(1,1)"), {"cost": "1/8"}, lambda mp: mp.ncdf(-1) + 0.125),
        (("normal(-1,1)", "normal(1,1)"), {"loss": "0,1,1/4;1,0,1/4"}, _reject),
        (("normal(-20,1)", "normal(20,1)"), {"loss": "0,2;2,0"}, lambda mp: 2 * mp.ncdf(-20)),
        (("cauchy(-1,1)", "cauchy(1,1)"), {"loss": "1,3;3,1"}, lambda mp: mp.mpf(1.5)),
        (("laplace(-1,1)", "laplace(1,1)"), {"loss": "0,2;2,0"}, lambda mp: mp.exp(-1)),
        (("uniform(0,1)", "uniform(0,2)"), {"loss": "0,1;2,0"}, lambda mp: mp.mpf(0.5)),
        (("beta(1/2,1)", "uniform(0,1)"), {"loss": "0,2;2,0"}, lambda mp: mp.mpf(0.75)),
        (("poisson(1)", "poisson(30)"), {"loss": "0,2;1,0"}, _poissons),
        (("normal(0,1)", "cauchy(0,1)"), {"loss": "1,2;1,3"}, lambda mp: mp.mpf(1)),
    ],
)
def test_one_observation_of_any_family(hypotheses, options, expected):
    found = bayes_loss(Problem(Model(*hypotheses), **options), Precision(25))
    with mpmath.workdps(40):
        assert abs(found.mpf() / expected(mpmath.mp) - 1) < 1e-25
    assert found.accuracy != "estimated"
