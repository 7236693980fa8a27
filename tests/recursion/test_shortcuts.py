"""What is remembered from step to step must give what would be found afresh."""

from fractions import Fraction
from itertools import chain

import pytest
from flint import arb, fmpq_mat

from numeric.core.arithmetic import Balls, working_precision
from numeric.core.precision import Precision
from numeric.families.notation import parse_distribution
from numeric.model.model import Model
from numeric.recursion.regions import RegionWalk
from numeric.recursion.relations import Cone
from numeric.recursion.solve import trajectory
from numeric.recursion.tail_polynomials import tabulated
from tests import oracle
from tests.random_models import is_right


@pytest.mark.parametrize(
    ("hypotheses", "priors"),
    [
        ("normal(-1,1) normal(0,1) normal(1,1)", "0.47,0.06,0.47"),  # a region appears late
        ("logistic(0,1) logistic(1,1) logistic(3,1)", None),  # regions vanish
        ("laplace(0,1) normal(1,2) uniform(0,3)", None),
        ("exponential(1) exponential(2.1) exponential(4)", None),  # a kink, held by a proof
    ],
)
def test_a_remembered_split_gives_the_oracles_matrix(hypotheses, priors, monkeypatch):
    cuts, cut = [], RegionWalk.cut
    monkeypatch.setattr(RegionWalk, "cut", lambda *given: cuts.append(1) or cut(*given))
    model = Model(hypotheses.split(), prior=priors)
    (state,) = trajectory(model, [60], Precision(15, "arb")).states
    expected = oracle.run(hypotheses.split(), 60, priors and priors.split(","), digits=40)[-1]
    assert all(map(is_right, chain(*state.matrix), chain(*expected.matrix)))
    assert len(cuts) < 0.75 * 3 * 60


@pytest.mark.parametrize("law", ["normal(0,1)", "gennorm(0,1,3/2)", "expcosh(0,1,1)"])
def test_a_table_encloses_the_tail(law):
    tail, points = parse_distribution(law).tail, [Fraction(k, 61) for k in range(1, 200)]
    with working_precision(128) as balls:
        table = tabulated(tail, balls)
        found = [table(balls.number(u)) for u in points]
    with working_precision(256) as balls:
        for u, ball in list(zip(points, found, strict=True))[::3]:
            assert ball.contains(tail(balls)(balls.number(u)))
            assert ball.rel_accuracy_bits() > 105


def test_a_short_polynomial_encloses_the_tail_by_its_remainder():
    tail = parse_distribution("normal(0,1)").tail
    with working_precision(256) as balls:  # so that rounding hides nothing
        table, u = tabulated(tail, Balls(60)), arb(1.01)
        *_, ball = (table(u) for _ in range(20))
        assert ball.contains(tail(balls)(u))
        assert 55 < ball.rel_accuracy_bits() < 100


def test_a_table_does_not_stretch_a_polynomial_beyond_its_cell():
    with working_precision(128) as balls:
        table = tabulated(parse_distribution("normal(0,1)").tail, balls)
        for _ in range(20):
            table(arb(2.1))
        assert table(arb(2.1, 2)).contains((arb(0.125) / arb(2).sqrt()).erfc() / 2)


def test_a_cone_gives_only_signs_that_follow():
    x, y = fmpq_mat([[1], [0]]), fmpq_mat([[0], [1]])
    cone = Cone(2)
    cone.learn(x - y, 1)
    assert (cone.sign(y - x), cone.sign(x)) == (-1, None)
    cone.learn(y, 1)
    assert (cone.sign(x), cone.sign(x - 2 * y)) == (1, None)
    cone.carry(fmpq_mat([[0, 1], [1, 0]]))
    assert cone.sign(x - y) == -1


def test_poisson_tails_as_the_edge_moves():
    hypotheses = ["poisson(200)", "poisson(190)"]
    (state,) = trajectory(Model(hypotheses), [25], Precision(25)).states
    expected = oracle.run(hypotheses, 25, digits=40)[-1].matrix
    assert all(map(is_right, chain(*state.matrix), chain(*expected)))
