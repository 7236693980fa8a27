"""The steps about limits and logarithms show what is true, and refuse what is not."""

from fractions import Fraction

import pytest

from proofs_check.claims.theorems.limit_steps import for_large, in_the_limit, limit, near
from proofs_check.claims.theorems.limits import n, r, s
from proofs_check.claims.theorems.logarithms import by_logarithms
from proofs_check.logic import (
    Refused,
    Statement,
    Theorem,
    diverges,
    eventually,
    exp,
    for_all,
    log,
    tends_to,
    variables,
)

a, x = variables("a x")
GIVEN = {
    "converges": tends_to(n, s(n), 2),
    "diverges": diverges(n, r(n)),
    "above": for_all(n, n >= 3, s(n) >= x),
    "positive": x > 0,
}


def prove(goal, argument):
    Theorem("", Statement(given=GIVEN, then=goal), argument).sequent()


@pytest.mark.parametrize(
    ("sequence", "value", "how"),
    [
        (s(n + 1) * s(n) - 3 / n, 4, {}),
        (abs(-s(n)) / (1 + s(n) / r(n)), 2, {}),
        (exp(1 / n) + log(s(n) / 2) + (s(n) - 1) ** a, 2, {}),
        (s(n) / (s(n) + x), 2 / (2 + x), {}),
        ((n + 1) / n, 1, {"via": 1 + 1 / n}),
        (x / (n * s(n)), 0, {"between": (0, 1 / n)}),
    ],
)
def test_a_limit_is_found_and_no_other(sequence, value, how):
    def argument(proof):
        limit(proof, proof.goal, *GIVEN, **how)

    prove(tends_to(n, sequence, value), argument)
    with pytest.raises(Refused):
        prove(tends_to(n, sequence, value + 1), argument)


@pytest.mark.parametrize(
    ("sequence", "how"),
    [(1 / (s(n) - 2), {}), (log(s(n) - 2), {}), (r(n), {}), (s(n), {"via": 1 / n})],
)
def test_no_limit_is_made_up(sequence, how):
    with pytest.raises(Refused):
        prove(tends_to(n, sequence, 0), lambda proof: limit(proof, proof.goal, *GIVEN, **how))


def test_only_a_weak_inequality_passes_to_the_limit():
    def argument(proof):
        in_the_limit(proof, proof.goal, n, s(n) >= x, *GIVEN)

    prove(x <= 2, argument)
    with pytest.raises(Refused):
        prove(x < 2, argument)


def test_what_holds_for_large_n():
    def above(bound):
        def argument(proof):
            close = near(proof, proof["converges"], Fraction(1, 2))
            for_large(proof, n, s(n) + r(n) > bound, close, proof["diverges"](5))

        prove(eventually(n, s(n) + r(n) > bound), argument)

    above(6)
    with pytest.raises(Refused):
        above(7)


def test_logarithms_need_positive_factors():
    def argument(proof):
        by_logarithms(proof, proof.goal, "positive")

    prove((x * exp(a)) ** a / x == x ** (a - 1) * exp(a * a), argument)
    prove(log(x**a / 2) == a * log(x) - log(2), argument)
    for wrong in (x**a * x == x**a, a**x * a == a ** (x + 1), a**x > 0):
        with pytest.raises(Refused):
            prove(wrong, argument)
