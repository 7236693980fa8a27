"""The rate formulas against the orbit, and the constants against plain iteration."""

from fractions import Fraction

import mpmath
import pytest
from mpmath import mpf

from proofs_check import Model, Psi, rates

FINCH = Psi("y - y^2", "1/4")


def iterated(psi, n):
    y = mpf(1) / 4
    for _ in range(n - 1):
        y = psi(y)
    return y


def fitted_constant(psi, p, leading, log_weight, terms):
    """The limit of leading / y^p + log_weight log y - n, by fitting powers of y along the orbit."""
    y, rows, values = iterated(psi, 1000), [], []
    powers = [k for k in range(1 - p, terms) if k]
    for n in range(1000, 1000 + 20 * (len(powers) + 1)):
        if n % 20 == 0:
            rows.append([1, *(y**k * 1000 ** (mpf(k) / p) for k in powers)])
            values.append(leading / y**p + log_weight * mpmath.log(y) - n)
        y = psi(y)
    return mpmath.lu_solve(mpmath.matrix(rows), mpmath.matrix(values))[0]


def test_finchs_constant_to_100_digits(cli):
    found = cli("rates --psi 'y - y^2' --y1 1/4 --digits 100 --n 10 --format json").json
    assert found["constant"].startswith("1.76799378613615405044")
    assert (found["constant_accuracy"], len(found["constant"])) == ("certified", 101)
    with mpmath.workdps(300):
        expected = fitted_constant(lambda y: y - y * y, 1, 1, 1, 45)
        assert abs(mpf(found["constant"]) - expected) < mpf("1e-99")


def test_the_expansion_of_the_sine():
    """De Bruijn's y_n = sqrt(3/n) (1 - 3 log(n) / (10 n) + ...)."""
    found = rates(Psi("sin(y)", "1/4"), 10, digits=25)
    assert found.expansion.log_slope.fraction() * found.expansion.polynomials[2][1].fraction() == (
        Fraction(-1, 10)
    )
    with mpmath.workdps(200):
        limit = fitted_constant(mpmath.sin, 2, 3, mpf(6) / 5, 30)
        assert abs(found.constant.mpf() - limit + mpmath.log(3) * 3 / 5) < 1e-23


@pytest.mark.parametrize(("text", "constant"), [("y/(1+y)", 3), ("y/sqrt(1+y^2)", 15)])
def test_the_constant_of_a_solvable_map(text, constant):
    low, high = rates(Psi(text, "1/4"), 10, digits=40).constant.interval()
    assert low <= constant <= high < low + Fraction(1, 10**39)


@pytest.mark.parametrize(
    "model",
    [
        *(Psi(text, "1/4") for text in ("log(1+y)", "y*exp(-y)", "y - y^3 + y^4", "y - y^2/pi")),
        Model("beta(1.5,2)", "beta(2,1.5)"),
    ],
    ids=str,
)
@pytest.mark.parametrize("order", [2, 5])
def test_the_error_of_the_expansion_has_its_order(model, order):
    (row,) = rates(model, "1e8", order=order, digits=50).rows
    assert -8.5 * order < row.expansion.remainder.log10() < -6 * order


@pytest.mark.parametrize(
    ("text", "psi", "ratio", "limit"),
    [
        ("y/2 + y^2", lambda y: y / 2 + y * y, lambda x: 0.5, 0),
        ("y/2 + y^(3/2)/4", lambda y: y / 2 + y**1.5 / 4, lambda x: 0.5, 0),
        ("cos(y)", mpmath.cos, mpmath.sin, 0.7),
        ("2.5*y*(1-y)", lambda y: 2.5 * y * (1 - y), lambda x: 0.5, 0.6),
        ("sqrt(y)", mpmath.sqrt, lambda x: 0.5, 1),
    ],
)
def test_a_geometric_approach(text, psi, ratio, limit):
    found = rates(Psi(text, "1/4"), "1,2,50,100,300,1e30", digits=25)
    with mpmath.workdps(200):
        limit = limit and mpmath.findroot(lambda y: psi(y) - y, limit)
        for row in found.rows[:-1]:
            gap = abs(iterated(psi, row.n) - limit)
            assert abs(row.gap.mpf() / gap - 1) < 1e-24
        assert abs(found.constant.mpf() * ratio(limit) ** 300 / gap - 1) < 1e-24
    assert found.constant.accuracy == ("estimated" if "3/2" in text else "certified")


def test_the_gap_is_to_the_nearest_of_several_fixed_points():
    found = rates(Psi("y - y*(y-1/20)*(y-1/10)*(y-3/20)*(y-1/5)", "1/4"), "1,100")
    assert found.constants["limit"] == Fraction(1, 5)
    for row in found.rows:
        assert float(row.gap) == pytest.approx(float(row.y) - 0.2, rel=1e-13)


def test_the_printed_item_2_is_off_and_the_corrected_one_is_not():
    rows = rates(Psi("y - y^3/(2*abs(log(y)))", "1/4"), "1e6,1e30,1e300").rows
    assert [float(f"{row.printed.ratio:.2g}") for row in rows] == [170, 4600, 4.7e5]
    assert [round(float(row.corrected.ratio), 3) for row in rows] == [0.896, 0.967, 0.995]


def test_the_remainders_of_the_normal_pair():
    rows = rates(Model("normal(-1,1)", "normal(1,1)"), "1e6,1e100,1e1000").rows
    assert [round(float(row.printed.remainder), 2) for row in rows] == [1.16, 0.38, 0.15]
    assert abs(float(rows[-1].corrected.remainder)) < 2e-3


@pytest.mark.parametrize(
    ("model", "n", "tolerance"),
    [
        (Model("laplace(0.3,2)", "laplace(1.9,2)"), "40", 1e-12),
        (Model("logistic(1,0.37)", "logistic(2,0.37)"), "1e9", 1e-7),
        (Model("cauchy(0,1.3)", "cauchy(2.1,1.3)"), "1e9", 1e-7),
        (Model("gennorm(0,1,1.5)", "gennorm(1.1,1,1.5)"), "1e1000", 1e-4),
        (Model("expcosh(0,1.3,0.8)", "expcosh(1.1,1.3,0.8)"), "1e1000", 1e-2),
        (Model("beta(2.7,1.3)", "beta(1.3,2.7)"), "1e100", 1e-14),
        (Psi("y - y^(3/2)", "1/4"), "1e30", 1e-14),
    ],
    ids=str,
)
def test_the_corrected_formula_meets_the_orbit(model, n, tolerance):
    (row,) = rates(model, n).rows
    assert abs(float(row.corrected.ratio) - 1) < tolerance


@pytest.mark.parametrize("format", ["text", "json", "csv", "markdown", "latex"])
@pytest.mark.parametrize(
    ("line", "digits"),
    [
        ("rates 'beta(1,2)' 'beta(2,1)' --n 1,3", "15234375"),
        ("rates 'normal(-1,1)' 'normal(1,1)' --n 1,3", "158655253931457"),
        ("rates --psi 'cos(y)' --y1 1/4", "968912421710645"),
        ("derive 'normal(-1,1)' 'normal(1,1)'", "erfc"),
    ],
)
def test_every_format(cli, line, digits, format):
    run = cli(f"{line} --format {format}")
    assert run.status == 0
    assert digits in run.out


def test_the_default_n_reach_1e1000():
    assert rates(FINCH).rows[-1].n == 10**1000


@pytest.mark.parametrize(
    ("psi", "cause"),
    [
        ("3.2*y*(1-y)", "-1 or less"),
        ("1/3", "faster than geometric"),
        ("y/2 + 1/8", "stands still"),
        ("2*y", "no fixed point ahead"),
        ("y - y^2*(2 + sin(1/y))/3", "oscillates"),
        ("y/2 + y/(4*abs(log(y)))", "no multiple of r^n"),
    ],
)
def test_a_map_without_a_rate_gets_no_number(cli, psi, cause):
    cli(f"rates --psi '{psi}' --y1 1/4").refused(cause)


def test_an_order_needs_a_power_series(cli):
    cli("rates --psi 'y - y^(3/2)' --y1 1/4 --order 2").refused("power series")
    cli("rates --psi 'y - y^2' --y1 1/4 --order 100000").refused("limited")
