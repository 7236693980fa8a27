"""Finding the claims: each module of a paper has a list `CLAIMS`."""

import importlib
import pkgutil
from functools import cache

from proofs_check.claims import rukhin
from proofs_check.claims.claim import Claim


def module_names() -> list[str]:
    """The modules that hold claims, in the order of the papers."""
    names = sorted(module.name for module in pkgutil.iter_modules(rukhin.__path__))
    sections = [f"{rukhin.__name__}.{name}" for name in names]
    return [*sections, "proofs_check.claims.fabian_spacek"]


@cache
def catalogue() -> dict[str, Claim]:
    """Every claim by its id, in the order of the papers."""
    claims: dict[str, Claim] = {}
    for name in module_names():
        for claim in getattr(importlib.import_module(name), "CLAIMS", ()):
            if claims.setdefault(claim.id, claim) is not claim:
                raise ValueError(f"two claims have the id {claim.id}")
    return claims
