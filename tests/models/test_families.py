"""Each family's formulas against scipy.stats and mpmath's quadrature."""

from fractions import Fraction as F

import mpmath
import numpy as np
import pytest
from scipy import stats

from numeric.core.arithmetic import Multiprecision, Rationals, Series, working_precision
from numeric.families.base import Discrete
from numeric.families.notation import FAMILIES, parse_distribution
from numeric.families.shift import Shift
from numeric.model.statistic import statistic


class ExpCosh:
    """exp(beta (X - loc)) is generalised inverse Gaussian."""

    def __init__(self, loc, alpha, beta):
        self.law, self.loc, self.beta = stats.geninvgauss(0, alpha), loc, beta

    def _image(self, x):
        return np.exp(self.beta * (x - self.loc))

    def pdf(self, x):
        return self.law.pdf(self._image(x)) * self._image(x) * self.beta

    def cdf(self, x):
        return self.law.cdf(self._image(x))

    def ppf(self, q):
        return self.loc + np.log(self.law.ppf(q)) / self.beta


class Mixed:
    def __init__(self, weight, first, second):
        self.parts = (weight, first), (1 - weight, second)
        self.ppf, self.support = second.ppf, first.support  # any points will do

    def __getattr__(self, name):
        return lambda x: sum(weight * getattr(law, name)(x) for weight, law in self.parts)


CONTINUOUS = {
    "normal(-1.5,0.7)": stats.norm(-1.5, 0.7),
    "laplace(2,3)": stats.laplace(2, 3),
    "logistic(0.3,1.7)": stats.logistic(0.3, 1.7),
    "cauchy(-4,2.5)": stats.cauchy(-4, 2.5),
    "gennorm(1,3,0.6)": stats.gennorm(0.6, 1, 3),
    "gennorm(1,3,2)": stats.gennorm(2, 1, 3),
    "gennorm(-2,0.4,3)": stats.gennorm(3, -2, 0.4),
    "expcosh(0.7,1.3,2.5)": ExpCosh(0.7, 1.3, 2.5),
    "beta(0.4,2.7)": stats.beta(0.4, 2.7),
    "beta(1,3)": stats.beta(1, 3),
    "beta(4,1)": stats.beta(4, 1),
    "uniform(-2,5)": stats.uniform(-2, 7),
    "exponential(2.5)": stats.expon(scale=0.4),
    "gamma(2.5,1.5)": stats.gamma(2.5, scale=1 / 1.5),
    "gamma(sqrt(2),scale=pi)": stats.gamma(2**0.5, scale=np.pi),
    "chisq(2)": stats.chi2(2),
    "chisq(0.7)": stats.chi2(0.7),
    "t(3.5,1,2)": stats.t(3.5, 1, 2),
    "lognormal(0.5,0.8)": stats.lognorm(0.8, scale=np.exp(0.5)),
    "weibull(1.5,2)": stats.weibull_min(1.5, scale=2),
    "gumbel(-1,2)": stats.gumbel_r(-1, 2),
    "pareto(1.16,3)": stats.pareto(1.16, scale=3),
    "mixture(0.3*normal(0,1),0.7*uniform(1/3,2))": Mixed(
        0.3, stats.norm(), stats.uniform(1 / 3, 5 / 3)
    ),
    "shifted(beta(2,3),-1,4)": stats.beta(2, 3, -1, 4),
    "shifted(density(2*x,0,1),1,2)": stats.beta(2, 1, 1, 2),
    "density(x^2*exp(-x/3)/54,0,inf)": stats.gamma(3, scale=3),
    "density((1-abs(x-1)/2)/2,-1,3)": stats.triang(0.5, -1, 4),
}
DISCRETE = {
    "poisson(3.7)": stats.poisson(3.7),
    "poisson(25)": stats.poisson(25),
    "geometric(0.3)": stats.geom(0.3, -1),
    "negbinomial(2.5,0.4)": stats.nbinom(2.5, 0.4),
    "binomial(9,1/e)": stats.binom(9, 1 / np.e),
    "binomial(10000,0.001)": stats.binom(10000, 0.001),
    "counts(1,0,3)": stats.rv_discrete(values=(range(3), (0.25, 0, 0.75))),
    "mixture(0.3*bernoulli(0),0.7*poisson(4))": Mixed(0.3, stats.bernoulli(0), stats.poisson(4)),
    "shifted(poisson(2),3)": stats.poisson(2, 3),
    "bernoulli(0.3)": stats.bernoulli(0.3),
    "binomial(9,0.15)": stats.binom(9, 0.15),
    "binomial(3,0)": stats.binom(3, 0),
    "binomial(3,1)": stats.binom(3, 1),
    "categorical(0.2,0,0.5,0.3)": stats.rv_discrete(values=(range(4), (0.2, 0, 0.5, 0.3))),
}
SHIFTS = [
    text for text in CONTINUOUS if issubclass(FAMILIES.get(text.split("(")[0], object), Shift)
]
LEVELS = (0.02, 0.2, 0.45, 0.7, 0.97)


@pytest.fixture(params=["arb", "mpmath"])
def ops(request):
    with working_precision(120) as balls:
        yield balls if request.param == "arb" else Multiprecision(120)


def test_every_family_is_here():
    assert {text.split("(")[0] for text in CONTINUOUS | DISCRETE} == {*FAMILIES}


@pytest.mark.parametrize("text", CONTINUOUS)
def test_density_and_both_tails(text, ops):
    law, reference = parse_distribution(text), CONTINUOUS[text]
    for x in reference.ppf(LEVELS):
        below, height = reference.cdf(x), reference.pdf(x)
        formulas = law.cdf, law.sf, law.density, law.log_density
        found = [float(formula(ops)(ops.number(F(x)))) for formula in formulas]
        assert found == pytest.approx([below, 1 - below, height, np.log(height)], rel=1e-8)


@pytest.mark.parametrize("text", CONTINUOUS)
def test_the_log_density_in_doubles(text):
    x = np.array([*CONTINUOUS[text].ppf(LEVELS), -7.5, 0.01, 1.1, 9.5])
    (found,) = statistic([parse_distribution(text)])(x)
    assert np.exp(found) == pytest.approx(np.nan_to_num(CONTINUOUS[text].pdf(x)), rel=1e-8)


def test_a_density_whose_factors_overflow_in_doubles():
    x, law = (
        np.array([1e-3, 200, 5000]),
        parse_distribution("density(x^200*exp(-x)/gamma(201),0,oo)"),
    )
    assert statistic([law])(x)[0] == pytest.approx(stats.gamma(201).logpdf(x))


@pytest.mark.parametrize("text", CONTINUOUS)
def test_the_slope_of_the_cdf_is_the_density(text):
    law, x = parse_distribution(text), F(CONTINUOUS[text].ppf(0.3))
    with working_precision(200) as balls:
        series, height = Series(balls, 2), law.density(balls)(balls.number(x))
        for side, sign in (law.cdf, 1), (law.sf, -1):
            slope = series.taylor(side(series), balls.number(x))[1]
            assert slope.overlaps(sign * height)
            assert slope.rel_accuracy_bits() > 180


@pytest.mark.parametrize(
    ("text", "x", "tail"),
    [
        ("normal(0,1)", 40, lambda: mpmath.ncdf(-40)),
        ("cauchy(0,1)", 10**60, lambda: mpmath.acot(10**60) / mpmath.pi),
        ("logistic(0,1)", 500, lambda: 1 / (1 + mpmath.exp(500))),
        ("gennorm(0,1,1/2)", 10**6, lambda: 1001 * mpmath.exp(-1000) / 2),
        ("exponential(3)", F(1, 10**50), lambda: -mpmath.expm1(-3 * mpmath.mpf(10) ** -50)),
        ("gamma(2,3)", 200, lambda: 601 * mpmath.exp(-600)),
        ("gamma(2,3)", F(1, 10**50), lambda: 4.5 * mpmath.mpf(10) ** -100),
        ("chisq(2)", 1000, lambda: mpmath.exp(-500)),
        ("t(2)", 10**40, lambda: mpmath.mpf(10) ** -80 / 2),
        ("t(2)", -(10**40), lambda: mpmath.mpf(10) ** -80 / 2),
        ("lognormal(0,1)", 10**20, lambda: mpmath.ncdf(-20 * mpmath.ln10)),
        ("lognormal(0,1)", F(1, 10**20), lambda: mpmath.ncdf(-20 * mpmath.ln10)),
        ("weibull(2,1)", 30, lambda: mpmath.exp(-900)),
        ("weibull(2,1)", F(1, 10**50), lambda: mpmath.mpf(10) ** -100),
        ("gumbel(0,1)", 500, lambda: mpmath.exp(-500)),
        ("gumbel(0,1)", -6, lambda: mpmath.exp(-mpmath.exp(6))),
        ("pareto(3,1)", 10**50, lambda: mpmath.mpf(10) ** -150),
        ("pareto(1,1/2)", F(1, 2) + F(1, 2**110), lambda: mpmath.mpf(2) ** -109),
        ("mixture(0.5*normal(0,1),0.5*exponential(1))", -40, lambda: mpmath.ncdf(-40) / 2),
        ("geometric(1/2)", 999, lambda: mpmath.mpf(2) ** -1000),
        ("geometric(1e-50)", 0, lambda: mpmath.mpf(10) ** -50),
        ("negbinomial(2,1/2)", 998, lambda: 1001 * mpmath.mpf(2) ** -1000),
        ("negbinomial(2,1e-50)", 0, lambda: mpmath.mpf(10) ** -100),
        ("beta(2,1)", F(1, 10**50), lambda: mpmath.mpf(10) ** -100),
    ],
)
def test_small_tails_keep_their_digits(text, x, tail, ops):
    law = parse_distribution(text)
    found = (law.sf if x > 1 else law.cdf)(ops)(x if isinstance(law, Discrete) else ops.number(x))
    with mpmath.workdps(50):
        assert abs(mpmath.mpf(ops.mid(found)) / tail() - 1) < 1e-30


@pytest.mark.parametrize("text", CONTINUOUS)
def test_support(text):
    low, high = parse_distribution(text).support
    ends = (-np.inf, np.inf) if text in SHIFTS else CONTINUOUS[text].support()
    assert (-np.inf if low is None else low, np.inf if high is None else high) == ends


@pytest.mark.parametrize("text", SHIFTS)
def test_thresholds_and_peak_of_two_shifts(text, ops):
    law, reference, b = parse_distribution(text), CONTINUOUS[text], F(3, 5)

    def gain(u):
        right, left = (
            reference.pdf(float(law.loc) + float(law.width) * (u + s)) for s in (-0.6, 0.6)
        )
        return np.log(right / left)

    for level in 0.125, 0.875:
        ends = [float(u) for u in law.threshold(ops, b)(ops.number(F(level)))]
        assert [gain(u) for u in ends] == pytest.approx([level] * len(ends))
        assert ends == sorted(ends)
        assert gain(np.mean(ends) if len(ends) == 2 else ends[0] + 0.1) > level
    if (peak := law.peak(ops, b)) is None:
        assert gain(3) > 3
    else:
        assert float(peak) == pytest.approx(gain(np.linspace(0, 30, 30_001)).max(), rel=1e-5)


@pytest.mark.parametrize("text", SHIFTS)
def test_the_slope_of_a_threshold(text):
    law, b = parse_distribution(text), F(1, 5)
    with working_precision(200) as balls:
        series, ends = Series(balls, 2), law.threshold(balls, b)
        level, step = balls.number(F(1, 4)) * (law.peak(balls, b) or 20), balls.number(F(1, 10**20))
        slope = series.taylor(lambda x: law.threshold(series, b)(x)[-1], level)[1]
        secant = (ends(level + step)[-1] - ends(level)[-1]) / step
        assert float(slope) == pytest.approx(float(secant), rel=1e-12)


@pytest.mark.parametrize(
    ("name", "reference"), [("cauchy", stats.cauchy), ("logistic", stats.logistic)]
)
def test_masses_near_the_peak(name, reference, ops):
    law, b, t = parse_distribution(f"{name}(0,1)"), F(3, 5), ops.number(F(1, 8))
    limit = 1 / (1 + ops.exp(law.peak(ops, b)))
    degree, masses = law.near_peak(ops, b, limit)
    low, high = [*map(float, law.threshold(ops, b)(ops.log(1 / (limit + t**degree) - 1))), np.inf][
        :2
    ]
    expected = [reference.cdf(high, loc) - reference.cdf(low, loc) for loc in (0.6, -0.6)]
    assert list(map(float, masses(t))) == pytest.approx(expected)


@pytest.mark.parametrize("text", DISCRETE)
def test_masses(text, ops):
    law = parse_distribution(text).canonical()
    reference, counts = DISCRETE[text], range(-1, 40)
    masses = [float(law.mass(ops)(k)) if law.gives(k) else 0 for k in counts]
    assert masses == pytest.approx(reference.pmf(counts), rel=1e-12, abs=0)
    assert np.exp(statistic([law])(np.array(counts))[0]) == pytest.approx(masses, rel=1e-10, abs=0)
    for upper, expected in (False, reference.cdf), (True, reference.sf):
        found = [float(law.tail(ops, upper)(k)) for k in counts]
        assert found == pytest.approx(expected(counts), rel=1e-11, abs=0)


@pytest.mark.parametrize("text", CONTINUOUS | DISCRETE)
def test_samples_follow_the_law(text):
    reference, size = (CONTINUOUS | DISCRETE)[text], 40_000
    drawn = parse_distribution(text).sample(np.random.default_rng(5), size)
    assert drawn.shape == (size,)
    for x in reference.ppf(LEVELS):
        p = reference.cdf(x)
        assert abs(np.mean(drawn <= x) - p) <= 4.5 * np.sqrt(p * (1 - p) / size)


@pytest.mark.parametrize(
    ("text", "below"),
    [("beta(2,3)", F(11, 27)), ("uniform(-1,1)", F(2, 3)), ("density(1-abs(x),-1,1)", F(7, 9))],
)
def test_rational_probabilities_are_exact(text, below):
    law, ops = parse_distribution(text), Rationals()
    third = ops.number(F(1, 3))
    assert (law.cdf(ops)(third), law.sf(ops)(third)) == (ops.number(below), ops.number(1 - below))
