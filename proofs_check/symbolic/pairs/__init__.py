"""The symbolic formulas of each symmetric pair."""

from dataclasses import replace
from fractions import Fraction
from functools import cache

import sympy

from numeric.families.cauchy import Cauchy
from numeric.families.expcosh import ExpCosh
from numeric.families.gennorm import GeneralisedNormal
from numeric.families.laplace import Laplace
from numeric.families.logistic import Logistic
from numeric.families.normal import Normal
from numeric.scalar.maps import BetaPair, ShiftPair, SymmetricPair
from proofs_check.symbolic.pairs.base import (
    ALPHA,
    DELTA,
    LEVEL,
    LEVEL_IN_Y,
    MEANINGS,
    MU,
    B,
    Derivatives,
    PairForms,
    Parameters,
)
from proofs_check.symbolic.pairs.beta import BetaForms
from proofs_check.symbolic.pairs.shifts import ShiftForms

__all__ = [
    "ALPHA",
    "LEVEL",
    "LEVEL_IN_Y",
    "MEANINGS",
    "B",
    "BetaForms",
    "Derivatives",
    "PairForms",
    "Parameters",
    "ShiftForms",
    "every_family",
    "forms_of",
    "generalised",
]


@cache
def forms_of(pair: SymmetricPair) -> PairForms:
    """The forms of a pair as it is given; a shift must be the symbol b."""
    if isinstance(pair, BetaPair):
        return BetaForms(pair)
    assert isinstance(pair, ShiftPair)
    return ShiftForms(pair)


def every_family() -> dict[str, PairForms]:
    """Each family with symbols for all its parameters; gennorm's formulas depend on the shape."""
    zero, one = Fraction(0), Fraction(1)
    shapes = {"s > 1": sympy.Symbol("s", positive=True), "1/2": one / 2, "2": 2 * one, "4": 4 * one}
    laws = {
        **{kind.name: kind(zero, one) for kind in (Normal, Laplace, Logistic, Cauchy)},
        "expcosh": ExpCosh(zero, ALPHA, one),
        **{f"gennorm, shape {name}": GeneralisedNormal(zero, one, s) for name, s in shapes.items()},
    }
    found = {name: forms_of(ShiftPair(law, B)) for name, law in laws.items()}
    return found | {"beta": forms_of(BetaPair(MU, MU + DELTA))}


def generalised(pair: SymmetricPair) -> tuple[PairForms, Parameters]:
    """The forms of the pair's whole family, and the values of its symbols for this member."""
    if isinstance(pair, BetaPair):
        return forms_of(BetaPair(MU, MU + DELTA)), {MU: pair.a, DELTA: pair.b - pair.a}
    assert isinstance(pair, ShiftPair)
    family, parameters = pair.family, {B: pair.b}
    if isinstance(family, ExpCosh):
        parameters[ALPHA] = family.alpha
        family = replace(family, alpha=ALPHA)
    return forms_of(ShiftPair(family, B)), parameters
