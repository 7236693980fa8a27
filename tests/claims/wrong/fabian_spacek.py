from dataclasses import replace

from proofs_check.claims.theorems.experience import (
    A,
    R,
    distance,
    gap,
    h,
    h_1,
    h_2,
    least,
    loss,
    r_1,
    r_2,
    zero_one_loss,
)
from proofs_check.claims.theorems.independence import (
    CONDITIONING,
    earlier,
    expected,
    later,
    omega,
    sigma,
    tau,
    y,
    z,
)
from proofs_check.claims.theorems.rule import n, x
from proofs_check.logic import TRUE, chain, for_all

_STATEMENT = CONDITIONING.statement
_DEPENDENT = {**_STATEMENT.given, "independent": for_all([y, z], TRUE)}

WRONG = {
    "experience-lemma-1": replace(_STATEMENT, given=_DEPENDENT),
    "experience-orthogonality": expected(earlier(tau(omega)) * later(tau(omega), sigma(omega)) ** 2)
    == 0,
    "experience-bayes": for_all(n, n >= 0, for_all(h, least(n, h) >= loss(n, h))),
    "experience-continuity": chain(0, "<=", gap, "<=", R * distance / 10),
    "experience-example": zero_one_loss(r_2 * h_1(x) > r_1 * h_2(x)) <= zero_one_loss(A(x)),
}
