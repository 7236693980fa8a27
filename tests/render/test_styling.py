"""Tables and figures under the user's own words, and in their choice of shape."""

from fractions import Fraction

import pytest

import proofs_check as pc
from numeric.core.value import Value
from proofs_check.document import N_COLUMN, Column, Table

BETA = "iterate 'beta(1,2)' 'beta(2,1)' --n 1..3 --exact"
AWKWARD = r"50% of a_b & $5 {x} \y"


def test_a_caption_and_a_name_stay_text(cli, pdflatex):
    source = cli(BETA, "--format", "latex", "--caption", AWKWARD).out
    source += cli(BETA, "--format", "latex", "--name", AWKWARD).out
    text = pdflatex(source, preamble=r"\usepackage[T1]{fontenc}").text
    assert f"Table 1: {AWKWARD}." in text
    assert f"Table 2: The recursive Bayes rule for {AWKWARD}." in text
    assert "beta" not in text


def test_every_table_of_a_result_takes_the_name(cli):
    text = cli("bounds 'bernoulli(0.25)' 'bernoulli(0.8)' --n 1,2 --name coins").out
    assert (text.count("for coins"), text.count("bernoulli")) == (3, 0)


def test_formulas_in_labels_are_set_only_on_request(cli, pdflatex):
    line = r"compare 'psi y/2; y1 1/4' --n 1 --format latex --label '$\mu_1$ at \$5'"
    assert r"\$\textbackslash{}mu\_1\$" in cli(line).out
    pdf = pdflatex(cli(line, "--math", "--caption", r"With $\sigma^2 = \frac{1}{2}$").out)
    assert pdf.flaws == []
    assert all(sign in pdf.text for sign in ("σ", "µ1 at $5"))


def test_a_figure_takes_the_same_words():
    result = pc.compare({r"$\mu$": "psi y/2; y1 1/4", "b": "psi y/3; y1 1/4"}, "1..3")
    figure = result.styled(name=r"Maps $\psi$", math=True).plot()
    assert figure.axes[0].get_title() == r"Maps $\psi$"
    assert figure.legends[0].texts[0].get_text() == r"$\mu$"
    assert result.styled(name="a", caption="$5").plot().axes[0].get_title() == r"\$5"
    with pytest.raises(pc.InputError, match="cannot set"):
        result.styled(name=r"$\nonsense$", math=True).plot()


def test_columns_are_chosen_by_their_keys(cli):
    assert (
        cli(BETA, "--columns", "y12,n", "--format", "csv").out == "y12,n\n1/4,1\n3/16,2\n39/256,3\n"
    )
    assert "$y_{12}$ & risk" in cli(BETA, "--columns", "y12,risk", "--format", "latex").out


def test_a_transposed_table(cli):
    lines = cli(BETA, "--transpose").out.splitlines()
    rows = [line.split() for line in (lines[2], *lines[4:6])]
    assert rows == [
        ["n", "1", "2", "3"],
        ["risk", "1/4", "3/16", "39/256"],
        ["rho", "3/4", "13/16", "217/256"],
    ]


@pytest.mark.parametrize("format", ["text", "markdown", "latex"])
def test_bounds_are_still_rounded_outward_when_transposed(shown, format):
    columns = [N_COLUMN, Column("low", "low", "down"), Column("high", "high", "up")]
    row = (1, Value.exact(Fraction(2, 3), 3), Value.exact(Fraction(1, 3), 3))
    text = shown(Table("T", columns, [row])).styled(transpose=True).render(format)
    assert 0 < text.index("0.666") < text.index("0.334")


def test_a_long_transposed_table_fits(cli, pdflatex):
    line = "iterate 'normal(0,1)' 'normal(1,1)' --prior 0.3,0.7 --n 1..25 --digits 5 --format"
    pdf = pdflatex(cli(line, "latex", "--transpose").out, "{IEEEtran}")
    assert (pdf.flaws, pdf.lacks(cli(line, "json").out)[0]) == ([], [])


def test_numbers_are_echoed_as_typed(cli):
    title = cli("iterate 'bernoulli(0.250)' 'bernoulli(1/2)' --prior 0.25,3/4 --n 1").out
    assert "bernoulli(0.250) vs bernoulli(1/2); prior 0.25,3/4" in title


@pytest.mark.parametrize(
    "model",
    [
        pc.Model("density(X*EXP(-X),0,inf)", "exponential(1)", prior="0.3,0.7", ties="split"),
        pc.Psi("y − y**2", "1e-9"),
    ],
)
def test_a_typeset_name_is_the_models_own(model):
    result = pc.iterate(model, 1)
    assert str(result.tables()[0].title).endswith(str(model))
    assert any(x in result.render("latex") for x in (r"x\,\exp(-x)", "y-y^2"))


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("--columns n,rsk", "did you mean risk"),
        ("--transpose --format csv", "not csv"),
        ("--math --caption '$5'", "odd $"),
        ("--math --name '$a}$'", "stray"),
        ("--math --name '$5%$'", "stray"),
        ("--math --name '$$x$$'", "single $"),
    ],
)
def test_a_bad_style_is_refused(cli, options, cause):
    cli(f"{BETA} {options}").refused(cause)


def test_a_caption_leaves_a_file_for_programs_as_it_is(cli):
    line = "vectors --family laplace --difficulty easy --quantity psi"
    assert cli(line, "--caption", "Mine").json == cli(line).json
