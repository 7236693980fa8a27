"""Each textbook fact is tried where it could fail, and each of its hypotheses is needed."""

import operator
from dataclasses import replace

import pytest
from mpmath import mp, mpf

from proofs_check.logic import (
    POINT,
    REAL,
    Refused,
    Symbol,
    facts,
    function,
    integrable,
    variables,
    when,
)
from proofs_check.logic.trusted import kernel
from proofs_check.logic.trusted.acceptance import interpret
from proofs_check.logic.trusted.terms import fresh, term

# Sums and integrals: for all values of the functions, on small sets.

# Six points. No measurable set tells the first two apart, or the last two, which are null. The
# fourth has infinite measure.
_POINTS = variables("x1 x2 x3 x4 x5 x6", POINT)
_UNKNOWN = Symbol("unknown", (REAL,) * 6)


def on_six_points(t):
    if t.op == "lambda":
        return function(x := fresh(t.hint, t.domain), on_six_points(t(x)))
    t = t.having(*map(on_six_points, t.args))
    if t.op not in ("measurable", "integrable", "integral"):
        return t
    values = [t.args[0](x) for x in _POINTS]
    measurable = (values[0] == values[1]) & (values[4] == values[5])
    finite = measurable if t.op == "measurable" else measurable & (values[3] == 0)
    return (
        when(finite, values[0] + 2 * values[2], _UNKNOWN(*values)) if t.op == "integral" else finite
    )


def abstract_sorts(formula):
    return {t.domain for t in formula.subterms() if t.op == "lambda" and t.domain.is_abstract}


def holds_on_small_sets(formula, size):
    sizes = dict.fromkeys(abstract_sorts(formula), size) | {POINT: 6}
    values = {x.symbol: term(i) for i, x in enumerate(_POINTS, 1)}
    values |= {s: term(size) for s in formula.free if s.sort.kind == "finite"}
    try:
        kernel.solve(interpret(on_six_points(formula), values, sizes))
    except Refused as refusal:
        if "does not follow" in str(refusal):
            return False
        raise
    return True


FINITE = [name for name, fact in facts.FACTS.items() if abstract_sorts(fact.statement.formula)]


def without(statement, name):
    return replace(statement, given={k: v for k, v in statement.given.items() if k != name})


@pytest.mark.parametrize("name", FINITE)
def test_a_fact_on_sums_or_integrals_holds_on_small_sets(name):
    statement = facts.FACTS[name].statement
    assert all(holds_on_small_sets(statement.formula, size) for size in (1, 2, 3))
    assert not holds_on_small_sets(replace(statement, then=~statement.then).formula, 2)
    for hypothesis in statement.given:
        assert not holds_on_small_sets(without(statement, hypothesis).formula, 2), hypothesis


def test_the_small_space_has_functions_that_are_not_integrable():
    assert not holds_on_small_sets(integrable(facts.x, Symbol("f", (POINT,))(facts.x)), 1)
    assert not holds_on_small_sets(integrable(facts.x, 1), 1)


# Analysis: on listed functions, in mpmath. A quantifier ranges over a grid, which is finer
# for an inner one.

_CLOSE, _SMALL, _LARGE = mpf(10) ** -12, mpf(10) ** -30, 10**40
_GRID = [mpf(i) / 4 for i in range(-12, 13)] + [mpf(1000)]
_INTEGERS = [*range(-2, 12), 2000]


def area(f, reach):
    with mp.workdps(20):
        return mp.quad(f, [-reach, *range(-8, 9), reach])


_OPERATIONS = {
    "integral": lambda f: area(f, 16),
    "integrable": lambda f: area(lambda t: abs(f(t)), 32) < area(lambda t: abs(f(t)), 16) + _CLOSE,
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "minus": operator.neg,
    "/": lambda a, b: mpf(a) / b if b else mpf(17),  # nothing is known of these values
    "log": lambda a: mp.log(a) if a > 0 else mpf(17),
    "power": lambda a, b: mp.power(a, b) if a > 0 else mpf(17),
    "exp": mp.exp,
    "not": operator.not_,
    "=": lambda a, b: abs(a - b) <= _CLOSE * min(1 + abs(a), 1 + abs(b)),
    "<": operator.lt,
    ">": operator.gt,
    "<=": lambda a, b: a <= b + _CLOSE,
    ">=": lambda a, b: a + _CLOSE >= b,
    "if": lambda test, a, b: a if test else b,
    "limit": lambda s, limit: all(abs(s(_LARGE + i) - limit) < _CLOSE for i in (0, 1)),
    "differentiable": lambda f, x: (
        abs(f(x + _SMALL) - 2 * f(x) + f(x - _SMALL)) < _SMALL * _CLOSE
        and abs(f(x + _SMALL) - f(x)) < _CLOSE
    ),
    "slope": lambda f, x: (f(x + _SMALL) - f(x - _SMALL)) / (2 * _SMALL),
}


def value(t, case, bound=()):
    def part(a):
        return value(a, case, bound)

    match t.op:
        case "number":
            return (
                int(t.data)
                if t.data.denominator == 1
                else mpf(t.data.numerator) / t.data.denominator
            )
        case "bound":
            return bound[t.data[0]]
        case "lambda":
            return lambda x: value(t.args[0], case, (x, *bound))
        case "symbol":
            meaning = case[t.data.name]
            return meaning(*map(part, t.args)) if t.args else meaning
        case "forall":
            near = mpf(2) ** (-10 * (len(bound) + 1))
            reals = [*_GRID, near, -near]
            return all(map(part(t.args[0]), reals if t.args[0].domain == REAL else _INTEGERS))
        case "and" | "or":
            return (all if t.op == "and" else any)(map(part, t.args))
        case "implies":
            return not all(map(part, t.args[:-1])) or part(t.args[-1])
    return _OPERATIONS[t.op](*map(part, t.args))


def cube(t):
    return t**3 - t


def step(t):
    return mpf(1 if t > 0 else -1)


def alternating(n):
    return 1 - 2 * (n % 2)


def inverse(n):
    return mpf(1) / max(n, 1)


# For each fact: a case that meets its hypotheses, and for each hypothesis the changes that break
# it, and the conclusion with it.
CASES = {
    facts.ARCHIMEDES: ({"a": 10.5}, {}),
    facts.MONOTONE_CONVERGENCE: (
        {"s": lambda n: 2 - inverse(n), "N": 1, "b": 3},
        {"increasing": {"s": alternating}, "bounded": {"s": lambda n: n}},
    ),
    facts.LIMIT_LAWS: (
        {"s": lambda n: 2 + inverse(n), "r": lambda n: 3 - inverse(n), "L": 2, "M": 3},
        {"first": {"s": alternating}, "second": {"M": 1}},
    ),
    facts.STOLZ_CESARO: (
        {"s": lambda n: 3 * n * n + n, "r": lambda n: n * n, "L": 3, "N": 1},
        {
            "increasing": {
                "s": lambda n: mp.sqrt(abs(n)),
                "r": lambda n: n if n % 2 == 0 else 1,
                "L": 0,
            },
            "unbounded": {"s": lambda n: 5 - 3 * inverse(n), "r": lambda n: 1 - inverse(n)},
            "differences": {"L": 2},
        },
    ),
    facts.DERIVATIVE: (
        {"f": cube, "a": 0, "epsilon": 0.5},
        {"differentiable": {"f": abs}, "positive": {"epsilon": -1}},
    ),
    facts.CONTINUITY: (
        {"f": cube, "s": inverse, "a": 0},
        {"differentiable": {"f": step}, "converges": {"a": 2}},
    ),
    facts.DERIVATIVE_LOCAL: (
        {"f": abs, "g": lambda t: t, "a": 0, "b": 2, "c": 1},
        {"inside": {"c": 0}, "equal": {"f": cube}, "differentiable": {"g": abs, "a": -1, "c": 0}},
    ),
    facts.MEAN_VALUE: (
        {"f": lambda t: t * t, "a": -1, "b": 2},
        {"ordered": {"b": -2}, "differentiable": {"f": abs}},
    ),
    facts.INTERMEDIATE_VALUE: (
        {"f": cube, "a": 0.5, "b": 2},
        {
            "ordered": {"a": 2, "b": 0.5},
            "differentiable": {"f": step, "a": -1},
            "signs": {"a": 1.5},
        },
    ),
    facts.REFLECTION: (
        {"f": lambda t: (2 + t) * mp.exp(-t * t), "c": 1},
        {"integrable": {"f": cube}},
    ),
    facts.INTERVAL: ({"a": -1, "b": 2}, {"ordered": {"a": 3}}),
    facts.FUNDAMENTAL_THEOREM: (
        {"f": lambda t: 3 * mp.exp(-3 * t), "g": lambda t: 2 - mp.exp(-3 * t), "a": 1, "L": 2},
        {
            "antiderivative": {"f": lambda t: mp.exp(-3 * t)},
            "sign": {"f": lambda t: mp.cospi(t) * mp.pi, "g": mp.sinpi, "L": 0},
            "converges": {"L": 3},
        },
    ),
    facts.EXPONENTIAL: ({}, {}),
    facts.LOGARITHM: ({}, {}),
    facts.POWER: ({}, {}),
}


@pytest.mark.parametrize("fact", CASES, ids=lambda fact: fact.name)
def test_a_fact_of_analysis_holds_and_needs_each_hypothesis(fact):
    statement, (case, changes) = fact.statement, CASES[fact]
    assert changes.keys() == statement.given.keys()
    with mp.workdps(120):
        assert all(value(t, case) for t in (*statement.given.values(), statement.then))
        for name, change in changes.items():
            broken = [k for k, t in statement.given.items() if not value(t, case | change)]
            assert broken == [name]
            assert not value(statement.then, case | change), name


def test_every_fact_is_tested_and_the_list_is_short():
    assert {*FINITE, *(fact.name for fact in CASES)} == facts.FACTS.keys()
    assert len(facts.FACTS) <= 45
