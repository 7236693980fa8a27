"""(2.3) written naively, in mpmath and `Fraction`. It shares no code with the product.

>>> [step.risk for step in run(["bernoulli(1/2)", "bernoulli(4/5)"], 2)]
[Fraction(7, 20), Fraction(61, 200)]

A hypothesis is its notation, with plain fractions or decimals as parameters, a `density`, `Shaped`
or `Counts`. Finite models give fractions; the others give floats of `mp`, whose last digits are not
reliable.
"""

import bisect
import itertools
import math
import re
from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction
from functools import cache

import mpmath

mp = mpmath.MPContext()
_INF = "-inf", "inf"


@dataclass
class Step:
    matrix: list
    risk: object
    blind: bool = False  # a crossing lay nearer to the end of a support than the digits can show


@dataclass
class Law:
    log_density: Callable
    cdf: Callable
    sf: Callable
    low: object = -mp.inf
    high: object = mp.inf
    centre: object = 0
    width: object = 1
    parts: object = ()  # of a mixture

    def mass(self, a, b):
        def below(x):
            return 0 if x <= self.low else 1 if x >= self.high else self.cdf(x)

        def above(x):
            return 1 if x <= self.low else 0 if x >= self.high else self.sf(x)

        return above(a) - above(b) if a >= self.centre else below(b) - below(a)


@dataclass
class Counts:
    """A hypothesis with the masses k -> `mass(k)`, on all of 0, 1, 2, ..."""

    mass: Callable


def real(x):
    if isinstance(x, mp.mpf):
        return x
    x = Fraction(x)
    return mp.mpf(x.numerator) / x.denominator


def density(f, low, high, centre=0):
    """A hypothesis with the density f, a function of floats of `mp`. None is an infinite end."""

    def law():
        a, b = -mp.inf if low is None else real(low), mp.inf if high is None else real(high)
        c = real(centre)

        def integral(start, stop):
            return mp.quad(f, [start, *[c] * (start < c < stop), stop])

        cdf, sf = cache(lambda x: integral(a, x)), cache(lambda x: integral(x, b))
        return Law(lambda x: mp.log(f(x)), cdf, sf, a, b, c)

    return law


# The support, the density in notation and as a function, the cdf and the survival function.
SHAPES = {
    "rayleigh": (
        *(0, None, "2*U*exp(-U^2)", lambda u: 2 * u * mp.exp(-u * u)),
        *(lambda u: -mp.expm1(-u * u), lambda u: mp.exp(-u * u)),
    ),
    "erlang": (
        *(0, None, "U*exp(-U)", lambda u: u * mp.exp(-u)),
        *(lambda u: mp.gammainc(2, 0, u), lambda u: (1 + u) * mp.exp(-u)),
    ),
    "lomax": (
        *(0, None, "2/(1+U)^3", lambda u: 2 / (1 + u) ** 3),
        *(lambda u: u * (2 + u) / (1 + u) ** 2, lambda u: 1 / (1 + u) ** 2),
    ),
    "parabola": (
        *(-1, 1, "3*(1-U^2)/4", lambda u: 3 * (1 - u) * (1 + u) / 4),
        *(lambda u: (1 + u) ** 2 * (2 - u) / 4, lambda u: (1 - u) ** 2 * (2 + u) / 4),
    ),
    "triangle": (
        *(-1, 1, "(1-abs(U))", lambda u: 1 - abs(u)),
        lambda u: (1 + u) ** 2 / 2 if u < 0 else 1 - (1 - u) ** 2 / 2,
        lambda u: (1 - u) ** 2 / 2 if u > 0 else 1 - (1 + u) ** 2 / 2,
    ),
    "ramp": (
        *(0, 1, "(1/2+U)", lambda u: 0.5 + u),
        *(lambda u: u * (1 + u) / 2, lambda u: (1 - u) * (2 + u) / 2),
    ),
    "student": (
        *(None, None, "(2+U^2)^(-3/2)", lambda u: (2 + u * u) ** -1.5),
        *(lambda u: _student_tail(-u), lambda u: _student_tail(u)),
    ),
}


def _student_tail(u):
    root = mp.sqrt(2 + u * u)
    return 1 / (root * (root + u)) if u > 0 else (1 - u / root) / 2


@dataclass
class Shaped:
    """One of `SHAPES`, moved and stretched. As text it is a `density(...)`."""

    shape: str
    loc: Fraction
    scale: Fraction

    def _ends(self):
        return [None if u is None else self.loc + self.scale * u for u in SHAPES[self.shape][:2]]

    def __str__(self):
        formula = SHAPES[self.shape][2].replace("U", f"((x-({self.loc}))/({self.scale}))")
        low, high = (inf if x is None else x for x, inf in zip(self._ends(), _INF, strict=True))
        return f"density({formula}/({self.scale}),{low},{high})"

    def __call__(self):
        loc, scale, (f, cdf, sf) = real(self.loc), real(self.scale), SHAPES[self.shape][3:]
        return Law(
            lambda x: mp.log(max(f((x - loc) / scale), 0) / scale),
            lambda x: cdf((x - loc) / scale),
            lambda x: sf((x - loc) / scale),
            *(mp.mpf(i) if x is None else real(x) for x, i in zip(self._ends(), _INF, strict=True)),
            centre=loc + scale / 2 * (SHAPES[self.shape][0] == 0),
            width=scale,
        )


def _shift(loc, width, log_density, tail):
    def sf(u):
        return tail(u) if u >= 0 else 1 - tail(-u)

    log_width = mp.log(width)
    return Law(
        lambda x: log_density((x - loc) / width) - log_width,
        cache(lambda x: sf((loc - x) / width)),
        cache(lambda x: sf((x - loc) / width)),
        centre=loc,
        width=width,
    )


def _normal(loc, scale):
    c = mp.log(2 * mp.pi) / 2
    return _shift(loc, scale, lambda u: -u * u / 2 - c, lambda u: mp.ncdf(-u))


def _laplace(loc, scale):
    return _shift(loc, scale, lambda u: -abs(u) - mp.ln2, lambda u: mp.exp(-u) / 2)


def _logistic(loc, scale):
    def log_density(u):
        return -abs(u) - 2 * mp.log(1 + mp.exp(-abs(u)))

    return _shift(loc, scale, log_density, lambda u: 1 / (1 + mp.exp(u)))


def _cauchy(loc, scale):
    return _shift(loc, scale, lambda u: -mp.log(mp.pi * (1 + u * u)), lambda u: mp.acot(u) / mp.pi)


def _gennorm(loc, scale, shape):
    def tail(u):
        return mp.gammainc(1 / shape, u**shape, regularized=True) / 2

    c = mp.log(2 * mp.gamma(1 + 1 / shape))
    return _shift(loc, scale, lambda u: -(abs(u) ** shape) - c, tail)


def _expcosh(loc, alpha, beta):
    def tail(u):
        if u > 5000:
            raise OverflowError("this tail is beyond mpmath")
        # Integrate over t from 0 until the integrand, relative to its start, is negligible.
        cosh, sinh = mp.cosh(u), mp.sinh(u)
        reach = mp.prec / alpha
        end = min(mp.acosh(1 + reach / cosh) + reach / cosh, mp.asinh(reach / (sinh + mp.eps)))

        def fall(s):
            return mp.exp(-alpha * (2 * cosh * mp.sinh(s * end / 2) ** 2 + sinh * mp.sinh(s * end)))

        area = mp.quad(fall, [0, 0.25, 0.5, 1], method="gauss-legendre")
        return end * area * mp.exp(-alpha * cosh - c)

    c = mp.log(2 * mp.besselk(0, alpha))
    return _shift(loc, 1 / beta, lambda u: -alpha * mp.cosh(u) - c, tail)


def _beta(a, b):
    c = mp.log(mp.beta(a, b))
    return Law(
        lambda x: (a - 1) * mp.log(x) + (b - 1) * mp.log1p(-x) - c,
        cache(lambda x: mp.betainc(a, b, 0, x, regularized=True)),
        cache(lambda x: mp.betainc(b, a, 0, 1 - x, regularized=True)),
        *(mp.zero, mp.one, a / (a + b), 1 / (a + b + 1)),
    )


def _uniform(low, high):
    width = high - low
    functions = lambda x: -mp.log(width), lambda x: (x - low) / width, lambda x: (high - x) / width
    return Law(*functions, low, high, (low + high) / 2, width)


def _exponential(rate):
    return Law(
        lambda x: mp.log(rate) - rate * x,
        lambda x: -mp.expm1(-rate * x),
        lambda x: mp.exp(-rate * x),
        *(mp.zero, mp.inf, 1 / rate, 1 / rate),
    )


def _gamma(shape, rate):
    c = shape * mp.log(rate) - mp.loggamma(shape)
    return Law(
        lambda x: c + (shape - 1) * mp.log(x) - rate * x,
        cache(lambda x: mp.gammainc(shape, 0, rate * x, regularized=True)),
        cache(lambda x: mp.gammainc(shape, rate * x, regularized=True)),
        *(mp.zero, mp.inf, shape / rate, mp.sqrt(shape) / rate),
    )


def _chisq(df):
    return _gamma(df / 2, mp.mpf(0.5))


def _t(df, loc, scale):
    def tail(u):
        return mp.betainc(df / 2, 0.5, 0, df / (df + u * u), regularized=True) / 2

    c = mp.log(mp.sqrt(df) * mp.beta(df / 2, 0.5))
    return _shift(loc, scale, lambda u: -(df + 1) / 2 * mp.log1p(u * u / df) - c, tail)


def _lognormal(meanlog, sdlog):
    normal, median = _normal(meanlog, sdlog), mp.exp(meanlog)
    return Law(
        lambda x: normal.log_density(mp.log(x)) - mp.log(x),
        lambda x: normal.cdf(mp.log(x)),
        lambda x: normal.sf(mp.log(x)),
        *(mp.zero, mp.inf, median, median * sdlog),
    )


def _weibull(shape, scale):
    return Law(
        lambda x: mp.log(shape / x) + shape * mp.log(x / scale) - (x / scale) ** shape,
        lambda x: -mp.expm1(-((x / scale) ** shape)),
        lambda x: mp.exp(-((x / scale) ** shape)),
        *(mp.zero, mp.inf, scale, scale / shape),
    )


def _gumbel(loc, scale):
    def hazard(x):
        if (loc - x) / scale > 5000:
            raise OverflowError("this tail is beyond mpmath")
        return mp.exp((loc - x) / scale)

    return Law(
        lambda x: (loc - x) / scale - mp.exp((loc - x) / scale) - mp.log(scale),
        lambda x: mp.exp(-hazard(x)),
        lambda x: -mp.expm1(-hazard(x)),
        centre=loc,
        width=scale,
    )


def _pareto(index, scale):
    return Law(
        lambda x: mp.log(index / x) + index * mp.log(scale / x),
        lambda x: -mp.expm1(index * mp.log(scale / x)),
        lambda x: (scale / x) ** index,
        *(scale, mp.inf, scale * 2 ** (1 / index), scale / index),
    )


_LAWS = {
    law.__name__[1:]: law
    for law in (
        *(_normal, _laplace, _logistic, _cauchy, _gennorm),
        *(_expcosh, _beta, _uniform, _exponential),
        *(_gamma, _chisq, _t, _lognormal, _weibull, _gumbel, _pareto),
    )
}
_FINITE = {
    "bernoulli": lambda p: [1 - p, p],
    "binomial": lambda n, p: [
        math.comb(int(n), k) * p**k * (1 - p) ** int(n - k) for k in range(int(n) + 1)
    ],
    "categorical": lambda *masses: list(masses),
    "counts": lambda *counts: [count / sum(counts) for count in counts],
}


_COUNTABLE = {
    "poisson": lambda k, mean: mp.exp(-mean) * mean**k / mp.factorial(k),
    "geometric": lambda k, p: p * (1 - p) ** k,
    "negbinomial": lambda k, size, p: mp.binomial(k + size - 1, k) * p**size * (1 - p) ** k,
}
_FAR_COUNTS = sorted({int(1.3**k) for k in range(80)})


def _parse(text):
    """The name and the arguments: fractions, laws as text, or a weight with a law."""
    name, inside = str(text).strip()[:-1].split("(", 1)
    arguments = [""]
    for character in inside:
        if character == "," and arguments[-1].count("(") == arguments[-1].count(")"):
            arguments.append("")
        else:
            arguments[-1] += character
    if name == "mixture":
        return name, [(Fraction(w), law) for w, law in (x.split("*", 1) for x in arguments)]
    return name, [x if "(" in x else Fraction(x) for x in arguments]


def _is_discrete(hypothesis):
    if not isinstance(hypothesis, str):
        return isinstance(hypothesis, Counts)
    return any(re.search(rf"\b{name}\(", hypothesis) for name in _FINITE | _COUNTABLE)


def _law(hypothesis):
    if callable(hypothesis):
        return hypothesis()
    name, given = _parse(hypothesis)
    if name == "shifted":
        return _moved(_law(given[0]), *map(real, given[1:]))
    if name == "mixture":
        return _mixed([(real(w), _law(part)) for w, part in given])
    return _LAWS[name](*map(real, given))


def _moved(law, loc, scale=1):
    return Law(
        lambda x: law.log_density((x - loc) / scale) - mp.log(scale),
        lambda x: law.cdf((x - loc) / scale),
        lambda x: law.sf((x - loc) / scale),
        *(loc + scale * x for x in (law.low, law.high, law.centre)),
        scale * law.width,
    )


def _mixed(parts):
    def log_density(x):
        return mp.log(sum(w * mp.exp(p.log_density(x)) for w, p in parts if p.low < x < p.high))

    return Law(
        log_density,
        lambda x: sum(w * p.mass(-mp.inf, x) for w, p in parts),
        lambda x: sum(w * p.mass(x, mp.inf) for w, p in parts),
        min(p.low for _, p in parts),
        max(p.high for _, p in parts),
        parts[0][1].centre,
        min(p.width for _, p in parts),
        [p for _, p in parts],
    )


def _tolerance():
    return mp.ldexp(1, -2 * mp.prec // 3)


def _shares(best, previous, ties):
    if ties == "split":
        return [(i, len(best)) for i in best]
    if ties == "keep" and previous in best:
        return [(previous, 1)]
    return [(max(best) if ties == "highest" else min(best), 1)]


def _counts(hypothesis):
    """k -> its probability, and the number of symbols if they are finitely many."""
    if isinstance(hypothesis, Counts):
        return hypothesis.mass, None
    name, given = _parse(hypothesis)
    if name in _FINITE:
        row = _FINITE[name](*given)
        return (lambda k: row[k] if 0 <= k < len(row) else Fraction(0)), len(row)
    if name == "mixture":
        parts = [(w, *_counts(part)) for w, part in given]
        lengths = [length for _, _, length in parts]
        if None not in lengths:
            return (lambda k: sum(w * mass(k) for w, mass, _ in parts)), max(lengths)
        return (lambda k: sum(real(w) * real(mass(k)) for w, mass, _ in parts)), None
    if name == "shifted":
        (mass, length), by = _counts(given[0]), int(given[1])
        return (lambda k: mass(k - by) if k >= by else Fraction(0)), length and length + by
    return (lambda k: _COUNTABLE[name](k, *map(real, given))), None


def _discrete_cells(hypotheses):
    """weights -> (the best hypotheses, the probabilities) for each symbol."""
    formulas, lengths = zip(*map(_counts, hypotheses), strict=True)
    exact, length = None not in lengths, max(n or 0 for n in lengths)

    @cache
    def probabilities(x):
        return [mass(x) if exact else real(mass(x)) for mass in formulas]

    def best_at(x, weights):
        scores = [w * p for w, p in zip(weights, probabilities(x), strict=True)]
        top = max(scores) * (1 if exact else 1 - _tolerance())
        return [i for i, score in enumerate(scores) if score >= top]

    def cells(weights):
        endless = [k for k, n in enumerate(lengths) if n is None and weights[k]]
        far = [(x, best_at(x, weights)) for x in _FAR_COUNTS] if endless else []
        settled = max([length, *(x for x, best in far if best != far[-1][1])])
        start = None  # the probabilities where one decision has taken over for good
        for x in itertools.count():
            if x >= length and not endless:
                return
            masses, best = probabilities(x), best_at(x, weights)
            yield best, masses
            if x < settled or best != far[-1][1]:
                start = None
                continue
            start = [max(pair) for pair in zip(start or masses, masses, strict=True)]
            if all(masses[k] < start[k] * mp.eps for k in endless):
                return

    return cells, exact


def _with_parts(laws):
    return [part for law in laws for part in (law, *law.parts)]


def _grid(laws):
    laws = _with_parts(laws)
    steps = [mp.mpf(1.5) ** k for k in range(-6, 12)] + [mp.ldexp(1, k) for k in (8, 10, 14, 20)]
    steps += [mp.ldexp(1, k) for k in (-6, -10, -20, 30, mp.prec // 4)]
    points = {law.centre + sign * law.width * u for law in laws for u in steps for sign in (-1, 1)}
    for law in laws:
        points.add(law.centre)
        for end, sign in ((law.low, 1), (law.high, -1)):
            depths = (3, 6, 12, 30, *([mp.prec // 2] if end else [40 * mp.prec, 1 << 50]))
            points.update(end + sign * mp.ldexp(law.width, -k) for k in depths if mp.isfinite(end))
    return sorted(points)


def _turning_point(f, a, c, rising):
    for _ in range(70):
        left, right = a + (c - a) / 3, c - (c - a) / 3
        a, c = (left, c) if (f(left) < f(right)) == rising else (a, right)
    return (a + c) / 2


def _monotone_runs(p, q):
    """log(p/q), and lists of (its value, x) on a grid, in each of which it is monotone."""

    def f(x):
        return p.log_density(x) - q.log_density(x)

    points = [(f(x), x) for x in _grid([p, q]) if max(p.low, q.low) < x < min(p.high, q.high)]
    points = [point for point in points if mp.isfinite(point[0])]
    runs, direction = [points[:1]], None
    for before, (value, x) in itertools.pairwise(points):
        if abs(value - before[0]) > _tolerance() * (1 + abs(value) + abs(x)):
            rising = value > before[0]
            if direction not in (None, rising):
                turn = _turning_point(f, runs[-1][-2][1], x, direction)
                peak = (max if direction else min)((f(turn), turn), before)
                runs[-1][-1:] = [peak]
                runs.append([peak])
            direction = rising
        runs[-1].append((value, x))
    return f, [sorted(run) for run in runs if run]


def _root(f, a, b):
    """The Illinois method, with bisection when it crawls."""
    fa, fb = f(a), f(b)
    for count in range(20 * mp.prec):
        if fb == 0 or abs(b - a) <= 256 * mp.eps * min(abs(a), abs(b)):
            break
        c = b - fb * (b - a) / (fb - fa)
        if count > 12 and count % 2:
            c = mp.sign(a) * mp.sqrt(a * b) if a * b > 0 else (a + b) / 2
        if c in (a, b) and abs(f(c)) < _tolerance():
            return c
        fc = f(c)
        a, fa = (b, fb) if (fc > 0) != (fb > 0) else (a, fa / 2)
        b, fb = c, fc
    return b


def _continuous_cells(hypotheses):
    """weights -> (the best hypotheses, the probabilities) between crossings of any two."""
    laws = list(map(_law, hypotheses))
    pairs = itertools.combinations(range(len(laws)), 2)
    ratios = {(i, k): _monotone_runs(laws[i], laws[k]) for i, k in pairs}
    fixed = {x for p in _with_parts(laws) for x in (p.low, p.centre, p.high) if mp.isfinite(x)}
    unit = min(law.width for law in laws)

    def crossings(weights):
        for (i, k), (f, runs) in ratios.items():
            if weights[i] and weights[k]:
                level = mp.log(weights[k] / weights[i])
                slack = _tolerance() * (1 + abs(level))
                for run in runs:
                    if run[0][0] + slack < level < run[-1][0] - slack:
                        at = bisect.bisect(run, (level,))
                        yield _root(
                            lambda x, f=f, level=level: f(x) - level, run[at - 1][1], run[at][1]
                        )
                    elif run[1:]:
                        (tip, x), (inner, _) = run[:2] if level < run[0][0] else run[:-3:-1]
                        near_end = any(abs(x - end) < unit * mp.eps**0.4 for end in fixed)
                        cells.blind |= near_end and abs(tip - inner) > 0.01

    def cells(weights):
        cuts = []
        for x in sorted(fixed | set(crossings(weights))):
            near = cuts and x - cuts[-1] < _tolerance() * max(abs(x), unit)
            at_edge = near and any(0 in (law.low, law.high) for law in laws) and 0 in (x, cuts[-1])
            if not near or at_edge:
                cuts.append(x)
            elif x in fixed:
                cuts[-1] = x
        merged = []
        for a, b in itertools.pairwise([-mp.inf, *cuts, mp.inf]):
            reach = min((b - a) * 0.382, unit + mp.ldexp(min(abs(a), abs(b)), -20))
            x = a + reach if abs(a) <= abs(b) else b - reach
            scores = {
                i: mp.log(w) + law.log_density(x)
                for i, (w, law) in enumerate(zip(weights, laws, strict=True))
                if w and law.low < x < law.high
            }
            top = max(scores.values(), default=0)
            best = [i for i, s in scores.items() if s >= top - _tolerance() * (1 + abs(top))]
            if merged and merged[-1][0] == best:
                a = merged.pop()[1]
            merged.append((best, a, b))
        return [(best, [law.mass(a, b) for law in laws]) for best, a, b in merged if best]

    cells.blind = False
    return cells, False


def run(hypotheses, n, priors=None, ties="keep", digits=60):
    """The steps 1 to n. `mp` is left at `digits` digits, for the caller's comparisons."""
    mp.dps, m = digits, len(hypotheses)
    discrete = _is_discrete(hypotheses[0])
    cells, exact = (_discrete_cells if discrete else _continuous_cells)(hypotheses)
    number = Fraction if exact else real
    priors = [number(w) for w in priors or [Fraction(1, m)] * m]
    columns, steps = {None: [number(1)] * m}, []
    for _ in range(n):
        matrix = [[number(0)] * m for _ in range(m)]
        for previous, column in columns.items():
            for best, masses in cells([w * y for w, y in zip(priors, column, strict=True)]):
                for i, share in _shares(best, previous, ties):
                    for k in range(m):
                        matrix[k][i] += column[k] * masses[k] / share
        if not all(abs(sum(row) - 1) < 1e-20 for row in matrix):
            raise ArithmeticError("a crossing was misplaced")
        risk = sum(priors[k] * matrix[k][j] for k in range(m) for j in range(m) if j != k)
        steps.append(Step(matrix, risk, not discrete and cells.blind))
        columns = {j: c for j, c in enumerate(zip(*matrix, strict=True)) if any(c)}
    return steps
