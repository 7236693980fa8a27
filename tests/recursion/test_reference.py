"""Known values: the reference matrices, closed forms and the oracle."""

import json
from fractions import Fraction
from itertools import chain
from pathlib import Path

import pytest

from numeric.core.precision import Precision
from numeric.model.model import Model
from numeric.recursion.solve import trajectory
from tests import oracle
from tests.random_models import is_right, judge

CASES = json.loads((Path(__file__).parents[1] / "data" / "matrices.json").read_text())


def _assert_matches(case, arithmetic, accuracies):
    model = Model(case["hypotheses"], prior=case["priors"])
    (state,) = trajectory(model, [case["n"]], Precision(45, arithmetic)).states
    values, texts = sum(state.matrix, (state.risk,)), sum(case["matrix"], [case["risk"]])
    for value, text in zip(values, texts, strict=True):
        assert value.accuracy in accuracies
        assert Fraction(value.decimal(40)) == Fraction(text)


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["name"])
def test_reference_matrices(case):
    _assert_matches(case, "auto", ("exact", "certified"))


@pytest.mark.parametrize("case", [c for c in CASES if c["n"] <= 100], ids=lambda c: c["name"])
def test_reference_matrices_in_mpmath(case):
    _assert_matches(case, "mpmath", ("estimated",))


def test_the_unstable_cauchy_pair():
    hypotheses, priors = ["cauchy(-1,1)", "cauchy(1,1)"], ["0.5000001", "0.4999999"]
    (state,) = trajectory(Model(hypotheses, prior=priors), [100], Precision(40)).states
    expected = oracle.run(hypotheses, 100, priors, digits=200)[-1].matrix
    assert state.risk.accuracy == "certified"
    assert all(map(is_right, chain(*state.matrix), chain(*expected)))


def test_polynomial_densities_are_exact(cli):
    line = "iterate 'density(2-2*x,0,1)' 'density(2*x,0,1)' --n 1..3 --exact --format json"
    assert [row["risk"] for row in cli(line).json["rows"]] == ["1/4", "3/16", "39/256"]


def test_fractions_give_way_to_enclosures():
    states = trajectory(Model("beta(1,2)", "beta(2,1)"), range(1, 41), Precision(30)).states
    oracle.mp.dps = 60
    y = oracle.real("1/4")
    for state in states:
        assert is_right(state.risk, y)
        y -= y * y
    assert (states[9].risk.accuracy, states[-1].risk.accuracy) == ("exact", "certified")


@pytest.mark.parametrize(
    "pair",
    [
        ("exponential(1)", "exponential(2)"),
        ("laplace(3,2)", "laplace(3,1)"),
        ("uniform(0,1)", "beta(2,1)"),
        ("beta(1,6)", "beta(1,3)"),
    ],
)
@pytest.mark.parametrize("arithmetic", ["auto", "arb"])
def test_exponentials_on_their_kink(pair, arithmetic):
    for state in trajectory(Model(*pair), [1, 2, 300], Precision(20, arithmetic)).states:
        low, high = state.risk.interval()
        assert low <= Fraction(1, 4) + Fraction(1, 4 * (state.n + 1)) <= high
        assert state.risk.is_exact == (arithmetic == "auto")


def test_a_shift_changes_nothing():
    far, near = (
        trajectory(Model(f"normal({x},3.81)", f"normal({x + 1},3.81)"), [50], Precision(30)).states
        for x in (116, 0)
    )
    assert str(far[0].matrix) == str(near[0].matrix)


@pytest.mark.parametrize(
    ("hypotheses", "priors", "n"),
    [
        ("poisson(1) poisson(1000)", None, 3),
        ("poisson(1) bernoulli(3/4) bernoulli(1/4)", None, 6),  # exact ties beside a Poisson law
        ("normal(-1,1) normal(0,1) normal(1,1)", "9/20,1/10,9/20", 9),  # a column revives
        ("normal(0,1) normal(0,2)", "1/3,2/3", 2),  # the densities only touch
        ("cauchy(-1,1) cauchy(0,1) cauchy(1,1)", None, 4),  # all tie at infinity
        ("laplace(0,1) laplace(1,1) laplace(2,1)", None, 4),  # a tail ties at n = 2
        ("uniform(0,1) uniform(1/2,3/2) normal(0,1)", None, 4),
        ("uniform(0,2) uniform(1,3) uniform(0,3)", None, 4),
        ("normal(-1,1) normal(1,1) uniform(0,1)", None, 3),  # a crossing where a support ends
        ("uniform(0,1) beta(1,2) beta(2,1)", None, 4),  # three cross at one point
        ("exponential(1) exponential(2) normal(0,1)", None, 5),
        ("beta(300,300) beta(310,290)", None, 2),
        ("beta(2,2) normal(0,1/10)", None, 3),  # a threshold very near 1
    ],
)
@pytest.mark.parametrize("ties", ["keep", "highest", "split"])
def test_awkward_models_are_proved_right(hypotheses, priors, n, ties):
    assert judge(hypotheses.split(), priors and priors.split(","), ties, n) in (
        "exact",
        "certified",
    )


def test_an_equality_without_a_proof_is_only_estimated():
    hypotheses = ["uniform(-2,1)", "uniform(-1,2)", "normal(0,1)"]  # a tie by symmetry, at n = 2
    assert judge(hypotheses, None, "split", 3) == "estimated"


def test_a_near_miss_is_not_taken_for_a_tie():
    nudge = Fraction(1, 10**300)
    priors = [Fraction(1, 3) - nudge, Fraction(1, 3) + nudge, Fraction(1, 3)]
    model = Model("uniform(0,2)", "uniform(1,3)", "normal(50,1)", prior=priors)
    for arithmetic in "auto", "mpmath":
        found = trajectory(model, [1], Precision(15, arithmetic))
        assert (float(found.states[0].matrix[0][1]), found.tie_steps) == (0.5, ())


def test_a_near_miss_as_fine_as_a_tiny_probability_is_never_assumed_away(cli):
    laws = [f"logistic({x},0.00055)" for x in (-20, 1.5, 0, 0.02)]
    line = "iterate --ties highest --n 2 --digits 3 --format json"
    cli(line, *laws).refused("near miss", "--force")
    assert cli(line, "--force", *laws).json["rows"][0]["accuracy"] == "certified"


def test_a_sliver_that_would_take_minutes_is_refused(cli):
    cli("iterate 'expcosh(3.45,1,3.71)' 'beta(4,3/2)' --n 1").refused("too near", "--force")


def test_a_gap_in_a_density_gives_exact_zeros():
    model = Model("density((abs(abs(x)-1)+abs(x)-1)/2,-2,2)", "uniform(-1/2,1/3)", "normal(0,1)")
    for state in trajectory(model, [1, 3], Precision()).states:
        assert state.matrix[0][1] == state.matrix[1][0] == 0
        assert state.risk.accuracy == "certified"


def test_fifty_hypotheses():
    model = Model([f"normal({3 * k},1)" for k in range(50)])
    (state,) = trajectory(model, [1], Precision()).states
    oracle.mp.dps = 40
    assert is_right(state.risk, 2 * oracle.mp.ncdf(-1.5) * 49 / 50)


def test_refusals(cli):
    cli("iterate 'normal(0,1)' 'normal(1,2)' --exact").refused("no exact result")
    cli("iterate 'poisson(1)' 'poisson(2)' --exact").refused("no exact result", "poisson")
    cli("iterate 'normal(0,1)' 'normal(1,2)' --n 1e12 --arithmetic mpmath").refused(
        "would take", "--force"
    )
