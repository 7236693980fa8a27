MUTANTS = {
    "lemma-A.2-upper": lambda n: 2 * (n - 1),
    "lemma-A.2-lower": "corrected",
    "lemma-A.2-lower-corrected": "printed",
    "lemma-A.2-sharper-upper": "corrected",
    "lemma-A.2-two-sided": lambda slope: slope,
}
