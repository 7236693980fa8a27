"""The scalar map by steps and by jumps, against plain loops in mpmath and PARI/GP."""

import shutil
import subprocess
from functools import partial

import mpmath as mp

from benchmarks import plain_maps as plain
from benchmarks.harness import CLI, Measurement, megabytes, run, seconds, time_ratio
from proofs_check import Model, Psi, envelopes, first_n, iterate

NORMAL = Model("normal(-1,1)", "normal(1,1)")


def shifts(family, b, *rest):
    return Model(*(f"{family}({sign}{b},{','.join(rest) or 1})" for sign in "-+"))


# The model, its plain psi and y_1, and an n that both step to.
CASES = [
    (NORMAL, lambda: plain.normal(mp.mpf(1)), 2000),
    (shifts("normal", "0.23"), lambda: plain.normal(mp.mpf("0.23")), 2000),
    (shifts("laplace", "0.013"), lambda: plain.laplace(mp.mpf("0.013")), 2000),
    (shifts("logistic", "0.8"), lambda: plain.logistic(mp.mpf("0.8")), 2000),
    (shifts("cauchy", "1.3"), lambda: plain.cauchy(mp.mpf("1.3")), 2000),
    (
        shifts("gennorm", "0.7", "1", "1.6"),
        lambda: plain.gennorm(*map(mp.mpf, ("0.7", "1.6"))),
        200,
    ),
    (shifts("expcosh", "0.6", "2", "1"), lambda: plain.expcosh(mp.mpf("0.6"), mp.mpf(2)), 30),
    (Model("beta(1.5,4)", "beta(4,1.5)"), lambda: plain.beta(mp.mpf(1.5), mp.mpf(4)), 1000),
    (Psi("sin(y)", "1/2"), lambda: (mp.sin, mp.mpf(0.5)), 2000),
]
FAR = ["1e4", "1e6", "1e9", "1e20", "1e50", "1e100", "1e1000"]
_GP = """default(realprecision, 50)
root = sqrt(2); F(x) = erfc(-x / root) / 2;
y = F(-1);
for(k = 2, {}, t = log((1 - y) / y) / 2; y = y * F(t - 1) + (1 - y) * F(-t - 1)); print(y)"""


def _risk(model, n):
    return iterate(model, n, digits=30).rows[0].risk


def plain_step(model, baseline, n, digits):
    """The time of one plain step, once the loop is seen to compute the same thing."""
    with mp.workdps(digits):
        found = []
        spent = seconds(lambda: found.append(plain.loop(*baseline(), n)), 2)
        assert abs(found[0] / _risk(model, n).mpf() - 1) < 1e-20
    return spent / n


def measurements():
    for model, baseline, n in CASES:
        is_main = model == NORMAL
        step = plain_step(model, baseline, n, 50)
        with mp.workdps(50):
            theirs = partial(plain.loop, *baseline(), n)
            faster = time_ratio(theirs, partial(iterate, model, n, digits=50), 7 if is_main else 3)
        unit = "x faster than an mpmath loop"
        yield Measurement(f"{model}: steps, 50 digits", faster, unit, 5 if is_main else 4)
        for digits, far in ((50, FAR), (200, FAR[2::4])):
            step = step if digits == 50 else plain_step(model, baseline, max(n // 10, 4), digits)
            cost = {n: seconds(partial(iterate, model, n, digits=digits), 1) for n in far}
            worst = max(cost, key=cost.get)
            yield Measurement(
                f"{model}: jump, {digits} digits, worst n ({worst})",
                cost[worst] / step,
                "steps of its mpmath loop",
                at_most=5000 if is_main and digits == 50 else None,
            )
    yield from _normal_pair()


def _normal_pair():
    step = plain_step(*CASES[0], 50)
    for case, work in {
        "--until 1e-12": partial(first_n, NORMAL, "1e-12"),
        "1,000 values of n up to 10^1000": partial(
            iterate, NORMAL, [10**k for k in range(1, 1001)]
        ),
        "envelopes at n = 1..1000": partial(envelopes, NORMAL, "1..1000"),
        "envelopes at n = 10^100": partial(envelopes, NORMAL, "1e100"),
    }.items():
        yield Measurement(f"normal pair: {case}", seconds(work, 1) / step, "mpmath steps")
    long = plain_step(NORMAL, CASES[0][1], 30, 1000)
    ours = seconds(partial(iterate, NORMAL, 300, digits=1000)) / 300
    yield Measurement("normal pair: steps, 1,000 digits", long / ours, "x faster than mpmath", 4)

    command = [*CLI, "iterate", *map(str, NORMAL.hypotheses), "--digits", "50", "--n"]
    if gp := shutil.which("gp"):
        for n, ours in (
            (2000, partial(iterate, NORMAL, 2000, digits=50)),
            (20_000, partial(run, *command, "20000")),
        ):
            script = partial(subprocess.check_output, [gp, "-q"], input=_GP.format(n), text=True)
            assert abs(float(script().replace(" ", "")) / float(_risk(NORMAL, n)) - 1) < 1e-14
            theirs = seconds(script, 1)
            case = f"normal pair: n = {n:,}, {'API' if n == 2000 else 'command'}"
            yield Measurement(case, theirs / seconds(ours), "x faster than PARI/GP")
    yield Measurement("normal pair: n = 10^1000", megabytes(*command, "1e1000"), "MB", at_most=200)
    few, many = (megabytes(*command, n, "--arithmetic", "mpmath") for n in ("100", "10000"))
    yield Measurement("normal pair: memory, 10,000 steps", many / few, "x 100 steps", at_most=1.05)
