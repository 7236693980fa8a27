"""Fabian and Špaček: the law of large numbers for adapted losses, and learning the prior."""

import operator
from dataclasses import replace
from typing import Any

from hypothesis import strategies as st

from numeric.bounds.formulas import dot
from numeric.experience.expected import estimate
from numeric.experience.problem import EXAMPLE, Problem
from numeric.model import Model
from proofs_check.claims import fabian_spacek_checks as checks
from proofs_check.claims.claim import Claim
from proofs_check.claims.fabian_spacek_checks import PROBLEMS, SEED
from proofs_check.claims.strategies import finite_models, ratios
from proofs_check.report.table import Math

_THREE = Model(
    "categorical(0.7,0.2,0.1)",
    "categorical(0.1,0.7,0.2)",
    "categorical(0.2,0.1,0.7)",
    prior="0.6,0.3,0.1",
)
_SKEWED = Model("bernoulli(4/5)", "bernoulli(1/3)", prior="2/7,5/7")
FINITE: list[Model | Problem] = [
    EXAMPLE,
    _THREE,
    Problem(_SKEWED, loss="0,3;1,0", observations=3, cost="1/50"),
    Problem(EXAMPLE, loss="0,1,1/4;1,0,1/4", observations=2, cost="1/100"),
]


def printed_estimator(frequency: Any, first: Any, second: Any) -> tuple[Any, Any]:
    return frequency / (first - second), (1 - frequency) / (first - second)


def corrected_estimator(frequency: Any, first: Any, second: Any) -> tuple[Any, Any]:
    return estimate(frequency, first, second), estimate(frequency, second, first)


def _problems(observations: int) -> st.SearchStrategy[Problem]:
    losses = st.lists(st.tuples(*[st.integers(0, 5)] * 2), min_size=2, max_size=2)
    costs = ratios(2, 9).map(lambda cost: cost / 10)
    return st.builds(Problem, _PAIRS, losses, st.integers(1, observations), costs)


_PAIRS = finite_models((2, 2), (2, 3), zeros=True)
_SIMULATED = f"one seeded run of {PROBLEMS:,} problems each"
_ESTIMATOR = Claim(
    id="experience-estimator",
    summary="The example's estimator tends to the prior",
    place="Fabian and Špaček, Example",
    statement=Math(
        "pi_n = (frequency of E, frequency of the rest) / (nu_1(E) - nu_2(E)) -> p",
        r"\pi_n = (f_n(E),\, 1 - f_n(E)) / (\nu_1(E) - \nu_2(E)) \to p",
    ),
    hypotheses="Two distributions, and a set E to which they give different probabilities.",
    expected="refuted",
    fault="slip",
    correction="experience-estimator-corrected",
    note="The term -nu_2(E) is missing in the text checked. There, too, m and s are exchanged, "
    "and the sum over i has phi_n for phi_i.",
    formula=printed_estimator,
    test=checks.test_estimator,
    instances=[EXAMPLE, _SKEWED],
    kind="pairs of distributions, by the exact limit",
    search=_PAIRS,
)

CLAIMS = [
    Claim(
        id="experience-lemma-1",
        summary="Conditioning on an independent vector fixes it",
        place="Fabian and Špaček, Lemma 1",
        covers=("Lemma 1",),
        statement=Math(
            "E(H(tau_1, tau_2) | tau_1 = y) = E H(y, tau_2)",
            r"E(H(\tau_1, \tau_2) \mid \tau_1 = y) = E\, H(y, \tau_2)",
        ),
        hypotheses="Independent random vectors.",
        expected="proved",
        formula=dot,
        proof=checks.prove_lemma,
        proved_for="vectors with 2, 3 or 4 values, general probabilities and a general H",
    ),
    Claim(
        id="experience-orthogonality",
        summary="The centred terms are orthogonal",
        place="Fabian and Špaček, proof of Theorem I",
        statement=Math(
            "E zeta_i zeta_n = 0 for i < n, where zeta_n = h(pi_n, theta_n) - K(pi_n)",
            r"E\, \zeta_i \zeta_n = 0,\quad i < n,\quad \zeta_n = h(\pi_n, \vartheta_n) - K(\pi_n)",
        ),
        hypotheses="Independent theta_n, and pi_n a function of the earlier ones.",
        expected="proved",
        formula=operator.sub,
        proof=checks.prove_orthogonal,
        proved_for="n <= 3 on 2 values and n = 2 on 3, with general probabilities, h and pi_n",
    ),
    Claim(
        id="experience-theorem-1",
        summary="Means of h(pi_n, theta_n) follow those of K(pi_n)",
        place="Fabian and Špaček, Theorem I",
        covers=("Theorem I",),
        statement=Math(
            "(1/n) sum [h(pi_i, theta_i) - K(pi_i)] -> 0",
            r"\tfrac1n \sum_{i \le n} [h(\pi_i, \vartheta_i) - K(\pi_i)] \to 0",
        ),
        hypotheses="theta_n is independent of the past and of pi_n, and h has bounded variance.",
        expected="supported",
        note="This form gives both parts of the theorem: K constant, and K(pi_n) -> b.",
        formula=operator.sub,
        test=checks.test_large_numbers,
        instances=[EXAMPLE, _SKEWED, _THREE],
        kind=f"the loss of the process on finite models, {_SIMULATED}",
        search=_PAIRS,
        draws=15,
        seed=SEED,
    ),
    Claim(
        id="experience-bayes",
        summary="No decision function loses less than delta_p",
        place="Fabian and Špaček, Section 3",
        statement=Math("L(delta_p) = min L(delta)", r"L(\delta_p) = \min_\delta L(\delta)"),
        hypotheses="Finitely many distributions, decisions and observations.",
        expected="supported",
        formula=min,
        test=checks.test_bayes,
        instances=FINITE,
        kind="finite problems, by listing all decision functions",
        search=_problems(2),
        draws=50,
    ),
    Claim(
        id="experience-continuity",
        summary="The loss of delta_r is continuous at r = p",
        place="Fabian and Špaček, (*)",
        covers=("(*)",),
        statement=Math(
            "0 <= L(delta_r) - L(delta_p) <= |r - p|_1 R",
            r"0 \le L(\delta_r) - L(\delta_p) \le \|r - p\|_1 R",
        ),
        hypotheses="R is the range of the loss plus the cost.",
        expected="proved",
        note="The paper states only the limit, which this bound implies.",
        formula=operator.mul,
        proof=checks.prove_continuity,
        proved_for="k = 2, ..., 8, with any losses and any number of observations",
        test=checks.test_continuity,
        instances=FINITE,
        kind="finite problems, along the lines from p to each corner",
        search=_problems(4),
        draws=50,
    ),
    Claim(
        id="experience-theorem-2",
        summary="The mean loss tends to the Bayes loss",
        place="Fabian and Špaček, Theorem II",
        covers=("Theorem II",),
        statement=Math(
            "(1/n) sum lambda_i -> L(delta_p)", r"\tfrac1n \sum_{i \le n} \lambda_i \to L(\delta_p)"
        ),
        hypotheses="A bounded loss and cost, and a regular sequence estimating p.",
        expected="supported",
        note="The sum has lambda_n for lambda_i in the text checked; its words are right.",
        formula=lambda bayes: bayes,
        test=checks.test_mean_loss,
        instances=[*FINITE, Model("normal(-1,1)", "normal(1,1)", prior="0.8,0.2")],
        kind=f"finite, sequential and normal problems, {_SIMULATED}",
        search=_problems(3),
        draws=15,
        seed=SEED,
    ),
    Claim(
        id="experience-example",
        summary="The example's decision function is the Bayes one",
        place="Fabian and Špaček, Example",
        statement=Math("d_1 where r_1 h_1 > r_2 h_2", r"d_1 \text{ where } r_1 h_1 > r_2 h_2"),
        hypotheses="Two distributions, one free observation, and the zero-one loss.",
        expected="proved",
        formula=lambda r, h: r[0] * h[0] - r[1] * h[1],
        proof=checks.prove_example,
        proved_for="any two densities and any r",
        test=checks.test_example,
        instances=[EXAMPLE, _SKEWED],
        kind="finite pairs, against backward induction",
        search=_PAIRS,
    ),
    _ESTIMATOR,
    replace(
        _ESTIMATOR,
        id="experience-estimator-corrected",
        summary="With nu_2(E) subtracted, the estimator tends to the prior",
        statement=Math(
            "(frequency of E - nu_2(E)) / (nu_1(E) - nu_2(E)) -> p_1",
            r"(f_n(E) - \nu_2(E)) / (\nu_1(E) - \nu_2(E)) \to p_1",
        ),
        expected="proved",
        fault=None,
        correction=None,
        note="Clipped to [0, 1] it is a prior at every n, and has the same limit.",
        formula=corrected_estimator,
        proof=checks.prove_estimator,
        proved_for="any two distributions and any prior, given the law of large numbers",
    ),
]
