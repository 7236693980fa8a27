from dataclasses import replace

from proofs_check.claims.theorems.determinants import INDICES, distinct
from proofs_check.claims.theorems.elimination import a, divides_by_pivot, n
from proofs_check.claims.theorems.minors import M_MATRIX, each_minor, l, minor, slack
from proofs_check.claims.theorems.ratio_bounds import V, row_sum
from proofs_check.claims.theorems.rule import b, i, j, k, w
from proofs_check.claims.theorems.similarity import similar
from proofs_check.logic import for_all, sum_over

FIVE = [INDICES]
SECOND_STEP = slack(i, n, j) - slack(i, n, k) * slack(k, n, j) / minor(k, n)


def inverse_signs(**given):
    statement = M_MATRIX.statement
    return replace(statement, given={**statement.given, **given})


WRONG = {
    "eq-3.1": for_all([k, i, j], i != k, i != j, b(k, j) > b(k, i) * b(i, j)),
    "eq-3.1-corrected": for_all([k, i, j], b(k, j) >= b(k, i) * b(j, i)),
    "positive-solution": for_all(k, (row_sum(k) > 1) & (sum_over(i, V(k, i) * row_sum(i)) >= 0)),
    "cofactors": similar(w(k) / w(i)),
    "lemma-A.3": each_minor(lambda d: d != 0, FIVE),
    "lemma-A.3-corrected": for_all([i, j, k, l], distinct(i, j, k), minor(i, j, k, l) != 0),
    "principal-minors": each_minor(lambda d: d > 0, FIVE),
    "principal-minors-corrected": each_minor(lambda d: 100 * d > 1),
    "m-matrix": inverse_signs(three=for_all(INDICES, ~distinct(*INDICES))),
    "m-matrix-corrected": for_all([i, k], i != k, V(i, k) < 0),
    "eq-A.6": divides_by_pivot(lambda i, k: a(i, k) - a(i, n) * a(k, n) / a(n, n)),
    "eq-A.6-corrected": divides_by_pivot(lambda i, k: a(i, k) - a(i, n) * a(n, k)),
    "elimination-inequality": for_all([n, k, i, j], distinct(n, k, i, j), SECOND_STEP >= 0),
    "elimination-inequality-corrected": for_all(
        [n, k, i, j], distinct(n, k, i), slack(i, n, j) > 0
    ),
}
