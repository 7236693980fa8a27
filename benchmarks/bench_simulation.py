"""`simulate` against a loop over samples, and its memory as the samples grow."""

import math
import random

from benchmarks.harness import CLI, Measurement, megabytes, seconds
from proofs_check import Model, iterate, simulate

STEPS = 20
UNIT = "x faster than a per-sample Python loop"


def normal(mean, sd):
    height = 1 / (sd * math.sqrt(2 * math.pi))
    return (
        f"normal({mean},{sd})",
        lambda: random.gauss(mean, sd),
        lambda x: height * math.exp(-(((x - mean) / sd) ** 2) / 2),
    )


def poisson(mean):
    weights = [math.exp(-mean) * mean**k / math.factorial(k) for k in range(30)]
    return f"poisson({mean})", lambda: random.choices(range(30), weights)[0], weights.__getitem__


def bernoulli(p):
    return f"bernoulli({p})", lambda: random.random() < p, lambda x: p if x else 1 - p


CASES = {
    "two normals": [normal(-1, 1), normal(1, 1)],
    "three unequal normals": [normal(-1, 1), normal(0, 2), normal(1.5, 1)],
    "two Poisson laws": [poisson(1), poisson(3)],
    "two Bernoulli laws": [bernoulli(0.1), bernoulli(0.01)],
}


def loop(model, laws, samples):
    """Rule (2.1) as it is printed, in doubles and with no care for ties."""
    size, errors = len(laws), 0
    matrices = [[[1.0] * size] * size]
    matrices += [[list(map(float, y)) for y in r.matrix] for r in iterate(model, "1..19").rows]
    for _ in range(samples):
        truth, decision = random.randrange(size), 0
        for matrix in matrices:
            x = laws[truth][1]()
            decision = max(range(size), key=lambda k: laws[k][2](x) * matrix[k][decision])
        errors += decision != truth
    return errors


def measurements():
    few, many = 10_000, 1_000_000
    for case, laws in CASES.items():
        model = Model(*(law[0] for law in laws))
        plain = seconds(lambda: loop(model, laws, few), 2) / few  # noqa: B023
        ours = seconds(lambda: simulate(model, STEPS, samples=many), 2) / many  # noqa: B023
        yield Measurement(f"simulate, {case}", plain / ours, UNIT, at_least=50)
    line = (*CLI, "simulate", "normal(-1,1)", "normal(1,1)", "--n", "3", "--samples")
    growth = megabytes(*line, "1e7") / megabytes(*line, "1e5")
    yield Measurement("simulate, 10^7 paths", growth, "x the memory of 10^5 paths", at_most=1.1)
