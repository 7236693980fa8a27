from sympy import Rational, log

from proofs_check.claims.rukhin.s2d_rates import CLAIMS
from proofs_check.symbolic.rate_formulas import LAMBDA, N, a, c, d, p, q

RIGHT = {claim.id: claim.formula for claim in CLAIMS}


def scaled(id, symbol):
    return RIGHT[id] | {symbol: RIGHT[id][symbol] * Rational(11, 10)}


MUTANTS = {
    "rate-1": (a * (p + 1) * N) ** (-1 / p),
    "rate-2": RIGHT["rate-2-corrected"],
    "rate-2-corrected": (log(N) ** q / (a * p * N)) ** (1 / p),
    "rate-2-cosh": scaled("rate-2-cosh", a),
    "rate-3": RIGHT["rate-3"]._replace(formula=-LAMBDA - (d - 1) * LAMBDA ** (2 - p) / (c * p)),
    "rate-3-remainder": RIGHT["rate-3-remainder-corrected"],
    "rate-3-remainder-corrected": RIGHT["rate-3-remainder-corrected"]._replace(
        formula=RIGHT["rate-3"].formula
    ),
    "rate-3-normal": scaled("rate-3-normal", c),
    "rate-3-gennorm": scaled("rate-3-gennorm", d),
}
