"""The models on which the claims are tried."""

from fractions import Fraction
from math import prod

from flint import fmpq_poly

from numeric.bounds.formulas import dot
from numeric.families.categorical import Categorical
from numeric.model import Model, Priors


def finite(*weights: str, prior: Priors = None) -> Model:
    """Categorical hypotheses from one-digit weights: "211" is (2,1,1)/4."""
    rows = [[int(digit) for digit in row] for row in weights]
    laws = (Categorical(tuple(Fraction(x, sum(row)) for x in row)) for row in rows)
    return Model(*laws, prior=prior)


def smoothed(*weights: str) -> Model:
    """Polynomial densities that meet (2.2), with the B of `finite` up to a diagonal similarity.

    Each weight multiplies a square that vanishes at all but one of 0, 1, 2, ... So a likelihood
    ratio is a mean of the weights' ratios, and takes each of them at one of those points.
    """
    nodes, x = range(len(weights[0])), fmpq_poly([0, 1])
    others = [[t for t in nodes if t != s] for s in nodes]
    texts = ["*".join(f"(x-{t})" if t else "x" for t in roots) for roots in others]
    masses = [
        (prod((x - t for t in roots), start=x**0) ** 2).integral()(nodes[-1]) for roots in others
    ]

    def density(row: str) -> str:
        terms = "+".join(f"{weight}*({text})^2" for weight, text in zip(row, texts, strict=True))
        return f"density(({terms})/({dot(map(int, row), masses)}),0,{nodes[-1]})"

    return Model(*map(density, weights))


EXAMPLE = finite("11", "14")
FIGURES = (Model("bernoulli(0.1)", "bernoulli(0.01)"), Model("bernoulli(0.35)", "bernoulli(0.05)"))
# Continuous, with no likelihood ratio constant on a set of positive measure: these meet (2.2).
SMOOTH_PAIR = Model("cauchy(0,1)", "cauchy(0,3)")
SMOOTH_LOPSIDED = Model(*SMOOTH_PAIR.hypotheses, prior="1/9,8/9")
SMOOTH_WITNESS = Model("uniform(0,1)", "density((2+9*x^8)/3,0,1)")  # it exceeds (3.3) at n = 2
SMOOTH_TRIPLE = Model("logistic(-1,1)", "logistic(0,1)", "logistic(2,1)")
PAIRS = (EXAMPLE, *FIGURES, finite("123", "511", prior="2/5,3/5"), SMOOTH_PAIR)
TRIPLES = (finite("31", "11", "13"), finite("433", "343", "334"), finite("611", "152", "127"))
SAMPLE = (*PAIRS, *TRIPLES, finite("6323", "3632", "2363", "3236"), SMOOTH_TRIPLE)


def shifted(law: str, b: str = "1") -> Model:
    """Two shifts of a law that is written with {} for its centre."""
    return Model(law.format(f"-{b}"), law.format(b))


LAPLACE, LOGISTIC, CAUCHY = (shifted(f"{law}({{}},1)") for law in ("laplace", "logistic", "cauchy"))


EXPONENTIAL_PAIR = Model("exponential(1)", "exponential(2)")
STUCK = Model("exponential(1)", "exponential(2)", prior="3/4,1/4")
UNBOUNDED = (
    Model("normal(-1,1)", "normal(1,1)"),
    Model("beta(1,2)", "beta(2,1)"),
    Model("normal(0,1)", "normal(1,1)", "normal(3,1)", prior="1/2,1/3,1/6"),
    Model("beta(1,3)", "beta(2,2)", "beta(3,1)"),
)

MINIMAL_PAIR = Model("categorical(1/9,4/9,4/9)", "categorical(64/81,16/81,1/81)")
MINIMAL_TRIPLE = Model(
    "categorical(1/2,1/4,1/8,1/8)",
    "categorical(1/10,1/2,3/10,1/10)",
    "categorical(1/7,1/7,2/7,3/7)",
    prior="1/2,1/3,1/6",
)
BOUNDED_SHIFTS = [LAPLACE, LOGISTIC, CAUCHY, shifted("gennorm({},1,1/2)", "1/2")]
NORMAL, COSH = shifted("normal({},1)"), shifted("expcosh({},1,1)", "1/4")
