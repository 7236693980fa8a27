"""`normal(0,1)` and its like, and frozen `scipy.stats` distributions, as families of ours."""

import re
from collections.abc import Callable
from dataclasses import fields
from fractions import Fraction
from itertools import accumulate
from typing import Any

from numeric.calculus.expression import parse_number
from numeric.core import limits
from numeric.core.errors import InputError, quoted, unknown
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
_CALL = re.compile(r"\s*([\w.]+)\s*\((.*)\)\s*[,;]?\s*", re.DOTALL)
_ALIASES = {
    **dict.fromkeys(("norm", "gauss", "gaussian"), "normal"),
    **{"unif": "uniform", "pois": "poisson", "bern": "bernoulli", "binom": "binomial"},
}
# Their parameters mean different things to different people, so they are only suggested.
_AMBIGUOUS = {"n": "normal", "u": "uniform", "exp": "exponential", "expon": "exponential"}
_BY_DENSITY = re.compile(
    r"gamma|erlang|chi.*|weibull.*|log_?norm.*|t|student.*|f|pareto|triang.*|rayleigh|gumbel.*"
)
_SHOWN = {"normal": {"loc": "mean", "scale": "sd"}}  # a field's name in the notation
_KEYWORDS = {
    **dict.fromkeys(("mean", "mu", "location"), "loc"),
    **{"sigma": "scale", "n": "trials", "min": "low", "max": "high", "alpha": "a", "beta": "b"},
}
_FAMILY_KEYWORDS = {
    "normal": {"sd": "scale", "std": "scale"},
    "exponential": {"lambda": "rate"},
    "poisson": {"lambda": "mean", "mu": "mean"},
}


def parse_distribution(given: object) -> Distribution:
    """A distribution from its notation or from a frozen `scipy.stats` distribution.

    >>> print(parse_distribution("Gaussian(sd=2, mean=1/2)"))
    normal(0.5,2)
    """
    if isinstance(given, Distribution):
        return given
    if not isinstance(given, str):
        return _from_scipy(given)
    if not (call := _CALL.fullmatch(given)):
        raise InputError(f"cannot read the hypothesis {quoted(given)}; write it as 'normal(0,1)'")
    name, inside = _family_name(call[1].lower()), call[2]
    if _closes_early(inside):
        several = re.search(r"\)(?:[\s,;]|vs\.?)*\w+\s*\(", inside)
        cause = "holds several hypotheses; quote each by itself" if several else "has a stray )"
        raise InputError(f"{quoted(given)} {cause}")
    if name == "density":
        from numeric.families.density import parse_density

        return parse_density(inside.rsplit(",", 2))
    if name == "categorical":
        masses = inside.strip().removeprefix("[").removesuffix("]").split(",", limits.ALPHABET)
        if len(masses) > limits.ALPHABET:
            raise InputError(f"categorical is limited to {limits.ALPHABET:,} symbols")
        return Categorical(tuple(map(parse_number, masses)))
    if (arguments := _in_order(name, inside.split(","))) is None:
        raise InputError(f"{quoted(given)} does not fit {_signature(name)}")
    return FAMILIES[name](*map(parse_number, arguments))


def _family_name(name: str) -> str:
    if (name := _ALIASES.get(name, name)) in FAMILIES or name == "density":
        return name
    if name in _AMBIGUOUS:
        hint = f"did you mean {_signature(_AMBIGUOUS[name])}?"
    elif _BY_DENSITY.fullmatch(name):
        hint = "write out its density, as in density(x*exp(-x),0,inf)"
    else:
        raise unknown("family", name, [*FAMILIES, "density"])
    raise InputError(f"unknown family {quoted(name)}; {hint}")


def _closes_early(text: str) -> bool:
    steps = (1 if bracket == "(" else -1 for bracket in re.findall(r"[()]", text))
    return any(depth < 0 for depth in accumulate(steps))


def _signature(name: str) -> str:
    shown = _SHOWN.get(name, {})
    return f"{name}({','.join(shown.get(f.name, f.name) for f in fields(FAMILIES[name]))})"


def _in_order(name: str, arguments: list[str]) -> list[str] | None:
    """One text for each parameter, from arguments given by position or as `key=value`."""
    names = [field.name for field in fields(FAMILIES[name])]
    if len(arguments) != len(names):
        return None
    keywords, found = _KEYWORDS | _FAMILY_KEYWORDS.get(name, {}), {}
    for position, argument in zip(names, arguments, strict=True):
        key, _, value = argument.rpartition("=")
        key = key.strip().lower() or position
        found[key if key in names else keywords.get(key)] = value
    if found.keys() != set(names) or not all(map(str.strip, found.values())):
        return None
    return [found[key] for key in names]


def _unshifted(family: Callable[..., Distribution]) -> Callable[..., Distribution | None]:
    return lambda loc, scale, *shapes: family(*shapes) if (loc, scale) == (0, 1) else None


def _shifted_exponential(loc: Fraction, scale: Fraction) -> Distribution:
    if loc == 0:
        return Exponential(1 / scale)
    return parse_distribution(f"density(exp(({loc}-x)/({scale}))/({scale}),{loc},inf)")


def _moved_beta(loc: Fraction, scale: Fraction, a: Fraction, b: Fraction) -> Distribution:
    law, u = Beta(a, b), f"(x-({loc}))/({scale})"
    if loc == 0 and scale == 1:
        return law
    density = f"({u})^({a - 1})*(1-{u})^({b - 1})/beta({a},{b})/({scale})"
    return parse_distribution(f"density({density},{loc},{loc + scale})")


# Each takes SciPy's loc, scale and shapes.
_SCIPY: dict[str, Callable[..., Distribution | None]] = {
    "norm": Normal,
    "laplace": Laplace,
    "logistic": Logistic,
    "cauchy": Cauchy,
    "gennorm": GeneralisedNormal,
    "uniform": lambda loc, scale: Uniform(loc, loc + scale),
    "expon": _shifted_exponential,
    "beta": _moved_beta,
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
    if values[1] <= 0:
        raise InputError(f"scipy.stats.{name}: scale must be positive")
    if (distribution := _SCIPY[name](*values)) is None:
        raise InputError(f"scipy.stats.{name} is taken only with its default loc and scale")
    return distribution
