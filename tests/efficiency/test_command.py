import numpy as np
import pytest
from scipy import stats

from proofs_check import Model, efficiency, iterate


def test_both_risks_and_the_exponent(cli):
    found = cli("efficiency 'exponential(1)' 'exponential(2)' --n 1,4 --format json").json
    assert found["alpha"].startswith("-0.05966010114160")  # 1 - log 2 + log log 2
    assert (found["worst_pair"], found["minimal"]) == (["1", "2"], False)
    first, last = found["rows"]
    assert float(first["risk"]) == float(first["recursive_risk"]) == 0.375
    assert float(last["risk"]) < float(last["recursive_risk"]) == 0.3


def test_fractions(cli):
    found = cli("efficiency 'bernoulli(1/4)' 'bernoulli(3/4)' --n 3 --exact --format json").json
    assert [found["rows"][0][key] for key in ("risk", "recursive_risk")] == ["5/32", "1/4"]


def test_disjoint_supports(cli):
    found = cli("efficiency 'uniform(0,1)' 'uniform(1,2)' --n 2 --format json").json
    assert (found["alpha"], found["rows"][0]["risk"]) == ("-inf", "0")


def test_a_risk_out_of_reach_leaves_its_cell_empty():
    model = Model("normal(0,1)", "normal(1,1)", "normal(3,1)")
    result = efficiency(model, "2,1e15", arithmetic="mpmath")
    near, far = result.rows
    assert float(near.recursive_risk) == pytest.approx(float(iterate(model, 2).rows[0].risk))
    assert far.recursive_risk is None
    assert float(far.exponent) == pytest.approx(-1 / 8)
    assert "recursive rule is left empty from n = 1e15" in result.notes[0]


def test_the_risk_where_one_support_lies_inside_the_other():
    (row,) = efficiency(Model("exponential(1)", "normal(1,1)"), 10).rows
    rng = np.random.default_rng(3)
    errors = []
    for k, x in enumerate([rng.exponential(size=(10**5, 10)), rng.normal(1, size=(10**5, 10))]):
        normal = stats.norm.logpdf(x, 1).sum(axis=1) > stats.expon.logpdf(x).sum(axis=1)
        errors.append(np.mean(normal != k))
    assert float(row.risk) == pytest.approx(np.mean(errors), abs=0.003)


def test_monte_carlo_is_labelled_and_seeded():
    model = Model("laplace(0,1)", "laplace(1,1)")
    result = efficiency(model, "1,5,1e9", samples=500)
    computed, sampled, missed = result.rows
    assert (computed.accuracy, sampled.accuracy, missed.risk) == ("certified", "monte-carlo", None)
    assert float(sampled.interval[0]) < float(sampled.risk) < float(sampled.interval[1])
    assert efficiency(model, 5, samples=500).rows[0].risk == sampled.risk
    assert efficiency(model, 5, samples=500, seed=1).rows[0].risk != sampled.risk
    assert "monte-carlo" in result.render("text")


@pytest.mark.parametrize(
    ("options", "word"),
    [("--exact", "exact"), ("--seed -1", "seed"), ("--samples 1e12", "samples"), ("--n 0", "n")],
)
def test_refusals(cli, options, word):
    cli(f"efficiency 'normal(0,1)' 'normal(1,1)' {options}").refused(word)
