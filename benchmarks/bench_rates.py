"""`derive` and `rates`, against a plain mpmath loop and against importing SymPy."""

import sys

import mpmath

from benchmarks.harness import CLI, Measurement, run, seconds
from proofs_check import Psi, rates

MODELS = [
    ("normal(0,1)", "normal(1.3,1)"),
    ("laplace(0.3,2)", "laplace(1.9,2)"),
    ("logistic(1,0.37)", "logistic(2,0.37)"),
    ("cauchy(0,1.3)", "cauchy(2.1,1.3)"),
    ("gennorm(0,1,3)", "gennorm(0.7,1,3)"),
    ("expcosh(0,1.3,0.8)", "expcosh(1.1,1.3,0.8)"),
    ("beta(2.7,1.3)", "beta(1.3,2.7)"),
    ("--psi", "sin(y)", "--y1", "1/4"),
]
MAPS = {
    "y - y^2": lambda y: y - y * y,
    "sin(y)": mpmath.sin,
    "y*exp(-y)": lambda y: y * mpmath.exp(-y),
}
STEPS = 5_000


def plain_step(psi, digits):
    """The time of one step. A million of them give the constant to about five digits."""

    def loop():
        y = mpmath.mpf(1) / 4
        for _ in range(STEPS):
            y = psi(y)

    with mpmath.workdps(digits):
        return seconds(loop) / STEPS


def measurements():
    for text, psi in MAPS.items():
        for digits in (15, 100, 300):
            spent = seconds(lambda t=text, d=digits: rates(Psi(t, "1/4"), 10, digits=d), 1)
            case = f"the constant of {text} to {digits} digits"
            yield Measurement(case, spent / plain_step(psi, digits), "steps of a plain mpmath loop")
    baseline = seconds(lambda: run(sys.executable, "-c", "import sympy"))
    for model in MODELS:
        for command in ("derive", "rates"):
            spent = seconds(lambda words=(command, *model): run(*CLI, *words), 1)
            case = f"command line: {command} {' '.join(model)}"
            yield Measurement(case, spent / baseline, "x the time of importing SymPy")
