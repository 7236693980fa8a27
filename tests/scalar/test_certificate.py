"""The parts of a jump's certificate, with so few terms that a missing remainder would show."""

from fractions import Fraction

import pytest
from flint import arb

from numeric.calculus import taylor
from numeric.core.arithmetic import working_precision
from numeric.scalar.charts import DepthChart, LevelChart, PlainChart, Span
from numeric.scalar.limit import Limit
from numeric.scalar.maps import scalar_map
from numeric.scalar.panel import build_panel
from proofs_check import Model, Psi

POINTS = [arb(k) / 4 for k in range(-4, 5)]


def pair(first, second):
    return Limit(scalar_map(Model(first, second)))


# The chart, its limit, a centre and a half-width.
CHARTS = {
    "normal": (LevelChart, pair("normal(-1,1)", "normal(1,1)"), 12, 0.125),
    "normal, long": (LevelChart, pair("normal(-30,1)", "normal(30,1)"), 2100, 10),
    "beta": (LevelChart, pair("beta(1,5/2)", "beta(5/2,1)"), 12, 0.5),
    "cauchy": (LevelChart, pair("cauchy(-2,1)", "cauchy(2,1)"), 2.88727, 2**-25),
    "cauchy, deep": (DepthChart, pair("cauchy(-2,1)", "cauchy(2,1)"), 16, 0.5),
    "logistic, deep": (DepthChart, pair("logistic(-1,1)", "logistic(1,1)"), 12, 0.5),
    "sine": (DepthChart, Limit(Psi("sin(y)", "1/2"), Fraction(0)), 5, 0.25),
    "rising": (DepthChart, Limit(Psi("y + y*(1-y)^2", "1/2"), Fraction(1), -1), 9, 0.5),
    "root": (PlainChart, Limit(Psi("y - y^(3/2)", "1/2"), Fraction(0)), -(2**-20), 2**-23),
}


@pytest.mark.parametrize("length", [2, 3, 6])
def test_taylor_models_enclose(length):
    with working_precision(128):
        growth = taylor.exponential(arb(-2), arb(0.75), length)
        square = taylor.product(growth, growth, length)
        logarithm = taylor.log1p(growth, length, arb(0.01))
        for s in POINTS:
            exact = (-2 + 0.75 * s).exp()
            assert growth(s).contains(exact)
            assert square(s).contains(exact * exact)
            assert logarithm(s).contains(exact.log1p())
            assert logarithm(s).rad() < 0.1


@pytest.mark.parametrize("flow", [False, True])
@pytest.mark.parametrize("length", [4, 7])
@pytest.mark.parametrize("name", CHARTS)
def test_a_model_encloses_the_stride_or_the_speed(name, length, flow):
    kind, limit, centre, h = CHARTS[name]
    with working_precision(512) as ops:
        chart = kind(limit, ops, flow, True)
        model = chart.model(Span(arb(centre), arb(h), length, 6 * length))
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
