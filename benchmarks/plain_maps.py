"""The baselines of the scalar map: each psi as one would type it in mpmath, for shifts by +-b."""

import mpmath as mp


def _shifts(cdf, threshold, b):
    def psi(y):
        t = threshold(mp.log((1 - y) / y))
        return y * cdf(t - b) + (1 - y) * cdf(-t - b)

    return psi, cdf(-b)


def normal(b):
    return _shifts(mp.ncdf, lambda level: level / (2 * b), b)


def laplace(b):
    return _shifts(lambda u: mp.exp(u) / 2 if u < 0 else 1 - mp.exp(-u) / 2, lambda x: x / 2, b)


def logistic(b):
    def threshold(level):
        root = mp.exp(level / 2)
        return mp.log((root * mp.exp(b) - 1) / (mp.exp(b) - root))

    return _shifts(lambda u: 1 / (1 + mp.exp(-u)), threshold, b)


def cauchy(b):
    def psi(y):
        centre = b / (1 - 2 * y)
        spread = mp.sqrt(centre**2 - 1 - b**2)

        def mass(shift):
            return (mp.atan(centre + spread + shift) - mp.atan(centre - spread + shift)) / mp.pi

        return y * (1 - mass(-b)) + (1 - y) * mass(b)

    return psi, mp.acot(b) / mp.pi


def gennorm(b, shape):
    last = [mp.mpf(1)]

    def cdf(u):
        tail = mp.gammainc(1 / shape, abs(u) ** shape, regularized=True) / 2
        return tail if u < 0 else 1 - tail

    def threshold(level):
        last[0] = mp.findroot(lambda u: abs(u + b) ** shape - abs(u - b) ** shape - level, last[0])
        return last[0]

    return _shifts(cdf, threshold, b)


def expcosh(b, alpha):
    total = 2 * mp.besselk(0, alpha)

    def cdf(u):
        far = mp.acosh(mp.cosh(u) + mp.mp.prec / alpha)
        tail = mp.quad(lambda t: mp.exp(-alpha * mp.cosh(t)), [abs(u), far]) / total
        return tail if u < 0 else 1 - tail

    return _shifts(cdf, lambda level: mp.asinh(level / (2 * alpha * mp.sinh(b))), b)


def beta(a, b):
    def psi(y):
        x = 1 / (1 + ((1 - y) / y) ** (1 / (b - a)))
        right, wrong = (mp.betainc(p, q, 0, x, regularized=True) for p, q in ((a, b), (b, a)))
        return y * (1 - right) + (1 - y) * wrong

    return psi, mp.betainc(b, a, 0, 0.5, regularized=True)


def loop(psi, y, n):
    for _ in range(n - 1):
        y = psi(y)
    return y
