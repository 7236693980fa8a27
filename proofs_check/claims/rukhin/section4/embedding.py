"""Rukhin, Section 4: the embedding in an exponential family, and Sakrison's recursion."""

from dataclasses import replace
from fractions import Fraction
from typing import Any

import numpy as np
import sympy

from numeric.core.arithmetic import working_precision
from numeric.efficiency.embedding import Embedding
from numeric.efficiency.minimality import minimality
from numeric.efficiency.statistic import statistic
from numeric.efficiency.stream import sakrison_step
from numeric.efficiency.supports import share_support
from numeric.model.model import Model
from proofs_check.claims.examples import MINIMAL_PAIR, MINIMAL_TRIPLE
from proofs_check.claims.framework.claim import Claim, Formula, Lines, check, relate, require
from proofs_check.claims.framework.strategies import finite_models
from proofs_check.claims.general_family import RANGE, families, same_polynomials
from proofs_check.document import Math, marked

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


def _prove_mean(xi: Formula) -> Lines:
    for family in families():
        yield same_polynomials(
            family.gradient, xi(family.q @ family.t), family.name, "grad chi = E t"
        )


def _test_mean(xi: Formula, model: Model) -> Lines:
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


def _prove_one_to_one(spread: Formula) -> Lines:
    for family in families():
        pairs = list(zip(family.q, family.t, strict=True))
        terms = [
            np.outer(t - u, t - u) * spread(p, q)
            for x, (p, t) in enumerate(pairs)
            for q, u in pairs[:x]
        ]
        line = "the Hessian is the sum over x < y of q_x q_y (t_x - t_y)(t_x - t_y)'"
        yield same_polynomials(family.hessian, sum(terms[1:], terms[0]), family.name, line)
    yield "so it is positive definite in a minimal family, and the gradient is one-to-one"


def _prove_covariance(power: int) -> Lines:
    for family in families():
        covariance = family.second_moment(family.t - family.q @ family.t)
        identity = np.eye(len(covariance), dtype=object)
        sides = {1: (covariance, family.hessian), -1: (covariance @ family.hessian, identity)}
        name = "the Hessian H" if power == 1 else "the inverse of the Hessian H"
        yield same_polynomials(*sides[power], family.name, f"Cov t is {name}")
    yield marked("with $D theta = H^-1$, the information is $I(xi) = H^-1 H H^-1 = D theta$")


def _test_covariance(power: int, model: Model) -> Lines:
    rows = model.probabilities()
    require(rows, "the alphabet is not finite")
    require_minimal(model)
    family, corner = _embedding(model), [1] + [0] * (model.size - 1)
    matrix = {1: family.covariance, -1: family.fisher_information}[power](corner)
    yield marked("at $theta = e_1$, where $X$ has the law $P_1$")
    with working_precision(2 * _BITS) as ops:
        symbols = [list(map(ops.number, x)) for x in zip(*rows or (), strict=True) if x[0]]
        means = [sum(p[0] * p[i].log() for p in symbols) for i in range(model.size)]
        entries: list[tuple[int, int, Any]] = [
            (i, k, sum(p[0] * (p[i].log() - means[i]) * (p[k].log() - means[k]) for p in symbols))
            for i in range(model.size)
            for k in range(i + 1)
        ]
    name = "the Hessian" if power == 1 else "the inverse Hessian"
    for i, k, entry in entries:
        if matrix[i][k].raw.contains(0) and entry.contains(0):
            continue  # a zero entry has no digits to relate
        yield relate(f"Cov(t_{i + 1}, t_{k + 1})", entry, "==", f"that of {name}", matrix[i][k])


def _prove_recursion(step: Formula) -> Lines:
    n, total, t, start = sympy.symbols("n S t delta")
    for family in families():
        information = family.second_moment(family.scores)
        yield same_polynomials(
            information, family.hessian, family.name, "I(theta) is the Hessian H"
        )
        deviations = family.t - family.gradient
        yield same_polynomials(family.scores, deviations, family.name, "the score is t - xi")
    hessian, deviation = sympy.MatrixSymbol("H", n, n), sympy.MatrixSymbol("g", n, 1)
    score, information = hessian.I * deviation, hessian.I * hessian * hessian.I
    newton = (information.I * score).doit()
    yield check(
        newton == deviation,
        marked("in $xi$, $D theta = H^-1$, so $I^-1$ times the score is $t - xi$"),
    )
    excess = sympy.cancel(n * (step(start, t, n) - start) - (t - start))
    yield check(excess == 0, marked("(4.2) moves by $1/n$ of that, as Sakrison's procedure does"))
    yield check(step(start, t, 1) == t, marked("$delta_1 = t(x_1)$, whatever $delta_0$ is"))
    excess = sympy.cancel(step(total / (n - 1), t, n) - (total + t) / n)
    yield check(excess == 0, marked("the mean of $n - 1$ terms becomes the mean of $n$"))


def _test_recursion(step: Formula, model: Model) -> Lines:
    require(share_support(model.hypotheses), "the supports differ")
    sample = model.hypotheses[0].sample(np.random.default_rng(SEED), 8)
    values, delta = list(map(Fraction, statistic(model.hypotheses)(sample)[0])), Fraction(7)
    for n, t in enumerate(values, 1):
        delta = step(delta, t, n)
    mean = sum(values, Fraction(0)) / len(values)
    yield relate(
        marked("from $delta_0 = 7$, the first entry of $delta_8$"), delta, "==", "the mean", mean
    )


def _prove_spread(variance: Formula) -> Lines:
    n, c, earlier, t = sympy.symbols("n C delta t")
    old, new = (sakrison_step(earlier, t, n).diff(x) for x in (earlier, t))
    yield check(sympy.cancel(variance(c, 1) - c) == 0, marked("$Cov delta_1 = C = Cov t = I^-1$"))
    carried = old**2 * variance(c, n - 1) + new**2 * c
    yield check(
        sympy.cancel(carried - variance(c, n)) == 0,
        marked("$x_n$ is new, so (4.2) carries it to $n$"),
    )


SEARCH = finite_models((2, 3), (2, 4))
MINIMAL_SEARCH = finite_models((2, 2), (3, 4))

_COVARIANCE = Claim(
    id="fisher-information",
    summary=marked("$Cov t$ is the inverse of the Hessian of $chi$"),
    place="Rukhin, Section 4",
    statement=Math("Cov t(X) = (D_2 chi)^-1", r"\mathrm{Cov}\, t(X) = [D_2\chi]^{-1}"),
    hypotheses="A minimal family.",
    expected="refuted",
    fault="slip",
    correction="fisher-information-corrected",
    note=marked(
        "The inverse is a slip in the text checked. The conclusion $I(xi) = D theta$ stands."
    ),
    formula=-1,
    test=_test_covariance,
    instances=[MINIMAL_PAIR, MINIMAL_TRIPLE],
    kind="finite minimal families, at theta = e_1",
    search=MINIMAL_SEARCH,
    draws=50,
)


CLAIMS = [
    Claim(
        id="eq-4.1",
        summary=marked("The gradient of $chi$ is the mean of $t$"),
        place="Rukhin, (4.1)",
        covers=("(4.1)",),
        statement=Math(
            "xi = grad chi(theta) = E t(X)", r"\xi = \nabla\chi(\theta) = E_\theta t(X)"
        ),
        hypotheses="Densities with one support.",
        expected="supported",
        formula=lambda mean: mean,
        proof=_prove_mean,
        proved_for=RANGE,
        limited_to="3 to 5 symbols",
        test=_test_mean,
        instances=MINIMAL,
        kind="finite, normal and Poisson models, at the centre of the simplex",
        search=SEARCH,
        draws=50,
    ),
    Claim(
        id="eq-4.1-one-to-one",
        summary=marked("The mean parameter determines $theta$"),
        place="Rukhin, after (4.1)",
        statement=Math("theta -> xi is one-to-one", r"\theta \mapsto \xi \text{ is one-to-one}"),
        hypotheses="A minimal family. The paper's Bernoulli and exponential pairs are not minimal.",
        expected="supported",
        formula=lambda p, q: p * q,
        proof=_prove_one_to_one,
        proved_for=RANGE,
        limited_to="3 to 5 symbols",
    ),
    _COVARIANCE,
    replace(
        _COVARIANCE,
        id="fisher-information-corrected",
        summary=marked("$Cov t$ is the Hessian of $chi$, and $I(xi)$ its inverse"),
        statement=Math("Cov t(X) = D_2 chi", r"\mathrm{Cov}\, t(X) = D_2\chi"),
        expected="supported",
        fault=None,
        correction=None,
        note="",
        formula=1,
        proof=_prove_covariance,
        proved_for=RANGE,
        limited_to="3 to 5 symbols",
    ),
    Claim(
        id="eq-4.2",
        summary=marked("Sakrison's recursion is the running mean of $t$"),
        place="Rukhin, (4.2)",
        covers=("(4.2)",),
        statement=Math(
            "delta_n = delta_(n-1) + (t(x_n) - delta_(n-1))/n = (t(x_1) + ... + t(x_n))/n",
            r"\delta_n = \delta_{n-1} + [t(x_n) - \delta_{n-1}]/n = \tfrac1n \sum_j t(x_j)",
        ),
        hypotheses="Densities with one support.",
        expected="supported",
        note=marked("The paper asks for $delta_0 = 0$, but any start gives the same sequence."),
        formula=sakrison_step,
        proof=_prove_recursion,
        proved_for=f"the mean: every n; Sakrison's step: {RANGE}",
        limited_to="3 to 5 symbols",
        test=_test_recursion,
        instances=MINIMAL,
        kind="finite, normal and Poisson models, on 8 observations",
        search=SEARCH,
        draws=50,
        seed=SEED,
    ),
    Claim(
        id="sakrison-covariance",
        summary="The estimator has the efficient covariance",
        place="Rukhin, after (4.2)",
        statement=Math("Cov delta_n = I(xi)^-1 / n", r"\mathrm{Cov}\, \delta_n = I^{-1}(\xi)/n"),
        hypotheses=marked("A minimal family in which $t$ has a finite covariance."),
        expected="supported",
        note="Consistency and asymptotic normality are those of a sample mean.",
        formula=lambda covariance, n: covariance / n,
        proof=_prove_spread,
        proved_for="every n, by induction",
    ),
]
