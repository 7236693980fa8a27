def eliminate(sign):
    return lambda a: [
        [a[i][k] + sign * a[i][0] * a[0][k] / a[0][0] for k in range(1, len(a))]
        for i in range(1, len(a))
    ]


# A number is the largest m for which the statement is made.
MUTANTS = {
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
