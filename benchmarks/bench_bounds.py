"""`bounds` at m = 50, and beside SymPy's exact algebra and a plain mpmath inverse."""

import random
from fractions import Fraction
from functools import partial

import mpmath
import sympy

from benchmarks.harness import CLI, Measurement, run, seconds
from proofs_check import Model, bounds

_DRAW = random.Random(11)


def _categorical(symbols):
    weights = [_DRAW.randint(1, 99) for _ in range(symbols)]
    return f"categorical({','.join(f'{x}/{sum(weights)}' for x in weights)})"


def _family(template, size):
    return Model(*(template.format(Fraction(k, 41)) for k in _DRAW.sample(range(1, 800), size)))


def _with_sympy(model):
    rows = model.probabilities()
    b = sympy.Matrix([[min(map(Fraction.__truediv__, p, q)) for q in rows] for p in rows])
    return b.det(), b.inv()


def _with_mpmath(size):
    """The determinant and inverse alone, of a matrix that is given."""
    with mpmath.workdps(50):
        b = mpmath.matrix(size)
        for i in range(size):
            for k in range(size):
                b[i, k] = mpmath.exp(-mpmath.mpf(abs(i - k)) / 3)
        return mpmath.det(b), mpmath.inverse(b)


def measurements():
    for size in (5, 20):
        model = Model(*(_categorical(10) for _ in range(size)))
        ratio = seconds(partial(_with_sympy, model), 1) / seconds(partial(bounds, model), 1)
        yield Measurement(f"categorical, m = {size}", ratio, "x faster than SymPy's det and inv")
    baseline = seconds(partial(_with_mpmath, 50))
    families = ("laplace({},1)", "logistic({},1)", "cauchy({},1)", "poisson({})", "exponential({})")
    unequal = ("normal(0,{})", "cauchy({0},{0})", "density({0}*x^({0}-1)*exp(-x^({0})),0,inf)")
    for template in (*families, *unequal):
        spent = seconds(partial(bounds, _family(template, 50), digits=50), 1)
        unit = "x the time of mpmath's det and inverse alone"
        yield Measurement(f"{template.format('.')}, m = 50, 50 digits", spent / baseline, unit)
    line = (*CLI, "bounds", "laplace(0,1)", "laplace(1,1)", "laplace(3,1)")
    importing = seconds(partial(run, CLI[0], "-c", "import sympy"))
    ratio = seconds(partial(run, *line)) / importing
    yield Measurement("the command, m = 3", ratio, "x the time of importing SymPy")
