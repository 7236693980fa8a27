"""What is said of failures that no known mistake reproduces: it must be so, and help."""

import re

import numpy as np
import pytest
from scipy import stats

from numeric.core.precision import Precision
from numeric.model.model import Model
from proofs_check.document import marked
from proofs_check.results.scorecard import check_implementation
from proofs_check.validation.diagnosis import known_mistakes
from proofs_check.validation.subject import RecursionSolver, Subject
from tests.validation import slips
from tests.validation.slips import NORMAL, W2, normal, written
from tests.validation.support import A, judged, matrix, risk_of, risks, table

FINDINGS = {
    "first": "Already n = 1 is wrong",
    "update": "n = 1 is right",
    "leak": "does not sum to 1",
    "regions": "the regions are wrong",
    "probabilities": "so low a risk",
    "compare": "Set your decision regions",
    "sum": "The matrix is right",
    "repeated": "not merely inherited",
    "inherited": "are inherited",
    "near": "near miss",
    "noise": "Monte Carlo",
    "rate": "a rate is read as a scale",
}


def findings(text, model):
    diagnosis = judged(text, model).diagnosis
    return " ".join(key for key, words in FINDINGS.items() if words in diagnosis)


@pytest.mark.parametrize("program", slips.RIGHT)
def test_the_programs_are_right_without_their_slips(program):
    assert judged(written(*program[1:]), program[0]).passed


@pytest.mark.parametrize(
    ("slip", "with_matrix", "from_risks"),
    [
        ("the matrix is overwritten while it is read", "update leak", "update compare"),
        ("erf stands for the cdf", "first compare repeated", "first compare"),
        ("log10 stands for log", "first regions repeated", "first compare"),
        (
            "the sd stands for the variance in the threshold",
            "first regions repeated",
            "first compare",
        ),
        ("the risk takes the other prior", "sum", "first compare"),
        ("the matrix is stored to four decimals", "update probabilities repeated", "near"),
        ("an empty region is not noticed", "first leak", "first compare"),
        ("the sum stops at 12", "first leak", "near"),
        ("the threshold is one count too high", "first regions repeated", "first compare"),
        ("the rate is passed as a scale", "rate", "rate"),
    ],
)
def test_a_slip_is_located(slip, with_matrix, from_risks):
    model, *program = slips.SLIPS[slip]
    assert findings(written(*program), model) == with_matrix
    assert findings(written(*program, with_matrix=False), model) == from_risks


@pytest.mark.parametrize("digits", [15, 7])
def test_a_wrong_start_with_a_right_update_is_inherited(digits):
    moves = iter([normal(factor=2)])
    text = written(W2, lambda weights: next(moves, normal())(weights))
    text = re.sub(r"0\.\d+", lambda x: f"{float(x[0]):.{digits}g}", text)
    assert findings(text, NORMAL) == "first regions inherited"


def test_priors_that_were_left_off_the_command_line_are_recovered():
    diagnosis = judged(written(W2, normal()), Model(*NORMAL.hypotheses)).diagnosis
    assert "priors near 0.300, 0.700" in diagnosis


def test_a_matrix_that_is_right_only_to_its_few_digits_is_not_called_right():
    rows = [(n, matrix(A, n)) for n in (1, 2, 3)]
    lines = [f"{n},{risk_of(A, y) + 4e-4 * n},{y[0, 1]:.2f},{y[1, 0]:.2f}" for n, y in rows]
    assert findings("\n".join(["n,risk,y12,y21", *lines]), A) == "first compare"


def test_the_tolerance_that_is_offered_is_the_least_that_passes():
    text = table([x * (1 + 3.3e-7 * n) for n, x in enumerate(risks(A, range(1, 9)))])
    assert "`rtol` 3e-6 would pass" in judged(text).diagnosis
    assert [judged(text, rtol=rtol).passed for rtol in (2e-6, 3e-6)] == [False, True]


def test_a_constant_factor_is_given():
    assert (
        "100.0 times the right" in judged(table([100 * x for x in risks(A, [1, 2, 3])])).diagnosis
    )


def weighing(weights):
    return lambda move, w, y: sum(y[:, [j]] * move(weights(w, y)[:, j]) for j in (0, 1))


@pytest.mark.parametrize(
    ("text", "said"),
    [
        (lambda: written(W2, normal(), weighing(lambda w, y: np.c_[w, w])), "priors alone"),
        (lambda: written(W2, normal(), risk=lambda w, y: (2 - y.trace()) / 2), "plain mean"),
        (lambda: table(risks(Model("normal(0,4)", "normal(1,4)", prior=W2), [1, 2])), "squared"),
    ],
)
def test_further_mistakes_are_named(text, said):
    assert said in judged(text(), NORMAL).diagnosis


def gridded(sd):
    return slips.on_a_grid(lambda x: stats.norm.pdf(x + 1e-5, [[0], [1]], sd))


@pytest.mark.parametrize("with_matrix", [False, True])
def test_a_mistake_is_named_through_the_errors_of_a_numerical_integral(with_matrix):
    found = judged(written(W2, gridded(2**0.5), with_matrix=with_matrix), NORMAL)
    assert found.mistake == "parameter"
    assert re.search("read as a variance.* to within .e-[56] ", found.diagnosis)
    assert judged(written(W2, gridded(2), with_matrix=with_matrix), NORMAL).mistake is None


def test_a_numerical_integral_is_not_taken_for_the_fault():
    assert findings(written(W2, gridded(2), slips.in_place), NORMAL) == "update leak"
    assert "probabilities" not in findings(written(W2[::-1] ** 2 / 0.58, gridded(2)), NORMAL)


def test_the_priors_that_an_update_uses_are_recovered():
    text = written(W2, normal(), weighing(lambda w, y: w[:, None] ** 2 * y))
    assert "regions are wrong: at n = 2" in (diagnosis := judged(text, NORMAL).diagnosis)
    assert f"priors near {9 / 58:.3f}, {49 / 58:.3f}" in diagnosis


def test_a_risk_below_the_bayes_risk_clears_the_regions():
    text = written(W2, normal(cdf=lambda z: stats.norm.cdf(1.3 * z)), with_matrix=False)
    assert findings(text, NORMAL) == "first probabilities"


def test_the_command_that_prints_the_first_wrong_regions_is_given():
    moves = iter([normal()] * 5)  # one for n = 1, and two for each later step
    text = written(W2, lambda a: next(moves, normal(factor=2))(a), with_matrix=False)
    assert "rule normal(0,2) normal(1,2) --prior 0.3,0.7 --n 4" in judged(text, NORMAL).diagnosis


def test_the_errors_of_doubles_are_not_blamed_on_a_wrong_update():
    model = Model("normal(-30,1)", "normal(30,1)")
    assert judged(table(risks(model, [1, 2, 3])), model).mistake == "underflow"


def test_a_function_is_located_like_a_file():
    def function(case):
        y = matrix(case.model, case.n)
        return None if y is None else risk_of(case.model, y) + (case.n - 1) / 100

    with pytest.raises(AssertionError) as raised:
        check_implementation(function, families="normal", difficulty="easy", examples=0)
    assert "n = 1 is right" in raised.value.scorecard.diagnosis


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("samples", [None, 10**6])
@pytest.mark.parametrize("value", ["0", "-0.25", "1.25", "7e400", "7e-400", "1/3", "NA"])
@pytest.mark.parametrize("model", [A, Model("uniform(0,1)", "uniform(0,2)", prior="0.4,0.6")])
def test_absurd_numbers_fail_with_a_diagnosis(model, value, samples):
    rows = (",".join([str(n), *[value] * 5]) for n in (1, 2, 3))
    result = judged("\n".join(["n,risk,y11,y12,y21,y22", *rows]), model, samples=samples)
    assert (result.passed, bool(result.diagnosis)) == (False, True)


def test_every_wording_can_be_typeset():
    subject = Subject(slips.THREE, [1], RecursionSolver(Precision()), Precision())
    assert not [x for x in known_mistakes(subject) if "$" in str(marked(x.text))]
