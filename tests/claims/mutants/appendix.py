"""Wrong formulas for the claims of the appendix."""

from numeric.core.matrices import pairs


def eliminate(sign):
    return lambda a: [
        [a[i][k] + sign * a[i][0] * a[0][k] / a[0][0] for k in range(1, len(a))]
        for i in range(1, len(a))
    ]


MUTANTS = {
    "lemma-A.1": lambda previous: previous * 101 / 100,
    "eq-A.2": "<=",
    "lemma-A.1-strict": ">=",
    "lemma-A.1-strict-corrected": lambda a, y: [y[i][i] - y[k][i] for i, k in pairs(len(a))],
    "lemma-A.2-upper": lambda n: 2 * (n - 1),
    "lemma-A.2-lower": "corrected",
    "lemma-A.2-lower-corrected": "printed",
    "lemma-A.2-sharper-upper": "corrected",
    "lemma-A.2-two-sided": lambda slope: slope,
    # A number is the largest m for which the statement is made.
    "lemma-A.3": 4,
    "lemma-A.3-corrected": 5,
    "principal-minors": 4,
    "principal-minors-corrected": 5,
    "eq-A.6": eliminate(-1),
    "eq-A.6-corrected": eliminate(1),
    "elimination-inequality": 3,
    "elimination-inequality-corrected": 4,
    "m-matrix": 3,
    "m-matrix-corrected": 4,
    "lemma-A.4": lambda y, w: sum(a * b for a, b in zip(y, w, strict=True)) / 2,
}
