"""The ends of a rule's regions against n."""

import math
from itertools import groupby, pairwise

from proofs_check.document import model_name
from proofs_check.render.figures.canvas import Curve, Picture, chart, thinned
from proofs_check.results.drawing import double
from proofs_check.results.rule import Rule

_MOST_LABELS = 12
_DECIMALS = 18  # a smaller threshold would bring a logarithmic axis, which has no negative half


def thresholds(picture: Picture, result: Rule) -> None:
    """A curve for each previous decision and each change of decision, from left to right."""
    model, regions = result.model, result.drawn_rows()
    steps = thinned([list(rows) for _, rows in groupby(regions, lambda region: region.n)])
    between = 0.5 * model.is_discrete
    places: dict[tuple[int, int, int, int], list[float | None]] = {}
    for index, step in enumerate(steps):
        met: list[tuple[int, int, int]] = []
        for left, right in pairwise(step):
            if left.previous == right.previous and left.low != right.low:
                change = (
                    -1 if left.previous is None else left.previous,
                    left.decision,
                    right.decision,
                )
                curve = places.setdefault((*change, met.count(change)), [None] * len(steps))
                curve[index] = round(double(right.low) - between, _DECIMALS)
                met.append(change)
    curves = [
        Curve(_label(*key[:3]) * (len(places) <= _MOST_LABELS), places[key])
        for key in sorted(places)
    ]
    axes = picture.subplots()
    chart(axes, [step[0].n for step in steps], curves, "threshold", math.inf)
    if not curves:
        axes.text(0.5, 0.5, "no observation matters", ha="center", transform=axes.transAxes)
    picture.finish(model_name(model))


def _label(previous: int, below: int, above: int) -> str:
    when = "at first" if previous < 0 else f"after {previous + 1}"
    return f"{when}: {below + 1} below, {above + 1} above"
