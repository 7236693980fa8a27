MUTANTS = {
    "eq-4.1": lambda mean: -mean,
    "eq-4.1-one-to-one": lambda p, q: 2 * p * q,
    "fisher-information": 1,
    "fisher-information-corrected": -1,
    "eq-4.2": lambda mean, t, n: mean + (t - mean) / (n + 1),
    "sakrison-covariance": lambda covariance, n: covariance / n**2,
}
