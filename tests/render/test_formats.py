import csv
import io
import json
import random
from fractions import Fraction

import mpmath
import pytest
from flint import arb
from hypothesis import example, given
from hypothesis import strategies as st

from numeric.calculus.counts import parse_count
from numeric.core.arithmetic import working_precision
from numeric.core.errors import InputError
from numeric.core.value import Accuracy, Value
from proofs_check.document import N_COLUMN, Column, Command, Fact, Math, Table, prose
from proofs_check.render.notation import Readable
from proofs_check.render.text import render_text

MATRIX = Column("matrix", "matrix", spread="y")
X = Column("x", "x")


def exact(text, digits=15):
    return Value.exact(Fraction(text), digits)


def square(size):
    return tuple(tuple(100 * k + j for j in range(1, size + 1)) for k in range(1, size + 1))


def read_csv(result):
    return list(csv.DictReader(io.StringIO(result.render("csv"))))


def test_json_has_numbers_as_strings_facts_on_top_and_rows_under_their_keys(shown):
    facts = [Fact(Column("passed", "passed"), False), Fact(Column("f", "f"), Math("y^2", "y^{2}"))]
    rows = [(10**5000, exact("3/16"), square(2)), (2, None, None)]
    result = shown(
        Table("A", [N_COLUMN, X, MATRIX], rows, facts, [prose("so ", Fraction(1, 3))]),
        Table("B", [X], [(exact("3/16"),)], key="more", fractions=True),
        Table("C", [X], [(0.25,)], key="more"),
        Table("D", [X], key="none"),
    )
    assert json.loads(result.render("json")) == {
        "passed": False,
        "f": "y^2",
        "rows": [
            {"n": "1" + "0" * 5000, "x": "0.1875", "matrix": [["101", "102"], ["201", "202"]]},
            {"n": "2", "x": None, "matrix": None},
        ],
        "more": [{"x": "3/16"}, {"x": "0.25"}],
        "none": [],
        "notes": ["so 1/3"],
    }


def test_csv_is_the_first_table_with_rows_and_nothing_else(shown):
    facts = Table("Facts", facts=[Fact(X, True)], notes=["a note"])
    rows = Table("Rows", [N_COLUMN, MATRIX], [(1, square(2))], notes=["a note"])
    assert shown(facts, rows, rows).render("csv") == "n,y11,y12,y21,y22\n1,101,102,201,202\n"
    assert shown(facts).render("csv") == "x\ntrue\n"


def test_csv_keeps_the_entries_of_a_large_matrix_apart(shown):
    (row,) = read_csv(shown(Table("T", [MATRIX], [(square(11),)])))
    assert (len(row), row["y1_11"], row["y11_1"]) == (121, "111", "1101")


def test_csv_text_is_not_a_formula_to_a_spreadsheet(shown):
    cells = ["=1+1", "@x", " -y", "+a", 'a,"b"\nc', exact("-1e-9"), Fraction(-1, 2)]
    found = [row["x"] for row in read_csv(shown(Table("T", [X], [(cell,) for cell in cells])))]
    assert found == ["'=1+1", "'@x", "' -y", "'+a", 'a,"b"\nc', "-1e-9", "-1/2"]


def test_columns_that_only_begin_and_end_alike_are_not_confused(shown):
    a, b = exact(1), exact(2)
    result = shown(Table("T", [X, Column("z", "z")], [(a, a), (a, b), (a, a)]))
    assert result.render("csv") == "x,z\n1,1\n1,2\n1,1\n"


@pytest.mark.parametrize("format", ["text", "markdown", "latex"])
def test_a_column_for_machines_is_hidden_from_people(shown, format):
    result = shown(Table("T", [X, Column("k", "k", machine_only=True)], [(1, "hidden")]))
    assert "hidden" not in result.render(format)
    assert "hidden" in result.render("csv")


@given(st.integers(1, 10**12), st.integers(0, 60), st.integers(-(10**9), 10**9))
@example(1, 1000, -1)
@example(3**200, 0, 0)
def test_a_count_as_people_see_it_reads_back_exactly(lead, zeros, offset):
    n = abs(lead * 10**zeros + offset) + 1
    text = Readable().cell(n)
    assert parse_count(text) == n
    assert len(text) <= len(str(n))


@pytest.mark.parametrize("width", [1, 30, 60, 80])
def test_a_narrow_terminal_wraps_prose_but_no_number_or_command(width):
    numbers = [exact(f"1/{k}", 18) for k in (7, 11, 13, 17)]
    sentence = (
        "Several words that do not fit on any one line of so narrow a terminal as this one is."
    )
    command = Command(("proofs-check", "iterate", "--n", "1"))
    columns = [N_COLUMN, *(Column(f"x{k}", "a value") for k in range(4)), Column("t", "text")]
    table = Table(sentence, columns, [(10**50, *numbers, sentence)], notes=[prose("Run ", command)])
    text = render_text([table], width)
    assert {str(number) for number in numbers} | {"10^50"} <= set(text.split())
    assert "proofs-check iterate --n 1" in text
    assert set(sentence.split()) <= set(text.split())
    assert max(map(len, text.splitlines())) <= max(width, 31)


def test_text_gives_a_large_matrix_a_line_to_each_row(shown):
    assert str(shown(Table("T", [N_COLUMN, MATRIX], [(5, square(3))]))).splitlines()[2:] == [
        "n  k  y_k1  y_k2  y_k3",
        "-  -  ----  ----  ----",
        "5  1   101   102   103",
        "   2   201   202   203",
        "   3   301   302   303",
    ]


def test_text_sends_no_control_characters_to_a_terminal(shown):
    assert str(shown(Table("a\x1b[2J\nb"))) == r"a\x1b[2J b"


def test_markdown_keeps_text_as_text_and_cells_apart(shown):
    row = ("a|b *c* <i> $1\n", Math("|x|", "|x| < 1"), Command(("a|b",)), 10**100)
    last = shown(Table("T", [X] * 4, [row])).render("markdown").splitlines()[-1]
    assert last == r"| a\|b \*c\* \<i\> \$1  | $\vert x\vert \lt 1$ | `'a\|b'` | $10^{100}$ |"


def test_markdown_sets_formulas_that_touch_as_one(shown):
    note = prose(
        "so ", Math("B", "B"), prose(Math("=", "="), square(2)), "", Math("<", "<"), 3, "."
    )
    matrix = r"\begin{pmatrix} 101 & 102 \cr 201 & 202 \end{pmatrix}"
    assert shown(Table("", notes=[note])).render("markdown") == rf"so $B = {matrix} \lt 3$." + "\n"


def test_a_notebook_shows_the_ends_of_a_long_table(shown):
    text = shown(Table("T", [X], [(n,) for n in range(5000)]))._repr_markdown_()
    assert "| 4999 |" in text
    assert "| 2500 |" not in text
    assert "5,000 rows" in text


def test_a_data_frame_has_floats_unless_they_would_lose_something(shown):
    columns = [N_COLUMN, X, Column("tiny", "tiny"), Column("long", "long"), MATRIX]
    row = (10**30 + 1, exact("1/4"), exact("1e-400"), exact("1/3", 40), square(2))
    result = shown(
        Table("T", columns, [row]), Table("U", [X], [(exact("1/3"),)], key="u", fractions=True)
    )
    frame = result.to_pandas()
    assert (frame.n[0], frame.x.dtype, frame.x[0], frame.y21[0]) == (10**30 + 1, float, 0.25, 201)
    assert mpmath.nstr(frame.tiny[0], 10) == "1.0e-400"
    assert mpmath.nstr(frame.long[0], 40) == "0." + "3" * 40
    assert result.to_pandas("u").x[0] == Fraction(1, 3)
    with pytest.raises(InputError, match="unknown table"):
        result.to_pandas("other")


def test_an_unknown_format_is_refused(shown):
    with pytest.raises(InputError, match="did you mean latex"):
        shown(Table("T")).render("latx")


def test_a_long_column_is_written_as_its_values_write_themselves(shown):
    draw = random.Random(7)
    values = []
    with working_precision(400):
        for _ in range(4000):
            digits = draw.choice([1, 2, 3, 6, 15, 40])
            near = [
                draw.random(),
                1 - arb(10) ** -draw.randint(1, 45),
                arb(draw.randint(1, 63)) / 64,
            ]
            scale = arb(10) ** draw.choice([0, 0, -1, -3, -4, -5, -400, -(10**30), 1, 20])
            noise = arb(1, 2.0 ** -draw.randint(1, 300))
            ball = draw.choice(near) * scale * noise * draw.choice([1, 1, 1, -1, 0])
            values.append(Value(ball, Accuracy.CERTIFIED, digits))
    table = Table("T", [X], [(value,) for value in values])
    assert shown(table).render("csv").split()[1:] == list(map(str, values))
