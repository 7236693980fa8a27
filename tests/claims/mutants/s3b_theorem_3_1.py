from numeric.bounds.formulas import stopping_slacks, theorem_risk, two_hypotheses_rho

MUTANTS = {
    "theorem-3.1": lambda b, w, dual: sum(w) + theorem_risk(b, dual),
    "theorem-3.1-corrected": lambda b, w, dual: sum(w) - 2 * theorem_risk(b, dual),
    "theorem-3.1-limit": lambda a, y: [slack + 1 for slack in stopping_slacks(a, y)],
    "theorem-3.1-powers": lambda n: max(n - 1, 1),
    "condition-3.2-needed": lambda b, w: 2 * two_hypotheses_rho(b, w),
    "weights-below-one": 3,
    "weights-below-one-corrected": 4,
}
