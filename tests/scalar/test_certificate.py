"""The parts of a jump's certificate, with so few terms that a missing remainder would show."""

from dataclasses import replace
from fractions import Fraction

import pytest
from flint import arb, arb_poly

from numeric.core.arithmetic import working_precision
from numeric.core.precision import Precision
from numeric.scalar import panel as panels
from numeric.scalar.charts import ChartSpan, DepthChart, LevelChart, PlainChart
from numeric.scalar.envelopes import _recurrence
from numeric.scalar.expansion import abel, koenigs
from numeric.scalar.flow import Flow
from numeric.scalar.jump import ScalarJump
from numeric.scalar.limit import OrbitLimit, contracted
from numeric.scalar.maps import scalar_map
from numeric.scalar.orbit import ScalarWalk
from numeric.scalar.panel import build_panel
from numeric.scalar.stepping import stepper
from proofs_check import Model, Psi

POINTS = [arb(k) / 4 for k in range(-4, 5)]


def pair(first, second):
    return OrbitLimit(scalar_map(Model(first, second)))


# The chart, its limit, a centre and a half-width.
CHARTS = {
    "normal": (LevelChart, pair("normal(-1,1)", "normal(1,1)"), 12, 0.125),
    "normal, long": (LevelChart, pair("normal(-30,1)", "normal(30,1)"), 2100, 10),
    "beta": (LevelChart, pair("beta(1,5/2)", "beta(5/2,1)"), 12, 0.5),
    "cauchy": (LevelChart, pair("cauchy(-2,1)", "cauchy(2,1)"), 2.88727, 2**-25),
    "cauchy, deep": (DepthChart, pair("cauchy(-2,1)", "cauchy(2,1)"), 16, 0.5),
    "logistic, deep": (DepthChart, pair("logistic(-1,1)", "logistic(1,1)"), 12, 0.5),
    "sine": (DepthChart, OrbitLimit(Psi("sin(y)", "1/2"), Fraction(0)), 5, 0.25),
    "rising": (DepthChart, OrbitLimit(Psi("y + y*(1-y)^2", "1/2"), Fraction(1), -1), 9, 0.5),
    "root": (PlainChart, OrbitLimit(Psi("y - y^(3/2)", "1/2"), Fraction(0)), -(2**-20), 2**-23),
}


@pytest.mark.parametrize("flow", [False, True])
@pytest.mark.parametrize("length", [4, 7])
@pytest.mark.parametrize("name", CHARTS)
def test_a_model_encloses_the_stride_or_the_speed(name, length, flow):
    kind, limit, centre, h = CHARTS[name]
    with working_precision(512) as ops:
        chart = kind(limit, ops, flow, True)
        model = chart.model(ChartSpan(arb(centre), arb(h), length, 6 * length))
        time = arb(2) ** -120 if flow else 1
        for s in POINTS:
            y = chart.leave(centre + h * s)
            moved = chart.enter(y - time * limit.scalar.phi(ops)(y)) - chart.enter(y)
            assert model(s).overlaps(moved / time * (1 + arb(0, 2**-100)))
        assert model(arb(0)).rel_accuracy_bits() >= length - 3


@pytest.mark.parametrize("name", CHARTS)
def test_each_step_raises_the_clock_by_one(name):
    kind, limit, centre, _ = CHARTS[name]
    with working_precision(512) as ops:
        chart = kind(limit, ops, False, True)
        panel = build_panel(chart, chart.leave(arb(centre)), 10**9, arb(1))
        assert 0 < panel.defect.rad() < 2**-15
        for s in POINTS[:-1]:
            y = chart.leave(panel.span.centre + panel.span.h * (s + 2**-20))
            now = panel.time(y)
            assert (1 + panel.defect).overlaps(panel.time(limit.scalar.psi(ops)(y)) - now)
            assert panel.position(now).contains(y.mid())


@pytest.mark.parametrize(
    ("b", "centre", "h", "length"),
    [("1/4", 1.5, 0.5, 2), ("1/2", 14.25, 0.5, 3), ("1", 11.25, 6, 3), ("4", 60, 6, 3)],
)
def test_a_short_model_holds_the_remainder_of_the_law(b, centre, h, length):
    limit = pair(f"normal(-{b},1)", f"normal({b},1)")
    with working_precision(256) as ops:
        chart = LevelChart(limit, ops, True, True)
        model = chart.model(ChartSpan(arb(centre), arb(h), length, 40))
        for s in (arb(k) / 16 for k in range(-16, 17)):
            y = chart.leave(centre + h * s)
            assert model(s).contains(limit.scalar.phi(ops)(y) / (y * (1 - y)))


def test_a_short_model_holds_its_miss_at_the_far_end(monkeypatch):
    monkeypatch.setattr("numeric.scalar.maps.ExplicitPair.rise", lambda *_: arb_poly())

    class Constant(LevelChart):  # F = 0, so that u = e^(x - 50) and F has no remainder
        def _at(self, ops, x):
            return arb(0), (x - 50).exp()

    with working_precision(128) as ops:
        chart = Constant(CHARTS["normal"][1], ops, True, True)
        assert chart.model(ChartSpan(arb(50), arb(1.9), 2, 40))(arb(1)).contains(arb(1.9).exp())


def test_the_clock_of_a_flow_holds_its_slip():
    kind, limit, centre, _ = CHARTS["sine"]
    with working_precision(256) as ops:
        chart = kind(limit, ops, True, True)
        panel = build_panel(chart, chart.leave(arb(centre)), 10**9, arb(1))
        for s in POINTS:
            y = chart.leave(panel.span.centre + panel.span.h * s)
            assert (1 + panel.defect).overlaps(panel.rate(s) * (1 - y.sin() / y) / panel.span.h)
        y = chart.leave(panel.span.centre)
        assert panel.time(y * arb(1, 2**-10)).contains(panel.time(y * (1 + 2**-11)))


@pytest.mark.parametrize(
    "limit", [pair("laplace(-1,1)", "laplace(1,1)"), OrbitLimit(Psi("y/(2-y)", "1/2"), Fraction(0))]
)
def test_the_ratio_holds_the_slope_all_the_way_to_the_limit(limit):
    with working_precision(128) as ops:
        y = limit.value(ops) + 2**-10
        ratio, slope = limit.ratio(ops, y, rigorous=True), limit.scalar.slope(ops)
        assert all(ratio.contains(slope(y - share * 2**-10)) for share in (0.01, 0.99))


def test_a_ball_at_the_limit_of_a_pair_keeps_the_orbit():
    limit = pair("laplace(-1,1)", "laplace(1,1)")
    with working_precision(512) as ops:
        y = (limit.value(ops) + arb(2) ** -126).mid()
        image = limit.scalar.psi(ops)(y)
    with working_precision(128) as ops:
        assert stepper(limit.scalar, ops)(y, 1).contains(image)
        walk = ScalarWalk(limit.scalar, ops, Precision(1), rigorous=True)
        walk.step(20)
        settled = walk._settled(22)
        walk.step(1)
        assert settled.contains(walk.y)


def test_the_increase_of_a_clock_holds_its_remainder():
    with working_precision(128):
        clock, stride = arb_poly([0, 0, 0, 1]), arb_poly([0.125])
        found = panels._increase(clock, stride, ChartSpan(arb(0), arb(1), 4, 0), 2)
        assert all(found(s).contains(clock(s + 0.125) - clock(s)) for s in POINTS[:-1])


def test_a_panel_ends_a_step_before_its_edge():
    kind, limit, centre, _ = CHARTS["sine"]
    with working_precision(256) as ops:
        chart = kind(limit, ops, False, True)
        panel = build_panel(chart, chart.leave(arb(centre)), 10**9, arb(1))
        assert panel.end + 0.99 < panel.clock(arb(1))


HARMONIC = OrbitLimit(Psi("y/(1+y)", "1/2"), Fraction(0))  # 1 / y grows by 1 a step


def test_a_jump_allows_for_a_clock_that_runs_fast(monkeypatch):
    def fast(*arguments):
        panel, factor = build_panel(*arguments), 1 + arb(2) ** -12
        clock, rate, end = (x * factor for x in (panel.clock, panel.rate, panel.end))
        return replace(panel, clock=clock, rate=rate, end=end, defect=arb(0, 2**-11))

    monkeypatch.setattr("numeric.scalar.jump.build_panel", fast)
    with working_precision(128):
        start, jump = arb(2) ** -10, ScalarJump(HARMONIC, 24, flow=False, rigorous=True)
        y, done = jump.advance(start, 1024)
        assert (done, y.contains(arb(2) ** -11), y.rel_accuracy_bits() > 8) == (1024, True, True)
        assert jump.time_to(start, arb(2) ** -11)[1].contains(1024)


def test_the_steps_that_a_jump_passes_over_are_counted():
    with working_precision(256) as ops:
        jump = ScalarJump(HARMONIC, 64, flow=False, rigorous=True)
        y, doubt = jump._skip(ops, arb(2) ** -10, arb(2**10).log(), arb(2) ** 40)
        n = int((1 / y.upper()).ceil().mid().fmpz())  # the first y_n past the edge is 1 / n
        assert y.contains(1 / arb(n))
        assert n - 2**10 <= doubt <= 2**40


def test_the_doubt_of_a_skip_reaches_the_result(monkeypatch):
    monkeypatch.setattr(ScalarJump, "_skip", lambda *_: (1 / arb(2000), 1000))  # truly 976 steps
    with working_precision(128):
        y, _ = ScalarJump(HARMONIC, 64, flow=False, rigorous=True).advance(arb(2) ** -10, 10**6)
        assert y.contains(1 / arb(1024 + 10**6))


@pytest.mark.parametrize(
    "limit",
    [
        pair("normal(-1,1)", "normal(1,1)"),
        pair("logistic(-1,1)", "logistic(1,1)"),
        OrbitLimit(Psi("y - y^2", "1/4")),
    ],
)
def test_a_step_holds_the_images_of_both_ends(limit):
    with working_precision(128) as ops:
        y, psi = arb(0.15, 2**-30), limit.scalar.psi(ops)
        image = stepper(limit.scalar, ops)(y, 1000)
        assert all(image.contains(psi(y.mid() + 0.99 * side * y.rad())) for side in (-1, 1))


def test_a_contraction_holds_every_ratio():
    with working_precision(128):
        found = contracted(arb(1), arb(-0.5, 0.125), 3)
        assert all(found.contains(arb(ratio) ** 3) for ratio in (-0.38, -0.62))
        assert contracted(arb(1), arb(0, 0.5), 3).contains(0.12)


def test_an_orbit_that_has_all_but_reached_its_limit_stays_above_it():
    limit = pair("logistic(-1,1)", "logistic(1,1)")
    with working_precision(256) as ops:
        y, _ = ScalarJump(limit, 16, flow=False, rigorous=True).advance(arb(1) / 8, 10**12)
        # The gap is about sinh(1) / (n cosh(1)^3).
        assert y.contains(limit.value(ops) + 0.32e-12)


def test_the_step_across_a_kink_holds_the_change_of_speed():
    with working_precision(48) as ops:
        flow = Flow(Psi("y - y^2", "1/4"), ops, True)
        with working_precision(128):
            time = flow._creep()
            assert flow._v.contains(1 / (4 + time))


def test_the_constant_of_an_expansion_holds_the_later_steps(monkeypatch):
    user = Psi("y - y^2", "1/2")
    series_map = abel.SeriesMap(user, 1, lambda ops, centre: ops.taylor(user.psi(ops), centre))
    with working_precision(128):
        y, coefficients = arb(1) / 2, [arb(1), arb(1), arb(0.5)]  # A = 1/y + log y + y/2
        for _ in range(49):
            y -= y * y
        error = abel._remainder(series_map, coefficients, y)
        miss = abs(abel._at(coefficients, 1, y, arb(1)) - 50 - 0.767993786136154)
        assert miss < error < 10 * miss
    monkeypatch.setattr(abel, "_MOST_ABEL_TERMS", 1)
    monkeypatch.setattr(abel, "_FIRST_N", 1)
    assert abel.constant(series_map, Precision(1)).raw.contains(0.767993786136154)


def test_the_constant_of_a_geometric_approach_holds_the_later_steps(monkeypatch):
    with working_precision(128) as ops:
        y = arb(1) / 64  # under y / (2 - y), the product of the departures is 1 / (1 - y)
        bound = koenigs._departures(ops, Psi("y/(2-y)", "1/2").psi, arb(0), arb(0.5), y)
        assert y / (1 - y) < bound < 2 * y
    # From 1/2 the constant is 2. A bound that is too large must show in it.
    monkeypatch.setattr(koenigs, "_departures", lambda *_: arb(2) ** -15)
    user, zero, half = Psi("y/(2-y)", "1/2"), lambda _: arb(0), lambda _: arb(0.5)
    found = koenigs.approach(user, user.psi, zero, half, Precision(1))
    assert found.constant.raw.contains(2 + 2**-15)


@pytest.mark.parametrize("rest", ["0", "exp(-1/y)"])  # the second has no expansion left of 0
def test_the_slope_at_zero_is_enclosed_where_it_is_neared_slowly(rest):
    with working_precision(64) as ops:
        user = Psi(f"y - y/(4*abs(log(y))) - {rest}", "1/100")
        assert _recurrence(user, ops).slope_at_zero().contains(1)
