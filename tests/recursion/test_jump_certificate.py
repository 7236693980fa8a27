"""Each part of the jump's certificate, where its error terms are large enough to matter."""

from contextlib import suppress
from dataclasses import replace
from itertools import product

import numpy as np
import pytest
from flint import arb, arb_mat, arb_poly

from numeric.calculus.forms.form import X
from numeric.calculus.taylor_arithmetic import TaylorArithmetic
from numeric.core.arithmetic import working_precision
from numeric.core.errors import Undecided
from numeric.model.model import Model
from numeric.recursion.jump.certificate import Certificate, Linearisation, slope_near
from numeric.recursion.jump.collocation import Collocation, StepSpan
from numeric.recursion.jump.errors import ErrorBox, Frame, Propagation
from numeric.recursion.jump.flows import Flows
from numeric.recursion.jump.panels import MatrixJump
from numeric.recursion.regions import RegionWalk
from tests.recursion.forced_leaps import walk_of

NORMALS = Model("normal(-1,1)", "normal(1,1)", prior="0.3,0.7")
REVIVING = Model("normal(-1,1)", "normal(0,1)", "normal(1,1)", prior="0.495,0.01,0.495")
SCALES = Model("normal(0,1)", "normal(1,2)", "normal(3,2)")
GAP = Model("laplace(0,1)", "laplace(1,2)")  # a region round a kink thins out
NO_TUBE = [arb(0)] * 6


@pytest.fixture
def balls():
    with working_precision(200) as ops:
        yield ops


def started(model, balls, bits, n=60):
    walk = walk_of(model, balls, n)
    while walk.n < n:
        walk.advance()
    return MatrixJump(walk, bits, 4, certify=True)


def fitted(model, balls):
    jump = started(model, balls, 60)
    jump._prepare(200)
    run, splits = jump._start()
    flows = Flows(jump.line, splits, run.unknowns)
    return flows, jump._fit(run, Collocation(flows, jump.grid, 60), 10**6)


def plain_step(model, flows, unknowns):
    """By the ordinary walk, which shares nothing with the flows."""
    walk = RegionWalk(model, flows.ops)
    entries, indices = flows.unknowns.point(flows.ops, unknowns, arb).entries, range(model.size)
    walk.columns = [[entries.get((j, k), arb(0)) for k in indices] for j in indices]
    walk.advance()
    return np.array(flows.unknowns.of({(j, k): walk.columns[j][k] for j, k in entries}))


def shifted(polynomials, change):
    if isinstance(polynomials, dict):
        return {key: p + arb_poly(change) for key, p in polynomials.items()}
    return [p + arb_poly(change) for p in polynomials]


@pytest.mark.parametrize(
    ("part", "change", "series_bits"),
    [
        ("unknowns", [0], 90),
        ("unknowns", [0], 4),  # Taylor's formula for a step is cut short
        ("unknowns", [0, 0, 1e-5], 90),  # so the thresholds are off
        ("log_tails", [1e-6], 90),  # wrong at both ends
        ("log_tails", [1e-6, 0, -1e-6], 90),  # wrong in between
    ],
)
@pytest.mark.parametrize("model", [NORMALS, SCALES, GAP], ids=["pair", "three", "gap"])
def test_the_residual_is_enclosed_however_poor_the_fit(model, part, change, series_bits, balls):
    flows, fit = fitted(model, balls)
    fit = replace(fit, **{part: shifted(getattr(fit, part), change)})
    found = Certificate(
        flows, fit, NO_TUBE, TaylorArithmetic(balls, 40, series_bits)
    ).linearisation()
    for n in range(fit.span.first, fit.span.last, 5):
        s, ahead = fit.span.place(n), fit.span.place(n + 1)
        stepped = plain_step(model, flows, [u(s) for u in fit.unknowns])
        for a, u in enumerate(fit.unknowns):
            residual = found.residuals[a](s) * found.scales[a](s).exp()
            assert residual.contains((n * (stepped[a] - u(ahead))).mid())
            assert residual.rad() < (1e-2 if series_bits > 4 else 1)


def test_a_short_taylor_formula_for_a_step_has_its_remainder(balls):
    flows, fit = fitted(NORMALS, balls)
    ops, u = TaylorArithmetic(balls, 40, 4), arb_poly([0, 1, 1])
    rise = Certificate(flows, fit, NO_TUBE, ops)._rise(u, ops.number(1) / 64).model()
    assert rise(0).contains(u(1 / 64))


@pytest.mark.parametrize(
    "model",
    [
        NORMALS,
        Model("logistic(-1,1)", "logistic(1,1)", prior="0.4,0.6"),
        Model("gamma(2,1)", "gamma(3,1)"),
        Model("gamma(2,2)", "gamma(2,1)"),
        GAP,
    ],
    ids=str,
)
def test_the_jacobian_is_enclosed_throughout_the_tube(model, balls):
    flows, fit = fitted(model, balls)
    tube, h = arb(2) ** -24, arb(2) ** -70
    found = Certificate(flows, fit, [tube] * 2, TaylorArithmetic(balls, 40, 90)).linearisation()
    for n, signs in product((fit.span.first, fit.span.last - 1), product((-1, 1), repeat=2)):
        s = fit.span.place(n)
        corner = np.array(
            [(u(s) + sign * tube).mid() for u, sign in zip(fit.unknowns, signs, strict=True)]
        )
        for b, unit in enumerate(np.identity(2, dtype=int).astype(object)):
            up, down = (plain_step(model, flows, list(corner + unit * x)) for x in (h, -h))
            for a, slope in enumerate(((up - down) / (2 * h) - unit) * n):
                entry = found.jacobian[a][b](s) * found.scales[a](s).exp()
                assert entry.contains(slope.mid())
                assert entry.rad() < 1e-2 * abs(entry)


def test_a_threshold_must_be_shown_to_lie_within_its_reach(balls):
    flows, fit = fitted(NORMALS, balls)
    fit = replace(fit, speeds=[speed / 100 for speed in fit.speeds])
    with pytest.raises(Undecided, match="cannot be enclosed"):
        Certificate(
            flows, fit, [arb(2) ** -30] * 2, TaylorArithmetic(balls, 40, 90)
        ).linearisation()


@pytest.mark.parametrize(
    ("matrix", "drift", "forcing", "start", "last"),
    [
        ([[-1, 0.5], [0.5, -2]], 0, 1, 0, 400),  # forced from nothing
        ([[-1, 0.5], [0.5, -2]], 0.4, 0, 1, 400),  # dying away
        ([[0.7, 0], [1, -30]], 0.2, 0.1, 1, 400),  # growing
        ([[-20, 30], [-9, 12]], 0.01, 1, 1, 400),  # a box would grow, and the errors do not
        ([[-20, 30], [-9, 12]], 0.3, 0, 1, 400),
        ([[-210, 0], [0, -1]], 0, 0, 1, 104),  # each step overshoots
    ],
)
def test_a_box_holds_the_worst_errors(matrix, drift, forcing, start, last, balls):
    span = StepSpan(100, last)
    rows = [{b: arb_poly([x, drift]) for b, x in enumerate(row)} for row in matrix]
    system = Linearisation([arb_poly()] * 2, [arb_poly([forcing])] * 2, rows)
    box, largest = Propagation(system, span, 4, [arb(1)] * 2).carry(
        ErrorBox([arb(start)] * 2), last
    )
    worst = []
    for signs in product((-1, 1), repeat=2):
        e = start * np.array(signs, dtype=float)
        for n in range(100, last):
            e = e + ((np.array(matrix) + drift * float(span.place(n))) @ e + forcing) / n
            worst.append(abs(e).max())
        assert abs(e).max() <= max(box.radii)
    assert max(worst) <= max(largest) < 200 * max(worst)


@pytest.mark.parametrize("turned", [False, True])
def test_the_bounds_on_a_part_cover_its_ends_and_the_radii(turned, balls):
    span, entry = StepSpan(100, 400), arb_poly([arb(-3, 0.5), 1])
    system = Linearisation([arb_poly()], [arb_poly([1, 1])], [{0: entry}])
    frame = Frame(arb_mat([[2]]), arb_mat([[0.5]])) if turned else None
    bounds = Propagation(system, span, 4, [arb(1)] * 2)._bounds(frame, arb(0, 1), 100, 400)
    assert -1.5 <= bounds.own[0] < -1.49
    assert 2 <= bounds.forcing[0] * (2 if turned else 1) < 2.01


@pytest.mark.parametrize("rate", [-0.3, 0.04])
def test_a_box_follows_an_error_that_changes_slowly(rate, balls):
    system = Linearisation([arb_poly()], [arb_poly()], [{0: arb_poly([rate])}])
    box, largest = Propagation(system, StepSpan(100, 400), 4, [arb(1)]).carry(
        ErrorBox([arb(1)]), 400
    )
    end = np.prod(1 + rate / np.arange(100, 400))
    assert end <= box.radii[0] < 1.1 * end
    assert max(1, end) <= largest[0]


def test_a_tail_may_be_guessed_to_dip_where_it_does_not(balls):
    flows, fit = fitted(NORMALS, balls)
    ops, threshold = TaylorArithmetic(balls, 40, 90), flows.thresholds[0]
    # A threshold at rest has a constant tail. This guess is right at both ends.
    z = fit.places[0][0]
    tail = threshold.tail(flows.line, 0, z.sinh())
    dip = arb_poly([tail.log().mid() - 3, 0, 3])
    fit = replace(fit, places=[arb_poly([z])], log_tails={(0, 0): dip})
    found = Certificate(flows, fit, NO_TUBE, ops)._tail(0, threshold, 0, ops.number(0))
    assert found.model()(0).contains(tail)


def test_the_slope_is_enclosed_near_a_threshold(balls):
    ops, distance = TaylorArithmetic(balls, 8, 90), arb(0, 0.125)
    x = ops.of(arb_poly([2, 0.5]))
    found = slope_near(ops, X * X * X, x, x + distance, ops.constant(distance))
    assert found.model()(0).contains(3 * 2.12**2)


def test_errors_that_leave_their_tube_are_not_accepted(balls, monkeypatch):
    tubes = []
    monkeypatch.setattr(
        Propagation, "carry", lambda _, box, last: (box, [2 * x for x in tubes[-1]])
    )
    prepare = Certificate.__init__
    monkeypatch.setattr(
        Certificate, "__init__", lambda *given: tubes.append(given[3]) or prepare(*given)
    )
    with suppress(Undecided):
        assert started(NORMALS, balls, 60).leap(10**6) is None


def test_the_regions_must_hold_for_every_state_in_the_tube(balls):
    jump = started(REVIVING, balls, 45)
    jump._prepare(200)
    run, splits = jump._start()
    flows = Flows(jump.line, splits, run.unknowns)
    fit, ops = (
        jump._fit(run, Collocation(flows, jump.grid, 45), 10**6),
        TaylorArithmetic(balls, 30, 50),
    )
    narrow, wide = (
        jump._in_order_until(splits, Certificate(flows, fit, [arb(tube)] * 6, ops))
        for tube in (0, 0.5)
    )
    assert wide < narrow


def contains_the_steps(jump, model, balls, first, last):
    stepped = walk_of(model, balls, last)
    while stepped.n < last:
        stepped.advance()
        if stepped.n > first:
            jump.land(stepped.n)
            pairs = zip(np.ravel(jump.walk.columns), np.ravel(stepped.columns), strict=True)
            if not all(ours.contains(theirs.mid()) for ours, theirs in pairs):
                return False
    return True


def test_the_error_at_the_start_is_carried(balls):
    jump = started(NORMALS, balls, 60)
    jump.walk.columns = [[y * arb(1 + 1e-9, 2e-9) for y in c] for c in jump.walk.columns]
    jump.land(first := jump.leap(10**6))
    assert contains_the_steps(jump, NORMALS, balls, first, jump.leap(10**6))


def test_the_rounding_at_the_end_of_a_panel_is_carried(balls, monkeypatch):
    jump, place = started(NORMALS, balls, 60), StepSpan.place
    with monkeypatch.context() as patch:
        patch.setattr(StepSpan, "place", lambda span, count: place(span, count) + arb(1e-9, 2e-9))
        jump.land(first := jump.leap(10**6))
    assert contains_the_steps(jump, NORMALS, balls, first, jump.leap(10**6))


def test_a_polynomial_that_starts_in_the_wrong_place_is_allowed_for(balls, monkeypatch):
    jump, fit = started(NORMALS, balls, 60), Collocation.fit

    def astray(self, span, guess):
        return fit(self, span, [[u + 1e-9 for u in guess[0]], *guess[1:]])

    monkeypatch.setattr(Collocation, "fit", astray)
    assert contains_the_steps(jump, NORMALS, balls, 60, jump.leap(10**6))


def test_a_panel_ends_where_the_regions_change(balls):
    model = REVIVING
    stepped = walk_of(model, balls, 1000)
    while stepped.columns[1][1] == 0:
        stepped.advance()
    jump = started(model, balls, 45)
    while end := jump.leap(10**6):
        jump.land(end)
    assert 60 < stepped.n - 16 <= jump.walk.n < stepped.n
