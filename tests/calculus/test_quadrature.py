"""Integrals whose mass is far from 0, or whose tails are of two kinds."""

from fractions import Fraction

import pytest
from flint import arb

from numeric.calculus.expression import parse_expression
from numeric.calculus.quadrature import integral
from numeric.core.arithmetic import working_precision
from numeric.efficiency.chernoff import chernoff
from numeric.families.notation import parse_distribution
from proofs_check import Model, iterate


@pytest.mark.parametrize(
    ("text", "low", "expected"),
    [
        ("exp(-(x-200)-exp(200-x))", None, lambda: arb(1)),
        ("exp(-1e6*(x+12345.678)^2)", None, lambda: arb.pi().sqrt() / 1000),
        ("exp(-(log(x)-30)^2)/x", 0, lambda: arb.pi().sqrt()),
        ("exp(-x^2) + 1/(1+x^2)", None, lambda: arb.pi().sqrt() + arb.pi()),
        ("exp(-(x-500)^2) + exp(-(x+70)^2)", None, lambda: 2 * arb.pi().sqrt()),
        ("(1 - exp(-x^2))/x^2", 0, lambda: arb.pi().sqrt()),
    ],
)
def test_against_closed_forms(text, low, expected):
    with working_precision(80) as balls:
        found = integral(
            balls, parse_expression(text, "x"), None if low is None else Fraction(low), None
        )
        assert found.overlaps(expected())
        assert found.rel_accuracy_bits() > 70


def test_a_light_tail_is_neglected_far_out_beside_a_heavy_one():
    law = parse_distribution("density((1-exp(-x^2/2))/x^2/sqrt(2*pi),-inf,inf)")
    with working_precision(64) as balls:
        for x in arb(2) ** 29, arb(2) ** 90:
            assert law.sf(balls)(x).overlaps(1 / (2 * arb.pi()).sqrt() / x)
            assert law.sf(balls)(x).rel_accuracy_bits() > 55


def test_a_root_of_a_power_that_was_multiplied_out():
    # The largest of 2 and of 4 Rayleigh variables are images of beta(2,1) and beta(4,1).
    laws = (f"density({2 * k}*x*exp(-x^2)*(1-exp(-x^2))^{k - 1},0,inf)" for k in (2, 4))
    assert str(chernoff(Model(*laws)).alpha) == str(chernoff(Model("beta(2,1)", "beta(4,1)")).alpha)


def gumbel(loc):
    return f"density(exp(-(x-{loc})-exp(-(x-{loc}))),-inf,inf)"


def test_risks_against_plain_mpmath():
    contaminated = "density(0.9*exp(-x^2/2)/sqrt(2*pi)+0.1/pi/(1+x^2),-inf,inf)"
    (row,) = iterate(Model(contaminated, "normal(1.5,1)", prior="0.4,0.6"), 8).rows
    assert (str(row.risk), row.accuracy) == ("0.0732330139275325", "certified")
    assert str(iterate(Model(gumbel(200), gumbel(201)), 1).rows[0].risk) == "0.323387821598026"


def test_a_chernoff_exponent_whose_score_cancels_in_the_tail():
    assert chernoff(Model(gumbel(0), "logistic(0,1)")).alpha.decimal(9) == "-0.0958097822"


def test_a_tail_next_to_a_multiple_zero_keeps_its_digits():
    law = parse_distribution("density(10*x*(1-x^2)^4,0,1)")
    with working_precision(128) as balls:
        x = 1 - arb(2) ** -20
        found = law.sf(balls)(x)
        assert found.overlaps((1 - x * x) ** 5)
        assert found.rel_accuracy_bits() > 110


def test_a_polynomial_of_high_degree_in_the_coordinate():
    """In w = x^(1/10) this Kumaraswamy density has degree 50, and every wider disc is better."""
    with working_precision(80) as balls:
        density = parse_expression("5.1*x^0.7*(1-x^1.7)^2", "x")
        assert abs(integral(balls, density, Fraction(0), Fraction(1)) - 1) < 1e-22


@pytest.mark.parametrize("x", [30, 45, 100])
def test_a_tail_whose_exponent_is_beyond_the_digits_of_a_double(x):
    law = parse_distribution("density(exp(x-exp(x)),-inf,inf)")
    with working_precision(256) as balls:
        found = law.sf(balls)(arb(x))
        assert found.overlaps((-arb(x).exp()).exp())
        assert found.rel_accuracy_bits() > 240
