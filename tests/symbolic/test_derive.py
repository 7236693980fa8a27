"""The derived formulas against quadrature of (2.3), numerical derivatives and closed forms."""

from fractions import Fraction

import mpmath
import pytest
import sympy
from mpmath import mpf

from numeric.core.arithmetic import Multiprecision
from numeric.scalar.maps import scalar_map
from proofs_check import Model, Psi, derive
from proofs_check.symbolic.abstract import F, Y, f
from proofs_check.symbolic.asymptotic_series import leading_term
from proofs_check.symbolic.evaluation import evaluate
from proofs_check.symbolic.scales import NoExpansion
from tests import oracle

PAIRS = [
    ("normal(3,0.7)", "normal(2.1,0.7)"),
    ("laplace(0.3,2)", "laplace(4.9,2)"),
    ("logistic(1,0.37)", "logistic(2,0.37)"),
    ("cauchy(0,1.3)", "cauchy(3.1,1.3)"),
    ("gennorm(0,1,1.5)", "gennorm(1.1,1,1.5)"),
    ("gennorm(0,1,3)", "gennorm(0.7,1,3)"),
    ("gennorm(0,1,0.5)", "gennorm(3.7,1,0.5)"),
    ("expcosh(0,1.3,0.8)", "expcosh(1.1,1.3,0.8)"),
    ("beta(2.7,1.3)", "beta(1.3,2.7)"),
    ("beta(2,4)", "beta(4,2)"),
]


@pytest.fixture(autouse=True)
def _digits():
    with mpmath.workdps(40):
        yield


def at(expr, y):
    ops = Multiprecision(mpmath.mp.prec + 40)
    return mpf(evaluate(expr, ops, {Y: ops.mp.mpf(y)}))


def close(found, expected, digits=25):
    return abs(mpf(found) / expected - 1) < mpf(10) ** -digits


def assert_derivatives(found, y):
    h = mpf(10) ** -13
    for formula, slope in (found.psi, found.psi_prime), (found.psi_prime, found.psi_second):
        assert close(at(slope, y), (at(formula, y + h) - at(formula, y - h)) / (2 * h), 20)


@pytest.mark.parametrize("pair", PAIRS, ids=" ".join)
def test_psi_is_a_step_of_the_recursion_and_has_these_derivatives(pair):
    found = derive(Model(*pair))
    first, second = (mpf(step.risk) for step in oracle.run(pair, 2, digits=25))
    assert found.passed
    assert close(at(found.psi, first), second, 20)
    assert_derivatives(found, first)


@pytest.mark.parametrize(
    ("text", "psi"),
    [
        ("y*exp(-y)", lambda y: y * mpmath.exp(-y)),
        ("y - y^(3/2)", lambda y: y - y**1.5),
        ("y - y^2/abs(log(y))", lambda y: y + y**2 / mpmath.log(y)),
        ("erf(y)*sqrt(pi)/2", lambda y: mpmath.erf(y) * mpmath.sqrt(mpmath.pi) / 2),
        ("tanh(y)", mpmath.tanh),
        ("y^y", lambda y: y**y),
        ("y - (y/3)^(1234567/1000000)", lambda y: y - (y / 3) ** (mpf(1234567) / 10**6)),
    ],
)
def test_a_formula_is_differentiated(text, psi):
    found, y = derive(Psi(text, "1/4")), mpf(3) / 17
    assert close(at(found.psi, y), psi(y))
    assert_derivatives(found, y)


def test_the_abstract_derivatives():
    found, odds = derive(), Y / (1 - Y)
    assert found.psi_prime == F(1 / odds) - F(odds)
    assert found.psi_second == -f(odds) / (1 - Y) ** 3


def test_closed_forms():
    assert sympy.expand(derive(Model("beta(1,2)", "beta(2,1)")).psi) == Y - Y**2
    y, laplace = mpf(3) / 10, derive(Model("laplace(-1.5,1)", "laplace(1.5,1)"))
    assert close(at(laplace.psi, y), mpmath.exp(-1.5) * mpmath.sqrt(y * (1 - y)))


def constants(*pair):
    return {name: x.mpf() for name, x in derive(Model(*pair), digits=30).constants.items()}


@pytest.mark.parametrize("b", [Fraction(3, 10), Fraction(17, 8)], ids=str)
def test_the_constants_of_each_family(b):
    def shifted(family, *shape):
        return constants(*(f"{family}({','.join(map(str, (x, *shape)))})" for x in (-b, b)))

    x, pi, exp = mpf(b.numerator) / b.denominator, mpmath.pi, mpmath.exp
    normal = shifted("normal", 1)
    assert close(normal["a"], (2 * x) ** 3 * exp(-(x**2) / 2) / mpmath.sqrt(2 * pi))
    assert close(normal["c"], 1 / (8 * x**2))
    assert [normal[name] for name in "pqd"] == [2, 2, 0.5]
    cosh, p = shifted("expcosh", "7/4", 3), 1 / mpmath.expm1(6 * x)
    assert close(cosh["p"], p)
    assert close(cosh["a"], 1 / (2 * mpmath.besselk(0, 1.75) * p * (p + 1)))
    assert cosh["q"] == 1
    laplace, logistic, cauchy = (shifted(name, 1) for name in ("laplace", "logistic", "cauchy"))
    assert close(laplace["r"], (1 - exp(-2 * x)) / 2)
    assert close(laplace["limit"], 1 / (1 + exp(2 * x)))
    assert logistic["p"] == 1
    assert close(1 / logistic["a"], mpmath.sinh(x) / mpmath.cosh(x) ** 3)
    assert cauchy["p"] == 0.5
    assert close((cauchy["a"] / 2) ** -2, 9 * pi**2 * x / (16 * (1 + x**2) ** 1.5))


@pytest.mark.parametrize(
    ("pair", "distance", "digits"),
    [
        (("normal(0,1)", "normal(1.3,1)"), "1e-100000", 4),
        (("gennorm(0,1,1.5)", "gennorm(1.1,1,1.5)"), "1e-100000", 4),
        (("gennorm(0,1,3)", "gennorm(0.7,1,3)"), "1e-1000000", 2),
        (("gennorm(0,1,4.3)", "gennorm(1.7,1,4.3)"), "1e-1000000000000000000000000000000", 2),
        (("expcosh(0,1.3,0.8)", "expcosh(1.1,1.3,0.8)"), "1e-100000", 4),
        (("beta(2.7,1.3)", "beta(1.3,2.7)"), "1e-30", 15),
        (("cauchy(0,1.3)", "cauchy(3.1,1.3)"), "1e-20", 15),
        (("gennorm(0,1,0.5)", "gennorm(3.7,1,0.5)"), "1e-20", 15),
    ],
)
def test_the_leading_term_is_that_of_phi(pair, distance, digits):
    found, ops = derive(Model(*pair)), Multiprecision(600)
    y = found.rate.limit(ops) + ops.mp.mpf(distance)
    phi = scalar_map(Model(*pair)).phi(ops)(y)
    assert close(phi / evaluate(found.rate.leading_term, ops, {Y: y}), 1, digits)


@pytest.mark.parametrize(
    ("text", "kind", "expected"),
    [
        ("sin(y)", "item 1", {"a": "1/6", "p": 2}),
        ("y - tan(sin(y)) + sin(tan(y))", "item 1", {"a": "1/30", "p": 6}),
        ("y/(1 + y^(1/3))", "item 1", {"a": 1, "p": "1/3"}),
        ("y - y^3*log(y)^2/2", "item 2", {"a": "1/2", "p": 2, "q": -2}),
        ("y - y*exp(-2*log(y)^2)", "item 3", {"a": 1, "p": 2, "q": 0, "c": 2, "d": 1}),
        ("y^y", "item 1", {"limit": 1, "a": 1, "p": 1}),
        ("2.5*y*(1 - y)", "geometric", {"limit": "3/5", "r": "-1/2"}),
        ("y - y^2*(y - 0.1)*(y - 0.1001)", "geometric", {"limit": "0.1001", "r": "0.999998997999"}),
    ],
)
def test_the_rate_of_a_formula(text, kind, expected):
    found = derive(Psi(text, "1/4"))
    assert found.rate.kind == kind
    assert found.constants == {name: Fraction(x) for name, x in expected.items()}


def test_an_expansion_survives_cancellation_or_is_refused():
    term = leading_term(lambda ops: lambda x: ops.exp(x) - 1 - x - x * x / 2 - x * x * x / 6)
    assert term == (sympy.Rational(1, 24), ((1, 4),))
    assert leading_term(lambda ops: lambda x: (1 + x) * (1 - x) - 1 + x * x) is None
    with pytest.raises(NoExpansion):
        leading_term(lambda ops: lambda x: x * ops.sin(1 / x))


def test_a_map_without_a_rate_is_still_differentiated(cli):
    run = cli("derive --psi '4*y*(1-y)' --y1 0.3")
    assert run.status == 0
    assert "psi''(y) = -8" in run.out
    assert "No rate formula applies" in run.out


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("--psi '(9+y-y)^(9+y-y)^(9+y-y)' --y1 1/4", "too large"),
        (f"--psi '{'sin(' * 12}y{')' * 12}' --y1 1/4", "nested"),
        ("'normal(0,1)' 'normal(1,2)'", "no scalar map"),
    ],
)
def test_refusals(cli, arguments, cause):
    cli(f"derive {arguments}").refused(cause)
