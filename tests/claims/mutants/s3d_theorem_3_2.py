from numeric.bounds.formulas import dot, floor_risks, step_risks, transposed, two_hypotheses_rho
from numeric.bounds.linear import greatest, least

MUTANTS = {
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
}
