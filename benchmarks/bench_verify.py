"""A whole `verify`: under 30 s on two cores, and under 1 GB."""

import sys
import time

from benchmarks.harness import CLI, Measurement, megabytes, run, seconds

_JOBS = 2


def measurements():
    baseline = seconds(lambda: run(sys.executable, "-c", "import sympy"))
    memory, started = [], time.monotonic()
    work = seconds(
        lambda: memory.append(megabytes(*CLI, "verify", "--jobs", str(_JOBS))), repeats=1
    )
    yield Measurement("verify", time.monotonic() - started, "s by the clock, 2 jobs", at_most=30)
    yield Measurement("verify", work, "s of processor time")
    yield Measurement("verify", work / baseline, "x the time to import SymPy")
    # The peak is of the largest process, so this overstates what they take together.
    yield Measurement("verify", memory[0] * (_JOBS + 1), "MB in all processes", at_most=1000)
    for name, line in {
        "verify, one claim": ("verify", "theorem-3.1"),
        "verify --search": ("verify", "theorem-3.1", "eq-3.7", "m-matrix", "--search"),
        "verify on a model": ("verify", "binomial(3,0.2)", "binomial(3,0.5)", "binomial(3,0.7)"),
        "explain": ("explain", "m-matrix"),
    }.items():
        spent = seconds(lambda line=line: run(*CLI, *line), repeats=1)
        yield Measurement(name, spent / baseline, "x the time to import SymPy")

    from proofs_check import verify

    spent = seconds(lambda: verify("lemma-A.1*", "eq-3.*"), repeats=2)
    yield Measurement(
        "verify(), Lemma A.1 and (3.*)", spent / baseline, "x the time to import SymPy"
    )
