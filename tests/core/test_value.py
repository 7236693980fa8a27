import operator
import pickle
from decimal import Decimal
from fractions import Fraction

import flint
import mpmath
import numpy as np
import pytest
from flint import fmpq
from hypothesis import given, settings
from hypothesis import strategies as st

from numeric.core.arithmetic import working_precision
from numeric.core.errors import InputError, Undecided
from numeric.core.precision import Precision, evaluate, refine
from proofs_check import Accuracy, Model, Value, iterate


def unit(text):
    return Fraction(10) ** Decimal(text).as_tuple().exponent


@settings(max_examples=300)
@given(
    st.fractions(max_denominator=10**9).filter(bool),
    st.integers(-40, 40),
    st.integers(1, 30),
    st.none() | st.integers(4, 120),
)
def test_no_printed_digit_is_wrong(x, exponent, digits, known_bits):
    x *= Fraction(10) ** exponent
    value = Value.exact(x)
    if known_bits:
        with working_precision(known_bits) as ops:
            value = Value(ops.number(x), Accuracy.CERTIFIED)
    text = value.decimal(digits)
    assert all(abs(Fraction(text) - end) < unit(text) for end in value.interval())
    low, high = value.interval()
    assert Fraction(value.decimal(digits, "down")) <= low <= x
    assert Fraction(value.decimal(digits, "up")) >= high >= x
    if known_bits is None or known_bits > 4 * digits + 8:
        assert abs(Fraction(text) / x - 1) <= Fraction(10) ** (1 - digits) / Fraction(19, 10)


@given(st.fractions(), st.integers(4, 200))
def test_a_certified_value_pickles_to_an_equal_one(x, bits):
    with working_precision(bits) as ops:
        value = Value(ops.number(x) / 7, Accuracy.CERTIFIED)
    again = pickle.loads(pickle.dumps(value))
    assert (again, hash(again), again.interval()) == (value, hash(value), value.interval())


@given(st.fractions().filter(bool), st.fractions().filter(bool))
@pytest.mark.parametrize("operation", [operator.add, operator.sub, operator.mul, operator.truediv])
def test_arithmetic_encloses_the_result_and_keeps_the_digits(operation, x, y):
    with working_precision(200) as ops:
        rough = Value(ops.number(x), Accuracy.CERTIFIED, 60)
    assert operation(Value.exact(x), y) == operation(x, Value.exact(y)) == operation(x, y)
    for found, right in (
        (operation(rough, y), operation(x, y)),
        (operation(y, rough), operation(y, x)),
    ):
        low, high = found.interval()
        assert found.accuracy is Accuracy.CERTIFIED
        assert low <= right <= high <= low + (abs(x) + abs(right)) / 2**190
    assert operation(rough, 0.5).accuracy is Accuracy.ESTIMATED


def test_a_tiny_value_survives_a_sum_and_a_doubtful_divisor_is_refused():
    tiny = iterate(Model("normal(0,1)", "normal(80,1)"), 5).rows[0].risk
    assert str(abs(-(1 - tiny) + 1)) == str(tiny)
    with pytest.raises(Undecided, match="more digits"):
        1 / (tiny - tiny)
    with pytest.raises(ZeroDivisionError):
        tiny / 0
    with pytest.raises(TypeError):
        tiny + "1"


def test_conversions_keep_their_meaning():
    tiny = iterate(Model("normal(0,1)", "normal(80,1)"), 5, digits=40).rows[0].risk
    assert mpmath.nstr(tiny.mpf(), 40) == "1.696831408022858106754205373395944495979e-840"
    assert tiny.log10() == pytest.approx(-839.7703613)
    assert pickle.loads(pickle.dumps(tiny)).decimal() == tiny.decimal()
    with pytest.raises(OverflowError, match="range of a double"):
        float(tiny)
    with pytest.raises(ValueError, match="not exact"):
        tiny.fraction()
    assert np.array([Value.exact(Fraction(1, 4))] * 2, dtype=float).tolist() == [0.25, 0.25]
    assert mpmath.mpf(Value.exact(Fraction(1, 4))) == 0.25
    assert str(Value.exact(0)) == "0"


@pytest.mark.parametrize("arithmetic", ["arb", "mpmath"])
def test_the_callers_precision_is_left_alone(arithmetic):
    before = mpmath.mp.prec, flint.ctx.prec, flint.ctx.cap
    iterate(Model("normal(0,1)", "normal(1,1)"), "3,1e9", digits=60, arithmetic=arithmetic)
    assert (mpmath.mp.prec, flint.ctx.prec, flint.ctx.cap) == before


@pytest.mark.parametrize(
    ("arithmetic", "accuracy"), [("auto", "certified"), ("mpmath", "estimated")]
)
def test_precision_rises_until_cancellation_is_made_up(arithmetic, accuracy):
    def compute(ops):
        return [ops.exp(ops.number(Fraction(1, 10**8))) - 1 - ops.number(Fraction(1, 10**8))]

    (value,) = evaluate(compute, Precision(12, arithmetic))
    assert (str(value), value.accuracy) == ("5.00000001667e-17", accuracy)


def test_digits_that_no_precision_gives_are_refused():
    with pytest.raises(InputError, match="out of reach"):
        refine(lambda ops: [ops.sin(ops.pi())], Precision(), max_bits=2000)


@pytest.mark.parametrize("accuracy", list(Accuracy))
def test_a_fraction_pickles_whatever_its_accuracy(accuracy):
    restored = pickle.loads(pickle.dumps(Value(fmpq(1, 3), accuracy)))
    assert (restored.raw, restored.accuracy) == (fmpq(1, 3), accuracy)
