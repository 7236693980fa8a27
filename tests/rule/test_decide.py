import io
import tracemalloc

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from proofs_check import InputError, Model, RecursiveRule, decide, iterate, rule

NORMAL = "'normal(-1,1)' 'normal(1,1)'"
PAIR = Model("normal(-1,1)", "normal(1,1)")
DATA = [-0.3, 0.8, 1.25, -1200.5]


@pytest.mark.parametrize(
    "model",
    [
        Model("normal(0,2)", "normal(1,2)", "normal(0,1)"),
        Model("laplace(-1,1)", "laplace(1,1)"),
        Model("laplace(-1,1)", "laplace(1,1)", prior="0.3,0.7"),
        Model("laplace(-1,1)", "laplace(1,1)", prior="0.3,0.7", ties="lowest"),
        Model("bernoulli(0.7)", "bernoulli(0.3)", ties="highest"),
        Model("poisson(1)", "poisson(2)", "binomial(4,0.5)"),
    ],
    ids=str,
)
def test_each_decision_lies_in_its_region(model):
    rng, previous = np.random.default_rng(1), None
    data = rng.permutation(np.concatenate([law.sample(rng, 20) for law in model.hypotheses]))
    regions = rule(model, range(1, len(data) + 1))
    for row in decide(data, model).rows:
        (region,) = (
            r
            for r in regions.at(row.n)
            if r.previous == previous
            and (r.low is None or float(r.low) <= row.observation)
            and (r.high is None or row.observation <= float(r.high))
        )
        assert row.decision == region.decision
        previous = region.decision


def test_it_errs_at_the_computed_rate():
    model, paths = Model("bernoulli(3/4)", "bernoulli(1/4)", ties="split"), 600
    rng, errors = np.random.default_rng(0), 0
    for seed, truth in enumerate(rng.integers(2, size=paths)):
        errors += decide(model.hypotheses[truth].sample(rng, 3), model, seed=seed).decision != truth
    assert stats.binomtest(errors, paths, float(iterate(model, 3).rows[0].risk)).pvalue > 0.01


def test_a_tie_that_is_only_approached_does_not_depend_on_the_data():
    # No earlier observation falls in the tail, where the ratio is within 1e-100 of the threshold.
    model = Model("laplace(-1,1)", "laplace(1,1)")
    assert decide([-0.5] * 300 + [3], model).decision == 1


def test_ties_are_those_of_the_decimals_written():
    for ties, decision in ("lowest", 0), ("highest", 1):
        assert decide([0.05], Model("normal(0,1)", "normal(0.1,1)", ties=ties)).decision == decision
    assert [decide([x], PAIR).decision for x in (1e-20, -1e60, 1e60)] == [1, 0, 1]


def test_a_refused_observation_changes_nothing():
    stream = RecursiveRule(Model("uniform(0,1)", "uniform(0.5,2)"))
    assert stream.update(1.5) == 1
    for x, words in (3, "every hypothesis$"), (0.1, "earlier"), (None, "missing"), ("a", "number"):
        with pytest.raises(InputError, match=words):
            stream.update(x)
    assert (stream.n, stream.decision, stream.update(0.7)) == (1, 1, 1)


def test_arrays_and_frames():
    expected = [0, 0, 1, 0]
    frame = pd.DataFrame({"t": range(4), "x": DATA})
    for data in iter(DATA), np.array(DATA)[:, None], frame["x"], frame[["x"]]:
        assert [row.decision for row in decide(data, PAIR).rows] == expected
    assert [row.decision for row in decide(frame, PAIR, column="x").rows] == expected
    for data in [1, np.nan], np.ma.array([1, 2], mask=[0, 1]), pd.array([1, None]):
        with pytest.raises(InputError, match="observation 2: the observation is missing"):
            decide(data, PAIR)


@pytest.mark.parametrize(
    "text",
    [
        "-0.3\n0.8\n1.25\n-1200.5\n\n\n",
        '\ufeffx\r\n-0.3\r\n+.8\r\n1.25E0\r\n"-1,200.50"\r\n',
        "sep=;\nx\n-0,3\n0,8\n1,25\n-1200,5\n",
        "Run 7 of 9\n\nx\n-0,3\n0,8\n1,25\n-1200,5\n",
        '"","x"\n"1",-0.3\n"2",0.8\n"3",1.25\n"4",-1200.5\n',
        '"v"\n"1" -0.3\n"2" 0.8\n"3" 1.25\n"4" -1200.5\n',
        ",0\n0,-0.3\n1,0.8\n2,1.25\n3,-1200.5\n",
        "# t y\n1 -3e-1\n2 8e-1\n3 1.25\n4 -1200.5\n",
        "Trial;\nday;Wert\n01.02.2024;-0,3\n02.02.2024;0,8\n\n03.02.2024;1,25\n04.02.2024;-1.200,5\n",
        "| n | x |\n|---|--:|\n| 1 | −0.3 |\n| 2 | 0.8 |\n| 3 | 1.25 |\n| 4 | -1200.5 |\n",
        "who\tx\tweight\nAl, Jr\t-0.3\t7\nBo\t0.8\t2\nCy\t1.25\t\nDi\t-1200.5\t3\n",
    ],
)
def test_files_as_people_save_them(text):
    assert [row.observation for row in decide(io.BytesIO(text.encode()), PAIR).rows] == DATA


def test_workbooks_and_arrays_on_disk(tmp_path):
    pd.DataFrame({"x": DATA}).to_excel(tmp_path / "a.xlsx")
    np.save(tmp_path / "a.npy", DATA)
    for name in "a.xlsx", "a.npy":
        assert [row.observation for row in decide(tmp_path / name, PAIR).rows] == DATA


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("x\nNA\n1.5\n", "line 2: the observation is missing"),
        ("x\n0.5\n\n1.5\n", "line 3: the observation is missing"),
        ("x\n0.5\n#N/A\n1.5\n", "line 3: the observation is missing"),
        ('x\n0.5\n""\n', "line 3: the observation is missing"),
        ("x\n0.5\n-\n1.5\n", "line 3: the observation is missing"),
        ("who,x\nAl,\nBo,1.5\n", "line 2: the observation is missing"),
        ('x\n""\n1.5\n', "line 2: the observation is missing"),
        ("waiting time\n#DIV/0!\n1.5\n", "line 2: the observation is missing"),
        ("waiting time\nabout 0.3\n1.5\n", "line 2: 'about 0.3' is not a number"),
        ("x\nabc\n1.5\n", "line 2: 'abc' is not a number"),
        ("x\n<0.1\n1.5\n", "line 2: '<0.1' is not a number"),
        ("x\n1.5\n-2\n", "line 3: -2 is impossible"),
        ("x\n1.5\n1e999\n", "line 3: '1e999' is outside"),
        ("who,x\nAl,1.5\nTotal,1.5\n", "line 3: 'Total' marks a summary"),
        ("a,b\n3,1.5\n2,2.5\n", "choose one of the columns a, b with --column"),
        ('x\n"1,234"\n', "may group digits"),
        ("0\n1.5\n2.5\n", "may be a header"),
        ("1.5,2.5,3.5\n", "one row"),
        ("x\n", "no observations"),
        ("", "empty"),
    ],
)
def test_errors_name_the_line(cli, tmp_path, text, words):
    (path := tmp_path / "data.csv").write_text(text)
    for style in "text", "csv":
        cli("decide", path, "exponential(1)", "exponential(2)", "--format", style).refused(words)


def test_a_pipe_and_a_column(cli, monkeypatch):
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(b"a,b\n3,-1.5\n2,2.5\n")))
    assert cli(f"decide - {NORMAL} --column B --format json").json["rows"] == [
        {"n": "1", "observation": "-1.5", "decision": "1"},
        {"n": "2", "observation": "2.5", "decision": "2"},
    ]


def test_counts_must_be_whole():
    with pytest.raises(InputError, match=r"observation 2: 0\.5 is not a count"):
        decide([1, 0.5], Model("poisson(1)", "poisson(2)"))


def test_no_step_is_kept():
    stream = RecursiveRule(Model("bernoulli(3/4)", "bernoulli(1/2)"))
    list(stream.decisions([1] * 300))
    tracemalloc.start()
    assert sum(stream.decisions([1] * 1700)) == 0
    held, _ = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert held < 200_000
