"""`optimal` at n = 1000, beside a plain lower bound on a fixed table and grid, and at larger n."""

from functools import partial

import numpy as np
from flint import arb

from benchmarks.harness import Measurement, seconds, time_ratio
from proofs_check import Model, optimal

_NORMAL = Model("normal(-1,1)", "normal(1,1)", prior="0.3,0.7")
_OTHERS = [
    Model("laplace(-1,1)", "laplace(1,1)"),
    Model("exponential(1)", "exponential(2)"),
    Model("bernoulli(1/2)", "bernoulli(4/5)"),
]


def _plain_work(n=1000, nodes=100_001, directions=80):
    """The table and the interpolations that reach 1e-6 for the normal pair without adapting."""
    logs, root = np.linspace(-20, 20, nodes), arb(2).sqrt()
    risks = [
        float((z.exp() * ((1 + z / 2) / root).erfc() + ((1 - z / 2) / root).erfc()).lower()) / 2
        for z in map(arb, logs.tolist())
    ]
    levels, risks = np.exp(logs), np.array(risks)
    grid = np.exp(0.01 * np.sinh(np.linspace(-7.5, 7.5, directions)))
    for _ in range(n):
        sum(np.interp(np.outer(x * grid, grid), levels, risks) for x in (1e-3, 1e3)).min(axis=0)


def measurements():
    for model in _NORMAL, *_OTHERS:
        ours = partial(optimal, model, 1000)
        name = f"{model}, n = 1000"
        yield Measurement(name, ours().rows[0].gap, "relative gap", at_most=1e-6)
        yield Measurement(name, time_ratio(ours, _plain_work, 1), "x the plain lower bound alone")
    small, large = (seconds(partial(optimal, _NORMAL, n), 1) for n in (1000, 10_000))
    yield Measurement("ten times n", large / small, "x the time", at_most=15)
