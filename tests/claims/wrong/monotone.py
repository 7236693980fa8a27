from proofs_check.claims.theorems.rule import n, rho
from proofs_check.logic import for_all

WRONG = {"lemma-A.1": for_all(n, n >= 1, rho(n + 1) > rho(n))}
