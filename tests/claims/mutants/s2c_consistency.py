from proofs_check.claims.rukhin.s2c_consistency import all_unbounded, assumption_1

MUTANTS = {
    "theorem-2.1": all_unbounded,
    "theorem-2.1-example": lambda n: (1 + 1 / (n + 2)) / 4,
    "theorem-2.1-corrected": assumption_1,
    "theorem-2.1-necessary": assumption_1,
    "eq-2.5": all_unbounded,
    "eq-2.5-corrected": assumption_1,
}
