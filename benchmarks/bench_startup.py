"""How soon the command answers, or refuses."""

import subprocess
import sys
from functools import partial

from benchmarks.harness import CLI, Measurement, run, seconds

PAIR = "normal(-1,1)", "normal(1,1)"
ANSWERED = {
    "--help": ["--help"],
    "iterate --help": ["iterate", "--help"],
    "iterate, one value of a symmetric pair": ["iterate", *PAIR, "--n", "10"],
    "iterate, one value of three normals": ["iterate", *PAIR, "normal(2,3)", "--n", "10"],
    "iterate, one value of a finite model": ["iterate", "bernoulli(0.3)", "bernoulli(0.6)", "-n3"],
}
REFUSED = [
    [*PAIR, "--n", "9^9^9"],
    [*PAIR, "--n", "1e999999999"],
    [*PAIR, "--n", "1..1e12"],
    [*PAIR, "--n", "1e30", "--digits", "1000"],
    [*PAIR, "normal(2,3)", "--n", "1e12", "--arithmetic", "mpmath"],
    ["--psi", "(9+y-y)^(9+y-y)^(9+y-y)", "--y1", "1/2"],
    ["--psi", "(" * 5000 + "y" + ")" * 5000, "--y1", "1/2"],
    ["density((9+x-x)^(9+x-x)^(9+x-x),0,1)", "uniform(0,1)"],
    ["poisson(1e30)", "poisson(1)"],
]


def refuse(arguments):
    """Run under a cap of 1 GB and 10 s, and require the status of unusable input."""
    capped = ["prlimit", f"--as={1 << 30}", "--cpu=10", *CLI, "iterate", *arguments]
    assert subprocess.run(capped, capture_output=True).returncode == 2, arguments


def measurements():
    sympy = seconds(partial(run, sys.executable, "-c", "import sympy"), 5)
    for case, arguments in ANSWERED.items():
        ratio = seconds(partial(run, *CLI, *arguments), 5) / sympy
        yield Measurement(case, ratio, "x importing SymPy", at_most=1)
    slowest = max(seconds(partial(refuse, arguments), 1) for arguments in REFUSED)
    yield Measurement(
        f"the slowest of {len(REFUSED)} refusals past a limit", slowest, "s", at_most=1
    )
