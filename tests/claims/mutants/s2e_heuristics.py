from proofs_check.claims.rukhin.s2e_heuristics import CORRECTED, PRINTED

MUTANTS = {
    "slow-sequence": 1,
    "slow-sequence-corrected": lambda ratio, change: ratio - change,
    "ode-heuristic": CORRECTED,
    "ode-heuristic-corrected": CORRECTED._replace(item_2=PRINTED.item_2),
}
