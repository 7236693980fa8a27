from dataclasses import replace

from proofs_check.claims.theorems.inconsistency import CLOSED_SET, S
from proofs_check.claims.theorems.one_bit import b, c, n, risk, v, w
from proofs_check.claims.theorems.rule import l
from proofs_check.logic import for_all, maximum

_GIVEN = CLOSED_SET.statement.given

WRONG = {
    "closed-set": replace(CLOSED_SET.statement, given={**_GIVEN, "proper subset": S(l)}),
    "one-bit-floor": for_all(n, n >= 0, risk(n) >= maximum(w * b, v * c)),
}
