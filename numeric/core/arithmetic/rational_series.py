"""Truncated Taylor series with exact coefficients. Whatever would leave them is `NotRational`."""

from fractions import Fraction
from typing import NoReturn

from flint import fmpq, fmpq_series

from numeric.core.arithmetic.base import Arithmetic, integer_power
from numeric.core.arithmetic.number_types import Function
from numeric.core.arithmetic.rationals import Rationals
from numeric.core.errors import NotRational

_RATIONALS = Rationals()


def _irrational(*_: object) -> NoReturn:
    raise NotRational("a Taylor coefficient is not a fraction")


def _only_from(constant: int, f: Function[fmpq_series]) -> Function[fmpq_series]:
    return lambda x: f(x) if x[0] == constant else _irrational()


class RationalSeries(Arithmetic[fmpq_series]):
    """Series of `length` terms. Use it inside `working_precision`, which lifts flint's own cap."""

    def _never(self, *_: object, **__: object) -> NoReturn:
        _irrational()

    gamma_tail = beta_cdf = cosh_tail = inverse = pi = _never

    def __init__(self, length: int) -> None:
        self.length = length
        self.exp, self.atan = _only_from(0, fmpq_series.exp), _only_from(0, fmpq_series.atan)
        self.sin, self.cos = _only_from(0, fmpq_series.sin), _only_from(0, fmpq_series.cos)
        self.log, self.erfc, self.log_gamma = _only_from(1, fmpq_series.log), *[_irrational] * 2
        self.expm1, self.log1p = lambda x: self.exp(x) - 1, lambda x: self.log(1 + x)
        self.sqrt = lambda x: self.power(x, Fraction(1, 2))

    def of(self, *coefficients: fmpq | int) -> fmpq_series:
        return fmpq_series(list(coefficients), prec=self.length)

    def taylor(self, f: Function[fmpq_series], x: fmpq) -> list[fmpq]:
        """The coefficients of f at x, less any that a division lost."""
        series = f(self.of(x, 1))
        return [series[k] for k in range(min(series.prec, self.length))]

    def number(self, exact: Fraction | int) -> fmpq_series:
        return self.of(_RATIONALS.number(exact))

    def power(self, x: fmpq_series, exponent: Fraction | int) -> fmpq_series:
        size = _RATIONALS.power(x[0], exponent) if x[0] != 0 else None
        if exponent.denominator == 1:
            return integer_power(x, exponent.numerator)
        if size is None:
            _irrational()
        return self.exp(self.log(x / self.of(x[0])) * self.number(exponent)) * self.of(size)

    def branch(
        self, x: fmpq_series, negative: Function[fmpq_series], positive: Function[fmpq_series]
    ) -> fmpq_series:
        return negative(x) if x[0] < 0 else positive(x) if x[0] > 0 else _irrational()
