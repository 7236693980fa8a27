"""The figures that each command's result can draw. Matplotlib is imported only to draw one."""

import pkgutil
from typing import TYPE_CHECKING

from numeric.core.errors import InputError, unknown

if TYPE_CHECKING:
    from proofs_check.render.figures.canvas import Picture
    from proofs_check.render.result import Result

# command -> kind -> the function that draws it. None is the kind drawn by default.
KINDS: dict[str, dict[str | None, str]] = {
    "iterate": {
        None: "recursion:iteration",
        "risk": "curves:risk",
        "stopping-set": "recursion:stopping_set",
        "cobweb": "recursion:cobweb",
    },
    "bounds": {"bounds": "curves:bounds", "stopping-set": "recursion:stopping_set"},
    "derive": {"cobweb": "recursion:cobweb"},
    "envelopes": {"envelopes": "curves:envelopes", "cobweb": "recursion:cobweb"},
    "rates": {"rates": "curves:rates"},
    "compare": {"comparison": "curves:comparison"},
    "efficiency": {"efficiency": "curves:efficiency"},
    "simulate": {"simulation": "curves:simulation"},
    "experience": {"loss": "curves:mean_loss"},
}


def painter_name(command: str, kind: str | None) -> str:
    """The function that draws that kind of figure; an unknown kind is refused."""
    if not (kinds := KINDS.get(command)):
        raise InputError(f"{command} has no figure")
    if kind is not None and kind not in kinds:
        raise unknown("kind of figure", kind, filter(None, kinds))
    return f"{__name__}.{kinds.get(kind) or next(iter(kinds.values()))}"


def draw(result: "Result", command: str, kind: str | None) -> "Picture":
    paint = pkgutil.resolve_name(painter_name(command, kind))
    from proofs_check.render.figures.canvas import Picture, house_style

    with house_style():
        picture = Picture()
        paint(picture, result)
    return picture
