"""Wrong formulas for the results beyond the papers."""

from flint import arb

MUTANTS = {
    "closed-set": lambda model, b: "any set of decisions will do",
    "tame-tails": lambda model, b: "any tails will do",
    "one-bit-floor": lambda first, second: arb(first + second),
    "one-bit-limit": lambda chances, level: 1 / level + (-2 * chances).exp(),
    "exponential-optimum": lambda w, n, q: ((1 - q) ** n + 1 - (1 - q * q) ** (n + 1)) / 2,
}
