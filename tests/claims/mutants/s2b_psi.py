from sympy import Symbol

from proofs_check.claims.rukhin.s2b_psi import APPROACH, Limits
from proofs_check.symbolic.abstract import ODDS, F, Y, f

c = Symbol("c", positive=True)

MUTANTS = {
    "eq-2.4": lambda z: z,
    "psi": (1 - (1 - Y) * F(1 / ODDS) + Y * F(ODDS),),
    "psi-prime": (F(1 / ODDS) + F(ODDS),),
    "psi-second": (-f(ODDS) / (1 - Y) ** 2,),
    "psi-concave": 1,
    "bounded-limit": Limits(c / (1 + c), {}),
    "bounded-limit-corrected": Limits(c / (1 - c), APPROACH),
}
