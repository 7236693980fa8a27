"""The symbolic formulas of each symmetric pair."""

from dataclasses import replace
from fractions import Fraction
from functools import cache

import sympy

from numeric.core.errors import InputError
from numeric.families.cauchy import Cauchy
from numeric.families.expcosh import ExpCosh
from numeric.families.gennorm import GeneralisedNormal
from numeric.families.laplace import Laplace
from numeric.families.logistic import Logistic
from numeric.families.normal import Normal
from numeric.scalar.maps import BetaPair, ShiftPair, SymmetricPair
from proofs_check.symbolic.arithmetic import as_parameter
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


_B = as_parameter(B)
_ANY_BETA = BetaPair(as_parameter(MU), as_parameter(MU + DELTA))


@cache
def forms_of(pair: ShiftPair | BetaPair) -> PairForms:
    """The forms of a pair as it is given; a shift must be the symbol b."""
    return BetaForms(pair) if isinstance(pair, BetaPair) else ShiftForms(pair)


def every_family() -> dict[str, PairForms]:
    """The paper's families, with symbols as parameters. gennorm's forms depend on its shape."""
    zero, one, alpha = Fraction(0), Fraction(1), as_parameter(ALPHA)
    any_shape = as_parameter(sympy.Symbol("s", positive=True))
    shapes = {"s > 1": any_shape, "1/2": one / 2, "2": 2 * one, "4": 4 * one}
    laws = {
        **{kind.name: kind(zero, one) for kind in (Normal, Laplace, Logistic, Cauchy)},
        "expcosh": ExpCosh(zero, alpha, one),
        **{f"gennorm, shape {name}": GeneralisedNormal(zero, one, s) for name, s in shapes.items()},
    }
    found = {name: forms_of(ShiftPair(law, _B)) for name, law in laws.items()}
    return found | {"beta": forms_of(_ANY_BETA)}


def generalised(pair: SymmetricPair) -> tuple[PairForms, Parameters]:
    """The forms of the pair's whole family, and the values of its symbols for this member."""
    if isinstance(pair, BetaPair):
        return forms_of(_ANY_BETA), {MU: pair.a, DELTA: pair.b - pair.a}
    if not isinstance(pair, ShiftPair):
        raise InputError("this pair's psi has no formula: that takes two shifts or two beta laws")
    symbols = {name: sympy.Symbol(name, positive=True) for name in pair.family.symbolic_shapes}
    shapes = {symbol: getattr(pair.family, name) for name, symbol in symbols.items()}
    family = replace(pair.family, **{name: as_parameter(x) for name, x in symbols.items()})
    return forms_of(ShiftPair(family, _B)), {B: pair.b, **shapes}
