from dataclasses import replace

from proofs_check.claims.theorems import markov
from proofs_check.claims.theorems.consistency import CONSISTENT
from proofs_check.claims.theorems.inconsistency import ROW_WITHOUT_ZERO
from proofs_check.claims.theorems.monotone import FIXED_POINTS, OWN_REGION
from proofs_check.claims.theorems.rule import b, i, k, n, pi, rho
from proofs_check.logic import exists, for_all, tends_to


def assuming(theorem, name, hypothesis):
    return replace(theorem.statement, given={**theorem.statement.given, name: hypothesis})


_ONE_UNBOUNDED = exists([i, k], i != k, b(i, k) == 0)
_RISES = rho(n + 1) > rho(n)
_own, _other = OWN_REGION.statement.then.args[0](k).args[0](i).args
_after, _summed = markov.MARKOV.statement.then.args[0](k).args[0](i).args

WRONG = {
    "eq-2.3": for_all([k, i], _after == _summed / 2),
    "eq-A.2": for_all([k, i], _own <= _other),
    "lemma-A.1": for_all(n, n >= 1, _RISES),
    "lemma-A.1-strict": for_all(n, n >= 1, _ONE_UNBOUNDED, _RISES),
    "lemma-A.1-strict-corrected": for_all(
        n, n >= 1, exists([i, k], pi(n, k, i) >= b(i, k) * pi(n, i, i)) == _RISES
    ),
    "eq-3.10": for_all(
        n, n >= 1, (rho(n + 1) == rho(n)) == for_all([i, k], pi(n, k, i) <= b(k, i) * pi(n, i, i))
    ),
    "eq-2.5": assuming(FIXED_POINTS, "unbounded", _ONE_UNBOUNDED),
    "eq-2.5-corrected": for_all([k, i], pi(n, k, i) == 0),
    "theorem-2.1": assuming(CONSISTENT, "unbounded", _ONE_UNBOUNDED),
    "theorem-2.1-corrected": tends_to(n, rho(n), 0),
    "theorem-2.1-necessary": assuming(ROW_WITHOUT_ZERO, "one support", k == k),
}
