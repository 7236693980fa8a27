"""The checkers reject what is wrong, and the claims hold up on models of any kind."""

import pytest
from flint import arb, fmpq

from numeric.bounds import programme
from numeric.bounds.zeros import RatioMatrix
from numeric.calculus.forms.form import Form
from numeric.core.arithmetic import working_precision
from proofs_check import Model
from proofs_check.claims.catalogue import catalogue
from proofs_check.claims.framework.judge import judge


def test_a_wrong_vertex_only_widens_the_programme(monkeypatch):
    b, w = [[fmpq(1), fmpq(5, 8)], [fmpq(2, 5), fmpq(1)]], [fmpq(1, 2)] * 2
    for basis in ([0], [0]), ([1], [0]), ([0], [1]):
        monkeypatch.setattr(programme, "_optimal_basis", lambda *_, basis=basis: basis)
        with working_precision(64):
            found = programme.optimum(b, w, 64, 1000)
            assert isinstance(found, arb)
            assert found.contains(arb(fmpq(13, 20)))


@pytest.mark.parametrize("related", [True, False])
def test_a_ball_around_zero_is_zero_only_by_an_identity(related):
    step = Form.atom("exp", Form.of(1), -1)
    forms = [Form.of(1), step, step * step if related else Form.atom("other")]
    with working_precision(64):
        b = [[(-arb(abs(i - k))).exp() for k in range(3)] for i in range(3)]
        matrix = RatioMatrix(b, lambda i, k: forms[abs(i - k)], 0)
        corner = matrix.solve([[fmpq(1), fmpq(0), fmpq(0)]])[0][2]
    assert isinstance(corner, fmpq) == related


@pytest.mark.parametrize("id", ["eq-3.1", "theorem-3.1", "eq-3.4", "eq-3.7", "m-matrix"])
def test_there_is_a_continuous_witness(id):
    found = judge(catalogue()[id]).counterexamples
    assert any(trial.model.probabilities() is None for trial in found)


@pytest.mark.parametrize(
    "model",
    [
        Model("laplace(0,1)", "laplace(1,1)", "laplace(3,1)", prior="1/4,1/4,1/2"),
        Model("poisson(1)", "poisson(3)"),
        Model("uniform(0,1)", "uniform(0,2)", ties="split"),
        Model("bernoulli(1/4)", "bernoulli(3/4)", ties="lowest"),
    ],
    ids=str,
)
def test_no_true_claim_fails_on_a_users_model(model):
    for claim in catalogue().values():
        module = getattr(claim.test, "__module__", "")
        if (".s3" in module or ".sa3" in module) and claim.expected != "refuted":
            assert not judge(claim, model=model).counterexamples, claim.id
