"""Wrong formulas for the claims of Section 2."""

from fractions import Fraction

from sympy import Rational, log

from proofs_check.claims.catalogue import catalogue
from proofs_check.claims.rukhin.section2.consistency import all_unbounded, assumption_1
from proofs_check.claims.rukhin.section2.heuristics import CORRECTED, PRINTED
from proofs_check.claims.rukhin.section2.limit import APPROACH, Limits
from proofs_check.symbolic.abstract import ODDS, F, Y, f
from proofs_check.symbolic.rate_formulas import LAMBDA, N, a, c, d, p, q

RIGHT = {claim.id: claim.formula for claim in catalogue().values()}


def scaled(id, symbol):
    return RIGHT[id] | {symbol: RIGHT[id][symbol] * Rational(11, 10)}


MUTANTS = {
    "eq-2.3": lambda moves, y, k, i: sum(chance * y[i][j] for j, chance in enumerate(moves)),
    "eq-2.3-simulated": lambda y, k, j: y[j][k],
    "eq-2.4": lambda z: z,
    "psi": (1 - (1 - Y) * F(1 / ODDS) + Y * F(ODDS),),
    "psi-prime": (F(1 / ODDS) + F(ODDS),),
    "psi-second": (-f(ODDS) / (1 - Y) ** 2,),
    "psi-concave": 1,
    "unbounded-limit": Fraction(1, 100),
    "bounded-limit": Limits(c / (1 + c), {}),
    "bounded-limit-corrected": Limits(c / (1 - c), APPROACH),
    "theorem-2.1": all_unbounded,
    "theorem-2.1-example": lambda n: (1 + 1 / (n + 2)) / 4,
    "theorem-2.1-corrected": assumption_1,
    "theorem-2.1-necessary": assumption_1,
    "eq-2.5": all_unbounded,
    "eq-2.5-corrected": assumption_1,
    "first-error": Fraction(1, 5),
    "no-exponential-rate": Fraction(1, 2),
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
    "slow-sequence": 1,
    "ode-heuristic": CORRECTED,
    "ode-heuristic-corrected": CORRECTED._replace(item_2=PRINTED.item_2),
}
