"""Real algebra on named quantities. A solver that sees a determinant written out may never end."""

from collections.abc import Sequence

from proofs_check.logic.proof import Proof, Reason, Step
from proofs_check.logic.tactics.matching import match
from proofs_check.logic.trusted import kernel
from proofs_check.logic.trusted.kernel import Sequent
from proofs_check.logic.trusted.language import implies
from proofs_check.logic.trusted.statement import Definition
from proofs_check.logic.trusted.terms import REAL, Term, fresh


def by_signs(
    proof: Proof, goal: Term, *reasons: Reason, of: Sequence[Definition | Term] = ()
) -> Step:
    """The goal follows whatever numbers the quantities `of` are. No reason is instantiated."""
    shapes = [
        (x, []) if isinstance(x, Term) else (x.body, [p.symbol for p in x.parameters]) for x in of
    ]
    named: dict[int, tuple[Term, Term]] = {}

    def bare(t: Term) -> Term:
        if t.op == "lambda" or not t.args:
            return t
        if any(match(body, t, unknowns) is not None for body, unknowns in shapes):
            return named.setdefault(t.key, (fresh("x", REAL), t))[0]
        return t.having(*map(bare, t.args))

    def derive() -> Sequent:
        premises = proof.grounds(*reasons).premises
        general = kernel.solve(bare(implies(*(p.formula for p in premises), goal)), algebraic=True)
        rule = kernel.instantiate(general, {x.symbol: t for x, t in named.values()}, {})
        return kernel.modus_ponens(rule, *premises) if premises else rule

    return proof.step(goal, derive, "", *reasons)
