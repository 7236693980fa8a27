"""Users' densities against closed forms, the built-in families and the oracle."""

import pickle
from fractions import Fraction as F

import mpmath
import pytest

from numeric.calculus.expression import parse_expression
from numeric.calculus.quadrature import integral, is_rigorous
from numeric.core.arithmetic import working_precision
from numeric.families.notation import parse_distribution
from proofs_check import InputError, Model, bounds, iterate
from tests import oracle

mp = mpmath.MPContext()
mp.dps = 120


def assert_encloses(ball, expected, bits=90):
    assert ball.rel_accuracy_bits() >= bits
    assert abs(mp.mpf(ball.mid()) - expected) <= mp.mpf(ball.rad()) + abs(expected) * 1e-80


# A density, its survival function, and points in the bulk and far into the tails.
TAILS = {
    "gamma": ("x*exp(-x),0,inf", lambda x: (1 + x) * mp.exp(-x), "1e-12 0.3 1 7 2000"),
    "chi-squared": (
        "exp(-x/2)/sqrt(2*pi*x),0,inf",
        lambda x: mp.erfc(mp.sqrt(x / 2)),
        "1e-30 2 900",
    ),
    "Weibull": (
        "0.7*x^-0.3*exp(-x^0.7),0,inf",
        lambda x: mp.exp(-(mp.root(x, 10) ** 7)),
        "1e-9 3 1e4",
    ),
    "lognormal": (
        "exp(-log(x/5)^2/2)/(x*sqrt(2*pi)),0,inf",
        lambda x: mp.ncdf(-mp.log(x / 5)),
        "1e-3 1 4 1e20",
    ),
    "fractional gamma": (
        "x^1.3*exp(-x)/gamma(2.3),0,inf",
        lambda x: mp.gammainc(mp.mpf("2.3"), x, regularized=True),
        "1e-9 2 300",
    ),
    "sech": ("sech(x)/pi,-inf,inf", lambda x: 2 * mp.atan(mp.exp(-x)) / mp.pi, "-30 1 30"),
    "Pareto": ("1.16/x^2.16,1,inf", lambda x: mp.root(x, 25) ** -29, "1.001 2 5 1e40"),
    "irrational power": ("pi*x^(pi-1),0,1", lambda x: 1 - x**mp.pi, "1e-6 0.5 0.999"),
    "distant Student": (
        "(2+(x-1000)^2)^(-3/2),-inf,inf",
        lambda x: (1 - (x - 1000) / mp.sqrt(2 + (x - 1000) ** 2)) / 2,
        "-1e9 0 999 1003 1e15",
    ),
    "arcsine": ("1/(pi*sqrt(1-x^2)),-1,1", lambda x: mp.acos(x) / mp.pi, "-0.99999 0 0.2 0.99999"),
    "Gumbel": ("exp(-x-exp(-x)),-inf,inf", lambda x: -mp.expm1(-mp.exp(-x)), "-4 0.1 300"),
    "skew normal": (
        "exp(-x^2/2)*(1+erf(x/sqrt(2)))/sqrt(2*pi),-inf,inf",
        lambda x: 1 - mp.ncdf(x) ** 2,
        "-9 1 9",
    ),
    "narrow peak": (
        "100*exp(-(100*(x-1e6))^2)/sqrt(pi),-inf,inf",
        lambda x: mp.erfc(100 * (x - 10**6)) / 2,
        "999999.97 1000000.3",
    ),
    "kinks": (
        "(exp(-abs(x))+exp(-abs(x-2)))/4,-inf,inf",
        lambda x: sum(mp.exp(-u) if u > 0 else 2 - mp.exp(u) for u in (x, x - 2)) / 4,
        "-50 0 1.3 2 50",
    ),
    "removable singularity": (
        "log(x)/(x-1)*6/pi^2,0,1",
        lambda x: mp.re(mp.polylog(2, 1 - x)) * 6 / mp.pi**2,
        "0.5 0.999999",
    ),
}


@pytest.mark.parametrize("name", TAILS)
def test_both_tails_are_enclosed_tightly(name):
    text, survival, points = TAILS[name]
    law = parse_distribution(f"density({text})")
    assert law.rigorous
    for point in points.split():
        with working_precision(300) as balls:
            x = balls.number(F(point)).mid()
        above = survival(mp.mpf(x))
        with working_precision(96) as balls:
            assert_encloses(law.sf(balls)(x), above)
            assert_encloses(law.cdf(balls)(x), 1 - above)


@pytest.mark.parametrize(
    ("text", "low", "high", "expected"),
    [
        ("log(x)^2/sqrt(x)", 0, 1, lambda: 16),
        ("x^3/(exp(x)-1)", 0, None, lambda: mp.pi**4 / 15),
        ("exp(-x)*cos(3*x)", 0, None, lambda: mp.mpf(1) / 10),
        ("sin(log(x))/x^2", 1, None, lambda: mp.mpf(1) / 2),
        ("atan(x)/(1+x^2)", None, 0, lambda: -(mp.pi**2) / 8),
        ("erfc(x)", 0, None, lambda: 1 / mp.sqrt(mp.pi)),
        ("exp(-1/x-x)/x", 0, None, lambda: 2 * mp.besselk(0, 2)),
        ("x^-0.999", 0, 1, lambda: 1000),
        ("abs(x^2-2)", 0, 2, lambda: (8 * mp.sqrt(2) - 4) / 3),
    ],
)
def test_integrals(text, low, high, expected):
    formula, ends = parse_expression(text, "x"), [None if x is None else F(x) for x in (low, high)]
    assert is_rigorous(formula, *ends)
    with working_precision(64) as balls:
        assert_encloses(integral(balls, formula, *ends), expected(), 60)


@pytest.mark.parametrize(
    ("text", "family"),
    [
        ("exp(-(x-3)^2/8)/(2*sqrt(2*pi)),-inf,inf", "normal(3,2)"),
        ("exp(-x^2)/sqrt(pi),-inf,inf", "gennorm(0,1,2)"),
        ("exp(-abs(x+1)/3)/6,-inf,inf", "laplace(-1,3)"),
        ("2/(pi*(x^2-2*x+5)),-inf,inf", "cauchy(1,2)"),
        ("3*e^(-3*x),0,inf", "exponential(3)"),
        ("x^1.3*(1-x)^0.4/beta(2.3,1.4),0,1", "beta(2.3,1.4)"),
        ("max(0,2-2*x),0,inf", "beta(1,2)"),
        ("min(2*x,9),0,1", "beta(2,1)"),
        ("12*x^2*(1-x),0,1", "beta(3,2)"),
        ("1/(pi*sqrt(x*(1-x))),0,1", "beta(1/2,1/2)"),
        ("(1+x/abs(x))/6,-1,3", "uniform(0,3)"),
    ],
)
def test_a_family_is_recognised(text, family):
    assert parse_distribution(f"density({text})").canonical() == parse_distribution(family)


def test_a_near_miss_is_not_a_family():
    law = parse_distribution("density(2*x+1e-40*(1-2*x),0,1)")
    assert law.canonical() is law
    assert pickle.loads(pickle.dumps(law)) == law


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("exp(-x^2/2),-inf,inf", "integrates to 2.506628275, not 1"),
        ("x^2,0,1", "integrates to 1/3, not 1"),
        ("exp(-x),0,50", r"integrates to 1 - 1.928749848e-22"),
        ("abs(x)-x,0,1", "integrates to 0"),
        ("x+1/2,-1,1", "negative: it is -0.25 at x = -0.75"),
        ("exp(-x)*(2-x),0,inf", "negative"),
        ("1-1e9*exp(-1e30*(x-0.3)^2),0,1", "negative"),
        ("exp(-x)*sin(x),0,inf", "changes sign"),
        ("sqrt(x),-1,1", "root or logarithm is negative"),
        ("1/x,0,1", "diverges at 0"),
        ("1/(x*log(x)),2,inf", "diverges at inf"),
        ("1/(x-1/2)^2,0,1", "diverges at 0.5"),
        ("1+(x^2-2)/abs(x^2-2),0,2", "divides by zero at x = 1.414213562"),
        ("1+sin(1e9*x)/2,0,1", "does not settle"),
        pytest.param("tanh(" * 30 + "x" + ")" * 30 + ",0,1", "too many terms", id="nested"),
        ("1/(x-x),0,1", "divides by zero"),
        ("sin(x)^2/(pi*x^2),-inf,inf", "oscillates without end"),
        ("sin(x)/2,0,sqrt(9.8)", "integrates to 0.99996"),
        ("1,inf,0", "low must be below high"),
        ("1,1,1", "low must be below high"),
        ("2*x", "write density"),
        ("gamma(x),0,1", "gamma takes a positive number"),
        ("2*t,0,1", "unknown name 't'"),
        ("9^9^9,0,1", "too large"),
    ],
)
def test_refusals(text, cause):
    with pytest.raises(InputError, match=cause):
        parse_distribution(f"density({text})")


def test_an_error_in_the_total_too_small_for_the_first_check():
    model = Model("density(x*exp(-x)*(1+1e-60),0,inf)", "exponential(1)")
    with pytest.raises(InputError, match=r"1 \+ 1e-60"):
        iterate(model, 1, digits=70)


def test_polynomials_give_fractions():
    rows = iterate(Model("density(2-2*x,0,1)", "density(2*x,0,1)"), "1..3").rows
    assert [row.risk for row in rows] == [F(1, 4), F(3, 16), F(39, 256)]
    # |x| is uniform under one law and beta(1,2) under the other.
    row = iterate(Model("density(1-abs(x),-1,1)", "uniform(-1,1)"), 9).rows[0]
    assert row.risk == F(1, 4) + F(1, 40)


@pytest.mark.parametrize(
    ("template", "parameters", "image"),
    [
        ("density(exp(-(log(x)-{})^2/2)/(x*sqrt(2*pi)),0,inf)", (0, 1, 3), "normal({},1)"),
        ("density({0}/x^({0}+1),1,inf)", (1.16, 2.5), "exponential({})"),
        ("density(2*{0}*x*exp(-{0}*x^2),0,inf)", (1, 3), "exponential({})"),
        ("density(exp({0})/(exp({0})+x)^2,0,inf)", (0, 2), "logistic({},1)"),
    ],
)
def test_a_change_of_variable_changes_nothing(template, parameters, image):
    models = [Model(*map(form.format, parameters)) for form in (template, image)]
    ours, theirs = (iterate(model, 12, digits=25).rows[0].risk for model in models)
    assert (ours.accuracy, ours.decimal(22)) == ("certified", theirs.decimal(22))
    ours, theirs = ([float(b) for row in bounds(model).matrix for b in row] for model in models)
    assert ours == pytest.approx(theirs, rel=1e-14)


def test_a_mixture_against_the_oracle():
    text = "density((exp(-(x-2)^2)+2*exp(-(x+1)^2))/(3*sqrt(pi)),-inf,inf)"
    o = oracle.mp

    def law():
        def side(s):
            return lambda x: (o.erfc(s * (x - 2)) + 2 * o.erfc(s * (x + 1))) / 6

        def log_density(x):
            return o.log((o.exp(-((x - 2) ** 2)) + 2 * o.exp(-((x + 1) ** 2))) / 3 / o.sqrt(o.pi))

        return oracle.Law(log_density, side(-1), side(1))

    expected = oracle.run([law, "laplace(0,1)"], 4, digits=40)[-1].risk
    found = iterate(Model(text, "laplace(0,1)"), 4, digits=25).rows[0].risk
    assert found.accuracy == "certified"
    assert abs(o.mpf(str(found)) - expected) < 1e-25


def test_a_jump_that_the_derivative_does_not_show():
    text = "density(exp(atan(1/(x-1)))/(1+(x-1)^2)/(2*sinh(pi/2)),-inf,inf)"
    # atan(1/(x - 1)) is uniform under the Cauchy law, and truncated exponential under the other.
    image = Model("density(pi*exp(pi*x)/(2*sinh(pi/2)),-1/2,1/2)", "uniform(-1/2,1/2)")
    risks = [str(iterate(model, 3).rows[0].risk) for model in (Model(text, "cauchy(1,1)"), image)]
    assert risks[0] == risks[1]


def test_a_zero_that_is_found_by_sampling_gives_an_estimate():
    model = Model("density(sin(x)^2/(2-sin(8)/4),0,4)", "uniform(0,4)")
    height = 2 - mp.sin(8) / 4
    a = mp.asin(mp.sqrt(height / 4))  # the density is the larger from a to pi - a, and from pi + a

    def excess(x):
        return (x / 2 - mp.sin(2 * x) / 4) / height - x / 4

    distance = excess(mp.pi - a) - excess(a) + excess(4) - excess(mp.pi + a)
    risk = iterate(model, 1).rows[0].risk
    assert (risk.accuracy, float(risk)) == ("estimated", pytest.approx((1 - distance) / 2, 1e-14))
    b = bounds(model).matrix
    assert (float(b[0][1]), float(b[1][0])) == (0, pytest.approx(height / 4))


def test_a_ratio_that_oscillates_without_end_gives_an_estimate():
    wavy = "density(exp(-x^2/2)*(1+sin(x)/2)/sqrt(2*pi),-inf,inf)"
    # The risk is 1/2 - E|sin X|/8, and |sin| has this Fourier series.
    mean = (2 - 4 * sum(mp.exp(-2 * k * k) / (4 * k * k - 1) for k in range(1, 9))) / mp.pi
    risk = iterate(Model(wavy, "normal(0,1)"), 1, digits=22).rows[0].risk
    assert risk.accuracy == "estimated"
    assert abs(mp.mpf(str(risk)) - (4 - mean) / 8) < 1e-22
    result = bounds(Model(wavy, "normal(0,1)"))
    assert [float(result.matrix[i][1 - i]) for i in (0, 1)] == pytest.approx([1 / 2, 2 / 3])
    assert result.accuracy == "estimated"
    assert bounds(Model(wavy, "normal(1,1)")).consistency == "consistent"
