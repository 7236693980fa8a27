"""Finding the claims: each module of a paper has a list `CLAIMS`."""

import importlib
import pkgutil
from collections.abc import Iterable
from fnmatch import fnmatchcase
from functools import cache

from numeric.errors import InputError, quoted, unknown
from proofs_check.claims import fabian_spacek, rukhin
from proofs_check.claims.claim import Claim


def module_names() -> list[str]:
    """The modules that hold claims, in the order of the papers."""
    return [
        f"{paper.__name__}.{name}"
        for paper in (rukhin, fabian_spacek)
        for name in sorted(module.name for module in pkgutil.iter_modules(paper.__path__))
    ]


@cache
def catalogue() -> dict[str, Claim]:
    """Every claim by its id, in the order of the papers."""
    claims: dict[str, Claim] = {}
    for name in module_names():
        for claim in getattr(importlib.import_module(name), "CLAIMS", ()):
            if claims.setdefault(claim.id, claim) is not claim:
                raise ValueError(f"two claims have the id {claim.id}")
    return claims


def select(wanted: Iterable[str | Claim]) -> list[Claim]:
    """The claims given or named, each once. An id may be in either case, and hold wildcards.

    A numbered item that has no claim of its name, such as theorem-3.2, stands for all about it.
    """
    chosen: dict[str, Claim] = {}
    for item in wanted:
        for claim in [item] if isinstance(item, Claim) else _matching(item):
            if chosen.setdefault(claim.id, claim) is not claim:
                raise InputError(f"two different claims have the id {quoted(claim.id)}")
    return list(chosen.values())


def _as_id(item: str) -> str:
    """(3.3) is eq-3.3, and Theorem 3.2 is theorem-3.2."""
    return item.lower().replace("(", "eq-").removesuffix(")").replace(" ", "-")


def _matching(pattern: str) -> list[Claim]:
    if not isinstance(pattern, str):
        raise InputError(f"give a claim or its id, not a {type(pattern).__name__}")
    claims, wanted = catalogue(), pattern.lower().replace(" ", "-")
    if found := [claim for id, claim in claims.items() if fnmatchcase(id.lower(), wanted)]:
        return found
    if found := [c for c in claims.values() if _as_id(pattern) in map(_as_id, c.covers)]:
        return found
    if wanted.endswith(".toml"):
        raise InputError(f"{quoted(pattern)} is no claim; give a model file with --model")
    if parts := [id for id in claims if id.lower().startswith(f"{wanted}-")]:
        raise InputError(f"unknown claim {quoted(pattern)}; choose from {', '.join(parts[:8])}")
    raise unknown("claim", pattern, claims)
