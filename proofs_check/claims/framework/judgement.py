"""A claim with its evidence, and whether the verdict is the one expected."""

from dataclasses import dataclass, replace

from numeric.model.model import Model
from numeric.scalar.maps import Psi
from proofs_check.claims.framework.claim import Claim, Verdict
from proofs_check.claims.framework.judge import Finding
from proofs_check.claims.framework.trial import Status, Trial
from proofs_check.document import Prose, marked, prose
from proofs_check.document.cells import listed

MEANINGS = {
    Verdict.PROVED: "a program checked every step, from the hypotheses and listed facts",
    Verdict.SUPPORTED: "true in every case and identity tried, which is not a proof",
    Verdict.REFUTED: "false, by an exact or certified counterexample that meets the hypotheses",
    Verdict.UNDECIDED: "nothing was established; never a pass",
}
NOTATION = marked(
    "Notation: $m$ hypotheses have densities $p_k$ and priors $w_k$. After $n$ observations, "
    "$y_kj$ is the chance of deciding $j$ under $k$, $Y$ their matrix, and $pi_kj = w_k y_kj$; "
    "$rho_n$ is the chance of being right, and the risk is $1 - rho_n$. For a symmetric pair the "
    "risk is $y_n$, with $y_(n+1) = psi(y_n)$ and $phi(y) = y - psi(y)$. $B$ has the entries "
    "$b_ik$, the essential infimum of $p_i/p_k$, and $A$ has $b_ik w_i/w_k$; "
    "$e$ is a vector of ones. In the proofs $d(x)$ is the first decision, on seeing $x$, and "
    "$delta_j(n, x)$ the one that follows the decision $j$ of step $n$."
)


@dataclass(frozen=True)
class Judgement:
    """If there is a `model`, it is the user's, and all the evidence is from it."""

    claim: Claim
    finding: Finding
    model: Model | Psi | None = None

    @property
    def id(self) -> str:
        return self.claim.id

    @property
    def verdict(self) -> Verdict:
        return self.finding.verdict

    @property
    def counterexample(self) -> Trial | None:
        found = next(iter(self.finding.counterexamples), None)
        return replace(found, model=self.model) if found and self.model else found

    @property
    def expected(self) -> Verdict | None:
        """One model proves nothing, and a false claim may hold on it or not."""
        if self.claim.expected is None:
            return None
        if self.model:
            return None if self.claim.expected == Verdict.REFUTED else Verdict.SUPPORTED
        return Verdict(self.claim.expected)

    @property
    def passed(self) -> bool:
        """A claim that states no expected verdict passes if it is proved or supported."""
        if self.claim.expected is None:
            return self.verdict in (Verdict.PROVED, Verdict.SUPPORTED)
        return self.verdict is not Verdict.UNDECIDED and self.expected in (None, self.verdict)

    @property
    def inapplicable(self) -> str | None:
        """Why the claim says nothing of the user's model, if it does not."""
        unmet = self.finding.having(Status.UNMET)
        return unmet[0].text if self.model and unmet else None

    @property
    def evidence(self) -> Prose:
        """The evidence in a sentence."""
        finding, search = self.finding, self.finding.search
        drawn = f"; {search.met} of {search.draws} draws met the hypotheses" if search else ""
        if found := self.counterexample:
            why = f"{found.accuracy} counterexample {found.instance}: "
            return prose(why, found.lines[-1], drawn)
        if self.verdict is Verdict.UNDECIDED:
            return prose(self._obstacle(), drawn)
        kind = self.claim.kind and not (search or self.model) and prose(" (", self.claim.kind, ")")
        held = prose(f"held in {counted(finding.held, 'case')}", kind or "")
        if unsettled := finding.unsettled:
            held = prose(held, f", and {unsettled} more could not be settled")
        agreements = [t.agreement for t in finding.having(Status.HOLDS) if t.agreement is not None]
        if agreements:
            held = prose(held, f"; equalities to at least {min(agreements)} digits")
        also = prose("; ", held) if finding.held else ""
        if proof := finding.proof:
            limit = prose(" for ", self.claim.limited_to) if self.claim.limited_to else ""
            steps = counted(len(proof.scripts), "solver step")
            how = f"{steps} and {counted(len(proof.facts), 'fact')}"
            return prose("proved", limit, f", from {how}", also, drawn)
        if checks := finding.identities:
            rest = checks.checks - len(checks.shown)
            which = listed([*checks.shown, *[f"and {rest} more"] * bool(rest)])
            count = counted(checks.checks, "symbolic check")
            start = prose(f"no whole proof; {count} held for ", self.claim.proved_for)
            return prose(start, " (", which, ")", also, drawn)
        return prose(held, drawn)

    def _obstacle(self) -> Prose:
        finding = self.finding
        if finding.error:
            return prose(finding.error)
        if doubtful := finding.having(Status.DOUBTFUL):
            return prose(
                f"fails on {doubtful[0].instance}, by an estimate: ", doubtful[0].lines[-1]
            )
        if finding.proof:
            return prose("the proof does not go through: ", finding.proof.refusal)
        if finding.identities:
            return prose("a symbolic check does not go through: ", finding.identities.lines[-1])
        if unsettled := finding.having(Status.UNSETTLED):
            return prose(f"not settled on {unsettled[0].instance}: ", unsettled[0].lines[-1])
        if unmet := finding.having(Status.UNMET):
            return prose("no case met the hypotheses: ", unmet[0].text)
        return prose("there was no case to try")

    @property
    def surprise(self) -> Prose:
        """What to tell of a claim that did not pass."""
        expected = f", but {self.expected} was expected" if self.expected else ""
        return prose(f"{self.id} is {self.verdict}{expected}: ", self.evidence)


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"
