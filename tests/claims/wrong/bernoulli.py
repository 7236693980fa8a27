from proofs_check.claims.theorems.bernoulli import N, condition, one, run, two, y
from proofs_check.claims.theorems.monotone import stopped

WRONG = {
    "eq-3.12": (y(N, one, one) == run(one, N)) & (y(N, two, two) == run(two, N)),
    "bernoulli-stopping-time": stopped(N),
    "bernoulli-stopping-time-corrected": stopped(N) == condition(N + 1, ">"),
}
