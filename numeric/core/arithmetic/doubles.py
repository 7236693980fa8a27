"""NumPy arrays of doubles, for simulation and pictures. No printed digit comes from here."""

from fractions import Fraction
from typing import NoReturn

import numpy as np

from numeric.core.arithmetic.base import Arithmetic, Formula, Function, Number


def _special() -> Number:
    from scipy import special  # slow to import, and most densities do without it

    return special


class Doubles(Arithmetic):
    """Elementwise on arrays. Wrap calls in `np.errstate` where they may leave a domain."""

    def __init__(self) -> None:
        self.exp, self.expm1, self.log, self.log1p = np.exp, np.expm1, np.log, np.log1p
        self.sin, self.cos, self.atan, self.sqrt = np.sin, np.cos, np.arctan, np.sqrt
        self.erfc = lambda x: _special().erfc(x)
        self.log_gamma = lambda x: _special().gammaln(x)

    def number(self, exact: Fraction | int) -> Number:
        return np.float64(exact)

    def pi(self) -> Number:
        return np.float64(np.pi)

    def power(self, x: Number, exponent: Fraction | int) -> Number:
        return x ** float(exponent)

    def gamma_tail(self, shape: Fraction, x: Number) -> Number:
        return _special().gammaincc(float(shape), x)

    def beta_cdf(self, a: Fraction, b: Fraction, x: Number) -> Number:
        return _special().betainc(float(a), float(b), x)

    def cosh_tail(self, alpha: Fraction, u: Number) -> Number:
        from scipy.integrate import tanhsinh

        return tanhsinh(lambda t: np.exp(-float(alpha) * np.cosh(t)), u, np.inf).integral

    def inverse(self, formula: Formula, low: Fraction | None, high: Fraction | None) -> NoReturn:
        raise TypeError("thresholds are solved in balls or mpmath, not in doubles")

    def branch(self, x: Number, negative: Function, positive: Function) -> Number:
        return np.where(x < 0, negative(np.minimum(x, 0)), positive(np.maximum(x, 0)))

    def is_negative(self, x: Number) -> bool:
        return bool(np.all(x < 0))

    def abs(self, x: Number) -> Number:
        return np.abs(x)

    def nonnegative(self, x: Number) -> Number:
        return np.maximum(x, 0)

    def is_finite(self, x: Number) -> bool:
        return bool(np.isfinite(x).all())
