"""SciPy's distributions as families of ours. Their parameters keep SciPy's meaning."""

import re
from collections.abc import Collection
from fractions import Fraction
from typing import Any

from numeric.calculus.expression import parse_number
from numeric.core import limits
from numeric.core.errors import InputError, quoted
from numeric.families.base import Distribution
from numeric.families.categorical import Categorical
from numeric.families.lognormal import Lognormal
from numeric.families.mixture import mixture
from numeric.families.normal import Normal
from numeric.families.shifted import shifted


def from_scipy(law: Any, families: Collection[type[Distribution]]) -> Distribution:
    """From a frozen distribution, or a random variable of SciPy's newer kind."""
    if getattr(law, "numargs", None) == 0 and hasattr(law, "pk"):
        law = law.freeze()  # `rv_discrete(values=...)` is used as it is
    if hasattr(law, "dist"):
        return _frozen(law, families)
    if not hasattr(law, "icdf"):
        raise InputError(
            "a hypothesis is text such as 'normal(0,1)' or a frozen scipy.stats distribution, "
            f"not {type(law).__name__}"
        )
    if hasattr(law, "components"):
        laws = (from_scipy(part, families).canonical() for part in law.components)
        return mixture(zip(map(parse_number, law.weights), laws, strict=True))
    # SciPy has no public way to the law under a transformation, or to the list of parameters.
    name, given = str(law).partition("(")[0], law._original_parameters
    if type(law).__name__ == "ShiftedScaledDistribution":
        return _moved(from_scipy(law._dist, families), law.loc, law.scale)
    if name == "exp" and isinstance(normal := from_scipy(law._dist, families), Normal):
        return Lognormal(normal.loc, normal.scale)
    family = _family(name, families)
    if type(law).__name__ in ("Normal", "Uniform"):  # their parameters are ours
        return family(*(parse_number(given[key]) for key in sorted(given)))
    return family.from_scipy(*(parse_number(given[key]) for key in _shapes(family)))


def _frozen(law: Any, families: Collection[type[Distribution]]) -> Distribution:
    shapes = re.findall(r"\w+", law.dist.shapes or "")
    given = dict(zip([*shapes, "loc", "scale"], law.args, strict=False))
    given = {"loc": 0, "scale": 1, **given, **law.kwds}
    if hasattr(law.dist, "pk"):
        masses = dict(zip(map(parse_number, law.dist.xk), law.dist.pk, strict=True))
        if not all(x.denominator == 1 and 0 <= x < limits.ALPHABET for x in masses):
            raise InputError(f"the values must be whole numbers from 0 to {limits.ALPHABET - 1:,}")
        symbols = map(Fraction, range(int(max(masses)) + 1))
        standard: Distribution = Categorical(tuple(parse_number(masses.get(x, 0)) for x in symbols))
    else:
        family = _family(law.dist.name, families)
        standard = family.from_scipy(*(parse_number(given[key]) for key in shapes))
    return _moved(standard, given["loc"], given["scale"])


def _family(name: str, families: Collection[type[Distribution]]) -> type[Distribution]:
    for family in families:
        if name in family.scipy_names:
            return family
    raise InputError(
        f"SciPy's {quoted(name)} has no family here; write it as density(...), or, if it is "
        "discrete, as categorical(...)"
    )


def _shapes(family: type[Distribution]) -> list[str]:
    from scipy import stats

    return re.findall(r"\w+", getattr(stats, family.scipy_names[0]).shapes or "")


def _moved(law: Distribution, loc: float, scale: float) -> Distribution:
    place, width = parse_number(loc), parse_number(scale)
    if width <= 0:
        raise InputError("the scale of a SciPy distribution must be positive")
    return shifted(law.canonical(), place, width)
