"""SciPy's distributions as families of ours. Their parameters keep SciPy's meaning."""

from collections.abc import Iterable
from typing import Any

from numeric.calculus.expression import parse_number
from numeric.core.errors import InputError
from numeric.families.base import Distribution
from numeric.families.shifted import shifted


def from_scipy(frozen: Any, families: Iterable[type[Distribution]]) -> Distribution:
    name = getattr(getattr(frozen, "dist", None), "name", None)
    if name is None:
        raise InputError(
            "a hypothesis is text such as 'normal(0,1)' or a frozen scipy.stats distribution, "
            f"not {type(frozen).__name__}"
        )
    if not (family := next((f for f in families if f.scipy_name == name), None)):
        raise InputError(f"scipy.stats.{name} has no family here; write it as density(...)")
    shapes = (frozen.dist.shapes or "").replace(",", " ").split()
    given = dict(zip([*shapes, "loc", "scale"], frozen.args, strict=False))
    given = {"loc": 0, "scale": 1, **given, **frozen.kwds}
    loc, scale, *values = (parse_number(given[key]) for key in ("loc", "scale", *shapes))
    if scale <= 0:
        raise InputError(f"scipy.stats.{name}: scale must be positive")
    return shifted(family.from_scipy(*values).canonical(), loc, scale)
