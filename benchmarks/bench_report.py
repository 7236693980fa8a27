"""Rendering against computing, and the report against `verify`."""

import tempfile
from functools import partial

from benchmarks.harness import CLI, Measurement, run, seconds
from proofs_check import Model, Psi, iterate

FORMATS = ("text", "json", "csv", "markdown", "latex")
MODELS = (
    Psi("y - y^2", y1="1/4"),
    Model("normal(-1,1)", "normal(1,1)"),
    Model("logistic(0,1)", "logistic(3,1)"),
    Model("normal(0,1)", "normal(1,1)", prior="1/3,2/3"),
    Model("bernoulli(0.35)", "bernoulli(0.05)"),  # the rule freezes
    Model("laplace(-1,1)", "laplace(1,1)"),  # the limit is soon reached, and nothing is computed
)


def measurements():
    for model in MODELS:
        compute = partial(iterate, model, "1..10000")
        result, computing = compute(), seconds(compute, repeats=2)
        times = {format: seconds(partial(result.render, format)) for format in FORMATS}
        slowest = max(times, key=times.get)
        case = f"10,000 rows in the slowest of five formats ({slowest}): {model}"
        yield Measurement(case, times[slowest] / computing, "x the time to compute them", at_most=1)

    verifying = seconds(partial(run, *CLI, "verify"), repeats=1)
    with tempfile.TemporaryDirectory() as folder:
        reporting = seconds(partial(run, *CLI, "report", folder), repeats=1)
    yield Measurement("report", reporting / verifying, "x the time of verify", at_most=2)
