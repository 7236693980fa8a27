"""Wrong formulas for the claims of Section 3."""

from numeric.bounds.formulas import (
    dot,
    floor_risks,
    step_risks,
    stopping_slacks,
    theorem_risk,
    two_hypotheses_rho,
)
from numeric.bounds.linear import greatest, least
from numeric.core.matrices import transposed


def rho(top, bottom):
    """(3.4) with other signs."""
    return lambda b, w: (
        (w[0] * (1 + top * b[0][1]) + w[1] * (1 + top * b[1][0])) / (1 + bottom * b[0][1] * b[1][0])
    )


def settles(pair, n):
    return pair.w2 * pair.p2 * (1 - pair.p2**n) - pair.w1 * pair.p1 * (1 - pair.p1**n)


MUTANTS = {
    "eq-3.1": lambda b, k, i, j: b[k][i] * b[i][j] / 2,
    "eq-3.1-corrected": lambda b, k, i, j: b[k][i] ** 2 * b[i][j] * 2,
    "theorem-3.1": lambda b, w, dual: sum(w) + theorem_risk(b, dual),
    "theorem-3.1-corrected": lambda b, w, dual: sum(w) - 2 * theorem_risk(b, dual),
    "theorem-3.1-limit": lambda a, y: [],
    "theorem-3.1-powers": lambda n: max(n - 1, 1),
    "condition-3.2-needed": lambda b, w: 2 * two_hypotheses_rho(b, w),
    "weights-below-one": 3,
    "weights-below-one-corrected": 4,
    "eq-3.4": rho(1, -1),
    "eq-3.4-corrected": rho(-1, 1),
    "eq-3.4-side-cases": lambda w, k: w[1 - k],
    "eq-3.4-equal-priors": lambda b: (2 - b[0][1] - b[1][0]) / (2 * (1 - b[0][1] * b[1][0])),
    "eq-3.4-equal-priors-corrected": lambda b: (2 - b[0][1] - b[1][0]) / 2,
    "eq-3.4-sharp": rho(-1, 1),
    "eq-3.6": lambda b, w, risk: step_risks(b, w, 2 * risk),
    "eq-3.7": lambda b, w: least(floor_risks(b, w)),
    "eq-3.7-corrected": lambda b, w: greatest(floor_risks(b, w)),
    "eq-3.8": lambda y: y,
    "eq-3.8-corrected": transposed,
    "eq-3.9": lambda w, y, z: w * y * z**2,
    "redundant-constraints": 2,
    "redundant-constraints-corrected": lambda b, w: two_hypotheses_rho(b, w) / 2,
    "condition-3.5-remark": lambda b, w: [
        2 * w[j] - dot(column, w) for j, column in enumerate(transposed(b))
    ],
    "condition-3.5-remark-corrected": lambda b, w: sum(floor_risks(b, w)) / 6,
    "eq-3.10": lambda a, y: stopping_slacks(transposed(a), y),
    "eq-3.11": lambda b, w, dual: sum(w) - 2 * theorem_risk(b, dual),
    "figures": lambda a, y: stopping_slacks(transposed(a), y),
    "exponential-limit": lambda slow, fast, w1, w2: 1 - slow * w2 / (fast * w1),
    "eq-3.12": lambda pair, n: (pair.p1 ** (n + 1), 1 - pair.p2**n),
    "bernoulli-stopping-time": settles,
    "bernoulli-stopping-time-corrected": lambda pair, n: -settles(pair, n),
}
