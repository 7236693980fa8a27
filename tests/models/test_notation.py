"""Hypotheses as people type them, frozen scipy.stats distributions, and model files."""

from fractions import Fraction as F
from pathlib import Path

import numpy as np
import pytest
from scipy import stats

from numeric.families.notation import parse_distribution
from proofs_check import InputError, Model, Psi, read_model

EXAMPLE = Path(__file__).parents[2] / "docs" / "examples" / "model.toml"
PAIR = 'hypotheses = ["normal(0,1)", "normal(1,1)"]\n'


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        (" Normal ( −1.50 , 2e0 ) ", "normal(-1.5,2)"),
        ("GAUSSIAN(1/2,10^3),", "normal(0.5,1000)"),
        ("norm(sd=2, mean=1)", "normal(1,2)"),
        ("normal(1, sigma = 2)", "normal(1,2)"),
        ("laplace(scale=3,loc=1)", "laplace(1,3)"),
        ("binom(p=.25,n=8)", "binomial(8,0.25)"),
        ("binomial(5e3,1e-10)", "binomial(5000,1/10^10)"),
        ("beta(beta=3,alpha=2)", "beta(2,3)"),
        ("expcosh(beta=3,alpha=2,loc=1)", "expcosh(1,2,3)"),
        ("poisson(mean=4)", "poisson(4)"),
        ("pois(lambda=4)", "poisson(4)"),
        ("exponential(lambda=4)", "exponential(4)"),
        ("categorical([1/3, 2/3])", "categorical(1/3,2/3)"),
        ("gamma(scale=4,shape=2)", "gamma(2,1/4)"),
        ("gamma(2,scale=sqrt(2))", "gamma(2,sqrt(2)/2)"),
        ("T(4)", "t(df=4,scale=1,loc=0)"),
        ("nbinom(size=3,prob=.5)", "negbinomial(3,1/2)"),
        ("counts(12,30,58)", "categorical(0.12,0.3,0.58)"),
        ("categorical([0.25 0.75])", "categorical(1/4,3/4)"),
        (f"categorical({','.join([str(1 / 3)] * 3)})", "categorical(1/3,1/3,1/3)"),
        ("mixture(1/pi*poisson(1), (1-1/pi)*poisson(2))", "mix((1-1/pi)*pois(2),1/pi*pois(1))"),
        ("mixture(0.5*bernoulli(0),0.5*bernoulli(1/2))", "categorical(3/4,1/4)"),
        ("mixture(0.5*t(1),0.5*cauchy(0,1))", "cauchy(0,1)"),
        ("uniform(-pi/2, sqrt(8))", "uniform(-pi*0.5,2*sqrt(2))"),
        ("Density( X**2*E**(-X)/2, 0, +Infinity )", "density(x^2*exp(-x)/2,0,oo)"),
    ],
)
def test_spellings(typed, meant):
    law = parse_distribution(typed)
    assert law == parse_distribution(meant) == parse_distribution(str(law))


@pytest.mark.parametrize(
    ("typed", "cause"),
    [
        ("poison(1)", "did you mean poisson"),
        ("bernouli(0.3)", "did you mean bernoulli"),
        ("N(0,4)", r"did you mean normal\(mean,sd\)"),
        ("exp(2)", r"did you mean exponential\(rate\)"),
        ("rayleigh(1)", "write out its density"),
        ("normal(0)", r"does not fit normal\(mean,sd\)"),
        ("normal(0,5,1,5)", "does not fit"),
        ("normal(0,var=4)", "does not fit"),
        ("normal(mean=0,mu=1)", "does not fit"),
        ("laplace(0,sd=1)", "does not fit"),
        ("exponential(mean=2)", "does not fit"),
        ("exponential(scale=2)", "does not fit"),
        ("poisson()", "does not fit"),
        ("normal", "write it as"),
        ("normal(0,1) laplace(1,1)", "several hypotheses"),
        ("normal(0,1) vs normal(1,1)", "several hypotheses"),
        ("normal(0,1))", "stray"),
        ("normal(0,sqrt(-2))", "not a real number"),
        ("normal(log(0),1)", "not a real number"),
        ("normal(0,1-sqrt(2))", "must be positive"),
        ("normal(0,sin(1)^2+cos(1)^2-1)", "too near 0"),
        ("categorical(1/pi,1-1/pi)", "not a rational number"),
        ("gamma(2,rate=1,scale=1)", r"does not fit gamma\(shape,rate\)"),
        ("gamma(2,scale=0)", "scale must be positive"),
        ("t(loc=1)", r"does not fit t\(df,loc,scale\)"),
        ("geom(0.5)", "did you mean geometric"),
        ("geometric(1)", "strictly between"),
        ("counts(0,0)", "must be positive"),
        ("counts(3,-1)", "negative"),
        ("mixture(normal(0,1),normal(1,1))", "its weight"),
        ("mixture(0.5*normal(0,1),0.6*normal(1,1))", "sum to 1.1"),
        ("mixture(0.5*normal(0,1),0.5*poisson(1))", "all continuous or all discrete"),
        ("mixture(1*" * 9 + "normal(0,1)" + ")" * 9, "deep"),
        ("categorical(0.5,0.49999999999999999999)", "not 1"),
        ("normal(0,0)", "must be positive"),
        ("uniform(2,1)", "low must be below high"),
        ("bernoulli(30)", "between 0 and 1"),
        ("binomial(2.5,0.5)", "whole number"),
        ("categorical(0.33,0.33,0.33)", "write 1/3"),
        ("poisson(1e30)", "at most"),
        ("normal(1e-2000,1)", "limited to"),
        ("binomial(1e7,0.5)", "from 1 to 1,000,000"),
        pytest.param(f"categorical({'0,' * 10**6}1)", "limited to", id="a million symbols"),
    ],
)
def test_refusals(typed, cause):
    with pytest.raises(InputError, match=cause):
        parse_distribution(typed)


@pytest.mark.parametrize(
    ("frozen", "meant"),
    [
        (stats.norm(), "normal(0,1)"),
        (stats.norm(0.1, scale=np.float64(2.5)), "normal(1/10,5/2)"),
        (stats.laplace(scale=2, loc=np.int64(1)), "laplace(1,2)"),
        (stats.logistic(3), "logistic(3,1)"),
        (stats.cauchy(1, 2), "cauchy(1,2)"),
        (stats.gennorm(3, 1, 2), "gennorm(1,2,3)"),
        (stats.gennorm(beta=3, scale=2), "gennorm(0,2,3)"),
        (stats.uniform(1, 2), "uniform(1,3)"),
        (stats.expon(scale=4), "exponential(1/4)"),
        (stats.expon(-2, 0.4), "shifted(exponential(2.5),-2)"),
        (stats.beta(b=3, a=2), "beta(2,3)"),
        (stats.beta(2, 2, -1, 2), "shifted(beta(2,2),-1,2)"),
        (stats.poisson(mu=2.5), "poisson(2.5)"),
        (stats.gamma(2.5, scale=4), "gamma(2.5,1/4)"),
        (stats.gamma(2, 1, 4), "shifted(gamma(2,1/4),1)"),
        (stats.chi2(3), "chisq(3)"),
        (stats.chi2(3, scale=2), "gamma(1.5,1/4)"),
        (stats.t(3, 1, 2), "t(3,1,2)"),
        (stats.lognorm(0.5, scale=3), "lognormal(log(3),0.5)"),
        (stats.weibull_min(1.5, scale=2), "weibull(1.5,2)"),
        (stats.gumbel_r(1, 2), "gumbel(1,2)"),
        (stats.pareto(3, scale=2), "pareto(3,2)"),
        (stats.geom(0.3), "shifted(geometric(0.3),1)"),
        (stats.geom(0.3, loc=-1), "geometric(0.3)"),
        (stats.nbinom(3, 0.5), "negbinomial(3,0.5)"),
        (stats.rv_discrete(values=([0, 2], [0.25, 0.75])), "categorical(1/4,0,3/4)"),
        (stats.Normal(), "normal(0,1)"),
        (stats.Normal(sigma=2, mu=1), "normal(1,2)"),
        (stats.Uniform(a=1, b=3), "uniform(1,3)"),
        (3 * (2 * stats.Normal(mu=1, sigma=2) + 1) - 1, "normal(8,12)"),
        (stats.exp(stats.Normal(mu=1, sigma=2)), "lognormal(1,2)"),
        (stats.make_distribution(stats.gamma)(a=2) / 4, "gamma(2,4)"),
        (stats.make_distribution(stats.beta)(b=3, a=2), "beta(2,3)"),
        (stats.make_distribution(stats.t)(df=3) + 1, "t(3,1)"),
        (stats.make_distribution(stats.gumbel_r)(), "gumbel(0,1)"),
        (
            stats.Mixture([stats.Normal(), stats.Normal() + 2], weights=[0.3, 0.7]),
            "mixture(0.3*normal(0,1),0.7*normal(2,1))",
        ),
        (stats.bernoulli(0.3), "bernoulli(3/10)"),
        (stats.binom(p=0.3, n=7), "binomial(7,0.3)"),
    ],
)
def test_scipy_distributions(frozen, meant):
    assert parse_distribution(frozen) == parse_distribution(meant)


@pytest.mark.parametrize(
    ("given", "cause"),
    [
        (stats.norm, "frozen"),
        (stats.rice(2), "write it as density"),
        (-stats.Uniform(a=0, b=1), "must be positive"),
        (stats.truncate(stats.Normal(), 0, 1), "no family"),
        (stats.abs(stats.Normal()), "no family"),
        (stats.poisson(2, loc=-1), "whole number from 0"),
        (stats.expon(scale=0), "must be positive"),
        (stats.norm([0, 1]), "cannot read"),
        (stats.norm(np.nan), "not a number"),
    ],
)
def test_scipy_refusals(given, cause):
    with pytest.raises(InputError, match=cause):
        parse_distribution(given)


@pytest.fixture
def read(tmp_path):
    def call(content):
        path = tmp_path / "model.toml"
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return read_model(path)

    return call


def test_the_example_however_it_is_saved(read):
    meant = Model("normal(0,1)", "normal(3/2,1)", "laplace(-2,0.5)", prior="1/2,1/4,1/4")
    text = EXAMPLE.read_text()
    for saved in text, "\ufeff" + text.replace("\n", "\r\n"), text.upper(), text.replace('"', "'"):
        assert read(saved) == meant


def test_decimals_in_a_file_are_exact(read):
    long = "0.1000000000000000000000001"
    model = read(f"{PAIR}priors = [{long}, 0.899_999_999_999_999_999_999_999_9]\nties = 'split'")
    assert (model.priors, model.ties) == ((F(long), 1 - F(long)), "split")
    assert read('psi = "y - y^2"\ny1 = 0.1') == Psi("y - y^2", F(1, 10))


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "needs a list"),
        (PAIR + "prior = [1/3, 2/3]", "in straight quotes"),
        (PAIR + 'ties =\xa0"keep"', r"line 2.*ties =\\xa0"),
        (PAIR + "piror = [0.5, 0.5]", "did you mean prior"),
        (PAIR + "prior = [0.5, 0.5]\npriors = [0.1, 0.9]", "twice"),
        (PAIR + "prior = [true, 0]", "text or a number"),
        (PAIR + "prior = [nan, inf]", "not a number"),
        (PAIR + "ties = 'random'", "tie rule"),
        (PAIR + "version = 2", "version"),
        (PAIR + "psi = 'y'\ny1 = 0.5", "without hypotheses"),
        (PAIR.encode("utf-16"), "UTF-8"),
        pytest.param("hypotheses = " + "[" * 10**5, "nested", id="deep"),
        pytest.param("#" * 5 * 10**6, "limited to", id="long"),
    ],
)
def test_file_refusals_name_the_file_and_the_cause(read, content, cause):
    with pytest.raises(InputError, match=rf"model\.toml: .*{cause}"):
        read(content)


def test_options_override_the_file(cli):
    words = "'normal(0,1)' 'normal(1.5,1)' 'laplace(-2,1/2)'"
    options = "--prior 0.2,0.2,0.6 --n 2 --format json"
    from_file = cli(f"iterate {options} --model", EXAMPLE).json["rows"]
    assert from_file == cli(f"iterate {words} {options}").json["rows"]
