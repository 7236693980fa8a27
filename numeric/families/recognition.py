"""Finding the family of a law that was written as a density."""

from collections.abc import Callable, Iterator
from fractions import Fraction
from typing import TypeAlias

from numeric.calculus.forms.cell import Bound, Forms, Kink
from numeric.calculus.forms.form import Form, X
from numeric.core.arithmetic import Rationals, to_fmpq, to_fraction
from numeric.core.errors import InputError, NotRational
from numeric.families.base import Continuous, Distribution
from numeric.families.beta import Beta
from numeric.families.cauchy import Cauchy
from numeric.families.exponential import Exponential
from numeric.families.gennorm import GeneralisedNormal
from numeric.families.laplace import Laplace
from numeric.families.normal import Normal
from numeric.families.uniform import Uniform

LogPart: TypeAlias = tuple[Bound, Bound, Form | None]  # an interval, and the log-density on it


def recognise(law: tuple[LogPart, ...]) -> Distribution | None:
    """The member of a family that has exactly this log-density, if one is found."""
    for guess in _guesses(law):
        try:
            candidate = guess()
            if candidate.support == (law[0][0], law[-1][1]) and all(
                log is not None and _agrees(candidate, Forms(low, high), log)
                for low, high, log in law
            ):
                return candidate.canonical()
        except (InputError, NotRational, ZeroDivisionError, Kink):
            continue
    return None


def _agrees(candidate: Continuous, cell: Forms, log: Form) -> bool:
    difference = candidate.log_density(cell)(X) - log
    return bool(difference.is_constant and cell.exp(difference).rational == 1)


def _guesses(law: tuple[LogPart, ...]) -> Iterator[Callable[[], Continuous]]:
    """Parameters read from the slope of the log-density, a quotient of polynomials."""
    low, high, log = law[0]
    if log is None or (slope := log.derivative().quotient) is None:
        return
    top, bottom = ([to_fraction(polynomial[k]) for k in range(2)] for polynomial in slope)
    if low is not None and high is not None:
        yield lambda: Uniform(low, high)
        logs = (next(iter(Form.atom("log", factor).terms)) for factor in (X, X - 1))
        a, b = (Fraction(log.terms.get(monomial, 0)) for monomial in logs)
        yield lambda: Beta(1 + a, 1 + b)
    yield lambda: Exponential(-top[0])
    if high is not None:
        yield lambda: Laplace(high, 1 / top[0])
    yield lambda: Normal(-top[0] / top[1], _root(-1 / top[1]))
    yield lambda: GeneralisedNormal(-top[0] / top[1], _root(-2 / top[1]), Fraction(2))
    yield lambda: Cauchy(-bottom[1] / 2, _root(bottom[0] - bottom[1] ** 2 / 4))


def _root(x: Fraction) -> Fraction:
    return to_fraction(Rationals().sqrt(to_fmpq(x)))
