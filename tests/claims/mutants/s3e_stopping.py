from numeric.bounds.formulas import stopping_slacks, theorem_risk, transposed

MUTANTS = {
    "eq-3.10": lambda a, y: stopping_slacks(transposed(a), y),
    "eq-3.11": lambda b, w, dual: sum(w) - 2 * theorem_risk(b, dual),
    "figures": lambda a, y: stopping_slacks(transposed(a), y),
    "exponential-limit": lambda slow, fast, w1, w2: 1 - slow * w2 / (fast * w1),
}
