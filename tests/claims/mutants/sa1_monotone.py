from numeric.bounds.formulas import pairs

MUTANTS = {
    "lemma-A.1": lambda previous: previous * 101 / 100,
    "eq-A.2": "<=",
    "lemma-A.1-strict": ">=",
    "lemma-A.1-strict-corrected": lambda a, y: [y[i][i] - y[k][i] for i, k in pairs(len(a))],
}
