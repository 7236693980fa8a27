"""Wrong formulas for the claims of Section 4."""

from numeric.core.arithmetic import working_precision
from numeric.core.value import Value


def scaled(percent):
    def exponent(found):
        with working_precision(128):
            return Value(found.alpha.ball() * percent / 100, found.alpha.accuracy)

    return exponent


MUTANTS = {
    "eq-4.1": lambda mean: -mean,
    "fisher-information": 1,
    "fisher-information-corrected": -1,
    "eq-4.2": lambda mean, t, n: mean + (t - mean) / (n + 1),
    "eq-4.3": lambda found: found.alpha,
    "eq-4.3-corrected": lambda found: found.printed,
    "renyi-bound": scaled(99),
    "theorem-4.1": scaled(101),
    "theorem-4.1-likelihood": lambda first, second: first - second,
}
