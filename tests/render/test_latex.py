"""Awkward tables, compiled."""

import json
import re
from fractions import Fraction

import pytest
from flint import arb

from numeric.core.arithmetic import working_precision
from numeric.core.value import Accuracy, Value
from proofs_check.document import (
    ACCURACY_COLUMN,
    N_COLUMN,
    Column,
    Command,
    Fact,
    Math,
    Table,
    prose,
)

USERS_TEXT = r"a_b 5% & #1 {x} \input ~ ^^M $ <|> -- Špaček ψ 中"
X = Column("x", Math("x", "x"))


def exact(text, digits=15):
    return Value.exact(Fraction(text), digits)


def matrix(size, digits=15):
    return tuple(
        tuple(exact(f"1/{7 + 30 * i + j}", digits) for j in range(size)) for i in range(size)
    )


def awkward_tables():
    with working_precision(200):
        tiny = Value(arb(-(10**30)).exp(), Accuracy.CERTIFIED)
    polynomial = " + ".join(f"b_{{1{k}}} b_{{2{k}}} b_{{3{k}}}" for k in range(25))
    columns = [Column(f"c{k}", f"a rather long header, number {k}") for k in range(7)]
    sentence = "Words that go on for rather longer than any line of the page does. " * 3
    wide = prose("so ", Math("f", rf"\frac{{1}}{{{polynomial}}}"), " and ", exact("1/7", 300))
    return [
        Table(
            "Magnitudes",
            [N_COLUMN, X, ACCURACY_COLUMN],
            [
                (1, exact("0.25"), "exact"),
                (12345, exact("-1.2e-9"), "exact"),
                (10**1000, exact("1e-400"), "exact"),
                (7, None, "exact"),
            ],
        ),
        Table("Exponents", [N_COLUMN, X], [(10**30, tiny), (3**200, exact("1/3"))]),
        Table("Wide", [N_COLUMN, *columns], [(1, *matrix(7)[0]), (2, *matrix(7)[1])]),
        Table("Fifty", [N_COLUMN, *columns[:3]], [(n, *matrix(3, 50)[1]) for n in range(45)]),
        Table("Hundreds", [N_COLUMN, X], [(10**9, exact("2/7", 200))]),
        Table("Thousands", [N_COLUMN, X], [(1, exact(Fraction(2, 7) ** 1200))], fractions=True),
        Table("Stacked", [N_COLUMN, Column("matrix", "Y", spread="y")], [(1, matrix(5))]),
        Table(
            USERS_TEXT,
            [Column("a", USERS_TEXT), Column("b", "prose"), Column("c", "matrix")],
            [("[1]", sentence, matrix(2, 4)), ("*", wide, matrix(3)), ("x" * 90, True, None)],
            notes=[USERS_TEXT, prose("Run ", Command(("proofs-check", "--psi", USERS_TEXT)))],
        ),
        Table(
            "Facts",
            facts=[
                Fact(Column("small", "small"), matrix(3, 6)),
                Fact(Column("large", "large"), matrix(11, 9)),
                Fact(Column("sum", "sum"), Math("sum", polynomial)),
                Fact(Column("wide", "wide"), wide),
                Fact(Column("vector", "vector"), matrix(12)[0]),
            ],
        ),
    ]


@pytest.mark.parametrize("size", ["10pt", "12pt", "standalone"])
def test_awkward_tables_fit_the_page_and_keep_their_numbers(shown, pdflatex, size):
    result = shown(*awkward_tables())
    pdf = pdflatex(result.render("latex", standalone=size == "standalone"), size)
    assert pdf.flaws == []
    numbers = re.findall(r'"(-?\d[\d.e-]{0,60})"', result.render("json"))
    assert len(numbers) > 300
    assert [number for number in numbers if not pdf.holds(number)] == []
    assert pdf.holds("1" + "0" * 1000)
    for text in ("5% & #1 {x} \\input", "[1]", "[U+4E2D]"):
        assert text in " ".join(pdf.text.split())


def test_a_fragment_has_rules_aligned_numbers_a_caption_and_a_label(shown):
    source = shown(awkward_tables()[0]).render("latex")
    for part in (r"\toprule", "S[table-format=-1.2e-3]", r"\caption{Magnitudes.}", "10^{1000}"):
        assert part in source
    assert r"\documentclass" not in source
    assert "computed exactly" in source


def test_a_long_table_runs_over_pages_with_its_header(shown, pdflatex):
    table = Table("Long", [N_COLUMN, Column("x", "square")], [(n, n * n) for n in range(100)])
    pages = pdflatex(shown(table).render("latex", standalone=True)).text.split("\f")[:-1]
    assert len(pages) > 1
    assert all("square" in page for page in pages)


def test_labels_differ_between_tables_but_not_between_rows(shown):
    def labels(*tables):
        return re.findall(r"\\label\{(.*?)\}", shown(*tables).render("latex"))

    def table(title, n):
        return Table(title, [N_COLUMN], [(n,)])

    assert labels(table("normal(-1,1)", 1)) == labels(table("normal(-1,1)", 2))
    assert len(set(labels(*(table(t, 1) for t in ("f(-1)", "f(1)", "f(1)"))))) == 3


def test_the_command_stays_inside_its_comment(shown):
    command = Command(("proofs-check", "a b", "x\n\\input{y}\r'"))
    first, second, *_ = shown(Table("T")).render("latex", command=command).splitlines()
    assert first == r"% proofs-check 'a b' $'x\x0a\x5cinput{y}\x0d\x27'"
    assert second.startswith(r"% \usepackage")


@pytest.mark.parametrize("format", ["text", "json", "csv", "markdown", "latex"])
def test_bounds_are_rounded_outward_and_unknown_digits_left_off(shown, format):
    columns = [Column("low", "low", "down"), Column("high", "high", "up"), X]
    rough = Value(arb("0.123456789 +/- 2e-5"), Accuracy.CERTIFIED)
    rows = [(exact("2/3", 3), exact("1/3", 3), rough), (0.1234569, 0.1234561, None)]
    result = shown(Table("T", columns, rows))
    found = re.findall(r"0\.\d{3,}", result.render(format))
    assert found == ["0.666", "0.334", "0.1235", "0.123456", "0.123457"]
    assert json.loads(result.render("json"))["rows"][1]["x"] is None
