"""Every command's LaTeX, compiled and read back."""

import re

from proofs_check.cli.app import app

TEN_NORMALS = " ".join(f"'normal({k},1)'" for k in range(10))
EXTREMES = [
    "iterate 'normal(-43,1)' 'normal(43,1)' --n 1,2",
    "iterate 'normal(-1,1)' 'normal(1,1)' --n 1,12345,1e1000",
    "iterate 'normal(0,1)' 'normal(1,1)' --prior 0.3,0.7 --n 2 --digits 200",
    "iterate --psi 'y - y^2' --y1 1/4 --n 1..10 --exact",
    "iterate --psi 'y - y^3/(2*abs(log(y)))' --y1 1/4 --n 3",
    f"iterate {TEN_NORMALS} --n 1 --digits 6",
    "rates 'normal(0,sqrt(2))' 'normal(1,sqrt(2))' --n 10 --digits 5",
    "iterate 'mixture(0.9*normal(0,1),0.1*cauchy(0,1))' 'shifted(gamma(2,1),1)' 't(3)' --n 1",
    "bounds 'density((1 + 3*x^2)/2,0,1)' 'uniform(0,1)'",
]


def test_there_is_an_example_of_every_command(examples):
    assert {command.name for command in app.registered_commands} == {*examples, "report"}


def test_a_command_gives_latex_that_fits_and_holds_its_numbers(cli, pdflatex, example):
    source = cli(example, "--format", "latex").out
    pdf = pdflatex(source)
    missing, count = pdf.lacks(cli(example, "--format", "json").out)
    assert (pdf.flaws, missing) == ([], [])
    assert count > 0
    assert cli(source.splitlines()[0].removeprefix("% proofs-check ")).out == source


def test_extreme_results_fit_one_paper(cli, pdflatex):
    pdf = pdflatex(
        "".join(cli(line, "--format", "latex").out for line in EXTREMES), "[12pt]{article}"
    )
    assert pdf.flaws == []
    for line in EXTREMES:
        missing, count = pdf.lacks(cli(line, "--format", "json").out)
        assert (missing, count > 0) == ([], True)


def test_a_changed_digit_would_be_noticed(cli, pdflatex):
    line = "iterate --psi 'y - y^2' --y1 1/4 --n 3"
    pdf = pdflatex(cli(line, "--standalone").out)
    wrong = cli(line, "--format", "json").out.replace("0.15234375", "0.15234376")
    assert pdf.lacks(wrong)[0] == ["0.15234376"]


def test_a_symmetric_matrix_is_not_printed_twice_over(cli):
    source = cli("iterate 'beta(1,2)' 'beta(2,1)' --n 2 --format latex").out
    assert source.count("0.1875") == 1
    assert r"$y_{11}$ = $y_{22}$ = $\rho_n$ and $y_{12}$ = $y_{21}$ = risk" in source


def test_a_subtracted_sum_keeps_its_brackets(cli):
    source = cli("rates --psi 'y - y^2' --y1 1/4 --n 10 --format markdown").out
    assert r"(C + \log" in source


def test_the_id_of_a_claim_is_not_a_formula(cli):
    assert "\npsi & " in cli("verify psi --jobs 1 --format latex").out


def test_two_comparisons_have_different_labels(cli):
    sources = (cli(f"compare 'psi y/{k}; y1 1/4' --format latex").out for k in (2, 3))
    assert len({re.search(r"\\label\{.*?\}", source)[0] for source in sources}) == 2
