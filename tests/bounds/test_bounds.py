"""`bounds` against closed forms, SymPy's exact algebra and SciPy's linear programming."""

from fractions import Fraction as F
from itertools import permutations

import mpmath
import pytest
import sympy
from flint import arb, fmpq
from hypothesis import given
from scipy.optimize import linprog

from numeric.bounds import zeros
from numeric.core.arithmetic import working_precision
from numeric.model.ratios.infimum import ratio_infimum
from proofs_check import InputError, Model, bounds
from proofs_check.claims.examples import SMOOTH_WITNESS, finite
from proofs_check.claims.framework.strategies import finite_models
from tests import oracle

E = finite("11", "14")
SINGULAR = ("21122", "12122", "11222", "11121", "11112")


def fractions(grid):
    return [[x.fraction() for x in row] for row in grid]


def assert_close(value, expected, digits=15):
    assert abs(value.mpf() - expected) <= abs(expected) * mpmath.mpf(10) ** -digits


def family(template, parameters, **options):
    return Model(*map(template.format, parameters), **options)


@pytest.fixture(autouse=True)
def _many_digits():
    with mpmath.workdps(80):
        yield


def test_the_example_by_hand():
    result = bounds(E, "1..2")
    assert fractions(result.matrix) == [[1, F(5, 8)], [F(2, 5), 1]]
    assert {b.id: (b.rho.fraction(), b.valid) for b in result.bounds} == {
        "theorem-3.1": (F(13, 20), False),
        "eq-3.4": (F(13, 20), False),
        "lp": (F(13, 20), True),
        "eq-3.6": (F(13, 20), True),
        "eq-3.7": (F(11, 16), False),
        "eq-3.7-corrected": (F(4, 5), True),
    }
    first, second = result.rows
    assert (first.exceeds, first.stopped, first.step_bound) == ((), False, None)
    assert (second.exceeds, second.stopped) == (("theorem-3.1", "eq-3.4", "eq-3.7"), True)
    assert (second.step_bound, second.power_bound) == (F(29, 40), F(773, 1000))


def test_a_bound_whose_condition_fails_is_not_said_to_be_exceeded():
    result = bounds(finite("11", "12", prior="3/4,1/4"), 1)
    assert (result.condition_3_2, result["theorem-3.1"].rho) == (False, F(13, 24))
    assert (result["eq-3.4"].rho, result["eq-3.4"].valid) == (F(3, 4), True)
    assert "theorem-3.1" not in result.rows[0].exceeds


@given(finite_models((2, 6), (2, 5), zeros=True))
def test_finite_models_agree_with_sympy_and_scipy(model):
    rows, w = model.probabilities(), model.priors
    b = [[min(x / y for x, y in zip(p, q, strict=True) if y) for q in rows] for p in rows]
    result, matrix = bounds(model, "1..4"), sympy.Matrix(b)
    assert fractions(result.matrix) == b
    for indices, minor in result.principal_minors.items():
        assert minor.fraction() == matrix.extract(indices, indices).det()
    if result.inverse:
        inverse = matrix.inv()
        assert sympy.Matrix(fractions(result.inverse)) == inverse
        assert result.m_matrix == all(inverse[p] <= 0 for p in permutations(range(len(b)), 2))
        assert result.condition_3_2 == (min(inverse.T * sympy.Matrix(w)) >= 0)
        assert result["theorem-3.1"].rho.fraction() == sum(inverse.T * sympy.Matrix(w))
    best = linprog([-float(x) for x in w], [list(map(float, row)) for row in b], [1] * len(b))
    assert float(result["lp"].rho.fraction()) == pytest.approx(-best.fun, abs=1e-9)
    for row in result.rows:
        limits = [row.power_bound, row.step_bound or row.rho, result["eq-3.7-corrected"].rho]
        assert row.rho.fraction() <= min(x.fraction() for x in limits)


def test_a_singular_matrix_still_has_a_programme():
    result = bounds(finite(*SINGULAR))
    assert (result.determinant, result.inverse) == (0, None)
    assert (result.m_matrix, result.condition_3_2, result.minors_positive) == (False,) * 3
    assert result["lp"].rho.is_exact
    assert "theorem-3.1" not in {bound.id for bound in result.bounds}
    assert "singular" in str(result)


def test_a_negative_minor_and_a_positive_entry_of_the_inverse():
    result = bounds(finite("32233", "23233", "22333", "22232", "22223"))
    assert (result.determinant, result.minors_positive) == (F(-1, 243), False)
    result = bounds(finite("6323", "3632", "2363", "3236"))
    assert (result.inverse[0][2], result.m_matrix) == (F(3, 28), False)


@pytest.mark.parametrize(
    ("template", "locations"),
    [
        ("laplace({},1)", [F(k * k, 37) for k in range(50)]),
        ("laplace({},1)", [0, F(1, 10**200), 1, 10**6]),
        ("logistic({},1)", [0, F(1, 3), 2, 5]),
    ],
)
def test_shifts_have_a_tridiagonal_inverse_with_exact_zeros(template, locations):
    mpmath.mp.dps = 300
    result = bounds(family(template, locations))
    size = len(locations)
    gaps = [oracle.real(F(locations[k + 1] - locations[k])) for k in range(size - 1)]
    assert (result.m_matrix, result.minors_positive, result.accuracy) == (True, True, "certified")
    assert all(result.inverse[i][k] == 0 for i, k in permutations(range(size), 2) if abs(i - k) > 1)
    for k, gap in enumerate(gaps):
        assert_close(result.inverse[k][k + 1], -1 / (2 * mpmath.sinh(gap)))
    assert_close(result.determinant, mpmath.fprod(-mpmath.expm1(-2 * gap) for gap in gaps))
    assert_close(result["lp"].risk, sum(2 / (1 + mpmath.exp(gap)) for gap in gaps) / size)


@pytest.mark.parametrize(
    "model",
    [
        family("poisson({})", [3, 2, 1]),
        family("exponential({})", [1, 2, 3]),
        family("beta({0},{0})", [1, "3/2", 2]),
        family("binomial(40,{})", ["1/7", "2/7", "5/7"]),
    ],
    ids=str,
)
def test_other_structural_zeros(model):
    result = bounds(model)
    assert (result.inverse[0][2], result.m_matrix) == (0, True)
    assert result.inverse[0][1].raw < 0


@pytest.mark.parametrize(
    "template",
    ["cauchy({},2)", "laplace({},2)", "logistic({},2)", "gennorm({},2,1/2)", "expcosh({},1,1)"],
)
def test_the_peak_of_two_shifts_agrees_with_the_general_infimum(template):
    model = family(template, [0, 3, "-1/7"])
    first = bounds(model).matrix[0]
    with working_precision(100) as balls:
        for entry, law in zip(first, model.hypotheses, strict=True):
            general = ratio_infimum(balls, model.hypotheses[0], law)
            assert entry.is_exact == isinstance(general, fmpq)
            assert entry.ball().overlaps(arb(general))


def test_fractions_too_long_to_invert_go_on_as_balls():
    model = family("binomial(60,{}/53)", range(1, 51))
    result = bounds(model)
    assert result.matrix[0][1] == F(1, 2**60)
    assert (result.determinant.accuracy, result.m_matrix) == ("certified", True)


def test_ratios_that_turn_at_one_irrational_point():
    result = bounds(Model("cauchy(-1,1)", "cauchy(1/5,7/5)", "cauchy(1,1)"))  # on one geodesic
    assert (result.inverse[0][2], result.m_matrix) == (0, True)
    result = bounds(Model("laplace(0,1)", "laplace(1/3,1)", "gennorm(2,1,3)"))
    assert (result.inverse[0][2], result.m_matrix) == (0, True)


def test_a_near_miss_is_not_a_zero():
    result = bounds(Model("cauchy(-1,1)", "cauchy(1/5,7/5+1e-60)", "cauchy(1,1)"))
    assert result.inverse[0][2].raw < 0  # of the second order in the distance from the geodesic
    assert result.inverse[0][2].log10() == pytest.approx(-120, abs=2)


def test_a_zero_that_cannot_be_proved_is_not_guessed(monkeypatch):
    monkeypatch.setattr(zeros, "_ORDER", 0)
    result = bounds(family("laplace({},1)", [0, 1, 2]))
    assert result.m_matrix is None
    assert str(result.inverse[0][2]).startswith("0e-")
    assert "not proved to be 0" in str(result)


def test_a_tiny_risk_keeps_its_digits():
    result = bounds(family("laplace({},1)", [0, 10**9]), digits=40)
    assert_close(result["lp"].risk, mpmath.exp(-(10**9)), 40)


def test_the_programme_with_irrational_entries_and_a_slack_constraint():
    result = bounds(family("laplace({},1)", [0, 1, 2], prior="0.45,0.1,0.45"), digits=50)
    assert result.condition_3_2 is False
    b = mpmath.exp(-1)  # the optimum is at z = (1, 0, 1) / (1 + b^2)
    assert_close(result["lp"].rho, mpmath.mpf(9) / 10 / (1 + b * b), 50)


def test_the_programme_is_exact_where_its_vertex_is():
    assert bounds(family("laplace({},1)", [0, 1], prior="0.9,0.1"))["lp"].rho == F(9, 10)


def test_mpmath_estimates():
    result = bounds(family("cauchy({},1)", [-1, 1]), 3, arithmetic="mpmath", digits=30)
    assert result.accuracy == result.rows[0].power_bound.accuracy == "estimated"
    assert_close(result.matrix[0][1], 3 - 2 * mpmath.sqrt(2), 30)


def test_the_continuous_witness_against_the_oracle():
    laws = ["uniform(0,1)", oracle.density(lambda x: (2 + 9 * x**8) / 3, 0, 1)]
    result = bounds(SMOOTH_WITNESS, 2)
    assert_close(result.rows[0].risk, oracle.run(laws, 2, digits=20)[-1].risk)
    assert fractions(result.matrix) == [[1, F(3, 11)], [F(2, 3), 1]]
    assert "theorem-3.1" in result.rows[0].exceeds


@pytest.mark.parametrize(
    ("hypotheses", "prior", "verdict"),
    [
        (["normal(0,1)", "normal(1,1)", "normal(3,1)"], None, "consistent"),
        (["uniform(0,2)", "uniform(1,3)"], None, "consistent"),
        (["uniform(0,1)", "uniform(0,2)"], None, "consistent"),
        (["uniform(0,1)", "uniform(0,2)"], "1/5,4/5", "inconsistent"),
        (["bernoulli(0)", "bernoulli(1/2)"], None, "consistent"),
        (["bernoulli(1/2)", "poisson(1)"], None, "consistent"),
        (["categorical(0.9,0.1)", "categorical(0.4,0.4,0.2)"], None, "inconsistent"),
        (["density(abs(x)+x,-1,1)", "density(3*x^2/4+1/4,-1,1)"], None, "inconsistent"),
        (["exponential(1)", "exponential(2)"], None, "inconsistent"),
        (["normal(0,1)", "normal(0,2)"], None, "inconsistent"),
        (["poisson(1)", "poisson(2)", "poisson(3)"], None, "inconsistent"),
        (["laplace(0,1)", "laplace(1,1)"], None, "inconsistent"),
        (["normal(0,1)", "normal(0,2)", "normal(1,2)"], None, "inconsistent"),
        (["uniform(0,1)", "uniform(0,2)", "uniform(0,3)"], None, "not decided"),
    ],
)
def test_consistency(hypotheses, prior, verdict):
    assert bounds(Model(*hypotheses, prior=prior)).consistency.startswith(verdict)


@given(finite_models((2, 2), (2, 3), weight=3, zeros=True, ties=("keep", "lowest", "split")))
def test_consistency_of_two_finite_laws_is_borne_out(model):
    result = bounds(model, "400,800", digits=6)
    earlier, later = (row.risk for row in result.rows)
    vanishing = not later or later.log10() < earlier.log10() - 1
    assert (result.consistency == "consistent") == vanishing


def test_the_command_rounds_outward_and_marks_false_bounds(cli):
    line = "bounds 'laplace(-1,1)' 'laplace(1,1)' --digits 4 --n 2,1e30"
    found = cli(f"{line} --format json").json
    lp = next(bound for bound in found["bounds"] if bound["id"] == "lp")
    assert (lp["rho"], lp["risk"]) == ("0.8808", "0.1192")  # 0.880797 and 0.119203
    floor = found["bounds"][-1]
    assert (floor["rho"], floor["risk"]) == ("0.9324", "0.06766")  # 0.932332 and 0.0676676
    assert [row["n"] for row in found["rows"]] == ["2", str(10**30)]
    assert cli(line).out.count("FALSE as printed") == 3


@pytest.mark.parametrize("format", ["csv", "markdown", "latex"])
def test_every_format_gives_fractions(cli, format):
    run = cli(f"bounds 'bernoulli(1/2)' 'bernoulli(4/5)' --exact --format {format}")
    assert run.status == 0
    assert "11/16" in run.out or "{11}{16}" in run.out


def test_refusals(cli):
    cli("bounds 'laplace(0,1)' 'laplace(1,1)' --exact").refused("not a fraction")
    cli("bounds 'bernoulli(1/2)' 'bernoulli(4/5)' --exact --n 1e9").refused("too long")
    cli("bounds 'bernoulli(1/2)' 'bernoulli(4/5)' --n 0").refused("whole number")
    with pytest.raises(InputError, match="Model"):
        bounds("normal(0,1)")
