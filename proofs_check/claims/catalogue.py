"""Finding the claims: each module of a paper enters its own in `CLAIMS`."""

import importlib
from collections.abc import Iterable, Iterator
from fnmatch import fnmatchcase
from functools import cache

from numeric.core.errors import InputError, option, quoted, unknown
from proofs_check.claims.framework.claim import Claim

# The modules of each part, in the order of the papers.
_MODULES = {
    "rukhin.section2": (
        "recursion",
        "psi",
        "limit",
        "consistency",
        "fixed_points",
        "power_rates",
        "slow_rates",
        "rate_families",
        "heuristics",
    ),
    "rukhin.section3": (
        "matrix_b",
        "theorem_3_1",
        "two_hypotheses",
        "theorem_3_2",
        "theorem_3_2_proof",
        "stopping",
        "bernoulli",
    ),
    "rukhin.section4": ("embedding", "exponent", "rule"),
    "rukhin.appendix": ("lemma_a1", "lemma_a2", "lemma_a3", "lemma_a3_proof", "lemma_a4"),
    "fabian_spacek": ("large_numbers", "mean_loss", "example"),
    "beyond": ("consistency", "one_bit"),
}
_TITLES = {
    "rukhin.section2": "Rukhin, Section 2: the rule and its consistency",
    "rukhin.section3": "Rukhin, Section 3: bounded likelihood ratios",
    "rukhin.section4": "Rukhin, Section 4: an efficient rule",
    "rukhin.appendix": "Rukhin, Appendix",
    "fabian_spacek": "Fabian and Špaček",
    "beyond": "Beyond the papers",
}


def _with_titles() -> Iterator[tuple[str, Claim]]:
    """Each claim, with the title of its part."""
    for part, names in _MODULES.items():
        for name in names:
            module = importlib.import_module(f"{__package__}.{part}.{name}")
            yield from ((_TITLES[part], claim) for claim in module.CLAIMS)


@cache
def sections() -> dict[str, str]:
    """For each claim's id, the title of the part that it belongs to."""
    return {claim.id: title for title, claim in _with_titles()}


@cache
def catalogue() -> dict[str, Claim]:
    """Every claim by its id, in the order of the papers."""
    claims: dict[str, Claim] = {}
    for _, claim in _with_titles():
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
        raise InputError(f"{quoted(pattern)} is no claim; give a model file with {option('model')}")
    if parts := [id for id in claims if id.lower().startswith(f"{wanted}-")]:
        raise InputError(f"unknown claim {quoted(pattern)}; choose from {', '.join(parts[:8])}")
    raise unknown("claim", pattern, claims)
