"""The printed regions, integrated by SciPy, must give the computed risk."""

from fractions import Fraction

import numpy as np
import pytest
from scipy import stats

from proofs_check import Model, iterate, rule
from tests.printed_rules import integrated

NORMAL = "'normal(-1,1)' 'normal(1,1)'"
CASES = [
    ([stats.norm(-1), stats.norm(1)], "0.3,0.7", "keep"),
    ([stats.norm(0, 2), stats.norm(1, 2), stats.norm(0, 1)], None, "keep"),
    ([stats.norm(-1), stats.norm(0), stats.norm(1)], "0.45,0.1,0.45", "keep"),
    ([stats.laplace(-1), stats.laplace(1)], None, "keep"),
    ([stats.laplace(-1), stats.laplace(1)], "0.3,0.7", "keep"),
    ([stats.laplace(-1), stats.laplace(1)], "0.3,0.7", "lowest"),
    ([stats.laplace(-1), stats.laplace(1)], "0.3,0.7", "split"),
    ([stats.cauchy(-1), stats.cauchy(1)], None, "keep"),
    ([stats.expon(), stats.expon(scale=0.4), stats.expon(scale=5)], None, "keep"),
    ([stats.gumbel_r(50, 2), stats.gumbel_r(52, 2)], None, "keep"),
    ([stats.beta(1, 3), stats.beta(3, 1), stats.beta(2, 4)], None, "keep"),
    ([stats.uniform(0, 1), stats.uniform(0.5, 1.5)], None, "keep"),
    ([stats.uniform(0, 1), stats.expon()], "0.4,0.6", "keep"),
    ([stats.bernoulli(0.75), stats.bernoulli(0.25)], None, "lowest"),
    ([stats.bernoulli(0.75), stats.bernoulli(0.25)], None, "split"),
    ([stats.binom(5, 0.2), stats.binom(3, 0.5), stats.poisson(2)], None, "highest"),
    ([stats.poisson(1), stats.poisson(3)], "0.6,0.4", "keep"),
]


@pytest.mark.parametrize(("laws", "prior", "ties"), CASES)
def test_the_regions_give_the_matrices(cli, laws, prior, ties):
    model = Model(*laws, prior=prior, ties=ties)
    words = [*map(str, model.hypotheses), "--ties", ties, *["--prior", prior] * bool(prior)]
    rows = cli("rule --n 1..12 --format json", *words).json["rows"]
    assert {row["accuracy"] for row in rows} <= {"exact", "certified"}
    for found, row in zip(integrated(laws, rows), iterate(model, "1..12").rows, strict=True):
        assert found == pytest.approx(np.array(row.matrix), abs=1e-13)


def test_a_normal_threshold_follows_its_formula_at_any_n():
    import mpmath

    model, n = Model("normal(-1,1)", "normal(1,1)"), 10**100
    y = iterate(model, n - 1, digits=40).rows[0].y.mpf()
    with mpmath.workdps(50):
        threshold = rule(model, n, digits=30).rows[0].high.mpf()
        assert abs(threshold - mpmath.log((1 - y) / y) / 2) < 1e-28


def test_a_rule_that_closes_in_on_a_tie_still_moves():
    for n in 1000, 10**9:
        rows = rule(Model("laplace(-1,1)", "laplace(1,1)"), n).rows
        assert [(r.previous, r.decision) for r in rows] == [(0, 0), (0, 1), (1, 0), (1, 1)]
        assert (float(rows[0].high), rows[0].accuracy) == (1, "certified")


def test_a_threshold_that_depends_on_the_gap_to_the_limit():
    # The gap falls like 1/n and the threshold is its logarithm, up to a constant.
    near, far = (rule(Model("logistic(-1,1)", "logistic(1,1)"), 10**k).rows[0] for k in (20, 1000))
    assert float(far.high) - float(near.high) == pytest.approx(980 * np.log(10), abs=1e-9)


def test_exact_ends(cli):
    rows = rule(Model("beta(1,2)", "beta(2,1)"), 2, exact=True).rows
    assert [row.high.fraction() for row in rows] == [Fraction(3, 4), 1, Fraction(1, 4), 1]
    cli("rule 'exponential(1)' 'exponential(2)' --exact").refused("not a fraction")


def test_json_counts_from_one(cli):
    first, _, third, *_ = cli(f"rule {NORMAL} --n 1,2 --format json").json["rows"]
    assert [first[key] for key in ("previous", "decision", "low", "high")] == [
        None,
        "1",
        "-inf",
        "0",
    ]
    assert third["previous"] == "1"


def test_the_figure_has_a_curve_for_each_threshold():
    result = rule(Model("normal(-1,1)", "normal(1,1)"), "2..6")
    upper, lower = (line.get_ydata() for line in result.plot().axes[0].lines)
    assert list(upper) == pytest.approx([float(row.high) for row in result.rows[::4]])
    assert list(lower) == pytest.approx(-np.array(upper))
