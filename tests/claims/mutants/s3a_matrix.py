MUTANTS = {
    "eq-3.1": lambda b, k, i, j: b[k][i] * b[i][j] / 2,
    "eq-3.1-corrected": lambda b, k, i, j: b[k][i] ** 2 * b[i][j] * 2,
    "positive-solution": lambda b: [sum(row) - 1 for row in b],
    "cofactors": lambda w, k, i: w[k] / w[i],
}
