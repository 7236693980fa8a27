"""The figures that show something against n."""

import math
from collections.abc import Callable, Sequence
from fractions import Fraction
from functools import partial
from typing import TYPE_CHECKING, Any

from numeric.core.arithmetic import working_precision
from numeric.core.value import Value, bits_for
from numeric.scalar.maps import Psi
from proofs_check.render.figures.canvas import (
    Curve,
    Picture,
    as_label,
    chart,
    level,
    model_label,
    thinned,
)
from proofs_check.results.iterate import Iteration, iterate

if TYPE_CHECKING:
    from proofs_check.results.bounds import Bounds
    from proofs_check.results.compare import Comparison
    from proofs_check.results.efficiency import Efficiency
    from proofs_check.results.envelopes import Envelopes
    from proofs_check.results.experience import Experience
    from proofs_check.results.rates import Rates
    from proofs_check.results.simulate import Simulation

DIGITS = 8  # of anything that is computed only to be drawn
_RUNGS = 12


def _columns(rows: Sequence[Any], *names: str) -> list[list[Any]]:
    rows = thinned(rows)
    return [[getattr(row, name) for row in rows] for name in names]


def _filled_in(result: Any, compute: Callable[..., Any]) -> Sequence[Any]:
    """The rows. One or two are no picture, so the way there is computed too."""
    ns = [row.n for row in result.rows[:3]]
    if len(ns) < 3:
        last = ns[-1] if ns else 100
        powers = (Fraction(math.log10(last)) * k / _RUNGS for k in range(_RUNGS))
        ladder = {round(10 ** int(power) * Fraction(10 ** float(power % 1))) for power in powers}
        result = compute(result.model, {*ladder, *ns, last}, digits=DIGITS)
    rows: Sequence[Any] = result.rows
    return rows


def risk(picture: Picture, result: Iteration) -> None:
    ns, risks = _columns(_filled_in(result, partial(iterate, force=True)), "n", "risk")
    name = "$y_n$" if isinstance(result.model, Psi) else "risk"
    chart(picture.subplots(), ns, [Curve(name, risks)], name)
    picture.finish(result.model)


def comparison(picture: Picture, result: "Comparison") -> None:
    ns, values = _columns(result.rows, "n", "values")
    labels = [
        model_label(model, 75) if label == str(model) else as_label(label, 75)
        for model, label in zip(result.models, result.labels, strict=True)
    ]
    curves = list(map(Curve, labels, zip(*values, strict=True)))
    chart(picture.subplots(), ns, curves, "risk" if result.quantity == "risk" else r"$\rho_n$")
    picture.finish("", columns=1 + (max(map(len, result.labels)) < 36))


def bounds(picture: Picture, result: "Bounds") -> None:
    from proofs_check.results.bounds import bounds

    rows = (
        result.rows if len(result.rows) > 1 else bounds(result.model, "1..30", digits=DIGITS).rows
    )
    ns, risks = _columns(rows, "n", "risk")
    shown = ("eq-3.7-corrected", "eq-3.7", "theorem-3.1" if result.condition_3_2 else "lp")
    levels = [level(result[id].name, result[id].risk, ns) for id in shown]
    chart(picture.subplots(), ns, [Curve("the rule", risks), *levels], "risk", math.inf)
    picture.finish(result.model)


def efficiency(picture: Picture, result: "Efficiency") -> None:
    ns, efficient, recursive = _columns(result.rows, "n", "risk", "recursive_risk")
    low, high = zip(*(row.interval or (None, None) for row in thinned(result.rows)), strict=True)
    curves = [
        Curve("the recursive Bayes rule", recursive),
        Curve("the efficient rule of Section 4", efficient, low, high),
    ]
    chart(picture.subplots(), ns, curves, "risk")
    picture.finish(result.model)


def mean_loss(picture: Picture, result: "Experience") -> None:
    ns, losses = _columns(result.trace, "n", "mean_loss")
    curves = [Curve("running mean loss", losses), level("Bayes loss", result.bayes_loss, ns)]
    chart(picture.subplots(), ns, curves, "loss", math.inf)
    picture.finish(result.problem)


def envelopes(picture: Picture, result: "Envelopes") -> None:
    """Beneath y_n, each envelope's distance from it, which is too small to see above."""
    from proofs_check.results.envelopes import envelopes

    rows = _filled_in(result, envelopes)
    ns, ys, *bounds = _columns(rows, "n", "y", "v", "lower_printed", "lower_corrected")
    labels = "$v_n$", "$v_n-u_n$ as printed", "$v_n-u_n$ corrected"
    upper = [Curve("$y_n$", ys), *map(Curve, labels, bounds)]
    lower = [level("", 0, ns), *(Curve("", list(map(_excess, bound, ys))) for bound in bounds)]
    if any(bounds[0]):
        _two_charts(picture, ns, (upper, "error"), (lower, "envelope / $y_n - 1$", math.inf))
    else:
        chart(axes := picture.subplots(), ns, upper, "$y_n$")
        axes.text(1, 0.95, "the envelopes do not apply", ha="right", transform=axes.transAxes)
    picture.finish(result.model)


def _excess(value: Value | None, y: Value) -> float | None:
    if value is None or not y:
        return None
    with working_precision(bits_for(y.digits)):
        return float((value.ball() / y.ball() - 1).mid())


def simulation(picture: Picture, result: "Simulation") -> None:
    ns, risks, found, low, high = _columns(result.rows, "n", "risk", "estimate", "low", "high")
    curves = [Curve("computed", risks), Curve("simulated, with its interval", found, low, high)]
    chart(picture.subplots(), ns, curves, "risk")
    picture.finish(result.model)


def rates(picture: Picture, result: "Rates") -> None:
    from proofs_check.results.rates import rates

    rows = _filled_in(result, rates)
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
    _two_charts(picture, ns, (upper, name), (lower, f"{name} / formula", 1))
    picture.finish(result.model)


def _two_charts(picture: Picture, ns: Sequence[int], upper: Any, lower: Any) -> None:
    """One chart above another, each from the last arguments of `chart`."""
    picture.set_figheight(4.6)
    above, below = picture.subplots(2, sharex=True)
    chart(above, ns, *upper)
    chart(below, ns, *lower)
    above.set_xlabel("")
    for axes in (above, below):  # each is half as tall as a label needs
        axes.set_ylabel(axes.get_ylabel().replace(" (", "\n("))
    picture.align_ylabels()
