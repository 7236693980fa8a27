from fractions import Fraction
from pathlib import Path
from statistics import NormalDist

import pytest

from proofs_check import InputError, Model, Psi, compare, sweep

EXPONENTIAL = Model("exponential(1)", "exponential(2)")


def test_each_column_is_its_models_risk(cli):
    line = "compare 'exponential(1) exponential(2)' 'psi y/2; y1 1/4' --n 9,1..3 --exact"
    found = [(r["n"], r["risk_1"], r["risk_2"]) for r in cli(line, "--format", "json").json["rows"]]
    assert found == [
        (str(n), str(Fraction(n + 2, 4 * n + 4)), str(Fraction(1, 2 ** (n + 1))))
        for n in (1, 2, 3, 9)
    ]


def test_rho_and_the_weakest_accuracy():
    (row,) = compare([EXPONENTIAL, "normal(-1,1) normal(1,1)"], 1, quantity="rho").rows
    assert (row.values[0], row.accuracy) == (Fraction(5, 8), "certified")
    assert str(row.values[1]) == "0.841344746068543"


@pytest.mark.parametrize(
    "model",
    [
        Model("poisson(1)", "poisson(2)", "poisson(3)", prior="1/2,1/3,1/6", ties="split"),
        Model("density(3*(x)*(x),0,1)", "uniform(0,1)"),
        Psi("y - y^2", "0.25"),
    ],
)
def test_a_model_is_read_from_its_title(model):
    assert compare([str(model)], 1).models == (model,)


@pytest.mark.usefixtures("in_an_empty_folder")
def test_a_model_is_read_from_a_file_or_from_options(cli):
    Path("a.toml").write_text('hypotheses = ["exponential(1)", "exponential(2)"]')
    line = "compare a.toml 'exponential(1), exponential(2) --prior 3/4,1/4' --model a.toml --n 1"
    assert cli(line, "--format", "csv").out.splitlines()[1] == "1,0.375,0.25,0.375,exact"


def test_labels_stay_text(cli, pdflatex):
    labels = [r"a_b 5% & #1 {x} \y", "[psi(y) = y^2]"]
    line = "compare 'psi y/2; y1 1/4' 'psi y/3; y1 1/4' --n 1 --standalone"
    pdf = pdflatex(cli(line, "--label", labels[0], "--label", labels[1]).out)
    assert pdf.flaws == []
    assert all(label in pdf.text for label in labels)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("", "1 to 100 models"),
        ("'normal(0,1)' 'normal(1,1)'", "not a whole model"),
        ("'psi y/2'", "not a whole model"),
        ("'normal(0,1) normal(1,1); ties best'", "tie rule"),
        ("'normal(0,1) normal(1,1); prior 1/3,2/3; prior 1/2,1/2'", "twice"),
        ("missing.toml", "missing.toml"),
        ("'psi y/2; y1 1/4' --label a --label b", "--label"),
        ("'psi y/2; y1 1/4' 'normal(0,1) normal(1,1)' --exact", "model 2"),
    ],
)
def test_bad_input_is_refused(cli, arguments, cause):
    cli(f"compare {arguments}").refused(cause)


def test_one_model_is_not_a_list():
    with pytest.raises(InputError, match="list of models"):
        compare(EXPONENTIAL)


def test_a_sweep_has_a_row_for_each_value_as_it_was_typed(cli):
    line = "compare 'normal(0,1) normal({d},1)' --vary d=-1,0.50..1..0.25,4/3 --n 1,2 --format json"
    rows = cli(line).json["rows"]
    assert [row["d"] for row in rows] == ["-1", "0.50", "0.75", "1.00", "4/3"]
    for row in rows:
        expected = NormalDist().cdf(-abs(Fraction(row["d"])) / 2)
        assert float(row["risk_n1"]) == pytest.approx(expected, rel=1e-13)
        assert float(row["risk_n2"]) < expected


def test_a_value_is_substituted_as_one_number():
    (series,) = sweep("psi y/{k}^2; y1 1/4", {"k": ["-2", "3/2"]}, n=2).series
    assert series.entries == (Fraction(1, 16), Fraction(1, 9))


@pytest.mark.parametrize(
    ("model", "name"),
    [
        ("bernoulli(0.8) bernoulli(0.4)", "prior"),
        ("bernoulli(0.8) bernoulli(0.4); prior {w},1-{w}", "w"),
    ],
)
def test_a_sweep_over_the_prior(model, name):
    (series,) = sweep(model, f"{name}=0.1..0.9..0.2", n=1).series
    priors = [Fraction(k, 10) for k in (1, 3, 5, 7, 9)]
    risks = [(min(4 * w, 2 * (1 - w)) + min(w, 3 * (1 - w))) / 5 for w in priors]
    assert list(series.entries) == risks


def test_a_sweep_until_a_risk_is_drawn_against_its_parameter():
    result = sweep(
        {"a": "psi y/{k}; y1 1/2", "b": "psi 1/4 + y/{k}; y1 1/2"}, "k=4,2", until="1/32"
    )
    assert (
        result.render("csv") == "k,first_n_1,first_n_2,accuracy\n4,3,never,exact\n2,5,never,exact\n"
    )
    assert result.plot().axes[0].lines[0].get_xydata().tolist() == [[2, 5], [4, 3]]


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("--vary d", "values of d"),
        ("--vary 1,2", "one name"),
        ("--vary e=1", "has {d}"),
        ("--vary d=2..1", "upwards"),
        ("--vary d=1..2..1e-30", "limited to 1,000"),
        ("--vary d=1,0", "at d = 0"),
        ("--vary d=1 --until 0.1 --n 3", "without --n"),
        ("--vary d=1 'normal(0,1) normal(1,1)'", "in each model"),
        ("--until 0.1", "goes with --vary"),
    ],
)
def test_a_bad_sweep_is_refused(cli, options, cause):
    cli(f"compare 'normal(0,1) normal({{d}},1)' {options}").refused(cause)
