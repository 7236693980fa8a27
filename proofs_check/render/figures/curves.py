"""The figures that show something against n."""

import math
from collections.abc import Sequence
from typing import Any

from numeric.core.arithmetic import working_precision
from numeric.core.errors import InputError
from numeric.core.value import Value, bits_for
from numeric.scalar.maps import Psi
from proofs_check.document import ModelName, formula, model_name
from proofs_check.render.figures.canvas import (
    Curve,
    Picture,
    as_label,
    chart,
    level,
    thinned,
)
from proofs_check.results.bounds import drawn_rows
from proofs_check.results.bounds_result import Bounds
from proofs_check.results.compare import Comparison
from proofs_check.results.efficiency import Efficiency
from proofs_check.results.envelopes import Envelopes
from proofs_check.results.experience import Experience
from proofs_check.results.iterate import FirstN, Iteration
from proofs_check.results.optimal import Optimal
from proofs_check.results.rates import Rates
from proofs_check.results.simulate import Simulation
from proofs_check.results.sweep import Sweep

Subplot = tuple[Sequence[Curve], str]  # with the name of its vertical axis


def _columns(rows: Sequence[object], *names: str) -> list[list[Any]]:
    return [[getattr(row, name) for row in thinned(rows)] for name in names]


def risk(picture: Picture, result: Iteration) -> None:
    ns, risks = _columns(result.drawn_rows(), "n", "risk")
    name = "$y_n$" if isinstance(result.model, Psi) else "risk"
    limit = [] if result.limit is None else [level("the limit", result.limit, ns)]
    chart(picture.subplots(), ns, [Curve(name, risks), *limit], name)
    picture.finish(model_name(result.model))


def comparison(picture: Picture, result: Comparison) -> None:
    if not (rows := [row for row in result.rows if row.n != math.inf]):
        raise InputError("a figure against n needs some finite n")
    ns, values = _columns(rows, "n", "values")
    labels = [as_label(picture.style.worded(header), 58) for header in result.headers]
    curves = list(map(Curve, labels, zip(*values, strict=True)))
    chart(picture.subplots(), ns, curves, "risk" if result.quantity == "risk" else r"$\rho_n$")
    picture.finish(ModelName(()), columns=1 + (max(map(len, result.labels)) < 26))


def sweep(picture: Picture, result: Sweep) -> None:
    order = sorted(range(len(result.values)), key=result.values.__getitem__)
    curves = []
    for series in result.series:
        found = [x.n if isinstance(x, FirstN) else x for x in series.entries]
        label = as_label(picture.style.worded(series.header), 58)
        curves.append(Curve(label, [found[index] for index in order]))
    values = [Value.exact(result.values[index]) for index in order]
    name = {"risk": "risk", "rho": r"$\rho_n$", "first_n": as_label(result.heading, 58)}
    along = as_label(formula(result.parameter), 58)
    alone = f", {curves[0].label}" * (len(curves) == 1 and result.quantity != "first_n")
    chart(picture.subplots(), values, curves, name[result.quantity] + alone, along=along)
    longest = max(len(str(series.header)) for series in result.series)
    picture.finish(result.name, columns=min(3, max(1, 60 // (longest + 8))))


def bounds(picture: Picture, result: Bounds) -> None:
    ns, risks = _columns(drawn_rows(result), "n", "risk")
    shown = ("eq-3.7-corrected", "eq-3.7", "theorem-3.1" if result.condition_3_2 else "lp")
    levels = [level(result[id].name, result[id].risk, ns) for id in shown]
    chart(picture.subplots(), ns, [Curve("the rule", risks), *levels], "risk", math.inf)
    picture.finish(model_name(result.model))


def efficiency(picture: Picture, result: Efficiency) -> None:
    ns, efficient, recursive = _columns(result.rows, "n", "risk", "recursive_risk")
    low, high = zip(*(row.interval or (None, None) for row in thinned(result.rows)), strict=True)
    curves = [
        Curve("the recursive Bayes rule", recursive),
        Curve("the efficient rule", efficient, low, high),
    ]
    if not result.model.has_equal_priors:
        curves.append(Curve("the Bayes rule on all", _columns(result.rows, "full_memory")[0]))
    chart(picture.subplots(), ns, curves, "risk")
    picture.finish(model_name(result.model))


def optimal(picture: Picture, result: Optimal) -> None:
    """Beneath the two rules that remember one decision, the far smaller risk of remembering all."""
    rows = result.drawn_rows()
    ns, myopic, best, full = _columns(rows, "n", "myopic", "optimal_high", "full_memory")
    name = "the best with one bit" if result.model.size == 2 else "the best rule found"
    curves = [Curve("the recursive Bayes rule", myopic), Curve(name, best)]
    if any(full):
        unnamed = [Curve("", curve.values) for curve in curves]
        lower = [*unnamed, Curve("the Bayes rule on all", full)]
        _two_charts(picture, ns, (curves, "risk"), (lower, "risk"), 1.3)
    else:
        chart(picture.subplots(), ns, curves, "risk")
    picture.finish(model_name(result.model))


def mean_loss(picture: Picture, result: Experience) -> None:
    ns, losses = _columns(result.trace, "n", "mean_loss")
    curves = [Curve("running mean loss", losses), level("Bayes loss", result.bayes_loss, ns)]
    chart(picture.subplots(), ns, curves, "loss", math.inf)
    picture.finish(result.name)


def envelopes(picture: Picture, result: Envelopes) -> None:
    """Beneath y_n, each envelope's distance from it, which is too small to see above."""
    rows = result.drawn_rows()
    ns, ys, *bounds = _columns(rows, "n", "y", "v", "lower_printed", "lower_corrected")
    labels = "$v_n$", "$v_n-u_n$ as printed", "$v_n-u_n$ corrected"
    upper = [Curve("$y_n$", ys), *map(Curve, labels, bounds)]
    lower = [level("", 0, ns), *(Curve("", list(map(_excess, bound, ys))) for bound in bounds)]
    if any(bounds[0]):
        _two_charts(picture, ns, (upper, "error"), (lower, "envelope / $y_n - 1$"), math.inf)
    else:
        chart(axes := picture.subplots(), ns, upper, "$y_n$")
        axes.text(1, 0.95, "the envelopes do not apply", ha="right", transform=axes.transAxes)
    picture.finish(model_name(result.model))


def _excess(value: Value | None, y: Value) -> float | None:
    if value is None or not y:
        return None
    with working_precision(bits_for(y.digits)):
        return float((value.ball() / y.ball() - 1).mid())


def simulation(picture: Picture, result: Simulation) -> None:
    ns, risks, found, low, high = _columns(result.rows, "n", "risk", "estimate", "low", "high")
    curves = [Curve("computed", risks), Curve("simulated, with its interval", found, low, high)]
    chart(picture.subplots(), ns, curves, "risk")
    picture.finish(model_name(result.model))


def rates(picture: Picture, result: Rates) -> None:
    rows = result.drawn_rows()
    ns, gaps, *formulas = _columns(rows, "n", "gap", "printed", "corrected", "expansion")
    if result.rate.kind == "item 1" and any(formulas[0]):  # there is nothing to correct
        formulas[1] = [None] * len(ns)
    labels = (
        "the formula as printed",
        "corrected" if result.rate.printed is not None else "the formula",
        "the expansion",
    )
    name = "$y_n$" if result.rate.reaches_zero else "$|y_n-y_*|$"
    values, ratios = (
        [[getattr(x, k, None) for x in f] for f in formulas] for k in ("value", "ratio")
    )
    upper = [Curve(name, gaps), *map(Curve, labels, values)]
    lower = [level("", 1, ns), *(Curve("", ratio) for ratio in ratios)]
    _two_charts(picture, ns, (upper, name), (lower, f"{name} / formula"), 1)
    picture.finish(model_name(result.model))


def _two_charts(
    picture: Picture, ns: Sequence[int], upper: Subplot, lower: Subplot, decades: float
) -> None:
    """One chart above another. `decades` is the lower one's, as in `chart`."""
    picture.set_figheight(4.3)
    above, below = picture.subplots(2, sharex=True)
    chart(above, ns, *upper)
    chart(below, ns, *lower, decades)
    above.set_xlabel("")
    for axes in (above, below):  # each is half as tall as a label needs
        axes.set_ylabel(axes.get_ylabel().replace(" (", "\n("))
    picture.align_ylabels()
