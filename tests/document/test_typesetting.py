"""Formulas, from their ASCII to LaTeX, and the sentences that hold them."""

import re
from fractions import Fraction

import pytest
import sympy
from hypothesis import given
from hypothesis import strategies as st

from proofs_check.document import Math, formula, marked


@pytest.mark.parametrize(
    "text",
    [
        "y - (y^2 - y^3)",
        "y/(2*y + 1)/3 - y/(2*y)",
        "1/2*y + y/3*y + y*(1/7)",
        "-y^2 + (-y)^2 - -y + y*-2",
        "(y^2)^3 + y^(2^y) + (1/3)^y + (2*y)^-1",
        "y/(1/3) + y/1e-12 + 3e-9^y",
        "2^-y^2 + y ^ 2/2e-3 - 2e1^y",
        "log(y)^2 - exp(-abs(y - 1)) * sqrt(y)^3",
    ],
)
@pytest.mark.parametrize("stacked", [False, True])
def test_a_typeset_formula_means_what_was_typed(text, stacked):
    """Read back as a person would: a product by juxtaposition binds tighter than a slash."""
    latex = formula(text, stacked=stacked).latex
    assert not re.search(r"/[\w.]+\\(,|times)", latex)
    latex = latex.replace("}{", "}/{").replace(r"\frac", "")
    signs = {r"\left|": "Abs(", r"\right|": ")", r"\,": "*", r"\cdot": "*", r"\times": "*"}
    for sign, meaning in (
        signs | {r"\left": "", r"\right": "", "{": "(", "}": ")", "\\": ""}
    ).items():
        latex = latex.replace(sign, meaning)
    typed, shown = (
        sympy.sympify(x, rational=True).subs("y", Fraction(2, 7)) for x in (text, latex)
    )
    assert float(shown) == pytest.approx(float(typed), rel=1e-14)


@pytest.mark.parametrize(
    ("text", "latex"),
    [
        ("b_ik^n <= v_(n+1)", r"b_{ik}^n \le v_{n+1}"),
        ("rho_n -> <B^-1 e, w>", r"\rho_n \to \langle B^{-1} e, w\rangle"),
        ("forall y in (0, 1/2]: psi'(y) != y_*", r"\forall y \in (0, 1/2]: \psi'(y) \ne y_*"),
        ("sum(i - 1, i = 1..inf)", r"\sum_{i=1}^{\infty} \bigl(i - 1\bigr)"),
        ("t -> 0^+ and inf r_n < inf", r"t \to 0^+\ \mathrm{and}\ \inf r_n < \infty"),
        ("inf_s x for ess inf p", r"\inf_s x\ \mathrm{for}\ \mathrm{ess\,inf}\ p"),
    ],
)
def test_the_notation(text, latex):
    assert formula(text) == Math(text, latex)


@given(st.lists(st.sampled_from([*"\\{}()^_$%#&/*|1x é", "input", "sqrt", "sum", ".."])))
def test_no_text_gets_a_command_or_a_stray_brace_through(pieces):
    for stacked in (False, True):
        latex = formula("".join(pieces), stacked=stacked).latex
        commands = set(re.findall(r"\\([A-Za-z]+)", latex))
        assert commands <= {
            "mathrm",
            "sqrt",
            "sum",
            "frac",
            "bigl",
            "bigr",
            "left",
            "right",
            "cdot",
            "dots",
            "quad",
        }
        bare = re.sub(r"\\.", "", latex)
        assert bare.count("{") == bare.count("}")
        assert bare.isascii()
        assert not set(bare) & set("$%#&")


def test_only_what_is_marked_is_a_formula():
    sentence = marked("gamma(2,1) has $gamma$ and {}", "$y_n$")
    assert sentence.parts == ("gamma(2,1) has ", Math("gamma", r"\gamma"), " and ", "$y_n$")
    assert str(sentence) == "gamma(2,1) has gamma and $y_n$"


@pytest.mark.parametrize("sentence", ["$y_n", "a {} b"])
def test_an_unmatched_mark_is_an_error(sentence):
    with pytest.raises(ValueError, match="unmatched"):
        marked(sentence)
