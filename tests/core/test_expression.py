from fractions import Fraction

import mpmath
import pytest
from hypothesis import given
from hypothesis import strategies as st

from numeric.calculus.counts import number_text, parse_counts
from numeric.calculus.expression import parse_expression, parse_number
from numeric.core.arithmetic import Multiprecision, Series, working_precision
from numeric.core.errors import InputError


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("0.1", Fraction(1, 10)),
        (0.1, Fraction(1, 10)),
        ("9072/12245", Fraction(9072, 12245)),
        ("1E+05", 100000),
        ("−2^2", -4),
        ("2^3^2", 512),
        ("2**-2", Fraction(1, 4)),
        ("sqrt(9/4)", Fraction(3, 2)),
        ("010", 10),
        (".5 + 2.", Fraction(5, 2)),
        pytest.param("1" + "0" * 5000, 10**5000, id="5001 digits"),
    ],
)
def test_numbers_are_exact(text, value):
    assert parse_number(text) == value


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("__import__('os').system('true')", "not arithmetic"),
        ("x.real", "not arithmetic"),
        ("x if x else 1", "not arithmetic"),
        ("2x", r"with \*"),
        ("x(1-x)", r"with \*"),
        ("lgo(x)", "did you mean log"),
        ("y", "unknown name"),
        ("log(x, 2)", "one argument"),
        ("1/0", "by zero"),
        ("9^9^9", "too large"),
        ("(9+x-x)^(9+x-x)^(9+x-x)", "too large"),
        ("exp(exp(exp(9)))", "too large"),
        ("exp(-9^9*log(9))", "too large"),
        ("1e999999999", "too many digits"),
        pytest.param("-" * 500 + "x", "nested", id="signs"),
        pytest.param("(" * 5000 + "x" + ")" * 5000, "not arithmetic", id="brackets"),
        pytest.param("x" * 10**6, "limited", id="length"),
    ],
)
def test_refusals_name_the_cause(text, cause):
    with pytest.raises(InputError, match=cause):
        parse_expression(text, "x")


@pytest.mark.parametrize(
    "name",
    [
        "exp",
        "expm1",
        "log",
        "ln",
        "log1p",
        "sqrt",
        "sin",
        "cos",
        "tan",
        "atan",
        "sinh",
        "cosh",
        "tanh",
        "erf",
        "erfc",
    ],
)
def test_functions_and_their_series_agree_with_mpmath(name):
    formula = parse_expression(f"{name}(x) * x^x / pi", "x")
    with mpmath.workdps(40), working_precision(130) as balls:
        x = mpmath.mpf(3) / 8
        expected = mpmath.taylor(lambda t: getattr(mpmath, name)(t) * t**t / mpmath.pi, x, 3)
        series, floats = Series(balls, 4), Multiprecision(130)
        found = series.taylor(formula(series), balls.number(Fraction(3, 8)))
        for ball, value in zip(found, expected, strict=True):
            assert abs(mpmath.mpf(ball.mid().str(40, radius=False)) - value) < 1e-30
        assert abs(formula(floats)(floats.number(Fraction(3, 8))) - expected[0]) < 1e-30


def test_lists_of_n():
    assert parse_counts("100, 1..3,2, 10^30, 1e1000") == [1, 2, 3, 100, 10**30, 10**1000]
    assert parse_counts("10..30..10") == parse_counts([30, 10.0, "20"]) == [10, 20, 30]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("0", "from 1 up"),
        ("2.5", "whole number"),
        ("5..1", "empty"),
        ("1,000", "commas separate"),
        ("1..1e12", "at most"),
        ("1e10001", "limited"),
        ("", "no n"),
    ],
)
def test_bad_lists_of_n(text, cause):
    with pytest.raises(InputError, match=cause):
        parse_counts(text)


@given(st.fractions(), st.integers(-30, 30))
def test_a_written_number_reads_back(x, exponent):
    for value in (x, x.numerator * Fraction(10) ** exponent):
        assert parse_number(number_text(value)) == value
