from dataclasses import replace
from fractions import Fraction

from proofs_check.claims.theorems import pairs_of_hypotheses as pair
from proofs_check.claims.theorems import weights
from proofs_check.claims.theorems.partitions import PARTITION_BOUND, inner, u, y, z
from proofs_check.claims.theorems.programmes import SMALL_RATIOS
from proofs_check.claims.theorems.ratio_powers import _late_right
from proofs_check.claims.theorems.risk_floor import FLOOR
from proofs_check.claims.theorems.rule import b, c, i, j, k, l, n, pi, rho, turns, w
from proofs_check.logic import all_of, chain, exists, for_all, implies, maximum, sum_over, variables


def assuming(theorem, name, hypothesis):
    return replace(theorem.statement, given={**theorem.statement.given, name: hypothesis})


_parts, _bound = PARTITION_BOUND.statement.then.args
_b12, _b21 = b(pair.one, pair.two), b(pair.two, pair.one)
_u, (_ij, _ik) = weights.u, variables("b_ij b_ik")

WRONG = {
    "theorem-3.1": for_all(n, n >= 1, rho(n) <= sum_over(i, y(i))),
    "theorem-3.1-corrected": rho(1) >= inner(w, z),
    "theorem-3.1-limit": for_all(n, n >= 1, rho(n) >= inner(w, z)),
    "theorem-3.1-powers": for_all([n, i], n >= 1, sum_over(k, b(i, k) * _late_right(n, k)) <= 1),
    "condition-3.2-needed": rho(1) <= pair.bound,
    "weights-below-one": all_of(*(_u(place) < 1 for place in range(1, 5))),
    "weights-below-one-corrected": all_of(*(_u(place) > 0 for place in range(1, 4))),
    "eq-3.4": for_all(n, n >= 1, rho(n) <= pair.bound),
    "eq-3.4-corrected": rho(1) < pair.bound,
    "eq-3.4-side-cases": for_all(n, n >= 1, rho(n) <= Fraction(3, 4)),
    "eq-3.4-equal-priors": rho(1) <= (1 - _b12 - _b21) / (2 * (1 - _b12 * _b21)),
    "eq-3.4-equal-priors-corrected": rho(1) == pair.equal_bound,
    "eq-3.4-sharp": rho(2) == pair.bound,
    "eq-3.6": rho(n + 1) <= rho(n),
    "eq-3.7": assuming(FLOOR, "least", exists([j, k], j != k, c <= w(j) * b(j, k))),
    "eq-3.7-corrected": for_all(n, n >= 1, rho(n) <= 1 - 2 * c),
    "condition-3.5-remark": assuming(
        SMALL_RATIOS, "small", for_all(j, sum_over(k, b(k, j) * w(k)) >= 2 * w(j))
    ),
    "condition-3.5-remark-corrected": for_all(l, inner(w, u) >= 1 - w(l) / 2),
    "eq-3.8": for_all([n, j], n >= 1, sum_over(k, pi(n, k, j) / w(k)) == 1),
    "eq-3.8-corrected": for_all([n, k], n >= 1, sum_over(j, pi(n, k, j)) == 1),
    "eq-3.9": for_all([n, j, i], n >= 1, sum_over(k, b(k, i) * turns(n, k, j, k)) <= 1),
    "eq-3.11": rho(n + 2) <= inner(w, u),
    "redundant-constraints": implies(
        chain(_ik * pair.gamma, "<", _ij, "<", 1),
        chain(_ij * pair.beta, "<", _ik, "<", 1),
        _ij * pair.s + _ik * pair.t <= 1,
    ),
    "redundant-constraints-corrected": pair.A * pair.s + pair.R * pair.t <= maximum(pair.A, pair.R),
    "lemma-A.4": _parts <= _bound / 2,
}
