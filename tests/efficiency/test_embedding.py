import math
from fractions import Fraction

import numpy as np
import pytest
from scipy import integrate, stats

from numeric.core.errors import InputError
from numeric.efficiency.embedding import Embedding
from numeric.efficiency.minimality import _related, minimality
from numeric.model.model import Model


def moments(laws, theta):
    """chi, the mean and the covariance, from SciPy's densities."""
    discrete = hasattr(laws[0], "logpmf")
    x = np.arange(min(laws[0].support()[1] + 1, 80)) if discrete else np.linspace(-40, 40, 80_001)
    t = np.array([law.logpmf(x) if discrete else law.logpdf(x) for law in laws])
    weights = np.exp(np.array(theta) @ t)

    def total(values):
        return values.sum(axis=-1) if discrete else integrate.simpson(values, x=x)

    mean = total(t * weights) / total(weights)
    steps = t - mean[:, None]
    return math.log(total(weights)), mean, total(steps[:, None] * steps * weights) / total(weights)


@pytest.mark.parametrize(
    ("laws", "theta"),
    [
        ([stats.binom(4, 0.2), stats.binom(4, 0.5)], [2, -0.5]),
        ([stats.poisson(1), stats.poisson(4)], [0.25, 0.5]),
        ([stats.norm(0, 1), stats.norm(1, 2)], [1.5, -0.25]),
        ([stats.norm(0, 1), stats.laplace(1, 1)], [0.5, 0.5]),
    ],
)
def test_against_scipy(laws, theta):
    family, (chi, mean, covariance) = Embedding(Model(*laws), digits=10), moments(laws, theta)
    assert float(family.chi(theta)) == pytest.approx(chi, rel=1e-8)
    assert np.array(family.mean(theta), float) == pytest.approx(mean, rel=1e-8)
    assert np.array(family.covariance(theta), float) == pytest.approx(covariance, rel=1e-7)
    information = np.array(family.fisher_information(theta), float)
    assert information == pytest.approx(np.linalg.inv(covariance), rel=1e-6)


@pytest.mark.parametrize(
    ("hypotheses", "minimal"),
    [
        (("categorical(1/9,4/9,4/9)", "categorical(64/81,16/81,1/81)"), True),
        (("categorical(1/7,2/7,4/7)", "categorical(4/7,2/7,1/7)"), False),
        (("bernoulli(0.3)", "bernoulli(0.6)"), False),
        (("binomial(5,0.3)", "binomial(5,0.6)"), True),
        (("binomial(5,0.3)", "binomial(5,0.6)", "binomial(5,0.7)"), False),
        (("exponential(1)", "exponential(2)"), False),
        (("normal(0,1)", "normal(1,1)"), True),
        (("normal(0,1)", "normal(0,2)"), False),
        (("normal(0,1)", "normal(1,1)", "normal(2,3)"), False),
        (("beta(1,2)", "beta(2,1)"), True),
        (("poisson(1)", "poisson(2)"), True),
        (("poisson(1)", "poisson(2)", "poisson(3)"), False),
        (("laplace(0,1)", "laplace(100,1)", "cauchy(0,1)"), True),
        (("laplace(0,1)", "laplace(0,2)"), False),
        (("uniform(0,1)", "uniform(0,2)"), False),
    ],
)
def test_minimality(hypotheses, minimal):
    assert minimality(Model(*hypotheses)).minimal is minimal


def test_refusals():
    exponentials = Embedding(Model("exponential(1)", "exponential(2)"))
    assert exponentials.chi("0,1") == 0
    with pytest.raises(InputError, match="diverge"):
        exponentials.chi("1,-1")
    with pytest.raises(InputError, match="minimal"):
        exponentials.fisher_information("1,0")
    with pytest.raises(InputError, match="2 entries"):
        exponentials.mean([1])
    with pytest.raises(InputError, match="one support"):
        Embedding(Model("exponential(1)", "normal(0,1)"))


@pytest.mark.parametrize(("last", "related"), [(Fraction(4, 9), True), (Fraction(4 * 9), False)])
def test_a_rational_relation_between_logarithms(last, related):
    # The rows of log-ratios are (a, b) and (2a, 2b) only if `last` is (2/3)^2.
    symbols = [(1, 1), (Fraction(5), Fraction(2, 3)), (Fraction(25), last)]
    assert _related(symbols) is related
