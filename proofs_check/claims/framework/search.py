"""Looking for a counterexample: Hypothesis draws instances, and shrinks one that fails."""

import math
import tempfile
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from unittest.mock import patch

import hypothesis
from hypothesis import HealthCheck, Phase, Verbosity, configuration
from hypothesis.errors import Unsatisfiable
from hypothesis.internal.conjecture import providers

from proofs_check.claims.framework.claim import Claim
from proofs_check.claims.framework.trial import Status, Trial, try_instance


@dataclass(frozen=True)
class Search:
    """The counts are of different draws up to the first failure; shrinking is left out."""

    seed: int
    draws: int
    met: int  # the hypotheses
    held: int
    unsettled: int
    trials: tuple[Trial, ...]  # the smallest failure, and one of each other status


class _Found(Exception):
    """Tells Hypothesis to shrink."""


def search(claim: Claim, seed: int, draws: int) -> Search:
    assert claim.search is not None
    counts: Counter[Status] = Counter()
    kept: dict[Status, Trial] = {}
    tried: dict[str, Trial] = {}

    @hypothesis.seed(seed)
    @hypothesis.settings(
        max_examples=draws,
        database=None,
        deadline=None,
        derandomize=False,
        phases=(Phase.generate, Phase.shrink),
        suppress_health_check=list(HealthCheck),
        report_multiple_bugs=False,
        verbosity=Verbosity.quiet,
    )
    @hypothesis.given(claim.search)
    def attempt(instance: object) -> None:
        if (trial := tried.get(key := repr(instance))) is None:
            trial = tried[key] = try_instance(claim, instance)
            counts[trial.status] += not counts[Status.FAILS]
        rival = kept.setdefault(trial.status, trial)
        if (trial.agreement or math.inf) < (rival.agreement or math.inf):
            kept[trial.status] = trial  # the evidence gives the fewest digits of any equality
        if trial.status is Status.FAILS:
            kept[Status.FAILS] = trial  # Hypothesis runs the smallest one last
            raise _Found

    with _isolated(), suppress(_Found, Unsatisfiable):
        attempt()
    met = counts.total() - counts[Status.UNMET]
    held, unsettled = counts[Status.HOLDS], counts[Status.UNSETTLED]
    return Search(seed, counts.total(), met, held, unsettled, tuple(kept.values()))


@contextmanager
def _isolated() -> Iterator[None]:
    """Keep Hypothesis's caches out of the user's folder, and source code out of its draws.

    It would read every local module for constants to try, so that a seed would not fix the draws.
    """
    home = vars(configuration).get("__hypothesis_home_directory")
    unread = patch.object(providers, "is_local_module_file", lambda _: False, create=True)
    with tempfile.TemporaryDirectory() as scratch, unread:
        configuration.set_hypothesis_home_dir(scratch)
        try:
            yield
        finally:
            configuration.set_hypothesis_home_dir(home)
