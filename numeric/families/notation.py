"""`normal(0,1)` and its like, and frozen `scipy.stats` distributions, as families of ours."""

import re
from collections.abc import Callable
from dataclasses import fields
from fractions import Fraction
from typing import Any

from numeric.errors import InputError, quoted, unknown
from numeric.expression import parse_number
from numeric.families.base import Distribution
from numeric.families.beta import Beta
from numeric.families.binomial import Bernoulli, Binomial
from numeric.families.categorical import Categorical
from numeric.families.cauchy import Cauchy
from numeric.families.expcosh import ExpCosh
from numeric.families.exponential import Exponential
from numeric.families.gennorm import GeneralisedNormal
from numeric.families.laplace import Laplace
from numeric.families.logistic import Logistic
from numeric.families.normal import Normal
from numeric.families.poisson import Poisson
from numeric.families.uniform import Uniform

FAMILIES: dict[str, type[Distribution]] = {
    family.name: family
    for family in (
        *(Normal, Laplace, Logistic, Cauchy, GeneralisedNormal, ExpCosh, Beta, Uniform),
        *(Exponential, Poisson, Bernoulli, Binomial, Categorical),
    )
}
_CALL = re.compile(r"\s*(\w+)\s*\((.*)\)\s*", re.DOTALL)


def parse_distribution(given: object) -> Distribution:
    """A distribution from its notation or from a frozen `scipy.stats` distribution."""
    if isinstance(given, Distribution):
        return given
    if not isinstance(given, str):
        return _from_scipy(given)
    if not (call := _CALL.fullmatch(given)):
        raise InputError(f"cannot read the hypothesis {quoted(given)}; write it as 'normal(0,1)'")
    name, arguments = call[1].lower(), call[2].split(",")
    if re.search(r"\)\s*,?\s*" + re.escape(call[1]) + r"\s*\(", call[2]):
        raise InputError(f"{quoted(given)} holds several hypotheses; quote each by itself")
    if name == "density":
        from numeric.families.density import parse_density

        return parse_density(arguments)
    if name not in FAMILIES:
        raise unknown("family", name, [*FAMILIES, "density"])
    family = FAMILIES[name]
    if family is Categorical:
        return Categorical(tuple(map(parse_number, arguments)))
    names = [field.name for field in fields(family)]
    if len(arguments) != len(names) or not call[2].strip():
        raise InputError(f"{quoted(given)} does not fit {name}({','.join(names)})")
    return family(*map(parse_number, arguments))


def _unshifted(family: Callable[..., Distribution]) -> Callable[..., Distribution | None]:
    return lambda loc, scale, *shapes: family(*shapes) if (loc, scale) == (0, 1) else None


# Each takes SciPy's loc, scale and shapes.
_SCIPY: dict[str, Callable[..., Distribution | None]] = {
    "norm": Normal,
    "laplace": Laplace,
    "logistic": Logistic,
    "cauchy": Cauchy,
    "gennorm": GeneralisedNormal,
    "uniform": lambda loc, scale: Uniform(loc, loc + scale),
    "expon": lambda loc, scale: Exponential(1 / scale) if loc == 0 < scale else None,
    "beta": _unshifted(Beta),
    "poisson": _unshifted(Poisson),
    "bernoulli": _unshifted(Bernoulli),
    "binom": _unshifted(Binomial),
}


def _from_scipy(frozen: Any) -> Distribution:
    name = getattr(getattr(frozen, "dist", None), "name", None)
    if name is None:
        raise InputError(
            "a hypothesis is text such as 'normal(0,1)' or a frozen scipy.stats distribution, "
            f"not {type(frozen).__name__}"
        )
    if name not in _SCIPY:
        raise InputError(f"scipy.stats.{name} has no family here; write it as density(...)")
    shapes = (frozen.dist.shapes or "").replace(",", " ").split()
    given = dict(zip([*shapes, "loc", "scale"], frozen.args, strict=False))
    given = {"loc": 0, "scale": 1, **given, **frozen.kwds}
    values: list[Fraction] = [parse_number(given[key]) for key in ("loc", "scale", *shapes)]
    if (distribution := _SCIPY[name](*values)) is None:
        raise InputError(f"scipy.stats.{name} with this loc and scale has no family here")
    return distribution
