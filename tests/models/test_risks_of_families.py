"""The risks of the families against plain mpmath, and against equivalent models."""

import json
import pickle
from fractions import Fraction as F
from pathlib import Path

import numpy as np
import pytest
from scipy import stats

from numeric.core.arithmetic import Multiprecision, to_fraction
from numeric.families.notation import parse_distribution
from numeric.model.ratios.counts import least_ratio, runs
from numeric.model.ratios.hazards import exponential_rates
from proofs_check import InputError, Model, iterate
from tests import oracle
from tests.random_models import is_right, judge

REFERENCE = json.loads((Path(__file__).parents[1] / "data" / "families.json").read_text())


def risk(laws, n, **options):
    return iterate(Model(laws.split(), prior="0.4,0.6"), n, **options).rows[0].risk


@pytest.mark.parametrize("case", REFERENCE, ids=lambda case: " ".join(case["model"][:2]))
def test_reference_values(cli, case):
    rows = cli("iterate --n 1,8 --digits 20 --format json", *case["model"]).json["rows"]
    for row in rows:
        assert abs(F(row["risk"]) / F(case["risk"][row["n"]]) - 1) < 1e-19
        assert row["accuracy"] in ("certified", "exact")


@pytest.mark.parametrize(
    ("laws", "same"),
    [
        ("lognormal(0,1) lognormal(1,2)", "normal(0,1) normal(1,2)"),
        ("weibull(1.5,1) weibull(1.5,4)", "exponential(8) exponential(1)"),
        ("pareto(2,3) pareto(5,3)", "exponential(2) exponential(5)"),
        ("gumbel(500,2) gumbel(502,2)", "exponential(1) exponential(e)"),
        ("weibull(2,1) weibull(3,1)", "gumbel(0,1/2) gumbel(0,1/3)"),
        ("lognormal(0,1) pareto(2,1)", "normal(0,1) exponential(2)"),
        ("gamma(2.5,1) chisq(3)", "density(x^1.5*exp(-x)/gamma(2.5),0,inf) gamma(1.5,0.5)"),
        ("t(4) normal(1,1)", "density(3/8*(1+x^2/4)^(-5/2),-inf,inf) normal(1,1)"),
        (
            "lognormal(0,1) lognormal(1,1)",
            "density(exp(-log(x)^2/2)/x/sqrt(2*pi),0,inf) lognormal(1,1)",
        ),
        ("weibull(1.5,1) pareto(2,1)", "density(1.5*x^0.5*exp(-x^1.5),0,inf) density(2/x^3,1,inf)"),
        ("gumbel(0,1) normal(0,1)", "density(exp(-x-exp(-x)),-inf,inf) normal(0,1)"),
        (
            "mixture(0.5*exponential(1),0.5*exponential(3)) gamma(2,1)",
            "density((exp(-x)+3*exp(-3*x))/2,0,inf) gamma(2,1)",
        ),
        ("density(sin(x)/2,0,pi) uniform(0,pi)", "density(pi*sin(pi*x)/2,0,1) uniform(0,1)"),
        ("uniform(0,pi) uniform(pi/2,2*pi)", "uniform(0,2) uniform(1,4)"),
        ("laplace(0,sqrt(2)) normal(sqrt(8),sqrt(2))", "laplace(0,1) normal(2,1)"),
    ],
)
def test_equivalent_models_agree_at_1000(laws, same):
    first, second = risk(laws, 1000), risk(same, 1000)
    assert {first.accuracy, second.accuracy} <= {"certified", "exact"}
    assert abs(first.mpf() / second.mpf() - 1) < 1e-15


def test_a_gumbel_density_on_its_kink():
    laws = (f"density(exp(-(x-{k})-exp(-(x-{k}))),-inf,inf)" for k in (0, 1))
    found = iterate(Model(*laws), 100).rows[0].risk
    assert (str(found), found.accuracy) == ("0.184389693028115", "certified")


@pytest.mark.parametrize(
    ("laws", "ratio"),
    [
        ("laplace(1,1) laplace(1,3)", F(1, 3)),
        ("beta(2,1) uniform(0,1)", F(1, 2)),
        ("density(2/(1+x)^3,0,inf) density(5/(1+x)^6,0,inf)", F(5, 2)),
        ("density(2*x/(1+x^2)^2,0,inf) density(4*x/(1+x^2)^3,0,inf)", 2),
        # Each of these ratios has one finite limit too.
        ("gamma(2,1) gamma(2,2)", None),
        ("normal(0,1) normal(0,2)", None),
        ("pareto(2,1) pareto(3,2)", None),
        ("laplace(0,1) laplace(1,3)", None),
        ("uniform(0,1) beta(2,1) beta(1,2)", None),
    ],
)
def test_proportional_hazards_are_found_from_the_densities(laws, ratio):
    found = exponential_rates(Model(laws.split()).hypotheses)
    assert (found and found[1].rational) == ratio


COUNTS = [
    "poisson(30) geometric(1/20)",
    "negbinomial(7/2,1/3) negbinomial(1/2,1/3)",
    "shifted(geometric(1/2),2) geometric(1/2)",
    "mixture(1/2*poisson(1),1/2*poisson(20)) poisson(8)",
    "mixture(1/1000*geometric(1/2),999/1000*poisson(9)) mixture(1/2*poisson(3),1/2*poisson(30))",
    "mixture(1/2*poisson(5),1/2*geometric(1/3)) mixture(1/5*poisson(12),4/5*geometric(1/3))",
    "mixture(1/4*bernoulli(0),3/4*poisson(4)) poisson(4)",
]


@pytest.mark.parametrize("laws", COUNTS)
def test_runs_of_counts_are_monotone(laws):
    oracle.mp.dps = 400
    p, q = (oracle._counts(text)[0] for text in laws.split())
    pair = Model(laws.split()).hypotheses
    for run in runs(*pair):
        counts = range(run.first, 1 + (run.first + 80 if run.last is None else run.last))
        assert {(p(k) > 0, q(k) > 0) for k in counts} == {run.givers}
        if all(run.givers):
            rises = [p(k) * q(k - 1) / (q(k) * p(k - 1)) - 1 for k in counts[1:]]
            assert {(x > 1e-300) - (x < -1e-300) for x in rises} <= {run.direction}
    least = min(oracle.real(p(k)) / q(k) for k in (*range(200), 10**4, 10**12) if q(k))
    found = least_ratio(*pair).value(Multiprecision(80))
    assert float(found) == pytest.approx(float(least), rel=1e-12, abs=1e-30)


@pytest.mark.parametrize("laws", COUNTS)
def test_counts_against_the_oracle(laws):
    expected = oracle.run(laws.split(), 6, ["0.4", "0.6"], digits=40)[-1].risk
    assert is_right(risk(laws, 6, digits=25), expected)


@pytest.mark.parametrize("ties", ["keep", "highest", "split"])
def test_ties_between_countable_laws_are_exact(ties):
    laws, priors = ["geometric(1/2)", "geometric(1/4)"], ["1/3", "2/3"]  # a tie at 0
    (row,) = iterate(Model(laws, prior=priors, ties=ties), 6, exact=True).rows
    expected = oracle.run(laws, 6, priors, ties)[-1].matrix[0][0]
    assert abs(oracle.real(to_fraction(row.matrix[0][0].raw)) - expected) < 1e-50


def test_a_large_binomial_law():
    laws = [stats.binom(10_000, p) for p in (0.49, 0.51)]
    for ties, share in ("lowest", 0), ("split", 0.5):  # they tie at 5,000
        (row,) = iterate(Model(*laws, ties=ties), 1).rows
        error = laws[0].sf(5000) + share * laws[0].pmf(5000)
        assert (float(row.matrix[0][1]), row.accuracy) == (pytest.approx(error), "certified")


def test_probabilities_that_numpy_normalised():
    masses = np.array([1, 2, 3, 4, 5, 6, 7]) / 28
    law = parse_distribution(f"categorical({masses.tolist()})")
    assert sum(map(F, map(repr, masses.tolist()))) != 1
    assert list(map(float, law.probabilities)) == pytest.approx(masses, rel=1e-15)
    assert Model("poisson(1)", "poisson(2)", "poisson(3)", prior=[1 / 3] * 3).has_equal_priors


@pytest.mark.parametrize(
    "laws", ["chisq(4) gamma(2,1/2)", "chisq(2) weibull(1,2)", "t(1) cauchy(0,1)"]
)
def test_one_law_under_two_names(laws):
    with pytest.raises(InputError, match="same distribution"):
        Model(laws.split())


def test_a_model_with_constants_survives_pickling_and_printing():
    model = Model("normal(-pi/2,sqrt(2))", stats.lognorm(1, scale=3), "gamma(2,scale=1+e)")
    assert pickle.loads(pickle.dumps(model)) == model == Model(*map(str, model.hypotheses))


def test_the_rate_of_two_student_laws(cli):
    (row,) = cli("rates 't(4)' 't(4,1)' --n 1e5 --format json").json["rows"]
    assert float(row["corrected_ratio"]) == pytest.approx(1, abs=1e-3)


def test_a_threshold_far_from_the_last_one():
    laws = ["gamma(201/100,211/100000)", "gamma(3/20,1500)", "uniform(-1,39)"]
    assert judge(laws, [F(50, 67), F(2, 67), F(15, 67)], "keep", 2) == "certified"
