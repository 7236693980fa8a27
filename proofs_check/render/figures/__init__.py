"""The figures that each type of result can draw."""

from collections.abc import Callable
from typing import Any, TypeAlias

from numeric.core.errors import InputError, unknown
from proofs_check.document import Style
from proofs_check.render.figures import curves, paths, thresholds
from proofs_check.render.figures.canvas import Picture, house_style
from proofs_check.render.styling import Styled
from proofs_check.results.bounds_result import Bounds
from proofs_check.results.compare import Comparison
from proofs_check.results.derive import Derivation
from proofs_check.results.efficiency import Efficiency
from proofs_check.results.envelopes import Envelopes
from proofs_check.results.experience import Experience
from proofs_check.results.iterate import Iteration
from proofs_check.results.optimal import Optimal
from proofs_check.results.rates import Rates
from proofs_check.results.result import Result
from proofs_check.results.rule import Rule
from proofs_check.results.simulate import Simulation
from proofs_check.results.sweep import Sweep

Painter: TypeAlias = Callable[[Picture, Any], None]  # takes the type that it is listed under

# The first kind of each is drawn by default.
FIGURES: dict[type[Result], dict[str | None, Painter]] = {
    Iteration: {
        None: paths.stopping_set_or_risk,
        "risk": curves.risk,
        "stopping-set": paths.stopping_set,
        "cobweb": paths.cobweb,
    },
    Bounds: {"bounds": curves.bounds, "stopping-set": paths.stopping_set},
    Derivation: {"cobweb": paths.cobweb},
    Envelopes: {"envelopes": curves.envelopes, "cobweb": paths.cobweb},
    Rates: {"rates": curves.rates},
    Comparison: {"comparison": curves.comparison},
    Sweep: {"comparison": curves.sweep},
    Efficiency: {"efficiency": curves.efficiency},
    Rule: {"thresholds": thresholds.thresholds},
    Optimal: {"risks": curves.optimal},
    Simulation: {"simulation": curves.simulation},
    Experience: {"loss": curves.mean_loss},
}


def painter(result_type: type[Result], kind: str | None) -> Painter:
    """The function that draws that kind of figure; an unknown kind is refused."""
    kinds = next((FIGURES[base] for base in result_type.__mro__ if base in FIGURES), None)
    if not kinds:
        raise InputError(f"a {result_type.__name__} has no figure")
    if kind is not None and kind not in kinds:
        raise unknown("kind of figure", kind, filter(None, kinds))
    return kinds.get(kind) or next(iter(kinds.values()))


def draw(result: Result, kind: str | None) -> Picture:
    result, style = (
        (result.result, result.style) if isinstance(result, Styled) else (result, Style())
    )
    paint = painter(type(result), kind)
    with house_style():
        picture = Picture()
        picture.style = style
        paint(picture, result)
    return picture
