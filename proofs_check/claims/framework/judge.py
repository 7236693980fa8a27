"""From evidence to a verdict."""

from dataclasses import dataclass, replace

from numeric.model.model import Model
from numeric.scalar.maps import Psi
from proofs_check.claims.framework import search as searching
from proofs_check.claims.framework.claim import Claim, Verdict
from proofs_check.claims.framework.proofs import ProofRecord, check_theorem
from proofs_check.claims.framework.trial import Status, Trial, try_identities, try_instance
from proofs_check.logic import Theorem


@dataclass(frozen=True)
class Finding:
    """All the evidence on one claim. `error` says why there is none, after a crash or timeout."""

    trials: tuple[Trial, ...] = ()
    proof: ProofRecord | None = None
    identities: Trial | None = None  # symbolic checks, which fall short of a proof
    search: searching.Search | None = None
    error: str | None = None

    def having(self, status: Status) -> list[Trial]:
        return [trial for trial in self.trials if trial.status is status]

    @property
    def counterexamples(self) -> list[Trial]:
        return self.having(Status.FAILS)

    @property
    def held(self) -> int:
        """The number of instances on which the claim held."""
        return self.search.held if self.search else len(self.having(Status.HOLDS))

    @property
    def unsettled(self) -> int:
        """The number of instances on which the test came to no answer."""
        return self.search.unsettled if self.search else len(self.having(Status.UNSETTLED))

    @property
    def verdict(self) -> Verdict:
        if self.counterexamples:
            return Verdict.REFUTED
        if self.having(Status.DOUBTFUL):
            return Verdict.UNDECIDED
        if self.proof:
            return Verdict.UNDECIDED if self.proof.refusal else Verdict.PROVED
        if self.identities:
            held = self.identities.status is Status.HOLDS
            return Verdict.SUPPORTED if held else Verdict.UNDECIDED
        return Verdict.SUPPORTED if self.held else Verdict.UNDECIDED


def judge(
    claim: Claim,
    *,
    model: Model | Psi | None = None,
    search: bool = False,
    seed: int = 0,
    draws: int | None = None,
    written: bool = False,
) -> Finding:
    """Gather the evidence in this process; an exception in a check is not caught.

    With `model`, that is the only instance, and no proof is run. With `search`, drawn instances
    take the place of the listed ones, if the claim has a strategy. If `written`, a proof is set
    out for a reader.
    """
    if model is not None:
        return Finding((_try_model(claim, model),))
    finding = Finding()
    if isinstance(claim.proof, Theorem):
        finding = Finding(proof=check_theorem(claim, claim.proof, written))
    elif claim.proof:
        finding = Finding(identities=try_identities(claim, claim.proof))
    if claim.test is None:
        return finding
    if claim.search is not None and (search or not claim.instances):
        found = searching.search(claim, seed, draws or claim.draws)
        return replace(finding, trials=found.trials, search=found)
    return replace(
        finding, trials=tuple(try_instance(claim, x, listed=True) for x in claim.instances)
    )


def _try_model(claim: Claim, model: Model | Psi) -> Trial:
    taken = {type(instance) for instance in claim.instances} or {Model}
    if claim.test is None or not taken & {Model, Psi}:
        reason = "it is not a statement about one model"
    elif type(model) not in taken:
        reason = "it needs hypotheses" if Model in taken else "it needs a bare map psi"
    else:
        # The caller has the model, and a large one is slow to send back from a worker.
        return replace(try_instance(claim, model), model=None)
    return Trial(str(model), Status.UNMET, (reason,))
