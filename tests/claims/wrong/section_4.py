from dataclasses import replace

from proofs_check.claims.theorems import divergence, running_mean
from proofs_check.claims.theorems.exponential_family import (
    ONE_TO_ONE,
    C,
    chi,
    chi_2,
    information,
    r,
    xi,
)
from proofs_check.claims.theorems.rule import i, j, k, n
from proofs_check.claims.theorems.tilting import s
from proofs_check.logic import TRUE, for_all, has_slope, log, slope, sum_over, when


def hessian(i, k):
    return slope(s, slope(r, chi_2(k, i, s, r), 0), 0)


_STATEMENT = ONE_TO_ONE.statement
_K, _DELTA = divergence.distance, divergence.delta

WRONG = {
    "eq-4.1": for_all(k, has_slope(s, chi(k, s), -xi(k), 0)),
    "eq-4.1-one-to-one": replace(_STATEMENT, given={**_STATEMENT.given, "minimal": TRUE & TRUE}),
    "fisher-information": for_all([i, k], sum_over(j, C(i, j) * hessian(j, k)) == when(i == k, 1)),
    "fisher-information-corrected": for_all([i, k], information(i, k) == hessian(i, k)),
    "eq-4.2": for_all(
        [k, n], n >= 1, running_mean.estimate(n, k) == running_mean.partial_sum(n, k) / (n + 1)
    ),
    "sakrison-covariance": running_mean.efficient(C(i, k) / running_mean.N**2),
    "theorem-4.1-likelihood": for_all([i, k], _K(i) - _K(k) == _DELTA(i) - _DELTA(k)),
    "theorem-4.1-projection": divergence.projection(log(divergence.mass(s))),
}
