"""The closing example: its decision function, and its estimator of the prior."""

import sympy
from flint import arb, fmpq

from numeric.bounds.formulas import dot
from numeric.core.arithmetic import R, to_fmpq, working_precision
from numeric.core.value import Accuracy
from numeric.experience.expected import estimate, event_chances
from numeric.experience.induction import bayes_function
from numeric.experience.problem import EXAMPLE, Problem
from numeric.model.model import Model
from proofs_check.claims.cases import alphabet, follow
from proofs_check.claims.fabian_spacek.problems import FINITE_PAIRS, SKEWED
from proofs_check.claims.framework.claim import ClaimFormula, Lines, check, relate, require
from proofs_check.claims.framework.entries import Entries
from proofs_check.claims.framework.evidence import shown
from proofs_check.claims.theorems.experience import TWO_DECISIONS
from proofs_check.document import formula, marked, prose
from proofs_check.logic import POINT, Reading
from proofs_check.logic.evaluation import Meanings
from proofs_check.symbolic.algebra import vanishes


def _test_example(advantage: ClaimFormula, model: Model) -> Lines:
    rows = alphabet(model)
    require(model.size == 2, "it has more than two hypotheses")
    rule = bayes_function(Problem(Model(*model.hypotheses, prior=model.priors)))
    for x, h in enumerate(zip(*rows, strict=True)):
        if any(h):
            decision, saved = rule([x])[0], advantage(model.priors, h)
            line = marked(
                "at $x =$ {} induction gives {}, and $r_1 h_1 - r_2 h_2 =$ ",
                f"{x}",
                formula(f"d_{decision + 1}"),
            )
            yield check((decision == 0) == (saved > 0), line, saved)


def _against_first_symbol(model: Model) -> Reading:
    (first, second), (r_1, r_2) = alphabet(model), model.priors
    meanings: Meanings = {"h_1": first, "h_2": second, "r_1": r_1, "r_2": r_2}
    return Reading(meanings | {"A": lambda x: x == 1}, {POINT: len(first)})


def _check_limit(pi: ClaimFormula) -> Lines:
    p, first, second = sympy.symbols("p nu_1 nu_2")
    limits = pi(p * first + (1 - p) * second, first, second)
    line = "at the frequency $p_1 nu_1(E) + p_2 nu_2(E)$, entry {} is {}"
    for i, (limit, true) in enumerate(zip(limits, (p, 1 - p), strict=True), 1):
        yield check(vanishes(limit - true), marked(line, f"{i}", formula(f"p_{i}")))


def _test_estimator(pi: ClaimFormula, model: Model) -> Lines:
    require(model.size == 2, "it has more than two hypotheses")
    chances: list[fmpq | arb]
    if model.probabilities():
        chances = list(map(to_fmpq, event_chances(Problem(Model(*model.hypotheses)))))
    else:
        (first_step,) = follow(Model(*model.hypotheses), 1)
        require(
            first_step.risk.accuracy is not Accuracy.ESTIMATED,
            marked("$nu(E)$ can only be estimated"),
        )
        chances = [row[0].raw for row in first_step.matrix]
    with working_precision(128):
        frequency = dot(map(to_fmpq, model.priors), chances)
        limits = pi(frequency, *chances)
    yield relate(
        marked("for $E = {h_1 > h_2}$, $nu_1(E)$"), chances[0], "!=", formula("nu_2(E)"), chances[1]
    )
    yield prose(marked("the frequency of $E$ tends to "), shown(frequency))
    for i, (limit, true) in enumerate(zip(limits, model.priors, strict=True), 1):
        yield relate(
            marked("the limit of entry {} of $pi_n$", f"{i}"), limit, "==", formula(f"p_{i}"), true
        )


def printed_estimator(frequency: R, first: R, second: R) -> tuple[R, R]:
    return frequency / (first - second), (1 - frequency) / (first - second)


def corrected_estimator(frequency: R, first: R, second: R) -> tuple[R, R]:
    return estimate(frequency, first, second), estimate(frequency, second, first)


CLAIMS = Entries(
    place="Fabian and Špaček, Example", instances=[EXAMPLE, SKEWED], search=FINITE_PAIRS
)
CLAIMS.proved(
    TWO_DECISIONS,
    summary="The example's decision function is the Bayes one",
    reading=_against_first_symbol,
    note=marked(
        "Each side is the chance of a wrong decision under the prior $r$. On the left $d_1$ "
        "is accepted where $r_1 h_1 > r_2 h_2$, and on the right on any set $A$."
    ),
    formula=lambda r, h: r[0] * h[0] - r[1] * h[1],
    test=_test_example,
    kind="finite pairs, against backward induction",
)
CLAIMS.refuted(
    "experience-estimator",
    fault="slip",
    summary="The example's estimator tends to the prior",
    statement=formula("pi_n = (frequency of E, frequency of the rest) / (nu_1(E) - nu_2(E)) -> p"),
    hypotheses=marked(
        "Two distributions, and a set $E$ to which they give different probabilities."
    ),
    note=marked(
        "The paper gives no proof. The frequency of $E$ tends to $nu_2(E) + p_1 (nu_1(E) - "
        "nu_2(E))$, so $nu_2(E)$ must be subtracted, which the text checked omits. There, too, $m$ "
        "and $s$ are exchanged, and the sum over $i$ has $phi_n$ for $phi_i$."
    ),
    formula=printed_estimator,
    test=_test_estimator,
    kind="pairs of distributions, by the exact limit",
)
CLAIMS.corrected(
    summary=marked("With $nu_2(E)$ subtracted, the estimator tends to the prior"),
    statement=formula("(frequency of E - nu_2(E)) / (nu_1(E) - nu_2(E)) -> p_1"),
    hypotheses=marked(
        "Two distributions, and a set $E$ to which they give different probabilities."
    ),
    note=marked(
        "That the frequency converges is the strong law of large numbers, which is not checked. "
        "Clipped to $[0, 1]$ the estimate is a prior at every $n$, and has the same limit."
    ),
    formula=corrected_estimator,
    proof=_check_limit,
    proved_for="any two distributions and any prior, at the limit of the frequency",
)
