from fractions import Fraction

from proofs_check.claims.theorems.exponential_pair import n, risk, y2
from proofs_check.logic import for_all, tends_to

WRONG = {
    "theorem-2.1-example": for_all(n, n >= 0, risk(n) == Fraction(1, 4) + 1 / (4 * (n + 2))),
    "exponential-limit": tends_to(n, 1 - y2(n), 1),
}
