"""The rule itself, on random samples, against the matrices of (2.3)."""

import tracemalloc

import numpy as np
import pytest
from scipy.stats import binom, binomtest

from numeric.simulation import confidence_interval
from proofs_check import Model, iterate, simulate

SAMPLES = 40_000


@pytest.mark.parametrize(
    ("hypotheses", "prior", "ties"),
    [
        ("normal(-1,1) normal(0,2) normal(1.5,1)", "0.2,0.5,0.3", "keep"),
        ("cauchy(0,1) logistic(1,1) gennorm(2,1,1/2)", None, "keep"),
        ("expcosh(0,1,1) exponential(1)", None, "keep"),
        ("beta(1/2,1/2) beta(2,3) uniform(0,2)", None, "keep"),
        ("density(1/2+x,0,1) uniform(0,1)", None, "keep"),
        ("poisson(1) poisson(20) binomial(5,1/2)", None, "keep"),
        ("laplace(0,1) laplace(1,1) laplace(2,1)", None, "split"),  # a whole tail ties
        ("laplace(0,1) laplace(1,1) laplace(2,1)", None, "highest"),
        ("uniform(0,2) uniform(1,3)", None, "split"),
        ("categorical(1/2,1/2,0) categorical(0,1/2,1/2)", None, "highest"),
        # Doubles would break these ties at random.
        *(("bernoulli(0.7) bernoulli(0.3)", None, t) for t in ("keep", "lowest", "split")),
        ("bernoulli(0.7) bernoulli(0.3)", "1/2+1e-40,1/2-1e-40", "highest"),  # and these are none
    ],
)
def test_every_count_fits_the_computed_matrix(hypotheses, prior, ties):
    model = Model(hypotheses.split(), prior=prior, ties=ties)
    simulated = simulate(model, "1,2,6", samples=SAMPLES, seed=3)
    for row, computed in zip(simulated.rows, iterate(model, "1,2,6").rows, strict=True):
        chances = np.array(computed.matrix, dtype=float) * [[float(w)] for w in model.priors]
        low, high = binom.interval(1 - 1e-5, SAMPLES, chances)
        assert (low <= row.counts).all()
        assert (row.counts <= high).all()
        assert (np.sum(row.counts), row.errors) == (SAMPLES, SAMPLES - np.trace(row.counts))


def test_the_seed_decides_the_paths(cli):
    line = "simulate 'normal(0,1)' 'normal(1,2)' --n 3 --samples 1e4 --format json --seed"
    first, again, other = (cli(line, seed).json["rows"] for seed in (1, 1, 2))
    assert first == again != other


@pytest.mark.parametrize("errors", [0, 1, 17, 100])
def test_the_interval_is_clopper_and_pearsons(errors):
    expected = binomtest(errors, 100).proportion_ci(0.95, "exact")
    assert confidence_interval(errors, 100) == pytest.approx(tuple(expected), rel=1e-8)


def test_a_risk_below_the_range_of_doubles_is_covered():
    (row,) = simulate(Model("poisson(1)", "poisson(1000)"), 3, samples=100).rows
    assert (row.errors, row.covered) == (0, True)


def test_memory_does_not_grow_with_the_samples():
    def peak(samples):
        tracemalloc.start()
        simulate(Model("normal(0,1)", "normal(1,1)"), 2, samples=samples)
        _, most = tracemalloc.get_traced_memory()
        tracemalloc.stop()
        return most

    assert peak(10**6) < 1.5 * peak(20_000)


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ("'beta(1,0.01)' 'beta(1,0.02)'", "round to 1"),
        ("'beta(0.001,1)' 'beta(0.002,1)'", "round to 0"),
        ("'normal(1e20,1)' 'normal(0,1)'", "doubles"),
        ("'normal(0,1)' 'normal(1,1)' --n 1e9", "limited to n"),
        ("'normal(0,1)' 'normal(1,1)' --samples 1e13", "limited"),
        ("'normal(0,1)' 'normal(1,1)' --samples 0", "whole number"),
        ("'normal(0,1)' 'normal(1,1)' --seed -1", "seed"),
        ("'normal(0,1)' 'normal(1,1)' --n 100 --samples 1e12", "--force"),
    ],
)
def test_refusals(cli, arguments, words):
    cli(f"simulate {arguments}").refused(words)
