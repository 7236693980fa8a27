"""Result files: those of other programs, their ordinary variations, and what must never pass."""

import io
import json
import math
import random
import shlex

import pandas
import pytest

from numeric.core.errors import InputError
from numeric.model.model import Model
from numeric.scalar.maps import Psi
from proofs_check.document import model_arguments as words
from proofs_check.results.validate import validate
from proofs_check.validation.reading import read_results
from tests.validation.fuzzing import fuzz
from tests.validation.support import OUTPUTS, A, B, judged, matrix, risks, table

R = risks(A, range(1, 21))
R1, R2 = R[:2]
TAIL = risks(B, range(1, 11))
Y = matrix(A, 1).tolist()
FRAME = pandas.DataFrame({"n": [1, 2], "risk": [R1, R2]})


@pytest.mark.parametrize(
    ("name", "model", "first_bad_n", "mistake", "compared"),
    [
        ("good-r.csv", A, None, None, 100),
        ("good-r-semicolon.csv", A, None, None, 100),
        ("good-spreadsheet.csv", A, None, None, 20),
        ("good-5-digits.csv", A, None, None, 20),
        ("good-far-tail.csv", B, None, None, 20),
        ("good-pari.tsv", B, None, None, 10),
        ("bad-index-shift.csv", A, "1", "index-shift", 95),
        ("bad-transposed.csv", A, "1", "transposed", 100),
        ("bad-rho-for-risk.csv", A, "1", "rho-for-risk", 20),
        ("bad-priors-ignored.csv", A, "1", "priors-ignored", 100),
        ("bad-one-row.csv", A, "17", None, 20),
        ("bad-tail-cancellation.csv", B, "3", "cancellation", 20),
        ("bad-all-missing.csv", A, "1", None, 0),
    ],
)
def test_files_of_other_programs(cli, name, model, first_bad_n, mistake, compared):
    run = cli("validate --format json", OUTPUTS / name, *words(model))
    good, found = name.startswith("good"), run.json
    assert (run.status, found["passed"], found["diagnosis"] is None) == (1 - good, good, good)
    assert (found["first_bad_n"], found["mistake"]) == (first_bad_n, mistake)
    assert found["compared"] == str(compared)


def test_the_report_gives_digits_values_and_the_limit():
    coarse = validate(OUTPUTS / "good-5-digits.csv", A)
    assert coarse.quantities[0].digits == 5
    assert "Only the 5 printed digits" in str(coarse)
    fine = validate(OUTPUTS / "good-pari.tsv", B)
    assert fine.quantities[0].digits >= 36
    assert not fine.notes
    one = validate(OUTPUTS / "bad-one-row.csv", A)
    ((fault),) = one.faults
    assert (fault.found, fault.error) == ("0.114590859758161", 1e-6)
    assert float(fault.expected) == pytest.approx(R[16], rel=1e-13)
    assert "No known mistake" in one.diagnosis
    assert validate(OUTPUTS / "bad-one-row.csv", A, rtol=2e-6).passed
    assert "Nothing could be compared" in validate(OUTPUTS / "bad-all-missing.csv", A).diagnosis


@pytest.mark.parametrize(
    "text",
    [
        f"n\trisk\n2\t{R2}\n1\t{R1}\n",
        f"# made by a script\n% again\nn risk\n 1  {R1}\n# halfway\n 2  {R2}",
        f"# n risk\n1.000000000000000000e+00 {R1:.18e}\n2.000000000000000000e+00 {R2:.18e}\n",
        f'"n" "risk"\n"1" 1 {R1}\n"2" 2 {R2}\n',
        f"n and risk of a run\nn,risk\n1,{R1}\nn,risk\n2,{R2}\n",
        f"sep=;\nN;Risk;\n1;{R1};\n;;\n2;{R2};\n".replace(".", ","),
        f'n,risk\n1,"{R1}"\n2,"{R2}"\n'.replace(".", ","),
        f"| n | risk |\n|--:|:--|\n| 1 | {R1} |\n| 2 | {R2} |\n",
        f"n,risk\r1e+00,{R1 * 10:.15f}D-1\r2.0,{R2 * 10:.15f}f-1\r",
        f"n,risk\n1,{R1 * 100}%\n2,{R2 * 1e100:.15e}".replace("e+99", "-001"),
        "n,risk\n1,{}/{}\n2,{}//{}\n".format(*R1.as_integer_ratio(), *R2.as_integer_ratio()),
        f"```csv\nrisk,n\n{R1},1\nnp.float64({R2}),2\n```\n",
        f"n,seconds,risk\n1,NA,{R1}\n2,slow,{R2}\n",
        f"n,risk\n0,0.3\n1,{R1}\n1,{R1}\n",
        f"n,Y[1;2],y_2_1\n1,{Y[0][1]},{Y[1][0]}\n",
        json.dumps([{"n": 1, "risk": R1}, {"N": 2, "Risk": R2}]),
        json.dumps({"n": [1, 2], "risk": [R1, R2], "means": "0,1"}),
        json.dumps({"n": {"0": 1, "1": 2}, "risk": {"0": R1, "1": R2}}),
        json.dumps({"columns": ["n", "risk"], "data": [[1, R1], [2, R2]]}),
        json.dumps({"model": {"a": 1}, "results": [{"n": [1], "risk": [R1], "rho": [1 - R1]}]}),
        json.dumps({"n": 1, "risk": R1}) + "\n" + json.dumps({"n": 2, "risk": R2}),
        json.dumps({"n": [1, 2], "risk": [R1, R2], "priors": [0.3, 0.3, 0.4]}),
        *(FRAME.to_json(orient=orient, double_precision=15) for orient in ("index", "table")),
        FRAME.set_index("n").to_json(orient="index", double_precision=15),
    ],
)
def test_ordinary_variations_pass(text):
    result = judged(text)
    assert (result.passed, result.compared) == (True, 2)
    assert min(quantity.digits for quantity in result.quantities) >= 14


@pytest.mark.parametrize(
    "text",
    [f"1,{R1}\n2,{R2}", f"step err\n1 {R1}\n2 {R2}", f"[[1,{R1}],[2,{R2}]]", "1 0,253\n2 0,221"],
)
def test_columns_name_a_file_without_a_header(text):
    assert judged(text, columns="n,risk").compared == 2
    with pytest.raises(InputError, match="`columns` n,risk"):
        judged(text)


@pytest.mark.parametrize("text", [f"# risks\n{R1}\n{R2}\n", f"[{R1}, {R2}]"])
def test_a_bare_list_counts_from_one(text):
    assert (judged(text, columns="risk").passed, judged(text, columns="risk").compared) == (True, 2)


@pytest.mark.parametrize(
    ("text", "ns"),
    [
        ("n,y\n1e+05,0.1\n10^30,0.1\n1e400,0.1", [10**5, 10**30, 10**400]),
        ('n,y\n"1,000",0.1\n1.000,0.1', [1000, 1]),
        ("n;y\n1.000;0,1\n1,000;0,1\n2 000;0,1", [1000, 1, 2000]),
    ],
)
def test_spellings_of_n(text, ns):
    assert read_results(io.StringIO(text), 2).ns == ns


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "empty"),
        ("n,risk\n", "no rows"),
        ("n,error\n1,0.25\n", "no header"),
        ("n,risk\n1,0,253\n2,0,221\n", "decimal commas"),
        ("n,risk\n1,0.253\n2,abc\n", "line 3, column 'risk': 'abc' is not a number"),
        ("n,risk\n1.5,0.253\n", "whole number"),
        ("n,risk\n-1,0.253\n", "whole number"),
        ("n,risk\n1,0.253\nNA,0.2\n", "line 3"),
        ("n,risk\n1e999999999,0.253\n", "limited"),
        ("n,n,risk\n1,2,0.253\n", "two columns"),
        ("n risk rho\n1 0.253\n", "2 cells for 3 columns"),
        ("n,y13\n1,0.2\n", "y11 to y22"),
        ("n,y00,y11\n1,0.2,0.3\n", "y11 to y22"),
        ("n,y\n1,0.253\n", "equal priors"),
        ('{"rows": [{"n": 1, "risk": 0.253}', "not valid JSON"),
        ('[{"n": 1, "risk": 0.9, "risk": 0.253}]', "twice"),
        ('{"n": [1, 2], "risk": [0.253]}', "one length"),
        ("[" * 100_000, "nested"),
        ("n,risk\n1,0.253".encode("utf-16").decode("latin-1"), "UTF-8"),
    ],
    ids=lambda value: value[:24],
)
def test_unusable_files_are_refused_with_the_cause(text, cause):
    with pytest.raises(InputError, match=cause):
        judged(text)


@pytest.mark.parametrize(
    ("text", "model", "first_bad_n"),
    [
        *((table([*R[:4], gap, *R[5:]], "{}"), A, 5) for gap in ("NA", "nan", "", "Inf", "#N/A")),
        (table(R) + "21", A, 21),
        (table(R)[:-12], A, 20),  # the last number is cut short
        (table([*R[:4], 0.17, *R[5:]]), A, 5),  # right to its own two digits
        (table(R) + "3,0.21\n", A, 3),
        (f"n,risk,risk\n1,{R1},0.3\n", A, 1),
        (table([*TAIL[:9], 9e-14]), B, 10),
        (table([TAIL[0], 9e-14], ns=[1, 10]), B, 10),
        (table([*TAIL[:9], 0.0]), B, 10),
        (table([*TAIL[:9], 0.0], "{:.6e}"), B, 10),
        (table([R1 + 1e-5, R2], "{:.5f}"), A, 1),
        (table([-R1, R2]), A, 1),
        (f"n,risk,y22\n1,{R1},1\n2,{R2},1\n", A, 1),
        (json.dumps([{"n": 1, "risk": R1}, {"n": 2}]), A, 2),
        (table([0.0] * 3, "{:.6f}", ns=[2, 3, 4]), B, None),
        (table(R[:3], "{:.1f}"), A, None),
        ("n,risk\n0,0.3\n", A, None),
    ],
    ids=lambda value: "" if isinstance(value, str) else None,
)
def test_these_never_pass(text, model, first_bad_n):
    result = judged(text, model)
    assert (result.passed, result.first_bad_n) == (False, first_bad_n)
    assert result.diagnosis


@pytest.mark.parametrize("digits", [3, 6, 8])
@pytest.mark.parametrize("style", ["f", "e", "g", "round"])
def test_a_column_is_held_to_the_precision_it_was_printed_at(style, digits):
    model, ns = Model("normal(-2,1)", "normal(2,1)"), range(1, 31)
    right = risks(model, ns)

    def printed(values):
        if style == "round":
            return table([round(x, digits) for x in values])
        return table(values, f"{{:.{digits}{style}}}")

    assert judged(printed(right), model).passed
    for row in (0, 4, 29):
        leading = math.floor(math.log10(right[row])) + (style == "g")
        unit = 10.0 ** (-digits + (leading if style in "eg" else 0))
        wrong = [x + 1.6 * unit * (index == row) for index, x in enumerate(right)]
        assert judged(printed(wrong), model, rtol=1e-12).first_bad_n == row + 1


def test_a_copy_of_a_right_column_is_still_judged():
    assert judged(f"n,risk,y12\n1,{R1},{R1}").faults[0].quantity == "y12"


def test_zeros_of_a_fixed_format_are_not_counted():
    result = judged(table(TAIL, "{:.6f}"), B)
    assert (result.passed, result.compared, result.quantities[0].uninformative) == (True, 1, 9)
    assert "9 of the values" in str(result)


def as_spreadsheet(x, decimals):
    return f"{x:.9f}".rstrip("0") if x >= 1e-4 else f"{x:.{decimals}E}"


@pytest.mark.parametrize("decimals", [2, 5])
def test_a_spreadsheet_gives_small_numbers_fewer_digits(decimals):
    model = Model("normal(0,1)", "normal(5,1)")
    values = risks(model, range(1, 15))

    def saved(values):
        return judged(table([as_spreadsheet(x, decimals) for x in values], "{}"), model)

    assert saved(values).passed
    assert f"9 printed decimals or {decimals + 1} digits" in str(saved(values))
    assert saved([*values[:-1], values[-1] * (1 + 10**-decimals)]).first_bad_n == 14
    assert saved([values[0] + 2e-9, *values[1:]]).first_bad_n == 1


def test_pandas_rounds_to_ten_decimals_above_1e_15():
    model = Model("normal(0,1)", "normal(11,1)")
    frame = pandas.DataFrame({"n": range(1, 11), "risk": risks(model, range(1, 11))})
    assert judged(frame.to_json(orient="records"), model).compared == 8
    assert judged(frame.to_json(orient="records"), model).passed
    frame.loc[9, "risk"] = 0
    assert judged(frame.to_json(orient="records"), model).first_bad_n == 10


def test_a_column_of_ones_is_read_as_fixed_decimals():
    assert judged("n,rho\n1,1.0000\n2,1.0000", B).passed
    assert not judged("n,rho\n1,1.00000\n2,1.00000", B).passed


@pytest.mark.parametrize(
    ("header", "right"),
    [
        *((name, R1) for name in ("rsik", "my_risk", "Risk.1", "P(error)", "error", "R risk hat")),
        *((name, 100 * R1) for name in ("Risk (%)", "risk_pct", "error rate [%]")),
        ("Risk (%)", f"{100 * R1}%"),
        ("y_12 (est)", Y[0][1]),
        ("accuracy", 1 - R1),
    ],
)
def test_a_column_that_looks_like_a_result_is_checked(header, right):
    text = f"n,rho,{header}\n1,{1 - R1},{{}}\n"
    assert (judged(text.format(right)).passed, judged(text.format(right)).compared) == (True, 2)
    assert not judged(text.format(0.912345)).passed
    assert judged(text.format(0.912345), ignore=[header]).passed


@pytest.mark.parametrize(
    "header", ["seconds", "y٣12", "risk_se", "abs_error", "error", "threshold"]
)
def test_other_columns_are_named_and_not_checked(header):
    result = judged(f"n,risk,{header}\n1,{R1},0.9\n")
    assert (result.passed, result.notes) == (True, [f"Columns not checked: {header}."])


def test_only_a_column_that_is_there_can_be_ignored(cli):
    line = ["validate", OUTPUTS / "bad-percent-column.csv", *words(A), "--ignore"]
    assert cli(*line, "Risk (%)").status == 0
    cli(*line, "risk%").refused("unknown column")
    cli(*line, "Risk (%)", "--ignore", "rho").refused("no column")


C = "'normal(0,2)' 'normal(1,2)' --prior 0.3,0.7"
TIED = "'bernoulli(3/4)' 'bernoulli(1/4)'"


def test_a_tie_rule_that_is_given_is_enforced(cli, tmp_path):
    path, file = tmp_path / "lowest.csv", tmp_path / "model.toml"
    cli(f"iterate {TIED} --ties lowest -o", path)
    statuses = [
        cli(f"validate {shlex.quote(str(path))} {TIED} {ties}").status
        for ties in ("", "--ties lowest", "--ties keep")
    ]
    assert statuses == [0, 0, 1]
    for line, status in (("", 0), ('ties = "keep"', 1)):
        file.write_text(f'hypotheses = ["bernoulli(3/4)", "bernoulli(1/4)"]\n{line}')
        assert cli("validate --prior 1/2,1/2 --model", file, path).status == status


@pytest.mark.parametrize(
    ("name", "model", "said"),
    [
        ("good-one-padded.csv", "'normal(-1,1)' 'normal(1,1)'", "the 6 printed decimals"),
        ("good-fixed-width.csv", "'normal(-3,1)' 'normal(3,1)'", "PASSED"),
        ("good-rounded.csv", "'normal(0,1)' 'normal(8,1)'", "the 6 printed decimals"),
        ("good-rounded-matrix.csv", "'normal(0,1)' 'normal(3,1)' 'normal(6,1)'", "PASSED"),
        ("bad-other-tie-rule.csv", f"{TIED} --ties lowest", "is keep, and lowest was asked"),
        ("bad-percent-column.csv", shlex.join(words(A)), "risk 99%"),
        ("good-monte-carlo.csv", f"{C} --samples 100000", "at most 1%"),
        ("bad-variance-for-sd.csv", C, "sd of normal(mean,sd) was read as a variance"),
        ("bad-threshold.csv", C, "Already n = 1 is wrong, whatever the update does. The prob"),
        ("bad-transposed-update.csv", C, "n = 1 is right, but the update uses the transposed"),
        ("bad-priors-first-step-only.csv", C, "n = 1 is right, but the update leaves out the prio"),
        ("bad-coarse-grid.csv", C, "4.9e-6 relative. That is a near miss: --rtol 5e-6 would pass"),
    ],
)
def test_files_for_other_models(cli, name, model, said):
    run = cli("validate", OUTPUTS / name, *shlex.split(model))
    assert run.status == name.startswith("bad")
    assert said in " ".join(run.out.split())


@pytest.mark.parametrize("format", ["csv", "json"])
@pytest.mark.parametrize(
    ("model", "options", "compared"),
    [
        ("'normal(0,1)' 'normal(1,1)' --prior 0.3,0.7", "--n 1..3 --digits 4", 18),
        ("'normal(-1,1)' 'normal(1,1)'", "--n 1,1e9,1e1000 --digits 30", 18),
        ("'bernoulli(0.6)' 'bernoulli(0.5)'", "--n 1..3 --exact", 18),
        ("'bernoulli(0.6)' 'bernoulli(0.5)'", "--n 1..3", 18),
        ("--psi 'y - y^2' --y1 1/4", "--n 1..12 --exact", 12),
        (" ".join(f"'poisson({k})'" for k in range(1, 12)), "--n 1", 123),
    ],
)
def test_our_own_output_passes(cli, tmp_path, model, options, compared, format):
    path = shlex.quote(str(tmp_path / f"out.{format}"))
    assert cli(f"iterate {model} {options} --output {path}").status == 0
    found = cli(f"validate {path} {model} --format json").json
    assert (found["passed"], found["compared"]) == (True, str(compared))


def test_an_entry_of_a_large_matrix_must_be_unambiguous():
    columns = read_results(io.StringIO("n,y110,y12\n1,0.25,0.5"), 11).columns
    assert {c.name: c.texts[0] for c in columns} == {"y1_10": "0.25", "y1_2": "0.5"}
    with pytest.raises(InputError, match="ambiguous"):
        read_results(io.StringIO("n,y111\n1,0"), 11)


def test_a_bare_map_is_judged_exactly():
    psi = Psi("y - y^2", y1="1/4")
    assert judged("n,y\n1,1/4\n2,3/16\n3,39/256", psi, rtol=0).passed
    assert judged(f"n,y\n3,{39 * 10**40 + 1}/{256 * 10**40}", psi, rtol=0).first_bad_n == 3


@pytest.mark.parametrize("file", ["-", ""])
def test_standard_input(cli, monkeypatch, file):
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(table(R).encode("utf-8-sig"))))
    assert cli(f"validate {file}", *words(A)).status == 0


def test_a_model_file_names_the_model(cli, tmp_path):
    path = tmp_path / "model.toml"
    text = 'hypotheses = ["Normal(0, 1)", "normal(1,1)"]\r\nprior = [0.3, 0.7]\r\n'
    path.write_bytes(text.encode("utf-8-sig"))
    assert cli("validate --model", path, OUTPUTS / "good-r.csv").status == 0


def test_bad_command_lines(cli, tmp_path):
    good, model = OUTPUTS / "good-r.csv", words(A)
    cli("validate", good).refused("its model")
    cli("validate", tmp_path / "absent.csv", *model).refused("No such file")
    cli("validate --rtol 2", good, *model).refused("--rtol")
    cli("validate --rtol nan", good, *model).refused("--rtol")
    cli("validate --case psi-001", good, *model).refused("--run")
    cli("validate --run true", good).refused("no file")
    cli("validate --columns a,b", good, *model).refused("--columns needs")


def test_fuzzed_files_give_a_result_or_an_input_error():
    read, refused = fuzz(random.Random(1), 1500)
    assert min(read, refused) > 200
