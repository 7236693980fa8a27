"""Large n without symmetry, by the whole command, against a plain loop in doubles."""

import math
import os
import shutil
import subprocess
import tempfile
from functools import partial

from benchmarks.harness import CLI, Measurement, megabytes, run, seconds
from proofs_check import Model, iterate

PAIR = "normal(-1,1)", "normal(1,1)", "--prior", "0.3,0.7"
UNEQUAL = "--prior", "0.4,0.6"
FAMILIES = [
    *(
        (*pair.split(), *UNEQUAL)
        for pair in (
            "logistic(-1,1) logistic(1,1)",
            "laplace(-1,1) laplace(1,1)",
            "cauchy(-1,1) cauchy(1,1)",
            "t(4,0,1) t(4,1,1)",
            "gennorm(0,1,1.5) gennorm(1,1,1.5)",
            "expcosh(0,1,1) expcosh(1,1,1)",
            "beta(1,3) beta(2,2)",
            "gamma(2,1) gamma(3,1)",
            "exponential(1) exponential(2)",
            "lognormal(0,1) lognormal(1,1)",
            "weibull(2,1) weibull(3,1)",
            "gumbel(0,1) gumbel(1,1)",
            "pareto(2,1) pareto(3,1)",
            "uniform(0,1) uniform(0,2)",
            "mixture(0.5*normal(0,1),0.5*normal(1,1)) normal(2,1)",
            "density(exp(-x-exp(-x)),-inf,inf) logistic(0,1)",
            "binomial(10,0.3) binomial(10,0.5)",
            "poisson(1) poisson(3)",
            "geometric(1/2) geometric(1/3)",
            "negbinomial(3,0.5) negbinomial(3,0.3)",
        )
    ),
    *([f"normal({2 * k},1)" for k in range(m)] for m in (5, 10)),
]
_GP = """default(realprecision, 50)
root = sqrt(2); odds = log(3/7);
F(x) = erfc(-x / root) / 2;
a = F(-odds/2 - 1); b = F(odds/2 - 1);
{for(k = 2, 5000, s = (odds + log((1 - a) / b)) / 2; t = (odds + log(a / (1 - b))) / 2;
a = (1 - a) * F(-s - 1) + a * F(-t - 1); b = b * F(s - 1) + (1 - b) * F(t - 1))};
print(0.3 * a + 0.7 * b)"""


def doubles(n):
    """The risk of PAIR, from its two errors."""
    erfc, log, root, odds = math.erfc, math.log, math.sqrt(2), math.log(3 / 7)
    a, b = erfc((1 + odds / 2) / root) / 2, erfc((1 - odds / 2) / root) / 2
    for _ in range(n - 1):
        s, t = (odds + log((1 - a) / b)) / 2, (odds + log(a / (1 - b))) / 2
        a = ((1 - a) * erfc((1 + s) / root) + a * erfc((1 + t) / root)) / 2
        b = (b * erfc((1 - s) / root) + (1 - b) * erfc((1 - t) / root)) / 2
    return 0.3 * a + 0.7 * b


def _command(*words, repeats=3):
    return seconds(partial(run, *CLI, "iterate", *words), repeats)


def measurements():
    model = Model(*PAIR[:2], prior=PAIR[-1])
    assert abs(doubles(1000) / float(iterate(model, 1000).rows[0].risk) - 1) < 1e-10
    loop, base = 1000 * seconds(partial(doubles, 10**6)), _command(*PAIR, "--n", "1e9")
    yield Measurement("unequal priors, n = 10^9", loop / base, "x faster than doubles", 400)
    unit = "x the time of that"
    yield Measurement("n = 10^100", _command(*PAIR, "--n", "1e100") / base, unit, at_most=3)
    yield Measurement("--until 1e-12", _command(*PAIR, "--until", "1e-12") / base, unit, at_most=3)
    three = _command("normal(0,1)", "normal(1,1)", "normal(2,1)", "--n", "1e9")
    yield Measurement("three normals, n = 10^9", three / base, unit, at_most=10)
    for words in FAMILIES:
        case = " ".join(words[:2]) + f", m = {len(words)}" * (words[2] != "--prior")
        yield Measurement(
            f"{case}, n = 10^9", _command(*words, "--n", "1e9", repeats=1) / base, unit
        )

    if gp := shutil.which("gp"):
        script = partial(subprocess.check_output, [gp, "-q"], input=_GP, text=True)
        ours = partial(iterate, model, 5000, digits=50)
        assert abs(float(script().replace(" ", "")) / float(ours().rows[0].risk) - 1) < 1e-14
        case = "unequal priors, 5,000 steps at 50 digits"
        yield Measurement(case, seconds(script) / seconds(ours), "x faster than PARI/GP", 2)
    with tempfile.TemporaryDirectory() as folder:
        rows = *PAIR, "--n", "1..1e6", "--output", os.path.join(folder, "rows.csv")
        yield Measurement("a million rows", megabytes(*CLI, "iterate", *rows), "MB", at_most=200)
