"""`normal(0,1)` and its like, and frozen `scipy.stats` distributions, as families of ours."""

import re
from itertools import pairwise

from numeric.core.errors import InputError, quoted, unknown
from numeric.families.base import Distribution
from numeric.families.beta import Beta
from numeric.families.binomial import Bernoulli, Binomial
from numeric.families.categorical import Categorical, Histogram
from numeric.families.cauchy import Cauchy
from numeric.families.density import Density
from numeric.families.expcosh import ExpCosh
from numeric.families.exponential import Exponential
from numeric.families.gamma import ChiSquare, Gamma
from numeric.families.gennorm import GeneralisedNormal
from numeric.families.gumbel import Gumbel
from numeric.families.laplace import Laplace
from numeric.families.logistic import Logistic
from numeric.families.lognormal import Lognormal
from numeric.families.mixture import Mixture
from numeric.families.negbinomial import Geometric, NegativeBinomial
from numeric.families.normal import Normal
from numeric.families.pareto import Pareto
from numeric.families.poisson import Poisson
from numeric.families.scipy_laws import from_scipy
from numeric.families.shifted import Shifted
from numeric.families.student import Student
from numeric.families.uniform import Uniform
from numeric.families.weibull import Weibull

FAMILIES: dict[str, type[Distribution]] = {
    family.name: family
    for family in (
        *(Normal, Laplace, Logistic, Cauchy, GeneralisedNormal, ExpCosh, Beta, Uniform),
        *(Student, Gumbel, Exponential, Gamma, ChiSquare, Lognormal, Weibull, Pareto),
        *(Poisson, Geometric, NegativeBinomial, Bernoulli, Binomial, Categorical, Histogram),
        *(Density, Mixture, Shifted),
    )
}
_CALL = re.compile(r"\s*([\w.]+)\s*\((.*)\)\s*[,;]?\s*", re.DOTALL)
_BY_DENSITY = re.compile(r"chi|f|triang.*|rayleigh|frechet|lomax|maxwell|half.*|inv.*|skew.*")
_DEPTH = 4  # of laws within laws


def parse_distribution(given: object, depth: int = 0) -> Distribution:
    """A distribution from its notation or from a `scipy.stats` distribution.

    >>> print(parse_distribution("Gaussian(sd=2, mean=1/2)"))
    normal(1/2,2)
    """
    if isinstance(given, Distribution):
        return given
    if not isinstance(given, str):
        return from_scipy(given, FAMILIES.values())
    if not (call := _CALL.fullmatch(given)):
        raise InputError(f"cannot read the hypothesis {quoted(given)}; write it as 'normal(0,1)'")
    if depth > _DEPTH:
        raise InputError(f"laws may lie only {_DEPTH} deep within others")
    family = _family(call[1].lower())
    if (arguments := _arguments(call[2])) is None:
        several = re.search(r"\)(?:[\s,;]|vs\.?)*\w+\s*\(", call[2])
        cause = "holds several hypotheses; quote each by itself" if several else "has a stray )"
        raise InputError(f"{quoted(given)} {cause}")
    return family.parse(arguments, lambda inner: parse_distribution(inner, depth + 1).canonical())


def _family(name: str) -> type[Distribution]:
    for family in FAMILIES.values():
        if name in (family.name, *family.aliases):
            return family
        if name in family.ambiguous_aliases:
            raise InputError(f"unknown family {quoted(name)}; did you mean {family.signature()}?")
    if _BY_DENSITY.fullmatch(name):
        hint = "write out its density, as in density(2*x*exp(-x^2),0,inf)"
        raise InputError(f"unknown family {quoted(name)}; {hint}")
    raise unknown("family", name, FAMILIES)


def _arguments(text: str) -> list[str] | None:
    """The parts between the outer commas, or None if a bracket closes that was not opened."""
    cuts, depth = [-1], 0
    for mark in re.finditer(r"[(),]", text):
        if (depth := depth + (mark[0] == "(") - (mark[0] == ")")) < 0:
            return None
        if mark[0] == "," and not depth:
            cuts.append(mark.start())
    return [text[start + 1 : end] for start, end in pairwise([*cuts, len(text)])]
