def settles(pair, n):
    return pair.w2 * pair.p2 * (1 - pair.p2**n) - pair.w1 * pair.p1 * (1 - pair.p1**n)


MUTANTS = {
    "eq-3.12": lambda pair, n: (pair.p1 ** (n + 1), 1 - pair.p2**n),
    "bernoulli-stopping-time": settles,
    "bernoulli-stopping-time-corrected": lambda pair, n: -settles(pair, n),
}
