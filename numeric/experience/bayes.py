"""The Bayes loss L(delta_p): the least expected loss and cost when the prior is known."""

import operator

from flint import arb

from numeric.core.arithmetic import Balls, Pointwise, to_fmpq
from numeric.core.precision import Precision, refine, refuse_inexact
from numeric.core.value import Value
from numeric.experience.problem import Problem
from numeric.experience.regret import least_regret


def bayes_loss(problem: Problem, precision: Precision | None = None) -> Value:
    """Exact on a finite alphabet, and otherwise certified.

    >>> from numeric.experience.problem import EXAMPLE
    >>> bayes_loss(Problem(EXAMPLE))
    <0.2 exact>
    """
    precision, model = precision or Precision(), problem.model
    if model.probabilities() is not None:
        from numeric.experience.induction import bayes_function

        return Value.exact(bayes_function(problem).loss(), precision.digits)
    # Whatever is decided, the cost and each hypothesis's least loss are paid. The rest is regret.
    paid = problem.cost + sum(
        w * min(row) for w, row in zip(model.priors, problem.loss, strict=True)
    )
    columns = dict.fromkeys(zip(*problem.regrets, strict=True))
    regrets = [list(map(operator.mul, model.priors, column)) for column in columns]
    if not all(map(any, regrets)):
        return Value.exact(paid, precision.digits)
    if problem.has_zero_one_loss:
        from numeric.recursion.solve import trajectory

        return trajectory(model, [1], precision).states[0].risk + paid
    refuse_inexact(precision, "with this loss it takes a finite alphabet")

    def compute(ops: Pointwise) -> list[arb]:
        return [least_regret(Balls(ops.bits), model.hypotheses, regrets) + to_fmpq(paid)]

    rigorous = all(law.rigorous for law in model.hypotheses)
    most = 4 * precision.bits + 8000
    return refine(compute, Precision(precision.digits), 24, rigorous=rigorous, max_bits=most)[0]
