"""(2.3) as one would write it in mpmath for one family: equal priors, no error control.

Each version but `as_printed` is as lean as its family allows: closed forms where they exist, one
interval to a decision, and no value of a distribution function twice. They return the columns.
"""

from fractions import Fraction

import mpmath

DIGITS = 50
mp = mpmath.MPContext()
mp.dps = DIGITS


def ordered(parameters, cut, cdf, n):
    """For a monotone likelihood ratio: log(p_b / p_a) = level at `cut(a, b, level)`, for a < b."""
    parameters, m = [mp.mpf(x) for x in parameters], len(parameters)
    columns = [[mp.one] * m]
    for _ in range(n):
        new = [[mp.zero] * m for _ in range(m)]
        for column in filter(all, columns):
            logs, hull = [mp.log(y) for y in column], [(0, -mp.inf)]
            for i in range(1, m):
                while hull:
                    k, start = hull[-1]
                    if (x := cut(parameters[k], parameters[i], logs[k] - logs[i])) > start:
                        break
                    hull.pop()
                if x < mp.inf:
                    hull.append((i, x))
            for k, parameter in enumerate(parameters):
                below = [0, *(cdf(parameter, x) for _, x in hull[1:]), 1]
                for (i, _), low, high in zip(hull, below, below[1:], strict=False):
                    new[i][k] += column[k] * (high - low)
        columns = new
    return columns


def pair(interval, cdfs, n):
    """For two hypotheses, with log(p_0 / p_1) > level on `interval(level)`, which may be None."""
    columns = [[mp.one] * 2]
    for _ in range(n):
        new = [[mp.zero] * 2, [mp.zero] * 2]
        for column in columns:
            ends = interval(mp.log(column[1] / column[0]))
            for k, cdf in enumerate(cdfs):
                inside = column[k] * (cdf(ends[1]) - cdf(ends[0])) if ends else 0
                new[0][k] += inside
                new[1][k] += column[k] - inside
        columns = new
    return columns


def finite(rows, n):
    """Until the matrix stops changing, if that is sooner. The masses are floats or fractions."""
    m, columns = len(rows), [[rows[0][0] ** 0] * len(rows)]
    for _ in range(n):
        earlier, columns = columns, [[0] * m for _ in range(m)]
        for column in earlier:
            for masses in zip(*rows, strict=True):
                joint = [y * p for y, p in zip(column, masses, strict=True)]
                best = joint.index(max(joint))
                columns[best] = [a + b for a, b in zip(columns[best], joint, strict=True)]
        if columns == earlier:
            break
    return columns


def bernoullis(ps, n):
    return finite([[1 - Fraction(p), Fraction(p)] for p in ps], n)


def binomials(ps, n):
    ps = map(mp.mpf, ps)
    return finite(
        [[mp.binomial(20, x) * p**x * (1 - p) ** (20 - x) for x in range(21)] for p in ps], n
    )


def as_printed(means, n):
    """Normal laws, with (2.3) taken term by term: each region from all its rivals."""
    means, m = [mp.mpf(mean) for mean in means], len(means)
    columns = [[mp.one] * m]
    for _ in range(n):
        new = [[mp.zero] * m for _ in range(m)]
        for column in filter(all, columns):
            heights = [mp.log(y) - mean**2 / 2 for y, mean in zip(column, means, strict=True)]
            for i in range(m):
                low, high = -mp.inf, mp.inf
                for k in set(range(m)) - {i}:
                    cut = (heights[k] - heights[i]) / (means[i] - means[k])
                    low, high = (max(low, cut), high) if k < i else (low, min(high, cut))
                for k in range(m if low < high else 0):
                    new[i][k] += column[k] * (mp.ncdf(high - means[k]) - mp.ncdf(low - means[k]))
        columns = new
    return columns


def normals(means, n):
    return ordered(
        means, lambda a, b, level: (a + b) / 2 + level / (b - a), lambda a, x: mp.ncdf(x - a), n
    )


def logistics(means, n):
    def cut(a, b, level):
        if abs(level) >= b - a:
            return level * mp.inf
        root, edge = mp.exp(level / 2), mp.exp((b - a) / 2)
        return (a + b) / 2 + mp.log((root * edge - 1) / (edge - root))

    return ordered(means, cut, lambda a, x: 1 / (1 + mp.exp(a - x)), n)


def gennorms(means, n):
    """Of shape 3/2."""

    def cut(a, b, level):
        return mp.findroot(lambda x: abs(x - a) ** 1.5 - abs(x - b) ** 1.5 - level, (a + b) / 2)

    def cdf(a, x):
        inner = mp.gammainc(mp.mpf(2) / 3, 0, abs(x - a) ** 1.5, regularized=True)
        return (1 + mp.sign(x - a) * inner) / 2

    return ordered(means, cut, cdf, n)


def expcoshes(means, n):
    total = 2 * mp.besselk(0, 1)
    return ordered(
        means,
        lambda a, b, level: (a + b) / 2 + mp.asinh(level / (2 * mp.sinh((b - a) / 2))),
        lambda a, x: 0.5 + mp.quad(lambda u: mp.exp(-mp.cosh(u)), [0, x - a]) / total,
        n,
    )


def betas(shapes, n):
    """beta(a, 7 - a)"""
    logs = {mp.mpf(a): mp.log(mp.beta(a, 7 - mp.mpf(a))) for a in shapes}
    return ordered(
        shapes,
        lambda a, b, level: 1 / (1 + mp.exp((level + logs[b] - logs[a]) / (a - b))),
        lambda a, x: mp.betainc(a, 7 - a, 0, x, regularized=True),
        n,
    )


def exponentials(rates, n):
    """In decreasing order."""

    def cut(a, b, level):
        x = (level + mp.log(a / b)) / (a - b)
        return x if x > 1e-40 else -mp.inf

    return ordered(rates, cut, lambda a, x: -mp.expm1(-a * x), n)


def poissons(means, n):
    def cut(a, b, level):
        x = mp.floor((level + b - a) / mp.log(b / a))
        return x if x >= 0 else -mp.inf

    def cdf(a, x):
        total = term = mp.exp(-a)
        for count in range(1, int(x) + 1):
            term *= a / count
            total += term
        return total

    return ordered(means, cut, cdf, n)


def erlangs(powers, n):
    """The densities x^a exp(-x) / a!, of which nothing more is known."""
    return ordered(
        powers,
        lambda a, b, level: mp.root(mp.exp(level) * mp.factorial(b) / mp.factorial(a), int(b - a)),
        lambda a, x: mp.quad(lambda u: u**a * mp.exp(-u), [0, x]) / mp.factorial(a),
        n,
    )


def _roots(a, b, c):
    """Where a x^2 + b x + c is positive, for a < 0."""
    if (square := b * b - 4 * a * c) <= 0:
        return None
    root = mp.sqrt(square)
    return (root - b) / (2 * a), (-root - b) / (2 * a)


def unequal_normals(n):
    """normal(0,1) and normal(1,2)"""
    return pair(
        lambda level: _roots(-0.375, -0.25, 0.125 + mp.ln2 - level),
        [mp.ncdf, lambda x: mp.ncdf((x - 1) / 2)],
        n,
    )


def laplaces(n):
    """laplace(0,1) and laplace(1,2)"""

    def interval(level):
        if (excess := mp.ln2 + 0.5 - level) <= 0:
            return None
        return -2 * excess, excess / 1.5 if excess < 1.5 else 2 * excess - 2

    def cdf(u):
        return mp.exp(u) / 2 if u < 0 else 1 - mp.exp(-u) / 2

    return pair(interval, [cdf, lambda x: cdf((x - 1) / 2)], n)


def cauchys(n):
    """cauchy(0,1) and cauchy(1,2), which are unstable: each step needs two more digits."""

    def interval(level):
        ratio = 2 * mp.exp(level)
        if ratio > 1:
            return _roots(1 - ratio, -2, 5 - ratio)
        ends = _roots(ratio - 1, 2, ratio - 5)  # here it is the outside: once round the circle
        return (ends[1], (ends[0],)) if ends else (-mp.inf, mp.inf)

    def cdf(loc, scale):
        def at(x):
            return 1 + at(x[0]) if isinstance(x, tuple) else mp.atan((x - loc) / scale) / mp.pi

        return at

    with mp.workdps(DIGITS + 2 * n):
        return pair(interval, [cdf(0, 1), cdf(1, 2)], n)


def normal_and_logistic(n):
    """normal(0,1) and logistic(0,1)"""
    offset = mp.log(2 * mp.pi) / 2

    def log_ratio(x):
        return 2 * mp.log(2 * mp.cosh(x / 2)) - x * x / 2 - offset

    def interval(level):
        if level >= log_ratio(0):
            return None
        x = abs(mp.findroot(lambda x: log_ratio(x) - level, 2 * mp.sqrt(log_ratio(0) - level)))
        return -x, x

    return pair(interval, [mp.ncdf, lambda x: 1 / (1 + mp.exp(-x))], n)


def uniform_and_normal(n):
    """normal(0,1) and uniform(-2,2)"""
    offset = mp.log(8 / mp.pi) / 2
    outside = 2 * mp.ncdf(-2)
    columns = [[mp.one] * 2]
    for _ in range(n):
        new = [[mp.zero] * 2, [mp.zero] * 2]
        for y, z in columns:
            x = min(2, mp.sqrt(max(0, 2 * (offset + mp.log(y / z))))) if z else 2
            for k, won in enumerate((y * (outside + mp.erf(x / mp.sqrt(2))), z * x / 2)):
                new[0][k] += won
                new[1][k] += (y, z)[k] - won
        columns = new
    return columns
