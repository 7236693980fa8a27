from fractions import Fraction

import pytest

from numeric.core.errors import InputError
from numeric.core.limit_bounds import LimitBounds
from numeric.core.precision import Precision
from numeric.model.model import Model
from numeric.recursion import goals
from numeric.recursion.solve import first_below, trajectory
from tests import oracle

EXPONENTIALS = Model("exponential(1)", "exponential(2)")


@pytest.mark.parametrize("arithmetic", ["auto", "mpmath"])
def test_the_first_n_is_the_oracles(arithmetic):
    hypotheses = ["normal(0,1)", "normal(1,1)", "normal(3,1)"]
    state = first_below(Model(hypotheses), Fraction(1, 10), Precision(15, arithmetic)).state
    *_, before, at = oracle.run(hypotheses, state.n, digits=30)
    assert before.risk > 0.1 >= at.risk


@pytest.mark.parametrize("arithmetic", ["auto", "arb", "mpmath"])
def test_a_target_that_is_met_exactly(arithmetic):
    precision = Precision(15, arithmetic)
    assert first_below(EXPONENTIALS, Fraction("0.275"), precision).state.n == 9
    assert (
        first_below(Model("bernoulli(1/2)", "bernoulli(4/5)"), Fraction(61, 200), precision).state.n
        == 2
    )


def test_never_if_the_rule_freezes():
    never = first_below(Model("bernoulli(0.35)", "bernoulli(0.05)"), Fraction(1, 10), Precision())
    assert "n = 6" in never.reason
    assert never.value.decimal(7) == "0.1701635"


@pytest.mark.parametrize(
    ("model", "target"),
    [
        (EXPONENTIALS, "0.249"),
        (Model("normal(0,1)", "normal(0,2)"), "0.1"),
        (Model("poisson(1)", "poisson(3)"), "0.01"),
        (Model("bernoulli(3/4)", "bernoulli(1/4)", ties="lowest"), "0.05"),
        (Model("logistic(0,1)", "logistic(1,1)", "logistic(3,1)"), "1e-6"),
    ],
)
def test_never_below_a_lower_bound(model, target):
    never = first_below(model, Fraction(target), Precision())
    assert isinstance(never, LimitBounds)
    (late,) = trajectory(model, [1000], Precision()).states
    assert Fraction(target) < never.low.interval()[0] <= late.risk.interval()[1]


def test_a_late_fall_is_not_taken_for_never():
    model = Model("bernoulli(0.001)", "bernoulli(0.0001)")
    assert first_below(model, Fraction("0.152"), Precision()).state.n > 2000


def test_a_risk_of_zero():
    assert first_below(Model("uniform(0,1)", "uniform(1,2)"), Fraction(0), Precision()).state.n == 1
    assert first_below(Model("uniform(0,1)", "uniform(0,2)"), Fraction(0), Precision()).value == 0


def test_a_distant_target_is_refused_if_it_must_be_stepped_to(monkeypatch):
    monkeypatch.setattr(goals, "SEARCH_SECONDS", 0)
    model = Model("normal(0,1)", "normal(1,1)", prior=".3,.7")
    with pytest.raises(InputError, match="force"):
        first_below(model, Fraction("1e-30"), Precision(15, "mpmath"))


def test_a_distant_target_is_found_by_a_jump():
    model, target = Model("normal(-1,1)", "normal(1,1)", prior=".3,.7"), Fraction("1e-7")
    found = first_below(model, target, Precision())
    before, at = trajectory(model, [found.state.n - 1, found.state.n], Precision(25)).states
    assert before.risk.interval()[0] > target > at.risk.interval()[1]
    assert not found.rounded


def test_a_first_n_of_many_digits_is_rounded_up():
    model, target = Model("normal(-1,1)", "normal(1,1)", prior=".3,.7"), Fraction("1e-17")
    found = first_below(model, target, Precision(5))
    unit = 10 ** (len(str(n := found.state.n)) - 5)
    before, at = trajectory(model, [n - unit, n], Precision(12)).states
    assert before.risk.interval()[0] > target > at.risk.interval()[1]
    assert (found.rounded, n % unit) == (True, 0)


def test_a_target_at_the_limit_is_refused_and_those_near_it_are_found():
    with pytest.raises(InputError, match="the target is the limit"):
        first_below(EXPONENTIALS, Fraction(1, 4), Precision(15, "arb"))
    assert first_below(EXPONENTIALS, Fraction("0.25025"), Precision()).state.n == 999
    # The risk is 1/4 + 1/(4 (n + 1)).
    near = first_below(EXPONENTIALS, Fraction(1, 4) + Fraction(3, 10**12), Precision(15, "arb"))
    assert near.state.n == 10**12 // 12
