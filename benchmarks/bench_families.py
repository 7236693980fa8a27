"""The step and the jump for the skewed and countable families, against plain mpmath."""

from functools import partial

import proofs_check
from benchmarks.harness import Measurement, time_ratio
from benchmarks.plain_recursion import DIGITS, mp, ordered, pair

STEPS = 200  # too few for a jump


def _above(x, least=1e-40):
    return x if x > least else -mp.inf


def gammas(n):
    def cut(a, b, level):
        return mp.exp((level + logs[b] - logs[a]) / (b - a))

    logs = {mp.mpf(a): mp.loggamma(a) for a in (1.5, 2.5, 4.5)}
    return ordered(logs, cut, lambda a, x: mp.gammainc(a, 0, x, regularized=True), n)


def students(n):
    """t(3,0,1) against t(3,1,2)"""

    def interval(level):
        # The density is a multiple of scale^3 / (3 scale^2 + (x - loc)^2)^2.
        r = mp.sqrt(8 * mp.exp(level))
        a, c = r - 1, 3 * r - 13
        root = mp.sqrt(max(1 - a * c, 0))
        return ((-1 - root) / a, 0), ((-1 + root) / a, a < 0)  # 1 if it passes through infinity

    def cdf(loc, scale, end):
        u = (end[0] - loc) / scale
        tail = mp.betainc(1.5, 0.5, 0, 3 / (3 + u * u), regularized=True) / 2
        return end[1] + (tail if u < 0 else 1 - tail)

    return pair(interval, [partial(cdf, 0, 1), partial(cdf, 1, 2)], n)


def lognormals(n):
    def cut(a, b, level):
        return mp.exp(level / (b - a) + (a + b) / 2)

    return ordered([0, 1, 2.5], cut, lambda a, x: mp.ncdf(mp.log(x) - a), n)


def weibulls(n):
    def cut(a, b, level):
        square = (level + 2 * mp.log(b / a)) / (a**-2 - b**-2)
        return mp.sqrt(square) if square > 1e-40 else -mp.inf

    return ordered([1, 1.5, 2.5], cut, lambda a, x: -mp.expm1(-((x / a) ** 2)), n)


def gumbels(n):
    def cut(a, b, level):
        hazard = (b - a - level) / (mp.exp(b) - mp.exp(a))
        return -mp.log(hazard) if hazard > 1e-40 else mp.inf

    return ordered([0, 1, 2.5], cut, lambda a, x: mp.exp(-mp.exp(a - x)), n)


def paretos(n):
    def cut(a, b, level):
        return _above(mp.expm1((level + mp.log(a / b)) / (a - b))) + 1

    return ordered([4.5, 2.5, 1.5], cut, lambda a, x: 1 - x**-a, n)


def negbinomials(size, n):
    def cut(a, b, level):
        return _above(mp.floor((level + size * mp.log(a / b)) / mp.log((1 - b) / (1 - a))), -1)

    def cdf(p, x):
        total = term = p**size
        for count in range(1, int(x) + 1):
            term *= (1 - p) * (count + size - 1) / count
            total += term
        return total

    return ordered(["0.7", "0.4", "0.15"], cut, cdf, n)


CASES = {
    "gamma(1.5) gamma(2.5) gamma(4.5)": gammas,
    "t(3,0,1) t(3,1,2)": students,
    "lognormal(0,1) lognormal(1,1) lognormal(2.5,1)": lognormals,
    "weibull(2,1) weibull(2,1.5) weibull(2,2.5)": weibulls,
    "gumbel(0) gumbel(1) gumbel(2.5)": gumbels,
    "pareto(4.5) pareto(2.5) pareto(1.5)": paretos,
    "geometric(0.7) geometric(0.4) geometric(0.15)": partial(negbinomials, 1),
    "nbinom(2.5,0.7) nbinom(2.5,0.4) nbinom(2.5,0.15)": partial(negbinomials, mp.mpf(2.5)),
}


def _row(laws, n, **options):
    (row,) = proofs_check.iterate(proofs_check.Model(laws.split()), n, **options).rows
    assert row.accuracy != "estimated"
    return row


def measurements():
    for laws, baseline in CASES.items():
        ours = partial(_row, laws, STEPS, digits=DIGITS)
        columns = baseline(STEPS)
        rho = mp.fsum(column[k] for k, column in enumerate(columns))
        assert abs(ours().rho.mpf() * len(columns) - rho) < 1e-10, f"{laws}: the two differ"
        faster = time_ratio(partial(baseline, STEPS), ours)
        yield Measurement(f"{laws}, n = {STEPS}", faster, "x faster than plain mpmath", at_least=4)
    normals = partial(_row, "normal(0,1) normal(1,1) normal(2.5,1)", 10**9)
    for laws in list(CASES)[:3]:  # the next three are exponential laws in disguise
        cost = time_ratio(partial(_row, laws, 10**9), normals)
        yield Measurement(f"{laws}, n = 10^9", cost, "x the time for three normal laws")
