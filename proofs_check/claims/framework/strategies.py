"""Hypothesis strategies for models and maps. They shrink towards few and small numbers."""

from collections.abc import Sequence
from fractions import Fraction
from typing import TypeAlias

from hypothesis import strategies as st

from numeric.bounds.quantities import MINORS_HYPOTHESES
from numeric.families.categorical import Categorical
from numeric.model.model import Model, Ties
from numeric.scalar.maps import Psi
from proofs_check.claims.examples import finite

Sizes: TypeAlias = tuple[int, int]  # the least and the most


def ratios(top: int = 9, bottom: int = 9) -> st.SearchStrategy[Fraction]:
    """Positive fractions with a numerator up to `top` and a denominator up to `bottom`."""
    return st.builds(Fraction, st.integers(1, top), st.integers(1, bottom))


def probabilities(weight: int = 9) -> st.SearchStrategy[Fraction]:
    """Fractions strictly between 0 and 1."""
    return ratios(weight, weight).map(lambda odds: odds / (1 + odds))


def vectors(
    length: int, weight: int = 9, zeros: bool = False
) -> st.SearchStrategy[tuple[Fraction, ...]]:
    """Probability vectors, from whole weights up to `weight`."""
    weights = st.tuples(*[st.integers(0 if zeros else 1, weight)] * length).filter(any)
    return weights.map(lambda row: tuple(Fraction(x, sum(row)) for x in row))


@st.composite
def finite_models(
    draw: st.DrawFn,
    sizes: Sizes = (2, 4),
    symbols: Sizes = (2, 4),
    *,
    weight: int = 9,
    zeros: bool = False,
    equal_priors: bool = False,
    ties: Sequence[Ties] = ("keep",),
) -> Model:
    """Categorical models. Without `zeros` all likelihood ratios are bounded (Assumption 2)."""
    size, length = draw(st.integers(*sizes)), draw(st.integers(*symbols))
    rows = draw(st.lists(vectors(length, weight, zeros), min_size=size, max_size=size, unique=True))
    prior = None if equal_priors else draw(vectors(size, weight))
    return Model(*map(Categorical, rows), prior=prior, ties=draw(st.sampled_from(ties)))


@st.composite
def family_models(
    draw: st.DrawFn,
    template: str,
    parameters: st.SearchStrategy[Fraction],
    sizes: Sizes = (2, 2),
    *,
    equal_priors: bool = False,
) -> Model:
    """Members of one family: `family_models("exponential({})", ratios())`."""
    values = draw(st.lists(parameters, min_size=sizes[0], max_size=sizes[1], unique=True))
    prior = None if equal_priors else draw(vectors(len(values)))
    return Model(*map(template.format, values), prior=prior)


def symmetric_pairs(
    shifts: Sequence[str] = ("normal({},1)", "laplace({},1)", "logistic({},1)", "cauchy({},1)"),
) -> st.SearchStrategy[Model]:
    """Models with a scalar map: beta(a,b) against beta(b,a), and shifts by -b and b."""

    def betas(a: int, step: int) -> Model:
        return Model(f"beta({a},{a + step})", f"beta({a + step},{a})")

    def shifted(template: str, b: Fraction) -> Model:
        return Model(template.format(-b), template.format(b))

    return st.builds(betas, st.integers(1, 4), st.integers(1, 4)) | st.builds(
        shifted, st.sampled_from(shifts), ratios(4, 4)
    )


@st.composite
def maps(draw: st.DrawFn) -> Psi:
    """psi = y - a y^k from y_1 <= 1/2. It is concave, but need not increase as far as y_1."""
    a, power = draw(ratios(3, 4)), draw(st.integers(2, 4))
    y1 = Fraction(1, draw(st.integers(2, 12)))
    return Psi(f"y - y^{power}" if a == 1 else f"y - {a}*y^{power}", y1)


@st.composite
def two_level_models(draw: st.DrawFn, symbols: int, low: int, high: int) -> Model:
    """Many hypotheses whose weights take two values. Here (3.1) is often an equality."""
    size = draw(st.integers(4, MINORS_HYPOTHESES))
    rows = st.lists(st.integers(1, 2**symbols - 1), min_size=size, max_size=size, unique=True)
    levels = str.maketrans("01", f"{low}{high}")
    return finite(*(f"{row:0{symbols}b}".translate(levels) for row in draw(rows)))
