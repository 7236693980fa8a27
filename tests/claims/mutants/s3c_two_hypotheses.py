def rho(top, bottom):
    """(3.4) with other signs."""
    return lambda b, w: (
        (w[0] * (1 + top * b[0][1]) + w[1] * (1 + top * b[1][0])) / (1 + bottom * b[0][1] * b[1][0])
    )


MUTANTS = {
    "eq-3.4": rho(1, -1),
    "eq-3.4-corrected": rho(-1, 1),
    "eq-3.4-side-cases": lambda w, k: w[1 - k],
    "eq-3.4-equal-priors": lambda b: (2 - b[0][1] - b[1][0]) / (2 * (1 - b[0][1] * b[1][0])),
    "eq-3.4-equal-priors-corrected": lambda b: (2 - b[0][1] - b[1][0]) / 2,
    "eq-3.4-sharp": rho(-1, 1),
}
