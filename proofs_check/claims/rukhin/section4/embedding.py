"""Rukhin, Section 4: the embedding in an exponential family, and Sakrison's recursion."""

from fractions import Fraction
from functools import lru_cache

import numpy as np
from flint import arb

from numeric.bounds.formulas import dot
from numeric.core.arithmetic import to_fmpq, working_precision
from numeric.core.matrices import transposed
from numeric.efficiency.embedding import Embedding
from numeric.efficiency.minimality import minimality
from numeric.efficiency.stream import sakrison_step
from numeric.model.model import Model
from numeric.model.statistic import statistic
from numeric.model.supports import share_support
from proofs_check.claims.cases import alphabet
from proofs_check.claims.examples import MINIMAL_PAIR, MINIMAL_TRIPLE
from proofs_check.claims.framework.claim import ClaimFormula, Lines, relate, require
from proofs_check.claims.framework.entries import Entries
from proofs_check.claims.framework.strategies import finite_models
from proofs_check.claims.theorems.exponential_family import FISHER_INFORMATION, GRADIENT, ONE_TO_ONE
from proofs_check.claims.theorems.running_mean import COVARIANCE, RUNNING_MEAN
from proofs_check.claims.theorems.tilting import ALPHABET
from proofs_check.document import formula, marked, prose
from proofs_check.logic import INDEX, Reading
from proofs_check.logic.evaluation import Meanings

MINIMAL = [
    MINIMAL_PAIR,
    MINIMAL_TRIPLE,
    Model("normal(0,1)", "normal(1,2)"),
    Model("poisson(1)", "poisson(3)"),
]
SEED = 0
_BITS = 128


def _embedding(model: Model) -> Embedding:
    require(share_support(model.hypotheses), "the supports differ")
    return Embedding(model, digits=14)


def require_minimal(model: Model) -> None:
    found = minimality(model)
    require(found.minimal, f"the family is not known to be minimal: {found.reason}")


def _test_mean(xi: ClaimFormula, model: Model) -> Lines:
    family, size, h = _embedding(model), model.size, Fraction(1, 1 << 10)

    def point(step: Fraction) -> list[Fraction]:
        return [Fraction(1, size) + step * sign for sign in [1, -1, *[0] * (size - 2)]]

    yield marked(
        "$chi$ is convex, so along $e_1 - e_2$ its slope lies between two difference quotients"
    )
    mean, chis = family.mean(point(0 * h)), [family.chi(point(j * h)) for j in (-1, 0, 1)]
    with working_precision(_BITS) as ops:
        slope = xi(mean[0].ball()) - xi(mean[1].ball())
        back, ahead = ((chis[j + 1].ball() - chis[j].ball()) / ops.number(h) for j in (0, 1))
    yield relate("the one behind", back, "<=", marked("$xi_1 - xi_2$"), slope)
    yield relate(marked("$xi_1 - xi_2$"), slope, "<=", "the one ahead", ahead)


def _test_covariance(power: int, model: Model) -> Lines:
    rows = alphabet(model)
    require_minimal(model)
    family, corner = _embedding(model), [1] + [0] * (model.size - 1)
    matrix = {1: family.covariance, -1: family.fisher_information}[power](corner)
    yield marked("at $theta = e_1$, where $X$ has the law $P_1$")
    with working_precision(2 * _BITS) as ops:
        symbols = [list(map(ops.number, x)) for x in zip(*rows, strict=True) if x[0]]
        means = [sum(p[0] * p[i].log() for p in symbols) for i in range(model.size)]
        entries = [
            (i, k, sum(p[0] * (p[i].log() - means[i]) * (p[k].log() - means[k]) for p in symbols))
            for i in range(model.size)
            for k in range(i + 1)
        ]
    name = "the Hessian" if power == 1 else "the inverse Hessian"
    for i, k, entry in entries:
        if matrix[i][k].ball().contains(0) and arb(entry).contains(0):
            continue  # a zero entry has no digits to relate
        yield relate(
            formula(f"Cov(t_{i + 1}, t_{k + 1})"), entry, "==", f"that of {name}", matrix[i][k]
        )


def _test_recursion(step: ClaimFormula, model: Model) -> Lines:
    require(share_support(model.hypotheses), "the supports differ")
    sample = model.hypotheses[0].sample(np.random.default_rng(SEED), 8)
    values, delta = list(map(Fraction, statistic(model.hypotheses)(sample)[0])), Fraction(7)
    for n, t in enumerate(values, 1):
        delta = step(delta, t, n)
    mean = sum(values, Fraction(0)) / len(values)
    yield relate(
        marked("from $delta_0 = 7$, the first entry of $delta_8$"), delta, "==", "the mean", mean
    )


@lru_cache(maxsize=4)
def _at_first_law(model: Model) -> Reading | None:
    """theta = e_1, so that f = p_1; the observations are the symbols in turn."""
    if not (rows := model.probabilities()):
        return None
    family, corner, symbols = _embedding(model), [1] + [0] * (model.size - 1), len(rows[0])
    t = [[arb(to_fmpq(p)).log() for p in row] for row in rows]
    centred = [[x - xi.ball() for x in row] for row, xi in zip(t, family.mean(corner), strict=True)]
    information = [[x.ball() for x in row] for row in family.fisher_information(corner)]
    g = [[dot(row, column) for column in transposed(centred)] for row in information]

    def estimate(n: int, k: int) -> arb:
        return sakrison_step(estimate(n - 1, k), t[k - 1][n % symbols], n) if n else arb(7)

    meanings: Meanings = {
        "theta": corner,
        "t": t,
        "g": g,
        "R": lambda k, x: g[k - 1][x - 1] * to_fmpq(rows[0][x - 1]),
        "X": lambda n: n % symbols + 1,
        "delta": estimate,
    }
    return Reading(meanings, {INDEX: model.size, ALPHABET: symbols}, integers=range(1, 5))


SEARCH = finite_models((2, 3), (2, 4))
MINIMAL_SEARCH = finite_models((2, 2), (3, 4))

_FINITE = "finite alphabets"
_FAMILY = marked(
    "$f$ is the member of the family at $theta$, for any statistic $t$; the paper's has $t_k = "
    "log p_k$. A partial derivative is the slope at $s = 0$, as $theta$ moves to $theta + s e_k$."
)
_MINIMAL = marked(
    "The family is minimal if the points $t(x)$ lie in no hyperplane, that is, if each unit "
    "vector is a combination of them whose weights $R$ sum to 0."
)
_INFORMATION = marked(
    "By the chain rule, $g$ is the gradient of $log f$ with respect to $xi$, so $I$ is the Fisher "
    "information."
)


CLAIMS = Entries()
CLAIMS.proved(
    GRADIENT,
    summary=marked("The gradient of $chi$ is the mean of $t$"),
    place="Rukhin, (4.1)",
    covers=("(4.1)",),
    reading=_at_first_law,
    limited_to=_FINITE,
    note=_FAMILY,
    formula=lambda mean: mean,
    test=_test_mean,
    instances=MINIMAL,
    kind="finite, normal and Poisson models, at the centre of the simplex",
    search=SEARCH,
    draws=50,
)
CLAIMS.proved(
    ONE_TO_ONE,
    summary=marked("The mean parameter determines $theta$"),
    place="Rukhin, after (4.1)",
    limited_to=_FINITE,
    note=prose(
        marked("The members at $theta$ and $eta$ have the means $xi$ and $zeta$. "),
        _MINIMAL,
        " The paper's Bernoulli and exponential pairs are not minimal.",
    ),
)
CLAIMS.refuted(
    "fisher-information",
    fault="slip",
    summary=marked("$Cov t$ is the inverse of the Hessian of $chi$"),
    place="Rukhin, Section 4",
    statement=formula("Cov t(X) = (D_2 chi)^-1"),
    hypotheses="A minimal family.",
    note=marked(
        "The paper gives no proof. Differentiating (4.1) shows that the covariance is the Hessian "
        "itself; the inverse is a slip in the text checked. The conclusion $I(xi) = D theta$ "
        "stands."
    ),
    formula=-1,
    test=_test_covariance,
    instances=[MINIMAL_PAIR, MINIMAL_TRIPLE],
    kind=marked("finite minimal families, at $theta = e_1$"),
    search=MINIMAL_SEARCH,
    draws=50,
)
CLAIMS.corrected(
    proof=FISHER_INFORMATION,
    summary=marked("$Cov t$ is the Hessian of $chi$, and $I(xi)$ its inverse"),
    note=prose(_FAMILY, " ", _MINIMAL, " ", _INFORMATION),
    formula=1,
    reading=_at_first_law,
    limited_to=_FINITE,
)
CLAIMS.proved(
    RUNNING_MEAN,
    summary=marked("Sakrison's recursion is the running mean of $t$"),
    place="Rukhin, (4.2)",
    covers=("(4.2)",),
    reading=_at_first_law,
    limited_to="minimal families on finite alphabets",
    note=prose(
        _INFORMATION,
        marked(
            " The first two parts say that $C = I^-1$ and $C g = t - xi$ at any $theta$, so "
            "Sakrison's step is (4.2). The paper asks for $delta_0 = 0$, but any start gives "
            "the same sequence. The last part uses (4.2) alone."
        ),
    ),
    formula=sakrison_step,
    test=_test_recursion,
    instances=MINIMAL,
    kind="finite, normal and Poisson models, on 8 observations",
    search=SEARCH,
    draws=50,
    seed=SEED,
)
CLAIMS.proved(
    COVARIANCE,
    summary="The estimator has the efficient covariance",
    place="Rukhin, after (4.2)",
    limited_to=_FINITE,
    note=prose(
        marked(
            "The observations $X_n$ have the law $f$, and need be independent only in pairs. Then "
            "$delta_N$ has the mean $xi$ and the covariance $C/N$, and $C$ is the inverse of $I$. "
        ),
        _INFORMATION,
    ),
)
