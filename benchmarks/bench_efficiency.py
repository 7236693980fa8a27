"""The Chernoff exponent and the risk of Section 4's rule, against plain mpmath and fractions."""

import math
import sys
from fractions import Fraction

import mpmath

from benchmarks.harness import CLI, Measurement, run, seconds
from numeric.core.arithmetic import Multiprecision
from numeric.efficiency.chernoff import chernoff
from numeric.efficiency.risk import Risks
from numeric.model.supports import common_intervals
from proofs_check import Model

PAIRS = [
    ("normal(0,1)", "normal(1.3,2)"),
    ("beta(2,5)", "beta(3.5,1.5)"),
    ("cauchy(0,1)", "cauchy(2,3)"),
    ("gennorm(0,1,3)", "gennorm(0.7,1,3)"),
    ("laplace(0,1)", "laplace(2,3)"),
    ("exponential(2)", "normal(1,1)"),
    ("normal(0,1)", "cauchy(1,1)"),
    ("logistic(0,1)", "logistic(1,2)"),
]


def plain_exponent(model):
    """The zero of the slope by mpmath's secant method over its quadrature; not certified."""
    ops, laws = Multiprecision(62), model.hypotheses
    p, q = (law.log_density(ops) for law in laws)
    ((low, high),) = common_intervals(laws)
    kinks = sorted(ops.number(x) for law in laws for x in law.kinks)
    ends = [far if x is None else ops.number(x) for x, far in [(low, -math.inf), (high, math.inf)]]

    def moment(s, order):
        def integrand(x):
            first, second = p(x), q(x)
            return ops.exp(first + s * (second - first)) * (second - first) ** order

        return ops.mp.quad(integrand, [ends[0], *kinks, ends[1]])

    s = ops.mp.findroot(lambda s: moment(s, 1), (0.5, 0.55), verify=False, maxsteps=8)
    return mpmath.log(moment(s, 0))


def plain_types(model, n):
    """The risk on three symbols, type by type, with `Fraction`."""
    rows, risk = model.probabilities(), Fraction(0)
    for a in range(n + 1):
        for b in range(n - a + 1):
            chances = [p**a * q**b * r ** (n - a - b) for p, q, r in rows]
            risk += math.comb(n, a) * math.comb(n - a, b) * (sum(chances) - max(chances))
    return risk / len(rows)


def measurements():
    for pair in PAIRS:
        model = Model(*pair)
        ratio = seconds(lambda m=model: plain_exponent(m), 1) / seconds(
            lambda m=model: chernoff(m), 1
        )
        yield Measurement(
            f"exponent, {model}", ratio, "x faster than uncertified mpmath", at_least=3
        )
    few, many = (Model(*(f"normal({k},{1 + k / 7})" for k in range(m))) for m in (2, 50))
    ratio = seconds(lambda: chernoff(many)) / seconds(lambda: chernoff(few))
    yield Measurement("exponent, 50 normals (1225 pairs)", ratio, "x the time of one pair")
    dice = Model("categorical(.5,.3,.2)", "categorical(.15,.4,.45)", "categorical(.1,.8,.1)")
    ratio = seconds(lambda: plain_types(dice, 120), 1) / seconds(lambda: Risks(dice)(120))
    yield Measurement("exact risk, 3 symbols, n = 120", ratio, "x faster than with Fraction")
    coins = Risks(Model("bernoulli(0.3)", "bernoulli(0.45)"))
    ratio = seconds(lambda: coins(10**100)) / seconds(lambda: coins(10**5))
    yield Measurement("certified risk, Bernoulli, n = 10^100", ratio, "x the time at n = 10^5")
    command = seconds(lambda: run(*CLI, "efficiency", "normal(-1,1)", "normal(1,1)", "--n", "100"))
    ratio = command / seconds(lambda: run(sys.executable, "-c", "import sympy"))
    yield Measurement("command, normal pair", ratio, "x the time of importing SymPy")
