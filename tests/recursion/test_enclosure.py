"""The balls themselves: they hold the true value, and stay tight."""

from fractions import Fraction
from itertools import product

import numpy as np
import pytest
from flint import arb

from numeric.core.arithmetic import working_precision
from numeric.core.errors import NotRational
from numeric.core.value import dyadic, exact_ball
from numeric.model.model import Model
from numeric.recursion.ellipsoid import Ellipsoid, assembled
from numeric.recursion.enclosure import EnclosingWalk
from numeric.recursion.partition import Edge
from numeric.recursion.regions import RegionWalk
from numeric.recursion.split import Split
from numeric.recursion.walk import Origin
from tests import oracle


def stepped(model, bits, n, tracking):
    with working_precision(bits) as balls:
        walk = EnclosingWalk(model, balls, Origin(model, NotRational()), False, 0, n)
        walk.tracking = tracking
        for _ in range(n):
            walk.advance()
    return walk


@pytest.mark.parametrize(
    ("hypotheses", "n"),
    [
        ("cauchy(0,1) cauchy(0,2)", 45),  # errors truly grow, so a wrong Jacobian loses the value
        ("cauchy(-1,1) cauchy(1,1)", 45),
        ("normal(-0.2,1) normal(0,1) normal(0.3,1)", 20),
        ("normal(0,1) laplace(1,2) uniform(0,3)", 10),
    ],
)
def test_tracked_balls_hold_the_oracle(hypotheses, n):
    walk = stepped(Model(hypotheses.split()), 200, n, True)
    assert walk.errors is not None
    expected = oracle.run(hypotheses.split(), n, digits=130)[-1].matrix
    for j, column in enumerate(walk.columns):
        for k, y in enumerate(column):
            assert y.contains(exact_ball(dyadic(expected[k][j])) if expected[k][j] else arb(0))


def test_a_zone_in_doubt_may_go_either_way():
    with working_precision(100) as balls:
        walk = RegionWalk(Model("normal(0,1)", "normal(1,1)"), balls)
        edges = [Edge(arb(0), arb(0))]
        moves = walk.moves(Split([0, 1], [(0,), (0, 1)], edges, {1}), edges)
        assert moves[1][0].contains(0)
        assert moves[1][0].contains(0.5)


def test_few_bits_are_lost_where_plain_balls_lose_them_all():
    walk = stepped(Model("normal(-0.2,1)", "normal(0,1)", "normal(0.3,1)"), 256, 1000, True)
    assert min(y.rel_accuracy_bits() for column in walk.columns for y in column) > 256 - 36


@pytest.mark.parametrize("pair", ["exponential(1) exponential(3)", "laplace(0,2) laplace(0,1)"])
def test_a_lasting_kink_costs_no_precision(pair):
    walk = stepped(Model(*pair.split(), "normal(0,1)"), 128, 300, False)
    assert not walk.blurred
    assert walk.accuracy > 100


def test_an_ellipsoid_holds_the_worst_errors_under_rotation():
    # A box would grow by 7/5 at each of these steps.
    rotation = np.array([[3, -4], [4, 3]]) * Fraction(1, 5)
    errors, power, worst = Ellipsoid([0, 0]), np.identity(2, dtype=int), np.ones(2, dtype=int)
    for _ in range(200):
        errors.advance(range(4), [float(x) for x in rotation.flat], 0, [0, 0])
        power = rotation @ power
        worst = worst + abs(power).sum(axis=1)
        bounds = 2 ** np.array(errors.exponents())
        assert (worst <= bounds).all()
        assert (bounds <= 4 * worst).all()


@pytest.mark.parametrize(
    "hypotheses",
    [("normal(0,1)", "normal(1,1)", "normal(3,2)"), ("cauchy(0,1)", "logistic(1,2)")],
)
def test_the_jacobian_is_that_of_a_step(hypotheses, monkeypatch):
    model, terms = Model(hypotheses), []
    monkeypatch.setattr(Ellipsoid, "advance", lambda _, *given: terms.extend(given[:2]))
    size = model.size**2
    with working_precision(200) as balls:
        walk = EnclosingWalk(model, balls, Origin(model, None), False, 50, 10)
        walk.advance()
        before, walk.tracking = [y.mid() for column in walk.columns for y in column], True
        walk.advance()

        def stepped(moved, change):
            plain, entries = RegionWalk(model, balls), list(before)
            entries[moved] *= 1 + change
            plain.columns = [entries[k : k + model.size] for k in range(0, size, model.size)]
            plain.advance()
            return np.array([y.log() for column in plain.columns for y in column])

        h = balls.number(2) ** -60
        differences = [(stepped(k, h) - stepped(k, -h)) / (2 * h) for k in range(size)]
    found = np.bincount(*terms, size * size).reshape(size, size)
    assert found == pytest.approx(np.array(differences, dtype=float).T, abs=1e-12)


def test_an_ellipsoid_allows_for_the_doubt_in_its_slopes():
    errors = Ellipsoid([0])
    for _ in range(40):
        errors.advance([0], [1.0], 0.25, [-200])
    assert 2 ** errors.exponents()[0] >= 1.25**40


def test_an_ellipsoid_keeps_an_axis_that_doubles_round_away():
    errors = Ellipsoid([0, 0])
    errors.advance([0, 2, 3], [1.0, 1.0, 2.0**-30], 0, [-200, -200])  # 1 + 2^-60 rounds to 1
    errors.advance([0, 1], [-1.0, 1.0], 0, [-200, -200])
    assert errors.exponents()[0] >= -30


def test_the_count_of_roundoffs_grows_with_the_terms():
    terms = [1.0, *[2.0**-53] * 1000]  # every addition rounds down
    matrix, magnitudes, roundoffs = assembled(1, [0] * len(terms), terms)
    lost = sum(map(Fraction, terms)) - Fraction(matrix[0, 0])
    assert 900 * 2.0**-53 < lost <= roundoffs * 2.0**-53 * magnitudes[0, 0]


def test_the_doubt_covers_the_bend_of_a_step_across_the_ball(monkeypatch):
    model, given = Model("normal(0,1)", "normal(1e-4,1)", prior="0.50003,0.49997"), []
    monkeypatch.setattr(Ellipsoid, "advance", lambda _, *arguments: given.extend(arguments))
    with working_precision(200) as balls:
        walk = EnclosingWalk(model, balls, Origin(model, None), False, 0, 10)
        walk.advance()
        centre, radius = [y.mid() for column in walk.columns for y in column], arb(2) ** -90

        def stepped(errors):
            plain = RegionWalk(model, balls)
            entries = [y * (1 + e) for y, e in zip(centre, errors, strict=True)]
            plain.columns = [entries[:2], entries[2:]]
            plain.advance()
            return np.array([y for column in plain.columns for y in column])

        walk.columns = [[y.mid() * arb(1, radius) for y in column] for column in walk.columns]
        walk.tracking, walk.accuracy = True, 89
        walk.advance()
        # The bend is the second difference, in which the slopes and their rounding cancel.
        for signs in product((-1, 1), repeat=4):
            up, middle, down = (stepped([k * radius * s for s in signs]) for k in (1, 0, -1))
            assert all(abs(bend) < 2 * given[2] * radius for bend in (up + down) / middle - 2)
