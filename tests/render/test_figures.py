"""Figures: their files, and the numbers that they draw."""

import math
import subprocess
import sys
from pathlib import Path
from xml.etree import ElementTree

import pytest
from matplotlib.image import imread
from matplotlib.path import Path as Outline

import proofs_check as pc
from proofs_check.render.figures import FIGURES

pytestmark = [pytest.mark.usefixtures("in_an_empty_folder"), pytest.mark.filterwarnings("error")]

NORMAL = pc.Model("normal(-1,1)", "normal(1,1)")
BETA = pc.Model("beta(1,2)", "beta(2,1)")
COINS = pc.Model("bernoulli(1/2)", "bernoulli(4/5)")
RESULTS = {
    pc.Iteration: lambda: pc.iterate(BETA, "1..5"),
    pc.Bounds: lambda: pc.bounds(COINS),
    pc.Derivation: lambda: pc.derive(pc.Psi("y - y^2", "1/4")),
    pc.Envelopes: lambda: pc.envelopes(BETA, 30),
    pc.Rates: lambda: pc.rates(BETA, "10,1e9,1e1000"),
    pc.Comparison: lambda: pc.compare([BETA, COINS]),
    pc.Sweep: lambda: pc.sweep("normal(0,1) normal({d},1)", "d=1,2"),
    pc.Efficiency: lambda: pc.efficiency(NORMAL),
    pc.Rule: lambda: pc.rule(BETA),
    pc.Optimal: lambda: pc.optimal(COINS),
    pc.Simulation: lambda: pc.simulate(BETA, samples=100),
    pc.Experience: lambda: pc.experience(n=100),
}
# One type and kind for each function that draws.
DRAWN = {paint: (type_, kind) for type_ in FIGURES for kind, paint in FIGURES[type_].items()}


def curves(picture, panel=0):
    return {line.get_label(): line.get_xydata() for line in picture.axes[panel].lines}


@pytest.mark.parametrize(("result_type", "kind"), DRAWN.values())
def test_a_figure_comes_in_three_formats_and_needs_no_colour(result_type, kind):
    picture = RESULTS[result_type]().plot("a.png", kind)
    assert imread("a.png").std() > 0.05
    assert ElementTree.fromstring(picture.image("svg")).tag.endswith("svg")
    pdf = picture.image("pdf")
    assert pdf.startswith(b"%PDF")
    assert b"/Type3" not in pdf
    for axes in picture.axes:
        looks = [(line.get_linestyle(), line.get_marker()) for line in axes.lines]
        assert len(set(looks)) == len(looks) > 0
        assert axes.get_ylabel()


def test_another_process_writes_the_same_bytes(cli):
    line = ["envelopes", "beta(1,2)", "beta(2,1)", "--output"]
    script = (
        "from proofs_check.cli.app import run\n"
        f"for x in 'pdf', 'svg', 'png': run([*{line}, 'a.tex', '--plot', 'a.' + x])"
    )
    subprocess.run(
        [sys.executable, "-c", script], check=True, env={"PYTHONHASHSEED": "1", "HOME": Path.home()}
    )
    for ending in ("pdf", "svg", "png"):
        cli("", *line, "b.tex", "--plot", f"b.{ending}")
    for ending in ("pdf", "svg", "png", "tex"):
        assert Path(f"a.{ending}").read_bytes() == Path(f"b.{ending}").read_bytes()


@pytest.mark.parametrize(
    ("chances", "stop", "rho"), [((0.1, 0.01), 25, 0.8530157803), ((0.35, 0.05), 6, 0.8298365)]
)
def test_the_papers_figures_enter_the_stopping_set_at_their_last_point(chances, stop, rho):
    picture = pc.iterate(pc.Model([f"bernoulli({p})" for p in chances]), 40).plot()
    path, (region,) = curves(picture)["the rule"], picture.axes[0].patches
    inside = Outline(region.get_xy()).contains_points(path)
    assert list(inside) == [False] * (stop - 1) + [True]
    assert path[0] == pytest.approx([chances[0], 1 - chances[1]])
    assert path[-1].mean() == pytest.approx(rho)


def test_the_cobweb_draws_psi():
    graph = curves(pc.iterate(BETA).plot(kind="cobweb"))[r"$\psi(y)$"]
    assert graph[:, 1] == pytest.approx(graph[:, 0] * (1 - graph[:, 0]))


def test_the_envelopes_lie_on_the_sides_that_they_should():
    _, upper, printed, corrected = pc.envelopes(BETA, "1..3").plot().axes[1].lines
    ratios = [line.get_ydata()[-1] + 1 for line in (upper, printed, corrected)]
    assert ratios == pytest.approx([x * 256 / 39 for x in (1 / 6, 61 / 400, 487 / 3200)])


def test_no_point_is_lost_beyond_the_range_of_doubles():
    # y_n = 2^-(n+1), whose logarithm is itself too large for a double at the last n.
    picture = pc.iterate(pc.Psi("y/2", "1/4"), "1,10,1e10,1e1000").plot()
    (axes,), points = picture.axes, curves(picture)["$y_n$"]
    assert points[-1] == pytest.approx([4, -1001 - math.log10(math.log10(2))])
    assert axes.xaxis.get_major_formatter()(4) == "$10^{1000}$"
    assert axes.yaxis.get_major_formatter()(-1001) == "$10^{-10^{1000}}$"
    assert "doubly logarithmic" in axes.get_xlabel()


def test_a_path_too_near_the_corner_is_drawn_as_its_risk():
    result = pc.iterate(pc.Model("normal(0,1)", "normal(90,1)", prior="0.3,0.7"), "1..3")
    assert curves(result.plot())["risk"][0, 1] == pytest.approx(result.rows[0].risk.log10())
    assert result.rows[0].risk.log10() < -400


def test_an_interval_from_zero_is_drawn_on_a_logarithmic_axis():
    result = pc.simulate(pc.Model("normal(-3,1)", "normal(3,1)"), "1,5,20", samples=100)
    (axes,) = result.plot().axes
    (_, low), (_, high) = axes.collections[0].get_segments()[-1]
    assert 0 < low < float(result.rows[-1].risk) < high


def test_a_users_label_stays_text():
    labels = [r"_a 5% & {x} \frac $\z$", "Špaček 中"]
    picture = pc.compare(dict(zip(labels, [BETA, COINS], strict=True))).plot("a.svg")
    shown = [text.get_text().strip() for text in picture.legends[0].texts]
    assert shown == [r"_a 5% & {x} \frac \$\z\$", "Špaček [U+4E2D]"]


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("iterate 'normal(0,1)' 'normal(1,1)' 'normal(2,1)' --plot-kind stopping-set", "two hyp"),
        ("iterate 'poisson(1)' 'poisson(2)' --plot-kind cobweb", "symmetric"),
        ("derive", "needs a model"),
    ],
)
def test_a_figure_that_cannot_be_drawn_leaves_no_file(cli, line, cause):
    cli(line, "--plot", "a.png", "--output", "a.csv").refused(cause)
    assert list(Path().iterdir()) == []
