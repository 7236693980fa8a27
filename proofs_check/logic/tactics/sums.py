"""Two steps on finite sums: changing the order of two, and differentiating one."""

from collections.abc import Sequence

from proofs_check.logic.proof import Proof, Reason, Step
from proofs_check.logic.tactics.deduction import instance
from proofs_check.logic.tactics.termwise import termwise
from proofs_check.logic.trusted import facts, kernel
from proofs_check.logic.trusted.kernel import Sequent
from proofs_check.logic.trusted.terms import Term, function


def exchanged(
    proof: Proof, goal: Term, over: Sequence[Term], summand: Term, *reasons: Reason
) -> Step:
    """The left side is the double sum `over` two variables, and the right has the other order."""

    def derive() -> Sequent:
        grounds, (outer, inner) = proof.grounds(*reasons), over
        table = function(outer, function(inner, summand))
        order = instance(kernel.textbook(facts.SUM_ORDER.name), {"h": table})
        sides = [
            termwise(side == double, grounds, 2)
            for side, double in zip(goal.args, order.formula.args, strict=True)
            if side.key != double.key
        ]
        return kernel.solve(goal, order, *sides, algebraic=True)

    return proof.step(goal, derive, "changing the order of summation", *reasons)


def differentiated(proof: Proof, goal: Term, *reasons: Reason) -> Step:
    """`has_slope` of a sum, whose value is given as a sum too."""

    def derive() -> Sequent:
        grounds, (smooth, equal) = proof.grounds(*reasons), goal.args
        rule = kernel.derivative(*smooth.args)
        rule = grounds.detach(rule) if rule.formula.op == "implies" else rule
        found = rule.formula.args[1].args[1]
        same = termwise(found == equal.args[1], grounds, 1)
        return kernel.solve(goal, rule, same, algebraic=True)

    return proof.step(goal, derive, "differentiating term by term", *reasons)
