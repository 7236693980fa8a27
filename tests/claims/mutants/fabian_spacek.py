from proofs_check.claims.fabian_spacek.example import corrected_estimator

MUTANTS = {
    "experience-theorem-1": lambda h, mean: h - 1.1 * mean,
    "experience-bayes": lambda losses: sorted(set(losses))[1],
    "experience-continuity": lambda distance, spread: distance * spread / 10,
    "experience-theorem-2": lambda bayes: 0.9 * bayes,
    "experience-example": lambda r, h: r[1] * h[0] - r[0] * h[1],
    "experience-estimator": corrected_estimator,
    "experience-estimator-corrected": lambda f, a, b: ((f + b) / (a - b), (a - f) / (a - b)),
}
