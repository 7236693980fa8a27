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


@pytest.mark.parametrize("size", ["10pt", "12pt", "twocolumn", "standalone"])
def test_awkward_tables_fit_the_page_and_keep_their_numbers(shown, pdflatex, size):
    result = shown(*awkward_tables())
    pdf = pdflatex(result.render("latex", standalone=size == "standalone"), f"[{size}]{{article}}")
    assert pdf.flaws == []
    numbers = re.findall(r'"(-?\d[\d.e-]{0,60})"', result.render("json"))
    assert len(numbers) > 300
    assert [number for number in numbers if not pdf.holds(number)] == []
    assert pdf.holds("1" + "0" * 1000)
    for text in ("5% & #1 {x} \\input", "[1]", "[U+4E2D]"):
        assert text in " ".join(pdf.text.split())


def test_a_fragment_has_rules_aligned_numbers_a_caption_and_a_label(shown):
    source = shown(awkward_tables()[0]).render("latex")
    for part in (r"\toprule", r"\phantom{${-}$}$0.25$", r"\caption{Magnitudes.}", "10^{1000}"):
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


NORMAL = "iterate 'normal(-1,1)' 'normal(1,1)' --digits 6 --format"
SIUNITX = [
    "exponent-mode=scientific",
    "exponent-mode=fixed,fixed-exponent=2,drop-exponent",
    "round-mode=places,round-precision=2,round-minimum=0.01",
    "round-mode=figures,round-precision=1,minimum-decimal-digits=9,minimum-integer-digits=3",
    "input-decimal-markers={,},input-ignore={.},output-decimal-marker={},exponent-base=2",
    "evaluate-expression,expression=2*(#1),print-zero-integer=false,bracket-negative-numbers",
]


def test_no_setting_of_siunitx_changes_a_number(cli, pdflatex):
    source = cli(NORMAL, "latex", "--n", "1,2,10,50,12345,1e30").out
    plain = pdflatex(source).text
    assert re.search(r"^1 0\.158655 .*^10 0\.0205\d+ .*^50 ", plain, re.MULTILINE | re.DOTALL)
    body = "".join(
        rf"{{\sisetup{{{x}}}\setcounter{{table}}{{0}}{source}\clearpage}}" for x in SIUNITX
    )
    pages = pdflatex(body.replace("% proofs", "\n% proofs"), preamble=r"\usepackage{siunitx}").text
    numbers = [page.rpartition("certified")[0] for page in pages.split("\f")[:-1]]
    assert numbers == [plain.rpartition("certified")[0]] * len(SIUNITX)


@pytest.mark.parametrize(
    "kind",
    [
        "[twocolumn]{article}",
        "{amsart}",
        "[twocolumn]{amsart}",
        "{IEEEtran}",
        "[onecolumn]{IEEEtran}",
        "[reprint]{revtex4-2}",
        "[preprint]{revtex4-2}",
        "{elsarticle}",
        "[5p]{elsarticle}",
        "{beamer}",
    ],
)
def test_fragments_fit_the_journals_and_slides(cli, pdflatex, kind):
    lines = [
        "iterate 'normal(-1,1)' 'normal(1,1)' --n 1..60",
        "iterate 'normal(0,1)' 'normal(1,1)' --prior 0.3,0.7 --n 1..5",
        "iterate 'normal(0,1)' 'normal(1,1)' 'normal(2,1)' --n 1..3 --digits 5",
        "efficiency 'normal(-1,1)' 'normal(1,1)' --n 1,10 --digits 6",
        "bounds 'bernoulli(1/2)' 'bernoulli(4/5)' --n 1..3",
        "rates --psi 'y - y^2' --y1 1/4 --n 10,1e1000 --digits 6",
    ]
    frame = "\\begin{frame}[allowframebreaks,fragile]\n%s\\end{frame}\n"
    around = frame if "beamer" in kind else "Some text.\n\n%s"
    pdf = pdflatex("".join(around % cli(line, "--format", "latex").out for line in lines), kind)
    assert pdf.flaws == []
    assert [pdf.lacks(cli(line, "--format", "json").out)[0] for line in lines] == [[]] * len(lines)


def test_a_table_of_many_pages_is_no_trouble_in_two_columns(shown, pdflatex):
    table = Table("Long", [N_COLUMN, Column("x", "square")], [(n, n * n) for n in range(2000)])
    pdf = pdflatex(shown(table).render("latex"), "[twocolumn]{article}")
    assert pdf.flaws == []
    assert re.findall(r"^(\d+) \d", pdf.text, re.MULTILINE) == list(map(str, range(2000)))
