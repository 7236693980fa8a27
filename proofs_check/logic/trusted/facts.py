"""The textbook facts that proofs take on trust. There are no others, and each has a test."""

from collections.abc import Mapping
from dataclasses import dataclass
from types import MappingProxyType

from proofs_check.logic.trusted.language import (
    INDEX,
    POINT,
    all_of,
    chain,
    differentiable,
    exists,
    exp,
    for_all,
    has_slope,
    implies,
    integrable,
    integral,
    log,
    measurable,
    slope,
    sum_over,
    tends_to,
    variables,
    when,
)
from proofs_check.logic.trusted.statement import Statement
from proofs_check.logic.trusted.terms import INTEGER, REAL, TRUTH, Sort, Symbol, Term


@dataclass(frozen=True, eq=False)
class TextbookFact:
    name: str
    statement: Statement


def _fact(name: str, then: Term, **given: Term) -> TextbookFact:
    return TextbookFact(name, Statement(given=given, then=then))


a, b, c, delta, epsilon, L, M, t, u = variables("a b c delta epsilon L M t u")
n, N = variables("n N", INTEGER)
j, k = variables("j k", INDEX)
(l,) = variables("l", Sort("other indices", "finite"))  # noqa: E741
(x,) = variables("x", POINT)

# Finite sums

f, g, h = Symbol("f", (INDEX,)), Symbol("g", (INDEX,)), Symbol("h", (INDEX, l.sort))

SUM_LINEAR = _fact(
    "linearity of finite sums",
    all_of(
        sum_over(k, f(k) + g(k)) == sum_over(k, f(k)) + sum_over(k, g(k)),
        sum_over(k, f(k) - g(k)) == sum_over(k, f(k)) - sum_over(k, g(k)),
        sum_over(k, c * f(k)) == c * sum_over(k, f(k)),
        sum_over(k, 0) == 0,
    ),
)
SUM_MONOTONE = _fact(
    "monotonicity of finite sums",
    sum_over(k, f(k)) <= sum_over(k, g(k)),
    ordered=for_all(k, f(k) <= g(k)),
)
SUM_ORDER = _fact(
    "changing the order of summation",
    sum_over(k, sum_over(l, h(k, l))) == sum_over(l, sum_over(k, h(k, l))),
)
SUM_SINGLE = _fact("Kronecker's delta", sum_over(k, when(j == k, f(k))) == f(j))
FINITE_MAXIMUM = _fact("a finite set has a maximum", exists(j, for_all(k, f(k) <= f(j))))

# Integrals

f, g, h = Symbol("f", (POINT,)), Symbol("g", (POINT,)), Symbol("h", (INDEX, POINT))
A, B = Symbol("A", (POINT,), TRUTH), Symbol("B", (POINT,), TRUTH)
C, P = Symbol("C", (INDEX, POINT), TRUTH), Symbol("P", (), TRUTH)
_BOTH = {"first": integrable(x, f(x)), "second": integrable(x, g(x))}


def _has_integral(integrand: Term | int, value: Term | int) -> Term:
    return integrable(x, integrand) & (integral(x, integrand) == value)


INTEGRAL_LINEAR = _fact(
    "linearity of the integral",
    all_of(
        implies(*_BOTH.values(), _has_integral(f(x) + g(x), integral(x, f(x)) + integral(x, g(x)))),
        implies(*_BOTH.values(), _has_integral(f(x) - g(x), integral(x, f(x)) - integral(x, g(x)))),
        implies(integrable(x, f(x)), _has_integral(c * f(x), c * integral(x, f(x)))),
        _has_integral(0, 0),
    ),
)
INTEGRAL_MONOTONE = _fact(
    "monotonicity of the integral",
    integral(x, f(x)) <= integral(x, g(x)),
    **_BOTH,
    ordered=for_all(x, f(x) <= g(x)),
)
INTEGRAL_OF_SUM = _fact(
    "integrating a finite sum term by term",
    _has_integral(sum_over(k, h(k, x)), sum_over(k, integral(x, h(k, x)))),
    each=for_all(k, integrable(x, h(k, x))),
)
NULL_SETS = _fact(
    "a non-negative function with integral 0 vanishes almost everywhere",
    integral(x, g(x)) == 0,
    **_BOTH,
    sign=for_all(x, f(x) >= 0),
    null=integral(x, f(x)) == 0,
    dominated=for_all(x, f(x) == 0, g(x) == 0),
)
MEASURABLE_SETS = _fact(
    "measurable sets form an algebra",
    all_of(
        measurable(x, P()),
        implies(measurable(x, A(x)), measurable(x, ~A(x))),
        implies(measurable(x, A(x)), measurable(x, B(x)), measurable(x, A(x) & B(x))),
        implies(measurable(x, A(x)), measurable(x, B(x)), measurable(x, A(x) | B(x))),
        implies(for_all(k, measurable(x, C(k, x))), measurable(x, for_all(k, C(k, x)))),
    ),
)
MEASURABLE_COMPARISON = _fact(
    "comparing integrable functions gives measurable sets",
    all_of(*(measurable(x, Term(order, f(x), g(x))) for order in ("<", "<=", "=", ">=", ">"))),
    **_BOTH,
)
INTEGRABLE_PIECES = _fact(
    "pasting integrable functions along a measurable set",
    integrable(x, when(A(x), f(x), g(x))),
    region=measurable(x, A(x)),
    **_BOTH,
)

# Sequences

s, r = Symbol("s", (INTEGER,)), Symbol("r", (INTEGER,))

ARCHIMEDES = _fact("the Archimedean property", exists(N, N > a))
MONOTONE_CONVERGENCE = _fact(
    "monotone convergence of sequences",
    exists(L, tends_to(n, s(n), L), for_all(n, n >= N, s(n) <= L)),
    increasing=for_all(n, n >= N, s(n) <= s(n + 1)),
    bounded=for_all(n, n >= N, s(n) <= b),
)
LIMIT_LAWS = _fact(
    "the algebra of limits",
    all_of(
        tends_to(n, s(n) + r(n), L + M),
        tends_to(n, s(n) - r(n), L - M),
        tends_to(n, s(n) * r(n), L * M),
        implies(M != 0, tends_to(n, s(n) / r(n), L / M)),
    ),
    first=tends_to(n, s(n), L),
    second=tends_to(n, r(n), M),
)
STOLZ_CESARO = _fact(
    "the Stolz–Cesàro theorem",
    tends_to(n, s(n) / r(n), L),
    increasing=for_all(n, n >= N, r(n) < r(n + 1)),
    unbounded=for_all(b, exists(n, n >= N, r(n) > b)),
    differences=tends_to(n, (s(n + 1) - s(n)) / (r(n + 1) - r(n)), L),
)

# Functions of a real variable

f, g = Symbol("f", (REAL,)), Symbol("g", (REAL,))
_SMOOTH = for_all(t, chain(a, "<=", t, "<=", b), differentiable(t, f(t)))
_off_tangent = abs(f(t) - f(a) - slope(t, f(t), a) * (t - a))

DERIVATIVE = _fact(
    "the definition of the derivative",
    exists(delta, delta > 0, for_all(t, abs(t - a) < delta, _off_tangent <= epsilon * abs(t - a))),
    differentiable=differentiable(t, f(t), a),
    positive=epsilon > 0,
)
CONTINUITY = _fact(
    "a differentiable function is continuous",
    tends_to(n, f(s(n)), f(a)),
    differentiable=differentiable(t, f(t), a),
    converges=tends_to(n, s(n), a),
)
DERIVATIVE_LOCAL = _fact(
    "the derivative is local",
    has_slope(t, f(t), slope(t, g(t), c), c),
    inside=chain(a, "<", c, "<", b),
    equal=for_all(t, chain(a, "<", t, "<", b), f(t) == g(t)),
    differentiable=differentiable(t, g(t), c),
)
MEAN_VALUE = _fact(
    "the mean value theorem",
    exists(c, chain(a, "<=", c, "<=", b), f(b) - f(a) == slope(t, f(t), c) * (b - a)),
    ordered=a <= b,
    differentiable=_SMOOTH,
)
INTERMEDIATE_VALUE = _fact(
    "the intermediate value theorem",
    exists(c, chain(a, "<=", c, "<=", b), f(c) == 0),
    ordered=a <= b,
    differentiable=_SMOOTH,
    signs=f(a) * f(b) <= 0,
)
REFLECTION = _fact(
    "Lebesgue's measure is invariant under reflections",
    integrable(t, f(c - t)) & (integral(t, f(c - t)) == integral(t, f(t))),
    integrable=integrable(t, f(t)),
)
_INDICATOR = when(chain(a, "<=", t, "<=", b), 1)
INTERVAL = _fact(
    "the measure of an interval is its length",
    integrable(t, _INDICATOR) & (integral(t, _INDICATOR) == b - a),
    ordered=a <= b,
)
FUNDAMENTAL_THEOREM = _fact(
    "the fundamental theorem of calculus, on a half-line",
    all_of(
        *(
            integrable(t, when(beyond, f(t))) & (integral(t, when(beyond, f(t))) == L - g(a))
            for beyond in (t > a, t >= a)
        )
    ),
    antiderivative=for_all(t, t >= a, has_slope(t, g(t), f(t))),
    sign=for_all(t, t >= a, f(t) >= 0),
    converges=tends_to(n, g(n), L),
)
EXPONENTIAL = _fact(
    "laws of the exponential",
    all_of(
        exp(0) == 1,
        for_all(t, (exp(t) > 0) & (exp(t) >= 1 + t)),
        for_all([t, u], exp(t + u) == exp(t) * exp(u)),
        for_all([t, u], t < u, exp(t) < exp(u)),
    ),
)
LOGARITHM = _fact(
    "the logarithm inverts the exponential",
    for_all(t, t > 0, exp(log(t)) == t) & for_all(t, log(exp(t)) == t),
)
POWER = _fact("real powers", for_all([t, a], t > 0, t**a == exp(a * log(t))))

FACTS: Mapping[str, TextbookFact] = MappingProxyType(
    {fact.name: fact for fact in list(globals().values()) if isinstance(fact, TextbookFact)}
)
