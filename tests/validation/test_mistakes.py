"""A deliberately wrong implementation for each known mistake: each is caught and named."""

import math
from fractions import Fraction

import numpy as np
import pytest
from scipy import special

import proofs_check
from numeric.model.model import Model
from proofs_check.results.scorecard import check_implementation
from proofs_check.validation.diagnosis import FLAGS
from tests import oracle
from tests.validation.support import A, B, doubles, judged, matrix, recursion, risk_of, risks, table

TIED = Model("bernoulli(0.65)", "bernoulli(0.35)")
THREE = Model("normal(-1,1)", "normal(0,1)", "normal(2,1)", prior="0.2,0.3,0.5")


def right(model, n):
    y = matrix(model, n)
    return None if y is None else {"matrix": y, "risk": risk_of(model, y)}


def shifted(model, n):
    return right(model, n + 1)


def transposed(model, n):
    return (answer := right(model, n)) and {**answer, "matrix": answer["matrix"].T}


def rho_for_risk(model, n):
    return (answer := right(model, n)) and {"risk": 1 - answer["risk"]}


def priors_ignored(model, n):
    return right(Model(*model.hypotheses), n)


def swapped(model, n):
    return right(Model(*model.hypotheses[::-1], prior=model.priors), n)


def two_normals(model, n, upper_tail, number=float, root=1):
    """(2.3) for two normal laws with one sd, with a choice of tail and of floats."""
    if [h.name for h in model.hypotheses] != ["normal"] * 2 or doubles(model)[0] is None:
        return None
    means = np.array([h.loc / h.scale * root for h in model.hypotheses], dtype=number)

    def move(weights, previous):
        with np.errstate(all="ignore"):
            cut = means.mean() + np.log(weights[0] / weights[1]) / (means[1] - means[0])
        z = (cut - means) * np.sign(means[1] - means[0])
        return np.stack([upper_tail(-z), upper_tail(z)], axis=1).astype(number)

    priors = np.array(model.priors, dtype=number)
    y = recursion(move, priors, n)
    return {"matrix": y, "risk": priors[0] * y[0, 1] + priors[1] * y[1, 0]}


def cancelling(model, n):
    return two_normals(model, n, lambda z: 1 - special.ndtr(z))


def single(model, n):
    return two_normals(model, n, lambda z: special.ndtr(-z), np.float32)


def full_sample(model, n):
    return two_normals(model, 1, lambda z: special.ndtr(-z), root=math.sqrt(n))


def rounded_ties(model, n):
    if [h.name for h in model.hypotheses] != ["bernoulli"] * 2:
        return None
    masses = np.array([[1 - float(h.p), float(h.p)] for h in model.hypotheses])

    def move(weights, previous):
        return masses @ np.eye(2)[(weights[:, None] * masses).argmax(axis=0)]

    return {"matrix": recursion(move, doubles(model)[1], n)}


def stops_as_printed(model, n):
    if [h.name for h in model.hypotheses] != ["bernoulli"] * 2:
        return None
    (w1, w2), (p1, p2) = model.priors, (h.p for h in model.hypotheses)
    fails = (k for k in range(1, n) if w1 * (1 - p1) * p1**k > w2 * (1 - p2) * p2**k)
    return right(model, next(fails, n)) if p2 < p1 else None


WRONG = [
    ("index-shift", shifted, THREE),
    ("transposed", transposed, THREE),
    ("rho-for-risk", rho_for_risk, THREE),
    ("priors-ignored", priors_ignored, THREE),
    ("swapped-hypotheses", swapped, THREE),
    ("cancellation", cancelling, Model("normal(0,1)", "normal(8,1)", prior="0.4,0.6")),
    ("underflow", right, Model("normal(-30,1)", "normal(30,1)")),
    ("single-precision", single, A),
    ("ties", rounded_ties, TIED),
    ("full-sample", full_sample, A),
    ("misprint", stops_as_printed, Model("bernoulli(0.6)", "bernoulli(0.5)")),
]


def written(implementation, model, ns=range(1, 21), spec="{:.17g}"):
    rows = []
    for n in ns:
        answer = dict(implementation(model, n))
        entries = np.ndenumerate(answer.pop("matrix", np.empty((0, 0))))
        rows.append({**answer, **{f"y{k + 1}{j + 1}": x for (k, j), x in entries}})
    lines = [
        ",".join([str(n), *map(spec.format, r.values())]) for n, r in zip(ns, rows, strict=True)
    ]
    return "\n".join([",".join(["n", *rows[0]]), *lines])


def test_every_mistake_has_a_wrong_implementation():
    assert {*FLAGS} == {name for name, _, _ in WRONG} | {"unstable"}


@pytest.mark.parametrize(("mistake", "implementation", "model"), WRONG)
def test_each_is_named_from_its_file(mistake, implementation, model):
    result = judged(written(implementation, model), model)
    assert (result.passed, result.mistake) == (False, mistake)
    if mistake != "underflow":
        assert judged(written(right, model), model).passed


@pytest.mark.parametrize(("mistake", "implementation", "model"), WRONG)
def test_each_is_named_from_the_vectors(mistake, implementation, model):
    def function(case):
        return implementation(case.model, case.n) if case.n <= 30 else None

    difficulty = "extreme" if mistake == "underflow" else "hard"
    with pytest.raises(AssertionError, match="Scorecard: FAILED") as raised:
        check_implementation(
            function, families=model.hypotheses[0].name, difficulty=difficulty, examples=0
        )
    assert raised.value.scorecard.failures[0].mistake == mistake


@pytest.mark.parametrize(("mistake", "implementation", "model"), WRONG)
def test_a_mistake_that_does_not_reproduce_every_number_is_not_named(
    mistake, implementation, model
):
    lines = written(implementation, model).splitlines()
    lines[7] = ",".join(["7", "0.123", *lines[7].split(",")[2:]])
    result = judged("\n".join(lines), model)
    assert (result.passed, result.mistake) == (False, None)


@pytest.mark.parametrize(
    ("model", "damage"),
    [
        (A, lambda n, x: x * (1 + 1e-7)),  # the size of single precision, but not its numbers
        (B, lambda n, x: x * (1 + 1e-6)),
        (B, lambda n, x: x + 2e-17 * (n == 15)),  # the size of cancellation, in one row alone
        (Model("normal(-10,1)", "normal(10,1)"), lambda n, x: 2 * x),
        (TIED, lambda n, x: x - 0.01 * (n > 2)),
    ],
)
def test_errors_that_only_resemble_a_mistake_get_no_diagnosis(model, damage):
    values = [damage(n, x) for n, x in enumerate(risks(model, range(1, 21)), 1)]
    result = judged(table(values), model)
    assert (result.passed, result.mistake) == (False, None)


@pytest.mark.parametrize(
    ("text", "model", "mistake"),
    [
        (lambda: table(risks(A, range(1, 6)), ns=range(5)), A, "index-shift"),
        (lambda: table([0.3, *risks(A, range(1, 6))], "{:.4f}"), A, "index-shift"),
        (lambda: table([1 - (1 - x) for x in risks(B, range(1, 31))]), B, "cancellation"),
        (lambda: table([0.0] * 3), Model("normal(-10,1)", "normal(10,1)"), "cancellation"),
        (lambda: written(single, A, spec="{!s}"), A, "single-precision"),
        (lambda: written(single, B, range(1, 9), "{:.9g}"), B, "single-precision"),
        (lambda: written(rounded_ties, TIED, [1, 10, 50], "{:.6g}"), TIED, "ties"),
        (
            lambda: table([risk_of(A, matrix(Model(*A.hypotheses), n)) for n in (1, 2)]),
            A,
            "priors-ignored",
        ),
        (
            lambda: table([special.bdtr(n // 2, n, 0.65) for n in (1, 3, 5)], ns=[1, 3, 5]),
            TIED,
            "full-sample",
        ),
    ],
)
def test_other_forms_of_the_mistakes(text, model, mistake):
    assert judged(text(), model).mistake == mistake


@pytest.mark.parametrize("ties", ["keep", "lowest", "highest", "split"])
def test_any_tie_rule_passes_and_is_named(ties):
    laws = ["categorical(1/2,1/4,1/4)", "categorical(1/4,1/4,1/2)"]
    steps = oracle.run(laws, 8, ties=ties)
    result = judged(table([step.matrix[0][0] for step in steps], "{}", "y11"), Model(*laws))
    assert (result.passed, result.ties) == (True, ties)


def test_an_unstable_model_is_blamed():
    def move(weights, previous):
        # The first is the better where w1 (1 + (u - 1)^2) > w2 (1 + (u + 1)^2), with u = x - 1.1.
        a, b = weights[0] - weights[1], -2 * weights.sum()
        roots = np.roots([a, b, 2 * a]) if a else np.array([-np.inf, 0])
        if np.iscomplex(roots).any():
            return np.array([[a > 0, a < 0]] * 2, dtype=float)
        inside = np.diff(np.arctan(np.sort(roots) + 1.1 - np.array([[0.1], [2.1]])))[:, 0] / np.pi
        return np.stack([1 - inside, inside] if a > 0 else [inside, 1 - inside], axis=1)

    model, ns = Model("cauchy(0.1,1)", "cauchy(2.1,1)"), range(5, 101, 5)
    values = [recursion(move, np.array([0.5, 0.5]), n)[0, 0] for n in ns]
    result = judged(table(values, "{:.17g}", "y11", ns), model)
    assert result.mistake == "unstable"
    assert result.first_bad_n > 5


@pytest.mark.parametrize(
    ("quantity", "family", "function", "claim"),
    [
        (
            "chernoff",
            "exponential",
            lambda case: math.log(2 * math.sqrt(2) / 3),  # s = 1/2, for the rates 1 and 2
            "eq-4.3",
        ),
        ("bounds", "exponential", lambda case: {"risk_floor": 0.25}, "eq-3.7"),
        (
            "envelopes",
            "beta",
            lambda case: {"lower": Fraction(61, 400)} if case.id == "envelopes-003" else None,
            "lemma-A.2-lower",
        ),
    ],
)
def test_misprinted_formulas_are_named_with_their_claim(quantity, family, function, claim):
    with pytest.raises(AssertionError, match=claim):
        check_implementation(function, quantities=quantity, families=family, examples=0)


def test_a_mistake_that_would_have_failed_the_cases_that_passed_is_not_named():
    def never_flips(case):
        """It always decides for the second hypothesis to the right of the threshold."""
        answer = cancelling(case.model, case.n)
        first, second = (law.parameters[0] for law in case.hypotheses)
        return answer and (1 - answer["risk"] if first > second else answer["risk"])

    with pytest.raises(AssertionError) as raised:
        check_implementation(never_flips, families="normal", difficulty="easy", examples=0)
    card = raised.value.scorecard
    assert (card.count("passed"), card.count("failed")) == (11, 3)
    assert [failure.mistake for failure in card.failures] == [None]


def test_the_right_implementation_passes_vectors_and_drawn_models():
    asked = []

    def function(case):
        asked.append(case.id)
        return right(case.model, case.n)

    card = check_implementation(function, examples=30)
    assert (card.count("passed") > 70, card.count("skipped") > 40, card.ties) == (
        True,
        True,
        "keep",
    )
    assert asked.count("drawn") > 10


def test_a_fault_that_no_vector_meets_is_drawn_and_shrunk():
    def function(case):
        answer = right(case.model, case.n)
        return answer and answer["risk"] * (1.01 if case.n in (4, 6, 9, 11) else 1)

    with pytest.raises(AssertionError) as raised:
        check_implementation(function, families="normal", difficulty="easy")
    (failure,) = raised.value.scorecard.failures
    assert (failure.case.id, failure.case.n) == ("drawn", 4)
    assert all(x == round(x) for law in failure.case.hypotheses for x in law.parameters)
    assert failure.reproduce in str(raised.value)
    repeated = eval(failure.reproduce, {"function": function, "proofs_check": proofs_check})
    assert repeated == function(failure.case)


@pytest.mark.parametrize(
    ("function", "message"),
    [
        (lambda case: None, "every case was skipped"),
        (lambda case: 1 / 0, "ZeroDivisionError"),
        (lambda case: math.nan, "No known mistake"),
        (lambda case: [0.5, 0.5], "not 2 by 2"),
        (lambda case: {"rsk": 0.5}, "did you mean risk"),
        (lambda case: {}, "empty"),
    ],
)
def test_a_function_that_gives_no_numbers_fails(function, message):
    with pytest.raises(AssertionError, match=message):
        check_implementation(function, families="uniform", examples=3)
