"""The limit of the risk as results give it, and long tables written in parts."""

import json
import math
from fractions import Fraction
from pathlib import Path

import pytest

import proofs_check as pc
from proofs_check.results import iterate

pytestmark = pytest.mark.usefixtures("in_an_empty_folder")

LAPLACE = "'laplace(-1,1)' 'laplace(1,1)'"
LAPLACE_LIMIT = 1 / (1 + math.e**2)


def test_after_never_a_bound_is_not_called_the_limit(cli):
    found = cli("iterate 'exponential(1)' 'exponential(2)' --until 0.1 --format json").json
    assert found["first_n"] == "never"
    assert 0.1 < Fraction(found["limit_low"]) <= 0.25 <= Fraction(found["limit_high"])
    assert Fraction(found.get("limit", "1/4")) == Fraction(1, 4)
    limit = pc.first_n(pc.Model("exponential(1)", "exponential(2)"), "0.1").limit
    assert limit is None or float(str(limit)) == 0.25


def test_inf_is_a_last_row(cli):
    first, last = cli(f"iterate {LAPLACE} --n inf,1 --format json").json["rows"]
    assert (first["n"], first["risk_low"], last["n"], last["matrix"]) == ("1", None, "inf", None)
    assert Fraction(last["risk_low"]) < Fraction(last["risk_high"])
    for key in ("risk_low", "risk", "risk_high"):
        assert float(last[key]) == pytest.approx(LAPLACE_LIMIT, rel=2e-14)
    assert float(last["rho"]) == pytest.approx(1 - LAPLACE_LIMIT, rel=1e-14)


@pytest.mark.parametrize("format", ["text", "csv", "markdown", "latex"])
@pytest.mark.parametrize("model", [LAPLACE, "--psi '1/8 + y/2' --y1 1/2"])
@pytest.mark.parametrize("n", ["inf", "1,inf"])
def test_the_limit_is_in_every_format(cli, model, n, format):
    shown = cli(f"iterate {model} --n {n} --digits 6 --format {format}").out
    assert ("0.119203" if model == LAPLACE else "0.25") in shown.rpartition("inf")[2]


@pytest.mark.parametrize(
    ("low", "high", "shared"),
    [("0.2461", "0.27", None), ("0.2461", "0.2523", "0.25"), ("0", "1e-9", None)],
)
def test_a_wide_limit_shows_its_bounds_and_only_their_common_digits(low, high, shared):
    bounds = pc.LimitBounds(*(pc.Value.exact(Fraction(x)) for x in (low, high)))
    result = pc.Iteration(pc.Psi("y/2", "1/4"), (), limit_bounds=bounds)
    (row,) = json.loads(result.render("json"))["rows"]
    assert (row["risk_low"], row["risk"], row["risk_high"]) == (low, shared, high)
    assert "risk at most" in str(result)


def test_a_comparison_and_a_sweep_reach_the_limit(cli):
    rows = cli("compare 'laplace(-1,1) laplace(1,1)' --n 1,inf --format json").json["rows"]
    assert (rows[1]["n"], float(rows[1]["risk_1"])) == ("inf", pytest.approx(LAPLACE_LIMIT))
    line = "compare 'laplace(0,1) laplace({d},1)' --vary d=1,3 --n inf --plot a.png --format json"
    found = [float(row["risk_ninf"]) for row in cli(line).json["rows"]]
    assert found == pytest.approx([1 / (1 + math.exp(d)) for d in (1, 3)], rel=1e-14)


def test_other_commands_refuse_inf(cli):
    cli(f"envelopes {LAPLACE} --n 1,inf").refused("must be finite")


@pytest.mark.parametrize("format", ["csv", "json"])
@pytest.mark.parametrize(
    "hypotheses", [("bernoulli(3/4)", "bernoulli(1/4)"), ("laplace(-1,1)", "laplace(1,1)")]
)
def test_a_table_written_in_parts_is_the_whole_table(cli, hypotheses, format):
    ns = f"1..{2 * iterate.PART_ROWS + 1}"
    whole = pc.iterate(pc.Model(*hypotheses), ns).render(format)
    line = ("iterate", *hypotheses, "--n", ns, "--format", format)
    cli(*line, "--output", "a")
    read = json.loads if format == "json" else str
    same = read(Path("a").read_text()) == read(cli(*line).out) == read(whole)
    assert same


@pytest.mark.parametrize("destination", ["a.csv", "-"])
def test_a_failure_in_a_later_part_writes_nothing(cli, monkeypatch, destination):
    def failing(*arguments, parts=iterate.in_parts):
        yield next(parts(*arguments))
        raise pc.InputError("it went wrong")

    Path("a.csv").write_text("old")
    monkeypatch.setattr(iterate, "in_parts", failing)
    run = cli(f"iterate {LAPLACE} --n 1..10001 --format csv --output {destination}")
    assert (run.status, run.out) == (2, "")
    assert [(path.name, path.read_text()) for path in Path().iterdir()] == [("a.csv", "old")]
