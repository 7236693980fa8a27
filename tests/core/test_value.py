import pickle
from decimal import Decimal
from fractions import Fraction

import flint
import mpmath
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from numeric.core.arithmetic import working_precision
from numeric.core.errors import InputError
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
