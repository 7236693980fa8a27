from fractions import Fraction
from itertools import product

import numpy as np
import pytest

from numeric.experience.estimator import Estimator, project
from numeric.experience.expected import ExpectedLoss
from numeric.experience.induction import Lattice, bayes_function
from numeric.experience.problem import EXAMPLE, Problem
from numeric.experience.process import Statistician, draw_problems, run_process
from proofs_check import Model, experience

COINS = Model("bernoulli(0.1)", "bernoulli(0.5)", "bernoulli(0.9)", prior="0.5,0.2,0.3")
DICE = Model("categorical(.6,.3,.1,0)", "categorical(.1,.6,.2,.1)", "categorical(.2,.1,.3,.4)")


def drawn(problem, count):
    return draw_problems(problem, np.random.default_rng(0), count)[1]


@pytest.mark.parametrize(
    "problem", [Problem(EXAMPLE), Problem(EXAMPLE, "0,2,1/2;3,0,1/2", 6, "1/50")]
)
def test_batches_agree_with_an_exact_loop(problem):
    observations, statistician, lattice = (
        drawn(problem, 400),
        Statistician(problem),
        Lattice(problem),
    )
    parts = [statistician.solve(part) for part in np.array_split(observations, 20)]
    priors, decisions, taken = map(np.concatenate, zip(*parts, strict=True))
    for n, row in enumerate(observations):
        frequency = Fraction(int(sum(observations[:n, 0] == 0)), n) if n else Fraction(1, 2)
        r = min(max(2 * frequency - Fraction(1, 2), 0), 1)
        assert priors[n] == pytest.approx([r, 1 - r], abs=1e-13)
        assert (decisions[n], taken[n]) == bayes_function(lattice, (r, 1 - r))(row)


@pytest.mark.parametrize("model", [COINS, DICE])
def test_only_what_was_observed_has_any_effect(model):
    problem = Problem(model, observations=4, cost="1/20")
    observations = drawn(problem, 3000)
    first = Statistician(problem).solve(observations)
    unseen = np.arange(4) >= first[2][:, None]
    assert unseen.any()
    second = Statistician(problem).solve(np.where(unseen, 1 - observations % 2, observations))
    assert all(map(np.array_equal, first, second))


@pytest.mark.parametrize(("model", "depth"), [(EXAMPLE, 1), (DICE, 1), (COINS, 2)])
def test_scores_are_unbiased(model, depth):
    estimator = Estimator(Problem(model, observations=3))
    masses = np.array(model.probabilities(), float)
    paths = np.array(list(product(range(masses.shape[1]), repeat=3)))
    assert estimator.depth == depth
    assert masses[:, paths].prod(axis=2) @ estimator.scores(paths) == pytest.approx(
        np.eye(model.size)
    )


def test_projection_is_the_nearest_point():
    points = np.random.default_rng(0).normal(size=(500, 4))
    nearest = project(points)
    assert nearest.min() == 0
    assert nearest.sum(axis=1) == pytest.approx(1)
    # No corner lies at an acute angle from the point, seen from its projection.
    away = points - nearest
    assert (away.max(axis=1) <= (away * nearest).sum(axis=1) + 1e-12).all()


@pytest.mark.parametrize(
    ("model", "options"),
    [
        (DICE, {"observations": 4, "cost": "0.02"}),
        (COINS, {"observations": 3}),
        (COINS, {"observations": 5, "cost": "0.03"}),
        (
            Model("normal(0,1)", "normal(0,3)", "laplace(2,1)", prior=".6,.3,.1"),
            {"loss": "0,1;2,0;1,0"},
        ),
        (Model("uniform(0,1)", "exponential(1)", prior=".3,.7"), {}),
        (Model("poisson(1)", "binomial(3,0.5)", "poisson(4)", prior=".2,.7,.1"), {}),
    ],
)
def test_the_mean_loss_tends_to_the_bayes_loss(model, options):
    result = experience(model, 100_000, **options)
    (row,) = result.rows
    width = row.interval[1] - row.interval[0]
    assert abs(row.mean_loss - float(result.bayes_loss)) < width < 0.01
    assert row.estimate == pytest.approx(model.priors, abs=0.06)


def test_runs_average_to_the_expected_loss():
    problem, runs = Problem(EXAMPLE, observations=2, cost="1/20"), 1500
    expected = np.mean([float(ExpectedLoss(problem)(n)) for n in range(1, 6)])
    rng, means = np.random.default_rng(0), []
    for _ in range(runs):
        truth, observations = draw_problems(problem, rng, 5)
        _, decisions, taken = Statistician(problem).solve(observations)
        means.append(np.mean((truth != decisions) + taken / 20))
    assert abs(np.mean(means) - expected) < 4 * np.std(means) / runs**0.5


def test_a_longer_run_extends_a_shorter_one():
    short, long = (
        list(run_process(Statistician(Problem(EXAMPLE)), ns, seed=3)) for ns in ([50], [50, 40_000])
    )
    assert short[0] == long[0] != next(run_process(Statistician(Problem(EXAMPLE)), [50], seed=4))


def test_the_defaults_give_the_example(cli):
    found = cli("experience --n 1,2 --exact --format json").json
    assert found["bayes_loss"] == "1/5"
    assert [row["expected_loss"] for row in found["rows"]] == ["1/4", "41/100"]
    assert found["rows"][0]["accuracy"] == "monte-carlo"
    assert cli("experience --n 1 --prior 1/2,1/2 --format json").json["bayes_loss"] == "0.25"


def test_a_dear_observation_is_noted():
    assert "no observation" in experience(n=1, cost=1).notes[0]


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("'bernoulli(.1)' 'bernoulli(.5)' 'bernoulli(.9)'", ["identifiable", "(0.5, 0, 0.5)"]),
        ("'uniform(0,1)' 'uniform(1,2)' 'uniform(0,2)'", ["identifiable", "(0, 0, 1)"]),
        ("'beta(1,2)' 'beta(2,1)' 'uniform(0,1)'", ["identifiable"]),
        ("'normal(0,1)' 'normal(1,1)' --observations 2", ["finite alphabet"]),
        ("'normal(1e30,1)' 'normal(0,1)'", ["doubles"]),
        ("--loss 0,1,1,0", ["2 rows"]),
        ("--loss '0,1;1'", ["each decision"]),
        ("--loss '0,a;1,0'", ["not a number"]),
        ("--cost -1", ["negative"]),
        ("--cost 1e400", ["limited"]),
        ("--observations 0", ["observations"]),
        ("--observations 1000", ["induction"]),
        ("--n 1e13", ["limited"]),
        ("--seed -1", ["seed"]),
        ("--ties split", ["ties"]),
    ],
)
def test_refusals(cli, line, words):
    cli(f"experience {line}").refused(*words)
