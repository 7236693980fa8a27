"""The recursion for any model, against plain versions of (2.3) in mpmath and in `Fraction`."""

import tracemalloc
from fractions import Fraction

import mpmath

import proofs_check
from benchmarks.harness import CLI, Measurement, run, seconds

DIGITS = 50


def plain_normals(means, n):
    """Equal priors and unit variances: each decision region is one interval."""
    with mpmath.workdps(DIGITS):
        means, m = [mpmath.mpf(mean) for mean in means], len(means)
        columns = [[mpmath.mpf(1)] * m]
        for _ in range(n):
            new = [[mpmath.mpf(0)] * m for _ in range(m)]
            for column in filter(all, columns):
                heights = [
                    mpmath.log(y) - mean**2 / 2 for y, mean in zip(column, means, strict=True)
                ]
                for i in range(m):
                    low, high = -mpmath.inf, mpmath.inf
                    for k in range(m):
                        if k != i:
                            cut = (heights[k] - heights[i]) / (means[i] - means[k])
                            low, high = (max(low, cut), high) if k < i else (low, min(high, cut))
                    for k in range(m if low < high else 0):
                        mass = mpmath.ncdf(high - means[k]) - mpmath.ncdf(low - means[k])
                        new[i][k] += column[k] * mass
            columns = new
    return columns


def plain_bernoullis(ps):
    """Equal priors, until the matrix stops changing."""
    columns, earlier = [[Fraction(1)] * 2, [Fraction(0)] * 2], None
    while columns != earlier:
        earlier, columns = columns, [[Fraction(0)] * 2 for _ in ps]
        for column in earlier:
            for masses in ps, [1 - p for p in ps]:
                joint = [y * p for y, p in zip(column, masses, strict=True)]
                for k in 0, 1:
                    columns[joint.index(max(joint))][k] += joint[k]
    return columns


def _normals(means):
    return [f"normal({mean},1)" for mean in means]


def _iterate(hypotheses, n):
    (row,) = proofs_check.iterate(proofs_check.Model(hypotheses), n, digits=DIGITS).rows
    assert row.accuracy != "estimated"


def _against_mpmath(name, means, n, target):
    # The plain loop is timed on a quarter of the steps: its later ones cost no less.
    plain = 4 * seconds(lambda: plain_normals(means, n // 4), 1)
    ours = seconds(lambda: _iterate(_normals(means), n), 2)
    unit = "x faster than plain mpmath"
    return Measurement(f"{name}, n = {n}, certified", plain / ours, unit, at_least=target)


def _peak_bytes(n):
    tracemalloc.start()
    _iterate(_normals([-1, 0, 1.5]), n)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    return peak


def measurements():
    yield _against_mpmath("3 normals", ["-1", "0", "1.5"], 1000, 4)
    yield _against_mpmath("3 close normals", ["-0.2", "0", "0.3"], 1000, 4)
    yield _against_mpmath("10 normals", [str(k) for k in range(10)], 100, 4)
    yield _against_mpmath("10 close normals", [str(k * 3 / 10) for k in range(10)], 100, 4)
    yield _against_mpmath("20 normals", [str(k / 2) for k in range(20)], 12, None)

    rare = ["bernoulli(0.001)", "bernoulli(0.0001)"]
    plain = seconds(lambda: plain_bernoullis([Fraction(1, 1000), Fraction(1, 10000)]), 1)
    unit, case = "x faster than Fraction", "rare Bernoulli pair until it freezes"
    yield Measurement(case, plain / seconds(lambda: _iterate(rare, 10**9)), unit, at_least=50)
    command = seconds(lambda: run(*CLI, "iterate", *rare, "--n", "1e9"))
    yield Measurement(f"{case}, command line", plain / command, unit)

    short, long = (seconds(lambda n=n: _iterate(_normals([-1, 0, 1.5]), n), 1) for n in (500, 5000))
    yield Measurement("3 normals, n = 5000", long / short, "x the time of n = 500", at_most=15)
    growth = _peak_bytes(2000) / _peak_bytes(200)
    yield Measurement("3 normals, n = 2000", growth, "x the memory of n = 200", at_most=2)
