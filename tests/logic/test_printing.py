"""What is printed means what was checked."""

import operator
from fractions import Fraction

import pytest
from hypothesis import given, seed, settings
from hypothesis import strategies as st

from proofs_check.logic import (
    INDEX,
    INTEGER,
    Definition,
    Reading,
    Statement,
    Symbol,
    diverges,
    eventually,
    exists,
    for_all,
    implies,
    slope,
    sum_over,
    tends_at_zero,
    variables,
    when,
)
from proofs_check.logic.evaluation import Evaluator
from proofs_check.logic.printing import Printer, Wording
from proofs_check.logic.trusted.terms import substitute, term

x, y = variables("x y")
j, k = variables("j k", INDEX)
n, N = variables("n N", INTEGER)
f, s = Symbol("f", (INDEX,)), Symbol("s", (INTEGER,))
P, Q, R = x > 0, y > 0, x > y

_BINARY = st.sampled_from([operator.add, operator.sub, operator.mul, operator.truediv])
_UNARY = st.sampled_from([operator.neg, abs, lambda t: t**2, lambda t: t**3])
TERMS = st.recursive(
    st.sampled_from([x, y, term(2), term(-3), term(Fraction(5, 4)), term(Fraction(-1, 2))]),
    lambda parts: (
        st.builds(lambda op, a, b: op(a, b), _BINARY, parts, parts)
        | st.builds(lambda op, a: op(a), _UNARY, parts)
    ),
    max_leaves=7,
)


@seed(13)
@settings(max_examples=300, database=None, deadline=None)
@given(TERMS)
def test_python_reads_printed_arithmetic_as_the_same_number(t):
    values = {"x": Fraction(7, 3), "y": Fraction(-11, 5)}
    exact = Evaluator(Reading(values)).value(t)
    if exact is not None:
        text = Printer().math(t).text.replace("^", "**")
        assert float(eval(text, dict(values))) == pytest.approx(float(exact), abs=1e-9), text


@pytest.mark.parametrize(
    ("formula", "text"),
    [
        (implies(implies(P, Q), R), "(x > 0 => y > 0) => x > y"),
        ((P | Q) & R, "(x > 0 or y > 0) and x > y"),
        (~(P & Q), "not (x > 0 and y > 0)"),
        (for_all(x, P) & Q, "(for all x: x > 0) and y > 0"),
        (for_all(x, exists(y, R)), "for all x: for some y: x > y"),
        (~for_all(x, P), "not (for all x: x > 0)"),
        (~exists(x, P), "not (for some x: x > 0)"),
        (sum_over(k, f(k) + 1) == 0, "sum_k (f_k + 1) = 0"),
        (sum_over(k, f(k)) + 1 == 0, "sum_k f_k + 1 = 0"),
        (sum_over(k, f(k)) * f(j) == 0, "(sum_k f_k)*f_j = 0"),
        (when(P, x, y) == s(n + 1), "(x if x > 0, else y) = s_(n + 1)"),
        (eventually(n, s(n) > 0), "for large n: s_n > 0"),
        (diverges(n, s(n)), "s_n -> inf as n -> inf"),
        (tends_at_zero(x, x / x, y), "x/x -> y as x -> 0^+"),
        (exists(N, for_all(n, n >= N, s(n) > N)), "for some N: for all n >= N: s_n > N"),
        (for_all(x, eventually(n, x * s(n) > x)), "for all x: for large n: x*s_n > x"),
        (substitute(exists(y, y > x), {x.symbol: y}), "for some y': y' > y"),
    ],
)
def test_a_formula_is_printed_without_ambiguity(formula, text):
    assert Printer().math(formula).text == text


def test_no_letter_or_abbreviation_is_taken_for_another():
    (t,), (real_n,), (first,) = variables("t"), variables("n"), variables("s_1")
    square = Statement(then=slope(x, x * x, 1) == 2, where=[Definition("D", [t], t * x)])
    assert "D" not in Wording(square).conclusion.text
    between = Wording(Statement(given={"whole": n > 0}, then=exists(real_n, real_n * 2 == 1)))
    assert between.conclusion.text == "for some n': n'*2 = 1"
    assert str(between.notation[0]) == "n in the integers"
    assert Printer().math(exists(first, first > s(1))).text == "for some s': s' > s_1"
    twins = Statement(then=x * x >= 0, where=[Definition(name, [], x * x) for name in "AB"])
    assert [str(line) for line in Wording(twins).notation] == ["A = x^2"]
    assert (
        "\\pi" not in Printer().math(Symbol("b", (INDEX,) * 2)(*variables("p i", INDEX)) > 0).latex
    )


def test_an_abbreviation_is_shown_only_with_its_definition():
    total = Definition("T", [n], n * sum_over(k, f(k)))
    double = Definition("D", [n], 2 * total(n))
    unused = Definition("U", [], x * x)
    wording = Wording(Statement(then=double(n + 1) > 0, where=[double, total, unused]))
    assert wording.conclusion.text == "D_(n + 1) > 0"
    assert [str(line) for line in wording.notation[:2]] == ["D_n = 2*T_n", "T_n = n*sum_k f_k"]
    assert "U" not in str(wording.setting)


@pytest.mark.parametrize(
    ("formula", "found"),
    [
        (for_all(n, s(n) > 0), None),  # no sample shows it
        (for_all(n, s(n) > 1), False),
        (exists(n, s(n) > 100), None),  # nor does any refute it
        (exists(n, s(n) > 1), True),
        (for_all(k, f(k) <= sum_over(j, f(j))), True),
        (1 / (x - x) == 0, None),
    ],
)
def test_a_case_decides_only_what_it_can(formula, found):
    reading = Reading({s: lambda n: n, f: lambda k: k, "x": 1}, {INDEX: 3}, integers=[1, 2, 3])
    assert Evaluator(reading).value(formula) is found
