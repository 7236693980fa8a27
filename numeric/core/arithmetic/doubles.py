"""NumPy arrays of doubles, for simulation and pictures. No printed digit comes from here."""

from fractions import Fraction
from types import ModuleType
from typing import NoReturn, TypeAlias, cast

import numpy as np
from numpy.typing import NDArray

from numeric.core.arithmetic.base import Arithmetic, Formula
from numeric.core.arithmetic.number_types import Function

Array: TypeAlias = NDArray[np.float64]


def _special() -> ModuleType:
    from scipy import special  # slow to import, and most densities do without it

    return cast(ModuleType, special)


class Doubles(Arithmetic[Array]):
    """Elementwise on arrays. Wrap calls in `np.errstate` where they may leave a domain."""

    def __init__(self) -> None:
        self.exp, self.expm1, self.log, self.log1p = np.exp, np.expm1, np.log, np.log1p
        self.sin, self.cos, self.atan, self.sqrt = np.sin, np.cos, np.arctan, np.sqrt
        self.erfc = lambda x: _special().erfc(x)
        self.log_gamma = lambda x: _special().gammaln(x)

    def number(self, exact: Fraction | int) -> Array:
        return cast(Array, np.float64(exact))  # a scalar serves wherever an array does

    def pi(self) -> Array:
        return cast(Array, np.float64(np.pi))

    def power(self, x: Array, exponent: Fraction | int) -> Array:
        return x ** float(exponent)

    def gamma_tail(self, shape: Fraction, x: Array) -> Array:
        return cast(Array, _special().gammaincc(float(shape), x))

    def gamma_cdf(self, shape: Fraction, x: Array) -> Array:
        return cast(Array, _special().gammainc(float(shape), x))

    def beta_cdf(self, a: Fraction, b: Fraction, x: Array) -> Array:
        return cast(Array, _special().betainc(float(a), float(b), x))

    def cosh_tail(self, alpha: Fraction, u: Array) -> Array:
        from scipy.integrate import tanhsinh

        return cast(
            Array, tanhsinh(lambda t: np.exp(-float(alpha) * np.cosh(t)), u, np.inf).integral
        )

    def inverse(self, formula: Formula, low: Fraction | None, high: Fraction | None) -> NoReturn:
        raise TypeError("thresholds are solved in balls or mpmath, not in doubles")

    def branch(self, x: Array, negative: Function[Array], positive: Function[Array]) -> Array:
        return np.where(x < 0, negative(np.minimum(x, 0)), positive(np.maximum(x, 0)))

    def is_negative(self, x: Array) -> bool:
        return bool(np.all(x < 0))

    def abs(self, x: Array) -> Array:
        return np.abs(x)

    def nonnegative(self, x: Array) -> Array:
        return np.maximum(x, 0)

    def is_finite(self, x: Array) -> bool:
        return bool(np.isfinite(x).all())
